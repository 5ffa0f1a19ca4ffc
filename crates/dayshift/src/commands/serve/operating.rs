//! The settings of a server that others depend on: its log, its limits, and Redis.

use std::ops::RangeInclusive;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_server::http::{Options, descriptors_for};
use dayshift_server::{Log, Redis};
use dayshift_work::Settings;

use crate::environment::{bad_setting, switch, variable};

const USUAL_CONNECTIONS: usize = 2048;

pub(super) fn read(settings: &mut Settings, options: &mut Options) -> Result<()> {
    options.log = Log::read(variable)?;
    options.behind_proxy = switch("DAYSHIFT_BEHIND_PROXY")?;
    if let Some(calls) = number("DAYSHIFT_MAX_CALLS", 2..=30_000)? {
        options.max_calls = calls.into();
    }
    // Enough for every call, and to keep as many more connections alive.
    let usual = (2 * options.max_calls).max(USUAL_CONNECTIONS);
    let connections = number("DAYSHIFT_MAX_CONNECTIONS", 2..=60_000)?.map_or(usual, usize::from);
    options.max_descriptors = descriptors_for(connections);
    if let Some(seconds) = number("DAYSHIFT_DRAIN_SECONDS", 0..=3600)? {
        options.drain = Duration::from_secs(seconds.into());
    }
    if let Some(connections) = number("DAYSHIFT_DATABASE_CONNECTIONS", 4..=1000)? {
        settings.database_connections = connections.into();
    }
    if let Some(calls) = number("DAYSHIFT_DATABASE_QUEUE", 0..=30_000)? {
        settings.database_queue = calls.into();
    }
    if let Some(seconds) = number("DAYSHIFT_DATABASE_TIMEOUT_SECONDS", 1..=3600)? {
        settings.database_timeout = Duration::from_secs(seconds.into());
        settings.lock_timeout = settings.database_timeout * 2 / 3;
    }
    if let Some(url) = variable("DAYSHIFT_REDIS_URL") {
        let redis = Redis::at_url(&url);
        options.redis = Some(redis.map_err(|error| error.with_field("DAYSHIFT_REDIS_URL"))?);
    }
    Ok(())
}

fn number(name: &str, range: RangeInclusive<u16>) -> Result<Option<u16>> {
    let Some(value) = variable(name) else { return Ok(None) };
    match value.parse() {
        Ok(number) if range.contains(&number) => Ok(Some(number)),
        _ => {
            let expected = format!("a whole number from {} to {}", range.start(), range.end());
            Err(bad_setting(name, &value, &expected))
        }
    }
}
