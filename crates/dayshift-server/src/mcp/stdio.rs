//! MCP over standard input and output.
//!
//! Calls run in order on the reading thread, and nothing more is read while an answer cannot be
//! written. So pipelined calls never swap, and a client that does not read cannot grow our memory.
//! Only a call that waits gets a thread of its own. Where work is a network away, calls about
//! work keep their order on a second thread.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use dayshift_api::{Cancellation, Client, Entry, Runs, Toolsets};
use serde_json::Value;

use super::rpc::{Fault, Message, Request};
use super::{Backend, Protocol, Revision, tools};
use crate::json::{self, Scanner, Unreadable};
use crate::limit::{RateLimit, RateLimiter, Usage};

const BUFFER_BYTES: usize = 64 * 1024;

/// More waiting calls than this are answered at once, with whatever there is.
const MAX_WAITING: usize = 32;

/// With this many calls in line for a server, reading waits.
const MAX_IN_LINE: usize = 32;

/// Calls whose answers are still wanted, by id.
type Wanted = Mutex<Vec<(Value, Arc<Cancellation>)>>;

type Job<'s> = Box<dyn FnOnce() + Send + 's>;

/// What a connection offers its client.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The tools to offer.
    pub toolsets: Toolsets,
    /// How often the client may call. `None` is no limit.
    pub rate_limit: Option<RateLimit>,
    /// Whether work is on a server, which limits it. Time tools then do not wait behind it.
    pub is_remote: bool,
}

/// Serves one client until its input ends or it stops listening. Every call that was read is answered.
pub fn serve(
    client: &dyn Client,
    options: Options,
    input: impl Read,
    output: impl Write + Send,
) -> io::Result<()> {
    let Options { toolsets, rate_limit, is_remote } = options;
    let limiter = RateLimiter::new(rate_limit, None);
    let count_call = |entry: &Entry| {
        if is_remote && entry.runs == Runs::AtTheStore {
            return Ok(());
        }
        limiter.count("stdio", Usage::AgentCall)
    };
    let connection = Connection {
        protocol: Protocol::new(toolsets),
        backend: Backend { client, count_call: &count_call },
        output: Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, output)),
        waiting: Mutex::default(),
        in_line: Mutex::default(),
        no_wait: Cancellation::default(),
    };
    connection.no_wait.cancel();
    let ended = thread::scope(|scope| {
        let line = is_remote.then(|| {
            let (line, jobs) = sync_channel::<Job<'_>>(MAX_IN_LINE);
            scope.spawn(move || jobs.into_iter().for_each(|job| job()));
            line
        });
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        let ended = connection.read_all(input, &Threads { scope, line });
        lock(&connection.waiting).iter().for_each(|(_, wait)| wait.cancel());
        ended
    });
    match ended {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset
            ) =>
        {
            Ok(())
        }
        ended => ended,
    }
}

/// Where calls run that must not hold up reading.
struct Threads<'s, 'e> {
    scope: &'s Scope<'s, 'e>,
    /// The way to the thread for calls about work, if they have one.
    line: Option<SyncSender<Job<'s>>>,
}

impl<'s> Threads<'s, '_> {
    /// Does `job` after every call about work that came before it.
    fn in_turn(&self, job: impl FnOnce() + Send + 's) {
        match &self.line {
            Some(line) => drop(line.send(Box::new(job))),
            None => job(),
        }
    }
}

struct Connection<'a, W: Write> {
    protocol: Protocol,
    backend: Backend<'a>,
    output: Mutex<BufWriter<W>>,
    waiting: Wanted,
    in_line: Wanted,
    no_wait: Cancellation,
}

impl<W: Write + Send> Connection<'_, W> {
    fn read_all<'s>(
        &'s self,
        mut input: BufReader<impl Read>,
        threads: &Threads<'s, '_>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        let mut response = Vec::new();
        let mut agreed = None;
        while let Some(read) = read_line(&mut input, &mut line)? {
            response.clear();
            if read.is_err() || !line.trim_ascii().is_empty() {
                match read.and_then(|()| json::parse(&line)) {
                    Ok(message) => self.handle(message, &mut agreed, threads, &mut response),
                    Err(unreadable) => response.extend(unreadable.response().as_bytes()),
                }
            }
            // Answers to calls that arrived together leave together.
            self.send(&response, !input.buffer().contains(&b'\n'))?;
        }
        Ok(())
    }

    fn handle<'s>(
        &'s self,
        message: Value,
        agreed: &mut Option<Revision>,
        threads: &Threads<'s, '_>,
        out: &mut Vec<u8>,
    ) {
        let revision = agreed.unwrap_or(Revision::LAST_HANDSHAKE);
        if let Value::Array(batch) = message {
            let notes = batch.iter().filter(|it| it["method"] == "notifications/cancelled");
            notes.for_each(|note| self.cancel(&note["params"]["requestId"]));
            return self.respond_in_turn(threads, out, move |out| {
                self.protocol.respond_to_batch(self.backend, batch, revision, out);
            });
        }
        match Message::read(message) {
            Message::Request(request) if request.method == "initialize" => {
                self.initialize(request, agreed, out)
            }
            Message::Request(request)
                if tools::may_wait(&request) && lock(&self.waiting).len() < MAX_WAITING =>
            {
                let scope = threads.scope;
                let answer = self.later(&self.waiting, request, revision);
                threads.in_turn(move || drop(scope.spawn(answer)));
            }
            Message::Request(request) if threads.line.is_some() && tools::is_work(&request) => {
                threads.in_turn(self.later(&self.in_line, request, revision));
            }
            Message::Request(request) => {
                self.protocol.respond(self.backend, request, revision, &self.no_wait, out);
            }
            Message::Cancelled(id) => self.cancel(&id),
            Message::Invalid(response) => out.extend(response.as_bytes()),
            Message::Ignored => {}
        }
    }

    fn respond_in_turn<'s>(
        &'s self,
        threads: &Threads<'s, '_>,
        out: &mut Vec<u8>,
        respond: impl FnOnce(&mut Vec<u8>) + Send + 's,
    ) {
        if threads.line.is_none() {
            return respond(out);
        }
        threads.in_turn(move || {
            let mut response = Vec::new();
            respond(&mut response);
            // A failure here is met again by the reading thread, which ends the connection.
            let _ = self.send(&response, true);
        });
    }

    fn initialize(&self, request: Request, agreed: &mut Option<Revision>, out: &mut Vec<u8>) {
        if agreed.is_some() {
            let fault =
                Fault::new(Fault::INVALID_REQUEST, "This connection is already initialized");
            return out.extend(fault.response(&request.id).as_bytes());
        }
        let asked = request.text("protocolVersion").ok().map(Revision::negotiate);
        if self
            .protocol
            .respond(self.backend, request, Revision::LAST_HANDSHAKE, &self.no_wait, out)
            .is_none()
        {
            *agreed = asked;
        }
    }

    /// The job of answering `request`, which does nothing more once the client has cancelled it.
    fn later<'s>(
        &'s self,
        wanted: &'s Wanted,
        request: Request,
        revision: Revision,
    ) -> impl FnOnce() + Send + 's {
        let wait = Arc::new(Cancellation::default());
        // It must not hold up the others in line.
        if std::ptr::eq(wanted, &self.in_line) {
            wait.cancel();
        }
        lock(wanted).push((request.id.clone(), wait.clone()));
        move || {
            let place = |all: &[(Value, Arc<Cancellation>)]| {
                all.iter().position(|(_, other)| Arc::ptr_eq(other, &wait))
            };
            if place(&lock(wanted)).is_none() {
                return;
            }
            let mut response = Vec::new();
            self.protocol.respond(self.backend, request, revision, &wait, &mut response);
            // The output is taken first, so that a call still counts while it cannot be sent.
            let mut output = lock(&self.output);
            let mut all = lock(wanted);
            let Some(place) = place(&all) else { return };
            all.remove(place);
            drop(all);
            // A failure here is met again by the reading thread, which ends the connection.
            let _ = write_line(&mut *output, &response, true);
        }
    }

    fn cancel(&self, id: &Value) {
        for wanted in [&self.waiting, &self.in_line] {
            lock(wanted).extract_if(.., |(it, _)| it == id).for_each(|(_, wait)| wait.cancel());
        }
    }

    fn send(&self, response: &[u8], flush: bool) -> io::Result<()> {
        write_line(&mut *lock(&self.output), response, flush)
    }
}

fn write_line(output: &mut impl Write, response: &[u8], flush: bool) -> io::Result<()> {
    if !response.is_empty() {
        output.write_all(response)?;
        output.write_all(b"\n")?;
    }
    if flush { output.flush() } else { Ok(()) }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads the next line, or none at the end of input. A line past the limit is passed over unkept.
fn read_line(
    input: &mut impl BufRead,
    line: &mut Vec<u8>,
) -> io::Result<Option<Result<(), Unreadable>>> {
    let mut read_piece = |line: &mut Vec<u8>| {
        line.clear();
        input.take(json::MAX_BYTES as u64 + 1).read_until(b'\n', line)?;
        io::Result::Ok(line.len() > json::MAX_BYTES && !line.ends_with(b"\n"))
    };
    if !read_piece(line)? {
        return Ok((!line.is_empty()).then_some(Ok(())));
    }
    let mut scanner = Scanner::over(line);
    loop {
        let more = read_piece(line)?;
        scanner.feed(line);
        if !more {
            return Ok(Some(Err(Unreadable::too_long(scanner.id()))));
        }
    }
}
