//! Triage's four lists, and its past decisions.

use dayshift_api::Result;
use dayshift_api::triage::{GroupStatus, Section, TriageGroup};
use dayshift_views::triage::{DecisionSummary, Decisions, Triage, TriageSection, TriageSummary};
use dayshift_views::{Detail, TriageFilter, label};
use maud::{Markup, html};

use super::{detail, report, triage_bar};
use crate::address::name_of;
use crate::context::Context;
use crate::forms::triage::{TriageVerb, ticked};
use crate::layout::Page;
use crate::parts::{self, action_form, badge, counted_heading, glyph, toned};

const VIEWS: [(&str, &str); 2] = [("Queue", "/triage"), ("Decisions", "/triage/decisions")];

pub(crate) fn page(
    ctx: &Context<'_>,
    loaded: Result<Triage>,
    selected: Option<Result<Detail>>,
) -> Page {
    let filter = ctx.here.triage_filter();
    let groups = loaded.as_ref().map_or(&[][..], |it| &it.section(Section::Groups).list.rows);
    let pane = html! {
        form.filters #filters action="/triage" role="search" data-auto {
            (ctx.here.carried(&["workspace", "id"]))
            (parts::search(ctx, "reports, groups and runs"))
            label.check { input type="checkbox" name="all" checked[filter.show_all]; "Show all" }
            button.unscripted { "Apply" }
            @if let Ok(triage) = &loaded { (sections(triage)) }
        }
        div.scroll {
            @match &loaded {
                Ok(triage) => { div.sections {
                    @for section in &triage.sections { (list(ctx, section, &filter)) }
                } }
                Err(error) => { p.error { (parts::explained(error)) } }
            }
        }
    };
    let is_waiting = groups.iter().any(is_waiting);
    let actions = html! {
        @if is_waiting && filter.search.is_empty() {
            (action_form(ctx, TriageVerb::RunAll, "", html! { button { "Run all waiting" } }))
        }
    };
    around(ctx, actions, pane, selected, groups)
}

fn around(
    ctx: &Context<'_>,
    actions: Markup,
    pane: Markup,
    selected: Option<Result<Detail>>,
    groups: &[TriageSummary],
) -> Page {
    let can_decide = ctx.scope.may::<TriageGroup>();
    let main = html! {
        div.split.even {
            div.pane {
                div.toolbar {
                    h1 { "Triage" }
                    (parts::views(ctx, &VIEWS))
                    @if can_decide { div.actions {
                        (actions)
                        a.button href=(ctx.here.without_forms().with("form", "report")) {
                            "File a report"
                        }
                    } }
                }
                (pane)
            }
            (report::form(ctx).unwrap_or_else(|| detail::pane(ctx, selected)))
        }
        @if can_decide { (triage_bar::question(ctx)) (triage_bar::bar(ctx, groups)) }
    };
    Page::new("Triage", main)
}

fn sections(triage: &Triage) -> Markup {
    html! {
        nav.views aria-label="Sections" { @for section in &triage.sections {
            a href={ "#" (name_of(section.section)) } {
                (section.short_title) " " span.count { (label::number(section.list.total)) }
            }
        } }
    }
}

fn list(ctx: &Context<'_>, section: &TriageSection, filter: &TriageFilter) -> Markup {
    let name = name_of(section.section);
    let ticked = ticked(&ctx.here.query);
    let is_asking = ctx.here.query.has("ask");
    let mut here = ctx.here.without_forms().with("section", name);
    if section.section != filter.section {
        here = here.without(&["rows", "from"]);
    }
    html! {
        section.card id=(name) {
            (counted_heading(section.title, section.list.total))
            @if section.list.rows.is_empty() { (parts::nothing(section.when_empty)) }
            ul.rows { @for line in &section.list.rows {
                li.row id={ "row-" (line.id) } {
                    @if line.tickable {
                        label.tick {
                            input type="checkbox" form="ticks" name="tick" value=(line.seen())
                                disabled[is_asking]
                                checked[ticked.iter().any(|row| row.id == line.id)]
                                aria-label={ "Tick " (line.id) };
                        }
                    }
                    (row(ctx, section.section, line, filter))
                }
            } }
            (parts::more(&section.list, &here))
        }
    }
}

fn is_waiting(line: &TriageSummary) -> bool {
    line.state.text == GroupStatus::Waiting.to_string()
}

fn row(ctx: &Context<'_>, section: Section, line: &TriageSummary, filter: &TriageFilter) -> Markup {
    let own_todo = line.todo.as_ref().filter(|_| section == Section::Todos);
    let target = own_todo.map_or_else(|| ctx.selecting(&line.id), |todo| ctx.link(&todo.target));
    html! {
        a.open href=(target) aria-current=[ctx.is_selected(&line.id).then_some("true")] {
            @if let Some(weight) = &line.weight { (glyph(weight)) }
            span.id { (line.id) }
            span.title { (line.title) }
            span.meta {
                span.aside title=(line.note) { (line.note) }
                @if let Some(group) = &line.group { span.tag { (group) } }
                // In a queue, most rows wait.
                @if !(filter.is_queue_only() && is_waiting(line)) { (badge(&line.state)) }
                @if let Some(due) = &line.due { (toned(due)) }
                @if let Some(at) = line.at { (parts::moment(ctx, at)) }
            }
        }
    }
}

pub(crate) fn decisions(ctx: &Context<'_>) -> Result<Page> {
    let decisions = Decisions::load(ctx.client, &ctx.scope, &ctx.location().range)?;
    let pane = html! {
        div.scroll {
            @if decisions.list.rows.is_empty() {
                (parts::empty("triage", decisions.when_empty, html! {}))
            }
            ul.entries #decisions { @for line in &decisions.list.rows { (decision(ctx, line)) } }
            (parts::more(&decisions.list, &ctx.here.without_forms()))
        }
    };
    Ok(around(ctx, html! {}, pane, ctx.load_detail(), &[]))
}

fn decision(ctx: &Context<'_>, line: &DecisionSummary) -> Markup {
    html! {
        li id={ "row-" (line.id) } {
            div {
                p { span.id { (line.id) } " " (line.text) }
                p.byline {
                    a href=(ctx.selecting(&line.group)) { (line.title) }
                    " · by " (line.by) ", " (parts::moment(ctx, line.at))
                }
            }
            @if let Some(state) = &line.state { (badge(state)) }
            @if line.can_undo {
                (action_form(ctx, TriageVerb::Undo, &line.id, html! {
                    button aria-label={ "Undo " (line.id) } { "Undo" }
                }))
            }
        }
    }
}
