use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::Fixture;

/// Checks the answer's fields, and that its warnings hold `warning`, or are none if it is empty.
#[track_caller]
pub(crate) fn answers(tool: &str, arguments: Value, expected: &Value, warning: &str) {
    let fixture = Fixture::with(|settings| settings.default_timezone = Some("Asia/Tokyo".into()));
    let answer = fixture.ok(tool, arguments);
    assert_has(&answer, expected);
    let warnings = answer["warnings"].to_string();
    assert!(warnings.contains(warning) && (warnings == "[]") == warning.is_empty(), "{answer}");
}

#[test]
#[rustfmt::skip]
fn the_time_and_the_timezone_decide_where_a_day_is_added() {
    let paris = Some("Europe/Paris");
    for (time, timezone, result, shown_in, warning) in [
        (Some("2026-03-28T12:00"), paris, "2026-03-29T12:00:00.000+02:00", "Europe/Paris", ""),
        (Some("2026-03-28T12:00"), None, "2026-03-29T12:00:00.000+09:00", "Asia/Tokyo", "the default"),
        (Some("2026-03-28T12:00Z"), paris, "2026-03-29T13:00:00.000+02:00", "Europe/Paris", ""),
        (Some("2026-03-28T12:00Z"), None, "2026-03-29T12:00:00.000Z", "UTC", ""),
        (Some("2026-03-28T12:00+01:00"), None, "2026-03-29T12:00:00.000+01:00", "+01:00", ""),
        (Some("2026-03-28T12:00+01:00"), paris, "2026-03-29T12:00:00.000+01:00", "+01:00", "would be 2026-03-29T12:00:00.000+02:00"),
        (Some("2026-01-28T12:00+01:00"), paris, "2026-01-29T12:00:00.000+01:00", "+01:00", ""),
        (Some("2026-01-28T12:00-03:00"), paris, "2026-01-29T12:00:00.000-03:00", "-03:00", "would be 2026-01-29T16:00"),
        (Some("2026-03-28T12:00[Europe/Rome]"), None, "2026-03-29T12:00:00.000+02:00", "Europe/Rome", ""),
        (None, None, "2026-03-06T00:30:45.123+09:00", "Asia/Tokyo", "the default"),
    ] {
        let arguments = json!({"time": time, "amount": 1, "unit": "day", "timezone": timezone});
        answers("add_time", arguments, &json!({"result": result, "timezone": shown_in}), warning);
    }
}

#[test]
fn subtracting_is_adding_the_negated_duration() {
    answers(
        "subtract_time",
        json!({"time": "1970-02-01T00:00", "duration": "P1MT0.5S", "timezone": "UTC"}),
        &json!({
            "original": "1970-02-01T00:00:00.000Z", "result": "1969-12-31T23:59:59.500Z",
            "unix_original": 2_678_400, "unix_result": -1, "weekday": "Wednesday",
        }),
        "",
    );
}

#[test]
#[rustfmt::skip]
fn business_units_name_the_holidays_that_they_skip() {
    let july = json!([{"date": "2026-07-03", "observed": true}]);
    for (time, duration, result, skipped) in [
        ("2026-07-02T15:00", "1 business day", "2026-07-06T15:00:00.000-04:00", &july),
        ("2026-07-02T21:00+02:00", "3 business hours", "2026-07-06T10:00:00.000-04:00", &july),
        ("2026-07-06T15:00", "-1 business day", "2026-07-02T15:00:00.000-04:00", &july),
        ("2026-07-03T15:00", "1 business day", "2026-07-06T15:00:00.000-04:00", &Value::Null),
        ("2026-06-06T15:00", "1 month 1 bd", "2026-07-07T15:00:00.000-04:00", &Value::Null),
    ] {
        let answer = Fixture::new().ok("add_time", json!({
            "time": time, "duration": duration, "holiday_calendar": "US", "timezone": "America/New_York",
        }));
        assert_eq!(answer["result"], result);
        assert_has(&answer["skipped_holidays"], skipped);
    }
}

#[test]
#[rustfmt::skip]
fn assumptions_about_working_time_are_named() {
    for (arguments, warning) in [
        (json!({"duration": "1bd", "timezone": "UTC"}), "no holidays were skipped"),
        (json!({"duration": "1bd", "timezone": "UTC", "holidays": ["2026-03-05"]}), ""),
        (json!({"duration": "1bh", "time": "2026-03-05T10:00Z"}), "working time in UTC"),
        (json!({"duration": "1bh"}), "the default, Asia/Tokyo"),
        (json!({"duration": "1d", "timezone": "UTC", "weekend": [5]}), "Days off were not skipped"),
        (json!({"duration": "0bd", "timezone": "UTC", "weekend": [5]}), ""),
        (json!({"amount": 1.5, "unit": "days", "timezone": "UTC"}), ""),
    ] {
        answers("add_time", arguments, &json!({}), warning);
    }
}

#[test]
fn a_duration_prints_whole_numbers_without_a_fraction() {
    let arguments = json!({
        "start_time": "2026-03-30T01:00", "end_time": "2026-03-28T12:00", "timezone": "Europe/Paris",
    });
    let answer = Fixture::new().call("calculate_duration", arguments).unwrap().json;
    let expected = r#"{"milliseconds":-129600000,"seconds":-129600,"minutes":-2160,"hours":-36,"days":-1.5,"is_negative":true,"formatted":"-1 day 12 hours","#;
    assert!(answer.starts_with(expected), "{answer}");
}

#[test]
fn a_duration_is_also_given_on_the_calendar() {
    let calendar = json!({
        "years": 1, "months": 2, "days": 3, "formatted": "1 year 2 months 3 days 4 hours",
        "iso": "P1Y2M3DT4H",
    });
    for (unit, formatted) in [("Auto", "427 days 4 hours"), ("h", "10252 hours")] {
        answers(
            "calculate_duration",
            json!({"start_time": "2025-01-01T00:00Z", "end_time": "2026-03-04T04:00Z", "unit": unit}),
            &json!({"formatted": formatted, "calendar": calendar, "timezone": "UTC"}),
            "",
        );
    }
}

#[test]
#[rustfmt::skip]
fn refusals_name_the_argument() {
    let between = |unit| json!({"start_time": "2026-01-01", "end_time": "2026-02-01", "unit": unit});
    for (tool, arguments, code, field) in [
        ("add_time", json!({"unit": "days"}), Code::InvalidArgument, "amount"),
        ("add_time", json!({"amount": 1}), Code::InvalidArgument, "unit"),
        ("add_time", json!({"amount": 1, "duration": "1d"}), Code::InvalidArgument, "duration"),
        ("add_time", json!({"duration": "soon"}), Code::InvalidArgument, "duration"),
        ("add_time", json!({"amount": 1, "unit": "moons"}), Code::InvalidUnit, "unit"),
        ("add_time", json!({"amount": 1e300, "unit": "s"}), Code::CalculationOverflow, "amount"),
        ("subtract_time", json!({"duration": "20000y"}), Code::CalculationOverflow, "duration"),
        ("add_time", json!({"duration": "1d", "time": "2026-13-01"}), Code::InvalidDateFormat, "time"),
        ("add_time", json!({"duration": "1d", "timezone": "Mars/Base"}), Code::InvalidTimezone, "timezone"),
        ("add_time", json!({"duration": "1bd", "weekend": [9]}), Code::InvalidDayOfWeek, "weekend"),
        ("calculate_duration", between("moons"), Code::InvalidUnit, "unit"),
        ("calculate_duration", between("business_days"), Code::InvalidUnit, "unit"),
    ] {
        let error = Fixture::new().err(tool, arguments);
        assert_eq!((error.code, error.field.as_deref()), (code, Some(field)), "{error:?}");
    }
}
