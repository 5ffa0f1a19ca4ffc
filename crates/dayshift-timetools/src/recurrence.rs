//! When something that repeats happens next.

#[cfg(test)]
mod tests;

use dayshift_api::time::{NextOccurrence, Occurrences};
use dayshift_api::{Code, Error, Result};
use dayshift_time::recurrence::{CronOptions, Recurrence, Simple};
use dayshift_time::{Warnings, phrase, text};
use jiff::{SignedDuration, ZonedDateTime};

use super::arithmetic::PendingZone;
use crate::context::{Call, Run, zone_name};
use crate::drop_in;
use crate::error::WithField;

impl Run for NextOccurrence {
    fn run(self, call: &mut Call<'_>) -> Result<Occurrences> {
        let mut zone = PendingZone::new(self.timezone.as_ref(), call)?;
        let (mut start, anchor) =
            zone.read(self.start_from.as_deref(), "start_from", None, call)?;
        // An offset says when, but only a zone says what the clock will show.
        if zone.is_given || !matches!(anchor, phrase::Anchor::Zone | phrase::Anchor::Converted) {
            start = start.with_time_zone(zone.zone.rules().clone());
        }
        let dialect = self.dialect.as_deref().map(str::parse).transpose().with_field("dialect")?;
        let is_zone_assumed = !zone.is_given && start.time_zone() == zone.zone.rules();
        let options = CronOptions { dialect, is_zone_assumed };
        let (recurrence, field) = schedule(&self, &start, options, call)?;
        let is_in_calls_zone = zone.is_given || recurrence.time_zone() == zone.zone.rules();
        let shown_in =
            if is_in_calls_zone { zone.confirm(call) } else { recurrence.time_zone().clone() };

        let count = self.count.unwrap_or(1) as usize;
        let mut found =
            recurrence.after(start.timestamp(), count, &mut call.warnings).with_field(field)?;
        // Someone who starts a rule on a day may well expect that day to come first.
        let starts_the_rule =
            self.start_from.is_some() && self.rrule.as_deref().is_some_and(lacks_start);
        if starts_the_rule && occurs_at(&recurrence, &start) {
            call.warnings.add("start_from is an occurrence too. Only those after it are listed");
        }
        if &shown_in != recurrence.time_zone() {
            for moment in &mut found {
                *moment = moment.with_time_zone(shown_in.clone());
            }
        }
        if found.len() < count {
            let last = text::iso_seconds(found.last().unwrap_or(&start));
            call.warnings.add(format!("The rule ends: it has no occurrence after {last}"));
        }
        let first = found.first();
        Ok(Occurrences {
            next: first.map(drop_in::in_utc),
            unix: first.map(text::unix_seconds),
            days_until: first.map(|first| drop_in::days_from_today(call.now, first)),
            weekday: first.map(|first| text::weekday(first.weekday()).to_owned()),
            occurrences: found.iter().map(text::iso_millis).collect(),
            timezone: zone_name(&shown_in, &zone.zone),
            description: recurrence.describe(),
            dialect: recurrence.dialect().map(|dialect| dialect.name().to_owned()),
            warnings: call.take_warnings(),
        })
    }
}

/// The schedule that was asked for, and the argument that holds it.
fn schedule(
    input: &NextOccurrence,
    start: &ZonedDateTime,
    options: CronOptions,
    call: &mut Call<'_>,
) -> Result<(Recurrence, &'static str)> {
    let zones = &call.tools.zones;
    let warnings = &mut call.warnings;
    if options.dialect.is_some() && input.cron.is_none() {
        warnings.add("dialect was ignored: it goes with cron");
    }
    let mut time = input.time.as_deref();
    let (recurrence, field) = match (&input.pattern, &input.rrule, &input.cron) {
        (Some(pattern), None, None) => {
            return Ok((simple(pattern, input)?.starting(start, warnings), "pattern"));
        }
        (None, Some(rule), None) => {
            let rule = match time.take_if(|_| lacks_start(rule)) {
                Some(time) => starting_at(rule, start, time, warnings)?,
                None => rule.clone(),
            };
            (Recurrence::rrule(&rule, start, zones, warnings), "rrule")
        }
        (None, None, Some(line)) => {
            (Recurrence::cron(line, start, options, zones, warnings), "cron")
        }
        _ => {
            let message = "Exactly one of pattern, rrule and cron is required";
            return Err(Error::new(Code::InvalidRecurrencePattern, message).with_field("pattern"));
        }
    };
    for (name, is_given) in [
        ("day_of_week", input.day_of_week.is_some()),
        ("day_of_month", input.day_of_month.is_some()),
        ("month", input.month.is_some()),
        ("time", time.is_some()),
    ] {
        if is_given {
            warnings.add(format!("{name} was ignored: it goes with pattern, not with {field}"));
        }
    }
    Ok((recurrence.with_field(field)?, field))
}

/// Whether an RRULE leaves it to the call to say when it starts.
fn lacks_start(rule: &str) -> bool {
    let rule = rule.to_ascii_uppercase();
    !rule.contains("DTSTART") && !rule.contains("BEGIN:")
}

/// `rule`, starting at the clock time `time` on the day of `start`. The clocks may skip it that day.
fn starting_at(
    rule: &str,
    start: &ZonedDateTime,
    time: &str,
    warnings: &mut Warnings,
) -> Result<String> {
    let first = start.date().to_datetime(phrase::clock_time(time).with_field("time")?);
    warnings.add(format!("There is no DTSTART, so the rule starts at {first}"));
    Ok(format!("{rule}\nDTSTART:{}", first.strftime("%Y%m%dT%H%M%S")))
}

/// Whether `start` is itself an occurrence.
fn occurs_at(recurrence: &Recurrence, start: &ZonedDateTime) -> bool {
    let just_before = start.timestamp().checked_sub(SignedDuration::from_secs(1));
    let next =
        just_before.ok().and_then(|at| recurrence.after(at, 1, &mut Warnings::default()).ok());
    next.is_some_and(|next| next.first().is_some_and(|it| it.timestamp() == start.timestamp()))
}

fn simple(pattern: &str, input: &NextOccurrence) -> Result<Simple> {
    let mut simple = Simple::new(pattern).with_field("pattern")?;
    if let Some(day) = input.day_of_week {
        simple = simple.day_of_week(day).with_field("day_of_week")?;
    }
    if let Some(day) = input.day_of_month {
        simple = simple.day_of_month(day).with_field("day_of_month")?;
    }
    if let Some(month) = input.month {
        simple = simple.month(month).with_field("month")?;
    }
    if let Some(time) = &input.time {
        simple = simple.time(phrase::clock_time(time).with_field("time")?);
    }
    Ok(simple)
}
