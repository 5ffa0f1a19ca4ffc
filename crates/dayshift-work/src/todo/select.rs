//! The SQL of a list, as it is put together.

use dayshift_store::{Param, ToParam, search};

use super::lane::Lane;
use crate::transaction::Work;

/// A query under construction. Callers' values only ever enter it as parameters.
#[derive(Default)]
pub(super) struct Select {
    pub(super) from: String,
    /// SQL for the number of each TODO that it finds.
    pub(super) number: String,
    pub(super) conditions: Vec<String>,
    pub(super) params: Vec<Param<'static>>,
    pub(super) reads_rows: bool,
}

impl Select {
    pub(super) fn bind(&mut self, value: impl ToParam) -> String {
        self.params.push(value.to_param().into_owned());
        format!("?{}", self.params.len())
    }

    /// The inside of an `IN (..)`.
    pub(super) fn bind_list<'a>(&mut self, values: impl IntoIterator<Item = &'a String>) -> String {
        Vec::from_iter(values.into_iter().map(|value| self.bind(value))).join(",")
    }

    /// Looks for `words` on the shelves of `lanes`. Says whether those hold no other lane.
    pub(super) fn search(
        &mut self,
        work: &Work<'_>,
        words: &search::Query,
        lanes: &[Lane],
    ) -> bool {
        let (condition, value) = words.condition(work.tx, self.params.len() + 1);
        self.bind(value);
        let shelves = || lanes.iter().map(|lane| lane.shelf());
        let low = shelves().min().unwrap_or(0);
        let high = shelves().max().unwrap_or(0);
        let from = self.bind(search::key(work.id(), low, 0));
        let to = self.bind(search::key(work.id(), high + 1, 0));
        self.conditions
            .push(format!("{condition} AND search.rowid > {from} AND search.rowid < {to}"));
        Lane::ALL.iter().filter(|lane| (low..=high).contains(&lane.shelf())).count() == lanes.len()
    }

    /// Asks that the TODO whose number is the SQL `number` has a label.
    pub(super) fn has_label(&mut self, work: &Work<'_>, number: &str, label: &str) {
        let workspace = self.bind(work.id());
        let label = self.bind(label);
        // Unlike a join, this leaves the planner no worse way round.
        self.conditions.push(format!(
            "(SELECT 1 FROM todo_labels AS own WHERE own.workspace = {workspace}
              AND own.number = {number} AND own.label = {label}) = 1"
        ));
        self.reads_rows = true;
    }

    /// Looks for `words` in the TODO `t` alone.
    pub(super) fn row_has(&mut self, work: &Work<'_>, words: &search::Query) {
        let (condition, value) = words.condition(work.tx, self.params.len() + 1);
        self.bind(value);
        let shelves =
            Lane::ALL.iter().map(|lane| format!("WHEN '{}' THEN {}", lane.name(), lane.shelf()));
        let shelf = format!("CASE t.lane {} END", Vec::from_iter(shelves).join(" "));
        let first = self.bind(search::key(work.id(), 0, 0));
        self.conditions.push(format!(
            "(SELECT 1 FROM search WHERE {condition}
              AND search.rowid = {first} + {shelf} * {} + t.number) = 1",
            search::NUMBERS
        ));
    }

    pub(super) fn text(&self, columns: &str, tail: &str) -> String {
        format!(
            "SELECT {columns} FROM {} WHERE {} {tail}",
            self.from,
            self.conditions.join(" AND ")
        )
    }
}
