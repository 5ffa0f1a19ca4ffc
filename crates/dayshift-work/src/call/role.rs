//! The one place that decides what a caller may do in a workspace.
//!
//! A role is the highest of the caller's grants and their rows in `members`. For a write it is
//! read after the workspace's lock is taken, under which members and tokens change too, so nothing
//! is written once a role has gone. A refusal does not tell whether the workspace exists.

use dayshift_api::{Code, Error, Result, Role};
use dayshift_store::{Param, Pipelined, ToParam, Tx, params, placeholders};
use dayshift_time::text::quoted;

use super::Call;
use crate::caller::{Caller, Who};
use crate::rank::Rank;
use crate::transaction::Work;
use crate::workspace::Locator;

impl Caller {
    /// The role that grants alone give them in a workspace of this name.
    pub(crate) fn granted(&self, workspace: &str) -> Option<Role> {
        let named = match &self.who {
            Who::Person(person) => person.granted(workspace),
            Who::Owner | Who::Token(_) => None,
        };
        named.min(Some(self.role)).max(self.role_everywhere())
    }

    /// Their role in a workspace that does not exist yet. A folder's might get any name.
    pub(crate) fn granted_in_new(&self, asked: &Locator) -> Option<Role> {
        match asked {
            Locator::Name(name) => self.granted(name),
            Locator::Address(address) => self.granted(&address.name()),
            Locator::Folder(_) => self.role_everywhere(),
        }
    }

    /// A condition on `workspaces` that keeps those in which they have a role, and its parameters.
    pub(crate) fn own_workspaces(&self) -> (String, Vec<Param<'_>>) {
        match (&self.who, self.role_everywhere()) {
            (Who::Person(person), None) => {
                let keys = self.member_keys().map(|key| key.to_param().into_owned());
                let names = person.workspaces.keys().map(String::to_param);
                // A list must not be empty, and no name is null.
                let values: Vec<_> = keys.into_iter().chain([String::NULL]).chain(names).collect();
                let sql = format!(
                    "(id IN (SELECT workspace FROM members WHERE {}) OR name_key IN ({}))",
                    rows_of("?1", "?2", "?3"),
                    placeholders(4, values.len() - 3)
                );
                (sql, values)
            }
            (Who::Token(token), _) => (
                "id IN (SELECT workspace FROM api_tokens WHERE workspace = ?1 AND number = ?2)"
                    .to_owned(),
                params![token.workspace, token.number].into(),
            ),
            _ => ("TRUE".to_owned(), Vec::new()),
        }
    }
}

impl Call<'_> {
    /// Refuses unless the caller's role in the workspace `id`, called `name`, is enough.
    pub(crate) fn admit(&self, tx: &Tx, id: i64, name: &str, asked: &Locator) -> Result<()> {
        self.ask_for_admission(tx)?.admit(id, name, asked)
    }

    /// The same in two steps, so that a token is read in the round trip that finds the workspace.
    /// Ask after the statement that takes the lock.
    pub(super) fn ask_for_admission<'t>(&'t self, tx: &'t Tx) -> Result<Admission<'t>> {
        let token_role = match &self.caller.who {
            Who::Token(token) => {
                let sql = "SELECT role FROM api_tokens WHERE workspace = ?1 AND number = ?2";
                Some((token.workspace, tx.pipeline(sql, &params![token.workspace, token.number])?))
            }
            Who::Person(_) | Who::Owner => None,
        };
        Ok(Admission { call: self, tx, token_role })
    }

    /// The same for a workspace that does not exist. Only grants let someone make one, so making
    /// it gives nobody a role that outlives them.
    pub(crate) fn admit_to_new(&self, asked: &Locator) -> Result<()> {
        self.require(self.caller.granted_in_new(asked), asked)
    }

    /// The caller's role in a workspace to which they were admitted.
    pub(crate) fn role_in(&self, work: &Work<'_>) -> Result<Option<Role>> {
        self.ask_for_admission(work.tx)?.role(work.id(), &work.workspace.name, self.caller.role)
    }

    /// Refuses unless the caller is an admin of this workspace, for which `why` gives the reason.
    pub(crate) fn require_admin(&self, work: &Work<'_>, why: &str) -> Result<()> {
        let role = self.role_in(work)?;
        allow(role == Some(Role::Admin), why, "Ask an admin")
    }

    /// Grants go by name, so a new name lets in one set of people and shuts out another.
    pub(crate) fn may_rename(&self, from: &str, to: &str) -> Result<()> {
        let is_admin = |name| self.caller.granted(name) == Some(Role::Admin);
        allow(
            is_admin(from) && is_admin(to),
            "Renaming a workspace needs the admin role under both names, from the identity provider",
            "Ask an admin of the whole server",
        )
    }

    /// A path means the same to every caller, so linking one redirects other people's work.
    pub(crate) fn may_link(&self) -> Result<()> {
        allow(
            self.caller.role_everywhere() == Some(Role::Admin),
            "Linking a folder needs the admin role in every workspace",
            "Name the workspace instead, with --workspace or DAYSHIFT_WORKSPACE",
        )
    }

    /// An export holds every workspace, and a restore makes any.
    pub(crate) fn may_transfer_all(&self) -> Result<()> {
        allow(
            self.caller.role_everywhere() == Some(Role::Admin),
            "Exporting or restoring the whole store needs the admin role in every workspace",
            "For one workspace's TODOs, use `dayshift export --format csv`",
        )
    }

    /// A session belongs to no one workspace.
    pub(crate) fn may_revoke_everywhere(&self) -> Result<()> {
        allow(
            self.caller.role_everywhere() == Some(Role::Admin),
            "Ending someone's sessions needs the admin role in every workspace",
            "For their role and tokens in one workspace, use `dayshift member remove`",
        )
    }

    /// A token must not hand out access that outlives it.
    pub(crate) fn may_grant(&self) -> Result<()> {
        allow(
            !self.caller.is_token(),
            "An API token cannot make tokens or change members",
            "Sign in with `dayshift login`",
        )
    }

    fn require(&self, role: Option<Role>, asked: &Locator) -> Result<()> {
        let caller = self.caller;
        let needs = self.needs;
        if caller.expires.is_some_and(|end| end <= self.service.settings.clock.now()) {
            return Err(Error::new(Code::Unauthorized, "The token or session has expired")
                .with_hint("Sign in again, or use a new token"));
        }
        if role >= Some(needs) {
            return Ok(());
        }
        let has = role.map_or("none".to_owned(), |role| format!("only {role}"));
        let message = format!(
            "This needs the {needs} role in {}, where you have {has}",
            quoted(&asked.to_string())
        );
        let hint = match &caller.who {
            Who::Person(person) => format!(
                "An admin of it can run `dayshift member set {} --role {needs}`",
                person.email.as_ref().unwrap_or(&person.id)
            ),
            Who::Token(token) => {
                format!("This is a {} token for {}", caller.role, quoted(&token.home))
            }
            Who::Owner => "Ask an admin".to_owned(),
        };
        Err(Error::new(Code::Forbidden, message).with_hint(hint))
    }
}

/// A check of the caller's role that has been begun.
pub(super) struct Admission<'t> {
    call: &'t Call<'t>,
    tx: &'t Tx,
    /// For an API token: its workspace, and the role that it has there now.
    token_role: Option<(i64, Pipelined<'t, Rank>)>,
}

impl Admission<'_> {
    /// Refuses unless the caller's role in the workspace `id`, called `name`, is enough.
    pub(super) fn admit(self, id: i64, name: &str, asked: &Locator) -> Result<()> {
        let call = self.call;
        call.require(self.role(id, name, call.needs)?, asked)
    }

    /// The caller's role, looked for no further once it is `enough`.
    fn role(self, id: i64, name: &str, enough: Role) -> Result<Option<Role>> {
        let caller = self.call.caller;
        let granted = caller.granted(name);
        match (&caller.who, self.token_role) {
            (Who::Person(_), _) if granted < Some(enough) => {
                let sql = format!(
                    "SELECT MAX(role), COUNT(CASE WHEN holder IS NULL AND member = ?4 THEN 1 END)
                     FROM members WHERE workspace = ?1 AND {}",
                    rows_of("?2", "?3", "?4")
                );
                let [by_id, by_subject, by_email] = caller.member_keys();
                let values = params![id, by_id, by_subject, by_email];
                let (held, invitations): (Option<Rank>, i64) =
                    self.tx.pipeline(&sql, &values)?.one()?;
                if invitations > 0 {
                    self.call.used_invitation.set(true);
                }
                Ok(held.map(|Rank(role)| role.min(caller.role)).max(granted))
            }
            (_, Some((workspace, held))) if workspace == id => {
                let Rank(role) = held.first()?.ok_or_else(no_such_token)?;
                Ok(Some(role.min(caller.role)))
            }
            _ => Ok(granted),
        }
    }
}

fn allow(allowed: bool, message: &str, hint: &str) -> Result<()> {
    if allowed { Ok(()) } else { Err(Error::new(Code::Forbidden, message).with_hint(hint)) }
}

/// A condition on `members` that keeps one person's rows. Each argument is SQL.
pub(crate) fn rows_of(id: &str, subject: &str, email: &str) -> String {
    format!("(holder = {id} OR (holder IS NULL AND member IN ({id}, {subject}, {email})))")
}

pub(crate) fn no_such_token() -> Error {
    Error::new(Code::Unauthorized, "The token is unknown, expired or revoked")
        .with_hint("Make another with `dayshift token create`")
}
