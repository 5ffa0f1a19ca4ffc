//! What a run holds, on disk, for the run that finds it dead.
//!
//! Each run has a numbered folder with its worktrees and a file for each job. It locks that folder,
//! and the system frees the lock however the run ends.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use dayshift_api::Result;
use dayshift_api::work::TodoClaim;
use serde::de::DeserializeOwned;

use crate::files;
use crate::job::{Held, Progress};

const CLAIM: &str = "claim.json";
const LOCK: &str = "lock";
const JOB: &str = "job";

pub(crate) struct Journal {
    pub(crate) folder: PathBuf,
    _lock: File,
}

impl Journal {
    /// The first in `runs` that no run has. It may hold what a dead one left.
    pub(crate) fn first_free(runs: &Path) -> Result<Self> {
        let mut number = 1;
        loop {
            if let Some(journal) = Self::take(runs.join(number.to_string()))? {
                return Ok(journal);
            }
            number += 1;
        }
    }

    /// Those beside this one whose runs are dead, and left something.
    pub(crate) fn abandoned(&self) -> Vec<Self> {
        let others = entries(self.folder.parent().unwrap_or(&self.folder));
        let others = others.filter(|folder| *folder != self.folder && entries(folder).count() > 1);
        others.filter_map(|folder| Self::take(folder).ok()?).collect()
    }

    fn take(folder: PathBuf) -> Result<Option<Self>> {
        files::private_folder(&folder)?;
        let path = folder.join(LOCK);
        let file = files::lock_file(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { folder, _lock: file })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(files::at(&path)(error)),
        }
    }

    /// Keeps a claim that is about to be sent. Its key gives the same lease again.
    pub(crate) fn before_claim(&self, claim: &TodoClaim) -> Result<()> {
        files::replace(&self.folder.join(CLAIM), serde_json::json!(claim).to_string().as_bytes())
    }

    pub(crate) fn after_claim(&self) {
        let _ = fs::remove_file(self.folder.join(CLAIM));
    }

    /// A claim whose answer was never kept.
    pub(crate) fn unanswered_claim(&self) -> Option<TodoClaim> {
        read(&self.folder.join(CLAIM))
    }

    fn file(&self, claim: &Held) -> PathBuf {
        self.folder.join(format!("{}.{}.{JOB}", claim.id, claim.attempt))
    }

    pub(crate) fn write(&self, claim: &Held, progress: &Progress) -> Result<()> {
        files::replace(
            &self.file(claim),
            serde_json::json!([claim, progress]).to_string().as_bytes(),
        )
    }

    pub(crate) fn remove(&self, claim: &Held) {
        let _ = fs::remove_file(self.file(claim));
    }

    fn job_files(&self) -> impl Iterator<Item = PathBuf> {
        entries(&self.folder).filter(|path| path.extension().is_some_and(|it| it == JOB))
    }

    pub(crate) fn jobs(&self) -> Vec<(Held, Progress)> {
        self.job_files().filter_map(|path| read(&path)).collect()
    }

    /// The jobs' files that cannot be read, as after a power cut.
    pub(crate) fn damaged(&self) -> Vec<PathBuf> {
        self.job_files().filter(|path| read::<(Held, Progress)>(path).is_none()).collect()
    }

    /// Its worktrees and scratch folders.
    pub(crate) fn subfolders(&self) -> Vec<PathBuf> {
        entries(&self.folder).filter(|path| path.is_dir()).collect()
    }

    /// Removes the drafts and indexes that a kill has left.
    pub(crate) fn remove_litter(&self) {
        let needed = [self.folder.join(LOCK), self.folder.join(CLAIM)];
        let needed = Vec::from_iter(self.job_files().chain(needed));
        for path in entries(&self.folder).filter(|path| !needed.contains(path)) {
            let _ = fs::remove_file(path);
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
