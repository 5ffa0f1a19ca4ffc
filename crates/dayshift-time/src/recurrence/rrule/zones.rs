//! What a calendar's `TZID`s mean: a zone that is known by name, or one that it defines itself.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::vtimezone;
use crate::icalendar::{Component, Components, unescape};
use crate::recurrence::walk::Budget;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings};

const MAX_ZONES: usize = 200;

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
        if self.found.len() == MAX_ZONES {
            let message = format!("There are more than {MAX_ZONES} time zones");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let found = match self.definitions.get(&key) {
            None => match prefixed(id, self.zones) {
                Some(zone) => Ok(zone),
                None => self.zones.resolve(id, warnings).map(|zone| zone.rules().clone()),
            },
            Some(parts) => defined(id, parts, day, self.zones, &mut self.budget),
        };
        self.found.insert(key, found.clone());
        found
    }
}

fn defined(
    id: &str,
    parts: &[&Component],
    day: Date,
    zones: &Zones,
    budget: &mut Budget,
) -> Result<TimeZone> {
    let Some(known) = prefixed(id, zones).or_else(|| find(id, zones)) else {
        return vtimezone::read(id, parts, budget);
    };
    if is_iana_name(&key(id), &known) {
        return Ok(known);
    }
    // Where it fits, the known zone is better: it knows of changes in the law.
    let defined = vtimezone::read(id, parts, budget).ok();
    Ok(defined.filter(|defined| !agree(defined, &known, day)).unwrap_or(known))
}

/// A zone's name is escaped where it is defined, and quoted where it is used.
fn key(id: &str) -> String {
    unescape(id).trim_matches('"').to_lowercase()
}

/// Some programs put their own name first: "/example.org/2005_1/America/New_York".
fn prefixed(id: &str, zones: &Zones) -> Option<TimeZone> {
    let mut slashes = id.match_indices('/').filter(|_| id.starts_with('/')).take(5);
    slashes.find_map(|(slash, _)| find(&id[slash + 1..], zones))
}

fn find(name: &str, zones: &Zones) -> Option<TimeZone> {
    zones.find(name, &mut Warnings::new()).map(|zone| zone.rules().clone())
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
