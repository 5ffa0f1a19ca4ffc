//! Loading and saving requirements, with all that is derived from them.

use std::collections::{BTreeMap, HashSet};

use dayshift_api::requirement::Kind;
use dayshift_api::work::{Change, EventKind};
use dayshift_api::{Code, Error, Result};
use dayshift_store::{Columns, Flatten, ToRow, Tx, number_list, params, record, search};
use jiff::Timestamp;

use super::content::Content;
use crate::requirement_id;
use crate::transaction::Work;

/// The kind of number that `Work::take_numbers` gives requirements.
const NUMBER: &str = "requirement";

/// Their shelf of the word index.
pub(super) const SHELF: i64 = 16;

/// Kept counts, which leave deleted requirements out, and the most of each that still lets a
/// document be made at once.
pub(super) const COUNT: (&str, u64) = ("requirements", 5_000);
const BYTES: (&str, u64) = ("bytes of requirements", 5_000_000);
pub(super) const LINKS: (&str, u64) = ("links between requirements", 20_000);

static COLUMNS: Columns = Columns::of::<Record>();

record! {
    /// A row of `requirements`.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub(super) struct Record {
        pub(super) number: i64,
        pub(super) id: String,
        pub(super) version: i64,
        pub(super) created_at: Timestamp,
        pub(super) updated_at: Timestamp,
        pub(super) deleted_at: Option<Timestamp>,
        #[column(Flatten)]
        pub(super) content: Content,
    }
}

/// The workspace's requirements that meet a condition, in order of id.
pub(super) fn select(work: &Work<'_>, condition: &str) -> Result<Vec<Record>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM requirements WHERE workspace = ?1 AND {condition} ORDER BY place"
    );
    work.tx.all(&sql, &params![work.id()])
}

/// All the workspace's requirements, deleted or not, by the keys of their ids.
pub(super) fn by_key(work: &Work<'_>) -> Result<BTreeMap<String, Record>> {
    let records = select(work, "1 = 1")?.into_iter();
    Ok(records.map(|record| (requirement_id::key(&record.id), record)).collect())
}

/// The requirement with this id, deleted or not.
pub(super) fn find(work: &Work<'_>, id: &str) -> Result<Option<Record>> {
    let sql = format!("SELECT {COLUMNS} FROM requirements WHERE workspace = ?1 AND id_key = ?2");
    work.tx.first(&sql, &params![work.id(), requirement_id::key(id)])
}

/// The requirement that the argument `field` names, deleted or not.
pub(super) fn load_any(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    match find(work, id)? {
        Some(record) => Ok(record),
        None => Err(requirement_id::not_found(work, id, field)?),
    }
}

/// The requirement that the argument `field` names, which must not be deleted.
pub(super) fn load(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    present(load_any(work, id, field)?, field)
}

pub(super) fn present(record: Record, field: &str) -> Result<Record> {
    if record.deleted_at.is_none() {
        return Ok(record);
    }
    Err(requirement_id::deleted(&record.id, field))
}

/// An id that no requirement has had.
pub(super) fn free_id(work: &Work<'_>, kind: Kind) -> Result<String> {
    let sql =
        "SELECT id_key FROM requirements WHERE workspace = ?1 AND id_key > ?2 AND id_key < ?3";
    // Between these lie the ids that go on with a digit.
    let prefix = requirement_id::prefix(kind);
    let from = format!("{prefix}-/");
    let to = format!("{prefix}-:");
    Ok(requirement_id::next(kind, &work.tx.all(sql, &params![work.id(), from, to])?))
}

/// Stores new requirements, and emits their events.
pub(super) fn create(work: &mut Work<'_>, new: Vec<(String, Content)>) -> Result<Vec<Record>> {
    let first = work.take_numbers(NUMBER, new.len() as i64)?;
    let now = work.now;
    let record = |((id, content), number)| Record {
        number,
        id,
        version: 1,
        created_at: now,
        updated_at: now,
        deleted_at: None,
        content,
    };
    let records: Vec<Record> = new.into_iter().zip(first..).map(record).collect();
    for Record { id, content, .. } in &records {
        work.emit(EventKind::RequirementCreated, id, &content.title);
    }
    for record in &records {
        count(work, record, 1);
    }
    check_limits(work)?;
    write(work, &records)?;
    Ok(records)
}

/// Stores requirements that [`change`] or [`set_deleted`] changed.
pub(super) fn save(work: &Work<'_>, records: &[Record]) -> Result<()> {
    let keys = records.iter().map(|record| search::key(work.id(), SHELF, record.number));
    search::remove(work.tx, &Vec::from_iter(keys))?;
    write(work, records)
}

/// Stores requirements whose words are not in the index, and remembers what they say.
fn write(work: &Work<'_>, records: &[Record]) -> Result<()> {
    let workspace = work.id();
    let mut rows = Vec::with_capacity(records.len());
    for record in records {
        let key = requirement_id::key(&record.id);
        rows.push(record.values_after(&params![
            workspace,
            key,
            requirement_id::sort_key(&record.id)
        ]));
    }
    let head = format!("INSERT INTO requirements (workspace, id_key, place, {COLUMNS})");
    let changing = COLUMNS.names().iter().filter(|name| !["number", "id"].contains(name));
    let changes: Vec<_> = changing.map(|name| format!("{name} = excluded.{name}")).collect();
    let tail = format!("ON CONFLICT (workspace, number) DO UPDATE SET {}", changes.join(", "));
    work.tx.insert_many(&head, &rows, &tail)?;
    let digests = Vec::from_iter(records.iter().map(|it| (it.number, it.content.digest())));
    let rows = Vec::from_iter(digests.iter().map(|it| params![workspace, it.0, it.1]));
    work.tx.insert_many("INSERT INTO requirement_digests", &rows, "ON CONFLICT DO NOTHING")?;
    index(work.tx, workspace, records)
}

/// Gives a requirement new content, and emits the event. Then [`save`] it.
pub(super) fn change(work: &mut Work<'_>, record: &mut Record, content: Content) {
    let changes = Change::between(&record.content.snapshot(), &content.snapshot());
    work.emit(EventKind::RequirementUpdated { changes }, &record.id, &content.title);
    update(work, record, |record| record.content = content);
}

/// Deletes or restores a requirement, and emits the event. Then [`save`] it.
pub(super) fn set_deleted(work: &mut Work<'_>, record: &mut Record, deleted: bool) {
    let kind = if deleted { EventKind::RequirementDeleted } else { EventKind::RequirementRestored };
    work.emit(kind, record.id.clone(), &record.content.title);
    let now = work.now;
    update(work, record, |record| record.deleted_at = deleted.then_some(now));
}

fn update(work: &mut Work<'_>, record: &mut Record, change: impl FnOnce(&mut Record)) {
    count(work, record, -1);
    change(record);
    count(work, record, 1);
    record.version = record.version.saturating_add(1);
    record.updated_at = work.now;
}

/// Each of these requirements with the digest of all that it has ever said.
pub(super) fn digests(work: &Work<'_>, numbers: &[i64]) -> Result<HashSet<(i64, String)>> {
    let sql = format!(
        "SELECT requirement, digest FROM requirement_digests
         WHERE workspace = ?1 AND requirement IN ({})",
        number_list(numbers)
    );
    work.tx.all(&sql, &params![work.id()]).map(HashSet::from_iter)
}

/// Fills the word index for a workspace that has none yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    let sql = format!("SELECT {COLUMNS} FROM requirements WHERE workspace = ?1 ORDER BY number");
    index(tx, workspace, &tx.all(&sql, &params![workspace])?)
}

fn index(tx: &Tx, workspace: i64, records: &[Record]) -> Result<()> {
    let entries = records.iter().map(|Record { number, id, content, .. }| {
        (search::key(workspace, SHELF, *number), content.texts().chain([id.as_str()]))
    });
    search::add(tx, entries)
}

fn count(work: &mut Work<'_>, record: &Record, change: i64) {
    if record.deleted_at.is_none() {
        work.count(COUNT.0.to_owned(), change);
        work.count(BYTES.0.to_owned(), change * record.content.bytes());
    }
}

/// Refuses the transaction if it has taken the workspace past a limit.
pub(super) fn check_limits(work: &mut Work<'_>) -> Result<()> {
    work.flush()?;
    let limits = [COUNT, BYTES, LINKS];
    let counts = work.counted(&limits.map(|(name, _)| name.to_owned()))?;
    limits.into_iter().zip(counts).try_for_each(|(limit, count)| check_limit(limit, count))
}

pub(super) fn check_limit((things, limit): (&str, u64), count: u64) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(Code::LimitExceeded, format!("A workspace holds at most {limit} {things}"))
        .with_hint("Remove some, or give a part of the project a workspace of its own"))
}
