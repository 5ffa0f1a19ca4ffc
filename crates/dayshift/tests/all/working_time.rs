//! Meetings and own calendars on the command line.

use crate::support::Sandbox;

fn meet(arguments: &[&str]) -> String {
    let common = ["find-meeting-times", "--timezone", "UTC", "--start-time", "2027-01-05"];
    Sandbox::new().ok(&[&common, arguments].concat())
}

#[test]
fn a_meeting_is_drawn_as_a_strip_for_each_person() {
    let ada = r#"{"name":"Ada","timezone":"Europe/Berlin","holiday_calendar":"DE-BY"}"#;
    insta::assert_snapshot!(meet(&["--end-time", "2027-01-08T00:00", ada, "America/New_York"]));
}

#[test]
fn with_no_shared_window_the_least_bad_times_are_drawn() {
    insta::assert_snapshot!(meet(&[
        "--participants",
        "Asia/Tokyo,Europe/London",
        "--duration-minutes",
        "60"
    ]));
}

#[test]
fn long_and_many_windows_are_shown_as_such() {
    let always = meet(&[r#"{"timezone":"UTC","business_hours":"0-24"}"#]);
    assert!(always.contains("Tue 00:00-2027-01-09 00:00"), "{always}");
    assert!(meet(&["UTC", "--end-time", "2027-06-01T00:00"]).ends_with("and 5 more\n"));
}

#[test]
fn own_calendars_come_from_the_environment() {
    let sandbox =
        Sandbox::new().with("DAYSHIFT_CALENDARS", "gone=/nowhere.ics, acme = ~/acme.ics,");
    let file = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270107\nEND:VEVENT\nEND:VCALENDAR\n";
    std::fs::write(sandbox.home().join("acme.ics"), file).unwrap();
    let week =
        ["get-business-days", "2027-01-04", "2027-01-10", "--holiday-calendar", "DE-BY+acme"];
    assert_eq!(sandbox.json(&week)["business_days"], 3);

    for setting in ["acme.ics", "a+b=acme.ics", "acme=a.ics,ACME=b.ics"] {
        let said = Sandbox::new().with("DAYSHIFT_CALENDARS", setting).refused(&week);
        assert!(said.contains("NAME=FILE.ics"), "{said}");
    }
}
