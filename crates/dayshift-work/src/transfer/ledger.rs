//! The list of a workspace's imports.
//!
//! It is kept in the events alone. An import holds the workspace's lock, so all that it did lies
//! between two events, of which the last is its own `import.made`.

use dayshift_api::work::{EventKind, ImportRow, Imported, Page, WorkspaceImports};
use dayshift_api::{Code, Error, ImportId, Result};
use dayshift_store::params;
use dayshift_time::text::quoted;

use crate::call::{Call, Run};
use crate::transaction::event::{COLUMNS, Stored};
use crate::transaction::{Work, page};

/// The kind of number that `Work::take_numbers` gives imports.
const NUMBER: &str = "import";

/// How many of the latest imports can be found by their file's name.
const FOUND_BY_NAME: usize = 500;

/// An import, and where its events are.
pub(super) struct Entry {
    pub(super) row: ImportRow,
    /// The last event before it.
    pub(super) start: i64,
    /// Its own last event.
    pub(super) end: i64,
}

/// Records that all since the event `start` was one import, of the file `name`.
pub(super) fn record(
    work: &mut Work<'_>,
    start: i64,
    name: Option<&str>,
    imported: &Imported,
) -> Result<ImportId> {
    let id = ImportId::new(work.take_numbers(NUMBER, 1)?);
    let made = EventKind::ImportMade {
        after: Some(start.to_string()),
        todos: Some(imported.imported),
        requirements: Some(imported.requirements),
        links: Some(imported.subtasks + imported.dependencies + imported.related),
    };
    work.emit(made, id, &title(name.unwrap_or(&imported.format)));
    Ok(id)
}

/// A file's name, as an event can hold it.
fn title(name: &str) -> String {
    page::shortened(&name.replace(char::is_control, " "), 200)
}

impl Run for WorkspaceImports {
    fn run(self, call: &mut Call<'_>) -> Result<Page<ImportRow>> {
        let limit = page::size(self.limit, 20);
        let before = page::number(self.cursor.as_deref(), "cursor")?;
        let found = call.read(self.workspace.as_deref(), |work, _| {
            let total = work.last_number(NUMBER)?;
            let last = if before == 0 { total } else { total.min(before - 1) };
            let entries = latest(work, last, limit + 1)?;
            let rows = entries.into_iter().map(|entry| (entry.row.id.number(), entry.row));
            Ok(page::of(rows, limit, total.unsigned_abs()))
        })?;
        Ok(found.unwrap_or_default())
    }
}

/// The import that `wanted` names by its id or its file, or else the latest. It is not yet undone.
pub(super) fn find(work: &Work<'_>, wanted: Option<&str>) -> Result<Entry> {
    let last = work.last_number(NUMBER)?;
    let found = match wanted {
        None => latest(work, last, 1)?.pop(),
        Some(text) if let Ok(id) = text.parse::<ImportId>() => latest(work, id.number(), 1)?.pop(),
        Some(name) => {
            let name = title(name);
            latest(work, last, FOUND_BY_NAME)?.into_iter().find(|entry| entry.row.name == name)
        }
    };
    let entry = found.ok_or_else(|| not_found(wanted))?;
    if entry.row.undone {
        // Going on to the one before would let a command that is sent twice take back two.
        let message =
            format!("{} ({}) was already taken back", entry.row.id, quoted(&entry.row.name));
        return Err(Error::invalid("import", message)
            .with_hint("To take back another, give its id. workspace_imports lists them"));
    }
    Ok(entry)
}

pub(super) fn not_found(wanted: Option<&str>) -> Error {
    match wanted {
        Some(text) => ImportId::not_found(text, "import"),
        None => Error::new(Code::NotFound, "There is no import to take back in this workspace"),
    }
}

/// Up to `count` imports, from the number `last` backwards.
fn latest(work: &Work<'_>, last: i64, count: usize) -> Result<Vec<Entry>> {
    let ids = (1..=last).rev().take(count).map(|number| format!("'{}'", ImportId::new(number)));
    let ids = Vec::from_iter(ids);
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT {COLUMNS} FROM events /*sqlite INDEXED BY events_by_subject*/
         WHERE subject IN ({}) AND workspace = ?1",
        ids.join(",")
    );
    let mut events: Vec<Stored> = work.tx.all(&sql, &params![work.id()])?;
    events.sort_by_key(|event| event.number);
    let mut entries: Vec<Entry> = Vec::new();
    for event in events {
        // A requirement may have such an id too, but has other events.
        let Ok(id) = event.subject.parse() else { continue };
        match EventKind::from_parts(&event.kind, &event.details) {
            EventKind::ImportMade { after, todos, requirements, links } => entries.push(Entry {
                start: after.and_then(|after| after.parse().ok()).unwrap_or(event.number),
                end: event.number,
                row: ImportRow {
                    id,
                    name: event.title,
                    at: work.moment(event.at),
                    by: event.actor,
                    todos: todos.unwrap_or(0),
                    requirements: requirements.unwrap_or(0),
                    links: links.unwrap_or(0),
                    undone: false,
                },
            }),
            EventKind::ImportUndone => {
                entries.iter_mut().for_each(|entry| entry.row.undone |= entry.row.id == id);
            }
            _ => {}
        }
    }
    entries.reverse();
    Ok(entries)
}
