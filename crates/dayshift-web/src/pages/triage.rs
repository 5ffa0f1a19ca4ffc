//! Triage's four lists, and deciding about many rows at once.

use dayshift_api::Result;
use dayshift_api::triage::Section;
use dayshift_views::triage::{
    Destination, GroupDetail, Grouping, SECTIONS, Triage, TriageSection, TriageSummary,
};
use dayshift_views::{TriageFilter, label};
use maud::{Markup, html};

use super::group;
use crate::address::Fields;
use crate::icons::icon;
use crate::parts::{self, badge, counted_heading, glyph, hidden, key, toned};
use crate::shell::Page;
use crate::visit::{QUESTION, Visit};

const fn names(section: Section) -> (&'static str, &'static str) {
    match section {
        Section::Reports => ("reports", "Reports"),
        Section::Groups => ("groups", "Groups"),
        Section::Runs => ("runs", "Runs"),
        Section::Todos => ("todos", "TODOs"),
    }
}

/// The grouping that an address asks about, or that a form confirms.
pub(crate) fn grouping(fields: &Fields) -> Option<Grouping> {
    let to = match fields.text("ask") {
        "move" => Destination::Group(fields.text("into").to_owned()),
        "new" => Destination::New(fields.text("title").to_owned()),
        "consolidate" => Destination::Consolidated,
        _ => return None,
    };
    Some(Grouping { ids: fields.all("tick"), to })
}

pub(crate) fn page(visit: &Visit<'_>) -> Result<Page> {
    let query = &visit.here.query;
    let client = visit.client;
    let scope = &visit.scope;
    let section = SECTIONS.into_iter().find(|it| names(*it).0 == query.text("section"));
    let filter =
        TriageFilter { section: section.unwrap_or(Section::Reports), show_all: query.has("all") };
    let triage = Triage::load(client, scope, &filter, &visit.range(20))?;
    let groups = &triage.section(Section::Groups).list;
    let main = html! {
        div.split.even {
            div.pane {
                div.toolbar {
                    h1 { "Triage" }
                    nav.views aria-label="Sections" { @for section in &triage.sections {
                        @let (name, title) = names(section.section);
                        a href={ "#" (name) } {
                            (title) " " span.count { (label::number(section.list.total)) }
                        }
                    } }
                    div.actions {
                        form action="/triage" data-auto {
                            (visit.here.carried(&["workspace", "id"]))
                            label.check {
                                input type="checkbox" name="all" checked[filter.show_all];
                                "Show all"
                            }
                            button.unscripted { "Apply" }
                        }
                        @if triage.can_decide && groups.total > 0 {
                            (visit.act("run-all", "", html! { button { "Run all waiting" } }))
                        }
                    }
                }
                div.scroll { div.sections {
                    @for section in &triage.sections { (list(visit, section, &filter)) }
                } }
            }
            @match query.get("id").map(|id| GroupDetail::load(client, scope, id)) {
                Some(Ok(detail)) => { (group::detail(visit, &detail)) }
                Some(Err(error)) => { (parts::missing(visit, &error)) }
                None => {}
            }
        }
        @if triage.can_decide {
            @if let Some(grouping) = grouping(query) { (question(visit, &grouping)) }
            (bar(visit, &groups.rows))
        }
    };
    Ok(Page::new("Triage", main))
}

fn list(visit: &Visit<'_>, section: &TriageSection, filter: &TriageFilter) -> Markup {
    let name = names(section.section).0;
    let ticked = visit.here.query.all("tick");
    let mut here = visit.settled().with("section", name);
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
                    (row(visit, section.section, line, filter.show_all))
                }
            } }
            (parts::more(&section.list, &here))
        }
    }
}

fn row(visit: &Visit<'_>, section: Section, line: &TriageSummary, show_all: bool) -> Markup {
    let todo = line.todo.as_ref().filter(|_| section == Section::Todos);
    let target = todo.map_or_else(|| visit.selecting(&line.id), |location| visit.link(location));
    html! {
        a.open href=(target) aria-current=[visit.is_selected(&line.id).then_some("true")] {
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
                @if let Some(at) = line.at { (parts::moment(visit, at)) }
            }
        }
    }
}

/// What can be done with the ticked rows. The style shows it once there are some.
fn bar(visit: &Visit<'_>, groups: &[TriageSummary]) -> Markup {
    let query = &visit.here.query;
    html! {
        form.bar #ticks action=(visit.settled()) aria-label="Ticked rows" data-replace {
            (visit.here.carried(&["workspace", "id", "all", "section", "rows", "from"]))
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
            button name="do" value="run" formmethod="post" { "Run" }
            button #dismiss name="do" value="dismiss" formmethod="post" { "Dismiss" }
            button #untick.bare.scripted type="button" aria-label="Clear the ticks"
                title="Clear the ticks (Esc)" {
                (icon("close"))
            }
        }
    }
}

/// How many reports would move, asked before any does.
fn question(visit: &Visit<'_>, grouping: &Grouping) -> Markup {
    let preview = grouping.preview(visit.client, &visit.scope);
    html! {
        form.bar #question method="post" action=(visit.settled()) aria-labelledby="asked" {
            (hidden("do", "group")) (visit.here.carried(&QUESTION))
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
            a.button href=(visit.here.without(&["ask"])) data-replace data-key="Escape" {
                "Cancel" (key("Esc"))
            }
        }
    }
}
