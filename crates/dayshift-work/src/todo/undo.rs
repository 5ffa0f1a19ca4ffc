//! Taking back one change from a TODO's history.

use dayshift_api::work::{Change, EventKind, Status, Todo, TodoUndo, TodoUpdate};
use dayshift_api::{Code, Due, Error, Result, TodoId};
use dayshift_store::params;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::record::Record;
use super::{holds, manage, seen, status, store, update, view};
use crate::call::{Call, Run};
use crate::transaction::event::{COLUMNS, Stored};
use crate::transaction::{Work, page};

impl Run for TodoUndo {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let record = store::load_any(work, &self.id, "id")?;
            let event = find_event(work, &record, self.event.as_deref())?.unpacked(work)?;
            undo(work, call, &record, &event)?;
            view::after_change(work, call, store::get(work, record.id())?)
        })
    }
}

/// The event `cursor` of this TODO, or else its latest change.
fn find_event(work: &Work<'_>, record: &Record, cursor: Option<&str>) -> Result<Stored> {
    let id = record.id();
    let found = match cursor {
        None => seen::changes_after(work, record, 0, 1)?.pop(),
        Some(_) => {
            let sql = format!(
                "SELECT {COLUMNS} FROM events WHERE workspace = ?1 AND number = ?2 AND subject = ?3"
            );
            let number = page::number(cursor, "event")?;
            work.tx.first(&sql, &params![work.id(), number, id.to_string()])?
        }
    };
    found.ok_or_else(|| {
        Error::new(Code::NotFound, format!("The history of {id} has no such event"))
            .with_field("event")
    })
}

fn undo(work: &mut Work<'_>, call: &mut Call<'_>, record: &Record, event: &Stored) -> Result<()> {
    let id = record.id();
    let kind = EventKind::from_parts(&event.kind, &event.details);
    if !TodoUndo::takes_back(&kind) {
        let message = format!("That event of {id} cannot be undone: {}", seen::verb(event));
        return Err(Error::invalid("event", message));
    }
    if record.deleted_at.is_some() && kind != EventKind::TodoDeleted {
        return Err(store::gone(record, "id"));
    }
    match kind {
        EventKind::TodoUpdated { changes, .. } => revert(work, call, record, &changes)?,
        EventKind::TodoDeleted => {
            manage::restore(work, call, record)?;
        }
        EventKind::TodoRestored => {
            seen::check(work, record, Some(&event.number.to_string()))?;
            work.emit(EventKind::TodoDeleted, id, &record.title);
            manage::delete(work, record, None)?;
        }
        EventKind::TodoParked { .. } => {
            holds::resume(work, record, None)?;
        }
        EventKind::TodoCancelled { held } => {
            reopen(work, call, record, Status::Cancelled, event.at)?;
            if let Some(reason) = &held {
                park_again(work, id, reason)?;
            }
        }
        _ => reopen(work, call, record, Status::Done, event.at)?,
    }
    Ok(())
}

/// Opens a TODO that has had this `status` ever since `at`.
fn reopen(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    record: &Record,
    status: Status,
    at: Timestamp,
) -> Result<()> {
    let id = record.id();
    if record.status != status || record.finished_at != Some(at) {
        return Err(changed_again(record, "status"));
    }
    if status == Status::Done && record.successor.is_some() {
        let message = format!("{id} repeats, and its next occurrence has been made");
        return Err(Error::invalid("event", message).with_hint("Reopen it, if both are to be done"));
    }
    let input = TodoUpdate { id: id.into(), status: Some(Status::Open), ..TodoUpdate::default() };
    update::update(work, call, &input)
}

/// What waited for a person before it was cancelled must not go to an agent now.
fn park_again(work: &mut Work<'_>, id: TodoId, reason: &str) -> Result<()> {
    let before = store::get(work, id)?;
    let mut record = Record { parked: Some(reason.to_owned()), ..before.clone() };
    let parked = EventKind::TodoParked { reason: record.parked.clone(), failures: None };
    work.emit(parked, id, &record.title);
    status::touch(work, &before, &mut record)?;
    Ok(())
}

/// Gives each field its old value. History names the fields as `todo_update` does.
fn revert(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    record: &Record,
    changes: &[Change],
) -> Result<()> {
    let fields = update::fields_of(work, record)?;
    let mut arguments = Map::new();
    let mut clear = Vec::new();
    for change in changes {
        let field = change.field.as_str();
        let now = &fields[field];
        let wanted = reverted(change, now).ok_or_else(|| changed_again(record, field))?;
        if is_same(field, &wanted, now) {
            continue;
        }
        if matches!(field, "depends_on" | "related") {
            // A whole list could not name its links to deleted TODOs.
            arguments.insert(format!("add_{field}"), difference(&wanted, now).into());
            arguments.insert(format!("remove_{field}"), difference(now, &wanted).into());
        } else if [Value::Null, json!(""), json!([])].contains(&wanted) {
            clear.push(field);
        } else {
            arguments.insert(field.to_owned(), as_argument(field, wanted));
        }
    }
    if arguments.is_empty() && clear.is_empty() {
        call.warnings.add("That change was already undone: nothing changed");
        return Ok(());
    }
    arguments.insert("id".to_owned(), json!(record.id()));
    arguments.insert("clear".to_owned(), json!(clear));
    let input = serde_json::from_value(arguments.into())
        .map_err(|error| Error::invalid("event", format!("That change cannot be read: {error}")))?;
    update::update(work, call, &input)
}

/// What a field that holds `now` would hold without `change`, unless a later change is in the way.
fn reverted(Change { field, from, to }: &Change, now: &Value) -> Option<Value> {
    if is_same(field, now, to) || is_same(field, now, from) {
        return Some(from.clone());
    }
    if TodoUndo::is_set(field) {
        let mut set = difference(now, &difference(to, from).into());
        set.extend(difference(&difference(from, to).into(), now));
        return Some(set.into());
    }
    if field == "checklist" { reverted_ticks(items(from), items(to), items(now)) } else { None }
}

/// The steps `now` without a change that only ticked or unticked some. Each starts with its box.
fn reverted_ticks(from: &[Value], to: &[Value], now: &[Value]) -> Option<Value> {
    let text = |step: &Value| Some(step.as_str()?.get("[x]".len()..)?.to_owned());
    if !from.iter().map(text).eq(to.iter().map(text)) {
        return None;
    }
    let mut steps = now.to_vec();
    for (old, new) in from.iter().zip(to).filter(|(old, new)| old != new) {
        *steps.iter_mut().find(|step| *step == new)? = old.clone();
    }
    Some(steps.into())
}

/// Dates are compared as instants, since the workspace may have been in another zone.
fn is_same(field: &str, one: &Value, other: &Value) -> bool {
    let instant = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
    match field {
        "due" | "not_before" => instant(one) == instant(other),
        _ => one == other,
    }
}

/// A due date that was a whole day is given as that day.
fn as_argument(field: &str, value: Value) -> Value {
    match Due::deserialize(&value) {
        Ok(due) if field == "due" && due.is_whole_day() => due.date().to_string().into(),
        _ => value,
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn difference(list: &Value, other: &Value) -> Vec<Value> {
    items(list).iter().filter(|item| !items(other).contains(item)).cloned().collect()
}

fn changed_again(record: &Record, field: &str) -> Error {
    let what = field.replace('_', " ");
    let message = format!("The {what} of {} has changed again since then", record.id());
    Error::new(Code::VersionConflict, message)
        .with_field("event")
        .with_hint("Undo the later change first")
}
