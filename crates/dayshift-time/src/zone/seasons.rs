//! `EST` beside `PST`: alone, one is an offset and the other follows the seasons.

use super::abbreviations::{Abbreviation, Kind};
use super::{Zone, Zones};
use crate::Warnings;

/// The fixed abbreviations that people write all year for a zone's clocks.
const WRITTEN_ALL_YEAR: [&str; 3] = ["EST", "MST", "AKST"];

impl Zones {
    /// Has zones that were named together agree on whether they follow the seasons.
    ///
    /// Whoever converts `EST` to `PST` or `PT` in July means New York's clocks, three hours
    /// ahead. The warning that `EST` is fixed is replaced by one that says so.
    pub fn align<'z>(
        &self,
        zones: impl IntoIterator<Item = &'z mut Zone>,
        warnings: &mut Warnings,
    ) {
        let mut seasonal = None;
        let mut fixed = Vec::new();
        for zone in zones {
            match zone.called {
                Some(called) if WRITTEN_ALL_YEAR.contains(&called.letters) => {
                    fixed.push((zone, called));
                }
                Some(called) if follows_seasons(called) => seasonal = Some(called.letters),
                _ => {}
            }
        }
        let Some(other) = seasonal else { return };
        for (zone, called) in fixed {
            let Abbreviation { letters, zone: name, .. } = called;
            warnings.retract(&format!("Took {letters} as "));
            warnings.add(format!(
                "Took {letters} as {name}, with its daylight saving time, since {other} has that too"
            ));
            *zone = self.rules.get(name).unwrap_or_else(|| zone.clone());
        }
    }
}

fn follows_seasons(called: &Abbreviation) -> bool {
    matches!(called.kind, Kind::Loose) || ["ET", "CT", "MT", "PT", "AKT"].contains(&called.letters)
}
