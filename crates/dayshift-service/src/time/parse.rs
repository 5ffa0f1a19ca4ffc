//! Reading dates from text, and counting the days to one.

#[cfg(test)]
mod tests;

use dayshift_api::Result;
use dayshift_api::time::{
    Countdown, DateOrder, DaysUntil, ParseTime, ParsedTime, Prefer, WorkingTime,
};
use dayshift_time::phrase::{self, Anchor, Reader, Reading};
use dayshift_time::text;
use dayshift_time::zone::Zone;
use jiff::ZonedDateTime;

use super::Blame;
use crate::call::Call;
use crate::operations::Run;

impl Run for ParseTime {
    fn run(self, call: &mut Call<'_>) -> Result<ParsedTime> {
        let zone = call.zone(self.timezone.as_ref())?;
        let reading = read(self, &zone, call)?;
        let moment = shown_in(&zone, &reading);
        let is_elsewhere =
            reading.anchor != Anchor::Wall && reading.moment.offset() != moment.offset();
        let timezone = match moment.time_zone() {
            rules if rules == zone.rules() => zone.name().to_owned(),
            rules => rules.iana_name().map_or_else(|| text::offset(moment.offset()), str::to_owned),
        };
        Ok(ParsedTime {
            iso: text::iso_millis(&moment),
            unix: text::unix_seconds(&moment),
            date: moment.date().to_string(),
            weekday: text::weekday(moment.weekday()).to_owned(),
            timezone,
            has_time: reading.has_time,
            as_written: is_elsewhere.then(|| text::iso_millis(&reading.moment)),
            warnings: call.take_warnings(),
        })
    }
}

fn read(input: ParseTime, zone: &Zone, call: &mut Call<'_>) -> Result<Reading> {
    let now = match &input.reference {
        Some(reference) => call.read_time(reference, zone, "reference")?.moment.timestamp(),
        None => call.now,
    };
    let calendar = input.holiday_calendar.map(|name| {
        let working = WorkingTime { holiday_calendar: Some(name), ..WorkingTime::default() };
        call.working_calendar(&working, zone)
    });
    let calendar = calendar.transpose()?;

    let now = now.to_zoned_datetime(zone.rules().clone());
    let mut reader = Reader::new(now, &call.service.time.zones);
    if let Some(calendar) = &calendar {
        reader = reader.calendar(calendar);
    }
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
        None => reader.read(&input.text, &mut call.warnings),
    };
    reading.blame("text")
}

/// The moment in `zone`, unless it is a whole day somewhere else, which has no one date in `zone`.
fn shown_in(zone: &Zone, reading: &Reading) -> ZonedDateTime {
    if reading.has_time {
        reading.moment.with_time_zone(zone.rules().clone())
    } else {
        reading.moment.clone()
    }
}

impl Run for DaysUntil {
    fn run(self, call: &mut Call<'_>) -> Result<Countdown> {
        let zone = call.zone(self.timezone.as_ref())?;
        let now = call.now.to_zoned_datetime(zone.rules().clone());
        let today = now.date();
        let reader = Reader::new(now, &call.service.time.zones).prefer(phrase::Prefer::Future);
        let reading = reader.read(&self.target_date, &mut call.warnings).blame("target_date")?;
        let date = shown_in(&zone, &reading).date();
        let days = today.duration_until(date).as_hours() / 24;
        Ok(Countdown {
            days,
            formatted: self.format_result.then(|| in_words(days)),
            date: date.to_string(),
            weekday: text::weekday(date.weekday()).to_owned(),
            timezone: zone.name().to_owned(),
            warnings: call.take_warnings(),
        })
    }
}

fn in_words(days: i64) -> String {
    match days {
        -1 => "Yesterday".to_owned(),
        0 => "Today".to_owned(),
        1 => "Tomorrow".to_owned(),
        2.. => format!("in {days} days"),
        _ => format!("{} days ago", -days),
    }
}
