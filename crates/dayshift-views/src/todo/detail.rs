//! One TODO in full.

use dayshift_api::work::{Todo, TodoGet, TodoGraph};
use dayshift_api::{Client, Result, TodoId};

use super::{TodoSummary, facts};
use crate::event::EventSummary;
use crate::{Link, Scope, Tab, label};

/// A TODO with its facts, links and history in words.
#[derive(Clone, Debug)]
pub struct TodoDetail {
    /// The TODO, with its body, steps and comments.
    pub todo: Todo,
    /// Its labels and actions.
    pub row: TodoSummary,
    /// Names and values of the lesser fields that it has, in the order shown.
    pub facts: Vec<(&'static str, String)>,
    /// What it is linked to, under headings such as "Depends on". None is empty.
    pub links: Vec<(&'static str, Vec<Link>)>,
    /// Its latest events, newest first.
    pub history: Vec<EventSummary>,
}

impl TodoDetail {
    /// Loads the TODO `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        let todo = client.run(&TodoGet { id: id.to_owned(), workspace: scope.argument() })?;
        let mut near = Vec::new();
        if !todo.depends_on.is_empty() || !todo.blocks.is_empty() {
            let id = Some(todo.id.to_string());
            let workspace = scope.argument();
            near = client.run(&TodoGraph { id, depth: Some(1), limit: None, workspace })?.todos;
        }
        let link = |id: &TodoId| {
            let linked = near.iter().map(|it| (it.id, &it.title, it.status, it.waiting));
            let subtasks = todo.subtask_states.iter();
            let subtasks = subtasks.map(|it| (it.id, &it.title, it.status, it.waiting));
            let known = linked.chain(subtasks).find(|(other, ..)| other == id);
            let about = known
                .map(|(_, title, status, waiting)| (title.clone(), label::status(status, waiting)));
            Link { about, ..Link::new(scope, Tab::Todos, id.to_string()) }
        };
        let todos = |ids: &[TodoId]| ids.iter().map(link).collect::<Vec<_>>();
        let mut links = vec![
            ("Depends on", todos(&todo.depends_on)),
            ("Blocks", todos(&todo.blocks)),
            ("Subtask of", todos(todo.parent.as_slice())),
            ("Subtasks", todos(&todo.subtasks)),
            ("Related", todos(&todo.related)),
            ("Next", todos(todo.next.as_slice())),
            ("Requirements", Link::to_each(scope, Tab::Requirements, &todo.requirements)),
            ("Reports", Link::to_each(scope, Tab::Triage, todo.group.as_slice())),
        ];
        links.retain(|(_, links)| !links.is_empty());
        Ok(Self {
            row: TodoSummary::of_whole(&todo, scope),
            facts: facts::on_screen(&todo, scope),
            links,
            history: todo.history().iter().rev().map(EventSummary::of).collect(),
            todo,
        })
    }
}
