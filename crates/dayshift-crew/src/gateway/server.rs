//! The run's side of the gateway.

use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use dayshift_api::{Code, Error};

use super::{Reply, Request, policy, receive, send};
use crate::crew::Crew;
use crate::files;

/// Any account on this machine can connect, so none may keep a thread for long, or have many.
const PATIENCE: Duration = Duration::from_secs(5);
const MAX_CONNECTIONS: usize = 256;

/// Answers agents, until a connection finds the run over.
pub(crate) fn serve(listener: &TcpListener, crew: &Weak<Crew>) {
    let open = Arc::new(AtomicUsize::new(0));
    for stream in listener.incoming() {
        let Some(crew) = crew.upgrade() else { return };
        let Some(stream) = stream.ok().filter(|_| open.load(Ordering::SeqCst) < MAX_CONNECTIONS)
        else {
            thread::sleep(Duration::from_millis(10));
            continue;
        };
        open.fetch_add(1, Ordering::SeqCst);
        let open = open.clone();
        thread::spawn(move || {
            // A caller that has gone needs no answer.
            let _ = answer(&crew, &stream);
            open.fetch_sub(1, Ordering::SeqCst);
        });
    }
}

fn answer(crew: &Crew, stream: &TcpStream) -> std::io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let request: Request = receive(stream)?;
    send(stream, &reply(crew, request))
}

fn reply(crew: &Crew, request: Request) -> Reply {
    // Digests are compared, so that the time taken says nothing of a secret.
    let given = files::digest_of(&request.lease);
    let job = crew.jobs().into_iter().find(|job| files::digest_of(&job.secret) == given);
    let job = job.filter(|job| job.progress().site.is_some()).ok_or_else(|| {
        Error::new(Code::LeaseLost, "This attempt is over").with_hint("Stop work, and exit")
    })?;
    let answer = policy::call(crew, &job, &request.operation, request.arguments)?;
    Ok((answer.json, answer.text))
}
