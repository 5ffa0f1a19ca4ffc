//! iCalendar's date and date-time values.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use super::{CalendarZones, Start};
use crate::icalendar::{ContentLine, whole_day_of};
use crate::recurrence::invalid;
use crate::text::quoted;
use crate::{Result, Warnings};

/// A date or date-time value.
pub(super) struct Stamp {
    pub wall: DateTime,
    pub has_time: bool,
    /// `None` if the value floats.
    pub zone: Option<TimeZone>,
}

/// A line's dates. A period counts by its start.
pub(super) fn stamps(
    line: &ContentLine,
    zones: &mut CalendarZones,
    warnings: &mut Warnings,
) -> Result<Vec<Stamp>> {
    let read = |value: &str| {
        let mut stamp = Stamp::read(&line.name, value.split('/').next().unwrap_or(value))?;
        if let Some(id) = line.parameter("TZID").filter(|id| !id.is_empty() && stamp.zone.is_none())
        {
            stamp.zone = Some(zones.get(id, stamp.wall.date(), warnings)?);
        }
        Ok(stamp)
    };
    line.values().map(read).collect()
}

impl Stamp {
    /// Reads `20260105`, `20260105T090000` or `20260105T090000Z`, also with `-` and `:`.
    pub fn read(name: &str, value: &str) -> Result<Self> {
        Self::parse(value.trim()).ok_or_else(|| {
            invalid(format!("{name} has {}, which is not a date", quoted(value))).with_hint(
                "Write 20260105, 20260105T090000, or 20260105T090000Z for UTC; a zone goes \
                 before the colon, as in DTSTART;TZID=Europe/Paris:20260105T090000",
            )
        })
    }

    /// The whole day that it names in the series that begins at `start`, if it names no time.
    pub fn whole_day(&self, start: &Start) -> Option<Date> {
        if self.has_time && (start.has_time || !start.is_saved) {
            return None;
        }
        let is_utc = self.has_time && self.zone == Some(TimeZone::UTC);
        Some(if is_utc { whole_day_of(self.wall) } else { self.wall.date() })
    }

    fn parse(value: &str) -> Option<Self> {
        let bare = value.strip_suffix(['Z', 'z']);
        let zone = bare.map(|_| TimeZone::UTC);
        let value = bare.unwrap_or(value);
        let Some((date, time)) = value.split_once(['T', 't', ' ']) else {
            let wall = value.parse::<Date>().ok()?.to_datetime(Time::MIN);
            return Some(Self { wall, has_time: false, zone });
        };
        // jiff would read past an offset and drop it.
        if !time.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte)) {
            return None;
        }
        let time: Time = format!("T{time}").parse().ok()?;
        let wall = date.parse::<Date>().ok()?.at(time.hour(), time.minute(), time.second(), 0);
        Some(Self { wall, has_time: true, zone })
    }
}
