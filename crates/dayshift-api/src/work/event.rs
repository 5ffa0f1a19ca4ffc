//! What has happened in a workspace.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Moment, Operation, Spec, Toolset};

/// The values of [`Event::kind`]. Later releases add more.
pub mod event_type {
    macro_rules! event_types {
        ($($(#[$help:meta])+ $name:ident = $text:literal;)+) => {
            $($(#[$help])+ pub const $name: &str = $text;)+

            /// Every type.
            pub const ALL: &[&str] = &[$($name),+];
        };
    }

    event_types! {
        /// A TODO was made.
        TODO_CREATED = "todo.created";
        /// Fields changed. The details hold each one's `from` and `to`.
        TODO_UPDATED = "todo.updated";
        /// A comment was added.
        TODO_COMMENTED = "todo.commented";
        /// An agent took it.
        TODO_CLAIMED = "todo.claimed";
        /// Its holder extended the lease.
        TODO_RENEWED = "todo.renewed";
        /// Its holder gave it back.
        TODO_RELEASED = "todo.released";
        /// It was taken away from its holder.
        TODO_REVOKED = "todo.revoked";
        /// Its holder's lease ran out.
        TODO_LEASE_EXPIRED = "todo.lease_expired";
        /// It was done.
        TODO_COMPLETED = "todo.completed";
        /// It was cancelled.
        TODO_CANCELLED = "todo.cancelled";
        /// A finished one is open again.
        TODO_REOPENED = "todo.reopened";
        /// The last TODO that it waited for is out of the way.
        TODO_UNBLOCKED = "todo.unblocked";
        /// Its due date passed.
        TODO_OVERDUE = "todo.overdue";
        /// It was deleted.
        TODO_DELETED = "todo.deleted";
        /// It was restored.
        TODO_RESTORED = "todo.restored";
        /// It left for, or came from, another workspace.
        TODO_MOVED = "todo.moved";
        /// A requirement was made.
        REQUIREMENT_CREATED = "requirement.created";
        /// Its fields changed. The details hold each one's `from` and `to`.
        REQUIREMENT_UPDATED = "requirement.updated";
        /// It was linked to the requirements in the detail `links`.
        REQUIREMENT_LINKED = "requirement.linked";
        /// Its links to the requirements in the detail `links` were removed.
        REQUIREMENT_UNLINKED = "requirement.unlinked";
        /// It was deleted.
        REQUIREMENT_DELETED = "requirement.deleted";
        /// It was restored.
        REQUIREMENT_RESTORED = "requirement.restored";
        /// A report was filed. The details hold its `group`.
        TRIAGE_REPORTED = "triage.reported";
        /// A report on a TODO that was done reopened it.
        TRIAGE_REGRESSION = "triage.regression";
        /// Someone moved reports into a group.
        TRIAGE_GROUPED = "triage.grouped";
        /// Someone dismissed a group.
        TRIAGE_DISMISSED = "triage.dismissed";
        /// A decision about a group was undone.
        TRIAGE_UNDONE = "triage.undone";
        /// A run started.
        TRIAGE_RUN_STARTED = "triage.run_started";
        /// A run finished, or was cancelled. The details hold its `status`, `result` and `todo`.
        TRIAGE_RUN_ENDED = "triage.run_ended";
        /// A run failed. The details hold the `reason`.
        TRIAGE_RUN_FAILED = "triage.run_failed";
        /// The deadlines or the quiet period changed.
        TRIAGE_CONFIGURED = "triage.configured";
        /// The workspace's settings changed.
        WORKSPACE_UPDATED = "workspace.updated";
        /// Someone was given the detail `role`, in place of `from` if they had one.
        MEMBER_SET = "member.set";
        /// Someone's role was taken away.
        MEMBER_REMOVED = "member.removed";
        /// An API token was made. The details hold its `role`, and when it `expires`.
        TOKEN_CREATED = "token.created";
        /// An API token was revoked.
        TOKEN_REVOKED = "token.revoked";
    }
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// Its number in the workspace. Pass it as `after` to resume from here.
    pub cursor: String,
    /// What happened, such as `todo.claimed`.
    #[serde(rename = "type")]
    pub kind: String,
    /// When.
    pub at: Moment,
    /// The id of what it happened to. A TODO's own history leaves it out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
    /// That item's title at the time. A TODO's own history leaves it out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The caller who did it, or `dayshift` for what time did.
    pub actor: String,
    /// The agent whose lease it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// More about it, by type.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub details: Map<String, Value>,
}

impl Event {
    /// The detail by which `todo_history` tells apart two people with one name: the actor's id.
    pub const ACTOR_ID: &str = "actor_id";

    /// The details that say what happened, and not who did it.
    pub fn particulars(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.details.iter().filter(|(name, _)| *name != Self::ACTOR_ID)
    }
}

/// Events after a cursor, in commit order, with none missed or repeated. It can wait for the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EventsWait {
    /// The last answer's cursor, or "now". Default: the beginning.
    pub after: Option<String>,
    /// Only these, such as todo.completed or todo.*.
    #[serde(default)]
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub types: Vec<String>,
    /// How long to wait if there are none. Default 0.
    ///
    /// Over MCP a wait ends after 50 seconds, since clients give up on a call after 60.
    #[schemars(range(min = 0, max = 3600))]
    pub timeout_seconds: Option<f64>,
    /// Default 100.
    ///
    /// An answer ends at 500 events or 64 KB.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// Some events, and where to go on from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Events {
    /// Oldest first. Long texts in their details are cut short.
    pub events: Vec<Event>,
    /// The `after` for the next call.
    pub cursor: String,
    /// Whether more are already waiting.
    pub more: bool,
}

impl Operation for EventsWait {
    type Output = Events;
    const SPEC: Spec = Spec::tool("events_wait", Toolset::Manage)
        .waits()
        .examples(&[r#"{"after":"0","types":["todo.completed"]}"#]);
}
