//! Prometheus metrics. Labels hold operations and codes, never anything that a caller chose.

use std::time::Duration;

use dayshift_api::Error;
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};

use super::state::Shared;
use crate::limit::Redis;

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

    pub(super) fn count_call(&self, name: &'static str, took: Duration, error: Option<&Error>) {
        let operation = ("operation", name.to_owned());
        let code = error.map_or_else(|| "OK".to_owned(), |error| error.code.to_string());
        self.calls.get_or_create(&[operation.clone(), ("code", code)]).inc();
        self.durations.get_or_create(&[operation]).observe(took.as_secs_f64());
    }

    pub(super) fn count_response(&self, status: u16) {
        self.responses.get_or_create(&[("status", status.to_string())]).inc();
    }
}

/// The counts so far, and how things stand now.
pub(super) fn render(shared: &Shared) -> String {
    let load = shared.service.load();
    let redis = shared.limiter.redis();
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
            redis.is_some_and(Redis::is_away).into(),
        ),
    ] {
        now.register(name, help, ConstGauge::new(value as i64));
    }
    for (name, help, value) in [
        ("database_refusals", "Calls refused by a full or slow queue", load.queue_refusals),
        (
            "rate_limit_fallbacks",
            "Calls that Redis did not count",
            redis.map_or(0, Redis::fallbacks),
        ),
        ("log_lines_dropped", "Lines that the log's reader was too slow for", shared.log.dropped()),
    ] {
        now.register(name, help, ConstCounter::new(value));
    }
    let mut text = String::new();
    encode_registry(&mut text, &shared.metrics.registry).expect("writing to memory cannot fail");
    encode(&mut text, &now).expect("writing to memory cannot fail");
    text
}
