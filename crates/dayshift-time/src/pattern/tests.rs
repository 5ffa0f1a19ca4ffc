use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::ErrorKind;

const MOMENT: &str = "2026-03-04T15:05:09.120456[America/New_York]";

fn formatted(moment: &str, pattern: &str) -> Result<(String, Vec<String>)> {
    let mut warnings = Warnings::new();
    let text = format(&moment.parse().unwrap(), pattern, &mut warnings)?;
    Ok((text, warnings.into_vec()))
}

/// `./dev differential date-fns --vectors` wrote the file with the real library.
#[test]
fn agrees_with_date_fns() {
    let rows: Vec<&str> = include_str!("date-fns.tsv").lines().collect();
    assert!(rows.len() > 200);
    for row in rows {
        let [millis, zone, pattern, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let instant = Timestamp::from_millisecond(millis.parse().unwrap()).unwrap();
        let moment = instant.to_zoned_datetime(TimeZone::get(zone).unwrap());
        let text = format(&moment, pattern, &mut Warnings::new());
        assert_eq!(text.as_deref().unwrap_or("(refused)"), expected, "{moment} {pattern}");
    }
}

#[test]
fn writes_what_the_vectors_cannot_hold() {
    for (moment, pattern, expected) in [
        (MOMENT, "", ""),
        (MOMENT, "ss.SSSSSS SSSSSSSSSSS", "09.120456 12045600000"),
        (MOMENT, "d\nM", "4\n3"),
        (MOMENT, "d% '100%'", "4% 100%"),
        (MOMENT, "%A %-d %B %Y, %I:%M %p %Z", "Wednesday 4 March 2026, 03:05 PM EST"),
        (MOMENT, "%FT%T%:z %j %G-W%V %s", "2026-03-04T15:05:09-05:00 063 2026-W10 1772654709"),
        (MOMENT, "%S.%f %L %3N 100%% %%f", "09.120456 120 120 100% %f"),
        (MOMENT, "%x %X o'clock", "03/04/26 15:05:09 o'clock"),
        ("2026-01-01T00:00[UTC]", "%f", "000000"),
        ("-000043-03-15T12:00[UTC]", "y G GGGG GGGGG uuuu", "44 BC Before Christ B -0043"),
        ("2026-01-01T00:00[+05:45]", "z zzzz", "GMT+5:45 GMT+05:45"),
        ("2026-01-01T00:00[Asia/Calcutta]", "zzzz", "India Standard Time"),
        ("2026-12-01T00:00[America/Vancouver]", "z xxx", "PDT -07:00"),
        ("2026-01-01T00:00[America/Vancouver]", "z xxx", "PST -08:00"),
    ] {
        assert_eq!(formatted(moment, pattern), Ok((expected.to_owned(), vec![])), "{pattern}");
    }
}

#[test]
fn a_refusal_shows_the_pattern_that_was_meant() {
    for (pattern, said) in [
        ("YYYY-MM-DD", "YYYY is the week-numbering year. Write \"yyyy-MM-dd\""),
        ("DD/MM/YY", "DD is the day of the year. Write \"dd/MM/yy\""),
        ("YYYY-MM-DD HH:MM:SS", "Write \"yyyy-MM-dd HH:mm:ss\""),
        ("YYYY-MM-DDTHH:mm:ss.SSZ", "Write \"yyyy-MM-dd'T'HH:mm:ss.SSXXX\""),
        ("dddd, MMMM Do [at] h:mm A", "A is no token. Write \"EEEE, MMMM do 'at' h:mm a\""),
        ("ddd D ZZ", "Write \"EEE d xx\""),
        ("h:mm on EEEE", "o is no token. Put words in single quotes"),
        ("%Y %J", "The strftime pattern \"%Y %J\" cannot be used"),
        ("%Y %", "%% for %"),
    ] {
        let error = formatted(MOMENT, pattern).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidDate);
        assert!(error.to_string().contains(said), "{error}");
    }
    assert_eq!(formatted(MOMENT, &"d".repeat(201)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_likely_mistake_is_followed_with_a_warning() {
    for (pattern, expected, warning) in [
        ("yyyy-mm-dd", "2026-05-04", "the month is MM"),
        ("MMMM Do", "March 63rd", "the day of the month is d or do"),
        ("dddd", "0004", "the weekday is EEE or EEEE"),
        ("Y-MM", "2026-03", "the year is yyyy"),
        ("ddTHH", "04177265470912015", "the letter is 'T'"),
    ] {
        let (text, warnings) = formatted(MOMENT, pattern).unwrap();
        assert_eq!(text, expected);
        assert!(warnings[0].ends_with(warning), "{warnings:?}");
    }
    for pattern in ["Y-ww", "yyyy-DDD", "mm:ss", "d HH:mm", "T"] {
        assert_eq!(formatted(MOMENT, pattern).unwrap().1, [""; 0], "{pattern}");
    }
}

#[test]
fn calendar_wording_counts_days_in_the_moments_zone() {
    // Still Wednesday the 4th in New York.
    let now = "2026-03-05T03:00Z".parse().unwrap();
    for (day, expected) in [
        ("02-25", "02/25/2026"),
        ("02-26", "last Thursday"),
        ("03-02", "last Monday"),
        ("03-03", "yesterday"),
        ("03-04", "today"),
        ("03-05", "tomorrow"),
        ("03-06", "Friday"),
        ("03-10", "Tuesday"),
        ("03-11", "03/11/2026"),
    ] {
        let moment = format!("2026-{day}T00:05[America/New_York]").parse().unwrap();
        assert_eq!(calendar(&moment, now), format!("{expected} at 12:05 AM"));
    }
}

#[test]
fn distance_rounds_to_one_unit() {
    const DAY: i64 = 86_400;
    for (seconds, expected) in [
        (0, "now"),
        (-1, "1 second ago"),
        (59, "in 59 seconds"),
        (89, "in 1 minute"),
        (3590, "in 1 hour"),
        (-3 * 3600, "3 hours ago"),
        (DAY - 60, "in 1 day"),
        (-29 * DAY, "29 days ago"),
        (30 * DAY, "in 1 month"),
        (340 * DAY, "in 11 months"),
        (-360 * DAY, "1 year ago"),
        (3652 * DAY, "in 10 years"),
    ] {
        let now = Timestamp::UNIX_EPOCH;
        assert_eq!(distance(now + SignedDuration::from_secs(seconds), now), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_pattern_panics(
        pattern in r"([GyYRuQMwIdDEeabBhkSXOztTPpo']{1,3}|%[-_^#:.]?[0-9]{0,3}[a-zA-Z]|\PC){0,6}",
        instant in prop_oneof![Just(Timestamp::MIN), Just(Timestamp::MAX), Just(Timestamp::UNIX_EPOCH)],
    ) {
        let moment = instant.to_zoned_datetime(TimeZone::get("Asia/Kathmandu").unwrap());
        if let Err(error) = format(&moment, &pattern, &mut Warnings::new()) {
            prop_assert!(error.hint().is_some());
        }
        prop_assert!(calendar(&moment, Timestamp::MAX).contains(" at "));
        prop_assert!(!distance(instant, Timestamp::MIN).ends_with("ago"));
    }
}

#[test]
fn a_name_stands_for_its_pattern() {
    let moment = "2026-03-04T15:05:09[America/New_York]".parse().unwrap();
    for (name, expected) in [
        ("ISO 8601", "2026-03-04T15:05:09.000-05:00"),
        ("rfc-2822", "Wed, 04 Mar 2026 15:05:09 -0500"),
        ("unix", "1772654709"),
        ("date", "2026-03-04"),
        ("datetime", "2026-03-04 15:05:09"),
        ("time", "15:05:09"),
        ("24h", "15:05"),
        ("12-hour", "3:05 PM"),
    ] {
        assert_eq!(format(&moment, name, &mut Warnings::new()).unwrap(), expected);
    }
}
