mod backlog;
mod boards;
mod exports;
mod folders;
mod large;
mod phrases;
mod sheets;
mod tables;
mod trackers;
mod withheld;
mod workbooks;

use dayshift_api::Result;
use dayshift_api::work::{Priority, Status};
use dayshift_time::phrase::Reader;
use dayshift_time::zone::Zones;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Batch, Due, Item, Options, read_bytes};

pub(crate) fn with_dates<T>(read: impl FnOnce(&Reader) -> T) -> T {
    let zones = Zones::bundled();
    read(&Reader::new("2026-03-11T10:30[Europe/Berlin]".parse().unwrap(), &zones))
}

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Batch> {
    with_dates(|dates| read_bytes(bytes.as_ref(), dates, options))
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> Batch {
    read_with(bytes, &Options::default()).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let error = read_with(bytes, &Options::default()).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

/// Each item on a line, with those of its short fields that differ from the default.
fn brief(batch: &Batch) -> Vec<String> {
    let line = |item: &Item| {
        let key = if item.key.len() < 16 { item.key.as_str() } else { "_" };
        let mut parts = vec![format!("{key} {}", item.title)];
        parts.extend((item.status != Status::Open).then(|| item.status.to_string()));
        parts.extend((item.priority != Priority::Medium).then(|| item.priority.to_string()));
        parts.extend(item.labels.iter().map(|label| format!("#{label}")));
        parts.extend(item.assignee.iter().map(|name| format!("for {name}")));
        parts.extend(item.parent.iter().map(|key| format!("in {key}")));
        parts.extend(item.depends_on.iter().map(|key| format!("after {key}")));
        parts.extend(item.related.iter().map(|key| format!("see {key}")));
        parts.extend(item.due.map(|due| match due {
            Due::Day(day) => format!("by {day}"),
            Due::At(at) => format!("at {at}"),
        }));
        parts.extend(item.finished_at.map(|at| format!("ended {at}")));
        parts.join(", ")
    };
    batch.items.iter().map(line).collect()
}

/// The keys of the unfinished items that wait for a person, each with what it waits for.
fn held(batch: &Batch) -> Vec<String> {
    let hold = |item: &Item| match &item.parked {
        Some(reason) => Some(format!("{}: {reason}", item.key)),
        None => item.in_review.then(|| format!("{}: in review", item.key)),
    };
    batch.items.iter().filter_map(hold).collect()
}

/// Asserts that the report holds each of `words`.
#[track_caller]
fn assert_reports(batch: &Batch, words: &[&str]) {
    let report = serde_json::to_string(&batch.report).unwrap();
    for words in words {
        assert!(report.contains(words), "{words} is not in {report}");
    }
}

#[test]
fn what_is_no_list_of_tasks_is_refused_by_name() {
    let bomb = (1..9).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| {
        format!("{text}a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))
    });
    for (bytes, words) in [
        (&b" \n"[..], "is empty"),
        (b"PK\x03\x04...", "Cannot read the workbook"),
        (b"\xD0\xCF\x11\xE0", "Save it as .xlsx or CSV"),
        (b"SQLite format 3\0", "SQLite database"),
        (b"Just\nsome\nwords\nSummary\nof them\n", "--column title=NAME"),
        (b"Key,Status,Priority\nA-1,To Do,High\nA-2,Done,Low\n", "--column title=NAME"),
        (b"[{\"dayshift_export\":1},{\"table\":\"events\",\"title\":\"a\"}]", "was changed"),
        (b"Title,Status\n\"a,open\nb,done\n", "opens on line 2 is never closed"),
        (b"Title,Status\n\n\na,b,open\n", "Line 4 has 3 cells, but the header has 2"),
        (b"\xef\xbb\xbfTitle\n\xc3\xa9\n\xff", "Line 3 of the file is not valid UTF-8"),
        (b"T\0a\0s\0k\0\n\0a\0", "--encoding utf-16le"),
        (b"\n\0T\0\n\0\x1f\x04", "--encoding utf-16le"),
        (b"\x17\x04\x30\x04\n\0\x1f\x04", "--encoding utf-16le"),
        (b"{\"title\":\"a\"}\n{\"title\":", "cut short"),
        (b"{\"title\":\"a\"}\n<<<<<<< HEAD\n", "merge conflict"),
        (b"{\"title\":\"a\",}", "line 1 column 14"),
        (b"{\"title\":\"a\"}\n\n7", "line 3 is not"),
        (b"{\"name\":\"a package\"}", "no list of tasks"),
        (b"a:\n  - id: 1\n   title: [\n", "Line 3 of the file is not valid YAML"),
        (b"a:\n- id: 1\n  id: 2\n", "\"id\" is there twice"),
        (b"a: |\n  - id: 1\n", "no list of tasks"),
        (b"---\nid:task-1\ntitle:x\n---\n", "holds no fields"),
        (b"[{\"name\":\"Ada\",\"number\":7},{\"name\":\"Bo\"}]", "no list of tasks"),
        (b"{\"tasks\":[{\"label\":\"build\",\"command\":\"make\"}]}", "no list of tasks"),
        (b"{\"name\":\"shop\",\"dependencies\":{\"left-pad\":\"1\"}}", "no list of tasks"),
        (b"jobs:\n  steps:\n  - name: Build\n    run: make\n", "no list of tasks"),
        (b"project_name: shop\nlabels: []\n", "no list of tasks"),
        (format!("a:\n- id: {}{}", "[".repeat(40), "]".repeat(40)).as_bytes(), "nests"),
        (format!("{bomb}b:\n- id: 1").as_bytes(), "expand too far"),
        (format!("Title{}", ",".repeat(5000)).as_bytes(), "at most 5000 columns"),
        ("{}".repeat(crate::MAX_ITEMS + 1).as_bytes(), "at most 250000 items"),
        ("[".repeat(4_000_001).as_bytes(), "recursion limit"),
        (format!("{}:\n- id: 1", "a".repeat(501)).as_bytes(), "longer than 500"),
        (format!(r#"{{"{}":{{"tasks":[{{}}]}}}}"#, "a".repeat(501)).as_bytes(), "longer than 500"),
    ] {
        assert_refused(bytes, words);
    }
    assert_refused(vec![0; (256 << 20) + 1], "at most 256 MB");
}

#[test]
fn what_is_too_long_for_its_field_moves_to_another() {
    let labels: Vec<String> = (0..51).map(|n| format!("l{n}")).collect();
    let task = serde_json::json!([{
        "id": "k".repeat(101), "title": "é".repeat(501), "body": "b".repeat(100_000),
        "labels": labels, "tags": ["L1", "x".repeat(101)], "checklist": vec!["step"; 201],
        "close_reason": "s".repeat(20_001), "requirements": ["Be fast"],
    }, {"title": "short", "checklist": ["x".repeat(1001)]}]);
    let batch = read(task.to_string());
    let item = &batch.items[0];
    assert_eq!((item.key.len(), item.title.chars().count(), item.labels.len()), (16, 500, 50));
    assert_eq!((item.body.len(), item.checklist.len(), item.comments.len()), (100_000, 0, 2));
    let rest: String = item.comments.iter().map(|comment| comment.text.as_str()).collect();
    for part in ["Be fast".into(), "é".repeat(501), "- [ ] step\n".repeat(100), "s".repeat(20_001)]
    {
        assert!(rest.contains(&part));
    }
    assert!(batch.items[1].body.starts_with("## Checklist\n\n- [ ] xx"));
    assert_reports(&batch, &["long title", "long body", "long checklist", "l50"]);
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(4), ..Config::default() })]

    #[test]
    fn any_text_gives_clean_items_or_a_refusal(
        start in prop::sample::select(&["id,title,due,labels,depends on\n", "a:\n- title: ", "---\ntitle: a\n---\n", "[{\"title\":"][..]),
        rest in "([,;\"\n\r :#@é\0\\[\\]{}*&~-]|1|2|13/|\u{1b}\\[|## |a){0,40}",
    ) {
        if let Ok(batch) = read_with(format!("{start}{rest}"), &Options::default()) {
            let keys: std::collections::HashSet<_> = batch.items.iter().map(|item| &item.key).collect();
            prop_assert_eq!(keys.len(), batch.items.len());
            for item in &batch.items {
                prop_assert!(!item.title.is_empty() && !item.title.contains(char::is_control));
                prop_assert!(!item.body.contains('\0'));
            }
        }
    }
}
