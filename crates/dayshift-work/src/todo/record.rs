//! A TODO as it is stored.

use std::collections::BTreeSet;

use std::sync::LazyLock;

use dayshift_api::TodoId;
use dayshift_api::work::{Priority, Question, Status, Step, Waiting};
use dayshift_store::{
    AsJson, Columns, Flatten, Mapping, Param, Row, ToRow, params, record, search,
};
use jiff::Timestamp;

use super::lane::Lane;
use super::repeat::Schedule;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

/// The columns that a [`Record`] reads.
pub(crate) static COLUMNS: Columns = Columns::of::<Record>();

/// The same of a table called `found`, less the long texts.
pub(super) fn columns_without_texts() -> &'static str {
    static LIST: LazyLock<String> = LazyLock::new(|| COLUMNS.map(unless_long));
    &LIST
}

/// Those less the texts that only people read, since a whole workspace may be held at once.
pub(super) fn columns_for_readiness() -> &'static str {
    static LIST: LazyLock<String> = LazyLock::new(|| {
        COLUMNS.map(|name| match name {
            "title" | "created_by" => "''".to_owned(),
            "source" => "NULL".to_owned(),
            _ => unless_long(name),
        })
    });
    &LIST
}

fn unless_long(name: &str) -> String {
    match name {
        "checklist" | "summary" => "NULL".to_owned(),
        "body" => "''".to_owned(),
        _ => format!("found.{name}"),
    }
}

/// How [`Derived::aside`] starts if a claim passed it over for its paths.
pub(super) const BEHIND_PATH: char = '/';

/// [`Derived::aside`] for work that is approved and has yet to land.
pub(crate) const TO_LAND: &str = "!";

/// [`Derived::aside`] for what is assigned to `agent`.
pub(super) fn reserved_for(agent: &str) -> String {
    format!("@{}", agent.to_lowercase())
}

/// Thirteen hexadecimal digits hold every instant, counted from before the earliest.
const NEVER: i64 = (1 << 52) - 1;

fn count_of(moment: Timestamp) -> i64 {
    moment.as_millisecond() + (1 << 50)
}

record! {
    /// A row of `todos`. The migration explains the columns.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub(crate) struct Record {
        pub(crate) number: i64,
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
        pub(crate) schedule: Option<Box<Schedule>>,
        #[column(AsJson)]
        pub(crate) requirements: Vec<String>,
        #[column(AsJson)]
        pub(crate) checklist: Vec<Step>,
        pub(crate) summary: Option<String>,
        pub(crate) body: String,
        /// The identity that took `lease`, if it had signed in.
        pub(crate) lease_owner: Option<String>,
        pub(crate) lease_connection: Option<String>,
        pub(crate) lease_seconds: Option<u32>,
        pub(crate) not_before: Option<Timestamp>,
        pub(crate) wakes: Option<Timestamp>,
        pub(crate) start_is_implied: bool,
        #[column(AsJson)]
        pub(crate) paths: Vec<String>,
        #[column(AsJson)]
        pub(crate) question: Option<Box<Question>>,
        pub(crate) in_review: bool,
        pub(crate) unlanded: bool,
        pub(crate) parked: Option<String>,
        pub(crate) attempts: u32,
        pub(crate) failures: u32,
        pub(crate) failed_at: Option<Timestamp>,
        #[column(Flatten)]
        pub(crate) derived: Derived,
    }
}

record! {
    /// What follows from other TODOs. Saving keeps it right, and no operation sets it.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub(crate) struct Derived {
        /// How many unfinished TODOs it depends on.
        pub(crate) blockers: i64,
        /// How many of those its subtasks do not wait for, since those wait for its subtasks.
        pub(crate) looping_blockers: i64,
        /// How many subtasks it has, deleted ones too.
        pub(crate) subtasks: i64,
        /// How many of those it waits for.
        pub(crate) open_subtasks: i64,
        /// Whether its parent holds its subtasks back.
        pub(crate) held_by_parent: bool,
        /// Whether its parent does not wait for it, since it waits for its parent.
        pub(crate) follows_parent: bool,
        /// The urgency of what waits for it, if that is more than its own.
        pub(crate) inherited_urgency: Option<i64>,
        /// The urgency of the subtasks that it holds back.
        pub(crate) subtasks_urgency: Option<i64>,
        /// If it is ready, but not for every claim: its group, which `next.rs` explains.
        pub(crate) aside: Option<String>,
    }
}

impl Derived {
    pub(super) fn add_blockers(&mut self, change: i64, loops: bool) {
        self.blockers += change;
        self.looping_blockers += change * i64::from(loops);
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

    /// Its labels as they are compared.
    pub(super) fn label_keys(&self) -> BTreeSet<String> {
        self.labels.iter().map(|label| label.to_lowercase()).collect()
    }

    /// Whether it is still to be done, and so blocks those that depend on it.
    pub(crate) fn is_pending(&self) -> bool {
        !self.status.is_finished() && self.deleted_at.is_none()
    }

    pub(super) fn is_overdue(&self, now: Timestamp) -> bool {
        self.is_pending() && self.due.is_some_and(|due| due.at < now)
    }

    /// Sets when it may start.
    pub(crate) fn set_start(&mut self, work: &Work<'_>, start: Option<Timestamp>) {
        self.not_before = start;
        self.wakes = start.filter(|start| *start > work.now);
    }

    /// What it waits for, if it is open.
    pub(crate) fn waiting(&self) -> Option<Waiting> {
        if self.status != Status::Open || self.deleted_at.is_some() {
            return None;
        }
        let reasons = [
            (Waiting::Question, self.question.is_some()),
            (Waiting::Review, self.in_review),
            (Waiting::Parked, self.parked.is_some()),
            (Waiting::Parent, self.derived.held_by_parent),
            (Waiting::Dependencies, self.derived.blockers > 0),
            (Waiting::Subtasks, self.derived.open_subtasks > 0),
            (Waiting::Start, self.wakes.is_some()),
        ];
        reasons.into_iter().find(|(_, applies)| *applies).map(|(reason, _)| reason)
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.status == Status::Open && self.deleted_at.is_none() && self.waiting().is_none()
    }

    pub(crate) fn needs_a_person(&self) -> bool {
        self.question.is_some() || self.in_review || self.parked.is_some()
    }

    /// Whether its subtasks wait for it.
    pub(super) fn holds_subtasks(&self) -> bool {
        let derived = &self.derived;
        let is_blocked = derived.blockers > derived.looping_blockers;
        let waits = self.needs_a_person() || self.wakes.is_some() || is_blocked;
        match self.status {
            _ if self.deleted_at.is_some() => false,
            Status::Cancelled => true,
            Status::Done => derived.held_by_parent,
            Status::Open | Status::Claimed => derived.held_by_parent || waits,
        }
    }

    /// Whether its parent, if it has one, waits for it.
    pub(super) fn holds_up_parent(&self) -> bool {
        self.is_pending() && !self.derived.follows_parent
    }

    /// Its priority and then its due date, as one number. The lower is the more urgent.
    pub(super) fn own_urgency(&self) -> i64 {
        (self.priority as i64) << 52 | self.due.map_or(NEVER, |due| count_of(due.at))
    }

    /// That, or what it has inherited.
    pub(super) fn urgency(&self) -> i64 {
        self.own_urgency().min(self.derived.inherited_urgency.unwrap_or(i64::MAX))
    }

    /// Sets it aside for landing or for its assignee, but only while it is ready.
    pub(super) fn update_aside(&mut self) {
        let behind_path = self.derived.aside.take().filter(|it| it.starts_with(BEHIND_PATH));
        if self.is_ready() && self.unlanded {
            self.derived.aside = Some(TO_LAND.to_owned());
        } else if self.is_ready() {
            self.derived.aside = self.assignee.as_deref().map(reserved_for).or(behind_path);
        }
    }

    pub(crate) fn lane(&self) -> Lane {
        match (self.status, self.waiting()) {
            _ if self.deleted_at.is_some() => Lane::Deleted,
            (Status::Open, Some(waiting)) if waiting.needs_a_person() => Lane::Held,
            (Status::Open, Some(_)) => Lane::Blocked,
            (Status::Open, None) if self.derived.aside.is_some() => Lane::Aside,
            (Status::Open, None) => Lane::Ready,
            (Status::Claimed, _) => Lane::Claimed,
            (Status::Done, _) => Lane::Done,
            (Status::Cancelled, _) => Lane::Cancelled,
        }
    }

    /// No TODO that was finished at `moment` or later has a sort key after this.
    pub(crate) fn last_place_finished_at(moment: Timestamp) -> String {
        format!("9{:013x}ffffffff", NEVER - count_of(moment))
    }

    /// Text that sorts as lists do: pending TODOs as claims take them, then others, latest first.
    ///
    /// A pending TODO's starts with the priority that it has inherited, and has its own as the 15th
    /// sign, so that subtasks of one urgent epic keep their order.
    pub(super) fn sort_key(&self) -> String {
        if self.is_pending() {
            let made = count_of(self.created_at);
            format!(
                "{:014x}{:014x}{made:013x}{:08x}",
                self.urgency(),
                self.own_urgency(),
                self.number
            )
        } else {
            let ended = self.deleted_at.or(self.finished_at).unwrap_or(self.created_at);
            format!("9{:013x}{:08x}", NEVER - count_of(ended), search::NUMBERS - 1 - self.number)
        }
    }
}
