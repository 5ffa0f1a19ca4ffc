//! Reading two ends together, so that each takes from the other what it leaves out.

use jiff::civil::Date;
use jiff::{Span, ZonedDateTime};

use super::super::civil::invalid_date;
use super::super::parts::{Clock, Missing, Parts, Unit, Yearly};
use super::super::period::{PeriodKind, TICK};
use super::super::{Anchor, Prefer, Reader, Reading, meaning};
use super::hours::settle_halves;
use super::share::{move_day_to_start, order_of, share_day, share_market, share_month, share_zone};
use crate::{Error, ErrorKind, Result, Warnings, text};

/// One end of a range, which [`Reader::together`] reads with the other.
pub struct End<'a> {
    pub(in super::super) source: Source<'a>,
    pub(in super::super) warnings: Warnings,
}

pub(in super::super) enum Source<'a> {
    /// A text and its parts, whose meaning may depend on the other end.
    Phrase(&'a str, Box<Parts>),
    Fixed(Box<Reading>),
}

impl End<'_> {
    pub(super) fn parts(&self) -> Option<&Parts> {
        match &self.source {
            Source::Phrase(_, parts) => Some(parts),
            Source::Fixed(_) => None,
        }
    }

    pub(super) fn missing(&self) -> Option<Missing> {
        self.parts()?.missing()
    }

    pub(super) fn opens_with_clock(&self) -> bool {
        self.parts()
            .is_some_and(|it| it.opens_with_clock && matches!(it.clock, Some(Clock::Face(_))))
    }

    /// Its meaning for `reader`, and what that assumed.
    fn read(&self, reader: &Reader) -> Result<(Reading, Warnings)> {
        let mut warnings = self.warnings.clone();
        let reading = match &self.source {
            Source::Phrase(input, parts) => meaning::of(reader, input, parts, &mut warnings)?,
            Source::Fixed(reading) => (**reading).clone(),
        };
        Ok((reading, warnings))
    }

    /// Like [`Self::read`], for the date nearest to the reader's day, which is the other end's.
    ///
    /// The search would pass over a year that has no 29 February, and a month that has no 31st.
    fn read_nearest(&self, reader: &Reader) -> Result<(Reading, Warnings)> {
        let read = self.read(reader)?;
        let Some(parts) = self.parts().filter(|it| it.steps.is_empty()) else { return Ok(read) };
        let has_day = parts.day.is_some() || parts.pair.is_some();
        let is_last_week = matches!(parts.yearly, Some(Yearly::Week(53)));
        let (cycle, unit) = match parts.missing() {
            Some(Missing::Year) if has_day || is_last_week => (Span::new().years(1), "year"),
            Some(Missing::Month) if has_day => (Span::new().months(1), "month"),
            _ => return Ok(read),
        };
        let other = reader.now.date();
        let found = read.0.moment.date();
        if (other.saturating_sub(cycle)..=other.saturating_add(cycle)).contains(&found) {
            return Ok(read);
        }
        let message = format!(
            "One end of the range is no date within a {unit} of {other}: the nearest is {found}"
        );
        Err(invalid_date(message).with_hint("Check the day, or give both ends in full"))
    }

    /// Refuses a time of day in a longer period, which would recur on each of its days.
    fn check_one_day(&self) -> Result<()> {
        match &self.source {
            Source::Phrase(input, parts) if !parts.can_have_time() => {
                let message = format!("{} has hours, and no one day for them", text::quoted(input));
                Err(Error::new(ErrorKind::Unparseable, message).with_hint("Name the day"))
            }
            _ => Ok(()),
        }
    }
}

/// Reads both ends. In one text they also share a zone, and a day that follows the second time.
pub(in super::super) fn together(
    reader: &Reader,
    mut first: End,
    mut last: End,
    is_one_text: bool,
    warnings: &mut Warnings,
) -> Result<(Reading, Reading)> {
    let mut reader = reader.clone();
    if let (Source::Phrase(_, from), Source::Phrase(_, to)) = (&mut first.source, &mut last.source)
    {
        reader.date_order = order_of(from).or(order_of(to)).or(reader.date_order);
        share_month(from, to);
        settle_halves(from, to, warnings);
        share_day(from, to);
        share_market(from, to);
        if is_one_text {
            share_zone(from, to);
            move_day_to_start(from, to);
        }
    }
    let lacks_day = [&first, &last].iter().any(|end| end.missing() == Some(Missing::Day));
    let has_clock = |end: &End| end.parts().is_some_and(|parts| parts.clock.is_some());
    if is_one_text && lacks_day && has_clock(&first) && has_clock(&last) {
        first.check_one_day()?;
        last.check_one_day()?;
    }
    let pair = Pair { reader: &reader, first: &first, last: &last, is_one_text };
    let ((start, of_start), (mut end, of_end)) =
        if pair.last_places_first() { pair.backwards()? } else { pair.forwards()? };
    warnings.add_all(&of_start);
    warnings.add_all(&of_end);
    if pair.names_whole_months(start.moment.date(), end.moment.date())
        && let Some(day) = &mut end.period
    {
        day.kind = PeriodKind::LastDay;
    }

    let last_day = end.moment.saturating_sub(TICK).with_time_zone(start.moment.time_zone().clone());
    if lacks_day && start.has_time && end.has_time && start.moment.date() < last_day.date() {
        let (from, to) = (start.moment.date(), last_day.date());
        warnings.add(format!("Took the times to run past midnight, from {from} to {to}"));
    }
    Ok((start, end))
}

type Read = (Reading, Warnings);

struct Pair<'a> {
    reader: &'a Reader<'a>,
    first: &'a End<'a>,
    last: &'a End<'a>,
    is_one_text: bool,
}

impl Pair<'_> {
    /// Whether what the last end says holds for both, as the month of "4 to 22 January" does.
    fn last_places_first(&self) -> bool {
        let Some(last) = self.last.parts() else { return false };
        let is_in = |unit| last.lead_is_period && last.lead.is_some_and(|it| it.finest == unit);
        let has_month = last.yearly.is_some() || last.pair.is_some();
        match self.first.missing() {
            Some(Missing::Day) => self.is_one_text && last.opens_with_clock && last.leaves_today(),
            Some(Missing::Week) => {
                last.weekday.is_some()
                    && (is_in(Unit::Week) || matches!(last.yearly, Some(Yearly::Week(_))))
            }
            Some(Missing::Month) => {
                (last.day.is_some() || last.pair.is_some() || last.pick.is_some())
                    && (has_month || is_in(Unit::Month))
            }
            Some(Missing::Year) => has_month && (last.year.is_some() || is_in(Unit::Year)),
            None => false,
        }
    }

    /// Whether the ends are the first of a month and the last of one, as "1 Sep" and "31 Oct" are.
    ///
    /// Two dates that each have their year stand alone, and are as far apart as their starts.
    fn names_whole_months(&self, first: Date, last: Date) -> bool {
        let ends = [self.first, self.last];
        let is_date = |end: &&End| end.parts().is_some_and(|it| it.day.is_some() && !it.has_time());
        ends.iter().all(is_date)
            && ends.iter().any(|end| end.missing().is_some())
            && first.day() == 1
            && last == last.last_of_month()
            && first < last
    }

    fn backwards(&self) -> Result<(Read, Read)> {
        let end = self.last.read(self.reader)?;
        Ok((self.first_before(&end.0)?, end))
    }

    fn forwards(&self) -> Result<(Read, Read)> {
        let start = self.first.read(self.reader)?;
        let can_move = self.last.missing().is_some() && !self.runs_back_in_one_month();
        if can_move && self.last_follows(&start.0) {
            let end = self.last_after(&start.0)?;
            return Ok((start, end));
        }
        let end = self.last.read(self.reader)?;
        let is_in_order = if end.0.has_time {
            end.0.end() >= start.0.start()
        } else {
            end.0.end() > start.0.start()
        };
        // "Monday to today" starts on the Monday that has passed.
        let is_relative =
            self.last.parts().is_some_and(|it| it.missing().is_none() && it.year.is_none());
        if !is_in_order && can_move {
            let end = self.last_after(&start.0)?;
            Ok((start, end))
        } else if !is_in_order && is_relative && self.first.missing().is_some() {
            Ok((self.first_before(&end.0)?, end))
        } else {
            Ok((start, end))
        }
    }

    /// Whether the last end is the first such time after `start`, rather than the one near today.
    fn last_follows(&self, start: &Reading) -> bool {
        let first = self.first.parts();
        match self.last.missing() {
            Some(Missing::Day) => self.is_one_text || start.has_time,
            Some(Missing::Week) => first.is_some_and(|first| first.weekday.is_some()),
            _ => {
                let last = self.last.parts().and_then(|last| last.yearly);
                !matches!(last, Some(Yearly::Named(..))) || self.first.missing().is_some()
            }
        }
    }

    /// "10 March to 5 March" is more likely a slip than nearly a year.
    fn runs_back_in_one_month(&self) -> bool {
        let Some((first, last)) = self.first.parts().zip(self.last.parts()) else { return false };
        matches!((first.yearly, last.yearly), (Some(Yearly::Month(a)), Some(Yearly::Month(b))) if a == b)
            && first.missing().is_some()
            && first.day.zip(last.day).is_some_and(|(first, last)| last < first)
    }

    fn last_after(&self, start: &Reading) -> Result<Read> {
        let is_one_weekday = self.last.missing() == Some(Missing::Week)
            && !start.has_time
            && self.last.parts().is_some_and(|it| !it.has_time());
        // In one text, "9am to 9am" is a day and "Monday to Monday" more than a week.
        let from = match self.is_one_text {
            true if is_one_weekday => start.end().clone(),
            true if start.has_time => start.start().saturating_add(TICK),
            _ => start.start().clone(),
        };
        let keeps_zone =
            self.is_one_text && self.first.parts().is_none() && start.anchor != Anchor::Utc;
        let from = if keeps_zone { from } else { self.in_own_zone(&from) };
        self.last.read_nearest(&self.reader.at(from).prefer(Prefer::Future))
    }

    fn first_before(&self, end: &Reading) -> Result<Read> {
        let from = self.in_own_zone(&end.end().saturating_sub(TICK));
        self.first.read_nearest(&self.reader.at(from).prefer(Prefer::Past))
    }

    fn in_own_zone(&self, moment: &ZonedDateTime) -> ZonedDateTime {
        moment.with_time_zone(self.reader.now.time_zone().clone())
    }
}
