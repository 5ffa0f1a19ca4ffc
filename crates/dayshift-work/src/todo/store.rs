//! Loading and saving TODOs, with all that is derived from them.

use std::collections::BTreeSet;

use dayshift_api::work::EventKind;
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{number_list, params, placeholders, search};

use super::record::{COLUMNS, Lane, Record};
use super::{flow, requirements};
use crate::transaction::Work;

/// The kind of number that `Work::take_numbers` gives TODOs.
pub(crate) const NUMBER: &str = "todo";

/// How many TODOs one statement changes.
const CHUNK: usize = 5000;

/// The TODO with this number, deleted or not.
pub(crate) fn find(work: &Work<'_>, number: i64) -> Result<Option<Record>> {
    let sql = format!("SELECT {COLUMNS} FROM todos WHERE workspace = ?1 AND number = ?2");
    work.tx.pipeline(&sql, &params![work.id(), number])?.first()
}

/// The TODO `id`, deleted or not.
pub(crate) fn get(work: &Work<'_>, id: TodoId) -> Result<Record> {
    find(work, id.number())?.ok_or_else(|| TodoId::not_found(&id.to_string(), "id"))
}

/// The TODO that the argument `field` names, deleted or not.
pub(crate) fn load_any(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    find(work, TodoId::from_argument(id, field)?.number())?
        .ok_or_else(|| TodoId::not_found(id, field))
}

/// The TODO that the argument `field` names, which must not be deleted.
pub(crate) fn load(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    let record = load_any(work, id, field)?;
    if record.deleted_at.is_some() { Err(gone(&record, field)) } else { Ok(record) }
}

pub(super) fn gone(record: &Record, field: &str) -> Error {
    let id = record.id();
    let error = match &record.moved_to {
        Some(place) => Error::new(Code::NotFound, format!("{id} was moved, and is now {place}")),
        None => Error::new(Code::NotFound, format!("{id} was deleted"))
            .with_hint(format!("`dayshift todo restore {id}` brings it back")),
    };
    error.with_field(field)
}

/// Stores a new TODO exactly as it is given, and emits no event.
///
/// Set `alarm` to its due time if the passing of that should become an event.
pub(crate) fn insert(work: &mut Work<'_>, record: &Record) -> Result<()> {
    let id = work.id();
    let values = record.row(id);
    let list = placeholders(1, values.len());
    let sql = format!("INSERT INTO todos (workspace, lane, place, {COLUMNS}) VALUES ({list})");
    work.tx.defer(&sql, &values)?;
    count(work, record, 1);
    flow::count(work.tx, id, [(record, 1)])?;
    add_labels(work, record)?;
    requirements::index(work, record.number, &[], &record.requirements)?;
    search::add(work.tx, [(search_key(work, record), texts(record))])
}

/// Stores what differs between `before` and `after`. Emit the change's own event first.
///
/// Gives the TODOs that became ready because `after` no longer blocks them.
pub(crate) fn save(work: &mut Work<'_>, before: &Record, after: &mut Record) -> Result<Vec<i64>> {
    if (before.due, before.is_pending()) != (after.due, after.is_pending()) {
        after.alarm = after.due.filter(|_| after.is_pending()).map(|due| due.at);
    }
    update_row(work, before, after)?;
    count(work, before, -1);
    count(work, after, 1);
    flow::count(work.tx, work.id(), [(before, -1), (&*after, 1)])?;
    requirements::index(work, after.number, &before.requirements, &after.requirements)?;
    update_labels(work, before, after)?;
    if search_key(work, before) != search_key(work, after) || texts(before).ne(texts(after)) {
        search::remove(work.tx, &[search_key(work, before)])?;
        search::add(work.tx, [(search_key(work, after), texts(after))])?;
    }
    match (before.is_pending(), after.is_pending()) {
        (true, false) => unblock_dependents(work, after),
        (false, true) => {
            shift_blockers(work, after, Lane::Blocked)?;
            Ok(Vec::new())
        }
        _ => Ok(Vec::new()),
    }
}

/// Sets only the columns that changed, so that the indexes of the others are left alone.
fn update_row(work: &Work<'_>, before: &Record, after: &Record) -> Result<()> {
    let id = work.id();
    let mut values = Vec::from(params![id, after.number]);
    let mut changes = Vec::new();
    let names = ["workspace", "lane", "place"].iter().chain(COLUMNS.names());
    let rows = before.row(id).into_iter().zip(after.row(id));
    for (name, (old, new)) in names.zip(rows) {
        if old != new {
            values.push(new);
            changes.push(format!("{name} = ?{}", values.len()));
        }
    }
    if changes.is_empty() {
        return Ok(());
    }
    let sql =
        format!("UPDATE todos SET {} WHERE workspace = ?1 AND number = ?2", changes.join(", "));
    work.tx.defer(&sql, &values)
}

pub(super) fn label_keys(record: &Record) -> BTreeSet<String> {
    record.labels.iter().map(|label| label.to_lowercase()).collect()
}

pub(super) fn count(work: &mut Work<'_>, record: &Record, change: i64) {
    work.count(record.lane().counter(None), change);
    for label in label_keys(record) {
        work.count(record.lane().counter(Some(&label)), change);
    }
}

fn add_labels(work: &Work<'_>, record: &Record) -> Result<()> {
    let id = work.id();
    let lane = record.lane().name();
    let place = record.sort_key();
    let keys = label_keys(record);
    let rows: Vec<_> =
        keys.iter().map(|key| params![id, record.number, *key, lane, place]).collect();
    work.tx.insert_many(
        "INSERT INTO todo_labels (workspace, number, label, lane, place)",
        &rows,
        "",
    )
}

fn update_labels(work: &Work<'_>, before: &Record, after: &Record) -> Result<()> {
    const OWN: &str = "WHERE workspace = ?1 AND number = ?2";
    let id = work.id();
    let lane = after.lane().name();
    let place = after.sort_key();
    if before.labels != after.labels {
        work.tx.defer(&format!("DELETE FROM todo_labels {OWN}"), &params![id, after.number])?;
        return add_labels(work, after);
    }
    if after.labels.is_empty() || (before.lane() == after.lane() && before.sort_key() == place) {
        return Ok(());
    }
    let sql = format!("UPDATE todo_labels SET lane = ?3, place = ?4 {OWN}");
    work.tx.defer(&sql, &params![id, after.number, lane, place])
}

fn search_key(work: &Work<'_>, record: &Record) -> i64 {
    search::key(work.id(), record.lane().shelf(), record.number)
}

pub(super) fn texts(record: &Record) -> impl Iterator<Item = &str> {
    let steps = record.checklist.iter().map(|step| &step.text);
    let lists = record.labels.iter().chain(steps).chain(&record.summary).chain(&record.source);
    [&record.title, &record.body].into_iter().chain(lists).map(String::as_str)
}

/// Gives each of `record`'s dependents one blocker more if `to` is `Blocked`, and one fewer if it is
/// `Ready`. Gives the numbers and titles of those that this moves to that lane, in order.
fn shift_blockers(work: &mut Work<'_>, record: &Record, to: Lane) -> Result<Vec<(i64, String)>> {
    let blocks = to == Lane::Blocked;
    let from = if blocks { Lane::Ready } else { Lane::Blocked };
    let change: i64 = if blocks { 1 } else { -1 };
    let count_on_moving = i64::from(blocks);
    let sql = "SELECT todo FROM todo_links /*sqlite INDEXED BY todo_links_by_target*/
               WHERE target = ?2 AND workspace = ?1 AND kind = 'depends_on'";
    let dependents: Vec<i64> = work.tx.pipeline(sql, &params![work.id(), record.number])?.all()?;
    let mut moved: Vec<(i64, String)> = Vec::new();
    for list in dependents.chunks(CHUNK).map(number_list) {
        let sql = format!(
            "UPDATE todos SET blockers = blockers + ?2,
                 lane = CASE WHEN lane = ?4 AND blockers + ?2 = ?3 THEN ?5 ELSE lane END
             WHERE workspace = ?1 AND number IN ({list})
             RETURNING lane = ?5 AND blockers = ?3, number, title"
        );
        let rows: Vec<(bool, (i64, String))> = work
            .tx
            .all(&sql, &params![work.id(), change, count_on_moving, from.name(), to.name()])?;
        for (has_moved, todo) in rows {
            if has_moved {
                moved.push(todo);
            }
        }
    }
    moved.sort();
    let numbers = Vec::from_iter(moved.iter().map(|(number, _)| *number));
    follow_lane(work, &numbers, from, to)?;
    Ok(moved)
}

fn unblock_dependents(work: &mut Work<'_>, record: &Record) -> Result<Vec<i64>> {
    let mut freed = Vec::new();
    for (number, title) in shift_blockers(work, record, Lane::Ready)? {
        work.emit(EventKind::TodoUnblocked { by: Some(record.id()) }, TodoId::new(number), &title);
        freed.push(number);
    }
    Ok(freed)
}

/// Puts right the labels and counts of TODOs whose rows went from one pending lane to another.
pub(super) fn follow_lane(
    work: &mut Work<'_>,
    numbers: &[i64],
    from: Lane,
    to: Lane,
) -> Result<()> {
    for chunk in numbers.chunks(CHUNK) {
        let sql = format!(
            "UPDATE todo_labels SET lane = ?2 WHERE workspace = ?1 AND number IN ({})
             RETURNING label",
            number_list(chunk)
        );
        let labels: Vec<String> = work.tx.all(&sql, &params![work.id(), to.name()])?;
        for (label, moved) in
            labels.iter().map(|it| (Some(it.as_str()), 1)).chain([(None, chunk.len())])
        {
            work.count(from.counter(label), -(moved as i64));
            work.count(to.counter(label), moved as i64);
        }
    }
    Ok(())
}
