//! The readers of `dayshift-time`. A line after the text chooses the present moment.

use std::sync::LazyLock;

use dayshift_time::arithmetic::{Amount, Unit};
use dayshift_time::business::{Hours, WorkingCalendar};
use dayshift_time::jiff::ZonedDateTime;
use dayshift_time::phrase::{DateOrder, Prefer, Reader, clock_time};
use dayshift_time::recurrence::{CronOptions, Dialect, Recurrence};
use dayshift_time::zone::Zones;
use dayshift_time::{Result, Warnings, holiday, pattern, text};

use super::{choose, lines};

pub(super) static ZONES: LazyLock<Zones> = LazyLock::new(Zones::bundled);

/// An ordinary moment, then some beside clock changes and the calendar's ends.
pub(super) fn now(choice: &str) -> &'static ZonedDateTime {
    static MOMENTS: LazyLock<[ZonedDateTime; 9]> = LazyLock::new(|| {
        [
            "2026-03-11T10:30[UTC]",
            "2026-03-07T02:30[America/New_York]",
            "2026-10-25T02:30:00.5+01:00[Europe/Berlin]",
            "2026-10-03T02:15[Australia/Lord_Howe]",
            "2011-12-29T23:59:59[Pacific/Apia]",
            "2024-02-29T00:30[America/Havana]",
            "1970-01-01T00:00[Africa/Monrovia]",
            "9999-12-29T12:00[Pacific/Kiritimati]",
            "-009999-01-04T12:00[Etc/GMT+12]",
        ]
        .map(|moment| moment.parse().unwrap())
    });
    choose(choice, &*MOMENTS)
}

/// What `read` gives, unless it refuses. Nothing that it says may drive a terminal.
#[track_caller]
fn attempt<T>(read: impl FnOnce(&mut Warnings) -> Result<T>) -> Option<T> {
    let mut warnings = Warnings::new();
    let outcome = read(&mut warnings);
    let mut said = warnings.into_vec();
    if let Err(error) = &outcome {
        said.extend([error.message(), error.hint().unwrap_or_default()].map(str::to_owned));
    }
    assert!(!said.iter().any(|it| it.contains(char::is_control) || it.len() > 2000), "{said:?}");
    outcome.ok()
}

pub(super) fn phrase(input: &[u8]) {
    let [phrase, moment, manner] = lines(input);
    let plain = Reader::new(now(&moment).clone(), &ZONES);
    let reader = match choose(&manner, &[0, 1, 2]) {
        0 => plain.clone(),
        1 => plain.clone().date_order(DateOrder::Dmy).prefer(Prefer::Past),
        _ => plain.clone().date_order(DateOrder::Mdy).prefer(Prefer::Future),
    };
    attempt(|_| clock_time(&phrase));
    attempt(|warnings| reader.read_deadline(&phrase, warnings));
    if let Some((first, last)) = phrase.split_once(" to ") {
        attempt(|warnings| reader.together(reader.end(first)?, reader.end(last)?, warnings));
    }
    let Some(reading) = attempt(|warnings| reader.read(&phrase, warnings)) else { return };
    assert!(reading.start() <= reading.end(), "{phrase:?}");
    let written = text::iso_seconds(&reading.moment);
    let again = attempt(|warnings| plain.read(&written, warnings));
    let again = again.map(|reading| text::iso_seconds(&reading.moment));
    assert_eq!(again, Some(written), "{phrase:?}");
}

pub(super) fn pattern(input: &[u8]) {
    let [pattern, date, moment] = lines(input);
    attempt(|warnings| pattern::format(now(&moment), &pattern, warnings));
    let reader = Reader::new(now(&moment).clone(), &ZONES);
    attempt(|warnings| reader.read_format(&date, &pattern, warnings));
}

pub(super) fn duration(input: &[u8]) {
    let [length, moment] = lines(input);
    let start = now(&moment);
    let mut calendar = WorkingCalendar::default();
    attempt(|_| length.parse::<Unit>());
    let mut amount = attempt(|warnings| Amount::parse(&length, warnings));
    if let Some(hours) = attempt(|warnings| Hours::parse(&length, warnings)) {
        let shown = hours.to_string();
        let again = attempt(|warnings| Hours::parse(&shown, warnings));
        assert_eq!(again.map(|hours| hours.to_string()), Some(shown), "{length:?}");
        calendar = calendar.hours(&hours);
        amount = attempt(|warnings| Amount::parse("50 business hours", warnings));
    }
    for amount in amount.into_iter().flat_map(|amount| [amount, -amount]) {
        attempt(|warnings| amount.add_to(start, &calendar, warnings));
    }
}

pub(super) fn zone(input: &[u8]) {
    let [name] = lines(input);
    let at = now("").timestamp();
    // A refusal looks through every place for a suggestion, so only a few unknown names go on.
    let is_known = ZONES.find(&name, &mut Warnings::new()).is_some();
    if !is_known && *choose(&name, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) != 0 {
        return;
    }
    if let Some(zone) = attempt(|warnings| ZONES.resolve(&name, warnings)) {
        let again = attempt(|warnings| ZONES.resolve(zone.name(), warnings));
        let offset = zone.rules().to_offset(at);
        assert_eq!(again.map(|zone| zone.rules().to_offset(at)), Some(offset), "{name:?}");
    }
    if let Some(listing) = attempt(|warnings| holiday::find(&name, warnings)) {
        let again = attempt(|warnings| holiday::find(listing.code(), warnings));
        assert_eq!(again.map(|listing| listing.code()), Some(listing.code()), "{name:?}");
    }
}

pub(super) fn recurrence(input: &[u8]) {
    let [moment, rule] = lines(input);
    let start = now(&moment);
    if let Some(schedule) = attempt(|warnings| Recurrence::parse(&rule, start, &ZONES, warnings)) {
        follow(&schedule, start, &rule);
    }
    for dialect in Dialect::ALL {
        let options = CronOptions { dialect: Some(dialect), is_zone_assumed: rule.len() % 2 == 0 };
        let read = attempt(|warnings| Recurrence::cron(&rule, start, options, &ZONES, warnings));
        if let Some(schedule) = read {
            assert_eq!(schedule.dialect(), Some(dialect), "{rule:?}");
            follow(&schedule, start, &rule);
        }
    }
}

fn follow(schedule: &Recurrence, start: &ZonedDateTime, rule: &str) {
    assert!(!schedule.describe().is_empty());
    let after = |moment: &ZonedDateTime, count| {
        attempt(|warnings| schedule.after(moment.timestamp(), count, warnings))
    };
    let Some(all) = after(start, 8) else { return };
    assert!(all.len() <= 8 && [start].into_iter().chain(&all).is_sorted_by(|a, b| a < b));
    // Going on from any occurrence gives the same ones as asking for all at once.
    let middle = all.len() / 2;
    if let Some(rest) = all.get(middle).and_then(|from| after(from, 7 - middle)) {
        assert_eq!(rest, all[middle + 1..], "{rule:?} from {start}");
    }
}
