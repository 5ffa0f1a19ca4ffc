//! What handlers share, and the bridge from asynchronous requests to the synchronous service.

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use dayshift_api::{Cancellation, Code, Error};
use dayshift_work::{Caller, LocalClient, Service};
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::JoinHandle;

use super::address::Address;
use super::agent::Attribution;
use super::auth::{Auth, Credential, Gate};
use super::client::PeerClient;
use super::guard::Guard;
use super::metrics::Metrics;
use super::reply::Refusal;
use super::trace::Trace;
use crate::json::{self, Scanner, Unreadable};
use crate::limit::RateLimiter;
use crate::log::Log;
use crate::mcp::{PendingCalls, Protocol};

const BODY_TIMEOUT: Duration = Duration::from_secs(30);

/// A body past the limit is read this far, because a client that is cut off while it is still
/// sending sees a reset connection instead of our refusal.
pub(super) const MAX_DISCARDED_BYTES: usize = 64 << 20;

pub(super) struct Shared {
    pub(super) service: Arc<Service>,
    pub(super) protocol: Protocol,
    /// The MCP calls that wait, which a later request may cancel.
    pub(super) waiting: PendingCalls,
    /// Whether an MCP call must name its workspace.
    pub(super) has_no_project: bool,
    pub(super) guard: Guard,
    pub(super) pages: dayshift_web::Host,
    pub(super) auth: Auth,
    pub(super) limiter: Arc<RateLimiter>,
    pub(super) metrics: Arc<Metrics>,
    pub(super) log: Log,
    /// The most calls that run or wait at once. Each holds a thread, and half may be streams.
    pub(super) max_calls: usize,
    pub(super) calls: Arc<Semaphore>,
    pub(super) streams: Arc<Semaphore>,
    /// Anyone may ask `/readyz`, which reads the database.
    pub(super) probes: Gate<2>,
    /// Told to stop, and still serving while a load balancer finds out.
    pub(super) draining: AtomicBool,
    pub(super) stopping: watch::Sender<bool>,
}

/// Who sent a request.
#[derive(Clone, Debug)]
pub(super) struct Peer {
    pub(super) address: Address,
    /// Whether the kernel says that the account which started the server has connected.
    pub(super) is_own_account: bool,
    pub(super) caller: Caller,
    /// What showed that it is that caller.
    pub(super) credential: Option<Credential>,
    pub(super) attribution: Attribution,
}

impl Peer {
    /// A peer who has shown no credential yet, and so has no role anywhere.
    pub(super) fn at(address: IpAddr) -> Self {
        let caller = Caller::signed_in("anonymous", &address.to_string());
        Self {
            address: address.into(),
            is_own_account: false,
            caller,
            credential: None,
            attribution: Attribution::default(),
        }
    }

    /// Whether it is a browser that has signed in, and so can sign out.
    pub(super) fn has_session(&self) -> bool {
        self.credential.as_ref().is_some_and(Credential::is_session)
    }

    /// Finishes once its credential is good no longer.
    pub(super) async fn lapsed(&self, shared: &Shared) {
        match &self.credential {
            Some(credential) => credential.lapsed(shared, self.address).await,
            None => std::future::pending().await,
        }
    }
}

pub(super) struct CancelOnDrop(pub(super) Arc<Cancellation>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Shared {
    /// A client whose calls are the peer's.
    fn client(&self, peer: &Peer) -> PeerClient {
        PeerClient {
            client: LocalClient::new(self.service.clone(), peer.caller.clone()),
            caller_id: peer.caller.id.clone(),
            attribution: peer.attribution.clone(),
            limiter: self.limiter.clone(),
            metrics: self.metrics.clone(),
            trace: Trace::current(),
        }
    }

    /// Runs `work` on a thread of its own. A wait inside it ends when the peer leaves, when its
    /// credential lapses, or when we stop.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        peer: Peer,
        work: impl FnOnce(&PeerClient, &Arc<Cancellation>) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let permit = self.permit(&self.calls)?;
        let client = self.client(&peer);
        let cancel = CancelOnDrop(Arc::default());
        let cancellation = cancel.0.clone();
        let mut task = pin!(spawn_call(permit, move || work(&client, &cancellation)));
        tokio::select! {
            done = &mut task => return done.map_err(|_| bug()),
            () = self.stopped() => {}
            () = peer.lapsed(self) => {}
        };
        drop(cancel);
        task.await.map_err(|_| bug())
    }

    /// Runs `work`, which blocks briefly and is no one's operation, with a call's permit.
    pub(super) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let permit = self.permit(&self.calls)?;
        let service = self.service.clone();
        spawn_call(permit, move || work(&service)).await.map_err(|_| bug())?
    }

    /// A permit from `semaphore`, or the refusal that says to come back.
    pub(super) fn permit(&self, semaphore: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Error> {
        semaphore.clone().try_acquire_owned().map_err(|_| {
            self.metrics.overloads.inc();
            overloaded()
        })
    }

    /// Finishes once the server has been told to stop.
    pub(super) async fn stopped(&self) {
        // The sender is ours, so the channel cannot close first.
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

/// Runs `work` on a blocking thread, which holds `permit` and logs as the current request.
fn spawn_call<T: Send + 'static>(
    permit: OwnedSemaphorePermit,
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    let request = tracing::Span::current();
    tokio::task::spawn_blocking(move || {
        let _permit = permit;
        request.in_scope(work)
    })
}

pub(super) fn bug() -> Error {
    Error::new(Code::InternalError, "The request failed because of a bug in Dayshift")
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
    let mut chunks = body.into_data_stream();
    let mut kept = Vec::new();
    while kept.len() <= json::MAX_BYTES {
        let Some(chunk) = chunks.next().await else { return Some(Ok(kept)) };
        kept.extend_from_slice(&chunk.ok()?);
    }
    let mut scanner = Scanner::over(&kept);
    let mut discarded = 0;
    drop(kept);
    while discarded < MAX_DISCARDED_BYTES
        && let Some(Ok(chunk)) = chunks.next().await
    {
        scanner.feed(&chunk);
        discarded += chunk.len();
    }
    Some(Err(Unreadable::too_long(scanner.id())))
}
