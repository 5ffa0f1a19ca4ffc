//! Events as sentences.

use dayshift_api::work::{Event, event_type as kind};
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
        let tab = match event.kind.split('.').next() {
            _ if event.subject.is_empty() || event.subject == "workspace" => None,
            _ if event.kind == kind::TRIAGE_REGRESSION => Some(Tab::Todos),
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

fn sentence(event: &Event) -> (String, Tone) {
    let it = if event.subject.is_empty() { "it" } else { &event.subject };
    let subject = if event.subject.is_empty() { "It" } else { it };
    let actor = &event.actor;
    let who = event.agent.as_ref().unwrap_or(&event.actor);
    let detail = |name: &str| event.details.get(name).and_then(|value| value.as_str());
    let did = |verb: &str, tone| (format!("{who} {verb} {it}"), tone);
    match event.kind.as_str() {
        kind::TODO_CREATED | kind::REQUIREMENT_CREATED => did("added", Tone::Plain),
        kind::TODO_UPDATED | kind::REQUIREMENT_UPDATED => {
            let fields = event.particulars().map(|(field, _)| field.replace('_', " "));
            let fields = fields.collect::<Vec<_>>().join(", ");
            let listed = if fields.is_empty() { fields } else { format!(" ({fields})") };
            (format!("{who} changed {it}{listed}"), Tone::Plain)
        }
        kind::TODO_COMMENTED => did("commented on", Tone::Plain),
        kind::TODO_CLAIMED => did("took", Tone::Active),
        kind::TODO_RENEWED => did("renewed the lease on", Tone::Quiet),
        kind::TODO_RELEASED => (format!("{who} gave {it} back"), Tone::Warning),
        kind::TODO_REVOKED => (format!("{actor} took {it} away from {who}"), Tone::Warning),
        kind::TODO_LEASE_EXPIRED => (format!("{who} lost {it} when the lease ran out"), Tone::Bad),
        kind::TODO_COMPLETED => did("finished", Tone::Good),
        kind::TODO_UNBLOCKED => (format!("{subject} is no longer blocked"), Tone::Plain),
        kind::TODO_OVERDUE => (format!("{subject} fell overdue"), Tone::Bad),
        kind::TODO_REOPENED => did("reopened", Tone::Warning),
        kind::TODO_MOVED => match detail("to") {
            Some(to) => (format!("{who} moved {it}, which is now {to}"), Tone::Plain),
            None => (format!("{who} moved {it} here"), Tone::Plain),
        },
        kind::TRIAGE_REPORTED => did("reported", Tone::Plain),
        kind::TRIAGE_REGRESSION => (format!("{subject} came back: reported again"), Tone::Bad),
        kind::TRIAGE_GROUPED => did("moved reports into", Tone::Plain),
        kind::TRIAGE_UNDONE => did("undid a decision on", Tone::Plain),
        kind::TRIAGE_RUN_STARTED => (format!("{subject} started"), Tone::Active),
        kind::TRIAGE_RUN_FAILED => (format!("{subject} failed"), Tone::Bad),
        kind::TRIAGE_RUN_ENDED => match (detail("todo"), detail("result")) {
            (Some(todo), _) => (format!("{subject} made {todo}"), Tone::Good),
            (_, Some(result)) => (format!("{subject} ended: {}", words(result)), Tone::Plain),
            _ => (format!("{subject} was cancelled"), Tone::Quiet),
        },
        kind::TRIAGE_CONFIGURED => (format!("{who} changed the rules of triage"), Tone::Plain),
        kind::WORKSPACE_UPDATED => (format!("{who} changed the workspace"), Tone::Plain),
        kind::MEMBER_SET => {
            (format!("{who} gave the {} role to", detail("role").unwrap_or_default()), Tone::Plain)
        }
        kind::MEMBER_REMOVED => (format!("{who} removed the member"), Tone::Plain),
        kind::TOKEN_CREATED => did("made the API token", Tone::Plain),
        kind::TOKEN_REVOKED => did("revoked the API token", Tone::Plain),
        // The other types, and those of later releases, end in their verb.
        other => did(&words(other.rsplit('.').next().unwrap_or(other)), Tone::Quiet),
    }
}
