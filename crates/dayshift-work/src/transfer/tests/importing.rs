use dayshift_testing::assert_has;
use serde_json::json;

use super::*;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    imported_todos_work_like_any_other,
    a_second_import_doubles_nothing_and_undoes_nothing,
    a_second_import_names_the_details_that_it_leaves_out,
    cycles_and_dangling_links_are_dropped_and_reported,
    a_later_part_links_up_with_an_earlier_one,
    a_second_import_adds_the_links_that_the_first_lost,
    a_dry_run_says_how_many_the_import_leaves_ready,
    another_list_with_the_same_ids_needs_a_name,
    a_failure_half_way_leaves_nothing,
    csv_imports_back_here_and_elsewhere,
);

const LIST: &str = "ID,Title,Status,Priority,Labels,Due,Parent,Depends on,Related,Comment,Created\n\
    a,Paint walls,open,high,Home,2026-03-06,c,\"b, d\",,Use blue,2026-01-02 09:00\n\
    b,Buy paint,open,low,home,2026-03-01,c,,a,,\n\
    c,Redo room,cancelled,,,,,,,,\n\
    d,Measure,done,,,,,,,,\n";

fn left_out(imported: &Imported) -> Vec<String> {
    imported.report.left_out.iter().flat_map(|note| note.examples.clone()).collect()
}

fn imported_todos_work_like_any_other(store: &Store) {
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo"}));
    let before = export(store);
    let planned = try_import(store, LIST, &dry_run()).unwrap();
    assert_eq!(export(store), before);
    let imported = import(store, LIST);
    assert_eq!(json!(Imported { dry_run: false, id: imported.id, ..planned }), json!(imported));
    let counts = json!({"imported": 4, "open": 2, "done": 1, "cancelled": 1, "subtasks": 2,
        "dependencies": 2, "related": 1, "comments": 1, "ready": 0, "id": "I-1"});
    assert_has(&json!(imported), &counts);
    let paint = json!({"priority": "high", "parent": "T-3", "depends_on": ["T-2", "T-4"],
        "blocked_by": ["T-2"], "related": ["T-2"], "due": "2026-03-06T23:59:59+09:00",
        "created_at": "2026-01-02T09:00:00.000+09:00", "source": "csv:a",
        "comments": [{"text": "Use blue"}], "history": [{"type": "todo.created"}]});
    assert_has(&store.get("T-1"), &paint);
    assert_eq!(store.get("T-2")["waiting"], "parent");
    store.ok("todo_update", json!({"id": "T-3", "status": "open"}));
    assert_eq!(store.ids(json!({"ready": true})), "T-2");
    assert_eq!(store.ids(json!({"label": "home"})), "T-1 T-2");
    assert_eq!(store.ids(json!({"query": "measure", "status": "all"})), "T-4");
    assert_has(&store.ok("todo_complete", json!({"id": "T-2"}))["unblocked"], &json!(["T-1"]));
    assert_eq!(store.todo(json!({})), "T-5");
    store.advance(7 * 86_400);
    let overdue = store.ok("events_wait", json!({"types": ["todo.overdue"]}));
    assert_eq!(column(&overdue["events"], "subject"), "T-1");
}

fn a_second_import_doubles_nothing_and_undoes_nothing(store: &Store) {
    import(store, LIST);
    store.ok("todo_update", json!({"id": "T-1", "title": "Paint all", "clear": ["depends_on"]}));
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.ok("todo_delete", json!({"id": "T-3"}));
    store.ok("todo_update", json!({"id": "T-4", "status": "open"}));
    let before = export(store);
    let again = import(store, LIST);
    assert_eq!((again.imported, again.already_here), (0, 4));
    assert_eq!(left_out(&again), ["a is T-1", "d is T-4", "a depends on b", "a depends on d"]);
    assert_eq!(again.id, None);
    assert_eq!(export(store), before);
}

fn a_second_import_names_the_details_that_it_leaves_out(store: &Store) {
    store.ok("workspace_update", json!({"timezone": "America/Denver"}));
    let list = "Title,Description,Priority,Due,Repeat\nA,,,2026-05-01,\nB,,,2026-05-01 10:00,\n\
        C,Blue,,,\nD,,high,,\nE,,,,0 9 * * 1\n";
    import(store, list);
    assert_eq!(left_out(&import(store, list)), [""; 0]);
    let edited = list.replace("05-01", "05-02").replace("Blue", "Red").replace("high", "low");
    assert_eq!(
        left_out(&import(store, edited)),
        [r#""A" is T-1"#, r#""B" is T-2"#, r#""C" is T-3"#, r#""D" is T-4"#]
    );
}

fn cycles_and_dangling_links_are_dropped_and_reported(store: &Store) {
    let imported = import(
        store,
        "ID,Title,Depends on,Parent,Related,Repeat,Due\n1,A,2,2,1,,\n2,B,3,1,3,whenever,\n\
         3,C,\"1, 3, 9\",,2,0 9 * * 1,\n4,D,,,,,0000-06-01",
    );
    let notes = left_out(&imported);
    assert_eq!(
        notes[..5],
        [
            "3 depends on 9",
            "1 is related to 1",
            "2 is part of 1",
            "3 depends on 1",
            "3 depends on 3"
        ]
    );
    assert!(notes[5].starts_with("2: ") && notes[6] == "4", "{notes:?}");
    assert_eq!(store.ids(json!({"ready": true})), "T-3 T-4");
    assert_has(&store.get("T-3"), &json!({"repeat": "0 9 * * 1", "related": ["T-2"]}));
}

fn a_later_part_links_up_with_an_earlier_one(store: &Store) {
    let header = "ID,Title,Depends on,Parent\n";
    import(store, format!("{header}1,A,3,3\n2,B,1,\n9,Gone,3,"));
    store.ok("todo_delete", json!({"id": "T-3"}));
    let imported = import(store, format!("{header}1,A,3,3\n9,Gone,3,\n3,C,9,\n4,D,2,"));
    assert_eq!(left_out(&imported), ["3 depends on 9"]);
    assert_has(&store.get("T-1"), &json!({"blocked_by": ["T-4"], "parent": "T-4", "ready": false}));
    assert_has(&store.get("T-5"), &json!({"blocked_by": ["T-2"]}));
    // This would close a cycle through the link from 2 to 1, which is already here.
    let imported = import(store, format!("{header}1,A,5,5\n5,E,2,"));
    assert_eq!(left_out(&imported), ["1 is part of 5", "1 depends on 5"]);
    assert_has(&store.get("T-1"), &json!({"depends_on": ["T-4"], "parent": "T-4"}));
}

fn a_second_import_adds_the_links_that_the_first_lost(store: &Store) {
    let header = "ID,Title,Depends on,Parent,Related\n";
    import(store, format!("{header}1,A,,,\n2,B,,,\n3,C,2,,\n4,D,1,,\n5,E,6,,\n6,F,,,"));
    store.ok("todo_update", json!({"id": "T-3", "comment": "Changed, but not in its links"}));
    store.ok("todo_update", json!({"id": "T-4", "remove_depends_on": ["T-1"]}));
    let whole = format!("{header}1,A,,,2\n2,B,,6,1\n3,C,\"1, 2\",,\n4,D,1,,\n5,E,6,,\n6,F,5,,");
    let again = import(store, &whole);
    let counts = json!({"imported": 0, "dependencies": 1, "subtasks": 1, "related": 1, "ready": 3});
    assert_has(&json!(again), &counts);
    assert_eq!(left_out(&again), ["4 depends on 1", "6 depends on 5"]);
    assert_eq!(store.ids(json!({"ready": true})), "T-1 T-2 T-4");
    let change = json!({"depends_on": {"from": ["T-2"], "to": ["T-1", "T-2"]}});
    let history = store.ok("todo_history", json!({"id": "T-3"}));
    assert_has(&history["items"][2]["details"], &change);
    let before = export(store);
    assert_eq!(import(store, &whole).id, None);
    assert_eq!(export(store), before);
}

/// Random lists, with holds and with loops through parents, each on top of those before it.
fn a_dry_run_says_how_many_the_import_leaves_ready(store: &Store) {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 1..=12 {
        let count = round * 4;
        let mut file = "ID,Title,Status,Parent,Depends on,Parked,not_before\n".to_owned();
        for id in 0..count {
            let mut other = || (random.u8(..8) == 0).then(|| random.u32(..count).to_string());
            let [parent, blocker] = [other(), other()].map(Option::unwrap_or_default);
            let (status, parked, start) = match random.u8(..12) {
                0 => ("done", "", ""),
                1 => ("cancelled", "", ""),
                2 => ("open", "Later", ""),
                3 => ("open", "", "2099-01-01"),
                _ => ("open", "", ""),
            };
            file += &format!("{id},Task {id},{status},{parent},{blocker},{parked},{start}\n");
        }
        let planned = try_import(store, &file, &dry_run()).unwrap();
        let imported = import(store, &file);
        assert_eq!(planned.ready, imported.ready, "{file}");
        assert_eq!(store.ok("todo_list", json!({"ready": true}))["total"], imported.ready);
    }
}

fn another_list_with_the_same_ids_needs_a_name(store: &Store) {
    import(store, "ID,Title\n1,Sweep");
    let other = "ID,Title\n1,Cook\n2,Eat";
    assert_refused(store, other, "\"1\" is \"Cook\" in this file, but was \"Sweep\"");
    let named = |name: &str| Import { source: Some(name.into()), ..Import::default() };
    assert_eq!(try_import(store, other, &named("kitchen")).unwrap().imported, 2);
    assert_eq!(try_import(store, other, &named("csv")).unwrap().imported, 1);
    assert_eq!(try_import(store, other, &named("a:b")).unwrap_err().field.unwrap(), "source");
}

fn a_failure_half_way_leaves_nothing(store: &Store) {
    assert_refused(store, "Title,Due\nA,2026-01-01\nB,03/04/2026", "--date-order");
    assert_refused(store, "Title,Due\n", "nothing to import");
    assert_eq!(export(store).lines().count(), 2);
    store.ok("todo_update", json!({"id": store.todo(json!({})), "comment": "The only one"}));
    // Comments are written after their TODOs, so the database itself stops this import half way.
    let tx = store.service.database.write().unwrap();
    tx.batch("CREATE UNIQUE INDEX one_comment_only ON todo_comments (workspace)").unwrap();
    tx.commit().unwrap();
    assert_refused(store, LIST, "refused");
}

fn csv_imports_back_here_and_elsewhere(store: &Store) {
    let csv = |store: &Store| {
        let mut bytes = Vec::new();
        Transfer::new(&store.service).export_as(Layout::Csv, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    assert_eq!(csv(store).lines().count(), 1);
    import(store, LIST);
    store.todo(json!({"title": "=1+1", "due": "2026-05-01T10:00Z", "repeat": "0 10 1 * *"}));
    let gone = store.todo(json!({"title": "Gone"}));
    store.ok("todo_update", json!({"id": "T-2", "depends_on": [gone]}));
    store.ok("todo_delete", json!({"id": gone}));
    let file = csv(store);
    let twin = store.empty_twin();
    assert_eq!(import(store, &file).already_here, 5);
    twin.advance(60);
    let imported = import(&twin, &file);
    assert_eq!((imported.imported, imported.report), (5, Report::default()));
    assert_eq!(csv(&twin), file);
}

#[test]
fn a_long_chain_is_imported_in_steps_and_a_link_past_the_limit_is_reported() {
    let mut file = format!("ID,Title,Depends on\n0,Last,\"{}\"\n", {
        (1..=1001).map(|n| n.to_string()).collect::<Vec<_>>().join(",")
    });
    file.extend((1..2500).map(|n| format!("{n},Step {n},{}\n", n % 2499 + 1)));
    let store = Store::sqlite();
    let mut steps = Vec::new();
    let progress = &mut |done, total| steps.push((done, total));
    let imported =
        Transfer::new(&store.service).import_from(file.as_bytes(), &Import::default(), progress);
    let imported = imported.unwrap();
    assert_eq!((imported.dependencies, left_out(&imported).len()), (1000 + 2498, 2));
    assert_eq!(steps, [0, 525, 1050, 1575, 2100].map(|done| (done, 2500)));
    assert_eq!(store.ok("todo_list", json!({"ready": true}))["total"], 1);
}

#[test]
fn a_dry_run_makes_no_database() {
    let store = Store::sqlite();
    assert_eq!(try_import(&store, LIST, &dry_run()).unwrap().imported, 4);
    assert!(!store.service.settings.storage.as_ref().unwrap().file().unwrap().exists());
}
