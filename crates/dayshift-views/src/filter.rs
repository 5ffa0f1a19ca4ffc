//! What narrows each list.

use dayshift_api::requirement::{Gap, Kind};
use dayshift_api::triage::Section;
use dayshift_api::work::{OutputKind, Priority, StatusFilter, TodoList};

use crate::scope::non_blank;

/// Which night is shown, and what of the selected attempt.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CrewFilter {
    /// The day on which the night began, as YYYY-MM-DD. With none, it is last night.
    pub night: Option<String>,
    /// Which of the attempt's outputs.
    pub output: OutputKind,
    /// The offset at which the part of its log ends. With none, it follows the end.
    pub before: Option<u32>,
}

/// Which TODOs to list. The default is all that are open or claimed, with Show Done off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TodoFilter {
    /// Whether finished ones follow the others.
    pub show_done: bool,
    /// Words to find.
    pub search: String,
    /// One kind alone.
    pub only: Option<StateFilter>,
    /// One priority alone.
    pub priority: Option<Priority>,
    /// A label that they must have.
    pub label: String,
    /// Their holder or assignee.
    pub agent: String,
    /// The id that they are subtasks of.
    pub parent: String,
}

/// A kind of TODO to list alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFilter {
    /// Those that can be claimed now.
    Ready,
    /// Those that wait for anything.
    Blocked,
    /// Those that an agent holds.
    Claimed,
    /// Those that are past due.
    Overdue,
    /// Those that were completed.
    Done,
    /// Those that were cancelled.
    Cancelled,
    /// Those that were deleted or moved away.
    Deleted,
}

impl StateFilter {
    /// In the order offered.
    pub const ALL: [Self; 7] = [
        Self::Ready,
        Self::Blocked,
        Self::Claimed,
        Self::Overdue,
        Self::Done,
        Self::Cancelled,
        Self::Deleted,
    ];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Blocked => "blocked",
            Self::Claimed => "claimed",
            Self::Overdue => "overdue",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
            Self::Deleted => "deleted",
        }
    }

    /// What people call it, in lower case.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Blocked => "waiting",
            _ => self.name(),
        }
    }
}

impl TodoFilter {
    /// Whether anything narrows the list. Show Done only widens it.
    pub fn is_narrowed(&self) -> bool {
        *self != Self { show_done: self.show_done, ..Self::default() }
    }

    pub(crate) fn query(&self) -> TodoList {
        let status = match self.only {
            Some(StateFilter::Blocked) => Some(StatusFilter::Blocked),
            Some(StateFilter::Claimed) => Some(StatusFilter::Claimed),
            Some(StateFilter::Done) => Some(StatusFilter::Done),
            Some(StateFilter::Cancelled) => Some(StatusFilter::Cancelled),
            Some(StateFilter::Deleted) => Some(StatusFilter::Deleted),
            _ => self.show_done.then_some(StatusFilter::All),
        };
        TodoList {
            status,
            ready: (self.only == Some(StateFilter::Ready)).then_some(true),
            overdue: (self.only == Some(StateFilter::Overdue)).then_some(true),
            query: non_blank(&self.search),
            label: non_blank(&self.label),
            agent: non_blank(&self.agent),
            parent: non_blank(&self.parent),
            priority: self.priority,
            ..TodoList::default()
        }
    }
}

/// Which list has the window, and how much the queues hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TriageFilter {
    /// The list that [`crate::Location::range`] applies to.
    pub section: Section,
    /// Whether the queues also hold reports and groups that no longer wait.
    pub show_all: bool,
    /// Words or an id to find, whatever the state. A group's id finds all its reports and runs.
    pub search: String,
}

impl Default for TriageFilter {
    fn default() -> Self {
        Self { section: Section::Reports, show_all: false, search: String::new() }
    }
}

impl TriageFilter {
    /// Whether the queues hold only what has yet to be run.
    pub fn is_queue_only(&self) -> bool {
        !self.show_all && self.search.trim().is_empty()
    }
}

/// Which requirements to list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RequirementFilter {
    /// One kind alone.
    pub kind: Option<Kind>,
    /// Only those with this gap.
    pub gap: Option<Gap>,
    /// Whether to list the deleted ones instead.
    pub deleted: bool,
    /// Words to find.
    pub search: String,
}
