//! Acting on TODOs.

use super::*;

#[test]
fn commands_act_on_the_selection_and_can_be_undone() {
    let mut ui = Ui::with(&["One", "Two", "Three"]);
    for (keys, message, field, value) in [
        ("j c", "Completed T-2", "status", "done"),
        ("u", "Undid the change to T-2", "status", "open"),
        ("x", "Cancelled T-2", "status", "cancelled"),
        ("o", "Reopened T-2", "status", "open"),
        ("p z j k j Enter", "T-2 is now low", "priority", "low"),
        ("p h", "T-2 is now high", "priority", "high"),
        ("p Esc u", "Undid the change to T-2", "priority", "low"),
        ("p h", "T-2 is now high", "priority", "high"),
    ] {
        ui.keys(keys).shows(message).is_on("T-2");
        assert_eq!(ui.todo("T-2")[field], value, "{keys}");
    }
    ui.keys("D").shows("Deleted T-2").is_on("T-1").hides("Two").keys("u").shows("Two");
    ui.keys("m Enter m").paste("Looks **good**").keys("Enter").shows("Commented on T-1");
    assert_eq!(ui.todo("T-1")["comments"][0]["text"], "Looks **good**");
}

#[test]
fn releasing_asks_first_and_works_from_the_overview() {
    let mut ui = Ui::full();
    ui.keys("1 r").shows("away from backend?").keys("n");
    assert_eq!(ui.todo("T-1")["status"], "claimed");
    ui.keys("r").click("y  Release").shows("Released T-1");
    assert_eq!(ui.todo("T-1")["status"], "open");
}

#[test]
fn cancelling_asks_first_if_an_agent_holds_it() {
    let mut ui = Ui::full();
    ui.keys("1 x").shows("backend is working on it").keys("n");
    assert_eq!(ui.todo("T-1")["status"], "claimed");
    ui.keys("x y").shows("Cancelled T-1");
}

#[test]
fn the_form_reads_the_due_phrase_and_keeps_what_was_refused() {
    let mut ui = Ui::with(&["Old"]);
    ui.keys("n Enter")
        .shows("A TODO needs a title")
        .paste("New\r\n")
        .keys("Tab")
        .paste("tomorrow 5pm");
    ui.shows("Thursday 5 March 2026 17:00")
        .keys("Tab Right Left Space z h")
        .paste("no")
        .click("Depends on");
    ui.paste("T-9").keys("Up Enter").shows("Title       New").keys("Ctrl+U").click(" low ");
    ui.hold().keys("Enter Enter x").paste("x").shows("Sending…").release();
    ui.shows("Added T-2").is_on("T-2");
    let todo = ui.todo("T-2");
    assert_eq!([&todo["title"], &todo["priority"]], ["New", "low"]);
    assert!(todo["due"].as_str().unwrap().starts_with("2026-03-05T17:00"));
    ui.keys("n").hold().keys("Enter Esc").shows("Saving…").release();
    ui.shows("A TODO needs a title");
}

#[test]
fn search_filters_and_show_done() {
    let mut ui = Ui::full();
    ui.hides("coupon").keys("j s").shows("coupon").is_on("T-1").keys("G s").hides("coupon");
    ui.keys("/")
        .paste("release")
        .is_on("T-4")
        .hides("Retry")
        .keys("Down Up Enter")
        .shows("/release");
    ui.keys("/ z z").shows("No TODO matches").keys("Esc").shows("Retry");
    ui.keys("f c Tab h Tab")
        .paste("database")
        .keys("Tab")
        .paste("backend")
        .keys("Enter")
        .is_on("T-1");
    ui.shows("claimed · high · label database · agent backend").keys("f").shows("[claimed]");
    ui.keys("Esc Esc").shows("Retry");
    ui.keys("4 f Left Enter").is_on("TEST-PAY-1").keys("Esc /").paste("card").is_on("FR-PAY-1");
    let mut ui = Ui::with(&["Only"]);
    ui.keys("c s s").shows("Everything is done").shows("Press s");
}

#[test]
fn a_live_update_keeps_the_selection_and_half_typed_text() {
    let mut ui = Ui::with(&["One", "Two", "Three"]);
    ui.keys("j n h a l f Left");
    ui.call("todo_create", json!({"title": "Urgent", "priority": "critical"}));
    ui.changed();
    ui.is_on("T-2").keys("-").shows("hal-f").keys("Esc y").shows("Urgent").shows("3 of 4");
    ui.call("todo_complete", json!({"id": "T-2"}));
    ui.changed();
    assert_eq!(ui.is_on("T-2").shows("listed only while selected").app.row(), Some(2));
    ui.keys("j").is_on("T-3").shows("3 of 3");
    ui.call("todo_delete", json!({"id": "T-3"}));
    ui.changed();
    ui.is_on("T-1").shows("T-3");
}

#[test]
fn steps_are_ticked_in_the_detail() {
    let mut ui = Ui::full();
    ui.keys("Enter Shift+Tab Space")
        .shows("[x] Test it")
        .click("Add the key")
        .shows("[ ] Add the key");
}
