//! Rate limits: what each kind of request is counted against.
//!
//! The adapters count a request before they pass it on, so it counts once however many calls it
//! takes. An agent can send whatever its person's programs send. So an allowance's size depends
//! only on what is asked for, and the claim to be a person buys precedence, never more calls.

mod redis;
#[cfg(test)]
mod redis_tests;
#[cfg(test)]
mod tests;
mod window;

use std::num::NonZeroU64;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use dayshift_api::semaphore::lock;
use dayshift_api::{Code, Error, Result};

pub use self::redis::Redis;
pub use self::window::RateLimit;
use self::window::SlidingWindow;

/// The allowance for looking, as a multiple of the rate limit. A live screen reads several times a
/// second.
const PAGES_MULTIPLE: NonZeroU64 = NonZeroU64::new(10).unwrap();

/// The same for writes that wait. One agent that waits for work sends 12 a minute.
const WAITS_MULTIPLE: NonZeroU64 = NonZeroU64::new(10).unwrap();

/// The same for what runs publish. One run sends up to 60 a minute.
const TELEMETRY_MULTIPLE: NonZeroU64 = NonZeroU64::new(10).unwrap();

/// While a person is at work, their agents leave them one call in this many.
const PERSONS_SHARE: u64 = 5;

/// The bad credentials that one source may send in a window, however many calls are allowed.
const MAX_FAILURES: NonZeroU64 = NonZeroU64::new(100).unwrap();

/// What a request is counted as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// A call. While a person is at work, part of the limit is kept for them.
    AgentCall,
    /// A call from a command, a screen or a form, which may use that part too.
    PersonCall,
    /// A web page, or another screen's read. These have ten times the limit to themselves.
    Page,
    /// A write that waits, as a claim may. A client of a server sends a long wait as many short
    /// ones, so these too have ten times the limit to themselves.
    WaitingWrite,
    /// An import or an export. These have as many as the limit to themselves.
    Transfer,
    /// What a run publishes of itself, up to once a second. This has ten times the limit to itself.
    Telemetry,
}

/// Every client's recent requests. They are shared with other replicas while there is a Redis.
#[derive(Debug)]
pub(crate) struct RateLimiter {
    limit: Option<RateLimit>,
    redis: Option<Redis>,
    requests: Mutex<SlidingWindow>,
    failures: Mutex<SlidingWindow>,
    /// The clients for whom a person has lately been at work.
    people: Mutex<SlidingWindow>,
    started: Instant,
}

impl RateLimiter {
    /// With no `limit`, it refuses nothing.
    pub(crate) fn new(limit: Option<RateLimit>, redis: Option<Redis>) -> Self {
        let window = limit.unwrap_or_default().window;
        Self {
            limit,
            redis,
            requests: Mutex::new(SlidingWindow::new(window)),
            failures: Mutex::new(SlidingWindow::new(window)),
            people: Mutex::new(SlidingWindow::new(window)),
            started: Instant::now(),
        }
    }

    pub(crate) fn redis(&self) -> Option<&Redis> {
        self.redis.as_ref()
    }

    /// Counts one of `client`'s requests, or refuses it with `RATE_LIMIT_EXCEEDED`. It may wait
    /// for Redis.
    pub(crate) fn count(&self, client: &str, usage: Usage) -> Result<()> {
        let Some(limit) = self.limit else { return Ok(()) };
        match usage {
            Usage::AgentCall => self.admit_agent(client, limit),
            Usage::PersonCall => {
                self.note_person(client);
                self.admit(client, limit)
            }
            Usage::Page => {
                self.note_person(client);
                let calls = limit.calls.saturating_mul(PAGES_MULTIPLE);
                self.admit(&format!("pages {client}"), RateLimit { calls, ..limit })
            }
            Usage::WaitingWrite => {
                let calls = limit.calls.saturating_mul(WAITS_MULTIPLE);
                self.admit(&format!("waits {client}"), RateLimit { calls, ..limit })
            }
            Usage::Telemetry => {
                let calls = limit.calls.saturating_mul(TELEMETRY_MULTIPLE);
                self.admit(&format!("telemetry {client}"), RateLimit { calls, ..limit })
            }
            Usage::Transfer => self.admit(&format!("transfers {client}"), limit),
        }
    }

    /// Counts a bad credential against `source`, in this process alone. It gives `cause` back, as
    /// `RATE_LIMIT_EXCEEDED` if there have been too many.
    pub(crate) fn count_failure(&self, source: &str, mut cause: Error) -> Error {
        if self.limit.is_none() {
            return cause;
        }
        if let Err(wait) = lock(&self.failures).admit(source, MAX_FAILURES, self.now()) {
            cause.code = Code::RateLimitExceeded;
            cause.message += ". Too many bad credentials have come from this address";
            cause.retry_after_ms = Some(millis_rounded_up(wait));
        }
        cause
    }

    fn admit_agent(&self, client: &str, limit: RateLimit) -> Result<()> {
        let kept = limit.calls.get() / PERSONS_SHARE;
        if kept == 0 || !lock(&self.people).has_seen(client, self.now()) {
            return self.admit(client, limit);
        }
        let calls = NonZeroU64::new(limit.calls.get() - kept).expect("only a share is kept");
        self.admit(client, RateLimit { calls, ..limit }).map_err(|mut error| {
            error.message += &format!(", and {kept} more are kept for the person at work");
            error
        })
    }

    fn admit(&self, client: &str, limit: RateLimit) -> Result<()> {
        let shared = self.redis.as_ref().and_then(|redis| redis.admit(client, limit));
        if let Some(Err(wait)) = shared {
            return Err(refusal(limit, wait));
        }
        // What Redis admits is counted here too, so that losing it gives nobody a fresh allowance.
        let own = lock(&self.requests).admit(client, limit.calls, self.now());
        shared.unwrap_or(own).map_err(|wait| refusal(limit, wait))
    }

    fn note_person(&self, client: &str) {
        // Nobody reaches this limit.
        let _ = lock(&self.people).admit(client, NonZeroU64::MAX, self.now());
    }

    /// Read under a window's lock, so that no window sees the time go back.
    fn now(&self) -> Duration {
        self.started.elapsed()
    }
}

fn refusal(limit: RateLimit, wait: Duration) -> Error {
    let wait_ms = millis_rounded_up(wait);
    let seconds = limit.window.as_secs_f64();
    let message = format!("Rate limit exceeded: {} calls in {seconds} s", limit.calls);
    let mut error = Error::new(Code::RateLimitExceeded, message).with_hint(format!(
        "Retry in {} s. To allow more, set RATE_LIMIT on the server to a higher number or to off",
        wait_ms.div_ceil(1000)
    ));
    error.retry_after_ms = Some(wait_ms);
    error
}

fn millis_rounded_up(wait: Duration) -> u64 {
    u64::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(u64::MAX)
}
