//! Reading an export back.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use dayshift_api::{Code, Error, Result, encoding};
use dayshift_store::{SCHEMA_VERSION, Target, Tx, params};
use serde_json::Value;

use super::export::{MARK, VERSION};
use super::tables::{CATALOG_TABLES, EXPORTED, NO_LONGER_EXPORTED, Object, REBUILDS, Table};
use super::{Imported, unreadable};
use crate::call::Call;
use crate::todo::bulk;
use crate::todo::lane::Lane;
use crate::workspace::Workspace;

const MAX_LINE_BYTES: u64 = 16 << 20;
const ROWS_AT_ONCE: usize = 200;
/// Above this, a workspace's keys in the word index would overflow.
const MAX_WORKSPACE_ID: i64 = 1 << 24;

/// The rows of an export. It ends well only at a last line that counts them rightly.
pub(super) struct ExportReader<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    number: u64,
    bytes: u64,
    rows: u64,
}

impl<'a> ExportReader<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Result<Self> {
        // Windows PowerShell turns what is redirected into UTF-16.
        let text = encoding::reader(input);
        let mut lines =
            Self { input: BufReader::new(Box::new(text)), number: 0, bytes: 0, rows: 0 };
        let header = Value::from(lines.object()?);
        match (header[MARK].as_i64(), header["schema"].as_i64()) {
            (Some(1..=VERSION), Some(1..=SCHEMA_VERSION)) => Ok(lines),
            (Some(1..), Some(1..)) => {
                Err(Error::new(Code::InvalidArgument, "A newer Dayshift wrote this export")
                    .with_hint("Upgrade Dayshift"))
            }
            _ => Err(lines.fault("its versions are not whole numbers")),
        }
    }

    /// The next row, and its table's place in [`EXPORTED`].
    fn row(&mut self) -> Result<Option<(usize, Object)>> {
        let mut row = loop {
            let row = self.object()?.ok_or_else(|| self.fault("the file is cut short there"))?;
            if row.get("table").is_none_or(|table| table != NO_LONGER_EXPORTED) {
                break row;
            }
            self.rows += 1;
        };
        let Some(table) = row.swap_remove("table") else {
            if row.get("rows") != Some(&self.rows.into()) {
                return Err(
                    self.fault(&format!("it does not count the {} rows above it", self.rows))
                );
            }
            return match self.object()? {
                Some(_) => Err(self.fault("it comes after the end")),
                None => Ok(None),
            };
        };
        self.rows += 1;
        let place = EXPORTED.iter().position(|name| table == *name);
        Ok(Some((place.ok_or_else(|| self.fault("its table is unknown"))?, row)))
    }

    fn object(&mut self) -> Result<Option<Object>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            let read = (&mut self.input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            match read.map_err(|error| unreadable(&error))? as u64 {
                0 => return Ok(None),
                read => (self.number, self.bytes) = (self.number + 1, self.bytes + read),
            }
        }
        serde_json::from_slice(&line).map(Some).map_err(|error| {
            if error.is_eof() {
                self.fault("it is cut short, or longer than 16 MB")
            } else {
                self.fault("it is not a JSON object")
            }
        })
    }

    fn fault(&self, why: &str) -> Error {
        damaged(&format!("at line {}: {why}", self.number))
    }
}

fn damaged(how: &str) -> Error {
    Error::new(Code::InvalidArgument, format!("The export is damaged {how}"))
        .with_hint("Nothing was changed. Use another copy, or export it again")
}

/// Restores an export into an empty store. `progress` is told the bytes read.
pub(super) fn run(
    call: &Call<'_>,
    mut lines: ExportReader,
    dry_run: bool,
    progress: &mut dyn FnMut(u64),
) -> Result<Imported> {
    let service = call.service;
    let (tx, ()) = service.database.write_locked(|tx| tx.refuse_during_long_write(None))?;
    tx.lock_catalog()?;
    let mut imported = Imported { format: "dayshift".to_owned(), dry_run, ..Imported::default() };
    if tx.one("SELECT EXISTS (SELECT 1 FROM workspaces)", &[])? {
        // Reading on must not keep others from writing.
        drop(tx);
        let contents = Contents::read(&mut lines)?;
        let (is_restored, ready) = match service.database.read()? {
            Some(tx) => (contents.are_in(&tx)?, count_ready(&tx)?),
            None => (false, 0),
        };
        if !is_restored {
            let message =
                "An export is restored only into an empty store, and this one holds other work";
            return Err(Error::new(Code::InvalidArgument, message).with_hint(
                "To replace it, stop what uses it and move its files away, or use a new \
                 PostgreSQL database. To add one workspace's TODOs to this one, export them with --format csv",
            ));
        }
        return Ok(Imported { already_here: contents.todos, ready, ..imported });
    }
    tx.allow_long_work()?;
    let tables =
        EXPORTED.iter().map(|name| Table::describe(&tx, name)).collect::<Result<Vec<_>>>()?;
    let mut current = 0;
    let mut rows = Vec::new();
    let mut restored = None;
    loop {
        let next = lines.row()?;
        if rows.len() == ROWS_AT_ONCE || next.as_ref().is_none_or(|(table, _)| *table != current) {
            let refused = |error| with_location(error, &format!("above line {}", lines.number));
            tables[current].insert(&tx, std::mem::take(&mut rows)).map_err(refused)?;
            progress(lines.bytes);
        }
        let Some((table, row)) = next else { break };
        current = table;
        match (table < CATALOG_TABLES, &restored) {
            (true, Some(_)) => return Err(lines.fault("its table belongs further up")),
            (false, None) => restored = Some(let_others_in(&tx, call, dry_run)?),
            _ => {}
        }
        tally(&mut imported, tables[table].name, &row);
        rows.push(tables[table].values(row).map_err(|why| lines.fault(&why))?);
    }
    tx.refresh_statistics()?;
    let restored = restored.map_or_else(|| workspaces(&tx, call), Ok)?;
    for workspace in restored {
        let rebuilt = REBUILDS.iter().try_for_each(|rebuild| rebuild(&tx, workspace.id));
        rebuilt.and_then(|()| tx.flush()).map_err(|error| with_location(error, "in a value"))?;
        imported.ready += bulk::ready(&tx, workspace.id)?.len() as u64;
        imported.workspaces.push(workspace.name);
    }
    if !dry_run {
        tables.iter().try_for_each(|table| table.resume_numbering(&tx))?;
        tx.commit()?;
    }
    Ok(imported)
}

fn count_ready(tx: &Tx) -> Result<u64> {
    let sql = format!("SELECT COUNT(*) FROM todos WHERE {}", Lane::condition(Lane::READY));
    Ok(tx.one::<i64>(&sql, &[])?.unsigned_abs())
}

/// Lays on the export what the database would not take or could not read back.
fn with_location(error: Error, place: &str) -> Error {
    match (error.code, error.message.strip_prefix("The database is damaged: a value")) {
        (Code::InternalError, _) => damaged(&format!("{place}: {}", error.message)),
        (_, Some(how)) => damaged(&format!("{place}: it{how}")),
        _ => error,
    }
}

fn tally(imported: &mut Imported, table: &str, row: &Object) {
    let text = |name| row.get(name).and_then(Value::as_str);
    match table {
        "todos" => {
            imported.imported += 1;
            imported.subtasks += u64::from(row.get("parent").is_some_and(Value::is_number));
            match text("lane") {
                Some("deleted") => {}
                Some("done") => imported.done += 1,
                Some("cancelled") => imported.cancelled += 1,
                _ => imported.open += 1,
            }
        }
        "todo_links" if text("kind") == Some("depends_on") => imported.dependencies += 1,
        "todo_links" => imported.related += 1,
        "requirements" => imported.requirements += 1,
        "todo_comments" => imported.comments += 1,
        _ => {}
    }
}

/// Gives the restored workspaces, which are stored by now. Others can then make and use their own.
fn let_others_in(tx: &Tx, call: &Call<'_>, dry_run: bool) -> Result<Vec<Workspace>> {
    let restored = workspaces(tx, call)?;
    // A dry run is undone, which costs nothing if it is one transaction.
    if !dry_run {
        let target = |workspace: &Workspace| Target { workspace: workspace.id, is_new: true };
        tx.become_long(&Vec::from_iter(restored.iter().map(target)))?;
    }
    Ok(restored)
}

fn workspaces(tx: &Tx, call: &Call<'_>) -> Result<Vec<Workspace>> {
    let all = Workspace::list(tx, "TRUE", "", i64::MAX, call);
    let all = all.map_err(|error| with_location(error, "in a value"))?;
    match all.iter().find(|workspace| !(1..MAX_WORKSPACE_ID).contains(&workspace.id)) {
        Some(wrong) => Err(damaged(&format!("in the id of the workspace {}", wrong.name))),
        None => Ok(all),
    }
}

/// What an export holds, in brief.
///
/// Every change is an event, so a store that has a workspace's last event has seen all before it.
#[derive(Default)]
pub(super) struct Contents {
    /// When each workspace was made, and its last event.
    workspaces: BTreeMap<Option<i64>, (Option<i64>, Value)>,
    todos: u64,
}

impl Contents {
    pub(super) fn read(lines: &mut ExportReader) -> Result<Self> {
        let mut contents = Self::default();
        while let Some((table, row)) = lines.row()? {
            let row = Value::Object(row);
            let all = &mut contents.workspaces;
            match EXPORTED[table] {
                "workspaces" => {
                    all.entry(row["id"].as_i64()).or_default().0 = row["created_at"].as_i64()
                }
                "events" => {
                    let workspace = all.entry(row["workspace"].as_i64()).or_default();
                    workspace.1 = row;
                }
                "todos" => contents.todos += 1,
                _ => {}
            }
        }
        Ok(contents)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.workspaces.is_empty()
    }

    pub(super) fn are_in(&self, tx: &Tx) -> Result<bool> {
        for (id, (created_at, event)) in &self.workspaces {
            let sql = "SELECT EXISTS (SELECT 1 FROM workspaces WHERE id = ?1 AND created_at = ?2)
                       AND (?3 IS NULL OR EXISTS (
                           SELECT 1 FROM events WHERE workspace = ?1 AND number = ?3 AND at = ?4
                           AND type = ?5 AND subject = ?6 AND title = ?7))";
            let number = event["number"].as_i64();
            let at = event["at"].as_i64();
            let kind = event["type"].as_str();
            let subject = event["subject"].as_str();
            let title = event["title"].as_str();
            if !tx.one::<bool>(sql, &params![*id, *created_at, number, at, kind, subject, title])? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
