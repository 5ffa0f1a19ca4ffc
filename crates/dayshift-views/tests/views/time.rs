//! Clocks, small answers and the meeting grid.

use dayshift_api::Code;
use dayshift_views::time::{self, MeetingPlan, MeetingQuery, Slot, WorldClock};
use serde_json::json;

use crate::support::World;

fn in_berlin() -> World {
    let world = World::new();
    world.call(
        "workspace_update",
        json!({"timezone": "Europe/Berlin", "holiday_calendar": "DE-BE"}),
    );
    world
}

#[test]
fn a_clock_goes_on_by_itself() {
    let world = in_berlin();
    let places = WorldClock::usual_places(&world.scope());
    assert_eq!(places[..2], ["Europe/Berlin", "UTC"]);
    let clock = WorldClock::load(&world.client, "America/New_York").unwrap();
    let before = clock.at(world.now());
    world.advance(7 * 86_400 + 12 * 3600);
    let after = clock.at(world.now());
    assert_eq!(
        (&*clock.name(), &*before.time, &*before.offset, before.is_day),
        ("New York", "10:30", "UTC-05:00", true)
    );
    assert_eq!(
        (&*after.date, &*after.time, &*after.offset, after.is_day),
        ("Wed 11 Mar", "23:30", "UTC-04:00", false)
    );
    assert_eq!(
        WorldClock::load(&world.client, "+05:45").unwrap().at(world.now()).offset,
        "UTC+05:45"
    );
    assert_eq!(
        WorldClock::load(&world.client, "Mars/Olympus").unwrap_err().code,
        Code::InvalidTimezone
    );
    assert_eq!(time::places("Portland, Maine; Berlin;"), ["Portland, Maine", "Berlin"]);
}

#[test]
fn answers_use_the_workspaces_zone_and_calendar() {
    let world = in_berlin();
    let client = &world.client;
    let scope = &world.scope();
    for (answer, headline, fact) in [
        (
            time::read_phrase(client, scope, "tomorrow 9am Tokyo"),
            "Friday 6 March 2026 01:00",
            "Europe/Berlin",
        ),
        (
            time::read_phrase(client, scope, "friday"),
            "Friday 6 March 2026",
            "2026-03-06T00:00:00.000+01:00",
        ),
        (
            time::convert(client, scope, "", "", "Mumbai"),
            "Wednesday 4 March 2026 21:00 in Asia/Kolkata",
            "4h30 ahead",
        ),
        (
            time::convert(client, scope, "9am", "Paris", "UTC"),
            "Wednesday 4 March 2026 08:00 in UTC",
            "1h00 behind",
        ),
        (
            time::convert(client, scope, "9am", "Paris", ""),
            "Wednesday 4 March 2026 09:00 in Europe/Berlin",
            "none",
        ),
        (
            time::business_days(client, scope, "2026-03-30", "2026-04-10", ""),
            "8 business days",
            "Good Friday",
        ),
        (
            time::business_days(client, scope, "", "2026-03-04", "US"),
            "1 business day",
            "2026-03-04",
        ),
    ] {
        let answer = answer.unwrap();
        assert_eq!(answer.headline, headline);
        assert!(answer.facts.iter().any(|(_, value)| value == fact), "{answer:?}");
    }
}

/// The first marked half hour, and how many are marked.
fn marked(slots: &[Slot]) -> (String, usize) {
    let marked = Vec::from_iter(slots.iter().filter(|slot| slot.marked));
    (marked[0].starts.strftime("%H:%M").to_string(), marked.len())
}

#[test]
fn the_grid_shows_each_persons_own_hours() {
    let world = in_berlin();
    let plan = |places: &str, from: &str| {
        let query =
            MeetingQuery { places: places.into(), from: from.into(), ..MeetingQuery::default() };
        MeetingPlan::load(&world.client, &world.scope(), &query).unwrap()
    };
    let shared = plan("Berlin, New York", "2026-03-09");
    assert_eq!(
        (&*shared.caption, shared.slots.len()),
        ("Monday 2026-03-09, by the clock in Europe/Berlin", 48)
    );
    assert_eq!(
        [marked(&shared.slots), marked(&shared.strips[1].slots)],
        [("14:00".into(), 6), ("09:00".into(), 16)]
    );
    assert_eq!(shared.offers[0].local, ["Mon 14:00-17:00", "Mon 09:00-12:00"]);
    assert!(shared.heading().starts_with("Everyone"));

    let apart = plan("Berlin, Los Angeles, Tokyo", "");
    assert!(apart.heading().contains("least bad") && marked(&apart.slots).1 == 1);
    // Sunday in Berlin, when its clocks go forward, is Monday morning in Auckland.
    let short = plan("Auckland", "2026-03-29");
    assert_eq!((short.slots.len(), marked(&short.slots).0.as_str()), (46, "22:00"));
}
