//! From what a wall clock shows to the moment that it means.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};

use crate::{Error, Result, Warnings, text};

/// The moment at which clocks in `zone` show `wall`.
///
/// A time that a clock change skips moves forward, and one that it repeats takes its first
/// reading. Either way a warning gives both readings.
pub fn resolve(wall: DateTime, zone: &TimeZone, warnings: &mut Warnings) -> Result<ZonedDateTime> {
    let readings = zone.to_ambiguous_zoned_datetime(wall);
    let (happens, other) = match readings.offset() {
        AmbiguousOffset::Unambiguous { .. } => {
            return readings.compatible().map_err(|_| Error::overflow());
        }
        AmbiguousOffset::Gap { .. } => ("is skipped", readings.clone().earlier()),
        AmbiguousOffset::Fold { .. } => ("happens twice", readings.clone().later()),
    };
    let (chosen, other) = readings.compatible().ok().zip(other.ok()).ok_or_else(Error::overflow)?;
    warnings.add(format!(
        "{} {happens} in {} because the clocks change: took {}, not {}",
        wall.strftime("%Y-%m-%d %H:%M"),
        zone.iana_name().unwrap_or("this zone"),
        text::iso_seconds(&chosen),
        text::iso_seconds(&other),
    ));
    Ok(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(wall: &str) -> (String, Vec<String>) {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        let mut warnings = Warnings::new();
        let moment = resolve(wall.parse().unwrap(), &zone, &mut warnings).unwrap();
        (text::iso_seconds(&moment), warnings.into_vec())
    }

    #[test]
    fn an_ordinary_time_needs_no_warning() {
        assert_eq!(in_berlin("2025-03-30T03:30"), ("2025-03-30T03:30:00+02:00".into(), vec![]));
    }

    #[test]
    fn a_skipped_time_moves_forward() {
        let (moment, warnings) = in_berlin("2025-03-30T02:30");
        assert_eq!(moment, "2025-03-30T03:30:00+02:00");
        assert!(warnings[0].ends_with("not 2025-03-30T01:30:00+01:00"), "{warnings:?}");
    }

    #[test]
    fn a_repeated_time_takes_its_first_reading() {
        let (moment, warnings) = in_berlin("2025-10-26T02:30");
        assert_eq!(moment, "2025-10-26T02:30:00+02:00");
        assert!(warnings[0].ends_with("not 2025-10-26T02:30:00+01:00"), "{warnings:?}");
    }
}
