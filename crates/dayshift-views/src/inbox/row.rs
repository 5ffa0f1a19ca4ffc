//! One item of the inbox, in a list.

use dayshift_api::work::{InboxItem, InboxKind};

use super::InboxAction;
use crate::{Label, Location, Scope, Tab, Tone};

/// An item with its words.
#[derive(Clone, Debug)]
pub struct InboxRow {
    /// What a location selects it by: `T-3`, or `T-3@blog` if it is of another workspace.
    pub key: String,
    /// The item.
    pub item: InboxItem,
    /// Whether it is of another workspace than the one that the person is in.
    pub is_elsewhere: bool,
}

/// The id and any workspace in a [`InboxRow::key`].
pub(super) fn split_key(key: &str) -> (&str, Option<&str>) {
    key.split_once('@').map_or((key, None), |(id, workspace)| (id, Some(workspace)))
}

impl InboxRow {
    pub(super) fn of(item: InboxItem, scope: &Scope) -> Self {
        let is_elsewhere = item.workspace != scope.workspace.name;
        let key =
            if is_elsewhere { format!("{}@{}", item.id, item.workspace) } else { item.id.clone() };
        Self { key, item, is_elsewhere }
    }

    /// Its kind, in a word.
    pub fn kind(&self) -> Label {
        match self.item.kind {
            InboxKind::Question => Label::new("question", Tone::Active),
            InboxKind::Review => Label::new("review", Tone::Good),
            InboxKind::Parked => Label::new("parked", Tone::Warning),
            InboxKind::FailedRun => Label::new("failed", Tone::Bad),
        }
    }

    /// What introduces its text: `ann asks`.
    pub fn heading(&self) -> String {
        match (self.item.kind, &self.item.by) {
            (InboxKind::Question, Some(by)) => format!("{by} asks"),
            (InboxKind::Question, None) => "The question".to_owned(),
            (InboxKind::Review, Some(by)) => format!("{by} handed it in"),
            (InboxKind::Review, None) => "What was done".to_owned(),
            (InboxKind::Parked, _) => "Why it is parked".to_owned(),
            (InboxKind::FailedRun, _) => "Why its triage run failed".to_owned(),
        }
    }

    /// The question, the summary or the reason, or else that there is none.
    pub fn text(&self) -> &str {
        match self.item.kind {
            _ if !self.item.text.is_empty() => &self.item.text,
            InboxKind::Review => "No summary was given.",
            _ => "No reason was given.",
        }
    }

    /// What the person may do about it, the usual thing first.
    pub fn actions(&self) -> &'static [InboxAction] {
        match self.item.kind {
            _ if self.item.read_only => &[],
            InboxKind::Question => &[InboxAction::Answer],
            InboxKind::Review => &[InboxAction::Approve, InboxAction::Reject],
            InboxKind::Parked => &[InboxAction::Resume, InboxAction::Cancel],
            InboxKind::FailedRun => &[InboxAction::Retry, InboxAction::Dismiss],
        }
    }

    /// Which of its actions a person most likely means, having typed something.
    pub fn typed_action(&self) -> Option<InboxAction> {
        let is_typed =
            |action: &InboxAction| !matches!(action, InboxAction::Approve | InboxAction::Retry);
        self.actions().iter().copied().find(is_typed)
    }

    /// What to write in one box that serves all its actions.
    pub fn prompt(&self) -> &'static str {
        match self.item.kind {
            InboxKind::Question if self.item.options.is_empty() => "Your answer",
            InboxKind::Question => "Your own answer, or a note to an option",
            InboxKind::Review => "A note. To reject it, say what should change",
            InboxKind::Parked => "A note for the next agent: what has changed?",
            InboxKind::FailedRun => "If you dismiss it, why?",
        }
    }

    /// What to say in place of the actions, to a person who has none.
    pub fn why_no_actions(&self) -> String {
        format!("You are a viewer in {}, so a member has to decide this.", self.item.workspace)
    }

    /// The options to offer. There are none while the question is cut short.
    pub fn options(&self) -> &[String] {
        if self.item.read_only || self.item.shortened { &[] } else { &self.item.options }
    }

    /// The TODO or group that `key` names, in its own workspace.
    pub fn source(key: &str, scope: &Scope) -> Location {
        let (id, workspace) = split_key(key);
        let tab = if id.starts_with(['G', 'g']) { Tab::Triage } else { Tab::Todos };
        Location::new(workspace.unwrap_or(&scope.key), tab.view()).selecting(id)
    }
}
