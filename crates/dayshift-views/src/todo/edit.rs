//! Saving what a person changed in a TODO, without undoing anyone's work.

use dayshift_api::work::{Todo, TodoGet, TodoUpdate};
use dayshift_api::{Client, Code, Result};

use super::{Draft, Field, items};
use crate::merge::{Conflict, refuse_conflicts};

/// An edit of one TODO: its fields when the person began, and as they have typed them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The TODO's id.
    pub id: String,
    /// Its version when they began.
    pub version: u64,
    /// What they started from.
    pub base: Draft,
    /// What they want.
    pub typed: Draft,
}

/// A field that someone else changed while the person was changing it too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// The field.
    pub field: Field,
    /// What it holds now.
    pub theirs: String,
}

impl From<&Clash> for Conflict {
    fn from(Clash { field, theirs }: &Clash) -> Self {
        Self { field: field.name(), title: field.title(), theirs: theirs.clone() }
    }
}

impl Edit {
    /// Begins an edit with nothing changed.
    pub fn of(todo: &Todo) -> Self {
        let base = Draft::of(todo);
        Self { id: todo.id.to_string(), version: todo.version, typed: base.clone(), base }
    }

    /// The same changes on top of the TODO as it is now, and where they clash with another's.
    ///
    /// After a `VERSION_CONFLICT` a host shows both, and saving the new edit keeps the person's.
    pub fn rebased(&self, client: &dyn Client, workspace: &str) -> Result<(Self, Vec<Clash>)> {
        let input = TodoGet { id: self.id.clone(), workspace: Some(workspace.to_owned()) };
        Ok(self.onto(&client.run(&input)?))
    }

    /// Saves the fields that the person changed, if there are any. Others' changes stay.
    pub(crate) fn save(&self, client: &dyn Client, workspace: &str) -> Result<Option<Todo>> {
        self.typed.check_title()?;
        // Trying it as it stands comes first, so that a form sent twice makes the same call twice.
        match self.write(client, workspace) {
            Err(error) if error.code == Code::VersionConflict => {}
            result => return result,
        }
        let (edit, clashes) = self.rebased(client, workspace)?;
        refuse_conflicts(&self.id, &Vec::from_iter(clashes.iter().map(Conflict::from)))?;
        edit.write(client, workspace)
    }

    fn write(&self, client: &dyn Client, workspace: &str) -> Result<Option<Todo>> {
        if self.typed == self.base {
            return Ok(None);
        }
        let mut changes = Draft::default();
        let mut clear = Vec::new();
        for field in self.changed() {
            changes.set(field, self.typed.get(field));
            if self.typed.is_empty(field) {
                clear.extend(field.clearable());
            }
        }
        let input = TodoUpdate {
            id: self.id.clone(),
            title: changes.given(Field::Title),
            body: changes.given(Field::Body),
            priority: changes.priority()?,
            labels: changes.items(Field::Labels),
            parent: changes.given(Field::Parent),
            add_depends_on: self.added(Field::DependsOn),
            remove_depends_on: self.removed(Field::DependsOn),
            add_related: self.added(Field::Related),
            remove_related: self.removed(Field::Related),
            due: changes.given(Field::Due),
            not_before: changes.given(Field::Start),
            paths: changes.items(Field::Paths),
            repeat: changes.given(Field::Repeat),
            checklist: changes.items(Field::Steps),
            requirements: changes.items(Field::Requirements),
            assignee: changes.given(Field::Assignee),
            clear,
            expected_version: Some(self.version),
            workspace: Some(workspace.to_owned()),
            ..TodoUpdate::default()
        };
        client.run(&input).map(Some).map_err(Field::name_in)
    }

    fn changed(&self) -> impl Iterator<Item = Field> {
        Field::ALL.into_iter().filter(|field| self.typed.get(*field) != self.base.get(*field))
    }

    fn added(&self, field: Field) -> Vec<String> {
        without(self.typed.items(field), &self.base.items(field))
    }

    fn removed(&self, field: Field) -> Vec<String> {
        without(self.base.items(field), &self.typed.items(field))
    }

    fn onto(&self, current: &Todo) -> (Self, Vec<Clash>) {
        let mut edit = Self::of(current);
        let mut clashes = Vec::new();
        for field in self.changed() {
            let mine = self.typed.get(field);
            let theirs = edit.base.get(field);
            if theirs == self.base.get(field) || theirs == mine {
                edit.typed.set(field, mine);
            } else if field.is_set() {
                let kept = without(edit.base.items(field), &self.removed(field));
                let added = without(self.added(field), &kept);
                edit.typed.set(field, &items::join(&[kept, added].concat()));
            } else {
                clashes.push(Clash { field, theirs: theirs.to_owned() });
                edit.typed.set(field, mine);
            }
        }
        (edit, clashes)
    }
}

fn without(mut items: Vec<String>, others: &[String]) -> Vec<String> {
    items.retain(|item| !others.contains(item));
    items
}
