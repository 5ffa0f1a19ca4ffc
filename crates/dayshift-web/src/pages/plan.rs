//! The form that adds several TODOs at once.

use dayshift_api::work::Priority;
use dayshift_views::todo::{Field, Outline};
use maud::{Markup, html};

use crate::context::Context;
use crate::forms::{self, todo::TodoVerb};
use crate::parts::{self, hidden, key};
use crate::verb::Verb;

const EXAMPLE: &str = "Orders\n  Add the table\n  Show them on a page\nWrite the release notes";

pub(super) fn form(ctx: &Context<'_>) -> Markup {
    let refused = ctx.refused(TodoVerb::Plan);
    let outline = match refused {
        Some((form, _)) => forms::todo::outline(form),
        None => Outline { parent: ctx.here.query.text("under").to_owned(), ..Outline::default() },
    };
    let priority = outline.priority.unwrap_or_default().to_string();
    let text_box = |it: Field, value| parts::field(it.name(), it.title(), value, it.example());
    let form = html! {
        form.fields #plan method="post" action=(ctx.here) data-draft data-refused[refused.is_some()] {
            @if let Some((_, error)) = refused { (parts::problem(error)) }
            (TodoVerb::Plan.field()) (hidden("explains", "yes"))
            label.field.wide {
                span { (Outline::GUIDE) }
                textarea name="outline" rows="12" required autofocus placeholder=(EXAMPLE) {
                    (outline.text)
                }
            }
            label.check.wide {
                input type="checkbox" name="in_order" checked[outline.in_order];
                "Each waits for the one before it"
            }
            label.field {
                span { "Priority" }
                (parts::select("priority", "Priority", None, &Priority::ALL, &priority))
            }
            (text_box(Field::Labels, &outline.labels))
            (text_box(Field::Parent, &outline.parent))
            div.buttons {
                button.primary { "Add TODOs" (key("Ctrl+Enter")) }
                a.button href=(ctx.here.without_forms()) { "Cancel" }
            }
        }
    };
    parts::detail(ctx, "New TODOs", html! {}, form)
}
