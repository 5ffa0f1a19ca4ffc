//! The forms that change a workspace's settings, members and tokens.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use dayshift_views::settings::{Calendar, Change, Deadlines};

use super::{Form, Perform, Success};
use crate::address::Fields;
use crate::verb::verbs;

verbs!(SettingsVerb {
    SaveCalendar = "calendar",
    SaveDeadlines = "deadlines",
    SetMember = "set-member",
    RemoveMember = "remove-member",
    CreateToken = "create-token",
    RevokeToken = "revoke-token",
});

impl Perform for SettingsVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let id = form.text("item");
        let change = match self {
            Self::SaveCalendar => Change::Calendar(calendar(form.fields)),
            Self::SaveDeadlines => Change::Deadlines(deadlines(form.fields)),
            Self::SetMember => Change::SetMember { member: id, role: form.text("role").parse()? },
            Self::RemoveMember => Change::RemoveMember(id),
            Self::CreateToken => Change::CreateToken {
                name: form.text("name"),
                role: form.text("role").parse()?,
                expires: form.text("expires"),
            },
            Self::RevokeToken => Change::RevokeToken(id),
        };
        let (outcome, new_token) = change.run(form.client, form.workspace)?;
        Ok(Success { new_token, ..form.success(outcome) })
    }
}

pub(crate) fn calendar(form: &Fields) -> Calendar {
    let text = |name| form.text(name).to_owned();
    Calendar {
        timezone: text("timezone"),
        holiday_calendar: text("holiday_calendar"),
        business_hours: text("business_hours"),
        weekend: form.all("weekend").iter().filter_map(|day| day.parse().ok()).collect(),
        holidays: text("holidays"),
    }
}

pub(crate) fn deadlines(form: &Fields) -> Deadlines {
    let text = |name| form.text(name).to_owned();
    Deadlines {
        allowed: Priority::ALL.map(|severity| form.text(&severity.to_string()).to_owned()),
        automatic: form.has("automatic"),
        quiet_seconds: text("quiet_seconds"),
        max_wait_seconds: text("max_wait_seconds"),
    }
}
