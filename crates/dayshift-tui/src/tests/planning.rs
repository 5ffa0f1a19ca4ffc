//! Steps, subtasks, many TODOs at once, and taking changes back later.

use super::*;

fn steps(ui: &Ui) -> Vec<String> {
    let step = |it: &Value| {
        format!("{}{}", it["text"].as_str().unwrap(), if it["done"] == true { "!" } else { "" })
    };
    ui.todo("T-1")["checklist"].as_array().unwrap().iter().map(step).collect()
}

#[test]
fn steps_are_added_reworded_moved_and_removed() {
    let mut ui = Ui::with(&["One"]);
    ui.keys("a").paste("a\nb\nc").keys("Enter").shows("Added 3 steps to T-1");
    ui.keys("Enter Tab").shows("E reword").keys("J J Space");
    assert_eq!(steps(&ui), ["b", "c", "a!"]);
    ui.keys("K X X");
    assert_eq!(steps(&ui), ["b", "c"]);
    ui.keys("Tab E x Enter").shows("Reworded a step of T-1");
    assert_eq!(steps(&ui), ["bx", "c"]);
}

#[test]
fn the_chosen_step_stays_chosen_when_another_is_put_before_it() {
    let mut ui = Ui::with(&["One"]);
    ui.keys("a").paste("a\nb").keys("Enter Enter Tab");
    ui.call("todo_update", json!({"id": "T-1", "checklist": ["new", "a", "b"]}));
    ui.changed();
    ui.keys("Space");
    assert_eq!(steps(&ui), ["new", "a!", "b"]);
}

#[test]
fn a_plan_shows_as_a_tree_with_progress() {
    let mut ui = Ui::with(&[]);
    ui.keys("N").paste("Orders\n  Table\n    Index\n  Page").keys("Enter").is_on("T-1");
    ui.call("todo_complete", json!({"id": "T-4"}));
    ui.changed();
    ui.keys("Enter").shows("█████░░░░░ 1 of 2 done").shows("T-2 Table · subtasks · 0 of 1 done");
    ui.shows("│ T-3 Index").keys("Tab Tab Enter").is_on("T-3").shows("Subtask of   T-1 Orders");
    ui.palette("add a subtask").paste("Deep").keys("Enter");
    assert_eq!(ui.todo("T-5")["parent"], "T-3");
    ui.palette("T-1").palette("list its subtasks").shows("under T-1").shows("Page");
}

#[test]
fn steps_typed_in_the_form_outlast_the_editor() {
    let mut ui = Ui::with(&[]);
    ui.keys("n x Up Up").paste("a\nb").keys("Ctrl+O").editor(false, |file| file + "More");
    assert_eq!(steps(&ui), ["a", "b"]);
}

#[test]
fn an_action_takes_the_ticked_todos_that_its_question_named() {
    let mut ui = Ui::with(&["One", "Two", "Three", "Four"]);
    ui.keys("Space j v").shows("3 TODOs ticked").call("todo_complete", json!({"id": "T-2"}));
    ui.changed();
    ui.shows("2 TODOs ticked").keys("x").shows("Cancel 2 TODOs").shows("T-3 Three");
    ui.call("todo_update", json!({"id": "T-3", "title": "Changed"}));
    ui.changed();
    ui.keys("y").shows("Cancelled 1 of 2 TODOs; 1 was refused").hides("[x]");
    let statuses = ["T-1", "T-2", "T-3", "T-4"].map(|id| ui.todo(id)["status"].clone());
    assert_eq!(statuses, ["cancelled", "done", "open", "open"]);
    ui.keys("g Space Space").palette("add labels").paste("api").keys("Enter");
    assert_eq!(ui.shows("Labelled 2 TODOs api").todo("T-4")["labels"], json!(["api"]));
}

#[test]
fn in_a_detail_keys_act_on_what_is_read_and_not_on_the_ticks() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.keys("Space Enter c").shows("Completed T-2").keys("Esc").shows("1 TODO ticked");
    assert_eq!(ui.todo("T-1")["status"], "open");
}

#[test]
fn a_todo_is_parked_resumed_and_moved() {
    let mut ui = Ui::full();
    ui.keys("j P").shows("backend is working on it").paste("Not now").keys("Enter");
    assert_eq!(ui.shows("Parked T-1").todo("T-1")["parked"], "Not now");
    ui.keys("R").shows("Resumed T-1").keys("M Enter").shows("Choose a workspace first");
    ui.paste("garden").keys("Enter").shows("Moved T-1 to garden, where it is T-2");
}

#[test]
fn a_deletion_and_an_earlier_change_are_taken_back_later() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.keys("p h m x Enter D j c").palette("list deleted TODOs").is_on("T-1");
    ui.keys("o").shows("Restored T-1").keys("U").paste("priority").shows("medium → high");
    ui.keys("Enter y").shows("Undid the change to T-1");
    assert_eq!(ui.todo("T-1")["priority"], "medium");
}

#[test]
fn a_double_click_does_not_reach_the_key_that_takes_its_place() {
    let mut ui = Ui::with(&["One"]);
    // The offer to undo moves "e edit" to where "c complete" was.
    ui.effect();
    assert!(ui.click("c complete").click("e edit").effect().is_none());
    ui.advance(1);
    assert!(matches!(ui.click("e edit").effect(), Some(Effect::Edit(_))));
}

#[test]
fn a_form_whose_answer_was_lost_is_sent_again_and_acts_once() {
    let mut ui = Ui::with(&["One"]);
    for (keys, operation) in [
        ("m", "todo_comment"),
        ("a", "todo_step"),
        ("N", "todo_plan"),
        ("n", "todo_create"),
        ("B", "triage_report"),
        ("4 n", "requirement_save"),
    ] {
        ui.keys(keys).paste("Words");
        *ui.client.loses_answer_to.lock().unwrap() = Some(operation);
        ui.keys("Enter").shows("The answer was lost").keys("Enter").hides("The answer was lost");
    }
    let todo = ui.todo("T-1");
    let counts = [
        todo["comments"].as_array().unwrap().len().into(),
        todo["checklist"].as_array().unwrap().len().into(),
        ui.call("todo_list", json!({}))["total"].clone(),
        ui.call("triage_list", json!({"section": "reports"}))["total"].clone(),
        ui.call("requirement_list", json!({}))["total"].clone(),
    ];
    assert_eq!(counts, [1, 1, 3, 1, 1]);
}

#[test]
fn a_refusal_is_in_view_in_a_low_window() {
    let mut ui = Ui::with(&[]);
    ui.size = (50, 10);
    ui.keys("n Up Enter").shows("A TODO needs a title").shows("What is to be done?");
}
