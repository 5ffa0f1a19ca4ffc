//! What each screen looks like.

use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use super::*;

/// The screen after each run of keys.
fn tour(ui: &mut Ui, stops: &[&str]) -> String {
    stops.iter().map(|keys| format!("after: {keys}\n{}\n", ui.keys(keys).screen())).collect()
}

const TABS: [&str; 6] = ["1", "2", "3", "4", "5", "6"];
const DIALOGS: [&str; 14] = [
    "2 ?",
    "Esc n a Tab f r i d a y",
    "Esc",
    "y p",
    "Esc f",
    "Esc Ctrl+W",
    "Esc / t h e",
    "Esc 3 Space Space m",
    "Esc Esc Enter",
    "Esc 2 :",
    "Esc U",
    "Esc Space Space P",
    "Esc Esc N a Alt+Enter Space b",
    "Esc y g Enter Tab",
];

#[test]
fn every_tab_full_and_empty_at_both_sizes() {
    for (name, mut ui) in [("full", Ui::full()), ("empty", Ui::with(&[]))] {
        assert_snapshot!(format!("{name}_80x24"), tour(&mut ui, &TABS));
        ui.size = (140, 32);
        assert_snapshot!(format!("{name}_wide"), tour(&mut ui, &TABS));
    }
}

#[test]
fn dialogs_and_details() {
    let mut ui = Ui::full();
    assert_snapshot!("dialogs", tour(&mut ui, &DIALOGS));
    let details = ["Esc s G Enter", "3 Tab Tab Enter", "4 Enter", "5 / 9 a m Space T o k y o"];
    assert_snapshot!("details", tour(&mut ui, &details));
}

#[test]
fn a_viewer_is_offered_no_change_and_makes_none() {
    let mut ui = Ui::full().into_viewer();
    assert_snapshot!("viewer", tour(&mut ui, &["2", "?", "Esc 3", "?"]));
    ui.keys("Esc")
        .hold()
        .keys("Space n m M r x R B 4 n e + - D 2 n N e c r o p m x a P M R D Enter Tab Space");
    assert_eq!((ui.app.unanswered, ui.app.is_modal()), (0, false));
}

#[test]
fn colours_are_the_terminals_own_and_no_color_has_none() {
    let mut ui = Ui::full();
    for keys in TABS.into_iter().chain(DIALOGS) {
        ui.keys(keys).app.options.colour = true;
        let text = ui.screen();
        let coloured = ui.buffer();
        let own = [Color::Reset, Color::Red, Color::Green, Color::Magenta, Color::Cyan];
        assert!(
            coloured.content.iter().all(|cell| own.contains(&cell.fg) && cell.bg == Color::Reset)
        );
        assert!(coloured.content.iter().any(|cell| cell.fg != Color::Reset));
        ui.app.options =
            Options::new("shop", |name| (name == "NO_COLOR").then(|| "1".into())).unwrap();
        assert!(ui.buffer().content.iter().all(|cell| cell.fg == Color::Reset));
        assert_eq!(ui.screen(), text);
    }
    assert!(ui.keys("Esc").buffer()[(5, 2)].modifier.contains(Modifier::REVERSED));
}

#[test]
fn no_size_of_window_panics() {
    let mut ui = Ui::full();
    for keys in TABS.into_iter().chain(DIALOGS) {
        ui.keys(keys);
        for size in [(0, 0), (1, 1), (29, 3), (30, 8), (31, 9), (45, 13), (120, 8), (33, 40)] {
            ui.size = size;
            ui.buffer();
        }
    }
    ui.size = (24, 3);
    ui.shows("too small");
}

#[test]
fn users_text_steers_nothing() {
    let mut ui = Ui::new();
    let text = "a\u{202e}b\u{1b}[2J\u{9b}";
    ui.call("todo_create", json!({"title": "a\u{202e}b", "body": text}));
    ui.keys("Enter Enter").shows("a\\u{202e}b\\u{1b}[2J\\u{9b}");
    ui.keys("n").paste(text).shows("Title       a\\u{202e}b\\u{1b}[2J");
    for keys in ["Esc 1", "2 p"] {
        let screen = ui.keys(keys).shows("a\\u{202e}b").screen();
        assert!(!screen.contains(['\u{202e}', '\u{1b}', '\u{9b}']));
    }
}

#[test]
fn only_a_countdown_or_a_clock_asks_for_another_frame() {
    let wait = |ui: &Ui| ui.app.wake_at().map(|at| ui.app.now.duration_until(at).as_secs());
    let mut ui = Ui::with(&[]);
    assert_eq!(wait(&ui), None);
    assert_eq!(wait(ui.keys("5")), Some(60));
    ui.call("todo_create", json!({"title": "Hurry", "due": "in 100 seconds"}));
    ui.call("todo_claim", json!({"agent": "a", "lease_seconds": 150}));
    assert_eq!(wait(ui.keys("2").shows("2m left")), Some(30));
    ui.advance(110);
    assert_eq!(wait(ui.shows("40s left").shows("10s overdue")), Some(0));
    ui.advance(60);
    assert_eq!(wait(ui.shows("lapsed").shows("1m overdue")), Some(10));
}

#[test]
fn the_time_tab_answers_as_it_is_typed_in() {
    let mut ui = Ui::new();
    ui.app.options.clocks = Some("Paris".into());
    ui.keys("5 5").shows("Paris          16:30");
    ui.keys("/")
        .paste("tomorrow 9am")
        .shows("Thursday 5 March 2026 09:00")
        .shows("Paris          10:00");
    ui.paste(" qqq").hides("Thursday 5 March 2026 09:00").shows("Paris          16:30");
    ui.keys("Tab").paste(", Qqqq").shows("Paris          16:30");
    ui.keys("Enter m Ctrl+U").shows("Press m").paste("Tokyo, Chicago").shows("Least bad");
    ui.click("From").paste("never ever").hides("Least bad").keys("Shift+Tab Esc j k c Esc Enter");
    ui.click("TODOs").shows("There are no TODOs");
}
