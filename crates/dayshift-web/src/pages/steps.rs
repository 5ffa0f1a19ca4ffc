//! A TODO's checklist. Each form names its step by its text.

use std::hash::{DefaultHasher, Hash, Hasher};

use dayshift_api::work::{Step, StepAction};
use dayshift_views::todo::{Action, StepName, TodoDetail};
use maud::{Markup, html};

use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::icons::icon;
use crate::parts::{action_form, hidden};
use crate::verb::Verb;

pub(super) fn checklist(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let steps = &detail.todo.checklist;
    let may_edit = detail.row.allows(Action::Edit);
    let may_add = may_edit && !detail.row.status.is_finished();
    let done = steps.iter().filter(|step| step.done).count();
    html! {
        @if !steps.is_empty() || may_add {
            h3 { "Steps" @if !steps.is_empty() { " " span.count { (done) " of " (steps.len()) } } }
        }
        @if !steps.is_empty() {
            ul.steps { @for (place, name) in StepName::of_each(steps).iter().enumerate() {
                li id=(element_id(name)) {
                    (tick(ctx, detail, &steps[place], name))
                    @if may_edit { (menu(ctx, detail, place, name)) }
                }
            } }
        }
        @if may_add { (adding(ctx, &detail.row.id)) }
    }
}

/// It stays the same wherever the step moves, so that the focus and a draft go with it.
fn element_id(name: &StepName) -> String {
    let mut hasher = DefaultHasher::new();
    (&name.text, name.occurrence).hash(&mut hasher);
    format!("step-{:x}", hasher.finish())
}

fn naming(name: &StepName) -> Markup {
    html! {
        (hidden("step", &name.text))
        @if name.occurrence > 1 { (hidden("occurrence", &name.occurrence.to_string())) }
    }
}

fn tick(ctx: &Context<'_>, detail: &TodoDetail, step: &Step, name: &StepName) -> Markup {
    let change = if step.done { StepAction::Uncheck } else { StepAction::Check };
    let inside = html! {
        (naming(name))
        button.bare name="change" value=(change) role="checkbox" data-command=""
            aria-checked=(step.done.to_string()) disabled[!detail.row.allows(Action::Edit)] {
            (icon(if step.done { "done" } else { "ready" })) span { (step.text) }
        }
    };
    action_form(ctx, TodoVerb::Step, &detail.row.id, inside)
}

fn menu(ctx: &Context<'_>, detail: &TodoDetail, place: usize, name: &StepName) -> Markup {
    let is_last = place + 1 == detail.todo.checklist.len();
    let others = [
        (StepAction::Up, "high", "Move up", place > 0),
        (StepAction::Down, "low", "Move down", !is_last),
        (StepAction::Remove, "deleted", "Remove", true),
    ];
    html! {
        details.menu {
            summary.button.bare aria-label={ "Change step " (place + 1) } data-command="" {
                (icon("more"))
            }
            form.panel id={ "edit-" (element_id(name)) } method="post"
                action=(ctx.here.without_forms()) data-draft {
                (TodoVerb::Step.field()) (hidden("item", &detail.row.id)) (naming(name))
                span.joined {
                    input name="reworded" value=(name.text) aria-label="Step" autocomplete="off";
                    button name="change" value=(StepAction::Edit) data-command="" { "Save" }
                }
                @for (change, picture, words, _) in others.into_iter().filter(|it| it.3) {
                    button.bare name="change" value=(change) data-command="" {
                        (icon(picture)) (words)
                    }
                }
                // The first field of a name counts, so this does only if no button was pressed.
                (hidden("change", &StepAction::Edit.to_string()))
            }
        }
    }
}

fn adding(ctx: &Context<'_>, id: &str) -> Markup {
    let refused = ctx.refused(TodoVerb::Step).map(|(form, _)| form);
    let typed = refused.filter(|form| form.text("change") == StepAction::Add.to_string());
    html! {
        form.adder #add-step method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[typed.is_some()] {
            (TodoVerb::Step.field()) (hidden("item", id))
            (hidden("change", &StepAction::Add.to_string()))
            (icon("add"))
            input name="step" value=[typed.map(|form| form.text("step"))] required
                placeholder="Add a step" aria-label="New step" autocomplete="off"
                data-command="Add a step";
            button aria-label="Add the step" data-command="" { "Add" }
        }
    }
}
