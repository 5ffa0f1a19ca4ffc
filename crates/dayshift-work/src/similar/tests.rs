use serde_json::json;

use super::*;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    suggests_the_report_that_shares_rare_words,
    keeps_workspaces_apart_and_rebuilds_to_the_same_answers,
    a_component_and_recency_decide_between_equals,
    finds_an_old_report_behind_many_that_share_its_common_words,
    reindexing_restores_what_filing_had_indexed,
);

const KNOWN: [(&str, &str); 4] = [
    ("Invoice export hangs", "LedgerWriter never returns when the invoice has no lines"),
    ("Login page is blank", "Nothing shows after the redirect"),
    ("Export button is misaligned", "It overlaps the footer of the page"),
    ("", ""),
];

fn text((title, body): (&str, &str)) -> Text {
    Text::new(title, body, None)
}

/// Indexes `texts` as reports 1, 2 and so on.
fn file(store: &Store, workspace: i64, texts: &[Text]) {
    let tx = store.service.database.write().unwrap();
    add(&tx, workspace, &Vec::from_iter((1..).zip(texts))).unwrap();
    tx.commit().unwrap();
}

fn found(store: &Store, workspace: i64, text: &Text) -> Vec<Match> {
    find(&store.service.database.read().unwrap().unwrap(), workspace, text).unwrap()
}

fn numbers(matches: &[Match]) -> Vec<i64> {
    matches.iter().map(|found| found.report).collect()
}

fn suggests_the_report_that_shares_rare_words(store: &Store) {
    file(store, 1, &KNOWN.map(text));
    let matches =
        found(store, 1, &text(("Exporting empty invoices freezes", "Stuck in LedgerWriter")));
    assert_eq!(numbers(&matches), [1, 3]);
    assert_eq!(matches[0].why, "Both mention invoices, Exporting, LedgerWriter.");
    assert_eq!((matches[0].score, matches[1].score), (0.66, 0.29));
    assert_eq!(found(store, 1, &text(KNOWN[1]))[0].score, 1.0);
    let long: String = (0..250).map(|number| format!("w{number} ")).collect();
    file(store, 1, &Vec::from_iter(KNOWN.into_iter().chain([("", &*long)]).map(text)));
    for unrelated in [("Payroll rounds down", "w7"), ("", ""), ("'; --\0", "%")] {
        assert_eq!(found(store, 1, &text(unrelated)), []);
    }
}

fn keeps_workspaces_apart_and_rebuilds_to_the_same_answers(store: &Store) {
    let new = text(("Export page hangs", ""));
    file(store, 1, &KNOWN.map(text));
    assert_eq!(found(store, 2, &new), []);
    let before = found(store, 1, &new);
    file(store, 2, &KNOWN.map(text));
    let tx = store.service.database.write().unwrap();
    clear(&tx, 1).unwrap();
    tx.commit().unwrap();
    assert_eq!((found(store, 1, &new), found(store, 2, &new)), (vec![], before.clone()));
    file(store, 1, &KNOWN.map(text)[..2]);
    file(store, 1, &KNOWN.map(text));
    assert_eq!((before.len(), found(store, 1, &new)), (3, before));
}

fn a_component_and_recency_decide_between_equals(store: &Store) {
    let within = |title, component| Text::new(title, "", Some(component));
    let known = [
        ("Sync stalls", "mail"),
        ("Sync stalls", "chat"),
        ("Sync stalls", "files"),
        ("Typo", "mail"),
    ];
    file(store, 1, &known.map(|(title, component)| within(title, component)));
    assert_eq!(numbers(&found(store, 1, &within("Sync is slow", "Mail"))), [1, 3, 2]);
}

fn finds_an_old_report_behind_many_that_share_its_common_words(store: &Store) {
    let others = (0..300).map(|number| text((&format!("Upload fails for client{number}"), "")));
    let old = ("Upload fails for quota", "");
    file(store, 1, &Vec::from_iter([text(old)].into_iter().chain(others)));
    let matches = found(store, 1, &text(old));
    assert_eq!((matches[0].report, matches[0].score), (1, 1.0));
    assert!(matches.len() <= 100);
}

fn reindexing_restores_what_filing_had_indexed(store: &Store) {
    assert_eq!(store.service.reindex_reports().unwrap(), 0);
    let report =
        json!({"title": "Upload stalls", "steps": "Exceed the quota", "component": "files"});
    for _ in 0..12 {
        store.ok("triage_report", report.clone());
    }
    store.ok("triage_report", json!({"title": "Quota is miscounted"}));
    store.ok("triage_report", json!({"title": "Quota is ignored", "workspace": "other"}));
    let new = Text::new("Over quota", "", Some("files"));
    let before = found(store, 1, &new);
    let tx = store.service.database.write().unwrap();
    tx.execute("DELETE FROM similar_postings", &[]).unwrap();
    tx.commit().unwrap();
    assert_eq!(store.service.reindex_reports().unwrap(), 12);
    assert_eq!((before.len(), found(store, 1, &new)), (11, before));
}
