//! Links between TODOs: dependencies, which block, parents, and those that are merely related.

use std::collections::{BTreeSet, HashMap, VecDeque};

use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{lookup, number_list, params};

use super::record::Record;
use super::{bulk, readiness, store};
use crate::transaction::Work;

const LINKS_AT_ONCE: usize = 10_000;

pub(crate) const DEPENDS_ON: &str = "depends_on";
pub(crate) const RELATED: &str = "related";

/// The most links of one kind from one TODO.
pub(crate) const MAX_LINKS: usize = 1000;

/// How deep subtasks may be made. An import keeps deeper ones.
pub(super) const MAX_LEVELS: usize = 100;

const PENDING: &str = "status IN ('open', 'claimed') AND deleted_at IS NULL";

/// The numbers of the TODOs that the argument `field` names, which must all exist.
pub(crate) fn resolve(work: &Work<'_>, ids: &[String], field: &str) -> Result<BTreeSet<i64>> {
    let ids: Vec<&String> = ids.iter().filter(|id| !id.trim().is_empty()).collect();
    let numbers = ids
        .iter()
        .map(|id| TodoId::from_argument(id, field).map(TodoId::number))
        .collect::<Result<Vec<_>>>()?;
    let live = live(work, &numbers)?;
    for (id, _) in ids.iter().zip(&numbers).filter(|(_, number)| !live.contains(number)) {
        store::load(work, id, field)?;
    }
    Ok(live)
}

/// Those of `numbers` that are not deleted.
pub(crate) fn live(work: &Work<'_>, numbers: &[i64]) -> Result<BTreeSet<i64>> {
    matching(work, numbers, "deleted_at IS NULL")
}

/// Those of `numbers` that are still to be done.
pub(crate) fn pending(work: &Work<'_>, numbers: &BTreeSet<i64>) -> Result<BTreeSet<i64>> {
    matching(work, &Vec::from_iter(numbers.iter().copied()), PENDING)
}

fn matching(work: &Work<'_>, numbers: &[i64], condition: &str) -> Result<BTreeSet<i64>> {
    let mut found = BTreeSet::new();
    for page in numbers.chunks(bulk::PAGE) {
        let list = number_list(page);
        let sql = format!(
            "SELECT number FROM todos WHERE workspace = ?1 AND number IN ({list}) AND {condition}"
        );
        found.extend(work.tx.all::<i64>(&sql, &params![work.id()])?);
    }
    Ok(found)
}

/// What a TODO links to by one `kind`, deleted TODOs included.
pub(crate) fn targets(work: &Work<'_>, todo: i64, kind: &str) -> Result<BTreeSet<i64>> {
    let sql = "SELECT target FROM todo_links WHERE workspace = ?1 AND todo = ?2 AND kind = ?3";
    work.tx.all(sql, &params![work.id(), todo, kind]).map(BTreeSet::from_iter)
}

/// Adds links, each a TODO and its target. Both must be stored already.
///
/// For dependencies the caller rules out cycles, and tells `readiness`.
pub(crate) fn add(
    work: &Work<'_>,
    kind: &str,
    links: impl IntoIterator<Item = (i64, i64)>,
) -> Result<()> {
    let id = work.id();
    let links = Vec::from_iter(links);
    let insert = "INSERT INTO todo_links (workspace, todo, kind, target)";
    links.chunks(LINKS_AT_ONCE).try_for_each(|links| {
        let rows = Vec::from_iter(links.iter().map(|link| params![id, link.0, kind, link.1]));
        work.tx.insert_many(insert, &rows, "ON CONFLICT DO NOTHING")
    })
}

/// The TODOs that are related to this one, whichever of the two made the link.
pub(super) fn related(work: &Work<'_>, todo: i64) -> Result<BTreeSet<i64>> {
    let sql =
        "SELECT target FROM todo_links WHERE workspace = ?1 AND todo = ?2 AND kind = 'related'
               UNION ALL SELECT todo FROM todo_links /*sqlite INDEXED BY todo_links_by_target*/
               WHERE workspace = ?1 AND target = ?2 AND kind = 'related'";
    work.tx.all(sql, &params![work.id(), todo]).map(BTreeSet::from_iter)
}

pub(super) fn set_related(
    work: &Work<'_>,
    todo: i64,
    old: &BTreeSet<i64>,
    new: &BTreeSet<i64>,
) -> Result<()> {
    if new.contains(&todo) {
        return Err(Error::invalid("related", "A TODO cannot be related to itself"));
    }
    let list = number_list(&Vec::from_iter(old - new));
    for (this, other) in [("todo", "target"), ("target", "todo")] {
        let sql = format!(
            "DELETE FROM todo_links
             WHERE workspace = ?1 AND {this} = ?2 AND kind = 'related' AND {other} IN ({list})"
        );
        work.tx.execute(&sql, &params![work.id(), todo])?;
    }
    add(work, RELATED, new.difference(old).map(|target| (todo, *target)))
}

/// Refuses to let `todo` depend on `new` in place of `old`, if that is too many or makes a cycle.
pub(super) fn check_dependencies(
    work: &Work<'_>,
    todo: i64,
    old: &BTreeSet<i64>,
    new: &BTreeSet<i64>,
) -> Result<()> {
    if new.len() > MAX_LINKS {
        let message = format!("A TODO depends on at most {MAX_LINKS} others");
        return Err(Error::new(Code::LimitExceeded, message).with_field("depends_on"));
    }
    match dependency_path(work, &Vec::from_iter(new - old), todo)? {
        Some(path) => Err(cycle_of_ids(todo, &path, "depends_on")),
        None => Ok(()),
    }
}

/// Changes what `record`, which is saved, depends on.
pub(super) fn set_dependencies(
    work: &mut Work<'_>,
    record: &mut Record,
    old: &BTreeSet<i64>,
    new: &BTreeSet<i64>,
) -> Result<()> {
    let todo = record.number;
    let dropped = Vec::from_iter(old - new);
    let list = number_list(&dropped);
    let sql = format!(
        "DELETE FROM todo_links
         WHERE workspace = ?1 AND todo = ?2 AND kind = 'depends_on' AND target IN ({list})"
    );
    work.tx.execute(&sql, &params![work.id(), todo])?;
    add(work, DEPENDS_ON, new.difference(old).map(|target| (todo, *target)))?;
    readiness::after_relink(work, record, &dropped)
}

/// The shortest chain of dependencies from one of `starts` to `goal`, both ends included.
///
/// It runs through finished and deleted TODOs too, since those can come back.
fn dependency_path(work: &Work<'_>, starts: &[i64], goal: i64) -> Result<Option<Vec<i64>>> {
    let list = number_list(starts);
    let step = lookup("todo_links", "found.todo = reached.target AND found.kind = 'depends_on'");
    // Nothing can lead to a TODO that nothing depends on, which saves the walk in most cases.
    let sql = format!(
        "WITH RECURSIVE reached (todo, target) AS (
             SELECT todo, target FROM todo_links
             WHERE workspace = ?1 AND todo IN ({list}) AND kind = 'depends_on' AND EXISTS (
                 SELECT 1 FROM todo_links /*sqlite INDEXED BY todo_links_by_target*/
                 WHERE target = ?2 AND workspace = ?1 AND kind = 'depends_on')
             UNION SELECT found.todo, found.target FROM reached {step}
         ) SELECT todo, target FROM reached"
    );
    let mut edges: HashMap<i64, BTreeSet<i64>> = HashMap::new();
    for (todo, target) in work.tx.all::<(i64, i64)>(&sql, &params![work.id(), goal])? {
        edges.entry(todo).or_default().insert(target);
    }
    let mut came_from: HashMap<i64, Option<i64>> =
        starts.iter().map(|start| (*start, None)).collect();
    let mut queue = VecDeque::from_iter(starts.iter().copied());
    while let Some(todo) = queue.pop_front() {
        if todo == goal {
            let mut path: Vec<i64> =
                std::iter::successors(Some(goal), |step| came_from[step]).collect();
            path.reverse();
            return Ok(Some(path));
        }
        for target in edges.remove(&todo).unwrap_or_default() {
            came_from.entry(target).or_insert_with(|| {
                queue.push_back(target);
                Some(todo)
            });
        }
    }
    Ok(None)
}

/// `todo` and all above it, the nearest first.
pub(super) fn ancestry(work: &Work<'_>, todo: i64) -> Result<Vec<i64>> {
    let step = lookup("todos", "found.number = above.parent");
    let sql = format!(
        "WITH RECURSIVE above (number, parent) AS (
             SELECT number, parent FROM todos WHERE workspace = ?1 AND number = ?2
             UNION SELECT found.number, found.parent FROM above {step}
         ) SELECT number FROM above"
    );
    work.tx.pipeline(&sql, &params![work.id(), todo])?.all()
}

/// Refuses a `parent` that is `todo` itself, lies below it, or would put its subtasks too deep.
pub(super) fn check_parent(work: &Work<'_>, todo: &Record, parent: &Record) -> Result<()> {
    let above = match parent.parent {
        Some(_) => ancestry(work, parent.number)?,
        None => vec![parent.number],
    };
    if let Some(place) = above.iter().position(|number| *number == todo.number) {
        return Err(cycle_of_ids(todo.number, &above[..=place], "parent"));
    }
    let mut height = 1;
    if todo.derived.subtasks > 0 {
        let step = lookup("todos", "found.parent = below.number");
        let sql = format!(
            "WITH RECURSIVE below (number, level) AS (
                 SELECT ?2, CAST(1 AS BIGINT)
                 UNION ALL SELECT found.number, level + 1 FROM below {step} AND level <= {MAX_LEVELS}
             ) SELECT MAX(level) FROM below"
        );
        height = work.tx.one::<i64>(&sql, &params![work.id(), todo.number])? as usize;
    }
    check_level(above.len() + height)
}

/// Refuses a TODO at `level`, counted from 1 at the top, if that is too deep.
pub(super) fn check_level(level: usize) -> Result<()> {
    if level <= MAX_LEVELS {
        return Ok(());
    }
    let message = format!("Subtasks go at most {MAX_LEVELS} levels deep");
    Err(Error::new(Code::LimitExceeded, message).with_field("parent"))
}

fn cycle_of_ids(todo: i64, path: &[i64], field: &str) -> Error {
    let ids = [todo].into_iter().chain(path.iter().copied()).map(TodoId::new);
    cycle(ids.map(|id| id.to_string()).collect(), field)
}

/// The refusal of a cycle through `names`, of which the last is the first again.
pub(super) fn cycle(mut names: Vec<String>, field: &str) -> Error {
    if names.len() > 40 {
        let hidden = 20..names.len() - 19;
        names.splice(hidden.clone(), [format!("({} more)", hidden.len())]);
    }
    Error::new(Code::DependencyCycle, format!("That would make a cycle: {}", names.join(" -> ")))
        .with_field(field)
        .with_hint("Remove one of those links first")
}
