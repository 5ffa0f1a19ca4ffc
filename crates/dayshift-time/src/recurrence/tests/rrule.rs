use super::*;

const LONG_AGO: &str = "1900-01-01";

#[test]
#[rustfmt::skip]
fn corners_of_the_rfc() {
    for (start, rule, expected) in [
        // Numbered weeks reach into the neighbouring years, and move with WKST.
        ("20240101", "YEARLY;BYWEEKNO=1;BYDAY=MO", "2024-01-01 2024-12-30 2025-12-29 2027-01-04 …"),
        ("20240101", "YEARLY;BYWEEKNO=1;BYDAY=SU;WKST=SU", "2024-12-29 2026-01-04 2027-01-03 …"),
        ("20200601", "YEARLY;BYWEEKNO=53;BYDAY=SU", "2021-01-03 2027-01-03 2033-01-02 …"),
        ("20200601", "YEARLY;BYWEEKNO=-53;BYDAY=WE", "2025-12-31 2031-12-31 …"),
        ("20210101", "YEARLY;BYWEEKNO=-1;BYDAY=FR", "2021-01-01 2021-12-31 2022-12-30 …"),
        ("20241230", "YEARLY;INTERVAL=2;BYWEEKNO=1;BYDAY=MO", "2024-12-30 2027-01-04 2029-01-01 …"),
        ("20210102", "YEARLY;INTERVAL=2;BYWEEKNO=10;BYDAY=MO", "2021-03-08 2023-03-06 …"),
        ("20240101", "YEARLY;BYWEEKNO=1;BYMONTH=12;BYDAY=MO,TU", "2024-12-30 2024-12-31 2025-12-29 …"),
        ("20260107", "YEARLY;BYWEEKNO=2,4", "2026-01-07 2026-01-21 2027-01-13 …"),
        // Counting from the end.
        ("20260101", "YEARLY;BYDAY=-1FR,53TH", "2026-12-25 2026-12-31 2027-12-31 …"),
        ("20230101", "YEARLY;BYYEARDAY=-366,-1", "2023-12-31 2024-01-01 2024-12-31 2025-12-31 …"),
        ("20260101", "MONTHLY;BYMONTHDAY=-31", "2026-01-01 2026-03-01 2026-05-01 …"),
        ("20260101", "MONTHLY;BYDAY=-5TH,+5TH", "2026-01-01 2026-01-29 2026-04-02 2026-04-30 …"),
        ("20260101", "MONTHLY;BYDAY=MO,1FR", "2026-01-02 2026-01-05 2026-01-12 …"),
        // Dates that do not exist are skipped, not moved.
        ("20960229", "YEARLY", "2096-02-29 2104-02-29 …"),
        ("20260131", "MONTHLY;COUNT=3", "2026-01-31 2026-03-31 2026-05-31"),
        ("20260101", "YEARLY;BYMONTHDAY=31", "2026-01-31 2026-03-31 …"),
        ("20260101", "MINUTELY;BYSECOND=30,60", "2026-01-01T09:00:30 2026-01-01T09:01:30 …"),
        // BYSETPOS sees the whole period, also its part before the start.
        ("20260107", "WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=1", "2026-01-12 2026-01-19 …"),
        ("20260101", "YEARLY;BYDAY=SA;BYHOUR=1,2;BYSETPOS=3,-1", "2026-01-10T01 2026-12-26T02 …"),
        ("20260101", "DAILY;BYHOUR=8,12,18;BYSETPOS=2,-2,9", "2026-01-01T12 2026-01-02T12 …"),
        // Short periods under filters.
        ("20260101", "HOURLY;INTERVAL=5;BYHOUR=0,9;BYDAY=FR,TU", "2026-01-02T00 2026-01-06T09 …"),
        ("20260101", "SECONDLY;INTERVAL=7;BYMINUTE=1;BYSECOND=3,4,10", "2026-01-01T09:01:03 2026-01-01T09:01:10 2026-01-01T12:01:04 …"),
        ("20260101", "SECONDLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO", "2044-02-29T00:00:00 2044-02-29T00:00:01 …"),
        ("20260101", "DAILY;INTERVAL=2147483647", "2026-01-01"),
        ("20260101", "YEARLY;INTERVAL=2147483647", "2026-01-01"),
        // UNTIL is inclusive in each of its forms.
        ("20260101", "DAILY;UNTIL=20260102", "2026-01-01 2026-01-02"),
        ("20260101", "DAILY;UNTIL=20260102T090000", "2026-01-01 2026-01-02"),
        ("20260101", "DAILY;UNTIL=20260102T140000Z", "2026-01-01 2026-01-02"),
        ("20260101", "DAILY;UNTIL=20260102T135959Z", "2026-01-01"),
        ("20260101", "DAILY;UNTIL=99991231T235959Z", "2026-01-01 2026-01-02 …"),
        ("19600101", "WEEKLY;INTERVAL=2;RSCALE=GREGORIAN;SKIP=OMIT;X-NOTE=1", "1960-01-01 1960-01-15 …"),
    ] {
        fires(&format!("DTSTART:{start}T090000\nRRULE:FREQ={rule}"), LONG_AGO, expected);
    }
}

#[test]
fn a_far_off_start_is_not_walked() {
    let rule = "DTSTART:00010101T000000Z\nRRULE:FREQ=SECONDLY;INTERVAL=20";
    fires(rule, "9000-01-01T00:00:00.5", "9000-01-01T00:00:20 9000-01-01T00:00:40 …");
    fires(rule, "1969-12-31T23:59:59.5", "1970-01-01T00:00:00 …");
}

#[test]
#[rustfmt::skip]
fn sets_add_and_remove_dates() {
    for (lines, expected) in [
        ("RRULE:FREQ=DAILY;COUNT=4\nEXDATE:20260102T090000,20260103T140000Z", "2026-01-01 2026-01-04"),
        ("RRULE:FREQ=HOURLY;INTERVAL=12;COUNT=5\nEXDATE;VALUE=DATE:20260101,20260102", "2026-01-03T09"),
        ("RRULE:FREQ=DAILY;COUNT=2\nEXDATE;TZID=Europe/London:20260101T140000", "2026-01-02"),
        ("RRULE:FREQ=DAILY;COUNT=2\nRDATE:20260102T090000,20251225T100000", "2025-12-25T10 2026-01-01 2026-01-02"),
        ("RDATE;VALUE=DATE:20260301,20260401\nEXDATE:20260401", "2026-01-01T09 2026-03-01T09"),
        ("RDATE;VALUE=PERIOD:20260301T120000Z/PT1H", "2026-01-01 2026-03-01T07"),
        ("RRULE:FREQ=WEEKLY\nRRULE:FREQ=DAILY;INTERVAL=5", "2026-01-01 2026-01-06 2026-01-08 …"),
        ("DTEND:20260101T100000", "2026-01-01"),
    ] {
        fires(&format!("DTSTART:20260101T090000\n{lines}"), LONG_AGO, expected);
    }
    fires("RDATE:20270101T080000", LONG_AGO, "2027-01-01T08");
}

#[test]
fn text_is_read_as_people_save_and_paste_it() {
    for text in [
        "\u{feff}DTSTART;TZID=Asia/Tokyo:20260105T090000\r\nRRULE:FREQ=WEE\r\n KLY;COUNT=2\r\n",
        "dtstart;tzid=\"Asia/Tokyo\":20260105t090000\n\n    rrule:freq=weekly; count=2;",
        r"DTSTART;TZID=Asia/Tokyo:20260105T090000\r\nRRULE:FREQ=WEEKLY;COUNT=2",
        "DTSTART;TZID=Asia/Tokyo:2026-01-05T09:00 RRULE:FREQ=WEEKLY;COUNT=2",
        "COUNT=2;FREQ=WEEKLY\rDTSTART;VALUE=DATE-TIME;TZID=/a.org/1/Asia/Tokyo:20260105T090000",
        "BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nBEGIN:STANDARD\nDTSTART:19700101T000000\nEND:STANDARD\n\
         END:VTIMEZONE\nBEGIN:VEVENT\nSUMMARY:A\\nB\nDTSTART;X-A=\"b:c\";X-B=(d:e);TZID=Asia/Tokyo:\
         20260105T090000\nRRULE:FREQ=WEEKLY;COUNT=2\nEND:VEVENT\nEND:VCALENDAR",
    ] {
        fires(text, LONG_AGO, "2026-01-05T09:00:00+09:00 2026-01-12T09:00:00+09:00");
    }
}

#[test]
#[rustfmt::skip]
fn assumptions_are_named() {
    for (text, expected, warning) in [
        ("FREQ=DAILY", "2026-01-05T10:20:30 …", "starts at 2026-01-05T10:20:30-05:00"),
        ("RRULE:FREQ=DAILY;BYHOUR=9", "2026-01-06T09:00:00 …", "no DTSTART"),
        ("FREQ=HOURLY;BYMINUTE=45", "2026-01-05T10:45:00 …", "no DTSTART"),
        ("DTSTART:20260105T091500\nFREQ=DAILY;BYHOUR=8", "2026-01-06T08:15 …", "DTSTART does not fit"),
        ("DTSTART:20260105\nFREQ=DAILY;BYHOUR=8", "2026-01-05T08:00 …", "DTSTART does not fit"),
        ("DTSTART;VALUE=DATE:20260105\nFREQ=DAILY;BYHOUR=8", "2026-01-05T00:00 …", "were ignored"),
        ("DTSTART;VALUE=DATE:20260131\nFREQ=MONTHLY", "2026-01-31 …", "no day 31 are skipped"),
        ("FREQ=YEARLY;BYWEEKNO=3", "2026-01-12 2027-01-18 …", "not the whole week"),
        ("FREQ=DAILY;COUNT=2;UNTIL=20260109", "2026-01-05 2026-01-06", "COUNT with UNTIL"),
        ("FREQ=WEEKLY;BYMONTHDAY=1", "2026-02-01 …", "forbids BYMONTHDAY"),
        ("FREQ=MONTHLY;BYYEARDAY=32", "2026-02-01 …", "forbids BYYEARDAY"),
        ("FREQ=DAILY;BYWEEKNO=3", "2026-01-12 2026-01-13 …", "forbids BYWEEKNO"),
        ("RDATE:20260308T020000,20260308T021000,20260308T022000,20260308T023000", "2026-03-08T03:00 …", "02:20 is skipped"),
    ] {
        let warnings = fires(text, LONG_AGO, expected);
        assert!(warnings.contains(warning), "{text}: {warnings}");
    }
    assert_eq!(fires("DTSTART:20260105T090000\nFREQ=DAILY", LONG_AGO, "2026-01-05 …"), "");
}

#[test]
#[rustfmt::skip]
fn clock_changes_neither_lose_nor_double_an_occurrence() {
    for (start, rule, from, expected, warning) in [
        ("20260307T023000", "DAILY", "2026-03-07", "2026-03-07T02:30 2026-03-08T03:30 2026-03-09T02:30 …", "is skipped"),
        ("20260307T023000", "DAILY", "2026-03-08T03:10", "2026-03-08T03:30 …", "is skipped"),
        ("20260308T010000", "HOURLY", "2026-03-08", "2026-03-08T01 2026-03-08T03 2026-03-08T04 …", "is skipped"),
        ("20260308T013000", "MINUTELY;INTERVAL=45", "2026-03-08T01:30", "2026-03-08T03:00 2026-03-08T03:15 2026-03-08T03:45 …", "02:15 is skipped"),
        ("20260308T013000", "MINUTELY;INTERVAL=45", "2026-03-08T01:30", "2026-03-08T03:00 …", ""),
        ("20260308T013000", "MINUTELY;INTERVAL=45;UNTIL=20260308T070500Z", "2026-03-08T01:30", "2026-03-08T03:00", ""),
        ("20261031T013000", "DAILY", "2026-11-01", "2026-11-01T01:30:00-04:00 2026-11-02T01:30 …", "happens twice"),
        ("20261031T013000", "DAILY", "2026-11-01T01:10-05:00", "2026-11-02T01:30 …", ""),
        ("20261101T010000", "MINUTELY", "2026-11-01T01:54", "2026 2026 2026 2026 2026-11-01T01:59 2026-11-01T02:00 …", "affect 2 more"),
    ] {
        let warnings = fires(&format!("DTSTART:{start}\nFREQ={rule}"), from, expected);
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{warnings}");
    }
    let samoa = "DTSTART;TZID=Pacific/Apia:20111229T120000\nFREQ=DAILY";
    fires(samoa, LONG_AGO, "2011-12-29T12 2011-12-31T12 2012-01-01T12 …");
}

#[test]
fn a_rule_that_can_never_fire_is_refused() {
    for rule in [
        "YEARLY;BYMONTH=2;BYMONTHDAY=30",
        "SECONDLY;BYMONTH=4;BYMONTHDAY=-31",
        "MONTHLY;BYDAY=6MO",
        "YEARLY;BYWEEKNO=30;BYMONTH=1",
        "DAILY;INTERVAL=14;BYDAY=TU",
        "SECONDLY;INTERVAL=2;BYSECOND=1",
        "SECONDLY;BYSECOND=60",
        "MINUTELY;BYSECOND=60",
        "HOURLY;BYMINUTE=1,2;BYSETPOS=3",
        "WEEKLY;BYDAY=MO;BYSETPOS=2",
        "MONTHLY;INTERVAL=12;BYMONTH=6",
        "YEARLY;INTERVAL=4;BYYEARDAY=366",
        "DAILY;UNTIL=20260104",
        "DAILY;UNTIL=20260105T100000",
    ] {
        refuses(&format!("FREQ={rule}"), "can never fire");
    }
}

#[test]
fn malformed_rules_name_their_fault() {
    for (text, cause) in [
        ("RRULE:BYDAY=MO", "no FREQ"),
        ("FREQ=FORTNIGHTLY", "FREQ cannot be \"FORTNIGHTLY\""),
        ("FREQ=DAILY;FREQ=DAILY", "FREQ twice"),
        ("FREQ=DAILY;INTERVAL=0", "INTERVAL cannot be"),
        ("FREQ=DAILY;COUNT=-1", "COUNT cannot be"),
        ("FREQ=DAILY;BYHOUR=24", "BYHOUR cannot be"),
        ("FREQ=DAILY;BYMONTHDAY=0", "BYMONTHDAY cannot be"),
        ("FREQ=DAILY;BYMONTH", "BYMONTH cannot be"),
        ("FREQ=DAILY;WKST=1", "WKST cannot be"),
        ("FREQ=MONTHLY;BYDAY=0MO", "BYDAY cannot be"),
        ("FREQ=MONTHLY;BYDAY=MON", "BYDAY cannot be"),
        ("FREQ=WEEKLY;BYDAY=2TU", "numbered BYDAY"),
        ("FREQ=YEARLY;BYWEEKNO=2;BYDAY=2TU", "numbered BYDAY"),
        ("FREQ=DAILY;BYDAYS=MO", "\"BYDAYS\" is not a part"),
        ("FREQ=YEARLY;RSCALE=HEBREW", "\"RSCALE\" is not a part"),
        ("FREQ=DAILY;UNTIL=SOON", "UNTIL has \"SOON\""),
        ("DTSTART:20260230T090000\nFREQ=DAILY", "not a date"),
        ("DTSTART:20260201T250000\nFREQ=DAILY", "not a date"),
        ("DTSTART:20260201T090000+0100\nFREQ=DAILY", "not a date"),
        ("DTSTART:20260201\nDTSTART:20260202", "more than one DTSTART"),
        ("DTSTART:20260201,20260202", "more than one DTSTART"),
        ("FREQ=DAILY\nEXDATES:20260201", "not a recurrence line"),
        ("FREQ=DAILY\nEXRULE:FREQ=WEEKLY", "EXRULE"),
        ("BEGIN:VEVENT\nSUMMARY:RRULE\nEND:VEVENT", "no RRULE"),
    ] {
        refuses(text, cause);
    }
    let error = parse("DTSTART;TZID=Mars/Base:20260105T090000").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownZone);
}

#[test]
#[rustfmt::skip]
fn rules_are_said_back() {
    for (rule, words) in [
        ("DAILY;COUNT=1", "Every day at 09:00, from 2026-01-05, 1 time"),
        ("WEEKLY;INTERVAL=2;BYDAY=TU,FR;WKST=SU", "Every 2 weeks on Tuesday and Friday at 09:00, with weeks starting on Sunday, from 2026-01-05"),
        ("MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1", "Every month on Monday to Friday at 09:00, but only the 1st and last of these in each month"),
        ("MONTHLY;BYMONTHDAY=2,11,23,-2;UNTIL=20270101", "Every month on the 2nd, 11th, 23rd and 2nd-last day at 09:00, until 2027-01-01"),
        ("MONTHLY;BYMONTHDAY=13;BYDAY=TU,FR", "Every month on the 13th if it is Tuesday or Friday at 09:00"),
        ("YEARLY;BYMONTH=11;BYDAY=4TH,-1MO;UNTIL=20300101T120000Z", "Every year on the 4th Thursday and the last Monday in November at 09:00, until 2030-01-01 07:00"),
        ("YEARLY;BYYEARDAY=100;BYSECOND=5", "Every year on the 100th day of the year at 09:00:05"),
        ("YEARLY;BYWEEKNO=20", "Every year on Monday in the 20th week of the year at 09:00"),
        ("DAILY;BYHOUR=9,10,11,12;BYMINUTE=0,20,40", "Every day at minutes 0, 20 and 40 of hours 9 to 12"),
        ("HOURLY", "Every hour at minute 0"),
        ("HOURLY;BYMINUTE=15;BYHOUR=9,17", "Every hour at minute 15 of hours 9 and 17"),
        ("MINUTELY;INTERVAL=20;BYHOUR=9,10,11", "Every 20 minutes during hours 9 to 11, from 2026-01-05 09:00"),
        ("SECONDLY", "Every second"),
        ("DAILY\nRDATE:20270101\nEXDATE:20270102,20270103", "Every day at 09:00, and on 1 listed date, except on 2 dates"),
    ] {
        says(&format!("DTSTART:20260105T090000\nFREQ={rule}"), words);
    }
}
