//! The SQL that copies, hides and puts back one table's rows for a long write.

use rusqlite::{Connection, Result};

use super::write::Write;
use crate::sql::number_list;

/// The tables that grow with each new TODO, and the column that holds its number.
const BY_TODO: [(&str, &str); 4] = [
    ("todos", "number"),
    ("todo_labels", "number"),
    ("todo_links", "todo"),
    ("todo_comments", "todo"),
];

/// The tables whose new rows always have the highest numbers, so that an insert needs no trigger.
const ONLY_APPENDED: [&str; 2] = ["todos", "events"];

/// The tables by which a workspace is found.
const CATALOG: [&str; 3] = ["workspace_folders", "repositories", "workspaces"];

/// How many rows one statement puts back or removes.
const ROWS_AT_ONCE: usize = 200;

pub(super) struct Table {
    name: String,
    columns: Vec<String>,
    key: Vec<String>,
}

impl Table {
    /// Every table that a long write may change.
    pub(super) fn all(connection: &Connection) -> Result<Vec<Self>> {
        let mut statement = connection.prepare(
            "SELECT list.name, info.name, info.pk > 0
             FROM pragma_table_list AS list, pragma_table_info(list.name, 'main') AS info
             WHERE list.schema = 'main' AND list.type = 'table'
             AND list.name NOT GLOB 'sqlite_*' AND list.name NOT GLOB 'long_*'
             ORDER BY list.name, info.cid",
        )?;
        let rows = statement.query_map([], |row| row.try_into())?;
        let rows: Vec<(String, String, bool)> = rows.collect::<Result<_>>()?;
        let table = |rows: &[(String, String, bool)]| {
            let quoted = |(_, column, _): &(String, String, bool)| format!("\"{column}\"");
            Self {
                name: rows[0].0.clone(),
                columns: rows.iter().map(quoted).collect(),
                key: rows.iter().filter(|(.., is_key)| *is_key).map(quoted).collect(),
            }
        };
        Ok(rows.chunk_by(|one, other| one.0 == other.0).map(table).collect())
    }

    pub(super) fn is_catalog(&self) -> bool {
        CATALOG.contains(&self.name.as_str())
    }

    /// The table of its rows as they were. One with `existed = 0` is only a key that was free.
    pub(super) fn copies(&self, write: &Write) -> String {
        format!("long_{}_before_{}", write.id, self.name)
    }

    /// Makes the table of copies, and the triggers that fill it.
    pub(super) fn copying(&self, write: &Write) -> String {
        let name = &self.name;
        let copies = self.copies(write);
        let copy = |row: &str, columns: &[String], existed: u8| {
            let values = Vec::from_iter(columns.iter().map(|column| format!("{row}.{column}")));
            // `OR IGNORE` would be overruled by the statement that set the trigger off.
            format!(
                "INSERT INTO {copies} ({}, existed) SELECT {}, {existed} WHERE NOT {};",
                columns.join(", "),
                values.join(", "),
                self.is_copied(write, row),
            )
        };
        let trigger = |event: &str, row: &str, body: &str| {
            format!(
                "CREATE TEMP TRIGGER long_{name}_{event} AFTER {event} ON main.{name}
                 WHEN {} BEGIN {body} END;",
                self.is_not_added(write, row),
            )
        };
        let keep_old = copy("old", &self.columns, 1);
        let note_new = copy("new", &self.key, 0);
        let mut sql = format!(
            "CREATE TABLE {copies} AS SELECT *, 1 AS existed FROM {name} WHERE FALSE;
             CREATE UNIQUE INDEX {copies}_key ON {copies} ({});",
            self.key.join(", "),
        );
        sql += &trigger("update", "old", &format!("{keep_old} {note_new}"));
        sql += &trigger("delete", "old", &keep_old);
        if !ONLY_APPENDED.contains(&name.as_str()) {
            sql += &trigger("insert", "new", &note_new);
        }
        sql
    }

    /// Makes a view that takes its name, and shows it as it was before `writes`. If they have not
    /// touched it, there is nothing to do.
    pub(super) fn hiding(&self, connection: &Connection, writes: &[Write]) -> Result<String> {
        let name = &self.name;
        let has_rows = |from: String| -> Result<bool> {
            connection
                .query_row(&format!("SELECT EXISTS (SELECT 1 FROM {from})"), [], |row| row.get(0))
        };
        let columns = self.columns.join(", ");
        let mut conditions = Vec::new();
        let mut earlier_rows = String::new();
        for write in writes {
            for added in self.added(write, name) {
                if has_rows(format!("main.{name} WHERE {added}"))? {
                    conditions.push(format!("({added}) IS NOT TRUE"));
                }
            }
            let copies = self.copies(write);
            if has_rows(copies.clone())? {
                conditions.push(format!("NOT {}", self.is_copied(write, name)));
                earlier_rows += &format!(" UNION ALL SELECT {columns} FROM {copies} WHERE existed");
            }
        }
        if conditions.is_empty() {
            return Ok(String::new());
        }
        Ok(format!(
            "CREATE TEMP VIEW {name} AS SELECT {columns} FROM main.{name} WHERE {}{earlier_rows}",
            conditions.join(" AND "),
        ))
    }

    /// Steps that undo a little of `write` each time. Repeat each until its last statement changes
    /// no row.
    pub(super) fn undoing(&self, write: &Write) -> Vec<String> {
        let name = &self.name;
        let key = self.key.join(", ");
        let columns = self.columns.join(", ");
        let remove_added = |added| {
            format!(
                "DELETE FROM {name} WHERE ({key}) IN
                 (SELECT {key} FROM {name} WHERE {added} LIMIT {ROWS_AT_ONCE})"
            )
        };
        let next =
            format!("(SELECT * FROM {} ORDER BY rowid LIMIT {ROWS_AT_ONCE})", self.copies(write));
        let put_back = format!(
            "DELETE FROM {name} WHERE ({key}) IN (SELECT {key} FROM {next} WHERE NOT existed);
             INSERT OR REPLACE INTO {name} ({columns}) SELECT {columns} FROM {next} WHERE existed;
             {}",
            self.forgetting(write),
        );
        self.added(write, name).into_iter().map(remove_added).chain([put_back]).collect()
    }

    /// Deletes the first few copies.
    pub(super) fn forgetting(&self, write: &Write) -> String {
        let copies = self.copies(write);
        format!(
            "DELETE FROM {copies} WHERE rowid IN
             (SELECT rowid FROM {copies} ORDER BY rowid LIMIT {ROWS_AT_ONCE})"
        )
    }

    /// Conditions, any of which shows by its numbers alone that `write` added `row`.
    fn added(&self, write: &Write, row: &str) -> Vec<String> {
        let has_workspace = self.columns.iter().any(|column| column == "\"workspace\"");
        let workspace = match self.name.as_str() {
            "workspaces" => format!("{row}.id"),
            _ if has_workspace => format!("{row}.workspace"),
            _ => return Vec::new(),
        };
        let mut conditions = Vec::new();
        if !write.made.is_empty() {
            conditions.push(format!("{workspace} IN ({})", number_list(&write.made)));
        }
        for start in &write.changed {
            let (column, last) = match BY_TODO.iter().find(|(name, _)| *name == self.name) {
                Some((_, column)) => (*column, start.last_todo),
                None if self.name == "events" => ("number", start.last_event),
                None => continue,
            };
            conditions
                .push(format!("{workspace} = {} AND {row}.{column} > {last}", start.workspace));
        }
        conditions
    }

    fn is_not_added(&self, write: &Write, row: &str) -> String {
        let mut added = self.added(write, row);
        added.push("FALSE".to_owned());
        format!("({}) IS NOT TRUE", added.join(" OR "))
    }

    fn is_copied(&self, write: &Write, row: &str) -> String {
        let same = self.key.iter().map(|column| format!("copy.{column} = {row}.{column}"));
        let same = Vec::from_iter(same).join(" AND ");
        format!("EXISTS (SELECT 1 FROM {} AS copy WHERE {same})", self.copies(write))
    }
}
