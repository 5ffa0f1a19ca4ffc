use std::collections::BTreeSet;

use dayshift_store::Dialect;
use serde_json::json;

use super::*;
use crate::testing::store::{Store, on_both_databases};
use crate::transfer::tables::{DERIVED, EXPORTED, Table, WITHHELD};

on_both_databases!(
    every_table_is_exported_or_derived,
    a_damaged_export_is_refused_whole,
    requirements_triage_and_every_derived_row_come_back,
    a_store_knows_which_exports_it_has_seen,
    an_export_is_one_snapshot_and_holds_up_no_writer,
);

/// Puts some of everything into a store, and gives the lease on T-1.
fn fill(store: &Store) -> serde_json::Value {
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo", "holiday_calendar": "JP"}));
    store.todo(json!({"title": "Fix \"café\"", "labels": ["Z", "a", "é"], "idempotency_key": "k"}));
    store.todo(json!({"depends_on": ["T-1"], "repeat": "0 9 * * 1", "idempotency_key": "K 2"}));
    store.todo(json!({"title": "Gone", "body": "a\0\n\u{2028}b", "parent": "T-1"}));
    store.ok("todo_update", json!({"id": "T-2", "comment": "Soon"}));
    store.ok("todo_delete", json!({"id": "T-3"}));
    store.todo(json!({"workspace": "/home/ada/shop"}));
    store.ok("todo_claim", json!({"agent": "ada"}))["lease"].take()
}

fn every_table_is_exported_or_derived(store: &Store) {
    let tx = store.service.database.write().unwrap();
    let sql = match tx.dialect() {
        Dialect::Sqlite => {
            "SELECT name FROM pragma_table_list
             WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite%'"
        }
        Dialect::Postgres => {
            "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()"
        }
    };
    let mut tables: BTreeSet<String> = tx.all(sql, &[]).unwrap().into_iter().collect();
    tables.retain(|table| ![DERIVED, WITHHELD].concat().contains(&table.as_str()));
    let exported = EXPORTED.iter().map(|table| table.to_string()).collect();
    assert_eq!(tables, exported, "name each table in transfer/tables.rs");
}

#[test]
fn an_export_restores_everything_between_sqlite_and_postgres() {
    let first = Store::sqlite();
    let lease = fill(&first);
    let many: String = (0..1100).map(|number| format!("Chore {number}\n")).collect();
    import(&first, format!("Title\n{many}"));
    let original = export(&first);
    let second = Store::postgres();
    let third = Store::sqlite();
    assert_eq!(try_import(&second, &original, &dry_run()).unwrap().imported, 1104);
    assert_eq!(export(&second).lines().count(), 2);
    assert_eq!(import(&second, &original).workspaces, ["default", "shop"]);
    assert!(export(&second) == original);
    let windows = format!("\u{feff}{}\r\n", export(&second).replace('\n', "\r\n"));
    import(&third, windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert!(export(&third) == original);
    let use_it = |store: &Store| {
        [
            ("todo_list", json!({"query": "cafe"})),
            ("todo_list", json!({"label": "z"})),
            ("todo_list", json!({"query": "chore 1099"})),
            (
                "todo_create",
                json!({"title": "Fix \"café\"", "labels": ["Z", "a", "é"], "idempotency_key": "k"}),
            ),
            ("todo_complete", json!({"id": "T-1", "lease": lease})),
            ("todo_restore", json!({"id": "T-3"})),
            ("todo_create", json!({"title": "Next"})),
            ("todo_create", json!({"title": "Apart", "workspace": "new"})),
            ("events_wait", json!({"after": "3"})),
            ("workspace_list", json!({})),
        ]
        .map(|(name, arguments)| store.ok(name, arguments))
    };
    let answers = use_it(&first);
    assert!(answers[..3].iter().all(|list| list["total"] == 1));
    assert_eq!((use_it(&second), use_it(&third)), (answers.clone(), answers));
}

fn requirements_triage_and_every_derived_row_come_back(store: &Store) {
    let report =
        |title: &str| json!({"title": title, "body": "The last row is lost", "fingerprint": title});
    let run = json!({"machine": "box", "branch": "landed", "workers": 1});
    let publish = |kind| {
        let piece = json!({"id": "T-1", "attempt": 1, "kind": kind, "from": 0, "text": kind});
        json!({"run": "a", "report": run, "outputs": [piece]})
    };
    fill(store);
    for (name, arguments) in [
        ("crew_publish", publish("diff")),
        ("requirement_save", json!({"id": "FR-1", "title": "Keep every row"})),
        ("requirement_save", json!({"id": "TR-1", "title": "Flush", "links": ["FR-1", "T-2"]})),
        ("member_set", json!({"member": "ada@example.com", "role": "admin"})),
        ("workspace_update", json!({"workspace": "repo://git.example/acme/site"})),
        ("triage_configure", json!({"quiet_seconds": 60})),
        ("triage_report", report("Export drops a row")),
        ("triage_report", report("A row is missing from the export")),
        ("triage_group", json!({"reports": ["R-2"], "into": "G-1"})),
        ("triage_run", json!({"group": "G-1"})),
    ] {
        store.ok(name, arguments);
    }
    let file = export(store);
    let twin = store.empty_twin();
    import(&twin, &file);
    let rows = |store: &Store, table| {
        let tx = store.service.database.read().unwrap().unwrap();
        let mut rows = Vec::new();
        let mut keep = |row| {
            rows.push(row);
            Ok(())
        };
        Table::describe(&tx, table).unwrap().each(&tx, &mut keep).unwrap();
        rows
    };
    // The word index cannot be read as rows, and vectors need a model.
    let unread = ["dayshift_schema", "search", "similar_vectors"];
    for table in EXPORTED.iter().chain(DERIVED).filter(|table| !unread.contains(table)) {
        assert!(!rows(store, table).is_empty(), "put something into {table} in this test");
        assert_eq!(rows(&twin, table), rows(store, table), "{table}");
    }
    assert_eq!(twin.ok("requirement_list", json!({"query": "flush"}))["total"], 1);
    store.ok("crew_publish", publish("log"));
    assert_eq!(export(store), file, "logs are left out");
}

fn a_damaged_export_is_refused_whole(store: &Store) {
    let source = Store::sqlite();
    fill(&source);
    let whole = export(&source);
    let lines: Vec<&str> = whole.lines().collect();
    let without = |index| [&lines[..index], &lines[index + 1..]].concat().join("\n");
    for (file, words) in [
        (without(lines.len() - 1), "the file is cut short"),
        (whole[..whole.len() - 50].to_owned(), "it is cut short"),
        (without(lines.len() - 2), "does not count"),
        (whole.repeat(2), "after the end"),
        (whole.replacen("\n{", "\n<<<", 1), "line 2: it is not a JSON object"),
        (whole.replace("\"schema\":", "\"schema\":99"), "newer Dayshift"),
        (whole.replace("\"schema\":", "\"schema\":0."), "line 1: its versions"),
        (whole.replace("\"counters\"", "\"abacus\""), "table is unknown"),
        (whole.replace("\"timezone\":\"UTC", "\"zone\":\"UTC"), "no column \"zone\""),
        (whole.replace("\"priority\":2", "\"priority\":\"2\""), "priority is of the wrong type"),
        (whole.replace("\"name\":\"shop\"", "\"name\":7"), "name is of the wrong type"),
        (whole.replace("\"priority\":2", "\"priority\":9"), "export is damaged in a value"),
        (whole.replace("\"priority\":2,", ""), "export is damaged above line"),
        (
            whole.replace("\"id\":2,", "\"id\":-2,").replace("\"workspace\":2", "\"workspace\":-2"),
            "workspace shop",
        ),
    ] {
        assert_refused(store, file, words);
    }
    // An older export lacks the columns that were added since.
    assert_eq!(import(store, whole.replace("\"assignee\":null,", "")).imported, 4);
    assert_eq!(export(store), whole);
}

fn a_store_knows_which_exports_it_has_seen(store: &Store) {
    let has_seen = |store: &Store, file: &str| {
        Transfer::new(&store.service).has_seen(file.as_bytes()).unwrap()
    };
    let twin = store.empty_twin();
    let nothing = export(store);
    fill(store);
    let old = export(store);
    assert!(has_seen(&twin, &nothing) && !has_seen(&twin, &old));
    import(&twin, &old);
    store.todo(json!({"title": "Here"}));
    twin.todo(json!({"title": "There"}));
    assert!(has_seen(store, &old) && !has_seen(store, &export(&twin)));
    assert!(!has_seen(store, "{\"id\":\"x-1\",\"title\":\"Another tracker's\"}"));
    let again = import(store, &old);
    assert_eq!((again.imported, again.already_here), (0, 4));
    assert_refused(store, export(&twin), "only into an empty store");
}

fn an_export_is_one_snapshot_and_holds_up_no_writer(store: &Store) {
    struct Meddler<'a>(&'a Store, Vec<u8>);
    impl Write for Meddler<'_> {
        fn write(&mut self, line: &[u8]) -> io::Result<usize> {
            self.0.todo(json!({}));
            self.1.write(line)
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    fill(store);
    let before = export(store);
    let mut out = Meddler(store, Vec::new());
    assert_eq!(Transfer::new(&store.service).export(&mut out).unwrap(), 4);
    assert_eq!(String::from_utf8(out.1).unwrap(), before);
    let full = Transfer::new(&store.service).export(&mut [0; 100].as_mut_slice());
    assert!(full.unwrap_err().message.starts_with("Cannot write the export"));
}
