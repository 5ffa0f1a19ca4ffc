use std::fs;

use super::*;
use crate::read_path;

fn read_folder(files: &[(&str, &str)], start: &str) -> Result<Batch> {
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
