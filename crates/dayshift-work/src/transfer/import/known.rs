//! What a workspace already holds, as far as an import must know it.

use std::collections::{BTreeSet, HashMap, HashSet};

use dayshift_api::Result;
use dayshift_store::{Named, ToRow, params, record};
use jiff::Timestamp;

use crate::requirement;
use crate::transaction::Work;
use crate::transfer::links::{self, Link};

/// It has no long texts, so an import takes little memory for what came before it.
#[derive(Default)]
pub(super) struct Known<'a> {
    /// `None` if the workspace is yet to be made.
    pub(super) work: Option<&'a Work<'a>>,
    pub(super) todos: HashMap<i64, Brief>,
    pub(super) links: HashSet<Link>,
    pub(super) requirements: BTreeSet<String>,
}

record! {
    pub(super) struct Brief {
        pub(super) source: Option<String>,
        pub(super) parent: Option<i64>,
        pub(super) created_at: Timestamp,
        #[column(Named("deleted_at IS NOT NULL"))]
        pub(super) is_deleted: bool,
    }
}

impl<'a> Known<'a> {
    pub(super) fn load(work: Option<&'a Work<'a>>) -> Result<Self> {
        let Some(work) = work else { return Ok(Self::default()) };
        let columns = Brief::columns().join(", ");
        let todos = format!("SELECT number, {columns} FROM todos WHERE workspace = ?1");
        Ok(Self {
            work: Some(work),
            todos: work.tx.all(&todos, &params![work.id()])?.into_iter().collect(),
            links: links::all(work)?.into_iter().collect(),
            requirements: requirement::todos::known(work)?,
        })
    }

    /// The links that someone has taken away, which no import may bring back.
    pub(super) fn removed_links(&self) -> Result<HashSet<Link>> {
        let Some(work) = self.work else { return Ok(HashSet::new()) };
        let changes = links::history(work, 0)?.into_iter();
        let removals = changes.filter(|change| !change.is_added && !change.is_by_import);
        Ok(removals.map(|change| change.link).collect())
    }
}
