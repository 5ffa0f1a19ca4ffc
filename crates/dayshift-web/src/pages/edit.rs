//! The form that adds or edits a TODO.

use std::hash::{BuildHasher, RandomState};

use dayshift_api::work::Priority;
use dayshift_api::{Code, Error};
use dayshift_views::todo::{Clash, Draft, Edit, Field, TodoDetail, read_due};
use maud::{Markup, html};

use crate::address::Fields;
use crate::parts::{self, PRIORITIES, hidden, key, toned};
use crate::visit::Visit;

/// Before the name of a field, it is what the field held when the person began.
const BASE: &str = "base.";

fn read(form: &Fields, prefix: &str) -> Draft {
    let mut draft = Draft::default();
    for field in Field::ALL {
        draft.set(field, form.text(&format!("{prefix}{}", field.name())));
    }
    draft
}

pub(crate) fn typed(form: &Fields) -> Draft {
    read(form, "")
}

pub(crate) fn sent(form: &Fields) -> Edit {
    Edit { id: form.text("item").to_owned(), base: read(form, BASE), typed: typed(form) }
}

/// What the script shows under the box for the due date, as it is typed.
pub(crate) fn due_reading(visit: &Visit<'_>) -> Markup {
    toned(&read_due(visit.client, &visit.scope, visit.here.query.text("due")))
}

pub(super) fn new(visit: &Visit<'_>) -> Markup {
    let mut draft = Draft::default();
    draft.set(Field::Priority, &Priority::default().to_string());
    adding(visit, &draft, None)
}

pub(super) fn existing(visit: &Visit<'_>, detail: &TodoDetail) -> Markup {
    editing(visit, &Edit::of(&detail.todo, &visit.scope), None, &[])
}

/// The form as it was typed, if it was refused. After a conflict, it shows the other's values too.
pub(super) fn refused(visit: &Visit<'_>) -> Option<Markup> {
    if let Some((form, error)) = visit.refused("create") {
        return Some(adding(visit, &typed(form), Some(error)));
    }
    let (form, error) = visit.refused("save")?;
    let edit = sent(form);
    let is_conflict = error.code == Code::VersionConflict;
    let rebased = is_conflict.then(|| edit.rebased(visit.client, &visit.scope).ok()).flatten();
    let (edit, clashes) = rebased.unwrap_or((edit, Vec::new()));
    Some(editing(visit, &edit, Some(error), &clashes))
}

fn adding(visit: &Visit<'_>, draft: &Draft, error: Option<&Error>) -> Markup {
    let unique = format!("web-{:x}", RandomState::new().hash_one(visit.now()));
    let carried = html! { (hidden("do", "create")) (hidden("key", &unique)) };
    let form = Form { visit, draft, error, clashes: &[] };
    parts::detail(visit, "New TODO", html! {}, form.draw(carried, "Add TODO"))
}

fn editing(visit: &Visit<'_>, edit: &Edit, error: Option<&Error>, clashes: &[Clash]) -> Markup {
    let carried = html! {
        (hidden("do", "save")) (hidden("item", &edit.id))
        @for field in Field::ALL {
            (hidden(&format!("{BASE}{}", field.name()), edit.base.get(field)))
        }
    };
    let form = Form { visit, draft: &edit.typed, error, clashes };
    let verb = if clashes.is_empty() { "Save" } else { "Save mine" };
    parts::detail(visit, &edit.id, html! {}, form.draw(carried, verb))
}

struct Form<'a> {
    visit: &'a Visit<'a>,
    draft: &'a Draft,
    error: Option<&'a Error>,
    clashes: &'a [Clash],
}

impl Form<'_> {
    fn draw(&self, carried: Markup, verb: &str) -> Markup {
        use Field::*;
        let order = [Title, Body, Priority, Due, Labels, Assignee, DependsOn, Parent, Repeat];
        html! {
            form.fields #edit method="post" action=(self.visit.here) data-draft
                data-refused[self.error.is_some()] {
                @if let Some(error) = self.error { (parts::problem(error)) }
                (carried) (hidden("explains", "yes"))
                @for field in order { (self.field(field)) }
                div.buttons {
                    button.primary { (verb) (key("Ctrl+Enter")) }
                    a.button href=(self.visit.settled()) { "Cancel" }
                }
            }
        }
    }

    fn field(&self, field: Field) -> Markup {
        let name = field.name();
        let text = self.draft.get(field);
        let visit = self.visit;
        let blamed = self.error.and_then(|error| error.field.as_deref());
        let invalid = (blamed == Some(name)).then_some("true");
        let example = match field {
            Field::Due => "Friday 5pm, in 3 business days",
            Field::Labels => "api, docs",
            Field::DependsOn => "T-1, T-2",
            Field::Parent => "T-1",
            Field::Repeat => "0 9 * * MON",
            _ => "",
        };
        html! {
            div.wide[matches!(field, Field::Title | Field::Body)] {
                label.field {
                    span { (field.title()) }
                    @match field {
                        Field::Priority => {
                            (parts::select((name, field.title()), None, &PRIORITIES, text))
                        }
                        Field::Body => {
                            textarea name=(name) rows="8" placeholder="Markdown"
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
                    output #due-reading data-source=(visit.to("/todos/due")) {
                        (toned(&read_due(visit.client, &visit.scope, text)))
                    }
                }
                @for clash in self.clashes.iter().filter(|clash| clash.field == field) {
                    div.theirs {
                        strong { "Theirs" }
                        p {
                            @if clash.theirs.is_empty() { em { "They cleared it" } } (clash.theirs)
                        }
                    }
                }
            }
        }
    }
}
