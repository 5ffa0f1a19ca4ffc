//! API tokens, for agents that run with nobody there to sign in.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work::Page;
use crate::{Due, Effect, Moment, Operation, Role, Spec, TokenId};

/// How every API token begins, so that a server or a secret scanner can tell one.
pub const TOKEN_PREFIX: &str = "dsk_";

/// An API token, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    /// Such as K-1.
    pub id: TokenId,
    /// What it is for.
    pub name: String,
    /// The one workspace in which it works.
    pub workspace: String,
    /// What it may do there.
    pub role: Role,
    /// Who made it.
    pub created_by: String,
    /// When.
    pub created_at: Moment,
    /// When it stops working.
    pub expires: Due,
    /// Whether that time has come.
    pub expired: bool,
    /// When it was last used, to within five minutes, or null for never.
    pub last_used: Option<Moment>,
}

/// Makes an API token for an unattended agent, and shows it once.
///
/// It works in this workspace alone. Give it to the agent as `DAYSHIFT_TOKEN`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TokenCreate {
    /// What it is for, such as nightly-ci. History shows it.
    #[schemars(length(max = 60))]
    pub name: String,
    /// No higher than your own. Default: member.
    pub role: Option<Role>,
    /// A date or phrase, within a year. Default: in 30 days.
    pub expires: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// An API token that was just made. Its `Debug` leaves the secret out.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NewToken {
    /// The bearer token itself, which cannot be shown again.
    pub secret: String,
    /// All else about it.
    #[serde(flatten)]
    pub token: Token,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl fmt::Debug for NewToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NewToken").field("token", &self.token).finish_non_exhaustive()
    }
}

impl Operation for TokenCreate {
    type Output = NewToken;
    const SPEC: Spec = Spec::command("token_create")
        .changes(Effect::Writes, Role::Member)
        .positional(&["name"])
        .examples(&[r#"{"name":"nightly-ci","role":"member","expires":"in 90 days"}"#]);
}

/// Lists the API tokens that you made in a workspace. An admin sees everyone's.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TokenList {
    /// Default 100.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TokenList {
    type Output = Page<Token>;
    const SPEC: Spec = Spec::command("token_list").examples(&["{}"]);
}

/// Stops an API token from working, at once. Its maker may, and so may an admin.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TokenRevoke {
    /// Such as K-1.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TokenRevoke {
    type Output = Token;
    const SPEC: Spec = Spec::command("token_revoke")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id"])
        .examples(&[r#"{"id":"K-1"}"#]);
}
