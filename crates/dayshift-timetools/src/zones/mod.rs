//! Converting between time zones, and facts about one.

#[cfg(test)]
mod tests;

use dayshift_api::time::{
    ConvertTime, ConvertTimezone, ConvertedTime, ConvertedTimezone, GetTimezoneInfo, TimezoneInfo,
};
use dayshift_api::{Code, Error, Result};
use dayshift_time::zone::{ClockChange, Zone};
use dayshift_time::{phrase, text, wall};
use jiff::{Timestamp, ZonedDateTime};

use crate::context::{Call, Run};
use crate::drop_in;
use crate::error::WithField;

fn in_zone(instant: Timestamp, zone: &Zone) -> ZonedDateTime {
    instant.to_zoned_datetime(zone.rules().clone())
}

impl Run for ConvertTime {
    fn run(self, call: &mut Call<'_>) -> Result<ConvertedTime> {
        let mut from = call.named_zone(&self.source_timezone, "source_timezone")?;
        let mut to = call.named_zone(&self.target_timezone, "target_timezone")?;
        call.tools.zones.align([&mut from, &mut to], &mut call.warnings);
        let moment = moment_to_convert(call, &self, &from)?;
        check_offset(call, &moment, &from);
        let instant = moment.timestamp();
        let from_offset = from.rules().to_offset(instant);
        let to_offset = to.rules().to_offset(instant);
        Ok(ConvertedTime {
            source: drop_in::time_in_zone(instant, &from),
            target: drop_in::time_in_zone(instant, &to),
            time_difference: drop_in::difference_in_hours(from_offset, to_offset),
            warnings: call.take_warnings(),
        })
    }
}

fn moment_to_convert(
    call: &mut Call<'_>,
    input: &ConvertTime,
    zone: &Zone,
) -> Result<ZonedDateTime> {
    let text = without_zone(&input.time, &input.source_timezone);
    let (date, time) = match (&input.date, phrase::clock_time(text).with_field("time")) {
        (Some(date), time) => (call.read_time(date, zone, None, "date")?.moment.date(), time?),
        (None, Ok(time)) => {
            let today = in_zone(call.now, zone).date();
            call.warnings.add(format!("No date was given: used {today}, today in {}", zone.name()));
            (today, time)
        }
        (None, Err(refusal)) => return dated_time(call, text, zone, refusal),
    };
    wall::resolve(date.to_datetime(time), zone.rules(), &mut call.warnings).with_field("time")
}

/// "9am" of "9am EST", if `EST` is the call's zone too, so that it has one meaning in both.
fn without_zone<'a>(time: &'a str, zone: &str) -> &'a str {
    let is_winter_name = zone.to_ascii_uppercase().ends_with("ST");
    // With seconds or an offset it is a machine's stamp, whose letters are exact.
    let is_spoken = |rest: &str| rest.matches(':').count() < 2 && !rest.contains('+');
    match time.trim_end().rsplit_once(' ') {
        Some((rest, last))
            if is_winter_name && last.eq_ignore_ascii_case(zone) && is_spoken(rest) =>
        {
            rest
        }
        _ => time,
    }
}

/// Reads a `time` that is no bare clock time, or gives the `refusal` of it as one.
fn dated_time(
    call: &mut Call<'_>,
    time: &str,
    zone: &Zone,
    refusal: Error,
) -> Result<ZonedDateTime> {
    // `1530` and `9.30` are attempts at a clock time, not moments early in 1970.
    if time.trim().parse::<f64>().is_ok_and(|number| number.abs() < 1e6) {
        return Err(refusal);
    }
    match call.read_time(time, zone, None, "time") {
        Ok(reading) if reading.has_time => Ok(reading.moment),
        Err(error) if error.code != Code::UnparseableDate => Err(error),
        _ => Err(refusal),
    }
}

/// Whether `moment` was written at the offset that `zone` had then. If not, a warning says so.
fn check_offset(call: &mut Call<'_>, moment: &ZonedDateTime, zone: &Zone) -> bool {
    let agrees = moment.offset() == zone.rules().to_offset(moment.timestamp());
    if !agrees {
        call.warnings.add(format!(
            "The time has its own offset, {}, so it was not read as wall time in {}",
            text::offset(moment.offset()),
            zone.name()
        ));
    }
    agrees
}

impl Run for ConvertTimezone {
    fn run(self, call: &mut Call<'_>) -> Result<ConvertedTimezone> {
        let mut from = call.named_zone(&self.from_timezone, "from_timezone")?;
        let mut to = call.named_zone(&self.to_timezone, "to_timezone")?;
        call.tools.zones.align([&mut from, &mut to], &mut call.warnings);
        let time = without_zone(&self.time, &self.from_timezone);
        let original = call.read_time(time, &from, None, "time")?.moment;
        let from_timezone = if check_offset(call, &original, &from) {
            from.name().to_owned()
        } else {
            let own_name = original.time_zone().iana_name();
            own_name.map_or_else(|| text::offset(original.offset()), str::to_owned)
        };
        let converted = in_zone(original.timestamp(), &to);
        let formatted = call.formatted(&converted, self.format.as_deref())?;
        Ok(ConvertedTimezone {
            original: text::iso_millis(&original),
            converted: formatted.unwrap_or_else(|| text::iso_millis(&converted)),
            from_offset: text::offset_or_z(original.offset()),
            to_offset: text::offset_or_z(converted.offset()),
            difference: drop_in::difference_in_minutes(original.offset(), converted.offset()),
            from_timezone,
            to_timezone: to.name().to_owned(),
            original_weekday: text::weekday(original.weekday()).to_owned(),
            weekday: text::weekday(converted.weekday()).to_owned(),
            warnings: call.take_warnings(),
        })
    }
}

impl Run for GetTimezoneInfo {
    fn run(self, call: &mut Call<'_>) -> Result<TimezoneInfo> {
        let zone = call.zone(self.timezone.as_ref()).map_err(|mut error| {
            error.code = Code::TimezoneNotFound;
            error
        })?;
        let instant = match &self.at {
            Some(at) => call.read_time(at, &zone, None, "at")?.moment.timestamp(),
            None => call.now,
        };
        let moment = in_zone(instant, &zone);
        let next = zone.next_change(instant);
        let previous = zone.previous_change(instant);
        let when = |change: ClockChange| text::iso_millis(&in_zone(change.at, &zone));
        Ok(TimezoneInfo {
            timezone: zone.name().to_owned(),
            at: text::iso_millis(&moment),
            weekday: text::weekday(moment.weekday()).to_owned(),
            offset: text::offset(moment.offset()),
            abbreviation: zone.abbreviation(instant),
            is_dst: zone.is_dst(instant),
            next_transition: next.map(when),
            next_change: next.map(in_words),
            previous_transition: previous.map(when),
            previous_change: previous.map(in_words),
            warnings: call.take_warnings(),
        })
    }
}

fn in_words(change: ClockChange) -> String {
    let old = change.before.to_datetime(change.at);
    let new = change.after.to_datetime(change.at);
    let way = if new > old { "forward" } else { "back" };
    let day_too = if new.date() == old.date() { "%H:%M" } else { "%H:%M on %A" };
    format!("{}: clocks go {way} to {}", old.strftime("%A %Y-%m-%d %H:%M"), new.strftime(day_too))
}
