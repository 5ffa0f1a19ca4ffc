//! A workspace's settings, members and tokens, and changing them.

mod calendar;
mod change;
mod deadlines;

use dayshift_api::access::{
    IdentityKind, Member, MemberList, MemberSet, Token, TokenCreate, TokenList, TokenRevoke,
};
use dayshift_api::triage::TriageSettings;
use dayshift_api::work::WorkspaceUpdate;
use dayshift_api::{Client, Result, Role};

pub use self::calendar::{Calendar, day_off};
pub use self::change::Change;
pub use self::deadlines::Deadlines;
use crate::{Listing, RowRange, Scope};

/// The settings of one workspace, and which of them the person may change.
#[derive(Clone, Debug)]
pub struct Settings {
    /// When its people work.
    pub calendar: Calendar,
    /// The rules of triage.
    pub deadlines: Deadlines,
    /// What each of the saved deadlines comes to, from critical to low.
    pub deadline_readings: [String; 4],
    /// Those who were given a role here.
    pub members: Listing<Member>,
    /// The person's API tokens, or for an admin everyone's.
    pub tokens: Listing<Token>,
    /// Whether they may change the workspace, its calendar and its deadlines.
    pub can_configure: bool,
    /// Whether they may add, change and remove members.
    pub can_manage_members: bool,
    /// Whether they may revoke the tokens listed.
    pub can_revoke_tokens: bool,
    /// The roles that they may give a new token. With none, they may make no token.
    pub token_roles: Vec<Role>,
}

impl Settings {
    /// Loads them.
    pub fn load(client: &dyn Client, scope: &Scope) -> Result<Self> {
        let all = RowRange::first(RowRange::MAX_ROWS);
        let rules = client.run(&TriageSettings { workspace: scope.argument() })?;
        let tokens =
            |limit, cursor| client.run(&TokenList { limit, cursor, workspace: scope.argument() });
        let is_person = scope.identity.kind != IdentityKind::Token;
        let may_give = |role: &Role| {
            is_person && scope.may::<TokenCreate>() && Some(*role) <= scope.identity.role
        };
        Ok(Self {
            calendar: Calendar::of(&scope.workspace),
            deadlines: Deadlines::of(&rules),
            deadline_readings: deadlines::readings(&rules, scope),
            members: members(client, &scope.key)?,
            tokens: Listing::load(&all, tokens, |token| token)?,
            can_configure: scope.may::<WorkspaceUpdate>(),
            can_manage_members: is_person && scope.may::<MemberSet>(),
            can_revoke_tokens: scope.may::<TokenRevoke>(),
            token_roles: [Role::Viewer, Role::Member, Role::Admin]
                .into_iter()
                .filter(may_give)
                .collect(),
        })
    }
}

fn members(client: &dyn Client, key: &str) -> Result<Listing<Member>> {
    let workspace = || Some(key.to_owned());
    let page = |limit, cursor| client.run(&MemberList { limit, cursor, workspace: workspace() });
    Listing::load(&RowRange::first(RowRange::MAX_ROWS), page, |member| member)
}
