//! One requirement in full.

use dayshift_api::requirement::{
    LinkedRequirement, Requirement, RequirementGet, RequirementLinks, RequirementSave,
};
use dayshift_api::work::Subtask;
use dayshift_api::{Client, Result};

use super::standing;
use crate::{Label, Link, Scope, Tab, label};

/// A requirement, with how far all that it is linked to has come.
#[derive(Clone, Debug)]
pub struct RequirementDetail {
    /// The requirement, with its body and criteria.
    pub requirement: Requirement,
    /// Its gaps, or else the one label "holds" or "deleted".
    pub standing: Vec<Label>,
    /// The requirements and TODOs that it is linked to, under headings. None is empty.
    pub links: Vec<(&'static str, Vec<Link>)>,
    /// How many of its TODOs are done, and how many it has that are not cancelled.
    pub todos_done: (u64, u64),
    /// Whether the person may edit, link, unlink and delete it.
    pub can_change: bool,
    /// Whether it is deleted, and they may bring it back.
    pub can_restore: bool,
}

impl RequirementDetail {
    /// Loads the requirement `id`, deleted or not.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        let found =
            client.run(&RequirementGet { id: id.to_owned(), workspace: scope.argument() })?;
        let linked =
            client.run(&RequirementLinks { id: id.to_owned(), workspace: scope.argument() })?;
        let requirements = linked.requirements.into_iter().map(|it| to_requirement(scope, it));
        let todos = linked.todos.into_iter().map(|it| to_todo(scope, it));
        let mut links: Vec<(_, Vec<_>)> =
            vec![("Linked to", requirements.collect()), ("TODOs", todos.collect())];
        links.retain(|(_, links)| !links.is_empty());
        let is_deleted = found.deleted_at.is_some();
        let may = scope.may::<RequirementSave>();
        Ok(Self {
            standing: standing(&found.gaps, is_deleted),
            links,
            todos_done: (linked.todos_done, linked.todos_done + linked.todos_open),
            can_change: may && !is_deleted,
            can_restore: may && is_deleted,
            requirement: found,
        })
    }
}

/// Its state is its first gap, and how many of its criteria are met.
fn to_requirement(scope: &Scope, other: LinkedRequirement) -> Link {
    let mut state = standing(&other.gaps, false).remove(0);
    if other.criteria > 0 {
        state.text += &format!(" · {} of {} met", other.met, other.criteria);
    }
    let link = Link::new(scope, Tab::Requirements, other.id.into());
    Link { about: Some((other.title, state)), ..link }
}

fn to_todo(scope: &Scope, todo: Subtask) -> Link {
    let state = label::status(todo.status, todo.waiting);
    Link { about: Some((todo.title, state)), ..Link::new(scope, Tab::Todos, todo.id.to_string()) }
}
