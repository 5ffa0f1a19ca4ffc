//! The round trip through an editor.

use dayshift_api::Code;

use super::*;
use crate::app::editing::Edited;

impl Ui {
    /// Plays the editor that was asked for.
    #[track_caller]
    pub(super) fn editor(
        &mut self,
        fails: bool,
        change: impl FnOnce(String) -> String,
    ) -> &mut Self {
        let Some(Effect::Edit(editing)) = self.effect() else {
            panic!("No editor in\n{}", self.screen())
        };
        let file = Some(change(String::from_utf8(editing.file.clone()).unwrap()).into_bytes());
        let failure = fails.then(|| Error::new(Code::Unavailable, "The editor failed"));
        self.app.edited(*editing, Edited { file, failure });
        self.run_until_idle();
        self
    }
}

#[test]
fn quitting_without_saving_changes_nothing() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.keys("e").editor(false, |file| file).shows("Nothing was changed");
    ui.keys("e").editor(false, |_| "\n".into()).shows("Nothing was changed");
    ui.keys("e").editor(true, |file| file).shows("The editor failed").hides("was not saved");
    ui.keys("e").editor(true, |file| file + "Kept").shows("T-1 was not saved").keys("Esc X");
    assert_eq!(ui.hides("was not saved").todo("T-1")["version"], 1);
    ui.hold().keys("j e k").release();
    assert!(ui.effect().is_none());
}

#[test]
fn a_refusal_keeps_what_was_typed() {
    let mut ui = Ui::full();
    ui.keys("1 e")
        .editor(false, |file| file.replace("Priority: high", "Priority: soonish") + "Words");
    ui.shows("T-1 was not saved").keys("e").editor(false, |file| file).shows("T-1 was not saved");
    ui.keys("Enter").editor(false, |file| file.replace("soonish", "low")).shows("Saved T-1");
    let todo = ui.todo("T-1");
    assert_eq!([&todo["priority"], &todo["body"]], ["low", "Words"]);
}

#[test]
fn a_conflict_shows_theirs_and_saves_only_when_told() {
    let mut ui = Ui::with(&["One"]);
    ui.keys("e").call("todo_update", json!({"id": "T-1", "title": "Theirs", "priority": "low"}));
    ui.editor(false, |file| file.replace("One", "Mine")).shows("Their Title: Theirs");
    ui.keys("e").editor(false, |file| {
        assert!(file.contains("Title: Mine\n") && file.contains("#   Theirs\n"), "{file}");
        file
    });
    assert_eq!(ui.todo("T-1")["title"], "Theirs");
    let todo = ui.keys("S").todo("T-1");
    assert_eq!([&todo["title"], &todo["priority"]], ["Mine", "low"]);
}

#[test]
fn a_new_todo_goes_on_in_the_editor() {
    let mut ui = Ui::with(&["One"]);
    ui.keys("n T w o Ctrl+O").editor(false, |file| file).shows("Title       Two");
    ui.keys("Ctrl+O")
        .editor(false, |file| file.replace("Due", "Dew"))
        .shows("Line 4 names no field");
    ui.keys("e").editor(false, |file| file.replace("Dew", "Due") + "More").shows("Added T-2");
    assert_eq!(ui.is_on("T-2").hides("New TODO").todo("T-2")["body"], "More");
}
