//! One TODO in full.

use dayshift_api::work::Step;
use dayshift_views::label;
use dayshift_views::todo::{TodoAction, TodoDetail};
use maud::{Markup, html};

use super::todos::holder;
use crate::icons::icon;
use crate::parts::{self, PRIORITIES, badge, capitalised, glyph, hidden, key, markdown, toned};
use crate::visit::Visit;

pub(super) fn detail(visit: &Visit<'_>, detail: &TodoDetail) -> Markup {
    let TodoDetail { todo, row, facts, links, history, .. } = detail;
    let body = html! {
        h2 { (todo.title) }
        div.summary {
            (badge(&row.state))
            (priority(visit, detail))
            (holder(visit, row))
            @if let Some(due) = &row.due { (toned(due)) }
            @for name in &row.labels {
                a.tag href=(visit.to("/todos").with("label", name)) { (name) }
            }
        }
        (markdown(&todo.body))
        @if !todo.checklist.is_empty() {
            h3 { "Steps" }
            ul.steps { @for (step, number) in todo.checklist.iter().zip(1..) {
                li { (self::step(visit, detail, step, number)) }
            } }
        }
        @if let Some(summary) = &todo.summary { h3 { "What was done" } (markdown(summary)) }
        (parts::facts(facts.iter().map(|(name, value)| (*name, value.as_str()))))
        (parts::links(visit, links))
        (parts::warnings(&todo.warnings))
        @if !todo.comments.is_empty() || row.allows(TodoAction::Comment) { h3 { "Comments" } }
        @for comment in &todo.comments {
            article.comment {
                p.byline { strong { (comment.author) } " " (parts::ago(visit, comment.at)) }
                (markdown(&comment.text))
            }
        }
        @if row.allows(TodoAction::Comment) { (comment_form(visit, &todo.id)) }
        h3 { "History" }
        (parts::events(visit, history))
    };
    parts::detail(visit, &todo.id, actions(visit, detail), body)
}

fn actions(visit: &Visit<'_>, TodoDetail { todo, row, .. }: &TodoDetail) -> Markup {
    let button = |action: TodoAction, inside: Markup| {
        let name = action.title().to_lowercase();
        html! { @if row.allows(action) { (visit.act(&name, &todo.id, inside)) } }
    };
    html! {
        @if !todo.depends_on.is_empty() || !todo.blocks.is_empty() {
            a.button.bare href=(visit.to("/todos/graph").with("around", &todo.id)) { "Graph" }
        }
        @if row.allows(TodoAction::Edit) {
            a.button href=(visit.settled().with("form", "edit")) data-key="e" { "Edit" (key("E")) }
        }
        (button(TodoAction::Complete, html! {
            button.primary data-key="d" { "Complete" (key("D")) }
        }))
        @for action in [TodoAction::Revoke, TodoAction::Reopen] {
            (button(action, html! { button { (action.title()) } }))
        }
        @if row.allows(TodoAction::Delete) {
            (parts::menu(html! { "More" (icon("down")) }, html! {
                (button(TodoAction::Cancel, html! {
                    button.bare { (icon("cancelled")) "Cancel it" }
                }))
                (button(TodoAction::Delete, html! {
                    button.bare.bad { (icon("deleted")) "Delete" }
                }))
            }))
        }
    }
}

fn priority(visit: &Visit<'_>, detail: &TodoDetail) -> Markup {
    let named = |priority| {
        let label = label::priority(priority);
        html! { span aria-hidden="true" { (glyph(&label)) } (capitalised(&label.text)) }
    };
    if !detail.row.allows(TodoAction::Reprioritise) {
        return html! { span.priority { (named(detail.row.priority)) } };
    }
    let choices = html! {
        @for choice in PRIORITIES {
            button.bare name="priority" value=(choice.to_string()) { (named(choice)) }
        }
    };
    parts::menu(named(detail.row.priority), visit.act("priority", &detail.todo.id, choices))
}

fn step(visit: &Visit<'_>, detail: &TodoDetail, step: &Step, number: u32) -> Markup {
    let button = html! {
        button.bare name="step" value=(number) role="checkbox" aria-checked=(step.done.to_string())
            disabled[!detail.row.allows(TodoAction::Edit)] {
            (icon(if step.done { "done" } else { "ready" })) span { (step.text) }
        }
    };
    visit.act(if step.done { "uncheck" } else { "check" }, &detail.todo.id, button)
}

fn comment_form(visit: &Visit<'_>, id: &str) -> Markup {
    let typed = visit.refused("comment").map(|(form, _)| form.text("text"));
    html! {
        form.reply id={ "comment-" (id) } method="post" action=(visit.settled()) data-draft
            data-refused[typed.is_some()] {
            (hidden("do", "comment")) (hidden("item", id))
            textarea name="text" rows="2" required aria-label="Comment" data-key="m"
                placeholder="Leave a comment, in Markdown" { (typed.unwrap_or_default()) }
            button { "Comment" }
        }
    }
}
