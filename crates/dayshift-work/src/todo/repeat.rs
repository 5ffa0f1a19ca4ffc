//! Due dates, start dates, and TODOs that repeat.

use std::collections::BTreeSet;

use dayshift_api::work::{EventKind, Status, Step};
use dayshift_api::{Code, Error, Result};
use dayshift_time::recurrence::Recurrence;
use dayshift_time::{Warnings, wall};
use dayshift_timetools::WithField;
use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::record::{Derived, Record};
use super::{fields, list, store};
use crate::call::Call;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

/// How a TODO repeats. It holds a wall time and a zone's name, since zone rules change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// A cron line or an RRULE.
    pub(crate) rule: String,
    /// The date and time from which it counts, or a bare date if it is due on whole days.
    pub(crate) start: String,
    pub(crate) zone: String,
    /// How many seconds before it is due the last occurrence was to start, if it had its own start.
    /// Kept, so that neither a skipped hour nor one moved occurrence shifts all later ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lead: Option<i64>,
}

impl Schedule {
    /// A schedule that counts from `due`, or else from today.
    pub(crate) fn new(work: &Work<'_>, rule: String, due: Option<StoredDue>) -> Self {
        let start = match due {
            Some(StoredDue { at, all_day: false }) => work.zoned(at).datetime().to_string(),
            _ => work.zoned(due.map_or(work.now, |due| due.at)).date().to_string(),
        };
        Self { rule, start, zone: work.workspace.zone.name().to_owned(), lead: None }
    }

    /// Whether neither its start nor its rule names a time of day.
    fn is_all_day(&self) -> bool {
        let rule = self.rule.to_ascii_uppercase();
        let timed = ["HOUR", "MINUTE", "SECOND", "DTSTART"].iter().any(|it| rule.contains(it));
        !self.start.contains('T') && rule.contains("FREQ=") && !timed
    }

    /// The first occurrence after `moment`.
    fn next(&self, call: &mut Call<'_>, moment: Timestamp) -> Result<Option<StoredDue>> {
        let zones = &call.service.time.zones;
        let zone = zones.resolve(&self.zone, &mut Warnings::new()).with_field("repeat")?;
        let start = self.start.parse::<DateTime>().unwrap_or_default();
        let start =
            wall::resolve(start, zone.rules(), &mut Warnings::new()).with_field("repeat")?;
        let mut assumed = Warnings::new();
        let rule =
            Recurrence::parse(&self.rule, &start, zones, &mut assumed).with_field("repeat")?;
        // A TODO's rule needs no DTSTART: its due date is where it starts.
        let assumed = assumed.into_vec().into_iter().filter(|it| !it.contains("no DTSTART"));
        assumed.for_each(|warning| call.warnings.add(warning));
        let found = rule.after(moment, 1, &mut call.warnings).with_field("repeat")?;
        let due = |moment| {
            if self.is_all_day() {
                StoredDue::end_of_day(moment, "repeat")
            } else {
                StoredDue::at(moment, "repeat")
            }
        };
        found.first().map(due).transpose()
    }

    /// The first occurrence that is not yet overdue, and is later than `due`.
    fn upcoming(
        &self,
        work: &Work<'_>,
        call: &mut Call<'_>,
        due: Option<StoredDue>,
    ) -> Result<Option<StoredDue>> {
        // Today's occurrence of a whole day lies at its start, and is still to come.
        let today = work.zoned(work.now).start_of_day().ok().filter(|_| self.is_all_day());
        let earliest = today.map_or(work.now, |day| day.timestamp() - SignedDuration::from_secs(1));
        self.next(call, due.map_or(earliest, |due| due.at.max(earliest)))
    }
}

/// The RRULE for words such as "weekly", "every 2 months" or "every Monday and Thursday".
fn rule_in_words(text: &str) -> Option<String> {
    const UNITS: [(&str, &str); 5] = [
        ("hour", "HOURLY"),
        ("day", "DAILY"),
        ("week", "WEEKLY"),
        ("month", "MONTHLY"),
        ("year", "YEARLY"),
    ];
    const DAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let frequency = |word: &str| {
        let names = |(unit, name): &(&str, &str)| word == *unit || word.eq_ignore_ascii_case(name);
        UNITS.into_iter().find(names).map(|(_, name)| format!("FREQ={name}"))
    };
    let day = |word: &&str| match *word {
        "weekday" => Some("MO,TU,WE,TH,FR".to_owned()),
        _ => DAYS
            .iter()
            .find(|day| [**day, &day[..3]].contains(word))
            .map(|day| day[..2].to_uppercase()),
    };
    let text = text.to_lowercase();
    let words = text.split([' ', ',']).filter(|word| !["", "every", "on", "and"].contains(word));
    let words: Vec<&str> = words.map(|word| word.strip_suffix('s').unwrap_or(word)).collect();
    match words[..] {
        [] => None,
        // systemd has this word too, but would not count from the due date.
        ["quarter" | "quarterly"] => Some("FREQ=MONTHLY;INTERVAL=3".to_owned()),
        [unit] if frequency(unit).is_some() => frequency(unit),
        [count, unit] if count.parse::<u16>().is_ok() && !unit.ends_with("ly") => {
            frequency(unit).map(|rule| format!("{rule};INTERVAL={count}"))
        }
        _ => {
            let days = words.iter().map(day).collect::<Option<Vec<_>>>()?;
            Some(format!("FREQ=WEEKLY;BYDAY={}", days.join(",")))
        }
    }
}

/// Applies the arguments `due` and `repeat`. A repeating TODO with no due date takes the first.
pub(crate) fn set_timing(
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
            call.warnings.add(format!("The due date {} has already passed", work.due(due.at)));
        }
    }
    let unchanged = |rule: &String| {
        record.due == before && record.schedule.as_ref().is_some_and(|old| old.rule == *rule)
    };
    let rule = fields::text_in(repeat).map(|text| rule_in_words(&text).unwrap_or(text));
    match rule.filter(|rule| !unchanged(rule)) {
        Some(rule) => {
            let schedule = Schedule::new(work, rule, record.due);
            let first = schedule.upcoming(work, call, None).map_err(offer_other_forms)?;
            let first = first.ok_or_else(|| {
                Error::new(Code::InvalidRecurrencePattern, "The rule has no occurrence left")
                    .with_field("repeat")
            })?;
            record.due = record.due.or(Some(first));
            record.schedule = Some(Box::new(schedule));
        }
        None if record.schedule.is_some() && record.due != before => call
            .warnings
            .add("Only this occurrence moved. To move the later ones, give repeat with due"),
        None => {}
    }
    Ok(())
}

/// Applies the argument `not_before`.
pub(super) fn set_start(
    work: &Work<'_>,
    call: &mut Call<'_>,
    record: &mut Record,
    text: Option<&str>,
) -> Result<()> {
    let Some(start) = list::start_of(work, call, text, "not_before")? else { return Ok(()) };
    let start = StoredDue::at(&work.zoned(start), "not_before")?.at;
    // An answer's `not_before` sent back unchanged is still the one that its repetition implied.
    if record.not_before != Some(start) {
        record.set_start(work, Some(start));
        record.start_is_implied = false;
        if let Some(schedule) = &mut record.schedule {
            schedule.lead = None;
        }
    }
    if record.due.is_some_and(|due| due.at < start) {
        call.warnings.add(format!("It is due before it may start, at {}", work.moment(start)));
    }
    Ok(())
}

/// How many seconds before it was due `done` could start, if that start was its own. They are
/// counted on the wall clock, whatever the clocks do in between.
fn lead(work: &Work<'_>, done: &Record, schedule: &Schedule) -> Option<i64> {
    let start = work.zoned(done.not_before.filter(|_| !done.start_is_implied)?).datetime();
    let due = work.zoned(done.due?.at).datetime();
    Some(schedule.lead.unwrap_or(due.duration_since(start).as_secs()))
}

/// When the occurrence after `done`, which is due at `due`, may start.
fn next_start(
    work: &Work<'_>,
    done: &Record,
    due: StoredDue,
    lead: Option<i64>,
) -> Option<Timestamp> {
    let due = work.zoned(due.at);
    let Some(lead) = lead else {
        let last_due = done.due.map(|due| due.at);
        return due.start_of_day().ok().map(|day| day.timestamp()).max(last_due);
    };
    let start = due.datetime().checked_sub(SignedDuration::from_secs(lead)).ok()?;
    let start = wall::resolve(start, work.workspace.zone.rules(), &mut Warnings::new()).ok()?;
    Some(start.timestamp())
}

/// Whatever is not an RRULE is read as cron or systemd, so its refusal speaks of those alone.
fn offer_other_forms(error: Error) -> Error {
    if !["not a cron line", "a zone in its place"].iter().any(|it| error.message.contains(it)) {
        return error;
    }
    error.with_hint(
        "Write \"weekly\", \"every 2 months\" or \"every Monday\" with any time of day in due, \
         cron such as \"30 9 * * MON-FRI\", or an RRULE such as \"FREQ=MONTHLY;BYDAY=-1FR\"",
    )
}

/// Makes the next occurrence of a TODO that is being completed, unless it already has one.
///
/// Occurrences that were missed are skipped, so that a late one does not leave a backlog.
pub(super) fn make_next(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    done: &Record,
) -> Result<Option<i64>> {
    let Some(schedule) = done.schedule.as_deref().filter(|_| done.successor.is_none()) else {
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
    let lead = lead(work, done, schedule);
    let unticked = |step: &Step| Step { text: step.text.clone(), done: false };
    // With no `..`, so that whoever adds a field must say whether it carries over.
    let mut next = Record {
        title: done.title.clone(),
        body: done.body.clone(),
        priority: done.priority,
        labels: done.labels.clone(),
        parent: done.parent,
        assignee: done.assignee.clone(),
        schedule: Some(Box::new(Schedule { lead, ..schedule.clone() })),
        requirements: done.requirements.clone(),
        checklist: done.checklist.iter().map(unticked).collect(),
        paths: done.paths.clone(),
        start_is_implied: lead.is_none(),

        number: work.take_numbers(store::NUMBER, 1)?,
        due: Some(due),
        alarm: Some(due.at),
        status: Status::Open,
        version: 1,
        created_at: work.now,
        created_by: work.actor.clone(),
        updated_at: work.now,
        derived: Derived::default(),
        not_before: None,
        wakes: None,
        question: None,
        in_review: false,
        unlanded: false,
        parked: None,
        attempts: 0,
        failures: 0,
        failed_at: None,
        lease_connection: None,
        lease_seconds: None,
        holder: None,
        lease: None,
        lease_expires: None,
        lease_owner: None,
        finished_at: None,
        deleted_at: None,
        successor: None,
        moved_to: None,
        source: None,
        summary: None,
    };
    next.set_start(work, next_start(work, done, due, lead));
    store::insert(work, &mut next, &BTreeSet::new())?;
    let created = EventKind::TodoCreated { source: None, repeats: Some(done.id()) };
    work.emit(created, next.id(), &next.title);
    Ok(Some(next.number))
}
