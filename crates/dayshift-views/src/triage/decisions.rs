//! Past decisions, which can be undone later.

use dayshift_api::triage::{DecisionRow, TriageDecisions, TriageUndo};
use dayshift_api::{Client, Result, comma_separated};
use jiff::Timestamp;

use crate::label::counted;
use crate::{Label, Listing, RowRange, Scope, Tone};

/// The most that the service gives in one page.
const PAGE_ROWS: u32 = 100;

/// Every move, merge, split and dismissal, newest first, wherever it was made.
#[derive(Clone, Debug)]
pub struct Decisions {
    /// The rows.
    pub list: Listing<DecisionSummary>,
    /// What to say if there are none.
    pub when_empty: &'static str,
}

/// A past decision.
#[derive(Clone, Debug)]
pub struct DecisionSummary {
    /// Its id, for [`crate::TriageCommand::Undo`].
    pub id: String,
    /// What it did, such as `Moved 2 reports from G-2 into G-1`.
    pub text: String,
    /// The group that it is chiefly about.
    pub group: String,
    /// That group's title.
    pub title: String,
    /// Who made it.
    pub by: String,
    /// When.
    pub at: Timestamp,
    /// That it is undone, or which decision must be undone first.
    pub state: Option<Label>,
    /// Whether the person may undo it now.
    pub can_undo: bool,
}

impl Decisions {
    /// What to say if there are none, for a host that needs it before they have loaded.
    pub const WHEN_EMPTY: &str = "Nothing has been decided yet. Each move, merge, split and \
        dismissal is listed here, and can be undone.";

    /// Loads the rows in `range`.
    pub fn load(client: &dyn Client, scope: &Scope, range: &RowRange) -> Result<Self> {
        let page = |limit: Option<u32>, cursor| {
            let limit = limit.map(|limit| limit.min(PAGE_ROWS));
            client.run(&TriageDecisions { limit, cursor, workspace: scope.argument() })
        };
        Ok(Self {
            list: Listing::load(range, page, |row| DecisionSummary::of(row, scope))?,
            when_empty: Self::WHEN_EMPTY,
        })
    }
}

impl DecisionSummary {
    fn of(row: DecisionRow, scope: &Scope) -> Self {
        let groups = comma_separated(&row.groups);
        let text = match (row.into, &row.reason) {
            (Some(into), _) => {
                format!("Moved {} from {groups} into {into}", counted(row.moved, "report"))
            }
            (None, Some(reason)) => format!("Dismissed {groups}: {reason}"),
            (None, None) => format!("Dismissed {groups}"),
        };
        let state = match (row.undone_at, row.undo_first) {
            (Some(_), _) => Some(Label::new("undone", Tone::Quiet)),
            (None, Some(later)) => Some(Label::new(format!("undo {later} first"), Tone::Plain)),
            (None, None) => None,
        };
        Self {
            id: row.id.to_string(),
            text,
            group: row.into.or(row.groups.first().copied()).unwrap_or_default().to_string(),
            title: row.title,
            by: row.by,
            at: row.at.timestamp(),
            can_undo: state.is_none() && scope.may::<TriageUndo>(),
            state,
        }
    }
}
