//! Waiting for SQLite's one write lock.

use std::fs::{File, TryLockError};
use std::io;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::Result;
use rusqlite::ErrorCode;

use super::{LOG_BYTES, Sqlite, beside, io_failure, locked, private_file};

impl Sqlite {
    /// Takes the write lock.
    ///
    /// SQLite's own waiting is to sleep and retry, which lets a busy writer starve the others. So
    /// writers queue in the kernel on a second file, and only the first in line retries.
    pub(super) fn lock(&self) -> Result<()> {
        let deadline = Instant::now() + self.lock_timeout;
        let turn = self.wait_in_line().map_err(|error| io_failure(&self.path, &error))?;
        let _turn = turn.ok_or_else(|| locked(&self.path))?;
        // A copy that another program made may have lost its mode.
        let first = format!(
            "PRAGMA synchronous = FULL; PRAGMA main.journal_mode = WAL;
             PRAGMA journal_size_limit = {LOG_BYTES}; BEGIN IMMEDIATE"
        );
        let sql = if self.has_written { "BEGIN IMMEDIATE" } else { &first };
        self.run(|connection| {
            connection.busy_timeout(Duration::ZERO)?;
            let mut pause = Duration::from_micros(100);
            let begun = loop {
                let begun = connection.execute_batch(sql);
                let code = begun.as_ref().err().and_then(rusqlite::Error::sqlite_error_code);
                if code != Some(ErrorCode::DatabaseBusy) || Instant::now() >= deadline {
                    break begun;
                }
                thread::sleep(pause);
                pause = (pause + pause / 8).min(Duration::from_millis(20));
            };
            connection.busy_timeout(self.lock_timeout).and(begun)
        })
    }

    /// The locked queue file, or `None` if the time ran out.
    fn wait_in_line(&self) -> io::Result<Option<File>> {
        let file = private_file(&beside(&self.path, "-queue"))?;
        // Where files cannot be locked, only fairness is lost.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(Some(file));
        }
        // A lock cannot be awaited with a time limit, but a thread can.
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
        receiver.recv_timeout(self.lock_timeout).ok().transpose()
    }
}
