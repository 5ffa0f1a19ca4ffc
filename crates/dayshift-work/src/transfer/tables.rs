//! The tables that an export holds.
//!
//! To add one, name it in [`EXPORTED`]: its columns and its key are read from the database. If
//! its rows are indexed, by word or by likeness, add the function that does so to [`REBUILDS`].

use dayshift_api::Result;
use dayshift_store::{Dialect, FromRow, Param, Row, Tx, Value, params, placeholders};
use serde_json::{Map, Value as Json};

use crate::{requirement, todo, triage};

/// Each table comes after those that it refers to, and has a primary key.
pub(super) const EXPORTED: &[&str] = &[
    "workspaces",
    "workspace_folders",
    "repositories",
    "members",
    "counters",
    "todos",
    "todo_links",
    "todo_comments",
    "todo_attempts",
    "attempt_outputs",
    "attempt_output_pieces",
    "requirements",
    "requirement_links",
    "requirement_digests",
    "triage_settings",
    "triage_groups",
    "triage_reports",
    "triage_members",
    "triage_decisions",
    "triage_runs",
    // Derived, but only by a model that the restoring machine may lack.
    "similar_vectors",
    "idempotency_keys",
    "events",
];

/// How many of the first of those say which workspaces there are.
pub(super) const CATALOG_TABLES: usize = 3;

/// What [`REBUILDS`] and the migrations fill.
#[cfg(test)]
pub(super) const DERIVED: &[&str] = &[
    "dayshift_schema",
    "search",
    "similar_postings",
    "similar_reports",
    "similar_terms",
    "todo_flow",
    "todo_labels",
    "todo_requirements",
    "triage_keys",
];

/// Older exports hold this table. Its rows are passed over, and derived again.
pub(super) const NO_LONGER_EXPORTED: &str = "triage_keys";

/// Credentials, since a restore must not bring back a revoked one, what was sent from this store,
/// what its runs say of themselves, and which long writes are under way.
#[cfg(test)]
pub(super) const WITHHELD: &[&str] = &[
    "api_tokens",
    "crew_cleared_limits",
    "crew_runs",
    "long_writes",
    "notifications",
    "people",
    "sessions",
];

/// The rows of `table` that an export holds, as SQL to select from.
fn exported_rows(table: &str) -> &str {
    match table {
        // The others are answers to requests, which may hold credentials.
        "idempotency_keys" => "(SELECT * FROM idempotency_keys WHERE workspace <> 0) AS exported",
        // Logs are long, and may hold secrets. A review needs only the diff and the check.
        "attempt_outputs" => "(SELECT * FROM attempt_outputs WHERE kind <> 'log') AS exported",
        "attempt_output_pieces" => {
            "(SELECT * FROM attempt_output_pieces WHERE kind <> 'log') AS exported"
        }
        _ => table,
    }
}

/// Each fills derived tables for one restored workspace.
pub(super) const REBUILDS: &[fn(&Tx, i64) -> Result<()>] = &[
    todo::rederive::all,
    todo::bulk::reindex,
    requirement::reindex,
    triage::reindex,
    triage::words::reindex,
    triage::rebuild_keys,
];

const PAGE_ROWS: usize = 500;

/// A row, by the names of its columns.
pub(super) type Object = Map<String, Json>;

pub(super) struct Table {
    pub(super) name: &'static str,
    columns: Vec<Column>,
}

struct Column {
    name: String,
    null: Param<'static>,
    /// Its place in the primary key, if it has one.
    key: Option<i64>,
    numbers_itself: bool,
}

struct Cells(Vec<Json>);

impl FromRow for Cells {
    fn from_row(row: &mut Row) -> Self {
        let cell = |value| match value {
            Value::Null => Some(Json::Null),
            Value::Integer(number) => Some(number.into()),
            Value::Real(number) => Some(number.into()),
            Value::Text(text) => Some(text.into()),
            Value::Other => None,
        };
        Self(row.take_rest(cell))
    }
}

impl Table {
    pub(super) fn describe(tx: &Tx, name: &'static str) -> Result<Self> {
        let sql = match tx.dialect() {
            Dialect::Sqlite => {
                "SELECT name, lower(type), NULLIF(pk, 0), 0 FROM pragma_table_info(?1, 'main')
                 ORDER BY cid"
            }
            Dialect::Postgres => {
                "SELECT attname::text, format_type(atttypid, NULL),
                        array_position(indkey::int2[], attnum), attidentity <> ''
                 FROM pg_attribute JOIN pg_index ON indrelid = attrelid AND indisprimary
                 WHERE attrelid = ?1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
            }
        };
        let column = |(name, kind, key, numbers_itself): (String, String, Option<i64>, bool)| {
            let null = match kind.as_str() {
                "text" => Param::Text(None),
                "double precision" => Param::Real(None),
                _ => Param::Integer(None),
            };
            Column { name, null, key, numbers_itself }
        };
        Ok(Self { name, columns: tx.all(sql, &params![name])?.into_iter().map(column).collect() })
    }

    /// Hands over each row in the order of its key, which is the same on both databases.
    pub(super) fn each(&self, tx: &Tx, visit: &mut dyn FnMut(Object) -> Result<()>) -> Result<()> {
        let mut key: Vec<(usize, &Column)> =
            self.columns.iter().enumerate().filter(|(_, column)| column.key.is_some()).collect();
        key.sort_by_key(|(_, column)| column.key);
        let is_postgres = tx.dialect() == Dialect::Postgres;
        let sorted = key.iter().map(|(_, column)| match column.null {
            Param::Text(_) if is_postgres => format!(r#""{}" COLLATE "C""#, column.name),
            _ => format!(r#""{}""#, column.name),
        });
        let order = sorted.collect::<Vec<_>>().join(",");
        let select = format!("SELECT {} FROM {}", list(&self.columns), exported_rows(self.name));
        // PostgreSQL may have no index in this order, so it sorts once, behind a cursor.
        let (first, next) = if is_postgres {
            tx.batch(&format!("CLOSE ALL; DECLARE page CURSOR FOR {select} ORDER BY {order}"))?;
            (format!("FETCH {PAGE_ROWS} FROM page"), format!("FETCH {PAGE_ROWS} FROM page"))
        } else {
            let rest = format!("ORDER BY {order} LIMIT {PAGE_ROWS}");
            let after = placeholders(1, key.len());
            (format!("{select} {rest}"), format!("{select} WHERE ({order}) > ({after}) {rest}"))
        };
        let mut page: Vec<Cells> = tx.all(&first, &[])?;
        while let Some(Cells(last)) = page.last() {
            let bound = key.iter().filter(|_| !is_postgres);
            let bound: Vec<_> =
                bound.filter_map(|(at, column)| column.param(last[*at].clone())).collect();
            for Cells(cells) in page {
                let names = self.columns.iter().map(|column| column.name.clone());
                visit(names.zip(cells).collect())?;
            }
            page = tx.all(&next, &bound)?;
        }
        Ok(())
    }

    /// A row's values in the order of the columns, or what is wrong with it.
    ///
    /// A column that it lacks is `None`: an older export lacks those that were added since.
    pub(super) fn values(&self, mut row: Object) -> Result<Vec<Option<Param<'static>>>, String> {
        let mut value = |column: &Column| {
            let wrong = || format!("its {} is of the wrong type", column.name);
            row.swap_remove(&column.name)
                .map(|value| column.param(value).ok_or_else(wrong))
                .transpose()
        };
        let values = self.columns.iter().map(&mut value).collect::<Result<Vec<_>, _>>()?;
        match row.keys().next() {
            Some(name) => Err(format!("{} has no column {name:?}", self.name)),
            None => Ok(values),
        }
    }

    /// Inserts rows from [`Self::values`].
    pub(super) fn insert(&self, tx: &Tx, mut rows: Vec<Vec<Option<Param<'static>>>>) -> Result<()> {
        let is_same = |(a, b): (&Option<Param>, &Option<Param>)| a.is_some() == b.is_some();
        for alike in rows.chunk_by_mut(|one, other| one.iter().zip(other).all(is_same)) {
            let given = self.columns.iter().zip(&alike[0]).filter(|(_, value)| value.is_some());
            let head = format!(
                "INSERT INTO {} ({}) /*postgres OVERRIDING SYSTEM VALUE*/",
                self.name,
                list(given.map(|(column, _)| column))
            );
            let rows = alike.iter_mut().map(|row| Vec::from_iter(row.drain(..).flatten()));
            tx.insert_many(&head, &Vec::from_iter(rows), "")?;
        }
        tx.flush()
    }

    /// Makes a key that numbers itself go on after the restored rows.
    pub(super) fn resume_numbering(&self, tx: &Tx) -> Result<()> {
        let table = self.name;
        for Column { name, .. } in self.columns.iter().filter(|column| column.numbers_itself) {
            tx.batch(&format!(
                "SELECT setval(pg_get_serial_sequence('{table}', '{name}'), MAX({name})) FROM {table}"
            ))?;
        }
        Ok(())
    }
}

impl Column {
    fn param(&self, value: Json) -> Option<Param<'static>> {
        match (&self.null, value) {
            (null, Json::Null) => Some(null.clone()),
            (Param::Text(_), Json::String(text)) => Some(Param::Text(Some(text.into()))),
            (Param::Integer(_), value) => value.as_i64().map(|number| Param::Integer(Some(number))),
            (Param::Real(_), value) => value.as_f64().map(|number| Param::Real(Some(number))),
            _ => None,
        }
    }
}

fn list<'a>(columns: impl IntoIterator<Item = &'a Column>) -> String {
    columns.into_iter().map(|column| format!(r#""{}""#, column.name)).collect::<Vec<_>>().join(",")
}
