//! Storing and comparing what the embedding model makes of reports.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_match::Meaning;
use dayshift_store::{Database, Tx, number_list, params};

use super::model::{Loaded, damaged};

/// How many of the newest reports are compared by meaning even if they share no word.
const NEWEST: usize = 1000;

/// A report's meaning, and the digest of the model that found it.
#[derive(Debug)]
pub(crate) struct Embedded {
    model: String,
    meaning: Meaning,
}

impl Embedded {
    pub(crate) fn new(loaded: &Loaded, title: &str, body: &str) -> Result<Self> {
        let meaning = loaded.model.embed(title, body).map_err(|error| damaged(&error))?;
        Ok(Self { model: loaded.digest.clone(), meaning })
    }

    pub(crate) fn store(&self, tx: &Tx, workspace: i64, report: i64) -> Result<()> {
        let sql = "INSERT INTO similar_vectors VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING";
        tx.execute(sql, &params![workspace, self.model, report, self.meaning.encode()])?;
        Ok(())
    }

    /// How close in meaning the `listed` reports and the newest are.
    pub(super) fn closeness(
        &self,
        tx: &Tx,
        workspace: i64,
        listed: &[i64],
    ) -> Result<BTreeMap<i64, f64>> {
        let mut closeness = BTreeMap::new();
        for which in [
            format!("AND report IN ({})", number_list(listed)),
            format!("ORDER BY report DESC LIMIT {NEWEST}"),
        ] {
            let sql = format!(
                "SELECT report, vector FROM similar_vectors WHERE workspace = ?1 AND model = ?2 {which}"
            );
            for (report, vector) in
                tx.all::<(i64, String)>(&sql, &params![workspace, self.model])?
            {
                closeness.insert(report, self.meaning.closeness(&Meaning::decode(&vector)));
            }
        }
        Ok(closeness)
    }
}

/// The indexed reports that `model` has not read, the newest first.
pub(crate) fn unread(tx: &Tx, workspace: i64, model: &str) -> Result<Vec<i64>> {
    let sql = "SELECT report FROM similar_reports WHERE workspace = ?1 EXCEPT
               SELECT report FROM similar_vectors WHERE workspace = ?1 AND model = ?2
               ORDER BY report DESC";
    tx.all(sql, &params![workspace, model])
}

/// How many reports are indexed, and how many of those `model` has read.
pub(crate) fn counts(database: &Database, model: &str) -> Result<(u64, u64)> {
    let Some(tx) = database.read()? else { return Ok((0, 0)) };
    let sql = "SELECT COUNT(*), COUNT(v.report) FROM similar_reports r LEFT JOIN similar_vectors v
               ON v.workspace = r.workspace AND v.model = ?1 AND v.report = r.report";
    let (reports, embedded): (i64, i64) = tx.one(sql, &params![model])?;
    Ok((reports.unsigned_abs(), embedded.unsigned_abs()))
}

pub(crate) fn forget_all_but(database: &Database, model: &str) -> Result<()> {
    let Some(tx) = database.write_if_present()? else { return Ok(()) };
    tx.execute("DELETE FROM similar_vectors WHERE model <> ?1", &params![model])?;
    tx.commit()
}
