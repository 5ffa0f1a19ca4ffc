//! Seeded properties of periods, in zones whose clocks change in every known way.

use jiff::{SignedDuration, Timestamp, ToSpan};
use proptest::prelude::*;
use proptest::sample::select;

use super::properties::config;
use super::*;

/// With changes at midnight, of half an hour, of two hours and of a whole day.
const ZONES: [&str; 8] = [
    "America/New_York",
    "Europe/Berlin",
    "America/Santiago",
    "America/Havana",
    "Asia/Beirut",
    "Australia/Lord_Howe",
    "Antarctica/Troll",
    "Pacific/Apia",
];

/// Moments from 2006 to 2036, within two days of a clock change or anywhere.
fn moments() -> impl Strategy<Value = ZonedDateTime> {
    let near = prop::option::weighted(0.7, -48 * 3600..48 * 3600_i64);
    (select(&ZONES[..]), 1_140_000_000..2_100_000_000_i64, near).prop_map(|(zone, second, near)| {
        let moment = Timestamp::from_second(second).unwrap().in_tz(zone).unwrap();
        let change = moment.time_zone().preceding(moment.timestamp()).next();
        match change.zip(near) {
            Some((change, near)) => {
                (change.timestamp() + SignedDuration::from_secs(near)).in_tz(zone).unwrap()
            }
            None => moment,
        }
    })
}

#[track_caller]
fn period(now: &ZonedDateTime, text: &str) -> (Timestamp, Timestamp) {
    let zones = Zones::bundled();
    let reading = Reader::new(now.clone(), &zones).read_period(text, &mut Warnings::new());
    let period = reading.unwrap().period.unwrap();
    (period.start.timestamp(), period.end.timestamp())
}

/// Asserts that `texts` follow each other with no gap, and gives all that they cover.
#[track_caller]
fn tiled(now: &ZonedDateTime, texts: &[impl AsRef<str>]) -> (Timestamp, Timestamp) {
    let periods: Vec<_> = texts.iter().map(|text| period(now, text.as_ref())).collect();
    for (pair, text) in periods.windows(2).zip(texts) {
        assert_eq!(pair[0].1, pair[1].0, "after {:?} at {now}", text.as_ref());
    }
    (periods[0].0, periods[periods.len() - 1].1)
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn adjacent_periods_tile_around_now(now in moments()) {
        tiled(&now, &["yesterday", "today", "tomorrow"]);
        for unit in ["day", "week", "month", "quarter", "half", "year", "decade"] {
            let present = format!("this {unit}");
            tiled(&now, &[format!("last {unit}"), present.clone(), format!("next {unit}")]);
            let (start, end) = period(&now, &present);
            prop_assert!((start..end).contains(&now.timestamp()), "{} at {}", present, now);
            let halves = [format!("{present} so far"), format!("the rest of {present}")];
            prop_assert_eq!(tiled(&now, &halves), (start, end));
        }
        tiled(&now, &["last 3 full months", "this month", "next 2 full months"]);
        tiled(&now, &["last 7 days", "next 36 hours"]);
    }

    #[test]
    fn the_parts_of_a_period_add_up_to_it(now in moments()) {
        let year = now.year();
        let of_year = |parts: &[&str]| Vec::from_iter(parts.iter().map(|it| format!("{it} {year}")));
        for parts in [&text::MONTHS[..], &["Q1", "Q2", "Q3", "Q4"], &["H1", "H2"], &["early", "mid", "late"]] {
            prop_assert_eq!(tiled(&now, &of_year(parts)), period(&now, "this year"));
        }
        let month = now.strftime("%B %Y");
        for parts in [&["early", "mid", "late"][..], &["first half of", "second half of"]] {
            let parts = Vec::from_iter(parts.iter().map(|it| format!("{it} {month}")));
            prop_assert_eq!(tiled(&now, &parts), period(&now, "this month"));
        }
        let days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].map(|it| format!("{it} this week"));
        prop_assert_eq!(tiled(&now, &days), period(&now, "this week"));
    }

    #[test]
    fn every_spelling_of_a_period_gives_the_same_one(now in moments(), days in 2..300_i64) {
        let first = now.date();
        let last = first + days.days();
        let expected = (period(&now, "today").0, period(&now, &last.to_string()).1);
        for text in [
            format!("{first}/{last}"),
            format!("{first}..{last}"),
            format!("today through {last}"),
            format!("between {} and {}", first.strftime("%-d %b"), last.strftime("%-d %b %Y")),
            format!("{}-{}", first.strftime("%B %-d, %Y"), last.strftime("%B %-d, %Y")),
            format!("now/d to now+{days}d/d"),
        ] {
            prop_assert_eq!(period(&now, &text), expected, "{} at {}", text, now);
        }
        for (math, words) in [("now/w", "this week"), ("now-1M/M", "last month"), ("now/y", "this year")] {
            prop_assert_eq!(period(&now, math), period(&now, words));
        }
        let (start, end) = period(&now, &format!("the past {days} hours"));
        prop_assert_eq!((start.duration_until(end), end), (SignedDuration::from_hours(days), now.timestamp()));
    }

    #[test]
    fn a_preference_lands_on_its_side_of_now(now in moments(), hour in 0..24, minute in 0..60) {
        let zones = Zones::bundled();
        for day in ["", "%A", "the %-d at", "%-d %B"] {
            let text = format!("{} {hour:02}:{minute:02}", now.strftime(day));
            let read = |prefer| {
                let reader = Reader::new(now.clone(), &zones).prefer(prefer);
                reader.read(&text, &mut Warnings::new()).unwrap().moment
            };
            prop_assert!(read(Prefer::Future) >= now, "{} at {}", text, now);
            prop_assert!(read(Prefer::Past) <= now, "{} at {}", text, now);
        }
    }
}
