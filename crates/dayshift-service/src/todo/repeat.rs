//! Due dates, and TODOs that repeat.

use dayshift_api::work::{Step, event_type};
use dayshift_api::{Code, Error, Result};
use dayshift_time::recurrence::Recurrence;
use dayshift_time::{Warnings, wall};
use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::record::Record;
use super::{fields, store};
use crate::call::Call;
use crate::time::Blame;
use crate::work::Work;
use crate::work::clock::Due;

/// How a TODO repeats. It holds a wall time and a zone's name, since zone rules change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// A cron line or an RRULE.
    pub(crate) rule: String,
    /// The date and time from which it counts, or a bare date if it is due on whole days.
    pub(crate) start: String,
    pub(crate) zone: String,
}

impl Schedule {
    /// A schedule that counts from `due`, or else from today.
    pub(crate) fn new(work: &Work<'_>, rule: String, due: Option<Due>) -> Self {
        let start = match due {
            Some(Due { at, all_day: false }) => work.zoned(at).datetime().to_string(),
            _ => work.zoned(due.map_or(work.now, |due| due.at)).date().to_string(),
        };
        Self { rule, start, zone: work.workspace.zone.name().to_owned() }
    }

    /// Whether neither its start nor its rule names a time of day.
    fn is_all_day(&self) -> bool {
        let rule = self.rule.to_ascii_uppercase();
        let timed = ["HOUR", "MINUTE", "SECOND", "DTSTART"].iter().any(|it| rule.contains(it));
        !self.start.contains('T') && rule.contains("FREQ=") && !timed
    }

    /// The first occurrence after `moment`.
    fn next(&self, call: &mut Call<'_>, moment: Timestamp) -> Result<Option<Due>> {
        let zones = &call.service.time.zones;
        let zone = zones.resolve(&self.zone, &mut Warnings::new()).blame("repeat")?;
        let start = self.start.parse::<DateTime>().unwrap_or_default();
        let start = wall::resolve(start, zone.rules(), &mut Warnings::new()).blame("repeat")?;
        let rule =
            Recurrence::parse(&self.rule, &start, zones, &mut call.warnings).blame("repeat")?;
        let found = rule.after(moment, 1, &mut call.warnings).blame("repeat")?;
        let due = |moment| match self.is_all_day() {
            true => Due::end_of_day(moment, "repeat"),
            false => Due::at(moment, "repeat"),
        };
        found.first().map(due).transpose()
    }

    /// The first occurrence that is not yet overdue, and is later than `due`.
    fn upcoming(
        &self,
        work: &Work<'_>,
        call: &mut Call<'_>,
        due: Option<Due>,
    ) -> Result<Option<Due>> {
        // Today's occurrence of a whole day lies at its start, and is still to come.
        let today = work.zoned(work.now).start_of_day().ok().filter(|_| self.is_all_day());
        let earliest = today.map_or(work.now, |day| day.timestamp() - SignedDuration::from_secs(1));
        self.next(call, due.map_or(earliest, |due| due.at.max(earliest)))
    }
}

/// Applies the arguments `due` and `repeat`. A repeating TODO with no due date takes the first.
pub(super) fn set_timing(
    work: &Work<'_>,
    call: &mut Call<'_>,
    record: &mut Record,
    due: Option<&str>,
    repeat: Option<&str>,
) -> Result<()> {
    let before = record.due;
    if let Some(text) = fields::text_in(due) {
        let due = work.read_due(call, &text, "due")?;
        // An answer's `due` sent back unchanged is still a whole day.
        record.due = before.filter(|before| before.at == due.at).or(Some(due));
        if due.at < work.now {
            call.warnings.add(format!("The due date {} has already passed", work.deadline(due.at)));
        }
    }
    let unchanged = |rule: &String| {
        record.due == before && record.schedule.as_ref().is_some_and(|old| old.rule == *rule)
    };
    match fields::text_in(repeat).filter(|rule| !unchanged(rule)) {
        Some(rule) => {
            let schedule = Schedule::new(work, rule, record.due);
            let first = schedule.upcoming(work, call, None)?.ok_or_else(|| {
                Error::new(Code::InvalidRecurrencePattern, "The rule has no occurrence left")
                    .with_field("repeat")
            })?;
            record.due = record.due.or(Some(first));
            record.schedule = Some(schedule);
        }
        None if record.schedule.is_some() && record.due != before => call
            .warnings
            .add("Only this occurrence moved. To move the later ones, give repeat with due"),
        None => {}
    }
    Ok(())
}

/// Makes the next occurrence of a TODO that is being completed, unless it already has one.
///
/// Occurrences that were missed are skipped, so that a late one does not leave a backlog.
pub(super) fn make_next(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    done: &Record,
) -> Result<Option<i64>> {
    let Some(schedule) = done.schedule.as_ref().filter(|_| done.successor.is_none()) else {
        return Ok(None);
    };
    // A rule that can no longer be followed must not stop the work from being marked done.
    let due = match schedule.upcoming(work, call, done.due) {
        Ok(Some(due)) => due,
        ended => {
            let why = ended.err().map_or("its rule has ended".to_owned(), |error| error.message);
            call.warnings.add(format!("{} does not repeat again: {why}", done.id()));
            return Ok(None);
        }
    };
    let unticked = |step: &Step| Step { text: step.text.clone(), done: false };
    let next = Record {
        body: done.body.clone(),
        priority: done.priority,
        labels: done.labels.clone(),
        parent: done.parent,
        assignee: done.assignee.clone(),
        due: Some(due),
        alarm: Some(due.at),
        schedule: Some(schedule.clone()),
        requirements: done.requirements.clone(),
        checklist: done.checklist.iter().map(unticked).collect(),
        ..Record::new(work, work.take_numbers(store::NUMBER, 1)?, done.title.clone())
    };
    store::insert(work, &next)?;
    work.emit(event_type::TODO_CREATED, next.id(), &next.title).with("repeats", done.id());
    Ok(Some(next.number))
}
