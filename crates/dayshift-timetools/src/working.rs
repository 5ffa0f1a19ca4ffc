//! The arguments that say which days and hours are worked, and the tools that count with them.

mod count;
mod holidays;
mod hours;
mod market;
mod meeting;
mod own;
#[cfg(test)]
mod tests;

use dayshift_api::time::{Holiday, SkippedHolidays, WorkingTime};
use dayshift_api::{Code, Error, FreeForm, Result};
use dayshift_time::business::WorkingCalendar;
use dayshift_time::holiday::{self, Calendar};
use dayshift_time::phrase::{Prefer, Reading};
use dayshift_time::zone::Zone;
use dayshift_time::{Warnings, text};
use jiff::civil::{Date, Weekday};
use jiff::{Timestamp, ToSpan, ZonedDateTime};

use crate::context::{Call, TimeTools, shown_in};
use crate::error::WithField;

const MOST_CALENDARS: usize = 10;
const MOST_SKIPPED: usize = 20;
const MOST_DAYS_OFF: usize = 1000;

impl TimeTools {
    /// The calendar that `arguments` describe. Dates such as "tomorrow" count from `now` in `zone`.
    pub fn working_calendar(
        &self,
        arguments: &WorkingTime,
        zone: &Zone,
        now: Timestamp,
        warnings: &mut Warnings,
    ) -> Result<WorkingCalendar> {
        self.as_of(now, warnings, |call| call.working_calendar(arguments, zone))
    }

    /// The dates that the argument `holidays` names. With no year, each is the nearest or as `prefer` says.
    pub fn read_holidays(
        &self,
        texts: &[String],
        prefer: Option<Prefer>,
        zone: &Zone,
        now: Timestamp,
        warnings: &mut Warnings,
    ) -> Result<Vec<Date>> {
        self.as_of(now, warnings, |call| call.read_dates(texts, prefer, zone, "holidays"))
    }

    fn as_of<T>(
        &self,
        now: Timestamp,
        warnings: &mut Warnings,
        read: impl FnOnce(&mut Call<'_>) -> T,
    ) -> T {
        let mut call = Call { tools: self, now, warnings: std::mem::take(warnings) };
        let outcome = read(&mut call);
        *warnings = call.warnings;
        outcome
    }
}

impl Call<'_> {
    /// The calendar that the shared arguments describe. Dates such as "tomorrow" are in `zone`.
    pub(crate) fn working_calendar(
        &mut self,
        arguments: &WorkingTime,
        zone: &Zone,
    ) -> Result<WorkingCalendar> {
        self.calendar_from(WorkingCalendar::default(), arguments, zone)
    }

    fn calendar_from(
        &mut self,
        mut working: WorkingCalendar,
        arguments: &WorkingTime,
        zone: &Zone,
    ) -> Result<WorkingCalendar> {
        if let Some(names) = &arguments.holiday_calendar {
            for calendar in self.holiday_calendars(names, "holiday_calendar")? {
                working = working.holidays(calendar);
            }
        }
        if !arguments.weekend.is_empty() {
            let days = arguments.weekend.iter().map(|number| weekend_day(*number));
            working = working.weekend(days.collect::<Result<Vec<_>>>()?);
        }
        if let Some(FreeForm(hours)) = &arguments.business_hours {
            let today = zone.rules().to_datetime(self.now).date();
            working = hours::apply(working, hours, &arguments.weekend, today, &mut self.warnings)?;
        }
        Ok(working.days_off(self.read_dates(&arguments.holidays, None, zone, "holidays")?))
    }

    /// The calendars in `names`, which are joined by `+`.
    fn holiday_calendars(&mut self, names: &str, field: &str) -> Result<Vec<Calendar>> {
        if names.split('+').count() > MOST_CALENDARS {
            let message = format!("At most {MOST_CALENDARS} calendars can be joined");
            return Err(Error::new(Code::LimitExceeded, message).with_field(field));
        }
        names.split('+').map(|name| self.holiday_calendar(name.trim(), field)).collect()
    }

    fn holiday_calendar(&mut self, name: &str, field: &str) -> Result<Calendar> {
        if let Some(own) = self.own_calendar(name, field)? {
            return Ok(own);
        }
        let found = holiday::find(name, &mut self.warnings).with_field(field);
        found.map(holiday::Listing::calendar).map_err(|error| {
            let own = self.own_calendar_names().collect::<Vec<_>>().join(", ");
            let hint = error.hint.clone().unwrap_or_default();
            let stop = if hint.ends_with('?') { "" } else { "." };
            if own.is_empty() {
                error
            } else {
                error.with_hint(format!("{hint}{stop} This server also has {own}"))
            }
        })
    }

    pub(crate) fn read_dates(
        &mut self,
        texts: &[String],
        prefer: Option<Prefer>,
        zone: &Zone,
        field: &str,
    ) -> Result<Vec<Date>> {
        let mut dates = Vec::with_capacity(texts.len());
        for text in texts {
            // A comma parts plain dates only: "3 March, 2027" is one.
            match text.split(',').map(plain_date).collect::<Option<Vec<_>>>() {
                Some(several) => dates.extend(several),
                None => {
                    let mut reader = self.reader(self.now, zone, None);
                    if let Some(prefer) = prefer {
                        reader = reader.prefer(prefer);
                    }
                    let reading = reader.read_period(text, &mut self.warnings).with_field(field)?;
                    let (first, last) = self.days_of(&reading, text, zone);
                    let days = first.series(1.day()).take_while(|day| *day <= last);
                    dates.extend(days.take(MOST_DAYS_OFF + 1));
                    if first < last && dates.len() > MOST_DAYS_OFF {
                        let message = format!("The periods hold more than {MOST_DAYS_OFF} days");
                        return Err(Error::new(Code::LimitExceeded, message).with_field(field));
                    }
                }
            }
        }
        Ok(dates)
    }

    /// The first and the last date in `zone` of what `text` was read as.
    fn days_of(&mut self, reading: &Reading, text: &str, zone: &Zone) -> (Date, Date) {
        let shown = shown_in(zone, reading);
        if shown.date() != reading.moment.date() {
            let date = shown.date();
            self.warnings.add(format!("{} is {date} in {}", text::quoted(text), zone.name()));
        }
        let Some(period) = reading.range() else { return (shown.date(), shown.date()) };
        let date = |edge: &ZonedDateTime| edge.with_time_zone(shown.time_zone().clone()).date();
        let first = date(&period.start);
        (first, date(&period.last()).max(first))
    }
}

fn plain_date(text: &str) -> Option<Date> {
    Some(text.trim()).filter(|text| text.len() == "2027-03-03".len())?.parse().ok()
}

fn weekend_day(number: i64) -> Result<Weekday> {
    let day = i8::try_from(number).ok().and_then(|it| Weekday::from_sunday_zero_offset(it).ok());
    day.ok_or_else(|| {
        Error::new(Code::InvalidDayOfWeek, format!("There is no weekday {number}"))
            .with_field("weekend")
            .with_hint("Use 0 for Sunday to 6 for Saturday")
    })
}

/// The holidays from `a` to `b`, both included, that took a day out of a count.
pub(crate) fn skipped_holidays(working: &WorkingCalendar, a: Date, b: Date) -> SkippedHolidays {
    let listed: Vec<_> = working.skipped(a, b).take(MOST_SKIPPED).map(holiday_row).collect();
    let mut more = None;
    if listed.len() == MOST_SKIPPED
        && let Ok(count) = working.count_days(a, b, &mut Warnings::new())
        && count.holidays > MOST_SKIPPED as u32
    {
        more = Some(count.holidays - MOST_SKIPPED as u32);
    }
    SkippedHolidays { skipped_holidays: listed, more_skipped_holidays: more }
}

fn holiday_row(day: holiday::Holiday<'_>) -> Holiday {
    Holiday {
        date: day.date.to_string(),
        weekday: text::weekday(day.date.weekday()).to_owned(),
        name: day.name.to_owned(),
        observed: day.observed,
        estimated: day.estimated,
    }
}

/// The calendars' codes as `holiday_calendar` takes them, if there are any.
fn codes(calendars: &[Calendar]) -> Option<String> {
    let codes: Vec<_> = calendars.iter().map(Calendar::code).collect();
    (!codes.is_empty()).then(|| codes.join("+"))
}
