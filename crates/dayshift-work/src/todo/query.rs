//! Finding TODOs through whichever index makes the cost independent of how many there are.

use dayshift_api::Result;
use dayshift_api::work::{Priority, Waiting};
use dayshift_store::{Param, Pipelined, ToParam, number_list, params, search};
use jiff::Timestamp;

use super::lane::Lane;
use super::record::{Record, columns_without_texts};
use super::select::Select;
use super::sort::Order;
use super::tally;
use crate::transaction::{Work, page};

/// Where counting stops for a search, or if no index can decide and each TODO has to be read.
const MAX_COUNTED: u64 = 10_000;

/// So few matches of a search that sorting them beats walking from the newest until a page is full.
const FEW: u64 = 500;

/// So few TODOs in a search's lanes that listing them beats reading the lane of each match.
const SHORT_LANES: u64 = 2000;

/// `Record::waiting` for the open TODO `t`.
const WAITING: &str = "CASE WHEN t.question IS NOT NULL THEN 'question' WHEN t.in_review = 1 THEN 'review'
    WHEN t.parked IS NOT NULL THEN 'parked' WHEN t.held_by_parent = 1 THEN 'parent'
    WHEN t.blockers > 0 THEN 'dependencies' WHEN t.open_subtasks > 0 THEN 'subtasks' ELSE 'start' END";

/// Whether a TODO's `holder` holds it, finished it or handed it in. Otherwise its lease has lapsed.
const IS_HOLDERS: &str = "(lane IN ('claimed', 'done') OR in_review = 1)";

/// What a list asks for.
#[derive(Debug, Default)]
pub(super) struct Filter {
    pub(super) lanes: Vec<Lane>,
    /// No TODO but the one with this number.
    pub(super) only: Option<i64>,
    /// A TODO that a search leaves out.
    pub(super) except: Option<i64>,
    pub(super) waiting: Option<Waiting>,
    pub(super) words: Option<search::Query>,
    /// In lower case.
    pub(super) label: Option<String>,
    pub(super) priority: Option<Priority>,
    pub(super) parent: Option<i64>,
    /// Each of its [`spellings`].
    pub(super) agent: Option<Vec<String>>,
    /// Due at or after this.
    pub(super) due_from: Option<Timestamp>,
    /// Due before this.
    pub(super) due_before: Option<Timestamp>,
    /// Whether counting found that a search's lanes hold at most [`SHORT_LANES`].
    pub(super) has_short_lanes: bool,
}

/// The index that a list walks. Other conditions are checked on the rows that it leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Number,
    Words,
    Parent,
    Agent,
    Due,
    Label,
    Queue,
    /// Whole rows, in an order that was asked for.
    Rows,
}

/// A row's position in a list: a number, then its place.
type Key = (i64, String);

/// These TODOs without their long texts, in no order.
pub(crate) fn without_texts(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Record>> {
    let short = columns_without_texts();
    let list = number_list(numbers);
    let sql =
        format!("SELECT {short} FROM todos AS found WHERE workspace = ?1 AND number IN ({list})");
    work.tx.all(&sql, &params![work.id()])
}

/// `agent`, and the names of holders and assignees that differ from it in letter case alone. The
/// databases fold case in ways of their own, so that is done here.
pub(super) fn spellings(work: &Work<'_>, agent: &str) -> Result<Vec<String>> {
    let mut names = vec![agent.to_owned()];
    let wanted = agent.to_lowercase();
    for column in ["holder", "assignee"] {
        let todos = indexed("todos", &format!("todos_by_{column}"));
        // One step a name, however many TODOs have it.
        let first_after = |start| {
            format!(
                "(SELECT {column} FROM {todos} WHERE {column} > {start} ORDER BY {column} LIMIT 1)"
            )
        };
        let sql = format!(
            "WITH RECURSIVE agents (name) AS (
                 SELECT {} UNION ALL SELECT {} FROM agents WHERE name IS NOT NULL
             ) SELECT name FROM agents WHERE name IS NOT NULL",
            first_after("''"),
            first_after("name"),
        );
        let all = work.tx.all::<String>(&sql, &[])?.into_iter();
        names.extend(all.filter(|name| name != agent && name.to_lowercase() == wanted));
    }
    Ok(names)
}

impl Filter {
    fn source(&self) -> Source {
        match self {
            Self { only: Some(_), .. } => Source::Number,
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
        if !matches!(source, Source::Number | Source::Words | Source::Parent) {
            let counts = tally::in_lanes(work, &self.lanes, self.priority, self.label.as_deref())?;
            // Each lane costs a query, and most are empty.
            let filled = self.lanes.iter().zip(&counts).filter(|(_, count)| **count > 0);
            self.lanes = filled.map(|(lane, _)| *lane).collect();
            let is_kept = !matches!(source, Source::Agent | Source::Due) && self.waiting.is_none();
            if self.lanes.is_empty() || is_kept {
                return Ok((counts.iter().sum(), false));
            }
            if let (Source::Queue, Some(waiting), None) = (source, self.waiting, self.priority) {
                return Ok((tally::waiting_for(work, waiting)?, false));
            }
        }
        if source == Source::Words && self.lanes.len() < Lane::PENDING.len() {
            let counts = tally::in_lanes(work, &self.lanes, None, None)?;
            self.has_short_lanes = counts.iter().sum::<u64>() <= SHORT_LANES;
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
    /// own cursor. With no `order`, they come in that of the index.
    pub(super) fn rows(
        &self,
        work: &Work<'_>,
        order: Option<Order>,
        cursor: Option<&str>,
        limit: usize,
        total: u64,
    ) -> Result<Vec<(String, Record)>> {
        let is_by_urgency = !matches!(self.source(), Source::Words | Source::Due);
        let found = match order.filter(|order| !(is_by_urgency && *order == Order::URGENCY)) {
            Some(order) => order.page(work, self, cursor, limit, total)?,
            None => self.walk(work, cursor, limit, total)?,
        };
        let numbers = Vec::from_iter(found.iter().map(|(_, number)| *number));
        let mut records = without_texts(work, &numbers)?;
        records.sort_by_cached_key(|record| numbers.iter().position(|it| *it == record.number));
        Ok(found.into_iter().map(|(cursor, _)| cursor).zip(records).collect())
    }

    /// The cursors and numbers of a page in the order of the index.
    fn walk(
        &self,
        work: &Work<'_>,
        cursor: Option<&str>,
        limit: usize,
        total: u64,
    ) -> Result<Vec<(String, i64)>> {
        let after = cursor.map(|text| self.read_cursor(text)).transpose()?;
        if total == 0 && self.words.is_some() {
            return Ok(Vec::new());
        }
        // An index is in order within one lane, so each gives its best and they are merged.
        let apart = !matches!(self.source(), Source::Number | Source::Words | Source::Parent);
        let mut asked = Vec::new();
        for lanes in self.lanes.chunks(if apart { 1 } else { Lane::ALL.len() }) {
            asked.push(self.keys(work, lanes, after.as_ref(), limit, total)?);
        }
        let mut found = Vec::new();
        for answer in asked {
            found.extend(answer.all()?);
        }
        found.sort();
        found.truncate(limit);
        let letter = self.letter();
        let with_cursor = |((first, place), number)| (format!("{letter}{first}.{place}"), number);
        Ok(found.into_iter().map(with_cursor).collect())
    }

    fn keys<'t>(
        &self,
        work: &Work<'t>,
        lanes: &[Lane],
        after: Option<&Key>,
        limit: usize,
        total: u64,
    ) -> Result<Pipelined<'t, (Key, i64)>> {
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
        let sql = select.text(columns, &format!("ORDER BY {order} LIMIT {limit}"));
        work.tx.pipeline(&sql, &select.params)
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

    /// Whether it costs little to see if one TODO matches.
    pub(super) fn can_check_rows(&self, work: &Work<'_>) -> bool {
        self.words.as_ref().is_none_or(|words| words.can_check_one(work.tx))
    }

    /// A query that lacks only its `from`, which must give whole rows as `t`.
    pub(super) fn on_rows(&self, work: &Work<'_>) -> Select {
        let mut select = Select::default();
        select.conditions = self.checks(&mut select, Source::Rows, &self.lanes);
        select.conditions.push(format!("t.{}", Lane::condition(&self.lanes)));
        if let Some(except) = self.except {
            let except = select.bind(except);
            select.conditions.push(format!("t.number <> {except}"));
        }
        if let Some(label) = &self.label {
            select.has_label(work, "t.number", label);
        }
        if let Some(words) = &self.words {
            select.row_has(work, words);
        }
        select
    }

    /// The query for `lanes`, in which `s` is the source's row.
    pub(super) fn select(&self, work: &Work<'_>, lanes: &[Lane]) -> Select {
        let mut select = Select::default();
        let source = self.source();
        let workspace = select.bind(work.id());
        let in_lanes = Lane::condition(lanes);
        let mut checks = self.checks(&mut select, source, lanes);
        let own = format!("workspace = {workspace} AND {in_lanes}");
        select.from = match source {
            Source::Number => {
                let number = select.bind(self.only);
                // The limit keeps the planner from choosing another index.
                format!(
                    "(SELECT * FROM todos WHERE workspace = {workspace} AND number = {number} LIMIT 1) AS s"
                )
            }
            Source::Words => "search".to_owned(),
            Source::Label => indexed("todo_labels AS s", "todo_labels_by_place"),
            Source::Parent => indexed("todos AS s", "todos_by_parent"),
            Source::Due => indexed("todos AS s", "todos_by_due"),
            // Those of one priority lie together, but for the ones that have inherited a higher.
            Source::Queue if self.priority.is_some() && are_pending(lanes) => {
                let priority = select.bind(self.priority);
                let start = format!("CAST({priority} + 0 AS TEXT)");
                let raised = format!("priority = {priority} AND inherited_urgency IS NOT NULL");
                merged([
                    ("todos_by_place", format!("{own} AND place > {start}")),
                    ("todos_raised", format!("{own} AND place < {start} AND {raised}")),
                ])
            }
            Source::Queue | Source::Rows => indexed("todos AS s", "todos_by_place"),
            Source::Agent => {
                let agent = select.bind_list(self.agent.iter().flatten());
                let is_held = format!("holder IN ({agent}) AND {IS_HOLDERS}");
                let is_assigned = format!("assignee IN ({agent}) AND ({is_held}) IS NOT TRUE");
                merged([
                    ("todos_by_holder", format!("{own} AND {is_held}")),
                    ("todos_by_assignee", format!("{own} AND {is_assigned}")),
                ])
            }
        };
        let mut number = "s.number".to_owned();
        if let Some(words) = &self.words {
            number = format!("search.rowid % {}", search::NUMBERS);
            match (select.search(work, words, lanes), self.has_short_lanes) {
                (true, _) => {}
                (false, false) => checks.push(format!("t.{in_lanes}")),
                (false, true) => select.conditions.push(format!(
                    "{number} IN (SELECT number FROM {} WHERE {own})",
                    indexed("todos", "todos_by_place")
                )),
            }
        } else {
            select.conditions.push(format!("s.workspace = {workspace} AND s.{in_lanes}"));
        }
        if let Some(except) = self.except {
            let except = select.bind(except);
            select.conditions.push(format!("{number} <> {except}"));
        }
        if let Some(label) = &self.label {
            if source == Source::Label {
                let label = select.bind(label);
                select.conditions.push(format!("s.label = {label}"));
            } else {
                select.has_label(work, &number, label);
            }
        }
        if !checks.is_empty() {
            select.reads_rows = true;
            // Unlike a join, this leaves the planner no worse way round.
            select.conditions.push(format!(
                "(SELECT {} FROM todos AS t WHERE t.workspace = {workspace} AND t.number = {number})",
                checks.join(" AND "),
            ));
        }
        select.number = number;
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
            !matches!(source, Source::Words | Source::Rows) && are_pending(lanes),
            "s.place < CAST(? + 1 AS TEXT) AND substr(s.place, 15, 1) = CAST(? AS TEXT)",
            "t.priority = ?",
        );
        let waiting = self.waiting.map(|waiting| waiting.to_string());
        check(waiting.to_param(), false, "", &format!("{WAITING} = ?"));
        if let Some(names) = self.agent.as_ref().filter(|_| source != Source::Agent) {
            let names = select.bind_list(names);
            checks.push(format!(
                "(t.assignee IN ({names}) OR (t.holder IN ({names}) AND {IS_HOLDERS}))"
            ));
        }
        checks
    }
}

/// The source `s` for two indexes, each with its condition. PostgreSQL merges them only if each is
/// said to be in order, and otherwise sorts all of both.
fn merged(parts: [(&str, String); 2]) -> String {
    let [first, second] = parts.map(|(index, condition)| {
        format!(
            "/*postgres (*/ SELECT workspace, lane, place, number FROM {} WHERE {condition}
             /*postgres ORDER BY place)*/",
            indexed("todos", index)
        )
    });
    format!("({first} UNION ALL {second}) AS s")
}

fn are_pending(lanes: &[Lane]) -> bool {
    lanes.iter().all(|lane| lane.is_pending())
}

pub(super) fn indexed(table: &str, index: &str) -> String {
    format!("{table} /*sqlite INDEXED BY {index}*/")
}
