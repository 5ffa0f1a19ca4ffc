use super::*;
use crate::business::Hours;
use crate::holiday;

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// Reads `zone [hours [calendar]]`.
fn person(text: &str) -> Participant {
    let mut words = text.split(' ');
    let warnings = &mut Warnings::new();
    let zone = TimeZone::get(words.next().unwrap()).unwrap();
    let hours = Hours::parse(words.next().unwrap_or("9-17"), warnings).unwrap();
    let calendars = words.map(|code| holiday::find(code, warnings).unwrap().calendar());
    Participant::new(
        zone,
        calendars.fold(WorkingCalendar::default().hours(&hours), |a, b| a.holidays(b)),
    )
}

fn range(text: &str) -> Range<Timestamp> {
    let (start, end) = text.split_once('/').unwrap();
    format!("{start}Z").parse().unwrap()..format!("{end}Z").parse().unwrap()
}

#[test]
fn finds_each_shared_stretch_that_is_long_enough() {
    for (people, searched, expected) in [
        // America's clocks change on the 14th, and Europe's two weeks later.
        (
            &["Europe/Berlin", "America/New_York"][..],
            "2027-03-12T00:00/2027-03-16T00:00",
            &["2027-03-12T14:00/2027-03-12T16:00", "2027-03-15T13:00/2027-03-15T16:00"][..],
        ),
        (
            &["UTC 9-17 US", "UTC"],
            "2027-07-05T00:00/2027-07-06T12:00",
            &["2027-07-06T09:00/2027-07-06T12:00"],
        ),
        (
            &["UTC 9-12,13-17", "UTC 11:30-15"],
            "2027-07-05T00:00/2027-07-06T00:00",
            &["2027-07-05T13:00/2027-07-05T15:00"],
        ),
        (
            &["UTC 0-24", "UTC 22-6"],
            "2027-07-06T12:00/2027-07-07T12:00",
            &["2027-07-06T22:00/2027-07-07T06:00"],
        ),
        (&["Asia/Tokyo", "Europe/London"], "2027-01-04T00:00/2027-01-11T00:00", &[]),
    ] {
        let people: Vec<_> = people.iter().copied().map(person).collect();
        let windows =
            Meeting::new(&people, range(searched), HOUR).unwrap().windows(&mut Warnings::new());
        assert_eq!(windows.unwrap(), expected.iter().copied().map(range).collect::<Vec<_>>());
    }
}

#[test]
fn offers_the_least_bad_times_with_who_bears_them() {
    let early = |h| Some(Outside::Early(HOUR * h));
    let late = |h| Some(Outside::Late(HOUR * h));
    for (people, searched, expected) in [
        (
            ["Asia/Tokyo", "Europe/London"],
            "2027-01-04T00:10/2027-01-11T00:00",
            vec![
                ("2027-01-04T08:00/2027-01-04T09:00", [late(1), early(1)]),
                ("2027-01-04T07:00/2027-01-04T08:00", [None, early(2)]),
                ("2027-01-04T09:00/2027-01-04T10:00", [late(2), None]),
            ],
        ),
        (
            ["UTC 9-17 US", "UTC"],
            "2027-07-05T12:10/2027-07-05T13:10",
            vec![("2027-07-05T12:10/2027-07-05T13:10", [Some(Outside::DayOff), None])],
        ),
        // The last day that the calendar covers.
        (
            ["UTC 9-17 LK", "UTC 20-22"],
            "2027-12-31T20:00/2027-12-31T21:00",
            vec![("2027-12-31T20:00/2027-12-31T21:00", [late(4), None])],
        ),
    ] {
        let people = people.map(person);
        let found = Meeting::new(&people, range(searched), HOUR).unwrap().compromises().unwrap();
        let expected = expected
            .iter()
            .map(|(time, who)| Compromise { time: range(time), outside: who.into() });
        assert_eq!(found, expected.collect::<Vec<_>>());
    }
}

#[test]
fn refuses_a_search_that_makes_no_sense() {
    let day = "2027-01-04T00:00/2027-01-05T00:00";
    for (people, searched, hours, kind) in [
        (0, day, 1, ErrorKind::InvalidArgument),
        (51, day, 1, ErrorKind::LimitExceeded),
        (1, "2027-01-05T00:00/2027-01-04T00:00", 1, ErrorKind::NegativeDuration),
        (1, "2027-01-04T00:00/2028-02-01T00:00", 1, ErrorKind::LimitExceeded),
        (1, day, 0, ErrorKind::InvalidArgument),
        (1, day, 25, ErrorKind::InvalidArgument),
    ] {
        let people = vec![person("UTC"); people];
        assert_eq!(Meeting::new(&people, range(searched), HOUR * hours).unwrap_err().kind(), kind);
    }
}
