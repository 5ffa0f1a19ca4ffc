//! Managing the embedding model, and having it read the stored reports.

use dayshift_api::Result;
use serde::Serialize;

use super::{likeness, reindex, report};
use crate::service::Service;
use crate::similar::meaning::{self, Embedded};

/// Reports for each transaction, so that an interruption loses little.
const BATCH: usize = 32;

/// The installed model, and how far it has come.
#[derive(Clone, Debug, Serialize)]
pub struct ModelStatus {
    /// The name or folder that it was installed from.
    pub name: String,
    /// Where its files are.
    pub folder: String,
    /// How many reports are indexed, in all workspaces.
    pub reports: u64,
    /// How many of them the model has read.
    pub embedded: u64,
}

impl Service {
    /// Installs the model whose files `read` gives, in place of any other. Nothing changes unless
    /// it works. Follow it with [`Self::embed_reports`].
    pub fn install_model(
        &self,
        name: &str,
        read: impl FnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let digest = self.model.install(name, read)?;
        meaning::forget_all_but(&self.database, &digest)
    }

    /// Removes the model and what it made of the reports, and says whether there was one.
    pub fn remove_model(&self) -> Result<bool> {
        let removed = self.model.remove()?;
        meaning::forget_all_but(&self.database, "")?;
        Ok(removed)
    }

    /// The installed model, if there is one. A damaged one is an error.
    pub fn model_status(&self) -> Result<Option<ModelStatus>> {
        let Some(loaded) = self.model.load()? else { return Ok(None) };
        let (reports, embedded) = meaning::counts(&self.database, &loaded.digest)?;
        let folder = self.model.path()?.display().to_string();
        Ok(Some(ModelStatus { name: loaded.name.clone(), folder, reports, embedded }))
    }

    /// Has the installed model read the reports that it has not, the newest first. `progress` hears
    /// how many are done. It can be interrupted and run again, and others can file meanwhile.
    pub fn embed_reports(&self, mut progress: impl FnMut(u64)) -> Result<()> {
        let Some(loaded) = self.model.load()? else { return Ok(()) };
        let mut done = 0;
        for workspace in reindex::workspaces(&self.database)? {
            let waiting = meaning::unread(&self.database.write()?, workspace, &loaded.digest)?;
            for numbers in waiting.chunks(BATCH) {
                let reports = report::numbered(&self.database.write()?, workspace, numbers)?;
                let mut batch = Vec::new();
                for report in &reports {
                    batch.push(Embedded::new(&loaded, &report.title, &likeness::prose(report))?);
                }
                let tx = self.database.write()?;
                for (report, embedded) in reports.iter().zip(&batch) {
                    embedded.store(&tx, workspace, report.number)?;
                }
                tx.commit()?;
                done += batch.len() as u64;
                progress(done);
            }
        }
        Ok(())
    }
}
