use super::*;
use crate::read_path;

const SPEC_KIT: &str = "# Tasks: Orders
## Format
- **[P]**: Can run in parallel
## Phase 1: Setup
- [X] T001 a
- [ ] T002 b
## Phase 2: Foundation
- [x] T003 c
- [ ] T004 [P] d
- [ ] T005 [P] e
## Phase 3: User Story 1 - Pay (Priority: P1)
### Tests
- [ ] T006 [P] [US1] f
### Code
- [ ] T007 [P] [US1] g
## Phase 4: User Story 2 - Refund (Priority: P2)
- [ ] **T008** [US2] h
## Phase 5: User Story 3 - Report (Priority: P3)
- [ ] T009 [US3] i
## Phase 6: Polish
- [ ] T010 j
## Dependencies
- **User Story 2**: Can start after Foundation (Phase 2) - does not depend on US1
- **User Story 3**: Depends on US1, but may be tested beside US2
## Validation checklist
- [ ] Each story has tests
";

#[test]
fn follows_the_phases_and_stories_of_spec_kit() {
    let batch = file("specs/001-orders/tasks.md", SPEC_KIT);
    assert_eq!(rounds(&batch), ["b", "d e", "f h", "g", "i", "j"]);
    let labels = "#spec:001-orders, #phase 3: user story 1 - pay, #tests, #us1";
    assert_eq!(brief(&batch)[5], format!("f, high, {labels}"));
    assert_eq!(batch.items[5].key, "specs/001-orders/tasks.md#T006");
    assert_eq!(batch.items[5].requirements, ["001-orders.US1"]);
    assert_eq!((left_out(&batch, "Boxes with no id"), left_out(&batch, "List items")), (1, 1));

    let (silent, _) = SPEC_KIT.split_once("## Dependencies").unwrap();
    assert_eq!(rounds(&file("tasks.md", silent)), ["b", "d e", "f", "g", "h", "i", "j"]);
}

#[test]
fn a_heading_with_an_id_is_a_task_in_order() {
    let text =
        "## Phase 1\n### T001: a [P]\n**Acceptance**:\n- [ ] b\n### T002: c [P]\n### T003: d";
    assert_eq!(rounds(&file("tasks.md", text)), ["a c", "d"]);
}

#[test]
fn reads_dependencies_that_are_stated() {
    let tasks = "- [ ] T001 [P] a\n- [ ] T002 [P] b\n- [ ] T003 [P] c\n- [ ] T004 [P] d";
    for (words, expected) in [
        (" (depends on T001, T003)", "13"),
        (" after T001-T003, unlike T002", "123"),
        (" as in T001, which does not depend on T002", ""),
        ("\n  - Blocked by: T002 and T099", "2"),
        ("\n## Dependencies\n- Tests (T001–T002) before T004", "12"),
        ("\n## Dependencies\n- T003 blocks T004; T001 is independent", "3"),
        ("\n## Dependencies\n```\nT001 -> T002 → T004\n```", "2"),
    ] {
        let batch = file("tasks.md", &format!("{tasks}{words}"));
        let awaited = batch.items[3].depends_on.iter().map(|key| &key[key.len() - 1..]);
        assert_eq!(String::from_iter(awaited), expected, "{words}");
        assert_eq!(left_out(&batch, "Links"), usize::from(words.contains("T099")), "{words}");
    }
    let text = "## Phase 1\n- [ ] T001 a\n  - Depends on T003\n- [ ] T002 b\n- [ ] T003 c\n## Phase 2\n- [ ] T004 d";
    assert_eq!(rounds(&file("tasks.md", text)), ["b", "c", "a", "d"]);

    let many = String::from_iter((100..999).map(|id| format!("- [ ] T{id} a\n")));
    let error = try_files(&[("tasks.md", &(many + "## Dependencies\nT100-T500 before T501-T998"))]);
    assert!(error.unwrap_err().message.contains("at most 100 links"));
}

#[test]
fn takes_the_files_that_a_task_names() {
    let text = "- [ ] T001 Use React/Next.js in `src/a.ts`, (app/[id]/b.tsx) and/or src/, per \
                specs/1/plan.md and https://example.com/c.html";
    assert_eq!(file("tasks.md", text).items[0].paths, ["src/a.ts", "app/[id]/b.tsx"]);
}

const KIRO: &str = "# Implementation Plan
- [x] 1. a
- [ ]* 1.1 b
- [-] 2. c
  - [ ] 2.1 d
    - Retry after 1 second
    - _Requirements: 1.1, 1.2, 3.4_
  - [ ]* 2.2 e
  - [ ] 2.3 f
- [ ] 3. g
- [ ] 4. h
  - [ ] 4.1 i
";

#[test]
fn follows_the_numbers_of_kiro_but_not_its_optional_tasks() {
    let batch = file(".kiro/specs/pay/tasks.md", KIRO);
    assert_eq!(rounds(&batch), ["b d", "e f", "c g", "i", "h"]);
    assert_eq!(
        brief(&batch)[1..3],
        ["b, low, #spec:pay, #optional, in a", "c, #spec:pay, #in-progress"]
    );
    assert_eq!(batch.items[3].requirements, ["pay.REQ-1", "pay.REQ-3"]);
    assert!(batch.items[3].depends_on.is_empty());
}

#[test]
fn follows_the_waves_of_kiro() {
    let graph =
        |waves| format!("{KIRO}## Task Dependency Graph\n```json\n{{\"waves\": {waves}}}\n```");
    let waves =
        r#"[{"tasks": ["2.1", "4.1", "9"]}, {"tasks": ["2.3"]}, {"tasks": ["1.1", "2.2"]}]"#;
    let batch = file("tasks.md", &graph(waves));
    assert_eq!(rounds(&batch), ["d i", "f h", "b e g", "c"]);
    assert_eq!(left_out(&batch, "Links"), 1);
    let batch = file("tasks.md", &graph("[oops"));
    assert_eq!((rounds(&batch).len(), left_out(&batch, "Dependency graphs")), (5, 1));
}

/// The titles in `after` that an import of `before` did not bring.
fn added(before: &str, after: &str) -> Vec<String> {
    let before = file("tasks.md", before);
    let mut after = file("tasks.md", after);
    after.match_keys(&Vec::from_iter(before.items.iter().map(|it| (&*it.key, &*it.title))));
    let keys = std::collections::HashSet::<_>::from_iter(after.items.iter().map(|it| &it.key));
    assert_eq!(keys.len(), after.items.len());
    assert!(after.items.iter().flat_map(|it| &it.depends_on).all(|key| keys.contains(key)));
    let new = after.items.iter().filter(|item| before.items.iter().all(|old| old.key != item.key));
    new.map(|item| item.title.clone() + &item.labels.concat()).collect()
}

#[test]
fn an_edited_plan_adds_only_what_is_new() {
    let ids = "- [ ] T001 a\n- [ ] T002 b\n";
    let words = "## x\n- [ ] Test\n- [ ] Ship\n## y\n- [ ] Test\n";
    for (before, after, expected) in [
        (ids, "- [x] T001 a\n- [ ] T002 reworded\n- [ ] T003 c", &["c"][..]),
        (ids, "- [ ] T001 c\n- [ ] T002 b\n- [ ] T003 a", &["c"]),
        (ids, "- [ ] T001 a\n- [ ] T002 a\n- [ ] T003 b", &["a"]),
        (words, "## y\n- [ ] Test\n## Done\n- [x] **ship**.\n- [x] Test (see #12)", &[]),
        (
            words,
            "## z\n- [ ] Test\n## y\n- [ ] Test\n## x\n- [ ] Test\n- [ ] Ship more",
            &["Testz", "Ship morex"],
        ),
        (words, "## x\n- [ ] Test\n- [ ] Test\n## y\n- [ ] Test\n", &["Testx"]),
    ] {
        assert_eq!(added(before, after), expected, "{after}");
    }
}

#[test]
fn a_folder_brings_each_spec_apart() {
    let root = tempfile::tempdir().unwrap();
    let tasks = "- [ ] T001 [US1] Set up (FR-001)\n";
    let spec = "# Feature Specification\n- **FR-001**: It MUST work\n";
    for (name, text) in [
        (".git", ""),
        ("README.md", "- [ ] Not this"),
        ("specs/001-a/checklists/requirements.md", "- [ ] Nor this"),
        ("specs/001-a/spec.md", spec),
        ("specs/001-a/tasks.md", tasks),
        ("specs/002-b/spec.md", spec),
        ("specs/002-b/tasks.md", tasks),
        ("specs/003-c/spec.md", "Later."),
    ] {
        let path = root.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let read = |path| {
        with_dates(|dates| read_path(&root.path().join(path), dates, &Options::default())).unwrap()
    };
    let all = read("");
    let keys = Vec::from_iter(all.items.iter().map(|item| &*item.key));
    assert_eq!(keys, ["specs/001-a/tasks.md#T001", "specs/002-b/tasks.md#T001"]);
    let ids = Vec::from_iter(all.requirements.iter().map(|it| &*it.id));
    assert_eq!(ids, ["001-a.FR-001", "002-b.FR-001"]);
    assert_eq!(all.items[1].requirements, ["002-b.FR-001", "002-b.US1"]);
    assert_eq!((left_out(&all, "Files that"), left_out(&all, "Files with no")), (2, 1));
    assert_eq!(read("specs").items, all.items);
    assert_eq!(read("specs/002-b").requirements, all.requirements[1..]);
    assert_eq!(read("specs/001-a/../002-b/tasks.md").items, all.items[1..]);
}
