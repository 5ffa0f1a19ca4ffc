//! Reading cron lines, as Vixie cron does, with the common `L`, `W`, `#` and seconds.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::days::{Days, NthWeekday};
use super::rule::{Clock, Dialect, Frequency, Rule};
use super::{Recurrence, invalid, sorted};
use crate::text::{MONTHS, quoted};
use crate::zone::Zones;
use crate::{Error, Result, Warnings};

const LAYOUT: &str = "Write minute, hour, day of the month, month and weekday, as in \
                      \"30 9 * * MON-FRI\"; a sixth field, for seconds, goes first";

struct Field {
    name: &'static str,
    first: i64,
    last: i64,
    /// The names of the values from `first` on.
    names: &'static [&'static str],
    takes: &'static str,
}

const SECOND: Field = Field { name: "second", first: 0, last: 59, names: &[], takes: "0-59" };
const MINUTE: Field = Field { name: "minute", ..SECOND };
const HOUR: Field = Field { name: "hour", last: 23, takes: "0-23", ..SECOND };
const MONTH_DAY: Field =
    Field { name: "day of the month", first: 1, last: 31, names: &[], takes: "1-31, L, L-2, 15W" };
const MONTH: Field =
    Field { name: "month", first: 1, last: 12, names: &MONTHS, takes: "1-12, JAN-DEC" };
const WEEKDAY: Field = Field {
    name: "weekday",
    first: 0,
    last: 7,
    names: &["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"],
    takes: "0-7 (0 and 7 are Sunday), SUN-SAT, FRI#3, 5L",
};

pub(super) fn read(
    text: &str,
    zone: &TimeZone,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<Recurrence> {
    let prefixed = text.strip_prefix("CRON_TZ=").or_else(|| text.strip_prefix("TZ="));
    let (zone, line) = match prefixed.and_then(|rest| rest.split_once(char::is_whitespace)) {
        Some((name, line)) => (zones.resolve(name, warnings)?.rules().clone(), line),
        None => (zone.clone(), text),
    };
    let line = without_command(line.trim(), warnings).to_ascii_uppercase();
    let fields: Vec<&str> = expand(&line)?.split_whitespace().collect();
    let (second, [minute, hour, month_day, month, weekday]) = match fields[..] {
        [a, b, c, d, e] => ("0", [a, b, c, d, e]),
        [second, a, b, c, d, e] | [second, a, b, c, d, e, "*"] => {
            warnings.add("The first of the cron line's fields was read as seconds");
            (second, [a, b, c, d, e])
        }
        _ => {
            let message = format!("{} is not a cron line of five or six fields", quoted(text));
            return Err(invalid(message).with_hint(LAYOUT));
        }
    };
    let clock = Clock {
        seconds: SECOND.values(second, warnings)?,
        minutes: MINUTE.values(minute, warnings)?,
        hours: HOUR.values(hour, warnings)?,
    };
    let mut days = read_days(month_day, weekday, warnings)?;
    if month != "*" {
        days.months = MONTH.values(month, warnings)?;
    }
    let is_wildcard = minute.starts_with('*') || hour.starts_with('*');
    let dialect = if is_wildcard { Dialect::CronWildcard } else { Dialect::CronFixed };
    let rule = Rule { dialect, days, clock, ..Rule::new(Frequency::Daily, DateTime::MIN) };
    match rule.contradiction() {
        Some(error) => Err(error.with_hint("For the last day of a month, write L")),
        None => Ok(Recurrence::of(rule, zone)),
    }
}

/// The schedule of a line from a crontab, whose command starts at the first word that is no field.
fn without_command(line: &str, warnings: &mut Warnings) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let count = if line.starts_with('@') { 1 } else { 5 };
    // A mistyped sixth field must not pass for a command, so only a path or a word does.
    let is_command = |word: &&str| {
        let mut letters =
            word.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
        let is_day = |run: &str| {
            let start = run.get(..3).unwrap_or(run);
            WEEKDAY.names.iter().any(|name| name[..3].eq_ignore_ascii_case(start))
        };
        word.starts_with(['/', '~', '.', '$'])
            || (word.starts_with(char::is_lowercase) && !letters.any(is_day))
    };
    if !words.get(count).is_some_and(is_command) {
        return line.to_owned();
    }
    warnings.add(format!("Took {} as the command", quoted(&words[count..].join(" "))));
    words[..count].join(" ")
}

fn expand(line: &str) -> Result<&str> {
    Ok(match line {
        "@YEARLY" | "@ANNUALLY" => "0 0 1 1 *",
        "@MONTHLY" => "0 0 1 * *",
        "@WEEKLY" => "0 0 * * 0",
        "@DAILY" | "@MIDNIGHT" => "0 0 * * *",
        "@HOURLY" => "0 * * * *",
        _ if line.starts_with('@') => {
            return Err(invalid(format!("{} names no times on the clock", quoted(line)))
                .with_hint("Use @hourly, @daily, @weekly, @monthly or @yearly"));
        }
        _ => line,
    })
}

fn read_days(month_day: &str, weekday: &str, warnings: &mut Warnings) -> Result<Days> {
    let is_open = |field| matches!(field, "*" | "?");
    let mut days = Days::default();
    for item in month_day.split(',').filter(|_| !is_open(month_day)) {
        if item == "L" {
            days.month_days.push(-1);
        } else if item == "LW" {
            days.near_days.push(-1);
        } else if let Some(before) = item.strip_prefix("L-") {
            days.month_days.push(-1 - MONTH_DAY.value(before)?);
        } else if let Some(day) = item.strip_suffix('W') {
            days.near_days.push(MONTH_DAY.value(day)?);
        } else {
            days.month_days.extend(MONTH_DAY.values(item, warnings)?);
        }
    }
    for item in weekday.split(',').filter(|_| !is_open(weekday)) {
        let (nth, values) = if let Some(day) = item.strip_suffix("#L").or(item.strip_suffix('L')) {
            (-1, vec![WEEKDAY.value(day).map_err(|_| WEEKDAY.refuse(item))?])
        } else if let Some((day, nth)) = item.split_once('#') {
            let nth = nth.parse().ok().filter(|nth| (1..=5).contains(nth));
            (nth.ok_or_else(|| WEEKDAY.refuse(item))?, vec![WEEKDAY.value(day)?])
        } else {
            (0, WEEKDAY.values(item, warnings)?)
        };
        days.weekdays.extend(values.iter().map(|day| NthWeekday { nth, weekday: (day + 6) % 7 }));
    }
    if month_day == "?" && weekday.contains(|c: char| c.is_ascii_digit()) {
        warnings.add("Weekday 1 was read as Monday; Quartz and AWS count from 1 for Sunday");
    }
    if !is_open(month_day) && !is_open(weekday) {
        days.either = !month_day.starts_with('*') && !weekday.starts_with('*');
        warnings.add(if days.either {
            "Either the day of the month or the weekday is enough for a run, as in Vixie cron"
        } else {
            "The day of the month and the weekday must both match, as in Vixie cron when one \
             starts with *"
        });
    }
    Ok(Days {
        month_days: sorted(days.month_days),
        near_days: sorted(days.near_days),
        weekdays: sorted(days.weekdays),
        ..days
    })
}

impl Field {
    /// The values of a list of numbers, names, ranges and steps, in order.
    fn values(&self, list: &str, warnings: &mut Warnings) -> Result<Vec<i64>> {
        // Sunday has two numbers, but a week has seven days.
        let cycle = if self.last == WEEKDAY.last { 7 } else { self.last - self.first + 1 };
        let mut chosen = 0_u64;
        for item in list.split(',') {
            let (range, step) = item.split_once('/').map_or((item, None), |(a, b)| (a, Some(b)));
            let (low, high) = match range.split_once('-') {
                Some((low, high)) => (self.value(low)?, self.value(high)?),
                None if range == "*" => (self.first, self.last),
                None if step.is_some() => (self.value(range)?, self.last),
                None => self.value(range).map(|value| (value, value))?,
            };
            let step = step.map_or(Some(1), |step| step.parse::<u16>().ok().filter(|&n| n > 0));
            let step = step.ok_or_else(|| self.refuse(item))?;
            if i64::from(step) > cycle {
                warnings.add(format!(
                    "A step cannot reach past the end of the {} field, so it matches only once there",
                    self.name
                ));
            }
            // A range such as FRI-MON or 22-2 wraps round.
            let high = if high < low { high + cycle } else { high };
            for value in (low..=high).step_by(step.into()) {
                chosen |= 1 << (self.first + (value - self.first) % cycle);
            }
        }
        Ok((self.first..=self.last).filter(|value| chosen >> value & 1 == 1).collect())
    }

    fn value(&self, text: &str) -> Result<i64> {
        let is_it =
            |name: &&str| name.eq_ignore_ascii_case(text) || name[..3].eq_ignore_ascii_case(text);
        let named = || self.names.iter().position(is_it).map(|index| self.first + index as i64);
        let value = text.parse().ok().or_else(named);
        value.filter(|n| (self.first..=self.last).contains(n)).ok_or_else(|| self.refuse(text))
    }

    fn refuse(&self, text: &str) -> Error {
        invalid(format!("{} does not fit the cron line's {} field", quoted(text), self.name))
            .with_hint(format!("It takes {}, *, lists, ranges and steps. {LAYOUT}", self.takes))
    }
}
