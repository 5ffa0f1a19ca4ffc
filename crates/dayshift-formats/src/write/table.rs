//! CSV, as RFC 4180 and spreadsheets want it.

use std::io;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{checklist, due, moment, without_controls};
use crate::{Comment, Item};

const COLUMNS: [&str; 25] = [
    "id",
    "title",
    "status",
    "priority",
    "labels",
    "assignee",
    "due",
    "repeat",
    "parent",
    "depends_on",
    "related",
    "requirements",
    "created_by",
    "created_at",
    "updated_at",
    "finished_at",
    "done_summary",
    "checklist",
    "body",
    "comments",
    "not_before",
    "paths",
    "open_question",
    "in_review",
    "parked",
];

pub(super) fn header() -> io::Result<Vec<u8>> {
    // The byte order mark makes Excel read UTF-8.
    Ok(["\u{feff}".as_bytes(), &record(COLUMNS)?].concat())
}

pub(super) fn row(item: &Item, zone: &TimeZone) -> io::Result<Vec<u8>> {
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    let comment =
        |one: &Comment| json!({"at": moment(one.at, zone), "author": one.author, "text": one.text});
    let comments: Vec<Value> = item.comments.iter().map(comment).collect();
    let cells = [
        item.key.clone(),
        item.title.clone(),
        item.status.to_string(),
        item.priority.to_string(),
        list(&item.labels),
        text(&item.assignee),
        due(item, zone),
        text(&item.repeat),
        text(&item.parent),
        list(&item.depends_on),
        list(&item.related),
        list(&item.requirements),
        text(&item.created_by),
        moment(item.created_at, zone),
        moment(item.updated_at, zone),
        moment(item.finished_at, zone),
        text(&item.summary),
        checklist(&item.checklist),
        item.body.clone(),
        if comments.is_empty() { String::new() } else { json!(comments).to_string() },
        moment(item.not_before, zone),
        list(&item.paths),
        item.question.as_ref().map(|question| json!(question).to_string()).unwrap_or_default(),
        if item.in_review { "yes" } else { "" }.to_owned(),
        text(&item.parked),
    ];
    record(cells.map(|cell| defused(&cell)))
}

/// Every cell gets quotes, since some spreadsheets split at semicolons and tabs too.
fn record(cells: [impl AsRef<[u8]>; COLUMNS.len()]) -> io::Result<Vec<u8>> {
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Entries with commas between them, or as JSON if that would not read back.
fn list(entries: &[String]) -> String {
    let needs_json = entries.iter().any(|entry| entry.contains([',', ';', '|', '[']));
    if needs_json { json!(entries).to_string() } else { entries.join(", ") }
}

/// Whether a spreadsheet would run `text`, or would once the apostrophes before it were gone.
pub(crate) fn is_formula(text: &str) -> bool {
    let is_skipped = |sign: char| sign == '\'' || sign.is_whitespace() || sign.is_control();
    text.trim_start_matches(is_skipped).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// A cell that neither a spreadsheet nor a terminal would run.
fn defused(text: &str) -> String {
    let text = without_controls(text);
    if is_formula(&text) { format!("'{text}") } else { text }
}
