//! What a person can change in the settings.

use dayshift_api::access::{
    MemberRemove, MemberRevoke, MemberSet, NewToken, TokenCreate, TokenRevoke,
};
use dayshift_api::work::{WorkspaceDelete, WorkspaceRestore, WorkspaceUpdate};
use dayshift_api::{Client, Code, Error, FreeForm, Result, Role};
use serde_json::json;

use super::{Calendar, Deadlines, members};
use crate::label::counted;
use crate::scope::non_blank;
use crate::{Edited, Outcome};

/// A change to the settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Saves an edit of the calendar. It fails with `VERSION_CONFLICT` if that would undo another's.
    Calendar(Box<Edited<Calendar>>),
    /// The same for the rules of triage.
    Deadlines(Box<Edited<Deadlines>>),
    /// Says whether all completed work waits for a person's approval.
    Review(bool),
    /// Renames the workspace. The outcome's subject is its new name.
    Rename(Edited<String>),
    /// Deletes the workspace, which can be restored.
    Delete,
    /// Brings the workspace back.
    Restore,
    /// Gives someone a role.
    SetMember {
        /// Their email address or id.
        member: String,
        /// The role.
        role: Role,
    },
    /// Changes a member's role, unless someone else has changed it or removed them meanwhile.
    ChangeRole {
        /// Their email address or id.
        member: String,
        /// The role that was shown, and the new one.
        role: Edited<Role>,
    },
    /// Takes a member's role away.
    RemoveMember(String),
    /// Ends someone's sessions and revokes their tokens, in every workspace.
    RevokeMember(String),
    /// Makes an API token.
    CreateToken {
        /// What it is for.
        name: String,
        /// What it may do.
        role: Role,
        /// A date or a phrase. Blank is the service's default.
        expires: String,
    },
    /// Revokes the token with this id.
    RevokeToken(String),
}

impl Change {
    /// Carries it out. A new token comes with its secret, which cannot be had again.
    pub fn run(self, client: &dyn Client, key: &str) -> Result<(Outcome, Option<NewToken>)> {
        let workspace = Some(key.to_owned());
        let mut made = None;
        let outcome = match self {
            Self::Calendar(edit) => edit.save(client, key)?,
            Self::Deadlines(edit) => edit.save(client, key)?,
            Self::Review(review) => {
                let update =
                    WorkspaceUpdate { review: Some(review), workspace, ..Default::default() };
                let message = if review {
                    "Completed work now waits for approval"
                } else {
                    "Completed work no longer waits for approval"
                };
                said(message.to_owned(), client.run(&update)?.warnings)
            }
            Self::Rename(name) => rename(client, workspace, &name)?,
            Self::Delete => {
                let deleted = client.run(&WorkspaceDelete { unlink: None, workspace })?;
                said(format!("Deleted the workspace {}", deleted.name), deleted.warnings)
            }
            Self::Restore => {
                let restored = client.run(&WorkspaceRestore { workspace })?;
                said(format!("Restored the workspace {}", restored.name), restored.warnings)
            }
            Self::SetMember { member, role } => {
                let set = client.run(&MemberSet { member, role, workspace })?;
                said(format!("{} now has the role {role}", set.member), set.warnings)
            }
            Self::ChangeRole { member, role } => {
                check_role(client, key, &member, &role)?;
                return Self::SetMember { member, role: role.typed }.run(client, key);
            }
            Self::RemoveMember(member) => {
                let gone = client.run(&MemberRemove { member, workspace })?;
                let tokens = match gone.revoked_tokens.len() as u64 {
                    0 => String::new(),
                    count => format!(", and revoked {}", counted(count, "token")),
                };
                said(format!("Removed {}{tokens}", gone.member), gone.warnings)
            }
            Self::RevokeMember(member) => {
                let done = client.run(&MemberRevoke { member, workspace })?;
                let sessions = counted(done.ended_sessions, "session");
                let tokens = counted(done.revoked_tokens.len() as u64, "token");
                let message = format!("Ended {sessions} of {}, and revoked {tokens}", done.member);
                said(message, done.warnings)
            }
            Self::CreateToken { name, role, expires } => {
                let input =
                    TokenCreate { name, role: Some(role), expires: non_blank(&expires), workspace };
                let new = made.insert(client.run(&input)?);
                said(format!("Made the token {}", new.token.id), new.warnings.clone())
            }
            Self::RevokeToken(id) => {
                let revoked = client.run(&TokenRevoke { id, workspace })?;
                said(format!("Revoked {}", revoked.id), Vec::new())
            }
        };
        Ok((outcome, made))
    }
}

fn check_role(client: &dyn Client, key: &str, member: &str, role: &Edited<Role>) -> Result<()> {
    let members = members(client, key)?.rows;
    let message = match members.iter().find(|one| one.member == member) {
        Some(one) if one.role == role.base || one.role == role.typed => return Ok(()),
        Some(one) => format!("Someone else gave {member} the role {} meanwhile", one.role),
        None => format!("Someone else removed {member} meanwhile"),
    };
    Err(Error::new(Code::VersionConflict, message).with_hint("Nothing was changed"))
}

fn said(message: String, warnings: Vec<String>) -> Outcome {
    Outcome { message, warnings, ..Outcome::default() }
}

fn rename(
    client: &dyn Client,
    workspace: Option<String>,
    name: &Edited<String>,
) -> Result<Outcome> {
    let typed = non_blank(&name.typed);
    let renamed = client.run(&WorkspaceUpdate {
        name: Some(typed.ok_or_else(|| Error::invalid("name", "A workspace needs a name"))?),
        expected: Some(FreeForm(json!({"name": name.base}))),
        workspace,
        ..WorkspaceUpdate::default()
    })?;
    let outcome = said(format!("The workspace is now called {}", renamed.name), renamed.warnings);
    Ok(Outcome { subject: Some(renamed.name), ..outcome })
}
