//! Groups that schema 7 stored go on attracting their bugs, by today's rules.
//!
//! `triage-schema-7.jsonl` is that release's export of eight reports, one merge and one split.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Sandbox;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/promises").join(name)
}

/// SQL that adds the export's workspace, with its old keys, to a store of schema 7.
fn inserts() -> String {
    let export = std::fs::read_to_string(file("triage-schema-7.jsonl")).unwrap();
    let mut sql = String::new();
    for line in export.lines() {
        let mut row: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        let Some(Value::String(table)) = row.remove("table") else { continue };
        let workspace_column = if table == "workspaces" { "id" } else { "workspace" };
        row[workspace_column] = 90.into();
        let literal = |value: &Value| match value {
            Value::String(text) => format!("'{}'", text.replace('\'', "''")),
            other => other.to_string(),
        };
        let names = row.keys().map(|name| format!("\"{name}\"")).collect::<Vec<_>>().join(",");
        let values = row.values().map(literal).collect::<Vec<_>>().join(",");
        sql += &format!("INSERT INTO {table} ({names}) VALUES ({values});\n");
    }
    sql
}

fn assert_groups_attract_their_bugs(sandbox: Sandbox) {
    let sandbox = sandbox.with("DAYSHIFT_WORKSPACE", "bugs");
    let panic =
        |folder| format!("panicked at src/{folder}/mod.rs:90:37:\nthe ledger invoice is stale");
    let trailer = "error: could not compile `shop` (lib) due to 1 previous error";
    for (title, flag, text, group) in [
        ("It panics", "--error-signature", panic("billing").as_str(), Some("G-1")),
        (
            "Timing",
            "--body",
            "FAILED tests/test_cart.py::test_quick - assert 0.0391 < 0.01",
            Some("G-3"),
        ),
        ("Lags", "--fingerprint", "slow-search", Some("G-7")),
        // G-5 was merged into G-4, and R-7 was split from G-6.
        (
            "No sums",
            "--body",
            "FAILED tests/test_sums.py::test_sums - KeyError: 'pen'",
            Some("G-4"),
        ),
        ("Refunds vanish", "--error-signature", "Invoice 61001 has no ledger entry", Some("G-8")),
        (
            "Export loses a row",
            "--error-signature",
            "Invoice 61002 has no ledger entry",
            Some("G-6"),
        ),
        // The old keys merged these.
        ("Search panics", "--error-signature", &panic("search"), None),
        ("The mailer does not build", "--body", trailer, None),
    ] {
        let filed = sandbox.json(&["triage", "report", title, flag, text]);
        let joined = filed["group"].as_str().filter(|_| filed["merged"] == true);
        assert_eq!(joined, group, "{title}: {filed}");
    }
}

#[test]
fn an_upgrade_of_sqlite_derives_the_keys_again() {
    let sandbox = Sandbox::on_sqlite();
    let database = sandbox.home().join("dayshift.db");
    std::fs::copy(file("stores/schema-7/sqlite.db"), &database).unwrap();
    rusqlite::Connection::open(database).unwrap().execute_batch(&inserts()).unwrap();
    assert_groups_attract_their_bugs(sandbox);
}

#[test]
fn an_upgrade_of_postgres_derives_the_keys_again() {
    let sandbox = Sandbox::on_postgres();
    sandbox.load(&std::fs::read_to_string(file("stores/schema-7/postgres.sql")).unwrap());
    sandbox.load(&inserts().replace(") VALUES (", ") OVERRIDING SYSTEM VALUE VALUES ("));
    assert_groups_attract_their_bugs(sandbox);
}

#[test]
fn a_restore_into_sqlite_or_postgres_derives_the_keys_again() {
    for sandbox in [Sandbox::on_sqlite(), Sandbox::on_postgres()] {
        sandbox.ok(&["import", file("triage-schema-7.jsonl").to_str().unwrap()]);
        assert_groups_attract_their_bugs(sandbox);
    }
}
