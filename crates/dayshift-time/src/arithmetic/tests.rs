use jiff::{Timestamp, ZonedDateTime};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::business::WorkingCalendar;
use crate::{ErrorKind, Result, Warnings, text};

fn in_new_york(wall: &str) -> ZonedDateTime {
    format!("{wall}[America/New_York]").parse().unwrap()
}

fn add(start: &ZonedDateTime, duration: &str) -> Result<(ZonedDateTime, String)> {
    let mut warnings = Warnings::new();
    let amount = Amount::parse(duration, &mut warnings)?;
    let end = amount.add_to(start, &WorkingCalendar::default(), &mut warnings)?;
    Ok((end.moment, warnings.into_vec().join("\n")))
}

#[test]
#[rustfmt::skip]
fn amounts_are_added_in_the_zone() {
    for (start, duration, expected, warning) in [
        ("2026-03-07T12:00", "1 day", "2026-03-08T12:00:00.000-04:00", ""),
        ("2026-03-07T12:00", "24 hours", "2026-03-08T13:00:00.000-04:00", ""),
        ("2026-03-07T02:30", "1d", "2026-03-08T03:30:00.000-04:00", "is skipped"),
        ("2026-02-08T02:30", "1 month 1 day", "2026-03-09T02:30:00.000-04:00", ""),
        ("2026-10-25T01:30", "1 week", "2026-11-01T01:30:00.000-04:00", "happens twice"),
        ("2026-11-01T01:30-05:00", "0 days 10 min", "2026-11-01T01:40:00.000-05:00", ""),
        ("2026-01-31T12:00", "1 month", "2026-02-28T12:00:00.000-05:00", "February 2026 has no day 31"),
        ("2024-02-29T12:00", "1 year 1 month", "2025-03-29T12:00:00.000-04:00", ""),
        ("2026-01-15T12:00", "-2 quarters", "2025-07-15T12:00:00.000-04:00", ""),
        ("2026-01-15T12:00", "1.5 years", "2027-07-15T12:00:00.000-04:00", ""),
        ("2026-01-15T12:00", "0.3333333333333333 years", "2026-05-15T12:00:00.000-04:00", ""),
        ("2026-01-15T12:00", "1.5 months", "2026-03-01T12:00:00.000-05:00", "the 28 days from 2026-02-15"),
        ("2026-01-15T12:00", "-0.5 months", "2025-12-31T00:00:00.000-05:00", "the 31 days from 2026-01-15"),
        ("2026-01-15T12:00", "-1.9 days", "2026-01-13T14:24:00.000-05:00", ""),
        ("2026-01-15T12:00", "1.5 weeks", "2026-01-26T00:00:00.000-05:00", ""),
        ("2026-03-07T12:00", "1.5 days", "2026-03-09T00:00:00.000-04:00", ""),
        ("2026-01-15T12:00", "1:30", "2026-01-15T13:30:00.000-05:00", "as hours and minutes"),
        ("2026-01-15T12:00", "-1 day, 23:00:00", "2026-01-15T11:00:00.000-05:00", "does not cover"),
        ("2026-01-15T12:00", "1.1 hours 5 ms", "2026-01-15T13:06:00.005-05:00", ""),
        ("2026-01-15T12:00", "0.0016 s", "2026-01-15T12:00:00.002-05:00", "rounded to whole milliseconds: 2"),
        ("2026-01-16T12:00", "1 business day", "2026-01-19T12:00:00.000-05:00", ""),
        ("2026-01-16T16:00", "1.5 working hours", "2026-01-19T09:30:00.000-05:00", ""),
        ("2026-01-19T09:15", "-1 workday 30 business_minutes", "2026-01-15T16:45:00.000-05:00", ""),
    ] {
        let (end, warnings) = add(&in_new_york(start), duration).unwrap();
        assert_eq!(text::iso_millis(&end), expected, "{duration}");
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
}

#[test]
fn spellings_agree() {
    let parse = |text: &str| Amount::parse(text, &mut Warnings::new()).expect(text);
    for spellings in [
        &["90 minutes", "1h30m", "1H30M", "an hour and 30 mins", "PT1.5H", "pt1,5h", "+ 5400 secs"]
            [..],
        &["-2 days 2 hours", "-2d -2h", "−2 Days, 2 hrs", "-P2DT2H", "P-2DT-2H"],
        &["1h30m", "01:30:00", "+1:30:00.000"],
        &["-2d 3h 4m 5.5s", "-2.03:04:05.5", "-2-03:04:05.5", "-2 days -03:04:05.5"],
        &["1.5 days", "P1.5D", "1 day, 12:00:00"],
        &["1d -2h", "-2h +1d", "P1DT-2H"],
        &["P1Y2M3W4DT5H6M7.008S", "a year 2 mo 3 wks 4 d 5 h 6 m 7 s 8 millis"],
        &["2 bd 3 bh", "2 Business Days 3 work-hours"],
    ] {
        assert!(spellings.iter().all(|text| parse(text) == parse(spellings[0])), "{spellings:?}");
    }
    assert_eq!(-parse("1q 1d 1bd 1bh 1s"), parse("-3mo 1d 1bd 1bh 1s"));
    assert_eq!(Amount::new(2.0, Unit::Weeks, &mut Warnings::new()), Ok(parse("14 days")));
    assert_eq!(["1bd", "1bh", "1d"].map(|text| parse(text).is_working_time()), [true, true, false]);
}

#[test]
fn what_cannot_be_added_is_refused() {
    let long = "1s".repeat(101);
    for (kind, durations) in [
        (ErrorKind::InvalidUnit, &["2 parsecs", "3M", "1 business week", "2 working"][..]),
        (ErrorKind::InvalidArgument, &["", "5", "1,000 days", "2 days ago", "1.2.3 h", "soon"]),
        (ErrorKind::InvalidArgument, &["P", "PT", "P1H", "P1D2Y", "PT1e3S", "PxD"]),
        (
            ErrorKind::InvalidArgument,
            &["1:60", "1:5", "1:30.5", "1:00:00:00", ":30", "x.1:30", "1.5 bd"],
        ),
        (ErrorKind::Overflow, &["8000 years", "99999999 days", "99999999 h", "9999999999999999 s"]),
        (ErrorKind::LimitExceeded, &[&long]),
    ] {
        for duration in durations {
            let error = add(&in_new_york("2026-01-15"), duration).expect_err(duration);
            assert_eq!(error.kind(), kind, "{duration}");
        }
    }
    assert!(Amount::new(f64::NAN, Unit::Days, &mut Warnings::new()).is_err());
}

fn between(start: &str, end: &str) -> Difference {
    Difference::between(&in_new_york(start), in_new_york(end).timestamp()).unwrap()
}

#[test]
#[rustfmt::skip]
fn differences_are_spelt_as_elapsed_and_as_calendar_time() {
    for (start, end, elapsed, calendar) in [
        ("2026-01-01", "2026-01-01", "0 seconds", "0 seconds"),
        ("2026-01-01", "2026-01-02T01:02:03.9", "1 day 1 hour 2 minutes 3 seconds", "1 day 1 hour 2 minutes 3 seconds"),
        ("2026-03-08", "2026-03-09", "23 hours", "1 day"),
        ("2026-02-20T06:00", "2024-12-15", "-432 days 6 hours", "-1 year 2 months 5 days 6 hours"),
        ("2026-01-01T00:00:00.2505", "2026-01-01", "-250 milliseconds", "-250 milliseconds"),
    ] {
        let difference = between(start, end);
        assert_eq!((&*difference.words(), &*difference.calendar_words()), (elapsed, calendar));
    }
}

#[test]
fn differences_are_totalled_in_one_unit() {
    for (end, unit, expected) in [
        ("2026-01-01", Unit::Hours, "0 hours"),
        ("2026-01-02T12:00", Unit::Hours, "36 hours"),
        ("2026-01-02T12:00", Unit::Days, "1.5 days"),
        ("2025-12-18", Unit::Weeks, "-2 weeks"),
        ("2026-02-15", Unit::Months, "1.5 months"),
        ("2028-07-01", Unit::Years, "2.5 years"),
        ("2026-01-01T00:00:00.027", Unit::Days, "3.125e-7 days"),
    ] {
        assert_eq!(between("2026-01-01", end).words_in(unit).unwrap(), expected);
    }
    let error = between("2026-01-01", "2026-02-01").words_in(Unit::BusinessDays).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidUnit);
}

const ZONES: &[&str] = &["America/New_York", "Australia/Lord_Howe", "America/Santiago", "UTC"];
const PIECES: &[&str] =
    &["P", "T", "1", "99999", ".", ",", "-", " ", "Y", "M", "d", "h", "work", "and ", "a ", "é"];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(8601),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn adding_a_difference_gives_the_end(
        zone in select(ZONES),
        start in 1_500_000_000..1_900_000_000_i64,
        end in 1_500_000_000..1_900_000_000_i64,
    ) {
        let start = Timestamp::from_second(start).unwrap().in_tz(zone).unwrap();
        let end = Timestamp::from_second(end).unwrap();
        let difference = Difference::between(&start, end).unwrap();
        let millis = format!("{} ms", difference.milliseconds());
        for duration in [difference.calendar().to_string(), difference.calendar_words(), millis] {
            prop_assert_eq!(add(&start, &duration).unwrap().0.timestamp(), end, "{}", duration);
        }
    }

    #[test]
    fn no_text_panics(pieces in proptest::collection::vec(select(PIECES), 0..7)) {
        if let Err(error) = add(&in_new_york("2026-01-31"), &pieces.concat()) {
            prop_assert!(!error.message().is_empty());
        }
    }
}

#[test]
fn reads_durations_in_words() {
    let read = |text| Amount::parse(text, &mut Warnings::new());
    for (words, digits) in [
        ("two weeks", "14d"),
        ("an hour and a half", "90min"),
        ("-half an hour", "-30min"),
        ("a fortnight", "2w"),
        ("one year and three working days", "12mo 3bd"),
        ("sixteen business hours", "16bh"),
    ] {
        assert_eq!(read(words).unwrap(), read(digits).unwrap(), "{words}");
    }
    for unclear in ["half a month", "three weekdays", "two weeks ago"] {
        assert!(read(unclear).is_err(), "{unclear}");
    }
}
