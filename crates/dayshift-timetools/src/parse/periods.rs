//! Tests of periods in the arguments of the tools. It is Wednesday 4 March 2026.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::Fixture;

fn call(tool: &str, mut arguments: Value) -> Value {
    arguments["timezone"] = "UTC".into();
    Fixture::new().ok(tool, arguments)
}

#[test]
fn parse_time_gives_both_edges_in_the_zone_of_its_answer() {
    for (text, expected) in [
        ("Q3", json!({"start": "2026-07-01T00:00:00.000Z", "end": "2026-10-01T00:00:00.000Z"})),
        (
            "next week",
            json!({"date": "2026-03-11", "start": "2026-03-09T00:00:00.000Z", "warnings": []}),
        ),
        (
            "2-3pm Berlin",
            json!({"start": "2026-03-04T13:00:00.000Z", "end": "2026-03-04T14:00:00.000Z"}),
        ),
        ("tomorrow in Tokyo", json!({"end": "2026-03-07T00:00:00.000+09:00"})),
    ] {
        assert_has(&call("parse_time", json!({"text": text})), &expected);
    }
    let moment = call("parse_time", json!({"text": "3pm"}));
    assert_eq!((moment.get("start"), moment.get("end")), (None, None));
}

#[test]
fn a_period_gives_its_first_and_its_last_day() {
    for (start, end, first, last) in [
        ("Q3 2027", "Q3 2027", "2027-07-01", "2027-09-30"),
        ("last month", "this month", "2026-02-01", "2026-03-31"),
        ("today", "next week", "2026-03-04", "2026-03-15"),
        ("1 Sep", "31 Oct", "2026-09-01", "2026-10-31"),
        ("1 Sep", "31 Oct 2030", "2030-09-01", "2030-10-31"),
        ("20 Dec 2030", "5 Jan", "2030-12-20", "2031-01-05"),
        ("2020-01-01", "Christmas", "2020-01-01", "2026-12-25"),
        ("Thursday", "Wednesday", "2026-03-05", "2026-03-11"),
        ("Monday", "today", "2026-03-02", "2026-03-04"),
        ("3-15 April", "3-15 April", "2026-04-03", "2026-04-15"),
        ("last 7 days", "now", "2026-02-25", "2026-03-04"),
        ("Q3 2027", "Q1 2027", "2027-01-01", "2027-09-30"),
    ] {
        let answer = call("get_business_days", json!({"start_date": start, "end_date": end}));
        assert_has(&answer, &json!({"start_date": first, "end_date": last}));
    }
}

#[test]
fn two_times_are_read_together() {
    for (start, end, hours) in [
        ("10pm", "6am", 8),
        ("tomorrow 9am", "5pm", 8),
        ("2027-01-04T22:00", "06:00", 8),
        ("9am", "5pm tomorrow", 32),
        ("9am", "9am", 0),
        ("start of last month", "end of last month", 28 * 24),
        ("end of January", "end of February", 28 * 24),
        ("February", "February", 28 * 24),
        ("now-7d/d", "now/d", 8 * 24),
        ("1 Sep", "31 Oct", 61 * 24),
        ("1 Sep", "31 Oct 2030", 61 * 24),
        ("1 Sep", "1 Nov", 61 * 24),
        ("1 Sep", "8 Sep", 7 * 24),
        ("1 Sep 2030", "31 Oct 2030", 60 * 24),
        ("2030-09-01", "2030-10-31", 60 * 24),
        ("2026-03-05", "2026-03-01", -4 * 24),
        ("10 March", "5 March", -5 * 24),
    ] {
        let answer = call("calculate_duration", json!({"start_time": start, "end_time": end}));
        assert_eq!(answer["hours"], hours, "{start} to {end}");
    }
    for (start, end, hours) in [("next week", "next week", 40), ("tomorrow", "tomorrow", 8)] {
        let answer =
            call("calculate_business_hours", json!({"start_time": start, "end_time": end}));
        assert_eq!(answer["total_business_hours"], hours, "{start}");
    }
    for (start, end, field) in [("soon", "now", "start_time"), ("now", "soon", "end_time")] {
        let error =
            Fixture::new().err("calculate_duration", json!({"start_time": start, "end_time": end}));
        assert_eq!(error.field.as_deref(), Some(field));
    }
}

#[test]
fn both_ends_of_a_session_are_of_one_market() {
    for (text, start, end) in [
        ("LSE open to the close", "04T08:00", "04T16:30"),
        ("market open to LSE close", "04T08:00", "04T16:30"),
        ("Tokyo open to close on Friday", "06T00:00", "06T06:30"),
        ("between market open and close on Thursday", "05T14:30", "05T21:00"),
        ("Friday NYSE close to open", "06T21:00", "09T13:30"),
        ("LSE open to NYSE close", "04T08:00", "04T21:00"),
        ("NYSE open to market close in London", "04T14:30", "04T16:30"),
    ] {
        let answer = call("parse_time", json!({"text": text, "timezone": "UTC"}));
        let [start, end] = [start, end].map(|it| format!("2026-03-{it}:00.000Z"));
        assert_eq!([&answer["start"], &answer["end"]], [&json!(start), &json!(end)], "{text}");
    }
    let ends = json!({"start_time": "2027-03-05 LSE open", "end_time": "market close"});
    assert_eq!(call("calculate_duration", ends)["hours"], 8.5);
}

#[test]
fn a_meeting_is_searched_for_in_all_of_a_period() {
    for (mut arguments, count, first) in [
        (json!({"start_time": "next week"}), 5, "2026-03-09T09:00"),
        (json!({"start_time": "this week"}), 3, "2026-03-04T15:45"),
        (json!({"start_time": "tomorrow afternoon"}), 1, "2026-03-05T12:00"),
        (json!({"end_time": "next week"}), 8, "2026-03-04T15:45"),
        (json!({"start_time": "tomorrow 2pm", "end_time": "4pm"}), 1, "2026-03-05T14:00"),
        (json!({"start_time": "tomorrow 2pm", "end_time": "tomorrow 2pm"}), 2, "2026-03-05T14:00"),
    ] {
        arguments["participants"] = json!(["UTC"]);
        let answer = call("find_meeting_times", arguments);
        assert_eq!(answer["windows"].as_array().unwrap().len(), count, "{answer}");
        assert!(answer["windows"][0]["start"].as_str().unwrap().starts_with(first), "{answer}");
    }
}

#[test]
fn a_period_of_holidays_is_off_on_each_day() {
    let december =
        |off| json!({"start_date": "Dec 2026", "end_date": "Dec 2026", "holidays": [off]});
    assert_eq!(call("get_business_days", december("24-31 December 2026"))["business_days"], 17);
    let error = Fixture::new().err("get_business_days", december("2020 to 2030"));
    assert_eq!((error.code, error.field.as_deref()), (Code::LimitExceeded, Some("holidays")));
}

#[test]
fn a_tool_that_takes_one_moment_says_which_it_took() {
    let answer = call("add_time", json!({"time": "3-5pm", "duration": "1 hour"}));
    let warning = "The text names a whole period: took its start, 2026-03-04T15:00:00+00:00";
    assert_has(&answer, &json!({"result": "2026-03-04T16:00:00.000Z", "warnings": [warning]}));
}
