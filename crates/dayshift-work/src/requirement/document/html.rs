//! Documents as one web page that runs nothing and loads nothing.

use std::borrow::Cow;
use std::collections::HashSet;

use dayshift_api::requirement::{Criterion, Document, Gap};
pub(super) use dayshift_formats::markdown::to_html as markdown;

use super::tables::{self, Cell, Table};
use super::{NONE, Traced, kind_in, of_kind, parts, plain};
use crate::requirement::content::short_digest;
use crate::requirement_id;

const START: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="Dayshift">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
"#;
const SUBJECT: &str = r#"<span class="id">"#;
const NOTHING: &str = r#"<span class="nothing">—</span>"#;

/// The ids of the requirements that a generated page is about, or `None` if `text` is no such page.
pub(super) fn mentions(text: &str) -> Option<impl Iterator<Item = &str>> {
    let is_page = text.starts_with('<') && text.contains(r#"name="generator" content="Dayshift""#);
    is_page.then(|| text.split(SUBJECT).skip(1).filter_map(|rest| rest.split('<').next()))
}

pub(super) fn write(document: Document, project: &str, all: &[Traced]) -> String {
    let mut parts = parts(document);
    // A reader of the whole wants the state of things first.
    parts.rotate_right(1);
    let kinds = Vec::from_iter(parts.iter().copied().filter_map(kind_in));
    let described = all.iter().filter(|traced| kinds.contains(&traced.record.content.kind));
    let page = Page { all, anchors: described.map(|traced| &*traced.record.id).collect() };
    let is_whole = document == Document::All;
    let main = String::from_iter(parts.iter().map(|part| page.part(*part, is_whole)));
    let link = |part: &Document| format!("<a href=\"#{part}\">{}</a>\n", part.title());
    let contents = match is_whole {
        true => format!("<nav>\n{}</nav>\n", String::from_iter(parts.iter().map(link))),
        false => String::new(),
    };
    let project = escape(project);
    let title = document.title();
    let edition = short_digest(&main);
    let style = include_str!("page.css").replace('\r', "");
    format!(
        "{START}<title>{project}: {title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n\
         <header>\n<p class=\"project\">{project}</p>\n<h1>{title}</h1>\n\
         <p class=\"edition\">Edition <code>{edition}</code>, a digest of this document’s content</p>\n\
         {contents}</header>\n<main>\n{main}</main>\n</body>\n</html>\n"
    )
}

struct Page<'a> {
    all: &'a [Traced],
    /// The requirements that this page describes, and so can link to.
    anchors: HashSet<&'a str>,
}

impl Page<'_> {
    fn part(&self, part: Document, is_whole: bool) -> String {
        let heading = if is_whole { format!("<h2>{}</h2>\n", part.title()) } else { String::new() };
        let inside: String = match kind_in(part) {
            Some(kind) => of_kind(self.all, kind).map(|traced| self.entry(traced)).collect(),
            None => tables::of(part, self.all).iter().map(|table| self.table(table)).collect(),
        };
        format!("<section id=\"{part}\">\n{heading}{}</section>\n", or_none(inside))
    }

    fn entry(&self, traced: &Traced) -> String {
        let id = &traced.record.id;
        let content = &traced.record.content;
        let links = requirement_id::KINDS
            .map(|kind| (tables::kind_name(kind), self.ids(&traced.linked(&[kind]))));
        let scope = ("Scope", content.scope.as_deref().map(text).unwrap_or_default());
        let facts = [scope].into_iter().chain(links).filter(|(_, value)| !value.is_empty());
        let facts =
            facts.map(|(name, value)| format!("<div><dt>{name}</dt><dd>{value}</dd></div>\n"));
        let blocks = [
            ("<dl>\n", String::from_iter(facts), "</dl>\n"),
            ("<div class=\"body\">\n", markdown(&content.body), "</div>\n"),
            (
                "<table class=\"criteria\">\n<thead><tr><th>No.</th><th>Acceptance criterion</th>\
                 <th>Evidence</th><th>Status</th></tr></thead>\n",
                content.criteria.iter().zip(1..).map(criterion).collect(),
                "</table>\n",
            ),
        ];
        let blocks = blocks.into_iter().filter(|(_, inside, _)| !inside.is_empty());
        let blocks =
            String::from_iter(blocks.map(|(open, inside, close)| [open, &inside, close].concat()));
        let title = text(&content.title);
        format!(
            "<article id=\"r-{id}\">\n<h3>{SUBJECT}{id}</span> {title}</h3>\n{blocks}</article>\n"
        )
    }

    fn table(&self, table: &Table<'_>) -> String {
        let row = |row: &Vec<Cell<'_>>| {
            let cells = row.iter().map(|cell| self.cell(cell));
            let cells =
                cells.map(|it| format!("<td>{}</td>", if it.is_empty() { NOTHING } else { &it }));
            format!("<tr>{}</tr>\n", String::from_iter(cells))
        };
        let head = String::from_iter(table.columns.iter().map(|name| format!("<th>{name}</th>")));
        let rows = String::from_iter(table.rows.iter().map(row));
        let width = table.columns.len();
        let rows = match rows.is_empty() {
            true => rows,
            false => format!(
                "<div class=\"wide\"><table class=\"of-{width}\">\n<thead><tr>{head}</tr></thead>\n\
                 {rows}</table></div>\n"
            ),
        };
        let note = match table.note {
            "" => String::new(),
            note => format!("<p class=\"note\">{note}</p>\n"),
        };
        format!("<h3>{}</h3>\n{note}{}", table.heading, or_none(rows))
    }

    fn cell(&self, cell: &Cell<'_>) -> String {
        match cell {
            Cell::Subject(traced) => {
                let id = &traced.record.id;
                let shown = self.linked(id, format!("{SUBJECT}{id}</span>"));
                format!("{shown} <div>{}</div>", text(&traced.record.content.title))
            }
            Cell::Ids(ids) => self.ids(ids),
            Cell::Lines(lines) => {
                lines.iter().map(|it| format!("<div>{}</div>", text(it))).collect()
            }
            Cell::Gaps(gaps) if gaps.is_empty() => badge("good", "Complete"),
            Cell::Gaps(gaps) => {
                let tone = |gap| {
                    if matches!(gap, Gap::NotMet | Gap::OpenWork) { "pending" } else { "missing" }
                };
                Vec::from_iter(gaps.iter().map(|gap| badge(tone(*gap), tables::gap_name(*gap))))
                    .join(" ")
            }
        }
    }

    fn ids(&self, ids: &[&str]) -> String {
        let mut html = String::new();
        for id in ids {
            let link = ["<a href=\"#r-", id, "\">", "</a>"];
            let [open, target, close, end] = if self.anchors.contains(id) { link } else { [""; 4] };
            html.extend([open, target, close, "<span class=\"ref\">", id, "</span>", end, " "]);
        }
        html.pop();
        html
    }

    fn linked(&self, id: &str, shown: String) -> String {
        if self.anchors.contains(id) { format!("<a href=\"#r-{id}\">{shown}</a>") } else { shown }
    }
}

fn or_none(html: String) -> String {
    if html.is_empty() { format!("<p class=\"note\">{NONE}</p>\n") } else { html }
}

fn criterion((criterion, number): (&Criterion, u32)) -> String {
    let evidence =
        criterion.evidence.as_deref().map_or_else(|| badge("missing", "No evidence"), text);
    let status = if criterion.met { badge("good", "Met") } else { badge("pending", "Not met") };
    let own = text(&criterion.text);
    format!("<tr><td>{number}</td><td>{own}</td><td>{evidence}</td><td>{status}</td></tr>\n")
}

fn badge(tone: &str, word: &str) -> String {
    format!("<span class=\"badge {tone}\">{word}</span>")
}

fn escape(text: &str) -> Cow<'_, str> {
    match text.contains(['&', '<', '>']) {
        true => text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").into(),
        false => text.into(),
    }
}

/// Plain text, with its code and line breaks.
fn text(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        html.push_str(if index == 0 { "" } else { "<br>" });
        for (piece, is_code) in plain::pieces(line) {
            let (open, close) = if is_code { ("<code>", "</code>") } else { ("", "") };
            html.extend([open, &escape(piece), close]);
        }
    }
    html
}
