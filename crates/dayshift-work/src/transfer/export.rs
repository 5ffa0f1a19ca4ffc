//! The whole store as JSON Lines: a header, a line for each row, and a line that counts them.

use std::io::Write;

use dayshift_api::Result;
use dayshift_store::{Dialect, SCHEMA_VERSION, Tx};
use serde::Serialize;
use serde_json::json;

use super::tables::{EXPORTED, Object, Table};
use super::unwritable;
use crate::service::Service;

/// The header's key for the version of this layout.
pub(super) const MARK: &str = "dayshift_export";
pub(super) const VERSION: i64 = 1;

#[derive(Serialize)]
struct ExportedRow {
    table: &'static str,
    #[serde(flatten)]
    row: Object,
}

pub(super) fn write(service: &Service, out: &mut dyn Write) -> Result<u64> {
    let snapshot = service.database.read()?;
    line(out, &json!({MARK: VERSION, "schema": SCHEMA_VERSION}))?;
    let mut rows = 0_u64;
    let mut todos = 0;
    if let Some(tx) = &snapshot {
        allow_pauses(tx)?;
        for table in EXPORTED {
            Table::describe(tx, table)?.each(tx, &mut |row| {
                rows += 1;
                todos += u64::from(*table == "todos");
                line(out, &ExportedRow { table, row })
            })?;
        }
    }
    line(out, &json!({"end": true, "rows": rows}))?;
    out.flush().map_err(unwritable)?;
    Ok(todos)
}

/// Lets a snapshot, which holds up no writer, wait for a slow reader of its output.
pub(super) fn allow_pauses(tx: &Tx) -> Result<()> {
    tx.allow_long_work()?;
    match tx.dialect() {
        Dialect::Sqlite => Ok(()),
        Dialect::Postgres => tx.batch("SET LOCAL idle_in_transaction_session_timeout = 0"),
    }
}

/// Whether a file that begins with `head` is an export, in UTF-8 or UTF-16.
pub(super) fn starts(head: &[u8]) -> bool {
    let signs = head.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte));
    let first = signs.take_while(|sign| *sign != '}').collect::<String>();
    first.starts_with('{') && first.contains(&format!("\"{MARK}\":"))
}

fn line(out: &mut dyn Write, value: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_string(value).map_err(|error| unwritable(error.into()))?;
    json.push('\n');
    out.write_all(dayshift_api::terminal::escape_json(&json).as_bytes()).map_err(unwritable)
}
