//! Times in results. Both types are ISO 8601 text in JSON.

use std::fmt;
use std::str::FromStr;

use dayshift_time::text::{self, quoted};
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime};

use crate::as_text::serialize_as_text;
use crate::{Code, Error};

/// An instant, with the offset that it is shown in.
///
/// ```
/// let moment: dayshift_api::Moment = "2026-03-04T10:30:00.250-05:00".parse()?;
/// assert_eq!(moment.timestamp().to_string(), "2026-03-04T15:30:00.25Z");
/// assert_eq!(moment.datetime().hour(), 10);
/// # Ok::<(), dayshift_api::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// No finer than `precision`, so that it is the same after a trip through JSON.
    timestamp: Timestamp,
    offset: Offset,
    precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Precision {
    Milliseconds,
    Seconds,
}

impl Moment {
    /// One that is written as `2026-03-04T15:30:00.250Z`.
    pub fn new(moment: &ZonedDateTime) -> Self {
        Self::rounded_down(moment.timestamp(), moment.offset(), Precision::Milliseconds)
    }

    /// One that is written as `2026-03-04T15:30:00+00:00`.
    pub fn in_seconds(moment: &ZonedDateTime) -> Self {
        Self::rounded_down(moment.timestamp(), moment.offset(), Precision::Seconds)
    }

    fn rounded_down(timestamp: Timestamp, offset: Offset, precision: Precision) -> Self {
        let step = match precision {
            Precision::Milliseconds => 1_000_000,
            Precision::Seconds => 1_000_000_000,
        };
        let excess = timestamp.subsec_nanosecond().rem_euclid(step);
        let timestamp = timestamp - jiff::SignedDuration::from_nanos(excess.into());
        Self { timestamp, offset, precision }
    }

    /// The instant.
    pub const fn timestamp(self) -> Timestamp {
        self.timestamp
    }

    /// The date and time of day at its offset.
    pub fn datetime(self) -> DateTime {
        self.offset.to_datetime(self.timestamp)
    }
}

impl Default for Moment {
    fn default() -> Self {
        Self::rounded_down(Timestamp::UNIX_EPOCH, Offset::UTC, Precision::Milliseconds)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zoned = self.timestamp.to_zoned_datetime(self.offset.to_time_zone());
        f.pad(&match self.precision {
            Precision::Milliseconds => text::iso_millis(&zoned),
            Precision::Seconds => text::iso_seconds(&zoned),
        })
    }
}

impl FromStr for Moment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || {
            let message = format!("{} is not an ISO 8601 time with an offset", quoted(text));
            Error::new(Code::InvalidDateFormat, message)
        };
        let pieces = Pieces::parse(text).map_err(|_| malformed())?;
        let time = pieces.time().ok_or_else(malformed)?;
        let offset = pieces.to_numeric_offset().ok_or_else(malformed)?;
        let datetime = pieces.date().to_datetime(time);
        let timestamp = offset.to_timestamp(datetime).map_err(|_| malformed())?;
        let precision =
            if text.contains('.') { Precision::Milliseconds } else { Precision::Seconds };
        Ok(Self::rounded_down(timestamp, offset, precision))
    }
}

/// When something is due or expires: at a time, or on a whole day.
///
/// ```
/// let due: dayshift_api::Due = "2026-03-06T23:59:59+01:00".parse()?;
/// assert_eq!(due.date().to_string(), "2026-03-06");
/// assert_eq!(due.time(), None);
/// # Ok::<(), dayshift_api::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Due(Moment);

impl Due {
    /// A whole day is written as its last second. JSON has no other sign of it.
    pub const END_OF_DAY: Time = jiff::civil::time(23, 59, 59, 0);

    /// Due at that second, or on that day if it is the day's last.
    pub fn new(moment: &ZonedDateTime) -> Self {
        Self(Moment::in_seconds(moment))
    }

    /// The instant after which it is overdue.
    pub const fn timestamp(self) -> Timestamp {
        self.0.timestamp()
    }

    /// Its day.
    pub fn date(self) -> Date {
        self.0.datetime().date()
    }

    /// Its time of day, unless it is a whole day.
    pub fn time(self) -> Option<Time> {
        Some(self.0.datetime().time()).filter(|time| *time != Self::END_OF_DAY)
    }

    /// Whether it has no time of day.
    pub fn is_whole_day(self) -> bool {
        self.time().is_none()
    }
}

impl From<Moment> for Due {
    fn from(moment: Moment) -> Self {
        Self(Moment::rounded_down(moment.timestamp, moment.offset, Precision::Seconds))
    }
}

impl fmt::Display for Due {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Due {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse::<Moment>().map(Self::from)
    }
}

serialize_as_text!(Moment, Due);

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_moment_is_written_as_its_zone_would_write_it_and_reads_back_the_same() {
        for zoned in [
            "2025-01-15T10:00:00.9999[Europe/London]",
            "2025-07-15T10:00[Asia/Kathmandu]",
            "1969-12-31T20:29:59.5005[America/St_Johns]",
            "1970-01-01T00:00[Africa/Monrovia]",
            "0001-01-01T00:00[Europe/Berlin]",
            "9999-12-29T23:59:59[America/Lima]",
        ] {
            let zoned: ZonedDateTime = zoned.parse().unwrap();
            for (moment, written) in [
                (Moment::new(&zoned), text::iso_millis(&zoned)),
                (Moment::in_seconds(&zoned), text::iso_seconds(&zoned)),
            ] {
                assert_eq!(json!(moment), json!(written));
                assert_eq!(from_value::<Moment>(json!(written)).unwrap(), moment);
            }
        }
    }

    #[test]
    fn what_names_no_instant_is_refused() {
        for text in ["", "friday", "2026-03-04", "2026-03-04T15:30", "9999-12-31T23:59:59-23:00"] {
            assert_eq!(text.parse::<Moment>().unwrap_err().code, Code::InvalidDateFormat, "{text}");
        }
        assert!(from_value::<Due>(json!(7)).unwrap_err().to_string().contains("a string"));
    }

    #[test]
    fn only_the_last_second_at_its_own_offset_is_a_whole_day() {
        for (text, is_whole_day) in [
            ("2026-03-06T23:59:59+01:00", true),
            ("2026-03-06T23:59:59.999Z", true),
            ("2026-03-06T22:59:59+00:00", false),
            ("2026-03-06T23:59:00+01:00", false),
        ] {
            assert_eq!(text.parse::<Due>().unwrap().is_whole_day(), is_whole_day, "{text}");
        }
    }
}
