use dayshift_api::work::Step;
use jiff::tz::TimeZone;

use super::*;
use crate::read::tests::read;
use crate::{Comment, Format, Layout, Writer};

#[test]
fn headings_are_labels_and_prose_is_no_task() {
    let text = "# Shop\n\n## Backend\n\n- [ ] Fix login\n  - [x] Find the cause\n\nSome notes.\n\n\
                Web\n---\n**Forms**\n- Sign-up\n    1. [ ] Check the address\n\n## High priority\n* [ ] Ship";
    for batch in [read(text), file("notes.md", text)] {
        assert_eq!(batch.format, Format::Markdown);
        assert_eq!(
            brief(&batch),
            [
                "Fix login, #backend",
                "Find the cause, done, #backend, in Fix login",
                "Check the address, #web, #forms, #sign-up",
                "Ship, high, #high priority",
            ]
        );
        assert_eq!(left_out(&batch, "Text"), 1);
    }
}

#[test]
fn reads_the_ticks_that_people_use() {
    for (line, expected) in [
        ("- [] a", "a"),
        ("-[ ] a", "a"),
        ("[ ] a", "a"),
        ("☐ a", "a"),
        ("\u{1b}[32m- [ ] a\u{1b}[0m", "a"),
        ("> - [ ] a", "a"),
        ("        - [ ] a", "a"),
        ("- \\[ \\] a", "a"),
        ("- [?] a", "a"),
        ("- ❌ a", "a"),
        ("+ [X] a", "a, done"),
        ("1) [ x] a", "a, done"),
        ("- [✔️] a", "a, done"),
        ("- ✅ a", "a, done"),
        ("- a ✅", "a, done"),
        ("- a (done)", "a, done"),
        ("- ~~a~~", "a, done"),
        ("- <del>a</del>", "a, done"),
        ("- [ ] ~~a~~ (not needed)", "a (not needed), cancelled"),
        ("- [ ] Use ~~a~~ b", "Use a b"),
        ("- [-] a", "a, cancelled"),
        ("- [/] a", "a, #in-progress"),
        ("- [>] a", "a, parked"),
        ("- [x](https://example.com) a", "x a"),
        (
            "- [ ] **Tidy** `a_b` in __init__.py and src/*/*.rs",
            "Tidy `a_b` in __init__.py and src/*/*.rs",
        ),
        ("- [ ] UTF-8 in names", "UTF-8 in names"),
        ("- [ ] P1: a", "P1: a, high"),
    ] {
        assert_eq!(brief(&file("TODO.md", line)), [expected], "{line}");
    }
}

#[test]
fn a_list_with_no_boxes_must_call_itself_one() {
    let text = "# TODO\n\n- Ada: check the wiring\n  - the red one\n- Ship\n\n## Done\n- Pack\n\n\
                ## Someday\n- Fly\n\n## Notes\n- We use tabs\n";
    let batch = read(text);
    assert_eq!(
        brief(&batch),
        ["Ada: check the wiring", "Ship", "Pack, done", "Fly, parked, #someday"]
    );
    assert_eq!(batch.items[0].body, "- the red one");
    assert_eq!(left_out(&batch, "List items"), 1);

    let readme = "# Todo app\n\n## Features\n\n- Fast\n- ✅ Small\n\n## Tasks\n\n- `make test`\n\n\
                  | Name | Description |\n|---|---|\n| port | Where it listens |\n";
    for name in ["README.md", "guide.md", "plan.md"] {
        let error = try_files(&[(name, readme)]).unwrap_err();
        assert!(error.message.contains("no tasks or requirements"), "{error}");
    }
    let batch = file("README.md", "# Shop\n- [x] Fast\n## Roadmap\n- [ ] Search\n## TODO\n- Pay\n");
    assert_eq!(brief(&batch), ["Search, #roadmap", "Pay"]);
    assert_eq!(left_out(&batch, "Boxes"), 1);
}

#[test]
fn what_is_under_a_task_is_its_body() {
    let batch = read(
        "- [ ] Move the cache to\n  its [own](https://example.com) disk\n  - Priority: high\n  - Due: 2027-03-19\n\n\
         \x20 ```sh\n  - [ ] no task\n\n  mv a b\n  ```\n  - Acceptance criteria:\n    - [x] It is fast\n\
         - [ ] Tell people\n  - Depends on: Move the cache to its own disk\n\n<!--\n- [ ] Hidden\n-->\n",
    );
    assert_eq!(brief(&batch), ["Move the cache to its own disk, high", "Tell people"]);
    let item = &batch.items[0];
    assert!(item.body.contains("(https://example.com)") && item.due.is_some());
    assert!(item.body.contains("\n\n```sh\n- [ ] no task\n\nmv a b\n```"), "{}", item.body);
    assert_eq!(item.checklist, [Step { text: "It is fast".into(), done: true }]);
    assert_eq!(batch.items[1].depends_on, [item.key.as_str()]);
    assert_eq!(left_out(&batch, "Boxes inside"), 1);
}

#[test]
fn a_paragraph_gives_its_first_sentence_as_the_title() {
    let first = "Move the cache of rendered pages to a disk of its own, as agreed with";
    let batch = read(format!("- [ ] {first}\n  Ada. {}Edit src/a.rs", "It is slow. ".repeat(20)));
    let item = &batch.items[0];
    assert_eq!(item.title, format!("{first} Ada"));
    assert!(item.body.ends_with("slow. Edit src/a.rs") && item.paths == ["src/a.rs"]);
}

#[test]
fn headings_and_rows_may_be_tasks() {
    let batch = read(
        "# Cache\n### Task 1: Design\n**Status**: ✅ Done\n### Task 2: Build\nUse a map.\n- [ ] Test\n\
         #### Acceptance criteria\n- [ ] Fast\n### Task 3: Ship\nDepends on task 2.\n",
    );
    assert_eq!(brief(&batch), ["Design, done", "Build", "Test, in Build", "Ship"]);
    assert_eq!(rounds(&batch), ["Test", "Build", "Ship"]);
    assert_eq!((&*batch.items[1].body, batch.items[1].checklist.len()), ("Use a map.", 1));

    let batch = file(
        "plan.md",
        "# Work\n## Web\n| # | Task | Status | Depends on | Size |\n|-|-|-|-|-|\n\
         | 1 | **Pack** a\\|b | ✅ | - | 2 |\n| 2 | Post | [ ] | 1, 3 | |\n| 3 | Weigh | In progress | | |\n\n\
         | Setting | Value |\n|-|-|\n| a | b |\n",
    );
    assert_eq!(brief(&batch), ["Pack a|b, done, #web", "Post, #web", "Weigh, #web, #in-progress"]);
    assert_eq!(rounds(&batch), ["Weigh", "Post"]);
    assert_eq!((left_out(&batch, "Tables"), batch.report.unused_fields.len()), (1, 1));
}

#[test]
fn only_phases_order_a_checklist() {
    let text = "## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2\n- [x] c\n## Phase 3\n- [ ] d\n## Ideas\n1. [ ] e\n2. [ ] f";
    assert_eq!(rounds(&read(text)), ["a b e f", "d"]);
}

#[test]
fn links_grow_in_step_with_the_phases() {
    let phase = |number| format!("## Phase {number}\n{}", "- [ ] a\n".repeat(1500));
    let batch = read(phase(1) + &phase(2));
    let links: usize = batch.items.iter().map(|item| item.depends_on.len()).sum();
    assert_eq!((batch.items.len(), links), (3002, 1500 + 2 * 1500));
}

#[test]
fn takes_any_depth() {
    let text = String::from_iter((0..500).map(|depth| format!("{}- [ ] a\n", "  ".repeat(depth))));
    let batch = read(text + &"- ".repeat(100_000) + "\n" + &">".repeat(100_000));
    let above = |item: &&Item| Some(find(&batch, item.parent.as_ref()?));
    assert_eq!(
        (batch.items.len(), std::iter::successors(batch.items.last(), above).count()),
        (500, 21)
    );
}

#[test]
fn refuses_a_merge_conflict() {
    let error = try_files(&[("TODO.md", "<<<<<<< HEAD\n- [ ] a\n=======\n- [x] a\n>>>>>>> b\n")]);
    assert!(error.unwrap_err().message.ends_with("unresolved at TODO.md:1"));
}

#[test]
fn leaves_other_formats_to_their_readers() {
    for (text, format) in [
        ("| Title | Status |\n|---|---|\n| a | done |\n", Format::Spreadsheet),
        ("---\nid: task-1\ntitle: a\nstatus: To Do\n---\n- [ ] b\n", Format::Backlog),
    ] {
        assert_eq!((file("a.md", text).format, read(text).format), (format, format));
    }
    assert_eq!(
        read("# TODO\nTitle,Checklist\na,\"- [ ] b\n- [ ] c\"\n").format,
        Format::Spreadsheet
    );
    assert_eq!(read("# TODO\ntasks:\n  - title: a\n").format, Format::TodoYaml);
}

#[test]
fn reads_our_own_export_back() {
    let first = Item {
        key: "T-1".into(),
        title: "Escape <b> & *c* \\d".into(),
        body: "## Why\n\n- [ ] no task\n\n<i>a</i> `&lt;`".into(),
        priority: Priority::High,
        labels: vec!["a_b".into()],
        checklist: vec![Step { text: "[a]".into(), done: true }],
        comments: vec![Comment {
            at: "2026-01-02T03:04:05Z".parse().ok(),
            author: Some("Ada, Jr".into()),
            text: "[a](javascript:b)".into(),
        }],
        ..Item::default()
    };
    let second = Item {
        key: "T-2".into(),
        title: "Ship".into(),
        status: Status::Done,
        parent: Some("T-1".into()),
        summary: Some("Shipped".into()),
        finished_at: "2026-01-03T00:00:00Z".parse().ok(),
        ..Item::default()
    };
    let mut writer = Writer::new(Layout::Markdown, "shop", TimeZone::UTC, Vec::new()).unwrap();
    writer.write(&first).and_then(|()| writer.write(&second)).unwrap();
    let batch = file("shop.md", &String::from_utf8(writer.finish().unwrap()).unwrap());
    assert_eq!((batch.format, batch.items), (Format::DayshiftMarkdown, vec![first, second]));
}

#[test]
fn a_file_that_is_only_a_list_is_taken_whatever_its_name() {
    assert_eq!(brief(&file("chores.md", "- Sweep\n- Dust\n")), ["Sweep", "Dust"]);
    assert_eq!(brief(&file("week.md", "# Sprint\n\n1. Sweep\n2. Dust\n")), ["Sweep", "Dust"]);
    for (name, text) in [
        ("notes.md", "- Sweep\n"),
        ("a.md", "We have these.\n\n- Brooms\n"),
        ("SIDEBAR.md", "- [Intro](intro.md)\n- [Usage](usage.md)\n"),
        ("team.md", "- @ada\n- @bo\n"),
        ("CONTRIBUTORS.md", "- Ada\n"),
    ] {
        assert!(try_files(&[(name, text)]).is_err(), "{name}");
    }
}

#[test]
fn a_list_that_is_refused_for_its_name_is_told_so() {
    assert_eq!(brief(&file("release.md", "# Release 0.2\n- Tag it\n")), ["Tag it"]);
    let refusal = try_files(&[("a.md", "# Release notes\n- Faster\n")]).unwrap_err();
    assert!(refusal.message.contains(r#"With "notes" in its name or title"#), "{refusal}");
}

#[test]
fn the_numbers_of_an_ordered_list_name_its_tasks() {
    let text = "1. [ ] A\n2. [ ] B\n3. [ ] C (after 1 and 2)\n4. [ ] D\n   Depends on: 3\n\
                5. [ ] E (after 2 retries)\n6. [ ] F (after 2027)\n7. [ ] G (needs 2)\n";
    let batch = file("plan.md", text);
    let first = "A B E (after 2 retries) F (after 2027) G (needs 2)";
    assert_eq!(rounds(&batch), [first, "C (after 1 and 2)", "D"]);
    assert_eq!(left_out(&batch, "Links to"), 0);

    let unclear = file("plan.md", "1. [ ] A\n1. [ ] B\n1. [ ] C (after 1)\n- [ ] D (after 3)\n");
    assert_eq!(rounds(&unclear).len(), 1);
    assert_eq!(left_out(&unclear, "Links to"), 2);
}

#[test]
fn a_remark_may_give_the_priority() {
    let batch = file("plan.md", "- [ ] A (High priority)\n- [ ] Sort (by priority)\n");
    assert_eq!(brief(&batch), ["A (High priority), high", "Sort (by priority)"]);
    let both = file("plan.md", "1. [ ] A\n2. [ ] B (low priority) (after 1).\n");
    assert_eq!(brief(&both)[1], "B (low priority) (after 1)., low");
    assert_eq!(rounds(&both).len(), 2);
    let stated = file("plan.md", "- [ ] Filter (low priority)\n  - Priority: critical\n");
    assert_eq!(brief(&stated), ["Filter (low priority), critical"]);
}

#[test]
fn a_heading_or_item_that_starts_with_done_is_finished() {
    let text = "- DONE: A\n## Completed features\n- B\n## Done in 1.2\n- C\n## Fixed costs\n- D\n";
    assert_eq!(brief(&file("TODO.md", text)), ["A, done", "B, done", "C, done", "D, #fixed costs"]);
}

#[test]
fn a_roadmap_with_no_list_gives_its_headings() {
    let text =
        "# Roadmap\n## Planned\n### Search\nFast.\n#### Why\n### ~~Sleep~~ ✓\n## About\n### Us";
    let batch = file("ROADMAP.md", text);
    assert_eq!(brief(&batch), ["Search, #planned", "Sleep, done, #planned"]);
    assert!(batch.items[0].body.starts_with("Fast."));
}

#[test]
fn a_todo_file_of_prose_gives_its_sections() {
    let text = "# Plans\n## Add wind\nSoon.\n### Sensors\nTwo.\n## Add tides\n## Notes\nNone.";
    let batch = file("TODO.md", text);
    assert_eq!(brief(&batch), ["Add wind", "Add tides"]);
    assert!(batch.items[0].body.contains("### Sensors\nTwo."));
}

#[test]
fn a_list_of_related_files_is_no_work() {
    assert_eq!(brief(&file("TODO.md", "- Sweep\n## Related Files\n- `broom.py`\n")), ["Sweep"]);
}

#[test]
fn the_specification_of_a_program_for_todos_is_no_list_of_them() {
    for (name, title) in [
        ("todo-cli-requirements.md", "Stakeholders' wishes"),
        ("spec.md", "Feature Specification: Todo List"),
        ("spec.md", "Feature Specification: Recurring Tasks"),
    ] {
        let batch = file(name, &format!("# {title}\n- **FR-1**: It adds\n  - At once\n"));
        assert_eq!((batch.items.len(), batch.requirements.len()), (0, 1), "{title}");
    }
}
