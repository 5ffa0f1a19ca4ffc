use std::cell::RefCell;
use std::time::Duration;

use dayshift_api::{Code, Error};
use serde_json::json;

use super::*;
use crate::testing::Fixture;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    a_burst_is_one_message_and_is_sent_once,
    a_burst_that_goes_on_is_not_put_off_for_ever,
    what_was_dealt_with_or_parked_by_hand_is_not_sent,
    the_past_is_not_replayed,
    a_deleted_workspace_is_silent,
    a_lapse_that_parks_is_waited_for,
    a_failure_is_tried_again_ever_later,
    one_sender_has_a_message_until_its_time_is_up,
    a_subscription_hears_of_its_own_workspaces_and_waits,
    running_out_of_work_is_told_once,
    a_clock_that_was_set_back_holds_nothing_up,
    more_than_a_message_stands_for_follows_in_the_next,
);

fn subscribed(store: &Store) -> Subscription {
    let subscription = Subscription::new("phone", Workspaces::Except(Vec::new()));
    store.todo(json!({"workspace": "other"}));
    Notifications::new(&store.service, &subscription).subscribe().unwrap();
    subscription
}

fn ask(store: &Store) -> String {
    let id = store.todo(json!({}));
    store.ok("todo_ask", json!({"id": id, "question": "How?"}));
    id
}

/// What is sent now: each message's workspace and ids.
fn sent(process: &Fixture, subscription: &Subscription) -> String {
    let words = RefCell::new(Vec::new());
    let send = |message: &Notification| {
        let mut words = words.borrow_mut();
        words.push(format!("{}:", message.workspace));
        words.extend(message.needs_you.iter().map(|need| need.id.to_string()));
        words.extend(message.is_finished.then(|| "finished".to_owned()));
        Ok(())
    };
    Notifications::new(&process.service, subscription).send_due(&send).unwrap();
    words.take().join(" ")
}

fn seconds_left(store: &Store, subscription: &Subscription) -> Option<u64> {
    Notifications::new(&store.service, subscription).next_due().unwrap().map(|left| left.as_secs())
}

fn a_burst_is_one_message_and_is_sent_once(store: &Store) {
    let phone = subscribed(store);
    assert_eq!(seconds_left(store, &phone), None);
    ask(store);
    store.advance(4);
    let urgent = store.todo(json!({"priority": "high"}));
    store.ok("todo_complete", json!({"id": urgent, "review": true}));
    store.advance(4);
    assert_eq!(sent(store, &phone), "");
    store.advance(1);
    assert_eq!(sent(store, &phone), "default: T-2 T-1");
    assert_eq!(seconds_left(store, &phone), None);

    ask(store);
    assert_eq!(seconds_left(store, &phone), Some(60));
    store.advance(60);
    assert_eq!(sent(store, &phone), "default: T-3");
    store.advance(3600);
    assert_eq!(sent(store, &phone), "");
}

fn a_burst_that_goes_on_is_not_put_off_for_ever(store: &Store) {
    let phone = subscribed(store);
    for _ in 0..8 {
        assert_eq!(sent(store, &phone), "");
        ask(store);
        store.advance(4);
    }
    assert_eq!(sent(store, &phone), "default: T-1 T-2 T-3 T-4 T-5 T-6 T-7 T-8");
}

fn what_was_dealt_with_or_parked_by_hand_is_not_sent(store: &Store) {
    let phone = subscribed(store);
    store.ok("todo_answer", json!({"id": ask(store), "text": "So"}));
    store.ok("todo_park", json!({"id": "T-1"}));
    store.ok("todo_delete", json!({"id": ask(store)}));
    store.advance(5);
    assert_eq!(sent(store, &phone), "");
    assert_eq!(seconds_left(store, &phone), None);

    // Nothing was sent, so there is no interval to wait for. A second question is news again.
    let id = ask(store);
    for question in ["And then?", "And after that?"] {
        store.ok("todo_answer", json!({"id": id, "text": "So"}));
        store.ok("todo_ask", json!({"id": id, "question": question}));
        store.advance(seconds_left(store, &phone).unwrap() as i64);
        assert_eq!(sent(store, &phone), "default: T-3");
    }
}

fn the_past_is_not_replayed(store: &Store) {
    let early = Subscription::new("early", Workspaces::Except(Vec::new()));
    let before_any_data = Notifications::new(&store.service, &early);
    assert_eq!(before_any_data.subscribe(), Ok(false));
    assert_eq!(before_any_data.next_due(), Ok(None));
    assert_eq!(before_any_data.has_sender(), Ok(false));

    ask(store);
    let phone = subscribed(store);
    assert_eq!(seconds_left(store, &phone), None);
    ask(store);
    Notifications::new(&store.service, &phone).subscribe().unwrap();
    store.advance(5);
    assert_eq!(sent(store, &phone), "default: T-2");
}

fn a_lapse_that_parks_is_waited_for(store: &Store) {
    let phone = subscribed(store);
    store.todo(json!({}));
    for expected in [None, None, Some(120)] {
        store.advance(600);
        store.ok("todo_claim", json!({"lease_seconds": 120}));
        assert_eq!(seconds_left(store, &phone), expected);
    }
    store.advance(120);
    assert_eq!(sent(store, &phone), "");
    store.advance(5);
    assert_eq!(sent(store, &phone), "default: T-1");
    assert_eq!(seconds_left(store, &phone), None);
}

fn a_failure_is_tried_again_ever_later(store: &Store) {
    let phone = subscribed(store);
    let notifications = Notifications::new(&store.service, &phone);
    ask(store);
    let mut pauses = Vec::new();
    for _ in 0..11 {
        pauses.extend(seconds_left(store, &phone));
        store.advance(pauses[pauses.len() - 1] as i64);
        notifications.send_due(&|_| Err(Error::new(Code::Unavailable, "Down"))).unwrap();
    }
    assert_eq!(pauses, [5, 5, 10, 20, 40, 80, 160, 320, 640, 900, 900]);
    let failing = Some((11, "Down".to_owned()));
    assert_eq!(notifications.health(), Ok(DeliveryHealth { last_sent: None, failing }));
    notifications.clear_failures().unwrap();
    assert_eq!(notifications.health(), Ok(DeliveryHealth::default()));

    ask(store);
    store.advance(900);
    assert_eq!(sent(store, &phone), "default: T-1 T-2");
    let last_sent = Some(store.service.settings.clock.now());
    assert_eq!(notifications.health(), Ok(DeliveryHealth { last_sent, failing: None }));
}

fn one_sender_has_a_message_until_its_time_is_up(store: &Store) {
    let phone = subscribed(store);
    let other = store.other_process(|_| {});
    let notifications = Notifications::new(&store.service, &phone);
    let mut lock = notifications.sender_lock();
    lock.hold().unwrap();
    assert_eq!(Notifications::new(&other.service, &phone).has_sender(), Ok(true));

    ask(store);
    store.advance(5);
    let hang = |_: &Notification| {
        store.advance(59);
        ask(store);
        assert_eq!(sent(&other, &phone), "");
        store.advance(1);
        assert_eq!(sent(&other, &phone), "default: T-1 T-2");
        Ok(())
    };
    notifications.send_due(&hang).unwrap();
    assert_eq!(seconds_left(store, &phone), None);
}

fn a_subscription_hears_of_its_own_workspaces_and_waits(store: &Store) {
    store.todo(json!({"workspace": "Shop"}));
    let rest = Subscription::new("phone", Workspaces::Except(vec!["shop".to_owned()]));
    let shop = Subscription::new("phone", Workspaces::Only("shop".to_owned()));
    let mut reviews = Subscription::new("chat", Workspaces::Except(Vec::new()));
    reviews.waits = vec![Waiting::Review];
    for subscription in [&rest, &shop, &reviews] {
        Notifications::new(&store.service, subscription).subscribe().unwrap();
    }
    ask(store);
    store.ok("todo_complete", json!({"id": "T-1", "review": true, "workspace": "Shop"}));
    store.advance(5);
    assert_eq!(sent(store, &rest), "default: T-1");
    assert_eq!(sent(store, &shop), "Shop: T-1");
    assert_eq!(sent(store, &reviews), "Shop: T-1");
}

fn running_out_of_work_is_told_once(store: &Store) {
    let phone = Subscription { when_finished: true, ..subscribed(store) };
    let work = || {
        let claim = store.ok("todo_claim", json!({"agent": "ann"}));
        store.ok("todo_complete", json!({"id": claim["todo"]["id"], "lease": claim["lease"]}));
        store.advance(60);
    };
    store.todo(json!({}));
    store.todo(json!({}));
    work();
    assert_eq!(seconds_left(store, &phone), None);
    work();
    assert_eq!(sent(store, &phone), "default: finished");

    // A person who finishes the last TODO knows.
    store.ok("todo_complete", json!({"id": store.todo(json!({}))}));
    assert_eq!(seconds_left(store, &phone), None);
}

fn a_clock_that_was_set_back_holds_nothing_up(store: &Store) {
    let phone = subscribed(store);
    store.advance(86_400);
    ask(store);
    store.advance(5);
    assert_eq!(sent(store, &phone), "default: T-1");
    ask(store);
    store.advance(-86_400);
    assert_eq!(sent(store, &phone), "default: T-2");
}

fn more_than_a_message_stands_for_follows_in_the_next(store: &Store) {
    let phone = Subscription { interval: Duration::ZERO, ..subscribed(store) };
    store.fill(1002, |_, todo| todo.in_review = true);
    store.write(|work| {
        for number in 1..=1002 {
            let submitted = dayshift_api::work::EventKind::TodoSubmitted { summary: None };
            work.emit(submitted, format!("T-{number}"), "Task");
        }
        Ok(())
    });
    store.advance(5);
    let first = |message: &Notification| {
        assert_eq!((message.total, message.needs_you.len()), (1000, 20));
        Ok(())
    };
    Notifications::new(&store.service, &phone).send_due(&first).unwrap();
    assert_eq!(sent(store, &phone), "default: T-1001 T-1002");
}

fn a_deleted_workspace_is_silent(store: &Store) {
    let phone = subscribed(store);
    ask(store);
    store.ok("workspace_delete", json!({}));
    store.advance(60);
    assert_eq!((seconds_left(store, &phone), sent(store, &phone)), (None, String::new()));
    store.ok("workspace_restore", json!({}));
    assert_eq!(sent(store, &phone), "default: T-1");
}
