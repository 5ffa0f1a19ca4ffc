//! The client through which one request calls the service.

use std::sync::Arc;
use std::time::Instant;

use dayshift_api::{Answer, Cancellation, Client, Error, Invocation, Output, Result};
use dayshift_work::LocalClient;
use serde_json::Value;

use super::agent::Attribution;
use super::metrics::Metrics;
use super::trace::Trace;
use crate::limit::{RateLimiter, Usage};

/// Stands for any name that is no operation's. A caller's own text would make labels without end.
pub(super) const UNKNOWN_OPERATION: &str = "unknown";

/// Calls as the peer, and records each call in the metrics and the log.
///
/// No call counts against the rate limit by itself: a handler counts its request, once.
pub(super) struct PeerClient {
    pub(super) client: LocalClient,
    pub(super) caller_id: String,
    pub(super) attribution: Attribution,
    pub(super) limiter: Arc<RateLimiter>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) trace: Trace,
}

impl PeerClient {
    /// Counts a request for `operation` against the peer's rate limit, or refuses it.
    pub(super) fn count_call(&self, operation: &'static str, usage: Usage) -> Result<()> {
        let started = Instant::now();
        let counted = self.limiter.count(&self.caller_id, usage);
        if let Err(refusal) = &counted {
            self.record(operation, started, Some(refusal));
        }
        counted
    }

    /// Counts a page against the peer's rate limit, or refuses it.
    pub(super) fn count_page(&self) -> Result<()> {
        self.limiter.count(&self.caller_id, Usage::Page)
    }

    fn record(&self, operation: &'static str, started: Instant, error: Option<&Error>) {
        self.trace.note(Some(operation), error);
        self.metrics.count_call(operation, started.elapsed(), error);
    }
}

impl Client for PeerClient {
    fn invoke(&self, mut invocation: Invocation, cancellation: &Cancellation) -> Result<Output> {
        invocation.agent.clone_from(&self.attribution.agent);
        invocation.head.clone_from(&self.attribution.head);
        let operation = invocation.name();
        let started = Instant::now();
        let outcome = self.client.invoke(invocation, cancellation);
        self.record(operation, started, outcome.as_ref().err());
        outcome
    }

    fn call_until(&self, name: &str, arguments: Value, until: &Cancellation) -> Result<Answer> {
        match Invocation::named(name, arguments) {
            Ok(invocation) => self.invoke(invocation, until)?.into_answer(),
            Err(error) => {
                self.record(UNKNOWN_OPERATION, Instant::now(), Some(&error));
                Err(error)
            }
        }
    }
}
