//! The workspace picker as a page. The script shows the same list in a dialog.

use dayshift_api::{Client, Error, Result};
use dayshift_views::Picker;
use http::StatusCode;
use maud::{Markup, html};

use crate::address::Address;
use crate::context::Context;
use crate::icons::icon;
use crate::layout::{Layout, Page, refuse, tab_of};
use crate::parts::{nothing, problem};
use crate::{Host, Request, Response, request};

const TITLE: &str = "Workspaces";

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let picker = Picker::load(ctx.client, Some(&ctx.scope.workspace))?;
    let picker = picker.with_start(ctx.client, &ctx.host.workspace);
    Ok(Page::new(TITLE, list(picker, &ctx.here, None)))
}

/// What a person gets who has no role in the workspace: those in which they have one.
pub(crate) fn instead(
    request: &Request,
    host: &Host,
    client: &dyn Client,
    refusal: &Error,
) -> Response {
    let picker = match Picker::load(client, None) {
        Ok(picker) => picker,
        Err(error) => return refuse(request, host, &error),
    };
    let here = request::address(request);
    let was_asked_for = here.query.has("workspace") && here.path != "/workspaces";
    let refusal = (was_asked_for || request::has_form(request)).then_some(refusal);
    let status = if refusal.is_some() { StatusCode::FORBIDDEN } else { StatusCode::OK };
    Layout::outside(request, host)
        .around(Page { status, ..Page::new(TITLE, list(picker, &here, refusal)) })
}

fn list(mut picker: Picker, here: &Address, refusal: Option<&Error>) -> Markup {
    picker.set_filter(here.query.text("q"));
    let tab = tab_of(here.query.get("tab").unwrap_or(&here.path)).unwrap_or("/overview");
    let matches = picker.matches();
    let present = here.query.text("workspace");
    html! {
        div.scroll { div.narrow {
            h1 { "Choose a workspace" }
            @if let Some(error) = refusal { (problem(error)) }
            div #workspaces.choices.card {
                @for (index, entry) in matches.iter().enumerate() {
                    @let name = if entry.active { present } else { &entry.name };
                    a.open href=(Address::new(tab, name))
                        data-highlighted[index == picker.highlighted()]
                        aria-current=[entry.active.then_some("true")] {
                        span.title { (entry.name) }
                        @if entry.active { (icon("tick")) }
                        span.count { (entry.summary) }
                    }
                }
                @if matches.is_empty() {
                    (nothing(match picker.filter() {
                        "" => "You have no role in any workspace yet. Ask an admin to add you under Settings.",
                        _ => "No workspace matches.",
                    }))
                }
            }
        } }
    }
}
