//! SQLite: one file that any number of processes share.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{ErrorCode, OpenFlags, ToSql, params_from_iter};

use super::{
    Connection, Dialect, Mode, Param, Row, UNKNOWN_OUTCOME, Value, busy, damaged, descriptors,
    failed_earlier, search, unavailable,
};

const CHECK_FOLDER: &str = "Nothing was changed. Even reading needs write access to the folder and its files: grant it, or set DAYSHIFT_HOME to another";
const FREE_SPACE: &str = "Nothing was changed. Free some space and try again";

/// The size past which the write-ahead log is emptied, and how long that waits for its readers.
const LOG_BYTES: u64 = 16 << 20;
const LOG_PATIENCE: Duration = Duration::from_millis(100);

/// The cache of a large write, and SQLite's usual one, in KiB.
const WIDE_CACHE: &str = "PRAGMA cache_size = -65536";
const USUAL_CACHE: &str = "PRAGMA cache_size = -2000";

struct Sqlite {
    connection: rusqlite::Connection,
    path: PathBuf,
    identity: Option<u64>,
    patience: Duration,
    has_written: bool,
    is_writing: bool,
    has_wide_cache: bool,
    /// The size of the log at which to try to empty it.
    log_limit: u64,
}

pub(super) fn connect(
    path: &Path,
    create: bool,
    patience: Duration,
) -> Result<Option<Box<dyn Connection>>> {
    // Closing any handle on a file drops all of this process's locks on it, so none of ours may
    // be open once SQLite has the file.
    static OPENING: Mutex<()> = Mutex::new(());
    let opening = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
    // SQLite gives a meaning of its own to `:memory:` and `file:`, which an absolute path avoids.
    let path = std::path::absolute(path).map_err(|error| io_failure(path, &error))?;
    match fs::metadata(&path) {
        Ok(_) => {}
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(io_failure(&path, &error)),
        Err(_) if create => create_file(&path).map_err(|error| io_failure(&path, &error))?,
        Err(_) => return Ok(None),
    }
    let identity = identity(&path);
    // Opening may wait for another process.
    drop(opening);
    let connection = open(&path, patience).map_err(|error| failure(&path, &error))?;
    Ok(Some(Box::new(Sqlite {
        connection,
        path,
        identity,
        patience,
        has_written: false,
        is_writing: false,
        has_wide_cache: false,
        log_limit: LOG_BYTES,
    })))
}

fn open(path: &Path, patience: Duration) -> rusqlite::Result<rusqlite::Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = rusqlite::Connection::open_with_flags(path, flags)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.busy_timeout(patience)?;
    // Even a reader syncs the file, if it is the last to close it. Temporary files would need a
    // folder that may not be there.
    connection.execute_batch("PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY")?;
    connection.execute_batch(search::SQLITE_VOCABULARY)?;
    Ok(connection)
}

fn create_file(path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path.parent().unwrap_or(path))?;
    private_file(path).map(drop)
}

/// Opens a file, making it for its owner alone. SQLite's side files copy the database's mode.
fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// Tells a file from another that later has its name.
fn identity(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    // Elsewhere an open file cannot be replaced.
    #[cfg(not(unix))]
    return metadata.is_file().then_some(0);
}

impl Sqlite {
    /// Takes the write lock.
    ///
    /// SQLite's own waiting is to sleep and retry, which lets a busy writer starve the others. So
    /// writers queue in the kernel on a second file, and only the first in line retries.
    fn lock(&self) -> Result<()> {
        let deadline = Instant::now() + self.patience;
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
            connection.busy_timeout(self.patience).and(begun)
        })
    }

    /// The locked queue file, or `None` if patience ran out.
    fn wait_in_line(&self) -> io::Result<Option<File>> {
        let mut name = self.path.clone().into_os_string();
        name.push("-queue");
        let file = private_file(name.as_ref())?;
        // Where files cannot be locked, only fairness is lost.
        if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok(Some(file));
        }
        // A lock cannot be awaited with a time limit, but a thread can.
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
        receiver.recv_timeout(self.patience).ok().transpose()
    }

    /// Empties a log that has grown long. SQLite's own checkpoints wait for nobody, so under
    /// readers that overlap it would grow without end.
    fn trim_log(&mut self) {
        let log = format!("{}-wal", self.connection.path().unwrap_or_default());
        let size = || fs::metadata(&log).map_or(0, |log| log.len());
        let mut left = size();
        if left > self.log_limit {
            let _ = self.connection.busy_timeout(LOG_PATIENCE);
            let _ = self.connection.execute_batch("PRAGMA main.wal_checkpoint(TRUNCATE)");
            let _ = self.connection.busy_timeout(self.patience);
            left = size();
            // A long reader, such as an export, must not cost every write that wait.
            self.log_limit = left + LOG_BYTES;
        }
        if left <= LOG_BYTES {
            self.log_limit = LOG_BYTES;
        }
    }

    /// Puts back what lasts for one transaction.
    fn end(&mut self) -> Result<()> {
        self.is_writing = false;
        if std::mem::take(&mut self.has_wide_cache) { self.batch(USUAL_CACHE) } else { Ok(()) }
    }

    /// Some errors undo the whole transaction, after which each statement would commit by itself.
    fn check_not_undone(&self) -> Result<()> {
        if self.is_writing && self.connection.is_autocommit() {
            Err(failed_earlier())
        } else {
            Ok(())
        }
    }

    fn run<T>(&self, act: impl FnOnce(&rusqlite::Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.check_not_undone()?;
        act(&self.connection).map_err(|error| failure(&self.path, &error))
    }
}

impl Connection for Sqlite {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn begin(&mut self, mode: Mode) -> Result<i64> {
        match mode {
            Mode::Read => self.batch("BEGIN")?,
            Mode::Write | Mode::Migrate => {
                self.lock()?;
                (self.has_written, self.is_writing) = (true, true);
            }
        }
        self.run(|connection| connection.query_row("PRAGMA user_version", [], |row| row.get(0)))
    }

    fn commit(&mut self) -> Result<()> {
        self.check_not_undone()?;
        self.connection.execute_batch("COMMIT").map_err(|error| {
            let refusal = failure(&self.path, &error);
            // What was written but could not be synced may yet be found after a crash.
            match error.sqlite_error_code() {
                Some(ErrorCode::SystemIoFailure) => {
                    refusal.with_hint(format!("Free some space. {UNKNOWN_OUTCOME}"))
                }
                _ => refusal,
            }
        })?;
        // The change is safe, whatever becomes of these.
        let _ = self.end();
        self.trim_log();
        Ok(())
    }

    fn rollback(&mut self) -> Result<()> {
        self.batch("ROLLBACK").and_then(|()| self.end())
    }

    /// Keeps the indexes that a large write changes in memory.
    fn allow_long_work(&mut self) -> Result<()> {
        self.has_wide_cache = self.is_writing;
        if self.is_writing { self.batch(WIDE_CACHE) } else { Ok(()) }
    }

    fn batch(&mut self, sql: &str) -> Result<()> {
        self.run(|connection| connection.execute_batch(sql))
    }

    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.run(|connection| {
            Ok(connection.prepare_cached(sql)?.execute(params_from_iter(params))? as u64)
        })
    }

    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.run(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            let columns = statement.column_count();
            let read = |row: &rusqlite::Row<'_>| {
                Ok(Row::new((0..columns).map(|index| value(row.get_ref_unwrap(index))).collect()))
            };
            statement.query_map(params_from_iter(params), read)?.collect()
        })
    }

    /// A write to a file that was removed or replaced would be acknowledged and lost.
    fn is_current(&mut self) -> bool {
        identity(&self.path) == self.identity
    }
}

impl ToSql for Param<'_> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Integer(value) => value.to_sql(slot),
            Self::Real(value) => value.to_sql(slot),
            Self::Text(value) => value.to_sql(slot),
        }
    }
}

fn value(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(value) => Value::Integer(value),
        ValueRef::Real(value) => Value::Real(value),
        ValueRef::Text(text) => String::from_utf8(text.to_vec()).map_or(Value::Other, Value::Text),
        ValueRef::Blob(_) => Value::Other,
    }
}

fn locked(path: &Path) -> Error {
    busy(format!("The database {} is locked by another program", path.display()))
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    let shown = path.display();
    match error.sqlite_error_code() {
        Some(
            ErrorCode::DatabaseBusy
            | ErrorCode::DatabaseLocked
            | ErrorCode::FileLockingProtocolFailed,
        ) => locked(path),
        Some(ErrorCode::DiskFull) => {
            unavailable(format!("The disk that holds {shown} is full"), FREE_SPACE)
        }
        Some(ErrorCode::SystemIoFailure) => unavailable(
            format!("The disk that holds {shown} is full or failing: {error}"),
            FREE_SPACE,
        ),
        Some(ErrorCode::CannotOpen) if descriptors::are_short() => descriptors::shortage(path),
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            let message = format!("The database {shown} is read-only or cannot be opened: {error}");
            unavailable(message, CHECK_FOLDER)
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            damaged(&format!("{shown}: {error}"))
        }
        _ => Error::new(Code::InternalError, format!("The database {shown} refused: {error}")),
    }
}

pub(super) fn io_failure(path: &Path, error: &io::Error) -> Error {
    if descriptors::is_shortage(error) {
        return descriptors::shortage(path);
    }
    let full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
    unavailable(
        format!("The database {} cannot be opened for writing: {error}", path.display()),
        if full { FREE_SPACE } else { CHECK_FOLDER },
    )
}
