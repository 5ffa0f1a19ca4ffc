//! A process lock as a locked file, which the kernel frees however its process ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::connection::Holder;

pub(super) struct LockFile {
    path: PathBuf,
    _file: File,
}

impl LockFile {
    pub(super) fn take(path: PathBuf) -> io::Result<Self> {
        let file = super::private_file(&path)?;
        file.lock()?;
        Ok(Self { path, _file: file })
    }

    /// Whether a process has it. In doubt, one does.
    pub(super) fn is_held(path: &Path) -> bool {
        match File::open(path) {
            Ok(file) => file.try_lock_shared().is_err(),
            Err(error) => error.kind() != ErrorKind::NotFound,
        }
    }

    /// Also removes the file that a dead process left.
    pub(super) fn holder(path: &Path) -> Holder {
        match File::open(path).map(|file| file.try_lock_shared()) {
            Ok(Err(TryLockError::WouldBlock)) => Holder::Alive,
            Ok(Ok(())) => {
                let _ = fs::remove_file(path);
                Holder::Gone
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Holder::Gone,
            Err(_) | Ok(Err(TryLockError::Error(_))) => Holder::Unknown,
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
