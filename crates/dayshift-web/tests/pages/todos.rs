use dayshift_api::{Client, Code, Role};
use serde_json::json;

use crate::support::{Site, form};

/// T-1 is ready, T-2 and T-3 are blocked, T-4 is claimed and T-5 is done.
fn queue() -> Site {
    let site = Site::new();
    site.add(
        "Design",
        json!({"priority": "high", "labels": ["ui"], "checklist": ["Sketch"], "due": "2026-03-01"}),
    );
    site.add("Build it, with a title too long for any card", json!({"depends_on": ["T-1"]}));
    site.add("Ship", json!({"depends_on": ["T-1", "T-2"]}));
    site.add("Review", json!({}));
    site.api("todo_claim", json!({"id": "T-4", "agent": "bot"}));
    site.add("Plan", json!({}));
    site.api("todo_complete", json!({"id": "T-5", "summary": "It is **planned**"}));
    site
}

#[test]
fn the_list_starts_with_what_is_open_and_its_filters_are_its_address() {
    let site = queue();
    for (query, expected) in [
        ("", "1 2 3 4"),
        ("done=on", "1 2 3 4 5"),
        ("q=ship", "3"),
        ("q=sh", "3"),
        ("only=blocked", "2 3"),
        ("only=overdue", "1"),
        ("priority=high", "1"),
        ("label=ui", "1"),
        ("agent=bot", "4"),
        ("agent=bot&id=T-5", "4 5"),
        ("only=odd&priority=odd&rows=odd", "1 2 3 4"),
    ] {
        let page = site.get(&format!("/todos?{query}")).0.into_body();
        let mut rows = Vec::from_iter(page.split("id=\"row-T-").skip(1).map(|it| &it[..1]));
        rows.sort_unstable();
        assert_eq!(rows.join(" "), expected, "{query}");
    }
    site.get("/todos").shows(&["name=\"done\">"]);
    site.get("/todos?id=T-9").is(200).shows(&["Design", "role=\"alert\""]);
}

#[test]
fn a_long_list_grows_and_then_turns_the_page() {
    let site = Site::new();
    for _ in 0..302 {
        site.add("Many", json!({}));
    }
    let first = site.get("/todos");
    site.get(&first.shows(&["50 of 302"]).link("Show more")).shows(&["100 of 302"]);
    let last = site.get(&site.get("/todos?rows=300").link("Next page"));
    assert_eq!(last.shows(&["2 of 302", "!Next page"]).link("the top"), "/todos?workspace=shop");
    site.get("/todos/board").shows(&["All 302 in the list"]);
}

#[test]
fn the_board_and_the_graph_lead_to_the_detail() {
    let site = queue();
    let board = site.get("/todos/board");
    board.shows(&["Waiting 2 T-2", "Ready 1 T-1", "Claimed 1 T-4 Review bot", "Done 1 T-5"]);
    site.get("/todos/board?q=pl").shows(&["Ready 0", "Done 1"]);
    site.get(&board.link("Plan")).shows(&["Done 1", "What was done It is planned"]);
    let graph = site.get(&site.get("/todos?id=T-2").link("around="));
    graph.shows(&["Ship, blocked, depends on T-1, T-2", "too long…", "!There are more"]);
    assert_eq!(graph.0.body().matches("marker-end").count(), 3);
    site.get("/todos/graph?around=T-3&id=T-3").shows(&["Around T-3", "Depends on T-1 Design"]);
    for _ in 0..60 {
        site.add("Waits", json!({"depends_on": ["T-1"]}));
    }
    site.get("/todos/graph?around=T-1").shows(&["There are more"]);
}

#[test]
fn each_button_does_what_it_says_and_undo_takes_it_back() {
    let site = queue();
    let status = |id| site.api("todo_get", json!({"id": id}))["status"].clone();
    for (action, told) in [
        ("complete", "Completed T-1, which unblocked 1 TODO"),
        ("cancel", "Cancelled T-1"),
        ("delete", "Deleted T-1"),
    ] {
        let done = site.submit(&site.get("/todos?id=T-1"), action, &[]);
        site.submit(done.is(200).shows(&[told, "Undo", "!role=\"alert\""]), "undo-todo", &[])
            .is(200);
        assert_eq!(status("T-1"), "open");
    }
    site.submit(&site.get("/todos?id=T-4"), "release", &[]).shows(&["Released T-4", "data-brief"]);
    let page = site.submit(&site.get("/todos?id=T-1"), "priority", &[("priority", "low")]);
    let page = site.submit(page.shows(&["T-1 is now low"]), "step", &[("change", "check")]);
    let page =
        site.submit(page.shows(&["aria-checked=\"true\""]), "step", &[("change", "uncheck")]);
    let page =
        site.submit(page.shows(&["aria-checked=\"false\""]), "comment", &[("text", "So *far*")]);
    page.shows(&["<em>far</em>"]);
    for fields in [
        [("do", "comment"), ("text", " ")],
        [("do", "priority"), ("priority", "odd")],
        [("do", "step"), ("change", "odd")],
        [("do", "undo-todo"), ("event", "odd")],
        [("do", "dance"), ("item", "T-1")],
    ] {
        site.post("/todos?id=T-1", &fields).is(400).shows(&["toast bad"]);
    }
}

#[test]
fn with_no_script_a_form_redirects_unless_there_is_more_to_show() {
    let site = queue();
    let fields = [("do", "create"), ("title", "New"), ("once", "5a3e")];
    for _ in 0..2 {
        let sent = site.send(form("/todos?workspace=shop&form=new", &fields));
        assert_eq!(sent.is(303).header("location"), "/todos?workspace=shop&id=T-6");
    }
    let undoable = [("do", "cancel"), ("item", "T-6")];
    site.send(form("/todos?workspace=shop", &undoable)).is(200).shows(&["Undo"]);
    let assumed = [("do", "create"), ("title", "Late"), ("due", "2020-01-01")];
    site.send(form("/todos?workspace=shop", &assumed))
        .is(200)
        .shows(&["Added T-7", "class=\"note\""]);
}

#[test]
fn a_form_loads_its_page_once_and_not_at_all_for_a_redirect() {
    let site = Site::new();
    site.add("Pack", json!({}));
    let calls = || std::mem::take(&mut *site.calls.lock().unwrap()).join(" ");
    let fields = [("do", "comment"), ("item", "T-1"), ("text", "Soon")];
    calls();
    site.post("/todos?id=T-1", &fields).is(200);
    assert_eq!(
        calls(),
        "workspace_get todo_comment workspace_get whoami events_wait inbox_count todo_list todo_inspect todo_attempts crew_status"
    );
    site.send(form("/todos?workspace=shop&id=T-1", &fields)).is(303);
    assert_eq!(calls(), "workspace_get todo_comment");
}

#[test]
fn a_change_is_reported_even_if_no_page_can_be_loaded() {
    let away = queue().breaking("whoami", Code::Unavailable);
    let page = away.post("/todos", &[("do", "complete"), ("item", "T-1")]);
    page.is(503).shows(&["Completed T-1", "It broke", "data-sent=\"done\""]);
}

#[test]
fn cancelling_a_claimed_todo_comes_with_a_warning() {
    let site = queue();
    site.get("/todos?id=T-1").shows(&["Cancel it", "!will lose it"]);
    let page = site.get("/todos?id=T-4");
    page.shows(&["is working on it, and will lose it. Cancel T-4?", "!bare bad"]);
    site.submit(&page, "cancel", &[]).is(200).shows(&["Cancelled T-4"]);
}

#[test]
fn a_bad_priority_is_refused_in_the_words_of_the_service() {
    let site = Site::new();
    let refusal = site.call("todo_create", json!({"title": "A", "priority": "soon"})).unwrap_err();
    let page = site.post("/todos", &[("do", "create"), ("title", "A"), ("priority", "soon")]);
    page.is(400).shows(&[&refusal.message]);
}

#[test]
fn a_due_phrase_is_read_and_a_refused_form_keeps_what_was_typed() {
    let site = Site::new();
    site.get("/todos/due?due=in+3+business+days").shows(&["Monday 9 March 2026", "good"]);
    let page = site.get("/todos?form=new");
    page.shows(&["No due date", "value=\"medium\" selected"]);
    let refused =
        site.submit(&page, "create", &[("title", "Kept"), ("body", "All of it"), ("due", "qqq")]);
    refused.is(400).shows(&["value=\"Kept\"", "All of it", "aria-invalid", "!class=\"toast"]);
    site.submit(&refused, "create", &[("title", "Kept")])
        .is(200)
        .shows(&["Added T-1", "!id=\"edit\""]);
}

#[test]
fn a_conflict_keeps_mine_and_shows_theirs() {
    let site = Site::new();
    site.add("Old", json!({"assignee": "ann"}));
    let page = site.get("/todos?id=T-1&form=edit");
    site.api(
        "todo_update",
        json!({"id": "T-1", "title": "Their title", "priority": "low", "clear": ["assignee"]}),
    );
    let mine = |priority| [("title", "My title"), ("assignee", "bo"), ("priority", priority)];
    site.breaking("todo_get", Code::VersionConflict)
        .submit(&page, "save", &mine("medium"))
        .shows(&["My title"]);
    let clash = site.submit(&page, "save", &mine("medium"));
    clash.is(409).shows(&[
        "value=\"My title\"",
        "Theirs Their title",
        "They cleared it",
        "value=\"low\" selected",
    ]);
    site.submit(&clash, "save", &mine("low")).is(200).shows(&["Saved T-1"]);
    let todo = site.api("todo_get", json!({"id": "T-1"}));
    assert_eq!(
        json!([todo["title"], todo["priority"], todo["assignee"]]),
        json!(["My title", "low", "bo"])
    );

    site.api("todo_delete", json!({"id": "T-1"}));
    site.submit(&page, "save", &[("title", "Too late")]).is(404).shows(&["value=\"Too late\""]);
}

#[test]
fn a_viewer_is_offered_no_change_and_can_make_none() {
    let site = queue();
    let viewer = site.with_role(Role::Viewer);
    for page in ["/todos?id=T-1", "/todos?id=T-1&form=edit", "/todos?id=T-4&form=new"] {
        viewer.get(page).is(200).shows(&[
            "History",
            "!id=\"create\"",
            "!data-key=\"e\"",
            "!value=\"complete\"",
            "!<textarea",
            "!Release",
        ]);
    }
    viewer.post("/todos", &[("do", "complete"), ("item", "T-1")]).is(403).shows(&["toast bad"]);
    Site::new().with_role(Role::Viewer).get("/todos").shows(&["no TODOs yet", "!Add a TODO"]);
}

#[test]
fn a_refused_comment_is_marked_as_a_draft_that_refreshes_keep() {
    let site = queue();
    let page = site.get("/todos?id=T-1");
    page.shows(&["!data-refused"]);
    let busy = site.breaking("todo_comment", Code::Unavailable);
    busy.submit(&page, "comment", &[("text", "Kept")]).shows(&["data-refused", "Kept</textarea>"]);
}

#[test]
fn text_that_a_browser_alters_is_no_conflict_and_no_change() {
    let site = Site::new();
    site.add("Two\nlines", json!({"body": "10%\r50%\0"}));
    site.get("/todos?id=T-1&form=edit").shows(&["name=\"title\" value=\"Two lines\""]);
    let sent = [
        ("do", "save"),
        ("item", "T-1"),
        ("base.title", "Two lines"),
        ("title", "Two lines"),
        ("base.body", "10%\r\n50%\u{fffd}"),
        ("body", "Mine"),
    ];
    site.post("/todos?id=T-1&form=edit", &sent).is(200).shows(&["Saved T-1"]);
    let todo = site.api("todo_get", json!({"id": "T-1"}));
    assert_eq!(json!([todo["title"], todo["body"]]), json!(["Two\nlines", "Mine"]));
}
