//! Acting on all the ticked TODOs at once.

use dayshift_api::work::Priority;
use dayshift_views::label::counted;
use dayshift_views::todo::{Action, Field, TodoSummary};
use maud::{Markup, html};

use super::{todo, todo_forms};
use crate::context::Context;
use crate::forms::todo::{SEEN, TodoVerb};
use crate::icons::icon;
use crate::parts::{hidden, key};
use crate::verb::Verb;

/// The fields of the address that say what the list shows.
const VIEW: [&str; 11] = [
    "workspace",
    "id",
    "q",
    "only",
    "priority",
    "label",
    "agent",
    "parent",
    "done",
    "rows",
    "from",
];

/// What can be asked about the ticked TODOs, and the words on its button.
const QUESTIONS: [(&str, &str); 5] = [
    ("priority", "Priority…"),
    ("label", "Label…"),
    ("assign", "Assign…"),
    ("parent", "Parent…"),
    ("move", "Move…"),
];

/// The most ids that a question spells out.
const MAX_NAMED: usize = 8;

/// A row's box, which belongs to the bar.
pub(super) fn tick(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let query = &ctx.here.query;
    html! {
        label.tick {
            input type="checkbox" form="ticks" name="tick" value=(row.id)
                aria-label={ "Tick " (row.id) } checked[query.all("tick").contains(&row.id)]
                disabled[question(ctx).is_some()];
        }
    }
}

/// What can be done with the ticked ones among `rows`. The style shows it once there are some.
pub(super) fn bar(ctx: &Context<'_>, rows: &[TodoSummary]) -> Markup {
    let is_offered = |action| rows.iter().any(|row| row.allows(action));
    let at_once = [Action::Complete, Action::Restore, Action::Reopen, Action::Delete];
    html! {
        @if let Some(asked) = question(ctx) { (asking(ctx, asked, rows)) }
        form.bar #ticks action=(ctx.here.without_forms()) aria-label="Ticked TODOs" data-replace
            data-bar {
            (ctx.here.carried(&VIEW)) (hidden(SEEN, &ctx.scope.cursor))
            strong #ticked role="status" data-own {}
            button #tick-all.bare.scripted type="button" aria-label="Tick all that are listed" {
                "All"
            }
            @for action in at_once.into_iter().filter(|action| is_offered(*action)) {
                button name="do" value=(TodoVerb::of(action)) formmethod="post" { (action.title()) }
            }
            @if is_offered(Action::Cancel) { button name="ask" value="cancel" { "Cancel…" } }
            @if is_offered(Action::Edit) {
                @for (value, words) in QUESTIONS { button name="ask" value=(value) { (words) } }
            }
            button #untick.bare.scripted type="button" aria-label="Clear the ticks"
                title="Clear the ticks (Esc)" {
                (icon("close"))
            }
        }
    }
}

/// What the address asks about its ticked TODOs.
fn question<'a>(ctx: &'a Context<'_>) -> Option<&'a str> {
    let query = &ctx.here.query;
    let is_known = |asked: &&str| *asked == "cancel" || QUESTIONS.iter().any(|it| it.0 == *asked);
    query.get("ask").filter(is_known).filter(|_| query.has("tick"))
}

fn asking(ctx: &Context<'_>, asked: &str, rows: &[TodoSummary]) -> Markup {
    let ids = ctx.here.query.all("tick");
    let all = counted(ids.len() as u64, "TODO");
    let them = if ids.len() <= MAX_NAMED { ids.join(", ") } else { all.clone() };
    let button = |verb: TodoVerb, words: &str| {
        html! { (verb.field()) button.primary { (words) } }
    };
    let (question, notes, controls) = match asked {
        "priority" => (format!("Priority of {them}"), Vec::new(), priorities()),
        "label" => {
            let controls = html! {
                (text_box(ctx, Field::Labels, Field::Labels.example()))
                button.primary { "Add" }
                button name="do" value=(TodoVerb::RemoveLabels) { "Take off" }
                // The first field of a name counts, so this does unless Take off was pressed.
                (TodoVerb::AddLabels.field())
            };
            (format!("Labels of {them}"), Vec::new(), controls)
        }
        "assign" => {
            let name = text_box(ctx, Field::Assignee, "Nobody");
            let controls = html! { (name) (button(TodoVerb::Assign, "Assign")) };
            (format!("Assign {them} to"), Vec::new(), controls)
        }
        "parent" => {
            let id = text_box(ctx, Field::Parent, "No parent");
            let controls = html! { (id) (button(TodoVerb::SetParent, "Set the parent")) };
            (format!("Put {them} under"), Vec::new(), controls)
        }
        "move" => {
            let controls = html! {
                input name="to" value=(typed(ctx, "to")) list="destinations" required autofocus
                    placeholder="Workspace" aria-label="Workspace" autocomplete="off";
                (todo_forms::destinations(ctx)) (button(TodoVerb::Move, "Move"))
            };
            (format!("Move {them} to"), vec![Action::Move.consequence().to_owned()], controls)
        }
        _ => {
            let ticked = rows.iter().filter(|row| ids.contains(&row.id));
            let held = ticked.filter_map(|row| Some((row.holder.as_ref()?, &row.id)));
            let notes =
                held.take(MAX_NAMED).map(|(holder, id)| format!("{holder} will lose {id}."));
            let controls = html! {
                button.primary name="do" value=(TodoVerb::Cancel) autofocus { "Cancel " (all) }
            };
            (format!("Cancel {them}?"), notes.collect(), controls)
        }
    };
    html! {
        form.bar #question method="post" action=(ctx.here) aria-labelledby="asked" {
            (ctx.here.carried(&["tick"])) (hidden(SEEN, &ctx.scope.cursor))
            div #asked { strong { (question) } @for note in notes { p.note { (note) } } }
            (controls)
            a.button href=(ctx.here.without(&["ask", SEEN])) data-replace data-key="Escape" {
                "Back" (key("Esc"))
            }
        }
    }
}

fn priorities() -> Markup {
    html! {
        (TodoVerb::Reprioritise.field())
        @for choice in Priority::ALL {
            button name="priority" value=(choice.to_string())
                autofocus[choice == Priority::default()] { (todo::priority_name(choice)) }
        }
    }
}

fn text_box(ctx: &Context<'_>, field: Field, example: &str) -> Markup {
    html! {
        input name=(field.name()) value=(typed(ctx, field.name())) placeholder=(example)
            aria-label=(field.title()) autofocus autocomplete="off";
    }
}

/// What was typed, if the question is back because its answer was refused.
fn typed<'a>(ctx: &'a Context<'_>, name: &str) -> &'a str {
    ctx.submission.as_ref().map_or("", |submission| submission.form.text(name))
}
