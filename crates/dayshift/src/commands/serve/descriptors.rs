//! Sharing the process's open files between connections and the database.

use dayshift_server::http::Options;
use dayshift_work::Settings;

/// SQLite's file, log and queue, or PostgreSQL's socket and its runtime's.
const PER_DATABASE_CONNECTION: usize = 5;

/// For the standard streams, the runtime, Redis, the identity provider and triage's commands.
const LEAST_FOR_THE_REST: usize = 24;
const MOST_FOR_THE_REST: usize = 96;

/// Raises the limit on open files, and fits the connections of both kinds into what it then is.
pub(super) fn share(settings: &mut Settings, options: &mut Options) {
    let wanted = options.max_descriptors
        + PER_DATABASE_CONNECTION * settings.database_connections
        + MOST_FOR_THE_REST;
    let limit = usize::try_from(raise_limit(wanted as u64)).unwrap_or(usize::MAX);
    let most_for_the_database = (limit / 3 / PER_DATABASE_CONNECTION).max(2);
    settings.database_connections = settings.database_connections.min(most_for_the_database);
    let reserved = PER_DATABASE_CONNECTION * settings.database_connections
        + (limit / 4).clamp(LEAST_FOR_THE_REST, MOST_FOR_THE_REST);
    options.max_descriptors = options.max_descriptors.min(limit.saturating_sub(reserved).max(3));
}

/// Raises the soft limit towards `wanted`, and gives what it is afterwards.
#[cfg(unix)]
fn raise_limit(wanted: u64) -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
    // macOS states no maximum, yet may refuse more than 10,240. So the modest step comes first.
    for limit in [wanted.min(10_240), wanted] {
        let current = current.map(|current| current.max(limit));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn raise_limit(wanted: u64) -> u64 {
    wanted
}
