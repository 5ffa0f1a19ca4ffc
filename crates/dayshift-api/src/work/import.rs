//! What an import brought, and taking it back. The import itself carries a file, and is no operation.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Page;
use crate::{Effect, ImportId, Moment, Operation, Role, Spec};

/// Each reason keeps so many of its places, whatever the others have.
const LEAST_PLACES: usize = 10;
/// The most places that all reasons together keep beyond those.
const MAX_PLACES: usize = 20_000;
/// The most distinct reasons or field names that are told apart.
const MAX_KINDS: usize = 200;

/// What an import did, or would do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Imported {
    /// What takes it back. A dry run, a restore and an import that added nothing have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<ImportId>,
    /// The format that was read: `dayshift` for an export.
    pub format: String,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// The workspaces that the TODOs are in.
    pub workspaces: Vec<String>,
    /// How many TODOs were added.
    pub imported: u64,
    /// How many were here before.
    pub already_here: u64,
    /// How many of those added are open or claimed.
    pub open: u64,
    /// How many are done.
    pub done: u64,
    /// How many are cancelled.
    pub cancelled: u64,
    /// How many links to a parent were added.
    pub subtasks: u64,
    /// How many dependencies were added.
    pub dependencies: u64,
    /// How many links were added that do not block.
    pub related: u64,
    /// How many comments were added.
    pub comments: u64,
    /// How many requirements were added.
    pub requirements: u64,
    /// What was left out or assumed.
    #[serde(flatten)]
    pub report: ImportReport,
    /// How many of the file's TODOs, new or not, an agent can be given now.
    pub ready: u64,
}

/// What an import left out or assumed. Its size is bounded, whatever the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportReport {
    /// Items, links and values that were not taken.
    pub left_out: Vec<ImportNote>,
    /// Fields or columns that held something for which a TODO has no place.
    pub unused_fields: BTreeSet<String>,
    /// Choices that were made on the way.
    #[serde(rename = "warnings")]
    pub assumed: Vec<ImportNote>,
}

/// One thing that happened, however often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ImportNote {
    /// What happened, and why.
    pub reason: String,
    /// How often.
    pub count: usize,
    /// Where. Past 20,000 in all, a reason names only its first ten.
    pub examples: Vec<String>,
}

impl ImportReport {
    /// Records that `what` was not taken.
    pub fn leave_out(&mut self, reason: &str, what: &str) {
        ImportNote::add(&mut self.left_out, reason, what);
    }

    /// Records a choice that was made for `what`.
    pub fn assume(&mut self, reason: &str, what: &str) {
        ImportNote::add(&mut self.assumed, reason, what);
    }

    /// Records that a TODO has no place for what `field` held.
    pub fn unused(&mut self, field: &str) {
        if self.unused_fields.len() < MAX_KINDS && !self.unused_fields.contains(field) {
            self.unused_fields.insert(field.chars().take(100).collect());
        }
    }
}

impl ImportNote {
    /// Counts `what` among `notes`, under its `reason`.
    pub fn add(notes: &mut Vec<Self>, reason: &str, what: &str) {
        let find = |reason: &str| notes.iter().position(|note| note.reason == reason);
        let has_room = notes.len() < MAX_KINDS || find(reason).is_some();
        let reason = if has_room { reason } else { "Others" };
        let index = find(reason).unwrap_or_else(|| {
            notes.push(Self { reason: reason.to_owned(), count: 0, examples: Vec::new() });
            notes.len() - 1
        });
        let places: usize = notes.iter().map(|note| note.examples.len()).sum();
        let note = &mut notes[index];
        note.count += 1;
        if note.examples.len() < LEAST_PLACES || places < MAX_PLACES {
            note.examples.push(what.chars().take(200).collect());
        }
    }
}

/// The imports into this workspace, latest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceImports {
    /// Default 20.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceImports {
    type Output = Page<ImportRow>;
    const SPEC: Spec = Spec::command("workspace_imports").examples(&["{}"]);
}

/// One import.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ImportRow {
    /// Such as I-3.
    pub id: ImportId,
    /// The name of its file or folder, or else its format.
    pub name: String,
    /// When it was made.
    pub at: Moment,
    /// Who made it.
    pub by: String,
    /// How many TODOs it added.
    pub todos: u64,
    /// How many requirements it added.
    pub requirements: u64,
    /// How many links it added.
    pub links: u64,
    /// Whether it has been taken back.
    pub undone: bool,
}

/// Takes an import back, but for what has changed since.
///
/// Its TODOs and requirements are deleted, and the links that it gave to earlier TODOs are removed. One
/// stays if anyone has changed, claimed or commented on it, or linked to it. Importing the file again
/// brings the others anew.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceUndoImport {
    /// Such as I-3, or the name of its file; default: the latest.
    pub import: Option<String>,
    /// Say what would change, and change nothing.
    pub dry_run: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceUndoImport {
    type Output = UndoneImport;
    const SPEC: Spec = Spec::command("workspace_undo_import")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["import"])
        .examples(&[r#"{"import":"I-1"}"#]);
}

/// What was taken back, or would be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UndoneImport {
    /// The import, as it was before.
    pub import: ImportRow,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// How many TODOs were deleted.
    pub todos: u64,
    /// How many requirements were deleted.
    pub requirements: u64,
    /// How many links were taken from TODOs that stay.
    pub links: u64,
    /// What stays, and why.
    pub kept: Vec<ImportNote>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_names_every_place_until_it_is_full_and_still_counts_everything() {
        let mut report = ImportReport::default();
        for number in 0..1000 {
            report.leave_out("Same", "here");
            report.leave_out(&number.to_string(), "there");
            report.unused(&number.to_string());
        }
        assert_eq!((report.left_out.len(), report.unused_fields.len()), (201, 200));
        assert_eq!((report.left_out[0].count, report.left_out[0].examples.len()), (1000, 1000));
        assert_eq!(report.left_out.iter().map(|note| note.count).sum::<usize>(), 2000);
        for reason in ["Many", "Late"] {
            (0..30_000).for_each(|_| report.assume(reason, "here"));
        }
        let sizes = report.assumed.iter().map(|note| (note.count, note.examples.len()));
        assert_eq!(Vec::from_iter(sizes), [(30_000, 20_000), (30_000, 10)]);
    }
}
