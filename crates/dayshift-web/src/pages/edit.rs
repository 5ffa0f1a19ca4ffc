//! The form that adds or edits a TODO.

use dayshift_api::work::Priority;
use dayshift_api::{Code, Error};
use dayshift_views::Conflict;
use dayshift_views::todo::{Clash, Draft, Edit, Field, TodoDetail, read_due};
use maud::{Markup, html};

use super::boxes::Boxes;
use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::forms::{self, BASE};
use crate::parts::{self, hidden, toned};
use crate::verb::Verb;

/// What the script shows under the box for the due date, as it is typed.
pub(crate) fn due_reading(ctx: &Context<'_>) -> Markup {
    toned(&read_due(ctx.client, &ctx.scope, ctx.here.query.text("due")))
}

pub(super) fn new(ctx: &Context<'_>) -> Markup {
    let mut draft = Draft::default();
    draft.set(Field::Priority, &Priority::default().to_string());
    adding(ctx, &draft, None)
}

pub(super) fn existing(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    editing(ctx, &Edit::of(&detail.todo), None, &[])
}

/// The form as it was typed, if it was refused. After a conflict, it shows the other's values too.
pub(super) fn refused(ctx: &Context<'_>) -> Option<Markup> {
    if let Some((form, error)) = ctx.refused(TodoVerb::Create) {
        return Some(adding(ctx, &forms::todo::draft(form), Some(error)));
    }
    let (form, error) = ctx.refused(TodoVerb::Save)?;
    let edit = forms::todo::edit(form);
    if error.code == Code::VersionConflict
        && let Ok((rebased, clashes)) = edit.rebased(ctx.client, &ctx.scope.key)
    {
        return Some(editing(ctx, &rebased, Some(error), &clashes));
    }
    Some(editing(ctx, &edit, Some(error), &[]))
}

fn adding(ctx: &Context<'_>, draft: &Draft, error: Option<&Error>) -> Markup {
    let carried = TodoVerb::Create.field();
    let form = Form { ctx, draft, boxes: Boxes::refused(error) };
    let several =
        html! { a.button.bare href=(super::todo::opening(ctx, "plan")) { "Add several" } };
    parts::detail(ctx, "New TODO", several, form.draw(carried, "Add TODO"))
}

fn editing(ctx: &Context<'_>, edit: &Edit, error: Option<&Error>, clashes: &[Clash]) -> Markup {
    let carried = html! {
        (TodoVerb::Save.field()) (hidden("item", &edit.id))
        (hidden("version", &edit.version.to_string()))
        @for field in Field::ALL {
            (hidden(&format!("{BASE}{}", field.name()), edit.base.get(field)))
        }
    };
    let conflicts = clashes.iter().map(Conflict::from).collect();
    let form = Form { ctx, draft: &edit.typed, boxes: Boxes { error, conflicts } };
    parts::detail(ctx, &edit.id, html! {}, form.draw(carried, "Save"))
}

struct Form<'a> {
    ctx: &'a Context<'a>,
    draft: &'a Draft,
    boxes: Boxes<'a>,
}

impl Form<'_> {
    fn draw(&self, carried: Markup, submit_label: &str) -> Markup {
        use Field::*;
        let order = [
            Title,
            Body,
            Priority,
            Labels,
            Due,
            Start,
            Assignee,
            Repeat,
            DependsOn,
            Parent,
            Related,
            Requirements,
            Paths,
            Steps,
        ];
        let inside = html! { (carried) @for field in order { (self.field(field)) } };
        self.boxes.form(self.ctx, submit_label, inside)
    }

    fn field(&self, field: Field) -> Markup {
        let name = field.name();
        let text = self.draft.get(field);
        let ctx = self.ctx;
        let invalid = self.boxes.invalid(name);
        let example = field.example();
        html! {
            div.wide[matches!(field, Field::Title | Field::Paths) || field.is_multiline()] {
                label.field {
                    span { (field.title()) }
                    @match field {
                        Field::Priority => {
                            (parts::select(name, field.title(), None, &Priority::ALL, text))
                        }
                        Field::Body | Field::Steps => {
                            textarea name=(name) rows="5" placeholder=(example)
                                aria-invalid=[invalid] { (text) }
                        }
                        _ => {
                            input name=(name) value=(text) placeholder=(example)
                                aria-invalid=[invalid] autocomplete="off"
                                required[field == Field::Title] autofocus[field == Field::Title]
                                aria-describedby=[(field == Field::Due).then_some("due-reading")];
                        }
                    }
                }
                @if field == Field::Due {
                    output #due-reading data-source=(ctx.to("/todos/due")) {
                        (toned(&read_due(ctx.client, &ctx.scope, text)))
                    }
                }
                @if field == Field::Start {
                    p.note { "In " (ctx.scope.workspace.timezone) " time" }
                }
                (self.boxes.theirs(name))
            }
        }
    }
}
