//! TODOs in columns, by how far they have come.

use dayshift_api::{Client, Result};

use super::{Only, TodoFilter, TodoLine, list};
use crate::{Listing, Scope, Window};

const ROWS: u32 = 25;

/// The board.
#[derive(Clone, Debug)]
pub struct Board {
    /// Blocked, ready, claimed and done.
    pub columns: Vec<Column>,
}

/// The top of one column.
#[derive(Clone, Debug)]
pub struct Column {
    /// What it holds.
    pub kind: Only,
    /// Its first cards, and how many it has.
    pub cards: Listing<TodoLine>,
    /// The list that shows them all.
    pub filter: TodoFilter,
}

impl Board {
    /// Loads the TODOs that pass `filter`, whatever it says about kinds and Show Done.
    pub fn load(client: &dyn Client, scope: &Scope, filter: &TodoFilter) -> Result<Self> {
        let column = |kind| {
            let filter = TodoFilter { only: Some(kind), ..filter.clone() };
            let cards = list(client, scope, &filter.query(), &Window::first(ROWS))?;
            Ok(Column { kind, cards, filter })
        };
        let kinds = [Only::Blocked, Only::Ready, Only::Claimed, Only::Done];
        Ok(Self { columns: kinds.into_iter().map(column).collect::<Result<_>>()? })
    }
}
