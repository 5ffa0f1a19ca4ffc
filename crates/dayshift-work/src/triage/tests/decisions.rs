use dayshift_api::{Client, Code, Role};
use dayshift_testing::assert_has;
use serde_json::json;

use super::assert_says;
use crate::testing::store::{Store, column, on_both_databases};
use crate::{Caller, LocalClient};

on_both_databases!(
    later_reports_follow_a_merge,
    later_reports_respect_a_split,
    a_copy_goes_where_someone_last_put_one,
    a_dry_run_shows_the_count_and_changes_nothing,
    undo_takes_followers_back_too,
    merging_keeps_one_todo_and_undo_brings_back_the_other,
    merging_a_newer_report_into_a_fixed_bug_is_a_regression,
    undo_hands_on_the_todo_of_a_group_that_it_removes,
    dismissing_cancels_the_todo_until_it_is_undone,
    undo_leaves_alone_what_has_moved_on,
    decisions_are_undone_in_order,
    what_cannot_be_done_is_refused_whole,
);

fn later_reports_follow_a_merge(store: &Store) {
    store.reports("a b c c");
    let new =
        store.ok("triage_group", json!({"reports": ["R-1"], "groups": ["G-3"], "title": "Both"}));
    let expected = json!({"id": "G-4", "title": "Both", "status": "waiting", "report_count": 3, "todo": null, "moved": 3, "decision": "D-1"});
    assert_has(&new, &expected);
    assert_eq!(store.reports("a b c"), "G-4 G-2 G-4");
    store.group_has("G-1", json!({"status": "merged", "merged_into": "G-4", "report_count": 0}));
    assert_says(&store.detail("R-1")["reports"][0]["reason"], "Decision D-1");

    let moved = store.ok("triage_move", json!({"reports": "R-2,R-6", "into": "G-1"}));
    assert_has(
        &moved,
        &json!({"id": "G-4", "report_count": 7, "warnings": ["G-1 was merged into G-4"]}),
    );
    assert_eq!(store.reports("b"), "G-4");
    let again = store.merge("G-4,G-2");
    assert_has(&again, &json!({"moved": 0, "decision": "D-2"}));
    assert_says(&again["warnings"], "nothing changed");
    assert_eq!(store.happened("triage.grouped"), "triage.grouped triage.grouped");
}

fn later_reports_respect_a_split(store: &Store) {
    let file = |title: &str| store.report_with("timeout", json!({"title": title}));
    for title in ["Login hangs", "Invoice printer jams", "Login stalls"] {
        file(title);
    }
    store.run_all();
    let split = store.ok("triage_split", json!({"reports": "R-2"}));
    assert_has(&split, &json!({"id": "G-2", "title": "Invoice printer jams", "status": "waiting"}));
    for (title, group) in [
        ("Invoice printer jams", "G-2"),
        ("Login hangs", "G-1"),
        ("The printer jams on an invoice", "G-2"),
        ("Quota", "G-1"),
    ] {
        let filed = file(title);
        assert_has(
            &filed,
            &json!({"group": group, "merged": true, "candidates": [{"group": group}, {}]}),
        );
    }
    assert_eq!(column(&store.run_all()["runs"], "todo"), "T-2");
}

fn a_copy_goes_where_someone_last_put_one(store: &Store) {
    store.reports("other a a a");
    store.ok("triage_split", json!({"reports": "R-2", "title": "Its own"}));
    assert_eq!(store.reports("a"), "G-3");
    store.ok("triage_move", json!({"reports": "R-3", "into": "G-1"}));
    assert_eq!(store.reports("a"), "G-1");
    store.undo();
    store.undo();
    assert_eq!(store.members("G-2"), "R-2 R-3 R-4 R-5 R-6");
    assert_eq!(store.reports("a"), "G-2");
}

fn a_dry_run_shows_the_count_and_changes_nothing(store: &Store) {
    store.reports("a b b");
    store.run_all();
    let before = (store.ok("triage_list", json!({})), store.happened("*"));
    let shown = store.ok("triage_merge", json!({"groups": "G-2", "into": "G-1", "dry_run": true}));
    assert_has(&shown, &json!({"moved": 2, "report_count": 3, "dry_run": true}));
    assert_says(&shown["warnings"], "T-2 is cancelled");
    assert_eq!((store.ok("triage_list", json!({})), store.happened("*")), before);
}

fn undo_takes_followers_back_too(store: &Store) {
    store.reports("a b");
    store.merge("G-1,G-2");
    store.reports("a b b");
    assert_has(&store.undo(), &json!({"decision": "D-1", "moved": 3}));
    assert_eq!([store.members("G-1"), store.members("G-2")], ["R-1 R-3", "R-2 R-4 R-5"]);
    assert_eq!(store.reports("a b"), "G-1 G-2");
    assert_eq!(column(&store.run_all()["runs"], "group"), "G-1 G-2");
}

fn merging_keeps_one_todo_and_undo_brings_back_the_other(store: &Store) {
    store.reports("a b c d");
    store.run_all();
    store.complete("T-4");
    for id in ["T-2", "T-3"] {
        store.ok("todo_claim", json!({"id": id, "agent": "ada"}));
    }
    let merged = store.merge("1,2,3,4");
    assert_has(&merged, &json!({"todo": "T-2", "claimed_by": "ada", "report_count": 4}));
    assert_says(&merged["warnings"][0], "T-3 is left with the agent");
    assert_says(&merged["warnings"][1], "T-1 is cancelled: T-2 is about the same bug");
    assert_has(&store.get("T-2"), &json!({"group": "G-1", "priority": "high"}));

    assert_eq!(column(&store.undo()["groups"], "todo"), "T-2 T-3 T-4 T-1");
    assert_has(&store.get("T-1"), &json!({"status": "open", "group": "G-1"}));
    assert_has(
        &store.get("T-2"),
        &json!({"status": "claimed", "priority": "medium", "group": "G-2"}),
    );
}

fn merging_a_newer_report_into_a_fixed_bug_is_a_regression(store: &Store) {
    store.reports("a");
    store.run_all();
    store.reports("older");
    store.advance(1);
    store.complete("T-1");
    let done = store.get("T-1");
    store.advance(86_400);
    store.reports("newer");
    assert_eq!(store.merge("G-1,G-2")["todo_status"], "done");
    assert_eq!(store.merge("G-1,G-3")["todo_status"], "open");
    store.undo();
    for field in ["status", "summary", "finished_at", "labels", "due", "priority"] {
        assert_eq!(store.get("T-1")[field], done[field], "{field}");
    }
    assert_has(&store.merge("G-3,G-1"), &json!({"todo": "T-1", "todo_status": "open"}));
}

fn undo_hands_on_the_todo_of_a_group_that_it_removes(store: &Store) {
    store.reports("a b");
    store.ok("triage_group", json!({"groups": "G-1,G-2", "title": "Both"}));
    store.run_all();
    assert_eq!(column(&store.undo()["groups"], "status"), "triaged waiting merged");
    assert_eq!(store.get("T-1")["group"], "G-1");

    store.reports("a");
    store.ok("triage_split", json!({"reports": "R-3"}));
    store.ok("triage_run", json!({"group": "G-4"}));
    assert_says(&store.undo()["warnings"], "T-2 is cancelled");
    store.group_has("G-1", json!({"todo": "T-1", "report_count": 2}));
}

fn dismissing_cancels_the_todo_until_it_is_undone(store: &Store) {
    store.reports("a b");
    store.run_all();
    store.reports("c");
    let dismissed = store.ok("triage_dismiss", json!({"groups": "G-1,G-3,G-1"}));
    assert_eq!(column(&dismissed["groups"], "status"), "dismissed dismissed");
    assert_eq!(store.ok("triage_dismiss", json!({"groups": "G-1"}))["decision"], json!(null));
    assert_says(&store.report_with("a", json!({}))["message"], "It was dismissed.");
    store.refuses("triage_run", json!({"group": "G-3"}), Code::InvalidArgument, "triage retry G-3");
    store.refuses(
        "triage_retry",
        json!({"group": "G-1"}),
        Code::InvalidArgument,
        "triage undo D-1",
    );
    assert_says(&store.merge("G-3,G-2")["warnings"], "T-2 is cancelled");
    assert_eq!(store.ids(json!({})), "");

    store.undo();
    assert_eq!(column(&store.undo()["groups"], "status"), "triaged waiting");
    assert_eq!(store.ids(json!({})), "T-1 T-2");
}

fn undo_leaves_alone_what_has_moved_on(store: &Store) {
    store.reports("a");
    store.run_all();
    store.reports("b");
    store.ok("triage_dismiss", json!({"groups": "G-1,G-2"}));
    store.ok("triage_retry", json!({"group": "G-2"}));
    store.ok("todo_update", json!({"id": "T-1", "priority": "low"}));
    let warnings = [
        "G-2 has moved on since, and stays triaged",
        "T-1 has changed since, and is left as it is",
    ];
    assert_has(
        &store.undo(),
        &json!({"warnings": warnings, "groups": [{"todo": "T-1"}, {"todo": "T-2"}]}),
    );
}

fn decisions_are_undone_in_order(store: &Store) {
    store.refuses("triage_undo", json!({}), Code::NotFound, "no decision");
    store.reports("a b c d e");
    for groups in ["1,2", "1,3", "4,5"] {
        store.merge(groups);
    }
    let other = LocalClient::new(store.service.clone(), Caller::new("bob", Role::Member));
    assert_eq!(other.call("triage_undo", json!({})).unwrap_err().code, Code::NotFound);
    store.refuses(
        "triage_undo",
        json!({"decision": "D-1"}),
        Code::InvalidArgument,
        "Undo D-2 first",
    );
    for id in ["D-2", "D-1"] {
        other.call("triage_undo", json!({"decision": id})).unwrap();
    }
    store.refuses(
        "triage_undo",
        json!({"decision": "D-1"}),
        Code::InvalidArgument,
        "already undone",
    );
    store.refuses("triage_undo", json!({"decision": "D-9"}), Code::NotFound, "D-9");
    assert_eq!(store.undo()["decision"], "D-3");
}

fn what_cannot_be_done_is_refused_whole(store: &Store) {
    let unknown = [
        ("triage_group", json!({"reports": "R-9", "title": "x"})),
        ("triage_group", json!({"groups": "G-9", "title": "x"})),
        ("triage_move", json!({"reports": "R-1,G-1", "into": "G-1"})),
        ("triage_merge", json!({"groups": "G-1", "into": "G-9", "dry_run": true})),
        ("triage_split", json!({"reports": "R-9"})),
        ("triage_dismiss", json!({"groups": "G-1,G-9"})),
        ("triage_run", json!({"group": "G-9"})),
        ("triage_get", json!({"id": "RUN-9"})),
        ("triage_get", json!({"id": "T-1"})),
    ];
    let refuse_unknown = || {
        for (name, given) in &unknown {
            store.refuses(name, given.clone(), Code::NotFound, "There is no");
        }
    };
    refuse_unknown();
    store.reports("a b c");
    store.merge("G-1,G-2");
    let before = store.happened("*");
    refuse_unknown();
    for (name, given, part) in [
        ("triage_group", json!({"title": "x"}), "Name the reports"),
        ("triage_split", json!({"reports": [""]}), "Name the reports"),
        ("triage_group", json!({"groups": "G-1"}), "either into"),
        ("triage_group", json!({"groups": "G-1", "into": "G-3", "title": "x"}), "either into"),
        ("triage_group", json!({"groups": "G-1", "title": " "}), "blank"),
        ("triage_merge", json!({"groups": "G-3,G-2"}), "G-2 was merged into G-1"),
        ("triage_dismiss", json!({"groups": "G-2"}), "G-2 was merged into G-1"),
    ] {
        store.refuses(name, given, Code::InvalidArgument, part);
    }
    store.sql(
        "INSERT INTO triage_reports (workspace, number, created_at, severity, reporter, title, alike, paths, body)
         WITH RECURSIVE n (i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 2100)
         SELECT 1, i, 0, 0, '', '', '[]', '[]', '' FROM n;
         INSERT INTO triage_members (workspace, report, grp, severity, created_at)
         SELECT 1, number, 3, 0, 0 FROM triage_reports WHERE number >= 100",
    );
    store.refuses(
        "triage_merge",
        json!({"groups": "G-1,G-3"}),
        Code::LimitExceeded,
        "At most 2000",
    );
    assert_eq!(store.happened("*"), before);
}
