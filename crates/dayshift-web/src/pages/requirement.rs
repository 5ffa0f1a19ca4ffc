//! One requirement in full, with its links.

use dayshift_views::requirement::RequirementDetail;
use dayshift_views::{Label, Link};
use maud::{Markup, html};

use super::requirement_form;
use crate::context::Context;
use crate::forms::requirement::RequirementVerb;
use crate::icons::icon;
use crate::parts::{self, action_form, badge, capitalised, hidden, key};
use crate::verb::Verb;

pub(super) fn standing(labels: &[Label]) -> Markup {
    html! { @for label in labels { (badge(label)) " " } }
}

pub(super) fn detail(ctx: &Context<'_>, detail: &RequirementDetail) -> Markup {
    let requirement = &detail.requirement;
    let id = requirement.id.as_str();
    if detail.can_change && ctx.here.query.text("form") == "edit" {
        return requirement_form::existing(ctx, requirement);
    }
    let actions = html! {
        @if detail.can_change {
            a.button href=(ctx.here.without_forms().with("form", "edit")) data-key="e" {
                "Edit" (key("E"))
            }
            (action_form(ctx, RequirementVerb::Delete, id, html! { button { "Delete" } }))
        }
        @if detail.can_restore {
            (action_form(ctx, RequirementVerb::Restore, id, html! { button.primary { "Restore" } }))
        }
    };
    let body = html! {
        h2 { (requirement.title) }
        div.summary {
            span { (capitalised(&requirement.kind.to_string())) } (standing(&detail.standing))
            @if let (done, all @ 1..) = detail.todos_done {
                span.quiet {
                    progress value=(done) max=(all) aria-hidden="true" {}
                    (done) " of " (all) " TODOs done"
                }
            }
        }
        (parts::markdown(&requirement.body))
        (parts::facts(requirement.scope.as_deref().map(|scope| ("Scope", scope))))
        @if !requirement.acceptance_criteria.is_empty() {
            h3 { "Acceptance criteria" }
            ul.criteria { @for criterion in &requirement.acceptance_criteria {
                li {
                    @if criterion.met { span.badge.good { "met" } }
                    @else { span.badge.bad { "not met" } }
                    div {
                        p { (criterion.text) }
                        p.byline { (criterion.evidence.as_deref().unwrap_or("No evidence")) }
                    }
                }
            } }
        }
        @for (heading, links) in &detail.links {
            h3 { (heading) }
            ul.links.linked { @for link in links { (linked(ctx, detail, link)) } }
        }
        (parts::warnings(&requirement.warnings))
        @if detail.can_change || ctx.refused(RequirementVerb::Link).is_some() {
            (link_form(ctx, id))
        }
    };
    parts::detail(ctx, id, actions, body)
}

fn linked(ctx: &Context<'_>, detail: &RequirementDetail, link: &Link) -> Markup {
    html! {
        li id={ "link-" (link.id) } {
            a href=(ctx.link(&link.target)) {
                span.id { (link.id) }
                @if let Some((title, state)) = &link.about { span.title { (title) } (badge(state)) }
            }
            @if detail.can_change {
                (action_form(ctx, RequirementVerb::Unlink, &detail.requirement.id, html! {
                    (hidden("other", &link.id))
                    button.bare aria-label={ "Unlink " (link.id) } title="Unlink" { (icon("close")) }
                }))
            }
        }
    }
}

fn link_form(ctx: &Context<'_>, id: &str) -> Markup {
    let refused = ctx.refused(RequirementVerb::Link).filter(|(form, _)| form.has("explains"));
    let typed = refused.map_or("", |(form, _)| form.text("links"));
    html! {
        form #link method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[refused.is_some()] {
            @if let Some((_, error)) = refused { (parts::problem(error)) }
            (RequirementVerb::Link.field()) (hidden("item", id)) (hidden("explains", "yes"))
            span.joined {
                input name="links" value=(typed) placeholder="T-4, TEST-2" autocomplete="off"
                    aria-label="TODOs or requirements to link" required;
                button { "Link" }
            }
        }
    }
}
