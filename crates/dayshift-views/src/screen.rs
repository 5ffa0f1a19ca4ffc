//! All that one location shows.

use dayshift_api::{Client, Result, TriageId};
use jiff::Timestamp;

use crate::crew::{AttemptDetail, Crew};
use crate::inbox::{Inbox, InboxDetail};
use crate::overview::Overview;
use crate::requirement::{RequirementDetail, Requirements};
use crate::todo::{TodoDetail, Todos};
use crate::triage::{GroupDetail, Triage};
use crate::{Location, Scope, View};

/// What was loaded for a [`Location`].
#[derive(Clone, Debug)]
pub struct Screen {
    /// The workspace, the person and the time.
    pub scope: Scope,
    /// The view's lists.
    pub content: Content,
    /// The selected item, or why it cannot be shown.
    pub detail: Option<Result<Detail>>,
}

/// The lists of each [`View`].
#[derive(Clone, Debug)]
pub enum Content {
    /// The inbox.
    Inbox(Inbox),
    /// The overview.
    Overview(Box<Overview>),
    /// TODOs.
    Todos(Todos),
    /// Triage.
    Triage(Box<Triage>),
    /// Requirements.
    Requirements(Requirements),
    /// Time, which needs only the scope.
    Time,
    /// The crew.
    Crew(Box<Crew>),
}

/// One item in full.
#[derive(Clone, Debug)]
pub enum Detail {
    /// An item of the inbox.
    Inbox(Box<InboxDetail>),
    /// An attempt.
    Attempt(Box<AttemptDetail>),
    /// A TODO.
    Todo(Box<TodoDetail>),
    /// A group, with the report or run that was selected.
    Group(Box<GroupDetail>),
    /// A requirement.
    Requirement(Box<RequirementDetail>),
}

impl Screen {
    /// Loads `location`. Its cost does not grow with the workspace.
    pub fn load(client: &dyn Client, location: &Location, now: Timestamp) -> Result<Self> {
        Self::load_in(client, Scope::load(client, &location.workspace, now)?, location)
    }

    /// The same, for a host that has just loaded the location's scope.
    pub fn load_in(client: &dyn Client, scope: Scope, location: &Location) -> Result<Self> {
        let range = &location.range;
        let content = match &location.view {
            View::Inbox => Content::Inbox(Inbox::load(client, &scope, range)?),
            View::Overview => Content::Overview(Overview::load(client, &scope)?.into()),
            View::Todos(filter) => Content::Todos(Todos::load(client, &scope, filter, range)?),
            View::Triage(filter) => {
                Content::Triage(Triage::load(client, &scope, filter, range)?.into())
            }
            View::Requirements(filter) => {
                Content::Requirements(Requirements::load(client, &scope, filter, range)?)
            }
            View::Time => Content::Time,
            View::Crew(filter) => Content::Crew(Crew::load(client, &scope, filter)?.into()),
        };
        let detail = Detail::load(client, &scope, location);
        let mut screen = Self { scope, content, detail: None };
        screen.show(detail);
        Ok(screen)
    }

    /// Leaves a selected TODO where it stood `before`, though it has just left the list.
    pub(crate) fn keep_pinned_position(&mut self, before: &Self) {
        if let Content::Todos(now) = &mut self.content
            && let Content::Todos(before) = &before.content
            && let Some(pinned) = now.list.rows.first().filter(|row| row.pinned)
            && let Some(index) = before.list.rows.iter().position(|row| row.id == pinned.id)
        {
            let end = now.list.rows.len().min(index + 1);
            now.list.rows[..end].rotate_left(1);
        }
    }

    /// Takes the selected item, and makes sure that a selected TODO has a row.
    pub(crate) fn show(&mut self, detail: Option<Result<Detail>>) {
        if let Content::Todos(todos) = &mut self.content
            && let Some(Ok(Detail::Todo(todo))) = &detail
        {
            todos.include(&todo.row);
        }
        self.detail = detail;
    }
}

impl Detail {
    /// Loads what is selected at `location`, if anything is.
    pub fn load(client: &dyn Client, scope: &Scope, location: &Location) -> Option<Result<Self>> {
        let id = location.selected.as_deref()?;
        let todo = || TodoDetail::load(client, scope, id).map(|it| Self::Todo(it.into()));
        match &location.view {
            View::Overview | View::Time => None,
            View::Inbox => {
                Some(InboxDetail::load(client, scope, id).map(|it| Self::Inbox(it.into())))
            }
            View::Crew(filter) => Some(
                AttemptDetail::load(client, scope, id, filter).map(|it| Self::Attempt(it.into())),
            ),
            View::Todos(_) => Some(todo()),
            View::Triage(_) if matches!(id.parse(), Ok(TriageId::Todo(_))) => Some(todo()),
            View::Triage(_) => {
                Some(GroupDetail::load(client, scope, id).map(|it| Self::Group(it.into())))
            }
            View::Requirements(_) => Some(
                RequirementDetail::load(client, scope, id).map(|it| Self::Requirement(it.into())),
            ),
        }
    }

    /// The id that was asked for.
    pub fn id(&self) -> &str {
        match self {
            Self::Inbox(detail) => &detail.row.key,
            Self::Attempt(detail) => &detail.id,
            Self::Todo(detail) => &detail.row.id,
            Self::Group(detail) => &detail.id,
            Self::Requirement(detail) => detail.requirement.id.as_str(),
        }
    }
}
