//! The Inbox tab.

use serde_json::json;

use super::Ui;
use super::waiting::{self, DIFF};

fn full() -> Ui {
    let mut ui = Ui::new();
    waiting::fill(&ui.shop);
    ui.run_until_idle();
    ui
}

fn last_comment(ui: &Ui, id: &str) -> serde_json::Value {
    ui.todo(id)["comments"].as_array().unwrap().last().unwrap()["text"].clone()
}

#[test]
fn each_kind_reads_well() {
    let mut ui = full();
    let mut screens = ui.keys("0").screen() + &ui.keys("a").screen();
    screens += &ui.keys("Esc j Enter G").screen();
    ui.size = (130, 32);
    ui.keys("g Esc");
    for _ in 0..3 {
        screens += &ui.screen();
        ui.keys("j");
    }
    insta::assert_snapshot!(screens);
}

#[test]
fn the_count_is_on_every_tab_at_any_width() {
    let mut ui = full();
    ui.shows("0 Inbox (4)");
    ui.size = (40, 12);
    ui.shows("0 (4)");
    ui.size = (80, 24);
    Ui::with(&["Task"]).keys("0").shows("Nothing needs you").hides("(0)");
}

#[test]
fn each_decision_leads_to_the_next_item() {
    let mut ui = full();
    ui.keys("0 a Enter").is_on("T-1").keys("a 2").shows("Answered T-1").is_on("T-2");
    assert_eq!(last_comment(&ui, "T-1"), "+1");
    ui.keys("Enter r Enter").shows("Say what should change");
    ui.paste("No test").keys("Enter").shows("Sent T-2 back").is_on("T-3");
    assert_eq!(last_comment(&ui, "T-2"), "No test");
    ui.keys("a").paste("It is there").keys("Enter").shows("Resumed T-3").is_on("G-1@blog");
    ui.keys("x Enter").shows("Nothing needs you").keys("u").is_on("G-1@blog");
    ui.keys("t").is_on("G-1").shows("blog");
}

#[test]
fn work_that_is_replaced_under_the_form_is_not_approved() {
    let mut ui = full();
    ui.keys("0 j a");
    ui.call("todo_reject", json!({"id": "T-2"}));
    waiting::hand_in(&ui.shop, "T-2", DIFF);
    ui.changed();
    ui.keys("Enter Enter");
    assert_eq!(ui.todo("T-2")["waiting"], "review");
    ui.keys("Esc a Enter").shows("Approved T-2");
}

#[test]
fn a_long_line_of_a_diff_is_shown_whole() {
    let mut ui = Ui::with(&["Task"]);
    let line = "日a ".repeat(60);
    waiting::hand_in(&ui.shop, "T-1", &format!("diff --git a/a b/a\n@@ -0,0 +1 @@\n+{line}\x1b\n"));
    let screen = ui.keys("0 Enter G").shows("<U+001B>").screen();
    assert_eq!(screen.matches('日').count(), 60, "{screen}");
}

#[test]
fn a_viewer_has_no_keys_that_decide() {
    let mut ui = full().into_viewer();
    ui.keys("0 Enter").shows("a member has to decide").hides("a answer").keys("a w");
    assert!(!ui.app.is_modal());
}
