//! Nothing typed is dropped without asking.

use super::*;

const QUESTION: &str = "Discard what you typed?";
const SWITCH: &str = "Ctrl+W g a r Enter";

fn has_quit(ui: &mut Ui) -> bool {
    matches!(ui.effect(), Some(Effect::Quit))
}

#[test]
fn every_way_out_of_a_typed_form_asks_first() {
    let mut ui = Ui::full();
    for form in ["2 n", "2 n Shift+Tab", "2 m", "3 n", "3 x"] {
        ui.keys(form).paste("Half a thought");
        for (exit, stay) in [("Esc", "Esc"), ("Ctrl+C", "Enter"), (SWITCH, "n")] {
            ui.keys(exit).shows(QUESTION).keys(stay).hides(QUESTION).shows("Half a thought");
            assert!(!has_quit(&mut ui), "{form}, {exit}");
        }
        ui.keys("Ctrl+W Enter").hides(QUESTION).keys("Esc y").hides("Half a thought");
    }
}

#[test]
fn a_yes_or_a_second_ctrl_c_is_obeyed() {
    let mut ui = Ui::full();
    ui.keys("n").paste("Half");
    assert!(has_quit(ui.keys("Ctrl+C y")));
    assert!(has_quit(ui.keys("Ctrl+W Ctrl+C").shows(QUESTION).keys("Ctrl+C")));
    ui.keys(SWITCH).shows("switch to garden").keys("Esc").shows("Half");
    ui.keys(SWITCH).keys("y").shows("tulips").hides("Half");
}

#[test]
fn with_nothing_to_lose_nothing_is_asked() {
    let mut ui = Ui::full();
    for keys in ["n", "n Space Tab Tab Right", "f Tab Tab b u g", "?", "p"] {
        assert!(has_quit(ui.keys(keys).keys("Ctrl+C")), "{keys}");
        assert!(!ui.keys("Esc").app.is_modal(), "{keys}");
    }
}

#[test]
fn an_edit_that_was_refused_is_asked_about_too() {
    let mut ui = Ui::full();
    ui.keys("e").editor(false, |file| file.replace("Due", "Dew"));
    ui.keys("Ctrl+C").shows(QUESTION).keys("n").keys(SWITCH).shows(QUESTION);
    ui.keys("n").shows("Edit what you typed");
}
