//! Reading events after a cursor, and waiting for the next.

use dayshift_api::work::{Events, EventsWait, event_type};
use dayshift_api::{Error, Result, suggest};
use dayshift_store::params;
use dayshift_time::text::quoted;

use crate::call::{Attempt, Call, Run};
use crate::transaction::event::{COLUMNS, Stored};
use crate::transaction::{Work, page};

impl Run for EventsWait {
    fn run(self, call: &mut Call<'_>) -> Result<Events> {
        let filter = type_filter(&self.types)?;
        let limit = page::size(self.limit, 100);
        let mut after = match self.after.as_deref().map(str::trim) {
            Some(word) if word.eq_ignore_ascii_case("now") => None,
            given => Some(page::number(given, "after")?),
        };
        let workspace = self.workspace.as_deref();
        call.wait(workspace, self.timeout_seconds, |call| {
            let found = call.read(workspace, |work, _| following(work, after, &filter, limit))?;
            let (answer, cursor) = match found {
                Some(found) => found,
                None => (nothing(0), start(after, 0)?),
            };
            after = Some(cursor);
            if answer.events.is_empty() {
                Ok(Attempt::NotYet(answer))
            } else {
                Ok(Attempt::Done(answer))
            }
        })
    }
}

fn nothing(cursor: i64) -> Events {
    Events { events: Vec::new(), cursor: cursor.to_string(), more: false }
}

/// The number to read on from. A cursor from the future would skip whatever comes next.
fn start(after: Option<i64>, last: i64) -> Result<i64> {
    let after = after.unwrap_or(last);
    if after > last {
        let message = format!("The cursor {after} is past this workspace's last event, {last}");
        return Err(Error::invalid("after", message).with_hint(
            "It is from another workspace or from before a restore. Start again from 0 or now",
        ));
    }
    Ok(after)
}

fn following(
    work: &Work<'_>,
    after: Option<i64>,
    filter: &str,
    limit: usize,
) -> Result<(Events, i64)> {
    let last = work.workspace.last_event;
    let after = start(after, last)?;
    if after == last {
        return Ok((nothing(last), last));
    }
    // Numbers have no gaps, so without a filter the end of the page is known.
    let filter = if filter.is_empty() { "AND number <= ?2 + ?3" } else { filter };
    let sql = format!(
        "SELECT {COLUMNS} FROM events WHERE workspace = ?1 AND number > ?2 {filter}
         ORDER BY number LIMIT ?3"
    );
    let found: Vec<Stored> = work.tx.all(&sql, &params![work.id(), after, limit as i64 + 1])?;
    let rows = found.into_iter().map(|one| (one.number, one.brief(work)));
    let (events, next) = page::fill_bounded(rows.collect(), limit);
    let cursor = next.unwrap_or(last);
    Ok((Events { events, cursor: cursor.to_string(), more: next.is_some() }, cursor))
}

/// SQL that keeps the wanted types. Only known types reach it, never the caller's text.
fn type_filter(wanted: &[String]) -> Result<String> {
    let mut kinds = Vec::new();
    for text in wanted {
        let plain = text.trim().to_lowercase().replace('_', ".");
        let plain = plain.trim_end_matches(['*', '.']);
        let matches = |kind: &&&str| {
            let kind = kind.replace('_', ".");
            let (group, name) = kind.split_once('.').unwrap_or_default();
            [kind.as_str(), group, name, ""].contains(&plain)
        };
        let before = kinds.len();
        kinds.extend(event_type::ALL.iter().filter(matches).map(|kind| format!("'{kind}'")));
        if kinds.len() == before {
            let known = || event_type::ALL.iter().copied();
            let near = suggest::nearest(text, known()).map(|near| format!("Did you mean {near}? "));
            let all = known().collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(
                "types",
                format!("There is no event type {}", quoted(text)),
            )
            .with_hint(format!("{}The types are {all}", near.unwrap_or_default())));
        }
    }
    Ok(if kinds.is_empty() { String::new() } else { format!("AND type IN ({})", kinds.join(",")) })
}
