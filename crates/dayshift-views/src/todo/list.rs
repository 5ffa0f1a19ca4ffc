//! A filtered list of TODOs.

use dayshift_api::work::{StatusFilter, TodoCreate, TodoList};
use dayshift_api::{Client, Result};

use super::TodoSummary;
use crate::label::counted;
use crate::{Listing, RowRange, Scope, StateFilter, TodoFilter};

/// The TODO view's list.
#[derive(Clone, Debug)]
pub struct Todos {
    /// The rows. A selected TODO that would be missing comes first, [`TodoSummary::pinned`].
    pub list: Listing<TodoSummary>,
    /// Whether the person may add one.
    pub can_create: bool,
    /// What to say if there are no rows. A host adds its own key or button.
    pub when_empty: &'static str,
    /// How many finished TODOs match the search too, while Show Done is off.
    pub finished_matches: u64,
    /// Whether the rows are a search's matches, among which no other belongs.
    is_search: bool,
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
        let list = list(client, scope, &filter.query(), range)?;
        let is_search = !filter.search.trim().is_empty();
        let mut finished_matches = 0;
        if is_search && !filter.show_done && filter.only.is_none() {
            let all = TodoList {
                status: Some(StatusFilter::All),
                limit: Some(1),
                workspace: scope.argument(),
                ..filter.query()
            };
            finished_matches = client.run(&all)?.total.saturating_sub(list.total);
        }
        let deleted = TodoFilter { only: Some(StateFilter::Deleted), ..TodoFilter::default() };
        let when_empty = match counts.done + counts.cancelled {
            _ if finished_matches > 0 => "Only finished TODOs match. Show Done lists them.",
            _ if *filter == deleted => "Nothing is deleted. A deleted TODO can be restored here.",
            _ if filter.is_narrowed() => "No TODO matches. Clear the search or the filters.",
            0 => "There are no TODOs yet. Add one, or import the ones that you have.",
            _ => "Everything is done. Show Done lists what was finished.",
        };
        let can_create = scope.may::<TodoCreate>();
        Ok(Self { list, can_create, when_empty, finished_matches, is_search })
    }

    /// What to say under the rows, if Show Done would add to a search's matches.
    pub fn finished_note(&self) -> Option<String> {
        let count = counted(self.finished_matches, "finished TODO");
        (self.finished_matches > 0).then(|| format!("Also found in {count}"))
    }

    /// Gives the selected TODO a row, if it has none and would not pass for a match.
    pub(crate) fn include(&mut self, selected: &TodoSummary) {
        if !self.is_search
            && !selected.is_gone
            && !self.list.rows.iter().any(|row| row.id == selected.id)
        {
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
