//! Ids, and counts that are kept so that no answer has to count rows.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_store::{Param, ToParam, Tx, params, placeholders};

use super::Work;

const INSERT: &str = "INSERT INTO counters (workspace, name, value)";
const OR_ADD: &str =
    "ON CONFLICT (workspace, name) DO UPDATE SET value = counters.value + excluded.value";

impl Work<'_> {
    /// Takes `count` numbers for items of one `kind`, and gives the first. The very first is 1.
    pub(crate) fn take_numbers(&self, kind: &str, count: i64) -> Result<i64> {
        let sql = format!("{INSERT} VALUES (?1, ?2, ?3) {OR_ADD} RETURNING value");
        let last: i64 =
            self.tx.pipeline(&sql, &params![self.id(), last_name(kind), count])?.one()?;
        Ok(last - count + 1)
    }

    /// The last number that was taken for items of one `kind`, or 0.
    pub(crate) fn last_number(&self, kind: &str) -> Result<i64> {
        Ok(self.counted(&[last_name(kind)])?[0].cast_signed())
    }

    /// Adds to a kept count. [`Self::counted`] sees it after the next flush.
    pub(crate) fn count(&mut self, name: String, change: i64) {
        *self.counts.entry(name).or_default() += change;
    }

    /// Kept counts, in the order of `names`, of which there must be at least one.
    pub(crate) fn counted(&self, names: &[String]) -> Result<Vec<u64>> {
        let id = self.id();
        let list = placeholders(2, names.len());
        let sql =
            format!("SELECT name, value FROM counters WHERE workspace = ?1 AND name IN ({list})");
        let params: Vec<Param<'_>> =
            params![id].into_iter().chain(names.iter().map(String::to_param)).collect();
        let found: Vec<(String, i64)> = self.tx.all(&sql, &params)?;
        let value = |name| found.iter().find(|(other, _)| other == name).map_or(0, |(_, n)| *n);
        Ok(names.iter().map(|name| value(name).unsigned_abs()).collect())
    }

    pub(super) fn write_counts(&mut self) -> Result<()> {
        add(self.tx, self.id(), &std::mem::take(&mut self.counts))
    }
}

fn last_name(kind: &str) -> String {
    format!("last {kind}")
}

/// Adds to a workspace's kept counts, at once.
pub(crate) fn add(tx: &Tx, workspace: i64, counts: &BTreeMap<String, i64>) -> Result<()> {
    let changed = counts.iter().filter(|(_, change)| **change != 0);
    let rows: Vec<_> = changed.map(|(name, change)| params![workspace, *name, *change]).collect();
    tx.insert_many(INSERT, &rows, OR_ADD)
}
