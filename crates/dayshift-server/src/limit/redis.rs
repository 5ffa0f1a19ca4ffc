//! Counting calls in Redis, so that replicas share one limit.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::time::Duration;
use std::{fmt, io, thread};

use dayshift_api::semaphore::{KeyedSemaphore, lock};
use dayshift_api::{Code, Error, Result};
use redis::{Client, Connection, RedisResult, Script};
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
/// counted in this process and do not wait for it.
#[derive(Clone)]
pub struct Redis(Arc<Server>);

type Report = Box<dyn Fn(&str) + Send + Sync>;

struct Server {
    client: Client,
    script: Script,
    timeout: Duration,
    report: Report,
    users: Arc<KeyedSemaphore>,
    idle: Mutex<Vec<Connection>>,
    away: AtomicBool,
    fallbacks: AtomicU64,
}

impl Redis {
    /// The server at a `redis://`, `rediss://` or `unix://` URL. `report` is given a sentence
    /// each time that it goes away or comes back.
    pub fn at_url(url: &str, report: impl Fn(&str) + Send + Sync + 'static) -> Result<Self> {
        Self::new(url, WINDOW, TIMEOUT, Box::new(report))
    }

    pub(super) fn new(url: &str, script: &str, timeout: Duration, report: Report) -> Result<Self> {
        // The driver's message may quote the URL, which holds a password.
        let client = Client::open(url.trim()).map_err(|_| {
            Error::new(Code::InvalidArgument, "That is not the URL of a Redis server").with_hint(
                "Write it as redis://:PASSWORD@HOST:6379/0, or rediss:// for TLS, \
                 with the password percent-encoded",
            )
        })?;
        let script = Script::new(script);
        let users = KeyedSemaphore::new(CONNECTIONS, usize::MAX);
        let (idle, away, fallbacks) = Default::default();
        Ok(Self(Arc::new(Server { client, script, timeout, report, users, idle, away, fallbacks })))
    }

    /// Whether it is away, so that calls are counted in this process alone.
    pub(crate) fn is_away(&self) -> bool {
        self.0.is_away()
    }

    /// How many calls it has not counted.
    pub(crate) fn fallbacks(&self) -> u64 {
        self.0.fallbacks.load(Ordering::Relaxed)
    }

    /// Counts a call, or says how long it is until one will be taken. `None` is no answer.
    pub(super) fn admit(&self, client: &str, limit: RateLimit) -> Option<Result<(), Duration>> {
        let wait = self.ask(client, limit);
        self.0.fallbacks.fetch_add(wait.is_none().into(), Ordering::Relaxed);
        wait.map(|wait| if wait == 0 { Ok(()) } else { Err(Duration::from_micros(wait)) })
    }

    fn ask(&self, client: &str, limit: RateLimit) -> Option<u64> {
        let server = &self.0;
        if server.is_away() {
            return None;
        }
        // It may go away while we wait.
        let _turn =
            server.users.acquire(String::new(), server.timeout).filter(|_| !server.is_away())?;
        server.count(client, limit).inspect_err(|error| self.lose(error)).ok()
    }

    fn lose(&self, error: &redis::RedisError) {
        if self.0.away.swap(true, Ordering::Relaxed) {
            return;
        }
        let why = if error.is_timeout() { "no answer".to_owned() } else { error.to_string() };
        (self.0.report)(&format!("{self} is away ({why}), so this replica limits rates by itself"));
        let server = Arc::downgrade(&self.0);
        let watcher = thread::Builder::new().spawn(move || await_return(&server));
        // With no thread to try it, the next call will.
        self.0.away.fetch_and(watcher.is_ok(), Ordering::Relaxed);
    }
}

fn await_return(server: &Weak<Server>) {
    loop {
        thread::sleep(RETRY_PAUSE);
        let Some(redis) = server.upgrade().map(Redis) else { return };
        lock(&redis.0.idle).clear();
        // A server that is read-only or full would answer a mere ping.
        let probe = RateLimit { calls: std::num::NonZeroU64::MAX, window: RETRY_PAUSE };
        if redis.0.count("", probe).is_ok() {
            (redis.0.report)(&format!("{redis} is back, so rate limits are shared again"));
            return redis.0.away.store(false, Ordering::Relaxed);
        }
    }
}

impl Server {
    fn is_away(&self) -> bool {
        self.away.load(Ordering::Relaxed)
    }

    fn count(&self, client: &str, limit: RateLimit) -> RedisResult<u64> {
        let window = limit.window.min(LONGEST_WINDOW);
        let micros = |span: Duration| span.as_micros().to_string();
        let mut call = self.script.key(key(client, window));
        call.arg(limit.calls.get()).arg(micros(window)).arg(micros(window / BURSTS_PER_WINDOW));
        let run = |mut connection: Connection| {
            call.invoke(&mut connection).inspect(|_| lock(&self.idle).push(connection))
        };
        let idle = lock(&self.idle).pop();
        match idle.map(run) {
            // It may have been closed while it lay idle.
            Some(Err(error)) if !error.is_timeout() => run(self.connect()?),
            Some(outcome) => outcome,
            None => run(self.connect()?),
        }
    }

    fn connect(&self) -> RedisResult<Connection> {
        // The driver's time limit does not cover looking up the name.
        let client = self.client.clone();
        let timeout = self.timeout;
        let (sender, receiver) = mpsc::channel();
        let connect = move || drop(sender.send(client.get_connection_with_timeout(timeout)));
        thread::Builder::new().spawn(connect)?;
        let silence = Err(io::Error::from(io::ErrorKind::TimedOut).into());
        let connection = receiver.recv_timeout(timeout).unwrap_or(silence)?;
        connection.set_read_timeout(Some(timeout))?;
        connection.set_write_timeout(Some(timeout)).map(|()| connection)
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
