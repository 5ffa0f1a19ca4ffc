//! Reading a database whose folder cannot be written, as in an agent's sandbox.
//!
//! SQLite reads there only while another process keeps its `-wal` and `-shm` files open. Without
//! them every commit is in the database itself, which can then be read with no lock, provided that
//! it is seen not to change.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

/// Writes that are closer together than this may leave a file with the same time.
const FILE_CLOCK_TICK: Duration = Duration::from_millis(20);

/// A database file as it was when it held every commit.
pub(super) struct Unlocked {
    path: PathBuf,
    stamp: (SystemTime, u64),
}

impl Unlocked {
    /// `None` if a log or a journal may hold part of the data.
    pub(super) fn new(path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let stamp = stamp(&path)?;
        if stamp.0.elapsed().is_ok_and(|age| age < FILE_CLOCK_TICK) {
            thread::sleep(FILE_CLOCK_TICK);
        }
        let is_absent = |ending| super::beside(&path, ending).try_exists().is_ok_and(|is| !is);
        (is_absent("-wal") && is_absent("-journal")).then_some(Self { path, stamp })
    }

    /// The name under which SQLite opens it with no lock.
    pub(super) fn uri(&self) -> String {
        let path = percent_encode(self.path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        format!("file:{path}?immutable=1")
    }

    /// Whether all that was read so far is of one moment.
    pub(super) fn is_unchanged(&self) -> bool {
        stamp(&self.path) == Some(self.stamp)
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
