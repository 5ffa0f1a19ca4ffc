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
        let until = self.reset(agent).map_or(until, |known| known.max(until));
        files::replace(&self.file(agent), until.to_string().as_bytes())
    }
}
