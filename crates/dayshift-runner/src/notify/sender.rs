//! The detached process that sends one destination's messages.
//!
//! Like a triage runner, it is started through a launcher that exits at once, so that a client that
//! ends its MCP server with all its descendants does not end it.

use std::io;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use dayshift_work::{Notifications, Service};

use super::{Destination, Destinations, for_each};
use crate::copies;

/// The program's first argument in each role. The subscription's key follows.
pub(crate) const LAUNCHER: &str = "--notify-launcher";
pub(crate) const SENDER: &str = "--notify-sender";

const POLL: Duration = Duration::from_secs(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

/// After this it leaves an endpoint that is still dead to the sender that the next call starts.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// How long it waits for a database or a setting that has stopped working.
const PATIENCE: Duration = Duration::from_secs(60);

/// Starts a sender for each destination that has a message to come, and no sender.
pub(super) fn start_if_needed(service: &Service, destinations: &dyn Destinations) -> Result<()> {
    for_each(destinations, |destination| {
        let notifications = Notifications::new(service, destination.subscription());
        if notifications.next_due()?.is_none() || notifications.has_sender()? {
            return Ok(());
        }
        start(destination.subscription().key()).map_err(|error| cannot_start(&error))
    })
}

fn start(key: &str) -> io::Result<()> {
    // A container's first process would inherit the orphan, and never reap it.
    let role = if std::process::id() == 1 { SENDER } else { LAUNCHER };
    let mut child = copies::spawn_detached(&mut command(role, key)?)?;
    if role == LAUNCHER {
        // Until it has exited, the sender is still a descendant of this process.
        child.wait()?;
    } else {
        thread::Builder::new().spawn(move || child.wait())?;
    }
    Ok(())
}

/// What the launcher does.
pub(crate) fn launch(key: &str) -> Result<()> {
    let started = command(SENDER, key).and_then(|mut sender| sender.spawn());
    started.map_err(|error| cannot_start(&error))?;
    Ok(())
}

fn command(role: &str, key: &str) -> io::Result<Command> {
    let mut command = copies::command(&[role, key])?;
    command.stdout(Stdio::null());
    Ok(command)
}

fn cannot_start(error: &io::Error) -> Error {
    Error::new(Code::Unavailable, format!("Cannot start a process to send notifications: {error}"))
}

pub(super) fn send_due(service: &Service, destination: &dyn Destination) -> Result<()> {
    let notifications = Notifications::new(service, destination.subscription());
    notifications.send_due(&|notification| destination.send(notification))
}

/// What the sender does.
pub(crate) fn run(service: &Service, destinations: &dyn Destinations, key: &str) -> Result<()> {
    let end = Instant::now() + LIFETIME;
    while let Some(destination) = find(destinations, key)? {
        let subscription = destination.subscription();
        let notifications = Notifications::new(service, subscription);
        // Looked at again once the lock is free: a call that saw it held has started no sender.
        if Instant::now() > end
            || notifications.next_due()?.is_none()
            || notifications.has_sender()?
        {
            break;
        }
        let mut lock = notifications.sender_lock();
        if lock.hold().is_err() {
            // Every call then starts a sender, so none may stay.
            thread::sleep(subscription.quiet);
            return send_due(service, &*destination);
        }
        let mut last_success = Instant::now();
        while Instant::now() <= end {
            // A lock on PostgreSQL is lost with its connection.
            match lock.hold().and_then(|()| step(service, destinations, key)) {
                Ok(None) => break,
                Ok(Some(left)) => {
                    last_success = Instant::now();
                    thread::sleep(left.clamp(SHORTEST_PAUSE, POLL));
                }
                Err(error) if last_success.elapsed() > PATIENCE => return Err(error),
                Err(_) => thread::sleep(POLL),
            }
        }
    }
    Ok(())
}

/// Sends what is due, as the settings are now. Gives the time until more may be.
fn step(service: &Service, destinations: &dyn Destinations, key: &str) -> Result<Option<Duration>> {
    let Some(destination) = find(destinations, key)? else { return Ok(None) };
    send_due(service, &*destination)?;
    Notifications::new(service, destination.subscription()).next_due()
}

fn find(destinations: &dyn Destinations, key: &str) -> Result<Option<Box<dyn Destination>>> {
    Ok(destinations.read()?.into_iter().find(|one| one.subscription().key() == key))
}
