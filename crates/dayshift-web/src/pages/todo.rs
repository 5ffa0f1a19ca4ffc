//! One TODO in full.

use dayshift_api::work::{Priority, Step};
use dayshift_views::label;
use dayshift_views::todo::{Action, TodoDetail};
use maud::{Markup, html};

use super::todos::holder;
use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::icons::icon;
use crate::parts::{self, action_form, badge, capitalised, glyph, hidden, key, markdown, toned};
use crate::verb::Verb;

pub(super) fn detail(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let TodoDetail { todo, row, facts, links, history, .. } = detail;
    let body = html! {
        h2 { (todo.title) }
        div.summary {
            (badge(&row.state))
            (priority(ctx, detail))
            (holder(ctx, row))
            @if let Some(due) = &row.due { (toned(due)) }
            @for name in &row.labels {
                a.tag href=(ctx.to("/todos").with("label", name)) { (name) }
            }
        }
        (markdown(todo.body()))
        @if !todo.checklist.is_empty() {
            h3 { "Steps" }
            ul.steps { @for (step, number) in todo.checklist.iter().zip(1..) {
                li { (self::step(ctx, detail, step, number)) }
            } }
        }
        @if let Some(summary) = &todo.summary { h3 { "What was done" } (markdown(summary)) }
        (parts::facts(facts.iter().map(|(name, value)| (*name, value.as_str()))))
        (parts::links(ctx, links))
        (parts::warnings(&todo.warnings))
        @if !todo.comments().is_empty() || row.allows(Action::Comment) { h3 { "Comments" } }
        @for comment in todo.comments() {
            article.comment {
                p.byline { strong { (comment.author) } " " (label::commented(comment.kind)) " " (parts::ago(ctx, comment.at)) }
                (markdown(&comment.text))
            }
        }
        @if row.allows(Action::Comment) { (comment_form(ctx, &row.id)) }
        h3 { "History" }
        (parts::events(ctx, history))
    };
    parts::detail(ctx, &row.id, actions(ctx, detail), body)
}

fn actions(ctx: &Context<'_>, TodoDetail { todo, row, .. }: &TodoDetail) -> Markup {
    let button = |action: Action, verb: TodoVerb, inside: Markup| {
        html! { @if row.allows(action) { (action_form(ctx, verb, todo.id, inside)) } }
    };
    html! {
        @if !todo.depends_on.is_empty() || !todo.blocks.is_empty() {
            a.button.bare href=(ctx.to("/todos/graph").with("around", todo.id)) { "Graph" }
        }
        @if row.allows(Action::Edit) {
            a.button href=(ctx.here.without_forms().with("form", "edit")) data-key="e" {
                (Action::Edit.title()) (key("E"))
            }
        }
        (button(Action::Complete, TodoVerb::Complete, html! {
            button.primary data-key="d" { (Action::Complete.title()) (key("D")) }
        }))
        @for (action, verb) in [(Action::Revoke, TodoVerb::Revoke), (Action::Reopen, TodoVerb::Reopen)] {
            (button(action, verb, html! { button { (action.title()) } }))
        }
        @if row.allows(Action::Cancel) || row.allows(Action::Delete) {
            (parts::menu(html! { "More" (icon("down")) }, html! {
                (button(Action::Cancel, TodoVerb::Cancel, html! {
                    @if let Some(warning) = row.warning(Action::Cancel) { p { (warning) } }
                    button.bare { (icon("cancelled")) (capitalised(Action::Cancel.description())) }
                }))
                (button(Action::Delete, TodoVerb::Delete, html! {
                    button.bare.bad { (icon("deleted")) (Action::Delete.title()) }
                }))
            }))
        }
    }
}

fn priority(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let named = |priority| {
        let label = label::priority(priority);
        html! { span aria-hidden="true" { (glyph(&label)) } (capitalised(&label.text)) }
    };
    if !detail.row.allows(Action::Reprioritise) {
        return html! { span.priority { (named(detail.row.priority)) } };
    }
    let choices = html! {
        @for choice in Priority::ALL {
            button.bare name="priority" value=(choice.to_string()) { (named(choice)) }
        }
    };
    parts::menu(
        named(detail.row.priority),
        action_form(ctx, TodoVerb::Reprioritise, detail.todo.id, choices),
    )
}

fn step(ctx: &Context<'_>, detail: &TodoDetail, step: &Step, number: u32) -> Markup {
    let button = html! {
        button.bare name="step" value=(number) role="checkbox" aria-checked=(step.done.to_string())
            disabled[!detail.row.allows(Action::Edit)] {
            (icon(if step.done { "done" } else { "ready" })) span { (step.text) }
        }
    };
    action_form(
        ctx,
        if step.done { TodoVerb::Uncheck } else { TodoVerb::Check },
        detail.todo.id,
        button,
    )
}

fn comment_form(ctx: &Context<'_>, id: &str) -> Markup {
    let typed = ctx.refused(TodoVerb::Comment).map(|(form, _)| form.text("text"));
    html! {
        form.reply id={ "comment-" (id) } method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[typed.is_some()] {
            (TodoVerb::Comment.field()) (hidden("item", id))
            textarea name="text" rows="2" required aria-label="Comment" data-key="m"
                placeholder="Leave a comment, in Markdown" { (typed.unwrap_or_default()) }
            button { (Action::Comment.title()) }
        }
    }
}
