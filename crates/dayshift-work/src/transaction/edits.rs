//! Changes to long values, such as a body, stored as differences.
//!
//! Such a change has its `from` and `to` cut short, which is all that most readers want, and an
//! [`Edit`] from which both can be made whole. An edit starts where an earlier one ended if it can,
//! so each text is stored once. Events never change, so those that it builds on stay as they are.

use std::time::{Duration, Instant};

use ::similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use dayshift_api::work::event_type::{REQUIREMENT_UPDATED, TODO_UPDATED};
use dayshift_api::{Code, Error, Result};
use dayshift_store::{Json, number_list, params};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Work;
use super::event::{Stored, abridge};
use super::page::json_size;
use crate::digest::sha256;

/// The key of an [`Edit`], beside `from` and `to`.
const EDIT: &str = "edit";

const LONG_FIELDS: [&str; 3] = ["body", "checklist", "acceptance_criteria"];

/// A smaller change is stored as it is.
const MIN_BYTES: usize = 1000;

/// Far more than any field may hold.
const MAX_BYTES: usize = 16 << 20;

/// The most edits that build on each other, which bounds the cost of reading one.
const MAX_CHAIN: usize = 32;

/// How many of an item's latest events are searched for an edit to build on.
const LOOK_BACK: usize = 500;

/// The workspace is locked meanwhile. Past this, the difference is merely larger than it could be.
const MAX_DIFF_TIME: Duration = Duration::from_millis(50);

/// How one value became another. Both are taken as their JSON text.
#[derive(Serialize, Deserialize)]
struct Edit {
    /// The digest of the new text.
    digest: String,
    #[serde(flatten)]
    old: Old,
    /// The new text.
    pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Old {
    Text(String),
    /// What the edits of these events come to, the first of which has its text.
    After(Vec<i64>),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// From one byte of the old text to another.
    Kept(usize, usize),
    New(String),
}

/// Replaces the long changes of an event that is about to be stored.
pub(super) fn pack(work: &Work<'_>, event: &mut Stored) -> Result<()> {
    if ![TODO_UPDATED, REQUIREMENT_UPDATED].contains(&event.kind.as_str()) {
        return Ok(());
    }
    for field in LONG_FIELDS {
        let change = event.details.get_mut(field);
        let Some(change) = change.filter(|change| json_size(change) >= MIN_BYTES) else { continue };
        let from = change["from"].to_string();
        let to = change["to"].to_string();
        let pieces = difference(&from, &to);
        let old = chain_to(work, &event.subject, field, &from)?.map_or(Old::Text(from), Old::After);
        abridge(change);
        change[EDIT] = json!(Edit { digest: digest(&to), old, pieces });
    }
    Ok(())
}

/// Makes an event's long changes whole again.
pub(super) fn unpack(work: &Work<'_>, event: &mut Stored) -> Result<()> {
    for field in LONG_FIELDS {
        let Some(edit) = edit_in(&event.details, field) else { continue };
        let mut edits = match &edit.old {
            Old::Text(_) => Vec::new(),
            Old::After(numbers) => load(work, numbers, field)?,
        };
        edits.push(edit);
        event.details[field] = replay(&edits).ok_or_else(|| {
            let message = format!("The database is damaged: event {} is not whole", event.number);
            Error::new(Code::Unavailable, message).with_hint("Restore a backup")
        })?;
    }
    Ok(())
}

/// Leaves only how each long value starts.
pub(super) fn strip(details: &mut Map<String, Value>) {
    for field in LONG_FIELDS {
        if let Some(Value::Object(change)) = details.get_mut(field) {
            change.shift_remove(EDIT);
        }
    }
}

fn edit_in(details: &Map<String, Value>, field: &str) -> Option<Edit> {
    Edit::deserialize(details.get(field)?.get(EDIT)?).ok()
}

fn digest(text: &str) -> String {
    sha256(text, 16)
}

/// The events whose edits come to `text`, if there are some and another may follow them.
fn chain_to(work: &Work<'_>, subject: &str, field: &str, text: &str) -> Result<Option<Vec<i64>>> {
    let digest = digest(text);
    let sql = format!(
        "SELECT number, details FROM (
             SELECT number, details FROM events /*sqlite INDEXED BY events_by_subject*/
             WHERE subject = ?2 AND workspace = ?1 ORDER BY number DESC LIMIT {LOOK_BACK}
         ) AS latest WHERE details LIKE ?3 ORDER BY number DESC LIMIT 1"
    );
    let pattern = format!(r#"%"digest":"{digest}"%"#);
    let found = work.tx.first(&sql, &params![work.id(), subject, pattern])?;
    let Some((number, Json(details))) = found else { return Ok(None) };
    let Some(edit) = edit_in(&details, field).filter(|edit| edit.digest == digest) else {
        return Ok(None);
    };
    let mut chain = match edit.old {
        Old::Text(_) => Vec::new(),
        Old::After(numbers) => numbers,
    };
    chain.push(number);
    Ok((chain.len() < MAX_CHAIN).then_some(chain))
}

fn load(work: &Work<'_>, numbers: &[i64], field: &str) -> Result<Vec<Edit>> {
    let sql = format!(
        "SELECT details FROM events WHERE workspace = ?1 AND number IN ({}) ORDER BY number",
        number_list(numbers)
    );
    let events: Vec<Json<Map<String, Value>>> = work.tx.all(&sql, &params![work.id()])?;
    Ok(events.iter().filter_map(|Json(details)| edit_in(details, field)).collect())
}

/// The last edit as a change, unless one before it is missing or damaged.
fn replay(edits: &[Edit]) -> Option<Value> {
    let Old::Text(first) = &edits.first()?.old else { return None };
    let mut from = String::new();
    let mut to = first.clone();
    for edit in edits {
        from = to;
        to = apply(&from, &edit.pieces).filter(|text| digest(text) == edit.digest)?;
    }
    let from: Value = serde_json::from_str(&from).ok()?;
    let to: Value = serde_json::from_str(&to).ok()?;
    Some(json!({"from": from, "to": to}))
}

fn apply(old: &str, pieces: &[Piece]) -> Option<String> {
    let mut new = String::new();
    for piece in pieces {
        new += match piece {
            Piece::Kept(start, end) => old.get(*start..*end)?,
            Piece::New(text) => text,
        };
        // An imported export may hold anything.
        if new.len() > MAX_BYTES {
            return None;
        }
    }
    Some(new)
}

/// Compares clauses and lines. In JSON a line ends with a backslash and a letter.
fn difference(old: &str, new: &str) -> Vec<Piece> {
    const ENDS: [char; 5] = ['\\', '.', ',', '。', '，'];
    /// Naming less than this takes more room than repeating it.
    const MIN_KEPT_BYTES: usize = 24;

    let old_parts = Vec::from_iter(old.split_inclusive(ENDS));
    let new_parts = Vec::from_iter(new.split_inclusive(ENDS));
    let deadline = Some(Instant::now() + MAX_DIFF_TIME);
    let mut pieces = Vec::new();
    let mut end = 0;
    for step in capture_diff_slices_deadline(Algorithm::Myers, &old_parts, &new_parts, deadline) {
        let start = end;
        end += old_parts[step.old_range()].iter().map(|part| part.len()).sum::<usize>();
        if step.tag() == DiffTag::Equal && end - start >= MIN_KEPT_BYTES {
            pieces.push(Piece::Kept(start, end));
            continue;
        }
        let text = new_parts[step.new_range()].concat();
        match pieces.last_mut() {
            Some(Piece::New(last)) => last.push_str(&text),
            _ => pieces.push(Piece::New(text)),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_difference_gives_the_new_text(
            parts in prop::collection::vec((r"[ab語.,\\]{0,9}|x{30}\.", 0..3), 0..40),
        ) {
            let without = |kind| String::from_iter(
                parts.iter().filter(|part| part.1 != kind).map(|part| part.0.as_str())
            );
            let old = without(0);
            let new = without(1);
            prop_assert_eq!(apply(&old, &difference(&old, &new)), Some(new));
        }
    }
}
