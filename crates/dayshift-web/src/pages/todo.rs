//! One TODO in full.

use dayshift_api::TodoId;
use dayshift_api::work::{Priority, Waiting};
use dayshift_views::label;
use dayshift_views::todo::{Action, TodoDetail, TodoSummary};
use maud::{Markup, html};

use super::todos::holder;
use super::{crew, edit, inbox, steps, todo_forms, todo_history, todo_links};
use crate::address::Address;
use crate::context::Context;
use crate::forms::todo::{SEEN, TodoVerb};
use crate::icons::icon;
use crate::parts::{self, action_form, badge, capitalised, glyph, hidden, key, markdown, toned};
use crate::request;

/// The TODO, or whichever of its forms and long lists the address asks for.
pub(super) fn pane(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let may = |action| detail.row.allows(action);
    match ctx.here.query.text("form") {
        "edit" if may(Action::Edit) => edit::existing(ctx, detail),
        "park" if may(Action::Park) => todo_forms::park(ctx, &detail.row),
        "ask" if may(Action::Ask) => todo_forms::ask(ctx, &detail.row),
        "move" if may(Action::Move) => todo_forms::move_away(ctx, &detail.row),
        "comments" => todo_history::all_comments(ctx, &detail.row),
        "history" => todo_history::all_events(ctx, &detail.row),
        _ => whole(ctx, detail),
    }
}

/// Where to go instead, if the address names a TODO that was moved to where the person can see it.
///
/// The script's own requests stay, since a refresh must not take the person away.
pub(crate) fn moved_to(ctx: &Context<'_>) -> Option<Address> {
    let id = ctx.here.query.get("id")?;
    let is_todo = id.starts_with(['T', 't']) && id.parse::<TodoId>().is_ok();
    if !is_todo || ctx.submission.is_some() || request::is_scripted(ctx.request) {
        return None;
    }
    Some(ctx.link(&dayshift_views::todo::moved_to(ctx.client, &ctx.scope, id)?))
}

fn whole(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let TodoDetail { todo, row, facts, .. } = detail;
    let needs_you = todo.waiting.is_some_and(Waiting::needs_a_person);
    let summary = todo.summary.as_ref().filter(|_| todo.waiting != Some(Waiting::Review));
    let body = html! {
        (todo_links::ancestors(ctx, detail))
        h2 { (todo.title) }
        div.summary data-moved[row.moved_to.is_some()] {
            (badge(&row.wait().unwrap_or_else(|| row.state.clone())))
            (priority(ctx, row))
            (holder(ctx, row))
            @if let Some(due) = &row.due { (toned(due)) }
            @for name in &row.labels {
                a.tag href=(ctx.to("/todos").with("label", name)) { (name) }
            }
        }
        @if let Some(waits) = detail.waits.as_ref().filter(|_| !needs_you) { p.waits { (waits) "." } }
        (inbox::controls(ctx, todo))
        (crew::waits(&detail.work))
        (markdown(todo.body()))
        @if let Some(summary) = summary { h3 { "What was done" } (markdown(summary)) }
        (steps::checklist(ctx, detail))
        (todo_links::subtasks(ctx, detail))
        (todo_links::others(ctx, detail))
        (parts::facts(facts.iter().map(|(name, value)| (*name, value.as_str()))))
        (crew::attempts(ctx, &detail.work))
        (todo_history::latest(ctx, detail))
    };
    parts::detail(ctx, &row.id, actions(ctx, detail), body)
}

/// The hidden field that makes a form act on the TODO only as it is shown.
pub(super) fn as_seen(row: &TodoSummary) -> Markup {
    hidden(SEEN, &row.seen().cursor.unwrap_or_default())
}

/// The same page with one of the TODO's forms open.
pub(super) fn opening(ctx: &Context<'_>, form: &str) -> Address {
    ctx.here.without_forms().with("form", form)
}

fn actions(ctx: &Context<'_>, TodoDetail { todo, row, .. }: &TodoDetail) -> Markup {
    let button = |action: Action, inside: Markup| {
        html! { @if row.allows(action) {
            (action_form(ctx, TodoVerb::of(action), &row.id, html! { (as_seen(row)) (inside) }))
        } }
    };
    let opens = [
        (Action::Park, "park", "parked", "Park…"),
        (Action::Ask, "ask", "question", "Ask a question…"),
        (Action::Move, "move", "moved", "Move to another workspace…"),
    ];
    html! {
        @if !row.is_gone && (!todo.depends_on.is_empty() || !todo.blocks.is_empty()) {
            a.button.bare href=(ctx.to("/todos/graph").with("around", todo.id)) { "Graph" }
        }
        @if row.allows(Action::Edit) {
            a.button href=(opening(ctx, "edit")) data-key="e" { (Action::Edit.title()) (key("E")) }
        }
        (button(Action::Complete, html! {
            button.primary data-key="d" { (Action::Complete.title()) (key("D")) }
        }))
        (button(Action::Restore, html! { button.primary { (Action::Restore.title()) } }))
        @for action in [Action::Revoke, Action::Reopen] {
            (button(action, html! { button { (action.title()) } }))
        }
        @if row.allows(Action::Cancel) || row.allows(Action::Delete) {
            (parts::menu(html! { "More" (icon("down")) }, html! {
                @for (action, form, picture, words) in opens {
                    @if row.allows(action) {
                        a.button.bare href=(opening(ctx, form)) { (icon(picture)) (words) }
                    }
                }
                (button(Action::Cancel, html! {
                    @if let Some(warning) = row.warning(Action::Cancel) { p { (warning) } }
                    button.bare { (icon("cancelled")) (capitalised(Action::Cancel.description())) }
                }))
                (button(Action::Delete, html! {
                    button.bare.bad { (icon("deleted")) (Action::Delete.title()) }
                }))
            }))
        }
    }
}

fn priority(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    if !row.allows(Action::Reprioritise) {
        return html! { span.priority { (priority_name(row.priority)) } };
    }
    let choices = html! {
        @for choice in Priority::ALL {
            button.bare name="priority" value=(choice.to_string()) { (priority_name(choice)) }
        }
    };
    let form = action_form(ctx, TodoVerb::Reprioritise, &row.id, choices);
    parts::menu(priority_name(row.priority), form)
}

pub(super) fn priority_name(priority: Priority) -> Markup {
    let label = label::priority(priority);
    html! { span aria-hidden="true" { (glyph(&label)) } (capitalised(&label.text)) }
}
