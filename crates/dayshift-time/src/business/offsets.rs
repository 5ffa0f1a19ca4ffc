//! A zone's offset, kept from one clock change to the next, for walking many days quickly.

use std::ops::Range;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::holiday::bits;
use crate::{Error, Result};

const DAY: i64 = 86_400;
/// No offset or clock change is this long, so beyond it a change cannot affect a wall time.
const MARGIN: i64 = 3 * DAY;

pub(crate) struct Offsets<'a> {
    pub zone: &'a TimeZone,
    /// The Unix seconds for which `offset` holds.
    steady: Range<i64>,
    offset: i64,
}

impl<'a> Offsets<'a> {
    pub fn new(zone: &'a TimeZone) -> Self {
        Self { zone, steady: 0..0, offset: 0 }
    }

    /// The offset in seconds at a Unix time.
    pub fn at(&mut self, second: i64) -> i64 {
        if !self.steady.contains(&second) {
            let nearest = |second: i64| {
                let second = second.clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
                Timestamp::from_second(second).unwrap_or_default()
            };
            let before = self.zone.preceding(nearest(second + 1)).next();
            let after = self.zone.following(nearest(second)).next();
            let from = before.map_or(Timestamp::MIN, |change| change.timestamp());
            let to = after.map_or(Timestamp::MAX, |change| change.timestamp());
            self.steady = from.as_second()..to.as_second();
            self.offset = self.zone.to_offset(nearest(second)).seconds().into();
        }
        self.offset
    }

    /// The moment at which clocks show `seconds` past the midnight that begins `day`.
    ///
    /// A skipped time moves forward, and a repeated one takes its first reading.
    pub fn moment(&mut self, day: i32, seconds: i32) -> Result<Timestamp> {
        let wall = i64::from(day - bits::UNIX_EPOCH) * DAY + i64::from(seconds);
        let offset = self.at(wall);
        let moment = if self.steady.start + MARGIN < wall && wall + MARGIN < self.steady.end {
            Timestamp::from_second(wall - offset)
        } else {
            let midnight = bits::date_of(day).to_datetime(Time::midnight());
            let wall = midnight.checked_add(SignedDuration::from_secs(seconds.into()));
            wall.and_then(|wall| self.zone.to_timestamp(wall))
        };
        moment.map_err(|_| Error::overflow())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn agrees_with_the_zone_on_every_day() {
        for name in ["UTC", "Pacific/Apia", "America/Santiago", "Australia/Lord_Howe"] {
            let zone = TimeZone::get(name).unwrap();
            let mut offsets = Offsets::new(&zone);
            for year in [2011, 2050] {
                for day in (bits::number(date(year, 1, 1))..).take(370) {
                    let expected = zone.to_timestamp(bits::date_of(day).at(0, 30, 0, 0));
                    assert_eq!(offsets.moment(day, 1800).unwrap(), expected.unwrap(), "{name}");
                }
            }
        }
    }
}
