//! TODOs in columns, by how far they have come.

use dayshift_api::{Client, Result};

use super::{Action, TodoSummary, list};
use crate::{Listing, RowRange, Scope, StateFilter, TodoFilter};

/// Four full columns of these keep the page under 150 KB.
const ROWS: u32 = 15;

/// The board.
#[derive(Clone, Debug)]
pub struct Board {
    /// Waiting, ready, claimed and done.
    pub columns: Vec<Column>,
}

/// The top of one column.
#[derive(Clone, Debug)]
pub struct Column {
    /// What it holds.
    pub kind: StateFilter,
    /// Its first cards, and how many it has.
    pub cards: Listing<TodoSummary>,
    /// The list that shows them all.
    pub filter: TodoFilter,
}

impl Board {
    /// Loads the TODOs that pass `filter`, whatever it says about kinds and Show Done.
    pub fn load(client: &dyn Client, scope: &Scope, filter: &TodoFilter) -> Result<Self> {
        let column = |kind| {
            let filter = TodoFilter { only: Some(kind), ..filter.clone() };
            let cards = list(client, scope, &filter.query(), &RowRange::first(ROWS))?;
            Ok(Column { kind, cards, filter })
        };
        let kinds =
            [StateFilter::Blocked, StateFilter::Ready, StateFilter::Claimed, StateFilter::Done];
        Ok(Self { columns: kinds.into_iter().map(column).collect::<Result<_>>()? })
    }

    /// The columns that a card may be moved to, each with what that does. Only an agent claims.
    pub fn moves(card: &TodoSummary) -> Vec<(StateFilter, Action)> {
        let moves = [
            (StateFilter::Blocked, Action::Park),
            (StateFilter::Ready, Action::Resume),
            (StateFilter::Ready, Action::Revoke),
            (StateFilter::Ready, Action::Reopen),
            (StateFilter::Done, Action::Complete),
        ];
        let leaves_its_column = |to| to != StateFilter::Blocked || card.waiting.is_none();
        let is_allowed = |(to, action): &_| card.allows(*action) && leaves_its_column(*to);
        moves.into_iter().filter(is_allowed).collect()
    }
}
