//! Input that comes before the next frame, or before an answer.

use super::*;

#[test]
fn the_mouse_does_not_act_on_the_tab_that_was_just_left() {
    let mut ui = Ui::with(&["One"]);
    let screen = ui.keys("3").screen();
    let row = screen.lines().position(|line| line.contains("Open TODOs from triage")).unwrap();
    ui.app.press("1");
    ui.app.handle(Event::Mouse(MouseEvent {
        kind: MouseEventKind::ScrollDown,
        column: 10,
        row: row as u16,
        modifiers: KeyModifiers::NONE,
    }));
    ui.run_until_idle();
    assert_eq!(ui.app.pane(), 0);
}

#[test]
fn undo_does_not_reach_past_a_change_that_is_on_its_way() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.keys("c j").is_on("T-2").hold().keys("x u").shows("still being saved").release();
    assert_eq!(ui.todo("T-1")["status"], "done");
    ui.keys("u").shows("Undid the change to T-2");
}

#[test]
fn a_title_typed_before_the_workspace_has_loaded_stays_a_title() {
    let mut ui = Ui::with(&["One"]);
    ui.hold().app.navigator.switch("blog");
    ui.run_until_idle();
    ui.keys("n c x").shows("New TODO").release();
    ui.keys("Enter").shows("Added T-1");
}
