use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

pub(super) fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Whole seconds from 1973 to 2286, at an offset of whole quarters of an hour.
fn moments() -> impl Strategy<Value = ZonedDateTime> {
    (100_000_000..10_000_000_000_i64, -48..=56).prop_map(|(seconds, quarters)| {
        let zone = TimeZone::fixed(Offset::from_seconds(quarters * 900).unwrap());
        Timestamp::from_second(seconds).unwrap().to_zoned_datetime(zone)
    })
}

/// Runs of the words in the example files, which reach far deeper than random characters do.
fn jumbles(rows: &'static str) -> impl Strategy<Value = String> {
    let inputs = rows.lines().filter_map(|row| Some(row.split_once(" => ")?.0));
    let words: Vec<_> =
        inputs.flat_map(|input| input.split_inclusive([' ', '-', ':', '/'])).collect();
    let piece = (select(words), select(vec![" ", " ", " ", ""]));
    prop::collection::vec(piece, 1..6)
        .prop_map(|pieces| pieces.into_iter().flat_map(|(word, gap)| [word, gap]).collect())
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn what_is_printed_is_read_back(moment in moments()) {
        let zones = Zones::bundled();
        let reader = Reader::new(NOW.parse::<ZonedDateTime>().unwrap().with_time_zone(moment.time_zone().clone()), &zones);
        for (printed, format) in [
            ("%Y-%m-%dT%H:%M:%S%:z", "YYYY-MM-DDTHH:mm:ssZ"),
            ("%G-W%V-%uT%H%M%S%z", "GGGG-[W]WW-ETHHmmssZZ"),
            ("%Y-%j %T", "YYYY-DDDD HH:mm:ss"),
            ("%a, %d %b %Y %T %z", "ddd, DD MMM YYYY HH:mm:ss ZZ"),
            ("%a %b %-d %T %Y", "ddd MMM D HH:mm:ss YYYY"),
            ("%d/%b/%Y:%T %z", "DD/MMM/YYYY:HH:mm:ss ZZ"),
            ("%A, %B %-d, %Y at %-I:%M:%S %p", "dddd, LL [at] LTS"),
            ("%s", "X"),
        ] {
            let printed = moment.strftime(printed).to_string();
            let warnings = &mut Warnings::new();
            for reading in [reader.read(&printed, warnings), reader.read_format(&printed, format, warnings)] {
                prop_assert_eq!(reading.map(|found| found.moment.timestamp()), Ok(moment.timestamp()), "{}", printed);
            }
            prop_assert_eq!(warnings.as_slice(), [""; 0]);
        }
    }

    #[test]
    fn hours_are_elapsed_time_and_next_weekday_is_within_a_week(now in moments(), hours in 1..999_i64) {
        let zones = Zones::bundled();
        let now = now.with_time_zone(TimeZone::get("Europe/Berlin").unwrap());
        let reader = Reader::new(now.clone(), &zones);
        let read = |text: &str| reader.read(text, &mut Warnings::new()).unwrap().moment;
        let later = read(&format!("in {hours} hours"));
        prop_assert_eq!(now.duration_until(&later), SignedDuration::from_hours(hours));
        let next = read(&format!("next {}", text::weekday(later.weekday()))).date();
        prop_assert_eq!(next, now.date().nth_weekday(1, later.weekday()).unwrap());
    }
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn no_text_panics(
        input in prop_oneof![
            3 => jumbles(include_str!("english.txt")),
            2 => jumbles(include_str!("machine.txt")),
            4 => jumbles(include_str!("periods.txt")),
            1 => "\\PC{0,12}",
            1 => "[0-9TWZ:.,+@\\[\\] -]{0,28}",
        ],
        settings in select(vec!["", "future", "past dmy", "9999-12-30T12:00[UTC]", "-009999-01-03T00:00[UTC]"]),
    ) {
        answer(settings, &input);
        with_reader(settings, |reader| {
            let warnings = &mut Warnings::new();
            if let Ok(reading) = reader.read_period(&input, warnings) {
                assert!(reading.start() <= reading.end(), "{input:?}");
            }
            let _ = reader.read_deadline(&input, warnings);
        });
        let _ = clock_time(&input);
    }

    #[test]
    fn no_format_panics(input in "[0-9]{0,9}[ +é-]?[0-9]{0,9}", format in "[YGgyQMWwDdEeHhkmsSAZzXxLo\\\\\\[\\]é +-]{0,8}") {
        answer("", &format!("{input} AS {format}"));
    }
}
