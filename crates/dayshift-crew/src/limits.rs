//! Usage limits. They are kept in files, so that they hold for every run on this machine, and for
//! the next one.

use std::fs;
use std::path::{Path, PathBuf};

use dayshift_api::Result;
use jiff::Timestamp;

use crate::agent::Agent;
use crate::files;

pub(crate) struct Limits(PathBuf);

impl Limits {
    pub(crate) fn open(data_folder: &Path) -> Result<Self> {
        let folder = data_folder.join("limits");
        files::private_folder(&folder)?;
        Ok(Self(folder))
    }

    fn file(&self, agent: &dyn Agent) -> PathBuf {
        self.0.join(files::name_for(&[&agent.account()]))
    }

    /// When `agent` may be started again, if that is not now.
    pub(crate) fn reset(&self, agent: &dyn Agent) -> Option<Timestamp> {
        let reset = fs::read_to_string(self.file(agent)).ok()?.trim().parse().ok();
        reset.filter(|reset| *reset > Timestamp::now())
    }

    pub(crate) fn hold(&self, agent: &dyn Agent, until: Timestamp) -> Result<()> {
        let _alone = files::Lock::exclusive(&self.0.join("lock"))?;
        if self.reset(agent) >= Some(until) {
            return Ok(());
        }
        files::replace(&self.file(agent), until.to_string().as_bytes())
    }

    /// What tells the limit that `agent` is at from the next, which may have the same reset.
    pub(crate) fn key(&self, agent: &dyn Agent) -> Option<String> {
        let met = fs::metadata(self.file(agent)).ok()?.modified().ok()?;
        Some(files::name_for(&[&agent.account(), &Timestamp::try_from(met).ok()?.to_string()]))
    }

    /// Drops the limit of `agent` if it is the one with `key`, and says whether it was.
    pub(crate) fn clear(&self, agent: &dyn Agent, key: &str) -> Result<bool> {
        let _alone = files::Lock::exclusive(&self.0.join("lock"))?;
        if self.key(agent).as_deref() != Some(key) {
            return Ok(false);
        }
        let file = self.file(agent);
        fs::remove_file(&file).map_err(files::at(&file))?;
        Ok(true)
    }
}
