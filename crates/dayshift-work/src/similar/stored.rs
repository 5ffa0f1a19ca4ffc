//! Making the index again from the stored reports.

use dayshift_api::Result;
use dayshift_store::{Tx, params};

use super::{Text, add, clear};
use crate::service::Service;
use crate::triage::likeness;

/// Reports for each transaction, so that those who file meanwhile hardly wait.
const BATCH: usize = 200;

/// A report's number, title, body and component.
pub(crate) type Stored = (i64, String, String, Option<String>);

impl Service {
    /// Makes the index of suggested duplicates again for every workspace, and says how many reports
    /// it holds. Others can file meanwhile.
    pub fn reindex_reports(&self) -> Result<u64> {
        let mut count = 0;
        for workspace in workspaces(self)? {
            let tx = self.lock(workspace)?;
            tx.allow_long_work()?;
            clear(&tx, workspace)?;
            let numbers = likeness::indexable(&tx, workspace)?;
            tx.commit()?;
            for numbers in numbers.chunks(BATCH) {
                let tx = self.lock(workspace)?;
                add_stored(&tx, workspace, numbers)?;
                tx.commit()?;
                count += numbers.len() as u64;
            }
        }
        Ok(count)
    }

    fn lock(&self, workspace: i64) -> Result<Tx> {
        let tx = self.database.write()?;
        let sql = "SELECT id FROM workspaces WHERE id = ?1 /*postgres FOR NO KEY UPDATE*/";
        tx.all::<i64>(sql, &params![workspace]).map(|_| tx)
    }
}

pub(super) fn workspaces(service: &Service) -> Result<Vec<i64>> {
    let Some(tx) = service.database.read()? else { return Ok(Vec::new()) };
    tx.all("SELECT id FROM workspaces ORDER BY id", &[])
}

/// Indexes stored reports by their numbers. The workspace must be locked.
fn add_stored(tx: &Tx, workspace: i64, numbers: &[i64]) -> Result<()> {
    let text = |(number, title, body, component): Stored| {
        (number, Text::words_only(&title, &body, component.as_deref()))
    };
    let texts: Vec<_> = likeness::texts(tx, workspace, numbers)?.into_iter().map(text).collect();
    add(tx, workspace, &Vec::from_iter(texts.iter().map(|(number, text)| (*number, text))))
}
