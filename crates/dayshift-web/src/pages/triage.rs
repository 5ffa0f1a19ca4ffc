//! Triage's four lists, and deciding about many rows at once.

use dayshift_api::Result;
use dayshift_api::triage::Section;
use dayshift_views::triage::{Grouping, Triage, TriageSection, TriageSummary};
use dayshift_views::{Detail, TriageFilter, label};
use maud::{Markup, html};

use super::detail;
use crate::address::{QUESTION, name_of};
use crate::context::Context;
use crate::forms;
use crate::forms::triage::TriageVerb;
use crate::icons::icon;
use crate::layout::Page;
use crate::parts::{self, action_form, badge, counted_heading, glyph, key, toned};
use crate::verb::Verb;

pub(crate) fn page(ctx: &Context<'_>, triage: &Triage, selected: Option<Result<Detail>>) -> Page {
    let filter = ctx.here.triage_filter();
    let groups = &triage.section(Section::Groups).list;
    let main = html! {
        div.split.even {
            div.pane {
                div.toolbar {
                    h1 { "Triage" }
                    nav.views aria-label="Sections" { @for section in &triage.sections {
                        a href={ "#" (name_of(section.section)) } {
                            (section.short_title) " "
                            span.count { (label::number(section.list.total)) }
                        }
                    } }
                    div.actions {
                        form action="/triage" data-auto {
                            (ctx.here.carried(&["workspace", "id"]))
                            label.check {
                                input type="checkbox" name="all" checked[filter.show_all];
                                "Show all"
                            }
                            button.unscripted { "Apply" }
                        }
                        @if triage.can_decide && groups.total > 0 {
                            @let button = html! { button { "Run all waiting" } };
                            (action_form(ctx, TriageVerb::RunAll, "", button))
                        }
                    }
                }
                div.scroll { div.sections {
                    @for section in &triage.sections { (list(ctx, section, &filter)) }
                } }
            }
            (detail::pane(ctx, selected))
        }
        @if triage.can_decide {
            @if let Some(grouping) = forms::triage::grouping(&ctx.here.query) {
                (question(ctx, &grouping))
            }
            (bar(ctx, &groups.rows))
        }
    };
    Page::new("Triage", main)
}

fn list(ctx: &Context<'_>, section: &TriageSection, filter: &TriageFilter) -> Markup {
    let name = name_of(section.section);
    let ticked = ctx.here.query.all("tick");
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
                            input type="checkbox" form="ticks" name="tick" value=(line.id)
                                checked[ticked.contains(&line.id)] aria-label={ "Tick " (line.id) };
                        }
                    }
                    (row(ctx, section.section, line, filter.show_all))
                }
            } }
            (parts::more(&section.list, &here))
        }
    }
}

fn row(ctx: &Context<'_>, section: Section, line: &TriageSummary, show_all: bool) -> Markup {
    let todo = line.todo.as_ref().filter(|_| section == Section::Todos);
    let target = todo.map_or_else(|| ctx.selecting(&line.id), |location| ctx.link(location));
    html! {
        a.open href=(target) aria-current=[ctx.is_selected(&line.id).then_some("true")] {
            @if let Some(weight) = &line.weight { (glyph(weight)) }
            span.id { (line.id) }
            span.title { (line.title) }
            span.meta {
                span.aside title=(line.note) { (line.note) }
                @if let Some(group) = &line.group { span.tag { (group) } }
                // In a queue, every row waits.
                @if show_all || !matches!(section, Section::Reports | Section::Groups) {
                    (badge(&line.state))
                }
                @if let Some(due) = &line.due { (toned(due)) }
                @if let Some(at) = line.at { (parts::moment(ctx, at)) }
            }
        }
    }
}

/// What can be done with the ticked rows. The style shows it once there are some.
fn bar(ctx: &Context<'_>, groups: &[TriageSummary]) -> Markup {
    let query = &ctx.here.query;
    html! {
        form.bar #ticks action=(ctx.here.without_forms()) aria-label="Ticked rows" data-replace {
            (ctx.here.carried(&["workspace", "id", "all", "section", "rows", "from"]))
            strong #ticked role="status" data-own {}
            button.primary name="ask" value="consolidate" { "Consolidate" }
            span.joined {
                input.short name="into" value=(query.text("into")) list="open-groups"
                    placeholder="Group"
                    aria-label="Group to move into" autocomplete="off";
                button name="ask" value="move" { "Move" }
            }
            datalist #open-groups {
                @for group in groups { option value=(group.id) { (group.title) } }
            }
            span.joined {
                input name="title" value=(query.text("title")) placeholder="Title (optional)"
                    aria-label="Title of the new group" autocomplete="off";
                button name="ask" value="new" { "New group" }
            }
            button name="do" value=(TriageVerb::Run) formmethod="post" { "Run" }
            button #dismiss name="do" value=(TriageVerb::Dismiss) formmethod="post" { "Dismiss" }
            button #untick.bare.scripted type="button" aria-label="Clear the ticks"
                title="Clear the ticks (Esc)" {
                (icon("close"))
            }
        }
    }
}

/// How many reports would move, asked before any does.
fn question(ctx: &Context<'_>, grouping: &Grouping) -> Markup {
    let preview = grouping.preview(ctx.client, &ctx.scope);
    html! {
        form.bar #question method="post" action=(ctx.here.without_forms()) aria-labelledby="asked" {
            (TriageVerb::Group.field()) (ctx.here.carried(&QUESTION))
            @match &preview {
                Ok(preview) => {
                    div #asked {
                        strong { (preview.question) } (parts::warnings(&preview.warnings))
                    }
                    @if preview.moved > 0 {
                        button.primary autofocus aria-describedby="asked" {
                            "Move " (label::counted(preview.moved, "report"))
                        }
                    }
                }
                Err(error) => { div #asked { (parts::problem(error)) } }
            }
            a.button href=(ctx.here.without(&["ask"])) data-replace data-key="Escape" {
                "Cancel" (key("Esc"))
            }
        }
    }
}
