//! The four lists, and deciding about many rows.

use dayshift_api::Code;
use dayshift_api::triage::Section;
use dayshift_views::triage::{
    DecisionSummary, Decisions, Destination, Dismissal, GroupDetail, Grouping, ReportDraft, Seen,
    Ticks, Triage,
};
use dayshift_views::{Content, Detail, Location, RowRange, TriageCommand, TriageFilter, View};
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

fn names(ids: &str) -> Vec<Seen> {
    ids.split_whitespace().map(Seen::from).collect()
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
    assert_eq!(shown.section(Section::Runs).list.rows[0].state.text, "T-1 open");
    assert!(shown.section(Section::Groups).list.rows[0].note.starts_with("1 report · runs in "));
    assert_eq!(
        shown.section(Section::Todos).list.rows[0].todo.as_ref().unwrap().target,
        Location::todo("shop", "T-1")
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
    assert_eq!(Vec::from_iter(ticks.rows().iter().map(|row| &row.id)), ["R-1", "R-3", "G-3"]);
    assert_eq!(ticks.summary(), "2 reports and 1 group");
    world.call("triage_run", json!({"group": "G-1"}));
    ticks.keep_shown(&triage(&world, false));
    assert!(!ticks.has("R-1") && ticks.has("R-3"));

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
        let grouping = Grouping { rows: names(ids), to };
        assert_eq!(grouping.preview(&world.client, &world.scope()).unwrap().question, question);
        assert_eq!(lists(&triage(&world, false))[1], "G-3 G-2 G-1");
        let outcome = world.run(TriageCommand::Group(grouping)).unwrap();
        assert_eq!(lists(&triage(&world, false))[1], groups);
        assert!(world.run(outcome.undo.unwrap()).unwrap().message.contains("moved back"));
    }
    let already = Grouping { rows: names("R-1 R-2"), to: Destination::Consolidated };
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
                .run(TriageCommand::Group(Grouping { rows: ids, to }))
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
            .run(TriageCommand::Dismiss(Dismissal {
                rows: names("G-2 G-3"),
                reason: "Known".into(),
            }))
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

fn searched(world: &World, search: &str) -> Vec<String> {
    let filter = TriageFilter { search: search.into(), ..TriageFilter::default() };
    lists(&Triage::load(&world.client, &world.scope(), &filter, &RowRange::default()).unwrap())
}

#[test]
fn a_search_reaches_what_no_longer_waits_and_a_groups_id_all_its_reports() {
    let world = reported();
    world.call("triage_run", json!({"group": "G-1"}));
    assert_eq!(searched(&world, "crashes"), ["R-2 R-1", "G-1", "RUN-1", "T-1"]);
    assert_eq!(searched(&world, "g-1")[..3], ["R-2 R-1", "G-1", "RUN-1"]);
    assert_eq!(searched(&world, "G-99"), ["", "", "", ""]);
}

#[test]
fn an_answer_is_refused_once_what_was_asked_about_has_changed() {
    let world = reported();
    let grouping = Grouping { rows: names("R-4"), to: Destination::Group("G-2".into()) };
    let (_, moving) = grouping.preview(&world.client, &world.scope()).unwrap().answer.unwrap();
    let dismissal = Dismissal { rows: names("R-1"), reason: String::new() };
    let asked = dismissal.preview(&world.client, &world.scope()).unwrap();
    assert!(asked.question.starts_with("Dismiss G-1, ") && asked.question.ends_with("2 reports?"));
    assert!(asked.warnings[0].starts_with("G-1 also holds 1 report that you did not tick"));

    world.call("triage_dismiss", json!({"groups": "G-2"}));
    world.call("triage_run", json!({"group": "G-1"}));
    let dismissing = TriageCommand::Dismiss(asked.answer.unwrap().1);
    for stale in [TriageCommand::Group(moving), dismissing] {
        assert_eq!(world.run(stale).unwrap_err().code, Code::VersionConflict);
    }
    let warnings = grouping.preview(&world.client, &world.scope()).unwrap().warnings;
    assert_eq!(warnings, ["No TODO will follow from these reports: G-2 is dismissed"]);
}

#[test]
fn a_run_that_started_nothing_says_so_and_a_moved_todo_is_followed() {
    let world = reported();
    world.run(TriageCommand::Run(names("G-1"))).unwrap();
    let again = world.run(TriageCommand::Run(names("G-1"))).unwrap_err();
    assert_eq!(again.message, "G-1 already has its TODO, T-1: nothing was started");
    let partly = world.run(TriageCommand::Run(names("G-1 G-2"))).unwrap();
    assert_eq!((&*partly.message, partly.warnings), ("Ran 1 group: T-2", vec![again.message]));

    world.call("todo_move", json!({"id": "T-2", "to": "blog"}));
    let todo = GroupDetail::load(&world.client, &world.scope(), "RUN-2").unwrap().todo.unwrap();
    assert_eq!(todo.label.text, "T-2 is now T-1 in blog");
    assert_eq!(todo.target, Location::todo("blog", "T-1"));
}

#[test]
fn a_report_is_filed_once_and_says_if_it_is_a_regression() {
    let world = World::new();
    let file = |title: &str, key: &str| {
        let body = "The tax on a basket of two books is a cent too high".into();
        let draft = ReportDraft { title: title.into(), body, ..ReportDraft::default() }.into();
        world.run(TriageCommand::Report { draft, key: Some(key.into()) })
    };
    assert_eq!(file(" ", "a").unwrap_err().message, "A report needs a title");
    for _ in 0..2 {
        assert_eq!(file("Wrong tax", "a").unwrap().message, "R-1: Filed as new, in G-1");
    }
    world.call("triage_run", json!({}));
    world.call("todo_complete", json!({"id": "T-1"}));
    assert!(file("Wrong tax", "b").unwrap().message.ends_with("reopened as a regression"));
    let shown = triage(&world, true);
    assert_eq!(shown.section(Section::Groups).list.rows[0].state.text, "T-1 regression");
    assert_eq!(shown.section(Section::Todos).list.rows[0].state.text, "regression");
}

#[test]
fn past_decisions_say_which_can_be_undone() {
    let world = reported();
    world.call("triage_merge", json!({"groups": "G-1,G-2"}));
    world.call("triage_dismiss", json!({"groups": "G-1", "reason": "Known"}));
    let rows = |world: &World| {
        let found = Decisions::load(&world.client, &world.scope(), &RowRange::first(300)).unwrap();
        let row =
            |row: DecisionSummary| (row.text, row.state.unwrap_or_default().text, row.can_undo);
        Vec::from_iter(found.list.rows.into_iter().map(row))
    };
    let merge = ("Moved 1 report from G-2 into G-1".into(), "undo D-2 first".into(), false);
    assert_eq!(rows(&world), [("Dismissed G-1: Known".into(), String::new(), true), merge]);
    assert!(!rows(&world.as_viewer())[0].2);
    world.run(TriageCommand::Undo("D-2".into())).unwrap();
    assert_eq!((&*rows(&world)[0].1, rows(&world)[1].2), ("undone", true));
}
