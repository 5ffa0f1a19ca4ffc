//! What needs a person, in all their workspaces.

mod action;
mod detail;
mod row;

use dayshift_api::work::InboxList;
use dayshift_api::{Client, Result};

pub use self::action::InboxAction;
pub use self::detail::InboxDetail;
pub use self::row::InboxRow;
use crate::{Listing, RowRange, Scope};

/// The inbox. It is the same in every workspace.
#[derive(Clone, Debug)]
pub struct Inbox {
    /// Waiting TODOs, the most urgent first, and then failed runs.
    pub list: Listing<InboxRow>,
}

impl Inbox {
    /// What to say when it is empty.
    pub const WHEN_EMPTY: &str = "Nothing needs you. Agents' questions, work to review, parked \
                                  TODOs and failed triage runs gather here, from all your workspaces.";

    /// Loads the rows in `range`.
    pub fn load(client: &dyn Client, scope: &Scope, range: &RowRange) -> Result<Self> {
        let page =
            |limit, cursor| client.run(&InboxList { limit, cursor, workspace: scope.argument() });
        Ok(Self { list: Listing::load(range, page, |item| InboxRow::of(item, scope))? })
    }

    /// Whether any row is of another workspace, so that rows should say where they are.
    pub fn spans_workspaces(&self) -> bool {
        self.list.rows.iter().any(|row| row.is_elsewhere)
    }

    /// The key of the row to go on to once `key` is dealt with: the next, or else the first.
    pub fn after(&self, key: &str) -> Option<&str> {
        let keys = self.list.rows.iter().map(|row| row.key.as_str());
        let is_other = |other: &&str| !other.eq_ignore_ascii_case(key);
        keys.clone().skip_while(is_other).chain(keys).find(is_other)
    }
}
