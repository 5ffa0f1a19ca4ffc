//! Counting working days and hours.

use std::ops::Range;

use dayshift_api::time::{
    BusinessDays, BusinessHours, BusinessHoursDay, CalculateBusinessHours, GetBusinessDays,
};
use dayshift_api::{Code, Error, Result};
use dayshift_time::business::{WorkedDay, WorkingCalendar};
use dayshift_time::phrase::Reading;
use dayshift_time::zone::Zone;
use dayshift_time::{ErrorKind, text};
use jiff::civil::Weekday;
use jiff::{SignedDuration, Timestamp};

use super::{codes, skipped_holidays};
use crate::context::{Call, Run, zone_name};
use crate::drop_in;
use crate::error::WithField;

/// Ten years. The answer has a row for each day.
const MOST_ROWS: i64 = 3660;

fn week(with_weekends: bool) -> WorkingCalendar {
    let open = Weekday::Sunday.cycle_forward().take(if with_weekends { 7 } else { 0 });
    WorkingCalendar::default().open_on(open)
}

impl Run for GetBusinessDays {
    fn run(self, call: &mut Call<'_>) -> Result<BusinessDays> {
        let calendars = self.working.holiday_calendar.as_deref();
        let zone = call.zone_or_markets(self.timezone.as_ref(), calendars)?;
        let base = week(self.exclude_weekends == Some(false))
            .days_off(call.read_dates(&self.custom_holidays, None, &zone, "custom_holidays")?)
            .observed(self.include_observed != Some(false));
        let working = call.calendar_from(base, &self.working, &zone)?;
        let texts = [self.start_date.as_str(), &self.end_date];
        let (first, last) =
            call.read_ends(texts, ["start_date", "end_date"], &zone, Some(&working))?;
        let first = call.days_of(&first, &self.start_date, &zone);
        let last = call.days_of(&last, &self.end_date, &zone);
        let is_reversed = last.1 < first.0;
        let (start, end) = if is_reversed { (last.0, first.1) } else { (first.0, last.1) };
        if is_reversed {
            call.warnings.add("end_date is before start_date: counted from the earlier");
        }
        let count =
            working.count_days(start, end, &mut call.warnings).with_field("holiday_calendar")?;
        Ok(BusinessDays {
            business_days: count.working,
            total_days: count.total,
            weekend_days: count.weekend,
            holiday_count: count.holidays,
            start_date: start.to_string(),
            end_date: end.to_string(),
            timezone: zone.name().to_owned(),
            holiday_calendar: codes(working.calendars()),
            skipped: skipped_holidays(&working, start, end),
            warnings: call.take_warnings(),
        })
    }
}

impl Run for CalculateBusinessHours {
    fn run(self, call: &mut Call<'_>) -> Result<BusinessHours> {
        let calendars = self.working.holiday_calendar.as_deref();
        let zone = call.zone_or_markets(self.timezone.as_ref(), calendars)?;
        let working = call.calendar_from(week(self.include_weekends), &self.working, &zone)?;
        let texts = [self.start_time.as_str(), &self.end_time];
        let Range { start, end } = call.read_working_range(texts, &zone, Some(&working))?;
        if start.duration_until(end).as_hours() / 24 > MOST_ROWS {
            let message = format!("The times are more than {MOST_ROWS} days apart");
            return Err(Error::new(Code::LimitExceeded, message)
                .with_field("end_time")
                .with_hint("Count in parts, or count days with get_business_days"));
        }
        let start = start.to_zoned_datetime(zone.rules().clone());
        let days = with_range_field(working.count_hours(&start, end, &mut call.warnings))?;

        let mut total = SignedDuration::ZERO;
        let row = |day: WorkedDay<'_>| {
            // Rounding the running total keeps the rows' sum equal to it.
            let before = total.as_mins();
            total += day.worked;
            BusinessHoursDay {
                date: day.date.to_string(),
                day_of_week: text::weekday(day.date.weekday()).to_owned(),
                business_minutes: total.as_mins() - before,
                is_weekend: day.is_weekend,
                is_holiday: day.holiday.is_some(),
                holiday: day.holiday.map(|holiday| holiday.name.to_owned()),
            }
        };
        Ok(BusinessHours {
            breakdown: days.into_iter().map(row).collect(),
            total_business_minutes: total.as_mins(),
            total_business_hours: drop_in::javascript_number(total.as_mins() as f64 / 60.0),
            timezone: zone_name(working.zone(zone.rules()), &zone),
            holiday_calendar: codes(working.calendars()),
            warnings: call.take_warnings(),
        })
    }
}

impl Call<'_> {
    /// Reads `start_time` and `end_time`, where the same day for both is all of that day.
    pub(super) fn read_working_range(
        &mut self,
        texts: [&str; 2],
        zone: &Zone,
        calendar: Option<&WorkingCalendar>,
    ) -> Result<Range<Timestamp>> {
        let (first, last) = self.read_times(texts, zone, calendar)?;
        if first.moment == last.moment && first.start() == last.start() {
            return Ok(first.start().timestamp()..last.end().timestamp());
        }
        Ok(first.moment.timestamp()..self.end_of_range(&last))
    }

    /// Where `end_time` stops. People often mean a bare date to include its day, and it does not.
    pub(super) fn end_of_range(&mut self, end: &Reading) -> Timestamp {
        if !end.has_time {
            let moment = text::iso_seconds(&end.moment);
            self.warnings.add(format!("end_time has no time of day: stopped at {moment}"));
        }
        end.moment.timestamp()
    }
}

/// Names the calendar for years that it lacks, and `end_time` for all else.
pub(super) fn with_range_field<T>(result: dayshift_time::Result<T>) -> Result<T> {
    let uncovered = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidArgument);
    result.with_field(if uncovered { "holiday_calendar" } else { "end_time" })
}
