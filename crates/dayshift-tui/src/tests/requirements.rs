//! Writing requirements, and their links.

use super::*;

fn written() -> Ui {
    let mut ui = Ui::with(&["One"]);
    ui.keys("4 n").paste("Charged once").keys("Tab Tab").paste("First\n[x] Second\nThird");
    ui.keys("Enter").shows("Added FR-001").is_on("FR-001");
    ui
}

fn criteria(ui: &Ui) -> Vec<String> {
    let saved = ui.call("requirement_get", json!({"id": "FR-001"}));
    let line = |it: &Value| format!("{} {}", it["text"].as_str().unwrap(), it["met"] == true);
    saved["acceptance_criteria"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn criteria_keep_their_places_through_the_editor() {
    let mut ui = written();
    assert_eq!(criteria(&ui), ["First false", "Second true", "Third false"]);
    ui.keys("e").editor(false, |file| {
        file.replace("[ ] First", "[x] Reworded")
            .replace("Criterion 2: [x] Second\n", "")
            .replace("Criterion 4: [ ]", "Criterion 4: New")
    });
    assert_eq!(criteria(ui.shows("Saved FR-001")), ["Reworded true", "Third false", "New false"]);
    ui.keys("e").editor(false, |file| file.replace("Kind: functional", "Kind: odd"));
    ui.shows("FR-001 was not saved").shows("Kind is functional, technical or testing");
}

#[test]
fn a_conflict_shows_theirs_and_their_other_changes_stay() {
    let mut ui = written();
    ui.keys("e")
        .call("requirement_save", json!({"id": "FR-001", "title": "Theirs", "scope": "pay"}));
    ui.editor(false, |file| file.replace("Charged once", "Mine")).shows("Their Title: Theirs");
    let saved = ui.keys("S").call("requirement_get", json!({"id": "FR-001"}));
    assert_eq!([&saved["title"], &saved["scope"]], ["Mine", "pay"]);
}

#[test]
fn one_is_linked_unlinked_deleted_and_restored() {
    let mut ui = written();
    ui.keys("+").paste("T-1").keys("Enter").shows("Linked T-1 to FR-001");
    assert_eq!(ui.todo("T-1")["requirements"], json!(["FR-001"]));
    ui.keys("-").shows("T-1  One").keys("Enter").shows("Unlinked T-1 from FR-001");
    ui.keys("D").shows("Deleted FR-001").shows("no requirements yet");
    ui.palette("list deleted req").keys("o").shows("Restored FR-001").keys("Esc").is_on("FR-001");
}
