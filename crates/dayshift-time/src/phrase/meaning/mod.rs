//! What the parts of a phrase mean, for a reader at a given moment.

mod day;
mod market;
mod period;
mod time;

use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, ZonedDateTime};

use super::civil::{self, TimeOfDay};
use super::parts::{Amount, Clock, Parts, Step, Unit};
use super::{Anchor, Prefer, Reader, Reading, iso};
use crate::business::WorkingCalendar;
use crate::{Error, ErrorKind, Result, Warnings, holiday, text, wall};

pub(super) use time::bare_time;

const MOST_SKIPPED: usize = 5;

struct Meaning<'a> {
    reader: &'a Reader<'a>,
    input: &'a str,
    parts: &'a Parts,
    /// The present, in the zone that the phrase names.
    now: &'a ZonedDateTime,
    warnings: &'a mut Warnings,
}

pub(super) fn of(
    reader: &Reader,
    input: &str,
    parts: &Parts,
    warnings: &mut Warnings,
) -> Result<Reading> {
    let named = parts.zone.as_ref().map(|zone| zone.rules().clone());
    let (zone, anchor) = match (parts.offset.or_else(|| mail_offset(parts, input)), &named) {
        (Some(east), _) => {
            let anchor = if parts.is_utc { Anchor::Utc } else { Anchor::Offset };
            (Some(TimeZone::fixed(civil::offset(east)?)), anchor)
        }
        (None, Some(zone)) => (Some(zone.clone()), Anchor::Zone),
        (None, None) => (None, Anchor::Wall),
    };
    let market = market::zone(reader, parts);
    let there = market.as_ref().or(zone.as_ref()).map(|it| reader.now.with_time_zone(it.clone()));
    let now = there.as_ref().unwrap_or(&reader.now);
    let (moment, has_time) = Meaning { reader, input, parts, now, warnings }.moment()?;
    let (moment, anchor) = match (market, zone) {
        (Some(_), Some(zone)) => (moment.with_time_zone(zone), anchor),
        (Some(_), None) => (moment, Anchor::Zone),
        (None, _) => (moment, anchor),
    };
    let (moment, anchor) = match named {
        Some(zone) if parts.offset.is_some() => {
            (iso::in_agreeing_zone(&moment, zone)?, Anchor::Zone)
        }
        _ => (moment, anchor),
    };
    if let Some(zone) = parts.to_zone.as_ref().filter(|_| has_time) {
        let moment = moment.with_time_zone(zone.rules().clone());
        return Ok(Reading { moment, anchor: Anchor::Converted, has_time });
    }
    if parts.to_zone.is_some() {
        let message = format!("{} has two zones and no time to convert", text::quoted(input));
        return Err(Error::new(ErrorKind::Unparseable, message).with_hint("Add a time of day"));
    }
    if parts.to_local && has_time {
        let moment = moment.with_time_zone(reader.now.time_zone().clone());
        return Ok(Reading { moment, anchor: Anchor::Wall, has_time });
    }
    Ok(Reading { moment, anchor, has_time })
}

/// The offset that RFC 2822 gives an American abbreviation, in a date that a program printed.
fn mail_offset(parts: &Parts, input: &str) -> Option<i64> {
    let Some(Clock::Face(face)) = parts.clock else { return None };
    let &[region, season, b'T'] = input[parts.zone_text.clone()].as_bytes() else { return None };
    let is_printed = face.second.is_some() || (parts.weekday.is_some() && face.half.is_none());
    let hours = b"ECMP".iter().position(|letter| *letter == region)? as i64 + 5;
    let summer = b"SD".iter().position(|letter| *letter == season)? as i64;
    (is_printed && parts.year.is_some()).then_some((summer - hours) * 3600)
}

impl Meaning<'_> {
    /// The moment, and whether the phrase gave its time of day.
    fn moment(&mut self) -> Result<(ZonedDateTime, bool)> {
        let parts = self.parts;
        let lead = self.lead();
        let steps = parts.steps.iter().rev();
        let amounts = lead.iter().chain(steps.clone().filter_map(|step| match step {
            Step::By(amount) => Some(amount),
            _ => None,
        }));
        let counts_hours = amounts.clone().any(|amount| amount.finest < Unit::Day);

        let mut today = self.now.date();
        if let Some(lead) = &lead {
            today = self.add_dates(today, lead)?;
        }
        let mut date = self.day(today)?;
        for step in steps {
            date = match *step {
                Step::By(amount) => self.add_dates(date, &amount)?,
                Step::ToWeekday(count, weekday) => nth_weekday(date, count, weekday)?,
                Step::WithinWeek(weekday) => in_week_of(date, weekday)?,
            };
        }

        let time = self.time_of_day(date)?;
        if time.is_some() && lead.is_some_and(|lead| lead.finest < Unit::Day) && !self.says_now() {
            return Err(self.senseless("gives both a time of day and a number of hours from now"));
        }
        // A distance from now keeps the time of day, and a day by its name starts at midnight.
        let is_distance = !parts.has_day() && !parts.lead_is_period && amounts.clone().count() > 0;
        let is_from_today = counts_hours && parts.relative_day.is_some() && lead.is_some();
        let keeps_time = self.says_now() || (time.is_none() && (is_distance || is_from_today));
        let mut moment = if keeps_time && date == self.now.date() {
            self.now.clone()
        } else {
            let kept = TimeOfDay { time: self.now.time(), days: 0 };
            let time = if keeps_time { kept } else { time.unwrap_or(TimeOfDay::MIDNIGHT) };
            wall::resolve(time.on(date)?, self.now.time_zone(), self.warnings)?
        };
        if counts_hours && time.is_none() && !keeps_time {
            self.warnings.add(format!("Counted the hours from the start of {date}"));
        }
        for amount in amounts {
            moment = self.add_hours(moment, amount)?;
        }

        self.check_weekday(parts.claimed_weekday, moment.date());
        if parts.weekend {
            self.warnings.add(format!("Took the weekend as {}", spell(date)));
        }
        if !parts.leaves_today() {
            self.note_side_of_now(&moment);
        }
        Ok((moment, time.is_some() || counts_hours))
    }

    fn says_now(&self) -> bool {
        matches!(self.parts.clock, Some(Clock::Now))
    }

    fn lead(&mut self) -> Option<Amount> {
        let lead = self.parts.lead?;
        if !self.parts.lead_is_bare {
            return Some(lead);
        }
        let (sign, way) =
            if self.reader.prefer == Some(Prefer::Past) { (-1, "ago") } else { (1, "from now") };
        self.warnings.add(format!("Took {} as that long {way}", text::quoted(self.input)));
        Some(lead.times(sign))
    }

    /// Says so when a time with no day falls on the other side of now than was preferred.
    fn note_side_of_now(&mut self, moment: &ZonedDateTime) {
        let state = match self.reader.prefer {
            Some(Prefer::Future) if moment < self.now => "has already passed",
            None if moment < self.now && self.parts.day_part.is_some() => "has already passed",
            Some(Prefer::Past) if moment > self.now => "is still to come",
            _ => return,
        };
        self.warnings.add(format!("No day was given: took today, where that time {state}"));
    }

    fn add_dates(&mut self, mut date: Date, amount: &Amount) -> Result<Date> {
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

    fn add_hours(&mut self, mut moment: ZonedDateTime, amount: &Amount) -> Result<ZonedDateTime> {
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
    fn work<T>(&mut self, ask: impl FnOnce(&WorkingCalendar, &mut Warnings) -> T) -> T {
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

    fn check_weekday(&mut self, said: Option<Weekday>, date: Date) {
        if let Some(said) = said.filter(|said| *said != date.weekday()) {
            self.warnings.add(format!(
                "{date} is a {}, not a {}: took the date and not the weekday",
                text::weekday(date.weekday()),
                text::weekday(said),
            ));
        }
    }

    /// The refusal of a phrase whose words are all known.
    fn senseless(&self, fault: &str) -> Error {
        Error::new(ErrorKind::Unparseable, format!("{} {fault}", text::quoted(self.input)))
            .with_hint("Name one day, such as \"4 March\" or \"the first Monday of next month\"")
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

/// A date as "Friday 2026-03-06".
fn spell(date: Date) -> String {
    format!("{} {date}", text::weekday(date.weekday()))
}

fn add_months(date: Date, months: i64) -> Result<Date> {
    let span = Span::new().try_months(months).map_err(|_| Error::overflow())?;
    date.checked_add(span).map_err(|_| Error::overflow())
}

/// The nth such weekday after `date`, or before it if `count` is negative.
fn nth_weekday(date: Date, count: i64, weekday: Weekday) -> Result<Date> {
    let sign = count.signum();
    let gap = (i64::from(weekday.since(date.weekday())) * sign - 1).rem_euclid(7) + 1;
    civil::add_days(date, gap * sign + (count - sign) * 7)
}

/// The given day of `date`'s week, which starts on Monday.
fn in_week_of(date: Date, weekday: Weekday) -> Result<Date> {
    let days = weekday.to_monday_zero_offset() - date.weekday().to_monday_zero_offset();
    civil::add_days(date, days.into())
}
