//! The settings page, with its calendar, its deadlines, and how to connect a client.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use dayshift_views::settings::Settings;
use maud::{Markup, html};

use super::access::{members, tokens};
use crate::context::Context;
use crate::forms::settings::SettingsVerb;
use crate::layout::Page;
use crate::parts::{self, capitalised, field, hidden};
use crate::verb::Verb;
use crate::{forms, request};

const WEEK: [(i64, &str); 7] =
    [(1, "Mon"), (2, "Tue"), (3, "Wed"), (4, "Thu"), (5, "Fri"), (6, "Sat"), (0, "Sun")];

const SECTIONS: [&str; 5] = ["calendar", "deadlines", "members", "tokens", "connect"];

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let settings = Settings::load(ctx.client, &ctx.scope)?;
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
                calendar(ctx, &settings)
            ))
            (section(
                "deadlines",
                "How soon a TODO from triage is due, by the severity of its reports.",
                deadlines(ctx, &settings)
            ))
            (section(
                "members",
                "Who may use this workspace on a shared server.",
                members(ctx, &settings)
            ))
            (section(
                "tokens",
                "For agents with nobody there to sign in. Each works in this workspace alone.",
                tokens(ctx, &settings)
            ))
            (section("connect", "Give a coding agent this queue and this clock.", connect(ctx)))
        } }
    };
    Ok(Page::new("Settings", main))
}

fn section(name: &str, about: &str, inside: Markup) -> Markup {
    let title = if name == "connect" { "Connect a client".to_owned() } else { capitalised(name) };
    html! { section.setting id=(name) { h2 { (title) } p.quiet { (about) } div.card { (inside) } } }
}

/// A form that shows its own refusal. With no `button` it can only be read.
pub(super) fn form(
    ctx: &Context<'_>,
    verb: SettingsVerb,
    button: Option<&str>,
    inside: Markup,
) -> Markup {
    let refused = ctx.refused(verb).filter(|(form, _)| form.has("explains"));
    html! {
        form id={ "form-" (verb) } method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[refused.is_some()] {
            fieldset.fields disabled[button.is_none()] {
                @if let Some((_, error)) = refused { (parts::problem(error)) }
                (verb.field()) (hidden("explains", "yes")) (inside)
                @if let Some(button) = button { div.buttons { button { (button) } } }
            }
        }
    }
}

fn calendar(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let typed =
        ctx.refused(SettingsVerb::SaveCalendar).map(|(form, _)| forms::settings::calendar(form));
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
    form(
        ctx,
        SettingsVerb::SaveCalendar,
        settings.can_configure.then_some("Save the calendar"),
        boxes,
    )
}

fn deadlines(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let typed =
        ctx.refused(SettingsVerb::SaveDeadlines).map(|(form, _)| forms::settings::deadlines(form));
    let deadlines = typed.as_ref().unwrap_or(&settings.deadlines);
    let boxes = html! {
        @for (severity, allowed) in Priority::ALL.iter().zip(&deadlines.allowed) {
            @let name = severity.to_string();
            (field(&name, &capitalised(&name), allowed, "none"))
        }
        label.check.wide {
            input type="checkbox" name="automatic" checked[deadlines.automatic];
            "Run a group by itself once it is quiet"
        }
        (field("quiet_seconds", "Seconds with no new report", &deadlines.quiet_seconds, ""))
        (field("max_wait_seconds", "Seconds to wait at most", &deadlines.max_wait_seconds, ""))
    };
    form(
        ctx,
        SettingsVerb::SaveDeadlines,
        settings.can_configure.then_some("Save the deadlines"),
        boxes,
    )
}

pub(super) fn copyable(text: &str) -> Markup {
    html! { div.copy { pre { (text) } button.scripted type="button" data-copy { "Copy" } } }
}

fn connect(ctx: &Context<'_>) -> Markup {
    let origin = request::origin(ctx.request, ctx.host);
    html! {
        div.advice {
            h3 { "On this computer" }
            p {
                "This adds Dayshift to a client, which then works in the workspace of its "
                "repository. It also takes claude-desktop, cursor, vscode, codex and gemini."
            }
            (copyable("dayshift setup claude-code"))
            @if !ctx.host.is_desktop {
                h3 { "Over HTTP" }
                p {
                    "Give any MCP client this address, and have it pass "
                    code { (ctx.scope.workspace.name) } " as " code { "workspace" } "."
                    @if ctx.host.can_sign_out {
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
