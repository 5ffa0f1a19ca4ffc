//! The command palette, and the actions that only it offers.

use super::*;

impl Ui {
    /// Chooses what the palette lists first for `text`.
    pub(super) fn palette(&mut self, text: &str) -> &mut Self {
        self.keys(":").paste(text).keys("Enter")
    }
}

#[test]
fn it_lists_what_applies_and_finds_any_item() {
    let mut ui = Ui::full();
    ui.keys(":").shows("Commands for T-2").shows("Complete").hides("Reopen").keys("Esc");
    ui.palette("T-5").is_on("T-5").shows("Remove the coupon service");
    ui.palette("charged").is_on("FR-PAY-1").palette("R-4").is_on("R-4");
    ui.keys("Ctrl+K").paste("zzzz").shows("Nothing matches").keys("Enter Esc");
    ui.palette("go crew").shows("Landing queue");
    ui.keys(":").paste("report a").click("Report a bug").shows("Severity");
}

#[test]
fn enter_waits_for_what_the_whole_text_finds() {
    let mut ui = Ui::with(&["One"]);
    ui.add_many(11);
    ui.keys(": T - 1").shows("T-1  One").hold().keys("2 Enter").hides("T-1  One").release();
    ui.is_on("T-12");
}

#[test]
fn it_does_not_act_on_a_row_that_took_the_place_of_the_chosen_one() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.keys(":").paste("complete").call("todo_delete", json!({"id": "T-1"}));
    ui.changed();
    ui.keys("Enter").shows("nothing was done");
    assert_eq!(ui.todo("T-2")["status"], "open");
}

#[test]
fn a_viewer_finds_no_change_in_it() {
    let mut ui = Ui::full().into_viewer();
    for action in ["complete", "report a", "add a", "write a", "labels"] {
        ui.keys(":").paste(action).keys("Enter");
        assert!(!ui.app.is_modal() || ui.screen().contains("Nothing matches"), "{action}");
        ui.keys("Esc 2");
    }
    assert_eq!(ui.todo("T-2")["status"], "open");
}

#[test]
fn dates_and_paths_are_set_without_undoing_anyone() {
    let mut ui = Ui::with(&["One"]);
    ui.palette("start date").keys("Tab").paste("whenever").keys("Tab").paste("src/**, a.md");
    ui.keys("Enter").shows("Dates and paths of T-1").keys("Ctrl+U").paste("2026-04-01");
    ui.call("todo_update", json!({"id": "T-1", "title": "Theirs"}));
    let todo = ui.keys("Enter").shows("Saved T-1").todo("T-1");
    assert!(todo["not_before"].as_str().unwrap().starts_with("2026-04-01"));
    assert_eq!([&todo["title"], &todo["paths"]], [&json!("Theirs"), &json!(["src/**", "a.md"])]);

    ui.palette("start date").paste("2026-05-01");
    ui.call("todo_update", json!({"id": "T-1", "due": "2026-06-01"}));
    ui.keys("Enter").shows("Their Due: 2026-06-01").keys("S").shows("Saved T-1");
}

#[test]
fn a_question_is_asked_and_old_comments_are_read() {
    let mut ui = Ui::with(&["One"]);
    ui.palette("ask").paste("Which?").keys("Tab").paste("Red\nBlue").keys("Enter");
    ui.shows("Asked a question about T-1").keys("0").shows("Blue").keys("2");
    for n in 0..60 {
        ui.call("todo_comment", json!({"id": "T-1", "text": format!("Note {n}.")}));
    }
    ui.changed();
    ui.palette("comments").shows("Note 59.").shows("PgDn read on");
    ui.keys(&"PageDown ".repeat(12)).shows("Note 0.").hides("PgDn");
}
