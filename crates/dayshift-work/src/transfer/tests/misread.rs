use serde_json::json;

use super::*;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(what_an_earlier_release_misread_is_not_doubled);

fn what_an_earlier_release_misread_is_not_doubled(store: &Store) {
    import(store, "Title\nAvec un index\nAvec un index\nSave button\n");
    let jira =
        "Résumé,Clé de ticket,Description\nA,B-1,Avec un index\nB,B-2,Avec un index\nC,B-3,\n";
    let imported = import(store, jira);
    assert_eq!((imported.imported, imported.already_here), (1, 2));
    assert_eq!(imported.report.left_out[0].examples, ["B-1 is T-1", "B-2 is T-2"]);
    let imported = import(store, "Title\n\"Save\" button\n");
    assert_eq!(imported.imported, 0);
    assert!(imported.report.left_out[0].examples[0].ends_with("button\" is T-3"));

    store.ok("todo_delete", json!({"id": "T-1"}));
    assert_eq!(import(store, jira).imported, 1);
    assert_eq!(store.get("T-5")["title"], "A");
}
