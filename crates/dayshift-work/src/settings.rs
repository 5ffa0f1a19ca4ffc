//! What the program that runs the service decides for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Client, Result};
use dayshift_store::{Clock, Storage};
use dayshift_timetools::TimeSettings;

use crate::job::JobRunner;
use crate::workspace::Repositories;

/// What carries out one turn of a spoken dialogue.
pub type Dialogue = fn(&dyn Client, &VoiceTurn) -> Result<VoiceReply>;

/// The service's settings. It reads no environment variable itself.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where the time comes from.
    pub clock: Clock,
    /// Zones and calendars.
    pub time: TimeSettings,
    /// Where work is kept. Without it, only the time tools answer.
    pub storage: Option<Storage>,
    /// Where the embedding model is kept, in a build with the `embeddings` feature.
    pub model_folder: Option<PathBuf>,
    /// The workspace of a call that names none: a name, or a repository's absolute path.
    pub workspace: String,
    /// What the history calls the person who started this process.
    pub owner: String,
    /// Tells which repository a folder holds. Without it, a folder is known by its path alone.
    pub repositories: Option<Arc<dyn Repositories>>,
    /// How long a call waits for other writers before it is refused.
    pub lock_timeout: Duration,
    /// How long PostgreSQL and this process wait to hear from each other inside a transaction.
    /// It should be longer than `lock_timeout`.
    pub database_timeout: Duration,
    /// The most connections to the database.
    pub database_connections: usize,
    /// The most calls that wait for a connection, or for one workspace. More are refused at once.
    pub database_queue: usize,
    /// From how many rows a write lets other workspaces' writers in as it goes.
    pub long_write_rows: usize,
    /// Carries out what outlives a call. Without it, every triage run is the default one.
    pub runner: Option<Arc<dyn JobRunner>>,
    /// Answers `voice_turn`, through a client that acts as the same caller. Without it, that
    /// operation is refused.
    pub dialogue: Option<Dialogue>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clock: Clock::default(),
            time: TimeSettings::default(),
            storage: None,
            model_folder: None,
            workspace: "default".to_owned(),
            owner: "local".to_owned(),
            repositories: None,
            lock_timeout: Duration::from_secs(10),
            database_timeout: Duration::from_secs(15),
            database_connections: 16,
            database_queue: 256,
            long_write_rows: 1000,
            runner: None,
            dialogue: None,
        }
    }
}

impl Settings {
    pub(crate) fn store_options(&self) -> dayshift_store::Options {
        dayshift_store::Options {
            storage: self.storage.clone(),
            lock_timeout: self.lock_timeout,
            silence_timeout: self.database_timeout,
            connections: self.database_connections,
            queue: self.database_queue,
        }
    }
}
