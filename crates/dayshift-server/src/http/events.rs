//! `GET /events`: `events_wait`, over and over, as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};
use dayshift_api::work::{Events, EventsWait};
use dayshift_api::{Client, Code, Error, Operation, Result};
use futures_util::{StreamExt, stream};
use serde_json::{Map, Value, json};
use tokio::sync::OwnedSemaphorePermit;

use super::client::PeerClient;
use super::reply::Refusal;
use super::state::{Peer, Shared};
use crate::limit::Usage;

/// A stream rests this long between pieces, so that in a busy workspace each holds many events.
const REST: Duration = Duration::from_millis(25);

/// A quiet stream says something this often, or proxies close it.
const KEEP_ALIVE_SECONDS: u32 = 15;

struct Follower {
    shared: Arc<Shared>,
    peer: Peer,
    arguments: Map<String, Value>,
    is_behind: bool,
    _place: OwnedSemaphorePermit,
}

pub(super) async fn follow(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, Refusal> {
    let mut arguments = crate::query::arguments(uri.query().unwrap_or_default());
    if let Some(seen) = headers.get("last-event-id").filter(|id| !id.is_empty()) {
        arguments.insert("after".into(), String::from_utf8_lossy(seen.as_bytes()).into());
    }
    arguments.entry("after").or_insert_with(|| "now".into());
    let _place = shared.take(&shared.streams)?;
    // A stream counts once, however long it lasts.
    let count =
        |client: &PeerClient, _: &_| client.count_call(EventsWait::SPEC.name, Usage::AgentCall);
    shared.run(peer.clone(), count).await??;
    let mut follower = Follower { shared, peer, arguments, is_behind: false, _place };
    // The first call does not wait, so that a refusal can still be a status.
    let first = follower.next(0).await?;
    let rest = stream::unfold(follower, async |mut follower| {
        if !follower.is_behind {
            tokio::time::sleep(REST).await;
        }
        if *follower.shared.stopping.borrow() {
            return None;
        }
        // After a failure the stream ends, and the client's next attempt is told the cause.
        Some((follower.next(KEEP_ALIVE_SECONDS).await.ok()?, follower))
    });
    let body = Body::from_stream(stream::iter([first]).chain(rest).map(Ok::<_, Infallible>));
    Ok(([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], body).into_response())
}

impl Follower {
    /// The next piece of the stream.
    async fn next(&mut self, wait_seconds: u32) -> Result<String> {
        self.arguments.insert("timeout_seconds".into(), wait_seconds.into());
        let arguments = self.arguments.clone().into();
        let answer = self.shared.run(self.peer.clone(), |client, until| {
            client.call_until("events_wait", arguments, until)
        });
        let Events { events, cursor, more } = serde_json::from_str(&answer.await??.json)
            .map_err(|error| Error::new(Code::InternalError, error.to_string()))?;
        self.is_behind = more;
        let mut text: String = events
            .iter()
            .map(|event| format!("id: {}\ndata: {}\n\n", event.cursor, json!(event)))
            .collect();
        if events.is_empty() {
            // An id with no data moves a browser's cursor and raises no event.
            text = format!("id: {cursor}\n\n");
        }
        self.arguments.insert("after".into(), cursor.into());
        Ok(text)
    }
}
