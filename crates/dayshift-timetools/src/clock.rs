//! What time it is, and how to write it.

use dayshift_api::time::{BareTime, CurrentTime, FormatTime, FormattedTime, GetCurrentTime, Time};
use dayshift_api::{Error, Moment, Result};
use dayshift_time::zone::Zone;
use dayshift_time::{pattern, text};
use jiff::ZonedDateTime;

use crate::context::{Call, Run};
use crate::drop_in;
use crate::error::WithField;

impl Call<'_> {
    /// A moment as the optional argument `format` asks.
    pub(super) fn formatted(
        &mut self,
        moment: &ZonedDateTime,
        format: Option<&str>,
    ) -> Result<Option<String>> {
        let write = |format| pattern::format(moment, format, &mut self.warnings);
        format.map(write).transpose().with_field("format")
    }
}

impl Run for GetCurrentTime {
    fn run(self, call: &mut Call<'_>) -> Result<CurrentTime> {
        let zone = call.zone(self.timezone.as_ref())?;
        let now = call.now.to_zoned_datetime(zone.rules().clone());
        let iso = Moment::new(&now);
        let in_zone = drop_in::time_in_zone(call.now, &zone);
        Ok(CurrentTime {
            time: call.formatted(&now, self.format.as_deref())?.unwrap_or_else(|| iso.to_string()),
            timezone: in_zone.timezone,
            offset: text::offset_or_z(now.offset()),
            unix: text::unix_seconds(&now),
            iso,
            datetime: in_zone.datetime,
            day_of_week: in_zone.day_of_week,
            is_dst: in_zone.is_dst,
            warnings: call.take_warnings(),
        })
    }
}

impl Run for Time {
    fn run(self, call: &mut Call<'_>) -> Result<BareTime> {
        // The bare text has no room for a warning, so there is no falling back to UTC.
        let zone = match self.timezone {
            Some(timezone) if !drop_in::means_utc(&timezone) => {
                call.tools.zones.resolve(&timezone.0, &mut call.warnings).with_field("timezone")?
            }
            _ => Zone::utc(),
        };
        let now = call.now.to_zoned_datetime(zone.rules().clone());
        Ok(BareTime {
            time: Moment::new(&now),
            timezone: zone.name().to_owned(),
            weekday: text::weekday(now.weekday()).to_owned(),
            warnings: call.take_warnings(),
        })
    }
}

impl Run for FormatTime {
    fn run(self, call: &mut Call<'_>) -> Result<FormattedTime> {
        let zone = call.zone(self.timezone.as_ref())?;
        let reading = call.read_time(&self.time, &zone, None, "time")?;
        let instant = reading.moment.timestamp();
        let moment = instant.to_zoned_datetime(zone.rules().clone());
        if !reading.has_time && moment.date() != reading.moment.date() {
            let day = reading.moment.date();
            let here = zone.name();
            call.warnings.add(format!("{day} there falls on {} in {here}", moment.date()));
        }
        let style = self.format.as_deref().map(|style| style.trim().to_lowercase());
        let mut custom_format = self.custom_format.as_deref();
        let formatted = match style.as_deref().or(custom_format.and(Some("custom"))) {
            Some("custom") => {
                let format = custom_format.take().ok_or_else(missing_pattern)?;
                pattern::format(&moment, format, &mut call.warnings).with_field("custom_format")?
            }
            None | Some("calendar" | drop_in::RELATIVE_STYLE) => {
                pattern::calendar(&moment, call.now)
            }
            Some("distance") => pattern::distance(instant, call.now),
            Some(_) => return Err(unknown_style(&self.format.unwrap_or_default())),
        };
        if custom_format.is_some() {
            call.warnings.add("custom_format was not used, because format is not custom");
        }
        Ok(FormattedTime {
            formatted,
            original: drop_in::in_utc(&moment),
            timezone: zone.name().to_owned(),
            offset: text::offset_or_z(moment.offset()),
            weekday: text::weekday(moment.weekday()).to_owned(),
            warnings: call.take_warnings(),
        })
    }
}

fn missing_pattern() -> Error {
    Error::invalid("custom_format", "The format custom needs custom_format")
        .with_hint("Give a pattern such as \"yyyy-MM-dd HH:mm\"")
}

fn unknown_style(style: &str) -> Error {
    Error::invalid("format", format!("Unknown format {}", text::quoted(style)))
        .with_hint("Use calendar, relative or distance, or custom with a pattern in custom_format")
}

#[cfg(test)]
mod tests {
    use dayshift_api::Code;
    use dayshift_testing::assert_has;
    use serde_json::json;

    use crate::testing::Fixture;

    #[test]
    fn the_current_time_has_both_peers_fields() {
        let now = |arguments| Fixture::new().ok("get_current_time", arguments);
        assert_eq!(
            now(json!({"timezone": "sydney, australia"})),
            json!({
                "time": "2026-03-05T02:30:45.123+11:00", "timezone": "Australia/Sydney",
                "offset": "+11:00", "unix": 1772638245, "iso": "2026-03-05T02:30:45.123+11:00",
                "datetime": "2026-03-05T02:30:45+11:00", "day_of_week": "Thursday", "is_dst": true,
                "warnings": [],
            })
        );
        assert_has(
            &now(json!({"timezone": "Europe/Dublin", "format": "%H.%M", "include_offset": false})),
            &json!({"time": "15.30", "offset": "Z", "datetime": "2026-03-04T15:30:45+00:00", "is_dst": false}),
        );
    }

    #[test]
    fn time_is_bare_and_in_utc_whatever_the_settings() {
        let fixture = Fixture::with(|settings| {
            settings.default_timezone = Some("Asia/Tokyo".into());
            settings.timezone_fallback = true;
        });
        for (arguments, expected) in [
            (json!({}), "2026-03-04T15:30:45.123Z"),
            (json!({"timezone": ""}), "2026-03-04T15:30:45.123Z"),
            (json!({"timezone": "America/Lima"}), "2026-03-04T10:30:45.123-05:00"),
        ] {
            assert_eq!(fixture.call("time", arguments).unwrap().text.as_deref(), Some(expected));
        }
        assert_eq!(
            fixture.err("time", json!({"timezone": "Moon/Tycho"})).code,
            Code::InvalidTimezone
        );
    }

    #[test]
    fn formats_in_each_style() {
        for (format, pattern, expected, warnings) in [
            (Some("Custom"), Some("EEE HH:mm zzz"), "Thu 07:00 CST", 0),
            (None, Some("%d.%m."), "05.03.", 0),
            (None, None, "tomorrow at 7:00 AM", 0),
            (Some("relative"), None, "tomorrow at 7:00 AM", 0),
            (Some("calendar"), Some("yyyy"), "tomorrow at 7:00 AM", 1),
            (Some("distance"), None, "in 21 hours", 0),
        ] {
            let answer = Fixture::new().ok(
                "format_time",
                json!({"time": "2026-03-05T14:00+01:00", "timezone": "America/Chicago", "format": format, "custom_format": pattern}),
            );
            assert_has(
                &answer,
                &json!({"formatted": expected, "original": "2026-03-05T13:00:00.000Z", "offset": "-06:00", "weekday": "Thursday"}),
            );
            assert_eq!(answer["warnings"].as_array().unwrap().len(), warnings, "{answer}");
        }
    }

    #[test]
    fn a_refusal_names_its_field() {
        let day = "2026-01-01";
        for (tool, arguments, code, field) in [
            ("get_current_time", json!({"format": "YYYY"}), Code::InvalidDateFormat, "format"),
            (
                "format_time",
                json!({"time": day, "custom_format": "DD"}),
                Code::InvalidDateFormat,
                "custom_format",
            ),
            (
                "format_time",
                json!({"time": day, "format": "custom"}),
                Code::InvalidArgument,
                "custom_format",
            ),
            (
                "format_time",
                json!({"time": day, "format": "yyyy"}),
                Code::InvalidArgument,
                "format",
            ),
            ("format_time", json!({"time": "gibberish"}), Code::UnparseableDate, "time"),
            (
                "format_time",
                json!({"time": day, "timezone": "Moon/Tycho"}),
                Code::InvalidTimezone,
                "timezone",
            ),
        ] {
            let error = Fixture::new().err(tool, arguments);
            assert_eq!((error.code, error.field.as_deref()), (code, Some(field)), "{error:?}");
        }
    }
}
