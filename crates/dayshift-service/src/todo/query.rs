//! Finding TODOs through whichever index makes the cost independent of how many there are.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use jiff::Timestamp;

use super::record::{COLUMNS, Lane, Record};
use crate::db::{Param, ToParam, number_list, params, search};
use crate::work::{Work, page};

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
    Due,
    Label,
    Queue,
}

/// A row's position in a list: a number, then its place.
type Key = (i64, String);

/// The TODO that a claim should take.
pub(super) fn next_ready(work: &Work<'_>, label: Option<&str>) -> Result<Option<Record>> {
    let label = label.map(|label| label.trim().to_lowercase());
    let filter = Filter { lanes: vec![Lane::Ready], label, ..Filter::default() };
    let mut select = filter.select(work, &filter.lanes);
    let next = select.text("s.number", "ORDER BY s.place LIMIT 1");
    let workspace = select.bind(work.id());
    let sql =
        format!("SELECT {COLUMNS} FROM todos WHERE workspace = {workspace} AND number = ({next})");
    work.tx.first(&sql, &select.params)
}

impl Filter {
    fn source(&self) -> Source {
        match self {
            Self { words: Some(_), .. } => Source::Words,
            Self { parent: Some(_), .. } => Source::Parent,
            _ if self.due_from.or(self.due_before).is_some() => Source::Due,
            Self { label: Some(_), .. } => Source::Label,
            _ => Source::Queue,
        }
    }

    /// How many match. It reads no row where a kept count can tell.
    pub(super) fn total(&self, work: &Work<'_>) -> Result<u64> {
        let select = self.select(work, &self.lanes);
        if matches!(self.source(), Source::Queue | Source::Label) && !select.reads_rows {
            let names = self.lanes.iter().map(|lane| lane.counter(self.label.as_deref()));
            return Ok(work.counted(&Vec::from_iter(names))?.iter().sum());
        }
        work.tx.one(&select.text("COUNT(*)", ""), &select.params).map(i64::unsigned_abs)
    }

    /// Up to `limit` TODOs after `cursor`, without their long texts, each with its own cursor.
    pub(super) fn rows(
        &self,
        work: &Work<'_>,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, Record)>> {
        let after = cursor.map(|text| self.read_cursor(text)).transpose()?;
        // An index is in order within one lane, so each gives its best and they are merged.
        let together = matches!(self.source(), Source::Words | Source::Parent);
        let mut found: Vec<(Key, i64)> = Vec::new();
        for lanes in self.lanes.chunks(if together { self.lanes.len() } else { 1 }) {
            found.extend(self.keys(work, lanes, after.as_ref(), limit)?);
        }
        found.sort();
        found.truncate(limit);

        let short = COLUMNS.replace("checklist, summary, body", "'[]', NULL, ''");
        let list = number_list(&Vec::from_iter(found.iter().map(|(_, number)| *number)));
        let sql = format!("SELECT {short} FROM todos WHERE workspace = ?1 AND number IN ({list})");
        let mut records: Vec<Record> = work.tx.all(&sql, &params![work.id()])?;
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
    ) -> Result<Vec<(Key, i64)>> {
        let (mut select, source) = (self.select(work, lanes), self.source());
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
                "search.rowid DESC",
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

    /// The query for `lanes`. In it `s` is the index's row and `t` the TODO's.
    fn select(&self, work: &Work<'_>, lanes: &[Lane]) -> Select {
        let (mut select, source) = (Select::default(), self.source());
        let workspace = select.bind(work.id());
        let names: Vec<String> = lanes.iter().map(|lane| format!("'{}'", lane.name())).collect();
        let in_lanes = format!("lane IN ({})", names.join(","));
        let own = if source == Source::Label || source == Source::Words { "t" } else { "s" };
        let mut checks = self.checks(&mut select, source, own);
        let (from, number) = match source {
            Source::Words => ("search", format!("search.rowid % {}", search::NUMBERS)),
            Source::Label => {
                ("todo_labels AS s /*sqlite INDEXED BY todo_labels_by_place*/", "s.number".into())
            }
            Source::Parent => ("todos AS s /*sqlite INDEXED BY todos_by_parent*/", String::new()),
            Source::Due => ("todos AS s /*sqlite INDEXED BY todos_by_due*/", String::new()),
            Source::Queue => ("todos AS s /*sqlite INDEXED BY todos_by_place*/", String::new()),
        };
        select.from = from.to_owned();
        if let Some(words) = &self.words {
            let (condition, value) = words.condition(work.tx, select.params.len() + 1);
            select.bind(value);
            let shelves = || lanes.iter().map(|lane| lane.shelf());
            let (low, high) = (shelves().min().unwrap_or(0), shelves().max().unwrap_or(0));
            let low_key = select.bind(search::key(work.id(), low, 0));
            let high_key = select.bind(search::key(work.id(), high + 1, 0));
            select.conditions.push(format!(
                "{condition} AND search.rowid > {low_key} AND search.rowid < {high_key}"
            ));
            let shelved = |lane: &Lane| (low..=high).contains(&lane.shelf());
            if Lane::ALL.into_iter().filter(shelved).count() > lanes.len() {
                checks.push(format!("t.{in_lanes}"));
            }
        } else {
            select.conditions.push(format!("s.workspace = {workspace} AND s.{in_lanes}"));
        }
        if source == Source::Label {
            let label = select.bind(&self.label);
            select.conditions.push(format!("s.label = {label}"));
        }
        select.reads_rows = !checks.is_empty();
        if select.reads_rows && own == "t" {
            select.from += " CROSS JOIN todos AS t";
            select.conditions.push(format!("t.workspace = {workspace} AND t.number = {number}"));
        }
        select.conditions.extend(checks);
        select
    }

    /// The conditions on the TODO's own row, which is called `t`.
    fn checks(&self, select: &mut Select, source: Source, t: &str) -> Vec<String> {
        let mut checks = Vec::new();
        let mut check = |value: Param<'_>, sql: String| {
            if !matches!(value, Param::Integer(None) | Param::Text(None)) {
                select.params.push(value.into_owned());
                checks.push(sql.replace('?', &format!("?{}", select.params.len())));
            }
        };
        check(self.priority.to_param(), format!("{t}.priority = ?"));
        check(self.parent.to_param(), format!("{t}.parent = ?"));
        check(self.due_from.to_param(), format!("{t}.due >= ?"));
        check(self.due_before.to_param(), format!("{t}.due < ?"));
        check(
            self.agent.to_param(),
            format!("({t}.assignee = ? OR ({t}.holder = ? AND {t}.status <> 'open'))"),
        );
        check(
            self.label.as_ref().filter(|_| source != Source::Label).to_param(),
            format!(
                "EXISTS (SELECT 1 FROM todo_labels
                 WHERE workspace = {t}.workspace AND number = {t}.number AND label = ?)"
            ),
        );
        checks
    }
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

    fn text(&self, columns: &str, tail: &str) -> String {
        format!(
            "SELECT {columns} FROM {} WHERE {} {tail}",
            self.from,
            self.conditions.join(" AND ")
        )
    }
}
