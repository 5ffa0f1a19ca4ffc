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
use dayshift_api::{EventFollower, Invocation, Operation, Pauses, Result};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::sync::OwnedSemaphorePermit;

use super::client::PeerClient;
use super::reply::Refusal;
use super::state::{Peer, Shared};
use crate::limit::Usage;

/// A stream rests this long between pieces, so that in a busy workspace each holds many events.
const REST: Duration = Duration::from_millis(25);

/// A quiet stream says something this often, or proxies close it.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

struct Follower {
    shared: Arc<Shared>,
    peer: Peer,
    events: EventFollower,
    _permit: OwnedSemaphorePermit,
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
    arguments.entry("after").or_insert("now".into());
    arguments.remove("timeout_seconds");
    let _permit = shared.permit(&shared.streams)?;
    // A stream counts once, however long it lasts.
    let count =
        |client: &PeerClient, _: &_| client.count_call(EventsWait::SPEC.name, Usage::AgentCall);
    shared.run(peer.clone(), count).await??;
    let mut input: EventsWait =
        Invocation::named(EventsWait::SPEC.name, arguments.into())?.decode()?;
    // An empty cursor is the beginning, as for `events_wait`.
    input.after.get_or_insert_with(|| "0".to_owned());
    let events = EventFollower::new(input, Pauses { gather: REST, ..Pauses::default() });
    let mut follower = Follower { shared, peer, events, _permit };
    // The first call does not wait, so that a refusal can still be a status.
    let first = follower.next().await?;

    let rest = stream::unfold(follower, async |mut follower| {
        tokio::time::sleep(follower.events.pause()).await;
        if *follower.shared.stopping.borrow() {
            return None;
        }
        // After a failure the stream ends, and the client's next attempt is told the cause.
        Some((follower.next().await.ok()?, follower))
    });
    let body = Body::from_stream(stream::iter([first]).chain(rest).map(Ok::<_, Infallible>));
    Ok(([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], body).into_response())
}

impl Follower {
    /// The next piece of the stream.
    async fn next(&mut self) -> Result<String> {
        let mut moved = self.events.clone();
        let polling = self.shared.run(self.peer.clone(), move |client, until| {
            let batch = moved.poll(client, KEEP_ALIVE, until);
            (moved, batch)
        });
        let (moved, batch) = polling.await?;
        self.events = moved;
        let Events { events, cursor, .. } = batch?;
        let mut text: String = events
            .iter()
            .map(|event| format!("id: {}\ndata: {}\n\n", event.cursor, json!(event)))
            .collect();
        if events.is_empty() {
            // An id with no data moves a browser's cursor and raises no event.
            text = format!("id: {cursor}\n\n");
        }
        Ok(text)
    }
}
