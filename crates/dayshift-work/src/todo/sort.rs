//! Lists in an order that was asked for.
//!
//! Where matches are common, an index in that order soon leads to a page of them. Otherwise every
//! match is read and sorted.

use dayshift_api::Result;
use dayshift_api::work::{Sort, TodoList};
use dayshift_store::{Param, ToParam, number_list};

use super::lane::Lane;
use super::query::{Filter, indexed};
use super::select::Select;
use super::store;
use crate::transaction::{Work, page};

/// Later than every instant.
const NEVER: i64 = 1 << 60;

/// How many rows of all lanes are looked at for a page, before sorting the matches instead.
const MAX_WALKED: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    sort: Sort,
    is_reversed: bool,
}

/// What a cursor holds: a row's value, and its number, which breaks ties.
struct After {
    value: Param<'static>,
    number: i64,
}

/// Rows that one index has in order.
struct Stretch {
    table: String,
    condition: String,
    /// What they are sorted by before their numbers.
    column: Option<&'static str>,
    /// Whether it has the rows of every lane, of which a long run may hold no match.
    is_mixed: bool,
}

impl Stretch {
    fn of_lane(lane: Lane, index: &str, column: &'static str) -> Self {
        let condition = format!("lane = '{}' AND {column} IS NOT NULL", lane.name());
        Self { table: indexed("todos", index), condition, column: Some(column), is_mixed: false }
    }

    fn of_all(index: &str, column: &'static str) -> Self {
        // The index's own condition, which always holds.
        let condition = "priority >= 0".to_owned();
        Self { table: indexed("todos", index), condition, column: Some(column), is_mixed: true }
    }

    fn by_number() -> Self {
        let table = "todos".to_owned();
        Self { table, condition: "TRUE".to_owned(), column: None, is_mixed: true }
    }
}

impl Order {
    /// The order of most indexes.
    pub(super) const URGENCY: Self = Self { sort: Sort::Urgency, is_reversed: false };

    /// The order that `input` asks for, if any.
    pub(super) fn of(input: &TodoList) -> Option<Self> {
        let is_reversed = input.reverse == Some(true);
        let sort = input.sort.unwrap_or_default();
        (input.sort.is_some() || is_reversed).then_some(Self { sort, is_reversed })
    }

    /// The numbers of the first `limit` of the `total` matches after `cursor`, each with its own
    /// cursor.
    pub(super) fn page(
        self,
        work: &Work<'_>,
        filter: &Filter,
        cursor: Option<&str>,
        limit: usize,
        total: u64,
    ) -> Result<Vec<(String, i64)>> {
        let read = |text| self.read_cursor(text).ok_or_else(|| page::bad_cursor(text, "cursor"));
        let after = cursor.map(read).transpose()?;
        if total == 0 {
            return Ok(Vec::new());
        }
        let (mut select, candidates) =
            match self.shortlist(work, filter, after.as_ref(), limit, total)? {
                Some(numbers) => (Select::default(), number_list(&numbers)),
                None => {
                    let matches = filter.select(work, &filter.lanes);
                    let numbers = matches.text(&matches.number, "");
                    (matches, numbers)
                }
            };
        let value = match self.sort {
            Sort::Urgency => "place".to_owned(),
            Sort::Priority => "priority".to_owned(),
            Sort::Due => format!("COALESCE(due, {})", self.undated()),
            Sort::Created => "created_at".to_owned(),
            Sort::Updated => "updated_at".to_owned(),
            Sort::Id => "number".to_owned(),
        };
        let past = self.past(&mut select, Some(&value), after.as_ref());
        let workspace = select.bind(work.id());
        // The inner limit keeps the planner from walking all of an index that has this order.
        let sql = format!(
            "SELECT CAST({value} AS TEXT) AS shown, number
             FROM (SELECT number, place, priority, due, created_at, updated_at FROM todos
                   WHERE workspace = {workspace} AND number IN ({candidates}) LIMIT {NEVER}) AS sorted
             WHERE {past} ORDER BY {} LIMIT {limit}",
            self.keys(Some(&value)),
        );
        let rows: Vec<(String, i64)> = work.tx.all(&sql, &select.params)?;
        let mark = self.mark();
        Ok(rows
            .into_iter()
            .map(|(value, number)| (format!("{mark}{value}.{number}"), number))
            .collect())
    }

    /// A few matches among which the page is, if walking indexes finds them soon.
    fn shortlist(
        self,
        work: &Work<'_>,
        filter: &Filter,
        after: Option<&After>,
        limit: usize,
        total: u64,
    ) -> Result<Option<Vec<i64>>> {
        let expected_rows = limit as u64 * work.last_number(store::NUMBER)?.unsigned_abs() / total;
        if !filter.can_check_rows(work) || expected_rows > total.min(MAX_WALKED) {
            return Ok(None);
        }
        let mut found = Vec::new();
        let of_lanes = match self.sort {
            Sort::Urgency => Some(("todos_by_place", "place")),
            Sort::Due => Some(("todos_by_due", "due")),
            _ => None,
        };
        if let Some((index, column)) = of_lanes {
            for lane in &filter.lanes {
                let stretch = Stretch::of_lane(*lane, index, column);
                found.extend(self.walk(work, filter, &stretch, after, limit)?);
            }
        }
        let (stretch, after) = match self.sort {
            Sort::Urgency => return Ok(Some(found)),
            Sort::Due if found.len() >= limit => return Ok(Some(found)),
            Sort::Due => {
                let undated = self.undated();
                let stretch = Stretch::by_number();
                let after = after.filter(|after| after.value == undated.to_param());
                (Stretch { condition: "due IS NULL".to_owned(), ..stretch }, after)
            }
            Sort::Priority => (Stretch::of_all("todos_by_priority", "priority"), after),
            Sort::Created => (Stretch::of_all("todos_by_creation", "created_at"), after),
            Sort::Updated => (Stretch::of_all("todos_by_update", "updated_at"), after),
            Sort::Id => (Stretch::by_number(), after),
        };
        found.extend(self.walk(work, filter, &stretch, after, limit)?);
        Ok((found.len() >= limit).then_some(found))
    }

    /// The numbers of the first `limit` matches in a stretch.
    fn walk(
        self,
        work: &Work<'_>,
        filter: &Filter,
        stretch: &Stretch,
        after: Option<&After>,
        limit: usize,
    ) -> Result<Vec<i64>> {
        let Stretch { table, condition, column, is_mixed } = stretch;
        let mut select = filter.on_rows(work);
        let workspace = select.bind(work.id());
        let past = self.past(&mut select, *column, after);
        let order = format!("ORDER BY {}", self.keys(*column));
        let bound = if *is_mixed { format!("{order} LIMIT {MAX_WALKED}") } else { String::new() };
        select.from = format!(
            "(SELECT * FROM {table} WHERE workspace = {workspace} AND {condition} AND {past}
              {bound}) AS t"
        );
        work.tx.all(&select.text("number", &format!("{order} LIMIT {limit}")), &select.params)
    }

    fn is_descending(self) -> bool {
        matches!(self.sort, Sort::Created | Sort::Updated) != self.is_reversed
    }

    /// The due date that puts those with none last.
    fn undated(self) -> i64 {
        if self.is_descending() { -NEVER } else { NEVER }
    }

    /// The inside of an `ORDER BY`.
    fn keys(self, value: Option<&str>) -> String {
        let direction = if self.is_descending() { "DESC" } else { "ASC" };
        let keys = value.into_iter().chain(["number"]).map(|key| format!("{key} {direction}"));
        Vec::from_iter(keys).join(", ")
    }

    /// An SQL condition: that a row with this `value` comes after a cursor.
    fn past(self, select: &mut Select, value: Option<&str>, after: Option<&After>) -> String {
        let Some(after) = after else { return "TRUE".to_owned() };
        let beyond = if self.is_descending() { '<' } else { '>' };
        let number = select.bind(after.number);
        let Some(value) = value else { return format!("number {beyond} {number}") };
        select.params.push(after.value.clone());
        format!("({value}, number) {beyond} (?{}, {number})", select.params.len())
    }

    /// How its cursors start, since one means nothing in another order.
    fn mark(self) -> String {
        format!("{}{}.", self.sort, if self.is_reversed { "-r" } else { "" })
    }

    fn read_cursor(self, text: &str) -> Option<After> {
        let (value, number) = text.trim().strip_prefix(&self.mark())?.split_once('.')?;
        let value = match self.sort {
            Sort::Urgency => value.to_param().into_owned(),
            _ => value.parse::<i64>().ok()?.to_param().into_owned(),
        };
        Some(After { value, number: number.parse().ok()? })
    }
}
