//! Lists in an order that was asked for. No index has these orders, so each page reads every match.

use dayshift_api::Result;
use dayshift_api::work::{Sort, TodoList};

use super::select::Select;
use crate::transaction::{Work, page};

/// Later than every instant.
const NEVER: i64 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    sort: Sort,
    is_reversed: bool,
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

    /// The numbers of the first `limit` TODOs of `matches` after `cursor`, each with its own cursor.
    ///
    /// A cursor holds a row's value and then its number, which breaks ties.
    pub(super) fn page(
        self,
        work: &Work<'_>,
        mut matches: Select,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Vec<(String, i64)>> {
        let is_descending = matches!(self.sort, Sort::Created | Sort::Updated) != self.is_reversed;
        let (direction, beyond, last) =
            if is_descending { ("DESC", '<', -NEVER) } else { ("ASC", '>', NEVER) };
        let value = match self.sort {
            Sort::Urgency => "sorted.place".to_owned(),
            Sort::Priority => "sorted.priority".to_owned(),
            Sort::Due => format!("COALESCE(sorted.due, {last})"),
            Sort::Created => "sorted.created_at".to_owned(),
            Sort::Updated => "sorted.updated_at".to_owned(),
            Sort::Id => "sorted.number".to_owned(),
        };
        let mut after = String::new();
        if let Some(text) = cursor {
            let row = self.bind_cursor(text, &mut matches);
            let row = row.ok_or_else(|| page::bad_cursor(text, "cursor"))?;
            after = format!("AND ({value}, sorted.number) {beyond} ({row})");
        }
        let workspace = matches.bind(work.id());
        let sql = format!(
            "SELECT CAST({value} AS TEXT) AS shown, sorted.number FROM todos AS sorted
             WHERE sorted.workspace = {workspace} AND sorted.number IN ({}) {after}
             ORDER BY {value} {direction}, sorted.number {direction} LIMIT {limit}",
            matches.text(&matches.number, "")
        );
        let rows: Vec<(String, i64)> = work.tx.all(&sql, &matches.params)?;
        let mark = self.mark();
        Ok(rows
            .into_iter()
            .map(|(value, number)| (format!("{mark}{value}.{number}"), number))
            .collect())
    }

    /// How its cursors start, since one means nothing in another order.
    fn mark(self) -> String {
        format!("{}{}.", self.sort, if self.is_reversed { "-r" } else { "" })
    }

    /// The parameters for a cursor's value and number, if it is one of this order.
    fn bind_cursor(self, text: &str, select: &mut Select) -> Option<String> {
        let (value, number) = text.trim().strip_prefix(&self.mark())?.split_once('.')?;
        let value = match self.sort {
            Sort::Urgency => select.bind(value),
            _ => select.bind(value.parse::<i64>().ok()?),
        };
        Some(format!("{value}, {}", select.bind(number.parse::<i64>().ok()?)))
    }
}
