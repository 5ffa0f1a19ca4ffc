//! A panic on a worker thread gives the terminal back. The test runs itself again on a terminal.

#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::sync::Arc;

use dayshift_api::{Cancellation, Client, Invocation, Output, Result};

struct Faulty;

impl Client for Faulty {
    fn invoke(&self, _: Invocation, _: &Cancellation) -> Result<Output> {
        panic!("a fault in a call")
    }
}

#[test]
fn the_terminal_is_restored_before_the_report() {
    if std::env::var_os("ON_A_TERMINAL").is_some() {
        let options = dayshift_tui::Options::new("shop", |_| None).unwrap();
        panic!("it ended with {:?}", dayshift_tui::run(Arc::new(Faulty), options));
    }
    let mut script = Command::new("script")
        .args(["-qec", r#""$ON_A_TERMINAL" --nocapture; echo "status $?"; stty -a"#, "/dev/null"])
        .envs([("ON_A_TERMINAL", std::env::current_exe().unwrap()), ("SHELL", "/bin/sh".into())])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _keyboard = script.stdin.take();
    let output = String::from_utf8(script.wait_with_output().unwrap().stdout).unwrap();
    let (_, taken) = output.rsplit_once("\x1b[?1049h").expect(&output);
    let (_, after) = taken.split_once("\x1b[?1049l").expect(&output);
    for text in ["\x1b[?25h", "a fault in a call", "status 101", " icanon", " echo "] {
        assert!(after.contains(text), "No {text:?} in {after:?}");
    }
}
