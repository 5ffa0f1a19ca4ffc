//! What a calendar's `TZID`s mean: a zone that is known by name, or one that it defines itself.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::vtimezone;
use crate::icalendar::{Component, Components, unescape};
use crate::recurrence::walk::Budget;
use crate::zone::Zones;
use crate::{Result, Warnings};

/// The zones of one iCalendar text. Each is worked out when it is first asked for.
pub struct CalendarZones<'a> {
    zones: &'a Zones,
    /// The `STANDARD` and `DAYLIGHT` parts of each `VTIMEZONE`.
    definitions: HashMap<String, Vec<&'a Component<'a>>>,
    found: HashMap<String, Result<TimeZone>>,
    budget: Budget,
}

impl<'a> CalendarZones<'a> {
    /// The zones that `components` define, beside those that `zones` knows by name.
    pub fn new(components: &'a Components<'a>, zones: &'a Zones) -> Self {
        let mut parts = HashMap::<_, Vec<_>>::new();
        for part in components.named("STANDARD").chain(components.named("DAYLIGHT")) {
            parts.entry(part.parent).or_default().push(part);
        }
        let mut definitions = HashMap::new();
        for (index, component) in components.all.iter().enumerate() {
            if let Some((id, parts)) = component.value("TZID").zip(parts.remove(&index)) {
                definitions.insert(key(id), parts);
            }
        }
        Self { zones, definitions, found: HashMap::new(), budget: Budget::new() }
    }

    /// The zone that `id` stands for, in an event around `day`.
    ///
    /// An IANA name means that zone, whose history a `VTIMEZONE` seldom has whole. Any other name
    /// means what its `VTIMEZONE` says, since programs and people make such names up.
    pub fn get(&mut self, id: &str, day: Date, warnings: &mut Warnings) -> Result<TimeZone> {
        let key = key(id);
        if let Some(found) = self.found.get(&key) {
            return found.clone();
        }
        let found = match self.definitions.get(&key) {
            None => named(id, self.zones, warnings),
            Some(parts) => match named(id, self.zones, &mut Warnings::new()) {
                Ok(zone) if is_iana_name(&key, &zone) => Ok(zone),
                // The known zone has a name for answers, and knows of changes in the law.
                known => match (vtimezone::read(id, parts, &mut self.budget), known) {
                    (Ok(defined), Ok(known)) if agree(&defined, &known, day) => Ok(known),
                    (Err(_), Ok(_)) => named(id, self.zones, warnings),
                    (defined, _) => defined,
                },
            },
        };
        self.found.insert(key, found.clone());
        found
    }
}

/// A zone's name is escaped where it is defined, and quoted where it is used.
fn key(id: &str) -> String {
    unescape(id).trim_matches('"').to_lowercase()
}

fn named(id: &str, zones: &Zones, warnings: &mut Warnings) -> Result<TimeZone> {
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

fn is_iana_name(key: &str, zone: &TimeZone) -> bool {
    zone.iana_name().is_some_and(|name| name.contains('/') && key.ends_with(&name.to_lowercase()))
}

/// Whether the two zones have the same offset in each week of the year from `day` on.
fn agree(a: &TimeZone, b: &TimeZone, day: Date) -> bool {
    let noons = (0..53).map(|week| {
        let noon = day.at(12, 0, 0, 0).saturating_add(SignedDuration::from_hours(week * 7 * 24));
        a.to_timestamp(noon)
    });
    noons.flatten().all(|noon| a.to_offset(noon) == b.to_offset(noon))
}
