//! The actions on a TODO that need a few words first.

use dayshift_views::Picker;
use dayshift_views::todo::{Action, TodoSummary};
use maud::{Markup, html};

use super::todo::as_seen;
use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::parts::{self, hidden, key};
use crate::verb::Verb;

pub(super) fn park(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let boxes = html! {
        label.field.wide {
            span { "Why (optional)" }
            textarea name="reason" rows="3" autofocus { (typed(ctx, Action::Park, "reason")) }
        }
    };
    form(ctx, row, Action::Park, boxes)
}

pub(super) fn ask(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let boxes = html! {
        label.field.wide {
            span { "Question" }
            textarea name="question" rows="3" required autofocus {
                (typed(ctx, Action::Ask, "question"))
            }
        }
        label.field.wide {
            span { "Answers to choose from (optional)" }
            textarea name="options" rows="3" placeholder="One on each line" {
                (typed(ctx, Action::Ask, "options"))
            }
        }
    };
    form(ctx, row, Action::Ask, boxes)
}

pub(super) fn move_away(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let boxes = html! {
        label.field {
            span { "Workspace" }
            input name="to" value=(typed(ctx, Action::Move, "to")) list="destinations" required
                autofocus autocomplete="off";
        }
        (destinations(ctx))
    };
    form(ctx, row, Action::Move, boxes)
}

/// The other workspaces, as suggestions. Any name may still be typed if they cannot be listed.
pub(super) fn destinations(ctx: &Context<'_>) -> Markup {
    let picker = Picker::load(ctx.client, Some(&ctx.scope.workspace)).unwrap_or_default();
    html! { datalist #destinations {
        @for entry in picker.matches().iter().filter(|entry| !entry.active) {
            option value=(entry.name) {}
        }
    } }
}

fn typed<'a>(ctx: &'a Context<'_>, action: Action, name: &str) -> &'a str {
    ctx.refused(TodoVerb::of(action)).map_or("", |(form, _)| form.text(name))
}

fn form(ctx: &Context<'_>, row: &TodoSummary, action: Action, boxes: Markup) -> Markup {
    let verb = TodoVerb::of(action);
    let error = ctx.refused(verb).map(|(_, error)| error);
    let body = html! {
        h2 { (row.title) }
        p.quiet { (action.consequence()) }
        form.fields id={ "form-" (verb) } method="post" action=(ctx.here) data-draft
            data-refused[error.is_some()] {
            // Within the form, it stays as it was read for as long as the form does.
            @if let Some(warning) = row.warning(action) { p.wide.warning { (warning) } }
            (verb.field()) (hidden("item", &row.id)) (as_seen(row))
            (boxes)
            div.buttons {
                button.primary { (action.title()) (key("Ctrl+Enter")) }
                a.button href=(ctx.here.without_forms()) { "Cancel" }
            }
        }
    };
    parts::detail(ctx, &row.id, html! {}, body)
}
