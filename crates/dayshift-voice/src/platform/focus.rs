//! Audio focus, as a lock on a file that all of a person's instances share.
//!
//! The system frees the lock of a process that dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use dayshift_api::Result;

use super::POLL_INTERVAL;
use super::keyboard::LineReader;
use crate::report::failure;
use crate::services::{Attention, AudioFocus, Focus};

pub(crate) struct LockFile {
    /// There is none when only files are heard and written.
    path: Option<PathBuf>,
    keys: LineReader,
}

impl LockFile {
    pub(crate) fn new(path: Option<PathBuf>, keys: &LineReader) -> Self {
        Self { path, keys: keys.clone() }
    }
}

impl AudioFocus for LockFile {
    fn request(&self, attention: Attention) -> Result<Box<dyn Focus>> {
        let open =
            |path| open(path).map_err(|error| failure(format!("Cannot open {path:?}"), error));
        let file = self.path.as_deref().map(open).transpose()?;
        let hold = Hold { file, attention, keys: self.keys.clone() };
        while hold.is_taken() && !hold.keys.interrupts() {
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(Box::new(hold))
    }
}

fn open(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options().write(true).create(true).truncate(false).open(path)
}

struct Hold {
    file: Option<File>,
    attention: Attention,
    keys: LineReader,
}

impl Hold {
    /// Whether another has the floor. If not, full attention takes it.
    fn is_taken(&self) -> bool {
        let Some(file) = &self.file else { return false };
        let tried = match self.attention {
            Attention::Full => file.try_lock(),
            Attention::Background => file.try_lock_shared(),
        };
        if self.attention == Attention::Background && tried.is_ok() {
            let _ = file.unlock();
        }
        // On a file system with no locks, everyone may speak.
        matches!(tried, Err(TryLockError::WouldBlock))
    }
}

impl Focus for Hold {
    fn is_lost(&self) -> bool {
        self.keys.interrupts() || (self.attention == Attention::Background && self.is_taken())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn one_has_the_floor_while_others_wait_or_give_way() {
        let folder = tempfile::tempdir().unwrap();
        let instance = || LockFile::new(Some(folder.path().join("a/lock")), &LineReader::default());
        let overhearing = instance().request(Attention::Background).unwrap();
        assert!(!overhearing.is_lost());
        let speaking = instance().request(Attention::Full).unwrap();
        assert!(overhearing.is_lost() && !speaking.is_lost());

        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let wait = |attention| {
                let instance = &instance;
                let is_over = &is_over;
                scope.spawn(move || {
                    instance().request(attention).map(|_| is_over.load(Ordering::SeqCst))
                })
            };
            let others = [wait(Attention::Full), wait(Attention::Background)];
            std::thread::sleep(POLL_INTERVAL * 3);
            is_over.store(true, Ordering::SeqCst);
            drop(speaking);
            assert_eq!(others.map(|other| other.join().unwrap().unwrap()), [true, true]);
        });
    }

    #[test]
    fn a_key_ends_a_turn_and_the_wait_for_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let _other = LockFile::new(Some(file.path().into()), &LineReader::default())
            .request(Attention::Full);
        let focus = LockFile::new(Some(file.path().into()), &LineReader::read(&b"\n"[..], true));
        assert!(focus.request(Attention::Full).unwrap().is_lost());

        let misplaced = LockFile::new(Some(file.path().join("lock")), &LineReader::default());
        assert!(misplaced.request(Attention::Full).err().unwrap().message.contains("Cannot open"));
    }
}
