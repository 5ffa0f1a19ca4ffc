//! Which workspace a repository uses: the same one for all its clones, wherever they are moved,
//! and never another repository's.

use std::fmt;

use dayshift_api::Result;

use super::{Address, Locator};
use crate::Service;
use crate::db::{Param, Tx, params};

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

/// What a folder or an address stands for.
pub(super) enum Resolution {
    /// This workspace, and nothing new has been learnt about the repository.
    Known(i64),
    /// This workspace, for which a write should [`remember`] the repository.
    Recognised(i64),
    Absent,
}

impl Resolution {
    pub(super) fn workspace(&self) -> Option<i64> {
        match self {
            Self::Known(id) | Self::Recognised(id) => Some(*id),
            Self::Absent => None,
        }
    }

    fn recognised(workspace: Option<i64>) -> Self {
        workspace.map_or(Self::Absent, Self::Recognised)
    }
}

pub(super) fn resolve(tx: &Tx, locator: &Locator, service: &Service) -> Result<Resolution> {
    let known = |workspace: Option<i64>| workspace.map_or(Resolution::Absent, Resolution::Known);
    match locator {
        Locator::Name(name) => {
            let sql = "SELECT id FROM workspaces WHERE name_key = ?1";
            Ok(known(tx.first(sql, &params![name.to_lowercase()])?))
        }
        Locator::Folder(folder) => match Checkout::at(folder, service) {
            Some(checkout) => checkout.resolve(tx),
            None => Ok(known(linked(tx, folder)?)),
        },
        Locator::Address(address) => match linked(tx, &address.key())? {
            Some(workspace) => Ok(Resolution::Known(workspace)),
            None => Ok(Resolution::recognised(recognise_address(tx, address)?)),
        },
    }
}

/// Makes the repository use `workspace` from now on.
pub(super) fn remember(
    tx: &Tx,
    locator: &Locator,
    workspace: i64,
    service: &Service,
) -> Result<()> {
    let row = match locator {
        Locator::Name(_) => return Ok(()),
        Locator::Folder(folder) => match Checkout::at(folder, service) {
            Some(checkout) => checkout.row(),
            None => {
                let sql = "UPDATE repositories SET workspace = ?2 WHERE folder = ?1";
                tx.execute(sql, &params![folder, workspace])?;
                return link(tx, folder, workspace);
            }
        },
        Locator::Address(address) => Row {
            folder: address.key(),
            // One with an origin is known by that alone.
            file_id: address.file_id().filter(|_| address.origin().is_none()).unwrap_or_default(),
            origin: address.origin(),
            first_commit: address.first_commit(),
        },
    };
    let sql = "INSERT INTO repositories (folder, file_id, workspace, origin, first_commit)
               VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (folder, file_id) DO UPDATE SET
                   workspace = excluded.workspace, origin = excluded.origin,
                   first_commit = COALESCE(excluded.first_commit, repositories.first_commit)";
    tx.execute(sql, &params![row.folder, row.file_id, workspace, row.origin, row.first_commit])?;
    // The places where it used to be must not disagree.
    let sql = "UPDATE repositories SET workspace = ?2 WHERE file_id = ?1 AND file_id <> ''";
    tx.execute(sql, &params![row.file_id, workspace])?;
    link(tx, &row.folder, workspace)
}

struct Row {
    folder: String,
    file_id: String,
    origin: Option<String>,
    first_commit: Option<String>,
}

fn linked(tx: &Tx, folder: &str) -> Result<Option<i64>> {
    tx.first("SELECT workspace FROM workspace_folders WHERE folder = ?1", &params![folder])
}

fn link(tx: &Tx, folder: &str, workspace: i64) -> Result<()> {
    let sql = "INSERT INTO workspace_folders (folder, workspace) VALUES (?1, ?2)
               ON CONFLICT (folder) DO UPDATE SET workspace = excluded.workspace";
    tx.execute(sql, &params![folder, workspace])?;
    Ok(())
}

/// The oldest workspace of the repositories that meet `condition`.
fn oldest(tx: &Tx, condition: &str, values: &[Param<'_>]) -> Result<Option<i64>> {
    tx.one(&format!("SELECT MIN(workspace) FROM repositories WHERE {condition}"), values)
}

/// The workspace that a clone has used, or else one with its name that no other repository has.
fn recognise_address(tx: &Tx, address: &Address) -> Result<Option<i64>> {
    let origin = address.origin();
    if let Some(workspace) = oldest(tx, "origin = ?1", &params![origin])? {
        return Ok(Some(workspace));
    }
    // One that had no origin may since have been renamed, or given this one.
    if let Some(workspace) = oldest(tx, "file_id = ?1", &params![address.file_id()])? {
        return Ok(Some(workspace));
    }
    // Two projects can start from one template, so a first commit counts only with the name.
    let sql =
        "SELECT workspace, folder FROM repositories WHERE first_commit = ?1 ORDER BY workspace";
    for (workspace, folder) in tx.all::<(i64, String)>(sql, &params![address.first_commit()])? {
        if Locator::Folder(folder).name().to_lowercase() == address.name().to_lowercase() {
            return Ok(Some(workspace));
        }
    }
    let sql = "SELECT id FROM workspaces WHERE name_key = ?1 AND NOT EXISTS (
                   SELECT 1 FROM repositories WHERE workspace = workspaces.id
                   AND (origin IS NOT NULL OR first_commit IS NOT NULL))";
    for name in address.names() {
        if let Some(workspace) = tx.first(sql, &params![name.to_lowercase()])? {
            return Ok(Some(workspace));
        }
    }
    Ok(None)
}

/// A folder on this machine that holds a repository.
struct Checkout<'a> {
    machine: &'a dyn Repositories,
    folder: &'a str,
    file_id: String,
    origin: Option<String>,
    cloned_from: Option<String>,
}

impl<'a> Checkout<'a> {
    fn at(folder: &'a str, service: &'a Service) -> Option<Self> {
        let machine = service.settings.repositories.as_deref()?;
        let Repository { file_id, origin, cloned_from } = machine.inspect(folder)?;
        let origin = origin.as_ref().map(Address::key);
        Some(Self { machine, folder, file_id, origin, cloned_from })
    }

    fn row(&self) -> Row {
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

    fn resolve(&self, tx: &Tx) -> Result<Resolution> {
        let sql = "SELECT workspace, origin, first_commit FROM repositories
                   WHERE folder = ?1 AND file_id = ?2";
        let row: Option<(i64, Option<String>, Option<String>)> =
            tx.first(sql, &params![self.folder, self.file_id])?;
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
