//! Hearing the inbox, and deciding about what was heard.

use dayshift_api::Role;
use dayshift_api::voice::VoiceAction;
use dayshift_work::Caller;
use serde_json::{Value, json};

use crate::queue::Queue;
use crate::variants;

/// The question T-1, the review T-2, the parked T-3, and a question in `blog`.
fn waiting() -> Queue {
    let queue = Queue::empty(|_| {});
    for title in ["Drop the coupons", "Charge once", "Serve small photos"] {
        queue.call("todo_create", json!({"title": title}));
    }
    let options = ["Warn them", "Remove it", "No"];
    queue.call(
        "todo_ask",
        json!({"id": "T-1", "question": "Warn the `shops`?", "options": options}),
    );
    hand_in(&queue, "Keys are kept");
    queue.call("todo_park", json!({"id": "T-3", "text": "No disk"}));
    queue.call(
        "todo_create",
        json!({"title": "Fix the feed", "priority": "low", "workspace": "blog"}),
    );
    queue
        .call("todo_ask", json!({"id": "T-1", "question": "How many posts?", "workspace": "blog"}));
    queue
}

fn hand_in(queue: &Queue, summary: &str) {
    let lease = queue.call("todo_claim", json!({"id": "T-2", "agent": "ann"}))["lease"].take();
    queue.call(
        "todo_complete",
        json!({"id": "T-2", "lease": lease, "review": true, "summary": summary}),
    );
}

fn last_comment(queue: &Queue, id: &str, workspace: &str) -> Value {
    let todo = queue.call("todo_get", json!({"id": id, "workspace": workspace}));
    todo["comments"].as_array().unwrap().last().unwrap()["text"].clone()
}

#[test]
fn it_is_read_out_an_item_at_a_time() {
    Queue::new().speaker().hears("What needs me?", "Nothing needs you.");
    let queue = waiting();
    let mut speaker = queue.speaker();
    speaker.hears("Read my inbox", "4 things need you. local asks about Drop the coupons. Warn the shops. Option 1: Warn them. Option 2: Remove it.");
    speaker.hears("next", "ann has finished Charge once, for your review. Keys are kept. It was not checked. Say approve");
    speaker.hears("skip it", "Serve small photos is parked. No disk.");
    speaker.hears("next one please", "In blog: local asks about Fix the feed.");
    speaker.hears("next", "That is the end of your inbox.");
}

#[test]
fn wordings_are_read_back_and_change_nothing_yet() {
    let queue = waiting();
    let before = queue.changes();
    for line in [
        "[what's in my inbox|Check the inbox, please.|Is anything waiting for me?|any questions for me|in box] => 4 things",
        "inbox >> [option two|The second one.|2|two|remove it|answer with option 2|Okay, number two please] => with: option 2, Remove it. Is that right?",
        "inbox >> [no|the last one|answer no] => option 3, No.",
        "inbox >> option seven => There is no option 7",
        "inbox >> option one >> no, the second one => option 2, Remove it",
        "inbox >> [answer|Answer:|reply that|tell them|answer it with|the answer is] wait a month => with: wait a month. Is",
        "inbox >> answer >> wait a month => with: wait a month. Is",
        "inbox >> approve it => That is not what Drop the coupons waits for",
        "inbox >> next >> [approve|Approve it.|approve that please|okay, accept it] => Approve Charge once. Is",
        "inbox >> next >> [reject it because|Reject it,|send it back saying|reject it] tests are missing => Reject Charge once, saying: tests are missing. Is",
        "inbox >> next >> reject it >> tests are missing => saying: tests are missing",
        "inbox >> next >> next >> resume it => Resume Serve small photos. Is",
        "[approve T 2|approve the charge one] => Keys are kept. It was not checked. Approve Charge once. Is",
        "answer the question about the feed with ten => How many posts. Answer the question on Fix the feed in blog with: ten.",
        "[approve it|approve the budget|approve all of them] => I don't know which one",
        "approve T 9 => does not need you",
        "inbox >> next >> [don't approve it|should I approve it?|approve it if the tests pass] >> yes => nothing",
        "inbox >> what's open >> option two >> yes => nothing",
        "inbox >> next >> approve it >> no >> yes => nothing waiting for a yes",
    ] {
        for line in variants(line) {
            let (turns, expected) = line.split_once(" => ").unwrap();
            let mut speaker = queue.speaker();
            let replies = Vec::from_iter(turns.split(" >> ").map(|said| speaker.say(said).reply));
            assert!(replies.last().unwrap().contains(expected), "{line}: {replies:#?}");
        }
    }
    assert_eq!(queue.changes(), before);
}

#[test]
fn a_yes_decides_once_and_next_goes_on() {
    let queue = waiting();
    let mut speaker = queue.speaker();
    speaker.say("read my inbox");
    speaker.say("the second one");
    let asked = speaker.turn.state.clone();
    assert_eq!(
        speaker.hears("yes", "Answered.").done,
        Some(VoiceAction::new("todo_answer", "T-1"))
    );
    assert_eq!(last_comment(&queue, "T-1", "shop"), "Remove it");
    let answered = std::mem::replace(&mut speaker.turn.state, asked);
    assert_eq!(speaker.hears("yes", "I changed nothing").done, None);
    speaker.turn.state = answered;
    for (heard, said, done) in [
        ("Charge once", "approve it", "Approved, so it is done."),
        ("Serve small photos", "resume it", "Resumed."),
        ("Fix the feed", "answer: Ten at most", "Answered."),
    ] {
        speaker.hears("next", heard);
        speaker.say(said);
        speaker.hears("yes", done);
    }
    assert_eq!(last_comment(&queue, "T-1", "blog"), "Ten at most");
    speaker.hears("next", "Nothing needs you.");
}

#[test]
fn other_work_than_was_heard_is_read_out_and_not_approved() {
    for changes_after in ["next", "approve it"] {
        let queue = waiting();
        let mut speaker = queue.speaker();
        for said in ["inbox", "next", "approve it"] {
            speaker.say(said);
            if said == changes_after {
                queue.call("todo_reject", json!({"id": "T-2"}));
                hand_in(&queue, "Keys are dropped");
            }
        }
        assert_eq!(speaker.hears("yes", "Keys are dropped").done, None);
        speaker.say("reject it, keep them");
        speaker.hears("yes, reject it", "Sent back");
        assert_eq!(last_comment(&queue, "T-2", "shop"), "keep them");
    }
}

#[test]
fn a_viewer_hears_it_and_is_told_at_once_that_they_cannot_decide() {
    let queue = waiting();
    let mut speaker = queue.speaker_as(Caller::new("visitor", Role::Viewer));
    speaker.hears("inbox", "A member has to decide it.");
    assert!(!speaker.hears("option one", "You are a viewer in shop").expects_answer);
}
