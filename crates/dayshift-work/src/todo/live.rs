//! The attempts that are going on.

use dayshift_api::Result;
use dayshift_api::crew::LiveAttempt;
use dayshift_store::params;
use jiff::Timestamp;

use super::lease;
use super::record::{Record, columns_without_texts};
use crate::transaction::Work;

/// The `limit` oldest of them, with what the queue itself knows.
pub(crate) fn attempts(work: &Work<'_>, limit: u32) -> Result<Vec<LiveAttempt>> {
    let sql = format!(
        "SELECT {}, COALESCE((
             SELECT started_at FROM todo_attempts
             WHERE workspace = ?1 AND todo = found.number AND number = found.attempts
         ), updated_at) AS claimed_at
         FROM todos AS found /*sqlite INDEXED BY todos_by_expiry*/
         WHERE workspace = ?1 AND lease_expires IS NOT NULL ORDER BY claimed_at, number LIMIT {limit}",
        columns_without_texts()
    );
    let row = |(todo, claimed_at): (Record, Timestamp)| LiveAttempt {
        id: todo.id(),
        attempt: todo.attempts,
        since: work.moment(claimed_at),
        lease_expires: work.moment(todo.lease_expires.unwrap_or(work.now)),
        anothers_lease: lease::is_held_by_another(work, &todo),
        agent: todo.holder.unwrap_or_default(),
        title: todo.title,
        ..LiveAttempt::default()
    };
    Ok(work.tx.all(&sql, &params![work.id()])?.into_iter().map(row).collect())
}
