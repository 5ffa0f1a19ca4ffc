//! Refusing to act on a TODO that is no longer as the caller saw it.

use dayshift_api::work::{EventKind, event_type};
use dayshift_api::{Code, Error, Result};
use dayshift_store::params;

use super::record::Record;
use crate::transaction::event::{COLUMNS, Stored};
use crate::transaction::{Work, page};

const FIELD: &str = "unchanged_since";

/// The most changes that a refusal names.
const MAX_NAMED: usize = 3;

/// The events that leave what a TODO asks for, and who has it, as they were.
const NO_CHANGE: [&str; 4] = [
    event_type::TODO_COMMENTED,
    event_type::TODO_RENEWED,
    event_type::TODO_OVERDUE,
    event_type::TODO_UNBLOCKED,
];

/// Refuses if `record` has changed since the event `cursor`, and says how.
pub(crate) fn check(work: &Work<'_>, record: &Record, cursor: Option<&str>) -> Result<()> {
    if cursor.is_none() {
        return Ok(());
    }
    let changes = changes_after(work, record, page::number(cursor, FIELD)?, MAX_NAMED + 1)?;
    if changes.is_empty() {
        return Ok(());
    }
    let mut named = Vec::from_iter(changes.iter().take(MAX_NAMED).rev().map(described));
    named.dedup();
    if changes.len() > MAX_NAMED {
        named.insert(0, "…".to_owned());
    }
    let message = format!("{} has changed meanwhile: {}", record.id(), named.join("; "));
    Err(Error::new(Code::VersionConflict, message)
        .with_field(FIELD)
        .with_hint("Look at it as it is now, and try again if that still applies"))
}

/// The latest changes to `record` after the event `after`, newest first.
pub(super) fn changes_after(
    work: &Work<'_>,
    record: &Record,
    after: i64,
    limit: usize,
) -> Result<Vec<Stored>> {
    let ignored = NO_CHANGE.map(|name| format!("'{name}'")).join(", ");
    let sql = format!(
        "SELECT {COLUMNS} FROM events /*sqlite INDEXED BY events_by_subject*/
         WHERE subject = ?2 AND workspace = ?1 AND number > ?3 AND type NOT IN ({ignored})
         ORDER BY number DESC LIMIT {limit}"
    );
    work.tx.all(&sql, &params![work.id(), record.id().to_string(), after])
}

/// Such as `claimed by ada`, or `title, due changed by bob`.
fn described(event: &Stored) -> String {
    let agent = event.agent.as_ref().unwrap_or(&event.actor);
    match EventKind::from_parts(&event.kind, &event.details) {
        EventKind::TodoUpdated { changes, .. } if !changes.is_empty() => {
            let fields = changes.iter().map(|change| change.field.replace('_', " "));
            format!("{} changed by {agent}", Vec::from_iter(fields).join(", "))
        }
        EventKind::TodoLeaseExpired => format!("the lease of {agent} ran out"),
        // Their agent is the holder, who did not do it.
        EventKind::TodoRevoked => format!("taken from {agent} by {}", event.actor),
        EventKind::TodoCancelled { .. } => format!("cancelled by {}", event.actor),
        _ => format!("{} by {agent}", verb(event)),
    }
}

/// The end of an event's type, such as `claimed`.
pub(super) fn verb(event: &Stored) -> String {
    event.kind.rsplit('.').next().unwrap_or_default().replace('_', " ")
}
