//! The line in which writers wait.
//!
//! SQLite's own waiting is to sleep and retry, which lets a busy writer starve the others. So
//! writers queue in the kernel on a second file, and only the first in line retries. While it does,
//! it keeps touching that file. One that no longer does, as after Ctrl+Z, is left behind with its
//! file, and the others line up on a new one.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::{identity, identity_of, private_file};

/// How often the first in line touches the file, and the others look at it.
const HEARTBEAT: Duration = Duration::from_millis(25);

/// After this long with no heartbeat it is passed. A mistake costs it only its place.
const MAX_SILENCE: Duration = Duration::from_millis(150);

/// The first place in line, which is given up when this is dropped.
pub(super) struct Head<'a> {
    path: &'a Path,
    file: File,
    last_heartbeat: Option<Instant>,
}

enum Waited {
    First(File),
    Silence,
    Replaced,
    TimedOut,
}

impl<'a> Head<'a> {
    /// Waits to be first in the line at `path`. `None` means to go on with no place in it.
    pub(super) fn wait(path: &'a Path, deadline: Instant) -> io::Result<Option<Self>> {
        loop {
            let file = private_file(path)?;
            let waited = match file.try_lock() {
                Err(TryLockError::WouldBlock) => wait_for_lock(path, file, deadline)?,
                // Where files cannot be locked, only fairness is lost.
                Ok(()) | Err(TryLockError::Error(_)) => Waited::First(file),
            };
            match waited {
                Waited::First(file) => return Ok(Some(Self { path, file, last_heartbeat: None })),
                Waited::Replaced => {}
                Waited::Silence if remove(path) => {}
                Waited::Silence | Waited::TimedOut => return Ok(None),
            }
        }
    }

    /// Shows that this process is running. `false` means that the others have passed it.
    pub(super) fn heartbeat(&mut self) -> bool {
        if self.last_heartbeat.is_some_and(|last| last.elapsed() < HEARTBEAT) {
            return true;
        }
        self.last_heartbeat = Some(Instant::now());
        let _ = self.file.set_modified(SystemTime::now());
        self.file.metadata().is_ok_and(|ours| identity_of(&ours) == identity(self.path))
    }
}

fn wait_for_lock(path: &Path, file: File, deadline: Instant) -> io::Result<Waited> {
    let mut seen = file.metadata()?;
    let mut heard = Instant::now();
    // A lock cannot be awaited with a time limit, but a thread can.
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(file.lock().map(|()| file)))?;
    loop {
        if let Ok(locked) = receiver.recv_timeout(HEARTBEAT) {
            return locked.map(Waited::First);
        }
        if Instant::now() >= deadline {
            return Ok(Waited::TimedOut);
        }
        let latest = fs::metadata(path).ok();
        let Some(latest) = latest.filter(|latest| identity_of(latest) == identity_of(&seen)) else {
            return Ok(Waited::Replaced);
        };
        // Only a change counts, so that a wrong clock does no harm.
        if latest.modified().ok() != seen.modified().ok() {
            seen = latest;
            heard = Instant::now();
        } else if heard.elapsed() >= MAX_SILENCE {
            return Ok(Waited::Silence);
        }
    }
}

/// Whether the name is now free. Windows may keep it for as long as the file is open.
fn remove(path: &Path) -> bool {
    cfg!(unix)
        && fs::remove_file(path).err().is_none_or(|error| error.kind() == ErrorKind::NotFound)
}
