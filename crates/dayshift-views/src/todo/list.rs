//! A filtered list of TODOs.

use dayshift_api::work::{TodoCreate, TodoList};
use dayshift_api::{Client, Result};

use super::TodoSummary;
use crate::{Listing, RowRange, Scope, TodoFilter};

/// The TODO view's list.
#[derive(Clone, Debug)]
pub struct Todos {
    /// The rows. A selected TODO that would be missing comes first, [`TodoSummary::pinned`].
    pub list: Listing<TodoSummary>,
    /// Whether the person may add one.
    pub can_create: bool,
    /// What to say if there are no rows. A host adds its own key or button.
    pub when_empty: &'static str,
}

impl Todos {
    /// Loads the rows in `range`.
    pub fn load(
        client: &dyn Client,
        scope: &Scope,
        filter: &TodoFilter,
        range: &RowRange,
    ) -> Result<Self> {
        let counts = scope.workspace.todos;
        let when_empty = match counts.done + counts.cancelled {
            _ if filter.is_narrowed() => "No TODO matches. Clear the search or the filters.",
            0 => {
                "There are no TODOs yet. Add one, bring yours in with `dayshift import FILE`, or see agents at work with `dayshift demo`."
            }
            _ => "Everything is done. Show Done lists what was finished.",
        };
        let list = list(client, scope, &filter.query(), range)?;
        Ok(Self { list, can_create: scope.may::<TodoCreate>(), when_empty })
    }

    /// Gives the selected TODO a row, if it has none.
    pub(crate) fn include(&mut self, selected: &TodoSummary) {
        if !self.list.rows.iter().any(|row| row.id == selected.id) {
            self.list.rows.retain(|row| !row.pinned);
            self.list.rows.insert(0, TodoSummary { pinned: true, ..selected.clone() });
        }
    }
}

pub(crate) fn list(
    client: &dyn Client,
    scope: &Scope,
    query: &TodoList,
    range: &RowRange,
) -> Result<Listing<TodoSummary>> {
    let page = |limit, cursor| {
        client.run(&TodoList { limit, cursor, workspace: scope.argument(), ..query.clone() })
    };
    Listing::load(range, page, |row| TodoSummary::of(row, scope))
}
