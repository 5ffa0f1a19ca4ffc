//! Moving TODOs between workspaces.

use std::collections::BTreeMap;

use dayshift_api::work::{EventKind, MovedTo, Todo, TodoMove};
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{lookup, number_list, params};

use super::record::{COLUMNS, Derived, Record};
use super::{
    attempts, bulk, comments, links, manage, outputs, readiness, seen, store, view, words,
};
use crate::call::{Call, Run};
use crate::transaction::Work;
use crate::workspace::{Locator, Workspace};

const MAX_MOVED: usize = 200;

impl Run for TodoMove {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let here = call.locate(self.workspace.as_deref())?;
        let there = Locator::parse(&self.to, "to")?;
        let service = call.service;
        let missing = || TodoId::not_found(&self.id, "id");
        let locked = service.database.write_locked_if_present(|tx| {
            tx.lock_catalog()?;
            let source = Workspace::lock(tx, &here, call)?.ok_or_else(missing)?;
            Ok((source, Workspace::lock_or_create(tx, &there, call)?))
        })?;
        let Some((tx, (source, target))) = locked else {
            return call.admit_to_new(&here).and(Err(missing()));
        };
        if source.id == target.id {
            return Err(Error::invalid("to", format!("It is already in {}", source.name)));
        }
        if target.last_event == 0 {
            call.warnings.add(format!("The workspace {} is new", target.name));
        }
        let mut from = call.begin(&tx, source)?;
        let mut to = call.begin(&tx, target)?;
        let root = store::load(&from, &self.id, "id")?;
        seen::check(&from, &root, self.unchanged_since.as_deref())?;
        let id = carry(&mut from, &mut to, call, root.number)?;
        from.flush()?;
        to.flush()?;
        let moved = store::get(&to, id)?;
        let todo = view::after_change(&to, call, moved)?;
        call.commit(tx)?;
        Ok(todo)
    }
}

/// Copies `root` and all below it, deletes the originals, and gives `root`'s new id.
fn carry(from: &mut Work<'_>, to: &mut Work<'_>, call: &mut Call<'_>, root: i64) -> Result<TodoId> {
    let family = family(from, root)?;
    if weight(from, &family)? >= call.service.settings.long_write_rows {
        from.flush()?;
        to.flush()?;
        from.tx.become_long(&[from.workspace.target(), to.workspace.target()])?;
    }
    let first = to.take_numbers(store::NUMBER, family.len() as i64)?;
    let renumbered: BTreeMap<i64, i64> = family.iter().map(|old| old.number).zip(first..).collect();
    let (inside, dropped) = links_among(from, &renumbered)?;
    if dropped > 0 {
        call.warnings.add(format!("Links dropped, to or from TODOs that stay behind: {dropped}"));
    }
    // The same id in another workspace is another requirement.
    let served: usize = family.iter().map(|old| old.requirements.len()).sum();
    if served > 0 {
        call.warnings.add(format!("Links dropped, to requirements that stay behind: {served}"));
    }
    let moved = |old: &Record| Record {
        number: renumbered[&old.number],
        parent: old.parent.and_then(|parent| renumbered.get(&parent).copied()),
        derived: Derived::default(),
        holder: None,
        lease: None,
        lease_owner: None,
        successor: None,
        source: None,
        requirements: Vec::new(),
        updated_at: to.now,
        ..old.clone()
    };
    let mut copies = Vec::from_iter(family.iter().map(moved));
    bulk::insert(to, &mut copies)?;
    let tables = [("todo_comments", &comments::COLUMNS), ("todo_attempts", &attempts::COLUMNS)];
    for (old, new) in family.iter().zip(&copies) {
        for (table, columns) in tables {
            let sql = format!(
                "INSERT INTO {table} (workspace, todo, {columns})
                 SELECT ?3, ?4, {columns} FROM {table} WHERE workspace = ?1 AND todo = ?2"
            );
            to.tx.defer(&sql, &params![from.id(), old.number, to.id(), new.number])?;
        }
        outputs::carry(from, old.number, to, new.number)?;
        let was = format!("{} in {}", old.id(), from.workspace.name);
        let is = format!("{} in {}", new.id(), to.workspace.name);
        to.emit(EventKind::TodoMoved { from: Some(was), to: None }, new.id(), &new.title);
        from.emit(EventKind::TodoMoved { from: None, to: Some(is.clone()) }, old.id(), &old.title);
        manage::delete(from, old, Some(is))?;
    }
    words::add_comments(to.tx, to.id(), &copies)?;
    for (todo, kind, target) in &inside {
        links::add(to, kind, [(*todo, *target)])?;
    }
    let subtasks = copies.iter().filter(|new| new.parent.is_some()).map(|new| new.number);
    let dependents = inside.iter().filter(|link| link.1 == links::DEPENDS_ON).map(|link| link.0);
    readiness::after_bulk_insert(to, &subtasks.collect(), &dependents.collect())?;
    Ok(TodoId::new(renumbered[&root]))
}

/// How many rows of the usual size it takes to hold `family`, with its comments.
fn weight(work: &Work<'_>, family: &[Record]) -> Result<usize> {
    let sql = format!(
        "SELECT COUNT(*), CAST(COALESCE(SUM(octet_length(text)), 0) AS BIGINT)
         FROM todo_comments WHERE workspace = ?1 AND todo IN ({})",
        number_list(&Vec::from_iter(family.iter().map(|todo| todo.number)))
    );
    let (comments, comment_bytes): (i64, i64) = work.tx.one(&sql, &params![work.id()])?;
    let body_bytes: usize = family.iter().map(|todo| todo.body.len()).sum();
    Ok(family.len() + comments as usize + (body_bytes + comment_bytes as usize) / bulk::ROW_BYTES)
}

/// Where a TODO went, if it was moved.
pub(super) fn destination(record: &Record) -> Option<MovedTo> {
    let (id, workspace) = record.moved_to.as_ref()?.split_once(" in ")?;
    Some(MovedTo { workspace: workspace.to_owned(), id: id.parse().ok()? })
}

fn family(work: &Work<'_>, root: i64) -> Result<Vec<Record>> {
    let step = lookup("todos", "found.parent = family.member AND found.deleted_at IS NULL");
    let sql = format!(
        "WITH RECURSIVE family (member) AS (
             SELECT ?2 UNION SELECT found.number FROM family {step}
         ) SELECT {COLUMNS} FROM todos
         WHERE workspace = ?1 AND number IN (SELECT member FROM family LIMIT ?3) ORDER BY number"
    );
    let family = work.tx.all(&sql, &params![work.id(), root, MAX_MOVED as i64 + 1])?;
    if family.len() > MAX_MOVED {
        let message = format!("At most {MAX_MOVED} TODOs move at once, subtasks included");
        return Err(Error::new(Code::LimitExceeded, message).with_hint("Move some subtasks first"));
    }
    Ok(family)
}

/// A TODO, a kind and a target.
type Link = (i64, String, i64);

/// The links among the moved TODOs, by their new numbers, and how many others they have.
fn links_among(work: &Work<'_>, renumbered: &BTreeMap<i64, i64>) -> Result<(Vec<Link>, usize)> {
    let list = number_list(&Vec::from_iter(renumbered.keys().copied()));
    let select = "SELECT todo, kind, target FROM todo_links WHERE workspace = ?1";
    let sql = format!("{select} AND todo IN ({list}) UNION {select} AND target IN ({list})");
    let all: Vec<Link> = work.tx.all(&sql, &params![work.id()])?;
    let both = |(todo, kind, target): &Link| {
        Some((*renumbered.get(todo)?, kind.clone(), *renumbered.get(target)?))
    };
    let inside: Vec<Link> = all.iter().filter_map(both).collect();
    let dropped = all.len() - inside.len();
    Ok((inside, dropped))
}
