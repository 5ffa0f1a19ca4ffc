use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::*;

const FREQUENCIES: &[&str] =
    &["SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"];
const PARTS: &[&str] = &[
    ";BYMONTH=1,3,11,12",
    ";BYWEEKNO=1,10,-1",
    ";BYYEARDAY=1,67,-1",
    ";BYMONTHDAY=1,8,-1",
    ";BYDAY=SU,TH",
    ";BYHOUR=1,2,23",
    ";BYMINUTE=0,45",
    ";BYSECOND=0,59",
    ";BYSETPOS=1,-2",
    ";WKST=FR",
    ";COUNT=25",
];
/// Starts shortly before clock changes, and at the turn of a year.
const STARTS: &[&str] = &[
    "America/New_York:20260308T015900",
    "America/New_York:20261101T005900",
    "Australia/Lord_Howe:20261004T014500",
    "America/Santiago:20260404T224500",
    "UTC:19691229T235900",
];
const PIECES: &[&str] = &[
    "DTSTART",
    "RRULE",
    "EXDATE",
    "RDATE",
    "FREQ=",
    "YEARLY",
    "DAILY",
    "BYDAY=",
    "UNTIL=",
    "TZID=",
    "BEGIN",
    "END",
    "99991231",
    "00000101",
    "T",
    "235959",
    "Z",
    ":",
    ";",
    ",",
    "\n",
    " ",
    " * ",
    "-",
    "/",
    "1",
    "53",
    "MO",
    "L",
    "W",
    "#",
    "\"",
    "(",
    "é",
    "@",
    "TZ=",
    "?",
    "~",
    "..",
    ")",
    "2027",
    "Mon",
    "99999999999999999999",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5545),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn skipping_ahead_equals_walking(
        start in select(STARTS),
        frequency in select(FREQUENCIES),
        interval in select(&[1, 2, 5, 11, 45][..]),
        parts in subsequence(PARTS, 0..4),
        skipped in 0..20_usize,
    ) {
        let rule = format!("FREQ={frequency};INTERVAL={interval}{}", parts.concat());
        let recurrence = parse(&format!("DTSTART;TZID={start}\n{rule}"));
        prop_assume!(recurrence.is_ok());
        let after = |moment, limit| {
            recurrence.as_ref().unwrap().after(moment, limit, &mut Warnings::new()).unwrap()
        };
        let walked = after(Timestamp::MIN, 30);
        prop_assert!(walked.is_sorted_by(|a, b| a < b));
        let skipped = skipped.min(walked.len() - 1);
        prop_assert_eq!(&after(walked[skipped].timestamp(), 29 - skipped), &walked[skipped + 1..]);
    }

    #[test]
    fn every_dialect_can_say_the_same_schedule(
        minute in 0..60,
        hours in subsequence((0..24).collect::<Vec<usize>>(), 1..5),
        months in subsequence((1..13).collect::<Vec<usize>>(), 1..13),
        weekdays in subsequence((0..7).collect::<Vec<usize>>(), 1..8),
        from in 0..4_000_000_000_i64,
    ) {
        let list = |values: &[usize], spell: fn(usize) -> String| {
            values.iter().copied().map(spell).collect::<Vec<_>>().join(",")
        };
        let hours = list(&hours, |hour| hour.to_string());
        let months = list(&months, |month| month.to_string());
        let from_zero = list(&weekdays, |day| day.to_string());
        let from_one = list(&weekdays, |day| (day + 1).to_string());
        let names = list(&weekdays, |day| "SunMonTueWedThuFriSat"[3 * day..][..3].to_owned());
        let runs = |line: String| {
            let read = parse(&format!("TZ=Asia/Kathmandu\n{line}")).unwrap();
            read.after(Timestamp::from_second(from).unwrap(), 12, &mut Warnings::new()).unwrap()
        };
        let unix = runs(format!("{minute} {hours} * {months} {from_zero}"));
        prop_assert_eq!(unix.len(), 12);
        for line in [
            format!("kubernetes: {minute} {hours} ? {months} {from_zero}"),
            format!("0 {minute} {hours} * {months} {from_zero}"),
            format!("0 {minute} {hours} ? {months} {names}"),
            format!("0 {minute} {hours} ? {months} {from_one} 1970-2199"),
            format!("cron({minute} {hours} ? {months} {from_one} *)"),
            format!("{names} *-{months}-* {hours}:{minute}"),
        ] {
            prop_assert_eq!(&runs(line.clone()), &unix, "{}", line);
        }
    }

    #[test]
    fn each_dialect_resumes_from_any_run_across_a_clock_change(
        start in select(STARTS),
        line in select(&[
            "*/20 * * * *", "k8s: */20 * * * *", "0 */20 * * * *", "0 */20 * * * ?",
            "cron(*/20 * * * ? *)", "*:0/20", "rate(20 minutes)",
        ][..]),
        skipped in 0..11_usize,
    ) {
        let (zone, wall) = start.split_once(':').unwrap();
        let start = moment(&format!("{wall}[{zone}]"));
        let read = Recurrence::parse(line, &start, &Zones::bundled(), &mut Warnings::new()).unwrap();
        let after = |from: &ZonedDateTime, limit| {
            read.after(from.timestamp(), limit, &mut Warnings::new()).unwrap()
        };
        let all = after(&start, 12);
        prop_assert!(all.is_sorted_by(|a, b| a < b));
        prop_assert_eq!(&after(&all[skipped], 11 - skipped), &all[skipped + 1..]);
    }

    #[test]
    fn no_text_panics(
        frame in select(&["", "FREQ=YEARLY;", "FREQ=DAILY\nDTSTART", "* * * * ", "0 0 ", "0 0 0 ? * ", "cron(", "@every ", "OnCalendar=", "*-"][..]),
        pieces in proptest::collection::vec(select(PIECES), 0..8),
        noise in proptest::collection::vec(any::<char>(), 0..2),
    ) {
        let text = format!("{frame}{}{}", pieces.concat(), String::from_iter(noise));
        match parse(&text) {
            Ok(recurrence) => {
                prop_assert!(!recurrence.describe().is_empty());
                prop_assert!(recurrence.after(Timestamp::UNIX_EPOCH, 3, &mut Warnings::new()).is_ok());
            }
            Err(error) => prop_assert!(!error.message().is_empty()),
        }
    }
}
