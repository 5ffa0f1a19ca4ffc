//! Deciding about reports and groups.

use super::*;

fn reports() -> Ui {
    let mut ui = Ui::with(&[]);
    for title in ["Slow search", "Broken logo", "Wrong tax"] {
        ui.call("triage_report", json!({"title": title}));
    }
    ui.keys("3");
    ui
}

fn group_of(ui: &Ui, report: &str) -> Value {
    ui.call("triage_get", json!({"id": report}))["group"].clone()
}

#[test]
fn ticked_rows_are_merged_after_a_preview_and_that_can_be_undone() {
    let mut ui = reports();
    ui.keys("Space m G v").shows("3 reports ticked").keys("m").shows("Move 2 reports into G-1");
    assert_eq!(group_of(&ui, "R-3")["id"], "G-3");
    ui.keys("y").shows("Moved 2 reports into G-1").hides("[x]");
    assert_eq!(group_of(&ui, "R-3")["id"], "G-1");
    ui.keys("g Space Space m").shows("all in G-1 already").keys("Esc u").hides("[x]");
    assert_eq!(group_of(&ui, "R-3")["id"], "G-3");
}

#[test]
fn rows_move_to_a_new_group_or_a_given_one() {
    let mut ui = reports();
    ui.keys("Space Space n").shows("New group for 2 reports").paste("Both").keys("Enter");
    ui.shows("Move 2 reports into a new group, “Both”?").keys("Enter");
    assert_eq!(group_of(&ui, "R-2")["title"], "Both");
    ui.keys("G M Enter").shows("Name the group").keys("Esc Space Tab M").shows("Into        G-4");
    ui.keys("Enter y");
    assert_eq!(group_of(&ui, "R-1")["title"], "Both");
}

#[test]
fn a_group_is_merged_into_its_lookalike() {
    let mut ui = Ui::full();
    ui.keys("3 j Enter").shows("Looks like").keys("m y").shows("Moved 1 report into G-2");
    assert_eq!(group_of(&ui, "R-3")["id"], "G-2");
    ui.app.navigator.adjust(|location| location.selected = Some("G-3".into()));
    ui.app.position.reading = true;
    ui.changed();
    ui.shows("Merged into  G-2").keys("Tab Enter").is_on("G-2");
}

#[test]
fn groups_are_run_dismissed_and_retried() {
    let mut ui = reports();
    ui.keys("x").shows("and all that is grouped with it").paste("By design").keys("Enter y");
    ui.shows("Dismissed 1 group").is_on("R-2");
    assert_eq!(group_of(&ui, "R-3")["reason"], "By design");
    ui.keys("s").shows("dismissed").shows("r retry").keys("r").shows("Ran 1 group: T-1");
    ui.keys("s Space Space r").shows("Run 2 reports?").keys("y").shows("Ran 2 groups");
    ui.call("triage_report", json!({"title": "Late mail"}));
    ui.changed();
    ui.keys("Tab x").shows("Dismiss G-4 ─").keys("Esc r").shows("Ran 1 group: T-4");
    ui.keys("R y").shows("No group is waiting");
}

#[test]
fn a_preview_that_is_no_longer_awaited_asks_nothing() {
    for keys in ["m k", "n Enter Esc", "m ?"] {
        let mut ui = reports();
        let seen = ui.keys("Space Space").hold().keys(keys).release();
        assert!(!seen.contains("Change nothing"), "{keys}");
    }
}

#[test]
fn a_bug_is_reported_found_and_its_dismissal_undone_later() {
    let mut ui = reports();
    ui.keys("B Enter").shows("A report needs a title").paste("Late mail").keys("Tab Tab c Enter");
    assert_eq!(group_of(ui.is_on("R-4"), "R-4")["severity"], "critical");
    ui.keys("x Enter y g x Enter y").hides("Late mail");
    ui.keys("/").paste("mail").keys("Enter").shows("Late mail").hides("Broken logo").keys("Esc");
    ui.keys("U").paste("mail").shows("Dismissed G-4").keys("Enter y").shows("Undone");
    assert_eq!(group_of(&ui, "R-4")["status"], "waiting");
    assert_eq!(group_of(&ui, "R-3")["status"], "dismissed");
}

#[test]
fn dismissing_one_report_says_which_others_go_with_it() {
    let mut ui = reports();
    ui.keys("Space Space m y g x").paste("Why").keys("Enter").shows("also holds 1 report");
    ui.keys("n").shows("Reason      Why");
    assert_eq!(group_of(&ui, "R-2")["status"], "waiting");
}
