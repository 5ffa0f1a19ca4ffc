//! The hours of one day: the office's or a market's, cut short on a half day.

use std::borrow::Cow;
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;

use super::WorkingCalendar;
use super::hours::{Hours, clock_text};
use super::offsets::Offsets;
use crate::holiday::data::Mark;
use crate::holiday::hours::Windows;
use crate::holiday::{Calendar, Holiday, and_more, bits};
use crate::{Result, Warnings};

impl Hours {
    /// A market's hours on `day` if it were open, on its own clock. Other calendars have none.
    pub fn of_market(market: &Calendar, day: Date) -> Option<Self> {
        market.0.hours.session(bits::number(day)).map(Self::from_windows)
    }

    /// Like [`Self::of_market`], for an ordinary day around `day`.
    pub fn usual_of_market(market: &Calendar, day: Date) -> Option<Self> {
        market.0.hours.regular(bits::number(day)).map(Self::from_windows)
    }
}

impl WorkingCalendar {
    /// The market whose hours are kept: the first that was added, unless hours were set.
    pub fn market(&self) -> Option<&Calendar> {
        self.calendars.iter().find(|it| it.zone().is_some()).filter(|_| !self.has_own_hours)
    }

    /// The zone in which the hours are kept: the market's, or else `usual`.
    pub fn zone<'a>(&'a self, usual: &'a TimeZone) -> &'a TimeZone {
        self.market().and_then(Calendar::zone).unwrap_or(usual)
    }

    /// From opening to closing of the shift or session of `date`, unless it is a day off.
    pub fn opening_time(
        &self,
        date: Date,
        usual: &TimeZone,
        warnings: &mut Warnings,
    ) -> Result<Option<Range<Timestamp>>> {
        let day = bits::number(date);
        self.check_coverage(date, date, warnings)?;
        self.note_unknown_hours(day, warnings);
        let zone = self.zone(usual);
        let windows = self.windows_on(day, zone);
        let Some((first, last)) = windows.first().zip(windows.last()) else { return Ok(None) };
        let mut offsets = Offsets::new(zone);
        Ok(Some(offsets.moment(day, first.0)?..offsets.moment(day, last.1)?))
    }

    /// The windows of `day`'s shift or session on `zone`'s clock, if it is worked.
    pub(super) fn windows_on(&self, day: i32, zone: &TimeZone) -> Cow<'_, Windows> {
        if !self.works_on(day) {
            return Cow::Borrowed(&[]);
        }
        let session = self.market().and_then(|market| market.0.hours.session(day));
        let whole = session.unwrap_or_else(|| self.hours[day.rem_euclid(7) as usize].windows());
        let halves = self.calendars.iter().filter(|it| it.0.half_days.contains(day));
        let Some(end) = halves.filter_map(|it| self.early_end(it, day, whole, zone)).min() else {
            return Cow::Borrowed(whole);
        };
        let kept = whole.iter().filter(|(open, _)| *open < end);
        kept.map(|(open, close)| (*open, end.min(*close))).collect()
    }

    /// When `calendar`'s half day ends on `zone`'s clock, if `whole` does not already say.
    fn early_end(
        &self,
        calendar: &Calendar,
        day: i32,
        whole: &Windows,
        zone: &TimeZone,
    ) -> Option<i32> {
        let Some(&(_, close)) = calendar.0.hours.special(day).and_then(<[_]>::last) else {
            return midpoint(whole);
        };
        let Some(own_zone) = calendar.zone() else { return Some(close) };
        // A day that only opens late ends as usual.
        if calendar.0.hours.regular(day)?.last()?.1 <= close {
            return None;
        }
        let close = Offsets::new(own_zone).moment(day, close).ok()?;
        let midnight = bits::date_of(day).to_datetime(Time::midnight());
        Some(midnight.duration_until(zone.to_datetime(close)).as_secs() as i32)
    }

    /// Says whose hours were counted on `days`, and which of them were short.
    pub(super) fn note_hours(&self, days: Range<i32>, zone: &TimeZone, warnings: &mut Warnings) {
        if let Some(market) = self.market()
            && let Some(hours) = market.0.hours.regular(days.start).map(Hours::from_windows)
        {
            let zone = zone.iana_name().unwrap_or_default();
            warnings.add(format!("Took the trading hours of {}: {hours} in {zone}", market.code()));
        }
        self.note_unknown_hours(days.start, warnings);
        for calendar in &self.calendars {
            let rows = calendar.0.rows(days.start, days.end - 1);
            let mut halves = rows.filter(|row| row.mark == Mark::HalfDay && self.works_on(row.day));
            let Some(row) = halves.next() else { continue };
            let Holiday { date, name, .. } = calendar.holiday(row);
            let end = self.windows_on(row.day, zone).last().map(|(_, close)| clock_text(*close));
            let counted =
                end.map_or("not counted".to_owned(), |end| format!("counted until {end}"));
            let others = and_more(halves.count());
            let code = calendar.code();
            warnings.add(format!("{code} has short days: {name} on {date} ({counted}){others}"));
        }
    }

    fn note_unknown_hours(&self, first: i32, warnings: &mut Warnings) {
        if let Some(market) = self.market() {
            if let Some(known) = market.0.hours.known_from().filter(|known| first < *known) {
                let code = market.code();
                let year = bits::date_of(known).year();
                warnings.add(format!("{code}'s hours before {year} are unknown: took that year's"));
            }
        } else if let Some(market) = self.calendars.iter().find(|it| it.0.is_market)
            && !self.has_own_hours
        {
            let code = market.code();
            warnings.add(format!("{code}'s hours are unknown: took {}", Hours::default()));
        }
    }
}

/// The time by which half of `windows` has been worked.
fn midpoint(windows: &Windows) -> Option<i32> {
    let mut left = windows.iter().map(|(open, close)| close - open).sum::<i32>() / 2;
    windows.iter().find_map(|(open, close)| {
        let end = open + left;
        left -= close - open;
        (end <= *close).then_some(end)
    })
}
