//! Whether agents can get a waiting TODO ready by themselves, with no person and no start date.

use std::collections::HashMap;

use dayshift_api::Result;
use dayshift_api::work::Status;

use super::graph::{Graph, Kind, Vertex, Wanted};
use crate::todo::record::Record;
use crate::transaction::Work;

/// The most vertices that are looked at. Of any more, the best is assumed.
const MAX_VERTICES: usize = 400;

pub(in crate::todo) struct Outlook<'a> {
    graph: Graph<'a>,
    /// Whether a person must approve all that is finished.
    needs_review: bool,
    /// Whether some agent will claim a TODO once it is ready.
    will_be_taken: &'a dyn Fn(&Record) -> bool,
    /// Whether each vertex that was looked at is stuck.
    known: HashMap<Vertex, bool>,
}

impl<'a> Outlook<'a> {
    pub(in crate::todo) fn new(
        work: &Work<'a>,
        will_be_taken: &'a dyn Fn(&Record) -> bool,
    ) -> Self {
        Self {
            graph: Graph::new(work.tx, work.id()),
            needs_review: work.workspace.review,
            will_be_taken,
            known: HashMap::new(),
        }
    }

    /// For a TODO that waits only for other TODOs.
    pub(in crate::todo) fn can_become_ready(&mut self, todo: &Record) -> Result<bool> {
        self.graph.learn(todo);
        Ok(!self.waits_for_stuck(Vertex::Todo(todo.number))?)
    }

    fn waits_for_stuck(&mut self, vertex: Vertex) -> Result<bool> {
        // A holder may finish its TODO whatever that waits for.
        let is_open = self.graph.get(vertex.number())?.status == Status::Open;
        for edge in self.graph.edges_from(vertex, Wanted::ToUnfinished)? {
            let waits = (is_open || edge.kind == Kind::Parent) && !self.graph.is_cut(edge)?;
            if waits && self.is_stuck(edge.to)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_stuck(&mut self, vertex: Vertex) -> Result<bool> {
        if let Some(is_stuck) = self.known.get(&vertex) {
            return Ok(*is_stuck);
        }
        let todo = self.graph.get(vertex.number())?;
        let is_stopped =
            todo.status == Status::Open && (todo.needs_a_person() || todo.wakes.is_some());
        let needs_review = self.needs_review && !todo.unlanded;
        let is_stuck = match vertex {
            Vertex::Gate(_) if !todo.holds_subtasks() => return Ok(false),
            Vertex::Gate(_) => is_stopped || todo.status == Status::Cancelled,
            Vertex::Todo(_) if !todo.is_pending() => return Ok(false),
            Vertex::Todo(_) if todo.status == Status::Claimed => return Ok(needs_review),
            Vertex::Todo(_) => is_stopped || needs_review || !(self.will_be_taken)(todo),
        };
        self.known.insert(vertex, is_stuck);
        if is_stuck || self.known.len() > MAX_VERTICES {
            return Ok(is_stuck);
        }
        let is_stuck = self.waits_for_stuck(vertex)?;
        self.known.insert(vertex, is_stuck);
        Ok(is_stuck)
    }
}
