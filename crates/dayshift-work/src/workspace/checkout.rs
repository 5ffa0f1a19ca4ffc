//! Recognising a repository on this machine, after it was moved, cloned or replaced.

use std::fmt;

use dayshift_api::Result;
use dayshift_store::{Tx, params};

use super::repository::{Resolution, Row, linked, oldest};
use super::{Address, Locator};

/// On a miss, at most this many other folders are looked at.
const MAX_INSPECTED: usize = 1000;

/// The repositories on this machine. The service itself never looks at a folder.
pub trait Repositories: fmt::Debug + Send + Sync {
    /// What is quick to learn about the repository in `folder`, if there is one.
    fn inspect(&self, folder: &str) -> Option<Repository>;

    /// The commit that it starts with. This may take a run of git.
    fn first_commit(&self, folder: &str) -> Option<String>;

    /// Whether the repository that had `file_id` is still in `folder`.
    fn is_still_in(&self, folder: &str, file_id: &str) -> bool;
}

/// A repository on this machine.
#[derive(Clone, Debug, Default)]
pub struct Repository {
    /// The file system's id for its git folder, which a move keeps. Empty if there is none.
    pub file_id: String,
    /// Its origin's address, or that of its origin's origin if it was cloned from a clone.
    pub origin: Option<Address>,
    /// The folder on this machine that it was cloned from.
    pub cloned_from: Option<String>,
}

/// A folder on this machine that holds a repository.
pub(super) struct Checkout<'a> {
    machine: &'a dyn Repositories,
    folder: &'a str,
    file_id: String,
    origin: Option<String>,
    cloned_from: Option<String>,
}

impl<'a> Checkout<'a> {
    pub(super) fn at(folder: &'a str, machine: Option<&'a dyn Repositories>) -> Option<Self> {
        let machine = machine?;
        let Repository { file_id, origin, cloned_from } = machine.inspect(folder)?;
        let origin = origin.as_ref().map(Address::key);
        Some(Self { machine, folder, file_id, origin, cloned_from })
    }

    pub(super) fn row(&self) -> Row {
        Row {
            folder: self.folder.to_owned(),
            file_id: self.file_id.clone(),
            origin: self.origin.clone(),
            first_commit: self.commit_for_lack_of_origin(),
        }
    }

    /// A long history is slow to walk, and a repository that has one has an origin too.
    fn commit_for_lack_of_origin(&self) -> Option<String> {
        match self.origin {
            Some(_) => None,
            None => self.machine.first_commit(self.folder),
        }
    }

    pub(super) fn resolve(&self, tx: &Tx) -> Result<Resolution> {
        let sql = "SELECT workspace, origin, first_commit FROM repositories
                   WHERE folder = ?1 AND file_id = ?2";
        let row: Option<(i64, Option<String>, Option<String>)> =
            tx.pipeline(sql, &params![self.folder, self.file_id])?.first()?;
        let Some((workspace, origin, first_commit)) = row else {
            return Ok(Resolution::recognised(self.recognise(tx)?));
        };
        if self.has_become_another(tx, workspace, origin.as_deref())? {
            return Ok(Resolution::recognised(oldest(tx, "origin = ?1", &params![self.origin])?));
        }
        let has_first_commit_now =
            first_commit.is_none() && self.commit_for_lack_of_origin().is_some();
        if origin != self.origin || has_first_commit_now {
            return Ok(Resolution::Recognised(workspace));
        }
        Ok(Resolution::Known(workspace))
    }

    /// Whether it joined `workspace` as a clone, as of a template, and now has an origin of its own.
    /// An origin that keeps its name has only moved, and the first clone keeps the workspace.
    fn has_become_another(&self, tx: &Tx, workspace: i64, was: Option<&str>) -> Result<bool> {
        let (Some(was), Some(is)) = (was, self.origin.as_deref()) else { return Ok(false) };
        if was.rsplit('/').next() == is.rsplit('/').next() {
            return Ok(false);
        }
        let sql = "SELECT folder, file_id, origin FROM repositories
                   WHERE workspace = ?1 AND file_id <> ?2 AND folder <> ?3";
        let others: Vec<(String, String, Option<String>)> =
            tx.all(sql, &params![workspace, self.file_id, self.folder])?;
        let name: String =
            tx.one("SELECT name FROM workspaces WHERE id = ?1", &params![workspace])?;
        let is_first = |folder: &str| Locator::Folder(folder.to_owned()).name() == name;
        Ok(!is_first(self.folder)
            && others.iter().any(|(folder, file_id, _)| {
                is_first(folder) && self.machine.is_still_in(folder, file_id)
            })
            && others.iter().all(|(.., origin)| *origin != self.origin))
    }

    fn recognise(&self, tx: &Tx) -> Result<Option<i64>> {
        let clues = [Self::moved, Self::same_place, Self::clone_of, Self::moved_across_disks];
        for clue in clues {
            if let Some(workspace) = clue(self, tx)? {
                return Ok(Some(workspace));
            }
        }
        Ok(None)
    }

    fn moved(&self, tx: &Tx) -> Result<Option<i64>> {
        oldest(tx, "file_id = ?1 AND file_id <> ''", &params![self.file_id])
    }

    /// The folder's workspace, unless that is another repository's. A clone that was made again,
    /// or restored from a backup, is not another.
    fn same_place(&self, tx: &Tx) -> Result<Option<i64>> {
        let Some(workspace) = linked(tx, self.folder)? else { return Ok(None) };
        let sql = "SELECT DISTINCT origin, first_commit FROM repositories
                   WHERE folder = ?1 AND workspace = ?2";
        let earlier: Vec<(Option<String>, Option<String>)> =
            tx.all(sql, &params![self.folder, workspace])?;
        let is_same = |(origin, first_commit): &(Option<String>, Option<String>)| {
            (origin.is_some() && *origin == self.origin)
                || (first_commit.is_some()
                    && *first_commit == self.machine.first_commit(self.folder))
        };
        Ok((earlier.is_empty() || earlier.iter().any(is_same)).then_some(workspace))
    }

    fn clone_of(&self, tx: &Tx) -> Result<Option<i64>> {
        if let Some(workspace) = oldest(tx, "origin = ?1", &params![self.origin])? {
            return Ok(Some(workspace));
        }
        // The others may have an origin that no write has told yet, or none: a clone of a folder
        // has only that folder to go by.
        let sql = format!(
            "SELECT folder, workspace FROM workspace_folders AS f WHERE folder <> ?1
             AND NOT EXISTS (SELECT 1 FROM repositories WHERE folder = f.folder AND origin IS NOT NULL)
             ORDER BY workspace LIMIT {MAX_INSPECTED}"
        );
        let others: Vec<(String, i64)> = tx.all(&sql, &params![self.folder])?;
        let related = others.into_iter().find(|(folder, _)| self.is_related_to(folder));
        Ok(related.map(|(_, workspace)| workspace))
    }

    fn is_related_to(&self, folder: &str) -> bool {
        let Some(other) = self.machine.inspect(folder) else { return false };
        match &other.origin {
            Some(origin) => self.origin == Some(origin.key()),
            None => {
                let source = self.cloned_from.as_deref().unwrap_or(self.folder);
                source == other.cloned_from.as_deref().unwrap_or(folder)
            }
        }
    }

    /// Two projects can start from one template, so a first commit counts only if the repository
    /// that had it has gone.
    fn moved_across_disks(&self, tx: &Tx) -> Result<Option<i64>> {
        let sql = "SELECT workspace, folder, file_id FROM repositories
                   WHERE first_commit = ?1 AND origin IS NULL ORDER BY workspace";
        let same: Vec<(i64, String, String)> =
            tx.all(sql, &params![self.commit_for_lack_of_origin()])?;
        let is_in_use = |workspace: i64| {
            let mut places = same.iter().filter(|(other, ..)| *other == workspace);
            places.any(|(_, folder, file_id)| self.machine.is_still_in(folder, file_id))
        };
        Ok(same.iter().map(|(workspace, ..)| *workspace).find(|id| !is_in_use(*id)))
    }
}
