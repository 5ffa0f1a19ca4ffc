use dayshift_time::business::WorkingCalendar;
use jiff::civil::date;

use super::*;

/// A calendar of `events`, which are parted by `||` and whose lines are parted by `|`.
fn file(header: &str, events: &str) -> String {
    let events = events.split("||").map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|"));
    format!("BEGIN:VCALENDAR|{header}|{}END:VCALENDAR|", events.collect::<String>())
        .replace('|', "\r\n")
}

/// Each day off as `date name`, and the warnings.
fn days(bytes: &[u8]) -> (Vec<String>, Vec<String>) {
    let (calendar, warnings) = read("acme", bytes, &Zones::bundled()).unwrap();
    let all =
        calendar.years().flat_map(|year| calendar.holidays(year, &mut Warnings::new()).unwrap());
    (
        all.map(|day| format!("{} {}", day.date.strftime("%Y%m%d"), day.name)).collect(),
        warnings.into_vec(),
    )
}

#[test]
fn finds_the_days_that_events_cover_whole() {
    const BERLIN: &str = "X-WR-TIMEZONE:Europe/Berlin";
    for (header, events, expected, warns) in [
        ("", "DTSTART;VALUE=DATE:20271224", "20271224", false),
        ("", "DTSTART:20271224|DTEND:20271224", "20271224", false),
        ("", "DTSTART:20271231|DTEND:20280102", "20271231 20280101", false),
        ("", "dtstart:2027-12-24|duration:P2D", "20271224 20271225", false),
        ("", "DTSTART:20271224||DTSTART:20271227|STATUS:Cancelled", "20271224", false),
        ("", "DTSTART:20271224|BEGIN:VALARM|DURATION:P9D|END:VALARM", "20271224", false),
        (
            "",
            "DTSTART;TZID=\"(UTC+01:00) Own\":20271224T000000|DTEND;TZID=x:20271225T000000",
            "20271224",
            false,
        ),
        ("", "DTSTART:20271224T000000|DTEND:20271225T235900", "20271224 20271225", false),
        ("", "DTSTART:20271223T120000|DTEND:20271225T000000", "20271224", true),
        ("", "DTSTART:20271224T000000|DTEND:20271225T080000", "20271224", true),
        ("", "DTSTART:20271224||DTSTART:20271220T000000|RRULE:FREQ=DAILY", "20271224", true),
        ("X-WR-TIMEZONE:Own", "DTSTART:20271224T000000Z|DTEND:20271225T000000Z", "20271224", true),
        (BERLIN, "DTSTART:20271223T230000Z|DTEND:20271224T230000Z", "20271224", false),
        (
            "",
            "DTSTART:20271223T230000Z|DTEND:20271224T230000Z|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE",
            "20271224",
            false,
        ),
        (
            "",
            "DTSTART:20271125|DTEND:20271127|RRULE:FREQ=YEARLY;COUNT=2;BYMONTH=11;BYDAY=4TH",
            "20271125 20271126 20281123 20281124",
            false,
        ),
        (
            "",
            "DTSTART:20271224|RRULE:FREQ=YEARLY;UNTIL=20301224|EXDATE:20281224,20291224|RDATE:20270104",
            "20270104 20271224 20301224",
            false,
        ),
        ("", "DTSTART:20271224|DTEND:|RRULE:|RDATE:|EXDATE;VALUE=DATE:", "20271224", false),
        (
            "BEGIN:VTIMEZONE|TZID:Own|BEGIN:STANDARD|DTSTART:16010101T000000|TZOFFSETTO:+0900|\
             END:STANDARD|END:VTIMEZONE",
            "DTSTART;TZID=Own:20271224T000000|DTEND;TZID=Europe/London:20271224T150000\
             |RRULE:FREQ=DAILY;COUNT=3|EXDATE:20271224T150000Z",
            "20271224 20271226",
            false,
        ),
        (
            "",
            "DTSTART:20271224|RDATE;VALUE=PERIOD:20270104/P2D,20270201T000000/20270202T000000",
            "20270104 20270105 20270201 20271224",
            false,
        ),
        ("", "UID:a|SEQUENCE:1|DTSTART:20271223||UID:a|DTSTART:20271224", "20271223", false),
        ("", "UID:a|DTSTART:20271223||UID:a|DTSTART:20271224", "20271223 20271224", false),
        (
            "",
            "UID:a|DTSTART:20270604|RRULE:FREQ=WEEKLY;COUNT=2|EXDATE:20270611\
             ||UID:a|RECURRENCE-ID:20270611|DTSTART:20270610",
            "20270604",
            false,
        ),
        (
            "",
            "UID:a|DTSTART:20270604|RRULE:FREQ=WEEKLY;COUNT=5\
             ||UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270611|DTSTART:20270610\
             ||UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270625|STATUS:CANCELLED",
            "20270604 20270610 20270617",
            false,
        ),
        // Outlook ends a rule as its last day begins, and Apple as the day before the next ends.
        (
            "",
            "DTSTART:20271224|RRULE:FREQ=YEARLY;UNTIL=20281223T230000Z",
            "20271224 20281224",
            false,
        ),
        (
            "",
            "DTSTART:20271224|RRULE:FREQ=YEARLY;UNTIL=20291224T045959Z",
            "20271224 20281224",
            false,
        ),
        (
            BERLIN,
            "DTSTART:20271224|RRULE:FREQ=YEARLY;UNTIL=20281224T225959Z",
            "20271224 20281224",
            false,
        ),
        (
            "",
            "UID:a|DTSTART:20270604|RRULE:FREQ=YEARLY;COUNT=4||UID:a|RECURRENCE-ID:20280604|DTSTART:20280602\
             ||UID:a|RECURRENCE-ID:20290604|STATUS:CANCELLED||UID:a|RECURRENCE-ID:20300604|DTSTART:20300604",
            "20270604 20280602 20300604",
            false,
        ),
    ] {
        let (days, warnings) = days(file(header, events).as_bytes());
        assert_eq!(days.join(" ").replace(" Day off", ""), expected, "{events}");
        assert_eq!(!warnings.is_empty(), warns, "{events}");
    }
}

#[test]
fn an_observance_is_no_day_off() {
    const FEED: &str = "UID:20270317_abc@google.com";
    for (lines, is_off, warning) in [
        ("DESCRIPTION:Observance\\nHide it in the settings", false, "left out 1 of its events"),
        ("DESCRIPTION:Observance\\, Christian", false, "left out"),
        ("DESCRIPTION:Gedenktag", false, "left out"),
        ("CATEGORIES:Holidays,Observances", false, "left out"),
        (&format!("{FEED}|DESCRIPTION:Merkkipäivä\\nGoogle Kalenteri > Asetukset"), false, "left"),
        (&format!("{FEED}|DESCRIPTION:Public holiday\\nThe date may change"), true, ""),
        ("UID:abc@google.com|DESCRIPTION:Outing\\nSee Google Drive", true, ""),
        ("DESCRIPTION:Observance of the founding: the office is closed", true, ""),
        ("DESCRIPTION:Public holiday in Bavaria\\, Saxony", true, "only some regions"),
    ] {
        let text = file("", &format!("DTSTART:20270101||DTSTART:20270317|{lines}"));
        let (days, warnings) = days(text.as_bytes());
        assert_eq!(days.len(), 1 + usize::from(is_off), "{lines}");
        assert_eq!(warnings.len(), usize::from(!warning.is_empty()), "{lines}");
        assert!(warnings.concat().contains(warning), "{warnings:?}");
    }
}

#[test]
fn apples_marks_tell_days_off_from_festivals_and_make_up_days() {
    let events = "DTSTART:20270208|X-APPLE-SPECIAL-DAY:WORK-HOLIDAY||DTSTART:20270209\
                  ||DTSTART:20270213|X-APPLE-SPECIAL-DAY:ALTERNATE-WORKDAY";
    let (calendar, _) = read("cn", file("", events).as_bytes(), &Zones::bundled()).unwrap();
    let working = WorkingCalendar::default().holidays(calendar);
    let mut warnings = Warnings::new();
    let count = working.count_days(date(2027, 2, 8), date(2027, 2, 14), &mut warnings).unwrap();
    assert_eq!([count.working, count.weekend, count.holidays], [5, 1, 1]);
    assert_eq!(warnings, Warnings::new());
}

#[test]
fn a_rule_with_no_end_reaches_the_horizon() {
    for (events, last_year, count) in [
        ("DTSTART:20280229|RRULE:FREQ=YEARLY", 2100, 18),
        ("DTSTART:20900106|RRULE:FREQ=WEEKLY;UNTIL=22000101", 2100, 574),
        ("DTSTART:20280229", 2028, 1),
    ] {
        let text = file("", events);
        let (calendar, _) = read("acme", text.as_bytes(), &Zones::bundled()).unwrap();
        assert_eq!((*calendar.years().end(), days(text.as_bytes()).0.len()), (last_year, count));
    }
}

#[test]
fn many_unknown_zones_bring_few_warnings() {
    let event = |number| format!("DTSTART;TZID=Nowhere{number}:20270101T000000Z|DURATION:P1D");
    let text = file("", &Vec::from_iter((0..30).map(event)).join("||"));
    assert_eq!(days(text.as_bytes()).1.len(), 10);
}

#[test]
fn reads_the_file_however_it_was_saved() {
    let text = file("", "SUMMARY;LANGUAGE=fr:Fête\\, \\\\un\\n|\tdeux\u{1b}!|DTSTA| RT:20270714");
    let (before, after) = text.as_bytes().split_at(text.find('ê').unwrap() + 1);
    for bytes in [
        text.clone().into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\r', "").into_bytes(),
        text.replace('\n', "").into_bytes(),
        text.replace('\n', "\n\r\n").into_bytes(),
        format!("  Exported today\n{text}").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [before, b"\r\n ", after].concat(),
    ] {
        assert_eq!(days(&bytes).0, ["20270714 Fête, \\un deux !"]);
    }
}

#[test]
fn says_why_a_file_cannot_be_used() {
    for (text, cause) in [
        ("date,name\n2027-12-24,Eve".to_owned(), "not an iCalendar"),
        ("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20271224".to_owned(), "cut short"),
        ("BEGIN:VCALENDAR\nEND:VEVENT".to_owned(), "line 2 ends"),
        (file("", "SUMMARY:When?"), "line 3 has no DTSTART"),
        (file("", "DTSTART:20270230"), "line 4: \"20270230\" is not a date"),
        (file("", "DTSTART:20270101|DURATION:long"), "line 5: \"long\" is not a duration"),
        (file("", "DTSTART:20270102|DTEND:20270101"), "ends before it starts"),
        (file("", "DTSTART:20270101|RRULE:FREQ=OFTEN"), "line 5: "),
        (file("", "DTSTART:20270101|EXRULE:FREQ=DAILY"), "line 5: EXRULE"),
        (file("", "DTSTART:20270101|RRULE:FREQ=MINUTELY"), "too often"),
        (file("", &format!("DTSTART:20270101{}", "|RRULE:FREQ=DAILY".repeat(99))), "too often"),
        (
            file("", &format!("DTSTART:20270101{}", "|RRULE:FREQ=DAILY;COUNT=1".repeat(2001))),
            "more than 2000 rules",
        ),
        (file("", "DTSTART:20270101|DTEND:90000101"), "more than 100000 days"),
        (file("", "DTSTART:20270101T090000|DTEND:20270101T100000"), "no event that lasts"),
    ] {
        let error = read("acme", text.as_bytes(), &Zones::bundled()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
