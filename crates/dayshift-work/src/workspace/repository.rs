//! Which workspace a repository uses: the same one for all its clones, wherever they are moved,
//! and never another repository's.

use dayshift_api::Result;
use dayshift_store::{Param, Tx, params};

use super::checkout::Checkout;
use super::{Address, Locator, Repositories};

/// What a folder or an address stands for.
pub(crate) enum Resolution {
    /// This workspace, and nothing new has been learnt about the repository.
    Known(i64),
    /// This workspace, for which a write should [`remember`] the repository.
    Recognised(i64),
    Absent,
}

impl Resolution {
    pub(crate) fn workspace(&self) -> Option<i64> {
        match self {
            Self::Known(id) | Self::Recognised(id) => Some(*id),
            Self::Absent => None,
        }
    }

    pub(crate) fn recognised(workspace: Option<i64>) -> Self {
        workspace.map_or(Self::Absent, Self::Recognised)
    }
}

pub(crate) fn resolve(
    tx: &Tx,
    locator: &Locator,
    machine: Option<&dyn Repositories>,
) -> Result<Resolution> {
    let known = |workspace: Option<i64>| workspace.map_or(Resolution::Absent, Resolution::Known);
    match locator {
        Locator::Name(name) => {
            let sql = "SELECT id FROM workspaces WHERE name_key = ?1";
            Ok(known(tx.first(sql, &params![name.to_lowercase()])?))
        }
        Locator::Folder(folder) => match Checkout::at(folder, machine) {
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
pub(crate) fn remember(
    tx: &Tx,
    locator: &Locator,
    workspace: i64,
    machine: Option<&dyn Repositories>,
) -> Result<()> {
    let row = match locator {
        Locator::Name(_) => return Ok(()),
        Locator::Folder(folder) => match Checkout::at(folder, machine) {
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

/// Makes the repositories that use `workspace` use none. Says whether there were any.
pub(crate) fn forget_all(tx: &Tx, workspace: i64) -> Result<bool> {
    let mut rows = 0;
    for table in ["repositories", "workspace_folders"] {
        rows +=
            tx.execute(&format!("DELETE FROM {table} WHERE workspace = ?1"), &params![workspace])?;
    }
    Ok(rows > 0)
}

/// What is kept of a repository.
pub(crate) struct Row {
    pub(crate) folder: String,
    pub(crate) file_id: String,
    pub(crate) origin: Option<String>,
    pub(crate) first_commit: Option<String>,
}

pub(crate) fn linked(tx: &Tx, folder: &str) -> Result<Option<i64>> {
    let sql = "SELECT workspace FROM workspace_folders WHERE folder = ?1";
    tx.pipeline(sql, &params![folder])?.first()
}

fn link(tx: &Tx, folder: &str, workspace: i64) -> Result<()> {
    let sql = "INSERT INTO workspace_folders (folder, workspace) VALUES (?1, ?2)
               ON CONFLICT (folder) DO UPDATE SET workspace = excluded.workspace";
    tx.execute(sql, &params![folder, workspace])?;
    Ok(())
}

/// The oldest workspace of the repositories that meet `condition`.
pub(crate) fn oldest(tx: &Tx, condition: &str, values: &[Param<'_>]) -> Result<Option<i64>> {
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
    let sql =
        "SELECT id FROM workspaces WHERE name_key = ?1 AND deleted_at IS NULL AND NOT EXISTS (
                   SELECT 1 FROM repositories WHERE workspace = workspaces.id
                   AND (origin IS NOT NULL OR first_commit IS NOT NULL))";
    for name in address.names() {
        if let Some(workspace) = tx.first(sql, &params![name.to_lowercase()])? {
            return Ok(Some(workspace));
        }
    }
    Ok(None)
}
