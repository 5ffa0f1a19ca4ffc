//! The value of an `RRULE` line: `FREQ=WEEKLY;BYDAY=MO`.

use std::ops::RangeInclusive;

use super::stamp::Stamp;
use super::{Origin, Start, instant};
use crate::recurrence::days::NthWeekday;
use crate::recurrence::rule::{Clock, Frequency, Rule, Until};
use crate::recurrence::{invalid, sorted};
use crate::text::quoted;
use crate::{Error, Result, Warnings};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const MAX_NUMBER: i64 = i32::MAX as i64;

pub(super) fn read(value: &str, start: &Start, warnings: &mut Warnings) -> Result<Rule> {
    let mut value = value.to_ascii_uppercase();
    value.retain(|c| !c.is_whitespace());
    let mut rule = Rule::new(Frequency::Daily, start.wall);
    let mut seen = Vec::new();
    for text in value.split(';').filter(|part| !part.is_empty() && !part.starts_with("X-")) {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if seen.contains(&name) {
            return Err(invalid(format!("The rule has {name} twice"))
                .with_hint("Give it once; a BY part takes a list, as in BYDAY=MO,WE"));
        }
        seen.push(name);
        Part { name, value }.apply(&mut rule, start, warnings)?;
    }
    if !seen.contains(&"FREQ") {
        return Err(invalid("The rule has no FREQ").with_hint("Start it like FREQ=WEEKLY;BYDAY=MO"));
    }
    check(&rule, warnings)?;
    complete_days(&mut rule, warnings);
    complete_clock(&mut rule, start.origin, warnings);
    Ok(rule)
}

struct Part<'a> {
    name: &'a str,
    value: &'a str,
}

impl Part<'_> {
    fn apply(&self, rule: &mut Rule, start: &Start, warnings: &mut Warnings) -> Result<()> {
        match (self.name, self.value) {
            ("FREQ", _) => rule.frequency = self.frequency()?,
            ("INTERVAL", value) => rule.interval = self.number(value, &(1..=MAX_NUMBER))?,
            // Some programs write this for a rule that has no count.
            ("COUNT", "-1") if start.is_saved => {}
            ("COUNT", value) => rule.count = Some(self.number(value, &(1..=MAX_NUMBER))?),
            ("UNTIL", value) => rule.until = Some(until(value, start, warnings)?),
            ("WKST", value) => rule.days.week_start = self.weekday(value)?,
            ("BYSECOND", _) => rule.clock.seconds = self.numbers(0..=60)?,
            ("BYMINUTE", _) => rule.clock.minutes = self.numbers(0..=59)?,
            ("BYHOUR", _) => rule.clock.hours = self.numbers(0..=23)?,
            ("BYDAY", _) => rule.days.weekdays = self.list(|item| self.nth_weekday(item))?,
            ("BYMONTHDAY", _) => rule.days.month_days = self.numbers(-31..=31)?,
            ("BYYEARDAY", _) => rule.days.year_days = self.numbers(-366..=366)?,
            ("BYWEEKNO", _) => rule.days.weeks = self.numbers(-53..=53)?,
            ("BYMONTH", _) => rule.days.months = self.numbers(1..=12)?,
            ("BYSETPOS", _) => rule.positions = self.numbers(-366..=366)?,
            // RFC 7529's names for what RFC 5545 does anyway.
            ("RSCALE", "GREGORIAN") | ("SKIP", "OMIT") => {}
            (name, _) => {
                let message = format!("{} is not a part of an RFC 5545 rule", quoted(name));
                return Err(invalid(message).with_hint(
                    "Use FREQ, INTERVAL, COUNT, UNTIL, WKST, BYMONTH, BYWEEKNO, BYYEARDAY, \
                     BYMONTHDAY, BYDAY, BYHOUR, BYMINUTE, BYSECOND or BYSETPOS; DTSTART and \
                     EXDATE go on lines of their own",
                ));
            }
        }
        Ok(())
    }

    fn frequency(&self) -> Result<Frequency> {
        Ok(match self.value {
            "SECONDLY" => Frequency::Secondly,
            "MINUTELY" => Frequency::Minutely,
            "HOURLY" => Frequency::Hourly,
            "DAILY" => Frequency::Daily,
            "WEEKLY" => Frequency::Weekly,
            "MONTHLY" => Frequency::Monthly,
            "YEARLY" => Frequency::Yearly,
            other => {
                let known = "YEARLY, MONTHLY, WEEKLY, DAILY, HOURLY, MINUTELY or SECONDLY";
                return Err(self.refuse(other, known));
            }
        })
    }

    fn list<T: Ord>(&self, read: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        self.value.trim_end_matches(',').split(',').map(read).collect::<Result<_>>().map(sorted)
    }

    fn numbers(&self, range: RangeInclusive<i64>) -> Result<Vec<i64>> {
        self.list(|item| self.number(item, &range))
    }

    /// A number in `range`. One that may count from the end has no zero.
    fn number(&self, text: &str, range: &RangeInclusive<i64>) -> Result<i64> {
        let low = *range.start();
        let high = *range.end();
        let number = text.parse().ok().filter(|&n| range.contains(&n) && (n != 0 || low == 0));
        number.ok_or_else(|| match low {
            ..0 => self.refuse(text, &format!("1 to {high}, or -1 to {low} from the end")),
            _ => self.refuse(text, &format!("{low} to {high}")),
        })
    }

    fn weekday(&self, text: &str) -> Result<i64> {
        let index = WEEKDAYS.iter().position(|&name| name == text).map(|index| index as i64);
        index.ok_or_else(|| self.refuse(text, "MO, TU, WE, TH, FR, SA or SU"))
    }

    fn nth_weekday(&self, text: &str) -> Result<NthWeekday> {
        let (nth, name) = text.split_at(text.find(char::is_alphabetic).unwrap_or(0));
        let nth = if nth.is_empty() { 0 } else { self.number(nth, &(-53..=53))? };
        Ok(NthWeekday { nth, weekday: self.weekday(name)? })
    }

    fn refuse(&self, text: &str, takes: &str) -> Error {
        invalid(format!("{} cannot be {}", self.name, quoted(text)))
            .with_hint(format!("Use {takes}"))
    }
}

fn until(value: &str, start: &Start, warnings: &mut Warnings) -> Result<Until> {
    let stamp = Stamp::read("UNTIL", value)?;
    if let Some(day) = stamp.whole_day(start) {
        return Ok(Until::Day(day));
    }
    // "For ever" is often written 99991231T235959Z, a day past the last instant there is.
    Ok(Until::Instant(instant(&stamp, &start.zone, warnings).unwrap_or(i64::MAX)))
}

/// Refuses what RFC 5545 forbids, unless it has only one possible meaning.
fn check(rule: &Rule, warnings: &mut Warnings) -> Result<()> {
    use Frequency::{Daily, Monthly, Weekly, Yearly};
    let days = &rule.days;
    let frequency = rule.frequency;
    let is_numbered = days.weekdays.iter().any(|day| day.nth != 0);
    if is_numbered && (frequency < Monthly || !days.weeks.is_empty()) {
        return Err(invalid("A numbered BYDAY needs FREQ=MONTHLY or YEARLY, and no BYWEEKNO")
            .with_hint("Write FREQ=MONTHLY;BYDAY=2TU, or for every second week INTERVAL=2"));
    }
    for (name, values, is_forbidden) in [
        ("BYWEEKNO", &days.weeks, frequency != Yearly),
        ("BYYEARDAY", &days.year_days, (Daily..=Monthly).contains(&frequency)),
        ("BYMONTHDAY", &days.month_days, frequency == Weekly),
    ] {
        if is_forbidden && !values.is_empty() {
            warnings
                .add(format!("RFC 5545 forbids {name} with this FREQ: it was used as a filter"));
        }
    }
    if rule.count.is_some() && rule.until.is_some() {
        warnings.add("RFC 5545 forbids COUNT with UNTIL: the rule ends at whichever comes first");
    }
    Ok(())
}

/// Takes from the start what the rule leaves unsaid about the day.
fn complete_days(rule: &mut Rule, warnings: &mut Warnings) {
    let days = &mut rule.days;
    let start = rule.start;
    let frequency = rule.frequency;
    days.nth_in_year = frequency == Frequency::Yearly && days.months.is_empty();
    let names_days = days.weekdays.len() + days.month_days.len() + days.year_days.len() > 0;
    if names_days || frequency <= Frequency::Daily {
        return;
    }
    if !days.weeks.is_empty() {
        warnings.add("BYWEEKNO has no BYDAY, so the start's weekday was used, not the whole week");
    }
    if frequency == Frequency::Weekly || !days.weeks.is_empty() {
        days.weekdays = vec![NthWeekday::each(start.weekday().to_monday_zero_offset().into())];
        return;
    }
    days.month_days = vec![start.day().into()];
    if days.nth_in_year {
        days.months = vec![start.month().into()];
    }
    if frequency == Frequency::Monthly && start.day() > 28 {
        warnings.add(format!(
            "Months with no day {} are skipped; BYMONTHDAY=-1 means the last day of each",
            start.day()
        ));
    }
}

/// Takes from the start what the rule leaves unsaid about the time of day.
fn complete_clock(rule: &mut Rule, origin: Origin, warnings: &mut Warnings) {
    let is_said = rule.clock.fields().iter().any(|(values, ..)| !values.is_empty());
    if origin == Origin::AllDay && is_said {
        warnings.add("BYHOUR, BYMINUTE and BYSECOND were ignored, since DTSTART is VALUE=DATE");
        rule.clock = Clock::default();
    }
    let Clock { hours, minutes, seconds } = &mut rule.clock;
    let mut is_on_the_dot = false;
    for (values, length, own) in [
        (hours, 3600, rule.start.hour()),
        (minutes, 60, rule.start.minute()),
        (seconds, 1, rule.start.second()),
    ] {
        if !values.is_empty() {
            // With no DTSTART, BYHOUR=9 means 09:00, whatever the minute at which it is asked.
            is_on_the_dot = origin == Origin::Assumed;
        } else if length < rule.frequency.slot() {
            values.push(if is_on_the_dot { 0 } else { own.into() });
        }
    }
}
