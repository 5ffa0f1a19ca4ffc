//! Reading claims, with no change to any lease.

use dayshift_api::work::{ClaimRow, Claims, TodoClaims};
use dayshift_api::{Error, Result, TodoId};
use dayshift_store::params;

use super::record::{Record, columns_without_texts};
use super::{lease, store};
use crate::call::{Call, Run};
use crate::transaction::Work;

const MAX_CLAIMS: usize = 1000;

impl Run for TodoClaims {
    fn run(self, call: &mut Call<'_>) -> Result<Claims> {
        if self.lease.is_some() && self.id.is_none() {
            return Err(Error::invalid("id", "Checking a lease needs its TODO's id"));
        }
        let found = call.read(self.workspace.as_deref(), |work, _| {
            let items = records(work, &self)?.into_iter().map(|record| row(work, record));
            Ok(Claims { items: items.collect() })
        })?;
        match (found, &self.id) {
            (None, Some(id)) => Err(TodoId::not_found(id, "id")),
            (found, _) => Ok(found.unwrap_or_default()),
        }
    }
}

fn records(work: &Work<'_>, input: &TodoClaims) -> Result<Vec<Record>> {
    match (&input.id, &input.lease) {
        (Some(id), Some(lease)) => Ok(vec![lease::held(work, id, lease)?]),
        (Some(id), None) => {
            let record = store::load(work, id, "id")?;
            Ok(Vec::from_iter(record.lease_expires.is_some().then_some(record)))
        }
        (None, _) => {
            let sql = format!(
                "SELECT {} FROM todos AS found /*sqlite INDEXED BY todos_by_expiry*/
                 WHERE workspace = ?1 AND lease_expires IS NOT NULL
                 ORDER BY lease_expires, number LIMIT {MAX_CLAIMS}",
                columns_without_texts()
            );
            work.tx.all(&sql, &params![work.id()])
        }
    }
}

fn row(work: &Work<'_>, record: Record) -> ClaimRow {
    ClaimRow {
        id: record.id(),
        lease_expires: record.lease_expires.map(|at| work.moment(at)),
        lease_seconds: lease::length(&record).as_secs() as u32,
        anothers_lease: lease::is_held_by_another(work, &record),
        title: record.title,
        claimed_by: record.holder.unwrap_or_default(),
        paths: record.paths,
    }
}
