//! Prometheus metrics. Labels hold operations and codes, never anything that a caller chose.

use std::sync::Arc;
use std::time::Instant;

use dayshift_api::{Answer, Cancellation, Client, Result};
use dayshift_service::{Entry, LocalClient};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};
use serde_json::Value;

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Debug)]
pub(super) struct Metrics {
    registry: Registry,
    calls: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    responses: Family<Labels<1>, Counter>,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let (calls, responses) = (Family::default(), Family::default());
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
        Self { registry, calls, durations, responses }
    }

    pub(super) fn count_response(&self, status: u16) {
        self.responses.get_or_create(&[("status", status.to_string())]).inc();
    }

    pub(super) fn render(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to memory cannot fail");
        text
    }
}

/// A client whose calls are counted and timed.
pub(super) struct Measured {
    pub(super) client: LocalClient,
    pub(super) metrics: Arc<Metrics>,
}

impl Client for Measured {
    fn call_until(
        &self,
        name: &str,
        arguments: Value,
        cancellation: &Cancellation,
    ) -> Result<Answer> {
        let started = Instant::now();
        let outcome = self.client.call_until(name, arguments, cancellation);
        let operation =
            ("operation", Entry::named(name).map_or("unknown", |entry| entry.spec.name).to_owned());
        let code =
            outcome.as_ref().map_or_else(|error| error.code.to_string(), |_| "OK".to_owned());
        self.metrics.calls.get_or_create(&[operation.clone(), ("code", code)]).inc();
        self.metrics.durations.get_or_create(&[operation]).observe(started.elapsed().as_secs_f64());
        outcome
    }
}
