//! Each `.txt` file beside this one holds rows of `text => answer`.
//!
//! An answer is an error's kind or a wall time. The offset follows if the text fixed one, and
//! ` ! words` follows if there must be a warning with those words. No `!` means no warning.
//! In `periods.txt` it is `start .. end` in the reader's zone, with ` at moment` if that is not the
//! start.
//! A line in `{braces}` sets the reader up for the rows below it.

mod properties;
mod tiling;

use super::*;
use crate::holiday;

/// A Wednesday, three days after the clocks went forward.
const NOW: &str = "2026-03-11T10:30[America/New_York]";

fn with_reader<T>(settings: &str, read: impl FnOnce(&Reader) -> T) -> T {
    let zones = Zones::bundled();
    let mut warnings = Warnings::new();
    let now = settings.split(' ').find(|word| word.contains('[')).unwrap_or(NOW);
    let mut reader = Reader::new(now.parse().unwrap(), &zones);
    let calendar = ["US", "XLON"].into_iter().find(|code| settings.contains(code)).map(|code| {
        WorkingCalendar::default().holidays(holiday::find(code, &mut warnings).unwrap().calendar())
    });
    for word in settings.split(' ') {
        reader = match word {
            "future" => reader.prefer(Prefer::Future),
            "past" => reader.prefer(Prefer::Past),
            "mdy" => reader.date_order(DateOrder::Mdy),
            "dmy" => reader.date_order(DateOrder::Dmy),
            "US" | "XLON" => reader.calendar(calendar.as_ref().unwrap()),
            _ => reader,
        };
    }
    read(&reader)
}

type Answer = (String, Vec<String>);

fn outcome(settings: &str, read: impl FnOnce(&Reader, &mut Warnings) -> Result<String>) -> Answer {
    let mut warnings = Warnings::new();
    match with_reader(settings, |reader| read(reader, &mut warnings)) {
        Ok(spelled) => (spelled, warnings.into_vec()),
        Err(error) => (format!("{:?}", error.kind()), vec![]),
    }
}

fn answer(settings: &str, input: &str) -> Answer {
    outcome(settings, |reader, warnings| {
        Ok(spell(&match input.split_once(" AS ") {
            Some((input, format)) => reader.read_format(input, format, warnings)?,
            None => reader.read(input, warnings)?,
        }))
    })
}

fn period(settings: &str, input: &str) -> Answer {
    outcome(settings, |reader, warnings| {
        let reading = reader.read_period(input, warnings)?;
        let wall = |moment: &ZonedDateTime| {
            let wall =
                moment.with_time_zone(reader.now.time_zone().clone()).strftime("%F %T").to_string();
            let short = wall.strip_suffix(" 00:00:00").or(wall.strip_suffix(":00"));
            short.unwrap_or(&wall).to_owned()
        };
        let moment = wall(&reading.moment);
        let Some(Period { start, end, .. }) = &reading.period else { return Ok(moment) };
        let at = if *start == reading.moment { String::new() } else { format!(" at {moment}") };
        Ok(format!("{} .. {}{at}", wall(start), wall(end)))
    })
}

fn deadline(settings: &str, input: &str) -> Answer {
    outcome(settings, |reader, warnings| Ok(spell(&reader.read_deadline(input, warnings)?)))
}

/// A kept time of day that the text did not give is in brackets.
fn spell(Reading { moment, anchor, has_time, .. }: &Reading) -> String {
    let time = moment.time().to_string();
    let time = time.strip_suffix(":00").unwrap_or(&time);
    let time = match has_time {
        true => format!(" {time}"),
        false if time == "00:00" => String::new(),
        false => format!(" ({time})"),
    };
    let offset = match anchor {
        Anchor::Wall => String::new(),
        Anchor::Utc => " Z".to_owned(),
        Anchor::Offset => format!(" {}", text::offset(moment.offset())),
        Anchor::Zone | Anchor::Converted => format!(" {} zone", text::offset(moment.offset())),
    };
    format!("{}{time}{offset}", moment.date())
}

#[track_caller]
fn check(rows: &str, answer: fn(&str, &str) -> Answer) {
    let mut settings = "";
    let mut faults = Vec::new();
    for row in rows.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let Some((input, expected)) = row.split_once(" => ") else {
            settings = row.strip_prefix('{').and_then(|row| row.strip_suffix('}')).unwrap();
            continue;
        };
        let (found, warnings) = answer(settings, input);
        let is_right = match expected.split_once(" ! ") {
            Some((expected, words)) => found == expected && warnings.concat().contains(words),
            None => found == expected && warnings.is_empty(),
        };
        if !is_right {
            faults.push(format!("{row}\n    got {found} {warnings:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn markets() {
    check(include_str!("markets.txt"), answer);
}

#[test]
fn reads_what_programs_print() {
    check(include_str!("machine.txt"), answer);
}

#[test]
fn reads_english() {
    check(include_str!("english.txt"), answer);
}

#[test]
fn reads_periods() {
    check(include_str!("periods.txt"), period);
}

#[test]
fn a_period_is_due_at_its_end() {
    check(include_str!("deadlines.txt"), deadline);
}

#[test]
fn follows_the_readers_settings() {
    check(include_str!("settings.txt"), answer);
}

#[test]
fn reads_moment_formats() {
    check(include_str!("moment.txt"), answer);
}

#[test]
fn reads_text_as_it_is_pasted() {
    for input in [
        "\u{feff}2026-03-20 15:00\r\n",
        "“20 March 2026 – 3\u{202f}PM”",
        "\u{200e}20\u{a0}Mar ’26 · 3pm",
    ] {
        assert_eq!(answer("", input).0, "2026-03-20 15:00", "{input:?}");
    }
}

#[test]
fn refusals_say_what_is_wrong() {
    let zones = Zones::bundled();
    let reader = Reader::new(NOW.parse().unwrap(), &zones);
    for (input, words) in [
        ("03/04/2026", "could be 4 March 2026 or 3 April 2026"),
        ("Friday 3pm with cake", "\"with cake\" cannot be read"),
        ("Friday Monday", "\"Monday\" does not go with"),
        ("2026-02-30", "February 2026, which has 28 days"),
        ("45123", "2023-07-16 as a spreadsheet's day number"),
        ("Monday, March 5, 2026", "2026-03-05 is a Thursday, not a Monday"),
        ("2027-01-05 09:00-11:00", "the hours from 09:00 to 11:00, or 09:00 at the offset -11:00"),
        ("5 March to 1 March", "ends before it starts"),
        ("since tomorrow", "still to come"),
        ("morgen um 15 Uhr", "looks like German, and only English is read"),
        ("demain à 15h", "looks like French"),
        ("5 de mayo 2027", "looks like Spanish"),
        ("明天下午三点", "is in another language"),
        ("Spring 2027", "names a season"),
        ("Q3 FY26", "names a fiscal period"),
        ("the last few days", "does not say how long"),
        ("before Friday", "has only one end"),
        ("", "is not a date"),
        ("Friday Berlin in Tokyo", "two zones and no time"),
        (&"x".repeat(MAX_LENGTH + 1), "the limit is 256"),
    ] {
        let error = reader.read(input, &mut Warnings::new()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    let error = reader.read("3pm Springfield", &mut Warnings::new()).unwrap_err();
    assert!(error.hint().unwrap().contains("Springfield, Oregon"), "{error}");
}

#[test]
fn reads_clock_times() {
    for (input, expected) in [
        ("9:5", "09:05:00"),
        ("09:00", "09:00:00"),
        ("3:30", "03:30:00"),
        ("8.30", "08:30:00"),
        ("0930", "09:30:00"),
        ("17:30:15", "17:30:15"),
        ("3pm", "15:00:00"),
        ("noon", "12:00:00"),
        ("midnight", "00:00:00"),
        ("half past three in the afternoon", "15:30:00"),
    ] {
        assert_eq!(clock_time(input).unwrap().to_string(), expected);
    }
    for input in
        ["25:00", "24:00", "9:60", "13am", "at 3", "", "now", "Friday 3pm", "3pm UTC", "3pm Tokyo"]
    {
        assert_eq!(clock_time(input).unwrap_err().kind(), ErrorKind::InvalidTime, "{input}");
    }
}
