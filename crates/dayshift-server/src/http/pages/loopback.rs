//! The pages for one window on this machine, behind a secret of its own.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use dayshift_api::{Cancellation, Client, Result};
use dayshift_web::Host;
use prometheus_client::metrics::counter::Counter;
use tokio::net::TcpListener;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::Visitor;
use crate::http::Token;
use crate::http::accept::Connections;
use crate::http::auth::{cookies, next_path};
use crate::http::state::{CancelOnDrop, bug, overloaded};

const MAX_STREAMS: usize = 32;

/// Any account can connect, and must not use up the descriptors that the database needs.
const MAX_CONNECTIONS: usize = 96;

/// How long a change that is under way gets to finish once the window has closed.
const GRACE: Duration = Duration::from_secs(2);

/// The pages, served on loopback from a thread of their own until this is dropped.
///
/// Only a browser that has shown [`Self::secret`] is let in. There is no MCP and no API.
#[derive(Debug)]
pub struct LoopbackPages {
    origin: String,
    secret: Token,
    stop: watch::Sender<bool>,
    thread: Option<JoinHandle<()>>,
}

struct Window {
    client: Arc<dyn Client>,
    host: Host,
    authority: String,
    /// Cookies do not tell ports apart, so the port is in the name.
    cookie_name: String,
    secret: Token,
    streams: Arc<Semaphore>,
    stop: watch::Sender<bool>,
}

impl LoopbackPages {
    /// Serves what `client` can see, starting in `workspace`: a name, or a repository's path.
    pub fn start(client: Arc<dyn Client>, workspace: &str) -> io::Result<Self> {
        let secret = Token::random();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0)))?;
        let address = listener.local_addr()?;
        let stop = watch::Sender::new(false);
        let mut host = Host::new(workspace);
        host.is_desktop = true;
        let window = Arc::new(Window {
            client,
            host,
            authority: address.to_string(),
            cookie_name: format!("dayshift-window-{}", address.port()),
            secret: secret.clone(),
            streams: Arc::new(Semaphore::new(MAX_STREAMS)),
            stop: stop.clone(),
        });
        let thread = std::thread::Builder::new().name("pages".into()).spawn(move || {
            runtime.block_on(serve(listener, window));
            runtime.shutdown_timeout(GRACE);
        })?;
        Ok(Self { origin: format!("http://{address}"), secret, stop, thread: Some(thread) })
    }

    /// What to send to `GET /launch` as `Authorization: Bearer SECRET`. That sets a cookie, and
    /// leads to `/` or to the path in `?next=`.
    pub fn secret(&self) -> &str {
        self.secret.reveal()
    }

    /// Such as `http://127.0.0.1:49152`. A link to any other origin leads outside.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Ends the streams and waits for the thread, as dropping it does.
    pub fn stop(self) {}
}

impl Drop for LoopbackPages {
    fn drop(&mut self) {
        self.stop.send_replace(true);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

async fn serve(listener: TcpListener, window: Arc<Window>) {
    let visit = async |State(window): State<Arc<Window>>, request: Request| {
        super::answer(window, request).await
    };
    let router = super::routes(visit)
        .fallback(visit)
        .layer(from_fn_with_state(window.clone(), admit))
        .with_state(window.clone());
    let connections = Connections::new(router, MAX_CONNECTIONS, Counter::default());
    tokio::select! {
        () = connections.accept(listener, |_, _| ()) => {}
        () = window.stopped() => {}
    }
}

async fn admit(State(window): State<Arc<Window>>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let is_for_us = text(header::HOST) == window.authority;
    let bearer = text(header::AUTHORIZATION).strip_prefix("Bearer ");
    if is_for_us && path == "/launch" && bearer.is_some_and(|it| window.secret.is(it)) {
        return window.launch(request.uri().query().unwrap_or_default());
    }
    if is_for_us && (path.starts_with("/assets/") || window.has_cookie(headers)) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "These pages belong to a window of mcp-web.\n").into_response()
}

impl Window {
    /// Gives the browser the cookie, and sends it on to the path in `next`.
    fn launch(&self, query: &str) -> Response {
        let cookie = Cookie::build((self.cookie_name.as_str(), self.secret.reveal()))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Strict);
        let headers = [
            (header::SET_COOKIE, cookie.to_string()),
            (header::CACHE_CONTROL, "no-store".to_owned()),
        ];
        (headers, Redirect::to(&next_path(query.as_bytes()))).into_response()
    }

    fn has_cookie(&self, headers: &HeaderMap) -> bool {
        cookies(headers).any(|it| it.name() == self.cookie_name && self.secret.is(it.value()))
    }

    async fn stopped(&self) {
        // We hold a sender, so the channel cannot close first.
        let _ = self.stop.subscribe().wait_for(|stop| *stop).await;
    }
}

impl Visitor for Arc<Window> {
    fn host(&self) -> Host {
        self.host.clone()
    }

    fn stream_place(&self) -> Result<OwnedSemaphorePermit> {
        self.streams.clone().try_acquire_owned().map_err(|_| overloaded())
    }

    /// Stopping drops the runtime's tasks, and this future with them.
    async fn run<T: Send + 'static>(
        &self,
        _: bool,
        work: impl FnOnce(&dyn Client, &Cancellation) -> T + Send + 'static,
    ) -> Result<T> {
        let cancel = CancelOnDrop(Arc::default());
        let client = self.client.clone();
        let until = cancel.0.clone();
        tokio::task::spawn_blocking(move || work(&*client, &until)).await.map_err(|_| bug())
    }
}
