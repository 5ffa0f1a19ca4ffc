use super::folders::read_folder;
use super::*;

fn task(id: &str, fields: &str) -> String {
    format!("---\nid: {id}\ntitle: {}\n{fields}\n---\n", id.to_uppercase())
}

fn backlog(files: &[(&str, String)], start: &str) -> Batch {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    read_folder(&files, start).unwrap()
}

#[test]
fn every_dependency_is_kept_and_none_leads_to_a_stranger() {
    let batch = backlog(
        &[
            ("backlog/tasks/1.md", task("app-1", "")),
            ("backlog/tasks/2.md", task("app-2", "dependencies: [epic-1]")),
            ("backlog/tasks/3.md", task("app-3", "dependencies:\n  - task-1\n  - APP-002")),
            ("backlog/tasks/4.md", task("app-4", "dependencies: [5]\nsubtasks: [app-1, app-9]")),
            ("backlog/archive/tasks/5.md", task("app-5", "")),
        ],
        "",
    );
    assert_eq!(
        brief(&batch)[..3],
        [
            "app-1 APP-1, in app-4",
            "app-2 APP-2, after epic-1",
            "app-3 APP-3, after app-1, after app-2"
        ]
    );
    assert_eq!(
        held(&batch),
        [
            "app-2: It depends on epic-1, which is missing, archived or elsewhere",
            "app-4: It depends on 5, which is missing, archived or elsewhere"
        ]
    );
    assert_reports(&batch, &["app-4 has the subtask app-9"]);
}

#[test]
fn tasks_in_subfolders_leave_the_others_their_keys() {
    let files = [
        ("backlog/tasks/epics/a/1.md", "---\nid: task-1\ntitle: Live\n---".to_owned()),
        ("backlog/tasks/2.md", task("task-2", "dependencies: [task-1]")),
        ("backlog/archive/tasks/1.md", task("task-1", "")),
        ("backlog/archive/tasks/2.md", task("task-2", "")),
        ("backlog/archive/old/3.md", task("task-3", "")),
        ("backlog/completed/2025/4.md", task("task-4", "status: To Do")),
        ("backlog/completed/doc.md", task("doc-4", "")),
        ("backlog/notes/page.md", "---\ntitle: A page\n---".to_owned()),
        ("backlog/tasks/5.md", task("task-5", "labels: [")),
        ("backlog/tasks/plan.txt", String::new()),
    ];
    let batch = backlog(&files, "");
    assert_eq!(
        brief(&batch),
        [
            "task-2 TASK-2, after task-1~2",
            "task-1 TASK-1, cancelled, #archived",
            "task-3 TASK-3, cancelled, #archived",
            "task-4 TASK-4, done",
            "task-1~2 Live",
        ]
    );
    assert!(held(&batch).is_empty());
    assert_reports(&batch, &["doc.md", "page.md", "plan.txt", "5.md is not valid YAML"]);
}

#[test]
fn the_last_status_finishes_a_task_unless_it_says_otherwise() {
    for (statuses, status, expected, hold) in [
        ("[To Do, Live]", "live", "done, #live", ""),
        ("[To Do, Review]", "Review", "done, #review", ""),
        ("[To Do, Merged, Live]", "Merged", "#merged", "in review"),
        ("[To Do, Done, Live]", "Done", "done", ""),
        ("[To Do, Fixed, Wontfix]", "Fixed", "done", ""),
        ("[To Do, Done, Wontfix]", "Wontfix", "cancelled", ""),
        (
            "\n  - To Do\n  - Done\n  - Icebox",
            "Icebox",
            "#icebox",
            "Its status is the last one in Backlog.md",
        ),
        ("[Triage, Done]\ndefault_status: Triage", "Triage", "#triage", ""),
        ("[]", "Design", "#design", ""),
    ] {
        let files = [
            ("backlog/config.yml", format!("hook: echo a: b\nstatuses: {statuses}\nport: 1")),
            ("backlog/tasks/1.md", task("t-1", &format!("status: {status}"))),
        ];
        for start in ["", "backlog/tasks", "backlog/tasks/1.md"] {
            let batch = backlog(&files, start);
            assert_eq!(brief(&batch), [format!("t-1 T-1, {expected}")], "{statuses} {start}");
            assert_eq!(held(&batch).concat().trim_start_matches("t-1: "), hold);
        }
    }
    let broken =
        [("backlog/config.yml", "\nstatuses: [a"), ("backlog/tasks/1.md", "---\ntitle: A\n---")];
    assert!(read_folder(&broken, "").unwrap_err().message.contains("config.yml is not valid YAML"));
}

#[test]
fn a_projects_own_folder_milestones_and_priorities_are_read() {
    let config = "backlog_directory: \"docs/work\"\npriorities: [Now, Soon, Never]";
    let dates =
        "created_date: '2026-01-02 10:00'\nupdated_date: 03-02-26\ndue_date: 2026-03-05 23:30";
    let files = [
        ("backlog.config.yml", config.to_owned()),
        ("docs/work/archive/milestones/m.md", "---\nid: m-0\ntitle: Release 1\n---".to_owned()),
        ("docs/work/tasks/1.md", task("t-1", &format!("milestone: M-0\npriority: now\n{dates}"))),
        (
            "docs/work/tasks/2.md",
            task("t-2", "milestone: 0\npriority: never\nmodified_files: [a.rs]"),
        ),
        ("docs/work/drafts/3.md", task("draft-1", "status: To Do\nmilestone: Later")),
    ];
    for start in ["", "docs/work"] {
        let batch = backlog(&files, start);
        assert_eq!(
            brief(&batch),
            [
                "t-1 T-1, high, #milestone:Release 1, at 2026-03-05T23:30:00Z",
                "t-2 T-2, low, #milestone:Release 1",
                "draft-1 DRAFT-1, #milestone:Later",
            ]
        );
        assert_eq!(held(&batch), ["draft-1: It is a draft in Backlog.md"]);
        assert_eq!(batch.items[0].created_at, "2026-01-02T10:00Z".parse().ok());
        assert_eq!(batch.items[0].updated_at, "2026-02-02T23:00Z".parse().ok());
        assert_eq!(batch.items[1].paths, ["a.rs"]);
    }
}

#[test]
fn settings_cannot_lead_out_of_the_repository_and_pages_are_no_tasks() {
    let page = "---\nid: intro\ntitle: Welcome\n---\nHello";
    let outside = [
        ("a/backlog.config.yml", "backlog_directory: ../b"),
        ("b/tasks/1.md", "---\ntitle: A\n---"),
    ];
    for (files, start) in [(&outside[..], "a"), (&[("intro.md", page), ("two.md", page)], "")] {
        let error = read_folder(files, start).unwrap_err();
        assert!(error.message.contains("no tasks in"), "{error}");
    }
}

#[test]
fn a_repository_with_tasks_at_its_root_is_not_searched() {
    let files = [
        (".git/HEAD", String::new()),
        ("tasks/a/1.md", task("task-1", "")),
        ("vendor/2.md", task("task-2", "")),
    ];
    assert_eq!(brief(&backlog(&files, "")), ["task-1 TASK-1"]);
}

#[cfg(unix)]
#[test]
fn links_that_lead_nowhere_or_in_a_circle_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let tasks = folder.path().join("backlog/tasks");
    std::fs::create_dir_all(&tasks).unwrap();
    std::fs::write(tasks.join("1.md"), task("task-1", "")).unwrap();
    std::os::unix::fs::symlink(&tasks, tasks.join("again")).unwrap();
    std::os::unix::fs::symlink("gone", tasks.join("2.md")).unwrap();
    let batch = with_dates(|dates| crate::read_path(folder.path(), dates, &Options::default()));
    let batch = batch.unwrap();
    assert_eq!(batch.items.len(), 1);
    assert_reports(&batch, &["tasks/again", "tasks/2.md"]);
}
