//! Reading schedulers' lines: cron in its dialects, systemd's calendar events, and fixed rates.

mod detect;
mod field;
mod fields;
mod interval;
mod pasted;
mod systemd;

use jiff::ZonedDateTime;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;

use self::pasted::Pasted;
use super::days::Days;
use super::rule::{Clock, Frequency, Rule, Timing};
use super::{Dialect, MAX_RULES, Recurrence, invalid};
use crate::text::quoted;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings};

/// What a caller knows about a line beside its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct CronOptions {
    /// Whose rules it follows. Without one, its shape decides.
    pub dialect: Option<Dialect>,
    /// Whether nobody chose the start's zone, so that a scheduler that runs in UTC keeps to that.
    pub is_zone_assumed: bool,
}

pub(super) fn read(
    text: &str,
    start: &ZonedDateTime,
    options: CronOptions,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<Recurrence> {
    let pasted = Pasted::read(text, warnings);
    if pasted.lines.len() > MAX_RULES {
        let message = format!("There are more than {MAX_RULES} schedules");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    if pasted.lines.is_empty() && pasted.has_timer_extras {
        return Err(invalid("The timer has no OnCalendar, so the clock does not decide its runs")
            .with_hint("For a fixed interval write @every 1h30m, with start_from at a run"));
    }
    let dialect = options.dialect.or(pasted.dialect);
    let mut joined: Option<Recurrence> = None;
    for line in &pasted.lines {
        let (rule, own_zone) = read_line(line.text, dialect, start, zones, warnings)?;
        let zone = match (own_zone, line.zone) {
            (Some(zone), _) => zone,
            (None, Some(name)) => zones.resolve(name, warnings)?.rules().clone(),
            (None, None) => usual_zone(&rule, &pasted, start, options, warnings),
        };
        match &mut joined {
            None => joined = Some(Recurrence::of(rule, zone)),
            Some(earlier) if earlier.zone == zone => earlier.rules.push(rule),
            Some(_) => {
                return Err(invalid("The schedules are in different time zones")
                    .with_hint("Give one at a time"));
            }
        }
    }
    if pasted.lines.len() > 1 {
        warnings.add(format!("Listed the runs of {} schedules together", pasted.lines.len()));
    }
    joined.ok_or_else(|| unreadable(text, dialect))
}

/// One line's rule, and its zone if the line names one.
fn read_line(
    line: &str,
    dialect: Option<Dialect>,
    start: &ZonedDateTime,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<(Rule, Option<TimeZone>)> {
    let (name, line) = pasted::split_zone(line);
    let named = name.map(|name| zones.resolve(name, warnings)).transpose()?;
    let zone = named.map(|zone| zone.rules().clone());
    let require = |own: Dialect| match dialect {
        Some(other) if other != own => {
            let message = format!("{} is written for {own}, not for {other}", quoted(line));
            Err(invalid(message).with_hint(other.layout()))
        }
        _ => Ok(()),
    };
    let rule = if let Some((function, inside)) = pasted::aws_call(line) {
        require(Dialect::Aws)?;
        match function {
            "rate" => interval::rate(inside, start, warnings)?,
            "at" => interval::at(inside)?,
            _ => detect::read(inside, Some(Dialect::Aws), warnings)?,
        }
    } else if let Some(length) = pasted::after_prefix(line, "@every ") {
        require(Dialect::Kubernetes)?;
        interval::every(length, start, warnings)?
    } else if dialect == Some(Dialect::Systemd) || systemd::has_its_shape(line) {
        require(Dialect::Systemd)?;
        let (rule, own_zone) = systemd::read(line, zones, warnings)?;
        return Ok((rule, own_zone.or(zone)));
    } else {
        detect::read(line, dialect, warnings)?
    };
    Ok((rule, zone))
}

/// The zone of a schedule that names none.
fn usual_zone(
    rule: &Rule,
    pasted: &Pasted<'_>,
    start: &ZonedDateTime,
    options: CronOptions,
    warnings: &mut Warnings,
) -> TimeZone {
    let zone = start.time_zone().clone();
    if matches!(zone.iana_name(), Some("UTC" | "Etc/UTC")) {
        return zone;
    }
    let scheduler = match rule.timing {
        Timing::Cron(Dialect::Aws) => "AWS",
        _ if pasted.is_workflow => "A CI workflow",
        Timing::Cron(Dialect::Kubernetes) if options.is_zone_assumed => {
            warnings.add("A CronJob with no timeZone follows its cluster's clock, often UTC");
            return zone;
        }
        _ => return zone,
    };
    let usual = format!("{scheduler} runs in UTC unless its schedule names a zone");
    if options.is_zone_assumed {
        warnings.add(format!("{usual}: took UTC"));
        return TimeZone::UTC;
    }
    warnings.add(format!("{usual}: took it to name this one. If not, put CRON_TZ=UTC before it"));
    zone
}

/// The rule that fires at `clock` on each of `days`, unless there is no such day.
fn daily(timing: Timing, days: Days, clock: Clock) -> Result<Rule> {
    let first_year = days.years.first().map(|&year| Date::constant(year as i16, 1, 1));
    let start = first_year.map_or(DateTime::MIN, DateTime::from);
    let rule = Rule { timing, days, clock, ..Rule::new(Frequency::Daily, start) };
    let Some(error) = rule.contradiction() else { return Ok(rule) };
    Err(error.with_hint(match timing {
        Timing::Cron(Dialect::Systemd) => "For the last day of a month, write *-*~1",
        Timing::Cron(Dialect::Kubernetes) => "Check the day against the month",
        _ => "For the last day of a month, write L",
    }))
}

/// The refusal of a line that has no dialect's shape, or not that of the one given.
fn unreadable(line: &str, dialect: Option<Dialect>) -> Error {
    let wanted = dialect.map_or("of five to seven fields".to_owned(), |it| format!("for {it}"));
    invalid(format!("{} is not a cron line {wanted}", quoted(line)))
        .with_hint(dialect.unwrap_or(Dialect::Unix).layout())
}
