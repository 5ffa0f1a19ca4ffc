//! The forms that take an item out of the inbox.

use dayshift_api::Error;
use dayshift_views::Decision;
use dayshift_views::inbox::{InboxAction, InboxDetail, InboxRow};
use maud::{Markup, html};

use crate::address::Fields;
use crate::context::Context;
use crate::forms::inbox::InboxVerb;
use crate::pages::diff::visible;
use crate::parts::{self, hidden, key};
use crate::verb::Verb;

/// Where an item is drawn.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// As a row of the inbox.
    List,
    /// Open in the inbox, which goes on to `next` after it. Only here does it have keys.
    Open { next: Option<&'a str> },
    /// On its TODO's own page.
    Todo,
}

impl Place<'_> {
    const fn has_keys(self) -> bool {
        matches!(self, Self::Open { .. })
    }
}

/// A question's options, each of which answers it at once.
pub(super) fn options(ctx: &Context<'_>, row: &InboxRow, place: Place<'_>) -> Markup {
    if row.options().is_empty() {
        return html! {};
    }
    // Beside the box for an answer they belong to its form, so what is typed there goes along.
    let owner = (!matches!(place, Place::List)).then(|| form_id(ctx, row));
    let buttons = html! {
        @for (option, number) in row.options().iter().zip(1..) {
            @let digit = (place.has_keys() && number <= 9).then(|| number.to_string());
            button form=[&owner] name="option" value=(option) data-key=[&digit] {
                span { (visible(option)) }
                @if let Some(digit) = &digit { (key(digit)) }
            }
        }
    };
    html! {
        @if owner.is_some() {
            div.options { (buttons) }
        } @else {
            form.options method="post" action=(ctx.here.without_forms()) {
                (InboxVerb::Answer.field()) (subject(row, place)) (buttons)
            }
        }
    }
}

fn form_id(ctx: &Context<'_>, row: &InboxRow) -> String {
    format!("decide-{}{}", row.key, ctx.here.path)
}

/// The box for an answer or a note, and a button for each action.
pub(super) fn form(ctx: &Context<'_>, detail: &InboxDetail, place: Place<'_>) -> Markup {
    let row = &detail.row;
    let Some(typed_for) = row.typed_action() else {
        return html! { p.decide.quiet { (row.why_no_actions()) } };
    };
    let refused = refusal(ctx);
    let typed = refused.map(|(form, _)| form.text("text"));
    let is_blank = refused.is_some_and(|(_, error)| error.field.as_deref() == Some("text"));
    html! {
        form.decide id=(form_id(ctx, row)) method="post" action=(ctx.here.without_forms())
            data-draft data-refused[refused.is_some()] {
            (hidden("explains", "1")) (subject(row, place))
            @if let Some((_, error)) = refused { (parts::problem(error)) }
            textarea name="text" rows="1" maxlength="20000" aria-label=(row.prompt())
                placeholder=(row.prompt()) aria-invalid=[is_blank.then_some("true")]
                data-key=[place.has_keys().then_some("r")] { (typed.unwrap_or_default()) }
            div.buttons {
                @if let Some(words) = detail.consequence() { span.note { (words) } }
                @for (index, action) in row.actions().iter().enumerate().rev() {
                    @let has_key = index == 0 && place.has_keys() && *action != InboxAction::Answer;
                    button.primary[index == 0] name="do" value=(InboxVerb::of(*action))
                        data-key=[has_key.then_some("a")] {
                        (action.title())
                        @if has_key { (key("A")) } @else if *action == typed_for { (key("Ctrl ↵")) }
                    }
                }
            }
            // Ctrl+Enter presses no button, and the first `do` counts.
            (InboxVerb::of(typed_for).field())
        }
    }
}

/// The fields that say what a form is about, and where it leads.
fn subject(row: &InboxRow, place: Place<'_>) -> Markup {
    let Decision { workspace, id, seen, .. } = Decision::about(&row.item, InboxAction::Answer, "");
    html! {
        (hidden("home", &workspace)) (hidden("item", &id))
        // A refresh may bring other work than was read, so it leaves this as it was first drawn.
        input type="hidden" name="seen" value=(seen) data-keep;
        @if let Place::Open { next } = place {
            (hidden("advances", "1")) (hidden("next", next.unwrap_or_default()))
        }
    }
}

/// The refusal of a [`form`] whose item has gone, with what was typed into it.
pub(super) fn late_refusal(ctx: &Context<'_>) -> Markup {
    html! {
        @if let Some((form, error)) = refusal(ctx) {
            (parts::problem(error))
            @if let Some(text) = form.get("text") { h3 { "What you wrote" } pre { (text) } }
        }
    }
}

/// What was sent in a [`form`] and why it was refused, if it was.
fn refusal<'a>(ctx: &'a Context<'_>) -> Option<(&'a Fields, &'a Error)> {
    let mut refusals = InboxAction::ALL.into_iter().filter_map(|it| ctx.refused(InboxVerb::of(it)));
    refusals.find(|(form, _)| form.has("explains"))
}
