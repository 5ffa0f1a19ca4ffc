//! Events as sentences, and as the [`columns`] of a terminal.

pub mod columns;

use dayshift_api::work::{Event, EventKind};
use jiff::Timestamp;

use crate::label::words;
use crate::{Location, Tab, Tone};

/// An event, for people: "reviewer took T-4", and then the title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventSummary {
    /// The event's cursor.
    pub cursor: String,
    /// When it happened.
    pub at: Timestamp,
    /// Who did what.
    pub text: String,
    /// The title of what it happened to. It is empty in an item's own history.
    pub title: String,
    /// How good or bad it is.
    pub tone: Tone,
    /// The tab and id of what it happened to.
    pub subject: Option<(Tab, String)>,
}

impl EventSummary {
    /// Puts `event` into words.
    pub fn of(event: &Event) -> Self {
        let tab = match event.kind.name().split('.').next() {
            _ if event.subject.is_empty() || event.subject == "workspace" => None,
            _ if matches!(event.kind, EventKind::TriageRegression { .. }) => Some(Tab::Todos),
            Some("todo") => Some(Tab::Todos),
            Some("triage") => Some(Tab::Triage),
            Some("requirement") => Some(Tab::Requirements),
            _ => None,
        };
        let (text, tone) = sentence(event);
        Self {
            cursor: event.cursor.clone(),
            at: event.at.timestamp(),
            text,
            title: event.title.clone(),
            tone,
            subject: tab.map(|tab| (tab, event.subject.clone())),
        }
    }

    /// Where to see what it happened to.
    pub fn target(&self, workspace: &str) -> Option<Location> {
        let (tab, id) = self.subject.as_ref()?;
        Some(Location::new(workspace, tab.view()).selecting(id))
    }

    /// The sentence with its title, on one line.
    pub fn with_title(&self) -> String {
        if self.title.is_empty() {
            self.text.clone()
        } else {
            format!("{}: {}", self.text, self.title)
        }
    }
}

/// The agent that it concerns, or else the caller. An agent chooses its own name, so an edit also
/// names who it was made for, as a comment does.
fn who(event: &Event) -> String {
    let is_edit = matches!(
        event.kind,
        EventKind::TodoCreated { .. }
            | EventKind::TodoUpdated { .. }
            | EventKind::TodoCommented { .. }
            | EventKind::TodoReopened
            | EventKind::TodoMoved { .. }
            | EventKind::TodoDeleted
            | EventKind::TodoRestored
            | EventKind::RequirementCreated
            | EventKind::RequirementUpdated { .. }
            | EventKind::WorkspaceUpdated { .. }
    );
    match &event.agent {
        Some(agent) if is_edit && *agent != event.actor => format!("{agent} (for {})", event.actor),
        agent => agent.as_ref().unwrap_or(&event.actor).clone(),
    }
}

/// It names every kind, so that a new one does not compile until it has its words.
fn sentence(event: &Event) -> (String, Tone) {
    let it = if event.subject.is_empty() { "it" } else { &event.subject };
    let subject = if event.subject.is_empty() { "It" } else { it };
    let actor = &event.actor;
    let who = who(event);
    let did = |verb: &str, tone| (format!("{who} {verb} {it}"), tone);
    match &event.kind {
        EventKind::TodoCreated { .. } | EventKind::RequirementCreated => did("added", Tone::Plain),
        EventKind::TodoUpdated { .. } | EventKind::RequirementUpdated { .. } => {
            let fields = event.details.keys().filter(|field| *field != "linked_by");
            let fields = fields.map(|field| words(field));
            let fields = fields.collect::<Vec<_>>().join(", ");
            let listed = if fields.is_empty() { fields } else { format!(" ({fields})") };
            (format!("{who} changed {it}{listed}"), Tone::Plain)
        }
        EventKind::TodoCommented { .. } => did("commented on", Tone::Plain),
        EventKind::TodoClaimed { .. } => did("took", Tone::Active),
        EventKind::TodoRenewed { .. } => did("renewed the lease on", Tone::Quiet),
        EventKind::TodoReleased => (format!("{who} gave {it} back"), Tone::Warning),
        EventKind::TodoRevoked => (format!("{actor} took {it} away from {who}"), Tone::Warning),
        EventKind::TodoLeaseExpired => {
            (format!("{who} lost {it} when the lease ran out"), Tone::Bad)
        }
        EventKind::TodoCompleted { .. } => did("finished", Tone::Good),
        EventKind::TodoAsked { .. } => did("asked a question about", Tone::Warning),
        EventKind::TodoAnswered { .. } => did("answered the question about", Tone::Plain),
        EventKind::TodoSubmitted { .. } => {
            (format!("{who} handed {it} in for review"), Tone::Warning)
        }
        EventKind::TodoApproved => did("approved", Tone::Good),
        EventKind::TodoRejected { .. } => did("rejected the work on", Tone::Warning),
        EventKind::TodoParked { failures: Some(count), .. } => {
            (format!("{subject} was parked after {count} failed attempts"), Tone::Bad)
        }
        EventKind::TodoParked { .. } => did("parked", Tone::Quiet),
        EventKind::TodoResumed => did("resumed", Tone::Plain),
        EventKind::TodoUnblocked { .. } => (format!("{subject} is no longer blocked"), Tone::Plain),
        EventKind::TodoOverdue { .. } => (format!("{subject} fell overdue"), Tone::Bad),
        EventKind::TodoReopened => did("reopened", Tone::Warning),
        EventKind::TodoMoved { to: Some(to), .. } => {
            (format!("{who} moved {it}, which is now {to}"), Tone::Plain)
        }
        EventKind::TodoMoved { .. } => (format!("{who} moved {it} here"), Tone::Plain),
        EventKind::TriageReported { .. } => did("reported", Tone::Plain),
        EventKind::TriageRegression { .. } => {
            (format!("{subject} came back: reported again"), Tone::Bad)
        }
        EventKind::TriageGrouped { .. } => did("moved reports into", Tone::Plain),
        EventKind::TriageUndone { .. } => did("undid a decision on", Tone::Plain),
        EventKind::TriageRunStarted { .. } => (format!("{subject} started"), Tone::Active),
        EventKind::TriageRunFailed { .. } => (format!("{subject} failed"), Tone::Bad),
        EventKind::TriageRunEnded { todo, result, .. } => match (todo, result) {
            (Some(todo), _) => (format!("{subject} made {todo}"), Tone::Good),
            (_, Some(result)) => {
                (format!("{subject} ended: {}", words(&result.to_string())), Tone::Plain)
            }
            _ => (format!("{subject} was cancelled"), Tone::Quiet),
        },
        EventKind::TriageConfigured { .. } => {
            (format!("{who} changed the rules of triage"), Tone::Plain)
        }
        EventKind::WorkspaceUpdated { .. } => (format!("{who} changed the workspace"), Tone::Plain),
        EventKind::WorkspaceDeleted => (format!("{who} deleted the workspace"), Tone::Quiet),
        EventKind::WorkspaceRestored => (format!("{who} restored the workspace"), Tone::Quiet),
        EventKind::CrewPaused { .. } => (format!("{who} paused the crew"), Tone::Warning),
        EventKind::CrewResumed => (format!("{who} resumed the crew"), Tone::Plain),
        EventKind::CrewLimitCleared { of } => {
            let agent = of.as_deref().unwrap_or("an agent");
            (format!("{who} cleared the usage limit of {agent}"), Tone::Plain)
        }
        EventKind::ImportMade { .. } => did("made the import", Tone::Plain),
        EventKind::ImportUndone => did("took back the import", Tone::Quiet),
        EventKind::MemberSet { role, .. } => {
            let role = role.map(|role| role.to_string()).unwrap_or_default();
            (format!("{who} gave the {role} role to"), Tone::Plain)
        }
        EventKind::MemberRemoved { .. } => (format!("{who} removed the member"), Tone::Plain),
        EventKind::TokenCreated { .. } => did("made the API token", Tone::Plain),
        EventKind::TokenRevoked { .. } => did("revoked the API token", Tone::Plain),
        EventKind::TodoCancelled { .. } => did("cancelled", Tone::Quiet),
        EventKind::TodoDeleted | EventKind::RequirementDeleted => did("deleted", Tone::Quiet),
        EventKind::TodoRestored | EventKind::RequirementRestored => did("restored", Tone::Quiet),
        EventKind::RequirementLinked { .. } => did("linked", Tone::Quiet),
        EventKind::RequirementUnlinked { .. } => did("unlinked", Tone::Quiet),
        EventKind::TriageDismissed { .. } => did("dismissed", Tone::Quiet),
        // The name of a later release's type ends in its verb.
        EventKind::Unknown(name) => {
            did(&words(name.rsplit('.').next().unwrap_or_default()), Tone::Quiet)
        }
    }
}
