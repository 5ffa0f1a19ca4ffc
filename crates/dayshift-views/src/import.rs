//! What to import, and what an import or its undoing did, in words.

use dayshift_api::work::{ImportNote, ImportRow, Imported, UndoneImport, WorkspaceImports};
use dayshift_api::{Client, Error, Result, requirement};
pub use dayshift_time::phrase::DateOrder;

use crate::label::counted_plainly;
use crate::{Listing, RowRange, Scope};

/// A file or folder on this machine to import, and how to read it.
#[derive(Clone, Debug, Default)]
pub struct FileImport {
    /// As the person typed it.
    pub path: String,
    /// The name under which its ids are remembered.
    pub source: Option<String>,
    /// How `03/04/2027` is read.
    pub date_order: Option<DateOrder>,
    /// Pairs of a field and the column that holds it. See [`columns`].
    pub columns: Vec<(String, String)>,
    /// A label such as `windows-1252`.
    pub encoding: Option<String>,
    /// Whether only to tell what would happen.
    pub dry_run: bool,
}

/// The pairs in a text such as `title=Job; due=When`.
pub fn columns(text: &str) -> Result<Vec<(String, String)>> {
    let pair = |text: &str| match text.split_once('=') {
        Some((field, column)) => Ok((field.trim().to_owned(), column.trim().to_owned())),
        None => Err(Error::invalid("column", "Write each column as a field, =, and its name")
            .with_hint("Such as title=Job; due=When")),
    };
    text.split(';').filter(|text| !text.trim().is_empty()).map(pair).collect()
}

/// An account of an import or its undoing, in the order in which it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// What happened, in a sentence with no full stop.
    pub headline: String,
    /// The counts that are not zero, each after its name.
    pub counts: Vec<(&'static str, u64)>,
    /// The lists of notes that are not empty, each after its heading.
    pub sections: Vec<(&'static str, Vec<ImportNote>)>,
    /// How many TODOs are ready, if there are any.
    pub ending: Option<String>,
}

impl Account {
    /// Of an import.
    pub fn of(imported: &Imported) -> Self {
        let verb = if imported.dry_run { "Would import" } else { "Imported" };
        let todos = imported.imported + imported.already_here;
        let brought = things(imported.imported, imported.requirements);
        let mut headline = format!("{verb} {brought} from {}", imported.format);
        if !imported.workspaces.is_empty() {
            headline += &format!(" into {}", imported.workspaces.join(", "));
        }
        let counts = [
            ("open", imported.open),
            ("done", imported.done),
            ("cancelled", imported.cancelled),
            ("subtasks", imported.subtasks),
            ("dependencies", imported.dependencies),
            ("related", imported.related),
            ("comments", imported.comments),
            ("already here", imported.already_here),
        ];
        let report = &imported.report;
        let mut left_out = report.left_out.clone();
        if !report.unused_fields.is_empty() {
            left_out.push(ImportNote {
                reason: "Fields that a TODO has no place for".to_owned(),
                count: report.unused_fields.len(),
                examples: report.unused_fields.iter().map(|name| format!("{name:?}")).collect(),
            });
        }
        let sections = [("Left out", left_out), ("Assumed", report.assumed.clone())];
        let verb = match imported.ready {
            _ if imported.dry_run => "would be",
            1 => "is",
            _ => "are",
        };
        let ready = counted_plainly(imported.ready, "TODO");
        Self {
            headline,
            counts: counts.into_iter().filter(|(_, count)| *count > 0).collect(),
            sections: sections.into_iter().filter(|(_, notes)| !notes.is_empty()).collect(),
            ending: (todos > 0).then(|| format!("{ready} {verb} ready")),
        }
    }

    /// Of reading requirements documents back.
    pub fn of_documents(imported: &requirement::Imported, dry_run: bool) -> Self {
        let added = counted_plainly(imported.created.len() as u64, "requirement");
        let changed = imported.updated.len();
        let headline = if dry_run {
            format!("Would add {added}, and change {changed}")
        } else {
            format!("Added {added}, and changed {changed}")
        };
        let counts = [("unchanged", imported.unchanged), ("links", imported.links_added)];
        let mut left_out = Vec::new();
        for id in &imported.outdated {
            ImportNote::add(&mut left_out, "Changed here since the document was made", id.as_str());
        }
        for place in &imported.left_out {
            ImportNote::add(&mut left_out, "Not taken", place);
        }
        Self {
            headline,
            counts: counts.into_iter().filter(|(_, count)| *count > 0).collect(),
            sections: Vec::from_iter((!left_out.is_empty()).then_some(("Left out", left_out))),
            ending: None,
        }
    }

    /// Of an import that was taken back.
    pub fn of_undoing(undone: &UndoneImport) -> Self {
        let verb = if undone.dry_run { "Would take back" } else { "Took back" };
        let ImportRow { id, name, .. } = &undone.import;
        let taken = things(undone.todos, undone.requirements);
        let kept = (!undone.kept.is_empty()).then(|| ("Kept", undone.kept.clone()));
        Self {
            headline: format!("{verb} {taken} from {id} ({name})"),
            counts: Vec::from_iter((undone.links > 0).then_some(("links removed", undone.links))),
            sections: Vec::from_iter(kept),
            ending: None,
        }
    }
}

/// The workspace's imports, newest first.
pub fn past(client: &dyn Client, scope: &Scope, range: &RowRange) -> Result<Listing<ImportRow>> {
    let page = |limit, cursor| {
        client.run(&WorkspaceImports { limit, cursor, workspace: scope.argument() })
    };
    Listing::load(range, page, |row| row)
}

/// What an import added, such as `12 TODOs and 3 requirements`.
pub fn contents(import: &ImportRow) -> String {
    match import.todos + import.requirements {
        0 => counted_plainly(import.links, "link"),
        _ => things(import.todos, import.requirements),
    }
}

fn things(todos: u64, requirements: u64) -> String {
    let todos_said = counted_plainly(todos, "TODO");
    let requirements_said = counted_plainly(requirements, "requirement");
    match (todos, requirements) {
        (_, 0) => todos_said,
        (0, _) => requirements_said,
        _ => format!("{todos_said} and {requirements_said}"),
    }
}
