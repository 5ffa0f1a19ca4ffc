//! Long writes, which let other workspaces' writers in and are still all or nothing.
//!
//! SQLite has one write lock, so a long write commits in short slices. Until its last commit:
//!
//! - `long_writes` names its workspaces, whose other writers wait.
//! - Triggers copy each row that it changes, as it was, to a table of its own. The TODOs and events
//!   that it adds need no copy, since their numbers tell them.
//! - Readers see those copies, and not what it added, through temporary views.
//! - Changes to the word index, which could not be undone, wait in another table.
//!
//! If its process ends, its lock file comes free. Whoever next needs the workspace then puts the
//! copies back or, if it had committed, finishes the word index.

mod settle;
mod slices;
mod table;
mod write;

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use dayshift_api::Result;
use rusqlite::OptionalExtension;

pub(super) use self::slices::Slices;
use self::table::Table;
use self::write::Write;
use super::lock_file::LockFile;
use super::{Sqlite, free_bytes};
use crate::connection::{LongWrite, LongWrites, Target};

/// How long a long write keeps others waiting.
const SLICE: Duration = Duration::from_millis(20);

/// On a disk with less room, a write stays one transaction. If that fails, it gives its space back.
const MIN_FREE_BYTES: u64 = 1 << 30;

/// A long write that this connection makes, or has taken over from a process that ended.
pub(super) struct Held {
    id: i64,
    _lock: LockFile,
}

impl LongWrites for Sqlite {
    fn start(&mut self, targets: &[Target]) -> Result<()> {
        let is_cramped = free_bytes(&self.path).is_some_and(|free| free < MIN_FREE_BYTES);
        let is_possible = self.is_writing && self.long_write.is_none() && !is_cramped;
        let Some(id) = targets.first().filter(|_| is_possible).map(|first| first.workspace) else {
            return Ok(());
        };
        // Where files cannot be locked, nobody could tell that it is still under way.
        let Ok(lock) = LockFile::take(self.lock_path(id)) else { return Ok(()) };
        self.hold(Held { id, _lock: lock });
        self.run(|connection| {
            let write = Write::record(connection, id, targets)?;
            let tables = Table::all(connection)?;
            let copying = String::from_iter(tables.iter().map(|table| table.copying(&write)));
            connection.execute_batch(&copying)?;
            connection.execute_batch(&format!(
                "CREATE TABLE {} (key INTEGER PRIMARY KEY, words TEXT, replaces INTEGER)",
                write::word_queue(id)
            ))
        })?;
        self.start_slices()
    }

    fn make_way(&mut self) -> Result<()> {
        match self.slices {
            Slices::Since(start) if start.elapsed() >= SLICE => self.end_slice(),
            _ => Ok(()),
        }
    }

    fn word_queue(&self) -> Option<String> {
        self.long_write.as_ref().map(|held| write::word_queue(held.id))
    }

    fn find(&mut self, workspace: Option<i64>) -> Result<Option<LongWrite>> {
        let sql = "SELECT id FROM long_writes WHERE ?1 IS NULL OR workspace = ?1";
        let found = self.run(|connection| {
            connection.prepare_cached(sql)?.query_row([workspace], |row| row.get(0)).optional()
        })?;
        let is_abandoned = |id| !LockFile::is_held(&self.lock_path(id));
        Ok(found.map(|id| LongWrite { id, is_abandoned: is_abandoned(id) }))
    }

    fn take_over(&mut self, id: i64) -> Result<()> {
        let lock = LockFile::take(self.lock_path(id));
        let lock = lock.map_err(|error| super::io_failure(&self.path, &error))?;
        self.hold(Held { id, _lock: lock });
        Ok(())
    }

    fn hide(&mut self) -> Result<()> {
        self.is_hiding = self.run(|connection| {
            let mut writes = Write::all(connection)?;
            writes.retain(|write| !write.is_committed);
            if writes.is_empty() {
                return Ok(false);
            }
            for table in Table::all(connection)? {
                // The end of the transaction takes the view away again.
                connection.execute_batch(&table.hiding(connection, &writes)?)?;
            }
            Ok(true)
        })?;
        Ok(())
    }
}

impl Sqlite {
    fn lock_path(&self, id: i64) -> PathBuf {
        self.side_file(&format!("-long-{id}"))
    }

    fn hold(&mut self, write: Held) {
        self.long_write = Some(write);
        // Its settings are about to change, and a failure may leave them so.
        self.is_spent = true;
    }

    /// Ends the slices, and opens the transaction whose commit makes the long write stand.
    pub(super) fn prepare_last_commit(&mut self) -> Result<()> {
        let Some(id) = self.long_write.as_ref().map(|held| held.id) else { return Ok(()) };
        self.stop_slices()?;
        let sql = "UPDATE long_writes SET committed = 1 WHERE id = ?1";
        self.run(|connection| connection.execute(sql, [id]).map(drop))
    }

    /// `sql`, less what names an index if its tables may be views.
    pub(super) fn fit_for_views<'s>(&self, sql: &'s str) -> Cow<'s, str> {
        if !self.is_hiding {
            return Cow::Borrowed(sql);
        }
        let mut pieces = sql.split("INDEXED BY ");
        let mut fit = pieces.next().unwrap_or_default().to_owned();
        let is_in_a_name = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
        fit.extend(pieces.map(|piece| piece.trim_start_matches(is_in_a_name)));
        Cow::Owned(fit)
    }
}
