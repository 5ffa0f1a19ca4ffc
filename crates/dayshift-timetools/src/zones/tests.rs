use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::Fixture;

fn convert(time: &str, date: Option<&str>, from: &str, to: &str) -> Value {
    json!({"time": time, "date": date, "source_timezone": from, "target_timezone": to})
}

fn convert_zone(time: &str, from: &str, to: &str) -> Value {
    json!({"time": time, "from_timezone": from, "to_timezone": to})
}

#[test]
fn converts_a_time_of_day() {
    for (arguments, expected) in [
        (
            convert("08:15", None, "Asia/Seoul", "America/St_Johns"),
            json!({
                "source": {"timezone": "Asia/Seoul", "datetime": "2026-03-05T08:15:00+09:00", "day_of_week": "Thursday", "is_dst": false},
                "target": {"datetime": "2026-03-04T19:45:00-03:30", "day_of_week": "Wednesday"},
                "time_difference": "-12.5h",
                "warnings": ["No date was given: used 2026-03-05, today in Asia/Seoul"],
            }),
        ),
        (
            convert("9am", Some("2026-03-16"), "NYC", "Munich"),
            json!({"source": {"is_dst": true}, "target": {"datetime": "2026-03-16T14:00:00+01:00"}, "time_difference": "+5.0h", "warnings": []}),
        ),
        (
            convert("2026-07-01 12:00", None, "UTC", "Nepal"),
            json!({"target": {"datetime": "2026-07-01T17:45:00+05:45"}, "time_difference": "+5.75h", "warnings": []}),
        ),
        (
            convert("02:30", Some("2026-03-29"), "Europe/Oslo", "Europe/Rome"),
            json!({"source": {"datetime": "2026-03-29T03:30:00+02:00"}, "time_difference": "+0.0h"}),
        ),
        (
            convert("2026-07-01T12:00Z", None, "Asia/Seoul", "UTC"),
            json!({
                "source": {"datetime": "2026-07-01T21:00:00+09:00"},
                "warnings": ["The time has its own offset, +00:00, so it was not read as wall time in Asia/Seoul"],
            }),
        ),
    ] {
        assert_has(&Fixture::new().ok("convert_time", arguments), &expected);
    }
}

#[test]
fn converts_a_date_and_time() {
    for (arguments, expected) in [
        (
            convert_zone("2026-06-01T18:00", "America/Denver", "Australia/Perth"),
            json!({
                "original": "2026-06-01T18:00:00.000-06:00", "converted": "2026-06-02T08:00:00.000+08:00",
                "from_offset": "-06:00", "to_offset": "+08:00", "difference": 840,
                "from_timezone": "America/Denver", "to_timezone": "Australia/Perth",
                "original_weekday": "Monday", "weekday": "Tuesday", "warnings": [],
            }),
        ),
        (
            convert_zone("2026-06-01T18:00+03:00", "America/Denver", "UTC"),
            json!({"from_offset": "+03:00", "from_timezone": "+03:00", "to_offset": "Z", "difference": -180}),
        ),
        (
            convert_zone("1780000000", "America/Denver", "GMT-1"),
            json!({"from_offset": "Z", "from_timezone": "UTC", "difference": -60}),
        ),
        (
            json!({"time": "2026-06-01", "from_timezone": "UTC", "to_timezone": "Lima", "format": "PPp"}),
            json!({"original": "2026-06-01T00:00:00.000Z", "converted": "May 31, 2026, 7:00 PM"}),
        ),
    ] {
        assert_has(&Fixture::new().ok("convert_timezone", arguments), &expected);
    }
}

#[test]
fn tells_of_a_zone_and_its_clock_changes() {
    for (arguments, expected) in [
        (
            json!({"timezone": "Europe/Dublin"}),
            json!({
                "timezone": "Europe/Dublin", "at": "2026-03-04T15:30:45.123Z", "weekday": "Wednesday",
                "offset": "+00:00", "abbreviation": "GMT", "is_dst": false,
                "next_transition": "2026-03-29T02:00:00.000+01:00",
                "next_change": "Sunday 2026-03-29 01:00: clocks go forward to 02:00",
                "previous_transition": "2025-10-26T01:00:00.000Z",
                "previous_change": "Sunday 2025-10-26 02:00: clocks go back to 01:00",
            }),
        ),
        (
            json!({"timezone": "America/Santiago", "at": "2025-02-01"}),
            json!({"is_dst": true, "next_change": "Sunday 2025-04-06 00:00: clocks go back to 23:00 on Saturday"}),
        ),
        (
            json!({"timezone": "PDT"}),
            json!({"timezone": "-07:00", "abbreviation": "PDT", "next_transition": null, "previous_change": null}),
        ),
    ] {
        assert_has(&Fixture::new().ok("get_timezone_info", arguments), &expected);
    }
}

#[test]
fn a_refusal_names_its_field() {
    use Code::{InvalidDateFormat, InvalidTimeFormat, InvalidTimezone, UnparseableDate};
    let moon = "Moon/Tycho";
    let day = "2026-01-01";
    for (tool, arguments, code, field) in [
        ("convert_time", convert("9:00", None, moon, "UTC"), InvalidTimezone, "source_timezone"),
        ("convert_time", convert("9:00", None, "UTC", moon), InvalidTimezone, "target_timezone"),
        ("convert_time", convert("12:60", None, "UTC", "UTC"), InvalidTimeFormat, "time"),
        ("convert_time", convert("9999", None, "UTC", "UTC"), InvalidTimeFormat, "time"),
        ("convert_time", convert("gibberish", None, "UTC", "UTC"), InvalidTimeFormat, "time"),
        ("convert_time", convert(day, None, "UTC", "UTC"), InvalidTimeFormat, "time"),
        (
            "convert_time",
            convert("2026-02-30 09:00", None, "UTC", "UTC"),
            InvalidDateFormat,
            "time",
        ),
        ("convert_time", convert("27:00", Some(day), "UTC", "UTC"), InvalidTimeFormat, "time"),
        ("convert_time", convert("9:00", Some("gibberish"), "UTC", "UTC"), UnparseableDate, "date"),
        ("convert_timezone", convert_zone(day, moon, "UTC"), InvalidTimezone, "from_timezone"),
        ("convert_timezone", convert_zone(day, "UTC", moon), InvalidTimezone, "to_timezone"),
        ("convert_timezone", convert_zone("gibberish", "UTC", "UTC"), UnparseableDate, "time"),
        ("get_timezone_info", json!({"timezone": moon}), Code::TimezoneNotFound, "timezone"),
        ("get_timezone_info", json!({"at": "gibberish"}), UnparseableDate, "at"),
    ] {
        let error = Fixture::new().err(tool, arguments);
        assert_eq!((error.code, error.field.as_deref()), (code, Some(field)), "{error:?}");
    }
}

#[test]
fn abbreviations_that_are_named_together_agree_on_the_seasons() {
    for (time, from, to, converted, difference) in [
        ("2026-07-01 9am", "EST", "PST", "2026-07-01T06:00:00.000-07:00", -180),
        ("2026-07-01 9am est", "EST", "PT", "2026-07-01T06:00:00.000-07:00", -180),
        ("2026-07-01 9am", "CST", "MST", "2026-07-01T08:00:00.000-06:00", -60),
        ("2026-07-01 9am", "CET", "EST", "2026-07-01T03:00:00.000-04:00", -360),
        ("2026-01-01 9am", "EST", "PST", "2026-01-01T06:00:00.000-08:00", -180),
        ("2026-07-01 9am", "EST", "UTC", "2026-07-01T14:00:00.000Z", 300),
        ("2026-07-01 9am", "EST", "MST", "2026-07-01T07:00:00.000-07:00", -120),
    ] {
        let answer = Fixture::new().ok("convert_timezone", convert_zone(time, from, to));
        assert_has(&answer, &json!({"converted": converted, "difference": difference}));
        let is_fixed = answer["warnings"].to_string().contains("all year");
        assert_eq!(is_fixed, from == "EST" && matches!(to, "UTC" | "MST"), "{answer}");
    }
    let answer =
        Fixture::new().ok("convert_time", convert("9am", Some("2026-07-01"), "EST", "PST"));
    assert_has(&answer, &json!({"time_difference": "-3.0h"}));
    let meeting = json!({
        "participants": [{"timezone": "EST"}, {"timezone": "PST"}],
        "start_time": "2026-07-01", "end_time": "2026-07-01T23:00", "timezone": "UTC",
    });
    let windows = &Fixture::new().ok("find_meeting_times", meeting)["windows"];
    assert_eq!(windows[0]["end"], "2026-07-01T21:00:00+00:00");
    let text = json!({"text": "1 July 2026 9am EST in PST", "timezone": "UTC"});
    assert_eq!(Fixture::new().ok("parse_time", text)["iso"], "2026-07-01T06:00:00.000-07:00");
}
