//! Clearing up after a long write: finishing one that committed, and undoing any other.
//!
//! Each step leaves the store right, so this too can be cut off and taken over.

use dayshift_api::Result;

use super::Slices;
use super::table::Table;
use super::write::{self, Write};
use crate::sqlite::Sqlite;

/// How much of the word queue one slice indexes: its bytes, and so many more for each entry.
const WORD_BYTES_AT_ONCE: i64 = 250_000;
const BYTES_PER_ENTRY: i64 = 50;

impl Sqlite {
    /// Settles this connection's long write, if it has one. No transaction may be open.
    pub(in crate::sqlite) fn settle(&mut self) -> Result<()> {
        let Some(held) = self.long_write.take() else { return Ok(()) };
        self.slices = Slices::Off;
        self.drop_triggers()?;
        // Tables are put back one after another, whichever refers to which.
        self.run(|connection| connection.execute_batch("PRAGMA foreign_keys = OFF"))?;
        let Some(write) = self.run(|connection| Write::find(connection, held.id))? else {
            return Ok(());
        };
        let tables = self.run(Table::all)?;
        let (catalog, others): (Vec<_>, Vec<_>) = tables.iter().partition(|it| it.is_catalog());

        self.begin_write()?;
        self.start_slices()?;
        self.empty_word_queue(&write)?;
        others.into_iter().try_for_each(|table| self.settle_table(table, &write))?;
        self.stop_slices()?;

        // A workspace that the write made is found, and waited for, up to the very end.
        catalog.into_iter().try_for_each(|table| self.settle_table(table, &write))?;
        let own =
            tables.iter().map(|table| table.copies(&write)).chain([write::word_queue(write.id)]);
        let mut sql = String::from_iter(own.map(|table| format!("DROP TABLE {table};")));
        sql += &format!("DELETE FROM long_writes WHERE id = {}", write.id);
        self.run(|connection| connection.execute_batch(&sql))?;
        // Under the write lock, so that the next long write cannot lock a file that is being removed.
        drop(held);
        self.run(|connection| connection.execute_batch("COMMIT"))?;
        self.is_writing = false;
        Ok(())
    }

    fn drop_triggers(&self) -> Result<()> {
        let sql = "SELECT ifnull(group_concat('DROP TRIGGER temp.' || name, ';'), '')
                   FROM temp.sqlite_schema WHERE type = 'trigger'";
        self.run(|connection| {
            connection.execute_batch(&connection.query_row(sql, [], |row| row.get::<_, String>(0))?)
        })
    }

    fn settle_table(&mut self, table: &Table, write: &Write) -> Result<()> {
        let steps =
            if write.is_committed { vec![table.forgetting(write)] } else { table.undoing(write) };
        for step in steps {
            let has_changed = |connection: &rusqlite::Connection| {
                connection.execute_batch(&step).map(|()| connection.changes() > 0)
            };
            while self.run_write(has_changed)? {}
        }
        Ok(())
    }

    fn empty_word_queue(&mut self, write: &Write) -> Result<()> {
        let queue = write::word_queue(write.id);
        while let Some(last) = self.last_of_next_words(&queue)? {
            let next = format!("FROM {queue} WHERE key <= {last}");
            let mut sql = format!("DELETE {next}");
            if write.is_committed {
                sql = format!(
                    "DELETE FROM search WHERE rowid IN (SELECT key {next} AND replaces);
                     INSERT INTO search (rowid, words) SELECT key, words {next} AND words NOTNULL;
                     {sql}"
                );
            }
            self.run_write(|connection| connection.execute_batch(&sql))?;
            self.end_slice()?;
        }
        Ok(())
    }

    /// The key up to which the queue holds one slice's work, or `None` if it is empty.
    fn last_of_next_words(&self, queue: &str) -> Result<Option<i64>> {
        let sql = format!("SELECT key, ifnull(octet_length(words), 0) FROM {queue} ORDER BY key");
        self.run(|connection| {
            let mut statement = connection.prepare_cached(&sql)?;
            let mut rows = statement.query([])?;
            let mut last = None;
            let mut bytes = 0;
            while bytes < WORD_BYTES_AT_ONCE
                && let Some(row) = rows.next()?
            {
                last = row.get(0)?;
                bytes += row.get::<_, i64>(1)? + BYTES_PER_ENTRY;
            }
            Ok(last)
        })
    }
}
