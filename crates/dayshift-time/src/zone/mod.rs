//! Time zones by any name that people use.
//!
//! ```
//! use dayshift_time::{Warnings, zone::Zones};
//!
//! let zones = Zones::bundled();
//! let mut warnings = Warnings::new();
//! assert_eq!(zones.resolve("São Paulo", &mut warnings)?.name(), "America/Sao_Paulo");
//! assert_eq!(zones.resolve("Portland, Maine", &mut warnings)?.name(), "America/New_York");
//! assert!(warnings.as_slice().is_empty());
//!
//! assert_eq!(zones.resolve("Portland", &mut warnings)?.name(), "America/Los_Angeles");
//! assert!(warnings.as_slice()[0].contains("Portland, Maine"));
//! # Ok::<(), dayshift_time::Error>(())
//! ```

mod abbreviations;
mod changes;
mod key;
mod names;
mod offset;
mod places;
mod resolve;
mod rules;
mod seasons;
mod suggest;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

pub use changes::ClockChange;
pub(crate) use names::label;
pub use rules::HostRules;

use crate::{Result, Warnings, text};
use abbreviations::Abbreviation;
use resolve::Context;
use rules::Rules;

/// A time zone, and the name by which answers call it.
#[derive(Clone, Debug)]
pub struct Zone {
    name: Cow<'static, str>,
    rules: TimeZone,
    /// The abbreviation that named it. A fixed offset cannot know that `EDT` is daylight time.
    called: Option<&'static Abbreviation>,
}

impl Zone {
    /// Coordinated Universal Time.
    pub fn utc() -> Self {
        Self::named("UTC", TimeZone::UTC)
    }

    /// A zone whose rules came without a name, as a copied `/etc/localtime` does.
    pub fn unnamed(rules: TimeZone) -> Self {
        Self::named("Local", rules)
    }

    fn named(name: impl Into<Cow<'static, str>>, rules: TimeZone) -> Self {
        Self { name: name.into(), rules, called: None }
    }

    fn fixed(offset: Offset) -> Self {
        Self::named(text::offset(offset), TimeZone::fixed(offset))
    }

    /// The IANA name, or the offset of a fixed zone.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The zone's offsets and clock changes.
    pub fn rules(&self) -> &TimeZone {
        &self.rules
    }

    /// What clocks are called at a moment: `CEST`, or digits such as `+04` where there is no name.
    pub fn abbreviation(&self, at: Timestamp) -> String {
        match self.called.filter(|it| it.is_fixed()) {
            Some(called) => called.letters.to_owned(),
            None => self.rules.to_offset_info(at).abbreviation().to_owned(),
        }
    }

    /// Whether clocks are put forward for the summer at a moment.
    pub fn is_dst(&self, at: Timestamp) -> bool {
        let fixed = self.called.filter(|it| it.is_fixed());
        fixed.map_or_else(|| is_dst(&self.rules, at), Abbreviation::is_daylight)
    }

    /// The first change of offset after a moment, if the rules know of one.
    pub fn next_change(&self, after: Timestamp) -> Option<ClockChange> {
        changes::next(&self.rules, after)
    }

    /// The last change of offset at or before a moment.
    pub fn previous_change(&self, at: Timestamp) -> Option<ClockChange> {
        changes::previous(&self.rules, at)
    }
}

/// Whether clocks that follow `rules` are put forward for the summer at a moment.
///
/// Irish and Moroccan law call the later clock standard, and copies of the zone rules disagree
/// on which to flag. This answers alike for every copy.
pub fn is_dst(rules: &TimeZone, at: Timestamp) -> bool {
    changes::is_dst(rules, at)
}

/// The zone database.
#[derive(Debug, Default)]
pub struct Zones {
    rules: Rules,
}

impl Zones {
    /// The rules that are compiled into this crate.
    pub fn bundled() -> Self {
        Self::default()
    }

    /// The host's rules if they are newer than those compiled in, else the latter.
    ///
    /// `host` is asked for its version once, when the first zone is looked up.
    pub fn with_host(host: impl HostRules + 'static) -> Self {
        Self { rules: Rules::with_host(Box::new(host)) }
    }

    /// The IANA release whose rules are in use, such as `2026f`.
    pub fn rules_version(&self) -> &str {
        self.rules.version()
    }

    /// The Unicode CLDR release that Windows and English zone names come from.
    pub fn names_version(&self) -> &str {
        names::version()
    }

    /// Where cities, regions and countries come from.
    pub fn places_version(&self) -> &str {
        places::VERSION
    }

    /// The zone that `name` stands for: an IANA name, an offset, an abbreviation, a Windows or
    /// English name, a city, a region or a country.
    ///
    /// A name with several meanings takes the dominant one and names the others in `warnings`.
    /// If none dominates, the error lists them. For an unknown name it gives the nearest.
    pub fn resolve(&self, name: &str, warnings: &mut Warnings) -> Result<Zone> {
        resolve::resolve(&self.rules, name, Context::Alone, warnings)
            .unwrap_or_else(|| Err(suggest::unknown(name)))
    }

    /// Like [`Self::resolve`] for words from a sentence, and cheap when they are no zone.
    ///
    /// Since any word may be offered, country codes do not count, and names that are also
    /// everyday words or belong to small towns need their capital: `Nice`, but not `nice`.
    pub fn find(&self, name: &str, warnings: &mut Warnings) -> Option<Zone> {
        self.in_sentence(name, warnings)?.ok()
    }

    /// Like [`Self::find`], with an error where the words name several zones.
    pub(crate) fn in_sentence(&self, name: &str, warnings: &mut Warnings) -> Option<Result<Zone>> {
        resolve::resolve(&self.rules, name, Context::InSentence, warnings)
    }

    /// The country's code and the region's name, if `name` is a place whose clocks show `moment`.
    pub(crate) fn area(&self, name: &str, moment: &ZonedDateTime) -> Option<(&str, Option<&str>)> {
        let key = key::key(name);
        let mut named = places::named(&key).filter(|place| place.kind != places::Kind::Code);
        let place = named.next().or_else(|| places::qualified(&key).first().copied())?;
        // "Eastern" and "Central" are regions somewhere too.
        let offset = self.rules.get(place.zone)?.rules.to_offset(moment.timestamp());
        (offset == moment.offset()).then(|| place.area())
    }
}
