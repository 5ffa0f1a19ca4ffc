//! Holding the write lock for only a moment at a time.

use std::time::Instant;

use dayshift_api::Result;

use crate::connection::LongWrites;
use crate::sqlite::Sqlite;

/// Room for all that one slice changes.
const CACHE_KIB: u32 = 16 << 10;

/// Whether a connection commits as it goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::sqlite) enum Slices {
    Off,
    /// It does not hold the lock, and takes it for its next write.
    Between,
    Since(Instant),
}

impl Sqlite {
    /// Commits the transaction so far, and goes on in slices.
    pub(super) fn start_slices(&mut self) -> Result<()> {
        self.slices = Slices::Since(Instant::now());
        self.end_slice()?;
        // A slice need not outlast a power cut. The last commit syncs all that came before it.
        let settings = format!("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -{CACHE_KIB}");
        self.run(|connection| connection.execute_batch(&settings))
    }

    /// Goes on in an ordinary write transaction.
    pub(super) fn stop_slices(&mut self) -> Result<()> {
        self.end_slice()?;
        self.slices = Slices::Off;
        self.run(|connection| connection.execute_batch("PRAGMA synchronous = FULL"))?;
        self.begin_write()
    }

    /// Runs statements that write, all in one slice.
    pub(in crate::sqlite) fn run_write<T>(
        &mut self,
        write: impl FnOnce(&rusqlite::Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        if self.slices == Slices::Between {
            self.begin_write()?;
            self.slices = Slices::Since(Instant::now());
        }
        let output = self.run(write)?;
        self.make_way()?;
        Ok(output)
    }

    /// Runs the statement `sql`. One that only reads does so without the lock, since it may take
    /// long, as may what is then worked out from it.
    pub(in crate::sqlite) fn run_statement<T>(
        &mut self,
        sql: &str,
        act: impl FnOnce(&mut rusqlite::Statement<'_>) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let sql = self.fit_for_views(sql);
        if self.slices != Slices::Off {
            if !self.run(|connection| Ok(connection.prepare_cached(&sql)?.readonly()))? {
                return self.run_write(|connection| act(&mut *connection.prepare_cached(&sql)?));
            }
            self.end_slice()?;
        }
        self.run(|connection| act(&mut *connection.prepare_cached(&sql)?))
    }

    pub(super) fn begin_write(&mut self) -> Result<()> {
        self.lock()?;
        self.is_writing = true;
        Ok(())
    }

    pub(super) fn end_slice(&mut self) -> Result<()> {
        if !matches!(self.slices, Slices::Since(_)) {
            return Ok(());
        }
        if let Err(error) = self.run(|connection| connection.execute_batch("COMMIT")) {
            // With `is_writing` still set, every later statement then fails too.
            let _ = self.connection.execute_batch("ROLLBACK");
            return Err(error);
        }
        self.is_writing = false;
        self.slices = Slices::Between;
        self.trim_log();
        Ok(())
    }
}
