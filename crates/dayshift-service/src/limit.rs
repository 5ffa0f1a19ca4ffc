//! The rate limit: no more than so many calls from one client in any window of time.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU64;
use std::time::Duration;

use dayshift_api::{Code, Error, Result};

/// Calls that come within this share of a window are remembered together, which bounds a client's
/// memory however high the limit is. They expire with the last of them, so the limit is never passed.
const BURSTS_PER_WINDOW: u32 = 100;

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
        Self { calls: NonZeroU64::MIN.saturating_add(99), window: Duration::from_secs(60) }
    }
}

#[derive(Debug)]
struct Burst {
    first: Duration,
    last: Duration,
    calls: u64,
}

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
        if let Some(oldest) = self.bursts.front().filter(|_| self.calls >= limit.calls.get()) {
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

/// Every recent client's calls.
#[derive(Debug)]
pub(crate) struct Limiter {
    limit: RateLimit,
    clients: HashMap<String, History>,
    swept: Duration,
}

impl Limiter {
    pub(crate) fn new(limit: RateLimit) -> Self {
        Self { limit, clients: HashMap::new(), swept: Duration::ZERO }
    }

    /// Counts a call by `client`, or refuses it. `now` is from a clock that never goes back.
    pub(crate) fn admit(&mut self, client: &str, now: Duration) -> Result<()> {
        if now - self.swept >= self.limit.window {
            self.forget_idle_clients(now);
        }
        let admitted = match self.clients.get_mut(client) {
            Some(history) => history.admit(now, self.limit),
            None => self.clients.entry(client.to_owned()).or_default().admit(now, self.limit),
        };
        admitted.map_err(|wait| self.refusal(wait))
    }

    fn forget_idle_clients(&mut self, now: Duration) {
        self.swept = now;
        self.clients.retain(|_, history| {
            history.forget_old(now, self.limit.window);
            history.calls > 0
        });
        self.clients.shrink_to_fit();
    }

    fn refusal(&self, wait: Duration) -> Error {
        let RateLimit { calls, window } = self.limit;
        let wait_ms = u64::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(u64::MAX);
        let message = format!("Rate limit exceeded: {calls} calls in {} s", window.as_secs_f64());
        let mut error = Error::new(Code::RateLimitExceeded, message).with_hint(format!(
            "Retry in {} s. To allow more, set RATE_LIMIT on the server to a higher number or to off",
            wait_ms.div_ceil(1000)
        ));
        error.retry_after_ms = Some(wait_ms);
        error
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limiter(calls: u64) -> Limiter {
        Limiter::new(RateLimit { calls: calls.try_into().unwrap(), ..RateLimit::default() })
    }

    fn wait_ms(limiter: &mut Limiter, client: &str, at_ms: u64) -> Option<u64> {
        limiter.admit(client, Duration::from_millis(at_ms)).err().and_then(|e| e.retry_after_ms)
    }

    #[test]
    fn the_window_slides_and_each_client_has_its_own() {
        let mut limiter = limiter(2);
        for (client, at_ms, expected) in [
            ("a", 0, None),
            ("a", 20_000, None),
            ("a", 30_000, Some(30_000)),
            ("b", 30_000, None),
            ("a", 59_999, Some(1)),
            ("a", 60_000, None),
            ("a", 60_001, Some(19_999)),
        ] {
            assert_eq!(wait_ms(&mut limiter, client, at_ms), expected, "{client} at {at_ms}");
        }
    }

    #[test]
    fn no_minute_holds_more_than_the_limit() {
        let mut limiter = Limiter::new(RateLimit::default());
        let admitted: Vec<u64> = (0..300_000)
            .step_by(70)
            .filter(|at| wait_ms(&mut limiter, "a", *at).is_none())
            .collect();
        assert_eq!(admitted.len(), 500);
        assert!(admitted.windows(101).all(|calls| calls[100] - calls[0] >= 60_000));
    }

    #[test]
    fn the_refusal_says_when_to_retry_and_how_to_raise_the_limit() {
        let mut limiter = limiter(1);
        limiter.admit("a", Duration::ZERO).unwrap();
        assert_eq!(
            limiter.admit("a", Duration::from_millis(1500)).unwrap_err().to_string(),
            "RATE_LIMIT_EXCEEDED: Rate limit exceeded: 1 calls in 60 s. Retry in 59 s. \
             To allow more, set RATE_LIMIT on the server to a higher number or to off"
        );
    }

    #[test]
    fn memory_is_bounded_and_idle_clients_are_forgotten() {
        let mut limiter = limiter(u64::MAX);
        wait_ms(&mut limiter, "idle", 0);
        for at_ms in 0..70_000 {
            assert_eq!(wait_ms(&mut limiter, "busy", at_ms), None);
        }
        assert_eq!(limiter.clients.keys().collect::<Vec<_>>(), ["busy"]);
        assert_eq!(limiter.clients["busy"].bursts.len(), 101);
    }
}
