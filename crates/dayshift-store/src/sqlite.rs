//! SQLite: one file that any number of processes share.

#[cfg(unix)]
mod holder;
mod lock_file;
mod long;
mod queue;
mod unlocked;
mod write_lock;

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{ErrorCode, OpenFlags, ToSql, params_from_iter};

use self::lock_file::LockFile;
use self::long::Slices;
use self::unlocked::Unlocked;
use crate::connection::{Connection, Dialect, Holder, LongWrites, Mode};
use crate::descriptors;
use crate::error::{UNKNOWN_OUTCOME, busy, damaged, failed_earlier, unavailable};
use crate::value::{Param, Row, Value};

/// Lets one SQLite connection look up the words that the word index holds. It stores nothing.
const VOCABULARY: &str =
    "CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, search, instance)";

/// It must not advise another folder, which would give an agent a queue that nobody else sees.
const CHECK_FOLDER: &str = "Nothing was changed. In an agent's sandbox, use the Dayshift MCP tools, \
    which work where the command does not. Or the person can allow writing to that folder";
const FREE_THE_LOCK: &str =
    "Nothing was changed. Try again. If it lasts, the person can resume or end that process";
const FREE_SPACE: &str = "Nothing was changed. Free some space and try again";

/// The size past which the write-ahead log is emptied, and how long that waits for its readers.
const LOG_BYTES: u64 = 16 << 20;
const LOG_PATIENCE: Duration = Duration::from_millis(100);

/// How long a large write that was undone waits for readers, to give its space back.
const UNDO_PATIENCE: Duration = Duration::from_secs(2);

/// How long another process may take to make or remove both of the log's files.
const SIDE_FILE_TIMEOUT: Duration = Duration::from_millis(500);

/// What a large write must leave free, for the pages that its commit adds.
const SPARE_BYTES: u64 = 1 << 20;

/// The cache of a large write, and SQLite's usual one, in KiB.
const WIDE_CACHE: &str = "PRAGMA cache_size = -65536";
const USUAL_CACHE: &str = "PRAGMA cache_size = -2000";

/// How many rows a long write inserts before it looks whether its slice is over.
const ROWS_AT_ONCE: usize = 32;

struct Sqlite {
    connection: rusqlite::Connection,
    path: PathBuf,
    identity: Option<u64>,
    lock_timeout: Duration,
    has_written: bool,
    is_writing: bool,
    is_large_write: bool,
    /// The size of the log at which to try to empty it.
    log_limit: u64,
    is_read_only: bool,
    unlocked: Option<Unlocked>,
    process_lock: Option<LockFile>,
    long_write: Option<long::Held>,
    slices: Slices,
    /// Whether views stand in for the tables that long writes have changed.
    is_hiding: bool,
    /// Whether it is unfit for another transaction.
    is_spent: bool,
}

pub(super) fn connect(
    path: &Path,
    create: bool,
    lock_timeout: Duration,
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
    let (connection, unlocked) =
        open_either_way(&path, lock_timeout).map_err(|error| failure(&path, &error))?;
    Ok(Some(Box::new(Sqlite {
        is_read_only: connection.is_readonly(rusqlite::MAIN_DB).unwrap_or(true),
        connection,
        path,
        identity,
        lock_timeout,
        has_written: false,
        is_writing: false,
        is_large_write: false,
        log_limit: LOG_BYTES,
        unlocked,
        process_lock: None,
        long_write: None,
        slices: Slices::Off,
        is_hiding: false,
        is_spent: false,
    })))
}

/// Opens it as usual or, in a folder that cannot be written, with no lock.
///
/// Neither works there while another process has made or removed only one of the `-wal` and `-shm`
/// files, so that moment is waited out.
fn open_either_way(
    path: &Path,
    lock_timeout: Duration,
) -> rusqlite::Result<(rusqlite::Connection, Option<Unlocked>)> {
    let deadline = Instant::now() + lock_timeout.min(SIDE_FILE_TIMEOUT);
    loop {
        let error = match open(path, OpenFlags::SQLITE_OPEN_READ_WRITE, lock_timeout) {
            Ok(connection) => return Ok((connection, None)),
            Err(error) => error,
        };
        if !matches!(error.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)) {
            return Err(error);
        }
        if let Some(opened) = open_unlocked(path) {
            return Ok(opened);
        }
        if Instant::now() >= deadline || descriptors::are_short() {
            return Err(error);
        }
        thread::sleep(Duration::from_millis(5));
    }
}

fn open_unlocked(path: &Path) -> Option<(rusqlite::Connection, Option<Unlocked>)> {
    let unlocked = Unlocked::new(path)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = open(unlocked.uri().as_ref(), flags, Duration::ZERO).ok()?;
    Some((connection, Some(unlocked)))
}

fn open(
    path: &Path,
    flags: OpenFlags,
    lock_timeout: Duration,
) -> rusqlite::Result<rusqlite::Connection> {
    let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = rusqlite::Connection::open_with_flags(path, flags)?;
    connection.set_prepared_statement_cache_capacity(128);
    // Otherwise a statement is compiled again for each new value, in case a partial index fits it.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.busy_timeout(lock_timeout)?;
    // Even a reader syncs the file, if it is the last to close it. Temporary files would need a
    // folder that may not be there.
    connection.execute_batch("PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY")?;
    connection.execute_batch(VOCABULARY)?;
    Ok(connection)
}

fn create_file(path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path.parent().unwrap_or(path))?;
    private_file(path)?;
    Ok(())
}

/// Opens a file, making it for its owner alone. SQLite's side files copy the database's mode.
fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// The file whose name is that of `path` with `ending` added.
fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// How many more bytes the disk that holds `path` takes, where the system tells.
fn free_bytes(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return rustix::fs::statvfs(path)
        .ok()
        .filter(|disk| disk.f_blocks > 0)
        .map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    #[cfg(not(unix))]
    return Some(path).and(None);
}

/// Tells a file from another that later has its name.
fn identity(path: &Path) -> Option<u64> {
    identity_of(&fs::metadata(path).ok()?)
}

fn identity_of(metadata: &Metadata) -> Option<u64> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(metadata));
    // Elsewhere an open file cannot be replaced.
    #[cfg(not(unix))]
    return metadata.is_file().then_some(0);
}

impl Sqlite {
    /// A file beside the one that SQLite has open, wherever a link has led it.
    fn side_file(&self, ending: &str) -> PathBuf {
        beside(self.connection.path().map_or(&self.path, Path::new), ending)
    }

    /// Empties the log, unless its readers outlast `lock_timeout`.
    fn empty_log(&self, lock_timeout: Duration) {
        let _ = self.connection.busy_timeout(lock_timeout);
        let _ = self.connection.execute_batch("PRAGMA main.wal_checkpoint(TRUNCATE)");
        let _ = self.connection.busy_timeout(self.lock_timeout);
    }

    /// Refuses a write that fits in the log, but would fill the disk on its way from there to the
    /// database. Nothing could then empty the log.
    fn check_room_to_checkpoint(&self) -> Result<()> {
        let bytes: i64 = self.run(|connection| {
            connection.cache_flush()?;
            let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
            connection.query_row(sql, [], |row| row.get(0))
        })?;
        let stored = fs::metadata(&self.path).map_or(0, |file| file.len());
        let growth = bytes.unsigned_abs().saturating_sub(stored);
        match free_bytes(&self.path) {
            Some(free) if growth > 0 && free < growth + SPARE_BYTES => {
                let message =
                    format!("The disk that holds {} is too full for this", self.path.display());
                Err(unavailable(message, FREE_SPACE))
            }
            _ => Ok(()),
        }
    }

    /// Empties a log that has grown long. SQLite's own checkpoints wait for nobody, so under
    /// readers that overlap it would grow without end.
    fn trim_log(&mut self) {
        let log = self.side_file("-wal");
        // Asking for its metadata would have Linux store a new time for the file at every commit.
        let size = || File::open(&log).and_then(|mut log| log.seek(SeekFrom::End(0))).unwrap_or(0);
        let mut left = size();
        if left > self.log_limit {
            self.empty_log(LOG_PATIENCE);
            left = size();
            // A long reader, such as an export, must not cost every write that wait.
            self.log_limit = left + LOG_BYTES;
        }
        if left <= LOG_BYTES {
            self.log_limit = LOG_BYTES;
        }
    }

    /// Puts back what lasts for one transaction, and settles its long write.
    fn end(&mut self) -> Result<()> {
        self.is_writing = false;
        self.is_hiding = false;
        self.settle().inspect_err(|_| drop(self.connection.execute_batch("ROLLBACK")))?;
        if std::mem::take(&mut self.is_large_write) { self.batch(USUAL_CACHE) } else { Ok(()) }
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
        let outcome = act(&self.connection);
        if self.unlocked.as_ref().is_some_and(|file| !file.is_unchanged()) {
            return Err(busy(format!(
                "The database {} changed as it was read",
                self.path.display()
            )));
        }
        outcome.map_err(|error| failure(&self.path, &error))
    }
}

impl Connection for Sqlite {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn begin(&mut self, mode: Mode) -> Result<i64> {
        match mode {
            Mode::Read => self.batch("BEGIN")?,
            Mode::Write | Mode::Migrate => self.lock()?,
            Mode::WriteWithin(timeout) => self.lock_within(timeout)?,
        }
        self.is_writing = mode != Mode::Read;
        self.has_written |= self.is_writing;
        self.run(|connection| {
            connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))
        })
    }

    fn commit(&mut self) -> Result<()> {
        self.check_not_undone()?;
        self.prepare_last_commit()?;
        let is_large = self.is_large_write;
        if is_large {
            self.check_room_to_checkpoint()?;
        }
        let commit = self.connection.prepare_cached("COMMIT");
        commit.and_then(|mut commit| commit.execute([])).map_err(|error| {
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
        if is_large && !self.is_spent {
            self.empty_log(LOG_PATIENCE);
        }
        self.trim_log();
        Ok(())
    }

    fn rollback(&mut self) -> Result<()> {
        if !self.connection.is_autocommit() {
            self.run(|connection| connection.execute_batch("ROLLBACK"))?;
        }
        // The log keeps its size while any process has it open, and that may be the whole disk.
        if self.is_large_write && self.long_write.is_none() {
            self.empty_log(UNDO_PATIENCE);
        }
        self.end()
    }

    /// Keeps the indexes that a large write changes in memory.
    fn allow_long_work(&mut self) -> Result<()> {
        if !self.is_writing || self.is_large_write {
            return Ok(());
        }
        self.is_large_write = true;
        // Earlier commits leave the log now, or emptying it would take space once none is left.
        // A connection cannot do that inside its own transaction.
        let _ = open(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE, LOG_PATIENCE)
            .and_then(|other| other.execute_batch("PRAGMA main.wal_checkpoint(PASSIVE)"));
        self.batch(WIDE_CACHE)
    }

    fn empty_caches(&mut self) {
        self.connection.flush_prepared_statement_cache();
        let _ = self.connection.execute_batch("PRAGMA shrink_memory");
    }

    fn long_writes(&mut self) -> Option<&mut dyn LongWrites> {
        Some(self)
    }

    fn hold_lock(&mut self, name: &str) -> Result<()> {
        if self.process_lock.is_none() {
            let taken = LockFile::take(self.side_file(&format!("-{name}")));
            self.process_lock = Some(taken.map_err(|error| io_failure(&self.path, &error))?);
        }
        Ok(())
    }

    fn lock_holder(&mut self, name: &str) -> Result<Holder> {
        Ok(LockFile::holder(&self.side_file(&format!("-{name}"))))
    }

    fn batch(&mut self, sql: &str) -> Result<()> {
        self.run_write(|connection| connection.execute_batch(sql))
    }

    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.run_statement(sql, |statement| Ok(statement.execute(params_from_iter(params))? as u64))
    }

    fn execute_each(&mut self, sql: &str, rows: &[&[Param<'_>]]) -> Result<()> {
        rows.chunks(ROWS_AT_ONCE).try_for_each(|rows| {
            self.run_statement(sql, |statement| {
                rows.iter().try_for_each(|row| statement.execute(params_from_iter(*row)).map(drop))
            })
        })
    }

    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.run_statement(sql, |statement| {
            let columns = statement.column_count();
            let read = |row: &rusqlite::Row<'_>| {
                Ok(Row::new((0..columns).map(|index| value(row.get_ref_unwrap(index))).collect()))
            };
            statement.query_map(params_from_iter(params), read)?.collect()
        })
    }

    /// A write to a file that was removed or replaced would be acknowledged and lost. A
    /// read-only connection is used once, since the folder may be writable by the next call.
    fn is_current(&mut self) -> bool {
        !self.is_read_only && !self.is_spent && identity(&self.path) == self.identity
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

/// The refusal that names the process which has the database locked, where the system tells.
pub(super) fn locked_by_another(path: &Path) -> Option<Error> {
    #[cfg(unix)]
    let holder = holder::describe(path);
    #[cfg(not(unix))]
    let holder: Option<String> = None;
    let error = busy(format!("The database {} is locked by {}", path.display(), holder?));
    Some(error.with_hint(FREE_THE_LOCK))
}

fn locked(path: &Path) -> Error {
    locked_by_another(path).unwrap_or_else(|| {
        busy(format!("The database {} is locked by another writer", path.display()))
    })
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
            unwritable(path, error)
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
    if !matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) {
        return unwritable(path, error);
    }
    let message = format!("The database {} cannot be opened for writing: {error}", path.display());
    unavailable(message, FREE_SPACE)
}

fn unwritable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    let folder = path.parent().unwrap_or(path).display();
    let message = format!("The data folder {folder} cannot be written from here: {cause}");
    unavailable(message, CHECK_FOLDER)
}

#[cfg(test)]
mod compiling {
    use rusqlite::StatementStatus;

    use super::*;

    #[test]
    fn a_statement_is_compiled_once_whatever_its_values() {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        let connection = open(Path::new(":memory:"), flags, Duration::ZERO).unwrap();
        let schema = "CREATE TABLE a (b, c); CREATE INDEX some ON a (c) WHERE b = 1";
        connection.execute_batch(schema).unwrap();
        let mut statement = connection.prepare("SELECT 1 FROM a WHERE b = ?1 AND c = 1").unwrap();
        for value in 0..3 {
            assert!(!statement.exists([value]).unwrap());
        }
        assert_eq!(statement.get_status(StatementStatus::RePrepare), 0);
    }
}
