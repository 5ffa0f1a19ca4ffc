//! The forms that change a workspace's settings, members and tokens.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use dayshift_views::Edited;
use dayshift_views::settings::{Calendar, Change, Deadlines};

use super::{BASE, Form, Perform, Success};
use crate::address::{Address, Fields};
use crate::verb::verbs;

verbs!(SettingsVerb {
    SaveCalendar = "calendar",
    SaveDeadlines = "deadlines",
    Review = "review-rule",
    Rename = "rename-workspace",
    DeleteWorkspace = "delete-workspace",
    RestoreWorkspace = "restore-workspace",
    RevokeMember = "revoke-member",
    SetMember = "set-member",
    RemoveMember = "remove-member",
    CreateToken = "create-token",
    RevokeToken = "revoke-token",
});

impl Perform for SettingsVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let id = form.text("item");
        let change = match self {
            Self::SaveCalendar => Change::Calendar(calendar(form.fields).into()),
            Self::SaveDeadlines => Change::Deadlines(deadlines(form.fields).into()),
            Self::Review => Change::Review(id == "on"),
            Self::Rename => Change::Rename(Edited { base: id, typed: form.text("name") }),
            Self::DeleteWorkspace => Change::Delete,
            Self::RestoreWorkspace => Change::Restore,
            Self::RevokeMember => Change::RevokeMember(id),
            Self::SetMember => {
                let role = form.text("role").parse()?;
                match form.fields.get("base.role").map(str::parse).transpose()? {
                    Some(base) => {
                        Change::ChangeRole { member: id, role: Edited { base, typed: role } }
                    }
                    None => Change::SetMember { member: id, role },
                }
            }
            Self::RemoveMember => Change::RemoveMember(id),
            Self::CreateToken => Change::CreateToken {
                name: form.text("name"),
                role: form.text("role").parse()?,
                expires: form.text("expires"),
            },
            Self::RevokeToken => Change::RevokeToken(id),
        };
        let (outcome, new_token) = change.run(form.client, form.workspace)?;
        let mut success = Success { new_token, ..form.success(outcome) };
        if let (Self::Rename, Some(name)) = (self, &success.outcome.subject) {
            success.next = Address::new("/settings", name);
        }
        Ok(success)
    }
}

fn edited<T>(form: &Fields, read: impl Fn(&Fields, &str) -> T) -> Edited<T> {
    Edited { base: read(form, BASE), typed: read(form, "") }
}

pub(crate) fn calendar(form: &Fields) -> Edited<Calendar> {
    edited(form, |form, prefix| {
        let text = |name| form.text(&format!("{prefix}{name}")).trim().to_owned();
        let all = |name| form.all(&format!("{prefix}{name}"));
        Calendar {
            timezone: text("timezone"),
            holiday_calendar: text("holiday_calendar"),
            business_hours: text("business_hours"),
            weekend: all("weekend").iter().filter_map(|day| day.parse().ok()).collect(),
            days_off: all("day_off"),
            new_days_off: text("add_holidays"),
        }
    })
}

/// The hidden fields from which [`calendar`] reads what the person began with.
pub(crate) fn calendar_base(base: &Calendar) -> Fields {
    let name = |name| format!("{BASE}{name}");
    let fields = Fields::default()
        .and(&name("timezone"), &base.timezone)
        .and(&name("holiday_calendar"), &base.holiday_calendar)
        .and(&name("business_hours"), &base.business_hours);
    let fields = base.weekend.iter().fold(fields, |fields, day| fields.and(&name("weekend"), day));
    base.days_off.iter().fold(fields, |fields, day| fields.and(&name("day_off"), day))
}

pub(crate) fn deadlines(form: &Fields) -> Edited<Deadlines> {
    edited(form, |form, prefix| {
        let text = |name: &str| form.text(&format!("{prefix}{name}")).trim().to_owned();
        Deadlines {
            allowed: Priority::ALL.map(|severity| text(&severity.to_string())),
            automatic: !text("automatic").is_empty(),
            quiet_seconds: text("quiet_seconds"),
            max_wait_seconds: text("max_wait_seconds"),
        }
    })
}

/// The hidden fields from which [`deadlines`] reads what the person began with.
pub(crate) fn deadlines_base(base: &Deadlines) -> Fields {
    let name = |name: &str| format!("{BASE}{name}");
    let mut fields = Fields::default()
        .and(&name("automatic"), if base.automatic { "on" } else { "" })
        .and(&name("quiet_seconds"), &base.quiet_seconds)
        .and(&name("max_wait_seconds"), &base.max_wait_seconds);
    for (severity, allowed) in Priority::ALL.iter().zip(&base.allowed) {
        fields = fields.and(&name(&severity.to_string()), allowed);
    }
    fields
}
