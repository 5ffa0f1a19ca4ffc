//! `POST /mcp`: Streamable HTTP with no sessions, so any replica can take any request.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use dayshift_api::work::Agent;
use dayshift_api::{Cancellation, Client, Entry};
use serde_json::{Value, json};

use super::Token;
use super::agent::Attribution;
use super::client::PeerClient;
use super::reply::{self, Refusal};
use super::state::{Peer, Shared, read_body};
use crate::json;
use crate::limit::Usage;
use crate::mcp::rpc::{Fault, Message, Request};
use crate::mcp::{Backend, NamedWorkspaceOnly, Protocol, Revision, may_wait};

const VERSION_HEADER: &str = "MCP-Protocol-Version";

pub(super) async fn post(
    State(shared): State<Arc<Shared>>,
    Extension(mut peer): Extension<Peer>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let message = match read_body(body).await?.and_then(|bytes| json::parse(&bytes)) {
        Ok(message) => message,
        Err(unreadable) if unreadable.over_limit => {
            return Ok(reply::json(StatusCode::PAYLOAD_TOO_LARGE, unreadable.response()));
        }
        Err(unreadable) => return Ok(bad_request(unreadable.response())),
    };
    peer.attribution = Attribution::read(&headers)?;
    let sender = json!([peer.caller.id, peer.attribution.agent]);
    // Or its writes would pass for a person's own. Nothing ties it to its earlier requests.
    let name = if shared.auth.owner.is_some() { Agent::UNNAMED } else { peer.caller.name() };
    peer.attribution.agent.get_or_insert_with(|| Agent {
        name: name.to_owned(),
        connection: Some(Token::random().reveal().to_owned()),
    });
    let state = shared.clone();
    // An API token has a workspace of its own.
    let must_name = shared.has_no_project && peer.caller.home().is_none();
    let work = move |client: &PeerClient, until: &Arc<Cancellation>| {
        let count_call = |entry: &Entry| client.count_call(entry.spec.name, Usage::AgentCall);
        let named = NamedWorkspaceOnly { client, knows_folders: false };
        let client: &dyn Client = if must_name { &named } else { client };
        let backend = Backend { client, count_call: &count_call };
        respond(&state, &sender, backend, message, &headers, until)
    };
    Ok(shared.run(peer, work).await?)
}

/// `sender` tells the requests of one client from others' as well as can be, with no sessions.
fn respond(
    shared: &Shared,
    sender: &Value,
    backend: Backend<'_>,
    message: Value,
    headers: &HeaderMap,
    cancellation: &Arc<Cancellation>,
) -> Response {
    let Shared { protocol, waiting, .. } = shared;
    if let Value::Array(batch) = message {
        return respond_to_batch(protocol, backend, batch, headers);
    }
    let request = match Message::read(message) {
        Message::Request(request) => request,
        Message::Invalid(response) => return bad_request(response),
        Message::Cancelled(id) => {
            // The call is still answered, since it may be another client's with the same id.
            waiting.cancel(&json!([sender, id]));
            return accepted(headers);
        }
        Message::Ignored => return accepted(headers),
    };
    let revision = match check_headers(headers, &request) {
        Ok(revision) => revision,
        Err(fault) => return bad_request(fault.response(&request.id)),
    };
    let mut out = Vec::new();
    let waits = may_wait(&request);
    if waits {
        waiting.add(json!([sender, request.id]), cancellation.clone());
    }
    let fault = protocol.respond(backend, request, revision, cancellation, &mut out);
    if waits {
        waiting.remove(cancellation);
    }
    // To clients of the earlier revisions, 404 means that their session has ended.
    if fault == Some(Fault::METHOD_NOT_FOUND) && revision.is_stateless() {
        return reply::json(StatusCode::NOT_FOUND, out);
    }
    reply::json(StatusCode::OK, out)
}

/// The response to a notification.
fn accepted(headers: &HeaderMap) -> Response {
    match named_revision(headers) {
        Ok(_) => StatusCode::ACCEPTED.into_response(),
        Err(fault) => bad_request(fault.response(&Value::Null)),
    }
}

fn respond_to_batch(
    protocol: &Protocol,
    backend: Backend<'_>,
    batch: Vec<Value>,
    headers: &HeaderMap,
) -> Response {
    let revision = match named_revision(headers) {
        Ok(revision) => revision,
        Err(fault) => return bad_request(fault.response(&Value::Null)),
    };
    let mut out = Vec::new();
    match protocol.respond_to_batch(backend, batch, revision, &mut out) {
        Some(_fault) => bad_request(out),
        None if out.is_empty() => StatusCode::ACCEPTED.into_response(),
        None => reply::json(StatusCode::OK, out),
    }
}

fn bad_request(response: Vec<u8>) -> Response {
    reply::json(StatusCode::BAD_REQUEST, response)
}

/// Copies that differ match nothing, since a proxy may have believed any one of them.
fn header<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    let first = headers.get(name)?;
    let is_one = headers.get_all(name).iter().all(|value| value == first);
    Some(first.to_str().ok().filter(|_| is_one).unwrap_or_default())
}

fn named_revision(headers: &HeaderMap) -> Result<Revision, Fault> {
    let Some(name) = header(headers, VERSION_HEADER) else { return Ok(Revision::WITH_BATCHES) };
    Revision::named(name).ok_or_else(|| Fault::unsupported_version(name))
}

/// The request's revision, once its headers are seen to agree with its body. A proxy may route or
/// authorise by the headers, so they must not say one thing while the body does another.
fn check_headers(headers: &HeaderMap, request: &Request) -> Result<Revision, Fault> {
    let agree = |name: &str, sent: Option<&str>, body: &str| match sent {
        Some(sent) if sent == body => Ok(()),
        Some(_) => Err(Fault::new(
            Fault::HEADER_MISMATCH,
            format!("The {name} header does not match the body"),
        )),
        None => Err(Fault::new(Fault::HEADER_MISMATCH, format!("The {name} header is missing"))),
    };
    if let Some(declared) = request.declared_version().and_then(Value::as_str) {
        agree(VERSION_HEADER, header(headers, VERSION_HEADER), declared)?;
    } else if request.method == "initialize" {
        // The handshake settles the revision, whatever a header says.
        return Ok(Revision::LAST_HANDSHAKE);
    }
    let revision = request.revision(named_revision(headers)?)?;
    if revision.is_stateless() {
        agree("Mcp-Method", header(headers, "Mcp-Method"), &request.method)?;
        let subject = match request.method.as_str() {
            "tools/call" | "prompts/get" => request.text("name")?,
            "resources/read" => request.text("uri")?,
            _ => return Ok(revision),
        };
        agree("Mcp-Name", header(headers, "Mcp-Name").map(decode).as_deref(), subject)?;
    }
    Ok(revision)
}

/// A header's value, which is wrapped in Base64 if it is not plain ASCII.
fn decode(value: &str) -> String {
    unwrap_base64(value).unwrap_or_else(|| value.to_owned())
}

fn unwrap_base64(value: &str) -> Option<String> {
    let encoded = value.strip_prefix("=?base64?")?.strip_suffix("?=")?;
    let bytes = base64::prelude::BASE64_STANDARD.decode(encoded).ok()?;
    String::from_utf8(bytes).ok()
}
