use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::Fixture;

/// `tool`'s usual arguments with `extra` on top. 4 January 2027 is a Monday.
fn arguments(tool: &str, extra: &Value) -> Value {
    let mut all = match tool {
        DAYS => json!({"start_date": "2027-01-04", "end_date": "2027-01-10", "timezone": "UTC"}),
        HOURS => {
            json!({"start_time": "2027-01-04", "end_time": "2027-01-10T23:59", "timezone": "UTC"})
        }
        MEET => json!({"participants": ["UTC"], "start_time": "2027-01-04", "timezone": "UTC"}),
        _ => json!({}),
    };
    all.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    all
}

const DAYS: &str = "get_business_days";
const HOURS: &str = "calculate_business_hours";
const LIST: &str = "list_holidays";
const MEET: &str = "find_meeting_times";

fn ask(tool: &str, extra: &Value) -> Value {
    Fixture::new().ok(tool, arguments(tool, extra))
}

#[track_caller]
fn assert_warns(answer: &Value, warning: &str) {
    let warnings = answer["warnings"].to_string();
    assert!(warnings.contains(warning) && (warning.is_empty() == (warnings == "[]")), "{warnings}");
}

#[test]
fn counts_business_days() {
    let epiphany = json!([{"date": "2027-01-06", "weekday": "Wednesday", "name": "Epiphany"}]);
    for (extra, expected, warning) in [
        (json!({}), json!({"business_days": 5, "total_days": 7, "weekend_days": 2}), ""),
        (
            json!({"holiday_calendar": "Bavaria + US"}),
            json!({"business_days": 4, "holiday_calendar": "DE-BY+US", "skipped_holidays": epiphany}),
            "",
        ),
        (
            json!({"holidays": "2027-01-05, 2027-01-06", "custom_holidays": ["20270107"]}),
            json!({"holiday_count": 3}),
            "",
        ),
        (json!({"weekend": "5"}), json!({"business_days": 6}), ""),
        (json!({"business_hours": {"5": null, "1-4": "9-17"}}), json!({"business_days": 4}), ""),
        (
            json!({"exclude_weekends": false, "holidays": ["2027-01-09"]}),
            json!({"business_days": 6, "weekend_days": 2, "holiday_count": 1}),
            "",
        ),
        (
            json!({"start_date": "2027-07-05", "end_date": "2027-07-05", "holiday_calendar": "US", "include_observed": false}),
            json!({"business_days": 1}),
            "",
        ),
        (
            json!({"start_date": "2027-01-15", "holidays": ["2027-01-11"]}),
            json!({"business_days": 4, "start_date": "2027-01-10"}),
            "before start_date",
        ),
        (
            json!({"start_date": "2027-01-04T22:00-05:00"}),
            json!({"business_days": 4}),
            "is 2027-01-05 in UTC",
        ),
        (
            json!({"start_date": "2022-01-01", "end_date": "2024-12-31", "holiday_calendar": "US"}),
            json!({"holiday_count": 32, "more_skipped_holidays": 12}),
            "",
        ),
    ] {
        let answer = ask(DAYS, &extra);
        assert_has(&answer, &expected);
        assert_warns(&answer, warning);
    }
}

#[test]
fn takes_business_hours_in_every_form() {
    let node = |start: u8, end: u8| json!({"start": {"hour": start, "minute": 0}, "end": {"hour": end, "minute": 0}});
    for (hours, total, warning) in [
        (node(8, 18), 50.0, ""),
        (node(20, 10), 70.0, ""),
        (json!({"start": {"hour": "9", "minute": "30"}, "end": {"hour": 24}}), 72.5, ""),
        (json!({"start": "09:00", "end": 12}), 15.0, ""),
        (json!("09:00-12:00, 13:00-17:00"), 35.0, ""),
        (json!("noon-5pm"), 25.0, ""),
        (json!(["9-12", {"start": "13:00", "end": "14:00"}]), 20.0, ""),
        (json!("Mon-Thu: 9-17; Sat 10-14; Tue closed;"), 28.0, ""),
        (json!({"fri": "9-13", "weekdays": "8-17", "weekend": false}), 40.0, ""),
        (json!({"daily": "9-10", "Tues,Thursday": []}), 5.0, ""),
        (
            json!({"5": node(9, 13), "1": null}),
            28.0,
            "No hours were given for Tuesday, Wednesday, Thursday:",
        ),
        (json!({"1-6": node(9, 10)}), 5.0, "The hours for Saturday are unused"),
    ] {
        let answer = ask(HOURS, &json!({"business_hours": hours}));
        assert_eq!(answer["total_business_hours"], total, "{hours}");
        assert_warns(&answer, warning);
    }
}

#[test]
fn counts_business_hours() {
    for (extra, minutes, warning) in [
        (json!({"business_hours": {"0-6": "9-10"}, "include_weekends": true}), 420, ""),
        (json!({"business_hours": {"daily": "9-10"}, "weekend": [0]}), 360, "Sunday are unused"),
        (json!({"start_time": "2027-01-04T10:00:30", "end_time": "2027-01-05T10:00:30"}), 480, ""),
        (json!({"end_time": "2027-01-05"}), 480, "stopped at 2027-01-05T00:00:00+00:00"),
        (json!({"start_time": "2027-01-08T07:00Z", "timezone": "Asia/Tokyo"}), 60, ""),
    ] {
        let answer = ask(HOURS, &extra);
        assert_eq!(answer["total_business_minutes"], minutes, "{extra}");
        assert_warns(&answer, warning);
    }
    assert_eq!(
        ask(HOURS, &json!({"holiday_calendar": "DE-BY"}))["breakdown"][2],
        json!({"date": "2027-01-06", "day_of_week": "Wednesday", "business_minutes": 0,
               "is_weekend": false, "is_holiday": true, "holiday": "Epiphany"}),
    );
}

#[test]
fn lists_holidays_and_calendars() {
    let all = ask(LIST, &json!({}));
    assert_eq!(all["calendars"][0], json!({"code": "AD", "name": "Andorra"}));
    assert_eq!(all.get("holidays"), None);

    let britain = ask(LIST, &json!({"calendar": "gb"}));
    assert_has(
        &britain,
        &json!({"calendar": "GB", "year": 2026, "calendars": [{"code": "GB-ENG"}, {}, {}, {}]}),
    );

    let both = ask(LIST, &json!({"calendar": "NYSE+CN+XNAS", "year": 2024}));
    assert_eq!(both["name"], "New York Stock Exchange + China + Nasdaq");
    assert_has(&both["holidays"][0], &json!({"date": "2024-01-01", "observed": false}));
    assert_eq!(both["holidays"][1]["date"], "2024-01-15");
    assert_eq!(both["make_up_days"][0], "2024-02-04");
    assert!(both["half_days"].to_string().contains("2024-11-29"));
}

#[test]
fn finds_meeting_times() {
    let berlin = json!({"name": "Ada", "timezone": "Europe/Berlin", "holiday_calendar": "DE-BY"});
    let answer = ask(MEET, &json!({"participants": [berlin, "America/New_York"]}));
    let local = json!([{"name": "Ada", "start": "2027-01-04T15:00:00+01:00"}, {"end": "2027-01-04T11:00:00-05:00"}]);
    assert_has(
        &answer,
        &json!({
            "windows": [{"start": "2027-01-04T14:00:00+00:00", "weekday": "Monday", "local": local}, {}, {"weekday": "Thursday"}, {}],
            "participants": [
                {"working": ["2027-01-04T09:00:00+01:00/2027-01-04T17:00:00+01:00"], "skipped_holidays": [{"name": "Epiphany"}]},
                {"name": "America/New_York"},
            ],
        }),
    );

    assert_warns(&answer, "No holiday_calendar was given for America/New_York:");
    assert_warns(&ask(MEET, &json!({"participants": [berlin]})), "");

    let apart =
        ask(MEET, &json!({"participants": "Asia/Tokyo, Europe/London", "duration_minutes": 60}));
    let local = json!([{"outside_hours": "ends 1h after their hours"}, {"outside_hours": "starts 1h before their hours"}]);
    assert_has(&apart, &json!({"windows": [], "least_bad": [{"local": local}, {}, {}]}));

    let sunday = ask(MEET, &json!({"start_time": "2027-01-03", "end_time": "2027-01-03"}));
    assert_eq!(sunday["least_bad"][0]["local"][0]["outside_hours"], "on their day off");

    let from_now =
        ask(MEET, &json!({"participants": r#"{"timezone":"UTC","name":"A"}"#, "start_time": null}));
    assert_eq!(from_now["windows"][0]["start"], "2026-03-04T15:45:00+00:00");
    assert_eq!(ask(MEET, &json!({"end_time": "2027-05-31T00:00"}))["more_windows"], 5);
}

#[test]
fn refusals_name_the_argument_and_the_cause() {
    use Code::*;
    let hours = |value: Value| json!({"business_hours": value});
    let busy = json!({"timezone": "UTC", "holidays": vec!["2027-01-05"; 501]});
    for (tool, extra, code, said) in [
        (
            DAYS,
            json!({"holiday_calendar": "Bavria"}),
            InvalidArgument,
            "(holiday_calendar): Unknown",
        ),
        (DAYS, json!({"holiday_calendar": "US+".repeat(10)}), LimitExceeded, "At most 10"),
        (
            DAYS,
            json!({"holiday_calendar": "LK", "end_date": "2028-01-01"}),
            InvalidArgument,
            "not 2028",
        ),
        (DAYS, json!({"weekend": [7]}), InvalidDayOfWeek, "(weekend)"),
        (DAYS, json!({"holidays": ["2027-02-30"]}), InvalidDateFormat, "(holidays)"),
        (HOURS, json!({"end_time": "2027-01-01"}), NegativeDuration, "(end_time)"),
        (HOURS, json!({"end_time": "2040-01-01"}), LimitExceeded, "3660 days"),
        (
            HOURS,
            json!({"holiday_calendar": "LK", "end_time": "2028-01-01"}),
            InvalidArgument,
            "(holiday_calendar)",
        ),
        (HOURS, hours(json!({"strat": "9", "end": "17"})), InvalidArgument, "Did you mean start?"),
        (HOURS, hours(json!({"fridy": "9-17"})), InvalidArgument, "Did you mean Friday?"),
        (HOURS, hours(json!({"s": "9-17"})), InvalidArgument, "no key \"s\""),
        (HOURS, hours(json!({"7": "9-17"})), InvalidDayOfWeek, "no key \"7\""),
        (
            HOURS,
            hours(json!({"start": {"hours": 9}, "end": 17})),
            InvalidArgument,
            "Did you mean hour?",
        ),
        (HOURS, hours(json!({"start": "9"})), InvalidArgument, "have no end"),
        (HOURS, hours(json!({"start": 9.5, "end": 17})), InvalidTimeFormat, "The start"),
        (
            HOURS,
            hours(json!({"start": 9, "end": {"hour": 17, "minute": 0.5}})),
            InvalidTimeFormat,
            "The end",
        ),
        (HOURS, hours(json!({"start": 9, "end": {"minute": 0}})), InvalidTimeFormat, "The end"),
        (HOURS, hours(json!({"start": 9, "end": {"hour": 25}})), InvalidTimeFormat, "25:00"),
        (HOURS, hours(json!("Mon")), InvalidTimeFormat, "not two clock times"),
        (HOURS, hours(json!(8)), InvalidArgument, "text or an object"),
        (HOURS, hours(json!(vec!["9-10"; 13])), LimitExceeded, "13 windows"),
        (LIST, json!({"calendar": "IN", "year": 2036}), InvalidArgument, "(year): The calendar IN"),
        (LIST, json!({"calendar": "IN", "year": 99999}), InvalidArgument, "(year)"),
        (
            MEET,
            json!({"participants": ["UTC", "Mars/Base"]}),
            InvalidTimezone,
            "(participants[1].timezone)",
        ),
        (MEET, json!({"participants": [""]}), InvalidArgument, "(participants)"),
        (MEET, json!({"participants": [busy, busy]}), LimitExceeded, "1000 holidays"),
        (MEET, json!({"duration_minutes": 0}), InvalidArgument, "(duration_minutes)"),
        (MEET, json!({"start_time": "9999-12-29"}), CalculationOverflow, "(start_time)"),
    ] {
        let error = Fixture::new().err(tool, arguments(tool, &extra));
        assert!(error.code == code && error.to_string().contains(said), "{extra}: {error}");
    }
}
