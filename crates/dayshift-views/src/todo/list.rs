//! A filtered list of TODOs.

use dayshift_api::work::{Priority, StatusFilter, TodoCreate, TodoList};
use dayshift_api::{Client, Result};

use super::TodoLine;
use crate::scope::typed;
use crate::{Listing, Scope, Window};

/// Which TODOs to list. The default is all that are open or claimed, with Show Done off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TodoFilter {
    /// Whether finished ones follow the others.
    pub show_done: bool,
    /// Words to find.
    pub search: String,
    /// One kind alone.
    pub only: Option<Only>,
    /// One priority alone.
    pub priority: Option<Priority>,
    /// A label that they must have.
    pub label: String,
    /// Their holder or assignee.
    pub agent: String,
}

/// A kind of TODO to list alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only {
    /// Those that can be claimed now.
    Ready,
    /// Those that wait for another.
    Blocked,
    /// Those that an agent holds.
    Claimed,
    /// Those that are past due.
    Overdue,
    /// Those that were completed.
    Done,
}

impl Only {
    /// In the order offered.
    pub const ALL: [Self; 5] =
        [Self::Ready, Self::Blocked, Self::Claimed, Self::Overdue, Self::Done];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Blocked => "blocked",
            Self::Claimed => "claimed",
            Self::Overdue => "overdue",
            Self::Done => "done",
        }
    }
}

impl TodoFilter {
    /// Whether anything narrows the list. Show Done only widens it.
    pub fn is_narrowed(&self) -> bool {
        *self != Self { show_done: self.show_done, ..Self::default() }
    }

    pub(super) fn query(&self) -> TodoList {
        let status = match self.only {
            Some(Only::Blocked) => Some(StatusFilter::Blocked),
            Some(Only::Claimed) => Some(StatusFilter::Claimed),
            Some(Only::Done) => Some(StatusFilter::Done),
            _ => self.show_done.then_some(StatusFilter::All),
        };
        TodoList {
            status,
            ready: (self.only == Some(Only::Ready)).then_some(true),
            overdue: (self.only == Some(Only::Overdue)).then_some(true),
            query: typed(&self.search),
            label: typed(&self.label),
            agent: typed(&self.agent),
            priority: self.priority,
            ..TodoList::default()
        }
    }
}

/// The TODO view's list.
#[derive(Clone, Debug)]
pub struct Todos {
    /// The rows. A selected TODO that would be missing comes first, [`TodoLine::pinned`].
    pub list: Listing<TodoLine>,
    /// Whether the person may add one.
    pub can_create: bool,
    /// What to say if there are no rows. A host adds its own key or button.
    pub when_empty: &'static str,
}

impl Todos {
    /// Loads the rows in `window`.
    pub fn load(
        client: &dyn Client,
        scope: &Scope,
        filter: &TodoFilter,
        window: &Window,
    ) -> Result<Self> {
        let counts = scope.workspace.todos;
        let when_empty = match counts.done + counts.cancelled {
            _ if filter.is_narrowed() => "No TODO matches. Clear the search or the filters.",
            0 => {
                "There are no TODOs yet. Add one, bring yours in with `dayshift import FILE`, or see agents at work with `dayshift demo`."
            }
            _ => "Everything is done. Show Done lists what was finished.",
        };
        let list = list(client, scope, &filter.query(), window)?;
        Ok(Self { list, can_create: scope.may::<TodoCreate>(), when_empty })
    }

    /// Gives the selected TODO a row, if it has none.
    pub fn include(&mut self, selected: &TodoLine) {
        if !self.list.rows.iter().any(|row| row.id == selected.id) {
            self.list.rows.retain(|row| !row.pinned);
            self.list.rows.insert(0, TodoLine { pinned: true, ..selected.clone() });
        }
    }
}

pub(crate) fn list(
    client: &dyn Client,
    scope: &Scope,
    query: &TodoList,
    window: &Window,
) -> Result<Listing<TodoLine>> {
    let page = |limit, cursor| {
        client.run(&TodoList { limit, cursor, workspace: scope.argument(), ..query.clone() })
    };
    Listing::load(window, page, |row| TodoLine::of(row, scope))
}
