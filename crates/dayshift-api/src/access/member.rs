//! The people who have been given a role in a workspace.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work::Page;
use crate::{Effect, Moment, Operation, Role, Spec, TokenId};

/// Someone's role in a workspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    /// Their email address, id or subject.
    pub member: String,
    /// What they may do.
    pub role: Role,
    /// Who gave them that role.
    pub changed_by: String,
    /// When.
    pub changed_at: Moment,
    /// Assumptions behind this answer, and what else it changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Lists a workspace's members.
///
/// Those whose role comes from the identity provider alone are not listed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MemberList {
    /// Default 100.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for MemberList {
    type Output = Page<Member>;
    const SPEC: Spec = Spec::command("member_list").examples(&["{}"]);
}

/// Gives someone a role in a workspace, or changes it.
///
/// They need not have signed in yet. Lowering a role revokes the tokens that they made above it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MemberSet {
    /// An email address, the id that whoami shows them, or their subject at the identity provider.
    #[schemars(length(max = 500))]
    pub member: String,
    /// What they may do.
    pub role: Role,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for MemberSet {
    type Output = Member;
    const SPEC: Spec = Spec::command("member_set")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["member"])
        .examples(&[r#"{"member":"alice@example.com","role":"member"}"#]);
}

/// Takes away someone's role in a workspace, and revokes the tokens that they made there.
///
/// A role that the identity provider gives them stays until it is taken away there.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MemberRemove {
    /// As member_list shows them.
    #[schemars(length(max = 500))]
    pub member: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// What removing a member did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Removal {
    /// Who was removed.
    pub member: String,
    /// The ids of their tokens, which no longer work.
    pub revoked_tokens: Vec<TokenId>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for MemberRemove {
    type Output = Removal;
    const SPEC: Spec = Spec::command("member_remove")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["member"])
        .examples(&[r#"{"member":"alice@example.com"}"#]);
}

/// Ends someone's browser sessions, and revokes the API tokens that they made, in every workspace.
///
/// It is for when they leave or lose a device, and needs the admin role in every workspace. It does
/// not stop them from signing in again: see to that at the identity provider first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct MemberRevoke {
    /// An email address, the id that whoami shows them, or their subject at the identity provider.
    #[schemars(length(max = 500))]
    pub member: String,
    /// Makes no difference: every workspace is reached.
    pub workspace: Option<String>,
}

/// What revoking someone's credentials did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Revocation {
    /// Whose they were.
    pub member: String,
    /// How many browser sessions were ended.
    pub ended_sessions: u64,
    /// The tokens that no longer work, each as WORKSPACE/ID.
    pub revoked_tokens: Vec<String>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for MemberRevoke {
    type Output = Revocation;
    const SPEC: Spec = Spec::command("member_revoke")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["member"])
        .examples(&[r#"{"member":"alice@example.com"}"#]);
}
