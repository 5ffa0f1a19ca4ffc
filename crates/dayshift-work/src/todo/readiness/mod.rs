//! What each TODO waits for, and how urgent it is, as far as that depends on other TODOs.
//!
//! All of it is stored with the TODO, as [`Derived`], so that a claim is one index lookup. A change
//! is passed along the links from where it happened, and stops where it makes no difference.

mod graph;
mod loops;
mod outlook;
mod urgency;

use std::collections::{BTreeSet, HashSet};

use dayshift_api::work::EventKind;
use dayshift_api::{Result, TodoId};
use dayshift_store::{Tx, number_list, params};

pub(super) use self::graph::Edits;
use self::graph::{Graph, Kind, Vertex};
pub(super) use self::outlook::Outlook;
use super::bulk::PAGE;
use super::record::{Derived, Record};
use super::row;
use crate::transaction::Work;

/// Derives what follows from a TODO going from `before` to `after`, which is stored already.
///
/// Gives the other TODOs that became ready.
pub(super) fn after_change(
    work: &mut Work<'_>,
    before: &Record,
    after: &mut Record,
) -> Result<Vec<i64>> {
    let shape = |todo: &Record| {
        let is_deleted = todo.deleted_at.is_some();
        (todo.parent, todo.is_pending(), is_deleted, todo.holds_subtasks(), todo.own_urgency())
    };
    if shape(before) == shape(after) {
        return Ok(Vec::new());
    }
    let mut change = Propagation::new(Graph::new(work.tx, work.id()));
    change.graph.learn(after);
    change.replace(before, after)?;
    let changes = change.finish()?;
    apply(work, changes, Some(after))
}

/// Derives what follows from a TODO having other dependencies. `dropped` are those that it lost.
pub(super) fn after_relink(work: &mut Work<'_>, todo: &mut Record, dropped: &[i64]) -> Result<()> {
    let mut change = Propagation::new(Graph::new(work.tx, work.id()));
    change.relink(todo.number)?;
    for target in dropped.iter().copied().map(Vertex::Todo) {
        change.relinked.push(target);
        change.mark_stale(target)?;
    }
    let changes = change.finish()?;
    apply(work, changes, Some(todo))?;
    Ok(())
}

/// Derives the state of a TODO that was just stored with its links, to which nothing links yet.
pub(super) fn after_insert(
    work: &mut Work<'_>,
    new: &mut Record,
    has_dependencies: bool,
) -> Result<()> {
    if new.parent.is_none() && !has_dependencies {
        return Ok(());
    }
    let mut change = Propagation::new(Graph::new(work.tx, work.id()));
    change.graph.learn_new(new);
    change.attach(new.number)?;
    // A subtask that depends on nothing closes no loop.
    if has_dependencies {
        change.relink(new.number)?;
    }
    let changes = change.finish()?;
    apply(work, changes, Some(new))?;
    Ok(())
}

/// The same for many new TODOs, which may link to one another.
///
/// `subtasks` are those that have a parent, and `dependents` those that have gained dependencies.
pub(crate) fn after_bulk_insert(
    work: &mut Work<'_>,
    subtasks: &BTreeSet<i64>,
    dependents: &BTreeSet<i64>,
) -> Result<()> {
    let mut change = Propagation::new(Graph::new(work.tx, work.id()));
    change.add(subtasks, dependents)?;
    let changes = change.finish()?;
    apply(work, changes, None)?;
    Ok(())
}

/// The TODOs that would be ready if `new` ones and these links were added. It stores nothing.
///
/// `work` is `None` for a workspace that is yet to be made.
pub(crate) fn forecast(
    work: Option<&Work<'_>>,
    new: impl Iterator<Item = Record>,
    parents: &[(i64, i64)],
    dependencies: &[(i64, i64)],
) -> Result<HashSet<i64>> {
    let mut graph = work.map_or_else(Graph::default, |work| Graph::new(work.tx, work.id()));
    graph.imagine(new, parents, dependencies)?;
    let subtasks = BTreeSet::from_iter(parents.iter().map(|(todo, _)| *todo));
    let relinked = BTreeSet::from_iter(parents.iter().chain(dependencies).map(|(todo, _)| *todo));
    let mut change = Propagation::new(graph);
    change.add(&subtasks, &relinked)?;
    change.spread()?;
    Ok(change.graph.ready())
}

/// Every TODO of a workspace without its long texts, as it is stored and as it should be. It trusts
/// nothing that was derived before.
pub(super) fn derive_all(tx: &Tx, workspace: i64) -> Result<Edits> {
    let sql = "UPDATE todo_links SET loops = 0 WHERE workspace = ?1 AND loops <> 0";
    tx.execute(sql, &params![workspace])?;
    let mut graph = Graph::new(tx, workspace);
    let numbers = graph.load_whole()?;
    derive(graph, &numbers)
}

/// The same for some, which must have no link to any other.
pub(super) fn derive_some(tx: &Tx, workspace: i64, numbers: &[i64]) -> Result<Edits> {
    let sql = format!(
        "UPDATE todo_links SET loops = 0 WHERE workspace = ?1 AND todo IN ({}) AND loops <> 0",
        number_list(numbers)
    );
    tx.execute(&sql, &params![workspace])?;
    derive(Graph::new(tx, workspace), numbers)
}

fn derive(mut graph: Graph<'_>, numbers: &[i64]) -> Result<Edits> {
    let mut subtasks = BTreeSet::new();
    let mut dependents = BTreeSet::new();
    for &number in numbers {
        let todo = graph.edit(number)?;
        todo.derived = Derived { aside: todo.derived.aside.take(), ..Derived::default() };
        subtasks.extend(todo.parent.map(|_| number));
        dependents.extend(graph.dependencies(number)?.first().map(|_| number));
    }
    let mut change = Propagation::new(graph);
    change.add(&subtasks, &dependents)?;
    change.finish()
}

/// `todos` and all that parents and dependencies tie to them, unless those are more than `limit`.
pub(super) fn tied_to(
    work: &Work<'_>,
    todos: &BTreeSet<i64>,
    limit: usize,
) -> Result<Option<Vec<i64>>> {
    let mut graph = Graph::new(work.tx, work.id());
    let mut tied = todos.clone();
    let mut next = Vec::from_iter(todos.iter().copied());
    while let Some(number) = next.pop() {
        if tied.len() > limit {
            return Ok(None);
        }
        let mut neighbours = Vec::from_iter(graph.get(number)?.parent);
        neighbours.extend(graph.subtasks(number)?);
        neighbours.extend(graph.dependencies(number)?);
        neighbours.extend(graph.dependents(number)?);
        next.extend(neighbours.into_iter().filter(|number| tied.insert(*number)));
    }
    Ok(Some(Vec::from_iter(tied)))
}

/// Emits the event for each of the TODOs that a change to `by` has made ready.
pub(super) fn announce(work: &mut Work<'_>, freed: &[i64], by: Option<TodoId>) -> Result<()> {
    for page in freed.chunks(PAGE) {
        let sql = format!(
            "SELECT number, title FROM todos WHERE workspace = ?1 AND number IN ({}) ORDER BY number",
            number_list(page)
        );
        for (number, title) in work.tx.all::<(i64, String)>(&sql, &params![work.id()])? {
            work.emit(EventKind::TodoUnblocked { by }, TodoId::new(number), &title);
        }
    }
    Ok(())
}

/// Stores `changes`, brings `cause` up to date, and gives the others that became ready.
fn apply(work: &mut Work<'_>, changes: Edits, mut cause: Option<&mut Record>) -> Result<Vec<i64>> {
    let by = cause.as_ref().map(|cause| cause.id());
    let mut freed = Vec::new();
    for (derived, after) in changes.filter(|(old, new)| *old != new.derived) {
        let before = Record { derived, ..after.clone() };
        row::update(work, &before, &after)?;
        if let Some(cause) = cause.as_mut().filter(|cause| cause.number == after.number) {
            cause.derived = after.derived;
            continue;
        }
        work.has_rederived = true;
        if after.is_ready() && !before.is_ready() {
            freed.push(after.number);
        }
    }
    announce(work, &freed, by)?;
    Ok(freed)
}

/// A change on its way through the graph.
struct Propagation<'a> {
    graph: Graph<'a>,
    /// Where a loop may have been made or broken.
    relinked: Vec<Vertex>,
    /// The TODOs that have begun or ceased to hold their subtasks back.
    flipped: Vec<i64>,
    /// Whose urgency is to be found again, each with the one that it used to pass on.
    stale: Vec<(Vertex, Option<i64>)>,
    /// Those with new links, along which urgency can only rise.
    linked: Vec<Vertex>,
}

impl<'a> Propagation<'a> {
    fn new(graph: Graph<'a>) -> Self {
        Self {
            graph,
            relinked: Vec::new(),
            flipped: Vec::new(),
            stale: Vec::new(),
            linked: Vec::new(),
        }
    }

    fn add(&mut self, subtasks: &BTreeSet<i64>, dependents: &BTreeSet<i64>) -> Result<()> {
        for number in subtasks {
            self.attach(*number)?;
        }
        for number in dependents {
            self.relink(*number)?;
        }
        Ok(())
    }

    fn replace(&mut self, before: &Record, after: &Record) -> Result<()> {
        let number = after.number;
        self.stale.push((Vertex::Todo(number), urgency::passed_on(before)));
        self.mark_stale(Vertex::Gate(number))?;
        if before.holds_subtasks() != after.holds_subtasks() {
            self.flipped.push(number);
        }
        if before.parent != after.parent {
            self.edit(number, |derived| derived.follows_parent = false)?;
            self.relinked.extend(Vertex::both(number));
            for old_parent in before.parent.into_iter().flat_map(Vertex::both) {
                self.relinked.push(old_parent);
                self.mark_stale(old_parent)?;
            }
        }
        self.count_in_parent(before.parent, before.holds_up_parent(), -1)?;
        self.attach(number)?;
        if before.is_pending() != after.is_pending() {
            let change = if after.is_pending() { 1 } else { -1 };
            for dependent in self.graph.dependents(number)? {
                let loops = self.graph.loops(dependent, number);
                self.edit(dependent, |derived| derived.add_blockers(change, loops))?;
            }
        }
        Ok(())
    }

    /// Counts a TODO among its parent's subtasks, and lets it inherit from that.
    fn attach(&mut self, number: i64) -> Result<()> {
        let todo = self.graph.get(number)?;
        let parent = todo.parent;
        let holds_up_parent = todo.holds_up_parent();
        self.count_in_parent(parent, holds_up_parent, 1)?;
        self.linked.push(Vertex::Todo(number));
        self.inherit(number)
    }

    fn count_in_parent(&mut self, parent: Option<i64>, is_open: bool, change: i64) -> Result<()> {
        let Some(parent) = parent else { return Ok(()) };
        self.edit(parent, |derived| {
            derived.subtasks += change;
            derived.open_subtasks += change * i64::from(is_open);
        })
    }

    fn inherit(&mut self, number: i64) -> Result<()> {
        let todo = self.graph.get(number)?;
        let is_held = match todo.parent.filter(|_| todo.deleted_at.is_none()) {
            Some(parent) => self.graph.get(parent)?.holds_subtasks(),
            None => false,
        };
        self.edit(number, |derived| derived.held_by_parent = is_held)
    }

    /// Takes in that a TODO's dependencies have changed.
    fn relink(&mut self, number: i64) -> Result<()> {
        self.relinked.extend(Vertex::both(number));
        self.linked.extend(Vertex::both(number));
        self.count_blockers(number)
    }

    fn count_blockers(&mut self, number: i64) -> Result<()> {
        let mut counted = Derived::default();
        for target in self.graph.dependencies(number)? {
            let is_pending = self.graph.get(target)?.is_pending();
            counted.add_blockers(i64::from(is_pending), self.graph.loops(number, target));
        }
        self.edit(number, |derived| {
            derived.blockers = counted.blockers;
            derived.looping_blockers = counted.looping_blockers;
        })
    }

    fn edit(&mut self, number: i64, change: impl FnOnce(&mut Derived)) -> Result<()> {
        let todo = self.graph.edit(number)?;
        let held_subtasks = todo.holds_subtasks();
        change(&mut todo.derived);
        if todo.holds_subtasks() != held_subtasks {
            self.flipped.push(number);
        }
        Ok(())
    }

    fn mark_stale(&mut self, vertex: Vertex) -> Result<()> {
        let old = urgency::of(&mut self.graph, vertex)?;
        self.stale.push((vertex, old));
        Ok(())
    }

    /// Takes the change as far as it reaches. Gives each TODO that it touched, after what was stored.
    fn finish(mut self) -> Result<Edits> {
        self.spread()?;
        urgency::update(&mut self.graph, self.stale, self.linked)?;
        Ok(self.graph.into_edited())
    }

    /// Works out what each TODO waits for.
    fn spread(&mut self) -> Result<()> {
        self.break_loops()?;
        while let Some(number) = self.flipped.pop() {
            self.mark_stale(Vertex::Gate(number))?;
            for subtask in self.graph.subtasks(number)? {
                self.inherit(subtask)?;
            }
        }
        Ok(())
    }

    fn break_loops(&mut self) -> Result<()> {
        let mut recount = BTreeSet::new();
        for (edge, loops) in loops::find(&mut self.graph, &self.relinked)? {
            let from = edge.from.number();
            let to = edge.to.number();
            if edge.kind == Kind::Subtask {
                let subtask = self.graph.edit(to)?;
                let held_up_parent = subtask.holds_up_parent();
                subtask.derived.follows_parent = loops;
                let change = i64::from(subtask.holds_up_parent()) - i64::from(held_up_parent);
                self.edit(from, |derived| derived.open_subtasks += change)?;
            } else {
                self.graph.set_loops(from, to, loops)?;
                recount.insert(from);
            }
            self.mark_stale(edge.to)?;
        }
        recount.into_iter().try_for_each(|number| self.count_blockers(number))
    }
}
