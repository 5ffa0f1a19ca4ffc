//! What `long_writes` says of each long write.

use rusqlite::{Connection, Result};

use crate::connection::Target;

/// A long write that has not been settled.
#[derive(Default)]
pub(super) struct Write {
    pub(super) id: i64,
    pub(super) is_committed: bool,
    /// The workspaces that it made.
    pub(super) made: Vec<i64>,
    /// The others.
    pub(super) changed: Vec<Start>,
}

/// A workspace's last numbers from before a long write.
pub(super) struct Start {
    pub(super) workspace: i64,
    pub(super) last_todo: i64,
    pub(super) last_event: i64,
}

/// The table in which a long write's changes to the word index wait.
pub(super) fn word_queue(id: i64) -> String {
    format!("long_{id}_words")
}

impl Write {
    pub(super) fn record(connection: &Connection, id: i64, targets: &[Target]) -> Result<Self> {
        let last = |table| {
            format!(
                "iif(?3, NULL, (SELECT ifnull(max(number), 0) FROM {table} WHERE workspace = ?1))"
            )
        };
        let mut insert = connection.prepare(&format!(
            "INSERT INTO long_writes (workspace, id, last_todo, last_event) VALUES (?1, ?2, {}, {})",
            last("todos"),
            last("events"),
        ))?;
        for target in targets {
            insert.execute((target.workspace, id, target.is_new))?;
        }
        Self::find(connection, id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)
    }

    pub(super) fn find(connection: &Connection, id: i64) -> Result<Option<Self>> {
        Ok(Self::all(connection)?.into_iter().find(|write| write.id == id))
    }

    pub(super) fn all(connection: &Connection) -> Result<Vec<Self>> {
        let sql = "SELECT id, committed, workspace, last_todo, last_event FROM long_writes";
        let mut statement = connection.prepare_cached(sql)?;
        let mut rows = statement.query([])?;
        let mut writes: Vec<Self> = Vec::new();
        while let Some(row) = rows.next()? {
            let (id, is_committed, workspace, last_todo, last_event) = row.try_into()?;
            let write = match writes.iter().position(|write| write.id == id) {
                Some(index) => &mut writes[index],
                None => writes.push_mut(Self { id, is_committed, ..Self::default() }),
            };
            match Option::zip(last_todo, last_event) {
                Some((last_todo, last_event)) => {
                    write.changed.push(Start { workspace, last_todo, last_event });
                }
                None => write.made.push(workspace),
            }
        }
        Ok(writes)
    }
}
