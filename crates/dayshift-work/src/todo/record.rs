//! A TODO as it is stored.

use dayshift_api::TodoId;
use dayshift_api::work::{Priority, Status, Step};
use dayshift_store::{AsJson, Columns, Mapping, Param, Row, ToRow, params, record, search};
use jiff::Timestamp;

use super::repeat::Schedule;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

/// The columns that a [`Record`] reads.
pub(crate) static COLUMNS: Columns = Columns::of::<Record>();

record! {
    /// A row of `todos`. The migration explains the columns.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub(crate) struct Record {
        pub(crate) number: i64,
        pub(crate) blockers: i64,
        pub(crate) status: Status,
        pub(crate) priority: Priority,
        pub(crate) title: String,
        #[column(AsJson)]
        pub(crate) labels: Vec<String>,
        pub(crate) parent: Option<i64>,
        pub(crate) assignee: Option<String>,
        #[column(DueColumns)]
        pub(crate) due: Option<StoredDue>,
        pub(crate) alarm: Option<Timestamp>,
        pub(crate) holder: Option<String>,
        pub(crate) lease: Option<String>,
        /// Set only while it is claimed.
        pub(crate) lease_expires: Option<Timestamp>,
        pub(crate) version: i64,
        pub(crate) created_at: Timestamp,
        pub(crate) created_by: String,
        pub(crate) updated_at: Timestamp,
        pub(crate) finished_at: Option<Timestamp>,
        pub(crate) deleted_at: Option<Timestamp>,
        pub(crate) successor: Option<i64>,
        pub(crate) moved_to: Option<String>,
        pub(crate) source: Option<String>,
        #[column(AsJson)]
        pub(crate) schedule: Option<Schedule>,
        #[column(AsJson)]
        pub(crate) requirements: Vec<String>,
        #[column(AsJson)]
        pub(crate) checklist: Vec<Step>,
        pub(crate) summary: Option<String>,
        pub(crate) body: String,
        /// The identity that took `lease`, if it had signed in.
        pub(crate) lease_owner: Option<String>,
    }
}

/// A due date is two columns.
struct DueColumns;

impl Mapping<Option<StoredDue>> for DueColumns {
    fn columns(&self, _: &'static str) -> Vec<&'static str> {
        vec!["due", "due_all_day"]
    }

    fn read(&self, row: &mut Row) -> Option<StoredDue> {
        let at: Option<Timestamp> = row.take();
        let all_day = row.take();
        Some(StoredDue { at: at?, all_day })
    }

    fn write<'a>(&self, due: &'a Option<StoredDue>, values: &mut Vec<Param<'a>>) {
        let at = due.map(|due| due.at);
        let all_day = due.is_some_and(|due| due.all_day);
        values.extend(params![at, all_day].map(Param::into_owned));
    }
}

impl Record {
    /// The values of the columns `workspace, lane, place` and then of [`COLUMNS`].
    pub(super) fn row(&self, workspace: i64) -> Vec<Param<'_>> {
        self.values_after(&params![workspace, self.lane().name(), self.sort_key()])
    }

    /// An open TODO that the caller is making now. Take its `number` with `Work::take_numbers`.
    pub(crate) fn new(work: &Work<'_>, number: i64, title: String) -> Self {
        Self {
            number,
            title,
            version: 1,
            created_at: work.now,
            created_by: work.actor.clone(),
            updated_at: work.now,
            ..Self::default()
        }
    }

    pub(crate) fn id(&self) -> TodoId {
        TodoId::new(self.number)
    }

    /// Whether it is still to be done, and so blocks those that depend on it.
    pub(crate) fn is_pending(&self) -> bool {
        !self.status.is_finished() && self.deleted_at.is_none()
    }

    pub(super) fn is_overdue(&self, now: Timestamp) -> bool {
        self.is_pending() && self.due.is_some_and(|due| due.at < now)
    }

    pub(super) fn lane(&self) -> Lane {
        match self.status {
            _ if self.deleted_at.is_some() => Lane::Deleted,
            Status::Open if self.blockers > 0 => Lane::Blocked,
            Status::Open => Lane::Ready,
            Status::Claimed => Lane::Claimed,
            Status::Done => Lane::Done,
            Status::Cancelled => Lane::Cancelled,
        }
    }

    /// Text that sorts as lists do: pending TODOs as claims take them, then others, latest first.
    pub(super) fn sort_key(&self) -> String {
        // Thirteen hexadecimal digits hold every instant, counted from before the earliest.
        const NEVER: i64 = (1 << 52) - 1;
        let count = |moment: Timestamp| moment.as_millisecond() + (1 << 50);
        if self.is_pending() {
            let due = self.due.map_or(NEVER, |due| count(due.at));
            let rank = self.priority as u8;
            let made = count(self.created_at);
            format!("{rank}{due:013x}{made:013x}{:08x}", self.number)
        } else {
            let ended = self.deleted_at.or(self.finished_at).unwrap_or(self.created_at);
            format!("9{:013x}{:08x}", NEVER - count(ended), search::NUMBERS - 1 - self.number)
        }
    }
}

/// The part of the queue that a TODO is in. Each has its own range of the indexes, and its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Ready,
    Blocked,
    Claimed,
    Done,
    Cancelled,
    Deleted,
}

impl Lane {
    pub(super) const ALL: [Self; 6] =
        [Self::Ready, Self::Blocked, Self::Claimed, Self::Done, Self::Cancelled, Self::Deleted];

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Blocked => "blocked",
            Self::Claimed => "claimed",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
            Self::Deleted => "deleted",
        }
    }

    pub(super) const fn is_pending(self) -> bool {
        matches!(self, Self::Ready | Self::Blocked | Self::Claimed)
    }

    /// Its shelf of the word index. The pending lanes share one, so a claim rewrites no words.
    pub(super) const fn shelf(self) -> i64 {
        match self {
            Self::Ready | Self::Blocked | Self::Claimed => 3,
            Self::Done => 2,
            Self::Cancelled => 1,
            Self::Deleted => 0,
        }
    }

    /// The name of its kept count, or that of one label in it.
    pub(super) fn counter(self, label: Option<&str>) -> String {
        match label {
            Some(label) => format!("todos {} labelled {label}", self.name()),
            None => format!("todos {}", self.name()),
        }
    }
}
