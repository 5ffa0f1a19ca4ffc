//! Time zones by any name that people use.

use jiff::tz::TimeZone;

use crate::{Error, ErrorKind, Result, Warnings, text};

/// A time zone, and the name by which answers call it.
#[derive(Clone, Debug)]
pub struct Zone {
    name: String,
    rules: TimeZone,
}

impl Zone {
    /// Coordinated Universal Time.
    pub fn utc() -> Self {
        Self { name: "UTC".to_owned(), rules: TimeZone::UTC }
    }

    /// The IANA name, or the offset of a fixed zone.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The zone's offsets and clock changes.
    pub fn rules(&self) -> &TimeZone {
        &self.rules
    }
}

/// The zone database.
#[derive(Debug, Default)]
pub struct Zones {}

impl Zones {
    /// The rules that are compiled into this crate.
    pub fn bundled() -> Self {
        Self::default()
    }

    /// The zone that `name` stands for.
    pub fn resolve(&self, name: &str, _warnings: &mut Warnings) -> Result<Zone> {
        let rules = TimeZone::get(name).map_err(|_| {
            Error::new(ErrorKind::UnknownZone, format!("Invalid time zone {}", text::quoted(name)))
        })?;
        Ok(Zone { name: rules.iana_name().unwrap_or(name).to_owned(), rules })
    }

    /// Like [`Self::resolve`], but cheap when `name` is no zone, since it suggests nothing.
    pub fn find(&self, name: &str, warnings: &mut Warnings) -> Option<Zone> {
        self.resolve(name, warnings).ok()
    }
}
