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
