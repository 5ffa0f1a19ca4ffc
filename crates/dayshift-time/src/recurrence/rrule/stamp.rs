//! iCalendar's date and date-time values.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use crate::icalendar::ContentLine;
use crate::recurrence::invalid;
use crate::text::quoted;
use crate::zone::Zones;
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
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<Vec<Stamp>> {
    let zone = line.parameter("TZID").map(|id| zone(id, zones, warnings)).transpose()?;
    let read = |value: &str| {
        let stamp = Stamp::read(&line.name, value.split('/').next().unwrap_or(value))?;
        Ok(Stamp { zone: stamp.zone.or_else(|| zone.clone()), ..stamp })
    };
    line.value.trim_end_matches(',').split(',').map(read).collect()
}

fn zone(id: &str, zones: &Zones, warnings: &mut Warnings) -> Result<TimeZone> {
    // Some programs put their own name first: "/example.org/2005_1/America/New_York".
    if id.starts_with('/') {
        for (slash, _) in id.match_indices('/').take(5) {
            if let Some(zone) = zones.find(&id[slash + 1..], warnings) {
                return Ok(zone.rules().clone());
            }
        }
    }
    Ok(zones.resolve(id, warnings)?.rules().clone())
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
