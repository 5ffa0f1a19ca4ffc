//! Storing and comparing what the embedding model makes of reports.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_match::Meaning;
use dayshift_store::{Tx, number_list, params};

use super::model::damaged;
use super::stored;
use crate::call::Call;
use crate::service::Service;
use crate::triage::likeness;

/// How many of the newest reports are compared by meaning even if they share no word.
const NEWEST: usize = 1000;
/// Reports for each transaction, so that an interruption loses little.
const BATCH: usize = 32;

/// A report's meaning, and the digest of the model that found it.
#[derive(Debug)]
pub(super) struct Embedded {
    model: String,
    meaning: Meaning,
}

impl Embedded {
    /// `None` without a model. One that fails only adds a warning, so the report is still filed.
    pub(super) fn new(call: &mut Call<'_>, title: &str, body: &str) -> Option<Self> {
        let service = call.service;
        let embed = || -> Result<_> {
            let Some(loaded) = service.load_model()? else { return Ok(None) };
            let meaning = loaded.model.embed(title, body).map_err(|error| damaged(&error))?;
            Ok(Some(Self { model: loaded.digest.clone(), meaning }))
        };
        embed().unwrap_or_else(|error| {
            let hint = error.hint.unwrap_or_default();
            call.warnings.add(format!("{}. Only words were compared. {hint}", error.message));
            None
        })
    }

    pub(super) fn store(&self, tx: &Tx, workspace: i64, report: i64) -> Result<()> {
        let sql = "INSERT INTO similar_vectors VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING";
        tx.execute(sql, &params![workspace, self.model, report, self.meaning.encode()]).map(drop)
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

impl Service {
    /// Has the installed model read the reports that it has not, the newest first. `progress` hears
    /// how many are done. It can be interrupted and run again, and others can file meanwhile.
    pub fn embed_reports(&self, mut progress: impl FnMut(u64)) -> Result<()> {
        let Some(loaded) = self.load_model()? else { return Ok(()) };
        let mut done = 0;
        for workspace in stored::workspaces(self)? {
            let sql = "SELECT report FROM similar_reports WHERE workspace = ?1 EXCEPT
                       SELECT report FROM similar_vectors WHERE workspace = ?1 AND model = ?2
                       ORDER BY report DESC";
            let waiting: Vec<i64> =
                self.database.write()?.all(sql, &params![workspace, loaded.digest])?;
            for numbers in waiting.chunks(BATCH) {
                let reports = likeness::texts(&self.database.write()?, workspace, numbers)?;
                let mut batch = Vec::new();
                for (number, title, body, _) in reports {
                    let meaning =
                        loaded.model.embed(&title, &body).map_err(|error| damaged(&error))?;
                    batch.push((number, Embedded { model: loaded.digest.clone(), meaning }));
                }
                let tx = self.database.write()?;
                batch
                    .iter()
                    .try_for_each(|(number, embedded)| embedded.store(&tx, workspace, *number))?;
                tx.commit()?;
                done += batch.len() as u64;
                progress(done);
            }
        }
        Ok(())
    }
}

/// How many reports are indexed, and how many of those `model` has read.
pub(super) fn counts(service: &Service, model: &str) -> Result<(u64, u64)> {
    let Some(tx) = service.database.read()? else { return Ok((0, 0)) };
    let sql = "SELECT COUNT(*), COUNT(v.report) FROM similar_reports r LEFT JOIN similar_vectors v
               ON v.workspace = r.workspace AND v.model = ?1 AND v.report = r.report";
    let (reports, embedded): (i64, i64) = tx.one(sql, &params![model])?;
    Ok((reports.unsigned_abs(), embedded.unsigned_abs()))
}

pub(super) fn forget_all_but(service: &Service, model: &str) -> Result<()> {
    let Some(tx) = service.database.write_if_present()? else { return Ok(()) };
    tx.execute("DELETE FROM similar_vectors WHERE model <> ?1", &params![model])?;
    tx.commit()
}
