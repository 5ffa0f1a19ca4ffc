//! Files that are too large to parse at once, and those that would take too much memory.

use serde_json::json;

use super::*;
use crate::read::budget::MAX_RECORD;

/// Reads JSON as it is, and with so much space at its end that it is outlined.
#[track_caller]
fn assert_same_in_outline(file: serde_json::Value, expected: &[&str]) {
    let small = file.to_string();
    let (start, end) = small.split_at(small.len() - 1);
    let large = read(format!("{start}{}{end}", " ".repeat(MAX_RECORD)));
    let small = read(&small);
    assert_eq!(brief(&large), expected);
    assert_eq!(
        (large.format, large.items, large.report),
        (small.format, small.items, small.report)
    );
}

#[test]
fn a_large_wrapping_gives_what_a_small_one_does() {
    let issue = |key| json!({"key": key, "fields": {"summary": "A"}});
    let search = json!({"warnings": ["slow"], "total": 3, "issues": [issue("P-1"), issue("P-2")]});
    assert_same_in_outline(search, &["P-1 A", "P-2 A"]);
    let nodes = json!({"nodes": [{"number": 1, "title": "A"}], "pageInfo": {"hasNextPage": true}});
    assert_same_in_outline(json!({"data": {"repository": {"issues": nodes}}}), &["1 A"]);
}

#[test]
fn a_large_file_of_task_masters_gives_what_a_small_one_does() {
    let tasks = json!([{"id": 1, "title": "A"}, {"id": 2, "title": "B", "dependencies": [1]}]);
    let file = json!({"master": {"tasks": tasks}, "none": {"tasks": []}, "web": {"tasks": tasks}});
    assert_same_in_outline(
        file,
        &["1 A", "2 B, after 1", "web/1 A, #web", "web/2 B, #web, after web/1"],
    );
}

#[test]
fn a_large_board_gives_what_a_small_one_does() {
    let board = json!({
        "actions": [{"type": "commentCard", "data": {"card": {"id": "c"}, "text": "Hello"}}],
        "cards": [{"id": "c", "name": "A", "idList": "l"}],
        "lists": [{"id": "l", "name": "Done"}],
        "checklists": [{"idCard": "c", "checkItems": [{"name": "Step"}]}],
    });
    assert_same_in_outline(board, &["c A, done"]);
}

#[test]
fn a_fault_far_into_a_file_is_named_by_its_line() {
    let long = "x".repeat(100_000);
    let rows = format!("a,\"{long}\n\"\n").repeat(50);
    assert_refused(format!("Title,Notes\n{rows}a,b,c\n"), "Line 102 has 3 cells");
    assert_refused(format!("Title,Notes\n{rows}\"a,b\n"), "opens on line 102 is never closed");
    let lines = format!("{{\"title\":\"a\",\"body\":\"{long}\"}},\n").repeat(50);
    assert_refused(format!("[{lines} {{\"title\":}}]"), "at line 51 column 11");
    assert_refused(format!("[{lines}"), "cut short");
}

#[test]
fn one_item_has_a_limit_of_its_own() {
    let long = "x".repeat(MAX_RECORD + 1);
    for file in [
        format!("Title,Notes\na,{long}\n"),
        format!(r#"[{{"title":"a","labels":["{long}"]}}]"#),
        format!(r#"{{"tasks":[{{"title":"a","subtasks":["{long}"]}}]}}"#),
        format!(r#"[{{"title":"a","labels":[{}0]}}]"#, "0,".repeat(3_000_000)),
        format!("---\nid: task-1\ntitle: a\n---\n{long}"),
    ] {
        assert_refused(file, "larger than 8 MB, or has too many values");
    }
}

#[test]
fn what_would_grow_too_far_is_refused_before_it_is_parsed() {
    for file in [
        "- [ ] a\n".repeat(500_000),
        format!("tasks:\n- title: a\n  labels: [{}0]\n", "0,".repeat(2_000_000)),
        format!("Title,Labels\na,\"{}\"\n", "0,".repeat(3_000_000)),
    ] {
        assert_refused(file, "at most 416 MB in memory");
    }
}

#[test]
fn a_letter_that_spans_two_pieces_of_a_converted_file_stays_whole() {
    for start in ["", "a"] {
        let body = format!("{start}{}{}", "a".repeat(524_000), "😀".repeat(300));
        let text = format!("\u{feff}Title,Notes\r\nA,{body}\r\n");
        let item =
            read(Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).items.remove(0);
        let rest = String::from_iter(item.comments.into_iter().map(|comment| comment.text));
        assert!(item.body + &rest == body);
    }
}
