use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::*;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_spec_brings_its_tasks_and_requirements,
    a_renumbered_plan_adds_only_what_is_new,
    requirements_that_were_taken_back_can_be_imported_again,
    another_documents_ids_replace_nothing,
    requirement_import_replaces_a_foreign_entry_only_by_force,
    what_is_past_a_limit_moves_to_the_body_or_is_refused,
    the_markdown_export_imports_back_here_and_elsewhere,
);

fn reasons(imported: &Imported) -> String {
    imported.report.left_out.iter().map(|note| note.reason.as_str()).collect()
}

fn a_spec_brings_its_tasks_and_requirements(store: &Store) {
    let root = tempfile::tempdir().unwrap();
    let spec = "# Spec\n- **FR-001**: It pays\n  - [ ] Once\n- **FR-002**: It undoes FR-001\n";
    for name in ["001-pay", "002-ship"] {
        let folder = root.path().join("specs").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("tasks.md"), "- [ ] T001 Set up\n- [ ] T002 Do FR-001").unwrap();
        std::fs::write(folder.join("spec.md"), spec).unwrap();
    }
    let import = |path: &str, how: &Import| {
        Transfer::new(&store.service).import(&root.path().join(path), how, &mut |_, _| {}).unwrap()
    };
    let counts =
        json!({"imported": 2, "requirements": 2, "dependencies": 1, "ready": 1, "warnings": []});
    assert_has(&json!(import("specs/001-pay", &dry_run())), &counts);
    assert_has(&json!(import("specs/001-pay", &Import::default())), &counts);
    assert_eq!(store.get("T-2")["requirements"], json!(["001-pay.FR-001"]));
    let linked = store.ok("requirement_get", json!({"id": "001-pay.FR-002"}));
    assert!(linked["links"].to_string().contains("001-pay.FR-001"), "{linked}");

    store.ok("requirement_save", json!({"id": "001-pay.FR-001", "criterion": 1, "met": true}));
    store.ok("requirement_delete", json!({"id": "001-pay.FR-002"}));
    assert_eq!(import("specs/002-ship/tasks.md", &Import::default()).imported, 2);
    let all = import("", &Import::default());
    assert_has(&json!(all), &json!({"imported": 0, "already_here": 4, "requirements": 2}));
    assert_eq!(reasons(&all), "Requirements that were deleted here");
}

fn a_renumbered_plan_adds_only_what_is_new(store: &Store) {
    import(store, "# Tasks\n- [ ] T001 Pack\n- [ ] T002 Post\n");
    let edited = "# Tasks\n- [ ] T001 Weigh\n- [ ] T002 Pack\n- [ ] T003 Post\n";
    assert_has(
        &json!(import(store, edited)),
        &json!({"imported": 1, "already_here": 2, "ready": 1}),
    );
    assert_eq!(store.get("T-1")["depends_on"], json!(["T-3"]));
    assert_has(&json!(import(store, edited)), &json!({"imported": 0, "dependencies": 0}));
}

fn requirements_that_were_taken_back_can_be_imported_again(store: &Store) {
    for title in ["Pay", "Pay", "Pay twice"] {
        let text = format!("# Shop\n## FR-1: {title}\n## FR-2: Undo FR-1\n");
        assert_eq!(import(store, text).requirements, 2);
        let first = store.ok("requirement_get", json!({"id": "FR-1"}));
        assert!(first["title"] == title && first["links"].to_string().contains("FR-2"), "{first}");
        assert_eq!(store.ok("workspace_undo_import", json!({}))["requirements"], 2);
        assert_eq!(store.ok("requirement_list", json!({}))["items"], json!([]));
    }
}

fn another_documents_ids_replace_nothing(store: &Store) {
    assert_eq!(import(store, "# Shop\n## FR-1: Pay\n").requirements, 1);
    let other = "# Blog\n## FR-1: Post\n## FR-2: Edit\nAfter FR-1.\n";
    let clashing = try_import(store, other, &dry_run()).unwrap();
    assert!(clashing.requirements == 1 && reasons(&clashing).contains("--source"));
    try_import(store, other, &Import { source: Some("my blog".into()), ..Import::default() })
        .unwrap();
    let listed = store.ok("requirement_list", json!({}));
    assert_eq!(column(&listed["items"], "id"), "FR-1 my-blog.FR-1 my-blog.FR-2");
}

fn requirement_import_replaces_a_foreign_entry_only_by_force(store: &Store) {
    let import = |title: &str, force: bool| {
        let text = format!(
            "# Functional requirements\nFor a shop.\n## Cart\n- **FR-1**: {title}\n  - [ ] Once"
        );
        store.ok("requirement_import", json!({"documents": [{"text": text}], "force": force}))
    };
    assert_eq!(import("Pay", false)["created"], json!(["FR-1"]));
    store.ok("requirement_save", json!({"id": "FR-1", "criterion": 1, "met": true}));
    assert_eq!(import("Pay", false)["unchanged"], 1);
    assert!(import("Post", false)["left_out"].to_string().contains("force replaces it"));
    assert_eq!(import("Post", true)["updated"], json!(["FR-1"]));
}

fn what_is_past_a_limit_moves_to_the_body_or_is_refused(store: &Store) {
    import(store, format!("# Spec\n## FR-1: Pay\n{}- [ ] The last\n", "- [ ] One\n".repeat(100)));
    assert_eq!(store.ok("requirement_get", json!({"id": "FR-1"}))["body"], "- The last");
    let long = format!("# Spec\n## FR-2: Post\n## FR-3: Ship\n{}", "word ".repeat(11_000));
    assert_refused(store, &long, "line 3: There are 54999 characters in body");
    assert_eq!(try_import(store, long, &dry_run()).unwrap_err().code, Code::LimitExceeded);
}

fn the_markdown_export_imports_back_here_and_elsewhere(store: &Store) {
    import(store, "# Tasks\n- [ ] T001 Pack\n- [ ] T002 Post\n");
    let mut file = Vec::new();
    Transfer::new(&store.service).export_as(Layout::Markdown, &mut file).unwrap();
    assert_has(&json!(import(store, &file)), &json!({"imported": 0, "already_here": 2}));
    let other = store.empty_twin();
    other.todo(json!({"title": "Another T-1"}));
    assert_has(&json!(import(&other, &file)), &json!({"imported": 2, "dependencies": 1}));
}
