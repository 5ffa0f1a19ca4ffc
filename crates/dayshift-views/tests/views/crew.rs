//! The crew: its timeline, its attempts, and why a ready TODO waits.

use dayshift_api::work::OutputKind;
use dayshift_api::{Code, Role};
use dayshift_views::crew::{AttemptDetail, Crew, Output, TodoWork, readable, words};
use dayshift_views::{CrewCommand, CrewFilter};
use serde_json::{Value, json};

use crate::support::World;

impl World {
    fn crew(&self) -> Crew {
        Crew::load(&self.client, &self.scope(), &CrewFilter::default()).unwrap()
    }

    fn work_on(&self, id: &str) -> TodoWork {
        self.detail(id).work
    }

    fn attempt(&self, id: &str, output: OutputKind) -> dayshift_api::Result<AttemptDetail> {
        let filter = CrewFilter { output, ..CrewFilter::default() };
        AttemptDetail::load(&self.client, &self.scope(), id, &filter)
    }

    fn lease_on(&self, id: &str) -> Value {
        let claim = json!({"id": id, "agent": "ada", "lease_seconds": 604_800});
        self.call("todo_claim", claim)["lease"].take()
    }

    fn report_run(&self, mut report: Value) {
        report["machine"] = json!("box");
        report["branch"] = json!("landed");
        report["workers"] = json!(1);
        self.call("crew_publish", json!({"run": "a", "report": report}));
    }
}

#[test]
fn output_loses_its_colours_and_can_hide_nothing() {
    for (printed, shown) in [
        ("\u{1b}[1;31mred\u{1b}[m\r\n", "red"),
        ("\u{1b}[8mhidden", "hidden"),
        ("a\u{1b}[2Kb\u{8}\u{1b}[", r"a\u{1b}[2Kb\u{8}\u{1b}["),
        ("rm -rf\rAll well", "rm -rf\nAll well"),
        ("\u{202e}<b>\u{9b}", r"\u{202e}<b>\u{9b}"),
    ] {
        assert_eq!(readable(printed), shown);
    }
}

#[test]
fn usage_is_short_and_never_rounds_to_nothing() {
    for (tokens, cost, shown) in [
        (None, None, ""),
        (Some(9_999_u32), Some(0.0), "9,999 tokens"),
        (Some(48_249), Some(0.004), "48.2k tokens, under $0.01"),
        (Some(999_950), Some(12.0), "1.0M tokens, $12.00"),
    ] {
        assert_eq!(words::usage(tokens, cost), shown);
    }
}

#[test]
fn attempts_share_a_lane_unless_they_overlap_on_an_axis_of_round_local_times() {
    let world = World::new();
    assert!(world.crew().is_empty());
    // It is 21:15 there.
    world.call("workspace_update", json!({"timezone": "Asia/Kathmandu"}));
    for title in ["Long", "Short", "Next"] {
        world.add(title, json!({}));
    }
    world.lease_on("T-1");
    let short = world.lease_on("T-2");
    world.advance(3600);
    world.call("todo_complete", json!({"id": "T-2", "lease": short}));
    world.lease_on("T-3");
    world.advance(2 * 3600);
    let night = world.crew().night;
    let marks = Vec::from_iter(night.marks.iter().map(|mark| mark.1.as_str()));
    assert_eq!(marks, ["21:00", "22:00", "23:00", "00:00", "01:00"]);
    let bars = night.bars.iter().map(|bar| (bar.lane, bar.span.start * 16.0, bar.span.end * 16.0));
    assert_eq!(Vec::from_iter(bars), [(0, 1.0, 13.0), (1, 1.0, 5.0), (1, 5.0, 13.0)]);
    assert_eq!(night.title, "Last night");
    assert_eq!(
        night.summary(),
        "3 attempts between 21:00 and 01:00, up to 2 at once: 2 running, 1 done"
    );

    // One that goes on for days does not crush the rest.
    world.advance(6 * 86_400);
    let night = world.crew().night;
    assert!(night.marks.len() <= 6 && night.bars[1].span.end - night.bars[1].span.start > 0.02);
}

#[test]
fn a_night_of_many_attempts_counts_them_all() {
    let world = World::new();
    world.add("Again and again", json!({}));
    for _ in 0..1001 {
        let lease = world.lease_on("T-1");
        world.call(
            "todo_release",
            json!({"id": "T-1", "lease": lease, "cause": "limited", "tokens": 1}),
        );
    }
    let night = world.crew().night;
    assert_eq!(
        (night.attempts.len(), night.total, night.usage.as_str()),
        (1000, 1001, "1,001 tokens")
    );
    assert!(night.left_out().unwrap().contains("first 1,000"));
    let numbers = world.work_on("T-1").attempts.into_iter().map(|row| row.number);
    assert!(numbers.eq((992..=1001).rev()));
    let latest = world.attempt("T-1", OutputKind::Log).unwrap();
    assert_eq!(latest.neighbours(), [Some("T-1.1000".to_owned()), None]);
}

#[test]
fn a_ready_todo_says_what_keeps_it() {
    let world = World::new();
    let waits = |id| world.work_on(id).waits.map(|why| why.text).unwrap_or_default();
    world.add("Free", json!({}));
    world.add("Held", json!({"paths": ["src/"]}));
    world.add("Behind it", json!({"paths": ["src/a.rs"]}));
    world.add("Bo's", json!({"assignee": "bo"}));
    let lease = world.lease_on("T-2");
    assert_eq!(waits("T-2"), "");
    assert!(waits("T-3").starts_with("It waits for ada to finish T-2, which also touches src"));
    assert_eq!(waits("T-4"), "It is ready, but only for bo.");
    assert!(waits("T-1").ends_with("No run is going."));
    world.report_run(json!({}));
    assert_eq!(waits("T-1"), "It is ready, and waits for its turn.");
    world.report_run(json!({"pause": "limit", "pause_until": "2026-03-04T18:00:00Z"}));
    assert!(waits("T-1").ends_with("every agent is at a usage limit until 18:00."));
    world.run(CrewCommand::Pause(String::new())).unwrap();
    assert_eq!(waits("T-1"), "It is ready, but the crew is paused.");
    world.call(
        "todo_complete",
        json!({"id": "T-2", "lease": lease, "review": true, "unlanded": true}),
    );
    world.call("todo_approve", json!({"id": "T-2"}));
    assert!(waits("T-2").contains("waits for a run to land it"));
}

#[test]
fn a_pause_that_changed_nothing_says_so_and_cannot_be_undone() {
    let world = World::new();
    let first = world.run(CrewCommand::Pause("Release".into())).unwrap();
    let second = world.run(CrewCommand::Pause(String::new())).unwrap();
    assert!(second.message.contains("nothing changed") && second.undo.is_none());
    assert_eq!(world.crew().paused.unwrap(), "local paused the crew at 15:30: Release");
    assert_eq!(world.run(first.undo.unwrap()).unwrap().message, "Resumed the crew");
}

#[test]
fn only_an_admin_is_offered_to_stop_anothers_attempt_and_a_viewer_reads_no_output() {
    let world = World::new();
    world.add("Task", json!({}));
    world.signed_in("ada", Role::Member).lease_on("T-1");
    let piece = json!({"id": "T-1", "attempt": 1, "kind": "log", "from": 0, "text": "Hello\n"});
    let report = json!({"machine": "box", "branch": "landed", "workers": 1});
    world.call("crew_publish", json!({"run": "a", "report": report, "outputs": [piece]}));
    for (who, role, can_stop, can_read) in [
        ("ada", Role::Member, true, true),
        ("bo", Role::Member, false, true),
        ("cy", Role::Admin, true, true),
        ("di", Role::Viewer, false, false),
    ] {
        let detail = world.signed_in(who, role).attempt("T-1.1", OutputKind::Log).unwrap();
        let is_read = matches!(detail.output, Output::Text { text, .. } if text == "Hello");
        assert_eq!((detail.row.can_stop, is_read), (can_stop, can_read), "{who}");
    }
}

#[test]
fn an_attempt_outlasts_its_todo_and_a_wrong_id_is_not_found() {
    let world = World::new();
    world.add("Task", json!({}));
    let lease = world.lease_on("T-1");
    world.call("todo_complete", json!({"id": "T-1", "lease": lease}));
    world.call("todo_delete", json!({"id": "T-1"}));
    let detail = world.attempt("T-1.1", OutputKind::Check).unwrap();
    assert_eq!(detail.row.title, "T-1 was deleted");
    assert!(matches!(detail.output, Output::Missing("Its work has not been checked.")));
    for id in ["T-1.2", "T-1.0", "T-1.x", "T-9", "nonsense"] {
        assert_eq!(world.attempt(id, OutputKind::Log).unwrap_err().code, Code::NotFound, "{id}");
    }
}
