//! Bounded queues, served in order of arrival.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks what no panic leaves half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A line for each key, which exists only while someone is in it.
#[derive(Debug)]
pub(crate) struct Lines {
    at_once: usize,
    room: usize,
    lines: Mutex<HashMap<String, Line>>,
    refused: AtomicU64,
}

#[derive(Debug, Default)]
struct Line {
    served: usize,
    waiting: VecDeque<Arc<Condvar>>,
}

/// How lines stand, all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    pub(crate) served: usize,
    pub(crate) waiting: usize,
    /// Since the lines were made.
    pub(crate) refused: u64,
}

impl Lines {
    /// Lines that each serve `at_once`, with `room` for more to wait.
    pub(crate) fn new(at_once: usize, room: usize) -> Arc<Self> {
        let (lines, refused) = Default::default();
        Arc::new(Self { at_once: at_once.max(1), room, lines, refused })
    }

    /// Waits for a turn. Gives `None` at once if the line is full, or when patience runs out.
    pub(crate) fn join(self: &Arc<Self>, key: String, patience: Duration) -> Option<Turn> {
        if self.wait(&key, patience) {
            return Some(Turn { lines: self.clone(), key });
        }
        self.refused.fetch_add(1, Ordering::Relaxed);
        None
    }

    fn wait(&self, key: &str, patience: Duration) -> bool {
        let mut lines = lock(&self.lines);
        let line = lines.entry(key.to_owned()).or_default();
        if line.served < self.at_once {
            line.served += 1;
            return true;
        }
        if line.waiting.len() >= self.room {
            return false;
        }
        let bell = Arc::new(Condvar::new());
        line.waiting.push_back(bell.clone());
        let is_ours = |other: &Arc<Condvar>| Arc::ptr_eq(other, &bell);
        let waited = bell
            .wait_timeout_while(lines, patience, |lines| lines[key].waiting.iter().any(is_ours));
        let (mut lines, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            lines.entry(key.to_owned()).or_default().waiting.retain(|other| !is_ours(other));
        }
        !wait.timed_out()
    }

    pub(crate) fn census(&self) -> Census {
        let lines = lock(&self.lines);
        Census {
            served: lines.values().map(|line| line.served).sum(),
            waiting: lines.values().map(|line| line.waiting.len()).sum(),
            refused: self.refused.load(Ordering::Relaxed),
        }
    }
}

/// Being served. Dropping it hands the turn to whoever has waited longest.
#[derive(Debug)]
pub(crate) struct Turn {
    lines: Arc<Lines>,
    key: String,
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut lines = lock(&self.lines.lines);
        let line = lines.get_mut(&self.key).expect("a line lasts while anyone is served");
        match line.waiting.pop_front() {
            Some(next) => {
                drop(lines);
                next.notify_one();
            }
            None if line.served == 1 => drop(lines.remove(&self.key)),
            None => line.served -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::eventually;

    #[test]
    fn turns_come_in_order_and_a_full_line_holds_up_no_other() {
        let lines = Lines::new(1, 3);
        let order = Mutex::new(Vec::new());
        let join = |key: &str, seconds| lines.join(key.into(), Duration::from_secs(seconds));
        let first = join("a", 0);
        assert!(first.is_some() && join("a", 0).is_none());
        std::thread::scope(|scope| {
            for place in 1..=3 {
                let order = &order;
                scope.spawn(move || join("a", 3600).map(|_turn| lock(order).push(place)));
                eventually(|| lines.census().waiting == place);
            }
            assert!(join("a", 3600).is_none() && join("b", 0).is_some());
            assert_eq!(lines.census(), Census { served: 1, waiting: 3, refused: 2 });
            drop(first);
        });
        assert_eq!(*lock(&order), [1, 2, 3]);
        assert!(lock(&lines.lines).is_empty());
    }
}
