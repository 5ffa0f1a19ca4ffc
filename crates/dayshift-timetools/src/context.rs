//! What every time tool needs from its call: zones, the reading of dates, and errors.

mod default_zone;

use std::sync::OnceLock;

use dayshift_api::{Operation, Perform, Result, Timezone};
use dayshift_time::Warnings;
use dayshift_time::business::WorkingCalendar;
use dayshift_time::phrase::{Reader, Reading};
use dayshift_time::text::{self, quoted};
use dayshift_time::zone::{Zone, Zones};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use self::default_zone::DefaultZone;
use crate::calendar_files::OwnCalendars;
use crate::drop_in;
use crate::error::WithField;
use crate::settings::TimeSettings;
use crate::zoneinfo::Zoneinfo;

/// What callers say for the default zone where one is required.
const OWN_ZONE: [&str; 3] = ["local", "local time", "my time"];

/// The time tools, and the data that they share. Each part is made on first use.
#[derive(Debug)]
pub struct TimeTools {
    pub(crate) settings: TimeSettings,
    /// Every time zone.
    pub zones: Zones,
    pub(crate) own_calendars: OwnCalendars,
    host_rules: OnceLock<Option<TimeZone>>,
    default_zone: OnceLock<DefaultZone>,
}

/// One call of one time tool.
pub(crate) struct Call<'a> {
    pub(crate) tools: &'a TimeTools,
    /// When the call began, so that all of one answer agrees on what "now" is.
    pub(crate) now: Timestamp,
    pub(crate) warnings: Warnings,
}

/// What a time tool does.
pub(crate) trait Run: Operation {
    fn run(self, call: &mut Call<'_>) -> Result<Self::Output>;
}

impl<O: Run> Perform<O> for Call<'_> {
    fn perform(&mut self, input: O) -> Result<O::Output> {
        input.run(self)
    }
}

impl TimeTools {
    /// It reads no file yet.
    pub fn new(settings: TimeSettings) -> Self {
        let host = settings.zoneinfo.clone().map(Zoneinfo);
        Self {
            settings,
            zones: host.map_or_else(Zones::bundled, Zones::with_host),
            own_calendars: OwnCalendars::default(),
            host_rules: OnceLock::new(),
            default_zone: OnceLock::new(),
        }
    }

    /// The name of the zone that `name` stands for, to check a setting before it is needed.
    pub fn check_timezone(&self, name: &str) -> Result<String> {
        let zone = self.zones.resolve(name, &mut Warnings::new()).with_field("timezone")?;
        Ok(zone.name().to_owned())
    }
}

impl<'a> Call<'a> {
    /// The assumptions made so far, for the answer's `warnings`.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings).into_vec()
    }

    /// The zone that the argument `field` names, or UTC where the fallback is switched on.
    pub(crate) fn named_zone(&mut self, name: &str, field: &str) -> Result<Zone> {
        if OWN_ZONE.iter().any(|own| own.eq_ignore_ascii_case(name.trim())) {
            let zone = self.default_zone()?;
            self.warnings.add(format!("Took {} as the default, {}", quoted(name), zone.name()));
            return Ok(zone);
        }
        let zone = self.tools.zones.resolve(name, &mut self.warnings);
        match zone {
            Err(error) if self.tools.settings.timezone_fallback => {
                self.warnings.add(format!("{}: used UTC instead", error.message()));
                Ok(Zone::utc())
            }
            zone => zone.with_field(field),
        }
    }

    /// The zone of an optional `timezone` argument: UTC if it is empty, the default if absent.
    pub(crate) fn zone(&mut self, timezone: Option<&Timezone>) -> Result<Zone> {
        match timezone {
            Some(timezone) if drop_in::means_utc(timezone) => Ok(Zone::utc()),
            Some(Timezone(name)) => self.named_zone(name, "timezone"),
            None => {
                let zone = self.default_zone()?;
                self.warnings
                    .add(format!("No timezone was given: used the default, {}", zone.name()));
                Ok(zone)
            }
        }
    }

    fn default_zone(&mut self) -> Result<Zone> {
        self.tools.check_default_zone()?;
        let (zone, assumed) = self.tools.default_zone();
        self.warnings.add_all(assumed);
        Ok(zone.clone())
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
        let reader = Reader::new(now, &self.tools.zones);
        match calendar {
            Some(calendar) => reader.calendar(calendar),
            None => reader,
        }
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

    /// Reads the argument `field` for a tool that uses all of a period.
    pub(crate) fn read_period(&mut self, text: &str, zone: &Zone, field: &str) -> Result<Reading> {
        self.reader(self.now, zone, None).read_period(text, &mut self.warnings).with_field(field)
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

#[cfg(test)]
mod tests {
    use dayshift_api::Code;
    use dayshift_testing::assert_has;
    use serde_json::json;

    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn the_default_zone_is_the_setting_then_the_hosts_then_utc() {
        let tokyo: fn() -> Option<TimeZone> = || TimeZone::get("Asia/Tokyo").ok();
        for (setting, host, zone, warnings) in [
            (Some("Europe/Paris"), tokyo, "Europe/Paris", 1),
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
