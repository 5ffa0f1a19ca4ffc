//! What is noted of every request: its id, its line in the log and its count.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method};
use axum::middleware::Next;
use axum::response::Response;
use dayshift_api::semaphore::lock;
use dayshift_api::{Code, Error};
use dayshift_work::Caller;
use tracing::{Instrument, Level};

use super::secret;
use super::state::Shared;
use crate::mcp::rpc::shortened;

const ID_HEADER: &str = "x-request-id";

tokio::task_local! {
    static CURRENT: Trace;
}

/// What became of a request, as those who handle it find out.
#[derive(Clone, Default)]
pub(super) struct Trace(Arc<Mutex<Outcome>>);

#[derive(Default)]
struct Outcome {
    operation: Option<&'static str>,
    code: Option<Code>,
    /// Of the server's own faults alone: other messages quote what the caller sent.
    fault: Option<String>,
}

impl Outcome {
    fn code_name(&self) -> Option<String> {
        match (self.code, self.operation) {
            (Some(code), _) => Some(code.to_string()),
            (None, Some(_)) => Some("OK".to_owned()),
            (None, None) => None,
        }
    }
}

impl Trace {
    /// That of the request being handled. A stream's later calls get one that nobody reads.
    pub(super) fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_default()
    }

    /// Notes a call or a refusal. Of a request's several calls, a fault stands, or else the last.
    pub(super) fn note(&self, operation: Option<&'static str>, error: Option<&Error>) {
        let mut outcome = lock(&self.0);
        if outcome.fault.is_none() {
            let fault = error.filter(|error| error.code.http_status() >= 500);
            *outcome = Outcome {
                operation: operation.or(outcome.operation),
                code: error.map(|error| error.code),
                fault: fault.map(|error| error.message.clone()),
            };
        }
    }
}

pub(super) async fn observe(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    let trace = Trace::default();
    let id = request_id(request.headers());
    let method = request.method().clone();
    let uri = request.uri().clone();
    // At this level, so that a fault's line has the id too.
    let span = tracing::warn_span!("request", request_id = id.to_str().ok());
    let handled = next.run(request).instrument(span.clone());
    let mut response = CURRENT.scope(trace.clone(), handled).await;
    let status = response.status();
    shared.metrics.count_response(status.as_u16());
    let is_routine = status.is_success() && matches!(uri.path(), "/healthz" | "/readyz");
    if !is_routine {
        // A query may hold a secret.
        span.in_scope(|| log(&method, uri.path(), &response, &lock(&trace.0), started.elapsed()));
    }
    response.headers_mut().insert(ID_HEADER, id);
    response
}

fn log(method: &Method, path: &str, response: &Response, outcome: &Outcome, took: Duration) {
    // An event's level must be a constant.
    macro_rules! log_at {
        ($level:expr) => {
            tracing::event!(
                $level,
                method = shortened(method.as_str()),
                path = shortened(path),
                status = response.status().as_u16(),
                identity = response.extensions().get::<Caller>().map(|caller| &caller.id),
                operation = outcome.operation,
                code = outcome.code_name(),
                duration_ms = took.as_micros() as f64 / 1000.0,
                error = outcome.fault.as_deref(),
                "request"
            )
        };
    }
    if outcome.fault.is_some() {
        log_at!(Level::WARN);
    } else {
        log_at!(Level::INFO);
    }
}

/// The one that a proxy or a client gave, if it looks like one, or else a new one.
fn request_id(headers: &HeaderMap) -> HeaderValue {
    let is_sane = |id: &&HeaderValue| {
        let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte);
        (1..=64).contains(&id.len()) && id.as_bytes().iter().all(fits)
    };
    let given = headers.get(ID_HEADER).filter(is_sane).cloned();
    given.unwrap_or_else(|| secret::random().try_into().expect("digits make a header"))
}
