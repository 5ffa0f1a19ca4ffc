use dayshift_api::Role;
use serde_json::json;

use crate::support::Site;

fn with_one() -> Site {
    let site = Site::new();
    let form = site.get(&site.get("/requirements").link("New requirement"));
    let typed = [
        ("id", "FR-1"),
        ("title", "Sign in"),
        ("body", "By **email**"),
        ("criterion.0.text", "It works"),
        ("criterion.3.text", "It is quick"),
        ("criterion.3.met", "on"),
    ];
    let added = site.submit(&form, "create-requirement", &typed);
    added.shows(&["Added FR-1", "<strong>email</strong>", "not met It works", "met It is quick"]);
    let again = site.submit(&site.get("/requirements?form=new"), "create-requirement", &typed);
    again.is(400).shows(&["FR-1 exists already", ">It is quick<", "value=\"Sign in\""]);
    site
}

#[test]
fn an_edit_sends_only_what_changed_and_shows_a_conflict() {
    let site = with_one();
    let form = site.get(&site.get("/requirements?id=FR-1").link("Edit"));
    site.api(
        "requirement_save",
        json!({"id": "FR-1", "title": "Theirs", "criterion": 1, "evidence": "t.rs"}),
    );
    let typed = |title, evidence| {
        [
            ("title", title),
            ("body", "By phone"),
            ("criterion.0.text", "It works"),
            ("criterion.0.evidence", evidence),
        ]
    };
    let refused = site.submit(&form, "save-requirement", &typed("Mine", ""));
    refused.is(409).shows(&["Theirs Theirs", "value=\"Mine\"", ">t.rs<", "Save mine"]);
    let saved = site.submit(&refused, "save-requirement", &typed("Mine", "t.rs"));
    saved.is(200).shows(&["Saved FR-1", "By phone", "It works t.rs", "!It is quick"]);
}

#[test]
fn links_are_made_and_removed_and_the_matrix_is_filtered_by_gap() {
    let site = with_one();
    site.add("Build the form", json!({}));
    let page = site.get("/requirements?id=FR-1");
    site.submit(&page, "link", &[("links", "T-9")]).is(404).shows(&["value=\"T-9\""]);
    site.get("/requirements/matrix?gap=open_work").shows(&["No requirement matches"]);
    let page = site.submit(&page, "link", &[("links", "T-1")]);
    page.shows(&["T-1 Build the form ready", "0 of 1 TODOs done"]);
    site.get("/requirements/matrix?gap=open_work").shows(&["Sign in"]);
    let unlinked = site.submit(&page, "unlink", &[]);
    unlinked.shows(&["Unlinked T-1 from FR-1", "!Build the form"]);
    site.with_role(Role::Viewer)
        .get("/requirements?id=FR-1&form=edit")
        .shows(&["!method=\"post\""]);
}

#[test]
fn a_deleted_one_is_listed_apart_and_restored() {
    let site = with_one();
    let deleted = site.submit(&site.get("/requirements?id=FR-1"), "delete-requirement", &[]);
    deleted.shows(&["Deleted FR-1", "Functional deleted", "Undo", "!holds", "!Edit E"]);
    let listed = site.get("/requirements?deleted=on&id=FR-1");
    listed.shows(&["FR-1 Sign in functional deleted"]);
    site.submit(&listed, "restore-requirement", &[])
        .shows(&["Restored FR-1", "No requirement is deleted"]);
}
