use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use crate::testing::Fixture;

#[test]
fn parse_time_answers_in_the_zone_of_the_call() {
    let fixture = Fixture::new();
    for (mut arguments, expected) in [
        (
            json!({"text": "next Monday 3pm Berlin"}),
            json!({"iso": "2026-03-09T10:00:00.000-04:00", "unix": 1773064800, "date": "2026-03-09",
                "weekday": "Monday", "timezone": "America/New_York", "has_time": true,
                "as_written": "2026-03-09T15:00:00.000+01:00"}),
        ),
        (
            json!({"text": "Friday 3pm Berlin in my time"}),
            json!({"iso": "2026-03-06T09:00:00.000-05:00"}),
        ),
        (
            json!({"text": "tomorrow in Tokyo"}),
            json!({"date": "2026-03-06", "timezone": "Asia/Tokyo", "has_time": false}),
        ),
        (
            json!({"text": "3pm Berlin in Tokyo"}),
            json!({"iso": "2026-03-04T23:00:00.000+09:00", "timezone": "Asia/Tokyo"}),
        ),
        (json!({"text": "2026-07-01+02:00"}), json!({"date": "2026-07-01", "timezone": "+02:00"})),
        (
            json!({"text": 1772638245}),
            json!({"iso": "2026-03-04T10:30:45.000-05:00", "warnings": []}),
        ),
        (
            json!({"text": "tomorrow", "reference": "2020-02-29T03:00Z"}),
            json!({"date": "2020-02-29"}),
        ),
        (json!({"text": "03/04/2026", "date_order": "dmy"}), json!({"date": "2026-04-03"})),
        (json!({"text": "03/04/2026", "date_order": "mdy"}), json!({"date": "2026-03-04"})),
        (
            json!({"text": "Monday", "prefer": "past"}),
            json!({"date": "2026-03-02", "warnings": []}),
        ),
        (json!({"text": "1 March", "prefer": "future"}), json!({"date": "2027-03-01"})),
        (json!({"text": "0304", "input_format": "DDMM"}), json!({"date": "2026-04-03"})),
        (
            json!({"text": "2 business days after 2 July 2026", "holiday_calendar": "US"}),
            json!({"date": "2026-07-07"}),
        ),
    ] {
        arguments["timezone"] = json!("America/New_York");
        assert_has(&fixture.ok("parse_time", arguments), &expected);
    }
    let at_home = fixture.ok("parse_time", json!({"text": "noon UTC", "timezone": "UTC"}));
    assert_eq!(at_home.get("as_written"), None);
}

#[test]
fn days_until_answers_with_a_bare_number_or_words() {
    let fixture = Fixture::new();
    for (target, zone, number, words) in [
        ("2026-03-04", "UTC", "0", "Today"),
        ("2026-03-04", "Asia/Tokyo", "-1", "Yesterday"),
        ("2026-03-04T23:00Z", "Europe/Berlin", "1", "Tomorrow"),
        ("2026-03-11", "America/New_York", "7", "in 7 days"),
        ("1 March", "UTC", "362", "in 362 days"),
        ("next Christmas", "UTC", "296", "in 296 days"),
        ("0", "UTC", "-20516", "20516 days ago"),
    ] {
        let text = |formatted: bool| {
            let arguments =
                json!({"target_date": target, "timezone": zone, "format_result": formatted});
            fixture.call("days_until", arguments).unwrap().text.unwrap()
        };
        assert_eq!((text(false), text(true)), (number.to_owned(), format!("\"{words}\"")));
    }
    let answer = fixture.ok("days_until", json!({"target_date": "Easter", "timezone": "UTC"}));
    assert_has(&answer, &json!({"days": 32, "date": "2026-04-05", "weekday": "Sunday"}));
}

#[test]
fn refusals_name_their_code_and_field() {
    let fixture = Fixture::new();
    for (tool, arguments, code, field) in [
        ("parse_time", json!({"text": "soon"}), Code::UnparseableDate, "text"),
        ("parse_time", json!({"text": "03/04/2026"}), Code::InvalidDateFormat, "text"),
        ("parse_time", json!({"text": "25:00"}), Code::InvalidTimeFormat, "text"),
        (
            "parse_time",
            json!({"text": "now", "input_format": "L"}),
            Code::InvalidDateFormat,
            "text",
        ),
        (
            "parse_time",
            json!({"text": "now", "reference": "then"}),
            Code::UnparseableDate,
            "reference",
        ),
        (
            "parse_time",
            json!({"text": "now", "timezone": "Mars/Base"}),
            Code::InvalidTimezone,
            "timezone",
        ),
        (
            "parse_time",
            json!({"text": "now", "holiday_calendar": "XX"}),
            Code::InvalidArgument,
            "holiday_calendar",
        ),
        (
            "days_until",
            json!({"target_date": "2026-02-30"}),
            Code::InvalidDateFormat,
            "target_date",
        ),
        (
            "days_until",
            json!({"target_date": "now", "timezone": "Mars/Base"}),
            Code::InvalidTimezone,
            "timezone",
        ),
    ] {
        let error = fixture.err(tool, arguments);
        assert_eq!((error.code, error.field.as_deref()), (code, Some(field)), "{error:?}");
    }
}

#[test]
fn phrases_keep_their_day_and_count_by_the_calendar_of_the_call() {
    for (tool, mut arguments, expected) in [
        (
            "get_business_days",
            json!({"start_date": "2027-01-04", "end_date": "3 working days after 2027-01-04", "holiday_calendar": "DE-BY"}),
            json!({"end_date": "2027-01-08", "business_days": 4}),
        ),
        (
            "get_business_days",
            json!({"start_date": "today", "end_date": "2 working days after 2027-01-05 in Munich"}),
            json!({"end_date": "2027-01-08"}),
        ),
        (
            "calculate_business_hours",
            json!({"start_time": "first thing tomorrow", "end_time": "COB tomorrow", "business_hours": "08:00-20:00"}),
            json!({"total_business_hours": 12, "warnings": []}),
        ),
        (
            "format_time",
            json!({"time": "2027-01-05 in Tokyo", "custom_format": "date"}),
            json!({"formatted": "2027-01-04", "warnings": ["2027-01-05 there falls on 2027-01-04 in UTC"]}),
        ),
    ] {
        arguments["timezone"] = "UTC".into();
        assert_has(&Fixture::new().ok(tool, arguments), &expected);
    }
}
