//! Schedules with no fields: AWS's `rate(...)` and `at(...)`, and Go's `@every`.

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, ZonedDateTime};

use super::daily;
use crate::recurrence::days::{DAY, Days};
use crate::recurrence::rule::{Clock, Frequency, Rule, Timing};
use crate::recurrence::{Dialect, invalid};
use crate::text::{self, quoted};
use crate::{Result, Warnings};

/// A century, in seconds.
const LONGEST: i64 = 36_525 * DAY;

/// The inside of `rate(5 minutes)`.
pub(super) fn rate(inside: &str, start: &ZonedDateTime, warnings: &mut Warnings) -> Result<Rule> {
    let seconds = inside.split_once(char::is_whitespace).and_then(|(count, unit)| {
        let length = match unit.trim().to_ascii_lowercase().as_str() {
            "minute" | "minutes" => 60,
            "hour" | "hours" => 3600,
            "day" | "days" => DAY,
            _ => return None,
        };
        Some(i64::from(count.parse::<u32>().ok()?) * length)
    });
    elapsed(seconds, Dialect::Aws, start, warnings).ok_or_else(|| {
        invalid(format!("{} is not a rate of up to a century", quoted(inside)))
            .with_hint("Write a whole number of minutes, hours or days, as in rate(5 minutes)")
    })
}

/// What follows `@every`. As in Go, a fraction of a second is dropped.
pub(super) fn every(length: &str, start: &ZonedDateTime, warnings: &mut Warnings) -> Result<Rule> {
    let duration = go_duration(length.trim()).filter(|it| it.is_positive());
    let seconds = duration.map(|duration| duration.as_secs().max(1));
    elapsed(seconds, Dialect::Kubernetes, start, warnings).ok_or_else(|| {
        invalid(format!("{} is not an interval of up to a century", quoted(length)))
            .with_hint("Write hours, minutes and seconds, as in @every 1h30m; a day is 24h")
    })
}

/// Go lets any part have a fraction, as in `1.5h10s`, so each is read by itself.
fn go_duration(mut rest: &str) -> Option<SignedDuration> {
    let mut sum = SignedDuration::ZERO;
    while !rest.is_empty() {
        let unit = rest.find(char::is_alphabetic)?;
        let end = rest[unit..].find(|c: char| !c.is_alphabetic()).map_or(rest.len(), |n| unit + n);
        sum = sum.checked_add(rest[..end].parse().ok()?)?;
        rest = rest[end..].trim_start();
    }
    Some(sum)
}

fn elapsed(
    seconds: Option<i64>,
    dialect: Dialect,
    start: &ZonedDateTime,
    warnings: &mut Warnings,
) -> Option<Rule> {
    let interval = seconds.filter(|seconds| (1..=LONGEST).contains(seconds))?;
    warnings.add(format!(
        "An interval counts from when its scheduler starts it: took {}",
        text::iso_seconds(start)
    ));
    let in_utc = Offset::UTC.to_datetime(start.timestamp());
    let timing = Timing::Elapsed(dialect);
    Some(Rule { timing, interval, ..Rule::new(Frequency::Secondly, in_utc) })
}

/// The inside of `at(2027-03-05T09:00:00)`.
pub(super) fn at(inside: &str) -> Result<Rule> {
    let wall = DateTime::strptime("%Y-%m-%dT%H:%M:%S", inside).ok();
    let wall = wall.ok_or_else(|| {
        invalid(format!("{} is not a date and time", quoted(inside)))
            .with_hint("Write it with no offset, as in at(2027-03-05T09:00:00)")
    })?;
    once(wall, Dialect::Aws)
}

/// The rule that fires only at `wall`.
pub(super) fn once(wall: DateTime, dialect: Dialect) -> Result<Rule> {
    let days = Days {
        years: vec![wall.year().into()],
        months: vec![wall.month().into()],
        month_days: vec![wall.day().into()],
        ..Days::default()
    };
    let clock = Clock {
        hours: vec![wall.hour().into()],
        minutes: vec![wall.minute().into()],
        seconds: vec![wall.second().into()],
    };
    daily(Timing::Cron(dialect), days, clock)
}
