//! Reading dates from text, and counting the days to one.

#[cfg(test)]
mod periods;
#[cfg(test)]
mod tests;

use dayshift_api::time::{
    Countdown, DateOrder, DaysUntil, ParseTime, ParsedTime, Prefer, WorkingTime,
};
use dayshift_api::{Moment, Result};
use dayshift_time::phrase::{self, Anchor, Reading};
use dayshift_time::text;
use dayshift_time::zone::Zone;
use jiff::ZonedDateTime;

use crate::context::{Call, Run, shown_in, zone_name};
use crate::drop_in;
use crate::error::WithField;

impl Run for ParseTime {
    fn run(self, call: &mut Call<'_>) -> Result<ParsedTime> {
        let zone =
            call.zone_or_markets(self.timezone.as_ref(), self.holiday_calendar.as_deref())?;
        let reading = read(self, &zone, call)?;
        let moment = match reading.anchor {
            Anchor::Converted => reading.moment.clone(),
            _ => shown_in(&zone, &reading),
        };
        let is_elsewhere =
            reading.anchor != Anchor::Wall && reading.moment.offset() != moment.offset();
        let shown =
            |edge: &ZonedDateTime| Moment::new(&edge.with_time_zone(moment.time_zone().clone()));
        Ok(ParsedTime {
            iso: Moment::new(&moment),
            unix: text::unix_seconds(&moment),
            date: moment.date().to_string(),
            weekday: text::weekday(moment.weekday()).to_owned(),
            timezone: zone_name(moment.time_zone(), &zone),
            has_time: reading.has_time,
            start: reading.period.as_ref().map(|period| shown(&period.start)),
            end: reading.period.as_ref().map(|period| shown(&period.end)),
            as_written: is_elsewhere.then(|| text::iso_millis(&reading.moment)),
            warnings: call.take_warnings(),
        })
    }
}

fn read(input: ParseTime, zone: &Zone, call: &mut Call<'_>) -> Result<Reading> {
    let now = match &input.reference {
        Some(reference) => call.read_time(reference, zone, None, "reference")?.moment.timestamp(),
        None => call.now,
    };
    let working = WorkingTime {
        holiday_calendar: input.holiday_calendar,
        holidays: input.holidays,
        weekend: input.weekend,
        business_hours: input.business_hours,
    };
    let is_given = working != WorkingTime::default();
    let calendar = is_given.then(|| call.working_calendar(&working, zone));
    let calendar = calendar.transpose()?;

    let mut reader = call.reader(now, zone, calendar.as_ref());
    if let Some(order) = input.date_order {
        reader = reader.date_order(match order {
            DateOrder::Mdy => phrase::DateOrder::Mdy,
            DateOrder::Dmy => phrase::DateOrder::Dmy,
        });
    }
    if let Some(prefer) = input.prefer {
        reader = reader.prefer(match prefer {
            Prefer::Future => phrase::Prefer::Future,
            Prefer::Past => phrase::Prefer::Past,
        });
    }
    let reading = match &input.input_format {
        Some(format) => reader.read_format(&input.text, format, &mut call.warnings),
        None => reader.read_period(&input.text, &mut call.warnings),
    };
    reading.with_field("text")
}

impl Run for DaysUntil {
    fn run(self, call: &mut Call<'_>) -> Result<Countdown> {
        let zone = call.zone(self.timezone.as_ref())?;
        let today = zone.rules().to_datetime(call.now).date();
        let reader = call.reader(call.now, &zone, None).prefer(phrase::Prefer::Future);
        let reading =
            reader.read(&self.target_date, &mut call.warnings).with_field("target_date")?;
        let date = shown_in(&zone, &reading).date();
        let days = today.duration_until(date).as_hours() / 24;
        Ok(Countdown {
            days,
            formatted: self.format_result.then(|| drop_in::countdown(days)),
            date: date.to_string(),
            weekday: text::weekday(date.weekday()).to_owned(),
            timezone: zone.name().to_owned(),
            warnings: call.take_warnings(),
        })
    }
}
