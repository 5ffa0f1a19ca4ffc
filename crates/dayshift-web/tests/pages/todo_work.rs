//! Steps, subtasks, many TODOs at once, the board's moves, and what is deleted or moved.

use dayshift_api::Role;
use serde_json::json;

use crate::support::{Site, get};

fn site_of(count: usize) -> Site {
    let site = Site::new();
    (1..=count).for_each(|number| site.add(&format!("Task {number}"), json!({})));
    site
}

fn status(site: &Site, id: &str) -> String {
    site.api("todo_get", json!({"id": id}))["status"].as_str().unwrap().to_owned()
}

#[test]
fn a_stale_page_cannot_act_on_what_it_does_not_show() {
    let site = site_of(1);
    let page = site.get("/todos?id=T-1");
    let parking = site.get("/todos?id=T-1&form=park");
    site.api("todo_claim", json!({"agent": "ada"}));
    for (page, verb) in
        [(&page, "complete"), (&page, "cancel"), (&page, "delete"), (&parking, "park")]
    {
        site.submit(page, verb, &[]).is(409).shows(&["T-1 has changed meanwhile: claimed by ada"]);
    }
    let held = site.get("/todos?id=T-1");
    site.api("todo_comment", json!({"id": "T-1", "text": "Halfway"}));
    site.submit(&held, "release", &[]).is(200).shows(&["Released T-1"]);
}

#[test]
fn steps_are_added_and_changed_by_their_text() {
    let site = site_of(1);
    let page = site.submit(&site.get("/todos?id=T-1"), "step", &[("step", "<b>Test</b>")]);
    page.shows(&["Added 1 step to T-1", "Steps 0 of 1", "&lt;b&gt;Test", "!<b>Test</b></"]);
    site.api("todo_update", json!({"id": "T-1", "checklist": ["First", "<b>Test</b>"]}));
    for (change, text, steps) in [
        ("check", "", "1 of 2 First"),
        ("up", "", "1 of 2 <b>Test</b>"),
        ("edit", "Try", "1 of 2 Try"),
    ] {
        site.submit(&page, "step", &[("change", change), ("reworded", text)])
            .is(200)
            .shows(&[steps]);
    }
    site.submit(&page, "step", &[("change", "remove")]).is(404).shows(&["T-1 has no step"]);
}

#[test]
fn subtasks_are_added_under_the_open_todo_one_or_several_at_a_time() {
    let site = site_of(1);
    let page = site.submit(&site.get("/todos?id=T-1"), "subtask", &[("subtask", "Child")]);
    page.shows(&["Added T-2", "Subtasks 0 of 1 done T-2 Child ready", "It waits for its subtasks"]);
    let several = site.get(&site.get("/todos?id=T-2").link("Several"));
    several.shows(&["name=\"parent\" value=\"T-2\""]);
    let refused = site.submit(&several, "plan", &[("outline", "A\n B"), ("parent", "T-9")]);
    refused.shows(&["role=\"alert\"", "A\n B</textarea>"]);
    let added = site.submit(&refused, "plan", &[("outline", "A\n B"), ("parent", "T-2")]);
    added.shows(&["Added 2 TODOs: T-3 to T-4", "Subtask of T-1 Task 1 subtasks T-2 Child"]);
    site.get("/todos?parent=T-1").shows(&["Subtasks of T-1", "row-T-2", "!row-T-3"]);
}

#[test]
fn a_question_about_ticked_todos_names_them_and_acts_on_those_alone() {
    let site = site_of(3);
    site.api("todo_claim", json!({"id": "T-2", "agent": "ada"}));
    for (ask, question, verb, typed, told) in [
        ("priority", "Priority of T-1, T-2", "priority", ("priority", "low"), "Gave 2 TODOs low"),
        ("label", "Labels of T-1, T-2", "label", ("labels", "ui"), "Labelled 2 TODOs ui"),
        ("label", "Take off", "unlabel", ("labels", "ui"), "Took ui off 2 TODOs"),
        ("assign", "Assign T-1, T-2 to", "assign", ("assignee", "bo"), "Assigned 2 TODOs to bo"),
        ("parent", "Put T-1, T-2 under", "parent", ("parent", "T-3"), "Put 2 TODOs under T-3"),
        ("move", "Move T-1, T-2 to", "move-todo", ("to", "blog"), "Moved 1 of 2 TODOs to blog"),
        ("cancel", "ada will lose T-2", "cancel", ("", ""), "Cancelled 1 of 2 TODOs"),
    ] {
        let asked = site.get(&format!("/todos?tick=T-1&tick=T-2&ask={ask}"));
        asked.shows(&[question, "checked disabled"]);
        let done = site.submit(&asked, verb, &[("do", verb), typed]);
        done.is(200).shows(&[told, "value=\"undo-todo\"", "!id=\"question\""]);
    }
    assert_eq!(status(&site, "T-3"), "open");
    site.with_role(Role::Viewer).get("/todos?tick=T-3&ask=move").shows(&["!name=\"tick\""]);
}

#[test]
fn deleted_todos_are_listed_and_restored_and_the_deletion_undone_from_history() {
    let site = site_of(3);
    site.get("/todos?only=deleted").shows(&["Nothing is deleted"]);
    let ticks = [("do", "delete"), ("tick", "T-1"), ("tick", "T-2")];
    site.submit(&site.get("/todos"), "delete", &ticks).shows(&["Deleted 2 TODOs"]);
    site.api("todo_move", json!({"id": "T-3", "to": "blog"}));
    let list = site.get("/todos?only=deleted");
    list.shows(&["Restore T-1", "moved to blog", "!Restore T-3"]);
    let gone = site.get("/todos?id=T-1");
    gone.is(200).shows(&["Task 1 deleted", "!value=\"complete\"", "!<textarea", "!row-T-1"]);
    site.submit(&gone, "restore", &[]).shows(&["Restored T-1"]);
    site.submit(&site.get("/todos?id=T-2"), "undo-todo", &[]).shows(&["Undid the change to T-2"]);
    assert_eq!([status(&site, "T-1"), status(&site, "T-2")], ["open"; 2]);
}

#[test]
fn a_link_to_a_moved_todo_opens_it_where_it_is() {
    let site = site_of(2);
    let moved = site.submit(&site.get("/todos?id=T-2&form=move"), "move-todo", &[("to", "blog")]);
    moved.shows(&["Moved T-2 to blog, where it is T-1"]);
    for path in ["/todos", "/triage"] {
        let followed = site.get(&format!("{path}?id=T-2"));
        assert_eq!(followed.is(303).header("location"), "/todos?workspace=blog&id=T-1");
    }
    let mut refresh = get("/todos?workspace=shop&id=T-2");
    refresh.headers_mut().insert("x-dayshift-script", "1".parse().unwrap());
    site.send(refresh).is(200).shows(&["data-moved", "T-1 in blog"]);
    site.with_role(Role::Member).get("/todos?id=T-2").is(200).shows(&["Moved to", "!Restore"]);
    site.submit(&moved, "undo-todo", &[]).shows(&["back, as T-3"]);
}

#[test]
fn a_todo_is_parked_asked_about_and_moved_on_the_board() {
    let site = site_of(2);
    let parked = site.submit(&site.get("/todos?id=T-1&form=park"), "park", &[("reason", "Later")]);
    parked.shows(&["Parked T-1", "Later"]);
    let asking = site.get("/todos?id=T-2&form=ask");
    site.submit(&asking, "ask", &[("options", "Kept")]).is(400).shows(&["Kept</textarea>"]);
    site.submit(&asking, "ask", &[("question", "Which?")]).shows(&["needs an answer", "Which?"]);
    let board = site.get("/todos/board");
    board.shows(&["value=\"unpark T-1\"", "!value=\"unpark T-2\"", "!data-to=\"claimed\""]);
    site.submit(&board, "move-card", &[("card", "unpark T-1")]).shows(&["Resumed T-1", "Ready 1"]);
    site.submit(&board, "move-card", &[("card", "complete T-1")]).is(409);
    site.submit(&board, "move-card", &[("card", "move-card T-1")]).is(400);
    site.with_role(Role::Viewer).get("/todos/board").shows(&["!name=\"card\""]);
}

#[test]
fn every_comment_and_event_can_be_reached() {
    let site = site_of(1);
    for number in 1..=52 {
        site.api("todo_comment", json!({"id": "T-1", "text": format!("Note {number}.")}));
    }
    let page = site.get("/todos?id=T-1");
    page.shows(&["!Note 2.", "!todo_comments", "!todo_history"]);
    let comments = site.get(&page.link("2 earlier comments"));
    site.get(&comments.link("Older")).shows(&["Note 1.", "Note 2.", "!Note 3.", "!Older"]);
    let history = site.get(&page.link("33 earlier events"));
    site.get(&history.link("Older")).shows(&["added it", "Back to the newest"]);
    site.get("/todos?id=T-1&form=history&before=odd").shows(&["role=\"alert\""]);
}

#[test]
fn a_search_and_the_graph_show_what_was_asked_for() {
    let site = site_of(2);
    site.api("todo_complete", json!({"id": "T-2"}));
    site.get("/todos?q=T-1").shows(&["row-T-1"]);
    site.get("/todos?q=zzzz&id=T-1").shows(&["No TODO matches", "!row-T-1"]);
    let some = site.get("/todos?q=task");
    site.get(&some.shows(&["Also found in 1 finished TODO"]).link("Show Done")).shows(&["row-T-2"]);
    site.api("todo_complete", json!({"id": "T-1"}));
    site.get("/todos?q=task").shows(&["Only finished TODOs match", "!Clear the filters"]);
    site.get("/todos/graph?around=T-2").shows(&["node-T-2", "data-reveal"]);
}
