//! The boxes of a form that shows its own refusal, and what others have saved meanwhile.

use dayshift_api::Error;
use dayshift_views::Conflict;
use maud::{Markup, html};

use crate::context::Context;
use crate::parts::{self, hidden, key};

/// What is wrong with a form as it was last sent.
#[derive(Default)]
pub(super) struct Boxes<'a> {
    pub(super) error: Option<&'a Error>,
    pub(super) conflicts: Vec<Conflict>,
}

impl<'a> Boxes<'a> {
    pub(super) const fn refused(error: Option<&'a Error>) -> Self {
        Self { error, conflicts: Vec::new() }
    }

    pub(super) fn invalid(&self, name: &str) -> Option<&'static str> {
        (self.error?.field.as_deref() == Some(name)).then_some("true")
    }

    /// The form that fills the pane beside a list.
    pub(super) fn form(&self, ctx: &Context<'_>, button: &str, inside: Markup) -> Markup {
        html! {
            form.fields #edit method="post" action=(ctx.here) data-draft
                data-refused[self.error.is_some()] {
                @if let Some(error) = self.error { (parts::problem(error)) }
                (hidden("explains", "yes")) (inside)
                div.buttons {
                    button.primary { (self.button(button)) (key("Ctrl+Enter")) }
                    a.button href=(ctx.here.without_forms()) { "Cancel" }
                }
            }
        }
    }

    /// The words of the button that saves, which after a conflict replaces another's change.
    pub(super) const fn button<'w>(&self, usual: &'w str) -> &'w str {
        if self.conflicts.is_empty() { usual } else { "Save mine" }
    }

    /// The first box of a form, which must be filled.
    pub(super) fn title(&self, value: &str, example: &str) -> Markup {
        html! {
            div.wide {
                label.field {
                    span { "Title" }
                    input name="title" value=(value) placeholder=(example) autocomplete="off"
                        aria-invalid=[self.invalid("title")] required autofocus;
                }
                (self.theirs("title"))
            }
        }
    }

    pub(super) fn line(&self, name: &str, title: &str, value: &str, example: &str) -> Markup {
        html! {
            div {
                label.field {
                    span { (title) }
                    input name=(name) value=(value) placeholder=(example) autocomplete="off"
                        aria-invalid=[self.invalid(name)];
                }
                (self.theirs(name))
            }
        }
    }

    pub(super) fn lines(&self, name: &str, title: &str, value: &str, rows: u8) -> Markup {
        html! {
            div.wide {
                label.field {
                    span { (title) }
                    textarea name=(name) rows=(rows) aria-invalid=[self.invalid(name)] { (value) }
                }
                (self.theirs(name))
            }
        }
    }

    pub(super) fn choice<T: ToString>(
        &self,
        name: &str,
        title: &str,
        all: &[T],
        chosen: &T,
    ) -> Markup {
        html! {
            div {
                label.field {
                    span { (title) }
                    (parts::select(name, title, None, all, &chosen.to_string()))
                }
                (self.theirs(name))
            }
        }
    }

    /// What someone else has saved in the field `name`.
    pub(super) fn theirs(&self, name: &str) -> Markup {
        html! {
            @for conflict in self.conflicts.iter().filter(|conflict| conflict.field == name) {
                div.theirs {
                    strong { "Theirs" }
                    p {
                        @if conflict.theirs.is_empty() { em { "They cleared it" } }
                        (conflict.theirs)
                    }
                }
            }
        }
    }
}
