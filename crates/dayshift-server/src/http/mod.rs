//! `dayshift serve`: the pages, Streamable HTTP, the API, OpenAPI, health and metrics.

mod accept;
mod address;
mod agent;
mod api;
mod auth;
mod client;
mod events;
mod guard;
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
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dayshift_api::Toolsets;
use dayshift_work::Service;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};

use accept::Connections;
pub use accept::descriptors_for;
use auth::{Auth, Gate, OwnAccount};
pub use auth::{Oidc, PublicUrl};
pub use pages::LoopbackPages;
pub use secret::Token;
use state::{Peer, Shared};

use crate::limit::{RateLimit, RateLimiter, Redis};
use crate::log::Log;
use crate::mcp::{PendingCalls, Transport};

/// How long requests in flight get to finish once we are told to stop. Docker allows ten seconds.
const GRACE: Duration = Duration::from_secs(8);

/// How a server listens and whom it lets in.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where to listen. Port 0 takes a free one.
    pub address: SocketAddr,
    /// The tools that MCP offers. The API has every operation.
    pub toolsets: Toolsets,
    /// How often one client may call. `None` is no limit.
    pub rate_limit: Option<RateLimit>,
    /// Where replicas share that limit. Without it, this one counts alone.
    pub redis: Option<Redis>,
    /// A token that grants admin everywhere. With this or `oidc`, every caller needs a credential.
    pub token: Option<Token>,
    /// With neither, the server is for the account that started it. Set this to know that account
    /// by a launch secret, even where the system could tell who connected.
    pub launch_secret: bool,
    /// The identity provider whose tokens are accepted.
    pub oidc: Option<Oidc>,
    /// Where clients reach the server, if that is through a proxy.
    pub public_url: Option<PublicUrl>,
    /// The names, beyond loopback's, by which clients and browsers reach the server.
    pub allowed_hosts: Vec<String>,
    /// Whether every request comes through a proxy that puts the client's address last in
    /// `X-Forwarded-For`.
    pub behind_proxy: bool,
    /// The process's log, whose dropped lines are a metric.
    pub log: Log,
    /// The most calls that run or wait at once, of which half may be event streams.
    pub max_calls: usize,
    /// The most descriptors that connections may hold. See [`descriptors_for`].
    pub max_descriptors: usize,
    /// How long to go on serving after a signal, with `/readyz` failing.
    pub drain: Duration,
    /// The workspace that the pages start in: a name, or a repository's path.
    pub workspace: String,
    /// Whether that is only the folder where the server happens to run, so that agents must name theirs.
    pub has_no_project: bool,
    /// What the history calls the person who started the server, where it is for them alone.
    pub owner: String,
}

impl Options {
    /// Listens at `address` with the default toolsets and no token.
    pub fn new(address: SocketAddr) -> Self {
        Self {
            address,
            toolsets: Toolsets::default(),
            rate_limit: Some(RateLimit::default()),
            redis: None,
            token: None,
            launch_secret: false,
            oidc: None,
            public_url: None,
            allowed_hosts: Vec::new(),
            behind_proxy: false,
            log: Log::default(),
            max_calls: 1024,
            max_descriptors: descriptors_for(2048),
            drain: Duration::ZERO,
            workspace: "default".to_owned(),
            has_no_project: false,
            owner: "local".to_owned(),
        }
    }
}

/// Serves until SIGINT or SIGTERM, and then lets the requests in flight finish.
///
/// `listening` is told the address once connections are taken, and the launch secret if there is
/// one. An address beyond loopback is refused unless there is a token or an identity provider.
pub fn serve(
    service: &Arc<Service>,
    options: Options,
    listening: impl FnOnce(SocketAddr, Option<&str>) -> io::Result<()>,
) -> io::Result<()> {
    Auth::check(&options)?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(options.max_calls.saturating_add(64))
        .enable_all()
        .build()?;
    let listener = runtime.block_on(async { accept::listen(options.address) })?;
    let bound = listener.local_addr()?;
    let loopback_only = bound.ip().to_canonical().is_loopback();
    let is_private = options.token.is_none() && options.oidc.is_none();
    let asks_kernel = is_private && !options.launch_secret;
    let own_account = if asks_kernel { OwnAccount::of_listener(bound) } else { None };
    let launch_secret = (is_private && own_account.is_none()).then(Token::random);
    // Or event streams could take every connection.
    let max_calls = options.max_calls.min(accept::capacity(options.max_descriptors));
    let mut allowed_hosts = options.allowed_hosts.clone();
    if let Some(url) = &options.public_url {
        allowed_hosts.push(url.authority().to_owned());
    }
    let mut pages = dayshift_web::Host::new(&options.workspace);
    pages.public_url = options.public_url.as_ref().map(|url| url.origin().to_owned());
    let shared = Arc::new(Shared {
        pages,
        service: service.clone(),
        protocol: crate::mcp::Protocol::new(options.toolsets, Transport::Http),
        waiting: PendingCalls::default(),
        has_no_project: options.has_no_project,
        guard: guard::Guard { allowed_hosts, loopback_only },
        auth: runtime.block_on(async { Auth::start(&options, bound, launch_secret.clone()) }),
        limiter: Arc::new(RateLimiter::new(options.rate_limit, options.redis.clone())),
        metrics: Arc::new(metrics::Metrics::new()),
        log: options.log.clone(),
        max_calls,
        calls: Arc::new(Semaphore::new(max_calls)),
        streams: Arc::new(Semaphore::new(max_calls / 2)),
        probes: Gate::default(),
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
        listening(bound, launch_secret.as_ref().map(Token::reveal))?;
        accept_until(listener, own_account, &shared, options.max_descriptors, stop).await;
        Ok(())
    });
    runtime.shutdown_timeout(Duration::from_secs(1));
    served
}

async fn accept_until(
    listener: TcpListener,
    mut own_account: Option<OwnAccount>,
    shared: &Arc<Shared>,
    descriptors: usize,
    stop: impl Future<Output = ()>,
) {
    let router = routes::router(shared.clone());
    let refusals = shared.metrics.overloads.clone();
    let connections = Connections::new(router, descriptors, refusals);
    let identify = |stream: &TcpStream, address: SocketAddr| Peer {
        is_own_account: own_account.as_mut().is_some_and(|account| account.has_opened(stream)),
        ..Peer::at(address.ip())
    };
    tokio::select! {
        () = connections.accept(listener, identify) => {}
        () = stop => {}
    }
    shared.stopping.send_replace(true);
    let _ = tokio::time::timeout(GRACE, connections.close()).await;
}

/// Starts listening for the signals at once, so that none is missed before the first poll.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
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
    let mut interrupt = ctrl_c()?;
    let mut terminate = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut shut_down = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = close.recv() => {}
            _ = shut_down.recv() => {}
        }
    })
}
