//! The kinds of event, each with its details.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::run_outcome::{RunResult, RunStatus};
use crate::{DecisionId, Due, GroupId, Moment, Role, TodoId};

/// Declares [`EventKind`] and [`event_type`]. Details are written in the order of their fields.
macro_rules! event_kinds {
    ($(
        $(#[$help:meta])+
        $variant:ident, $constant:ident = $name:literal $({
            $($(#[$field_help:meta])+ $field:ident: $type:ty,)+
        })?;
    )+) => {
        /// What happened, with its details.
        ///
        /// The event may be from any release, so each detail may be missing. One in a form that
        /// this release cannot read counts as missing, and is still in [`Event::details`].
        ///
        /// [`Event::details`]: super::Event::details
        #[derive(Clone, Debug, PartialEq)]
        pub enum EventKind {
            $($(#[$help])+ $variant $({ $($(#[$field_help])+ $field: $type,)+ })?,)+
            /// A type that this release does not know, by its name.
            Unknown(String),
        }

        /// The names of the kinds, as filters and JSON have them. Later releases add more.
        pub mod event_type {
            $($(#[$help])+ pub const $constant: &str = $name;)+

            /// Every type.
            pub const ALL: &[&str] = &[$($constant),+];
        }

        impl EventKind {
            /// Reads an event's `type` and `details`.
            pub fn from_parts(name: &str, details: &Map<String, Value>) -> Self {
                match name {
                    $($name => Self::$variant $({
                        $($field: Detail::read(stringify!($field), details),)+
                    })?,)+
                    _ => Self::Unknown(name.to_owned()),
                }
            }

            /// Its `type`, such as `todo.claimed`.
            pub fn name(&self) -> &str {
                match self {
                    $(Self::$variant { .. } => $name,)+
                    Self::Unknown(name) => name,
                }
            }

            /// Its `details`, less those that it does not have.
            pub fn into_details(self) -> Map<String, Value> {
                let mut details = Map::new();
                match self {
                    $(Self::$variant $({ $($field),+ })? => {
                        $($($field.write(stringify!($field), &mut details);)+)?
                    })+
                    Self::Unknown(_) => {}
                }
                details
            }
        }
    };
}

event_kinds! {
    /// A TODO was made.
    TodoCreated, TODO_CREATED = "todo.created" {
        /// Where it was imported from.
        source: Option<String>,
        /// The TODO whose next occurrence it is.
        repeats: Option<TodoId>,
    };
    /// A TODO's fields changed.
    TodoUpdated, TODO_UPDATED = "todo.updated" {
        /// Each field's old and new value.
        changes: Vec<Change>,
        /// `import`, if an import or its undoing changed its links.
        linked_by: Option<String>,
    };
    /// A comment was added.
    TodoCommented, TODO_COMMENTED = "todo.commented" {
        /// How it starts.
        comment: Option<String>,
    };
    /// An agent took it.
    TodoClaimed, TODO_CLAIMED = "todo.claimed" {
        /// When the lease lapses.
        until: Option<Moment>,
    };
    /// Its holder extended the lease.
    TodoRenewed, TODO_RENEWED = "todo.renewed" {
        /// When the lease lapses now.
        until: Option<Moment>,
    };
    /// Its holder gave it back.
    TodoReleased, TODO_RELEASED = "todo.released";
    /// It was taken away from its holder.
    TodoRevoked, TODO_REVOKED = "todo.revoked";
    /// Its holder's lease ran out.
    TodoLeaseExpired, TODO_LEASE_EXPIRED = "todo.lease_expired";
    /// It was done.
    TodoCompleted, TODO_COMPLETED = "todo.completed" {
        /// What was done.
        summary: Option<String>,
    };
    /// A question about it waits for a person.
    TodoAsked, TODO_ASKED = "todo.asked" {
        /// How the question starts.
        question: Option<String>,
    };
    /// Its question was answered.
    TodoAnswered, TODO_ANSWERED = "todo.answered" {
        /// How the answer starts.
        answer: Option<String>,
    };
    /// Its work waits for a person's review.
    TodoSubmitted, TODO_SUBMITTED = "todo.submitted" {
        /// What was done.
        summary: Option<String>,
    };
    /// Its work was approved. Its completion follows.
    TodoApproved, TODO_APPROVED = "todo.approved";
    /// Its work was rejected, and is to be done again.
    TodoRejected, TODO_REJECTED = "todo.rejected" {
        /// How the reason starts.
        reason: Option<String>,
    };
    /// It is not handed out until a person resumes it.
    TodoParked, TODO_PARKED = "todo.parked" {
        /// How the reason starts.
        reason: Option<String>,
        /// How many attempts failed, if that is what parked it.
        failures: Option<u32>,
    };
    /// It is no longer parked.
    TodoResumed, TODO_RESUMED = "todo.resumed";
    /// It was cancelled.
    TodoCancelled, TODO_CANCELLED = "todo.cancelled" {
        /// How the reason starts for which it waited for a person until then, if it did.
        held: Option<String>,
    };
    /// A finished one is open again.
    TodoReopened, TODO_REOPENED = "todo.reopened";
    /// The last TODO that it waited for is out of the way, or its start has come.
    TodoUnblocked, TODO_UNBLOCKED = "todo.unblocked" {
        /// That TODO, unless it was a link that went or the start that came.
        by: Option<TodoId>,
    };
    /// Its due date passed.
    TodoOverdue, TODO_OVERDUE = "todo.overdue" {
        /// That date.
        due: Option<Due>,
    };
    /// It was deleted.
    TodoDeleted, TODO_DELETED = "todo.deleted";
    /// It was restored.
    TodoRestored, TODO_RESTORED = "todo.restored";
    /// It left for, or came from, another workspace.
    TodoMoved, TODO_MOVED = "todo.moved" {
        /// What it was, such as `T-3 in website`, if it came.
        from: Option<String>,
        /// What it is now, if it left.
        to: Option<String>,
    };
    /// A requirement was made.
    RequirementCreated, REQUIREMENT_CREATED = "requirement.created";
    /// A requirement's fields changed.
    RequirementUpdated, REQUIREMENT_UPDATED = "requirement.updated" {
        /// Each field's old and new value.
        changes: Vec<Change>,
    };
    /// It was linked to other requirements.
    RequirementLinked, REQUIREMENT_LINKED = "requirement.linked" {
        /// Their ids. A list that was cut short ends with `…`.
        links: Option<Vec<String>>,
    };
    /// Its links to other requirements were removed.
    RequirementUnlinked, REQUIREMENT_UNLINKED = "requirement.unlinked" {
        /// Their ids. A list that was cut short ends with `…`.
        links: Option<Vec<String>>,
    };
    /// It was deleted.
    RequirementDeleted, REQUIREMENT_DELETED = "requirement.deleted";
    /// It was restored.
    RequirementRestored, REQUIREMENT_RESTORED = "requirement.restored";
    /// A report was filed.
    TriageReported, TRIAGE_REPORTED = "triage.reported" {
        /// The group that it is in.
        group: Option<GroupId>,
        /// Whether that group was there before.
        merged: Option<bool>,
    };
    /// A report on a TODO that was done reopened it.
    TriageRegression, TRIAGE_REGRESSION = "triage.regression" {
        /// The TODO's group.
        group: Option<GroupId>,
    };
    /// Someone moved reports into a group.
    TriageGrouped, TRIAGE_GROUPED = "triage.grouped" {
        /// What takes it back.
        decision: Option<DecisionId>,
        /// How many reports moved.
        moved: Option<u64>,
        /// The ids of the groups that they left. A list that was cut short ends with `…`.
        from: Option<Vec<String>>,
    };
    /// Someone dismissed a group.
    TriageDismissed, TRIAGE_DISMISSED = "triage.dismissed" {
        /// What takes it back.
        decision: Option<DecisionId>,
        /// Why.
        reason: Option<String>,
    };
    /// A decision about a group was undone.
    TriageUndone, TRIAGE_UNDONE = "triage.undone" {
        /// That decision.
        decision: Option<DecisionId>,
    };
    /// A run started.
    TriageRunStarted, TRIAGE_RUN_STARTED = "triage.run_started" {
        /// Its group.
        group: Option<GroupId>,
    };
    /// A run finished, or was cancelled.
    TriageRunEnded, TRIAGE_RUN_ENDED = "triage.run_ended" {
        /// Its group.
        group: Option<GroupId>,
        /// Which of the two.
        status: Option<RunStatus>,
        /// What it decided.
        result: Option<RunResult>,
        /// The TODO that it made.
        todo: Option<TodoId>,
        /// Why it decided so, or was cancelled.
        reason: Option<String>,
    };
    /// A run failed.
    TriageRunFailed, TRIAGE_RUN_FAILED = "triage.run_failed" {
        /// Its group.
        group: Option<GroupId>,
        /// That it failed.
        status: Option<RunStatus>,
        /// Why.
        reason: Option<String>,
    };
    /// The deadlines or the quiet period changed.
    TriageConfigured, TRIAGE_CONFIGURED = "triage.configured" {
        /// Each setting's old and new value.
        changes: Vec<Change>,
    };
    /// The workspace's settings changed.
    WorkspaceUpdated, WORKSPACE_UPDATED = "workspace.updated" {
        /// Each setting's old and new value. `clock` says that the clock was set back.
        changes: Vec<Change>,
        /// The repository that uses it from now on.
        linked: Option<String>,
    };
    /// The workspace was deleted.
    WorkspaceDeleted, WORKSPACE_DELETED = "workspace.deleted";
    /// The workspace was restored.
    WorkspaceRestored, WORKSPACE_RESTORED = "workspace.restored";
    /// Someone paused the crew, so that no run starts an agent.
    CrewPaused, CREW_PAUSED = "crew.paused" {
        /// Why.
        reason: Option<String>,
    };
    /// Someone resumed the crew.
    CrewResumed, CREW_RESUMED = "crew.resumed";
    /// Someone cleared a usage limit.
    CrewLimitCleared, CREW_LIMIT_CLEARED = "crew.limit_cleared" {
        /// The agent that was at it.
        of: Option<String>,
    };
    /// An import is whole. Its subject is its id, and its title its file's name.
    ImportMade, IMPORT_MADE = "import.made" {
        /// The cursor after which its own events begin.
        after: Option<String>,
        /// How many TODOs it added.
        todos: Option<u64>,
        /// How many requirements it added.
        requirements: Option<u64>,
        /// How many links it added.
        links: Option<u64>,
    };
    /// An import was taken back.
    ImportUndone, IMPORT_UNDONE = "import.undone";
    /// Someone was given a role.
    MemberSet, MEMBER_SET = "member.set" {
        /// That role.
        role: Option<Role>,
        /// The one that they had.
        from: Option<Role>,
    };
    /// Someone's role was taken away.
    MemberRemoved, MEMBER_REMOVED = "member.removed" {
        /// That role.
        from: Option<Role>,
    };
    /// An API token was made.
    TokenCreated, TOKEN_CREATED = "token.created" {
        /// What it may do.
        role: Option<Role>,
        /// When it stops working.
        expires: Option<Due>,
    };
    /// An API token was revoked.
    TokenRevoked, TOKEN_REVOKED = "token.revoked" {
        /// Who made it, if it went along with their access.
        maker: Option<String>,
    };
}

/// One field's old and new value. It is the detail of that field's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The field's name.
    pub field: String,
    /// What it was, or null.
    pub from: Value,
    /// What it is now, or null.
    pub to: Value,
}

impl Change {
    /// That `field` went from one value to another.
    pub fn new(field: &str, from: impl Serialize, to: impl Serialize) -> Self {
        Self { field: field.to_owned(), from: json!(from), to: json!(to) }
    }

    /// The fields of the object `after` that differ in `before`.
    pub fn between(before: &Value, after: &Value) -> Vec<Self> {
        let fields = after.as_object().into_iter().flatten();
        let differing = fields.filter(|(field, to)| before[field] != **to);
        differing.map(|(field, to)| Self::new(field, &before[field], to)).collect()
    }
}

/// A field of an [`EventKind`], as it is kept among an event's details.
trait Detail {
    fn read(name: &str, details: &Map<String, Value>) -> Self;
    fn write(self, name: &str, details: &mut Map<String, Value>);
}

impl<T: Serialize + DeserializeOwned> Detail for Option<T> {
    fn read(name: &str, details: &Map<String, Value>) -> Self {
        T::deserialize(details.get(name)?).ok()
    }

    fn write(self, name: &str, details: &mut Map<String, Value>) {
        if let Some(value) = self {
            details.insert(name.to_owned(), json!(value));
        }
    }
}

impl Detail for Vec<Change> {
    fn read(_: &str, details: &Map<String, Value>) -> Self {
        let change = |(field, detail): (&String, &Value)| {
            Some(Change::new(field, detail.get("from")?, detail.get("to")?))
        };
        details.iter().filter_map(change).collect()
    }

    fn write(self, _: &str, details: &mut Map<String, Value>) {
        for change in self {
            details.insert(change.field, json!({"from": change.from, "to": change.to}));
        }
    }
}
