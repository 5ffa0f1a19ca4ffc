//! `POST /api/v1/{operation}`, and `POST /view/{operation}`.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use dayshift_api::{Answer, Client, Code, Effect, Entry, Error};
use serde_json::Value;

use super::agent::Attribution;
use super::client::UNKNOWN_OPERATION;
use super::reply::{self, Refusal};
use super::state::{Peer, Shared, read_body};
use crate::json::{self, Unreadable};
use crate::limit::Usage;

pub(super) const PREFIX: &str = "/api/v1/";
const VIEW_PREFIX: &str = "/view/";

pub(super) const KEY_HEADER: &str = "Idempotency-Key";

/// A result's JSON on one line, and then its text form, for a client that accepts both.
const WITH_TEXT: &str = "application/vnd.dayshift.answer";

pub(super) async fn call(
    State(shared): State<Arc<Shared>>,
    Extension(mut peer): Extension<Peer>,
    headers: HeaderMap,
    uri: Uri,
    body: Body,
) -> Result<Response, Refusal> {
    let arguments = arguments(&uri, body).await?;
    let name = uri.path().trim_start_matches(PREFIX).to_owned();
    let key = headers.get(KEY_HEADER).filter(|key| !key.is_empty());
    peer.caller.request_key = key.map(|key| key.as_bytes().escape_ascii().to_string());
    peer.attribution = Attribution::read(&headers)?;
    let entry = Entry::named(&name);
    let usage = usage(entry, &arguments, &headers);
    let answer = shared.run(peer, move |client, until| {
        let operation = entry.map_or(UNKNOWN_OPERATION, |entry| entry.spec.name);
        client.count_call(operation, usage)?;
        client.call_until(&name, arguments, until)
    });
    Ok(respond(answer.await??, &headers))
}

fn usage(entry: Option<&Entry>, arguments: &Value, headers: &HeaderMap) -> Usage {
    let write = entry.filter(|entry| entry.spec.effect != Effect::Reads);
    if write.and_then(|entry| entry.spec.wait).is_some_and(|wait| wait.is_asked_for(arguments)) {
        Usage::WaitingWrite
    } else if write.is_some_and(|entry| entry.spec.is_telemetry) {
        Usage::Telemetry
    } else if headers.contains_key("dayshift-interactive") {
        Usage::PersonCall
    } else {
        Usage::AgentCall
    }
}

/// The same call for a screen. It only reads work, as a web page does, and is counted as one.
pub(super) async fn view(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    uri: Uri,
    body: Body,
) -> Result<Response, Refusal> {
    let arguments = arguments(&uri, body).await?;
    let entry = Entry::named(uri.path().trim_start_matches(VIEW_PREFIX));
    let entry = entry.filter(|it| it.spec.effect == Effect::Reads && !it.is_time());
    let entry = entry.ok_or_else(|| {
        Error::new(Code::NotFound, "Only operations that read work are under /view/")
            .with_hint(format!("Every operation is under {PREFIX}"))
    })?;
    let answer = shared.run(peer, move |client, until| {
        client.count_page()?;
        client.call_until(entry.spec.name, arguments, until)
    });
    Ok(respond(answer.await??, &headers))
}

async fn arguments(uri: &Uri, body: Body) -> Result<Value, Refusal> {
    let body = read_body(body).await??;
    if uri.query().is_some_and(|query| !query.is_empty()) {
        let message = "Arguments go in the JSON body, not in the query string";
        return Err(Error::new(Code::InvalidArgument, message).into());
    }
    Ok(if body.trim_ascii().is_empty() { Value::Null } else { json::parse(&body)? })
}

fn respond(answer: Answer, headers: &HeaderMap) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|kinds| kinds.to_str().ok());
    let wants_text = accepted.is_some_and(|kinds| kinds.contains(WITH_TEXT));
    match answer.text {
        Some(text) if wants_text => {
            let body = format!("{}\n{text}", answer.json);
            ([(header::CONTENT_TYPE, WITH_TEXT)], body).into_response()
        }
        _ => reply::json(StatusCode::OK, answer.json),
    }
}

impl From<Unreadable> for Refusal {
    fn from(unreadable: Unreadable) -> Self {
        if unreadable.over_limit {
            Self(StatusCode::PAYLOAD_TOO_LARGE, Error::new(Code::LimitExceeded, unreadable.cause))
        } else {
            Error::new(Code::InvalidArgument, unreadable.cause).into()
        }
    }
}
