//! The selected item, beside whichever list is on the page.

use dayshift_api::Result;
use dayshift_views::Detail;
use dayshift_views::todo::Action;
use maud::{Markup, html};

use super::{edit, group, requirements, todo};
use crate::context::Context;
use crate::parts;

pub(super) fn pane(ctx: &Context<'_>, selected: Option<Result<Detail>>) -> Markup {
    let wants_edit = ctx.here.query.text("form") == "edit";
    match selected {
        Some(Ok(Detail::Todo(it))) if wants_edit && it.row.allows(Action::Edit) => {
            edit::existing(ctx, &it)
        }
        Some(Ok(Detail::Todo(it))) => todo::detail(ctx, &it),
        Some(Ok(Detail::Group(it))) => group::detail(ctx, &it),
        Some(Ok(Detail::Requirement(it))) => requirements::detail(ctx, &it),
        Some(Err(error)) => parts::missing(ctx, &error),
        None => html! {},
    }
}
