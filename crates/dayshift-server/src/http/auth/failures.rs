//! Telling whoever sends many bad credentials to back off.
//!
//! Each is checked first, so a valid one works whatever else has come from its address. Secrets
//! are too long to guess or are paced by [`super::guesses`], and [`super::gate`] bounds what the
//! checks cost.

use dayshift_api::{Code, Result};

use crate::http::address::{Address, network_of};
use crate::limit::RateLimiter;

/// `outcome`, with a bad credential counted. Past the limit, that is `RATE_LIMIT_EXCEEDED`.
pub(super) fn count<T>(limiter: &RateLimiter, address: Address, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| match error.code {
        Code::Unauthorized => limiter.count_failure(&network_of(address.client).to_string(), error),
        _ => error,
    })
}
