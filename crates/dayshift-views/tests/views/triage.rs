//! The four lists, and deciding about many rows.

use dayshift_api::Code;
use dayshift_api::triage::Section;
use dayshift_views::triage::{Destination, GroupDetail, Grouping, Ticks, Triage};
use dayshift_views::{Content, Detail, Location, TriageCommand, TriageFilter, View};
use serde_json::json;

use crate::support::World;

/// are G-1, R-3 is G-2, and R-4 is G-3.
fn reported() -> World {
    let world = World::new();
    for (title, body) in [
        (
            "Checkout crashes on an empty basket",
            "The checkout page crashes when the basket is empty",
        ),
        (
            "Checkout crashes on an empty basket",
            "The checkout page crashes when the basket is empty",
        ),
        ("Empty basket breaks checkout", "With nothing in the basket, checkout shows a blank page"),
        ("Invoices have the wrong year", "They say 1970"),
    ] {
        world.call("triage_report", json!({"title": title, "body": body, "reporter": "tester"}));
    }
    world
}

fn triage(world: &World, show_all: bool) -> Triage {
    let view = View::Triage(TriageFilter { show_all, ..TriageFilter::default() });
    let Content::Triage(triage) = world.screen(&Location::new("shop", view)).content else {
        panic!()
    };
    *triage
}

fn lists(triage: &Triage) -> Vec<String> {
    let ids = triage.sections.iter().map(|it| it.list.rows.iter().map(|row| row.id.as_str()));
    ids.map(|ids| Vec::from_iter(ids).join(" ")).collect()
}

fn names(ids: &str) -> Vec<String> {
    ids.split_whitespace().map(str::to_owned).collect()
}

#[test]
fn there_are_four_lists_and_a_todo_leads_to_its_workspace() {
    let world = reported();
    assert_eq!(lists(&triage(&world, false)), ["R-4 R-3 R-2 R-1", "G-3 G-2 G-1", "", ""]);
    assert_eq!(
        world.run(TriageCommand::Run(names("R-2 G-1"))).unwrap().message,
        "Ran 1 group: T-1"
    );
    let shown = triage(&world, false);
    assert_eq!(lists(&shown), ["R-4 R-3", "G-3 G-2", "RUN-1", "T-1"]);
    assert_eq!(lists(&triage(&world, true))[..2], ["R-4 R-3 R-2 R-1", "G-3 G-2 G-1"]);
    assert_eq!(shown.section(Section::Runs).list.rows[0].state.text, "made T-1");
    assert!(shown.section(Section::Groups).list.rows[0].note.starts_with("1 report · runs in "));
    assert_eq!(
        shown.section(Section::Todos).list.rows[0].todo,
        Some(Location::todo("shop", "T-1"))
    );
    for id in ["T-1", "RUN-1", "R-1"] {
        let location = Location::new("shop", View::Triage(TriageFilter::default())).selecting(id);
        let detail = world.screen(&location).detail.unwrap().unwrap();
        assert_eq!((detail.id(), matches!(detail, Detail::Todo(_))), (id, id == "T-1"));
    }
}

#[test]
fn ticks_are_kept_by_id_and_a_viewer_has_none() {
    let world = reported();
    let shown = triage(&world, false);
    let mut ticks = Ticks::default();
    let rows = &shown.section(Section::Reports).list.rows;
    ticks.extend_to(rows, 3);
    ticks.extend_to(rows, 1);
    ticks.toggle(&rows[2]);
    ticks.toggle(&shown.section(Section::Groups).list.rows[0]);
    assert_eq!((ticks.ids(), &*ticks.summary()), (&*names("R-1 R-3 G-3"), "2 reports and 1 group"));

    let seen = triage(&world.as_viewer(), false);
    let mut ticks = Ticks::default();
    ticks.extend_to(&seen.section(Section::Reports).list.rows, 1);
    assert!(!seen.can_decide && ticks.summary().is_empty());
}

#[test]
fn grouping_shows_its_count_first_and_can_be_undone() {
    let world = reported();
    for (ids, to, question, groups) in [
        (
            "R-4 G-1",
            Destination::Group("G-2".into()),
            "Move 3 reports into G-2, “Empty basket breaks checkout”?",
            "G-2",
        ),
        (
            "R-4 R-3",
            Destination::Consolidated,
            "Move 1 report into G-2, “Empty basket breaks checkout”?",
            "G-2 G-1",
        ),
        (
            "G-3 R-3",
            Destination::New("Both".into()),
            "Move 2 reports into a new group, “Both”?",
            "G-4 G-1",
        ),
        (
            "R-4 R-1",
            Destination::New(" ".into()),
            "Move 2 reports into a new group, “Invoices have the wrong year”?",
            "G-5 G-2 G-1",
        ),
    ] {
        let grouping = Grouping { ids: names(ids), to };
        assert_eq!(grouping.preview(&world.client, &world.scope()).unwrap().question, question);
        assert_eq!(lists(&triage(&world, false))[1], "G-3 G-2 G-1");
        let outcome = world.run(TriageCommand::Group(grouping)).unwrap();
        assert_eq!(lists(&triage(&world, false))[1], groups);
        assert!(world.run(outcome.undo.unwrap()).unwrap().message.contains("moved back"));
    }
    let already = Grouping { ids: names("R-1 R-2"), to: Destination::Consolidated };
    assert_eq!(
        already.preview(&world.client, &world.scope()).unwrap().question,
        "They are all in G-1 already"
    );
    assert_eq!(world.run(TriageCommand::Group(already)).unwrap().undo, None);
    for (ids, to, part) in [
        (names(""), Destination::Consolidated, "Tick some"),
        (names("R-1"), Destination::Group(" ".into()), "Name the group"),
        (names(&"R-1 ".repeat(151)), Destination::Consolidated, "at most 150"),
    ] {
        assert!(
            world
                .run(TriageCommand::Group(Grouping { ids, to }))
                .unwrap_err()
                .message
                .contains(part)
        );
    }
}

#[test]
fn a_suggested_duplicate_stands_beside_its_group() {
    let world = reported();
    let load = |world: &World| GroupDetail::load(&world.client, &world.scope(), "G-2").unwrap();
    let lookalike = load(&world).lookalikes.remove(0);
    assert_eq!(lookalike.candidate.group.to_string(), "G-1");
    assert_eq!(lookalike.report.unwrap().id.to_string(), "R-1");
    let seen = load(&world.as_viewer());
    assert!(
        load(&world).can_run
            && !seen.can_run
            && !seen.can_dismiss
            && seen.lookalikes[0].merge.is_none()
    );
    let merged = world.run(TriageCommand::Group(lookalike.merge.unwrap())).unwrap();
    assert_eq!(merged.message, "Moved 1 report into G-1");
}

#[test]
fn groups_are_dismissed_retried_and_run() {
    let world = reported();
    let dismiss = || {
        world
            .run(TriageCommand::Dismiss { groups: names("G-2 G-3"), reason: "Known".into() })
            .unwrap()
    };
    let dismissed = dismiss();
    assert_eq!(dismissed.message, "Dismissed 2 groups");
    assert_eq!(world.run(dismissed.undo.unwrap()).unwrap().message, "Undone");
    dismiss();
    let detail = GroupDetail::load(&world.client, &world.scope(), "G-2").unwrap();
    assert!(detail.can_retry && !detail.can_run && !detail.can_dismiss);
    assert_eq!(world.run(TriageCommand::Retry("G-2".into())).unwrap().message, "Ran 1 group: T-1");
    assert_eq!(world.run(TriageCommand::Run(names("G-9"))).unwrap_err().code, Code::NotFound);
    let partly = world.run(TriageCommand::Run(names("G-1 G-9"))).unwrap();
    assert!(partly.message.ends_with("T-2") && partly.warnings.iter().any(|it| it.contains("G-9")));
    assert_eq!(world.run(TriageCommand::Run(Vec::new())).unwrap().message, "No group is waiting");
}
