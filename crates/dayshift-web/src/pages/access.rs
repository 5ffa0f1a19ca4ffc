//! The sections of the settings page that say who may come in: members and tokens.

use dayshift_api::Role;
use dayshift_api::access::{Member, NewToken, Token};
use dayshift_views::label;
use dayshift_views::settings::Settings;
use maud::{Markup, html};

use super::settings::{copyable, form};
use crate::address::Fields;
use crate::context::Context;
use crate::forms::settings::SettingsVerb;
use crate::icons::icon;
use crate::parts::{self, action_form, capitalised, field, menu, nothing, select};

const ROLES: [Role; 3] = [Role::Viewer, Role::Member, Role::Admin];

/// What was typed into the form for `verb`, if that was refused.
fn typed(ctx: &Context<'_>, verb: SettingsVerb) -> Fields {
    ctx.refused(verb).map(|(form, _)| form.clone()).unwrap_or_default()
}

fn role_field(roles: &[Role], typed: &Fields) -> Markup {
    let chosen = typed.get("role").unwrap_or("member");
    html! { label.field { span { "Role" } (select("role", "Role", None, roles, chosen)) } }
}

/// A button that asks first, since others are affected at once.
pub(super) fn confirmed(
    ctx: &Context<'_>,
    verb: SettingsVerb,
    title: &str,
    item: &str,
    effect: &str,
) -> Markup {
    let question = html! { p { (effect) } button.bad { (title) " " (item) } };
    menu(html! { (title) }, action_form(ctx, verb, item, question))
}

fn role_menu(ctx: &Context<'_>, member: &Member) -> Markup {
    let choices = html! {
        (parts::hidden("base.role", &member.role.to_string()))
        @for role in ROLES.map(|role| role.to_string()) {
            button.bare name="role" value=(role) { (capitalised(&role)) }
        }
    };
    let title = html! { (capitalised(&member.role.to_string())) (icon("down")) };
    menu(title, action_form(ctx, SettingsVerb::SetMember, &member.member, choices))
}

pub(super) fn members(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let typed = typed(ctx, SettingsVerb::SetMember);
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
                        "By " (member.changed_by) ", " (parts::ago(ctx, member.changed_at))
                    }
                }
                @if settings.can_manage_members {
                    (role_menu(ctx, member))
                    (confirmed(
                        ctx,
                        SettingsVerb::RemoveMember,
                        "Remove",
                        &member.member,
                        "Their tokens here stop working too."
                    ))
                } @else { span.badge.plain { (member.role.to_string()) } }
            }
        } }
        @if settings.can_manage_members {
            (form(ctx, SettingsVerb::SetMember, Some("Add the member"), html! {
                (field("item", "Email address", typed.text("item"), "name@example.com"))
                (role_field(&ROLES, &typed))
            }))
            @if ctx.host.can_sign_out { (revoking(ctx)) }
        }
    }
}

/// Roles from the identity provider are not listed, so anyone can be named.
fn revoking(ctx: &Context<'_>) -> Markup {
    let typed = typed(ctx, SettingsVerb::RevokeMember);
    html! {
        details.aside-form open[typed.has("do")] {
            summary { "Someone has left, or lost a device" }
            (form(ctx, SettingsVerb::RevokeMember, Some("Sign them out everywhere"), html! {
                p.wide.note {
                    "This ends their sessions and revokes their tokens in every workspace, and takes "
                    "an admin of them all. Bar them at the identity provider first, or they can sign in again."
                }
                (field("item", "Their address", typed.text("item"), "name@example.com"))
            }))
        }
    }
}

pub(super) fn tokens(ctx: &Context<'_>, settings: &Settings) -> Markup {
    let typed = typed(ctx, SettingsVerb::CreateToken);
    html! {
        div #secret data-keep {
            @if let Some(token) = new_token(ctx) { (secret(token)) }
        }
        @if settings.tokens.rows.is_empty() { (nothing("There are no tokens of yours here.")) }
        ul.entries { @for token in &settings.tokens.rows {
            li id={ "token-" (token.id) } {
                div {
                    p.title { span.id { (token.id) } " " (token.name) }
                    p.byline { (about(ctx, token)) }
                }
                span.badge.plain { (token.role.to_string()) }
                @if settings.can_revoke_tokens {
                    (confirmed(
                        ctx, SettingsVerb::RevokeToken, "Revoke", &token.id.to_string(), "It stops working at once."
                    ))
                }
            }
        } }
        @if !settings.token_roles.is_empty() {
            (form(ctx, SettingsVerb::CreateToken, Some("Make a token"), html! {
                (field("name", "What it is for", typed.text("name"), "nightly-ci"))
                (role_field(&settings.token_roles, &typed))
                (field("expires", "Expires", typed.text("expires"), "in 30 days"))
            }))
        }
    }
}

fn new_token<'a>(ctx: &'a Context<'_>) -> Option<&'a NewToken> {
    ctx.submission.as_ref()?.result.as_ref().ok()?.new_token.as_ref()
}

fn about(ctx: &Context<'_>, token: &Token) -> Markup {
    let expires = label::in_full(&ctx.scope.zoned(token.expires.timestamp()));
    html! {
        "By " (token.created_by) " · "
        @match token.last_used {
            Some(at) => { "used " (parts::ago(ctx, at)) }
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
