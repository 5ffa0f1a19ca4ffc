//! Keeping TODOs from waiting for one another for ever.
//!
//! Dependencies form no cycle, and neither do parents. Together they can, as when an epic depends
//! on its own subtask. A dependency always holds, so such a loop is cut at a wait that nobody
//! asked for: a parent's for its subtask, or a subtask's for what its parent depends on.
//!
//! Finished and deleted TODOs count, since they can come back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use dayshift_api::Result;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::graph::{Edge, Graph, Kind, Vertex, Wanted};
use crate::todo::links::MAX_LEVELS;

/// How many vertices the searches of one knot may visit between them, and the least for each. A wait
/// that would take more to clear is cut, which is always safe.
const MAX_VISITS: usize = 5_000_000;
const MIN_VISITS_EACH: usize = 50;

/// The edges that must be cut, or mended, now that those at `changed` have changed. Each comes with
/// whether it is to be cut.
pub(super) fn find(graph: &mut Graph<'_>, changed: &[Vertex]) -> Result<Vec<(Edge, bool)>> {
    let edges = surroundings(graph, changed)?;
    let mut cuts = HashSet::new();
    for knot in knots(&edges) {
        cuts.extend(cut(graph, knot)?);
    }
    let mut wrong = Vec::new();
    for edge in edges.into_iter().filter(|edge| may_be_cut(edge.kind)) {
        let is_to_be_cut = cuts.contains(&(edge.kind, edge.from, edge.to));
        if graph.is_cut(edge)? != is_to_be_cut {
            wrong.push((edge, is_to_be_cut));
        }
    }
    Ok(wrong)
}

fn may_be_cut(kind: Kind) -> bool {
    matches!(kind, Kind::Subtask | Kind::Inherited)
}

/// The edges of all that `starts` lead to, or of all that leads to them: whichever is less. Either
/// holds every loop through them.
fn surroundings(graph: &mut Graph<'_>, starts: &[Vertex]) -> Result<Vec<Edge>> {
    let mut forward = Walk::new(starts, true);
    let mut backward = Walk::new(starts, false);
    let is_forward = loop {
        let shorter = if backward.edges <= forward.edges { &mut backward } else { &mut forward };
        if !shorter.step(graph)? {
            break shorter.is_forward;
        }
    };
    let (shorter, longer) = if is_forward { (forward, backward) } else { (backward, forward) };
    drop(longer);
    let mut edges = Vec::with_capacity(shorter.edges);
    for vertex in &shorter.visited {
        edges.extend(shorter.edges_at(graph, *vertex)?);
    }
    Ok(edges)
}

/// A search along the edges, or against them. It only counts them, since they take the most memory.
struct Walk {
    is_forward: bool,
    seen: HashSet<Vertex>,
    next: Vec<Vertex>,
    visited: Vec<Vertex>,
    edges: usize,
}

impl Walk {
    fn new(starts: &[Vertex], is_forward: bool) -> Self {
        let mut seen = HashSet::new();
        let next = starts.iter().copied().filter(|vertex| seen.insert(*vertex)).collect();
        Self { is_forward, seen, next, visited: Vec::new(), edges: 0 }
    }

    /// Visits one more vertex, and says whether there was one.
    fn step(&mut self, graph: &mut Graph<'_>) -> Result<bool> {
        let Some(vertex) = self.next.pop() else { return Ok(false) };
        let edges = self.edges_at(graph, vertex)?;
        let far_ends = edges.iter().map(|edge| if self.is_forward { edge.to } else { edge.from });
        self.next.extend(far_ends.filter(|vertex| self.seen.insert(*vertex)));
        self.visited.push(vertex);
        self.edges += edges.len();
        Ok(true)
    }

    fn edges_at(&self, graph: &mut Graph<'_>, vertex: Vertex) -> Result<Vec<Edge>> {
        if self.is_forward { graph.edges_from(vertex, Wanted::All) } else { graph.edges_to(vertex) }
    }
}

/// The edges inside each strongly connected component.
fn knots(edges: &[Edge]) -> impl Iterator<Item = Vec<&Edge>> {
    let mut knots: BTreeMap<usize, Vec<&Edge>> = BTreeMap::new();
    // Dependencies alone form no loop.
    if edges.iter().all(|edge| matches!(edge.kind, Kind::Dependency | Kind::Inherited)) {
        return knots.into_values();
    }
    let mut graph = DiGraph::<(), ()>::with_capacity(0, edges.len());
    let mut nodes = HashMap::new();
    for edge in edges {
        let ends = [edge.from, edge.to];
        let [from, to] = ends.map(|end| *nodes.entry(end).or_insert_with(|| graph.add_node(())));
        graph.add_edge(from, to, ());
    }
    drop(nodes);
    let mut components = vec![0; graph.node_count()];
    for (index, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        members.into_iter().for_each(|node| components[node.index()] = index);
    }
    for (edge, ends) in edges.iter().zip(graph.raw_edges()) {
        let component = components[ends.source().index()];
        if component == components[ends.target().index()] {
            knots.entry(component).or_default().push(edge);
        }
    }
    knots.into_values()
}

/// The edges to cut so that `knot` has no loop. Unless it is huge, none of them could be kept.
///
/// Starting from those that always hold, the others are added unless they would close a loop. The
/// deepest TODOs come first, so that the order within an epic survives a loop around the epic.
fn cut(graph: &mut Graph<'_>, knot: Vec<&Edge>) -> Result<Vec<(Kind, Vertex, Vertex)>> {
    let mut parents = HashMap::new();
    for number in knot.iter().map(|edge| edge.from.number()) {
        parents.insert(number, graph.get(number)?.parent);
    }
    let depth = |number: i64| {
        let above = std::iter::successors(Some(number), |number| *parents.get(number)?);
        // Only an import or a damaged store goes deeper.
        above.take(MAX_LEVELS).count()
    };
    let mut waiters: HashMap<Vertex, Vec<Vertex>> = HashMap::new();
    let mut optional: BTreeMap<_, Vec<Vertex>> = BTreeMap::new();
    for &Edge { from, to, kind } in knot {
        if may_be_cut(kind) {
            optional.entry((kind, Reverse(depth(from.number())), from)).or_default().push(to);
        } else {
            waiters.entry(to).or_default().push(from);
        }
    }
    let limit = MIN_VISITS_EACH.max(MAX_VISITS / optional.len().max(1));
    let mut cuts = Vec::new();
    for ((kind, _, from), targets) in optional {
        let waiting = waiting_for(from, &targets, &waiters, limit);
        for to in targets {
            if waiting.contains(&to) {
                cuts.push((kind, from, to));
            } else {
                waiters.entry(to).or_default().push(from);
            }
        }
    }
    Ok(cuts)
}

/// Those of `among` that wait for `goal`, however indirectly. If that takes more than `limit` visits
/// to tell, it is all of them.
fn waiting_for(
    goal: Vertex,
    among: &[Vertex],
    waiters: &HashMap<Vertex, Vec<Vertex>>,
    limit: usize,
) -> HashSet<Vertex> {
    let among = HashSet::from_iter(among.iter().copied());
    let mut found = HashSet::new();
    let mut seen = HashSet::new();
    let mut next = VecDeque::from([goal]);
    while let Some(vertex) = next.pop_front() {
        for waiter in waiters.get(&vertex).into_iter().flatten() {
            if seen.insert(*waiter) {
                found.extend(among.get(waiter).copied());
                next.push_back(*waiter);
            }
            if found.len() == among.len() || seen.len() > limit {
                return among;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_that_takes_too_long_to_clear_is_taken_to_loop() {
        let [goal, near, far, apart] = [1, 2, 3, 4].map(Vertex::Todo);
        let waiters = HashMap::from([(goal, vec![near]), (near, vec![far])]);
        assert_eq!(waiting_for(goal, &[far, apart], &waiters, 2), HashSet::from([far]));
        assert_eq!(waiting_for(goal, &[far, apart], &waiters, 1), HashSet::from([far, apart]));
    }
}
