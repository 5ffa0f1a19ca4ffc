use dayshift_api::Code::{InvalidArgument, LimitExceeded, NotFound, VersionConflict};
use dayshift_store::params;
use dayshift_testing::assert_has;

use super::*;
use crate::testing::store::on_both_databases;

on_both_databases!(
    the_documents_say_what_is_stored,
    documents_import_into_an_empty_store_together_or_in_turn,
    an_edit_is_taken_and_an_old_document_undoes_nothing,
    a_document_from_another_store_is_taken,
    a_fault_anywhere_imports_nothing,
);

const IMPORT: &str = "requirement_import";

fn fill(store: &Store) {
    let criteria =
        json!([{"text": "Skips the `login`", "evidence": "tests/log_in.rs", "met": true}]);
    for (id, title, links) in [("FR-1", "Reuse a token", ""), ("TEST-1", "Start twice", "FR-1")] {
        save(
            store,
            json!({"id": id, "title": title, "links": links, "acceptance_criteria": criteria}),
        );
    }
    save(
        store,
        json!({"id": "FR-2", "title": "A | B", "scope": "web", "body": "Why.", "links": "FR-1",
                       "acceptance_criteria": ["Fast"]}),
    );
    make(store, "TR-1");
}

fn generate(store: &Store, document: &str, format: &str) -> String {
    let generated =
        store.ok("requirement_generate", json!({"document": document, "format": format}));
    generated["text"].as_str().unwrap().to_owned()
}

fn markdown(store: &Store, document: &str) -> String {
    generate(store, document, "markdown")
}

#[track_caller]
fn import(store: &Store, text: &str) -> Value {
    store.ok(IMPORT, json!({"documents": [text]}))
}

fn the_documents_say_what_is_stored(store: &Store) {
    assert!(markdown(store, "testing").ends_with("-->\n\nThere are none.\n"));
    assert_eq!(generate(store, "all", "html").matches("There are none.").count(), 8);
    fill(store);
    store.todo(json!({"requirements": "FR-1"}));
    store.todo(json!({"requirements": "FR-2"}));
    store.ok("todo_complete", json!({"id": "T-1"}));
    let text = markdown(store, "all");
    let page = generate(store, "all", "html");
    for part in [
        "## FR-1: Reuse a token\n\n<!-- dayshift ",
        "**Links:** FR-2, [TEST-1](testing.md)\n\n**Acceptance criteria:**\n\n- [x] Skips the `login`\n  - Evidence: tests/log_in.rs\n",
        "**Scope:** web\n\n**Links:** FR-1\n\nWhy.\n\n**Acceptance criteria:**\n\n- [ ] Fast\n",
        "| **FR-1** Reuse a token | — | TEST-1 |\n| **FR-2** A \\| B | — | — |\n",
        "| **TR-1** TR-1 | — | — |\n\n# Traceability",
        "| Functional | 2 | 1 | 1 | 0 | 1 | 1 | 1 |\n",
        "| All | 4 | 2 | 2 | 0 | 2 | 1 | 1 |\n",
        "| **FR-1** Reuse a token | TEST-1 | 1 of 1 met | tests/log_in.rs | Done: T-1 | Complete |\n",
        "| — | 0 of 1 met | — | Open: T-2 | No test, No evidence, Not met, Open work |\n",
    ] {
        assert!(text.contains(part), "{part}\nis not in\n{text}");
    }
    assert!(page.contains("<a href=\"#r-TEST-1\">") && page.contains("<article id=\"r-TEST-1\">"));
    assert!(!generate(store, "matrix", "html").contains("<a "));

    store.ok("todo_claim", json!({"agent": "ada"}));
    store.advance(60);
    assert_eq!((markdown(store, "all"), generate(store, "all", "html")), (text, page));
}

fn documents_import_into_an_empty_store_together_or_in_turn(store: &Store) {
    fill(store);
    let whole = markdown(store, "all");
    let together = store.empty_twin();
    let in_turn = store.empty_twin();
    let planned = together.ok(IMPORT, json!({"documents": [whole], "dry_run": true}));
    assert_eq!(together.ok("workspace_list", json!({}))["items"], json!([]));
    let both = json!({"documents": [whole, markdown(store, "testing")]});
    assert_eq!(together.ok(IMPORT, both), planned);
    let created = json!(["FR-1", "FR-2", "TEST-1", "TR-1"]);
    assert_has(&planned, &json!({"created": created, "links_added": 2, "left_out": []}));
    let logged = events(&together);
    assert_has(&import(&together, &whole), &json!({"unchanged": 4, "links_added": 0}));
    assert_eq!(events(&together), logged);

    assert_eq!(
        import(&in_turn, &markdown(store, "functional"))["left_out"],
        json!(["document 1, line 5: the link to TEST-1 waits for testing.md to be imported"])
    );
    for format in ["markdown", "html"] {
        let named = import(&in_turn, &generate(store, "mapping", format))["left_out"].to_string();
        assert!(named.contains("TR-1 is named") && !named.contains("FR-1"), "{named}");
    }
    import(&in_turn, &markdown(store, "testing"));
    import(&in_turn, &markdown(store, "technical"));
    assert_eq!([markdown(&together, "all"), markdown(&in_turn, "all")], [whole.as_str(); 2]);
}

fn an_edit_is_taken_and_an_old_document_undoes_nothing(store: &Store) {
    fill(store);
    let old = markdown(store, "functional");
    let edited = old.replace("[ ] Fast", "[x] Fast");
    assert_has(&import(store, &edited), &json!({"updated": ["FR-2"], "unchanged": 1}));
    // Going back by hand is an edit too, when it starts from what is stored.
    let undone = markdown(store, "functional").replace("[x] Fast", "[ ] Fast");
    assert_eq!(import(store, &undone)["updated"], json!(["FR-2"]));

    save(store, json!({"id": "FR-2", "body": "Newer.", "remove_links": "FR-1", "links": "TR-1"}));
    store.ok("requirement_delete", json!({"id": "FR-1"}));
    let current = markdown(store, "all");
    for text in [&old, &edited] {
        let imported = import(store, text);
        assert_has(
            &imported,
            &json!({"outdated": ["FR-1", "FR-2"], "updated": [], "links_added": 0}),
        );
        assert_eq!(imported["warnings"].as_array().unwrap().len(), 3);
    }
    for (word, what) in [("Why.", "since been changed"), ("Reuse", "since been deleted")] {
        store.refuses(
            IMPORT,
            json!({"documents": old.replace(word, "Mine")}),
            VersionConflict,
            what,
        );
    }
    assert_eq!(markdown(store, "all"), current);

    let forced = store.ok(IMPORT, json!({"documents": old, "force": true}));
    assert_has(&forced, &json!({"updated": ["FR-1", "FR-2"], "links_added": 1}));
    assert_has(&get(store, "FR-2"), &json!({"body": "Why.", "links": ["FR-1", "TR-1"]}));
}

fn a_document_from_another_store_is_taken(store: &Store) {
    let other = store.empty_twin();
    fill(store);
    fill(&other);
    save(&other, json!({"id": "FR-2", "kind": "technical"}));
    save(&other, json!({"id": "TR-1", "title": "Theirs"}));
    let theirs = markdown(&other, "all").replace("Theirs", "Theirs, edited");
    assert_eq!(import(store, &theirs)["updated"], json!(["FR-2", "TR-1"]));
    assert_eq!(ids(store, json!({"kind": "technical", "query": "edited"})), "TR-1");
}

fn a_fault_anywhere_imports_nothing(store: &Store) {
    fill(store);
    let before = events(store);
    let new = "# Testing requirements\n## TEST-2: A\n## TEST-3: B\n";
    for (links, part) in [
        ("FR-01", "line 3: There is no requirement \"FR-01\" in this workspace. Did you mean FR-1"),
        ("[TEST-22](testing.md)", "Did you mean TEST-2"),
    ] {
        store.refuses(IMPORT, json!({"documents": format!("{new}Links: {links}")}), NotFound, part);
    }
    store.refuses(IMPORT, json!({"documents": [null]}), InvalidArgument, "no document");
    for (limit, most) in [crate::requirement::store::COUNT, crate::requirement::store::LINKS] {
        let set = |value: u64| {
            let tx = store.service.database.write().unwrap();
            let value = value as i64;
            tx.execute("UPDATE counters SET value = ?1 WHERE name = ?2", &params![value, limit])
                .unwrap();
            tx.commit().unwrap();
        };
        set(most);
        store.refuses(
            IMPORT,
            json!({"documents": format!("{new}Links: FR-1")}),
            LimitExceeded,
            limit,
        );
        store.refuses(
            "requirement_save",
            json!({"title": "A", "links": "FR-1"}),
            LimitExceeded,
            limit,
        );
        set(0);
    }
    assert_eq!(events(store), before);
}
