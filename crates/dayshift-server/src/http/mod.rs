//! `dayshift serve`: the pages, Streamable HTTP, the API, OpenAPI, health and metrics.

mod api;
mod auth;
mod events;
mod guard;
mod log;
mod mcp;
mod metrics;
pub mod openapi;
mod pages;
mod reply;
mod routes;
mod secret;
mod state;
mod trace;
mod transfer;

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::serve::Listener;
use dayshift_api::Toolsets;
use dayshift_service::Service;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

use auth::Auth;
pub use auth::{Oidc, PublicUrl};
pub use log::Log;
pub use pages::LoopbackPages;
pub use secret::Token;
use state::{Peer, Shared};

/// How long requests in flight get to finish once we are told to stop. Docker allows ten seconds.
const GRACE: Duration = Duration::from_secs(8);

/// How a server listens and whom it lets in.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to listen. Port 0 takes a free one.
    pub address: SocketAddr,
    /// The tools that MCP offers. The API has every operation.
    pub toolsets: Toolsets,
    /// A token that grants admin everywhere. With this or `oidc`, every caller needs a credential.
    pub token: Option<Token>,
    /// The identity provider whose tokens are accepted.
    pub oidc: Option<Oidc>,
    /// Where clients reach the server, if that is through a proxy.
    pub public_url: Option<PublicUrl>,
    /// The names, beyond loopback's, by which clients and browsers reach the server.
    pub allowed_hosts: Vec<String>,
    /// Whether every request comes through a proxy that puts the client's address last in
    /// `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// Where requests and faults are told of.
    pub log: Log,
    /// The most calls that run or wait at once, of which half may be event streams.
    pub max_calls: usize,
    /// How long to go on serving after a signal, with `/readyz` failing.
    pub drain: Duration,
    /// The workspace that the pages start in: a name, or a repository's path.
    pub workspace: String,
}

impl Options {
    /// Listens at `address` with the default toolsets and no token.
    pub fn new(address: SocketAddr) -> Self {
        Self {
            address,
            toolsets: Toolsets::default(),
            token: None,
            oidc: None,
            public_url: None,
            allowed_hosts: Vec::new(),
            behind_proxy: false,
            log: Log::default(),
            max_calls: 1024,
            drain: Duration::ZERO,
            workspace: "default".to_owned(),
        }
    }
}

/// Serves until SIGINT or SIGTERM, and then lets the requests in flight finish.
///
/// `listening` is told the address once connections are taken. An address beyond loopback is
/// refused unless there is a token or an identity provider.
pub fn serve(
    service: &Arc<Service>,
    options: Options,
    listening: impl FnOnce(SocketAddr),
) -> io::Result<()> {
    Auth::check(&options)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(options.max_calls.saturating_add(64))
        .enable_all()
        .build()?;
    let listener = runtime.block_on(TcpListener::bind(options.address))?;
    let bound = listener.local_addr()?;
    let loopback_only = bound.ip().to_canonical().is_loopback();
    let mut allowed_hosts = options.allowed_hosts.clone();
    allowed_hosts.extend(options.public_url.iter().map(|url| url.authority().to_owned()));
    let mut pages = dayshift_web::Host::new(&options.workspace);
    pages.public_url = options.public_url.as_ref().map(|url| url.origin().to_owned());
    let shared = Arc::new(Shared {
        pages,
        service: service.clone(),
        protocol: crate::mcp::Protocol::new(options.toolsets),
        guard: guard::Guard { allowed_hosts, loopback_only },
        auth: runtime.block_on(async { Auth::start(&options, bound) }),
        metrics: Arc::new(metrics::Metrics::new()),
        log: options.log.clone(),
        max_calls: options.max_calls,
        calls: Arc::new(Semaphore::new(options.max_calls)),
        streams: Arc::new(Semaphore::new(options.max_calls / 2)),
        draining: AtomicBool::new(false),
        stopping: watch::Sender::new(false),
    });
    let served = runtime.block_on(async {
        let signal = stop_signal()?;
        let stop = async {
            signal.await;
            shared.draining.store(true, Ordering::Relaxed);
            tokio::time::sleep(options.drain).await;
        };
        listening(bound);
        accept_until(listener, shared.clone(), stop).await;
        Ok(())
    });
    runtime.shutdown_timeout(Duration::from_secs(1));
    served
}

async fn accept_until(
    mut listener: TcpListener,
    shared: Arc<Shared>,
    stop: impl Future<Output = ()>,
) {
    let (router, connections, mut stop) =
        (routes::router(shared.clone()), GracefulShutdown::new(), pin!(stop));
    loop {
        // Axum's `accept` rides out a shortage of file handles.
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(Peer::at(peer.ip()));
            router.call(request)
        });
        // With a timer, hyper closes a connection that sends no headers for 30 seconds.
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(connections.watch(connection));
    }
    drop(listener);
    shared.stopping.send_replace(true);
    let _ = tokio::time::timeout(GRACE, connections.shutdown()).await;
}

/// Starts listening for the signals at once, so that none is missed before the first poll.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut terminate) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shut_down) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = close.recv() => {}
            _ = shut_down.recv() => {}
        }
    })
}
