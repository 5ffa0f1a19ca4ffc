//! Adding, subtracting and measuring time.

#[cfg(test)]
pub(super) mod tests;

use std::ops::Neg;

use dayshift_api::time::{
    AddTime, CalculateDuration, CalendarDifference, Shift, ShiftedTime, SubtractTime, TimeBetween,
    WorkingTime,
};
use dayshift_api::{Code, Error, Result, Timezone};
use dayshift_time::arithmetic::{Amount, Difference, Unit};
use dayshift_time::business::WorkingCalendar;
use dayshift_time::phrase::Anchor;
use dayshift_time::zone::Zone;
use dayshift_time::{Warnings, text};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use super::working::skipped_holidays;
use crate::context::{Call, Run, zone_name};
use crate::drop_in;
use crate::error::WithField;

/// A call's zone, with the warnings about it held back until it proves to matter.
pub(super) struct PendingZone {
    pub(super) zone: Zone,
    pub(super) is_given: bool,
    assumed: Warnings,
}

impl PendingZone {
    pub(super) fn new(timezone: Option<&Timezone>, call: &mut Call<'_>) -> Result<Self> {
        Self::or_markets(timezone, None, call)
    }

    /// With no `timezone`, it is that of the first market in `calendars`.
    fn or_markets(
        timezone: Option<&Timezone>,
        calendars: Option<&str>,
        call: &mut Call<'_>,
    ) -> Result<Self> {
        let earlier = std::mem::take(&mut call.warnings);
        let zone = call.zone_or_markets(timezone, calendars)?;
        let assumed = std::mem::replace(&mut call.warnings, earlier);
        Ok(Self { zone, is_given: timezone.is_some(), assumed })
    }

    /// Reads the argument `field`, which is now if it is absent.
    pub(super) fn read(
        &mut self,
        text: Option<&str>,
        field: &str,
        calendar: Option<&WorkingCalendar>,
        call: &mut Call<'_>,
    ) -> Result<(ZonedDateTime, Anchor)> {
        let Some(text) = text else {
            return Ok((call.now.to_zoned_datetime(self.zone.rules().clone()), Anchor::Wall));
        };
        let reading = call.read_time(text, &self.zone, calendar, field)?;
        if reading.anchor == Anchor::Wall {
            self.confirm(call);
        }
        Ok((reading.moment, reading.anchor))
    }

    /// The zone's rules, for an answer that depends on them.
    pub(super) fn confirm(&mut self, call: &mut Call<'_>) -> TimeZone {
        call.warnings.add_all(&self.assumed);
        self.zone.rules().clone()
    }
}

impl Run for AddTime {
    fn run(self, call: &mut Call<'_>) -> Result<ShiftedTime> {
        shift(&self.shift, |amount| amount, call)
    }
}

impl Run for SubtractTime {
    fn run(self, call: &mut Call<'_>) -> Result<ShiftedTime> {
        shift(&self.shift, Amount::neg, call)
    }
}

fn shift(input: &Shift, sign: fn(Amount) -> Amount, call: &mut Call<'_>) -> Result<ShiftedTime> {
    let calendars = input.working.holiday_calendar.as_deref();
    let mut zone = PendingZone::or_markets(input.timezone.as_ref(), calendars, call)?;
    let (amount, field) = amount(input, &mut call.warnings)?;
    let calendar = call.working_calendar(&input.working, &zone.zone)?;
    let (written, anchor) = zone.read(input.time.as_deref(), "time", Some(&calendar), call)?;
    // A time keeps its own offset or zone, but opening hours are those of the call's.
    let prefers_given = anchor == Anchor::Utc || amount.is_working_time();
    let is_in_calls_zone = anchor == Anchor::Wall || (zone.is_given && prefers_given);
    let start = if is_in_calls_zone { written.with_time_zone(zone.confirm(call)) } else { written };
    let timezone = zone_name(start.time_zone(), &zone.zone);

    if amount.is_working_time() {
        if input.working.holiday_calendar.is_none() && input.working.holidays.is_empty() {
            call.warnings.add("No holiday_calendar was given, so no holidays were skipped");
        }
        if !zone.is_given && anchor != Anchor::Wall && calendar.market().is_none() {
            call.warnings.add(format!("No timezone was given: counted working time in {timezone}"));
        }
    } else if input.working != WorkingTime::default() && amount != Amount::default() {
        call.warnings.add("Days off were not skipped: only business units do that");
    }

    let sum = sign(amount).add_to(&start, &calendar, &mut call.warnings).with_field(field)?;
    if zone.is_given && start.time_zone() != zone.zone.rules() {
        let there = start.with_time_zone(zone.confirm(call));
        let other =
            sign(amount).add_to(&there, &calendar, &mut Warnings::new()).with_field(field)?;
        if other.moment.offset() != sum.moment.offset() || other.moment != sum.moment {
            call.warnings.add(format!(
                "The time is in {timezone}, which was kept: in {} the result would be {}",
                zone.zone.name(),
                text::iso_millis(&other.moment)
            ));
        }
    }
    let skipped = sum.counted.map(|days| skipped_holidays(&calendar, *days.start(), *days.end()));
    Ok(ShiftedTime {
        original: text::iso_millis(&start),
        result: text::iso_millis(&sum.moment),
        unix_original: text::unix_seconds(&start),
        unix_result: text::unix_seconds(&sum.moment),
        weekday: text::weekday(sum.moment.weekday()).to_owned(),
        timezone,
        skipped: skipped.unwrap_or_default(),
        warnings: call.take_warnings(),
    })
}

/// The amount that was asked for, and the argument that holds it.
fn amount(input: &Shift, warnings: &mut Warnings) -> Result<(Amount, &'static str)> {
    let refuse = |field: &str, message: &str| {
        Err(Error::invalid(field, message)
            .with_hint("Give amount and unit, or else a duration such as \"1 day 2 hours\""))
    };
    match (input.amount, &input.unit, &input.duration) {
        (Some(number), Some(unit), None) => {
            let amount = Amount::new(number, unit.parse().with_field("unit")?, warnings);
            Ok((amount.with_field("amount")?, "amount"))
        }
        (None, None, Some(text)) => {
            Ok((Amount::parse(text, warnings).with_field("duration")?, "duration"))
        }
        (_, _, Some(_)) => refuse("duration", "duration cannot be combined with amount or unit"),
        (Some(_), None, None) => refuse("unit", "unit is required"),
        (None, _, None) => refuse("amount", "amount is required"),
    }
}

impl Run for CalculateDuration {
    fn run(self, call: &mut Call<'_>) -> Result<TimeBetween> {
        let mut zone = PendingZone::new(self.timezone.as_ref(), call)?;
        let (first, last) =
            call.read_times([&self.start_time, &self.end_time], &zone.zone, None)?;
        if first.anchor == Anchor::Wall || last.anchor == Anchor::Wall {
            zone.confirm(call);
        }
        let mut start = first.moment;
        let end = last.moment;
        if zone.is_given {
            start = start.with_time_zone(zone.confirm(call));
        }
        let difference = Difference::between(&start, end.timestamp()).with_field("end_time")?;
        let formatted = match self.unit.filter(|unit| !drop_in::is_auto_unit(unit)) {
            None => difference.words(),
            Some(unit) => difference
                .words_in(unit.parse().with_field("unit")?)
                .with_field("unit")
                .map_err(|error| match error.code {
                    Code::InvalidUnit => {
                        error.with_hint("Use get_business_days or calculate_business_hours")
                    }
                    _ => error,
                })?,
        };
        let total =
            |unit| difference.total(unit).map(drop_in::javascript_number).with_field("end_time");
        let span = difference.calendar();
        Ok(TimeBetween {
            milliseconds: difference.milliseconds(),
            seconds: total(Unit::Seconds)?,
            minutes: total(Unit::Minutes)?,
            hours: total(Unit::Hours)?,
            days: total(Unit::Days)?,
            is_negative: difference.milliseconds() < 0,
            formatted,
            calendar: CalendarDifference {
                years: span.get_years().into(),
                months: span.get_months(),
                days: span.get_days(),
                formatted: difference.calendar_words(),
                iso: span.to_string(),
            },
            timezone: zone_name(start.time_zone(), &zone.zone),
            warnings: call.take_warnings(),
        })
    }
}
