//! Counting and adding working hours.

use std::ops::Range;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::WorkingCalendar;
use super::hours::DAY;
use super::offsets::Offsets;
use crate::holiday::{Holiday, bits};
use crate::{Error, ErrorKind, Result, Warnings, text};

/// Hours are walked a day at a time, for no more than a century.
const MOST_DAYS: i32 = 36_525;

/// One date's share of the working time in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkedDay<'a> {
    /// The local date. A shift that crosses midnight belongs to the date on which it starts,
    /// and a market's session to its trading date.
    pub date: Date,
    /// The real time worked, so a night shift is an hour longer when the clocks go back.
    pub worked: SignedDuration,
    /// Whether the date belongs to the weekend.
    pub is_weekend: bool,
    /// The date's holiday, even on a weekend.
    pub holiday: Option<Holiday<'a>>,
}

/// Working time within one local date.
struct Piece {
    time: Range<Timestamp>,
    /// The day that it belongs to: the one before for a night shift, or the one after for a
    /// session that opens in the evening.
    day: i32,
}

impl WorkingCalendar {
    /// The moment at which `amount` of working time has passed since `start`, in `start`'s zone.
    ///
    /// A result that falls exactly on closing time stays on that day, as does one that falls on
    /// opening time when going back.
    pub fn add_hours(
        &self,
        start: &ZonedDateTime,
        amount: SignedDuration,
        warnings: &mut Warnings,
    ) -> Result<ZonedDateTime> {
        if amount.is_zero() {
            return Ok(start.clone());
        }
        self.check_some_day_is_worked()?;
        let zone = self.zone(start.time_zone());
        let forward = amount.is_positive();
        let today = bits::number(zone.to_datetime(start.timestamp()).date());
        let mut left = amount;
        let mut pieces = Vec::new();
        let mut offsets = Offsets::new(zone);
        for day in (0..MOST_DAYS).map(|step| if forward { today + step } else { today - step }) {
            pieces.clear();
            self.pieces_on(day, &mut offsets, &mut pieces)?;
            if !forward {
                pieces.reverse();
            }
            for Piece { time, .. } in &pieces {
                let (from, to) = if forward {
                    (time.start.max(start.timestamp()), time.end.max(start.timestamp()))
                } else {
                    (time.end.min(start.timestamp()), time.start.min(start.timestamp()))
                };
                let room = from.duration_until(to);
                if left.unsigned_abs() <= room.unsigned_abs() {
                    self.check_hours_coverage(today.min(day), today.max(day), zone, warnings)?;
                    return Ok((from + left).to_zoned_datetime(start.time_zone().clone()));
                }
                left -= room;
            }
        }
        Err(too_long())
    }

    /// The working time from `start` to `end` on each date of [`Self::zone`].
    ///
    /// Every date from `start`'s to `end`'s has a row. So has the date before, if its night shift
    /// reaches into the range, and the date after, if its session opens in the range.
    pub fn count_hours(
        &self,
        start: &ZonedDateTime,
        end: Timestamp,
        warnings: &mut Warnings,
    ) -> Result<Vec<WorkedDay<'_>>> {
        let pieces = self.pieces(start, end, warnings)?;
        let day_of = |moment| bits::number(self.zone(start.time_zone()).to_datetime(moment).date());
        let first = pieces.iter().map(|piece| piece.day).fold(day_of(start.timestamp()), i32::min);
        let last = pieces.iter().map(|piece| piece.day).fold(day_of(end), i32::max);
        let row = |day| {
            let (block, bit) = bits::block_and_bit(day);
            let block = self.block(block);
            WorkedDay {
                date: bits::date_of(day),
                worked: SignedDuration::ZERO,
                is_weekend: block.weekend & bit != 0,
                holiday: (block.holiday & bit != 0).then(|| self.holiday_on(day)),
            }
        };
        let mut days: Vec<_> = (first..=last).map(row).collect();
        for Piece { time, day } in pieces {
            days[(day - first) as usize].worked += time.start.duration_until(time.end);
        }
        Ok(days)
    }

    /// Each unbroken stretch of working time from `start` to `end`.
    pub fn stretches(
        &self,
        start: &ZonedDateTime,
        end: Timestamp,
        warnings: &mut Warnings,
    ) -> Result<Vec<Range<Timestamp>>> {
        let pieces = self.pieces(start, end, warnings)?;
        let mut stretches: Vec<_> = pieces.into_iter().map(|piece| piece.time).collect();
        stretches.dedup_by(|next, kept| {
            let joins = next.start == kept.end;
            if joins {
                kept.end = next.end;
            }
            joins
        });
        Ok(stretches)
    }

    /// The working time from `start` to `end`, in order.
    fn pieces(
        &self,
        start: &ZonedDateTime,
        end: Timestamp,
        warnings: &mut Warnings,
    ) -> Result<Vec<Piece>> {
        if end < start.timestamp() {
            let end = text::iso_seconds(&end.to_zoned_datetime(start.time_zone().clone()));
            let message =
                format!("The end, {end}, is before the start, {}", text::iso_seconds(start));
            return Err(Error::new(ErrorKind::NegativeDuration, message).with_hint("Swap them"));
        }
        let zone = self.zone(start.time_zone());
        let first = bits::number(zone.to_datetime(start.timestamp()).date());
        let last = bits::number(zone.to_datetime(end).date());
        if last - first > MOST_DAYS {
            return Err(too_long());
        }
        self.check_hours_coverage(first, last, zone, warnings)?;
        let mut all = Vec::new();
        let mut offsets = Offsets::new(zone);
        for day in first..=last {
            self.pieces_on(day, &mut offsets, &mut all)?;
        }
        all.retain_mut(|Piece { time, .. }| {
            *time = time.start.max(start.timestamp())..time.end.min(end);
            time.start < time.end
        });
        Ok(all)
    }

    pub(crate) fn works_on(&self, day: i32) -> bool {
        let (block, bit) = bits::block_and_bit(day);
        self.block(block).working() & bit != 0
    }

    /// Adds the working time between `day`'s midnights to `pieces`, in order.
    fn pieces_on(
        &self,
        day: i32,
        offsets: &mut Offsets<'_>,
        pieces: &mut Vec<Piece>,
    ) -> Result<()> {
        self.pieces_of_shifts(day, offsets, pieces)?;
        if self.market().is_some()
            && let Some(&(open @ ..0, _)) = self.windows_on(day + 1, offsets.zone).first()
        {
            let time = offsets.moment(day, open + DAY)?..offsets.moment(day, DAY)?;
            pieces.push(Piece { time, day: day + 1 });
        }
        Ok(())
    }

    /// The part of [`Self::pieces_on`] that belongs to `day` or to the night before it.
    fn pieces_of_shifts(
        &self,
        day: i32,
        offsets: &mut Offsets<'_>,
        pieces: &mut Vec<Piece>,
    ) -> Result<()> {
        let own = self.windows_on(day, offsets.zone);
        let night = self.windows_on(day - 1, offsets.zone);
        let mut own = &*own;
        let mut night = &*night;
        let mut wall = 0;
        let mut reached = Timestamp::MIN;
        loop {
            own = &own[own.partition_point(|window| window.1 <= wall)..];
            night = &night[night.partition_point(|window| window.1 - DAY <= wall)..];
            let rest = |windows: &[(i32, i32)], since: i32| {
                windows
                    .first()
                    .map_or((DAY, DAY), |it| (wall.max(it.0 - since), DAY.min(it.1 - since)))
            };
            // Where last night's shift overlaps today's, the time is the night's.
            let (from, to, owner) = match (rest(night, DAY), rest(own, 0)) {
                (night, own) if night.0 <= own.0 => (night.0, night.1, day - 1),
                (night, own) => (own.0, own.1.min(night.0), day),
            };
            if from >= DAY {
                return Ok(());
            }
            // A time that a clock change skips moves forward, perhaps past a later one or midnight.
            let end = offsets.moment(day, to)?.min(offsets.moment(day, DAY)?);
            let time = offsets.moment(day, from)?.max(reached)..end;
            if !time.is_empty() {
                reached = time.end;
                pieces.push(Piece { time, day: owner });
            }
            wall = to;
        }
    }

    fn check_hours_coverage(
        &self,
        first: i32,
        last: i32,
        zone: &TimeZone,
        warnings: &mut Warnings,
    ) -> Result<()> {
        self.check_coverage(bits::date_of(first), bits::date_of(last), warnings)?;
        self.note_hours(first..last + 1, zone, warnings);
        Ok(())
    }
}

fn too_long() -> Error {
    Error::new(ErrorKind::LimitExceeded, "Working hours are counted over at most 100 years")
        .with_hint("Count working days instead")
}
