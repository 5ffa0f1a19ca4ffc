//! What a sender of notifications does in the database. Sending itself is the program's.
//!
//! Nothing is queued when a TODO begins to wait. Each subscription has a cursor into each
//! workspace's events, so any process can send what another one caused, and a message is made from
//! the TODOs as they are when it is sent.

mod message;
mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

use dayshift_api::work::{Need, TodoCounts, Waiting};
use dayshift_api::{Cancellation, Result, Role};
use dayshift_store::{Holder, ProcessLock, params};
use jiff::Timestamp;

use self::state::{SUBSCRIPTION_ROW, State};
use crate::call::Call;
use crate::caller::Caller;
use crate::digest::sha256;
use crate::service::Service;
use crate::transaction::event;

/// What one destination is to be told, and how often.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subscription {
    /// A new key starts from the present.
    key: String,
    /// Whose TODOs.
    pub workspaces: Workspaces,
    /// Which of the waits for a person.
    pub waits: Vec<Waiting>,
    /// Whether also that agents have run out of work.
    pub when_finished: bool,
    /// How long a workspace must have been quiet, so that a burst becomes one message.
    pub quiet: Duration,
    /// The least time between two messages about one workspace.
    pub interval: Duration,
}

/// Some workspaces, by their names in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Workspaces {
    /// This one.
    Only(String),
    /// All others.
    Except(Vec<String>),
}

impl Subscription {
    /// One to every wait for a person. Only a digest of `destination` is kept.
    pub fn new(destination: &str, workspaces: Workspaces) -> Self {
        let own = match &workspaces {
            Workspaces::Only(name) => name,
            Workspaces::Except(_) => "",
        };
        Self {
            key: sha256(&format!("{own}\n{destination}"), 8),
            workspaces,
            waits: vec![Waiting::Question, Waiting::Review, Waiting::Parked],
            when_finished: false,
            quiet: Duration::from_secs(5),
            interval: Duration::from_secs(60),
        }
    }

    /// What tells it from others. It is no secret.
    pub fn key(&self) -> &str {
        &self.key
    }
}

/// One message.
#[derive(Clone, Debug, Default)]
pub struct Notification {
    /// The workspace's name.
    pub workspace: String,
    /// The most urgent of the TODOs that have begun to wait since the last message, and still do.
    pub needs_you: Vec<Need>,
    /// How many of those there are.
    pub total: u64,
    /// Whether agents have run out of work.
    pub is_finished: bool,
    /// The workspace's counts.
    pub todos: TodoCounts,
}

/// How sending has gone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeliveryHealth {
    /// When the last message was delivered.
    pub last_sent: Option<Timestamp>,
    /// How many tries have failed in a row, and why the last one did.
    pub failing: Option<(u32, String)>,
}

/// One subscription's messages in a service's database.
#[derive(Clone, Copy, Debug)]
pub struct Notifications<'a> {
    service: &'a Service,
    subscription: &'a Subscription,
}

impl<'a> Notifications<'a> {
    /// The longest that sending may take. After it, another process may send the same.
    pub const MAX_SENDING: Duration = Duration::from_secs(60);

    /// Those of `subscription`.
    pub fn new(service: &'a Service, subscription: &'a Subscription) -> Self {
        Self { service, subscription }
    }

    /// Starts the subscription from the present, unless it has been started. Gives false if there is
    /// no database to start it in.
    pub fn subscribe(self) -> Result<bool> {
        let key = &self.subscription.key;
        let sql = format!(
            "SELECT workspace FROM notifications WHERE subscription = ?1 AND {SUBSCRIPTION_ROW}"
        );
        let database = &self.service.database;
        if database.query_without_tx::<i64>(&sql, &params![key])?.is_some() {
            return Ok(true);
        }
        // It starts from each workspace's last event, which a long write may yet take back.
        let settled = database.write_locked_if_present(|tx| tx.refuse_during_long_write(None))?;
        let Some((tx, ())) = settled else { return Ok(false) };
        state::start(&tx, key, tx.now(&self.service.settings.clock))?;
        tx.commit()?;
        Ok(true)
    }

    /// How long it is until [`Self::send_due`] may have something to do. `None` means that it will
    /// have nothing unless a call changes something.
    pub fn next_due(self) -> Result<Option<Duration>> {
        let (states, now) = self.states()?;
        let first = states.iter().filter_map(|state| state.due(self.subscription, now)).min();
        Ok(first.map(|due| now.duration_until(due).try_into().unwrap_or_default()))
    }

    /// Hands each message that is due to `send`, outside any transaction, and records what came of
    /// it. Of all the processes that call this at once, one is given each message.
    ///
    /// `send` must take less than [`Self::MAX_SENDING`]. Its error's message is stored.
    pub fn send_due(self, send: &dyn Fn(&Notification) -> Result<()>) -> Result<()> {
        let (states, now) = self.states()?;
        let is_due = |state: &&State| state.due(self.subscription, now).is_some_and(|at| at <= now);
        // One workspace's trouble must not hold up the others.
        let outcomes = states.iter().filter(is_due).map(|state| self.send_one(state, send));
        Vec::from_iter(outcomes).into_iter().collect()
    }

    fn send_one(self, state: &State, send: &dyn Fn(&Notification) -> Result<()>) -> Result<()> {
        let caller = Caller::new(event::CLOCK, Role::Admin);
        let cancellation = Cancellation::default();
        let mut call = Call::new(self.service, &caller, &cancellation);
        let subscription = self.subscription;
        // Taking the workspace's lock also records the leases that have lapsed.
        let taken = call.change(Some(&state.name), |work, _| message::take(work, subscription))?;
        let Some(taken) = taken.flatten() else { return Ok(()) };
        let outcome = send(&taken.notification);
        let tx = self.service.database.write()?;
        let now = tx.now(&self.service.settings.clock);
        match outcome {
            Ok(()) => taken.state.delivered(&tx, subscription, taken.last_event, now)?,
            Err(error) => {
                tracing::warn!(error = error.message, "A notification was not delivered");
                taken.state.failed(&tx, subscription, &error.message, now)?;
            }
        }
        tx.commit()
    }

    /// How sending has gone, over all its workspaces.
    pub fn health(self) -> Result<DeliveryHealth> {
        let (states, _) = self.states()?;
        let failing = |state: &State| Some((state.failures, state.error.clone()?));
        Ok(DeliveryHealth {
            last_sent: states.iter().filter_map(|state| state.sent_at).max(),
            failing: states.iter().filter_map(failing).max(),
        })
    }

    /// Says that the destination has been seen to work again.
    pub fn clear_failures(self) -> Result<()> {
        let Some(tx) = self.service.database.write_if_present()? else { return Ok(()) };
        let sql = "UPDATE notifications SET failures = 0, error = NULL WHERE subscription = ?1";
        tx.execute(sql, &params![self.subscription.key])?;
        tx.commit()
    }

    /// The lock, not yet held, that shows that a process is waiting to send.
    pub fn sender_lock(self) -> ProcessLock<'a> {
        self.service.database.process_lock(self.lock_name())
    }

    /// Whether a process holds [`Self::sender_lock`].
    pub fn has_sender(self) -> Result<bool> {
        let Some(tx) = self.service.database.read()? else { return Ok(false) };
        Ok(tx.lock_holder(&self.lock_name())? == Holder::Alive)
    }

    fn lock_name(self) -> String {
        format!("notify-{}", self.subscription.key)
    }

    fn states(self) -> Result<(Vec<State>, Timestamp)> {
        let clock = &self.service.settings.clock;
        let Some(tx) = self.service.database.read()? else { return Ok((Vec::new(), clock.now())) };
        Ok((state::read(&tx, self.subscription, None)?, tx.now(clock)))
    }
}
