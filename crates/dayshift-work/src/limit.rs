//! The rate limit: no more than so many calls from one client in any window of time.

mod allowance;
mod redis;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroU64;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};

pub use self::allowance::Allowance;
pub use self::redis::Redis;
use dayshift_api::semaphore::lock;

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

    /// Says how long it is until a call will be taken, unless one would be now.
    fn check(&mut self, now: Duration, limit: RateLimit) -> Result<(), Duration> {
        self.forget_old(now, limit.window);
        let oldest = self.bursts.front().filter(|_| self.calls >= limit.calls.get());
        oldest.map_or(Ok(()), |oldest| Err(limit.window - (now - oldest.last)))
    }

    /// The same, and counts the call.
    fn admit(&mut self, now: Duration, limit: RateLimit) -> Result<(), Duration> {
        self.check(now, limit)?;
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
struct Limiter {
    window: Duration,
    clients: HashMap<String, History>,
    swept: Duration,
}

impl Limiter {
    fn new(window: Duration) -> Self {
        Self { window, clients: HashMap::new(), swept: Duration::ZERO }
    }

    /// Counts a call by `client`, who may make `calls`. `now` is from a clock that never goes back.
    fn admit(&mut self, client: &str, calls: NonZeroU64, now: Duration) -> Result<(), Duration> {
        let limit = RateLimit { calls, window: self.window };
        if now - self.swept >= self.window {
            self.forget_idle_clients(now);
        }
        match self.clients.get_mut(client) {
            Some(history) => history.admit(now, limit),
            None => self.clients.entry(client.to_owned()).or_default().admit(now, limit),
        }
    }

    fn forget_idle_clients(&mut self, now: Duration) {
        self.swept = now;
        self.clients.retain(|_, history| {
            history.forget_old(now, self.window);
            history.calls > 0
        });
        self.clients.shrink_to_fit();
    }
}

/// A service's rate limit: shared with other replicas while there is a Redis, and else its own.
#[derive(Debug)]
pub(crate) struct Limits {
    limit: RateLimit,
    redis: Option<Redis>,
    own: Mutex<Limiter>,
    failures: Mutex<Limiter>,
    /// The clients for whom a person has lately been at work.
    attended: Mutex<Limiter>,
    started: Instant,
}

impl Limits {
    pub(crate) fn new(limit: RateLimit, redis: Option<Redis>) -> Self {
        let [own, failures, attended] = [(); 3].map(|()| Mutex::new(Limiter::new(limit.window)));
        Self { limit, redis, own, failures, attended, started: Instant::now() }
    }

    /// Counts a call by `client`, who may make `calls` in a window, or refuses it.
    fn admit(&self, client: &str, calls: NonZeroU64) -> Result<()> {
        let limit = RateLimit { calls, ..self.limit };
        let own = || lock(&self.own).admit(client, calls, self.started.elapsed());
        let verdict = match self.redis.as_ref().and_then(|redis| redis.admit(client, limit)) {
            // It is counted here too, so that losing Redis gives nobody a fresh allowance.
            Some(Ok(())) => own().or(Ok(())),
            Some(refused) => refused,
            None => own(),
        };
        verdict.map_err(|wait| refusal(limit, wait))
    }
}

fn refusal(RateLimit { calls, window }: RateLimit, wait: Duration) -> Error {
    let wait_ms = u64::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(u64::MAX);
    let message = format!("Rate limit exceeded: {calls} calls in {} s", window.as_secs_f64());
    let mut error = Error::new(Code::RateLimitExceeded, message).with_hint(format!(
        "Retry in {} s. To allow more, set RATE_LIMIT on the server to a higher number or to off",
        wait_ms.div_ceil(1000)
    ));
    error.retry_after_ms = Some(wait_ms);
    error
}
