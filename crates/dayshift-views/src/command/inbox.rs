//! What a person can do about the items of the inbox. Each names its own workspace.

use dayshift_api::triage::TriageGet;
use dayshift_api::work::{InboxItem, TodoAnswer, TodoApprove, TodoCancel, TodoReject, TodoResume};
use dayshift_api::{Code, Error, Result};

use super::{Command, Outcome, Target, TriageCommand};
use crate::inbox::InboxAction;
use crate::scope::non_blank;
use crate::triage::{Dismissal, Seen};

/// A change to an item of the inbox.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InboxCommand {
    /// Decides about one. It fails with `VERSION_CONFLICT` if that is no longer as it was seen.
    Decide(Decision),
    /// Takes back a dismissal.
    Undo {
        /// The name of the group's workspace.
        workspace: String,
        /// Triage's id for the dismissal.
        decision: String,
    },
}

/// What a person decided, and what they saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The name of the item's workspace.
    pub workspace: String,
    /// The TODO or the group.
    pub id: String,
    /// The item's cursor as they saw it, or a group's version.
    pub seen: String,
    /// What is to be done.
    pub action: InboxAction,
    /// The answer or the note, which may be empty.
    pub text: String,
}

impl Decision {
    /// `action` on `item`, as it is now shown.
    pub fn about(item: &InboxItem, action: InboxAction, text: impl Into<String>) -> Self {
        Self {
            workspace: item.workspace.clone(),
            id: item.id.clone(),
            seen: item.version.as_ref().unwrap_or(&item.cursor).clone(),
            action,
            text: text.into(),
        }
    }

    /// `name` is what the outcome calls the item.
    fn run(&self, target: &Target<'_>, name: &str) -> Result<Outcome> {
        let text = non_blank(&self.text);
        if let Some(refusal) = self.action.when_blank().filter(|_| text.is_none()) {
            return Err(Error::invalid("text", refusal));
        }
        let client = target.client;
        let id = self.id.clone();
        let workspace = target.argument();
        let unchanged_since = Some(self.seen.clone());
        let message = match self.action {
            InboxAction::Answer => {
                let text = text.unwrap_or_default();
                client.run(&TodoAnswer { id, text, unchanged_since, workspace })?;
                format!("Answered {name}")
            }
            InboxAction::Approve => {
                let done = client.run(&TodoApprove { id, text, unchanged_since, workspace })?;
                let next =
                    if done.todo.approved { "which a run will land" } else { "which is done" };
                format!("Approved {name}, {next}")
            }
            InboxAction::Reject => {
                client.run(&TodoReject { id, text, unchanged_since, workspace })?;
                format!("Sent {name} back with your note")
            }
            InboxAction::Resume => {
                client.run(&TodoResume { id, text, unchanged_since, workspace })?;
                format!("Resumed {name}")
            }
            InboxAction::Cancel => {
                client.run(&TodoCancel { id, text, unchanged_since, workspace })?;
                format!("Cancelled {name}")
            }
            InboxAction::Retry => return self.retry(target),
            InboxAction::Dismiss => return self.dismiss(target, name),
        };
        Ok(Outcome { message, subject: Some(self.id.clone()), ..Outcome::default() })
    }

    /// A retry would overrule someone who has dismissed the group meanwhile.
    fn retry(&self, target: &Target<'_>) -> Result<Outcome> {
        let input = TriageGet { id: self.id.clone(), workspace: target.argument() };
        if target.client.run(&input)?.group.version != self.seen {
            let message = format!("{} has changed meanwhile, so it was not run", self.id);
            return Err(Error::new(Code::VersionConflict, message));
        }
        TriageCommand::Retry(self.id.clone()).run(target)
    }

    fn dismiss(&self, target: &Target<'_>, name: &str) -> Result<Outcome> {
        let rows = vec![Seen { id: self.id.clone(), version: Some(self.seen.clone()) }];
        let dismissal = Dismissal { rows, reason: self.text.clone() };
        let outcome = TriageCommand::Dismiss(dismissal).run(target)?;
        // Triage's own Undo would be carried out in the workspace that the person is in.
        let undo = match outcome.undo {
            Some(Command::Triage(TriageCommand::Undo(decision))) => {
                Some(InboxCommand::Undo { workspace: self.workspace.clone(), decision }.into())
            }
            _ => None,
        };
        Ok(Outcome { message: format!("Dismissed {name}"), undo, ..outcome })
    }
}

impl InboxCommand {
    pub(super) fn run(&self, here: &Target<'_>) -> Result<Outcome> {
        let client = here.client;
        match self {
            Self::Decide(decision) => {
                let Decision { workspace, id, .. } = decision;
                let is_here = workspace.eq_ignore_ascii_case(here.workspace);
                let name = if is_here { id.clone() } else { format!("{id} in {workspace}") };
                decision.run(&Target { client, workspace }, &name)
            }
            Self::Undo { workspace, decision } => {
                TriageCommand::Undo(decision.clone()).run(&Target { client, workspace })
            }
        }
    }
}
