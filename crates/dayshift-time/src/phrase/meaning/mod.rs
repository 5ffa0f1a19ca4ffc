//! What the parts of a phrase mean, for a reader at a given moment.

mod add;
mod day;
mod market;
mod period;
mod search;
mod stretch;
mod time;

use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;
use jiff::{Span, ZonedDateTime};

use super::civil::{self, TimeOfDay};
use super::parts::{Amount, Clock, Parts, Step, Unit, Window};
use super::{Anchor, Prefer, Reader, Reading, iso};
use crate::{Error, ErrorKind, Result, Warnings, text, wall};

pub(super) use stretch::unit_around;
pub(super) use time::{bare_time, hour_of_day};

struct Meaning<'a> {
    reader: &'a Reader<'a>,
    input: &'a str,
    parts: &'a Parts,
    /// The present, in the zone that the phrase names.
    now: &'a ZonedDateTime,
    warnings: &'a mut Warnings,
    /// The day from which a weekday or a date is searched for.
    today: Date,
    /// The day that the phrase names before its steps.
    base: Date,
    /// The day that its steps lead to, even if the zone skipped it.
    date: Date,
    /// The first and the last day, if the phrase names more than one.
    span: Option<(Date, Date)>,
    /// The first day of the period that the span is all or a portion of.
    around: Option<Date>,
    /// The refusal of a weekday that is not its date's, which a search for the date ignores.
    contradiction: Option<Error>,
}

/// `moment` moved by `amount`, in working time by the reader's calendar.
pub(super) fn moved(
    reader: &Reader,
    moment: &ZonedDateTime,
    amount: Amount,
    warnings: &mut Warnings,
) -> Result<ZonedDateTime> {
    let parts = Parts { lead: Some(amount), clock: Some(Clock::Now), ..Parts::default() };
    Ok(Meaning::new(reader, "", &parts, moment, warnings).moment()?.0)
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
    let mut meaning = Meaning::new(reader, input, parts, now, warnings);
    meaning.today = meaning.first_day_to_search();
    let (moment, has_time) = meaning.moment()?;
    let period = meaning.period(&moment, has_time);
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
        return Ok(Reading { moment, anchor: Anchor::Converted, has_time, period });
    }
    if parts.to_zone.is_some() {
        let message = format!("{} has two zones and no time to convert", text::quoted(input));
        return Err(Error::new(ErrorKind::Unparseable, message).with_hint("Add a time of day"));
    }
    if parts.to_local && has_time {
        let moment = moment.with_time_zone(reader.now.time_zone().clone());
        return Ok(Reading { moment, anchor: Anchor::Wall, has_time, period });
    }
    Ok(Reading { moment, anchor, has_time, period })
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

impl<'a> Meaning<'a> {
    fn new(
        reader: &'a Reader<'a>,
        input: &'a str,
        parts: &'a Parts,
        now: &'a ZonedDateTime,
        warnings: &'a mut Warnings,
    ) -> Self {
        let today = now.date();
        Self {
            reader,
            input,
            parts,
            now,
            warnings,
            today,
            base: today,
            date: today,
            span: None,
            around: None,
            contradiction: None,
        }
    }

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

        let mut today = self.today;
        if let Some(lead) = &lead {
            today = self.add_dates(today, lead)?;
        }
        self.base = self.day(today)?;
        let mut date = self.base;
        for step in steps {
            date = match *step {
                Step::By(amount) => self.add_dates(date, &amount)?,
                Step::ToWeekday(count, weekday) => nth_weekday(date, count, weekday)?,
                Step::WithinWeek(weekday) => in_week_of(date, weekday)?,
            };
        }

        self.date = date;
        let time = self.time_of_day(date)?;
        if time.is_some() && lead.is_some_and(|lead| lead.finest < Unit::Day) && !self.says_now() {
            return Err(self.senseless("gives both a time of day and a number of hours from now"));
        }
        self.settle_span(time.is_some() || counts_hours)?;
        // A distance from now keeps the time of day, and a day by its name starts at midnight.
        let is_period = parts.lead_is_period || parts.window == Some(Window::Whole);
        let is_distance = !parts.has_day() && !is_period && amounts.clone().count() > 0;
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
        if let Some(error) = self.contradiction.take() {
            return Err(error);
        }
        if parts.weekend {
            let days = match self.span {
                Some((first, last)) => format!("{} to {}", spell(first), spell(last)),
                None => spell(date),
            };
            self.warnings.add(format!("Took the weekend as {days}"));
        }
        if !parts.leaves_today()
            && parts.day_part.is_some()
            && self.reader.prefer.is_none()
            && moment < *self.now
        {
            self.warnings.add("No day was given: took today, where that time has already passed");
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

    fn check_weekday(&mut self, said: Option<Weekday>, date: Date) {
        // "The weekend of" may name any day from Friday to Monday.
        let is_weekend = self.parts.weekend && date.weekday().since(Weekday::Friday) <= 3;
        if let Some(said) = said.filter(|said| *said != date.weekday() && !is_weekend) {
            let message = format!(
                "{} contradicts itself: {date} is a {}, not a {}",
                text::quoted(self.input),
                text::weekday(date.weekday()),
                text::weekday(said),
            );
            let error =
                civil::invalid_date(message).with_hint("Correct one, or leave the weekday out");
            self.contradiction = Some(error);
        }
    }

    /// The refusal of a phrase whose words are all known.
    fn senseless(&self, fault: &str) -> Error {
        Error::new(ErrorKind::Unparseable, format!("{} {fault}", text::quoted(self.input)))
            .with_hint("Name one day, such as \"4 March\" or \"the first Monday of next month\"")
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
