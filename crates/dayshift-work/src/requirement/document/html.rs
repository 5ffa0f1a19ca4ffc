//! Documents as one web page that runs nothing and loads nothing.
//!
//! People commit the page, so it has a line for each row: a change to one row changes one line.

use std::collections::HashSet;

use dayshift_api::requirement::Kind;
use dayshift_api::requirement::{Criterion, Document, Gap};
pub(super) use dayshift_formats::markdown::to_html as markdown;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::tables::{self, Cell, Table};
use super::{NONE, Traced, kind_in, of_kind, parts, plain};
use crate::requirement::content::short_digest;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The ids of the requirements that a generated page is about, or `None` if `text` is no such page.
pub(super) fn mentions(text: &str) -> Option<impl Iterator<Item = &str>> {
    let is_page = text.starts_with('<') && text.contains(r#"name="generator" content="Dayshift""#);
    let subjects = text.split(r#"<span class="id">"#).skip(1);
    is_page.then(|| subjects.filter_map(|rest| rest.split('<').next()))
}

pub(super) fn write(document: Document, project: &str, all: &[Traced]) -> String {
    let mut parts = parts(document);
    // A reader of the whole wants the state of things first.
    parts.rotate_right(1);
    let kinds: Vec<_> = parts.iter().copied().filter_map(kind_in).collect();
    let described = all.iter().filter(|traced| kinds.contains(&traced.record.content.kind));
    let page = Page { all, anchors: described.map(|traced| &*traced.record.id).collect() };
    let is_whole = document == Document::All;
    let main = html! { @for part in &parts { (page.part(*part, is_whole)) } };
    let whole = html! {
        (DOCTYPE) "\n"
        html lang="en" { "\n"
            (head(project, document)) "\n"
            body { "\n"
                header { "\n"
                    p.project { (project) } "\n"
                    h1 { (document.title()) } "\n"
                    p.edition {
                        "Edition " code { (short_digest(&main.0)) }
                        ", a digest of this document’s content"
                    } "\n"
                    @if is_whole { (contents(&parts)) "\n" }
                } "\n"
                main { "\n" (main) } "\n"
            } "\n"
        } "\n"
    };
    whole.into_string()
}

fn head(project: &str, document: Document) -> Markup {
    let style = include_str!("page.css").replace('\r', "");
    html! {
        head { "\n"
            meta charset="utf-8"; "\n"
            meta name="generator" content="Dayshift"; "\n"
            meta http-equiv="Content-Security-Policy" content=(POLICY); "\n"
            meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
            title { (project) ": " (document.title()) } "\n"
            style { "\n" (PreEscaped(style)) } "\n"
        }
    }
}

fn contents(parts: &[Document]) -> Markup {
    html! {
        nav { "\n"
            @for part in parts { a href={ "#" (part) } { (part.title()) } "\n" }
        }
    }
}

struct Page<'a> {
    all: &'a [Traced],
    /// The requirements that this page describes, and so can link to.
    anchors: HashSet<&'a str>,
}

impl Page<'_> {
    fn part(&self, part: Document, is_whole: bool) -> Markup {
        let inside = html! {
            @if let Some(kind) = kind_in(part) {
                @for traced in of_kind(self.all, kind) { (self.entry(traced)) }
            } @else {
                @for table in &tables::of(part, self.all) { (self.table(table)) }
            }
        };
        html! {
            section id=(part) { "\n"
                @if is_whole { h2 { (part.title()) } "\n" }
                @if inside.0.is_empty() { (note(NONE)) } @else { (inside) }
            } "\n"
        }
    }

    fn entry(&self, traced: &Traced) -> Markup {
        let id = &traced.record.id;
        let content = &traced.record.content;
        let facts = self.facts(traced);
        let body = markdown(&content.body);
        html! {
            article id={ "r-" (id) } { "\n"
                h3 { span.id { (id) } " " (text(&content.title)) } "\n"
                @if !facts.0.is_empty() { dl { "\n" (facts) } "\n" }
                @if !body.is_empty() { div.body { "\n" (PreEscaped(body)) } "\n" }
                @if !content.criteria.is_empty() { (criteria(&content.criteria)) "\n" }
            } "\n"
        }
    }

    /// A requirement's scope and links.
    fn facts(&self, traced: &Traced) -> Markup {
        html! {
            @if let Some(scope) = &traced.record.content.scope {
                div { dt { "Scope" } dd { (text(scope)) } } "\n"
            }
            @for kind in Kind::ALL {
                @let linked = traced.linked(&[kind]);
                @if !linked.is_empty() {
                    div { dt { (tables::kind_name(kind)) } dd { (self.ids(&linked)) } } "\n"
                }
            }
        }
    }

    fn table(&self, table: &Table<'_>) -> Markup {
        html! {
            h3 { (table.heading) } "\n"
            @if !table.note.is_empty() { (note(table.note)) }
            @if table.rows.is_empty() {
                (note(NONE))
            } @else {
                div.wide {
                    table class={ "of-" (table.columns.len()) } { "\n"
                        (column_names(table.columns)) "\n"
                        @for row in &table.rows { (self.row(row)) "\n" }
                    }
                } "\n"
            }
        }
    }

    fn row(&self, cells: &[Cell<'_>]) -> Markup {
        html! {
            tr {
                @for cell in cells {
                    @let inside = self.cell(cell);
                    td { @if inside.0.is_empty() { span.nothing { "—" } } @else { (inside) } }
                }
            }
        }
    }

    fn cell(&self, cell: &Cell<'_>) -> Markup {
        match cell {
            Cell::Subject(traced) => {
                let id = &traced.record.id;
                html! { (self.link(id, "id")) " " div { (text(&traced.record.content.title)) } }
            }
            Cell::Ids(ids) => self.ids(ids),
            Cell::Lines(lines) => html! { @for line in lines { div { (text(line)) } } },
            Cell::Gaps(gaps) if gaps.is_empty() => badge("good", "Complete"),
            Cell::Gaps(gaps) => html! {
                @for (index, gap) in gaps.iter().enumerate() {
                    @if index > 0 { " " }
                    (badge(tone(*gap), tables::gap_name(*gap)))
                }
            },
        }
    }

    fn ids(&self, ids: &[&str]) -> Markup {
        html! {
            @for (index, id) in ids.iter().enumerate() {
                @if index > 0 { " " }
                (self.link(id, "ref"))
            }
        }
    }

    /// An id, which is a link if this page describes it.
    fn link(&self, id: &str, class: &str) -> Markup {
        html! {
            @if self.anchors.contains(id) {
                a href={ "#r-" (id) } { span class=(class) { (id) } }
            } @else {
                span class=(class) { (id) }
            }
        }
    }
}

fn note(words: &str) -> Markup {
    html! { p.note { (words) } "\n" }
}

fn column_names(names: &[&str]) -> Markup {
    html! { thead { tr { @for name in names { th { (name) } } } } }
}

fn criteria(criteria: &[Criterion]) -> Markup {
    html! {
        table.criteria { "\n"
            (column_names(&["No.", "Acceptance criterion", "Evidence", "Status"])) "\n"
            @for (index, one) in criteria.iter().enumerate() { (criterion(index + 1, one)) "\n" }
        }
    }
}

fn criterion(number: usize, criterion: &Criterion) -> Markup {
    let evidence = match &criterion.evidence {
        Some(evidence) => text(evidence),
        None => badge("missing", "No evidence"),
    };
    let status = if criterion.met { badge("good", "Met") } else { badge("pending", "Not met") };
    html! { tr { td { (number) } td { (text(&criterion.text)) } td { (evidence) } td { (status) } } }
}

fn tone(gap: Gap) -> &'static str {
    if matches!(gap, Gap::NotMet | Gap::OpenWork) { "pending" } else { "missing" }
}

fn badge(tone: &str, word: &str) -> Markup {
    html! { span class={ "badge " (tone) } { (word) } }
}

/// Plain text, with its code and line breaks.
fn text(text: &str) -> Markup {
    html! {
        @for (index, line) in text.split('\n').enumerate() {
            @if index > 0 { br; }
            @for (piece, is_code) in plain::pieces(line) {
                @if is_code { code { (piece) } } @else { (piece) }
            }
        }
    }
}
