//! The sections of the settings page that say who may come in: members and tokens.

use dayshift_api::Role;
use dayshift_api::access::{Member, NewToken, Token};
use dayshift_views::label;
use dayshift_views::settings::Settings;
use maud::{Markup, html};

use super::settings::{copyable, form};
use crate::address::Fields;
use crate::icons::icon;
use crate::parts::{self, capitalised, field, menu, nothing, select};
use crate::visit::{Sent, Visit};

const ROLES: [Role; 3] = [Role::Viewer, Role::Member, Role::Admin];

/// What was typed into the form for `action`, if that was refused.
fn typed(visit: &Visit<'_>, action: &str) -> Fields {
    visit.refused(action).map(|(form, _)| form.clone()).unwrap_or_default()
}

fn role_field(roles: &[Role], typed: &Fields) -> Markup {
    let chosen = typed.get("role").unwrap_or("member");
    html! { label.field { span { "Role" } (select(("role", "Role"), None, roles, chosen)) } }
}

/// A button that asks first, since there is no undoing it.
fn confirmed(visit: &Visit<'_>, (verb, action): (&str, &str), item: &str, effect: &str) -> Markup {
    let question = html! { p { (effect) } button.bad { (verb) " " (item) } };
    menu(html! { (verb) }, visit.act(action, item, question))
}

fn role_menu(visit: &Visit<'_>, member: &Member) -> Markup {
    let choices = html! {
        @for role in ROLES.map(|role| role.to_string()) {
            button.bare name="role" value=(role) { (capitalised(&role)) }
        }
    };
    let title = html! { (capitalised(&member.role.to_string())) (icon("down")) };
    menu(title, visit.act("set-member", &member.member, choices))
}

pub(super) fn members(visit: &Visit<'_>, settings: &Settings) -> Markup {
    let typed = typed(visit, "set-member");
    html! {
        @if settings.members.rows.is_empty() {
            (nothing(
                "Nobody has been added. Roles from the identity provider apply without being listed."
            ))
        }
        ul.entries { @for member in &settings.members.rows {
            li id={ "member-" (member.member) } {
                div {
                    p.title { (member.member) }
                    p.byline {
                        "By " (member.changed_by) ", " (parts::ago(visit, member.changed_at))
                    }
                }
                @if settings.can_manage_members {
                    (role_menu(visit, member))
                    (confirmed(
                        visit,
                        ("Remove", "remove-member"),
                        &member.member,
                        "Their tokens here stop working too."
                    ))
                } @else { span.badge.plain { (member.role.to_string()) } }
            }
        } }
        @if settings.can_manage_members {
            (form(visit, "set-member", Some("Add the member"), html! {
                (field("item", "Email address", typed.text("item"), "name@example.com"))
                (role_field(&ROLES, &typed))
            }))
        }
    }
}

pub(super) fn tokens(visit: &Visit<'_>, settings: &Settings) -> Markup {
    let typed = typed(visit, "create-token");
    html! {
        div #secret data-keep {
            @if let Some(Sent::Done(_, Some(token))) = &visit.sent { (secret(token)) }
        }
        @if settings.tokens.rows.is_empty() { (nothing("There are no tokens of yours here.")) }
        ul.entries { @for token in &settings.tokens.rows {
            li id={ "token-" (token.id) } {
                div {
                    p.title { span.id { (token.id) } " " (token.name) }
                    p.byline { (about(visit, token)) }
                }
                span.badge.plain { (token.role.to_string()) }
                @if settings.can_revoke_tokens {
                    (confirmed(
                        visit, ("Revoke", "revoke-token"), &token.id, "It stops working at once."
                    ))
                }
            }
        } }
        @if !settings.token_roles.is_empty() {
            (form(visit, "create-token", Some("Make a token"), html! {
                (field("name", "What it is for", typed.text("name"), "nightly-ci"))
                (role_field(&settings.token_roles, &typed))
                (field("expires", "Expires", typed.text("expires"), "in 30 days"))
            }))
        }
    }
}

fn about(visit: &Visit<'_>, token: &Token) -> Markup {
    let expires = label::in_full(&visit.scope.zoned(token.expires.timestamp()));
    html! {
        "By " (token.created_by) " · "
        @match token.last_used {
            Some(at) => { "used " (parts::ago(visit, at)) }
            None => { "never used" }
        }
        (if token.expired { " · expired " } else { " · expires " }) (expires)
    }
}

fn secret(token: &NewToken) -> Markup {
    html! {
        div.secret tabindex="-1" autofocus {
            strong { "Copy " (token.token.name) " now. It is not shown again." }
            (copyable(&token.secret))
        }
    }
}
