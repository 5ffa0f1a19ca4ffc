//! What the program that runs the service decides for it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::{RateLimit, Redis, Repositories, Storage, TriageCommands};

/// The service's settings. It reads no environment variable itself.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Where the time comes from.
    pub clock: Clock,
    /// The zone of a call that names none, ahead of the host's.
    pub default_timezone: Option<String>,
    /// Finds the host's zone. It is called at most once, and only if needed.
    pub host_timezone: fn() -> Option<TimeZone>,
    /// The host's folder of zone rules, which are used if they are newer than those built in.
    pub zoneinfo: Option<PathBuf>,
    /// Whether an invalid zone means UTC with a warning, instead of an error.
    pub timezone_fallback: bool,
    /// The user's own holiday calendars: each a name and an .ics file, read when first named.
    pub calendars: Vec<(String, PathBuf)>,
    /// How often one caller may call. `None` is no limit.
    pub rate_limit: Option<RateLimit>,
    /// Where replicas share that limit. Without it, this service counts alone.
    pub redis: Option<Redis>,
    /// Where work is kept. Without it, only the time tools answer.
    pub storage: Option<Storage>,
    /// Where the embedding model is kept, in a build with the `embeddings` feature.
    pub model_folder: Option<PathBuf>,
    /// The workspace of a call that names none: a name, or a repository's absolute path.
    pub workspace: String,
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
    /// The user's commands for triage runs. Without them, every run is the default one.
    pub triage_commands: Option<Arc<dyn TriageCommands>>,
    /// Which source was built.
    pub build: Build,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clock: Clock::default(),
            default_timezone: None,
            host_timezone: || None,
            zoneinfo: None,
            timezone_fallback: false,
            calendars: Vec::new(),
            rate_limit: Some(RateLimit::default()),
            redis: None,
            storage: None,
            model_folder: None,
            workspace: "default".to_owned(),
            repositories: None,
            lock_timeout: Duration::from_secs(10),
            database_timeout: Duration::from_secs(15),
            database_connections: 16,
            database_queue: 256,
            triage_commands: None,
            build: Build::default(),
        }
    }
}

/// Which source a program was built from, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// The commit.
    pub revision: Option<&'static str>,
    /// The branch.
    pub branch: Option<&'static str>,
    /// Whether there were uncommitted changes.
    pub dirty: bool,
}

/// The system's clock by default, or one that moves only when it is told to.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Arc<Mutex<Timestamp>>>);

impl Clock {
    /// A clock that stands at `now`. Its clones move with it.
    pub fn stopped_at(now: Timestamp) -> Self {
        Self(Some(Arc::new(Mutex::new(now))))
    }

    /// The time.
    pub fn now(&self) -> Timestamp {
        match &self.0 {
            Some(now) => *now.lock().unwrap_or_else(PoisonError::into_inner),
            None => Timestamp::now(),
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.is_some()
    }

    /// Moves a stopped clock. The system's clock is left alone.
    pub fn advance(&self, by: SignedDuration) {
        if let Some(now) = &self.0 {
            *now.lock().unwrap_or_else(PoisonError::into_inner) += by;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stopped_clock_can_be_moved() {
        let stopped = Clock::stopped_at(Timestamp::UNIX_EPOCH);
        let system = Clock::default();
        let century = SignedDuration::from_hours(24 * 36525);
        stopped.clone().advance(century);
        system.advance(century);
        assert_eq!(stopped.now(), Timestamp::UNIX_EPOCH + century);
        assert!(system.now() <= Timestamp::now());
    }
}
