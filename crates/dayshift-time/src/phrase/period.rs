//! Stretches of time, and what a reading means at the start or the end of one.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ZonedDateTime};

use super::{Anchor, Reading, civil};
use crate::{Error, ErrorKind, Result, text};

/// The step from a moment to the next.
pub(super) const TICK: SignedDuration = SignedDuration::from_nanos(1);

/// The stretch of time that a text names.
#[derive(Clone, Debug)]
pub struct Period {
    /// Its first moment.
    pub start: ZonedDateTime,
    /// The first moment after it.
    pub end: ZonedDateTime,
    /// How the text named it.
    pub kind: PeriodKind,
}

/// How a period was named, which decides what it means where one moment is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeriodKind {
    /// One day.
    Day,
    /// The day that "the end of the month" names, which is over only when the month is.
    LastDay,
    /// "Tomorrow morning", which also stands for its usual hour.
    PartOfDay,
    /// From now to the reading's moment, as in "the next hour" and "until Friday".
    Ahead,
    /// Any other: "Q3", "the last 7 days", "9 to 5".
    Range,
}

impl Period {
    /// The days from `first` to `last` in `zone`, unless they reach past the last year.
    pub(super) fn days(first: Date, last: Date, zone: &TimeZone, kind: PeriodKind) -> Option<Self> {
        let start = first.to_zoned_datetime(zone.clone()).ok()?;
        let end = civil::add_days(last, 1).ok()?.to_zoned_datetime(zone.clone()).ok()?;
        Some(Self { start, end, kind })
    }

    /// Its last moment.
    pub fn last(&self) -> ZonedDateTime {
        self.end.checked_sub(TICK).unwrap_or_else(|_| self.end.clone())
    }

    /// Whether it stops at the end of a day.
    fn ends_with_a_day(&self) -> bool {
        self.last().date() != self.end.date()
    }
}

impl Reading {
    /// A moment with its time of day.
    pub(super) fn instant(moment: ZonedDateTime, anchor: Anchor) -> Self {
        Self { moment, anchor, has_time: true, period: None }
    }

    /// A moment, which stands for its whole day unless it `has_time`.
    pub(super) fn on_day(moment: ZonedDateTime, anchor: Anchor, has_time: bool) -> Self {
        let day =
            || Period::days(moment.date(), moment.date(), moment.time_zone(), PeriodKind::Day);
        let period = if has_time { None } else { day() };
        Self { moment, anchor, has_time, period }
    }

    /// The range that `input` names, from the start of `first` to the end of `last`.
    pub(super) fn between(first: &Self, last: &Self, input: &str) -> Result<Self> {
        if !last.has_time && last.period.is_none() {
            return Err(Error::overflow());
        }
        // "Since the end of last month" starts when that month is over.
        let over = first.period_of(&[PeriodKind::LastDay]).map(|day| &day.end);
        let start = over.filter(|over| *over < last.end()).unwrap_or(first.start()).clone();
        let end = last.end().with_time_zone(start.time_zone().clone());
        if end < start || (end == start && !last.has_time) {
            let message = format!(
                "{} ends before it starts: it runs from {} to {}",
                text::quoted(input),
                text::iso_seconds(&start),
                text::iso_seconds(&end),
            );
            return Err(Error::new(ErrorKind::NegativeDuration, message)
                .with_hint("Put the earlier end first, or give both their date"));
        }
        let period = Some(Period { start: start.clone(), end, kind: PeriodKind::Range });
        Ok(Self { moment: start, anchor: first.anchor, has_time: first.has_time, period })
    }

    /// The first moment of what the text names.
    pub fn start(&self) -> &ZonedDateTime {
        self.period.as_ref().map_or(&self.moment, |period| &period.start)
    }

    /// The end of the period that the text names, or else its moment.
    pub fn end(&self) -> &ZonedDateTime {
        self.period.as_ref().map_or(&self.moment, |period| &period.end)
    }

    /// The period, if it is of one of these kinds.
    pub fn period_of(&self, kinds: &[PeriodKind]) -> Option<&Period> {
        self.period.as_ref().filter(|period| kinds.contains(&period.kind))
    }

    /// The period, unless it is only a day or a part of one.
    pub fn range(&self) -> Option<&Period> {
        self.period_of(&[PeriodKind::Range, PeriodKind::Ahead])
    }

    /// The last day of a range, or the time at which it stops. Any other reading is left alone.
    pub(super) fn into_deadline(self) -> Self {
        let Some(period) = self.period_of(&[PeriodKind::Range]) else { return self };
        if period.ends_with_a_day() {
            let last = period.last();
            Self::on_day(last.start_of_day().unwrap_or(last), self.anchor, false)
        } else {
            Self::instant(period.end.clone(), self.anchor)
        }
    }

    /// The moment as a warning gives it.
    pub(super) fn spelled(&self) -> String {
        if self.has_time { text::iso_seconds(&self.moment) } else { self.moment.date().to_string() }
    }
}
