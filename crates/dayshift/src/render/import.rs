//! Imports, and their undoing.

use dayshift_api::work::{ImportNote, ImportRow, Page, UndoneImport};
use dayshift_views::import::{Account, contents};
use dayshift_views::terse::moment;
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paged};

/// How many of a note's places a line shows.
const MAX_PLACES: usize = 10;

pub(crate) fn account(account: &Account) -> String {
    let mut text = account.headline.clone();
    for (name, count) in &account.counts {
        text += &format!("\n  {name:<13} {count}");
    }
    for (heading, notes) in &account.sections {
        let lines = Vec::from_iter(notes.iter().map(note));
        text += &format!("\n\n{heading}:\n  {}", lines.join("\n  "));
    }
    if let Some(ending) = &account.ending {
        let gap = if account.sections.is_empty() { "\n" } else { "\n\n" };
        text += &format!("{gap}{ending}");
    }
    text
}

fn note(ImportNote { reason, count, examples }: &ImportNote) -> String {
    let shown = &examples[..examples.len().min(MAX_PLACES)];
    let more = if *count > shown.len() { "; … (--json names more)" } else { "" };
    format!("{reason} ({count}): {}{more}", shown.join("; "))
}

pub(super) fn undone(result: &Value) -> Option<String> {
    let undone = UndoneImport::deserialize(result).ok()?;
    Some(account(&Account::of_undoing(&undone)))
}

pub(super) fn list(result: &Value) -> Option<String> {
    let page = Page::<ImportRow>::deserialize(result).ok()?;
    let row = |import: &ImportRow| {
        let undone = if import.undone { ", taken back" } else { "" };
        let added = format!("{}{undone}", contents(import));
        vec![
            import.id.to_string(),
            moment(import.at),
            import.by.clone(),
            added,
            import.name.clone(),
        ]
    };
    let rows = headed("ID WHEN BY ADDED FROM", page.items.iter().map(row));
    Some(paged(&page, rows, "No imports yet"))
}
