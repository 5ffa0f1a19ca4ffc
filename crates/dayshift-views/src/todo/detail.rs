//! One TODO in full.

use dayshift_api::work::{
    Inspection, LinkedRequirement, LinkedTodo, MovedTo, Progress, Relation, Todo, TodoInspect,
};
use dayshift_api::{Client, Result, TodoId};

use super::{HistoryEntry, TodoSummary, facts, summary};
use crate::crew::TodoWork;
use crate::{Label, Link, Location, Scope, Tab, Tone};

/// A TODO with its facts, links and history in words. It may be deleted, or have moved away.
#[derive(Clone, Debug)]
pub struct TodoDetail {
    /// The TODO, with its body, steps and latest comments.
    pub todo: Todo,
    /// Its labels and actions.
    pub row: TodoSummary,
    /// Why no agent can take it, in a sentence with no full stop.
    pub waits: Option<String>,
    /// Its attempts, and why it waits though it is ready.
    pub work: TodoWork,
    /// Names and values of the lesser fields that it has, in the order shown.
    pub facts: Vec<(&'static str, String)>,
    /// The TODOs that it lies under, from the top down.
    pub ancestors: Vec<Link>,
    /// The TODOs under it, each before its own subtasks.
    pub tree: Vec<Branch>,
    /// Whether `tree` leaves some out.
    pub more_subtasks: bool,
    /// How far its own subtasks have come.
    pub progress: Option<Progress>,
    /// What else it is linked to, under headings such as "Depends on". None is empty.
    pub links: Vec<(&'static str, Vec<Link>)>,
    /// How many comments come before those in `todo`. [`super::comments`] loads them.
    pub earlier_comments: u64,
    /// Its latest events, newest first.
    pub history: Vec<HistoryEntry>,
    /// How many events come before those. [`HistoryEntry::load`] loads them.
    pub earlier_events: u64,
}

/// A subtask in the tree.
#[derive(Clone, Debug)]
pub struct Branch {
    /// Its id, title and state.
    pub link: Link,
    /// How many TODOs lie between it and the root.
    pub depth: usize,
    /// The agent that holds it.
    pub holder: Option<String>,
    /// How far its own subtasks have come.
    pub progress: Option<Progress>,
}

impl TodoDetail {
    /// Loads the TODO `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        let input = TodoInspect { id: id.to_owned(), workspace: scope.argument() };
        let found = client.run(&input)?;
        let Inspection { todo, linked, .. } = &found;
        let related_by = |relation| linked.iter().filter(move |it| it.relation == relation);
        let todos = |relation| Vec::from_iter(related_by(relation).map(|it| link(scope, it)));
        let requirements = found.requirements.iter().map(|it| requirement(scope, it));
        let mut links = vec![
            ("Moved to", Vec::from_iter(found.moved_to.iter().map(destination))),
            ("Depends on", todos(Relation::DependsOn)),
            (if todo.deleted_at.is_some() { "Blocked" } else { "Blocks" }, todos(Relation::Blocks)),
            ("Related", todos(Relation::Related)),
            ("Next", todos(Relation::Next)),
            ("Requirements", requirements.collect()),
            ("Reports", Link::to_each(scope, Tab::Triage, todo.group.as_slice())),
        ];
        links.retain(|(_, links)| !links.is_empty());
        let row = TodoSummary::of_whole(todo, found.moved_to.clone(), scope);
        let history = HistoryEntry::of_each(scope, &row.id, todo.history().iter().rev());
        let subtasks = Vec::from_iter(related_by(Relation::Subtask));
        Ok(Self {
            row,
            waits: facts::waits(todo, scope),
            work: TodoWork::load(client, scope, todo)?,
            facts: facts::on_screen(todo, scope),
            ancestors: todos(Relation::Ancestor),
            tree: branches(scope, &subtasks, todo.id, 0),
            more_subtasks: found.more_subtasks,
            progress: found.progress,
            links,
            earlier_comments: found.comment_count.saturating_sub(todo.comments().len() as u64),
            earlier_events: found.event_count.saturating_sub(history.len() as u64),
            history,
            todo: found.todo,
        })
    }
}

/// Where the TODO `id` is now, if it was moved and the person can open it there.
pub fn moved_to(client: &dyn Client, scope: &Scope, id: &str) -> Option<Location> {
    let here = TodoInspect { id: id.to_owned(), workspace: scope.argument() };
    let MovedTo { workspace, id } = client.run(&here).ok()?.moved_to?;
    client.run(&TodoInspect { id: id.to_string(), workspace: Some(workspace.clone()) }).ok()?;
    Some(Location::todo(workspace, id))
}

fn branches(scope: &Scope, subtasks: &[&LinkedTodo], parent: TodoId, depth: usize) -> Vec<Branch> {
    let mut tree = Vec::new();
    for subtask in subtasks.iter().filter(|it| it.parent == Some(parent)) {
        tree.push(Branch {
            link: link(scope, subtask),
            depth,
            holder: subtask.claimed_by.clone(),
            progress: subtask.progress,
        });
        tree.extend(branches(scope, subtasks, subtask.id, depth + 1));
    }
    tree
}

fn link(scope: &Scope, todo: &LinkedTodo) -> Link {
    let state = summary::state(todo.status, todo.waiting, todo.deleted, todo.moved_to.is_some());
    let here = Link::new(scope, Tab::Todos, todo.id.to_string());
    Link {
        about: Some((todo.title.clone(), state)),
        target: todo.moved_to.as_ref().map_or(here.target, |to| destination(to).target),
        id: here.id,
    }
}

fn destination(MovedTo { workspace, id }: &MovedTo) -> Link {
    Link { id: format!("{id} in {workspace}"), about: None, target: Location::todo(workspace, *id) }
}

fn requirement(scope: &Scope, it: &LinkedRequirement) -> Link {
    let state = match &it.title {
        None => Label::new("missing", Tone::Warning),
        Some(_) if it.deleted => Label::new("deleted", Tone::Quiet),
        Some(_) => Label::default(),
    };
    let about = Some((it.title.clone().unwrap_or_default(), state));
    Link { about, ..Link::new(scope, Tab::Requirements, it.id.to_string()) }
}
