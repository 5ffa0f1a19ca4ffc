//! The days off in an iCalendar file, as Outlook, Google and Apple export it.
//!
//! Every day that an event covers whole is off. Days are those of the event's own wall clock, so
//! a zone matters only for times that are written in UTC.

mod events;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};

use dayshift_time::Warnings;
use dayshift_time::holiday::Calendar;
use dayshift_time::recurrence::Recurrence;
use dayshift_time::text::quoted;
use dayshift_time::zone::Zones;
use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span};

use self::events::{Event, Property};

/// Rules that never end are followed as far as the bundled calendars go.
const HORIZON: Date = date(2100, 12, 31);
const MOST_DAYS: usize = 100_000;
const MOST_RULES: usize = 2000;
const MOST_WARNINGS: usize = 10;
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// The calendar in `bytes` and what was assumed in reading it, or else why it cannot be read.
pub(super) fn read(
    name: &str,
    bytes: &[u8],
    zones: &Zones,
) -> Result<(Calendar, Warnings), String> {
    let file = events::read(bytes)?;
    let uid = |event| Event::get(event, "UID").map(|uid| uid.value.as_str());
    let clock = |event| Clock::of(event, file.zone.as_deref(), zones);

    // An event with a RECURRENCE-ID takes the place of one occurrence of the series with its UID.
    let mut replaced = HashMap::<_, HashSet<Date>>::new();
    for event in &file.events {
        if let Some(original) = event.get("RECURRENCE-ID") {
            let day = clock(event).wall(original, &original.value)?.date();
            replaced.entry(uid(event)).or_default().insert(day);
        }
    }

    let mut days = Vec::new();
    let mut titles = Vec::new();
    let mut partial = Vec::new();
    let mut warnings = Warnings::new();
    let mut endless = false;
    let mut room = MOST_DAYS;
    let mut budget = Budget { rules: MOST_RULES, occurrences: 3 * MOST_DAYS };
    for event in file.events.iter().filter(|event| !event.has("STATUS", "CANCELLED")) {
        let clock = clock(event);
        if let Some(zone) = clock.unknown_zone.as_deref().filter(|_| event.has_time_in_utc())
            && warnings.as_slice().len() < MOST_WARNINGS
        {
            let zone = quoted(zone);
            warnings.add(format!(
                "{name} has the unknown zone {zone}: its times in UTC were left in UTC"
            ));
        }
        let (start, whole_days, is_partial) = extent(event, &clock)?;
        if is_partial {
            partial.push(event);
        }
        if whole_days.is_empty() {
            continue;
        }
        let mut starts = BTreeSet::from([start]);
        for rule in event.all("RRULE") {
            endless |= repeat(rule, start, &clock, zones, &mut starts, &mut budget)?;
        }
        starts.extend(clock.dates(event, "RDATE")?);
        let excluded = clock.dates(event, "EXDATE")?;
        let moved = replaced.get(&uid(event)).filter(|_| event.get("RECURRENCE-ID").is_none());
        room = (room.checked_sub(starts.len().saturating_mul(whole_days.len())))
            .ok_or_else(|| format!("it has more than {MOST_DAYS} days off"))?;
        starts.retain(|day| !excluded.contains(day) && !moved.is_some_and(|it| it.contains(day)));
        for start in starts {
            let each = whole_days.clone().map(|offset| start.saturating_add(DAY * offset));
            days.extend(each.map(|day| (day, titles.len())));
        }
        titles.push(event.title());
    }

    let years = days.iter().map(|(day, _)| day.year());
    let Some((first, last)) = years.clone().min().zip(years.max()) else {
        return Err("it has no event that lasts a whole day".to_owned());
    };
    let years = first..=if endless { last.max(HORIZON.year()) } else { last };
    if let Some(event) = partial.first() {
        let title = quoted(&event.title());
        let count = partial.len();
        warnings.add(format!("Only whole days are off in {name}, and {count} of its events, such as {title}, cover part of one"));
    }
    let days = days.iter().map(|(day, title)| (*day, titles[*title].as_str()));
    Ok((Calendar::custom(name, years, days), warnings))
}

/// An event's first date, the days after it that it covers whole, and whether it also covers part
/// of a day.
fn extent(event: &Event, clock: &Clock) -> Result<(Date, std::ops::Range<i32>, bool), String> {
    let from = event
        .get("DTSTART")
        .ok_or_else(|| format!("the event at line {} has no DTSTART", event.line))?;
    let start = clock.wall(from, &from.value)?;
    let end = match (event.get("DTEND"), event.get("DURATION")) {
        (Some(to), _) => clock.wall(to, &to.value)?,
        (None, Some(length)) => {
            (length.value.parse::<Span>().and_then(|span| start.checked_add(span)))
                .map_err(|_| unreadable(length, &length.value, "a duration"))?
        }
        (None, None) => start,
    };
    if end < start {
        return Err(format!("the event at line {} ends before it starts", event.line));
    }
    // An event that runs until 23:59 means to fill its day.
    let end = end.saturating_add(SignedDuration::from_mins(1));
    let last = (start.date().duration_until(end.date()).as_hours() / 24) as i32;
    if clock.all_day {
        return Ok((start.date(), 0..last.max(1), false));
    }
    let late_start = start.time() != Time::midnight();
    let whole_days = i32::from(late_start)..last;
    let is_partial = late_start || end.time() > Time::constant(0, 1, 0, 0) || whole_days.is_empty();
    Ok((start.date(), whole_days, is_partial))
}

/// How much more of a whole file's rules is followed.
struct Budget {
    rules: usize,
    occurrences: usize,
}

/// Adds the dates on which `rule` fires, and says whether it goes on past the horizon.
fn repeat(
    rule: &Property,
    start: Date,
    clock: &Clock,
    zones: &Zones,
    dates: &mut BTreeSet<Date>,
    budget: &mut Budget,
) -> Result<bool, String> {
    budget.rules = (budget.rules.checked_sub(1))
        .ok_or_else(|| format!("it has more than {MOST_RULES} rules for whole days"))?;
    // The rule is walked on dates alone, so its UNTIL has to become one here.
    let upper = rule.value.to_ascii_uppercase();
    let until = upper.split(';').find_map(|part| part.strip_prefix("UNTIL="));
    let until = until.map(|text| clock.last_day(rule, text)).transpose()?;
    let text: Vec<_> = upper.split(';').filter(|part| !part.starts_with("UNTIL=")).collect();

    let failed = |error: dayshift_time::Error| format!("line {}: {}", rule.line, error.message());
    let first = start
        .to_zoned_datetime(TimeZone::UTC)
        .map_err(|_| failed(dayshift_time::Error::overflow()))?;
    let warnings = &mut Warnings::new();
    let schedule = Recurrence::rrule(&text.join(";"), &first, zones, warnings).map_err(failed)?;
    // Batches start small, or a rare rule would be searched for far past the horizon.
    let mut after = first.timestamp();
    let mut batch = 4;
    while batch <= budget.occurrences {
        let found = schedule.after(after, batch, warnings).map_err(failed)?;
        budget.occurrences -= found.len();
        for moment in &found {
            if moment.date() > until.unwrap_or(HORIZON).min(HORIZON) {
                return Ok(until.is_none_or(|until| until > HORIZON));
            }
            dates.insert(moment.date());
            after = moment.timestamp();
        }
        if found.len() < batch {
            return Ok(false);
        }
        batch *= 2;
    }
    Err(format!("line {}: the rule repeats too often for days off", rule.line))
}

/// How to read one event's times.
struct Clock {
    zone: Option<TimeZone>,
    /// The name of the zone, if no zone has it.
    unknown_zone: Option<String>,
    all_day: bool,
}

impl Clock {
    fn of(event: &Event, file_zone: Option<&str>, zones: &Zones) -> Self {
        let start = event.get("DTSTART");
        let name = start.and_then(|start| start.zone.as_deref()).or(file_zone);
        let zone = name.and_then(|name| zones.find(name, &mut Warnings::new()));
        Self {
            unknown_zone: name.filter(|_| zone.is_none()).map(str::to_owned),
            zone: zone.map(|zone| zone.rules().clone()),
            all_day: start.is_some_and(|start| !start.value.contains(['T', 't']))
                || event.has("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE"),
        }
    }

    /// What the event's wall clock shows at `text`, which is part of `property`.
    fn wall(&self, property: &Property, text: &str) -> Result<DateTime, String> {
        let written = text.trim().trim_end_matches(['Z', 'z']);
        let is_utc = written.len() < text.trim().len();
        let shown: DateTime = written.parse().map_err(|_| unreadable(property, text, "a date"))?;
        Ok(match &self.zone {
            Some(zone) if is_utc => {
                TimeZone::UTC.to_timestamp(shown).map_or(shown, |it| zone.to_datetime(it))
            }
            // With no zone to go by, the nearest midnight in UTC has the date of the local one.
            None if is_utc && self.all_day => shown.saturating_add(DAY / 2).start_of_day(),
            _ => shown,
        })
    }

    /// The last date that `UNTIL=text` lets a rule fire on.
    fn last_day(&self, rule: &Property, text: &str) -> Result<Date, String> {
        let day = self.wall(rule, text)?.date();
        // Apple ends a rule at 23:59:59 local time, whose nearest midnight is the next day's.
        let rounded_up = self.zone.is_none() && self.all_day && text.ends_with("59Z");
        Ok(if rounded_up { day.saturating_sub(DAY) } else { day })
    }

    /// The dates that the properties called `name` list.
    fn dates(&self, event: &Event, name: &str) -> Result<BTreeSet<Date>, String> {
        let texts =
            event.all(name).flat_map(|list| list.value.split(',').map(move |text| (list, text)));
        texts.map(|(list, text)| Ok(self.wall(list, text)?.date())).collect()
    }
}

fn unreadable(property: &Property, text: &str, what: &str) -> String {
    format!("line {}: {} is not {what}", property.line, quoted(text))
}
