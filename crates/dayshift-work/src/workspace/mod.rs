//! A workspace, and what tells which one a name, folder or address means.

mod address;
mod checkout;
mod locator;
pub(crate) mod repository;
#[cfg(test)]
mod tests;

use dayshift_api::work::WorkingTime;
use dayshift_api::{Code, Error, Result};
use dayshift_store::{AsJson, Columns, Json, Target, Tx, params, record};
use dayshift_time::Warnings;
use dayshift_time::zone::Zone;
use dayshift_timetools::TimeTools;
use jiff::Timestamp;

pub use self::address::Address;
pub use self::checkout::{Repositories, Repository};
pub(crate) use self::locator::{Locator, check_expanded, checked_name};

pub(crate) static COLUMNS: Columns = Columns::of::<Row>();

record! {
    /// A row of `workspaces`.
    pub(crate) struct Row {
        pub(crate) id: i64,
        pub(crate) name: String,
        timezone: String,
        #[column(AsJson)]
        working_time: WorkingTime,
        review: bool,
        last_event: i64,
        deleted_at: Option<Timestamp>,
    }
}

/// A project's queue and settings. Each way of getting one checks the caller's role in it.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    pub(crate) id: i64,
    pub(crate) name: String,
    pub(crate) zone: Zone,
    pub(crate) working_time: WorkingTime,
    /// Whether all completed work waits for approval.
    pub(crate) review: bool,
    pub(crate) last_event: i64,
    pub(crate) deleted_at: Option<Timestamp>,
    /// A time up to which, as it was found, no lease lapses and no due date passes.
    pub(crate) calm_until: Option<Timestamp>,
    /// Whether it was found through a folder here that it does not yet remember rightly.
    pub(crate) has_new_folder: bool,
    /// Whether it did not exist before this transaction.
    pub(crate) is_new: bool,
}

impl Workspace {
    /// A workspace as its first write would make it.
    pub(crate) fn unsaved(name: String, time: &TimeTools) -> Self {
        let zone = time.default_zone().0.clone();
        let working_time = WorkingTime::default();
        Self {
            id: 0,
            name,
            zone,
            working_time,
            review: false,
            last_event: 0,
            deleted_at: None,
            calm_until: None,
            has_new_folder: false,
            is_new: true,
        }
    }

    /// How a long write names it.
    pub(crate) fn target(&self) -> Target {
        Target { workspace: self.id, is_new: self.is_new }
    }

    /// Stores its name and settings.
    pub(crate) fn save(&self, tx: &Tx) -> Result<()> {
        let sql =
            "UPDATE workspaces SET name = ?2, name_key = ?3, timezone = ?4, working_time = ?5,
                   review = ?6 WHERE id = ?1";
        let key = self.name.to_lowercase();
        let working_time = Json(&self.working_time);
        tx.execute(
            sql,
            &params![self.id, self.name, key, self.zone.name(), working_time, self.review],
        )?;
        Ok(())
    }

    pub(crate) fn from_row(row: Row, time: &TimeTools) -> Result<Self> {
        let Row { id, name, timezone, working_time, review, last_event, deleted_at } = row;
        let zone = time.zones.find(&timezone, &mut Warnings::new()).ok_or_else(|| {
            Error::new(
                Code::Unavailable,
                format!("The zone of {name}, {timezone}, is unknown here"),
            )
            .with_hint("Upgrade Dayshift")
        })?;
        Ok(Self {
            id,
            name,
            zone,
            working_time,
            review,
            last_event,
            deleted_at,
            calm_until: None,
            has_new_folder: false,
            is_new: false,
        })
    }
}

/// A name for a new workspace that keeps two repositories called `shop` apart: `shop`, then
/// `acme-shop` if it has an address, then `shop-2` and so on.
pub(crate) fn free_name(tx: &Tx, locator: &Locator) -> Result<String> {
    let wanted = match locator {
        Locator::Address(address) => address.names(),
        _ => vec![locator.name()],
    };
    for name in wanted {
        if !is_taken(tx, &name)? {
            return Ok(name);
        }
    }
    let mut suffix = 2;
    loop {
        let name = format!("{}-{suffix}", locator.name());
        if !is_taken(tx, &name)? {
            return Ok(name);
        }
        suffix += 1;
    }
}

pub(crate) fn is_taken(tx: &Tx, name: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM workspaces WHERE name_key = ?1)";
    tx.one(sql, &params![name.to_lowercase()])
}
