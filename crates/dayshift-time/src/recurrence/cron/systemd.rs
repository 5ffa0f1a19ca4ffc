//! Reading systemd's calendar events, such as `Mon..Fri *-*-* 09:00`.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::field::{self, Field, Kind, WEEKDAYS};
use super::{daily, interval};
use crate::recurrence::days::{Days, NthWeekday};
use crate::recurrence::rule::{Clock, Rule, Timing};
use crate::recurrence::{Dialect, invalid, sorted};
use crate::text::quoted;
use crate::zone::Zones;
use crate::{Error, Result, Warnings};

/// The furthest that `~` counts back from the end of a month.
const MOST_FROM_END: i64 = 28;

/// Whether `line` can only be meant for systemd. A cron line has five fields, and no `:` in them.
pub(super) fn has_its_shape(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(2).collect();
    let [first, rest @ ..] = &words[..] else { return false };
    let first_name = first.split([',', '.', '-']).next().unwrap_or(first);
    let is_date = first.contains(['-', '~']) && !first.starts_with(char::is_alphabetic);
    let ends_here = rest.first().is_none_or(|next| next.starts_with(char::is_alphabetic));
    shorthand(first).is_some()
        || unix_time(first).is_some()
        || field::position(&WEEKDAYS, first_name).is_some()
        || first.contains(':')
        || (is_date && (ends_here || rest[0].contains(':')))
}

/// The event's rule, and its zone if it names one.
pub(super) fn read(
    line: &str,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<(Rule, Option<TimeZone>)> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let mut zone = None;
    if let [_, .., last] = words[..] {
        zone = zone_named(last, zones, warnings)?;
        words.truncate(words.len() - usize::from(zone.is_some()));
    }
    if let [word] = words[..] {
        if let Some(moment) = unix_time(word) {
            let rule = interval::once(Offset::UTC.to_datetime(moment), Dialect::Systemd)?;
            return Ok((rule, Some(TimeZone::UTC)));
        }
        words = shorthand(word).unwrap_or(word).split(' ').collect();
    }

    let mut words = words.into_iter().peekable();
    let mut days = Days::default();
    if let Some(list) = words.next_if(|word| word.starts_with(char::is_alphabetic)) {
        days.weekdays = weekdays(list)?;
    }
    if let Some(date) = words.next_if(|word| word.contains(['-', '~'])) {
        read_date(date, &mut days)?;
    }
    let clock = clock(words.next_if(|word| word.contains(':')).unwrap_or("0:0"))?;
    match words.next() {
        Some(word) => Err(refuse(word, "a date, a time or a zone in its place")),
        None => Ok((daily(Timing::Cron(Dialect::Systemd), days, clock)?, zone)),
    }
}

fn shorthand(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "minutely" => "*:*",
        "hourly" => "*:0",
        "daily" => "0:0",
        "weekly" => "Mon",
        "monthly" => "*-1",
        "quarterly" => "1/3-1",
        "semiannually" | "semi-annually" | "biannually" | "bi-annually" => "1,7-1",
        "yearly" | "annually" => "1-1",
        _ => return None,
    })
}

fn unix_time(word: &str) -> Option<Timestamp> {
    Timestamp::from_second(word.strip_prefix('@')?.parse().ok()?).ok()
}

/// The zone that an event's last word names. "Noon" and "PM" must not pass for places.
fn zone_named(word: &str, zones: &Zones, warnings: &mut Warnings) -> Result<Option<TimeZone>> {
    if !word.starts_with(char::is_alphabetic) {
        return Ok(None);
    }
    let zone = if word.contains('/') {
        Some(zones.resolve(word, warnings)?)
    } else {
        let is_abbreviation = !word.contains(char::is_lowercase);
        let found = zones.find(word, warnings);
        found.filter(|zone| is_abbreviation || zone.name().eq_ignore_ascii_case(word))
    };
    Ok(zone.map(|zone| zone.rules().clone()))
}

fn weekdays(list: &str) -> Result<Vec<NthWeekday>> {
    let day = |name: &str| field::position(&WEEKDAYS, name).map(|day| (day + 6) % 7);
    let mut weekdays = Vec::new();
    for item in list.strip_suffix(',').unwrap_or(list).split(',') {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let range = day(first).zip(day(last)).filter(|(first, last)| first <= last);
        let (first, last) =
            range.ok_or_else(|| refuse(item, "a weekday, or a range within Mon..Sun"))?;
        weekdays.extend((first..=last).map(NthWeekday::each));
    }
    Ok(sorted(weekdays))
}

fn read_date(date: &str, days: &mut Days) -> Result<()> {
    let parts: Vec<&str> = date.split(['-', '~']).collect();
    let (year, month, day) = match parts[..] {
        [month, day] => ("*", month, day),
        [year, month, day] if date[year.len()..].starts_with('-') => (year, month, day),
        _ => return Err(refuse(date, "a date such as *-12-25, or *-02~1 for a last day")),
    };
    let is_from_end = date.contains('~');
    let limits = |list, kind, is_from_end| match list {
        "*" => Ok(Vec::new()),
        _ => values(list, kind, is_from_end),
    };
    days.years = limits(year, Kind::Year, false)?;
    days.months = limits(month, Kind::Month, false)?;
    days.month_days = limits(day, Kind::MonthDay, is_from_end)?;
    Ok(())
}

fn clock(time: &str) -> Result<Clock> {
    let parts: Vec<&str> = time.split(':').collect();
    let (hour, minute, second) = match parts[..] {
        [hour, minute] => (hour, minute, "0"),
        [hour, minute, second] => (hour, minute, second),
        _ => return Err(refuse(time, "a time such as 09:30 or *:0/15")),
    };
    Ok(Clock {
        hours: values(hour, Kind::Hour, false)?,
        minutes: values(minute, Kind::Minute, false)?,
        seconds: values(second, Kind::Second, false)?,
    })
}

/// The values of `*`, or of a list of numbers, ranges and repetitions, in order.
fn values(list: &str, kind: Kind, is_from_end: bool) -> Result<Vec<i64>> {
    let Field { name, first, last, .. } = Field::new(kind, Dialect::Systemd);
    let last = if is_from_end { MOST_FROM_END } else { last };
    if list == "*" {
        return Ok((first..=last).collect());
    }
    let value = |text: &str| {
        let value = match (whole(text)?, kind) {
            (year @ 0..70, Kind::Year) => year + 2000,
            (year @ 70..100, Kind::Year) => year + 1900,
            (value, _) => value,
        };
        Some(value).filter(|value| (first..=last).contains(value))
    };
    let item_values = |item: &str| {
        let (range, step) = field::split_step(item);
        let has_step = step.is_some();
        let step = step.map_or(Some(1), whole).filter(|&step| step > 0)?;
        let (low, high) = match range.split_once("..") {
            Some((low, high)) => (value(low)?, value(high)?),
            None if !has_step => (value(range)?, value(range)?),
            // From the end of a month, a repetition counts down to the last day.
            None if is_from_end => ((value(range)? - 1) % step + 1, value(range)?),
            None => (value(range)?, last),
        };
        // systemd refuses a repetition that never repeats.
        let least = if has_step && !range.contains("..") { low + step } else { low };
        (least <= high).then(|| (low..=high).step_by(step as usize))
    };
    let mut values = Vec::new();
    for item in list.split(',') {
        let wanted = || {
            format!("a whole {name} from {first} to {last}, a range with .. or a step as in 1/2")
        };
        let more = item_values(item).ok_or_else(|| refuse(item, &wanted()))?;
        values.extend(more.map(|value| if is_from_end { -value } else { value }));
        values = sorted(values);
    }
    Ok(values)
}

/// A number, which may have the zero fraction that `systemd-analyze` prints.
fn whole(text: &str) -> Option<i64> {
    let (digits, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let number = digits.parse::<u16>().ok().filter(|_| fraction.parse() == Ok(0_u64))?;
    Some(number.into())
}

fn refuse(text: &str, wanted: &str) -> Error {
    invalid(format!("{} does not fit a systemd calendar event: it is not {wanted}", quoted(text)))
        .with_hint(Dialect::Systemd.layout())
}
