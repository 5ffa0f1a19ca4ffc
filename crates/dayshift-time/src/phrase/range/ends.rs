//! Reading two ends together, so that each takes from the other what it leaves out.

use jiff::ZonedDateTime;

use super::super::parts::{Clock, Missing, Parts, Unit, Yearly};
use super::super::period::TICK;
use super::super::{Anchor, DateOrder, Prefer, Reader, Reading, meaning};
use super::hours::settle_halves;
use crate::{Result, Warnings};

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
        if is_one_text {
            share_zone(from, to);
            move_day_to_start(from, to);
        }
    }
    let pair = Pair { reader: &reader, first: &first, last: &last, is_one_text };
    let ((start, of_start), (end, of_end)) =
        if pair.last_places_first() { pair.backwards()? } else { pair.forwards()? };
    warnings.add_all(&of_start);
    warnings.add_all(&of_end);

    let lacks_day = [&first, &last].iter().any(|end| end.missing() == Some(Missing::Day));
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
        self.last.read(&self.reader.at(from).prefer(Prefer::Future))
    }

    fn first_before(&self, end: &Reading) -> Result<Read> {
        let from = self.in_own_zone(&end.end().saturating_sub(TICK));
        self.first.read(&self.reader.at(from).prefer(Prefer::Past))
    }

    fn in_own_zone(&self, moment: &ZonedDateTime) -> ZonedDateTime {
        moment.with_time_zone(self.reader.now.time_zone().clone())
    }
}

/// The order that a date such as `25/12` shows.
fn order_of(parts: &Parts) -> Option<DateOrder> {
    match parts.pair? {
        (13.., ..=12) => Some(DateOrder::Dmy),
        (..=12, 13..) => Some(DateOrder::Mdy),
        _ => None,
    }
}

/// Gives the "22" of "January 4 to 22, 1995" its month.
fn share_month(first: &Parts, last: &mut Parts) {
    let is_in_a_year = last.lead.is_none_or(|lead| lead.finest == Unit::Year);
    let is_later = first.day.zip(last.day).is_some_and(|(first, last)| first <= last);
    let has_month = matches!(first.yearly, Some(Yearly::Month(_)));
    if has_month && is_later && is_in_a_year && last.yearly.is_none() && last.relative_day.is_none()
    {
        last.yearly = first.yearly;
    }
}

/// Gives the "4pm next week" of "Monday 3pm to 4pm next week" its day.
fn share_day(first: &Parts, last: &mut Parts) {
    if first.clock.is_some() && last.opens_with_clock && !last.can_have_time() {
        last.weekday = first.weekday;
        last.day = first.day;
        last.yearly = last.yearly.or(first.yearly);
    }
}

fn share_zone(first: &mut Parts, last: &mut Parts) {
    let has_zone = |parts: &Parts| parts.zone.is_some() || parts.offset.is_some() || parts.to_local;
    if !has_zone(first) {
        first.take_zone_of(last);
    } else if !has_zone(last) {
        last.take_zone_of(first);
    }
    first.to_zone = first.to_zone.take().or_else(|| last.to_zone.clone());
}

/// "10pm to 2am on Friday" starts on Friday, though "10pm to 2am tomorrow" ends tomorrow.
fn move_day_to_start(first: &mut Parts, last: &mut Parts) {
    let is_bare = first.missing() == Some(Missing::Day) && first.day_part.is_none();
    let is_plain_day =
        last.has_day() && last.relative_day.is_none_or(|days| days < 0) && last.day_part.is_none();
    if is_bare && is_plain_day && last.opens_with_clock {
        let (mut start, mut end) = (last.clone(), first.clone());
        start.clock = first.clock;
        start.take_zone_of(first);
        end.clock = last.clock;
        end.take_zone_of(last);
        *first = start;
        *last = end;
    }
}
