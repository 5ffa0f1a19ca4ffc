//! The agent event listener, which stands outside every window and view.
//!
//! It follows one workspace's events on a thread of the host's, and tells the host four things:
//! see [`Signal`]. It knows nothing of what is on screen.

mod inbox;
mod notify;

use std::time::{Duration, Instant};

use dayshift_api::work::{Event, EventKind, Events, EventsWait};
use dayshift_api::{Cancellation, Client, Code, Error, EventFollower, Pauses, Result};

use self::inbox::InboxWatch;
pub use self::notify::Notification;
use self::notify::Throttle;
use crate::event::EventSummary;
use crate::{Label, Tone, present_key};

/// What the listener tells its host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Signal {
    /// The connection has changed. It is for the status line.
    Connection(Connection),
    /// An actionable event, each once and in order. It is for the status line.
    Notice(EventSummary),
    /// Actionable events, summed up so that they come seldom. It is for the desktop or terminal.
    Notify(Notification),
    /// Something has changed up to this cursor, so what is on screen should be loaded again.
    Changed(String),
    /// A wait has ended with nothing new. A host can use it to keep its own connection open.
    Quiet,
}

/// Whether events are arriving.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Connection {
    /// They are.
    Live,
    /// They are not, for this reason. The listener goes on trying. With `UNAUTHORIZED`, sign in.
    Lost(Error),
}

impl Connection {
    /// A word or two for the status line.
    pub fn label(&self) -> Label {
        match self {
            Self::Live => Label::new("live", Tone::Good),
            Self::Lost(error) => match error.code {
                Code::Unauthorized => Label::new("signed out", Tone::Bad),
                Code::Forbidden => Label::new("no access", Tone::Bad),
                Code::NotFound => Label::new("deleted", Tone::Bad),
                _ => Label::new("reconnecting", Tone::Warning),
            },
        }
    }
}

/// How eagerly a listener works.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How long one call waits for an event. A host takes a longer silence for a hung server.
    pub wait: Duration,
    /// The pauses between calls.
    pub pauses: Pauses,
    /// The least time between two notifications.
    pub between_notifications: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            wait: Duration::from_secs(4),
            pauses: Pauses {
                // A screen is up to a dozen calls, and a person may make 1,000 in a minute by default.
                gather: Duration::from_secs(1),
                first_retry: Duration::from_millis(250),
                longest_retry: Duration::from_secs(10),
            },
            between_notifications: Duration::from_secs(15),
        }
    }
}

/// Follows one workspace. For another workspace, cancel this one and start a new one.
#[derive(Clone, Debug)]
pub struct Listener {
    workspace: String,
    cursor: Option<String>,
    pace: Pace,
}

impl Listener {
    /// One that starts from the moment when it first gets through.
    pub fn new(workspace: impl Into<String>) -> Self {
        Self { workspace: workspace.into(), cursor: None, pace: Pace::default() }
    }

    /// Starts after this cursor instead.
    #[must_use]
    pub fn after(self, cursor: impl Into<String>) -> Self {
        Self { cursor: Some(cursor.into()), ..self }
    }

    /// Works at another pace.
    #[must_use]
    pub fn paced(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// The workspace's present cursor. Read it before a page, and start [`Self::after`] it.
    pub fn present(&self, client: &dyn Client) -> Result<String> {
        let input = EventsWait { after: Some("now".into()), ..self.input() };
        Ok(client.run(&input)?.cursor)
    }

    /// Listens until `stop` is cancelled, and then returns at once and signals nothing more.
    pub fn run(mut self, client: &dyn Client, stop: &Cancellation, mut host: impl FnMut(Signal)) {
        let mut signal = |signal| {
            if !stop.sleep(Duration::ZERO) {
                host(signal);
            }
        };
        let mut throttle = Throttle::new(self.pace.between_notifications);
        let mut follower = EventFollower::new(self.input(), self.pace.pauses);
        let mut inbox = InboxWatch::default();
        let mut previous: Option<Connection> = None;
        while !stop.sleep(follower.pause()) {
            let start = follower.cursor().map(str::to_owned);
            let outcome = follower.poll(client, throttle.wait(self.pace.wait), stop);
            if outcome.as_ref().is_err_and(is_disowned)
                && let Ok(key) = present_key(client, &self.workspace)
                && key != self.workspace
            {
                self.workspace = key;
                self.cursor = start;
                follower = EventFollower::new(self.input(), self.pace.pauses);
                continue;
            }
            let connection = match &outcome {
                Ok(_) => Connection::Live,
                // After a restore the cursor may be past the end. Then the only way on is from the present.
                Err(error) if error.field.as_deref() == Some("after") && start.is_some() => {
                    follower.skip_to_present();
                    previous = None;
                    continue;
                }
                Err(error) => Connection::Lost(error.clone()),
            };
            let was_lost = matches!(previous, Some(Connection::Lost(_)));
            if previous.as_ref().map(Connection::label) != Some(connection.label()) {
                signal(Signal::Connection(connection.clone()));
            }
            previous = Some(connection);
            if let Ok(Events { events, cursor, .. }) = outcome {
                for event in events.iter().filter(|it| is_actionable(it)) {
                    let notice = EventSummary::of(event);
                    if !is_a_persons(event) {
                        throttle.add(&notice);
                    }
                    signal(Signal::Notice(notice));
                }
                let has_inbox_news = inbox.has_changed(client);
                // A load may have failed while we were away.
                if was_lost || has_inbox_news || start.as_ref() != Some(&cursor) {
                    signal(Signal::Changed(cursor));
                } else {
                    signal(Signal::Quiet);
                }
            }
            if let Some(notification) = throttle.take(Instant::now()) {
                signal(Signal::Notify(notification));
            }
        }
    }

    fn input(&self) -> EventsWait {
        EventsWait {
            after: self.cursor.clone(),
            limit: Some(500),
            workspace: Some(self.workspace.clone()),
            ..EventsWait::default()
        }
    }
}

/// Whether the workspace's name may no longer be its own: the cursor or the role is gone.
fn is_disowned(error: &Error) -> bool {
    error.field.as_deref() == Some("after") || error.code == Code::Forbidden
}

/// Whether a person may want to act on `event`: an agent took, finished, gave back or lost a TODO;
/// one needs a person; a run started, ended or failed; or something fell overdue or came back.
pub fn is_actionable(event: &Event) -> bool {
    matches!(
        event.kind,
        EventKind::TodoClaimed { .. }
            | EventKind::TodoCompleted { .. }
            | EventKind::TodoAsked { .. }
            | EventKind::TodoSubmitted { .. }
            | EventKind::TodoParked { .. }
            | EventKind::TodoReleased
            | EventKind::TodoRevoked
            | EventKind::TodoLeaseExpired
            | EventKind::TodoOverdue { .. }
            | EventKind::TodoReopened
            | EventKind::TriageRegression { .. }
            | EventKind::TriageRunStarted { .. }
            | EventKind::TriageRunEnded { .. }
            | EventKind::TriageRunFailed { .. }
    )
}

/// What people do with their own keys is no news to them, so it raises no notification.
fn is_a_persons(event: &Event) -> bool {
    match event.kind {
        EventKind::TodoCompleted { .. }
        | EventKind::TodoAsked { .. }
        | EventKind::TodoSubmitted { .. } => event.agent.is_none(),
        EventKind::TodoParked { failures, .. } => failures.is_none(),
        EventKind::TodoRevoked | EventKind::TodoReopened => true,
        _ => false,
    }
}
