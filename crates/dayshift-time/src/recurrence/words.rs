//! Saying a schedule back in plain English.

use jiff::civil::Weekday;
use jiff::tz::TimeZone;

use super::Recurrence;
use super::days::{DAY, Days, NthWeekday};
use super::placing::zoned;
use super::rule::{Clock, Frequency, Rule, Timing, Until};
use crate::text;

/// The most times of day that are spelt out one by one.
const MAX_TIMES: usize = 8;

pub(super) fn recurrence(recurrence: &Recurrence) -> String {
    let Recurrence { zone, rules, additions, exceptions, .. } = recurrence;
    let mut parts: Vec<String> = rules.iter().map(|each| rule(each, zone)).collect();
    if !additions.is_empty() {
        parts.push(format!("on {}", counted(additions.len() as i64, "listed date")));
    }
    let mut words = parts.join(", and ");
    let excepted = exceptions.instants.len() + exceptions.days.len();
    if excepted > 0 {
        words += &format!(", except on {}", counted(excepted as i64, "date"));
    }
    words[..1].make_ascii_uppercase();
    match (zone.iana_name(), zone.to_fixed_offset()) {
        (Some(name), _) => format!("{words} ({name})"),
        (None, Ok(offset)) => format!("{words} (UTC{})", text::offset(offset)),
        (None, Err(_)) => words,
    }
}

fn rule(rule: &Rule, zone: &TimeZone) -> String {
    if let Timing::Elapsed(_) = rule.timing {
        return format!("every {} of elapsed time", length(rule.interval));
    }
    let days = days(&rule.days);
    if rule.timing != Timing::Calendar {
        let times = cron_times(&rule.clock);
        let is_daily = days.is_empty() && !times.starts_with("every");
        return if is_daily { format!("every day {times}") } else { times + &days };
    }
    let unit =
        ["second", "minute", "hour", "day", "week", "month", "year"][rule.frequency as usize];
    let mut words = match rule.interval {
        1 => format!("every {unit}{days}"),
        interval => format!("every {interval} {unit}s{days}"),
    };
    if rule.frequency >= Frequency::Daily {
        words += &format!(" {}", times(&rule.clock));
    } else {
        words += &clock_fields(&rule.clock, rule.frequency.slot());
    }
    if !rule.positions.is_empty() {
        words += &format!(", but only the {} of these in each {unit}", ordinals(&rule.positions));
    }
    if rule.days.week_start != 0 {
        words += &format!(", with weeks starting on {}", weekday(rule.days.week_start));
    }
    if rule.interval > 1 || rule.count.is_some() {
        let has_time = rule.frequency < Frequency::Daily;
        let layout = if has_time { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d" };
        words += &format!(", from {}", rule.start.strftime(layout));
    }
    if let Some(count) = rule.count {
        words += &format!(", {}", counted(count, "time"));
    }
    let until = rule.until.and_then(|until| match until {
        Until::Day(date) => Some(date.to_string()),
        Until::Instant(last) => zoned(last, zone).map(|at| at.strftime("%F %H:%M").to_string()),
    });
    words + &until.map(|until| format!(", until {until}")).unwrap_or_default()
}

/// Seconds as "1 hour 30 minutes".
fn length(mut seconds: i64) -> String {
    let mut parts = Vec::new();
    for (size, unit) in [(DAY, "day"), (3600, "hour"), (60, "minute"), (1, "second")] {
        if seconds >= size {
            parts.push(counted(seconds / size, unit));
        }
        seconds %= size;
    }
    parts.join(" ")
}

/// The days of a line that limits them, such as "on Monday".
pub(super) fn on_days(limits: &Days) -> String {
    days(limits).trim_start().to_owned()
}

/// The conditions on the day, each after a space.
fn days(days: &Days) -> String {
    let mut dates = Vec::new();
    if !days.month_days.is_empty() {
        let noun = if days.month_days[0] < 0 { " day" } else { "" };
        let is_cut = days.clamp && days.month_days[0] > 28;
        let proviso = if is_cut { " (or the last day of a shorter month)" } else { "" };
        dates.push(format!("the {}{noun}{proviso}", ordinals(&days.month_days)));
    }
    dates.extend(days.near_days.iter().map(|&day| match day {
        -1 => "the last weekday".to_owned(),
        ..0 => format!("the weekday nearest the {} day", ordinal(day)),
        _ => format!("the weekday nearest the {}", ordinal(day)),
    }));
    let dates = list(dates);
    let weekdays = weekdays(&days.weekdays);
    let mut words = match (dates.is_empty(), weekdays.is_empty()) {
        (true, true) => String::new(),
        (false, false) if days.either => format!(" on {dates} and also on {weekdays}"),
        (false, false) => format!(" on {dates} if it is {}", weekdays.replace(" and ", " or ")),
        _ => format!(" on {dates}{weekdays}"),
    };
    if !days.year_days.is_empty() {
        words += &format!(" on the {} day of the year", ordinals(&days.year_days));
    }
    if !days.weeks.is_empty() {
        words += &format!(" in the {} week of the year", ordinals(&days.weeks));
    }
    if !days.months.is_empty() {
        let name = |month: i64| text::MONTHS[month as usize - 1].to_owned();
        words += &format!(" in {}", list(runs(&days.months, name)));
    }
    if !days.years.is_empty() {
        let link = if days.months.is_empty() { "in" } else { "of" };
        words += &format!(" {link} {}", years(&days.years));
    }
    words
}

fn years(years: &[i64]) -> String {
    match *years {
        [first, second, _, _, .., last]
            if second - first > 1
                && years.windows(2).all(|two| two[1] - two[0] == second - first) =>
        {
            format!("every {} year from {first} to {last}", ordinal(second - first))
        }
        _ => list(runs(years, |year| year.to_string())),
    }
}

fn weekdays(weekdays: &[NthWeekday]) -> String {
    let each: Vec<i64> = weekdays.iter().filter(|d| d.nth == 0).map(|d| d.weekday).collect();
    let from_start = |d: &&NthWeekday| d.nth > 0;
    let from_end = |d: &&NthWeekday| d.nth < 0;
    let numbered = weekdays.iter().filter(from_start).chain(weekdays.iter().filter(from_end));
    let mut items = runs(&each, weekday);
    items.extend(numbered.map(|d| format!("the {} {}", ordinal(d.nth), weekday(d.weekday))));
    list(items)
}

fn weekday(day: i64) -> String {
    text::weekday(Weekday::Monday.wrapping_add(day)).to_owned()
}

/// The times of day of a clock whose three fields are all listed.
fn times(clock: &Clock) -> String {
    let Clock { hours, minutes, seconds } = clock;
    if hours.len() * minutes.len() * seconds.len() > MAX_TIMES {
        return clock_fields(clock, DAY).trim_start().to_owned();
    }
    let mut times = Vec::new();
    for hour in hours {
        for minute in minutes {
            times.extend(seconds.iter().map(|second| match seconds[..] {
                [0] => format!("{hour:02}:{minute:02}"),
                _ => format!("{hour:02}:{minute:02}:{second:02}"),
            }));
        }
    }
    format!("at {}", list(times))
}

fn cron_times(clock: &Clock) -> String {
    let mut rest = clock.clone();
    // The shortest field that is more than a plain zero sets the pace, if its steps are even.
    let (unit, slot, pace, cycle) = match (&clock.seconds[..], &clock.minutes[..]) {
        ([0], [_]) => ("hour", 3600, &mut rest.hours, 24),
        ([0], _) => ("minute", 60, &mut rest.minutes, 60),
        _ => ("second", 1, &mut rest.seconds, 60),
    };
    let step = cycle / pace.len();
    let is_even = pace.iter().copied().eq((0..cycle as i64).step_by(step)) && cycle % step == 0;
    if !is_even || pace.len() == 1 {
        return times(clock);
    }
    pace.clear();
    let pace = if step == 1 { format!("every {unit}") } else { format!("every {step} {unit}s") };
    pace + &clock_fields(&rest, slot)
}

/// Each field that says something, after a space. Those shorter than `slot` are points in it.
fn clock_fields(clock: &Clock, slot: i64) -> String {
    let mut words = String::new();
    for ((values, length, count), name) in
        clock.fields().into_iter().zip(["hour", "minute", "second"]).rev()
    {
        let is_point = length < slot;
        let is_all = values.is_empty() || values.len() as i64 == count;
        if (is_point && length == 1 && values == [0]) || (!is_point && is_all) {
            continue;
        }
        let link = match (is_point, words.is_empty()) {
            (true, true) => "at",
            (false, true) => "during",
            (_, false) => "of",
        };
        words += &match values.len() {
            1 => format!(" {link} {name} {}", values[0]),
            _ if is_all => format!(" {link} every {name}"),
            _ => format!(" {link} {name}s {}", list(runs(values, |value| value.to_string()))),
        };
    }
    words
}

/// Sorted positions as "1st, 15th and last".
fn ordinals(positions: &[i64]) -> String {
    let (from_end, from_start) = positions.split_at(positions.partition_point(|&n| n < 0));
    list([runs(from_start, ordinal), runs(from_end, ordinal)].concat())
}

fn ordinal(number: i64) -> String {
    match (number, number % 100, number % 10) {
        (-1, ..) => "last".to_owned(),
        (..0, ..) => format!("{}-last", ordinal(-number)),
        (_, 11..=13, _) | (.., 0 | 4..) => format!("{number}th"),
        (.., 1) => format!("{number}st"),
        (.., 2) => format!("{number}nd"),
        _ => format!("{number}rd"),
    }
}

/// The names of sorted values, with three or more in a row as "first to last".
fn runs(values: &[i64], name: impl Fn(i64) -> String) -> Vec<String> {
    let spell = |run: &[i64]| match *run {
        [first, _, .., last] => vec![format!("{} to {}", name(first), name(last))],
        _ => run.iter().map(|&value| name(value)).collect(),
    };
    values.chunk_by(|a, b| a + 1 == *b).flat_map(spell).collect()
}

fn list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

fn counted(count: i64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
