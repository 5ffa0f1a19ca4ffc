use dayshift_api::Code;
use serde_json::json;

use crate::arithmetic::tests::answers;
use crate::testing::Fixture;

const IN_PARIS: &str =
    "DTSTART;TZID=Europe/Paris:20260321T090000\nRRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=2";

#[test]
#[rustfmt::skip]
fn each_kind_of_rule_gives_its_next_occurrences() {
    for (arguments, expected, warning) in [
        (
            json!({"pattern": "weekly", "day_of_week": 1, "time": "7:30", "timezone": "Australia/Perth"}),
            json!({
                "next": "2026-03-08T23:30:00.000Z", "unix": 1_773_012_600, "days_until": 5,
                "weekday": "Monday", "occurrences": ["2026-03-09T07:30:00.000+08:00"],
                "description": "Every week on Monday at 07:30 (Australia/Perth)",
            }),
            "",
        ),
        (
            json!({"pattern": "yearly", "month": 2, "day_of_month": -1, "start_from": "2020-01-01T03:00Z"}),
            json!({"occurrences": ["2020-02-29T12:00:00.000+09:00"], "days_until": 0}),
            "the default, Asia/Tokyo",
        ),
        (
            json!({"cron": "0 9 * * *", "start_from": "2026-06-01T10:00[Europe/Rome]"}),
            json!({"occurrences": ["2026-06-02T09:00:00.000+02:00"], "timezone": "Europe/Rome"}),
            "",
        ),
        (
            json!({"cron": "@daily", "time": "09:00", "timezone": "UTC"}),
            json!({"next": "2026-03-05T00:00:00.000Z"}),
            "time was ignored",
        ),
        (
            json!({"rrule": "FREQ=WEEKLY;BYDAY=TU", "time": "10:00", "timezone": "Europe/Berlin"}),
            json!({"occurrences": ["2026-03-10T10:00:00.000+01:00"]}),
            "the rule starts at 2026-03-04T10:00:00",
        ),
        (
            json!({"rrule": "FREQ=DAILY", "time": "02:30", "start_from": "2027-03-14 12:00",
                   "timezone": "America/New_York"}),
            json!({"occurrences": ["2027-03-15T02:30:00.000-04:00"]}),
            "the rule starts at 2027-03-14T02:30:00",
        ),
        (
            json!({"rrule": "DTSTART:20260101T080000Z\nRRULE:FREQ=DAILY", "time": "10:00"}),
            json!({"next": "2026-03-05T08:00:00.000Z"}),
            "time was ignored",
        ),
        (
            json!({"rrule": "FREQ=WEEKLY;INTERVAL=2", "start_from": "2027-01-05T10:00Z"}),
            json!({"next": "2027-01-19T10:00:00.000Z"}),
            "start_from is an occurrence too",
        ),
        (
            json!({"cron": "0 15 10 ? * 6L", "dialect": "quartz", "timezone": "UTC"}),
            json!({"next": "2026-03-27T10:15:00.000Z", "dialect": "quartz"}),
            "",
        ),
        (
            json!({"cron": "cron(0 9 * * ? *)"}),
            json!({"next": "2026-03-05T09:00:00.000Z", "dialect": "aws", "timezone": "UTC"}),
            "took UTC",
        ),
        (
            json!({"pattern": "daily", "dialect": "aws", "timezone": "UTC"}),
            json!({"weekday": "Thursday"}),
            "dialect was ignored",
        ),
        (
            json!({"rrule": IN_PARIS, "count": 2}),
            json!({
                "occurrences": ["2026-03-21T09:00:00.000+01:00", "2026-04-04T09:00:00.000+02:00"],
                "timezone": "Europe/Paris",
            }),
            "",
        ),
        (
            json!({"rrule": IN_PARIS.replace("Europe/Paris", "Romance Standard Time")}),
            json!({"next": "2026-03-21T08:00:00.000Z", "timezone": "Europe/Paris"}),
            "Romance Standard Time",
        ),
        (
            json!({"rrule": IN_PARIS, "count": 3, "timezone": "UTC"}),
            json!({"occurrences": ["2026-03-21T08:00:00.000Z", "2026-04-04T07:00:00.000Z"]}),
            "no occurrence after 2026-04-04",
        ),
        (
            json!({"rrule": IN_PARIS, "start_from": "2027-01-01T00:00Z"}),
            json!({"next": null, "unix": null, "days_until": null, "occurrences": []}),
            "no occurrence after 2027-01-01",
        ),
    ] {
        answers("next_occurrence", arguments, &expected, warning);
    }
}

#[test]
#[rustfmt::skip]
fn refusals_name_the_argument() {
    for (arguments, code, field) in [
        (json!({}), Code::InvalidRecurrencePattern, "pattern"),
        (json!({"cron": "@daily", "rrule": "FREQ=DAILY"}), Code::InvalidRecurrencePattern, "pattern"),
        (json!({"pattern": "often"}), Code::InvalidRecurrencePattern, "pattern"),
        (json!({"cron": "0 0 31 2 *"}), Code::InvalidRecurrencePattern, "cron"),
        (json!({"cron": "@daily", "dialect": "jenkins"}), Code::InvalidArgument, "dialect"),
        (json!({"rrule": "FREQ=OFTEN"}), Code::InvalidRecurrencePattern, "rrule"),
        (json!({"pattern": "weekly", "day_of_week": -1}), Code::InvalidDayOfWeek, "day_of_week"),
        (json!({"pattern": "monthly", "day_of_month": 0}), Code::InvalidDayOfMonth, "day_of_month"),
        (json!({"pattern": "yearly", "month": 0}), Code::InvalidRecurrencePattern, "month"),
        (json!({"pattern": "daily", "time": "9:75"}), Code::InvalidTimeFormat, "time"),
        (json!({"pattern": "daily", "start_from": "2026-02-31"}), Code::InvalidDateFormat, "start_from"),
        (json!({"pattern": "daily", "count": 1001}), Code::InvalidArgument, "count"),
    ] {
        let error = Fixture::new().err("next_occurrence", arguments);
        assert_eq!((error.code, error.field.as_deref()), (code, Some(field)), "{error:?}");
    }
}
