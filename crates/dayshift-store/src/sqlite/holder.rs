//! Which other process has the database locked, as the kernel knows it.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use dayshift_api::semaphore::lock;
use rustix::process::{Flock, FlockType, fcntl_getlk};

use super::{beside, identity, identity_of};

/// The byte of the `-shm` file that a writer locks.
const WRITE_BYTE: u64 = 120;

/// Such as `process 4321 (sqlite3), which is stopped`.
pub(super) fn describe(database: &Path) -> Option<String> {
    let database = fs::canonicalize(database).ok()?;
    // Outside WAL mode, and while the last connection closes, the file itself is locked.
    let pid = writer_of(&beside(&database, "-shm"), WRITE_BYTE, 1)
        .or_else(|| writer_of(&database, 0, 0))?;
    Some(match program_and_state(pid) {
        Some((program, 'T' | 't')) => format!("process {pid} ({program}), which is stopped"),
        Some((program, _)) => format!("process {pid} ({program})"),
        None => format!("process {pid}"),
    })
}

/// The id of the process that has a write lock on these bytes. A `length` of 0 is all the rest.
fn writer_of(path: &Path, start: u64, length: u64) -> Option<i32> {
    // Closing any handle on a file drops all of this process's locks on it, SQLite's too. So these
    // stay open until their files are removed.
    static OPEN: Mutex<Vec<File>> = Mutex::new(Vec::new());
    let mut open = lock(&OPEN);
    open.retain(|file| !file.metadata().is_ok_and(|metadata| metadata.nlink() == 0));
    let device = fs::metadata(path).ok()?.dev();
    let is_wanted = |file: &File| {
        file.metadata().is_ok_and(|it| it.dev() == device && identity_of(&it) == identity(path))
    };
    let file = match open.iter().position(is_wanted) {
        Some(index) => &open[index],
        None => open.push_mut(File::open(path).ok()?),
    };
    let wanted = Flock { start, length, ..FlockType::ReadLock.into() };
    Some(fcntl_getlk(file, &wanted).ok()??.pid?.as_raw_pid())
}

fn program_and_state(pid: i32) -> Option<(String, char)> {
    if cfg!(target_os = "linux") {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // Its name, in brackets, may hold anything.
        let (program, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        return Some((program.to_owned(), rest.chars().next()?));
    }
    let arguments = ["-o", "state=", "-o", "ucomm=", "-p", &pid.to_string()];
    let listed = Command::new("/bin/ps").args(arguments).output().ok()?;
    let listed = String::from_utf8_lossy(&listed.stdout);
    let (state, program) = listed.trim().split_once(' ')?;
    Some((program.trim().to_owned(), state.chars().next()?))
}
