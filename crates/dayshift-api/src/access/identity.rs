//! Who is calling.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Moment, Operation, Role, Spec};

/// Who you are, and your role in a workspace.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Whoami {
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A caller, as the service knows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Identity {
    /// What history calls the caller.
    pub name: String,
    /// What tells it from every other. A person's can be given to `member_set`.
    pub id: String,
    /// How it came to be known.
    pub kind: IdentityKind,
    /// A person's email address, if their identity provider has verified it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// The workspace that `role` is for.
    pub workspace: String,
    /// What it may do there, or null for nothing.
    pub role: Option<Role>,
    /// When its token or session ends, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Moment>,
}

/// How a caller came to be known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum IdentityKind {
    /// With no sign-in: on this machine, or by the server's shared token.
    #[default]
    Owner,
    /// By signing in with an identity provider.
    Person,
    /// By an API token.
    Token,
}

impl Operation for Whoami {
    type Output = Identity;
    const SPEC: Spec = Spec::command("whoami").examples(&["{}"]);
}
