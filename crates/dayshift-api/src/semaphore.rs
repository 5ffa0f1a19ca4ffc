//! Bounded queues, served in order of arrival.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks what no panic leaves half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A semaphore for each key, which exists only while someone is in it.
#[derive(Debug)]
pub struct KeyedSemaphore {
    permits: usize,
    max_waiting: usize,
    queues: Mutex<HashMap<String, Queue>>,
    refused: AtomicU64,
}

#[derive(Debug, Default)]
struct Queue {
    served: usize,
    waiting: VecDeque<Arc<Condvar>>,
}

/// How queues stand, all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// How many hold a permit.
    pub served: usize,
    /// How many wait for one.
    pub waiting: usize,
    /// Since the queues were made.
    pub refused: u64,
}

impl KeyedSemaphore {
    /// One with `permits` for each key, and at most `max_waiting` in each queue.
    pub fn new(permits: usize, max_waiting: usize) -> Arc<Self> {
        Arc::new(Self {
            permits: permits.max(1),
            max_waiting,
            queues: Mutex::default(),
            refused: AtomicU64::new(0),
        })
    }

    /// Waits for a permit. Gives `None` at once if the queue is full, or after `timeout`.
    pub fn acquire(self: &Arc<Self>, key: String, timeout: Duration) -> Option<Permit> {
        if self.wait(&key, timeout) {
            return Some(Permit { semaphore: self.clone(), key });
        }
        self.refused.fetch_add(1, Ordering::Relaxed);
        None
    }

    fn wait(&self, key: &str, timeout: Duration) -> bool {
        let mut queues = lock(&self.queues);
        let queue = queues.entry(key.to_owned()).or_default();
        if queue.served < self.permits {
            queue.served += 1;
            return true;
        }
        if queue.waiting.len() >= self.max_waiting {
            return false;
        }
        let granted = Arc::new(Condvar::new());
        queue.waiting.push_back(granted.clone());
        let is_ours = |other: &Arc<Condvar>| Arc::ptr_eq(other, &granted);
        let waited = granted
            .wait_timeout_while(queues, timeout, |queues| queues[key].waiting.iter().any(is_ours));
        let (mut queues, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            queues.entry(key.to_owned()).or_default().waiting.retain(|other| !is_ours(other));
        }
        !wait.timed_out()
    }

    /// How the queues stand now.
    pub fn stats(&self) -> Stats {
        let queues = lock(&self.queues);
        Stats {
            served: queues.values().map(|queue| queue.served).sum(),
            waiting: queues.values().map(|queue| queue.waiting.len()).sum(),
            refused: self.refused.load(Ordering::Relaxed),
        }
    }
}

/// Permission to go on. Dropping it hands that to whoever has waited longest.
#[derive(Debug)]
pub struct Permit {
    semaphore: Arc<KeyedSemaphore>,
    key: String,
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut queues = lock(&self.semaphore.queues);
        let queue = queues.get_mut(&self.key).expect("a queue lasts while anyone is served");
        match queue.waiting.pop_front() {
            Some(next) => {
                drop(queues);
                next.notify_one();
            }
            None if queue.served == 1 => {
                queues.remove(&self.key);
            }
            None => queue.served -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use dayshift_testing::eventually;

    use super::*;

    #[test]
    fn permits_come_in_order_and_a_full_queue_holds_up_no_other() {
        let queues = KeyedSemaphore::new(1, 3);
        let order = Mutex::new(Vec::new());
        let join = |key: &str, seconds| queues.acquire(key.into(), Duration::from_secs(seconds));
        let first = join("a", 0);
        assert!(first.is_some() && join("a", 0).is_none());
        std::thread::scope(|scope| {
            for place in 1..=3 {
                let order = &order;
                scope.spawn(move || {
                    let _permit = join("a", 3600).unwrap();
                    lock(order).push(place);
                });
                eventually(|| queues.stats().waiting == place);
            }
            assert!(join("a", 3600).is_none() && join("b", 0).is_some());
            assert_eq!(queues.stats(), Stats { served: 1, waiting: 3, refused: 2 });
            drop(first);
        });
        assert_eq!(*lock(&order), [1, 2, 3]);
        assert!(lock(&queues.queues).is_empty());
    }
}
