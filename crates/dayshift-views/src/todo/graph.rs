//! Dependencies, laid out in columns for a host to draw.

use dayshift_api::work::TodoGraph;
use dayshift_api::{Client, Result, TodoId};

use super::TodoSummary;
use crate::Scope;

/// A part of the graph, in which every TODO stands to the right of those that it waits for.
#[derive(Clone, Debug)]
pub struct DependencyGraph {
    /// The TODOs. No two share a cell.
    pub nodes: Vec<Node>,
    /// Pairs of indices into `nodes`: what must finish first, then what waits for it.
    pub edges: Vec<(usize, usize)>,
    /// The index of the TODO that it was loaded around.
    pub centre: Option<usize>,
    /// Whether there are more than are shown.
    pub more: bool,
}

/// A TODO in its cell.
#[derive(Clone, Debug)]
pub struct Node {
    /// The TODO.
    pub todo: TodoSummary,
    /// From 0, at the left.
    pub column: usize,
    /// From 0, at the top.
    pub row: usize,
}

impl DependencyGraph {
    /// What to say when it has no edges.
    pub const WHEN_EMPTY: &str =
        "No TODO is waiting for another. Edit one and name what it depends on.";

    /// Loads what surrounds the TODO `around`, or else the most urgent blocked ones.
    pub fn load(client: &dyn Client, scope: &Scope, around: Option<&str>) -> Result<Self> {
        let id = around.map(str::to_owned);
        let workspace = scope.argument();
        let graph = client.run(&TodoGraph { id, workspace, ..TodoGraph::default() })?;
        let index = |id: TodoId| graph.todos.iter().position(|todo| todo.id == id);
        let links = graph.dependencies.iter();
        let edges: Vec<_> =
            links.filter_map(|it| index(it.depends_on).zip(index(it.todo))).collect();
        let centre = around.and_then(|id| index(id.parse().ok()?));
        let cells = lay_out(graph.todos.len(), &edges);
        let node = |(todo, (column, row))| Node { todo: TodoSummary::of(todo, scope), column, row };
        Ok(Self {
            nodes: graph.todos.into_iter().zip(cells).map(node).collect(),
            edges,
            centre,
            more: graph.more,
        })
    }
}

/// Each node's column and row. Unconnected parts stand below one another.
fn lay_out(count: usize, edges: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut columns = vec![0; count];
    let mut parts: Vec<_> = (0..count).collect();
    // No path is longer than this, since the service allows no cycle.
    for _ in 0..count {
        for &(first, then) in edges {
            columns[then] = columns[then].max(columns[first] + 1);
            let part = parts[first].min(parts[then]);
            parts[first] = part;
            parts[then] = part;
        }
    }
    let mut rows = vec![0; count];
    let mut top = 0;
    for part in 0..count {
        let members: Vec<_> = (0..count).filter(|node| parts[*node] == part).collect();
        let mut bottom = top;
        for column in 0..members.len() {
            // Level with what it waits for, as far as there is room, so that few lines cross.
            let wish = |node: usize| {
                let before: Vec<_> = edges.iter().filter(|edge| edge.1 == node).collect();
                let sum: usize = before.iter().map(|edge| rows[edge.0]).sum();
                (sum.checked_div(before.len()).unwrap_or(top), node)
            };
            let here = members.iter().copied().filter(|node| columns[*node] == column);
            let mut wishes: Vec<_> = here.map(wish).collect();
            wishes.sort_unstable();
            let mut free = top;
            for (wish, node) in wishes {
                rows[node] = wish.max(free);
                free = rows[node] + 1;
            }
            bottom = bottom.max(free);
        }
        top = bottom;
    }
    columns.into_iter().zip(rows).collect()
}
