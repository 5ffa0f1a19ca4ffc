//! Waiting for workspaces to change, at the cost of one query however many wait.
//!
//! The longest waiter looks on behalf of all, so there is no thread to start or stop. It looks soon
//! after a commit in this process, and otherwise often enough for the commits of others and for
//! what time does. Each look compares the whole state, so a lost connection can lose no wake-up.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use dayshift_api::Cancellation;
use dayshift_api::semaphore::lock;

use crate::workspace::Locator;

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
pub(crate) const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// What a waiter last saw.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mark {
    /// A workspace's id and its last event.
    At(i64, i64),
    Absent(Locator),
}

#[derive(Debug, Default)]
pub(crate) struct Watch(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    waiters: BTreeMap<u64, (Thread, Mark)>,
    arrivals: u64,
    looked: Option<Instant>,
    pause: Duration,
}

impl State {
    fn rouse_first(&self) {
        self.waiters.values().take(1).for_each(|(thread, _)| thread.unpark());
    }

    fn hurry(&mut self) {
        if std::mem::replace(&mut self.pause, SHORTEST_PAUSE) != SHORTEST_PAUSE {
            self.rouse_first();
        }
    }
}

/// A place among the waiters, which is given up even by a panic.
struct Registration<'a>(&'a Watch, u64);

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        state.waiters.remove(&self.1);
        state.rouse_first();
    }
}

impl Watch {
    /// Says that something was committed.
    pub(crate) fn notify(&self) {
        lock(&self.0).hurry();
    }

    pub(crate) fn waiting(&self) -> usize {
        lock(&self.0).waiters.len()
    }

    /// Waits until `mark` is out of date or `deadline` passes, and says whether it was cancelled
    /// instead. `outdated` picks from everyone's marks those that are.
    pub(crate) fn wait(
        &self,
        mark: Mark,
        deadline: Instant,
        cancellation: &Cancellation,
        outdated: impl Fn(HashSet<Mark>) -> HashSet<Mark>,
    ) -> bool {
        let registration = self.arrive(mark);
        loop {
            let mut state = lock(&self.0);
            let now = Instant::now();
            if now >= deadline || !state.waiters.contains_key(&registration.1) {
                return false;
            }
            let until = if state.waiters.keys().next() == Some(&registration.1) {
                state.looked.map_or(now, |looked| looked + state.pause).min(deadline)
            } else {
                deadline
            };
            if until > now {
                drop(state);
            } else {
                state.looked = Some(now);
                state.pause = (state.pause * 2).min(LONGEST_PAUSE);
                let marks = state.waiters.values().map(|(_, mark)| mark.clone()).collect();
                drop(state);
                self.wake(&outdated(marks));
            }
            if cancellation.park(until.saturating_duration_since(now)) {
                return true;
            }
        }
    }

    fn arrive(&self, mark: Mark) -> Registration<'_> {
        let mut state = lock(&self.0);
        state.arrivals += 1;
        let number = state.arrivals;
        // Something may have been committed since the waiter looked.
        state.hurry();
        state.waiters.insert(number, (thread::current(), mark));
        Registration(self, number)
    }

    fn wake(&self, outdated: &HashSet<Mark>) {
        let mut state = lock(&self.0);
        let woken = state.waiters.extract_if(.., |_, (_, mark)| outdated.contains(mark));
        woken.for_each(|(_, (thread, _))| thread.unpark());
    }
}

#[cfg(test)]
mod tests {
    use dayshift_testing::eventually;

    use super::*;

    #[test]
    fn one_waiter_looks_for_all_and_another_takes_over_when_it_leaves() {
        let watch = Watch::default();
        let deadline = Instant::now() + Duration::from_secs(3600);
        let changed = Mutex::new(HashSet::new());
        let lookers = Mutex::new(HashSet::new());
        let outdated = |marks: HashSet<Mark>| {
            lock(&lookers).insert(thread::current().id());
            &marks & &*lock(&changed)
        };
        let stop = Cancellation::default();
        thread::scope(|scope| {
            let [first, second, third] = [1, 2, 3].map(|id| {
                let watch = &watch;
                let stop = &stop;
                let waiter =
                    scope.spawn(move || watch.wait(Mark::At(id, 0), deadline, stop, outdated));
                eventually(|| watch.waiting() == id as usize);
                waiter
            });
            lock(&changed).insert(Mark::At(2, 0));
            assert!(!second.join().unwrap());
            assert_eq!((watch.waiting(), lock(&lookers).len()), (2, 1));
            lock(&changed).insert(Mark::At(1, 0));
            assert!(!first.join().unwrap());
            eventually(|| lock(&lookers).len() == 2 && lock(&watch.0).pause == LONGEST_PAUSE);
            stop.cancel();
            assert!(third.join().unwrap());
        });
        assert_eq!(watch.waiting(), 0);
        watch.notify();
        assert_eq!(lock(&watch.0).pause, SHORTEST_PAUSE);
    }
}
