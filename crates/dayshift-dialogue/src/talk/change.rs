//! Reading a change back, and making it after a yes.

use dayshift_api::access::Whoami;
use dayshift_api::triage::TriageReport;
use dayshift_api::voice::VoiceAction;
use dayshift_api::work::{Clearable, NewTodo, Status, Todo, TodoCreate, TodoGet, TodoUpdate};
use dayshift_api::{Code, Operation, Result, Role};
use dayshift_views::spoken;

use super::{Conversation, MaybeReply};
use crate::state::{Awaiting, Draft, Verb};

const MAX_TITLE_CHARS: usize = 500;

impl Conversation<'_> {
    pub(super) fn get(&self, id: &str) -> Result<Todo> {
        self.client.run(&TodoGet { id: id.to_owned(), workspace: self.workspace_argument.clone() })
    }

    /// The speaker's role, which is looked up once in a turn.
    fn role(&mut self) -> Result<Option<Role>> {
        if self.role.is_none() {
            self.role =
                self.client.run(&Whoami { workspace: self.workspace_argument.clone() })?.role;
        }
        Ok(self.role)
    }

    /// Tells a viewer at once, and not after a yes.
    pub(super) fn refuse_viewer(&mut self, verb: Verb) -> MaybeReply {
        if verb == Verb::Describe || self.role()? >= Some(Role::Member) {
            return Ok(None);
        }
        let name = spoken::brief(&self.workspace.name);
        Ok(Some(format!(
            "You are a viewer in {name}, so you are not allowed to change anything there."
        )))
    }

    /// Asks for the first thing that `draft` lacks, which in the end is a yes.
    pub(super) fn advance(&mut self, mut draft: Draft) -> Result<String> {
        self.intent = draft.verb.intent();
        if draft.verb.decision().is_some() {
            return self.read_decision_back(draft);
        }
        if let Some(refusal) = self.refuse_viewer(draft.verb)? {
            return Ok(refusal);
        }
        let todo = match (&draft.todo, draft.verb.creates()) {
            (_, true) => Todo::default(),
            (Some(id), _) => self.get(id)?,
            (None, _) => return Ok(self.ask_which(draft)),
        };
        self.state.focus.clone_from(&draft.todo);
        let action = draft.verb.action();
        if let Some(action) = action
            && let Some(reason) = spoken::todo::why_not(action, &todo, self.role()?)
        {
            return Ok(reason);
        }
        if let Some(reply) = needs_no_change(&draft, &todo) {
            return Ok(reply);
        }
        let is_too_long = |text: &mut String| text.chars().count() > MAX_TITLE_CHARS;
        if draft.verb != Verb::Comment && draft.text.take_if(is_too_long).is_some() {
            let question = "That is too long for a title. Can you say it in fewer words?";
            return Ok(self.ask(draft, Awaiting::Text, question.to_owned()));
        }
        let title = spoken::brief(&todo.title);
        let text = draft.text.as_deref().map(spoken::plain);
        let due = draft.due.as_deref().map(|due| self.local(due).to_confirm(self.today));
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
            _ => return Ok(self.describe(&todo)),
        };
        Ok(match read_back {
            Ok(change) => {
                let key = format!("voice-{:032x}", fastrand::u128(..));
                let question = match action.and_then(|it| spoken::todo::warning(it, &todo)) {
                    Some(warning) => format!("{warning} {change}. Is that right?"),
                    None => format!("{change}. Is that right?"),
                };
                self.ask(draft, Awaiting::Yes { key, version: todo.version }, question)
            }
            Err((awaiting, question)) => self.ask(draft, awaiting, question.to_owned()),
        })
    }

    pub(super) fn carry_out(&mut self, draft: Draft, key: &str, version: u64) -> Result<String> {
        if let Some(action) = draft.verb.decision() {
            return self.make_decision(draft, action);
        }
        let idempotency_key = Some(key.to_owned());
        let workspace = self.workspace_argument.clone();
        let Draft { verb, todo, text, due, priority } = draft.clone();
        if verb == Verb::Add {
            let title = text.unwrap_or_default();
            let todo = NewTodo { title, due, priority, ..NewTodo::default() };
            let todo = self.client.run(&TodoCreate { todo, idempotency_key, workspace })?;
            self.record::<TodoCreate>(&todo.id.to_string(), true);
            return Ok(format!("Added as {}.", todo.id));
        }
        if verb == Verb::Report {
            let title = text.unwrap_or_default();
            let given = TriageReport { title, severity: priority, ..TriageReport::default() };
            let filed = self.client.run(&TriageReport { idempotency_key, workspace, ..given })?;
            self.record::<TriageReport>(&filed.id.to_string(), false);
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
        let outcome = match verb {
            Verb::Complete => {
                update.status = Some(Status::Done);
                "is done"
            }
            Verb::Reopen => {
                update.status = Some(Status::Open);
                "is open again"
            }
            Verb::Cancel => {
                update.status = Some(Status::Cancelled);
                "is cancelled"
            }
            Verb::SetPriority => {
                update.priority = priority;
                "has its new priority"
            }
            Verb::SetDue => {
                update.due = due;
                "has its new due date"
            }
            Verb::ClearDue => {
                update.clear = vec![Clearable::Due];
                "has no due date now"
            }
            Verb::Rename => {
                update.title = text;
                "is the new title"
            }
            _ => {
                update.comment = text;
                "has your comment"
            }
        };
        let todo = match self.client.run(&update) {
            Err(error) if error.code == Code::VersionConflict => {
                let again = self.advance(draft)?;
                return Ok(format!("That task changed since I asked, so I did nothing. {again}"));
            }
            result => result?,
        };
        self.record::<TodoUpdate>(&todo.id.to_string(), true);
        if todo.version > version.saturating_add(1) {
            return Ok("I already did that, and the task has changed since.".to_owned());
        }
        if verb == Verb::Complete && todo.waiting.is_some() {
            return Ok(format!("{} now waits for review.", spoken::brief(&todo.title)));
        }
        let repeats = verb == Verb::Complete && todo.next.is_some();
        let repeats = if repeats { " It repeats, so the next one is in the queue." } else { "" };
        Ok(format!("{} {outcome}.{repeats}", spoken::brief(&todo.title)))
    }

    fn record<O: Operation>(&mut self, id: &str, is_todo: bool) {
        self.done = Some(VoiceAction::new(O::SPEC.name, id));
        self.state.focus = is_todo.then(|| id.to_owned());
    }
}

/// What to say if the TODO already is as the speaker wants it.
fn needs_no_change(draft: &Draft, todo: &Todo) -> Option<String> {
    let title = spoken::brief(&todo.title);
    match draft.verb {
        Verb::SetPriority if draft.priority == Some(todo.priority) => {
            Some(format!("{title} is already {} priority.", todo.priority))
        }
        Verb::ClearDue if todo.due.is_none() => Some(format!("{title} has no due date.")),
        _ => None,
    }
}
