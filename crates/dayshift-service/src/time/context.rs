//! What every time tool needs from its call: zones, the reading of dates, and errors.

use std::sync::OnceLock;

use dayshift_api::{Code, Error, Result, Timezone};
use dayshift_time::business::WorkingCalendar;
use dayshift_time::phrase::{Reader, Reading};
use dayshift_time::text::{self, quoted};
use dayshift_time::zone::{Zone, Zones};
use dayshift_time::{ErrorKind, Warnings};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::zoneinfo::Zoneinfo;
use crate::call::Call;
use crate::{Service, Settings};

/// What callers say for the default zone where one is required.
const OWN_ZONE: [&str; 3] = ["local", "local time", "my time"];

/// The data that time tools share, each part made on first use.
#[derive(Debug, Default)]
pub(crate) struct TimeData {
    pub(crate) zones: Zones,
    pub(crate) own_calendars: super::working::OwnCalendars,
    host_zone: OnceLock<Zone>,
    default_zone: OnceLock<(Zone, Warnings)>,
}

impl TimeData {
    pub(crate) fn new(settings: &Settings) -> Self {
        let host = settings.zoneinfo.clone().map(Zoneinfo);
        Self { zones: host.map_or_else(Zones::bundled, Zones::with_host), ..Self::default() }
    }
}

impl Service {
    /// The name of the zone that `name` stands for, to check a setting before it is needed.
    pub fn check_timezone(&self, name: &str) -> Result<String> {
        let zone = self.time.zones.resolve(name, &mut Warnings::new()).with_field("timezone")?;
        Ok(zone.name().to_owned())
    }

    pub(crate) fn host_zone(&self) -> &Zone {
        self.time.host_zone.get_or_init(|| {
            let Some(rules) = (self.settings.host_timezone)() else { return Zone::utc() };
            let named = |name| self.time.zones.find(name, &mut Warnings::new());
            rules.iana_name().and_then(named).unwrap_or_else(|| Zone::unnamed(rules.clone()))
        })
    }

    /// The zone of a call that names none, and what was assumed in choosing it.
    pub(crate) fn default_zone(&self) -> &(Zone, Warnings) {
        self.time.default_zone.get_or_init(|| {
            let mut warnings = Warnings::new();
            let set = self.settings.default_timezone.as_deref().and_then(|name| {
                let zone = self.time.zones.resolve(name, &mut warnings).ok();
                if zone.is_none() {
                    warnings.add(format!(
                        "DEFAULT_TIMEZONE {} is no time zone and is ignored",
                        quoted(name)
                    ));
                }
                zone
            });
            (set.unwrap_or_else(|| self.host_zone().clone()), warnings)
        })
    }
}

impl<'a> Call<'a> {
    /// The zone that the argument `field` names, or UTC where the fallback is switched on.
    pub(crate) fn named_zone(&mut self, name: &str, field: &str) -> Result<Zone> {
        if OWN_ZONE.iter().any(|own| own.eq_ignore_ascii_case(name.trim())) {
            let zone = self.default_zone();
            self.warnings.add(format!("Took {} as the default, {}", quoted(name), zone.name()));
            return Ok(zone);
        }
        let zone = self.service.time.zones.resolve(name, &mut self.warnings);
        match zone {
            Err(error) if self.service.settings.timezone_fallback => {
                self.warnings.add(format!("{}: used UTC instead", error.message()));
                Ok(Zone::utc())
            }
            zone => zone.with_field(field),
        }
    }

    /// The zone of an optional `timezone` argument: UTC if it is empty, the default if absent.
    pub(crate) fn zone(&mut self, timezone: Option<&Timezone>) -> Result<Zone> {
        match timezone {
            Some(Timezone(name)) if name.is_empty() => Ok(Zone::utc()),
            Some(Timezone(name)) => self.named_zone(name, "timezone"),
            None => {
                let zone = self.default_zone();
                self.warnings
                    .add(format!("No timezone was given: used the default, {}", zone.name()));
                Ok(zone)
            }
        }
    }

    fn default_zone(&mut self) -> Zone {
        let (zone, assumed) = self.service.default_zone();
        assumed.as_slice().iter().for_each(|warning| self.warnings.add(warning));
        zone.clone()
    }

    /// The reader of every time argument. Text with no offset is wall time in `zone`.
    pub(crate) fn reader<'r>(
        &self,
        now: Timestamp,
        zone: &Zone,
        calendar: Option<&'r WorkingCalendar>,
    ) -> Reader<'r>
    where
        'a: 'r,
    {
        let now = now.to_zoned_datetime(zone.rules().clone());
        calendar.into_iter().fold(Reader::new(now, &self.service.time.zones), Reader::calendar)
    }

    /// Reads the argument `field` as a moment, counting "in 3 working days" by `calendar`.
    pub(crate) fn read_time(
        &mut self,
        text: &str,
        zone: &Zone,
        calendar: Option<&WorkingCalendar>,
        field: &str,
    ) -> Result<Reading> {
        self.reader(self.now, zone, calendar).read(text, &mut self.warnings).with_field(field)
    }
}

/// The moment in `zone`, unless it is a whole day somewhere else, which has no one date in `zone`.
pub(super) fn shown_in(zone: &Zone, reading: &Reading) -> ZonedDateTime {
    if reading.has_time {
        reading.moment.with_time_zone(zone.rules().clone())
    } else {
        reading.moment.clone()
    }
}

/// What answers call `rules`, which may be those of another zone than the call's.
pub(super) fn zone_name(rules: &TimeZone, zone: &Zone) -> String {
    match (rules.iana_name(), rules.to_fixed_offset()) {
        _ if rules == zone.rules() => zone.name().to_owned(),
        (None, Ok(offset)) => text::offset(offset),
        (name, _) => name.unwrap_or("unnamed").to_owned(),
    }
}

/// Turns the time crate's error into a refusal of one argument.
pub(crate) trait WithField<T> {
    fn with_field(self, field: &str) -> Result<T>;
}

impl<T> WithField<T> for dayshift_time::Result<T> {
    fn with_field(self, field: &str) -> Result<T> {
        self.map_err(|cause| refusal(&cause, field))
    }
}

fn refusal(cause: &dayshift_time::Error, field: &str) -> Error {
    let code = match cause.kind() {
        ErrorKind::UnknownZone => Code::InvalidTimezone,
        ErrorKind::InvalidDate => Code::InvalidDateFormat,
        ErrorKind::InvalidTime => Code::InvalidTimeFormat,
        ErrorKind::Unparseable => Code::UnparseableDate,
        ErrorKind::InvalidUnit => Code::InvalidUnit,
        ErrorKind::Overflow => Code::CalculationOverflow,
        ErrorKind::NegativeDuration => Code::NegativeDuration,
        ErrorKind::InvalidRecurrence => Code::InvalidRecurrencePattern,
        ErrorKind::InvalidDayOfWeek => Code::InvalidDayOfWeek,
        ErrorKind::InvalidDayOfMonth => Code::InvalidDayOfMonth,
        ErrorKind::LimitExceeded => Code::LimitExceeded,
        _ => Code::InvalidArgument,
    };
    let mut error = Error::new(code, cause.message()).with_field(field);
    error.hint = cause.hint().map(str::to_owned);
    error
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{Fixture, assert_has};

    #[test]
    fn the_default_zone_is_the_setting_then_the_hosts_then_utc() {
        let tokyo: fn() -> Option<TimeZone> = || TimeZone::get("Asia/Tokyo").ok();
        for (setting, host, zone, warnings) in [
            (Some("Europe/Paris"), tokyo, "Europe/Paris", 1),
            (Some("Mars/Base"), tokyo, "Asia/Tokyo", 2),
            (None, tokyo, "Asia/Tokyo", 1),
            (None, || None, "UTC", 1),
            (None, || TimeZone::posix("JST-9").ok(), "Local", 1),
        ] {
            let fixture = Fixture::with(|settings| {
                settings.default_timezone = setting.map(str::to_owned);
                settings.host_timezone = host;
            });
            let answer = fixture.ok("get_current_time", json!({}));
            assert_eq!(answer["timezone"], zone);
            assert_eq!(answer["warnings"].as_array().unwrap().len(), warnings, "{answer}");
            let empty = fixture.ok("get_current_time", json!({"timezone": ""}));
            assert_has(&empty, &json!({"timezone": "UTC", "warnings": []}));
            let local = fixture.ok("get_current_time", json!({"timezone": "Local"}));
            assert_eq!(local["timezone"], zone);
        }
    }

    #[test]
    fn an_invalid_zone_is_an_error_unless_the_fallback_is_on() {
        let mars = json!({"timezone": "Mars/Base"});
        let error = Fixture::new().err("get_current_time", mars.clone());
        assert_eq!((error.code, error.field.as_deref()), (Code::InvalidTimezone, Some("timezone")));

        let lenient = Fixture::with(|settings| settings.timezone_fallback = true);
        let answer = lenient.ok("get_current_time", mars);
        assert_eq!(answer["timezone"], "UTC");
        assert!(answer["warnings"][0].as_str().unwrap().contains("Mars/Base"));
    }
}
