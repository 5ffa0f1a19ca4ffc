//! The event listener, over a connection that can be cut.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use dayshift_api::{Cancellation, Client, Code, Error, Invocation, Output, Pauses, Result};
use dayshift_views::listener::{Connection, Listener, Pace, Signal};
use serde_json::json;

use crate::support::World;

struct FaultyClient<'w> {
    world: &'w World,
    fault: Mutex<Option<Code>>,
    failures: AtomicUsize,
}

impl Client for FaultyClient<'_> {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let answer = self.world.client.invoke(invocation, until);
        match *self.fault.lock().unwrap() {
            None => answer,
            Some(code) => {
                self.failures.fetch_add(1, Ordering::SeqCst);
                Err(Error::new(code, "The answer was lost"))
            }
        }
    }
}

struct Heard(Receiver<Signal>);

impl Heard {
    /// The signals as text, up to the first that starts with `last`.
    #[track_caller]
    fn until(&self, last: &str) -> Vec<String> {
        let mut heard: Vec<String> = Vec::new();
        while !heard.last().is_some_and(|text| text.starts_with(last)) {
            let signal = self.0.recv_timeout(Duration::from_secs(60));
            heard.extend(match signal.unwrap_or_else(|_| panic!("no {last} after {heard:?}")) {
                Signal::Connection(connection) => Some(format!("[{}]", connection.label().text)),
                Signal::Notice(notice) => Some(notice.text),
                Signal::Notify(it) => Some(format!("! {} / {}", it.title, it.body)),
                Signal::Changed(cursor) => Some(format!("@{cursor}")),
                Signal::Quiet => None,
            });
        }
        heard
    }
}

/// Runs `story` beside a listener whose waits would outlast the test, were they not cancelled.
fn listening(
    world: &World,
    listener: Listener,
    gap_ms: u64,
    story: impl FnOnce(&Heard, &FaultyClient<'_>),
) {
    struct Stop<'c>(&'c Cancellation);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.cancel();
        }
    }
    let ms = Duration::from_millis;
    let pace = Pace {
        wait: ms(3_600_000),
        pauses: Pauses { gather: ms(0), first_retry: ms(1), longest_retry: ms(8) },
        between_notifications: ms(gap_ms),
    };
    let faulty = FaultyClient { world, fault: Mutex::new(None), failures: AtomicUsize::new(0) };
    let stop = Cancellation::default();
    let (sender, receiver) = channel();
    let heard = Heard(receiver);
    std::thread::scope(|threads| {
        threads.spawn(|| listener.paced(pace).run(&faulty, &stop, |it| sender.send(it).unwrap()));
        let _stop = Stop(&stop);
        story(&heard, &faulty);
    });
}

fn notices(mut heard: Vec<String>) -> Vec<String> {
    heard.retain(|text| !text.starts_with(['@', '!']));
    heard
}

#[test]
fn only_actionable_events_are_passed_on() {
    let world = World::new();
    world.add("Before", json!({}));
    listening(&world, Listener::new("shop"), 3_600_000, |heard, _| {
        assert_eq!(heard.until("@"), ["[live]", "@1"]);
        world.add("Due soon", json!({"due": "in 2 hours"}));
        assert_eq!(heard.until("@"), ["@2"]);
        let claim =
            || world.call("todo_claim", json!({"id": "T-1", "agent": "fixer"}))["lease"].clone();
        let lease = claim();
        world.call("todo_claim", json!({"id": "T-1", "lease": lease}));
        world.call("todo_release", json!({"id": "T-1", "lease": lease, "comment": "Stuck"}));
        claim();
        world.advance(3 * 3600);
        world.call("todo_complete", json!({"id": "T-1"}));
        world.call("triage_report", json!({"title": "Checkout crashes"}));
        world.call("triage_run", json!({}));
        let expected = [
            "fixer took T-1",
            "fixer gave T-1 back",
            "fixer took T-1",
            "fixer lost T-1 when the lease ran out",
            "T-2 fell overdue",
            "local finished T-1",
            "RUN-1 started",
            "RUN-1 made T-3",
        ];
        assert_eq!(notices(heard.until("RUN-1 made")), expected);
    });
}

#[test]
fn a_lost_connection_is_told_once_and_nothing_is_missed() {
    let world = World::new();
    listening(&world, Listener::new("shop"), 3_600_000, |heard, faulty| {
        heard.until("@");
        *faulty.fault.lock().unwrap() = Some(Code::Unavailable);
        world.add("First", json!({}));
        world.call("todo_claim", json!({"agent": "fixer"}));
        while faulty.failures.load(Ordering::SeqCst) < 5 {
            std::thread::yield_now();
        }
        *faulty.fault.lock().unwrap() = Some(Code::Unauthorized);
        assert_eq!(heard.until("[signed out]"), ["[reconnecting]", "[signed out]"]);
        *faulty.fault.lock().unwrap() = None;
        assert_eq!(
            heard.until("!"),
            ["[live]", "fixer took T-1", "@2", "! fixer took T-1 / First"]
        );
    });
    assert_eq!(Connection::Lost(Error::new(Code::Forbidden, "")).label().text, "no access");
}

#[test]
fn a_burst_is_one_notification_with_the_bad_news_first() {
    let world = World::new();
    for _ in 0..5 {
        world.add("Task", json!({}));
    }
    let start = Listener::new("shop").present(&world.client).unwrap();
    for seconds in [900, 900, 900, 5] {
        world.call("todo_claim", json!({"agent": "fixer", "lease_seconds": seconds}));
    }
    world.advance(10);
    listening(&world, Listener::new("shop").after(start), 200, |heard, _| {
        let summary = "! 5 updates from agents / fixer lost T-4 when the lease ran out: Task\n\
                       fixer took T-1: Task\nfixer took T-2: Task\nand 2 more";
        assert_eq!(heard.until("!").last().unwrap(), summary);
        // One that is held back comes with no further event to prompt it. A person's raise none.
        world.call("todo_complete", json!({"id": "T-5"}));
        world.call("todo_revoke", json!({"id": "T-1"}));
        world.call("todo_claim", json!({"agent": "writer"}));
        assert_eq!(heard.until("!").last().unwrap(), "! writer took T-1 / Task");
    });
}

#[test]
fn a_cursor_from_before_a_restore_is_given_up() {
    let world = World::new();
    world.add("First", json!({}));
    listening(&world, Listener::new("shop").after("99"), 0, |heard, _| {
        assert_eq!(heard.until("@"), ["[live]", "@1"]);
    });
}

#[test]
fn a_cancelled_listener_says_nothing_more() {
    let world = World::new();
    let stop = Cancellation::default();
    let mut heard = Vec::new();
    Listener::new("shop").run(&world.client, &stop, |signal| {
        heard.push(signal);
        stop.cancel();
    });
    assert_eq!(heard, [Signal::Connection(Connection::Live)]);
}

#[test]
fn what_begins_to_wait_in_another_workspace_is_a_change_here() {
    let world = World::new();
    world.add("Here", json!({}));
    world.add("There", json!({"workspace": "blog"}));
    let pace = Pace { wait: Duration::from_millis(10), ..Pace::default() };
    let stop = Cancellation::default();
    let mut heard = Vec::new();
    Listener::new("shop").after("1").paced(pace).run(&world.client, &stop, |signal| {
        heard.push(signal);
        match heard.len() {
            2 => world.add("No news", json!({"workspace": "blog"})),
            3 => drop(world.call("todo_park", json!({"id": "T-1", "workspace": "blog"}))),
            5 => stop.cancel(),
            _ => {}
        }
    });
    assert_eq!(
        heard[1..],
        [Signal::Quiet, Signal::Quiet, Signal::Changed("1".into()), Signal::Quiet]
    );
}
