//! Statuses and lists whose names are more than one known word.

use super::*;

/// What becomes of the one item in a file.
fn outcome(file: String) -> String {
    let item = read(file).items.remove(0);
    match (item.parked, item.in_review) {
        (Some(_), _) => "parked".to_owned(),
        (None, true) => "in review".to_owned(),
        (None, false) => item.status.to_string(),
    }
}

#[test]
fn a_status_or_list_with_a_remark_means_what_it_says() {
    for (expected, names) in [
        ("parked", "Blocked by vendor|Waiting for customer|On Hold - legal|Icebox / Ideas"),
        ("parked", "waiting_on_client|Blocked by dev"),
        ("in review", "QA - Develop/QA|Code Review (max 3)|Ready for Test|Waiting for review"),
        ("done", "Completed (late)|Sprint 3 - Done|Deployed|Done: 3 March"),
        ("cancelled", "Closed - Won't fix|Closed (not planned)|Superseded|Out of scope"),
        ("open", "Waiting for support|Awaiting implementation|Not blocked|Book review"),
        ("open", "Dev - Done|Done (partly)|Done - needs docs|Complete the docs|Done (80%)"),
    ] {
        for name in names.split('|') {
            assert_eq!(outcome(format!("Title,Status\nA,{name}\n")), expected, "{name}");
            assert_eq!(outcome(format!("Card Name,List Name\nA,{name}\n")), expected, "{name}");
        }
    }
}

#[test]
fn jiras_category_outranks_a_status_with_a_remark() {
    let file = "Summary,Issue key,Status,Status Category\nA,P-1,Done (late),In Progress\n";
    assert_eq!(outcome(file.to_owned()), "open");
}
