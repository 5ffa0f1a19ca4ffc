//! Adding a phrase's lengths of time, in working time by the right calendar.

use jiff::civil::Date;
use jiff::{SignedDuration, ZonedDateTime};

use super::super::civil;
use super::super::parts::Amount;
use super::{Meaning, add_months};
use crate::business::WorkingCalendar;
use crate::{Error, Result, Warnings, holiday};

const MOST_SKIPPED: usize = 5;

impl Meaning<'_> {
    pub(super) fn add_dates(&mut self, mut date: Date, amount: &Amount) -> Result<Date> {
        if amount.is_rough {
            self.warnings.add("Counted a part of a month at 30 days to the month");
        }
        if amount.months != 0 {
            date = add_months(date, amount.months)?;
        }
        if amount.days != 0 {
            date = civil::add_days(date, amount.days)?;
        }
        if amount.weekdays != 0 {
            date = WorkingCalendar::default().add_days(date, amount.weekdays, self.warnings)?;
        }
        if amount.work_days != 0 {
            date = self.work(|calendar, warnings| {
                let end = calendar.add_days(date, amount.work_days, warnings)?;
                let first = civil::add_days(date, amount.work_days.signum())?;
                note_skipped(calendar, first, end, warnings);
                Ok::<_, Error>(end)
            })?;
        }
        Ok(date)
    }

    pub(super) fn add_hours(
        &mut self,
        mut moment: ZonedDateTime,
        amount: &Amount,
    ) -> Result<ZonedDateTime> {
        if amount.millis != 0 {
            let duration = SignedDuration::from_millis(amount.millis);
            moment = moment.checked_add(duration).map_err(|_| Error::overflow())?;
        }
        if amount.work_millis != 0 {
            let duration = SignedDuration::from_millis(amount.work_millis);
            moment = self.work(|calendar, warnings| {
                let end = calendar.add_hours(&moment, duration, warnings)?;
                note_skipped(calendar, moment.date(), end.date(), warnings);
                Ok::<_, Error>(end)
            })?;
        }
        Ok(moment)
    }

    /// The holidays of the place that the phrase names, unless the reader has some.
    fn local_holidays(&mut self) -> Option<holiday::Calendar> {
        self.parts.zone.as_ref()?;
        if self.reader.calendar.is_some_and(|calendar| !calendar.calendars().is_empty()) {
            return None;
        }
        let name = &self.input[self.parts.zone_text.clone()];
        let found = holiday::of_place(name, self.now, self.reader.zones, self.warnings)?;
        self.warnings.add(format!("Took the holidays of {} ({})", found.name(), found.code()));
        Some(found)
    }

    /// Asks the reader's calendar, or else the usual one.
    pub(super) fn work<T>(&mut self, ask: impl FnOnce(&WorkingCalendar, &mut Warnings) -> T) -> T {
        if let Some(holidays) = self.local_holidays() {
            let calendar = self.reader.calendar.cloned().unwrap_or_else(|| {
                self.warnings.add("Took working hours as 09:00 to 17:00");
                WorkingCalendar::default()
            });
            return ask(&calendar.holidays(holidays), self.warnings);
        }
        if let Some(calendar) = self.reader.calendar {
            return ask(calendar, self.warnings);
        }
        self.warnings
            .add("Took working time as Monday to Friday, 09:00 to 17:00, with no holidays");
        ask(&WorkingCalendar::default(), self.warnings)
    }
}

/// Names the first holidays that a count of working time passed over.
fn note_skipped(calendar: &WorkingCalendar, a: Date, b: Date, warnings: &mut Warnings) {
    let mut skipped = calendar.skipped(a, b).map(|day| format!("{} ({})", day.date, day.name));
    let named: Vec<_> = skipped.by_ref().take(MOST_SKIPPED).collect();
    if !named.is_empty() {
        let more = if skipped.next().is_some() { " and more" } else { "" };
        warnings.add(format!("Skipped {}{more}", named.join(", ")));
    }
}
