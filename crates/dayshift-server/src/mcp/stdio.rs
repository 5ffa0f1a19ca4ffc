//! MCP over standard input and output.
//!
//! Calls run in order on the reading thread, and nothing more is read while an answer cannot be
//! written. So pipelined calls never swap, and a client that does not read cannot grow our memory.
//! Only a call that waits gets a thread of its own. Where work is a network away, calls about
//! work keep their order on a second thread.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};

use dayshift_api::semaphore::lock;
use dayshift_api::{Cancellation, Client, Entry, RunsOn, Toolsets};
use serde_json::Value;

use super::rpc::{Fault, Message, Request};
use super::undo::Undoable;
use super::{Backend, PendingCalls, Protocol, Revision, Transport, tools};
use crate::json::{self, Scanner, Unreadable};
use crate::limit::{RateLimit, RateLimiter, Usage};

const BUFFER_BYTES: usize = 64 * 1024;

/// More waiting calls than this are answered at once, with whatever there is.
const MAX_WAITING: usize = 32;

/// With this many calls queued for a server, reading waits.
const MAX_QUEUED: usize = 32;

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
        if is_remote && entry.runs_on == RunsOn::Store {
            return Ok(());
        }
        limiter.count("stdio", Usage::AgentCall)
    };
    let connection = Connection {
        protocol: Protocol::new(toolsets, Transport::Stdio),
        backend: Backend { client, count_call: &count_call },
        output: Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, output)),
        waiting: PendingCalls::default(),
        queued: PendingCalls::default(),
        no_wait: Cancellation::default(),
    };
    connection.no_wait.cancel();
    let ended = thread::scope(|scope| {
        let mut threads = Threads { scope, work_queue: None };
        if is_remote {
            let (sender, jobs) = sync_channel::<Job<'_>>(MAX_QUEUED);
            scope.spawn(move || {
                for job in jobs {
                    job();
                }
            });
            threads.work_queue = Some(sender);
        }
        let input = BufReader::with_capacity(BUFFER_BYTES, input);
        let ended = connection.read_all(input, &threads);
        connection.waiting.end_waits();
        ended
    });
    match ended {
        Err(error) if is_hang_up(&error) => Ok(()),
        ended => ended,
    }
}

fn is_hang_up(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset)
}

/// Where calls run that must not hold up reading.
struct Threads<'s, 'e> {
    scope: &'s Scope<'s, 'e>,
    /// The way to the thread for calls about work, if they have one.
    work_queue: Option<SyncSender<Job<'s>>>,
}

impl<'s> Threads<'s, '_> {
    /// Does `job` after every call about work that came before it.
    fn in_order(&self, job: impl FnOnce() + Send + 's) {
        let Some(work_queue) = &self.work_queue else { return job() };
        // It fails only if that thread has panicked, which the scope reports.
        let _ = work_queue.send(Box::new(job));
    }
}

struct Connection<'a, W: Write> {
    protocol: Protocol,
    backend: Backend<'a>,
    output: Mutex<BufWriter<W>>,
    waiting: PendingCalls,
    queued: PendingCalls,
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
        loop {
            let message = match read_line(&mut input, &mut line)? {
                LineRead::End => return Ok(()),
                LineRead::Kept if line.trim_ascii().is_empty() => None,
                LineRead::Kept => Some(json::parse(&line)),
                LineRead::TooLong { id } => Some(Err(Unreadable::too_long(id))),
            };
            response.clear();
            match message {
                Some(Ok(message)) => self.handle(message, &mut agreed, threads, &mut response),
                Some(Err(unreadable)) => response.extend(unreadable.response()),
                None => {}
            }
            // Answers to calls that arrived together leave together.
            self.send(&response, !input.buffer().contains(&b'\n'))?;
        }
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
            for member in &batch {
                if member["method"] == "notifications/cancelled" {
                    self.cancel(&member["params"]["requestId"]);
                }
            }
            return self.respond_in_order(threads, out, move |out| {
                self.protocol.respond_to_batch(self.backend, batch, revision, out);
            });
        }
        match Message::read(message) {
            Message::Request(request) if request.method == "initialize" => {
                self.initialize(request, agreed, out)
            }
            Message::Request(request)
                if tools::may_wait(&request) && self.waiting.len() < MAX_WAITING =>
            {
                let scope = threads.scope;
                let job = self.job(&self.waiting, Arc::default(), request, revision);
                threads.in_order(move || {
                    scope.spawn(job);
                });
            }
            Message::Request(request)
                if threads.work_queue.is_some() && tools::is_work(&request) =>
            {
                // It must not hold up the others in the queue.
                let no_wait = Arc::new(Cancellation::default());
                no_wait.cancel();
                threads.in_order(self.job(&self.queued, no_wait, request, revision));
            }
            Message::Request(request) => {
                self.protocol.respond(self.backend, request, revision, &self.no_wait, out);
            }
            Message::Cancelled(id) => self.cancel(&id),
            Message::Invalid(response) => out.extend(response),
            Message::Ignored => {}
        }
    }

    fn respond_in_order<'s>(
        &'s self,
        threads: &Threads<'s, '_>,
        out: &mut Vec<u8>,
        respond: impl FnOnce(&mut Vec<u8>) + Send + 's,
    ) {
        if threads.work_queue.is_none() {
            return respond(out);
        }
        threads.in_order(move || {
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
            return out.extend(fault.response(&request.id));
        }
        let asked = request.text("protocolVersion").ok().map(Revision::negotiate);
        let revision = Revision::LAST_HANDSHAKE;
        let fault = self.protocol.respond(self.backend, request, revision, &self.no_wait, out);
        if fault.is_none() {
            *agreed = asked;
        }
    }

    /// The job of answering `request`, which does nothing more once the client has cancelled it.
    /// A claim whose answer is then not sent is given back.
    fn job<'s>(
        &'s self,
        pending: &'s PendingCalls,
        call: Arc<Cancellation>,
        request: Request,
        revision: Revision,
    ) -> impl FnOnce() + Send + 's {
        pending.add(request.id.clone(), call.clone());
        move || {
            if !pending.contains(&call) {
                return;
            }
            let mut response = Vec::new();
            let client = Undoable::new(self.backend.client);
            let backend = Backend { client: &client, ..self.backend };
            self.protocol.respond(backend, request, revision, &call, &mut response);
            // The output is taken first, so that a call still counts while it cannot be sent.
            let mut output = lock(&self.output);
            // A failure here is met again by the reading thread, which ends the connection.
            let is_sent =
                pending.remove(&call) && write_line(&mut *output, &response, true).is_ok();
            drop(output);
            if !is_sent {
                client.undo();
            }
        }
    }

    fn cancel(&self, id: &Value) {
        self.waiting.cancel(id);
        self.queued.cancel(id);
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

/// What became of the next line of input.
enum LineRead {
    Kept,
    /// It was past the limit, and was passed over.
    TooLong {
        id: Value,
    },
    End,
}

fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<LineRead> {
    let mut goes_on = read_piece(input, line)?;
    if !goes_on {
        return Ok(if line.is_empty() { LineRead::End } else { LineRead::Kept });
    }
    let mut scanner = Scanner::over(line);
    while goes_on {
        goes_on = read_piece(input, line)?;
        scanner.feed(line);
    }
    Ok(LineRead::TooLong { id: scanner.id() })
}

/// Reads a line up to just past the limit, and says whether it goes on.
fn read_piece(input: &mut impl BufRead, piece: &mut Vec<u8>) -> io::Result<bool> {
    piece.clear();
    input.take(json::MAX_BYTES as u64 + 1).read_until(b'\n', piece)?;
    Ok(piece.len() > json::MAX_BYTES && !piece.ends_with(b"\n"))
}
