//! Prometheus metrics. Labels hold operations and codes, never anything that a caller chose.

use std::sync::Arc;
use std::time::Instant;

use dayshift_api::{Answer, Cancellation, Client, Error, Invocation, Output, Result};
use dayshift_work::LocalClient;
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};
use serde_json::Value;

use super::state::Shared;
use super::trace::Trace;

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Debug)]
pub(super) struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    responses: Family<Labels<1>, Counter>,
    /// Calls and streams refused because there were too many.
    pub(super) overloads: Counter,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let calls = Family::default();
        let responses = Family::default();
        let histogram: fn() -> Histogram =
            || Histogram::new(exponential_buckets(0.000_025, 4.0, 10));
        let durations = Family::new_with_constructor(histogram);
        let mut registry = Registry::with_prefix("dayshift");
        registry.register("calls", "Calls, by operation and outcome", calls.clone());
        registry.register_with_unit(
            "call_duration",
            "Time spent in calls",
            Unit::Seconds,
            durations.clone(),
        );
        registry.register("http_responses", "HTTP responses, by status", responses.clone());
        let overloads = Counter::default();
        let help = "Calls and streams refused because too many were under way";
        registry.register("overloads", help, overloads.clone());
        Self { registry, calls, durations, responses, overloads }
    }

    pub(super) fn count_response(&self, status: u16) {
        self.responses.get_or_create(&[("status", status.to_string())]).inc();
    }
}

/// The counts so far, and how things stand now.
pub(super) fn render(shared: &Shared) -> String {
    let load = shared.service.load();
    let mut now = Registry::with_prefix("dayshift");
    let calls = shared.max_calls - shared.calls.available_permits();
    let streams = shared.max_calls / 2 - shared.streams.available_permits();
    for (name, help, value) in [
        ("calls_under_way", "Calls that are running or waiting", calls),
        ("call_limit", "The most calls at once", shared.max_calls),
        ("event_streams", "Open event streams", streams),
        ("event_waiters", "Calls that are waiting for an event", load.waiting_for_events),
        ("database_connections", "Database connections in use", load.connections_in_use),
        ("database_connection_limit", "The most database connections", load.connection_limit),
        ("database_queue", "Calls waiting for a connection or a workspace", load.queued),
        (
            "rate_limit_degraded",
            "1 while Redis is away, so that this replica limits by itself",
            load.rate_limit_degraded.into(),
        ),
    ] {
        now.register(name, help, ConstGauge::new(value as i64));
    }
    for (name, help, value) in [
        ("database_refusals", "Calls refused by a full or slow queue", load.queue_refusals),
        ("rate_limit_fallbacks", "Calls that Redis did not count", load.rate_limit_fallbacks),
        ("log_lines_dropped", "Lines that the log's reader was too slow for", shared.log.dropped()),
    ] {
        now.register(name, help, ConstCounter::new(value));
    }
    let mut text = String::new();
    encode_registry(&mut text, &shared.metrics.registry)
        .and_then(|()| encode(&mut text, &now))
        .expect("writing to memory cannot fail");
    text
}

/// A client whose calls are counted and timed.
pub(super) struct Measured {
    pub(super) client: LocalClient,
    pub(super) metrics: Arc<Metrics>,
    pub(super) trace: Trace,
}

impl Measured {
    fn record(&self, name: &'static str, started: Instant, error: Option<&Error>) {
        self.trace.note(Some(name), error);
        let operation = ("operation", name.to_owned());
        let code = error.map_or_else(|| "OK".to_owned(), |error| error.code.to_string());
        self.metrics.calls.get_or_create(&[operation.clone(), ("code", code)]).inc();
        self.metrics.durations.get_or_create(&[operation]).observe(started.elapsed().as_secs_f64());
    }
}

impl Client for Measured {
    fn invoke(&self, invocation: Invocation, cancellation: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let started = Instant::now();
        let outcome = self.client.invoke(invocation, cancellation);
        self.record(name, started, outcome.as_ref().err());
        outcome
    }

    fn call_until(&self, name: &str, arguments: Value, until: &Cancellation) -> Result<Answer> {
        match Invocation::named(name, arguments) {
            Ok(invocation) => self.invoke(invocation, until)?.into_answer(),
            Err(error) => {
                // A caller's own text would make labels without end.
                self.record("unknown", Instant::now(), Some(&error));
                Err(error)
            }
        }
    }
}
