//! The workspace picker as a page. The script shows the same list in a dialog.

use dayshift_api::work::{WorkspaceGet, WorkspaceList};
use dayshift_api::{Client, Code, Error, Result};
use dayshift_views::Picker;
use http::StatusCode;
use maud::{Markup, html};

use crate::address::Address;
use crate::context::Context;
use crate::forms::settings::SettingsVerb;
use crate::icons::icon;
use crate::layout::{Layout, Page, refuse, tab_of};
use crate::parts::{nothing, problem};
use crate::verb::Verb;
use crate::{Host, Request, Response, request, response};

const TITLE: &str = "Workspaces";

pub(crate) fn page(ctx: &Context<'_>) -> Result<Page> {
    let picker = Picker::load(ctx.client, Some(&ctx.scope.workspace))?;
    let picker = picker.with_start(ctx.client, &ctx.host.workspace);
    Ok(Page::new(TITLE, list(picker, &deleted(ctx.client), &ctx.here, None)))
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
        .around(Page { status, ..Page::new(TITLE, list(picker, &deleted(client), &here, refusal)) })
}

/// The names of the person's deleted workspaces. The others are still shown if these cannot be had.
fn deleted(client: &dyn Client) -> Vec<String> {
    let found = client.run(&WorkspaceList { deleted: Some(true), ..WorkspaceList::default() });
    found.into_iter().flat_map(|page| page.items).map(|workspace| workspace.name).collect()
}

fn restoring(name: &str) -> Markup {
    html! {
        form.act method="post" action=(Address::new("/overview", name)) data-native {
            (SettingsVerb::RestoreWorkspace.field())
            button aria-label={ "Restore " (name) } { "Restore" }
        }
    }
}

/// What stands in for every page of the workspace `key` if it is deleted: the list, to restore it from.
pub(crate) fn if_deleted(client: &dyn Client, key: &str, here: &Address) -> Option<Page> {
    let workspace = client.run(&WorkspaceGet { workspace: Some(key.to_owned()) }).ok()?;
    workspace.deleted_at?;
    let error = Error::new(Code::NotFound, format!("The workspace {} was deleted", workspace.name))
        .with_hint("It keeps all that it held, and an admin can restore it below");
    let picker = Picker::load(client, None).ok()?;
    let main = list(picker, &deleted(client), here, Some(&error));
    Some(Page { status: response::status_of(&error), ..Page::new(TITLE, main) })
}

fn list(mut picker: Picker, deleted: &[String], here: &Address, refusal: Option<&Error>) -> Markup {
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
                        "" if !deleted.is_empty() => "There is no other workspace.",
                        "" => "You have no role in any workspace yet. Ask an admin to add you under Settings.",
                        _ => "No workspace matches.",
                    }))
                }
            }
            @if !deleted.is_empty() {
                h2 { "Deleted" }
                ul.entries.card { @for name in deleted {
                    li { div { p.title { (name) } } (restoring(name)) }
                } }
            }
        } }
    }
}
