//! The controls that steer the crew. Each that cannot be undone says what it does first.

use dayshift_views::CrewCommand;
use dayshift_views::crew::{AttemptRow, Crew, LimitRow};
use maud::{Markup, html};

use crate::context::Context;
use crate::forms::crew::fields;
use crate::icons::icon;
use crate::parts::menu;

fn form(ctx: &Context<'_>, command: &CrewCommand, inside: Markup) -> Markup {
    html! {
        form.act.steer method="post" action=(ctx.here.without_forms()) {
            (fields(command).hidden()) (inside)
        }
    }
}

fn reason() -> Markup {
    html! {
        label.field {
            span { "Why (optional)" }
            input name="reason" maxlength="500" autocomplete="off";
        }
    }
}

pub(super) fn pause(ctx: &Context<'_>) -> Markup {
    let inside = html! { p { (Crew::PAUSING) } (reason()) button.primary { "Pause the crew" } };
    menu(html! { (icon("parked")) "Pause" }, form(ctx, &CrewCommand::Pause(String::new()), inside))
}

pub(super) fn paused(ctx: &Context<'_>, crew: &Crew, words: &str) -> Markup {
    html! {
        div #paused {
            (icon("parked"))
            p { strong { "Paused. " } (words) }
            @if let Some(resume) = &crew.resume {
                (form(ctx, resume, html! { button.primary { "Resume the crew" } }))
            }
        }
    }
}

pub(super) fn stop(ctx: &Context<'_>, row: &AttemptRow) -> Markup {
    let inside = html! { p { (row.stop_warning()) } (reason()) button.bad { (row.stop_title()) } };
    html! { @if row.can_stop { (menu(html! { "Stop" }, form(ctx, &row.stop(""), inside))) } }
}

pub(super) fn clear(ctx: &Context<'_>, limit: &LimitRow) -> Markup {
    let inside = html! { p { (Crew::CLEARING) } button { "Clear this limit" } };
    html! {
        @if let Some(clear) = &limit.clear { (menu(html! { "Clear" }, form(ctx, clear, inside))) }
    }
}
