//! Finding anything by its id or its words. The command palette shows the same list.

use dayshift_api::Result;
use dayshift_views::find::find;
use maud::html;

use crate::context::Context;
use crate::layout::Page;
use crate::parts::{self, nothing};

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let text = ctx.here.query.text("q");
    let found = find(ctx.client, &ctx.scope, text)?;
    let main = html! {
        form.toolbar action="/find" data-auto {
            h1 { "Find" }
            (ctx.here.carried(&["workspace"]))
            (parts::search(ctx, "by id or words"))
        }
        div.scroll { div #found.choices {
            @for one in &found {
                a.open href=(ctx.link(&one.target)) {
                    span.id { (one.id) } span.title { (one.title) } span.count { (one.kind) }
                }
            }
            @if found.is_empty() {
                (nothing(match text {
                    "" => "Type an id, or words from a TODO, a group or a requirement.",
                    _ => "Nothing matches.",
                }))
            }
        } }
    };
    Ok(Page::new("Find", main))
}
