//! Finding TODOs through whichever index makes the cost independent of how many there are.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use dayshift_store::{Param, ToParam, number_list, params, search};
use jiff::Timestamp;

use super::lane::Lane;
use super::record::{Record, columns_without_texts};
use crate::transaction::{Work, page};

/// Where counting stops for a search, or if no index can decide and each TODO has to be read.
const MAX_COUNTED: u64 = 10_000;

/// So few matches of a search that sorting them beats walking from the newest until a page is full.
const FEW: u64 = 500;

/// What a list asks for.
#[derive(Debug, Default)]
pub(super) struct Filter {
    pub(super) lanes: Vec<Lane>,
    pub(super) words: Option<search::Query>,
    /// In lower case.
    pub(super) label: Option<String>,
    pub(super) priority: Option<Priority>,
    pub(super) parent: Option<i64>,
    pub(super) agent: Option<String>,
    /// Due at or after this.
    pub(super) due_from: Option<Timestamp>,
    /// Due before this.
    pub(super) due_before: Option<Timestamp>,
}

/// The index that a list walks. Other conditions are checked on the rows that it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Words,
    Parent,
    Agent,
    Due,
    Label,
    Queue,
}

/// A row's position in a list: a number, then its place.
type Key = (i64, String);

/// These TODOs without their long texts, in no order.
pub(super) fn without_texts(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Record>> {
    let short = columns_without_texts();
    let list = number_list(numbers);
    let sql =
        format!("SELECT {short} FROM todos AS found WHERE workspace = ?1 AND number IN ({list})");
    work.tx.all(&sql, &params![work.id()])
}

impl Filter {
    fn source(&self) -> Source {
        match self {
            Self { words: Some(_), .. } => Source::Words,
            Self { parent: Some(_), .. } => Source::Parent,
            Self { agent: Some(_), .. } => Source::Agent,
            _ if self.due_from.or(self.due_before).is_some() => Source::Due,
            Self { label: Some(_), .. } => Source::Label,
            _ => Source::Queue,
        }
    }

    /// How many match, and whether counting stopped short. A kept count is used where one fits.
    pub(super) fn total(&mut self, work: &Work<'_>) -> Result<(u64, bool)> {
        let source = self.source();
        if matches!(source, Source::Queue | Source::Label | Source::Due) {
            let names = self.lanes.iter().map(|lane| lane.counter(self.label.as_deref()));
            let counts = work.counted(&Vec::from_iter(names))?;
            // Each lane costs a query, and most are empty.
            let filled = self.lanes.iter().zip(&counts).filter(|(_, count)| **count > 0);
            self.lanes = filled.map(|(lane, _)| *lane).collect();
            if self.lanes.is_empty() || (source != Source::Due && self.priority.is_none()) {
                return Ok((counts.iter().sum(), false));
            }
        }
        let select = self.select(work, &self.lanes);
        let (sql, most) = if select.reads_rows || self.words.is_some() {
            let rows = select.text("1", &format!("LIMIT {}", MAX_COUNTED + 1));
            (format!("SELECT COUNT(*) FROM ({rows}) AS found"), MAX_COUNTED)
        } else {
            (select.text("COUNT(*)", ""), u64::MAX)
        };
        let count = work.tx.one::<i64>(&sql, &select.params)?.unsigned_abs();
        Ok((count.min(most), count > most))
    }

    /// Up to `limit` of the `total` TODOs after `cursor`, without their long texts, each with its
    /// own cursor.
    pub(super) fn rows(
        &self,
        work: &Work<'_>,
        cursor: Option<&str>,
        limit: usize,
        total: u64,
    ) -> Result<Vec<(String, Record)>> {
        let after = cursor.map(|text| self.read_cursor(text)).transpose()?;
        if total == 0 && self.words.is_some() {
            return Ok(Vec::new());
        }
        // An index is in order within one lane, so each gives its best and they are merged.
        let together = matches!(self.source(), Source::Words | Source::Parent | Source::Agent);
        let mut found: Vec<(Key, i64)> = Vec::new();
        for lanes in self.lanes.chunks(if together { self.lanes.len() } else { 1 }) {
            found.extend(self.keys(work, lanes, after.as_ref(), limit, total)?);
        }
        found.sort();
        found.truncate(limit);

        let numbers = Vec::from_iter(found.iter().map(|(_, number)| *number));
        let mut records = without_texts(work, &numbers)?;
        records.sort_by_cached_key(|record| {
            found.iter().position(|(_, number)| *number == record.number)
        });
        let letter = self.letter();
        Ok(found
            .iter()
            .map(|((first, place), _)| format!("{letter}{first}.{place}"))
            .zip(records)
            .collect())
    }

    fn keys(
        &self,
        work: &Work<'_>,
        lanes: &[Lane],
        after: Option<&Key>,
        limit: usize,
        total: u64,
    ) -> Result<Vec<(Key, i64)>> {
        let mut select = self.select(work, lanes);
        let source = self.source();
        if let Some((first, place)) = after {
            let condition = match source {
                Source::Words => format!("search.rowid < {}", select.bind(first.saturating_neg())),
                Source::Due => {
                    format!("(s.due, s.place) > ({}, {})", select.bind(first), select.bind(place))
                }
                _ => format!("s.place > {}", select.bind(place)),
            };
            select.conditions.push(condition);
        }
        let (columns, order) = match source {
            Source::Words => (
                &*format!("-search.rowid, '', search.rowid % {}", search::NUMBERS),
                // PostgreSQL overrates how often a rare word occurs. The sum bars the walk.
                if total > FEW {
                    "search.rowid DESC"
                } else {
                    "search.rowid /*postgres + 0*/ DESC"
                },
            ),
            Source::Due => ("s.due, s.place, s.number", "s.due, s.place"),
            _ => ("0, s.place, s.number", "s.place"),
        };
        work.tx
            .all(&select.text(columns, &format!("ORDER BY {order} LIMIT {limit}")), &select.params)
    }

    /// Marks a cursor with its list's order, in which alone it means anything.
    fn letter(&self) -> char {
        match self.source() {
            Source::Words => 'w',
            Source::Due => 'd',
            _ => 'p',
        }
    }

    fn read_cursor(&self, text: &str) -> Result<Key> {
        let parts = text.trim().strip_prefix(self.letter()).and_then(|rest| rest.split_once('.'));
        let key = parts.and_then(|(first, place)| Some((first.parse().ok()?, place.to_owned())));
        key.ok_or_else(|| page::bad_cursor(text, "cursor"))
    }

    /// The query for `lanes`, in which `s` is the source's row.
    fn select(&self, work: &Work<'_>, lanes: &[Lane]) -> Select {
        let mut select = Select::default();
        let source = self.source();
        let workspace = select.bind(work.id());
        let in_lanes = Lane::condition(lanes);
        let mut checks = self.checks(&mut select, source, lanes);
        select.from = match source {
            Source::Words => "search".to_owned(),
            Source::Label => indexed("todo_labels AS s", "todo_labels_by_place"),
            Source::Parent => indexed("todos AS s", "todos_by_parent"),
            Source::Due => indexed("todos AS s", "todos_by_due"),
            Source::Queue => indexed("todos AS s", "todos_by_place"),
            Source::Agent => {
                let agent = select.bind(&self.agent);
                let rows = "SELECT workspace, lane, place, number";
                format!(
                    "({rows} FROM {} WHERE assignee = {agent} AND workspace = {workspace} UNION
                      {rows} FROM {} WHERE lane = 'claimed' AND workspace = {workspace}
                      AND holder = {agent}) AS s",
                    indexed("todos", "todos_by_assignee"),
                    indexed("todos", "todos_by_place"),
                )
            }
        };
        let mut number = "s.number".to_owned();
        if let Some(words) = &self.words {
            number = format!("search.rowid % {}", search::NUMBERS);
            if !select.search(work, words, lanes) {
                checks.push(format!("t.{in_lanes}"));
            }
        } else {
            select.conditions.push(format!("s.workspace = {workspace} AND s.{in_lanes}"));
        }
        select.reads_rows = !checks.is_empty();
        if select.reads_rows {
            // Unlike a join, this leaves the planner no worse way round.
            select.conditions.push(format!(
                "(SELECT {} FROM todos AS t WHERE t.workspace = {workspace} AND t.number = {number})",
                checks.join(" AND "),
            ));
        }
        select
    }

    /// Adds the conditions that the source's index can decide, and gives those that need the
    /// TODO's own row, which they call `t`.
    fn checks(&self, select: &mut Select, source: Source, lanes: &[Lane]) -> Vec<String> {
        let mut checks = Vec::new();
        let mut check = |value: Param<'_>, indexed: bool, on_index: &str, on_row: &str| {
            if !matches!(value, Param::Integer(None) | Param::Text(None)) {
                select.params.push(value.into_owned());
                let (list, sql) = if indexed {
                    (&mut select.conditions, on_index)
                } else {
                    (&mut checks, on_row)
                };
                list.push(sql.replace('?', &format!("?{}", select.params.len())));
            }
        };
        let by_due = source == Source::Due;
        check(self.due_from.to_param(), by_due, "s.due >= ?", "t.due >= ?");
        check(self.due_before.to_param(), by_due, "s.due < ?", "t.due < ?");
        check(self.parent.to_param(), source == Source::Parent, "s.parent = ?", "t.parent = ?");
        // A pending TODO's place starts with its priority or a higher one, and has its own later.
        check(
            self.priority.to_param(),
            source != Source::Words && lanes.iter().all(|lane| lane.is_pending()),
            "s.place < CAST(? + 1 AS TEXT) AND substr(s.place, 15, 1) = CAST(? AS TEXT)",
            "t.priority = ?",
        );
        check(
            self.label.to_param(),
            source == Source::Label,
            "s.label = ?",
            "EXISTS (SELECT 1 FROM todo_labels
                     WHERE workspace = t.workspace AND number = t.number AND label = ?)",
        );
        let agent = self.agent.as_ref().filter(|_| source != Source::Agent);
        check(
            agent.to_param(),
            false,
            "",
            "(t.assignee = ? OR (t.holder = ? AND t.lane = 'claimed'))",
        );
        checks
    }
}

fn indexed(table: &str, index: &str) -> String {
    format!("{table} /*sqlite INDEXED BY {index}*/")
}

/// A query under construction. Callers' values only ever enter it as parameters.
#[derive(Default)]
struct Select {
    from: String,
    conditions: Vec<String>,
    params: Vec<Param<'static>>,
    reads_rows: bool,
}

impl Select {
    fn bind(&mut self, value: impl ToParam) -> String {
        self.params.push(value.to_param().into_owned());
        format!("?{}", self.params.len())
    }

    /// Looks for `words` on the shelves of `lanes`. Says whether those hold no other lane.
    fn search(&mut self, work: &Work<'_>, words: &search::Query, lanes: &[Lane]) -> bool {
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

    fn text(&self, columns: &str, tail: &str) -> String {
        format!(
            "SELECT {columns} FROM {} WHERE {} {tail}",
            self.from,
            self.conditions.join(" AND ")
        )
    }
}
