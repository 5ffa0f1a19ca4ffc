//! Answers that come late or not at all, and signing in.

use dayshift_api::Code;
use dayshift_views::event::EventSummary;

use super::*;

fn away() -> Option<Error> {
    Some(Error::new(Code::Unavailable, "The server is away").with_hint("Check the network"))
}

/// Switches to the garden while what `keys` asked for is still on its way.
fn leave_after(ui: &mut Ui, act: impl FnOnce(&mut Ui)) -> String {
    act(ui.hold());
    let late = ui.held.take();
    ui.keys("Ctrl+W g a r Enter y").held = late;
    ui.release()
}

#[test]
fn nothing_of_an_old_workspace_is_shown_in_a_new_one() {
    let mut ui = Ui::full();
    for (before, keys, old) in [
        ("", "Ctrl+R", "Retry payments"),
        ("", "j", "Index orders"),
        ("G", "c", "Completed"),
        ("n Tab f r i d a", "y", "Friday"),
        ("3 Space Space", "m", "Move"),
        ("5 / 9 a", "m", "09:00"),
    ] {
        let seen = leave_after(ui.keys(before), |ui| _ = ui.keys(keys));
        assert!(seen.contains("garden") && !seen.contains(old) && !seen.contains("undo"), "{seen}");
        ui.keys("b");
    }
    assert_eq!(ui.todo("T-4")["status"], "done");
    ui.app.handle_signal(1, Signal::Connection(Connection::Lost(away().unwrap())));
    ui.hides("reconnecting");
}

#[test]
fn a_late_picker_list_opens_no_picker() {
    let mut ui = Ui::full();
    assert!(!ui.hold().keys("Ctrl+W Esc").release().contains("garden"));
}

#[test]
fn a_refused_edit_waits_in_its_own_workspace() {
    let mut ui = Ui::full();
    let seen =
        leave_after(ui.keys("e"), |ui| _ = ui.editor(false, |file| file.replace("Due", "Dew")));
    assert!(!seen.contains("not saved"));
    ui.keys("q").shows("A change in shop was refused").keys("n b").shows("T-2 was not saved");
}

#[test]
fn a_failed_load_is_tried_again_ever_more_slowly() {
    let mut ui = Ui::new();
    ui.call("todo_create", json!({"title": "One"}));
    ui.fail("", away());
    let waits = [0, 1, 1, 2].map(|seconds| {
        ui.advance(seconds);
        ui.app.now.duration_until(ui.app.wake_at().unwrap()).as_millis()
    });
    assert_eq!(waits, [500, 1000, 2000, 4000]);
    ui.shows("The server is away")
        .keys("Ctrl+W")
        .shows("Enter tries again")
        .fail("todo_inspect", away());
    ui.keys("Enter").shows("shop").keys("Esc").advance(4);
    ui.shows("One").shows("The server is away").fail("", None);
    ui.advance(30);
    ui.shows("ready · medium")
        .fail("", Some(Error::new(Code::Unavailable, "Far away. ".repeat(12))));
    ui.keys("c").shows("One").shows("Far away").fail("get_current_time", away());
    ui.keys("5").shows("The server is away").fail("", None);
    ui.advance(30);
    ui.shows("Tokyo");
}

#[test]
fn the_listener_drives_the_status_line() {
    let mut ui = Ui::with(&["One", "Two"]);
    ui.call("todo_claim", json!({"agent": "tester", "id": "T-2"}));
    let events = ui.call(
        "events_wait",
        json!({"after": "0", "timeout_seconds": 0, "types": ["todo.claimed"]}),
    );
    let notice = Signal::Notice(EventSummary::of(
        &serde_json::from_value(events["events"][0].clone()).unwrap(),
    ));
    ui.keys("c").handle_signal(notice.clone());
    ui.shows("Completed T-1").advance(7);
    ui.handle_signal(notice);
    ui.handle_signal(Signal::Quiet);
    ui.handle_signal(Signal::Connection(Connection::Lost(away().unwrap())));
    ui.shows("tester took T-2 · Two").shows("reconnecting");
}

fn prompt(code: &str) -> crate::SignInPrompt {
    crate::SignInPrompt {
        url: "https://id.example/device".into(),
        code: code.into(),
        caution: None,
    }
}

#[test]
fn a_sign_in_shows_its_caution_whole_before_the_code() {
    let mut ui = Ui::with(&[]);
    ui.app.options = ui.app.options.clone().on_server("https://team.example/", |_, _| Ok(()));
    ui.size = (80, 24);
    ui.keys("n N e w").fail("", Some(Error::new(Code::Unauthorized, "You are not signed in")));
    let Some(Effect::SignIn(attempt)) = ui.keys("Enter").effect() else { panic!("No sign-in") };
    let caution = format!("{}api://payroll", "It is for a long name, ".repeat(6));
    ui.app.show_code(attempt, crate::SignInPrompt { caution: Some(caution), ..prompt("AB-12") });
    ui.shows("api://payroll.").shows("AB-12").shows("goes on by itself");
    let screen = ui.screen();
    assert!(screen.find("api://payroll") < screen.find("AB-12"), "{screen}");
}

#[test]
fn signing_in_starts_once_and_keeps_what_was_typed() {
    let attempt = |ui: &mut Ui| match ui.effect() {
        Some(Effect::SignIn(attempt)) => attempt,
        _ => panic!("No sign-in in\n{}", ui.screen()),
    };
    let refusal = Error::new(Code::Unauthorized, "You are not signed in");
    let mut ui = Ui::with(&[]);
    ui.app.options = ui.app.options.clone().on_server("https://team.example/", |_, _| Ok(()));
    ui.size = (120, 24);
    assert!(format!("{:?}", ui.app.options).contains("shop"));
    ui.shows("team.example · admin").keys("n N e w").fail("", Some(refusal.clone()));
    let first = attempt(ui.keys("Enter"));
    ui.app.show_code(first.clone(), prompt("ABCD-1234"));
    ui.shows("https://id.example/device")
        .shows("ABCD-1234")
        .keys("x Ctrl+W")
        .paste("x")
        .keys("Esc");
    assert!(first.sleep(std::time::Duration::ZERO));
    ui.app.show_code(first.clone(), prompt("LATE"));
    ui.app.signed_in(&first, Ok(()));
    ui.handle_signal(Signal::Connection(Connection::Lost(refusal)));
    assert!(ui.hides("LATE").shows("Title       New ").shows("signed out").effect().is_none());
    // Sending the form again asks again, and so does a key once the form has gone.
    let again = attempt(ui.keys("Enter"));
    ui.app.show_code(again, prompt("EFGH-5678"));
    ui.keys("Ctrl+C").shows("Discard what you typed?").keys("n").shows("Title       New ");
    let second = attempt(ui.keys("Esc y").shows("L sign in").keys("L"));
    ui.app.signed_in(&second, Err(Error::new(Code::Unauthorized, "It was denied")));
    let third = attempt(ui.shows("It was denied").keys("L"));
    ui.fail("", None);
    ui.app.signed_in(&third, Ok(()));
    ui.run_until_idle();
    assert!(matches!(ui.hides("sign in").hides("not signed in").effect(), Some(Effect::Listen(_))));
}
