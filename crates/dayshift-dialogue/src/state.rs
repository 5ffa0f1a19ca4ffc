//! What one turn leaves for the next.
//!
//! The caller holds it and could forge it, so it only ever names things. Each use of a name goes
//! through the service, which checks the caller's role.

use std::hash::Hasher;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use dayshift_api::voice::MAX_STATE;
use dayshift_api::work::Priority;
use dayshift_views::inbox::InboxAction;
use dayshift_views::todo::Action;
use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

/// Changes when an older state can no longer be read.
const FORMAT: &str = "v1";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// A digest of the `workspace` argument. The conversation starts anew if that changes.
    pub(crate) host: u64,
    /// The workspace that the speaker switched to.
    pub(crate) switched: Option<String>,
    /// The one before it.
    pub(crate) previous: Option<String>,
    /// The workspace in which the ids below mean something.
    pub(crate) workspace: String,
    pub(crate) last_reply: String,
    /// The TODO that "it" means.
    pub(crate) focus: Option<String>,
    pub(crate) listing: Listing,
    /// Set while the talk is of the inbox.
    #[serde(default)]
    pub(crate) inbox: Option<InboxPlace>,
    pub(crate) pending: Option<Pending>,
    /// Whether the last turn made a change.
    pub(crate) just_changed: bool,
}

/// A list that is read out a few items at a time.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Listing {
    /// The first items: each one's TODO, if it has one, and its sentence.
    pub(crate) items: Vec<(Option<String>, String)>,
    /// The items that were read last.
    pub(crate) heard: std::ops::Range<usize>,
    pub(crate) total: u64,
}

/// How far the inbox has been read out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InboxPlace {
    pub(crate) index: usize,
    /// The item that was read last, until it is decided.
    pub(crate) item: Option<HeardItem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HeardItem {
    pub(crate) key: String,
    /// Its cursor when it was read out. A decision is refused if it has changed since.
    pub(crate) seen: String,
}

/// A question that waits for its answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub(crate) draft: Draft,
    pub(crate) awaiting: Awaiting,
    pub(crate) question: String,
    /// In Unix seconds.
    pub(crate) asked_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Awaiting {
    /// Which TODO, of those with these words.
    Todo(String),
    Text,
    Due,
    Priority,
    Workspace,
    /// Consent. The key makes the change happen once, and only to the version that was read back.
    Yes {
        key: String,
        version: u64,
    },
}

/// What the speaker wants, as far as it is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(crate) verb: Verb,
    pub(crate) todo: Option<String>,
    /// A title or a comment.
    pub(crate) text: Option<String>,
    /// A date, or a moment with its offset.
    pub(crate) due: Option<String>,
    pub(crate) priority: Option<Priority>,
}

impl Draft {
    pub(crate) fn new(verb: Verb) -> Self {
        Self { verb, todo: None, text: None, due: None, priority: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verb {
    Add,
    Report,
    Complete,
    Reopen,
    Cancel,
    SetPriority,
    SetDue,
    ClearDue,
    Rename,
    Comment,
    Describe,
    Answer,
    Approve,
    Reject,
    Resume,
}

impl Verb {
    /// Its name as the reply's `intent`.
    pub(crate) fn intent(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Report => "report_bug",
            Self::Complete => "complete",
            Self::Reopen => "reopen",
            Self::Cancel => "cancel_todo",
            Self::SetPriority => "set_priority",
            Self::SetDue | Self::ClearDue => "set_due",
            Self::Rename => "rename",
            Self::Comment => "comment",
            Self::Describe => "describe",
            Self::Answer => "answer",
            Self::Approve => "approve",
            Self::Reject => "reject",
            Self::Resume => "resume",
        }
    }

    /// What it does to a TODO that is already there.
    pub(crate) fn action(self) -> Option<Action> {
        match self {
            Self::Add | Self::Report | Self::Describe => None,
            Self::Answer | Self::Approve | Self::Reject | Self::Resume => None,
            Self::Complete => Some(Action::Complete),
            Self::Reopen => Some(Action::Reopen),
            Self::Cancel => Some(Action::Cancel),
            Self::SetPriority | Self::SetDue | Self::ClearDue | Self::Rename => Some(Action::Edit),
            Self::Comment => Some(Action::Comment),
        }
    }

    /// What it does to an item of the inbox.
    pub(crate) fn decision(self) -> Option<InboxAction> {
        match self {
            Self::Answer => Some(InboxAction::Answer),
            Self::Approve => Some(InboxAction::Approve),
            Self::Reject => Some(InboxAction::Reject),
            Self::Resume => Some(InboxAction::Resume),
            _ => None,
        }
    }

    /// Whether it makes something new, and so names no TODO.
    pub(crate) fn creates(self) -> bool {
        matches!(self, Self::Add | Self::Report)
    }
}

/// FNV-1a. It finds damage, and is no signature.
pub(crate) fn digest(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl State {
    /// `None` for text that [`Self::write`] did not make.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (body, check) = text.trim().strip_prefix(FORMAT)?.split_once('.')?;
        let body = Some(body).filter(|body| u64::from_str_radix(check, 16) == Ok(digest(body)))?;
        serde_json::from_slice(&URL_SAFE_NO_PAD.decode(body).ok()?).ok()
    }

    /// Text that is safe in a shell or a URL, and no longer than the next turn takes.
    pub(crate) fn write(mut self) -> String {
        let sheds: [fn(&mut Self); 3] = [
            |state| state.last_reply.clear(),
            |state| state.listing = Listing::default(),
            |state| *state = Self::default(),
        ];
        let mut text = self.encoded();
        for shed in sheds {
            if text.len() > MAX_STATE {
                shed(&mut self);
                text = self.encoded();
            }
        }
        text
    }

    fn encoded(&self) -> String {
        let body = URL_SAFE_NO_PAD.encode(serde_json::json!(self).to_string());
        format!("{FORMAT}{body}.{:x}", digest(&body))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_that_grows_too_long_sheds_the_least_needed_first() {
        let long = "x".repeat(MAX_STATE);
        let focus = Some("T-1".to_owned());
        let state = State { last_reply: long.clone(), focus: focus.clone(), ..State::default() };
        assert_eq!(State::read(&state.write()).unwrap().focus, focus);
        let text = State { workspace: long, focus, ..State::default() }.write();
        assert!(text.len() <= MAX_STATE && State::read(&text).unwrap().focus.is_none());
    }
}
