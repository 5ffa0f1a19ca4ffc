//! The selected item, beside whichever list is on the page.

use dayshift_api::Result;
use dayshift_views::Detail;
use maud::{Markup, html};

use super::{group, requirement, todo};
use crate::context::Context;
use crate::parts;

pub(super) fn pane(ctx: &Context<'_>, selected: Option<Result<Detail>>) -> Markup {
    match selected {
        Some(Ok(Detail::Todo(it))) => todo::pane(ctx, &it),
        Some(Ok(Detail::Group(it))) => group::detail(ctx, &it),
        Some(Ok(Detail::Requirement(it))) => requirement::detail(ctx, &it),
        Some(Err(error)) => parts::missing(ctx, &error),
        Some(Ok(Detail::Inbox(_) | Detail::Attempt(_))) | None => html! {},
    }
}
