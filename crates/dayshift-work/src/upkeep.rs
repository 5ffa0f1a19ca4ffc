//! What each kind of item needs when time passes, or the schema changes.

use std::sync::LazyLock;

use dayshift_api::Result;
use dayshift_store::{Observer, Tx};

use crate::service::Upkeep;
use crate::transaction::{Work, rewind};
use crate::watch::Watch;
use crate::{todo, triage};

/// The last migration that emptied `triage_keys`.
const KEYS_EMPTIED_AT: i64 = 10;

/// The last migration after which readiness or the kept counts must be derived anew.
const READINESS_CHANGED_AT: i64 = 16;

/// The migration since which the word index holds comments.
const COMMENTS_INDEXED_AT: i64 = 12;

/// The migration since which it holds reports.
const REPORTS_INDEXED_AT: i64 = 14;

/// The upkeep of TODOs and triage.
#[derive(Debug)]
pub(crate) struct AllItems;

impl Upkeep for AllItems {
    fn up_to_date(&self) -> &str {
        static CONDITION: LazyLock<String> =
            LazyLock::new(|| format!("{} AND NOT {}", todo::UP_TO_DATE, rewind::condition()));
        &CONDITION
    }

    fn catch_up(&self, work: &mut Work<'_>) -> Result<()> {
        if rewind::record_setback(work)? {
            todo::rewind(work)?;
            triage::rewind(work)?;
        }
        todo::catch_up(work)
    }
}

impl Observer for Watch {
    fn committed(&self) {
        self.notify();
    }

    fn migrated(&self, tx: &Tx, version: i64) -> Result<()> {
        for workspace in tx.all("SELECT id FROM workspaces", &[])? {
            if version < KEYS_EMPTIED_AT {
                triage::rebuild_keys(tx, workspace)?;
            }
            if version < READINESS_CHANGED_AT {
                todo::rederive::all(tx, workspace)?;
            }
            if version < COMMENTS_INDEXED_AT {
                todo::bulk::index_comments(tx, workspace)?;
            }
            if version < REPORTS_INDEXED_AT {
                triage::words::reindex(tx, workspace)?;
            }
        }
        Ok(())
    }
}
