//! What is counted against the rate limit, and against which allowance.
//!
//! An agent can send whatever its person's programs send. So an allowance's size depends only on
//! what is asked for, and the claim to be a person buys precedence inside it, never more calls.

use std::num::NonZeroU64;

use dayshift_api::semaphore::lock;
use dayshift_api::{Code, Error, Result};

use super::{Limits, RateLimit, refusal};
use crate::{Caller, Service};

/// The allowance for looking, as a multiple of the rate limit. A live screen reads several times a
/// second.
const PAGES_MULTIPLE: NonZeroU64 = NonZeroU64::new(10).unwrap();

/// While a person is at work, their agents leave them one call in this many.
const PERSONS_SHARE: u64 = 5;

/// The bad credentials that one source may send in a window, however many calls are allowed.
const FAILURES: NonZeroU64 = NonZeroU64::new(100).unwrap();

/// Requests that are counted apart from a caller's calls, each kind by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// Web pages, and the reads of other screens: ten times the rate limit.
    Pages,
    /// Imports and exports: as many as the rate limit.
    Transfers,
}

impl Service {
    /// Counts one of `caller`'s requests, or refuses it with `RATE_LIMIT_EXCEEDED`.
    pub fn spend(&self, caller: &Caller, allowance: Allowance) -> Result<()> {
        let Some(limits) = self.limits_of(caller) else { return Ok(()) };
        let (kind, calls) = match allowance {
            Allowance::Pages => {
                limits.note_person(&caller.id);
                ("pages", limits.limit.calls.saturating_mul(PAGES_MULTIPLE))
            }
            Allowance::Transfers => ("transfers", limits.limit.calls),
        };
        limits.admit(&format!("{kind} {}", caller.id), calls)
    }

    /// Counts a bad credential against `source`, in this process alone. It gives `cause` back, as
    /// `RATE_LIMIT_EXCEEDED` if there have been too many.
    pub fn count_failure(&self, source: &str, mut cause: Error) -> Error {
        let Some(limits) = &self.limiter else { return cause };
        if let Err(wait) = lock(&limits.failures).admit(source, FAILURES, limits.started.elapsed())
        {
            cause.code = Code::RateLimitExceeded;
            cause.message += ". Too many bad credentials have come from this address";
            cause.retry_after_ms = refusal(limits.limit, wait).retry_after_ms;
        }
        cause
    }

    pub(crate) fn spend_a_call(&self, caller: &Caller) -> Result<()> {
        let Some(limits) = self.limits_of(caller) else { return Ok(()) };
        let all = limits.limit.calls;
        let kept = all.get() / PERSONS_SHARE;
        if caller.interactive {
            limits.note_person(&caller.id);
        } else if kept > 0 && limits.is_attended(&caller.id) {
            let left = NonZeroU64::new(all.get() - kept).unwrap_or(all);
            return limits.admit(&caller.id, left).map_err(|mut error| {
                error.message += &format!(", and {kept} more are kept for the person at work");
                error
            });
        }
        limits.admit(&caller.id, all)
    }

    fn limits_of(&self, caller: &Caller) -> Option<&Limits> {
        self.limiter.as_ref().filter(|_| caller.rate_limited)
    }
}

impl Limits {
    fn note_person(&self, client: &str) {
        let _ = lock(&self.attended).admit(client, NonZeroU64::MAX, self.started.elapsed());
    }

    /// Whether a person has looked or called as `client` within the window.
    fn is_attended(&self, client: &str) -> bool {
        let once = RateLimit { calls: NonZeroU64::MIN, ..self.limit };
        let mut attended = lock(&self.attended);
        let history = attended.clients.get_mut(client);
        history.is_some_and(|history| history.check(self.started.elapsed(), once).is_err())
    }
}
