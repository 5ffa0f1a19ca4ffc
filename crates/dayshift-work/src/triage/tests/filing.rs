use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::assert_says;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_report_keeps_all_that_it_was_given,
    only_strong_evidence_merges_and_says_why,
    suggestions_follow_their_reports_into_merged_groups,
    a_retry_files_nothing_more,
    the_reply_says_what_became_of_a_known_bug,
    a_report_on_a_done_todo_reopens_it,
    later_reports_raise_the_todo_and_comment_without_flooding,
    a_broken_index_loses_no_report,
    racing_reports_make_one_group,
);

fn a_report_keeps_all_that_it_was_given(store: &Store) {
    store.todo(json!({}));
    let given = json!({
        "title": "Export drops rows", "body": "a\0b 東京", "component": "export", "severity": "high",
        "fingerprint": "rows", "paths": ["src/a.rs"], "error_signature": "E1", "steps": "Export",
        "reporter": "ada", "todo": "T-1",
    });
    let filed = store.ok("triage_report", given.clone());
    let new = json!({"id": "R-1", "group": "G-1", "merged": false, "candidates": [], "todo": null});
    assert_has(&filed, &new);
    assert_has(&store.detail("r1"), &json!({"reports": [given], "group": {"severity": "high"}}));

    let lost = store.report_with("other", json!({"todo": "T-99", "steps": " "}));
    assert_says(&lost["warnings"], "There is no TODO");
    let kept = json!([{"todo": "T-99", "reporter": "local", "severity": "medium"}]);
    assert_has(&store.detail("R-2")["reports"], &kept);
    store.refuses("triage_report", json!({"title": " "}), Code::InvalidArgument, "blank");
    assert_eq!(store.happened("triage.*"), "triage.reported triage.reported");
}

fn only_strong_evidence_merges_and_says_why(store: &Store) {
    let trace = |folder, line, function| {
        format!(
            "Traceback (most recent call last):\n  File \"{folder}/billing/ledger.py\", line {line}, in {function}\n    total = rows[key]\nKeyError: 'currency'"
        )
    };
    let signed = |title, id| json!({"title": title, "error_signature": format!("Invoice {id} has no ledger entry")});
    let pairs = [
        (
            json!({"title": "Slow", "fingerprint": "f"}),
            json!({"title": "Hangs", "fingerprint": " f "}),
            Some("same fingerprint"),
        ),
        (
            json!({"title": "Avatar upload rotates photos"}),
            json!({"title": "avatar upload  rotates photos"}),
            Some("same title and text"),
        ),
        (
            json!({"title": "Totals crash", "body": trace("/home/a", 10, "close_month")}),
            json!({"title": "Cannot close May", "body": trace("/srv/b", 99, "close_month")}),
            Some("same stack trace"),
        ),
        (
            json!({"title": "Checkout page freezes", "steps": ["Fill the cart", "Pay by card"]}),
            json!({"title": "Checkout page freezes", "steps": "Type a coupon"}),
            None,
        ),
        (signed("Ledger gap", 48213), signed("Missing entry", 50977), Some("same error")),
        (
            json!({"title": "Payroll crash", "body": trace("/a", 1, "pay_staff")}),
            json!({"title": "Payroll crash", "body": trace("/a", 1, "tax_staff")}),
            None,
        ),
        (
            json!({"title": "Migrate the calendar widget to hooks"}),
            json!({"title": "Migrate the weather widget to hooks"}),
            None,
        ),
    ];
    for (first, second, reason) in pairs {
        let first = store.ok("triage_report", first);
        let second = store.ok("triage_report", second);
        let best = &second["candidates"][0];
        assert_eq!(
            (&first["merged"], &second["merged"]),
            (&json!(false), &json!(reason.is_some())),
            "{second}"
        );
        assert_eq!((&best["group"], best["score"] == 1.0), (&first["group"], reason.is_some()));
        assert_eq!(second["group"] == first["group"], reason.is_some());
        assert_says(&best["reason"], reason.unwrap_or("Both mention"));
        if let Some(reason) = reason {
            assert_says(
                &store.detail(second["id"].as_str().unwrap())["reports"][0]["reason"],
                reason,
            );
        }
    }
}

fn suggestions_follow_their_reports_into_merged_groups(store: &Store) {
    let file = |title: &str| store.ok("triage_report", json!({"title": title}));
    for word in ["amber", "basil", "cedar", "delta", "ember", "fjord", "gusto"] {
        file(&format!("Thumbnail cache overflows {word}"));
    }
    assert_eq!(file("Thumbnail cache overflows")["candidates"].as_array().unwrap().len(), 5);
    store.merge("1,2,3,4,5,6,7");
    assert_eq!(column(&store.detail("G-8")["candidates"], "group"), "G-1");
    let filed = file("Thumbnail cache overflows amber cedar");
    assert_eq!(column(&filed["candidates"], "group"), "G-1 G-8");
    assert_says(&filed["message"], "The most similar is G-1");
}

fn a_retry_files_nothing_more(store: &Store) {
    let keyed = json!({"idempotency_key": "k"});
    let first = store.report_with("a", keyed.clone());
    assert_eq!(store.report_with("a", keyed.clone()), first);
    store.reports("b");
    store.merge("G-2,G-1");
    assert_has(
        &store.report_with("a", keyed),
        &json!({"id": "R-1", "group": "G-2", "report_count": 2}),
    );
    let other = json!({"title": "x", "idempotency_key": "k"});
    store.refuses("triage_report", other, Code::InvalidArgument, "other arguments");
}

fn the_reply_says_what_became_of_a_known_bug(store: &Store) {
    let again = |bug, part| {
        let filed = store.report_with(bug, json!({}));
        assert_says(&filed["message"], part);
        filed
    };
    store.reports("a b c d");
    again("a", "Already known as G-1, which has 2 reports. It has no TODO yet.");
    store.run_all();
    again("a", "T-1 is open for it.");
    store.ok("todo_claim", json!({"id": "T-1", "agent": "ada"}));
    let held =
        json!({"todo": "T-1", "claimed_by": "ada", "candidates": [{"todo_status": "claimed"}]});
    assert_has(&again("a", "ada is working on it as T-1."), &held);

    store.ok("todo_update", json!({"id": "T-2", "status": "cancelled"}));
    again("b", "Its TODO, T-2, is cancelled.");
    store.ok("todo_move", json!({"id": "T-3", "to": "other"}));
    again("c", "Its TODO is now T-1 in other.");
    store.ok("todo_delete", json!({"id": "T-4"}));
    assert_has(&again("d", "It has no TODO yet."), &json!({"status": "waiting", "todo": null}));
    store.ok("triage_dismiss", json!({"groups": "G-4", "reason": "By design"}));
    again("d", "It was dismissed: By design");
    assert_eq!(store.run_all()["runs"], json!([]));
}

fn a_report_on_a_done_todo_reopens_it(store: &Store) {
    store.reports("a");
    store.run_all();
    for due in ["2026-03-18T23:59:59+00:00", "2026-03-25T23:59:59+00:00"] {
        store.complete("T-1");
        store.advance(7 * 86_400);
        let filed = store.report_with("a", json!({"body": "Back again"}));
        assert_has(&filed, &json!({"merged": true, "regression": true, "todo": "T-1"}));
        assert_says(&filed["message"], "had been fixed");
        let todo = store.get("T-1");
        assert_has(
            &todo,
            &json!({"status": "open", "due": due, "labels": ["from-triage", "regression"]}),
        );
        assert_says(&todo["comments"], "Back again\\n\\nThe earlier fix: Added a check");
    }
    assert_eq!(store.happened("triage.regression"), "triage.regression triage.regression");
    assert_eq!(store.ids(json!({"status": "all"})), "T-1");
}

fn later_reports_raise_the_todo_and_comment_without_flooding(store: &Store) {
    store.reports("a");
    store.run_all();
    store.reports("a a");
    assert_has(&store.get("T-1"), &json!({"priority": "high", "due": "2026-03-11T23:59:59+00:00"}));
    store.ok("todo_update", json!({"id": "T-1", "priority": "low"}));
    store.reports(&["a"; 10].join(" "));
    let todo = store.get("T-1");
    assert_eq!((&todo["priority"], todo["comments"].as_array().unwrap().len()), (&json!("low"), 9));

    store.report_with("a", json!({"severity": "critical"}));
    let todo = store.get("T-1");
    assert_has(&todo, &json!({"priority": "critical", "due": "2026-03-05T11:30:45+00:00"}));
    assert_says(&todo["comments"][9], "R-14");
}

fn a_broken_index_loses_no_report(store: &Store) {
    store.report_with("a", json!({"title": "Export drops rows"}));
    store.sql("DROP TABLE similar_terms");
    let filed = store.report_with("a", json!({"title": "Export drops columns"}));
    assert_has(&filed, &json!({"id": "R-2", "merged": true}));
    assert_says(&filed["warnings"][0], "could not be looked for");
    assert_says(&filed["warnings"][1], "will not be suggested");
    assert_eq!(store.members("G-1"), "R-1 R-2");
}

fn racing_reports_make_one_group(store: &Store) {
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| store.other_process(|_| {}).reports("a a"));
        }
    });
    assert_has(&store.ok("triage_list", json!({})), &json!({"items": [{"report_count": 12}]}));
}
