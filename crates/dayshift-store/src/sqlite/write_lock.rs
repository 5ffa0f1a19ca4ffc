//! Waiting for SQLite's one write lock.

use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::Result;
use rusqlite::ErrorCode;

use super::queue::Head;
use super::{LOG_BYTES, Sqlite, beside, failure, io_failure};

const FIRST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

impl Sqlite {
    /// Takes the write lock, after those who were already waiting for it.
    pub(super) fn lock(&self) -> Result<()> {
        self.lock_within(self.lock_timeout)
    }

    pub(super) fn lock_within(&self, timeout: Duration) -> Result<()> {
        let deadline = Instant::now() + timeout;
        let queue = beside(&self.path, "-queue");
        let join = || Head::wait(&queue, deadline).map_err(|error| io_failure(&self.path, &error));
        let mut head = join()?;
        let mut pause = FIRST_PAUSE;
        while let Err(error) = self.run(|_| Ok(self.try_to_begin()))? {
            let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
            if !is_busy || Instant::now() >= deadline {
                drop(head);
                return Err(failure(&self.path, &error));
            }
            let was_passed = head.take_if(|head| !head.heartbeat()).is_some();
            if was_passed {
                head = join()?;
                pause = FIRST_PAUSE;
            }
            thread::sleep(pause);
            pause = (pause + pause / 8).min(LONGEST_PAUSE);
        }
        Ok(())
    }

    fn try_to_begin(&self) -> rusqlite::Result<()> {
        self.connection.busy_timeout(Duration::ZERO)?;
        let begun = if self.has_written {
            let begin = self.connection.prepare_cached("BEGIN IMMEDIATE");
            begin.and_then(|mut begin| begin.execute([])).map(drop)
        } else {
            // A copy that another program made may have lost its mode.
            self.connection.execute_batch(&format!(
                "PRAGMA synchronous = FULL; PRAGMA main.journal_mode = WAL;
                 PRAGMA journal_size_limit = {LOG_BYTES}; BEGIN IMMEDIATE"
            ))
        };
        self.connection.busy_timeout(self.lock_timeout).and(begun)
    }
}
