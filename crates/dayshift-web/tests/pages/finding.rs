//! What the command palette and the picker find.

use serde_json::json;

use crate::support::Site;

#[test]
fn an_id_or_some_words_find_a_todo_a_group_or_a_requirement() {
    let site = Site::new();
    site.add("Pack the parcel", json!({}));
    site.add("Sweep", json!({}));
    site.api("todo_complete", json!({"id": "T-1"}));
    site.api("triage_report", json!({"title": "The parcel is lost"}));
    site.api("requirement_save", json!({"id": "FR-1", "title": "Track each parcel"}));
    for (text, title, target) in [
        ("t-2", "Sweep", "/todos?workspace=shop&id=T-2"),
        ("G-1", "The parcel is lost", "/triage?workspace=shop&id=G-1"),
        ("r-1", "The parcel is lost", "/triage?workspace=shop&id=R-1"),
        ("FR-1", "Track each parcel", "/requirements?workspace=shop&id=FR-1"),
        ("parcel", "Pack the parcel", "/todos?workspace=shop&id=T-1"),
        ("parc", "Pack the parcel", "/todos?workspace=shop&id=T-1"),
        ("parc", "The parcel is lost", "/triage?workspace=shop&id=G-1"),
        ("parc", "Track each parcel", "/requirements?workspace=shop&id=FR-1"),
    ] {
        assert_eq!(site.get(&format!("/find?q={text}")).is(200).link(title), target, "{text}");
    }
    for text in ["T-99", "G-99", "zzzz", "%22", "-"] {
        site.get(&format!("/find?q={text}")).is(200).shows(&["Nothing matches"]);
    }
}

#[test]
fn the_picker_keeps_the_starting_workspace_while_that_is_empty() {
    let site = Site::new();
    site.add("Write", json!({"workspace": "blog"}));
    assert_eq!(site.get("/workspaces?workspace=blog").link(">shop<"), "/overview?workspace=shop");
}
