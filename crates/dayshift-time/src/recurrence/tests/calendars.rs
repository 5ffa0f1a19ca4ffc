//! Whole calendars, as programs save them.

use super::*;

const LONG_AGO: &str = "1900-01-01";
const WEEKLY: &str = "UID:a|DTSTART;TZID=Europe/Paris:20270301T100000|RRULE:FREQ=WEEKLY;COUNT=4";
/// Central Europe's clocks, as Outlook writes them.
const OUTLOOK: &str = "BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|\
    RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|BEGIN:DAYLIGHT|DTSTART:16010101T020000|\
    TZOFFSETFROM:+0100|TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT";

/// A calendar of `events`, which are parted by `||` and whose lines are parted by `|`.
fn calendar(header: &str, events: &str) -> String {
    let events = events.split("||").map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|"));
    format!("BEGIN:VCALENDAR|{header}|{}END:VCALENDAR", events.collect::<String>())
        .replace('|', "\r\n")
}

fn in_zone(id: &str, parts: &str, start: &str) -> String {
    let zone = format!("BEGIN:VTIMEZONE|TZID:{}|{parts}|END:VTIMEZONE", id.replace(';', "\\;"));
    calendar(&zone, &format!("DTSTART;TZID=\"{id}\":{start}|RRULE:FREQ=WEEKLY;COUNT=2"))
}

#[test]
fn a_zone_is_what_its_definition_says() {
    let summer_comes = "2027-03-22T09:00:00+01:00 2027-03-29T09:00:00+02:00";
    for (id, name) in [
        ("Customized Time Zone", "Customized Time Zone"),
        ("(UTC+01:00) Own; very own", "(UTC+01:00) Own; very own"),
        ("W. Europe Standard Time", "Europe/Berlin"),
        // Known names whose clocks are not the ones defined.
        ("Eastern", "Eastern"),
        ("GMT", "GMT"),
    ] {
        let text = in_zone(id, OUTLOOK, "20270322T090000");
        assert_eq!(fires(&text, LONG_AGO, summer_comes), "");
        assert_eq!(parse(&text).unwrap().time_zone().iana_name(), Some(name));
    }
    fires(&in_zone("Asia/Tokyo", OUTLOOK, "20270322T090000"), LONG_AGO, "2027-03-22T09:00:00+09 …");
    fires(
        &in_zone("Tokyo", "BEGIN:STANDARD|END:STANDARD", "20270322"),
        LONG_AGO,
        "2027-03-22T00:00:00+09 …",
    );
}

#[test]
fn a_definition_gives_the_clock_changes_of_the_real_zone() {
    let text = in_zone("Own", OUTLOOK, "20270322T090000");
    let changes = |zone: &TimeZone| {
        let all = zone.following("1997-01-01T00:00Z".parse().unwrap());
        all.take(400).map(|change| (change.timestamp(), change.offset())).collect::<Vec<_>>()
    };
    let berlin = TimeZone::get("Europe/Berlin").unwrap();
    assert_eq!(changes(parse(&text).unwrap().time_zone()), changes(&berlin));
}

#[test]
#[rustfmt::skip]
fn definitions_may_list_their_changes_or_end_them() {
    let winter = "BEGIN:STANDARD|DTSTART:20001001T030000|TZOFFSETFROM:-0230|TZOFFSETTO:-033000|RRULE:FREQ=YEARLY|END:STANDARD";
    for (summer, offset) in [
        ("RDATE:20260325T020000,20270325T020000", "-02:30"),
        ("RRULE:FREQ=YEARLY;UNTIL=20270325T053000Z", "-02:30"),
        ("RRULE:FREQ=YEARLY;UNTIL=20270325T052959Z", "-03:30"),
        ("RRULE:FREQ=YEARLY;UNTIL=20270324", "-03:30"),
    ] {
        let parts = format!("{winter}|BEGIN:DAYLIGHT|DTSTART:20000325T020000|TZOFFSETFROM:-03:30|TZOFFSETTO:-0230|{summer}|END:DAYLIGHT");
        let expected = format!("2027-03-22T09:00:00-03:30 2027-03-29T09:00:00{offset}");
        fires(&in_zone("Own", &parts, "20270322T090000"), LONG_AGO, &expected);
    }
}

#[test]
fn too_many_zones_are_refused() {
    let event = |n: i32| format!("DTSTART;TZID=\"+{:02}:{:02}\":20270301T090000", n / 60, n % 60);
    let text = calendar("", &Vec::from_iter((0..201).map(event)).join("||"));
    assert_eq!(parse(&text).unwrap_err().message(), "There are more than 200 time zones");
}

#[test]
fn a_broken_definition_names_its_fault() {
    for (lines, cause) in [
        ("DTSTART:20000101T000000", "no TZOFFSETTO"),
        ("TZOFFSETTO:+0100", "no DTSTART"),
        ("DTSTART:20000101T000000|TZOFFSETTO:+1", "\"+1\" is not an offset"),
        ("DTSTART:20000101T000000|TZOFFSETTO:+0100|RRULE:FREQ=SECONDLY", "more than 2000 times"),
    ] {
        let parts = format!("BEGIN:STANDARD|{lines}|END:STANDARD");
        refuses(&in_zone("Own", &parts, "20270322T090000"), cause);
    }
}

#[test]
#[rustfmt::skip]
fn changed_occurrences_take_the_place_of_their_originals() {
    const SECOND: &str = "UID:a|RECURRENCE-ID:20270308T090000Z";
    const ONWARD: &str = "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T090000Z";
    for (rest, expected) in [
        (format!("||{SECOND}|DTSTART:20270309T140000Z"), "2027-03-01 2027-03-09T15:00:00+01 2027-03-15 2027-03-22"),
        (format!("||{SECOND}|DTSTART:20270401T140000Z"), "2027-03-01 2027-03-15 2027-03-22 2027-04-01"),
        (format!("||{SECOND}|SUMMARY:Only renamed"), "2027-03-01 2027-03-08T10 2027-03-15 2027-03-22"),
        (format!("||{SECOND}|STATUS:CANCELLED"), "2027-03-01 2027-03-15 2027-03-22"),
        (format!("|EXDATE:20270308||{SECOND}|DTSTART:20270309T140000Z"), "2027-03-01 2027-03-15 2027-03-22"),
        (format!("|EXDATE:20270315||{SECOND}|DTSTART:20270315T090000Z"), "2027-03-01 2027-03-15 2027-03-22"),
        (format!("||{SECOND}|SEQUENCE:2|DTSTART:20270310||{SECOND}|DTSTART:20270309"), "2027-03-01 2027-03-10 2027-03-15 2027-03-22"),
        ("||UID:a|RECURRENCE-ID;VALUE=DATE:20270308|DTSTART:20270309T140000Z".to_owned(), "2027-03-01 2027-03-09 2027-03-15 2027-03-22"),
        ("||UID:a|SEQUENCE:1|DTSTART:20270302T100000Z".to_owned(), "2027-03-02"),
        // The wall time is kept when the shift takes an occurrence past a clock change.
        (format!("||{ONWARD}|DTSTART:20270316T100000Z"), "2027-03-01T10 2027-03-16T11 2027-03-23T11 2027-03-30T11:00:00+02"),
        (format!("||{ONWARD}|DTSTART:20270220T090000Z"), "2027-02-20 2027-02-27 2027-03-01 2027-03-06"),
        (format!("||{ONWARD}|STATUS:CANCELLED"), "2027-03-01"),
    ] {
        let text = calendar("", &format!("{WEEKLY}{rest}"));
        fires(&text, LONG_AGO, expected);
        // Asked one at a time, from the one before, they are the same.
        let schedule = parse(&text).unwrap();
        let all = schedule.after(Timestamp::MIN, 9, &mut Warnings::new()).unwrap();
        for pair in all.windows(2) {
            let next = schedule.after(pair[0].timestamp(), 1, &mut Warnings::new()).unwrap();
            assert_eq!(next, pair[1..], "{rest}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn calendars_are_read_as_their_programs_show_them() {
    for (header, events, expected, warning) in [
        ("", "DTSTART:20270301T090000Z|RRULE:|RDATE:|EXDATE;VALUE=DATE:", "2027-03-01", ""),
        ("", "DTSTART;TZID=:20270301T090000|RRULE:FREQ=DAILY;COUNT=-1|EXDATE:,20270302", "2027-03-01 2027-03-03 …", ""),
        ("", "DTSTART:20270301T090000|BEGIN:VALARM|DTSTART:20200101|END:VALARM", "2027-03-01", ""),
        ("", "DTSTART:20270301|RRULE:FREQ=WEEKLY;BYDAY=TU", "2027-03-01 2027-03-02 …", "counted it"),
        ("", "DTSTART:20270305T090000Z||DTSTART;TZID=Asia/Tokyo:20270301T090000|RRULE:FREQ=WEEKLY", "2027-03-01T09 2027-03-05T18 2027-03-08 …", "2 events"),
        ("", "DTSTART:20270305||DTSTART:20270301|STATUS:CANCELLED", "2027-03-05", "cancelled"),
        ("", "DTSTART:20270305||DTSTART:20270301|RRULE:FREQ=DAILY;UNTIL=20270228", "2027-03-05", "UNTIL comes before"),
        ("", "UID:b|RECURRENCE-ID:20270301|DTSTART:20270302|RRULE:FREQ=DAILY", "2027-03-02", ""),
        ("", "UID:a|SEQUENCE:1|DTSTART:20270301|RRULE:FREQ=WEEKLY;UNTIL=20270302||UID:a|RECURRENCE-ID:20270308|DTSTART:20270309", "2027-03-01", ""),
        // Outlook names a whole day by its midnight in UTC, and Apple by its last second.
        ("", "DTSTART:20270301|RRULE:FREQ=DAILY;UNTIL=20270302T230000Z|EXDATE:20270301T230000Z", "2027-03-01 2027-03-03", ""),
        ("", "DTSTART:20270301|RRULE:FREQ=DAILY;UNTIL=20270303T075959Z", "2027-03-01 2027-03-02", ""),
        ("X-WR-TIMEZONE:Europe/Berlin", "DTSTART:20270322T080000Z|RRULE:FREQ=WEEKLY", "2027-03-22T09 2027-03-29T09:00:00+02 …", "calendar's zone"),
        ("X-WR-TIMEZONE:Europe/Berlin", "DTSTART:20270322T080000", "2027-03-22T08:00:00+01", "calendar's zone"),
        ("X-WR-TIMEZONE:Own", "DTSTART:20270322T080000Z", "2027-03-22T08:00:00+00", "is unknown"),
    ] {
        let warnings = fires(&calendar(header, events), LONG_AGO, expected);
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{events}: {warnings}");
    }
    fires("BEGIN:VTODO\nDUE:20270301T090000\nRRULE:FREQ=DAILY\nEND:VTODO", LONG_AGO, "2027-03-01 …");
    refuses(&calendar("", "DTSTART:20270301|STATUS:CANCELLED"), "cancelled");
    refuses(&calendar("", "RECURRENCE-ID:20270301|DTSTART:20270301|STATUS:CANCELLED"), "cancelled");
}

#[test]
fn a_calendar_reads_the_same_however_it_is_pasted() {
    let moved = "DESCRIPTION:Bring| NOTES: all|UID:a|RECURRENCE-ID:20270308T090000Z|DTSTART:20270309T090000Z";
    let text = calendar("", &format!("{WEEKLY}||{moved}"));
    for pasted in [
        text.replace("\r\n", "\n\n"),
        text.replace("\r\n", "\r"),
        text.replace("\r\n", "\n    "),
        text.replace("\r\n", " "),
        text.replace("\r\n", "\\r\\n"),
        format!("```ics\n{text}\n```"),
    ] {
        fires(&pasted, LONG_AGO, "2027-03-01 2027-03-09 2027-03-15 2027-03-22");
    }
}

#[test]
fn a_calendar_is_said_back() {
    let daily = "DTSTART:20270301T090000|RRULE:FREQ=DAILY";
    let words = "Every day at 09:00 (America/New_York)";
    let onward = "RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T090000|DTSTART:20270308T100000";
    says(
        &calendar("", &format!("{daily}||{onward}")),
        "Every day at 09:00, except on 1 date (America/New_York), changed from 2027-03-08 on; \
         1 moved or single event",
    );
    says(
        &calendar("", &format!("{}||DTSTART:20270101||DTSTART:20270102", [daily; 5].join("||"))),
        &format!("{words}; {words}; {words}; 2 more that repeat; 2 moved or single events"),
    );
}
