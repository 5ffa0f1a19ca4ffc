//! A meeting's day as a strip for each person, above the times on offer.

use std::ops::Range;

use dayshift_api::time::{MeetingTime, MeetingTimes};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::table;

/// A cell is half an hour.
const CELLS: i32 = 48;

pub(super) fn render(result: &Value) -> Option<String> {
    let found: MeetingTimes = serde_json::from_value(result.clone()).ok()?;
    let (times, heading) = match found.windows.is_empty() {
        false => (&found.windows, "Everyone is at work:"),
        true => (&found.least_bad, "There is no shared window. The least bad times:"),
    };
    let mut parts = vec![strips(&found, times)?, format!("{heading}\n{}", offers(&found, times))];
    parts.extend(found.more_windows.map(|more| format!("and {more} more")));
    let holidays = found.participants.iter().flat_map(|person| {
        let days = person.skipped.skipped_holidays.iter();
        days.map(|day| format!("{} is off on {}: {}", person.name, day.date, day.name))
    });
    parts.push(holidays.collect::<Vec<_>>().join("\n"));
    Some(parts.join("\n\n").trim_end().to_owned())
}

/// The day of the first time on offer.
fn strips(found: &MeetingTimes, times: &[MeetingTime]) -> Option<String> {
    let first = times.first()?;
    let (date, time) = first.start.split_once('T')?;
    let offset = time.get("00:00:00".len()..)?;
    let midnight: Timestamp = format!("{date}T00:00{offset}").parse().ok()?;
    let strip = |stretches: Vec<Range<Timestamp>>, inside: char, outside: char| -> String {
        let half_hour = SignedDuration::from_mins(30);
        let cell = |at: i32| {
            let covers = |it: &Range<Timestamp>| {
                midnight.duration_until(it.start) < half_hour * (at + 1)
                    && midnight.duration_until(it.end) > half_hour * at
            };
            if stretches.iter().any(covers) { inside } else { outside }
        };
        (0..CELLS).map(cell).collect()
    };

    let ruler = (0..24).step_by(3).map(|hour| format!("{hour:02}    ")).collect();
    let mut rows = vec![vec![String::new(), ruler]];
    for person in &found.participants {
        let working = person.working.iter().filter_map(|text| stretch(text.split_once('/')?));
        rows.push(vec![person.name.clone(), strip(working.collect(), '█', '·')]);
    }
    let shown = if found.windows.is_empty() { &times[..1] } else { times };
    let offered = shown.iter().filter_map(|time| stretch((&time.start, &time.end)));
    rows.push(vec![String::new(), strip(offered.collect(), '▲', ' ')]);
    Some(format!("{} {date}, by the clock in {}\n{}", first.weekday, found.timezone, table(rows)))
}

fn stretch((start, end): (&str, &str)) -> Option<Range<Timestamp>> {
    Some(start.parse().ok()?..end.parse().ok()?)
}

fn offers(found: &MeetingTimes, times: &[MeetingTime]) -> String {
    let names = found.participants.iter().map(|person| person.name.clone());
    let mut rows = vec![[String::new(), found.timezone.clone()].into_iter().chain(names).collect()];
    for time in times {
        let local = time.local.iter().map(|local| {
            let hours = hours(&local.weekday, &local.start, &local.end);
            local.outside_hours.iter().fold(hours, |hours, how| format!("{hours} ({how})"))
        });
        let date = time.start.split('T').next().unwrap_or_default().to_owned();
        let own = hours(&time.weekday, &time.start, &time.end);
        rows.push([date, own].into_iter().chain(local).collect());
    }
    table(rows)
}

/// `Mon 09:00-17:00`, with the end's date where that is a day or more away.
fn hours(weekday: &str, start: &str, end: &str) -> String {
    let is_long =
        stretch((start, end)).is_some_and(|it| it.start.duration_until(it.end).as_hours() >= 24);
    let [from, to] = [start, end].map(|moment| moment.split_once('T').unwrap_or_default());
    let day = if is_long { format!("{} ", to.0) } else { String::new() };
    format!("{weekday:.3} {:.5}-{day}{:.5}", from.1, to.1)
}
