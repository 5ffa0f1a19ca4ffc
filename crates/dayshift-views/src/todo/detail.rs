//! One TODO in full.

use dayshift_api::work::{Todo, TodoGet, TodoGraph};
use dayshift_api::{Client, Result};

use super::{TodoAction, TodoLine};
use crate::event::EventLine;
use crate::{Command, Label, Place, Scope, Tab, label};

/// A TODO with its facts, links and history in words.
#[derive(Clone, Debug)]
pub struct TodoDetail {
    /// The TODO, with its body, steps and comments.
    pub todo: Todo,
    /// Its labels and actions.
    pub row: TodoLine,
    /// Names and values of the lesser fields that it has, in the order shown.
    pub facts: Vec<(&'static str, String)>,
    /// What it is linked to, under headings such as "Depends on". None is empty.
    pub links: Vec<(&'static str, Vec<Link>)>,
    /// Its latest events, newest first.
    pub history: Vec<EventLine>,
}

/// Another item, which can be opened.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its id.
    pub id: String,
    /// The title and state of a dependency or a dependent.
    pub about: Option<(String, Label)>,
    /// Where it is shown.
    pub target: Place,
}

impl Link {
    pub(crate) fn new(scope: &Scope, tab: Tab, id: &str) -> Self {
        let target = Place::new(&scope.key, tab.view()).selecting(id);
        Self { id: id.to_owned(), about: None, target }
    }
}

impl TodoDetail {
    /// What ticks or unticks each step of its checklist, if the person may.
    pub fn step_commands(&self) -> Vec<Command> {
        let steps = self.todo.checklist.iter().filter(|_| self.row.allows(TodoAction::Edit));
        let toggle =
            |(step, done): (u32, bool)| Command::Check { id: self.todo.id.clone(), step, done };
        (1..).zip(steps.map(|step| !step.done)).map(toggle).collect()
    }

    /// Loads the TODO `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        let todo = client.run(&TodoGet { id: id.to_owned(), workspace: scope.argument() })?;
        let mut near = Vec::new();
        if !todo.depends_on.is_empty() || !todo.blocks.is_empty() {
            let id = Some(todo.id.clone());
            let workspace = scope.argument();
            near = client.run(&TodoGraph { id, depth: Some(1), limit: None, workspace })?.todos;
        }
        let link = |tab, id: &String| {
            let known = near.iter().find(|row| tab == Tab::Todos && row.id == *id);
            let about =
                known.map(|row| (row.title.clone(), label::status(row.status, row.blocked)));
            Link { about, ..Link::new(scope, tab, id) }
        };
        let kinds: [(_, _, &[String]); 8] = [
            ("Depends on", Tab::Todos, &todo.depends_on),
            ("Blocks", Tab::Todos, &todo.blocks),
            ("Subtask of", Tab::Todos, todo.parent.as_slice()),
            ("Subtasks", Tab::Todos, &todo.subtasks),
            ("Related", Tab::Todos, &todo.related),
            ("Next", Tab::Todos, todo.next.as_slice()),
            ("Requirements", Tab::Requirements, &todo.requirements),
            ("Reports", Tab::Triage, todo.group.as_slice()),
        ];
        let kinds = kinds.into_iter().filter(|(.., ids)| !ids.is_empty());
        Ok(Self {
            row: TodoLine::of_whole(&todo, scope),
            facts: facts(&todo, scope),
            links: kinds
                .map(|(name, tab, ids)| (name, ids.iter().map(|id| link(tab, id)).collect()))
                .collect(),
            history: todo.history.iter().rev().map(EventLine::of).collect(),
            todo,
        })
    }
}

fn facts(todo: &Todo, scope: &Scope) -> Vec<(&'static str, String)> {
    let when = |text: &String| scope.zoned(text).map(|moment| label::in_full(&moment));
    let all = [
        ("Due", todo.due.as_ref().and_then(when)),
        ("Repeats", todo.repeat.clone()),
        ("Assignee", todo.assignee.clone()),
        ("Added", when(&todo.created_at).map(|when| format!("{when} by {}", todo.created_by))),
        ("Finished", todo.finished_at.as_ref().and_then(when)),
        ("Source", todo.source.clone()),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
