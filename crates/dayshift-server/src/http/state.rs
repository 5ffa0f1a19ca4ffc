//! What handlers share, and the bridge from asynchronous requests to the synchronous service.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use dayshift_api::{Cancellation, Client, Code, Error, Role};
use dayshift_service::{Caller, LocalClient, Service};
use futures_util::StreamExt;
use tokio::sync::{Semaphore, watch};

use super::guard::Guard;
use super::metrics::{Measured, Metrics};
use super::reply::Refusal;
use crate::json::{self, Scanner, Unreadable};
use crate::mcp::Protocol;

/// The most calls that run or wait at once. Each holds a thread.
pub(super) const MAX_CALLS: usize = 256;

const BODY_TIMEOUT: Duration = Duration::from_secs(30);

/// A body past the limit is read this far, because a client that is cut off while it is still
/// sending sees a reset connection instead of our refusal.
const MAX_DISCARDED_BYTES: usize = 64 << 20;

pub(super) struct Shared {
    pub(super) service: Arc<Service>,
    pub(super) protocol: Protocol,
    pub(super) guard: Guard,
    pub(super) metrics: Arc<Metrics>,
    pub(super) calls: Arc<Semaphore>,
    pub(super) streams: Arc<Semaphore>,
    pub(super) stopping: watch::Sender<bool>,
}

/// Who sent a request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Peer {
    /// What the rate limit counts by.
    pub(super) address: IpAddr,
    /// False for the later calls that a stream makes on the peer's behalf.
    pub(super) rate_limited: bool,
}

struct CancelOnDrop(Arc<Cancellation>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Shared {
    /// Runs `work` on a thread of its own. A wait inside it ends when the peer leaves or we stop.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        peer: Peer,
        work: impl FnOnce(&dyn Client, &Cancellation) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let permit = self.calls.clone().try_acquire_owned().map_err(|_| overloaded())?;
        let mut caller = Caller::new(peer.address.to_string(), Role::Admin);
        caller.rate_limited = peer.rate_limited;
        let client = Measured {
            client: LocalClient::new(self.service.clone(), caller),
            metrics: self.metrics.clone(),
        };
        let cancel = CancelOnDrop(Arc::default());
        let cancellation = cancel.0.clone();
        let mut task = pin!(tokio::task::spawn_blocking(move || {
            let _permit = permit;
            work(&client, &cancellation)
        }));
        let done = tokio::select! {
            done = &mut task => done,
            () = self.stopped() => {
                drop(cancel);
                task.await
            }
        };
        done.map_err(|_| {
            Error::new(Code::InternalError, "The request failed because of a bug in Dayshift")
        })
    }

    /// Finishes once the server has been told to stop.
    pub(super) async fn stopped(&self) {
        // The sender is ours, so the channel cannot close first.
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

pub(super) fn overloaded() -> Error {
    let mut error = Error::new(Code::Unavailable, "The server has too many calls under way")
        .with_hint("Retry in a second");
    error.retry_after_ms = Some(1000);
    error
}

/// Reads a request's body. The inner error is a body past the limit.
pub(super) async fn read_body(body: Body) -> Result<Result<Vec<u8>, Unreadable>, Refusal> {
    let read = tokio::time::timeout(BODY_TIMEOUT, collect(body)).await.ok().flatten();
    read.ok_or_else(|| {
        let error =
            Error::new(Code::InvalidArgument, "The request's body broke off or took over 30 s");
        Refusal(StatusCode::REQUEST_TIMEOUT, error)
    })
}

async fn collect(body: Body) -> Option<Result<Vec<u8>, Unreadable>> {
    let (mut chunks, mut kept) = (body.into_data_stream(), Vec::new());
    while kept.len() <= json::MAX_BYTES {
        let Some(chunk) = chunks.next().await else { return Some(Ok(kept)) };
        kept.extend_from_slice(&chunk.ok()?);
    }
    let (mut scanner, mut discarded) = (Scanner::over(&kept), 0);
    drop(kept);
    while discarded < MAX_DISCARDED_BYTES
        && let Some(Ok(chunk)) = chunks.next().await
    {
        scanner.feed(&chunk);
        discarded += chunk.len();
    }
    Some(Err(Unreadable::too_long(scanner.id())))
}
