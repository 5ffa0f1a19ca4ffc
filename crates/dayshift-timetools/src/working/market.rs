//! A market's zone, where a call names none.

use dayshift_api::{Result, Timezone};
use dayshift_time::Warnings;
use dayshift_time::holiday;
use dayshift_time::zone::Zone;

use crate::context::Call;

impl Call<'_> {
    /// Like [`Self::zone`], but with no `timezone` it is that of the first market in `calendars`.
    pub(crate) fn zone_or_markets(
        &mut self,
        timezone: Option<&Timezone>,
        calendars: Option<&str>,
    ) -> Result<Zone> {
        let market = calendars.filter(|_| timezone.is_none()).and_then(|it| self.market_zone(it));
        let Some((code, zone)) = market else { return self.zone(timezone) };
        self.warnings.add(format!("No timezone was given: used that of {code}, {}", zone.name()));
        Ok(zone)
    }

    fn market_zone(&self, calendars: &str) -> Option<(&'static str, Zone)> {
        let is_own = |name: &str| self.own_calendar_names().any(|it| it.eq_ignore_ascii_case(name));
        let names = calendars.split('+').take(super::MOST_CALENDARS).map(str::trim);
        names.filter(|name| !is_own(name)).find_map(|name| {
            let listing = holiday::find(name, &mut Warnings::new()).ok()?;
            let calendar = listing.calendar();
            let zone =
                self.tools.zones.find(calendar.zone()?.iana_name()?, &mut Warnings::new())?;
            Some((listing.code(), zone))
        })
    }
}

#[cfg(test)]
mod tests {
    use dayshift_testing::assert_has;
    use serde_json::{Value, json};

    use crate::testing::Fixture;

    fn ask(tool: &str, arguments: Value) -> Value {
        Fixture::new().ok(tool, arguments)
    }

    #[track_caller]
    fn assert_warns(answer: &Value, warning: &str) {
        assert!(answer["warnings"].to_string().contains(warning), "{answer}");
    }

    #[test]
    fn a_day_has_its_markets_hours() {
        for (calendar, day, minutes, warning) in [
            ("XNYS", "2026-11-25", 390, "09:30-16:00 in America/New_York"),
            ("XNYS", "2026-11-27", 210, "counted until 13:00"),
            ("XNYS", "2060-11-26", 210, "counted until 13:00"),
            ("XNYS", "1999-03-01", 390, "hours before 2002 are unknown"),
            ("XHKG", "2026-03-04", 330, "09:30-12:00, 13:00-16:00"),
            ("XHKG", "2026-12-24", 150, "counted until 12:00"),
            ("XSES", "2027-12-24", 180, "counted until 12:00"),
            ("XJPX", "2024-11-01", 300, "12:30-15:00"),
            ("XJPX", "2024-11-05", 330, "12:30-15:30"),
            ("BVMF", "2026-02-18", 300, "short days"),
            ("XNSE", "2024-01-22", 0, "used that of XNSE, Asia/Kolkata"),
            ("XNSE", "2025-02-01", 375, "09:15-15:30"),
            ("XTAI", "2025-02-08", 0, "Asia/Taipei"),
            ("XJSE", "2024-05-29", 0, "Africa/Johannesburg"),
            ("XSAU", "2025-02-23", 300, "Sources differ"),
            ("US+XLON+XNYS", "2026-03-04", 510, "hours of XLON"),
            ("XECB", "2026-03-04", 480, "XECB's hours are unknown"),
            // A country's half day ends when it is known to, or else half way.
            ("TR", "2026-10-28", 240, "counted until 13:00"),
            ("EE", "2026-06-22", 300, "counted until 14:00"),
            ("GR", "2026-12-24", 240, "counted until 13:00"),
        ] {
            let end = format!("{day}T23:59");
            let day = json!({"start_time": day, "end_time": end, "holiday_calendar": calendar});
            let answer = ask("calculate_business_hours", day);
            assert_eq!(answer["total_business_minutes"], minutes, "{answer}");
            assert_warns(&answer, warning);
        }
    }

    #[test]
    fn a_markets_hours_stay_in_its_zone_and_ones_own_do_not() {
        let count = |hours: Value| {
            let mut day = json!({"start_time": "2026-11-27T15:00", "end_time": "2026-11-28T06:00"});
            day["timezone"] = json!("Europe/Berlin");
            day["holiday_calendar"] = json!("NYSE");
            day["business_hours"] = hours;
            ask("calculate_business_hours", day)
        };
        let rows =
            json!([{"date": "2026-11-27", "business_minutes": 210}, {"business_minutes": 0}]);
        assert_has(
            &count(json!(null)),
            &json!({"timezone": "America/New_York", "breakdown": rows}),
        );
        // The market closes at 19:00 in Berlin.
        let own = json!({"timezone": "Europe/Berlin", "total_business_minutes": 180});
        assert_has(&count(json!("12:00-18:00, 20:00-22:00")), &own);
        assert_warns(&count(json!("20:00-22:00")), "(not counted)");
    }

    #[test]
    fn a_session_that_opens_in_the_evening_belongs_to_the_next_date() {
        let sunday = json!({"start_time": "2026-03-15", "end_time": "2026-03-15T20:00", "holiday_calendar": "CME"});
        let rows =
            json!([{"business_minutes": 0}, {"date": "2026-03-16", "business_minutes": 180}]);
        assert_has(&ask("calculate_business_hours", sunday), &json!({"breakdown": rows}));
    }

    #[test]
    fn trading_hours_are_added_across_closures() {
        let mut step = json!({"time": "2026-11-25T20:00Z", "duration": "5 business hours", "holiday_calendar": "XNYS"});
        assert_eq!(ask("add_time", step.clone())["result"], "2026-11-30T15:00:00.000Z");
        step["time"] = json!("2026-11-30T10:00");
        assert_eq!(ask("subtract_time", step)["result"], "2026-11-25T15:00:00.000-05:00");
    }

    #[test]
    fn a_market_is_listed_with_its_hours() {
        let halves =
            json!([{"date": "2026-11-27", "hours": "09:30-13:00"}, {"date": "2026-12-24"}]);
        assert_has(
            &ask("list_holidays", json!({"calendar": "NYSE", "year": 2026})),
            &json!({"timezone": "America/New_York", "hours": "09:30-16:00", "half_days": halves}),
        );
    }

    #[test]
    fn a_participant_named_by_a_place_keeps_its_calendar() {
        for (participant, day, calendar, is_at_work) in [
            (json!("Riyadh"), "2027-01-08", json!("SA"), false),
            (json!("Riyadh"), "2027-01-10", json!("SA"), true),
            (json!("Munich"), "2027-01-06", json!("DE-BY"), false),
            (json!("Israel"), "2027-01-08", json!("IL"), false),
            (json!({"timezone": "Riyadh", "weekend": [0, 6]}), "2027-01-08", json!("SA"), true),
            (
                json!({"timezone": "Munich", "holiday_calendar": "US"}),
                "2027-01-06",
                json!("US"),
                true,
            ),
            (json!("Asia/Riyadh"), "2027-01-08", json!(null), true),
            (json!("CET"), "2027-01-06", json!(null), true),
            // Sri Lanka's holidays are not known so far ahead.
            (json!("Colombo"), "2040-01-06", json!(null), true),
        ] {
            let search = json!({"participants": [participant], "start_time": day, "end_time": day, "timezone": "UTC"});
            let answer = ask("find_meeting_times", search);
            assert_eq!(answer["participants"][0]["holiday_calendar"], calendar, "{answer}");
            assert_eq!(answer["windows"] != json!([]), is_at_work, "{answer}");
        }
    }
}
