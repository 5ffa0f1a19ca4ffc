//! The section of the settings page about the workspace itself.

use dayshift_views::settings::Settings;
use maud::{Markup, html};

use super::access::confirmed;
use super::settings::form;
use crate::context::Context;
use crate::forms::settings::SettingsVerb;
use crate::parts::{action_form, field, hidden};

pub(super) fn workspace(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let workspace = &ctx.scope.workspace;
    let (rule, wanted, button) = if workspace.review {
        ("All completed work waits for a person's approval.", "off", "Stop asking for review")
    } else {
        (
            "Completed work is done at once, unless its TODO asks for review.",
            "on",
            "Review all work",
        )
    };
    let typed = ctx.refused(SettingsVerb::Rename).map(|(form, _)| form.text("name"));
    html! {
        ul.entries {
            li {
                div { p { "Review" } p.byline { (rule) } }
                @if settings.can_configure {
                    (action_form(ctx, SettingsVerb::Review, wanted, html! { button { (button) } }))
                }
            }
            @if settings.can_configure {
                li {
                    div {
                        p { "Delete this workspace" }
                        p.byline { "It keeps all that it holds, and can be restored from the list of workspaces." }
                    }
                    (confirmed(
                        ctx,
                        SettingsVerb::DeleteWorkspace,
                        "Delete",
                        &workspace.name,
                        "Its agents are refused until it is restored."
                    ))
                }
            }
        }
        @if settings.can_configure {
            (form(ctx, SettingsVerb::Rename, Some("Rename"), html! {
                (hidden("item", &workspace.name))
                (field("name", "Name", typed.unwrap_or(&workspace.name), ""))
            }))
        }
    }
}
