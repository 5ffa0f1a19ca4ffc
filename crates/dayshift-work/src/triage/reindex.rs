//! Making the index of similar reports again from the stored reports.

use dayshift_api::Result;
use dayshift_store::{Database, Tx, params};

use super::{likeness, report};
use crate::service::Service;
use crate::similar;

/// Reports for each transaction, so that those who file meanwhile hardly wait.
const REPORTS_PER_TRANSACTION: usize = 200;
const REPORTS_IN_MEMORY: usize = 500;

impl Service {
    /// Makes the index of suggested duplicates again for every workspace, and says how many reports
    /// it holds. Others can file meanwhile.
    pub fn reindex_reports(&self) -> Result<u64> {
        let mut count = 0;
        for workspace in workspaces(&self.database)? {
            let tx = lock(&self.database, workspace)?;
            tx.allow_long_work()?;
            similar::clear(&tx, workspace)?;
            let numbers = indexable(&tx, workspace)?;
            tx.commit()?;
            for numbers in numbers.chunks(REPORTS_PER_TRANSACTION) {
                let tx = lock(&self.database, workspace)?;
                add(&tx, workspace, numbers)?;
                tx.commit()?;
                count += numbers.len() as u64;
            }
        }
        Ok(count)
    }
}

/// Fills the index for a workspace that has none yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    for numbers in indexable(tx, workspace)?.chunks(REPORTS_IN_MEMORY) {
        add(tx, workspace, numbers)?;
    }
    Ok(())
}

pub(super) fn workspaces(database: &Database) -> Result<Vec<i64>> {
    let Some(tx) = database.read()? else { return Ok(Vec::new()) };
    tx.all("SELECT id FROM workspaces ORDER BY id", &[])
}

fn lock(database: &Database, workspace: i64) -> Result<Tx> {
    let sql = "SELECT id FROM workspaces WHERE id = ?1 /*postgres FOR NO KEY UPDATE*/";
    let (tx, _) = database.write_locked(|tx| {
        tx.refuse_during_long_write(Some(workspace))?;
        tx.all::<i64>(sql, &params![workspace])
    })?;
    Ok(tx)
}

/// The reports that belong in the index: the first few of each group, and any that began one.
fn indexable(tx: &Tx, workspace: i64) -> Result<Vec<i64>> {
    let sql = "SELECT report FROM (
                   SELECT report, matched, ROW_NUMBER() OVER (PARTITION BY grp ORDER BY report) AS place
                   FROM triage_members WHERE workspace = ?1) AS m
               WHERE place <= ?2 OR matched IS NULL ORDER BY report";
    tx.all(sql, &params![workspace, likeness::INDEXED_PER_GROUP])
}

/// Indexes stored reports by their words, since a model is too slow for many. The workspace must be
/// locked.
fn add(tx: &Tx, workspace: i64, numbers: &[i64]) -> Result<()> {
    let reports = report::numbered(tx, workspace, numbers)?;
    let texts: Vec<_> = reports.iter().map(likeness::text_of).collect();
    let numbered: Vec<_> = reports.iter().map(|report| report.number).zip(&texts).collect();
    similar::add(tx, workspace, &numbered)
}
