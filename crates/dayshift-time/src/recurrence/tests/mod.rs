mod calendars;
mod cron;
mod dialects;
mod properties;
mod rfc;
mod rrule;
mod simple;

use super::*;
use crate::text;

/// A Monday.
const NOW: &str = "2026-01-05T10:20:30[America/New_York]";

fn moment(text: &str) -> ZonedDateTime {
    text.parse().unwrap()
}

fn parse(text: &str) -> Result<Recurrence> {
    Recurrence::parse(text, &moment(NOW), &Zones::bundled(), &mut Warnings::new())
}

/// Checks that the occurrences after `from` start like the words of `expected`, and that there
/// are no more unless the last word is "…". Returns the warnings.
#[track_caller]
fn fires(text: &str, from: &str, expected: &str) -> String {
    let mut warnings = Warnings::new();
    let recurrence = Recurrence::parse(text, &moment(NOW), &Zones::bundled(), &mut warnings);
    let recurrence = recurrence.unwrap_or_else(|error| panic!("{text}: {error}"));
    let from = from
        .parse()
        .unwrap_or_else(|_| recurrence.zone.to_timestamp(from.parse().unwrap()).unwrap());
    let wanted: Vec<&str> = expected.trim_end_matches('…').split_whitespace().collect();
    let limit = wanted.len() + usize::from(!expected.ends_with('…'));
    let found = recurrence.after(from, limit, &mut warnings).unwrap();
    let cut = |(index, moment)| {
        let full = text::iso_seconds(moment);
        full[..wanted.get(index).map_or(full.len(), |word: &&str| word.len())].to_owned()
    };
    assert_eq!(found.iter().enumerate().map(cut).collect::<Vec<_>>(), wanted, "{text}");
    warnings.into_vec().join("\n")
}

#[track_caller]
fn refuses(text: &str, cause: &str) {
    let error = parse(text).expect_err(text);
    assert_eq!(error.kind(), ErrorKind::InvalidRecurrence, "{text}");
    assert!(error.message().contains(cause), "{text}: {error}");
    assert!(error.hint().is_some(), "{text}");
}

#[track_caller]
fn says(text: &str, words: &str) {
    let said = parse(text).unwrap().describe();
    assert_eq!(said.trim_end_matches(" (America/New_York)"), words);
}

#[test]
fn input_past_a_limit_is_refused() {
    let nine_rules = "RRULE:FREQ=DAILY\n".repeat(9);
    for text in ["*".repeat(MAX_TEXT + 1), nine_rules] {
        assert_eq!(parse(&text).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn a_search_gives_up_when_its_budget_is_spent() {
    let rule = parse("DTSTART:20000101T000000\nRRULE:FREQ=SECONDLY;COUNT=2000000000").unwrap();
    let error = rule.after(moment(NOW).timestamp(), 1, &mut Warnings::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn the_ends_of_time_end_a_schedule() {
    for text in ["* * * * *", "FREQ=WEEKLY", "FREQ=MONTHLY", "FREQ=YEARLY;BYWEEKNO=-1;BYDAY=SU"] {
        let rule = parse(text).unwrap();
        let warnings = &mut Warnings::new();
        assert!(rule.after(Timestamp::MAX, 5, warnings).unwrap().is_empty(), "{text}");
        assert_eq!(rule.after(Timestamp::MIN, 5, warnings).unwrap().len(), 5, "{text}");
        assert!(rule.after(Timestamp::MIN, 0, warnings).unwrap().is_empty(), "{text}");
    }
}

#[test]
fn the_words_name_the_zone_if_it_has_a_name() {
    let fixed = TimeZone::fixed(jiff::tz::offset(-3));
    let unnamed = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
    for (zone, ending) in [(TimeZone::UTC, " (UTC)"), (fixed, " (UTC-03:00)"), (unnamed, "")] {
        let start = moment(NOW).with_time_zone(zone);
        let rule = Recurrence::parse("@daily", &start, &Zones::bundled(), &mut Warnings::new());
        assert_eq!(rule.unwrap().describe(), format!("Every day at 00:00{ending}"));
    }
}
