use jiff::civil::date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan, ZonedDateTime};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::holiday;

fn with(codes: &str) -> WorkingCalendar {
    let calendars = codes.split_whitespace().map(|code| holiday::find(code, &mut Warnings::new()));
    calendars.fold(WorkingCalendar::default(), |all, it| all.holidays(it.unwrap().calendar()))
}

fn hours(text: &str) -> Hours {
    Hours::parse(text, &mut Warnings::new()).unwrap()
}

fn open(text: &str) -> WorkingCalendar {
    WorkingCalendar::default().hours(&hours(text))
}

fn berlin(wall: &str) -> ZonedDateTime {
    format!("{wall}[Europe/Berlin]").parse().unwrap()
}

fn minutes(calendar: &WorkingCalendar, start: &ZonedDateTime, end: &ZonedDateTime) -> Vec<i64> {
    let days = calendar.count_hours(start, end.timestamp(), &mut Warnings::new()).unwrap();
    days.iter().map(|day| day.worked.as_mins()).collect()
}

#[test]
fn counts_days() {
    let friday_off = WorkingCalendar::default().hours_on(Weekday::Friday, Hours::CLOSED);
    let sunday_off = with("").days_off([date(2027, 1, 3), date(2027, 9, 1), date(2027, 1, 3)]);
    for (calendar, first, last, working_weekend_holidays) in [
        (with(""), "2027-02-01", "2027-02-28", [20, 8, 0]),
        (with(""), "2027-02-28", "2027-02-01", [20, 8, 0]),
        (with(""), "-009999-01-01", "9999-12-31", [5_217_490, 2_086_994, 0]),
        (with("US"), "2027-07-01", "2027-07-07", [4, 2, 1]),
        (with("US").observed(false), "2027-07-01", "2027-07-07", [5, 2, 0]),
        (with("US GB-ENG"), "2027-05-01", "2027-05-31", [19, 10, 2]),
        // The Emirates moved their weekend from Friday to Sunday as 2022 began.
        (with("AE"), "2021-12-31", "2021-12-31", [0, 1, 0]),
        (with("AE"), "2022-01-07", "2022-01-07", [1, 0, 0]),
        (with("VE"), "2027-01-09", "2027-01-10", [0, 2, 0]),
        (with("IL US"), "2027-01-04", "2027-01-10", [4, 3, 0]),
        (with("IL").weekend([Weekday::Saturday]), "2027-01-04", "2027-01-10", [6, 1, 0]),
        // China worked on Sunday 4 February 2024, and the United States did not.
        (with("CN"), "2024-02-03", "2024-02-04", [1, 1, 0]),
        (with("CN US"), "2024-02-03", "2024-02-04", [0, 2, 0]),
        (friday_off, "2027-01-04", "2027-01-10", [4, 2, 0]),
        (sunday_off.clone(), "2027-01-02", "2027-01-04", [1, 2, 0]),
        (sunday_off.open_on([Weekday::Sunday]), "2027-01-02", "2027-01-04", [1, 2, 1]),
    ] {
        let [first, last] = [first, last].map(|day| day.parse().unwrap());
        let count = calendar.count_days(first, last, &mut Warnings::new()).unwrap();
        let counted = [count.working, count.weekend, count.holidays];
        assert_eq!(counted, working_weekend_holidays, "{first} to {last}");
        assert_eq!(calendar.skipped(first, last).count() as u32, count.holidays);
    }
}

#[test]
fn names_the_days_that_it_skips() {
    let calendar = with("US").days_off([date(2027, 7, 6)]);
    let skipped = calendar.skipped(date(2027, 7, 1), date(2027, 7, 31));
    let names: Vec<_> = skipped.map(|day| day.name).collect();
    assert_eq!(names, ["Independence Day (observed)", "Day off"]);
}

#[test]
fn warns_of_days_that_may_change() {
    for (code, first, last, warning) in [
        ("AE", date(2030, 2, 1), date(2030, 2, 3), "Eid al-Fitr (estimated) on 2030-02-04"),
        ("AE", date(2030, 2, 1), date(2030, 2, 28), "on 2030-02-04 and 2 more"),
        ("CN", date(2040, 7, 1), date(2040, 7, 2), "no such move after 2027"),
    ] {
        let mut warnings = Warnings::new();
        with(code).count_days(first, last, &mut warnings).unwrap();
        assert!(matches!(warnings.as_slice(), [only] if only.ends_with(warning)), "{warnings:?}");
    }
    for (last, warning) in [("2024-07-04", "until 13:00)"), ("2024-12-31", "and 2 more")] {
        let mut warnings = Warnings::new();
        let end = berlin(last).timestamp();
        with("XNYS").count_hours(&berlin("2024-07-01"), end, &mut warnings).unwrap();
        assert!(matches!(warnings.as_slice(), [_, it] if it.ends_with(warning)), "{warnings:?}");
    }
}

#[test]
fn refuses_what_it_cannot_answer() {
    let warnings = &mut Warnings::new();
    let day = date(2027, 12, 1);
    let start = berlin("2027-12-01");
    let hour = SignedDuration::from_hours(1);
    let far = berlin("2200-01-01").timestamp();
    let never = with("").weekend(Weekday::Sunday.cycle_forward().take(7));
    for (error, kind) in [
        (with("").add_days(day, i64::MAX, warnings).err(), ErrorKind::Overflow),
        (with("").add_days(day, i64::MIN, warnings).err(), ErrorKind::Overflow),
        (with("").add_days(Date::MAX, 1, warnings).err(), ErrorKind::Overflow),
        (with("LK").add_days(day, 40, warnings).err(), ErrorKind::InvalidArgument),
        (with("LK").count_days(date(2002, 1, 1), day, warnings).err(), ErrorKind::InvalidArgument),
        (never.add_days(day, 1, warnings).err(), ErrorKind::InvalidArgument),
        (open("closed").add_hours(&start, hour, warnings).err(), ErrorKind::InvalidArgument),
        (with("LK").add_hours(&start, hour * 400, warnings).err(), ErrorKind::InvalidArgument),
        (with("").add_hours(&start, SignedDuration::MIN, warnings).err(), ErrorKind::LimitExceeded),
        (with("").add_hours(&berlin("9999-12-20"), hour * 99, warnings).err(), ErrorKind::Overflow),
        (with("").count_hours(&start, far, warnings).err(), ErrorKind::LimitExceeded),
        (
            with("").stretches(&start, Default::default(), warnings).err(),
            ErrorKind::NegativeDuration,
        ),
    ] {
        assert_eq!(error.map(|error| error.kind()), Some(kind));
    }
}

#[test]
fn reads_hours() {
    for (text, read, warns) in [
        ("09:00-17:00", "09:00-17:00", false),
        ("9-17", "09:00-17:00", false),
        ("0830 – 1700", "08:30-17:00", false),
        ("8.30am to 5 PM", "08:30-17:00", false),
        ("noon-midnight", "12:00-24:00", false),
        ("00:00-24:00", "00:00-24:00", false),
        ("09:00:30-17:00:00", "09:00:30-17:00", false),
        ("13-17 and 9-12", "09:00-12:00, 13:00-17:00", false),
        ("9-13; 12-17, 14-15", "09:00-17:00", false),
        ("22:00-06:00", "22:00-06:00", false),
        ("20:00-10:00", "20:00-10:00", false),
        ("22-6", "22:00-06:00", false),
        ("12pm-2", "12:00-02:00", false),
        ("22:00-02:00, 03:00-06:00", "22:00-02:00, 03:00-06:00", false),
        ("18:00-24:00, 20:00-21:00", "18:00-24:00", false),
        ("9-5", "09:00-17:00", true),
        ("10-10", "10:00-22:00", true),
        ("1-5pm", "13:00-17:00", true),
        ("9-5pm", "09:00-17:00", false),
        (" Closed", "closed", false),
    ] {
        let mut warnings = Warnings::new();
        assert_eq!(Hours::parse(text, &mut warnings).unwrap().to_string(), read);
        assert_eq!(!warnings.as_slice().is_empty(), warns, "{text}");
    }
    for text in [
        "",
        "9",
        "9-",
        "24:00-06:00",
        "09:00-24:01",
        "09:60-17:00",
        "9:5-17",
        "13pm-17",
        "9-999",
        "09:00-09:00",
        "1:00:00:00-2",
        "9-17,",
        "é-é",
    ] {
        let error = Hours::parse(text, &mut Warnings::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidTime, "{text}");
    }
    let error = Hours::parse(&"1-2,".repeat(13), &mut Warnings::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn adds_hours() {
    let nights = || open("22:00-06:00");
    for (calendar, start, minutes, end) in [
        (with(""), "2027-01-09T03:00", 0, "2027-01-09T03:00"),
        (with(""), "2027-01-07T09:00", 16 * 60, "2027-01-08T17:00"),
        (with(""), "2027-01-08T17:00", 1, "2027-01-11T09:01"),
        (with(""), "2027-01-11T10:00", -60, "2027-01-11T09:00"),
        (with(""), "2027-01-11T10:00", -61, "2027-01-08T16:59"),
        (with("DE-BY"), "2027-01-05T16:00", 120, "2027-01-07T10:00"),
        (open("9-12, 13-17"), "2027-01-11T11:30", 60, "2027-01-11T13:30"),
        (open("9-12, 13-17"), "2027-01-11T13:30", -60, "2027-01-11T11:30"),
        (nights(), "2027-01-09T05:00", 120, "2027-01-11T23:00"),
        (nights(), "2027-01-11T23:00", -120, "2027-01-09T05:00"),
        (nights().weekend([]), "2027-03-27T22:00", 7 * 60, "2027-03-28T06:00"),
    ] {
        let amount = SignedDuration::from_mins(minutes);
        let found = calendar.add_hours(&berlin(start), amount, &mut Warnings::new());
        assert_eq!(found.unwrap(), berlin(end), "{start} + {minutes}");
    }
}

#[test]
fn counts_hours_by_the_day_on_which_a_shift_starts() {
    let daily = |text| open(text).weekend([]);
    let overlapping = with("").hours_on(Weekday::Monday, hours("22:00-10:00"));
    for (calendar, start, end, expected) in [
        (with(""), "2027-01-08T16:00", "2027-01-11T09:30", &[60, 0, 0, 30][..]),
        (open("22:00-06:00"), "2027-01-08T12:00", "2027-01-09T12:00", &[480, 0]),
        (open("22:00-06:00"), "2027-01-09T04:00", "2027-01-09T12:00", &[120, 0]),
        (open("22:00-02:00, 03:00-06:00"), "2027-01-08T12:00", "2027-01-09T12:00", &[420, 0]),
        (overlapping, "2027-01-11T00:00", "2027-01-12T23:00", &[720, 420]),
        (daily("00:00-24:00"), "2027-10-31", "2027-11-01", &[1500, 0]),
        (daily("02:30-03:15"), "2027-03-28", "2027-03-29", &[0, 0]),
    ] {
        assert_eq!(minutes(&calendar, &berlin(start), &berlin(end)), expected, "{start}");
    }
}

#[test]
fn a_day_that_a_zone_skipped_has_no_hours() {
    let [start, end] =
        ["2011-12-29", "2012-01-01"].map(|day| format!("{day}[Pacific/Apia]").parse().unwrap());
    assert_eq!(minutes(&with(""), &start, &end), [480, 0, 0, 0]);
}

fn any_calendar() -> impl Strategy<Value = WorkingCalendar> {
    let codes = prop::sample::select(&["", "US", "AE", "CN", "JP GB-SCT"][..]);
    let shifts = ["9-17", "22:00-10:00", "0-24", "8-12, 13-18", "20:00-02:30, 03:00-05:00", "off"];
    let week = prop::collection::vec(prop::sample::select(shifts.to_vec()), 5);
    (codes, week).prop_map(|(codes, week)| {
        let days = Weekday::Tuesday.cycle_forward().zip(week);
        days.fold(with(codes), |all, (day, text)| all.hours_on(day, hours(text)))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn adding_days_agrees_with_walking_and_counting(
        calendar in any_calendar(), offset in 0..4000i64, days in -150..150i64,
    ) {
        let start = date(2018, 1, 1) + offset.days();
        let warnings = &mut Warnings::new();
        let end = calendar.add_days(start, days, warnings).unwrap();
        let step = days.signum().days();
        let worked = start.series(step).skip(1).filter(|day| calendar.works_on(bits::number(*day)));
        prop_assert_eq!(worked.take(days.unsigned_abs() as usize).last().unwrap_or(start), end);
        if days != 0 {
            let count = calendar.count_days(start + step, end, warnings).unwrap();
            prop_assert_eq!(i64::from(count.working), days.abs());
        }
    }

    #[test]
    fn adding_hours_then_counting_gives_them_back(
        calendar in any_calendar(),
        zone in prop::sample::select(&["Europe/Berlin", "America/Santiago", "Pacific/Apia"][..]),
        offset in 0..2_000_000i64,
        amount in -9000..9000i64,
    ) {
        let first = date(2010, 1, 1).to_zoned_datetime(TimeZone::get(zone).unwrap()).unwrap();
        let start = &first + offset.minutes();
        let added = SignedDuration::from_mins(amount);
        let end = calendar.add_hours(&start, added, &mut Warnings::new()).unwrap();
        let counted = minutes(&calendar, (&start).min(&end), (&start).max(&end));
        prop_assert_eq!(counted.iter().sum::<i64>(), amount.abs());
    }

    #[test]
    fn no_text_makes_reading_hours_panic(text in "[0-9:.,;apm é–-]{0,16}") {
        if let Ok(read) = Hours::parse(&text, &mut Warnings::new()) {
            prop_assert!(read.windows().iter().all(|(open, close)| open < close));
        }
    }
}
