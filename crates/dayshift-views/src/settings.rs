//! A workspace's calendar, deadlines, members and tokens, and changing them.

use dayshift_api::access::{
    IdentityKind, Member, MemberList, MemberRemove, MemberSet, NewToken, Token, TokenCreate,
    TokenList, TokenRevoke,
};
use dayshift_api::time::WorkingTime;
use dayshift_api::triage::{TriageConfigure, TriageSettings};
use dayshift_api::work::{WorkspaceSetting, WorkspaceUpdate};
use dayshift_api::{Client, Error, FreeForm, Result, Role};

use crate::label::counted;
use crate::scope::non_blank;
use crate::{Listing, Outcome, RowRange, Scope};

/// The settings of one workspace, and which of them the person may change.
#[derive(Clone, Debug)]
pub struct Settings {
    /// When its people work.
    pub calendar: Calendar,
    /// The rules of triage.
    pub deadlines: Deadlines,
    /// Those who were given a role here.
    pub members: Listing<Member>,
    /// The person's API tokens, or for an admin everyone's.
    pub tokens: Listing<Token>,
    /// Whether they may change the calendar and the deadlines.
    pub can_configure: bool,
    /// Whether they may add, change and remove members.
    pub can_manage_members: bool,
    /// Whether they may revoke the tokens listed.
    pub can_revoke_tokens: bool,
    /// The roles that they may give a new token. With none, they may make no token.
    pub token_roles: Vec<Role>,
}

/// The zone and working time, as a person types them. What is blank has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calendar {
    /// A zone or a city. If it is blank, the zone stays.
    pub timezone: String,
    /// A country, a region or a market.
    pub holiday_calendar: String,
    /// Such as `Mon-Thu 9-17; Fri 9-13`.
    pub business_hours: String,
    /// The days off each week, with 0 for Sunday.
    pub weekend: Vec<i64>,
    /// Other days off, set apart by commas.
    pub holidays: String,
}

/// The rules of triage, as a person types them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deadlines {
    /// The time allowed for each severity, from critical to low. Blank is no deadline.
    pub allowed: [String; 4],
    /// Whether groups run by themselves.
    pub automatic: bool,
    /// How long a group must have had no new report.
    pub quiet_seconds: String,
    /// The longest that it waits for that.
    pub max_wait_seconds: String,
}

/// A change to the settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Replaces the calendar.
    Calendar(Calendar),
    /// Replaces the rules of triage.
    Deadlines(Deadlines),
    /// Gives someone a role.
    SetMember {
        /// Their email address or id.
        member: String,
        /// The role.
        role: Role,
    },
    /// Takes a member's role away.
    RemoveMember(String),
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

impl Settings {
    /// Loads them.
    pub fn load(client: &dyn Client, scope: &Scope) -> Result<Self> {
        let working = scope.workspace.working_time.clone();
        let all = RowRange::first(RowRange::MAX_ROWS);
        let rules = client.run(&TriageSettings { workspace: scope.argument() })?;
        let members =
            |limit, cursor| client.run(&MemberList { limit, cursor, workspace: scope.argument() });
        let tokens =
            |limit, cursor| client.run(&TokenList { limit, cursor, workspace: scope.argument() });
        let is_person = scope.identity.kind != IdentityKind::Token;
        let may_give = |role: &Role| {
            is_person && scope.may::<TokenCreate>() && Some(*role) <= scope.identity.role
        };
        Ok(Self {
            calendar: Calendar {
                timezone: scope.workspace.timezone.clone(),
                holiday_calendar: working.holiday_calendar.unwrap_or_default(),
                business_hours: working.business_hours.unwrap_or_default(),
                weekend: working.weekend,
                holidays: working.holidays.join(", "),
            },
            deadlines: Deadlines {
                allowed: [rules.critical, rules.high, rules.medium, rules.low],
                automatic: rules.automatic,
                quiet_seconds: rules.quiet_seconds.to_string(),
                max_wait_seconds: rules.max_wait_seconds.to_string(),
            },
            members: Listing::load(&all, members, |member| member)?,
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

impl Change {
    /// Carries it out. A new token comes with its secret, which cannot be had again.
    pub fn run(self, client: &dyn Client, workspace: &str) -> Result<(Outcome, Option<NewToken>)> {
        let workspace = Some(workspace.to_owned());
        let mut made = None;
        let (message, warnings) = match self {
            Self::Calendar(calendar) => {
                let saved = client.run(&calendar.update(workspace))?;
                ("Saved the calendar".to_owned(), saved.warnings)
            }
            Self::Deadlines(deadlines) => {
                let saved = client.run(&deadlines.update(workspace)?)?;
                ("Saved the deadlines".to_owned(), saved.warnings)
            }
            Self::SetMember { member, role } => {
                let set = client.run(&MemberSet { member, role, workspace })?;
                (format!("{} now has the role {role}", set.member), set.warnings)
            }
            Self::RemoveMember(member) => {
                let gone = client.run(&MemberRemove { member, workspace })?;
                let tokens = match gone.revoked_tokens.len() as u64 {
                    0 => String::new(),
                    count => format!(", and revoked {}", counted(count, "token")),
                };
                (format!("Removed {}{tokens}", gone.member), gone.warnings)
            }
            Self::CreateToken { name, role, expires } => {
                let input =
                    TokenCreate { name, role: Some(role), expires: non_blank(&expires), workspace };
                let new = made.insert(client.run(&input)?);
                (format!("Made the token {}", new.token.id), new.warnings.clone())
            }
            Self::RevokeToken(id) => {
                let revoked = client.run(&TokenRevoke { id, workspace })?;
                (format!("Revoked {}", revoked.id), Vec::new())
            }
        };
        Ok((Outcome { message, warnings, ..Outcome::default() }, made))
    }
}

impl Calendar {
    fn update(self, workspace: Option<String>) -> WorkspaceUpdate {
        use WorkspaceSetting::*;
        WorkspaceUpdate {
            review: None,
            name: None,
            timezone: non_blank(&self.timezone),
            working_time: WorkingTime {
                holiday_calendar: non_blank(&self.holiday_calendar),
                business_hours: non_blank(&self.business_hours).as_deref().map(FreeForm::from_text),
                weekend: self.weekend,
                holidays: self.holidays.split([',', ';']).filter_map(non_blank).collect(),
            },
            // The service clears first, so whatever is given stands.
            clear: vec![HolidayCalendar, BusinessHours, Weekend, Holidays],
            workspace,
        }
    }
}

impl Deadlines {
    fn update(self, workspace: Option<String>) -> Result<TriageConfigure> {
        let seconds = |field, text: &str| {
            let refusal = || Error::invalid(field, "The seconds must be a whole number");
            text.trim().parse().map(Some).map_err(|_| refusal())
        };
        let [critical, high, medium, low] =
            self.allowed.map(|text| non_blank(&text).or_else(|| Some("none".to_owned())));
        Ok(TriageConfigure {
            critical,
            high,
            medium,
            low,
            automatic: Some(self.automatic),
            quiet_seconds: seconds("quiet_seconds", &self.quiet_seconds)?,
            max_wait_seconds: seconds("max_wait_seconds", &self.max_wait_seconds)?,
            workspace,
        })
    }
}
