//! Who holds what, what is due, and what has happened.

use dayshift_api::work::{DayOfWork, StatusFilter, TodoList, WorkspaceActivity};
use dayshift_api::{Client, Result};

use crate::event::EventSummary;
use crate::todo::{self, TodoSummary};
use crate::{Listing, RowRange, Scope};

const DAYS_AHEAD: u32 = 7;

/// The overview. The counts of each kind are in [`Scope::workspace`].
#[derive(Clone, Debug)]
pub struct Overview {
    /// The claimed TODOs, by holder.
    pub held: Listing<TodoSummary>,
    /// Those that are past due, the longest first.
    pub overdue: Listing<TodoSummary>,
    /// Those that are due in the coming week, the soonest first.
    pub due: Listing<TodoSummary>,
    /// The latest events, newest first.
    pub activity: Vec<EventSummary>,
    /// The work opened and finished on each of the last 14 days.
    pub days: Vec<DayOfWork>,
}

impl Overview {
    /// What to say when nobody holds anything.
    pub const NONE_HELD: &str = "No agent holds a TODO.";
    /// What to say when nothing is due or overdue.
    pub const NONE_DUE: &str = "Nothing is due this week.";
    /// What to say when nothing has happened.
    pub const NO_ACTIVITY: &str =
        "Nothing has happened here yet. Add a TODO, or run `dayshift demo` to see agents at work.";

    /// Those that are overdue, and then those that are due.
    pub fn dated(&self) -> impl Iterator<Item = &TodoSummary> {
        let is_overdue = |row: &TodoSummary| self.overdue.rows.iter().any(|it| it.id == row.id);
        self.overdue.rows.iter().chain(self.due.rows.iter().filter(move |row| !is_overdue(row)))
    }

    /// Loads it.
    pub fn load(client: &dyn Client, scope: &Scope) -> Result<Self> {
        let list =
            |query: TodoList, rows| todo::list(client, scope, &query, &RowRange::first(rows));
        let claimed = TodoList { status: Some(StatusFilter::Claimed), ..TodoList::default() };
        let mut held = list(claimed, 60)?;
        held.rows.sort_by(|one, other| one.holder.cmp(&other.holder));
        let due_before = Some(format!("in {DAYS_AHEAD} days"));
        let soon = TodoList { due_after: Some("now".into()), due_before, ..TodoList::default() };
        let workspace = scope.argument();
        let activity = client.run(&WorkspaceActivity { days: None, limit: Some(40), workspace })?;
        Ok(Self {
            held,
            overdue: list(TodoList { overdue: Some(true), ..TodoList::default() }, 20)?,
            due: list(soon, 20)?,
            activity: activity.events.iter().map(EventSummary::of).collect(),
            days: activity.days,
        })
    }
}
