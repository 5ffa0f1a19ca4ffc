//! Getting about: lists, links, Back, the picker and the mouse.

use super::*;

#[test]
fn a_long_list_loads_as_it_is_walked() {
    let mut ui = Ui::new();
    ui.add_many(1010);
    ui.hold().keys("j j").shows("Loading…").release();
    ui.is_on("T-3").keys("PageDown PageDown PageDown PageDown PageDown PageUp").is_on("T-47");
    ui.keys("G").shows("1,010 of 1,010").is_on("T-1010").keys("PageUp").is_on("T-1001");
    ui.keys("k").is_on("T-1000").keys("j").shows("1,001 of 1,010").keys("G j").is_on("T-1010");
    ui.keys("g k").is_on("T-1").keys("j g").is_on("T-1");
    // Pressed twice it goes no further, and another key stops it where it has come to.
    ui.hold().keys("G G").release();
    ui.shows("1,010 of 1,010").keys("g").hold().keys("G Ctrl+L").release();
    ui.shows("1,000 of 1,010");
}

#[test]
fn enter_on_a_todo_from_triage_finds_it_beyond_the_first_page_and_back_returns() {
    let mut ui = Ui::full();
    ui.add_many(60);
    ui.keys("/").paste("release").keys("Enter 3 Shift+Tab").is_on("T-6");
    let triage = ui.screen();
    ui.keys("Enter")
        .is_on("T-6")
        .shows("╭ TODOs")
        .shows("›T-6")
        .shows("listed only while selected");
    assert_eq!(ui.keys("b").screen(), triage);
    ui.keys("k t").shows("›T-6").keys("b b").shows("/release").is_on("T-4");
}

#[test]
fn links_lead_across_tabs_and_back() {
    let mut ui = Ui::full();
    ui.keys("Enter Tab Enter").is_on("T-1").keys("Backspace Tab Enter").is_on("FR-PAY-1");
    ui.click("T-2").is_on("T-2").keys("G").shows("History").keys("g j k").hides("History");
    ui.keys("Esc G").is_on("T-4").keys("k Enter Tab Enter").is_on("G-1").shows("1 report in G-1");
    ui.keys("Tab Enter").is_on("T-6").keys("1 Enter").is_on("T-1");
    ui.keys("1 j").is_on("T-3").keys("k").is_on("T-1").keys("Tab Tab Enter").shows("Invoice dates");
    ui.keys("Left")
        .shows("╭ TODOs")
        .keys("h h h h")
        .shows("Clocks")
        .keys("l l l")
        .shows("Who holds what");
}

#[test]
fn the_picker_preselects_filters_and_switches() {
    let mut ui = Ui::full();
    let before = ui.keys("j").screen();
    ui.keys("Ctrl+W")
        .shows("›shop (here)")
        .keys("Down Up z")
        .shows("No workspace")
        .keys("Enter Esc");
    assert_eq!(ui.screen(), before);
    assert_eq!(ui.keys("Ctrl+W Enter").screen(), before);
    ui.keys("n h a l f Ctrl+W x Ctrl+W").shows("half").keys("Esc y");
    ui.hold().keys("Ctrl+W Down g a r Enter").shows("Loading…").release();
    ui.shows("tulips").hides("Retry");
    assert!(matches!(ui.effect(), Some(Effect::Listen(name)) if name == "garden"));
    ui.keys("b").is_on("T-1").shows("Retry").keys("Ctrl+W").click("garden").shows("tulips");
}

#[test]
fn the_mouse_selects_opens_and_scrolls() {
    let mut ui = Ui::full();
    ui.click("release notes")
        .is_on("T-4")
        .mouse(MouseEventKind::ScrollUp, "release notes")
        .is_on("T-6");
    ui.click("Retry").mouse(MouseEventKind::ScrollDown, "Plan").hides("blocked · critical");
    ui.mouse(MouseEventKind::Moved, "Retry").click("Retry").shows("Esc close").click("Esc close");
    ui.click("Idempotency").shows("Esc close");
    ui.size = (140, 32);
    ui.click("Show Done").hides("Esc close").click("? keys").click("Overview").shows("Everywhere");
    ui.size = (40, 12);
    ui.mouse(MouseEventKind::ScrollDown, "read it")
        .keys("j j")
        .hides("read it")
        .keys("k k k")
        .shows("read it");
    ui.size = (80, 24);
    ui.keys("q / e")
        .click("Triage")
        .click("[ ]")
        .shows("1 report ticked")
        .click("Run history")
        .is_on("RUN-1");
    ui.mouse(MouseEventKind::ScrollDown, "Triage queue")
        .is_on("R-4")
        .mouse(MouseEventKind::ScrollUp, "Overview");
}

#[test]
fn some_keys_are_the_hosts() {
    let mut ui = Ui::with(&[]);
    assert!(matches!(ui.keys("q").effect(), Some(Effect::Quit)));
    assert!(ui.keys("n q").effect().is_none());
    assert!(matches!(ui.keys("Ctrl+Z").effect(), Some(Effect::Suspend)));
    assert!(matches!(ui.keys("Ctrl+L").effect(), Some(Effect::Repaint)));
    assert!(matches!(ui.keys("Backspace Ctrl+C").effect(), Some(Effect::Quit)));
}
