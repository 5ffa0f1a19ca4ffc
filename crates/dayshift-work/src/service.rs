//! What all calls share.

use std::fmt::Debug;
use std::sync::Arc;

use dayshift_api::Result;
use dayshift_store::Database;
use dayshift_timetools::TimeTools;

use crate::settings::Settings;
use crate::transaction::Work;
use crate::transaction::key_table::NextSweep;
use crate::watch::Watch;
use crate::workspace::Repositories;

/// Carries out operations. Making one opens no file or socket: each part waits for its first use.
#[derive(Debug)]
pub struct Service {
    pub(crate) settings: Settings,
    pub(crate) time: TimeTools,
    pub(crate) database: Database,
    pub(crate) watch: Arc<Watch>,
    pub(crate) upkeep: &'static dyn Upkeep,
    pub(crate) next_sweep: NextSweep,
    #[cfg(feature = "embeddings")]
    pub(crate) model: crate::similar::ModelFolder,
}

/// What time does to a workspace's items, such as ending a lease. A transaction records it before
/// anything else, without knowing which kinds of item there are.
pub(crate) trait Upkeep: Debug + Send + Sync {
    /// A condition on the table `workspaces`: nothing waits to be recorded at the time `?1`.
    fn up_to_date(&self) -> &str;

    /// Records what does.
    fn catch_up(&self, work: &mut Work<'_>) -> Result<()>;
}

impl Service {
    /// The time tools.
    pub fn time(&self) -> &TimeTools {
        &self.time
    }

    /// Whether the database, if there is one, can be read. It creates nothing.
    pub fn check_storage(&self) -> Result<()> {
        if self.settings.storage.is_some() {
            self.database.read()?;
        }
        Ok(())
    }

    /// Whether writers can get their turn. The error names who keeps them out.
    pub fn check_write_lock(&self) -> Result<()> {
        self.database.check_write_lock()
    }

    pub(crate) fn repositories(&self) -> Option<&dyn Repositories> {
        self.settings.repositories.as_deref()
    }
}
