//! Users' files.

use std::collections::HashSet;
use std::fs;

use dayshift_api::Code;
use dayshift_formats::{Format, Item, Layout, Options, Writer, read_bytes, read_path};
use dayshift_time::jiff::tz::TimeZone;
use dayshift_time::phrase::Reader;
use dayshift_work::{Import, Transfer};
use serde_json::json;

use super::store::Store;
use super::time::{ZONES, now};
use super::{choose, lines};

fn items(file: &[u8]) -> dayshift_api::Result<Vec<Item>> {
    let dates = Reader::new(now("").clone(), &ZONES);
    read_bytes(file, &dates, &Options::default()).map(|batch| batch.items)
}

fn written(layout: Layout, items: &[Item]) -> String {
    let mut writer = Writer::new(layout, "shop", TimeZone::UTC, Vec::new()).unwrap();
    items.iter().for_each(|item| writer.write(item).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

/// Every tracker's file, and the writers of CSV, Markdown and iCalendar.
pub(super) fn import(input: &[u8]) {
    let Ok(read) = items(input) else { return };
    let keys: HashSet<_> = read.iter().map(|item| item.key.to_lowercase()).collect();
    assert_eq!(keys.len(), read.len(), "{read:?}");
    for item in &read {
        let is_line = |text: &String, most| {
            !text.trim().is_empty() && text.chars().count() <= most && !text.contains('\n')
        };
        assert!(is_line(&item.title, 500) && is_line(&item.key, 200), "{item:?}");
        assert!(item.labels.iter().all(|label| is_line(label, 100)), "{item:?}");
        assert!(!item.status.is_finished() || (item.parked.is_none() && !item.in_review));
        assert!(item.labels.len() <= 50 && item.checklist.len() <= 200);
    }
    if let Some(text) =
        str::from_utf8(input).ok().filter(|it| !it.contains(['\r', '\0', '\u{feff}']))
    {
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(items(from_windows.as_bytes()).as_ref(), Ok(&read));
    }
    assert!(written(Layout::Calendar, &read).split("\r\n").all(|line| line.len() <= 75));
    let headings = written(Layout::Markdown, &read).matches("\n## ").count();
    assert_eq!(headings, read.len());

    let again = items(written(Layout::Csv, &read).as_bytes()).unwrap();
    assert_eq!(again.len(), read.len(), "{read:?}");
    for (a, b) in read.iter().zip(&again) {
        assert_eq!((&a.title, a.status, a.priority), (&b.title, b.status, b.priority));
        assert_eq!((a.body.trim(), &a.summary), (b.body.trim(), &b.summary));
        assert_eq!(a.labels, b.labels);
        assert_eq!(a.checklist, b.checklist);
        assert_eq!(a.comments.len(), b.comments.len());
    }
}

/// A repository with a tracker in it. Each file starts with `@@ `, and a line that chooses its name.
pub(super) fn folder(input: &[u8]) {
    const NAMES: [&str; 15] = [
        "backlog/tasks/1.md",
        "backlog/tasks/2.md",
        "backlog/tasks/epic/3.md",
        "backlog/completed/4.md",
        "backlog/drafts/5.md",
        "backlog/archive/tasks/6.md",
        "backlog/milestones/m.md",
        "backlog/notes/7.md",
        "backlog/config.yml",
        "backlog.config.yml",
        ".beads/issues.jsonl",
        ".beads/metadata.json",
        ".beads/config.yaml",
        ".taskmaster/tasks/tasks.json",
        ".taskmaster/state.json",
    ];
    let repository = tempfile::tempdir().unwrap();
    let mut markdown = HashSet::new();
    for file in String::from_utf8_lossy(input).split("@@ ").skip(1).take(NAMES.len()) {
        let [name, content] = lines(file.as_bytes());
        let name = NAMES.iter().find(|known| **known == name).unwrap_or(choose(&name, &NAMES));
        let path = repository.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        markdown.extend(name.strip_suffix(".md"));
    }
    let dates = Reader::new(now("").clone(), &ZONES);
    let Ok(batch) = read_path(repository.path(), &dates, &Options::default()) else { return };
    // Each of these may lead elsewhere, or hold a task of Backlog.md's itself.
    let others = ["backlog.config.yml", ".beads", ".taskmaster"];
    let is_alone = !others.iter().any(|name| repository.path().join(name).exists());
    if batch.format == Format::Backlog && is_alone {
        let left_out: usize = batch.report.left_out.iter().map(|note| note.count).sum();
        assert!(batch.items.len() + left_out >= markdown.len(), "{batch:?}");
    }
}

/// An export to restore, or a tracker's file to store.
pub(super) fn transfer(input: &[u8]) {
    let import = |transfer: &Transfer| {
        let outcome = transfer.import_from(input, &Import::default(), &mut |_, _| {});
        let code = outcome.as_ref().err().map(|error| error.code);
        assert!(!matches!(code, Some(Code::InternalError | Code::Unavailable)), "{outcome:?}");
        outcome.ok()
    };
    if input.starts_with(b"{\"dayshift_export\"") {
        let store = Store::new();
        let Some(restored) = import(&Transfer::new(&store.service)) else { return };
        Transfer::new(&store.service).export(&mut Vec::new()).unwrap();
        for workspace in restored.workspaces {
            for name in ["todo_list", "todo_claim", "triage_list", "requirement_generate"] {
                drop(store.json(name, json!({"workspace": workspace})));
            }
        }
    } else if items(input).is_ok() {
        let (store, workspace) = Store::shared();
        let transfer =
            Transfer::by(&store.service, dayshift_work::Caller::local(), Some(workspace));
        let Some(first) = import(&transfer) else { return };
        let second = import(&transfer).unwrap();
        assert_eq!((second.imported, second.already_here), (0, first.imported));
        if first.imported > 0 {
            assert_eq!(transfer.export_as(Layout::Csv, &mut Vec::new()), Ok(first.imported));
        }
    }
}

/// A calendar of days off.
pub(super) fn calendar(input: &[u8]) {
    let store = Store::new();
    std::fs::write(store.calendar_file(), input).unwrap();
    let Ok(listed) = store.json("list_holidays", json!({"calendar": "own", "year": 2027})) else {
        return;
    };
    let dates = listed["holidays"].as_array().unwrap().iter().map(|day| day["date"].as_str());
    assert!(dates.clone().is_sorted() && dates.flatten().all(|date| date.starts_with("2027-")));
}

/// A requirements document, or else one requirement: its title, scope, criterion and body.
pub(super) fn requirements(input: &[u8]) {
    let (store, workspace) = Store::shared();
    let import = |text: &str| {
        let documents = json!([{"text": text}]);
        let input = json!({"documents": documents, "force": true, "workspace": workspace});
        store.json("requirement_import", input)
    };
    let stored = if input.starts_with(b"#") {
        import(&String::from_utf8_lossy(input))
    } else {
        let [title, scope, text, body] = lines(input);
        let criteria = json!([{"text": text, "evidence": text}]);
        let input = json!({"id": "FR-1", "title": title, "scope": scope, "body": body,
                           "acceptance_criteria": criteria, "workspace": workspace});
        store.json("requirement_save", input)
    };
    if stored.is_err() {
        return;
    }
    let generate = |format| {
        let input = json!({"format": format, "workspace": workspace});
        store.json("requirement_generate", input).unwrap()["text"].as_str().unwrap().to_owned()
    };
    assert!(!generate("html").contains("<script"));
    let markdown = generate("markdown");
    let again = import(&markdown).unwrap_or_else(|error| panic!("{error}\n{markdown}"));
    let changes = ["created", "updated", "left_out"].map(|list| &again[list]);
    assert_eq!(changes, [&json!([]); 3], "{markdown}");
    assert_eq!(again["links_added"], 0, "{markdown}");
}
