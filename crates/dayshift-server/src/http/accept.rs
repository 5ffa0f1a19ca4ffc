//! Taking connections: no more than the limit, none that stalls, and a prompt 503 for the rest.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use dayshift_api::{Code, Error};
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service as _, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use prometheus_client::metrics::counter::Counter;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Notify, Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

/// Past this many waiting to be accepted, a peer hears nothing and retries seconds later.
const BACKLOG: u32 = 4096;

/// One descriptor in this many is for connections that find the server full, and are refused.
const OVERFLOW_SHARE: usize = 8;

/// How long such a connection waits for an idle one to close.
const SLOT_WAIT: Duration = Duration::from_millis(20);

/// How long accepting pauses for the overflow to empty. Peers that speak leave it sooner.
const OVERFLOW_WAIT: Duration = Duration::from_millis(150);

/// How long a refused peer has to send its request, and then to read the refusal.
const LINGER: Duration = Duration::from_millis(250);

/// A younger connection is not closed to make room, since its request may be on its way.
const MIN_AGE: Duration = Duration::from_secs(1);

/// A peer that takes none of its answer for this long is cut off.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);

/// The pause after `accept` has failed, and would only fail again.
const FAILURE_PAUSE: Duration = Duration::from_millis(50);

const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

/// A listener's connections.
pub(super) struct Connections {
    router: Router,
    capacity: usize,
    slots: Arc<Semaphore>,
    overflow: Arc<Semaphore>,
    /// Asks idle connections to close, so that nobody keeps others out by holding them.
    crowded: Notify,
    closing: watch::Sender<bool>,
    refusals: Counter,
}

/// `TcpListener::bind`, whose own backlog is too short for a burst. It must be called on the runtime.
pub(super) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let another program take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// How many connections are served at once by a listener that may use `descriptors`.
pub(super) fn capacity(descriptors: usize) -> usize {
    descriptors - descriptors.div_ceil(OVERFLOW_SHARE)
}

/// How many descriptors a listener needs to serve `connections` at once.
pub fn descriptors_for(connections: usize) -> usize {
    connections + connections.div_ceil(OVERFLOW_SHARE - 1)
}

impl Connections {
    pub(super) fn new(router: Router, descriptors: usize, refusals: Counter) -> Arc<Self> {
        let capacity = capacity(descriptors);
        Arc::new(Self {
            router,
            capacity,
            slots: Arc::new(Semaphore::new(capacity)),
            overflow: Arc::new(Semaphore::new(descriptors - capacity)),
            crowded: Notify::new(),
            closing: watch::Sender::new(false),
            refusals,
        })
    }

    /// Serves until it is dropped. What `identify` says of a connection is an extension of each
    /// of its requests.
    pub(super) async fn accept<P: Clone + Send + Sync + 'static>(
        self: &Arc<Self>,
        listener: TcpListener,
        mut identify: impl FnMut(&TcpStream, SocketAddr) -> P,
    ) {
        let mut spare = spare_descriptor();
        let mut warned: Option<Instant> = None;
        let mut is_stuck = false;
        loop {
            // Meanwhile peers wait in the backlog. Silent ones must not make each of them wait.
            if self.slots.available_permits() == 0 {
                let wait = if is_stuck { Duration::ZERO } else { OVERFLOW_WAIT };
                is_stuck = timeout(wait, self.overflow.acquire()).await.is_err();
            }
            match listener.accept().await {
                Ok((stream, address)) => {
                    let peer = identify(&stream, address);
                    self.admit(stream, peer);
                }
                Err(error) if concerns_one_peer(&error) => {}
                Err(error) => {
                    if warned.is_none_or(|at| at.elapsed() >= BETWEEN_WARNINGS) {
                        tracing::warn!("Connections are being refused: {error}");
                        warned = Some(Instant::now());
                    }
                    self.crowded.notify_waiters();
                    // A connection that is left in the backlog would hang.
                    drop(spare);
                    match listener.accept().now_or_never() {
                        Some(Ok((stream, _))) => self.refuse_at_once(stream),
                        _ => sleep(FAILURE_PAUSE).await,
                    }
                    spare = spare_descriptor();
                }
            }
        }
    }

    /// Closes each connection once its request is answered, and waits for the last.
    pub(super) async fn close(&self) {
        self.closing.send_replace(true);
        let _ = self.slots.acquire_many(self.capacity as u32).await;
    }

    fn admit<P: Clone + Send + Sync + 'static>(self: &Arc<Self>, stream: TcpStream, peer: P) {
        let this = self.clone();
        if let Ok(slot) = self.slots.clone().try_acquire_owned() {
            tokio::spawn(async move {
                let _slot = slot;
                this.serve(stream, peer).await;
            });
            return;
        }
        self.crowded.notify_waiters();
        let Ok(overflow) = self.overflow.clone().try_acquire_owned() else {
            return self.refuse_at_once(stream);
        };
        tokio::spawn(async move {
            match timeout(SLOT_WAIT, this.slots.acquire()).await {
                Ok(_slot) => {
                    drop(overflow);
                    this.serve(stream, peer).await;
                }
                Err(_) => this.refuse(stream).await,
            }
        });
    }

    async fn serve<P: Clone + Send + Sync + 'static>(&self, stream: TcpStream, peer: P) {
        let _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(self.router.clone());
        let has_request = AtomicBool::new(false);
        let service = service_fn(|mut request: hyper::Request<_>| {
            has_request.store(true, Ordering::Relaxed);
            request.extensions_mut().insert(peer.clone());
            router.call(request)
        });
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(WRITE_TIMEOUT));
        // With a timer, hyper closes a connection that sends no headers for 30 seconds.
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        let mut connection = pin!(connection);
        let mut closing = self.closing.subscribe();
        let crowded = async {
            sleep(MIN_AGE).await;
            self.crowded.notified().await;
        };
        tokio::select! {
            biased;
            _ = &mut connection => return,
            _ = closing.wait_for(|closing| *closing) => {}
            () = crowded => if !has_request.load(Ordering::Relaxed) {
                return;
            }
        }
        // This closes an idle connection now, and a busy one after its answer.
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }

    /// Reads on after the answer, because closing with unread data resets the connection.
    async fn refuse(&self, stream: TcpStream) {
        self.refusals.inc();
        let _ = timeout(LINGER, stream.readable()).await;
        let answer = async {
            stream.writable().await?;
            stream.try_write(refusal().as_bytes())?;
            discard_input(&stream).await
        };
        let _ = timeout(LINGER, answer).await;
    }

    /// For when not even a moment's descriptor can be spared.
    fn refuse_at_once(&self, stream: TcpStream) {
        self.refusals.inc();
        if let Ok(mut stream) = stream.into_std() {
            let _ = stream.read(&mut [0; 16 << 10]);
            let _ = stream.write_all(refusal().as_bytes());
        }
    }
}

async fn discard_input(stream: &TcpStream) -> io::Result<()> {
    loop {
        stream.readable().await?;
        match stream.try_read(&mut [0; 16 << 10]) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            // A peer that never stops sending must not keep the time limit from being checked.
            _ => tokio::task::yield_now().await,
        }
    }
}

/// A descriptor to give up when there is no other. Windows has no such limit, and no such file.
fn spare_descriptor() -> Option<File> {
    File::open("/dev/null").ok()
}

fn concerns_one_peer(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset)
}

fn refusal() -> String {
    let mut error =
        Error::new(Code::Unavailable, "The server has too many connections or files open")
            .with_hint("Retry in a second. If this lasts, raise the server's DAYSHIFT_MAX_CONNECTIONS or `ulimit -n`");
    error.retry_after_ms = Some(1000);
    let body = serde_json::json!(error).to_string();
    format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nretry-after: 1\r\nconnection: close\r\n\r\n{body}",
        body.len()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_descriptors_for_a_limit_give_that_limit() {
        for connections in 1..1000 {
            assert_eq!(capacity(descriptors_for(connections)), connections);
        }
    }
}
