//! Taking, giving back and finishing TODOs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{AttemptFacts, Cause, Todo};
use crate::{Effect, Operation, Role, Spec, TodoId, Toolset, Wait};

/// Takes the most urgent ready TODO, so that no other agent gets it. Keep the lease to renew,
/// release or complete it.
///
/// The order is highest priority, then earliest due, then oldest. What blocks an urgent TODO is as
/// urgent as that one. A lease that lapses makes its TODO ready again, but still works until someone
/// else claims it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoClaim {
    /// Your name; default: your worktree's.
    ///
    /// An MCP connection keeps the name that it last gave. `DAYSHIFT_AGENT` sets another default.
    #[schemars(length(max = 100))]
    pub agent: Option<String>,
    /// Claim this one.
    pub id: Option<String>,
    /// With id, renews.
    pub lease: Option<String>,
    /// Default 1800.
    #[schemars(range(min = 1, max = 604_800))]
    pub lease_seconds: Option<u32>,
    /// Only with this label.
    pub label: Option<String>,
    /// Wait for work, up to 50.
    ///
    /// The wait also ends if the queue becomes finished meanwhile.
    #[schemars(range(min = 0, max = 50))]
    pub wait_seconds: Option<f64>,
    /// Get back the one you hold.
    ///
    /// It comes under a new lease, and the old one stops working.
    pub resume: Option<bool>,
    /// The branch that the work will be on.
    #[schemars(length(max = 300), extend("x-unlisted" = true))]
    pub branch: Option<String>,
    /// For a program that lands work: whether to take what was approved and has yet to land.
    #[schemars(extend("x-unlisted" = true))]
    pub approved: Option<Approved>,
    /// Makes a retry safe.
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

/// Whether a claim takes work that is approved and has yet to land. By default it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Approved {
    /// That, before any other.
    First,
    /// That alone.
    Only,
}

/// What a claim won.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// The TODO, or null when none is ready.
    pub todo: Option<Todo>,
    /// The proof that you hold it. Nothing else ever shows it.
    pub lease: Option<String>,
    /// The attempt's number, for a claim that gave `approved`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
    /// What a newcomer to the TODO needs, in Markdown of at most 4 KB. A renewal has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub briefing: Option<String>,
    /// With no TODO: whether none can become ready without a person or a start date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finished: Option<bool>,
    /// Why none is ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Operation for TodoClaim {
    type Output = Claim;
    const SPEC: Spec = Spec::tool("todo_claim", Toolset::Todos)
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .waits(Wait { timeout: "wait_seconds", awaited: "todo", finished: Some("finished") })
        .agent_argument("agent")
        .takes_head()
        .undone_by(give_back)
        .positional(&["id"])
        .examples(&[r#"{"agent":"reviewer","lease_seconds":600}"#]);
}

/// Releases a new claim. One that its agent had before, or can still get by its key, is left alone.
fn give_back(arguments: &Value, result: &Value) -> Option<(&'static str, Value)> {
    let claim = TodoClaim::deserialize(arguments).ok()?;
    if claim.lease.is_some() || claim.resume == Some(true) || claim.idempotency_key.is_some() {
        return None;
    }
    let release = TodoRelease {
        id: result["todo"]["id"].as_str()?.to_owned(),
        lease: result["lease"].as_str()?.to_owned(),
        cause: Some(Cause::Interrupted),
        workspace: claim.workspace,
        ..TodoRelease::default()
    };
    Some((TodoRelease::SPEC.name, json!(release)))
}

/// Gives a claimed TODO back unfinished.
///
/// That is a failed attempt, unless the TODO now waits for something. The third parks it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoRelease {
    /// Such as T-42.
    #[schemars(extend("x-obvious" = true))]
    pub id: String,
    /// From todo_claim.
    pub lease: String,
    /// Notes for the next agent.
    #[schemars(length(max = 20_000))]
    pub comment: Option<String>,
    /// For a program that runs agents: why it gives the TODO back.
    #[schemars(extend("x-unlisted" = true))]
    pub cause: Option<Cause>,
    /// What is known of the attempt.
    #[serde(flatten)]
    pub facts: AttemptFacts,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

impl Operation for TodoRelease {
    type Output = Todo;
    const SPEC: Spec = Spec::tool("todo_release", Toolset::Todos)
        .takes_head()
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .examples(&[
            r#"{"id":"T-1","lease":"L-3f9c2a7e41d05b68","comment":"Needs a test account"}"#,
        ]);
}

/// Marks a TODO done, and says which that unblocked.
///
/// Completing it again changes nothing, so a retry is safe.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoComplete {
    /// Such as T-42.
    #[schemars(extend("x-obvious" = true))]
    pub id: String,
    /// Needed if it is claimed.
    pub lease: Option<String>,
    /// What was done.
    #[schemars(length(max = 20_000))]
    pub summary: Option<String>,
    /// Have a person approve it first.
    ///
    /// Until then, what depends on it stays blocked. A workspace can make this the rule.
    pub review: Option<bool>,
    /// With review: the work has yet to land, so approval leaves it for a claim that gives `approved`.
    #[schemars(extend("x-unlisted" = true))]
    pub unlanded: Option<bool>,
    /// What is known of the attempt.
    #[serde(flatten)]
    pub facts: AttemptFacts,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    #[schemars(extend("x-unlisted" = true))]
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

/// A completed TODO.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Completion {
    /// The TODO, without its checklist, its paths, a long summary or the TODOs that link to it.
    #[serde(flatten)]
    pub todo: Todo,
    /// The ids of the TODOs that are ready now; the first 1,000.
    pub unblocked: Vec<TodoId>,
}

impl Operation for TodoComplete {
    type Output = Completion;
    const SPEC: Spec = Spec::tool("todo_complete", Toolset::Todos)
        .takes_head()
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1","summary":"The redirect keeps its query now"}"#]);
}
