//! The zone of a call that names none.

use dayshift_api::{Code, Error, Result};
use dayshift_time::Warnings;
use dayshift_time::text::{self, quoted};
use dayshift_time::zone::Zone;

use super::TimeTools;
use crate::error::WithField;

#[derive(Debug)]
pub(super) struct DefaultZone {
    /// The zone, and what was assumed in choosing it.
    chosen: (Zone, Warnings),
    /// Why it is only a stand-in, if a setting names no zone.
    refusal: Option<Error>,
}

impl TimeTools {
    /// The zone of a call that names none, and what was assumed in choosing it.
    ///
    /// Where a setting names no zone it is UTC, so an answer that depends on it must first ask
    /// [`Self::check_default_zone`].
    pub fn default_zone(&self) -> &(Zone, Warnings) {
        &self.found_default().chosen
    }

    /// Refuses if the setting that decides the default zone names none.
    pub fn check_default_zone(&self) -> Result<()> {
        self.found_default().refusal.clone().map_or(Ok(()), Err)
    }

    /// The host's zone, or UTC if it has none that can be read.
    pub(crate) fn host_zone(&self) -> Zone {
        self.read_host_zone(&mut Warnings::new()).unwrap_or_else(|_| Zone::utc())
    }

    fn found_default(&self) -> &DefaultZone {
        self.default_zone.get_or_init(|| {
            let mut warnings = Warnings::new();
            let zone = match &self.settings.default_timezone {
                Some(name) => self.zone_of_setting("DEFAULT_TIMEZONE", name, &mut warnings),
                None => self.read_host_zone(&mut warnings),
            };
            match zone {
                Ok(zone) => DefaultZone { chosen: (zone, warnings), refusal: None },
                Err(error) => {
                    let falls_back = self.settings.timezone_fallback;
                    let outcome =
                        if falls_back { "used UTC instead" } else { "calls must name their zone" };
                    warnings.add(format!("{}: {outcome}", error.message));
                    let refusal = (!falls_back).then_some(error);
                    DefaultZone { chosen: (Zone::utc(), warnings), refusal }
                }
            }
        })
    }

    fn read_host_zone(&self, warnings: &mut Warnings) -> Result<Zone> {
        let variable = self.settings.tz_variable.as_deref();
        let rules = match (self.host_rules.get_or_init(self.settings.host_timezone), variable) {
            (Some(rules), _) => rules,
            // The C library would use UTC in silence.
            (None, Some(name)) => {
                return self.zone_of_setting("TZ", name.trim_start_matches(':'), warnings);
            }
            (None, None) => return Ok(Zone::utc()),
        };
        if let Some(zone) =
            rules.iana_name().and_then(|it| self.zones.find(it, &mut Warnings::new()))
        {
            return Ok(zone);
        }
        if let Some(name) = variable.filter(|it| it.starts_with("UTC") || it.starts_with("GMT")) {
            let offset = text::offset(rules.to_offset(jiff::Timestamp::UNIX_EPOCH));
            warnings.add(format!("TZ {} is {offset}: POSIX reverses the sign", quoted(name)));
        }
        Ok(Zone::unnamed(rules.clone()))
    }

    fn zone_of_setting(&self, setting: &str, name: &str, warnings: &mut Warnings) -> Result<Zone> {
        self.zones.resolve(name, warnings).with_field("timezone").map_err(|error| {
            let message = format!("The setting {setting} is unusable. {}", error.message);
            let advice = format!("Correct {setting}, or name a zone in the call");
            let hint = error.hint.iter().map(|hint| hint.trim_end_matches('.'));
            let hint: Vec<&str> = [advice.as_str()].into_iter().chain(hint).collect();
            Error::new(Code::InvalidTimezone, message)
                .with_field("timezone")
                .with_hint(hint.join(". "))
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;
    use serde_json::json;

    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_setting_that_names_no_zone_refuses_only_the_calls_that_need_it() {
        for (default, tz, setting) in
            [(Some("Mars/Base"), "Asia/Tokyo", "DEFAULT_TIMEZONE"), (None, "Europe/Berln", "TZ")]
        {
            let fixture = |falls_back| {
                Fixture::with(|settings| {
                    settings.default_timezone = default.map(str::to_owned);
                    settings.tz_variable = Some(tz.to_owned());
                    settings.timezone_fallback = falls_back;
                })
            };
            for arguments in [json!({}), json!({"timezone": "local"})] {
                let error = fixture(false).err("get_current_time", arguments);
                assert_eq!(error.code, Code::InvalidTimezone);
                assert!(error.message.starts_with(&format!("The setting {setting} ")), "{error:?}");
            }
            let named = fixture(false).ok("get_current_time", json!({"timezone": "Lima"}));
            assert_eq!(named["warnings"], json!([]));
            let info = fixture(false).ok("get_server_info", json!({}));
            assert!(info["warnings"][0].as_str().unwrap().contains(setting));

            let lenient = fixture(true).ok("get_current_time", json!({}));
            assert_eq!(lenient["timezone"], "UTC");
            assert!(lenient["warnings"][0].as_str().unwrap().ends_with("used UTC instead"));
        }
    }

    #[test]
    fn tz_is_read_as_any_zone_where_the_host_cannot_read_it() {
        let fixture = Fixture::with(|settings| settings.tz_variable = Some(":Tokyo".to_owned()));
        assert_eq!(fixture.ok("get_current_time", json!({}))["timezone"], "Asia/Tokyo");
    }

    #[test]
    fn the_reversed_sign_of_a_posix_tz_is_named() {
        let fixture = Fixture::with(|settings| {
            settings.tz_variable = Some("UTC+5".to_owned());
            settings.host_timezone = || TimeZone::posix("UTC+5").ok();
        });
        let answer = fixture.ok("get_current_time", json!({}));
        assert_eq!(answer["warnings"][0], "TZ \"UTC+5\" is -05:00: POSIX reverses the sign");
    }
}
