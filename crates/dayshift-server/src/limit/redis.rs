//! Counting calls in Redis, so that replicas share one limit.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::time::Duration;
use std::{fmt, io, thread};

use dayshift_api::semaphore::{KeyedSemaphore, lock};
use dayshift_api::{Code, Error, Result};
use redis::{Client, Connection, RedisError, RedisResult, Script};
use ring::digest::{SHA256, digest};

use super::window::{BURSTS_PER_WINDOW, RateLimit};

const CONNECTIONS: usize = 8;
const TIMEOUT: Duration = Duration::from_millis(400);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// Lua's numbers are exact up to twice this, which is over a century.
const LONGEST_WINDOW: Duration = Duration::from_micros(1 << 52);

pub(super) const WINDOW: &str = include_str!("window.lua");

/// A Redis server through which replicas share their rate limits.
///
/// Making one opens nothing, and printing one shows no password. While it is away, calls are
/// counted in this process and do not wait for it. The log says when it goes and comes back.
#[derive(Clone)]
pub struct Redis(Arc<Server>);

struct Server {
    client: Client,
    script: Script,
    timeout: Duration,
    connections: Arc<KeyedSemaphore>,
    idle: Mutex<Vec<Connection>>,
    is_away: AtomicBool,
    fallbacks: AtomicU64,
}

impl Redis {
    /// The server at a `redis://`, `rediss://` or `unix://` URL.
    pub fn at_url(url: &str) -> Result<Self> {
        Self::new(url, WINDOW, TIMEOUT)
    }

    pub(super) fn new(url: &str, script: &str, timeout: Duration) -> Result<Self> {
        // The driver's message may quote the URL, which holds a password.
        let client = Client::open(url.trim()).map_err(|_| {
            Error::new(Code::InvalidArgument, "That is not the URL of a Redis server").with_hint(
                "Write it as redis://:PASSWORD@HOST:6379/0, or rediss:// for TLS, \
                 with the password percent-encoded",
            )
        })?;
        Ok(Self(Arc::new(Server {
            client,
            script: Script::new(script),
            timeout,
            connections: KeyedSemaphore::new(CONNECTIONS, usize::MAX),
            idle: Mutex::default(),
            is_away: AtomicBool::new(false),
            fallbacks: AtomicU64::new(0),
        })))
    }

    /// Whether it is away, so that calls are counted in this process alone.
    pub(crate) fn is_away(&self) -> bool {
        self.0.is_away.load(Ordering::Relaxed)
    }

    /// How many calls it has not counted.
    pub(crate) fn fallbacks(&self) -> u64 {
        self.0.fallbacks.load(Ordering::Relaxed)
    }

    /// Counts a call, or says how long it is until one will be taken. `None` is no answer.
    pub(super) fn admit(&self, client: &str, limit: RateLimit) -> Option<Result<(), Duration>> {
        match self.try_count(client, limit) {
            Some(0) => Some(Ok(())),
            Some(wait) => Some(Err(Duration::from_micros(wait))),
            None => {
                self.0.fallbacks.fetch_add(1, Ordering::Relaxed);
                None
            }
        }
    }

    fn try_count(&self, client: &str, limit: RateLimit) -> Option<u64> {
        if self.is_away() {
            return None;
        }
        let _permit = self.0.connections.acquire(String::new(), self.0.timeout)?;
        // It may have gone away while we waited.
        if self.is_away() {
            return None;
        }
        match self.0.count(client, limit) {
            Ok(wait) => Some(wait),
            Err(error) => {
                self.mark_away(&error);
                None
            }
        }
    }

    fn mark_away(&self, error: &RedisError) {
        let was_away = self.0.is_away.swap(true, Ordering::Relaxed);
        if was_away {
            return;
        }
        let why = if error.is_timeout() { "no answer".to_owned() } else { error.to_string() };
        tracing::warn!("{self} is away ({why}), so this replica limits rates by itself");
        let server = Arc::downgrade(&self.0);
        if thread::Builder::new().spawn(move || await_return(&server)).is_err() {
            // With no thread to try it, the next call will.
            self.0.is_away.store(false, Ordering::Relaxed);
        }
    }
}

fn await_return(server: &Weak<Server>) {
    loop {
        thread::sleep(RETRY_PAUSE);
        let Some(redis) = server.upgrade().map(Redis) else { return };
        lock(&redis.0.idle).clear();
        // A server that is read-only or full would answer a mere ping.
        let probe = RateLimit { calls: NonZeroU64::MAX, window: RETRY_PAUSE };
        if redis.0.count("", probe).is_ok() {
            tracing::warn!("{redis} is back, so rate limits are shared again");
            redis.0.is_away.store(false, Ordering::Relaxed);
            return;
        }
    }
}

impl Server {
    /// Runs the script, which gives the wait in microseconds, or 0 if it has counted the call.
    fn count(&self, client: &str, limit: RateLimit) -> RedisResult<u64> {
        let window = limit.window.min(LONGEST_WINDOW);
        let micros = |span: Duration| span.as_micros().to_string();
        let mut call = self.script.key(key(client, window));
        call.arg(limit.calls.get()).arg(micros(window)).arg(micros(window / BURSTS_PER_WINDOW));
        let run = |mut connection: Connection| -> RedisResult<u64> {
            let wait = call.invoke(&mut connection)?;
            lock(&self.idle).push(connection);
            Ok(wait)
        };
        let idle = lock(&self.idle).pop();
        let Some(connection) = idle else { return run(self.connect()?) };
        match run(connection) {
            // It may have been closed while it lay idle.
            Err(error) if !error.is_timeout() => run(self.connect()?),
            outcome => outcome,
        }
    }

    fn connect(&self) -> RedisResult<Connection> {
        // The driver's time limit does not cover looking up the name.
        let client = self.client.clone();
        let timeout = self.timeout;
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let _ = sender.send(client.get_connection_with_timeout(timeout));
        })?;
        let Ok(connected) = receiver.recv_timeout(timeout) else {
            return Err(io::Error::from(io::ErrorKind::TimedOut).into());
        };
        let connection = connected?;
        connection.set_read_timeout(Some(timeout))?;
        connection.set_write_timeout(Some(timeout))?;
        Ok(connection)
    }
}

/// A digest, so that Redis learns nobody's name.
fn key(client: &str, window: Duration) -> String {
    let name = hex::encode(&digest(&SHA256, client.as_bytes()).as_ref()[..16]);
    format!("dayshift:rate:{}:{name}", window.as_millis())
}

impl fmt::Display for Redis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Redis at {}", self.0.client.get_connection_info().addr())
    }
}

impl fmt::Debug for Redis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
