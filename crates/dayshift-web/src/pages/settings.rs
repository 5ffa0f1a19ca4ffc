//! The settings page, with its calendar, its deadlines, and how to connect a client.

use dayshift_api::Result;
use dayshift_api::terminal::shell_word;
use dayshift_api::work::Priority;
use dayshift_views::Edited;
use dayshift_views::settings::{Settings, day_off};
use maud::{Markup, html};

use super::access::{members, tokens};
use super::boxes::Boxes;
use super::workspace_settings::workspace;
use crate::context::Context;
use crate::forms::settings::{self as forms, SettingsVerb};
use crate::layout::Page;
use crate::parts::{self, capitalised, hidden};
use crate::request;
use crate::verb::Verb;

const WEEK: [(i64, &str); 7] =
    [(1, "Mon"), (2, "Tue"), (3, "Wed"), (4, "Thu"), (5, "Fri"), (6, "Sat"), (0, "Sun")];

const SECTIONS: [&str; 6] = ["calendar", "deadlines", "members", "tokens", "connect", "workspace"];

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let settings = Settings::load(ctx.client, &ctx.scope)?;
    let main = html! {
        div.toolbar {
            h1 { "Settings" }
            nav.views aria-label="Sections" {
                @for name in SECTIONS { a href={ "#" (anchor(name)) } { (capitalised(name)) } }
            }
            div.actions { a.button href=(ctx.to("/import")) { "Import and export" } }
        }
        div.scroll { div.narrow {
            @if !settings.can_configure {
                p.note { "Only an admin can change the calendar, the deadlines, the members and the workspace." }
            }
            (section(
                "calendar",
                "Due dates, business days and deadlines are counted by it.",
                calendar(ctx, &settings)
            ))
            (section(
                "deadlines",
                "How soon a TODO from triage is due, by the severity of its reports. “2 business days” skips days off, and “24 hours” or “7 days” does not.",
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
            (section("workspace", "Require review, rename it or delete it.", workspace(ctx, &settings)))
        } }
    };
    Ok(Page::new("Settings", main))
}

/// The id of a section. The picker's button is `workspace`.
fn anchor(name: &str) -> &str {
    if name == "workspace" { "this-workspace" } else { name }
}

pub(super) fn section(name: &str, about: &str, inside: Markup) -> Markup {
    let title = match name {
        "connect" => "Connect a client".to_owned(),
        "imports" => "Past imports".to_owned(),
        _ => capitalised(name),
    };
    html! { section.setting id=(anchor(name)) { h2 { (title) } p.quiet { (about) } div.card { (inside) } } }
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
    let mut edit = Edited::of(settings.calendar.clone());
    let mut boxes = Boxes::default();
    if let Some((form, error)) = ctx.refused(SettingsVerb::SaveCalendar) {
        (edit, boxes.conflicts) = forms::calendar(form).onto(&settings.calendar);
        boxes.error = Some(error);
    }
    let Edited { base, typed } = &edit;
    let inside = html! {
        (forms::calendar_base(base).hidden())
        (boxes.line("timezone", "Time zone", &typed.timezone, "Europe/Berlin"))
        (boxes.line(
            "holiday_calendar",
            "Public holidays",
            &typed.holiday_calendar,
            "None. Try US, DE-BY or NYSE"
        ))
        (boxes.line("business_hours", "Working hours", &typed.business_hours, "09:00-17:00"))
        (boxes.line(
            "add_holidays",
            "Add days off",
            &typed.new_days_off,
            "December 24, 2027; 31 Dec 2027"
        ))
        fieldset.wide.week {
            legend { "Weekend. With none ticked, that of the holiday calendar." }
            @for (day, name) in WEEK {
                label.check {
                    input type="checkbox" name="weekend" value=(day)
                        checked[typed.weekend.contains(&day)];
                    (name)
                }
            }
        }
        @if !base.days_off.is_empty() {
            fieldset.wide.week {
                legend { "Other days off. Untick one to remove it." }
                @for day in &base.days_off {
                    label.check {
                        input type="checkbox" name="day_off" value=(day)
                            checked[typed.days_off.contains(day)];
                        (day_off(day))
                    }
                }
            }
        }
    };
    let button = settings.can_configure.then_some(boxes.button("Save the calendar"));
    form(ctx, SettingsVerb::SaveCalendar, button, inside)
}

fn deadlines(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let mut edit = Edited::of(settings.deadlines.clone());
    let mut boxes = Boxes::default();
    if let Some((form, error)) = ctx.refused(SettingsVerb::SaveDeadlines) {
        (edit, boxes.conflicts) = forms::deadlines(form).onto(&settings.deadlines);
        boxes.error = Some(error);
    }
    let Edited { base, typed } = &edit;
    let inside = html! {
        (forms::deadlines_base(base).hidden())
        @for (at, severity) in Priority::ALL.iter().enumerate() {
            @let name = severity.to_string();
            div {
                (boxes.line(&name, &capitalised(&name), &typed.allowed[at], "none"))
                @if typed.allowed[at] == base.allowed[at] {
                    p.note { (settings.deadline_readings[at]) }
                }
            }
        }
        label.check.wide {
            input type="checkbox" name="automatic" checked[typed.automatic];
            "Run a group by itself once it is quiet"
        }
        (boxes.line("quiet_seconds", "Seconds with no new report", &typed.quiet_seconds, ""))
        (boxes.line("max_wait_seconds", "Seconds to wait at most", &typed.max_wait_seconds, ""))
    };
    let button = settings.can_configure.then_some(boxes.button("Save the deadlines"));
    form(ctx, SettingsVerb::SaveDeadlines, button, inside)
}

pub(super) fn copyable(text: &str) -> Markup {
    html! { div.copy { pre { (text) } button.scripted type="button" data-copy { "Copy" } } }
}

fn connect(ctx: &Context<'_>) -> Markup {
    let origin = request::origin(ctx.request, ctx.host);
    let workspace = &ctx.scope.workspace;
    // A repository's own workspace is made by the first write to its path, not to its name.
    let is_unmade = workspace.folders.is_empty() && ctx.scope.key.contains(['/', '\\']);
    let name = shell_word(if is_unmade { &ctx.scope.key } else { &workspace.name });
    let server = format!("--server {}", shell_word(&origin));
    let setup = if ctx.host.can_sign_out || ctx.host.public_url.is_some() {
        format!("git config dayshift.workspace {name}\ndayshift setup claude-code {server}")
    } else if is_unmade {
        format!("cd {name}\ndayshift setup claude-code")
    } else {
        format!("dayshift workspace link {name}\ndayshift setup claude-code")
    };
    html! {
        div.advice {
            h3 { "In a repository" }
            p {
                "This gives the repository's agents the queue of " strong { (workspace.name) }
                ", and adds Dayshift to a client. It also takes claude-desktop, cursor, vscode, "
                "codex, gemini and opencode."
            }
            (copyable(&setup))
            @if !ctx.host.is_desktop {
                h3 { "Over HTTP" }
                p {
                    "Give any MCP client this address, and have it pass "
                    code { (workspace.name) } " as " code { "workspace" } "."
                    @if ctx.host.can_sign_out {
                        " It can sign in, or send a token as " code { "Authorization: Bearer TOKEN" }
                        "."
                    }
                }
                (copyable(&format!("{origin}/mcp")))
                h3 { "From the command line" }
                (copyable(&format!("dayshift todo list {server} --workspace={name}")))
            }
        }
    }
}
