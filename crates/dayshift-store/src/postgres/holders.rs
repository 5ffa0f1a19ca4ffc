//! Which sessions keep a workspace locked.

use std::time::Duration;

use dayshift_api::Result;

use crate::connection::Connection;
use crate::params;

/// A locked row's `xmax` is the transaction that has locked it.
const HOLDERS: &str = "
    SELECT DISTINCT pid::bigint, application_name, state
    FROM workspaces JOIN pg_stat_activity ON backend_xid = workspaces.xmax
    WHERE datname = current_database()
      AND date_part('epoch', clock_timestamp() - xact_start) >= ?1
    ORDER BY 1 LIMIT 5";

/// Such as `session 4321 (psql, idle in transaction)`, for each that has been at it for `least`.
/// It must be asked outside a transaction.
pub(crate) fn describe(connection: &mut dyn Connection, least: Duration) -> Result<Option<String>> {
    let mut sessions = Vec::new();
    for row in connection.query_alone(HOLDERS, &params![least.as_secs_f64()])? {
        let (pid, program, state): (i64, String, String) = row.decode()?;
        let program = if program.is_empty() { "no name" } else { &program };
        sessions.push(format!("session {pid} ({program}, {state})"));
    }
    Ok((!sessions.is_empty()).then(|| sessions.join(", ")))
}
