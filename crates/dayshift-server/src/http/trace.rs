//! What is noted of every request: its id, its line in the log and its count.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use dayshift_api::{Code, Error};
use dayshift_work::Caller;
use serde_json::json;

use super::log::Level;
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

impl Trace {
    /// That of the request being handled. A stream's later calls get one that nobody reads.
    pub(super) fn current() -> Self {
        CURRENT.try_with(Self::clone).unwrap_or_default()
    }

    /// Notes a call or a refusal. Of a request's several calls, a fault stands, or else the last.
    pub(super) fn note(&self, operation: Option<&'static str>, error: Option<&Error>) {
        let mut outcome = self.0.lock().unwrap_or_else(PoisonError::into_inner);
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
    let mut response = CURRENT.scope(trace.clone(), next.run(request)).await;
    let status = response.status();
    shared.metrics.count_response(status.as_u16());
    let outcome = std::mem::take(&mut *trace.0.lock().unwrap_or_else(PoisonError::into_inner));
    let is_routine = status.is_success() && matches!(uri.path(), "/healthz" | "/readyz");
    if !is_routine {
        let level = if outcome.fault.is_some() { Level::Warn } else { Level::Info };
        shared.log.write(level, "request", || {
            let caller = response.extensions().get::<Caller>();
            let code = outcome.code.map(|code| code.to_string());
            vec![
                ("request_id", json!(id.to_str().ok())),
                ("method", json!(shortened(method.as_str()))),
                // A query may hold a secret.
                ("path", json!(shortened(uri.path()))),
                ("status", json!(status.as_u16())),
                ("identity", json!(caller.map(|caller| &caller.id))),
                ("operation", json!(outcome.operation)),
                ("code", json!(code.as_deref().or(outcome.operation.and(Some("OK"))))),
                ("duration_ms", json!(started.elapsed().as_micros() as f64 / 1000.0)),
                ("error", json!(outcome.fault)),
            ]
        });
    }
    response.headers_mut().insert(ID_HEADER, id);
    response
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
