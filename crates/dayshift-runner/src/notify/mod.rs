//! Seeing that notifications are sent, with no daemon and without holding up a call.
//!
//! A process that finds a message to come starts a **sender**: a detached copy of the program, which
//! waits until it is due, sends it, and ends when nothing more is to come. A server sends from a
//! thread instead. The database gives each message to one sender, however many there are.

mod command;
pub(crate) mod sender;

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dayshift_api::Result;
use dayshift_work::{Notification, Notifications, Service, Subscription};

pub use self::command::pipe_to_command;
use crate::background::BackgroundLoop;

/// Where a program keeps the destinations that its user configured. Nothing else can name one.
pub trait Destinations: Debug + Send + Sync {
    /// Those that are set now. It is asked at every work call, so with none it must be quick.
    fn read(&self) -> Result<Vec<Box<dyn Destination>>>;
}

/// Where messages go.
pub trait Destination {
    /// What it is to be told.
    fn subscription(&self) -> &Subscription;

    /// Delivers one message, within [`Notifications::MAX_SENDING`]. The error's message is stored
    /// and logged, so it must hold no secret.
    fn send(&self, notification: &Notification) -> Result<()>;
}

/// What a process does for notifications around its calls. None of it ever fails a call.
#[derive(Debug)]
pub(crate) struct Notifier {
    destinations: Arc<dyn Destinations>,
    /// Looks every second, for what no call of this process brings about.
    background: BackgroundLoop,
    /// Whether this process sends by itself.
    is_server: AtomicBool,
    /// Whether a server can leave new destinations to its thread.
    is_subscribed: AtomicBool,
}

impl Notifier {
    pub(crate) fn new(destinations: Arc<dyn Destinations>) -> Self {
        Self {
            destinations,
            background: BackgroundLoop::new("notifications"),
            is_server: AtomicBool::new(false),
            is_subscribed: AtomicBool::new(false),
        }
    }

    pub(crate) fn destinations(&self) -> &dyn Destinations {
        &*self.destinations
    }

    /// Makes this process send by itself, whether or not a destination is set yet.
    pub(crate) fn serve(&self, service: Arc<Service>) {
        self.is_server.store(true, Ordering::Relaxed);
        let destinations = self.destinations.clone();
        self.background.start(move || {
            subscribe(&service, &*destinations)?;
            let send = |one: &dyn Destination| sender::send_due(&service, one);
            for_each(&*destinations, send)?;
            Ok(false)
        });
    }

    /// A new destination is subscribed first, so that it hears of what this very call does.
    pub(crate) fn before_call(&self, service: &Arc<Service>, lives_long: bool) {
        if self.is_server.load(Ordering::Relaxed) {
            if !self.is_subscribed.load(Ordering::Relaxed) {
                let outcome = subscribe(service, self.destinations());
                self.is_subscribed.store(outcome == Ok(true), Ordering::Relaxed);
            }
            return;
        }
        let is_set = self.destinations.read().is_ok_and(|all| !all.is_empty());
        if !is_set {
            return;
        }
        let _ = subscribe(service, self.destinations());
        if lives_long {
            let service = service.clone();
            let destinations = self.destinations.clone();
            self.background.start(move || {
                sender::start_if_needed(&service, &*destinations)?;
                Ok(false)
            });
        }
    }

    /// Before the call answers, since its client may then end this process at once.
    pub(crate) fn after_call(&self, service: &Service) {
        if !self.is_server.load(Ordering::Relaxed) {
            // `doctor` tells of a bad setting, and the call itself of a bad database.
            let _ = sender::start_if_needed(service, self.destinations());
        }
    }

    pub(crate) fn stop(&self) {
        self.background.stop();
    }
}

/// Gives false if there is no database yet.
fn subscribe(service: &Service, destinations: &dyn Destinations) -> Result<bool> {
    let mut is_done = true;
    for one in destinations.read()? {
        is_done &= Notifications::new(service, one.subscription()).subscribe()?;
    }
    Ok(is_done)
}

/// One destination's trouble does not keep `act` from the others.
fn for_each(
    destinations: &dyn Destinations,
    act: impl Fn(&dyn Destination) -> Result<()>,
) -> Result<()> {
    let outcomes = Vec::from_iter(destinations.read()?.iter().map(|one| act(&**one)));
    outcomes.into_iter().collect()
}
