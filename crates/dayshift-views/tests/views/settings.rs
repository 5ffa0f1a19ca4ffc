//! Saving settings beside other people.

use dayshift_api::{Code, Result};
use dayshift_views::settings::{Change, Settings};
use dayshift_views::time::{self, MeetingPlan, MeetingQuery, PlaceHours};
use dayshift_views::{Edited, Outcome};
use serde_json::json;

use crate::support::World;

fn settings(world: &World) -> Settings {
    Settings::load(&world.client, &world.scope()).unwrap()
}

fn change(world: &World, change: Change) -> Result<Outcome> {
    Ok(change.run(&world.client, "shop")?.0)
}

#[test]
fn saving_the_calendar_keeps_a_colleagues_save() {
    let world = World::new();
    world.call(
        "workspace_update",
        json!({"holidays": ["2027-01-02", "2027-01-03"], "weekend": [0, 6]}),
    );
    let mut edit = Edited::of(settings(&world).calendar);
    let theirs = json!({
        "timezone": "Berlin",
        "holiday_calendar": "DE-BY",
        "add_holidays": ["2027-05-03"],
        "weekend": [0, 5, 6],
    });
    world.call("workspace_update", theirs);
    edit.typed.business_hours = "8-16".into();
    edit.typed.weekend = vec![6];
    edit.typed.days_off.remove(0);
    edit.typed.new_days_off = "December 24, 2027; 2027-12-30, 2027-12-31".into();
    let saved = change(&world, Change::Calendar(edit.into())).unwrap();
    assert!(saved.message.contains("Now off: Friday 24 December 2027, Thursday 30 December 2027"));

    let now = settings(&world).calendar;
    assert_eq!(
        [now.timezone, now.holiday_calendar, now.business_hours],
        ["Europe/Berlin", "DE-BY", "8-16"]
    );
    assert_eq!(now.weekend, [5, 6]);
    assert_eq!(
        now.days_off,
        ["2027-01-03", "2027-05-03", "2027-12-24", "2027-12-30", "2027-12-31"]
    );
}

#[test]
fn days_off_that_cannot_be_read_are_refused_at_their_box() {
    let world = World::new();
    let mut edit = Edited::of(settings(&world).calendar);
    edit.typed.new_days_off = "Dec 24, Dec 31".into();
    let refusal = change(&world, Change::Calendar(edit.into())).unwrap_err();
    assert_eq!(refusal.field.unwrap(), "add_holidays");
    assert!(refusal.hint.unwrap().contains("semicolon"));
}

#[test]
fn the_same_field_is_a_conflict_until_it_is_saved_again() {
    let world = World::new();
    let mut calendar = Edited::of(settings(&world).calendar);
    let mut deadlines = Edited::of(settings(&world).deadlines);
    world.call("workspace_update", json!({"holiday_calendar": "US"}));
    world.call("triage_configure", json!({"high": "1 business day", "low": "none"}));
    calendar.typed.holiday_calendar = "GB".into();
    deadlines.typed.allowed[1] = "24h".into();
    for stale in
        [Change::Calendar(calendar.clone().into()), Change::Deadlines(deadlines.clone().into())]
    {
        assert_eq!(change(&world, stale).unwrap_err().code, Code::VersionConflict);
    }

    let (calendar, conflicts) = calendar.onto(&settings(&world).calendar);
    assert_eq!((conflicts[0].field, &*conflicts[0].theirs), ("holiday_calendar", "US"));
    change(&world, Change::Calendar(calendar.into())).unwrap();
    let (deadlines, _) = deadlines.onto(&settings(&world).deadlines);
    let saved = change(&world, Change::Deadlines(deadlines.into())).unwrap();
    assert_eq!(saved.message, "Saved the deadlines. High: 24 hours, nights and days off included");
    let now = settings(&world);
    assert_eq!(now.calendar.holiday_calendar, "GB");
    assert_eq!(now.deadlines.allowed, ["4 business hours", "24 hours", "5 business days", "none"]);
    assert!(now.deadline_readings[1].starts_with("If run now: Thursday 5 March 2026 "));
}

#[test]
fn converting_counts_business_days_as_the_workspace_does() {
    let world = World::new();
    // It is Wednesday 4 March. Thursday is off, and the weekend is Friday and Saturday.
    world.call("workspace_update", json!({"holidays": ["2026-03-05"], "weekend": [5, 6]}));
    let answer =
        time::convert(&world.client, &world.scope(), "in 3 business days", "", "").unwrap();
    assert!(answer.headline.starts_with("Tuesday 10 March 2026"), "{}", answer.headline);
}

#[test]
fn a_meeting_keeps_to_each_places_holidays_weekend_and_hours() {
    let world = World::new();
    let first = |places: &str, from: &str, own_hours: &[PlaceHours]| {
        let own_hours = own_hours.to_vec();
        let query =
            MeetingQuery { places: places.into(), from: from.into(), minutes: None, own_hours };
        let offer =
            MeetingPlan::load(&world.client, &world.scope(), &query).unwrap().offers.remove(0);
        format!("{} {}", offer.date, offer.local[0])
    };
    let own = |place: &str, calendar: &str, hours: &str| PlaceHours {
        place: place.into(),
        holiday_calendar: calendar.into(),
        business_hours: hours.into(),
    };
    assert_eq!(first("Munich, London, New York", "2027-03-26", &[]), "2027-03-30 Tue 15:00-17:00");
    assert_eq!(
        first("Riyadh, Cairo, Kuwait City", "2027-04-02", &[]),
        "2027-04-04 Sun 10:00-17:00"
    );
    assert_eq!(
        first("Munich", "2027-04-03", &[own("Munich", "", "Sun-Thu 8-12")]),
        "2027-04-04 Sun 08:00-12:00"
    );
    assert_eq!(first("UTC", "2027-07-05", &[own("UTC", "US", "")]), "2027-07-06 Tue 09:00-17:00");
}
