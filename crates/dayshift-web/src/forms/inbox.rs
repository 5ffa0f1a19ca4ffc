//! The forms of the inbox. Each names its item's workspace, and the cursor that the person saw.

use dayshift_api::Result;
use dayshift_views::inbox::InboxAction;
use dayshift_views::{Command, Decision, InboxCommand, present_key};

use super::{Form, Perform, Success, doing, incomplete};
use crate::address::{DIFF_PART, Fields};
use crate::verb::verbs;

verbs!(InboxVerb {
    Answer = "inbox-answer",
    Approve = "inbox-approve",
    Reject = "inbox-reject",
    Resume = "inbox-resume",
    Cancel = "inbox-cancel",
    Retry = "inbox-retry",
    Dismiss = "inbox-dismiss",
    Undo = "inbox-undo",
});

impl InboxVerb {
    pub(crate) const fn of(action: InboxAction) -> Self {
        match action {
            InboxAction::Answer => Self::Answer,
            InboxAction::Approve => Self::Approve,
            InboxAction::Reject => Self::Reject,
            InboxAction::Resume => Self::Resume,
            InboxAction::Cancel => Self::Cancel,
            InboxAction::Retry => Self::Retry,
            InboxAction::Dismiss => Self::Dismiss,
        }
    }
}

impl Perform for InboxVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let required = |name| form.fields.get(name).map(str::to_owned).ok_or_else(incomplete);
        let workspace = present_key(form.client, &required("home")?)?;
        let id = required("item")?;
        let Some(action) = InboxAction::ALL.into_iter().find(|it| Self::of(*it) == self) else {
            return form.run(InboxCommand::Undo { workspace, decision: id });
        };
        let said = [form.fields.text("option"), form.fields.text("text")];
        let text = said.join("\n\n").trim().replace("\r\n", "\n");
        let decision = Decision { workspace, id, seen: required("seen")?, action, text };
        let mut success = form.run(InboxCommand::Decide(decision))?;
        if form.fields.has("advances") {
            success.next = success.next.without(&DIFF_PART).with("id", form.text("next"));
        }
        Ok(success)
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Inbox(InboxCommand::Undo { workspace, decision }) = command else {
            return None;
        };
        Some(doing(Self::Undo).and("home", workspace).and("item", decision))
    }
}
