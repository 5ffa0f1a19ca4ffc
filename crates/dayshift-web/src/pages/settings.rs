//! The settings page, with its calendar, its deadlines, and how to connect a client.

use dayshift_api::Result;
use dayshift_views::settings::{Calendar, Change, Deadlines, Settings};
use maud::{Markup, html};

use super::access::{members, tokens};
use crate::address::Fields;
use crate::parts::{self, capitalised, field, hidden};
use crate::shell::Page;
use crate::visit::Visit;

const WEEK: [(i64, &str); 7] =
    [(1, "Mon"), (2, "Tue"), (3, "Wed"), (4, "Thu"), (5, "Fri"), (6, "Sat"), (0, "Sun")];
const SEVERITIES: [&str; 4] = ["critical", "high", "medium", "low"];
const SECTIONS: [&str; 5] = ["calendar", "deadlines", "members", "tokens", "connect"];

/// The change that a form asks for, if it is one of this page's.
pub(crate) fn change(form: &Fields) -> Option<Result<Change>> {
    let text = |name| form.text(name).to_owned();
    let role = form.text("role").parse();
    Some(match form.text("do") {
        "calendar" => Ok(Change::Calendar(calendar_in(form))),
        "deadlines" => Ok(Change::Deadlines(deadlines_in(form))),
        "set-member" => role.map(|role| Change::SetMember { member: text("item"), role }),
        "remove-member" => Ok(Change::RemoveMember(text("item"))),
        "create-token" => role.map(|role| Change::CreateToken {
            name: text("name"),
            role,
            expires: text("expires"),
        }),
        "revoke-token" => Ok(Change::RevokeToken(text("item"))),
        _ => return None,
    })
}

fn calendar_in(form: &Fields) -> Calendar {
    let text = |name| form.text(name).to_owned();
    Calendar {
        timezone: text("timezone"),
        holiday_calendar: text("holiday_calendar"),
        business_hours: text("business_hours"),
        weekend: form.all("weekend").iter().filter_map(|day| day.parse().ok()).collect(),
        holidays: text("holidays"),
    }
}

fn deadlines_in(form: &Fields) -> Deadlines {
    let text = |name| form.text(name).to_owned();
    Deadlines {
        allowed: SEVERITIES.map(text),
        automatic: form.has("automatic"),
        quiet_seconds: text("quiet_seconds"),
        max_wait_seconds: text("max_wait_seconds"),
    }
}

pub(crate) fn page(visit: &Visit<'_>) -> Result<Page> {
    let settings = Settings::load(visit.client, &visit.scope)?;
    let main = html! {
        div.toolbar {
            h1 { "Settings" }
            nav.views aria-label="Sections" {
                @for name in SECTIONS { a href={ "#" (name) } { (capitalised(name)) } }
            }
        }
        div.scroll { div.narrow {
            @if !settings.can_configure {
                p.note { "Only an admin can change the calendar, the deadlines and the members." }
            }
            (section(
                "calendar",
                "Due dates, business days and deadlines are counted by it.",
                calendar(visit, &settings)
            ))
            (section(
                "deadlines",
                "How soon a TODO from triage is due, by the severity of its reports.",
                deadlines(visit, &settings)
            ))
            (section(
                "members",
                "Who may use this workspace on a shared server.",
                members(visit, &settings)
            ))
            (section(
                "tokens",
                "For agents with nobody there to sign in. Each works in this workspace alone.",
                tokens(visit, &settings)
            ))
            (section("connect", "Give a coding agent this queue and this clock.", connect(visit)))
        } }
    };
    Ok(Page::new("Settings", main))
}

fn section(name: &str, about: &str, inside: Markup) -> Markup {
    let title = if name == "connect" { "Connect a client".to_owned() } else { capitalised(name) };
    html! { section.setting id=(name) { h2 { (title) } p.quiet { (about) } div.card { (inside) } } }
}

/// A form that shows its own refusal. With no `verb` it can only be read.
pub(super) fn form(visit: &Visit<'_>, action: &str, verb: Option<&str>, inside: Markup) -> Markup {
    let refused = visit.refused(action).filter(|(form, _)| form.has("explains"));
    html! {
        form id={ "form-" (action) } method="post" action=(visit.settled()) data-draft
            data-refused[refused.is_some()] {
            fieldset.fields disabled[verb.is_none()] {
                @if let Some((_, error)) = refused { (parts::problem(error)) }
                (hidden("do", action)) (hidden("explains", "yes")) (inside)
                @if let Some(verb) = verb { div.buttons { button { (verb) } } }
            }
        }
    }
}

fn calendar(visit: &Visit<'_>, settings: &Settings) -> Markup {
    let typed = visit.refused("calendar").map(|(form, _)| calendar_in(form));
    let calendar = typed.as_ref().unwrap_or(&settings.calendar);
    let boxes = html! {
        (field("timezone", "Time zone", &calendar.timezone, "Europe/Berlin"))
        (field(
            "holiday_calendar",
            "Public holidays",
            &calendar.holiday_calendar,
            "None. Try US, DE-BY or NYSE"
        ))
        (field("business_hours", "Working hours", &calendar.business_hours, "09:00-17:00"))
        (field("holidays", "Other days off", &calendar.holidays, "Dates, set apart by commas"))
        fieldset.wide.week {
            legend { "Weekend. With none ticked, that of the holiday calendar." }
            @for (day, name) in WEEK {
                label.check {
                    input type="checkbox" name="weekend" value=(day)
                        checked[calendar.weekend.contains(&day)];
                    (name)
                }
            }
        }
    };
    form(visit, "calendar", settings.can_configure.then_some("Save the calendar"), boxes)
}

fn deadlines(visit: &Visit<'_>, settings: &Settings) -> Markup {
    let typed = visit.refused("deadlines").map(|(form, _)| deadlines_in(form));
    let deadlines = typed.as_ref().unwrap_or(&settings.deadlines);
    let boxes = html! {
        @for (severity, allowed) in SEVERITIES.iter().zip(&deadlines.allowed) {
            (field(severity, &capitalised(severity), allowed, "none"))
        }
        label.check.wide {
            input type="checkbox" name="automatic" checked[deadlines.automatic];
            "Run a group by itself once it is quiet"
        }
        (field("quiet_seconds", "Seconds with no new report", &deadlines.quiet_seconds, ""))
        (field("max_wait_seconds", "Seconds to wait at most", &deadlines.max_wait_seconds, ""))
    };
    form(visit, "deadlines", settings.can_configure.then_some("Save the deadlines"), boxes)
}

pub(super) fn copyable(text: &str) -> Markup {
    html! { div.copy { pre { (text) } button.scripted type="button" data-copy { "Copy" } } }
}

fn connect(visit: &Visit<'_>) -> Markup {
    let origin = visit.request.origin(visit.host);
    html! {
        div.advice {
            h3 { "On this computer" }
            p {
                "This adds Dayshift to a client, which then works in the workspace of its "
                "repository. It also takes claude-desktop, cursor, vscode, codex and gemini."
            }
            (copyable("dayshift setup claude-code"))
            @if !visit.host.is_desktop {
                h3 { "Over HTTP" }
                p {
                    "Give any MCP client this address, and have it pass " code { (visit.scope.workspace.name) }
                    " as " code { "workspace" } "."
                    @if visit.host.can_sign_out {
                        " It can sign in, or send a token as " code { "Authorization: Bearer TOKEN" }
                        "."
                    }
                }
                (copyable(&format!("{origin}/mcp")))
                h3 { "From the command line" }
                (copyable(&format!("dayshift todo list --server {origin}")))
            }
        }
    }
}
