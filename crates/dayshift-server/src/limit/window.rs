//! The sliding window: no more than so many calls from one client in any stretch of time.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU64;
use std::time::Duration;

/// Calls that come within this share of a window are remembered together, which bounds a client's
/// memory however high the limit is. They expire with the last of them, so the limit is never passed.
pub(super) const BURSTS_PER_WINDOW: u32 = 100;

/// How often one client may call. The default is 100 calls a minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateLimit {
    /// The most calls in any one window.
    pub calls: NonZeroU64,
    /// The window's length.
    pub window: Duration,
}

impl Default for RateLimit {
    fn default() -> Self {
        const CALLS: NonZeroU64 = NonZeroU64::new(100).unwrap();
        Self { calls: CALLS, window: Duration::from_secs(60) }
    }
}

#[derive(Debug)]
struct Burst {
    first: Duration,
    last: Duration,
    calls: u64,
}

/// One client's calls within the window.
#[derive(Debug, Default)]
struct History {
    bursts: VecDeque<Burst>,
    calls: u64,
}

impl History {
    fn forget_old(&mut self, now: Duration, window: Duration) {
        while let Some(old) = self.bursts.pop_front_if(|burst| now - burst.last >= window) {
            self.calls -= old.calls;
        }
    }

    /// Counts a call, or says how long it is until one will be taken.
    fn admit(&mut self, now: Duration, limit: RateLimit) -> Result<(), Duration> {
        self.forget_old(now, limit.window);
        if self.calls >= limit.calls.get() {
            let oldest = &self.bursts[0];
            return Err(limit.window - (now - oldest.last));
        }
        self.calls += 1;
        match self.bursts.back_mut() {
            Some(burst) if now - burst.first < limit.window / BURSTS_PER_WINDOW => {
                burst.last = now;
                burst.calls += 1;
            }
            _ => self.bursts.push_back(Burst { first: now, last: now, calls: 1 }),
        }
        Ok(())
    }
}

/// Every recent client's calls. Each `now` is from a clock that never goes back.
#[derive(Debug)]
pub(super) struct SlidingWindow {
    window: Duration,
    clients: HashMap<String, History>,
    last_sweep: Duration,
}

impl SlidingWindow {
    pub(super) fn new(window: Duration) -> Self {
        Self { window, clients: HashMap::new(), last_sweep: Duration::ZERO }
    }

    /// Counts a call by `client`, who may make `calls`, or says how long they must wait.
    pub(super) fn admit(
        &mut self,
        client: &str,
        calls: NonZeroU64,
        now: Duration,
    ) -> Result<(), Duration> {
        if now - self.last_sweep >= self.window {
            self.forget_idle_clients(now);
        }
        let limit = RateLimit { calls, window: self.window };
        // Only a new client's name is copied.
        match self.clients.get_mut(client) {
            Some(history) => history.admit(now, limit),
            None => self.clients.entry(client.to_owned()).or_default().admit(now, limit),
        }
    }

    /// Whether `client` has called within the window.
    pub(super) fn has_seen(&mut self, client: &str, now: Duration) -> bool {
        let Some(history) = self.clients.get_mut(client) else { return false };
        history.forget_old(now, self.window);
        history.calls > 0
    }

    fn forget_idle_clients(&mut self, now: Duration) {
        self.last_sweep = now;
        self.clients.retain(|_, history| {
            history.forget_old(now, self.window);
            history.calls > 0
        });
        self.clients.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn memory_is_bounded_and_idle_clients_are_forgotten() {
        let mut window = SlidingWindow::new(MINUTE);
        window.admit("idle", NonZeroU64::MAX, Duration::ZERO).unwrap();
        for at_ms in 0..70_000 {
            window.admit("busy", NonZeroU64::MAX, Duration::from_millis(at_ms)).unwrap();
        }
        assert_eq!(window.clients.keys().collect::<Vec<_>>(), ["busy"]);
        assert_eq!(window.clients["busy"].bursts.len(), 101);
    }

    #[test]
    fn a_client_is_seen_for_one_window() {
        let mut window = SlidingWindow::new(MINUTE);
        assert!(!window.has_seen("a", Duration::ZERO));
        window.admit("a", NonZeroU64::MIN, Duration::ZERO).unwrap();
        assert!(window.has_seen("a", MINUTE / 2));
        assert!(!window.has_seen("a", MINUTE));
    }
}
