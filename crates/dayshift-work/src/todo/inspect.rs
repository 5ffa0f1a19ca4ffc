//! A TODO among the things that it is linked to.

use std::collections::HashMap;

use dayshift_api::work::{
    Inspection, LinkedRequirement, LinkedTodo, Progress, Relation, Status, TodoInspect, TodoRow,
};
use dayshift_api::{RequirementId, Result, TodoId};
use dayshift_store::{number_list, params};

use super::record::Record;
use super::{comments, links, list, moving, query, store, view};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::{Work, page};

const MAX_SUBTASKS: usize = 200;
const MAX_TITLE_BYTES: usize = 200;

impl Run for TodoInspect {
    fn run(self, call: &mut Call<'_>) -> Result<Inspection> {
        let read = |work: &Work<'_>, call: &mut Call<'_>| {
            inspect(work, call, store::load_any(work, &self.id, "id")?)
        };
        call.read(self.workspace.as_deref(), read)?.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

fn inspect(work: &Work<'_>, call: &mut Call<'_>, record: Record) -> Result<Inspection> {
    let number = record.number;
    let moved_to = moving::destination(&record);
    let mut above = match record.parent {
        Some(parent) => links::ancestry(work, parent)?,
        None => Vec::new(),
    };
    above.reverse();
    let mut below = descendants(work, &record)?;
    let more_subtasks = below.len() > MAX_SUBTASKS;
    below.truncate(MAX_SUBTASKS);
    let mut progress = progress(work, below.iter().chain([&record]))?;
    let todo = view::whole(work, call, record)?;

    let numbers = |ids: &[TodoId]| Vec::from_iter(ids.iter().map(|id| id.number()));
    // Unlike the TODO's own lists, these have the links to deleted TODOs.
    let depends_on = Vec::from_iter(links::targets(work, number, links::DEPENDS_ON)?);
    let mut linked = load(work, Relation::Ancestor, &above)?;
    linked.extend(below.into_iter().map(|record| LinkedTodo {
        progress: progress.remove(&record.number),
        ..shown(work, Relation::Subtask, record)
    }));
    linked.extend(load(work, Relation::DependsOn, &depends_on)?);
    linked.extend(load(work, Relation::Blocks, &numbers(&todo.blocks))?);
    linked.extend(load(work, Relation::Related, &numbers(&todo.related))?);
    linked.extend(load(work, Relation::Next, &numbers(todo.next.as_slice()))?);
    Ok(Inspection {
        moved_to,
        progress: progress.remove(&number),
        linked,
        more_subtasks,
        requirements: requirements(work, &todo.requirements)?,
        comment_count: comments::count(work, number)?,
        event_count: view::count_events(work, &todo.id.to_string())?,
        todo,
    })
}

/// The TODOs below `root`, level by level. It stops at one more than are shown.
fn descendants(work: &Work<'_>, root: &Record) -> Result<Vec<Record>> {
    let mut found: Vec<Record> = Vec::new();
    let mut parents = parents_among([root]);
    while !parents.is_empty() && found.len() <= MAX_SUBTASKS {
        let sql = format!(
            "SELECT number FROM todos /*sqlite INDEXED BY todos_by_parent*/
             WHERE parent IN ({}) AND workspace = ?1 AND deleted_at IS NULL
             ORDER BY parent, number LIMIT {}",
            number_list(&parents),
            MAX_SUBTASKS + 1 - found.len(),
        );
        let level = in_order(work, &work.tx.all(&sql, &params![work.id()])?)?;
        parents = parents_among(&level);
        found.extend(level);
    }
    Ok(found)
}

fn parents_among<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<i64> {
    let parents = records.into_iter().filter(|record| record.derived.subtasks > 0);
    parents.map(|record| record.number).collect()
}

/// The progress of each of `records` that has subtasks, by number.
fn progress<'a>(
    work: &Work<'_>,
    records: impl IntoIterator<Item = &'a Record>,
) -> Result<HashMap<i64, Progress>> {
    let parents = parents_among(records);
    let mut progress: HashMap<i64, Progress> = HashMap::new();
    if parents.is_empty() {
        return Ok(progress);
    }
    let sql = format!(
        "SELECT parent, status, COUNT(*) FROM todos /*sqlite INDEXED BY todos_by_parent*/
         WHERE parent IN ({}) AND workspace = ?1 AND deleted_at IS NULL AND status <> 'cancelled'
         GROUP BY parent, status",
        number_list(&parents),
    );
    let counts: Vec<(i64, Status, i64)> = work.tx.all(&sql, &params![work.id()])?;
    for (parent, status, count) in counts {
        let progress = progress.entry(parent).or_default();
        progress.total += count.unsigned_abs();
        if status == Status::Done {
            progress.done += count.unsigned_abs();
        }
    }
    Ok(progress)
}

/// These TODOs without their long texts, in this order.
fn in_order(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Record>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let mut records = query::without_texts(work, numbers)?;
    records.sort_by_cached_key(|record| numbers.iter().position(|it| *it == record.number));
    Ok(records)
}

fn load(work: &Work<'_>, relation: Relation, numbers: &[i64]) -> Result<Vec<LinkedTodo>> {
    let records = in_order(work, numbers)?;
    Ok(records.into_iter().map(|record| shown(work, relation, record)).collect())
}

fn shown(work: &Work<'_>, relation: Relation, record: Record) -> LinkedTodo {
    let TodoRow { id, title, status, waiting, claimed_by, parent, deleted, moved_to, .. } =
        list::row(work, record);
    LinkedTodo {
        relation,
        id,
        title: page::shortened(&title, MAX_TITLE_BYTES),
        status,
        waiting,
        claimed_by,
        parent,
        progress: None,
        deleted,
        moved_to,
    }
}

fn requirements(work: &Work<'_>, ids: &[RequirementId]) -> Result<Vec<LinkedRequirement>> {
    let sql = "SELECT title, deleted_at IS NOT NULL FROM requirements
               WHERE workspace = ?1 AND id_key = ?2";
    // All are sent before any is read, so that they take one round trip.
    let mut queries = Vec::new();
    for id in ids {
        queries.push(work.tx.pipeline(sql, &params![work.id(), requirement_id::key(id.as_str())])?);
    }
    let mut linked = Vec::new();
    for (id, query) in ids.iter().zip(queries) {
        let found: Option<(String, bool)> = query.first()?;
        let (title, deleted) = found.unzip();
        linked.push(LinkedRequirement { id: id.clone(), title, deleted: deleted == Some(true) });
    }
    Ok(linked)
}
