//! The workspace picker as a page. The script shows the same list in a dialog.

use dayshift_api::{Client, Error, Result};
use dayshift_views::Picker;
use maud::{Markup, html};

use crate::address::Address;
use crate::icons::icon;
use crate::parts::{nothing, problem};
use crate::route::refuse;
use crate::shell::{Frame, Page, tab_of};
use crate::visit::Visit;
use crate::{Host, Request, Response};

const TITLE: &str = "Workspaces";

pub(crate) fn page(visit: &Visit<'_>) -> Result<Page> {
    let picker = Picker::load(visit.client, Some(&visit.scope.workspace))?;
    Ok(Page::new(TITLE, list(picker, &visit.here, None)))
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
    let here = Address::parse(&request.target);
    let was_asked_for = here.query.has("workspace") && here.path != "/workspaces";
    let refusal = Some(refusal).filter(|_| was_asked_for || request.form.is_some());
    let status = if refusal.is_some() { 403 } else { 200 };
    Frame::outside(request, host)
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
