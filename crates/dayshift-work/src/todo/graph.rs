//! A bounded part of the graph of dependencies.

use std::collections::BTreeSet;

use dayshift_api::work::{Dependency, Graph, TodoGraph};
use dayshift_api::{Result, TodoId};
use dayshift_store::{number_list, params};

use super::lane::Lane;
use super::query::{self, Filter};
use super::{list, store};
use crate::call::{Call, Run};
use crate::transaction::Work;

const DEFAULT_TODOS: u32 = 60;

impl Run for TodoGraph {
    fn run(self, call: &mut Call<'_>) -> Result<Graph> {
        match (call.read(self.workspace.as_deref(), |work, _| graph(work, &self))?, &self.id) {
            (None, Some(id)) => Err(TodoId::not_found(id, "id")),
            (found, _) => Ok(found.unwrap_or_default()),
        }
    }
}

fn graph(work: &Work<'_>, input: &TodoGraph) -> Result<Graph> {
    let limit = input.limit.unwrap_or(DEFAULT_TODOS) as usize;
    let roots = match &input.id {
        Some(id) => vec![store::load_any(work, id, "id")?.number],
        None => {
            let blocked = Filter { lanes: Lane::WAITING.to_vec(), ..Filter::default() };
            let rows = blocked.rows(work, None, None, limit + 1, 0)?;
            rows.into_iter().map(|(_, record)| record.number).collect()
        }
    };
    // Each root's surroundings come whole before the next root, so that none stands alone.
    let mut reached = BTreeSet::new();
    let mut more = false;
    for root in roots {
        more = more || !explore(work, root, input.depth, limit, &mut reached)?;
    }
    let numbers = Vec::from_iter(reached);
    let mut records = query::without_texts(work, &numbers)?;
    records.sort_by_key(|record| record.number);
    let list = number_list(&numbers);
    let sql = format!(
        "SELECT todo, target FROM todo_links
         WHERE workspace = ?1 AND todo IN ({list}) AND kind = 'depends_on' AND target + 0 IN ({list})
         ORDER BY todo, target"
    );
    let links: Vec<(i64, i64)> = work.tx.all(&sql, &params![work.id()])?;
    let named =
        |(todo, target)| Dependency { todo: TodoId::new(todo), depends_on: TodoId::new(target) };
    Ok(Graph {
        todos: records.into_iter().map(|record| list::row(work, record)).collect(),
        dependencies: links.into_iter().map(named).collect(),
        more,
    })
}

/// Adds what lies within `depth` links of `root`, nearest first. Says whether it all fitted.
fn explore(
    work: &Work<'_>,
    root: i64,
    depth: Option<u32>,
    limit: usize,
    reached: &mut BTreeSet<i64>,
) -> Result<bool> {
    let mut ring = vec![root];
    let mut distance = 0;
    loop {
        let mut fresh = Vec::new();
        for number in ring {
            if reached.len() == limit && !reached.contains(&number) {
                return Ok(false);
            }
            if reached.insert(number) {
                fresh.push(number);
            }
        }
        if fresh.is_empty() || depth == Some(distance) {
            return Ok(true);
        }
        ring = neighbours(work, &fresh, reached, limit)?;
        distance += 1;
    }
}

/// Up to `most` of what `numbers` wait for, and then as many that wait for them.
fn neighbours(
    work: &Work<'_>,
    numbers: &[i64],
    known: &BTreeSet<i64>,
    most: usize,
) -> Result<Vec<i64>> {
    let list = number_list(numbers);
    let known = number_list(&Vec::from_iter(known.iter().copied()));
    let mut found = Vec::new();
    for (near, far, index) in
        [("todo", "target", ""), ("target", "todo", "/*sqlite INDEXED BY todo_links_by_target*/")]
    {
        let sql = format!(
            "SELECT DISTINCT l.{far} FROM todo_links AS l {index}
             WHERE l.workspace = ?1 AND l.{near} IN ({list}) AND l.kind = 'depends_on'
             AND l.{far} NOT IN ({known})
             AND (SELECT t.deleted_at IS NULL FROM todos AS t
                  WHERE t.workspace = ?1 AND t.number = l.{far})
             LIMIT {most}"
        );
        found.extend(work.tx.all::<i64>(&sql, &params![work.id()])?);
    }
    Ok(found)
}
