//! Passing urgency on: what blocks an urgent TODO is as urgent as that one.
//!
//! An urgency is a number from `Record::own_urgency`. The lower is the more urgent.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use dayshift_api::Result;

use super::graph::{Edge, Graph, Kind, Vertex, Wanted};
use crate::todo::record::Record;

/// The urgency that a TODO passes on to what it waits for.
pub(super) fn passed_on(todo: &Record) -> Option<i64> {
    todo.is_pending().then(|| todo.urgency())
}

/// The same for any vertex.
pub(super) fn of(graph: &mut Graph<'_>, vertex: Vertex) -> Result<Option<i64>> {
    let todo = graph.get(vertex.number())?;
    Ok(match vertex {
        Vertex::Todo(_) => passed_on(todo),
        Vertex::Gate(_) => todo.derived.subtasks_urgency,
    })
}

/// Finds the urgency of `stale` again, and of all that they passed theirs on to. Passes urgency along
/// the new links of `linked`.
pub(super) fn update(
    graph: &mut Graph<'_>,
    stale: Vec<(Vertex, Option<i64>)>,
    linked: Vec<Vertex>,
) -> Result<()> {
    let mut changed = forget(graph, stale)?;
    changed.extend(linked);
    let mut queue = BinaryHeap::new();
    for vertex in changed {
        if !is_awaited(graph, vertex)? {
            continue;
        }
        for edge in graph.edges_to(vertex)? {
            pass_along(graph, edge)?;
        }
        queue.extend(of(graph, vertex)?.map(|urgency| Reverse((urgency, vertex))));
    }
    // The most urgent goes first, so that none is passed on twice.
    while let Some(Reverse((urgency, vertex))) = queue.pop() {
        if of(graph, vertex)? != Some(urgency) {
            continue;
        }
        for edge in graph.edges_from(vertex, Wanted::ToUnfinished)? {
            if pass_along(graph, edge)? {
                queue.push(Reverse((urgency, edge.to)));
            }
        }
    }
    Ok(())
}

/// Clears what `stale` have inherited, and what others may have from them. Gives all those.
fn forget(
    graph: &mut Graph<'_>,
    mut stale: Vec<(Vertex, Option<i64>)>,
) -> Result<BTreeSet<Vertex>> {
    let mut cleared = BTreeSet::new();
    while let Some((vertex, old)) = stale.pop() {
        cleared.insert(vertex);
        *inherited(graph, vertex)? = None;
        if old.is_none() {
            continue;
        }
        for Edge { to, .. } in graph.edges_from(vertex, Wanted::ToUnfinished)? {
            let derived = &graph.get(to.number())?.derived;
            let had = match to {
                Vertex::Todo(_) => derived.inherited_urgency,
                Vertex::Gate(_) => derived.subtasks_urgency,
            };
            if had == old {
                *inherited(graph, to)? = None;
                stale.push((to, old));
            }
        }
    }
    Ok(cleared)
}

/// Makes `edge.to` as urgent as `edge.from`, if that waits for it. Says whether it became more so.
fn pass_along(graph: &mut Graph<'_>, edge: Edge) -> Result<bool> {
    let Some(urgency) = of(graph, edge.from)? else { return Ok(false) };
    let from = graph.get(edge.from.number())?;
    // A finished TODO's gate waits for nothing but the one above it.
    let waits = edge.kind == Kind::Parent || from.is_pending();
    let is_more = of(graph, edge.to)?.is_none_or(|had| urgency < had);
    if !(waits && is_more && is_awaited(graph, edge.to)?) || graph.is_cut(edge)? {
        return Ok(false);
    }
    *inherited(graph, edge.to)? = Some(urgency);
    Ok(true)
}

/// Whether it is yet to happen.
fn is_awaited(graph: &mut Graph<'_>, vertex: Vertex) -> Result<bool> {
    let todo = graph.get(vertex.number())?;
    Ok(match vertex {
        Vertex::Todo(_) => todo.is_pending(),
        Vertex::Gate(_) => todo.holds_subtasks() && todo.derived.subtasks > 0,
    })
}

fn inherited<'g>(graph: &'g mut Graph<'_>, vertex: Vertex) -> Result<&'g mut Option<i64>> {
    let derived = &mut graph.edit(vertex.number())?.derived;
    Ok(match vertex {
        Vertex::Todo(_) => &mut derived.inherited_urgency,
        Vertex::Gate(_) => &mut derived.subtasks_urgency,
    })
}
