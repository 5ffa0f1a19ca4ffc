//! The settings that we work under, and how to have them without leaving any on a shared session.
//!
//! A pooler may hand its session to another client after each transaction. Behind one, settings
//! last for a transaction, and no statement is prepared.

use dayshift_api::Result;
use tokio_postgres::Config;

use crate::connection::Timeouts;
use crate::error::unavailable;

/// Tells whether a pooler is in between and the search path, and makes the settings if none is.
/// `?1` is the application's name that the connection began with.
///
/// Only in a session that was started for us does that name come from the start-up message.
pub(super) fn start(timeouts: Timeouts) -> String {
    format!(
        "SELECT pooled, current_setting('search_path'), {}
         FROM (SELECT source <> 'client' OR setting <> ?1 AS pooled
               FROM pg_settings WHERE name = 'application_name') AS session",
        settings(timeouts, "pooled")
    )
}

/// Makes the settings until the transaction ends.
pub(super) fn for_one_transaction(timeouts: Timeouts) -> String {
    format!("SELECT {}", settings(timeouts, "true"))
}

/// Every query here has an index to use, whatever stale statistics say, and a client that freezes
/// or gives up, while idle or while it is being answered, must not keep its workspace locked.
fn settings(timeouts: Timeouts, is_local: &str) -> String {
    let [lock, silence] =
        [timeouts.lock, timeouts.silence].map(|span| span.as_millis().clamp(1, i32::MAX as u128));
    format!(
        "concat(
            set_config('lock_timeout', '{lock}', {is_local}),
            set_config('idle_in_transaction_session_timeout', '{silence}', {is_local}),
            set_config('jit', 'off', {is_local}),
            set_config('enable_seqscan', 'off', {is_local}),
            set_config('max_parallel_workers_per_gather', '0', {is_local}),
            CASE WHEN current_setting('tcp_user_timeout', true) IS NOT NULL
                 THEN set_config('tcp_user_timeout', '{silence}', {is_local}) END,
            CASE WHEN current_setting('statement_timeout') = '0'
                 THEN set_config('statement_timeout', '{silence}', {is_local}) END,
            CASE WHEN current_setting('synchronous_commit') = 'off'
                 THEN set_config('synchronous_commit', 'on', {is_local}) END)"
    )
}

/// Refuses a pooler that dropped the URL's schema, since work would go to another one unseen.
pub(super) fn check_search_path(config: &Config, actual: &str, shown: &str) -> Result<()> {
    let options = config.get_options().unwrap_or_default().replace("\\ ", "").to_lowercase();
    let mut asked = options.split_whitespace().filter_map(|word| word.split_once("search_path="));
    let Some((_, asked)) = asked.next_back() else { return Ok(()) };
    let plain = |path: &str| path.replace([' ', '"', '\\'], "").to_lowercase();
    if plain(asked) == plain(actual) {
        return Ok(());
    }
    Err(unavailable(
        format!("The connection pooler at {shown} ignores the search_path in the URL's options"),
        "Nothing was changed. Set it on the server, with ALTER ROLE NAME SET search_path = SCHEMA",
    ))
}
