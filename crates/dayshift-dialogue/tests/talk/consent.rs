//! Nothing changes but once, after a clear yes, by someone who may.

use dayshift_api::voice::VoiceAction;
use dayshift_api::{Code, Role};
use dayshift_work::Caller;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::queue::Queue;

#[test]
fn what_is_no_command_changes_nothing_even_if_a_yes_follows() {
    let queue = Queue::new();
    let before = queue.changes();
    for line in include_str!("harmless.txt").lines().flat_map(crate::variants) {
        let mut speaker = queue.speaker();
        let replies: Vec<_> =
            line.split(" >> ").chain(["yes"]).map(|it| speaker.say(it).reply).collect();
        assert_eq!(queue.changes(), before, "{line}: {replies:?}");
    }
}

#[test]
fn each_change_is_stored_as_it_was_read_back_and_only_once() {
    let queue = Queue::new();
    for (said, id, field, value) in [
        (
            "Add a task to call DHL about the iPad by Friday",
            "T-13",
            "title",
            json!("call DHL about the iPad"),
        ),
        (
            "remind me tomorrow at 9 am to stretch",
            "T-14",
            "due",
            json!("2026-03-05T09:00:00+00:00"),
        ),
        ("add an urgent task to restart the server", "T-15", "priority", json!("critical")),
        ("mark the plants one done", "T-11", "status", json!("done")),
        ("reopen T 8", "T-8", "status", json!("open")),
        ("cancel the billing migration", "T-4", "status", json!("cancelled")),
        ("make the changelog low priority", "T-9", "priority", json!("low")),
        ("push the release notes to Monday", "T-5", "due", json!("2026-03-09T23:59:59+00:00")),
        ("remove the due date from the cache one", "T-6", "due", json!(null)),
        ("rename T 12 to Move the Assets", "T-12", "title", json!("Move the Assets")),
        ("comment on the certificate: Ask Ops", "T-1", "version", json!(2)),
    ] {
        let mut speaker = queue.speaker();
        let before = queue.changes();
        assert!(speaker.hears(said, "Is that right?").expects_answer);
        assert_eq!(queue.changes(), before, "{said}");
        let asked = speaker.turn.state.clone();
        let first = speaker.say("Yes.");
        assert_eq!(first.done.as_ref().unwrap().id, id);
        assert_eq!(queue.call("todo_get", json!({"id": id}))[field], value, "{said}");

        let after = queue.changes();
        assert_eq!(speaker.hears("yes", "I already did that").done, None);
        speaker.turn.state = asked;
        let again = speaker.say("yes");
        assert_eq!((again.reply, again.done, queue.changes()), (first.reply, first.done, after));
    }
}

#[test]
fn a_bug_is_filed_once_and_a_known_one_is_said_to_be() {
    let queue = Queue::new();
    let mut speaker = queue.speaker();
    speaker.say("Report a bug: Checkout crashes.");
    let asked = speaker.turn.state.clone();
    for _ in 0..2 {
        speaker.turn.state.clone_from(&asked);
        let done = speaker.hears("yes", "waiting in triage").done;
        assert_eq!(done, Some(VoiceAction::new("triage_report", "R-2")));
    }
    speaker.say("report a bug Checkout crashes");
    speaker.hears("yes", "already known");
    speaker.hears("what's in triage", "Checkout crashes, reported 2 times");
    let todo = queue.call("triage_run", json!({"group": "G-2"}))["runs"][0]["todo"].clone();
    speaker.hears("any bugs?", "1 task from triage is open");
    queue.call("todo_complete", json!({"id": todo}));
    speaker.say("report a bug Checkout crashes");
    speaker.hears("yes", "open again");
}

#[test]
fn a_todo_that_changed_after_the_read_back_is_not_changed_blindly() {
    for (name, change, reply) in [
        (
            "todo_update",
            json!({"id": "T-1", "title": "Revoke it"}),
            "nothing. Mark Revoke it as done",
        ),
        ("todo_claim", json!({"id": "T-1", "agent": "scout"}), "scout is working on Renew"),
        ("todo_complete", json!({"id": "T-1"}), "already done"),
        ("todo_delete", json!({"id": "T-1"}), "can't find that task any more"),
    ] {
        let queue = Queue::new();
        let mut speaker = queue.speaker();
        speaker.say("mark the certificate one done");
        queue.call(name, change);
        let before = queue.changes();
        assert_eq!((speaker.hears("yes", reply).done, queue.changes()), (None, before));
    }
}

#[test]
fn an_old_yes_does_not_undo_a_later_change() {
    let queue = Queue::new();
    let mut speaker = queue.speaker();
    speaker.say("mark T 1 done");
    let asked = speaker.turn.state.clone();
    speaker.say("yes");
    queue.call("todo_update", json!({"id": "T-1", "status": "open"}));
    speaker.turn.state = asked;
    speaker.hears("yes", "has changed since");
    assert_eq!(queue.call("todo_get", json!({"id": "T-1"}))["status"], "open");
}

#[test]
fn a_question_lapses_and_a_damaged_or_misplaced_state_is_dropped() {
    let queue = Queue::new();
    let mut speaker = queue.speaker();
    let before = queue.changes();
    let state = speaker.say("mark T 1 done").state;
    let flipped = state.replacen('a', "b", 1).replacen('e', "f", 1);
    for damaged in [&state[..state.len() / 2], &flipped, "nonsense", "v1é.0", "v1.cbf29ce484222325"]
    {
        speaker.turn.state = Some(damaged.to_owned());
        speaker.hears("yes", "I lost track");
        speaker.turn.state = Some(damaged.to_owned());
        speaker.hears("what's next", "Next is");
    }
    speaker.turn.state = Some(state.clone());
    speaker.turn.workspace = Some("website".into());
    speaker.hears("yes", "I lost track");
    speaker.turn.state = Some(state);
    speaker.turn.workspace = None;
    queue.advance(301);
    speaker.hears("yes", "too long ago");
    assert_eq!(queue.changes(), before);
}

#[test]
fn a_viewer_is_told_at_once_and_gains_nothing_from_a_members_state() {
    let queue = Queue::new();
    let mut viewer = queue.speaker_as(Caller::new("v", Role::Viewer));
    let before = queue.changes();
    viewer.hears("what's due today", "Renew");
    viewer.hears("tell me about T 1", "Renew");
    for said in ["add a task", "mark the login one done", "report a bug it broke", "cancel T 1"] {
        assert!(!viewer.hears(said, "You are a viewer in shop").expects_answer);
    }
    viewer.turn.state = Some(queue.speaker().say("mark T 1 done").state);
    viewer.hears("yes", "not allowed");
    assert_eq!(queue.changes(), before);
}

#[test]
fn a_switch_reaches_only_the_speakers_own_workspaces() {
    let queue = Queue::new();
    let caller = Caller::signed_in("issuer", "a").with_role_in("shop", Role::Member);
    let mut member = queue.speaker_as(caller.with_role_in("home-lab", Role::Viewer));
    member.hears("switch to website", "called website. You can switch to home-lab.");
    member.turn.state = Some(queue.speaker().say("switch to website").state);
    assert_eq!(member.hears("what's next", "out of reach").workspace, "shop");
    assert_eq!(member.hears("switch to home", "Switched").workspace, "home-lab");
    member.hears("add a task to test", "You are a viewer in home-lab");
    member.turn.workspace = Some("website".to_owned());
    assert_eq!(member.try_say("what's next").unwrap_err().code, Code::Forbidden);
}

#[test]
fn a_turn_keeps_its_request_key_to_itself() {
    let queue = Queue::empty(|_| {});
    let mut caller = Caller::local();
    caller.request_key = Some("same".to_owned());
    let mut speaker = queue.speaker_as(caller);
    for number in 1..=2 {
        speaker.say("add a task to test");
        speaker.hears("yes", &format!("T-{number}"));
    }
}

#[test]
fn days_and_times_are_the_speakers() {
    let queue = Queue::new();
    let mut speaker = queue.speaker().in_zone("Asia/Tokyo");
    speaker.hears("what's the date", "Thursday, March 5");
    speaker.hears("when is T 2 due", "tomorrow, Friday, March 6 at 12 AM");
    speaker.hears("remind me to eat tomorrow at noon", "Friday, March 6 at 12 PM");
    speaker.say("yes");
    assert_eq!(queue.call("todo_get", json!({"id": "T-13"}))["due"], "2026-03-06T03:00:00+00:00");
    let error = queue.speaker().in_zone("Nowhere/Land").try_say("hello").unwrap_err();
    assert_eq!(error.code, Code::InvalidTimezone);
}

#[test]
fn an_empty_queue_answers_and_stays_unmade() {
    let queue = Queue::empty(|_| {});
    for (said, reply) in [
        ("what's next", "Nothing is ready"),
        ("what's due today", "Nothing is due today."),
        ("what got done", "Nothing is done yet"),
        ("what are the agents doing", "No agent"),
        ("how many are open", "0 tasks are open."),
        ("what's in triage", "Nothing is waiting"),
        ("list the workspaces", "no other workspace"),
    ] {
        queue.speaker().hears(said, reply);
    }
    assert_eq!(queue.call("workspace_list", json!({}))["total"], 0);
}

#[test]
fn a_todo_is_found_among_more_than_a_search_reads() {
    let queue = Queue::empty(|_| {});
    let titles = (0..130).map(|number| format!("Review the invoice {number}"));
    for title in titles.chain(["Rotate the signing keys", "Twin", "Twin"].map(String::from)) {
        queue.call("todo_create", json!({"title": title}));
    }
    for number in 0..7 {
        queue.call("todo_create", json!({"title": "A", "workspace": format!("w{number}")}));
    }
    let mut speaker = queue.speaker();
    let unknown = "mark fix the login page service checkout billing zebra done";
    assert!((1..=13).contains(&speaker.searches(unknown)));
    speaker.hears("close the signing kees one", "Mark Rotate the signing keys as done");
    speaker.hears("close the invoice", "Many tasks fit");
    speaker.hears("the review one with 7", "Mark Review the invoice 7 as done");
    speaker.hears("close twin", "First, Twin, T-132. Second, Twin, T-133.");
    speaker.hears("list my tasks", "Say more for the other 130");
    speaker.say("more");
    speaker.say("more");
    speaker.hears("more", "The other 121 are best read on a screen");
    speaker.hears("tell me about the fifth one", "T-5");
    speaker.hears("list workspaces", "w4 or 2 others");
    speaker.hears(&format!("add a task to {}", "be long ".repeat(70)), "too long for a title");
}

#[test]
fn no_run_of_words_fails_or_changes_anything_without_a_yes() {
    let queue = Queue::new();
    let before = queue.changes();
    let words = "add a task mark done T 12 999999999999999999999 the one by Friday in what is due \
                 no , : \" ' é 中 \u{301} \0 comment on to priority high it last next week days \
                 until time switch cancel more 0th at . ? bug hey urgent please";
    let word = proptest::sample::select(words.split(' ').collect::<Vec<_>>());
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let speaker = std::cell::RefCell::new(queue.speaker());
    let run = TestRunner::new(config).run(&proptest::collection::vec(word, 0..9), |words| {
        let text = words.join(" ").replace('\0', "\u{7}");
        let answer = speaker.borrow_mut().try_say(&text);
        prop_assert!(answer.is_ok(), "{answer:?}");
        Ok(())
    });
    run.unwrap();
    assert_eq!(queue.changes(), before);
}

#[test]
fn business_days_follow_the_workspaces_calendar() {
    let queue = Queue::new();
    queue.call("workspace_update", json!({"weekend": [5, 6], "holidays": ["2026-03-05"]}));
    let mut speaker = queue.speaker();
    speaker.hears("what's the date in 2 business days", "Monday, March 9");
    speaker.hears("add a task to ship it in three business days", "due Tuesday, March 10.");
}
