//! What is counted against the rate limit, and against which allowance.

use std::num::NonZeroU64;

use dayshift_api::{Code, Error, Result};

use super::{Limits, RateLimit, refusal};
use crate::line::lock;
use crate::{Caller, Service};

/// A person's allowance, as a multiple of their agents'. A live screen reads several times a second.
const INTERACTIVE_SHARE: u64 = 10;

/// The bad credentials that one source may send in a window, however many calls are allowed.
const FAILURES: NonZeroU64 = NonZeroU64::MIN.saturating_add(99);

/// Requests that are no one operation. Each kind is counted apart from a caller's calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allowance {
    /// Web pages: ten times the rate limit.
    Pages,
    /// Imports and exports: as many as the rate limit.
    Transfers,
}

impl Service {
    /// Counts one of `caller`'s requests, or refuses it with `RATE_LIMIT_EXCEEDED`.
    pub fn spend(&self, caller: &Caller, allowance: Allowance) -> Result<()> {
        match allowance {
            Allowance::Pages => self.count(caller, "pages", INTERACTIVE_SHARE),
            Allowance::Transfers => self.count(caller, "transfers", 1),
        }
    }

    /// Counts a bad credential against `source`, in this process alone.
    pub fn count_failure(&self, source: &str) {
        if let Some(limits) = &self.limiter {
            let _ = lock(&limits.failures).admit(source, FAILURES, limits.started.elapsed());
        }
    }

    /// Refuses with `RATE_LIMIT_EXCEEDED` while `source` has sent too many bad credentials.
    pub fn check_failures(&self, source: &str) -> Result<()> {
        self.limiter.as_ref().map_or(Ok(()), |limits| limits.check_failures(source))
    }

    pub(crate) fn spend_a_call(&self, caller: &Caller) -> Result<()> {
        if caller.interactive {
            return self.count(caller, "interactive", INTERACTIVE_SHARE);
        }
        self.limits_of(caller).map_or(Ok(()), |limits| limits.admit(&caller.id, 1))
    }

    fn count(&self, caller: &Caller, kind: &str, times: u64) -> Result<()> {
        let admit = |limits: &Limits| limits.admit(&format!("{kind} {}", caller.id), times);
        self.limits_of(caller).map_or(Ok(()), admit)
    }

    fn limits_of(&self, caller: &Caller) -> Option<&Limits> {
        self.limiter.as_ref().filter(|_| caller.rate_limited)
    }
}

impl Limits {
    fn check_failures(&self, source: &str) -> Result<()> {
        let limit = RateLimit { calls: FAILURES, ..self.limit };
        let mut failures = lock(&self.failures);
        let Some(history) = failures.clients.get_mut(source) else { return Ok(()) };
        history.check(self.started.elapsed(), limit).map_err(|wait| {
            let mut error =
                Error::new(Code::RateLimitExceeded, "Too many bad credentials were sent")
                    .with_hint("Correct the token or sign in again, and retry in a minute");
            error.retry_after_ms = refusal(limit, wait).retry_after_ms;
            error
        })
    }
}
