//! How an operation is declared.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Code, Error, Toolset};

/// An operation's input, which also declares the operation.
///
/// The first paragraph of each doc comment, on the type and on its fields, is what a model reads
/// in the tool list. Later paragraphs reach `--help`, OpenAPI and the reference only.
///
/// ```
/// use dayshift_api::{Effect, Operation, Role, Spec, schema, work::Todo};
///
/// /// Puts a TODO off.
/// #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct TodoSnooze {
///     /// Such as T-42.
///     id: String,
///     /// Default 1.
///     #[schemars(range(min = 1, max = 365))]
///     days: Option<u32>,
///     /// Name or folder; default: this repository.
///     workspace: Option<String>,
/// }
///
/// impl Operation for TodoSnooze {
///     type Output = Todo;
///     const SPEC: Spec = Spec::command("todo_snooze")
///         .changes(Effect::Overwrites, Role::Member)
///         .positional(&["id"])
///         .examples(&[r#"{"id":"T-1","days":3}"#]);
/// }
///
/// assert_eq!(schema::input::<TodoSnooze>()["required"], serde_json::json!(["id"]));
/// ```
pub trait Operation: Clone + Send + Serialize + DeserializeOwned + JsonSchema + 'static {
    /// The result, which is always a JSON object.
    type Output: Send + Serialize + DeserializeOwned + JsonSchema;

    /// Its name, its group and what it may do.
    const SPEC: Spec;

    /// The result's text form, where that is not its JSON.
    fn text(_output: &Self::Output) -> Option<String> {
        None
    }

    /// The argument that [`Spec::other_workspace`] names.
    fn other_workspace(&mut self) -> Option<&mut String> {
        None
    }
}

/// What a caller is allowed. Each role includes those before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// May read.
    Viewer,
    /// May also change work.
    Member,
    /// May also change settings and members.
    Admin,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "viewer" => Ok(Self::Viewer),
            "member" => Ok(Self::Member),
            "admin" => Ok(Self::Admin),
            _ => Err(Error::new(Code::InvalidArgument, format!("There is no role {text:?}"))
                .with_hint("Choose from viewer, member and admin")),
        }
    }
}

/// What an operation does to stored data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Reads,
    /// Adds to it, or changes it in a way that loses nothing: the history keeps each old value.
    Writes,
    /// May overwrite or remove some of it.
    Overwrites,
}

/// How an operation waits for something to happen. Its function must return once the call's
/// cancellation is set, and must change nothing if it finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait {
    /// The argument that says how many seconds to wait. It states its maximum, and defaults to 0.
    pub timeout: &'static str,
    /// The result's field that holds what was waited for. It is null or empty if nothing came.
    pub awaited: &'static str,
    /// The result's field, if any, that ends the wait by turning true: nothing more can come.
    pub finished: Option<&'static str>,
}

impl Wait {
    /// Whether a call with these arguments asks to wait at all.
    pub fn is_asked_for(self, arguments: &Value) -> bool {
        crate::arguments::number(&arguments[self.timeout]).is_some_and(|seconds| seconds > 0.0)
    }

    /// Whether `result` says that nothing came.
    pub fn has_timed_out(self, result: &Value) -> bool {
        match &result[self.awaited] {
            Value::Null => true,
            Value::Array(rows) => rows.is_empty(),
            _ => false,
        }
    }
}

/// The names in an operation that gives the rows after a cursor. Its result may be cut at any row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feed {
    /// The argument that takes a cursor.
    pub after: &'static str,
    /// The result's list of rows.
    pub rows: &'static str,
    /// The field, of the result and of each row, that has the cursor to go on from.
    pub cursor: &'static str,
    /// The result's field that says whether more rows are ready.
    pub more: &'static str,
}

/// Given a call's coerced arguments and its result, the name and arguments of the call that takes it
/// back, if one should.
pub type Undo = fn(&Value, &Value) -> Option<(&'static str, Value)>;

/// The facts about an operation that its types do not hold.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The tool's name and the last part of its route.
    pub name: &'static str,
    /// Its group of MCP tools. With none, it is a command and a route only.
    pub toolset: Option<Toolset>,
    /// The least role that may call it.
    pub role: Role,
    /// What it does to stored data.
    pub effect: Effect,
    /// How it waits, if it may.
    pub wait: Option<Wait>,
    /// How it goes on from a cursor, if it is a feed.
    pub feed: Option<Feed>,
    /// The arguments that the command line also takes without their flags, in order.
    pub positional: &'static [&'static str],
    /// Whether the last of those may be several words with no quotes around them.
    pub unquoted: bool,
    /// Whether the last of those may start with a minus sign, as `-2h` does.
    pub signed: bool,
    /// Whether the command line takes several TODO ids for the first of those, and calls it for each.
    pub several_ids: bool,
    /// An argument besides `workspace` that is a workspace's name or folder.
    pub other_workspace: Option<&'static str>,
    /// Whether it is about all workspaces, so that a call need name none.
    pub ignores_workspace: bool,
    /// Whether its answer is of use only whole, so that MCP never splits it.
    pub is_never_split: bool,
    /// The MCP tool that gives this one's answer in parts, if that is too long for a client.
    pub parts_from: Option<&'static str>,
    /// The argument by which an agent chooses the name that its connection keeps.
    pub agent_argument: Option<&'static str>,
    /// Whether it begins or ends an attempt, and so is told what the caller has checked out.
    pub takes_head: bool,
    /// Whether a program sends it all the time, and it is harmless to repeat. It then needs no request
    /// key, and has a rate limit of its own.
    pub is_telemetry: bool,
    /// How to take it back if its answer reaches nobody.
    pub undo: Option<Undo>,
    /// Arguments as JSON, for the reference and OpenAPI.
    pub examples: &'static [&'static str],
}

impl Spec {
    /// An operation that only reads, and is not an MCP tool.
    pub const fn command(name: &'static str) -> Self {
        Self {
            name,
            toolset: None,
            role: Role::Viewer,
            effect: Effect::Reads,
            wait: None,
            feed: None,
            positional: &[],
            unquoted: false,
            signed: false,
            several_ids: false,
            other_workspace: None,
            ignores_workspace: false,
            is_never_split: false,
            parts_from: None,
            agent_argument: None,
            takes_head: false,
            is_telemetry: false,
            undo: None,
            examples: &[],
        }
    }

    /// An MCP tool that only reads.
    pub const fn tool(name: &'static str, toolset: Toolset) -> Self {
        Self { toolset: Some(toolset), ..Self::command(name) }
    }

    /// Says that it changes stored data, and who may do that.
    #[must_use]
    pub const fn changes(self, effect: Effect, role: Role) -> Self {
        Self { effect, role, ..self }
    }

    /// Says that it may wait for something to happen.
    ///
    /// Over MCP it then holds up no other call, and waits 50 seconds at most. A client of a server
    /// sends it again and again with short waits, until something comes or it is cancelled.
    #[must_use]
    pub const fn waits(self, wait: Wait) -> Self {
        Self { wait: Some(wait), ..self }
    }

    /// Says that it gives the rows after a cursor.
    #[must_use]
    pub const fn feed(self, feed: Feed) -> Self {
        Self { feed: Some(feed), ..self }
    }

    /// Names the arguments that need no flag on the command line.
    #[must_use]
    pub const fn positional(self, positional: &'static [&'static str]) -> Self {
        Self { positional, ..self }
    }

    /// Lets the last positional argument be several words, as in `todo create Buy milk`.
    #[must_use]
    pub const fn unquoted(self) -> Self {
        Self { unquoted: true, ..self }
    }

    /// Lets the last positional argument start with a minus sign.
    #[must_use]
    pub const fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    /// Lets the command line give several TODO ids for the first positional argument. Any second one
    /// is unquoted text.
    #[must_use]
    pub const fn several_ids(self) -> Self {
        Self { several_ids: true, ..self }
    }

    /// Names a second argument that is a workspace, so that a folder in it is resolved too.
    #[must_use]
    pub const fn other_workspace(self, argument: &'static str) -> Self {
        Self { other_workspace: Some(argument), ..self }
    }

    /// Says that it is about all workspaces, so that a call need name none.
    #[must_use]
    pub const fn ignores_workspace(self) -> Self {
        Self { ignores_workspace: true, ..self }
    }

    /// Says that its answer is of use only whole.
    #[must_use]
    pub const fn never_split(self) -> Self {
        Self { is_never_split: true, ..self }
    }

    /// Names the MCP tool, perhaps this one, that gives the rest of an answer that is too long.
    #[must_use]
    pub const fn parts_from(self, tool: &'static str) -> Self {
        Self { parts_from: Some(tool), ..self }
    }

    /// Names the argument by which an agent chooses the name that its connection keeps.
    #[must_use]
    pub const fn agent_argument(self, argument: &'static str) -> Self {
        Self { agent_argument: Some(argument), ..self }
    }

    /// Says that it begins or ends an attempt.
    #[must_use]
    pub const fn takes_head(self) -> Self {
        Self { takes_head: true, ..self }
    }

    /// Says that a program sends it all the time, and that it is harmless to repeat.
    #[must_use]
    pub const fn telemetry(self) -> Self {
        Self { is_telemetry: true, ..self }
    }

    /// Says how to take it back if its answer reaches nobody.
    #[must_use]
    pub const fn undone_by(self, undo: Undo) -> Self {
        Self { undo: Some(undo), ..self }
    }

    /// Gives example arguments as JSON.
    #[must_use]
    pub const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_read_as_it_is_printed() {
        for role in [Role::Viewer, Role::Member, Role::Admin] {
            assert_eq!(format!(" {role}").to_uppercase().parse(), Ok(role));
        }
        assert!("owner".parse::<Role>().unwrap_err().message.contains("\"owner\""));
    }

    #[test]
    fn a_spec_only_reads_until_it_says_otherwise() {
        let reads = Spec::tool("now", Toolset::Clock).positional(&["zone"]).examples(&["{}"]);
        assert_eq!((reads.effect, reads.role, reads.wait), (Effect::Reads, Role::Viewer, None));
        assert_eq!((reads.positional, reads.examples), (&["zone"][..], &["{}"][..]));

        let wait = Wait { timeout: "seconds", awaited: "item", finished: None };
        let writes = Spec::command("item_add").changes(Effect::Writes, Role::Member).waits(wait);
        assert_eq!(
            (writes.effect, writes.role, writes.wait),
            (Effect::Writes, Role::Member, Some(wait))
        );
        assert!(!writes.unquoted && !writes.signed);

        let moves = writes.unquoted().signed().other_workspace("to").parts_from("item_get");
        assert_eq!(moves.parts_from, Some("item_get"));
        assert_eq!((moves.unquoted, moves.signed, moves.other_workspace), (true, true, Some("to")));

        let claims = writes.agent_argument("agent").takes_head().undone_by(|_, _| None);
        assert_eq!(claims.agent_argument, Some("agent"));
        assert!(claims.takes_head && claims.undo.is_some());
        assert!(writes.telemetry().is_telemetry && !writes.is_telemetry);
        assert!(moves.several_ids().several_ids && !moves.several_ids);

        let feed = Feed { after: "after", rows: "items", cursor: "cursor", more: "more" };
        let lists = reads.feed(feed).ignores_workspace().never_split();
        assert_eq!(
            (lists.feed, lists.ignores_workspace, lists.is_never_split),
            (Some(feed), true, true)
        );
    }
}
