//! `dayshift status`, and the commands that it prints.

use crate::support::Sandbox;

#[test]
fn the_printed_commands_clear_the_page() {
    let sandbox = Sandbox::on_sqlite();
    let run = |words: &[&str]| sandbox.ok(&[words, &["--workspace", "Ann's shop"]].concat());
    for _ in 0..4 {
        run(&["todo", "add", "Task"]);
    }
    run(&["todo", "add", "Subtask", "--parent", "T-4"]);
    run(&["todo", "add", "Ann's", "--assignee", "ann"]);
    run(&["todo", "ask", "T-1", "Which way?", "--options", "Left", "--options", "Right"]);
    run(&["todo", "complete", "T-2", "--review"]);
    run(&["todo", "park", "T-3"]);
    run(&["todo", "update", "T-4", "--status", "cancelled"]);

    let page = run(&["status"]);
    let commands = page.lines().filter_map(|line| line.trim().strip_prefix("dayshift "));
    let commands = Vec::from_iter(commands.filter(|command| !command.contains("reject")));
    assert_eq!(commands.len(), 5, "{page}");
    for command in commands {
        let line = format!("\"$0\" {}", command.replace("NUMBER", "2"));
        let shell = ["-c", &line, env!("CARGO_BIN_EXE_dayshift")];
        let output = sandbox.program("sh").args(shell).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    for words in [&["status", "2", "hours"][..], &["workspace", "status", "--since", "2h"]] {
        let page = run(words);
        assert!(page.contains("Nothing needs you") && !page.contains("Stalled"), "{page}");
        assert!(page.contains("Done since ") && page.contains("0 of 1 done"), "{page}");
    }
    assert!(run(&["status", "--json", "--limit", "1"]).contains(r#""needs_you":[]"#));
}

#[test]
fn an_unknown_workspace_is_noted() {
    let ran = Sandbox::on_sqlite().run(&["status", "--workspace", "shop"]);
    assert!(ran.out.contains("Nothing is running") && ran.err.contains("no workspace"), "{ran:?}");
}
