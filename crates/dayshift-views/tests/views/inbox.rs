//! The inbox, and deciding about its items.

use dayshift_api::{Code, Result};
use dayshift_views::inbox::InboxAction::{self, *};
use dayshift_views::inbox::{Inbox, InboxDetail};
use dayshift_views::{Decision, InboxCommand, Outcome, RowRange, spoken};
use serde_json::json;

use crate::support::World;
use crate::waiting::{self, DIFF};

fn full() -> World {
    let world = World::new();
    waiting::fill(&world.shop);
    world
}

fn inbox(world: &World) -> Inbox {
    Inbox::load(&world.client, &world.scope(), &RowRange::default()).unwrap()
}

fn open(world: &World, key: &str) -> InboxDetail {
    InboxDetail::load(&world.client, &world.scope(), key).unwrap()
}

fn decide(world: &World, seen: &InboxDetail, action: InboxAction, text: &str) -> Result<Outcome> {
    world.run(InboxCommand::Decide(Decision::about(&seen.row.item, action, text)))
}

#[test]
fn it_lists_all_workspaces_and_knows_what_comes_next() {
    let world = full();
    let inbox = inbox(&world);
    let rows = inbox.list.rows.iter().map(|row| format!("{} {}", row.key, row.kind().text));
    assert_eq!(
        Vec::from_iter(rows),
        ["T-1 question", "T-2 review", "T-3 parked", "G-1@blog failed"]
    );
    assert_eq!(world.scope().inbox, 4);
    for (key, next) in [("t-1", "T-2"), ("G-1@blog", "T-1"), ("T-99", "T-1")] {
        assert_eq!(inbox.after(key), Some(next));
    }
}

#[test]
fn a_review_has_the_check_the_diff_and_an_earlier_rejection() {
    let world = full();
    decide(&world, &open(&world, "T-2"), Reject, "No test").unwrap();
    waiting::hand_in(&world.shop, "T-2", &DIFF.replace("pay.rs", "new.rs"));
    let review = open(&world, "T-2");
    let (verdict, command) = review.verdict().unwrap();
    assert_eq!((&*verdict.text, command), ("Check passed in 3s", "make test"));
    assert_eq!(review.output.as_deref(), Some("12 passed\n"));
    assert_eq!(review.rejection.as_deref(), Some("No test"));
    assert!(review.facts.contains(&("Used", "$0.31".to_owned())));
    assert_eq!(review.diff.clone().unwrap().unwrap().files[0].path, "new.rs");
    assert_eq!(
        spoken::inbox::item(&review),
        "ann has finished Charge once, for your review. Keys are kept. Its check passed. \
         It changes 2 files, with 1 line added and 1 removed."
    );
}

#[test]
fn work_from_no_run_says_where_to_read_it() {
    let world = World::new();
    for (id, facts, why) in [
        ("T-1", json!({"review": true, "commit": "abc"}), "Read the commit"),
        ("T-2", json!({"review": true, "branch": "fix"}), "Read the branch"),
        ("T-3", json!({"review": true}), "no branch or commit"),
    ] {
        world.add("Task", json!({}));
        waiting::attempt(&world.shop, id, "todo_complete", facts);
        let review = open(&world, id);
        assert!(review.diff.clone().unwrap().unwrap_err().contains(why));
        assert_eq!(review.verdict().unwrap().0.text, "Not checked");
        assert_eq!(review.row.text(), "No summary was given.");
        let approved = decide(&world, &review, Approve, "").unwrap();
        assert_eq!(approved.message, format!("Approved {id}, which is done"));
    }
}

#[test]
fn a_parked_todo_has_its_last_attempts() {
    let world = full();
    decide(&world, &open(&world, "T-3"), Resume, "Try now").unwrap();
    waiting::attempt(&world.shop, "T-3", "todo_release", json!({"comment": "Still none"}));
    world.call("todo_park", json!({"id": "T-3"}));
    let attempts = open(&world, "T-3").attempts;
    assert_eq!(attempts[0].0, "Attempt 4 by ann: failed");
    assert_eq!(
        Vec::from_iter(attempts.iter().map(|it| &it.1)),
        ["Still none", "No libwebp", "No network"]
    );
}

#[test]
fn nobody_decides_about_what_they_did_not_see() {
    let world = full();
    let [question, review, parked, failed] =
        ["T-1", "T-2", "T-3", "G-1@blog"].map(|key| open(&world, key));
    world.call("todo_answer", json!({"id": "T-1", "text": "Warn them"}));
    waiting::attempt(&world.shop, "T-1", "todo_ask", json!({"question": "Delete the data too?"}));
    world.call("todo_reject", json!({"id": "T-2"}));
    waiting::hand_in(&world.shop, "T-2", DIFF);
    world.call("todo_park", json!({"id": "T-3", "text": "Not before the audit"}));
    world.call("triage_retry", json!({"workspace": "blog"}));
    for (seen, action) in [
        (&question, Answer),
        (&review, Approve),
        (&review, Reject),
        (&parked, Resume),
        (&parked, Cancel),
        (&failed, Dismiss),
        (&failed, Retry),
    ] {
        let refusal = decide(&world, seen, action, "Yes").unwrap_err();
        assert_eq!(refusal.code, Code::VersionConflict, "{action:?}: {refusal}");
    }
    assert_eq!(world.scope().inbox, 3);

    let review = open(&world, "T-2");
    world.call("todo_comment", json!({"id": "T-2", "text": "A comment changes nothing"}));
    let approved = decide(&world, &review, Approve, "").unwrap();
    assert_eq!(approved.message, "Approved T-2, which a run will land");
}

#[test]
fn a_rejection_and_an_answer_need_words() {
    let world = full();
    for (key, action) in [("T-1", Answer), ("T-2", Reject)] {
        let refusal = decide(&world, &open(&world, key), action, " \n").unwrap_err();
        assert_eq!(refusal.field.as_deref(), Some("text"));
    }
    assert_eq!(world.scope().inbox, 4);
}

#[test]
fn a_dismissal_and_its_undo_happen_in_the_items_workspace() {
    let world = full();
    world.call("triage_report", json!({"title": "Of this workspace"}));
    world.call("triage_dismiss", json!({"groups": ["G-1"]}));
    let status = |workspace| {
        world.call("triage_get", json!({"id": "G-1", "workspace": workspace}))["group"]["status"]
            .take()
    };
    let dismissed = decide(&world, &open(&world, "G-1@blog"), Dismiss, "Known").unwrap();
    assert_eq!(status("blog"), "dismissed");
    world.run(dismissed.undo.unwrap()).unwrap();
    assert_eq!([status("blog"), status("shop")], ["failed", "dismissed"]);
}

#[test]
fn a_viewer_is_offered_nothing_and_is_not_shown_the_code() {
    let world = full().as_viewer();
    for row in inbox(&world).list.rows {
        assert!(row.actions().is_empty() && row.options().is_empty());
    }
    let review = open(&world, "T-2");
    assert!(review.check.is_some() && review.output.is_none());
    assert!(review.diff.unwrap().unwrap_err().starts_with("Only members"));
}
