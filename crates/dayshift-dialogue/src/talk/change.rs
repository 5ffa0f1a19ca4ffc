//! Reading a change back, and making it after a yes.

use std::hash::{BuildHasher, RandomState};

use dayshift_api::access::Whoami;
use dayshift_api::triage::TriageReport;
use dayshift_api::voice::VoiceAction;
use dayshift_api::work::{Clearable, Status, Todo, TodoCreate, TodoGet, TodoUpdate};
use dayshift_api::{Code, Operation, Result, Role};

use super::{Heard, Talk};
use crate::say;
use crate::state::{Awaiting, Draft, Verb};

const MAX_TITLE_CHARS: usize = 500;

impl Talk<'_> {
    pub(super) fn get(&self, id: &str) -> Result<Todo> {
        self.client.run(&TodoGet { id: id.to_owned(), workspace: self.locator.clone() })
    }

    /// Tells a viewer at once, and not after a yes.
    pub(super) fn refuse_viewer(&self, verb: Verb) -> Heard {
        if verb == Verb::Describe {
            return Ok(None);
        }
        let role = self.client.run(&Whoami { workspace: self.locator.clone() })?.role;
        Ok((role < Some(Role::Member)).then(|| {
            let name = say::brief(&self.workspace.name);
            format!("You are a viewer in {name}, so you are not allowed to change anything there.")
        }))
    }

    /// Asks for the first thing that `draft` lacks, which in the end is a yes.
    pub(super) fn advance(&mut self, mut draft: Draft) -> Result<String> {
        self.intent = draft.verb.intent();
        if let Some(refusal) = self.refuse_viewer(draft.verb)? {
            return Ok(refusal);
        }
        let todo = match (&draft.todo, draft.verb.creates()) {
            (_, true) => Todo::default(),
            (Some(id), _) => self.get(id)?,
            (None, _) => return Ok(self.ask_which(draft)),
        };
        self.state.focus.clone_from(&draft.todo);
        if let Some(reply) = self.needs_no_change(&draft, &todo) {
            return Ok(reply);
        }
        let is_too_long = |text: &mut String| text.chars().count() > MAX_TITLE_CHARS;
        if draft.verb != Verb::Comment && draft.text.take_if(is_too_long).is_some() {
            let question = "That is too long for a title. Can you say it in fewer words?";
            return Ok(self.ask(draft, Awaiting::Text, question.to_owned()));
        }
        let title = say::brief(&todo.title);
        let text = draft.text.as_deref().map(say::plain);
        let due = draft.due.as_deref().map(|due| self.say_due(due));
        let due_part = due.as_ref().map(|due| format!(", due {due}")).unwrap_or_default();
        let rank = |noun| draft.priority.map(|it| format!(", {it} {noun}")).unwrap_or_default();
        let read_back = match (draft.verb, text, due, draft.priority) {
            (Verb::Add, Some(text), ..) => {
                Ok(format!("Add a task: {text}{}{due_part}", rank("priority")))
            }
            (Verb::Report, Some(text), ..) => {
                Ok(format!("Report a bug: {text}{}", rank("severity")))
            }
            (Verb::Comment, Some(text), ..) => Ok(format!("Comment on {title}, saying: {text}")),
            (Verb::Rename, Some(text), ..) => Ok(format!("Rename {title} to: {text}")),
            (Verb::SetDue, _, Some(due), _) => Ok(format!("Make {title} due {due}")),
            (Verb::SetPriority, .., Some(to)) => Ok(format!("Set {title} to {to} priority")),
            (Verb::Complete, ..) => Ok(format!("Mark {title} as done")),
            (Verb::Reopen, ..) => Ok(format!("Reopen {title}")),
            (Verb::Cancel, ..) => Ok(format!("Cancel the task {title}")),
            (Verb::ClearDue, ..) => Ok(format!("Remove the due date from {title}")),
            (Verb::Add, ..) => Err((Awaiting::Text, "What is the task?")),
            (Verb::Report, ..) => Err((Awaiting::Text, "What is the bug?")),
            (Verb::Comment, ..) => Err((Awaiting::Text, "What is the comment?")),
            (Verb::Rename, ..) => Err((Awaiting::Text, "What is the new title?")),
            (Verb::SetDue, ..) => Err((Awaiting::Due, "When should it be due?")),
            (Verb::SetPriority, ..) => Err((Awaiting::Priority, "Critical, high, medium or low?")),
            (Verb::Describe, ..) => return Ok(self.describe(&todo)),
        };
        Ok(match read_back {
            Ok(change) => {
                let random = || RandomState::new().hash_one(self.now);
                let key = format!("voice-{:016x}{:016x}", random(), random());
                let question = format!("{}{change}. Is that right?", caution(draft.verb, &todo));
                self.ask(draft, Awaiting::Yes { key, version: todo.version }, question)
            }
            Err((awaiting, question)) => self.ask(draft, awaiting, question.to_owned()),
        })
    }

    /// Why the change is needless or impossible.
    fn needs_no_change(&self, draft: &Draft, todo: &Todo) -> Option<String> {
        let title = say::brief(&todo.title);
        let status = todo.status;
        Some(match (draft.verb, status) {
            (Verb::Complete, Status::Done)
            | (Verb::Cancel, Status::Cancelled)
            | (Verb::Reopen, Status::Open) => format!("{title} is already {status}."),
            (Verb::Complete, Status::Cancelled) | (Verb::Cancel, Status::Done) => {
                format!("{title} is {status}. Reopen it first.")
            }
            (Verb::Complete, Status::Claimed) => format!(
                "{} is working on {title}, and only its holder can mark it done. You can comment \
                 on it or cancel it.",
                holder(todo)
            ),
            (Verb::Reopen, Status::Claimed) => {
                format!("{title} is not finished. {} is working on it.", holder(todo))
            }
            (Verb::SetPriority, _) if draft.priority == Some(todo.priority) => {
                format!("{title} is already {} priority.", todo.priority)
            }
            (Verb::ClearDue, _) if todo.due.is_none() => format!("{title} has no due date."),
            _ => return None,
        })
    }

    pub(super) fn carry_out(&mut self, draft: Draft, key: &str, version: u64) -> Result<String> {
        let idempotency_key = Some(key.to_owned());
        let workspace = self.locator.clone();
        let Draft { verb, todo, text, due, priority } = draft.clone();
        if verb == Verb::Add {
            let title = text.unwrap_or_default();
            let given = TodoCreate { title, due, priority, ..TodoCreate::default() };
            let todo = self.client.run(&TodoCreate { idempotency_key, workspace, ..given })?;
            self.did::<TodoCreate>(&todo.id, true);
            return Ok(format!("Added as {}.", todo.id));
        }
        if verb == Verb::Report {
            let title = text.unwrap_or_default();
            let given = TriageReport { title, severity: priority, ..TriageReport::default() };
            let filed = self.client.run(&TriageReport { idempotency_key, workspace, ..given })?;
            self.did::<TriageReport>(&filed.id, false);
            return Ok(match (filed.regression, filed.merged) {
                (true, _) => "Reported. That bug had been fixed, so its task is open again.",
                (_, true) => "Reported. That bug was already known.",
                _ => "Reported. It is waiting in triage.",
            }
            .to_owned());
        }
        // An update, unlike todo_complete, can insist on the version that was read back.
        let mut update = TodoUpdate {
            id: todo.unwrap_or_default(),
            expected_version: Some(version),
            idempotency_key,
            workspace,
            ..TodoUpdate::default()
        };
        let outcome;
        match verb {
            Verb::Complete => (update.status, outcome) = (Some(Status::Done), "is done"),
            Verb::Reopen => (update.status, outcome) = (Some(Status::Open), "is open again"),
            Verb::Cancel => (update.status, outcome) = (Some(Status::Cancelled), "is cancelled"),
            Verb::SetPriority => (update.priority, outcome) = (priority, "has its new priority"),
            Verb::SetDue => (update.due, outcome) = (due, "has its new due date"),
            Verb::ClearDue => {
                (update.clear, outcome) = (vec![Clearable::Due], "has no due date now")
            }
            Verb::Rename => (update.title, outcome) = (text, "is the new title"),
            _ => (update.comment, outcome) = (text, "has your comment"),
        }
        let todo = match self.client.run(&update) {
            Err(error) if error.code == Code::VersionConflict => {
                let again = self.advance(draft)?;
                return Ok(format!("That task changed since I asked, so I did nothing. {again}"));
            }
            result => result?,
        };
        self.did::<TodoUpdate>(&todo.id, true);
        if todo.version > version.saturating_add(1) {
            return Ok("I already did that, and the task has changed since.".to_owned());
        }
        let repeats = verb == Verb::Complete && todo.next.is_some();
        let repeats = if repeats { " It repeats, so the next one is in the queue." } else { "" };
        Ok(format!("{} {outcome}.{repeats}", say::brief(&todo.title)))
    }

    fn did<O: Operation>(&mut self, id: &str, is_todo: bool) {
        self.done = Some(VoiceAction::new(O::SPEC.name, id));
        self.state.focus = is_todo.then(|| id.to_owned());
    }
}

pub(super) fn holder(todo: &Todo) -> String {
    say::brief(todo.claimed_by.as_deref().unwrap_or_default())
}

/// What the speaker should know before saying yes.
fn caution(verb: Verb, todo: &Todo) -> String {
    match (verb, todo.status) {
        (Verb::Cancel, Status::Claimed) => {
            format!("{} is working on it, and will lose it. ", holder(todo))
        }
        (_, Status::Claimed) => format!("{} is working on it. ", holder(todo)),
        (Verb::Complete, _) if !todo.blocked_by.is_empty() => {
            format!(
                "It still waits for {}. ",
                say::count(todo.blocked_by.len() as u64, "other task")
            )
        }
        (Verb::Reopen, _) | (_, Status::Open) => String::new(),
        (_, status) => format!("It is {status}. "),
    }
}
