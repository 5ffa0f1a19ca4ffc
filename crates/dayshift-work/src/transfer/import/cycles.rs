//! Finding the links that close cycles.

use std::collections::{BTreeMap, HashMap};

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

/// A TODO and its target.
pub(super) type Edge = (i64, i64);

/// Links without which the rest form no cycle. Each one closes a cycle.
///
/// A walk in depth with a stack of its own, since a chain may be as long as the import.
pub(super) fn closing<'a>(links: impl IntoIterator<Item = &'a Edge>) -> Vec<Edge> {
    let mut targets: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (todo, target) in links {
        targets.entry(*todo).or_default().push(*target);
    }
    let mut closing = Vec::new();
    let mut is_on_path = HashMap::new();
    while let Some((start, next)) = targets.pop_first() {
        is_on_path.insert(start, true);
        let mut path = vec![(start, next)];
        while let Some((todo, next)) = path.last_mut() {
            let Some(target) = next.pop() else {
                is_on_path.insert(*todo, false);
                path.pop();
                continue;
            };
            if is_on_path.get(&target) == Some(&true) {
                closing.push((*todo, target));
            } else if let Some(next) = targets.remove(&target) {
                is_on_path.insert(target, true);
                path.push((target, next));
            }
        }
    }
    closing
}

/// Those of `edges` that lie on a cycle, together with `others`.
pub(super) fn on_cycles(edges: &[Edge], others: impl Iterator<Item = Edge>) -> Vec<Edge> {
    if edges.is_empty() {
        return Vec::new();
    }
    let graph = DiGraphMap::<i64, ()>::from_edges(others.chain(edges.iter().copied()));
    let mut components = HashMap::new();
    for (index, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        components.extend(component.into_iter().map(|todo| (todo, index)));
    }
    edges.iter().copied().filter(|(todo, target)| components[todo] == components[target]).collect()
}
