use std::fs;

use super::*;
use crate::read_path;

pub(super) fn read_folder(files: &[(&str, &str)], start: &str) -> Result<Batch> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    with_dates(|dates| read_path(&folder.path().join(start), dates, &Options::default()))
}

#[test]
fn a_backlog_is_read_from_all_its_folders() {
    let files = [
        (
            "backlog/tasks/app-10 - B.md",
            "---\nid: APP-10\ntitle: B\ndependencies: [task-2.10, task-99]\n---",
        ),
        ("backlog/tasks/app-2 - A.md", "---\nid: APP-2\ntitle: A\n---"),
        ("backlog/tasks/readme.md", "# Tasks"),
        ("backlog/tasks/.hidden.md", "---\ntitle: No\n---"),
        (
            "backlog/completed/c.MD",
            "---\nid: APP-02.10\ntitle: C\nstatus: Live\nparent_task_id: 2\n---",
        ),
        ("backlog/drafts/d.md", "---\nid: DRAFT-99\ntitle: D\nstatus: Draft\n---"),
        ("backlog/archive/tasks/e.md", "---\nid: APP-2\ntitle: E\nstatus: To Do\n---"),
        ("backlog/docs/f.md", "---\nid: doc-1\ntitle: F\n---"),
    ];
    for start in ["", "backlog"] {
        let batch = read_folder(&files, start).unwrap();
        assert_eq!(
            brief(&batch),
            [
                "APP-2 A",
                "APP-10 B, after APP-02.10, after task-99",
                "APP-02.10 C, done, #live, in APP-2",
                "DRAFT-99 D, #draft",
                "APP-2~2 E, cancelled, #archived",
            ]
        );
        assert_reports(&batch, &["readme.md"]);
    }
    assert_eq!(read_folder(&files, "backlog/tasks").unwrap().items.len(), 2);
}

#[test]
fn a_folder_is_read_if_it_holds_one_tracker() {
    let beads = (".beads/issues.jsonl", r#"{"title":"a"}"#);
    let table = ("list.csv", "Task\nb");
    assert_eq!(brief(&read_folder(&[beads, table], "").unwrap()), ["_ a"]);
    assert_eq!(brief(&read_folder(&[table, ("notes.txt", "")], "").unwrap()), ["_ b"]);
    for (files, start, words) in [
        (&[beads, ("todo.yaml", "")][..], "", "Name one"),
        (&[("README.md", "# Hello")], "", "no tasks in"),
        (&[], "gone.csv", "NOT_FOUND: Cannot read"),
        (&[table], "list.csv/under", "INVALID_ARGUMENT: Cannot read"),
    ] {
        let error = read_folder(files, start).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(crate::MAX_BYTES + 1).unwrap();
    let refusal = with_dates(|dates| read_path(file.path(), dates, &Options::default()));
    assert_eq!(refusal.unwrap_err().code, dayshift_api::Code::LimitExceeded);
}

#[test]
fn a_packed_folder_that_is_damaged_is_refused() {
    let packed = |rest: &[u8]| [b"\0dayshift folder\0", rest].concat();
    assert_eq!(read(packed(b"\0a.md\x0016\0---\ntitle: A\n---")).items[0].title, "A");
    for rest in
        [&b"tasks"[..], b"\0a.md", b"\0a.md\x001", b"\0a.md\0x\0", b"\0a.md\x009\0-", b"\xff\0"]
    {
        assert_refused(packed(rest), "damaged");
    }
}

#[test]
fn other_lists_beside_a_tracker_are_named_and_settings_are_not() {
    let files = [
        (".beads/issues.jsonl", r#"{"title":"a"}"#),
        ("jira-export.json", "[]"),
        ("package.json", r#"{"name":"shop","description":"The shop"}"#),
    ];
    let report = read_folder(&files, "").unwrap().report;
    assert_eq!(
        (report.left_out.len(), &*report.left_out[0].examples),
        (1, &["jira-export.json".to_owned()][..])
    );
    let error = read_folder(&[files[2], ("README.md", "")], "").unwrap_err();
    assert!(error.message.contains("no tasks in"), "{error}");
}

#[test]
fn an_export_that_beads_no_longer_keeps_does_not_pass_for_current() {
    let export = (".beads/issues.jsonl", r#"{"title":"a"}"#);
    let dolt = (".beads/metadata.json", r#"{"database":"dolt"}"#);
    for (files, words) in [
        (&[export, dolt][..], "may be out of date"),
        (&[export, (".beads/embeddeddolt/x", "")], "may be out of date"),
        (&[export, (".beads/redirect", "../main/.beads")], "may be out of date"),
        (&[dolt], "in a database"),
    ] {
        for start in ["", ".beads"] {
            let error = read_folder(files, start).unwrap_err();
            assert!(error.message.contains(words), "{error}");
            assert!(error.hint.unwrap().contains("bd export | dayshift import -"));
        }
    }
    assert_reports(&read_folder(&[export, dolt], export.0).unwrap(), &["may be ahead"]);
    for config in ["export.auto: true", "export:\n  auto: true"] {
        let batch = read_folder(&[export, dolt, (".beads/config.yaml", config)], "").unwrap();
        assert_reports(&batch, &["may be ahead"]);
    }
    let branch = (".beads/config.yaml", "sync-branch: beads-sync");
    assert_reports(&read_folder(&[export, branch], "").unwrap(), &["bd sync"]);
    let own = [
        (".beads/metadata.json", r#"{"jsonl_export":"x.jsonl"}"#),
        (".beads/x.jsonl", r#"{"title":"x"}"#),
    ];
    assert_eq!(brief(&read_folder(&[export, own[0], own[1]], "").unwrap()), ["_ x"]);
}

#[test]
fn only_task_masters_current_tag_is_handed_out() {
    let tasks =
        r#"{"master":{"tasks":[{"id":1,"title":"A"}]},"v2":{"tasks":[{"id":1,"title":"B"}]}}"#;
    let with_state = |state, start| {
        let files = [(".taskmaster/tasks/tasks.json", tasks), (".taskmaster/state.json", state)];
        held(&read_folder(&files, start).unwrap())
    };
    let state = r#"{"currentTag":"v2"}"#;
    assert_eq!(with_state(state, ""), ["1: Its tag is not Task Master's current one"]);
    assert!(with_state(state, ".taskmaster/tasks/tasks.json").is_empty());
    assert!(with_state(r#"{"currentTag":"gone"}"#, "").is_empty());
}
