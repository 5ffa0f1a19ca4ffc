//! Reads `business_hours` in each of its forms.

use dayshift_api::{Code, Error, Result, suggest};
use dayshift_time::Warnings;
use dayshift_time::business::{Hours, WorkingCalendar};
use dayshift_time::text::{self, quoted};
use jiff::civil::{Date, Weekday};
use serde_json::{Map, Value};

use crate::drop_in;
use crate::error::WithField;

const FIELD: &str = "business_hours";
const FORMS: &str = r#"Write "09:00-17:00", {"start":"09:00","end":"17:00"} or {"fri":"9-13"}"#;
const MOST_CHARACTERS: usize = 1000;
/// No form has a longer list or object than this.
const MOST_PARTS: usize = 12;

/// The hours that were given for one weekday.
struct Given {
    hours: Hours,
    opens_weekend: bool,
}

/// What was given for each weekday, Sunday first.
type Week = [Option<Given>; 7];

/// Gives `working` the hours in `value`. `weekend` is the argument of that name.
pub(super) fn apply(
    mut working: WorkingCalendar,
    value: &Value,
    weekend: &[i64],
    today: Date,
    warnings: &mut Warnings,
) -> Result<WorkingCalendar> {
    let week = match value {
        Value::Object(days) if !is_window(days) => week_from_object(days, warnings)?,
        Value::String(text) if starts_with_a_day(text) => week_from_text(text, warnings)?,
        _ => return Ok(working.hours(&day_hours(value, warnings)?)),
    };
    let mut unused = Vec::new();
    let mut defaulted = Vec::new();
    for (number, (day, given)) in (0..).zip(weekdays().zip(week)) {
        let is_open = today.nth_weekday(1, day).is_ok_and(|date| working.is_open(date));
        let Some(Given { hours, opens_weekend }) = given else {
            if is_open {
                defaulted.push(text::weekday(day));
            }
            continue;
        };
        if opens_weekend && !weekend.contains(&number) {
            working = working.open_on([day]);
        } else if !is_open && hours != Hours::CLOSED {
            unused.push(text::weekday(day));
        }
        working = working.hours_on(day, hours);
    }
    if !defaulted.is_empty() {
        let days = defaulted.join(", ");
        warnings
            .add(format!("No hours were given for {days}: took 09:00-17:00 (null closes a day)"));
    }
    if !unused.is_empty() {
        let days = unused.join(", ");
        warnings
            .add(format!("The hours for {days} are unused: set weekend to the days that are off"));
    }
    Ok(working)
}

fn weekdays() -> impl Iterator<Item = Weekday> {
    Weekday::Sunday.cycle_forward().take(7)
}

fn invalid(message: impl Into<String>) -> Error {
    Error::invalid(FIELD, message).with_hint(FORMS)
}

fn check_size(size: usize, most: usize, things: &str) -> Result<()> {
    if size <= most {
        return Ok(());
    }
    let message = format!("There are {size} {things}, and the limit is {most}");
    Err(Error::new(Code::LimitExceeded, message).with_field(FIELD))
}

fn unknown_key<'a>(code: Code, key: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let hint = suggest::nearest(key, known).map(|nearest| format!("Did you mean {nearest}?"));
    Error::new(code, format!("There is no key {} in {FIELD}", quoted(key)))
        .with_field(FIELD)
        .with_hint(hint.unwrap_or_else(|| FORMS.to_owned()))
}

fn is_window(object: &Map<String, Value>) -> bool {
    object.contains_key("start") || object.contains_key("end")
}

/// A day that the object leaves out keeps the default hours.
fn week_from_object(days: &Map<String, Value>, warnings: &mut Warnings) -> Result<Week> {
    check_size(days.len(), MOST_PARTS, "keys")?;
    let mut entries = Vec::new();
    for (key, value) in days {
        entries.push((key.as_str(), days_named(key)?, day_hours(value, warnings)?));
    }
    Ok(week_of(entries))
}

/// Reads `Mon-Thu 9-17; Fri 9-13`. As on a shop's door, a day that it leaves out is closed.
fn week_from_text(text: &str, warnings: &mut Warnings) -> Result<Week> {
    check_size(text.len(), MOST_CHARACTERS, "characters")?;
    let text = text.to_lowercase();
    let mut entries = vec![("", weekdays().collect(), Hours::CLOSED)];
    for part in text.split([';', '\n']).filter(|part| !part.trim().is_empty()) {
        let words = ["closed", "off", "noon", "midnight"].map(|word| part.find(word));
        let at = words.into_iter().chain([part.find(|c: char| c.is_ascii_digit())]).flatten().min();
        let (key, hours) = part.split_at(at.unwrap_or(part.len()));
        let key = key.trim_end_matches([' ', ':']);
        entries.push((key, days_named(key)?, Hours::parse(hours, warnings).with_field(FIELD)?));
    }
    Ok(week_of(entries))
}

/// Where entries overlap, the one with fewer days wins: `fri` over `mon-fri`.
fn week_of(mut entries: Vec<(&str, Vec<Weekday>, Hours)>) -> Week {
    entries.sort_by_key(|(_, days, _)| std::cmp::Reverse(days.len()));
    let mut week = Week::default();
    for (key, days, hours) in entries {
        let opens_weekend = drop_in::opens_weekend(key);
        for day in days {
            week[day.to_sunday_zero_offset() as usize] =
                Some(Given { hours: hours.clone(), opens_weekend });
        }
    }
    week
}

fn starts_with_a_day(text: &str) -> bool {
    let word = text.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    !word.is_empty() && days_named(word).is_ok()
}

/// The days of a key such as `5`, `fri`, `Monday-Thursday`, `sat,sun` or `weekdays`.
fn days_named(key: &str) -> Result<Vec<Weekday>> {
    let unknown = || {
        let names = weekdays().map(text::weekday).chain(["start", "end", "weekdays", "daily"]);
        let is_number = key.trim().parse::<i64>().is_ok();
        let code = if is_number { Code::InvalidDayOfWeek } else { Code::InvalidArgument };
        unknown_key(code, key, names)
    };
    check_size(key.len(), MOST_CHARACTERS, "characters")?;
    let mut days = Vec::new();
    for part in key.to_lowercase().split(',') {
        let (first, last) = match part.trim() {
            "weekdays" => ("mon", "fri"),
            "weekend" | "weekends" => ("sat", "sun"),
            "daily" => ("sun", "sat"),
            part => part.split_once(['-', '–']).unwrap_or((part, part)),
        };
        let (first, last) = weekday(first.trim()).zip(weekday(last.trim())).ok_or_else(unknown)?;
        days.extend(first.cycle_forward().take(last.since(first) as usize + 1));
    }
    Ok(days)
}

/// A day's number, or two or more letters from the start of its name in lower case.
fn weekday(word: &str) -> Option<Weekday> {
    match word.parse() {
        Ok(number) => Weekday::from_sunday_zero_offset(number).ok(),
        Err(_) => weekdays()
            .find(|day| word.len() > 1 && text::weekday(*day).to_lowercase().starts_with(word)),
    }
}

/// One day's hours: null, text, a window, or a list of those.
fn day_hours(value: &Value, warnings: &mut Warnings) -> Result<Hours> {
    let windows = match value {
        Value::Null | Value::Bool(false) => &[],
        Value::Array(windows) => windows.as_slice(),
        one => std::slice::from_ref(one),
    };
    if windows.is_empty() {
        return Ok(Hours::CLOSED);
    }
    check_size(windows.len(), MOST_PARTS, "windows")?;
    let text = windows.iter().map(window_text).collect::<Result<Vec<_>>>()?.join(",");
    check_size(text.len(), MOST_CHARACTERS, "characters")?;
    Hours::parse(&text, warnings).with_field(FIELD)
}

fn window_text(window: &Value) -> Result<String> {
    match window {
        Value::String(text) => Ok(text.clone()),
        Value::Object(ends) => {
            check_keys(ends, ["start", "end"])?;
            let start = clock_text(ends.get("start"), "start")?;
            let end = clock_text(ends.get("end"), "end")?;
            Ok(format!("{start}-{end}"))
        }
        _ => Err(invalid("Hours are text or an object")),
    }
}

fn clock_text(clock: Option<&Value>, key: &str) -> Result<String> {
    let part = |value: Option<&Value>| match value {
        Some(Value::String(text)) => text.trim().parse::<f64>().ok(),
        other => other?.as_f64(),
    };
    let (hour, minute) = match clock {
        None | Some(Value::Null) => return Err(invalid(format!("The hours have no {key}"))),
        Some(Value::String(text)) => return Ok(text.clone()),
        Some(Value::Object(parts)) => {
            check_keys(parts, ["hour", "minute"])?;
            let minute = parts.get("minute").filter(|minute| !minute.is_null());
            (part(parts.get("hour")), minute.map_or(Some(0.0), |_| part(minute)))
        }
        number => (part(number), Some(0.0)),
    };
    match hour.zip(minute) {
        Some((hour, minute)) if hour.fract() == 0.0 && minute.fract() == 0.0 => {
            Ok(format!("{hour:02}:{minute:02}"))
        }
        _ => {
            let message = format!("The {key} of the hours is not a whole hour and minute");
            Err(Error::new(Code::InvalidTimeFormat, message).with_field(FIELD).with_hint(FORMS))
        }
    }
}

fn check_keys(object: &Map<String, Value>, known: [&str; 2]) -> Result<()> {
    match object.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(unknown_key(Code::InvalidArgument, key, known)),
        None => Ok(()),
    }
}
