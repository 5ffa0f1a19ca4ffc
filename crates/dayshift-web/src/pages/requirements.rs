//! Requirements as a list or as the matrix, and their documents as files.

use dayshift_api::requirement::{Document, Format, Kind, RequirementGenerate};
use dayshift_api::{Error, Result};
use dayshift_views::requirement::{RequirementDetail, RequirementSummary, Requirements};
use dayshift_views::{Label, RequirementFilter};
use maud::{Markup, html};

use crate::Response;
use crate::icons::icon;
use crate::parts::{self, badge, capitalised};
use crate::shell::Page;
use crate::visit::Visit;

const KINDS: [Kind; 3] = [Kind::Functional, Kind::Technical, Kind::Testing];
const VIEWS: [(&str, &str); 2] = [("List", "/requirements"), ("Matrix", "/requirements/matrix")];

fn documents() -> Vec<Document> {
    [Document::All].into_iter().chain(Document::PARTS).collect()
}

pub(crate) fn list(visit: &Visit<'_>) -> Result<Page> {
    Ok(page(visit, |rows| {
        html! { ul.rows { @for line in rows {
            li.row id={ "row-" (line.id) } {
                a.open href=(visit.selecting(&line.id))
                    aria-current=[visit.is_selected(&line.id).then_some("true")] {
                    span.id.long { (line.id) }
                    span.title { (line.title) }
                    span.meta { span.aside { (line.kind.to_string()) } (standing(&line.standing)) }
                }
            }
        } } }
    }))
}

pub(crate) fn matrix(visit: &Visit<'_>) -> Result<Page> {
    Ok(page(visit, |rows| {
        html! { table.matrix {
            thead { tr {
                @for title in ["Requirement", "Kind", "Linked to", "Criteria met", "Standing"] {
                    th { (title) }
                }
            } }
            tbody { @for line in rows {
                tr id={ "row-" (line.id) } {
                    th scope="row" {
                        a.open href=(visit.selecting(&line.id)) {
                            span.id.long { (line.id) } " " (line.title)
                        }
                    }
                    td { (capitalised(&line.kind.to_string())) }
                    td { @for id in &line.links { a.tag href=(visit.selecting(id)) { (id) } " " } }
                    td {
                        @match line.met {
                            (_, 0) => { span.quiet { "None given" } }
                            (met, all) => {
                                progress value=(met) max=(all) aria-hidden="true" {}
                                (met) " of " (all)
                            }
                        }
                    }
                    td { (standing(&line.standing)) }
                }
            } }
        } }
    }))
}

fn page(visit: &Visit<'_>, draw: impl Fn(&[RequirementSummary]) -> Markup) -> Page {
    let query = &visit.here.query;
    let client = visit.client;
    let scope = &visit.scope;
    let filter = RequirementFilter {
        kind: query.choice("kind", &KINDS),
        search: query.text("q").to_owned(),
    };
    let found = Requirements::load(client, scope, &filter, &visit.range(50));
    let main = html! {
        div.split {
            div.pane {
                div.toolbar {
                    h1 { "Requirements" }
                    (parts::views(visit, &VIEWS))
                    div.actions { (downloads(visit)) }
                }
                form.filters #filters action=(visit.here.path) role="search" data-auto {
                    (visit.here.carried(&["workspace", "id"]))
                    (parts::search(visit, "requirements"))
                    (parts::select(("kind", "Kind"), Some("Any kind"), &KINDS, query.text("kind")))
                    button.unscripted { "Apply" }
                }
                div.scroll {
                    @match found {
                        Ok(found) if found.list.rows.is_empty() => {
                            (parts::empty("requirements", found.when_empty, html! {}))
                        }
                        Ok(found) => {
                            (draw(&found.list.rows)) (parts::more(&found.list, &visit.settled()))
                        }
                        Err(error) => { (parts::problem(&error)) }
                    }
                }
            }
            @match query.get("id").map(|id| RequirementDetail::load(client, scope, id)) {
                Some(Ok(found)) => { (detail(visit, &found)) }
                Some(Err(error)) => { (parts::missing(visit, &error)) }
                None => {}
            }
        }
    };
    Page::new("Requirements", main)
}

fn standing(labels: &[Label]) -> Markup {
    html! { @for label in labels { (badge(label)) " " } }
}

fn detail(visit: &Visit<'_>, detail: &RequirementDetail) -> Markup {
    let requirement = &detail.requirement;
    let body = html! {
        h2 { (requirement.title) }
        div.summary {
            span { (capitalised(&requirement.kind.to_string())) } (standing(&detail.standing))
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
        (parts::links(visit, &detail.links))
        (parts::warnings(&requirement.warnings))
    };
    parts::detail(visit, &requirement.id, html! {}, body)
}

fn downloads(visit: &Visit<'_>) -> Markup {
    let table = html! {
        table.downloads { @for document in documents() {
            @let title = if document == Document::All { "Everything" } else { document.title() };
            @let file = visit.to("/requirements/download").with("document", document);
            tr {
                th scope="row" { (title) }
                @for format in ["Markdown", "HTML"] {
                    @let file = file.with("format", format.to_lowercase());
                    td { a href=(file) download aria-label={ (title) " as " (format) } { (format) } }
                }
            }
        } }
    };
    parts::menu(html! { "Download" (icon("down")) }, table)
}

pub(crate) fn download(visit: &Visit<'_>) -> Result<Response> {
    let query = &visit.here.query;
    let document = query.choice("document", &documents()).ok_or_else(|| {
        Error::invalid("document", "There is no such document")
            .with_hint("Choose one under Download")
    })?;
    let (format, kind, ending) = match query.text("format") {
        "html" => (Format::Html, "text/html", "html"),
        _ => (Format::Markdown, "text/markdown", "md"),
    };
    let workspace = visit.scope.argument();
    let input = RequirementGenerate { document: Some(document), format: Some(format), workspace };
    let name = visit.scope.workspace.name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let disposition = format!("attachment; filename=\"{name}-requirements-{document}.{ending}\"");
    Ok(Response::new(200, kind, visit.client.run(&input)?.text)
        .with("content-disposition", disposition))
}
