//! Answers and refusals as HTTP responses.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use dayshift_api::Error;
use serde_json::json;

use super::trace::Trace;

/// Whether a browser asked, to show the answer as a page.
pub(super) fn is_for_browser(headers: &HeaderMap) -> bool {
    headers.get(header::ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"))
}

pub(super) fn json(status: StatusCode, body: impl Into<Body>) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

/// A refusal and the status that it is sent with.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = StatusCode::from_u16(error.code.http_status());
        Self(status.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(status, error) = self;
        Trace::current().note(None, Some(&error));
        retry_after(json(status, json!(error).to_string()), &error)
    }
}

/// `response`, saying when to come back if `error` does.
pub(super) fn retry_after(mut response: Response, error: &Error) -> Response {
    if let Some(wait_ms) = error.retry_after_ms {
        response.headers_mut().insert(header::RETRY_AFTER, wait_ms.div_ceil(1000).into());
    }
    response
}
