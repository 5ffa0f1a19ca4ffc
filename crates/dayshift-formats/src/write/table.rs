//! CSV, as RFC 4180 and spreadsheets want it.

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{checklist, due, moment};
use crate::{Comment, Item};

/// The byte-order mark makes Excel read UTF-8.
pub(super) fn header() -> String {
    "\u{feff}id,title,status,priority,labels,assignee,due,repeat,parent,depends_on,related,\
     requirements,created_by,created_at,updated_at,finished_at,done_summary,checklist,body,comments\r\n"
        .to_owned()
}

pub(super) fn row(item: &Item, zone: &TimeZone) -> String {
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
    ];
    cells.map(cell).join(",") + "\r\n"
}

/// Entries with commas between them, or as JSON if that would not read back.
fn list(entries: &[String]) -> String {
    match entries.iter().any(|entry| entry.contains([',', ';', '|', '['])) {
        true => json!(entries).to_string(),
        false => entries.join(", "),
    }
}

/// Whether a spreadsheet would run `text`, or would once the apostrophes before it were gone.
pub(crate) fn is_formula(text: &str) -> bool {
    let is_skipped = |sign: char| sign == '\'' || sign.is_whitespace() || sign.is_control();
    text.trim_start_matches(is_skipped).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Semicolons and tabs get quotes too, since some spreadsheets split at them.
fn cell(text: String) -> String {
    let text = if is_formula(&text) { format!("'{text}") } else { text };
    match text.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}
