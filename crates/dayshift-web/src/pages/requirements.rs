//! Requirements as a list or as the matrix, and their documents as files.

use dayshift_api::requirement::Kind;
use dayshift_api::requirement::{Document, Format, Gap, RequirementGenerate};
use dayshift_api::{Error, Result};
use dayshift_views::requirement::{RequirementSummary, Requirements};
use dayshift_views::{Detail, label};
use http::StatusCode;
use http::header::CONTENT_DISPOSITION;
use maud::{Markup, html};

use super::requirement::standing;
use super::requirement_form;
use crate::context::Context;
use crate::icons::icon;
use crate::layout::Page;
use crate::parts::{self, capitalised};
use crate::{Response, response};

const VIEWS: [(&str, &str); 2] = [("List", "/requirements"), ("Matrix", "/requirements/matrix")];

fn documents() -> Vec<Document> {
    [Document::All].into_iter().chain(Document::PARTS).collect()
}

fn list(ctx: &Context<'_>, rows: &[RequirementSummary]) -> Markup {
    html! { ul.rows { @for line in rows {
        li.row id={ "row-" (line.id) } {
            a.open href=(ctx.selecting(&line.id))
                aria-current=[ctx.is_selected(&line.id).then_some("true")] {
                span.id.long { (line.id) }
                span.title { (line.title) }
                span.meta { span.aside { (line.kind.to_string()) } (standing(&line.standing)) }
            }
        }
    } } }
}

fn matrix(ctx: &Context<'_>, rows: &[RequirementSummary]) -> Markup {
    html! { table.matrix {
        thead { tr {
            @for title in ["Requirement", "Kind", "Linked to", "Criteria met", "Standing"] {
                th { (title) }
            }
        } }
        tbody { @for line in rows {
            tr id={ "row-" (line.id) } {
                th scope="row" {
                    a.open href=(ctx.selecting(&line.id)) {
                        span.id.long { (line.id) } " " (line.title)
                    }
                }
                td { (capitalised(&line.kind.to_string())) }
                td { @for id in &line.links { a.tag href=(ctx.selecting(id)) { (id) } " " } }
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
}

pub(crate) fn page(
    ctx: &Context<'_>,
    found: Result<Requirements>,
    selected: Option<Result<Detail>>,
) -> Page {
    let query = &ctx.here.query;
    let draw = if ctx.here.path == "/requirements/matrix" { matrix } else { list };
    let can_write = found.as_ref().is_ok_and(|found| found.can_write);
    let main = html! {
        div.split {
            div.pane {
                div.toolbar {
                    h1 { "Requirements" }
                    (parts::views(ctx, &VIEWS))
                    div.actions {
                        (downloads(ctx))
                        @if can_write {
                            a.button href=(ctx.here.without_forms().with("form", "new")) {
                                "New requirement"
                            }
                        }
                    }
                }
                form.filters #filters action=(ctx.here.path) role="search" data-auto {
                    (ctx.here.carried(&["workspace", "id"]))
                    (parts::search(ctx, "requirements"))
                    (parts::select("kind", "Kind", Some("Any kind"), &Kind::ALL, query.text("kind")))
                    (gaps(query.text("gap")))
                    label.check {
                        input type="checkbox" name="deleted" checked[query.has("deleted")];
                        "Deleted"
                    }
                    button.unscripted { "Apply" }
                }
                div.scroll {
                    @match found {
                        Ok(found) if found.list.rows.is_empty() => {
                            (parts::empty("requirements", found.when_empty, html! {}))
                        }
                        Ok(found) => {
                            (draw(ctx, &found.list.rows))
                            (parts::more(&found.list, &ctx.here.without_forms()))
                        }
                        Err(error) => { (parts::problem(&error)) }
                    }
                }
            }
            (requirement_form::new_or_refused(ctx).unwrap_or_else(|| super::detail::pane(ctx, selected)))
        }
    };
    Page::new("Requirements", main)
}

fn gaps(chosen: &str) -> Markup {
    html! {
        select name="gap" aria-label="Gap" {
            option value="" { "Any standing" }
            @for gap in Gap::ALL {
                option value=(gap) selected[gap.to_string() == chosen] {
                    (capitalised(&label::gap(gap).text))
                }
            }
        }
    }
}

fn downloads(ctx: &Context<'_>) -> Markup {
    let table = html! {
        table.downloads { @for document in documents() {
            @let title = if document == Document::All { "Everything" } else { document.title() };
            @let file = ctx.to("/requirements/download").with("document", document);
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

pub(crate) fn download(ctx: &Context<'_>) -> Result<Response> {
    let query = &ctx.here.query;
    let document = query.choice("document", &documents()).ok_or_else(|| {
        Error::invalid("document", "There is no such document")
            .with_hint("Choose one under Download")
    })?;
    let (format, kind, ending) = match query.text("format") {
        "html" => (Format::Html, "text/html", "html"),
        _ => (Format::Markdown, "text/markdown", "md"),
    };
    let workspace = ctx.scope.argument();
    let input = RequirementGenerate { document: Some(document), format: Some(format), workspace };
    let name = ctx.scope.workspace.name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let disposition = format!("attachment; filename=\"{name}-requirements-{document}.{ending}\"");
    let mut file = response::text(StatusCode::OK, kind, ctx.client.run(&input)?.text);
    response::set_header(&mut file, CONTENT_DISPOSITION, &disposition);
    Ok(file)
}
