//! A person's day on the command line: several ids at once, plans from files, and what waits.

use serde_json::Value;

use crate::support::{Sandbox, on_both_databases};
use crate::work::steady;

on_both_databases!(each_of_several_ids_gets_its_own_answer, a_workspace_is_deleted_and_restored);

fn with_todos(sandbox: &Sandbox, count: usize) {
    let todos = vec![serde_json::json!({"title": "Task"}); count];
    sandbox.ok(&["todo", "plan", "--todos", &Value::from(todos).to_string()]);
}

fn each_of_several_ids_gets_its_own_answer(sandbox: &Sandbox) {
    with_todos(sandbox, 4);
    sandbox.ok(&["todo", "update", "4", "--depends-on", "2"]);
    let ran = sandbox.run(&["todo", "done", "T-1", "9", "#2", "1", "--summary", "Both"]);
    assert_eq!(ran.out, "T-1  Task  (done)\nT-2  Task  (done; unblocked T-4)\n");
    assert!(
        ran.err.starts_with("9  error: id: There is no TODO")
            && ran.err.ends_with("1 of 3 failed\n")
    );
    assert_eq!(ran.code, Some(1));

    let ran = sandbox.run(&["todo", "get", "2,T-9", "--json"]);
    let lines =
        Vec::from_iter(ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(lines[0], sandbox.json(&["todo", "get", "2"]));
    assert_eq!((&lines[1]["id"], &lines[1]["code"]), (&"T-9".into(), &"NOT_FOUND".into()));
    assert_eq!((lines.len(), ran.code, ran.err.as_str()), (2, Some(1), ""));
    let one = |id| sandbox.ok(&["todo", "get", id]);
    assert_eq!(sandbox.ok(&["todo", "get", "3", "4"]), format!("{}\n{}", one("3"), one("4")));

    sandbox.ok(&["todo", "park", "T-3", "T-4", "--text", "Not now"]);
    assert_eq!(sandbox.json(&["todo", "get", "4"])["parked"], "Not now");
    assert_eq!(
        sandbox.json(&["todo", "park", "T-3", "2", "more", "weeks"])["parked"],
        "2 more weeks"
    );
    assert_eq!(
        sandbox.json(&["todo", "park", "3", "--workspace", ".", "No", "time"])["parked"],
        "No time"
    );
}

#[test]
fn a_word_that_may_not_be_an_id_changes_nothing() {
    let sandbox = Sandbox::new();
    with_todos(&sandbox, 2);
    let before = sandbox.ok(&["events", "wait"]);
    for (line, code, part) in [
        ("todo complete T-1 fixed it", 2, "it is no id"),
        ("todo update T-1 --title Release 2", 1, "\"2\" belongs to nothing"),
        ("todo cancel T-1 T-2 has it too", 1, "may be another id"),
        ("todo cancel T-1 why --text because", 1, "\"why\" belongs to nothing"),
        ("todo cancel T-1 --workspace . T-2", 1, "\"T-2\" belongs to nothing"),
        ("todo comment T-1", 1, "text is required"),
        ("todo complete", 1, "id is required"),
    ] {
        let ran = sandbox.run(&Vec::from_iter(line.split(' ')));
        assert!(ran.code == Some(code) && ran.err.contains(part), "{line}: {ran:?}");
    }
    assert_eq!(sandbox.ok(&["events", "wait"]), before);
}

#[test]
fn a_store_that_cannot_be_reached_is_tried_once() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", "~");
    std::fs::write(sandbox.home().join("dayshift.db"), "This is no database. ".repeat(100))
        .unwrap();
    let said = sandbox.refused(&["todo", "done", "1", "2", "3"]);
    assert_eq!(said.matches("It was not tried").count(), 2, "{said}");
}

#[test]
fn a_plan_comes_from_a_file_or_a_pipe() {
    let sandbox = Sandbox::new();
    let file = sandbox.home().join("plan.json");
    let todos =
        r#"{"key": "b", "title": "Build"}, {"key": "a", "title": "Ship", "depends_on": ["b"]}"#;
    let keyed = format!(r#"{{"todos": [{todos}], "idempotency_key": "k", "workspace": "site"}}"#);
    for (text, arguments, first) in [
        (format!("\u{feff}[{todos}]\r\n"), &["plan.json"][..], 1),
        (todos.replace("}, ", "}\n"), &["-"], 3),
        (keyed.clone(), &[], 1),
        (keyed.clone(), &["plan.json"], 1),
        (keyed, &["--workspace", "."], 5),
    ] {
        std::fs::write(&file, text).unwrap();
        let mut command = sandbox.command(&[&["todo", "plan"], arguments].concat());
        let output = command.stdin(std::fs::File::open(&file).unwrap()).output().unwrap();
        let expected = format!("ID   KEY\nT-{first}  b\nT-{}  a\n", first + 1);
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
    }
    for (text, part) in [
        ("", "There is no TODO in plan.json"),
        ("[\n{\"title\": \"A\"},\n]", "line 3"),
        (r#"{"tasks": []}"#, "There is no argument \"tasks\""),
        (r#"[{"title": "A"}, {"title": "B", "parent": "c"}]"#, "\"c\""),
    ] {
        std::fs::write(&file, text).unwrap();
        let said = sandbox.refused(&["todo", "plan", "plan.json"]);
        assert!(said.contains(part), "{said}");
    }
    assert!(
        sandbox.refused(&["todo", "plan", "missing.json"]).contains("Cannot read missing.json")
    );
    assert_eq!(sandbox.json(&["todo", "list"])["total"], 6);
}

fn a_workspace_is_deleted_and_restored(sandbox: &Sandbox) {
    for name in ["my shop", "site"] {
        sandbox.ok(&["todo", "add", "Task", "--workspace", name]);
    }
    assert!(
        sandbox
            .refused(&["workspace", "delete", "", "--workspace", "site"])
            .contains("names nothing")
    );
    assert_eq!(
        sandbox.ok(&["workspace", "delete", "my shop", "--workspace", "site"]),
        "The workspace my shop is deleted, with 1 open TODO. Undo with: dayshift workspace restore 'my shop'\n"
    );
    assert!(!sandbox.ok(&["workspace", "list"]).contains("shop"));
    assert!(sandbox.ok(&["workspace", "list", "--deleted"]).starts_with("NAME     DELETED"));
    assert!(
        sandbox.refused(&["todo", "add", "More", "--workspace", "my shop"]).contains("was deleted")
    );
    sandbox.ok(&["workspace", "restore", "--workspace", "my shop"]);
    assert_eq!(sandbox.json(&["workspace", "list"])["total"], 2);
}

#[test]
fn waiting_work_reads_well() {
    const PLAN: &str = r#"[{"key":"epic","title":"Orders","body":"Sell things."},{"key":"t\u001b[2J","title":"Add the table","parent":"epic","paths":["db/*.sql"]},{"title":"Show them","parent":"epic"},{"title":"Mail them","parent":"epic"},{"title":"Launch","not_before":"2099-01-02"}]"#;
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    let mut session = String::new();
    let mut lease = String::new();
    for line in [
        &format!("todo|plan|--todos|{PLAN}"),
        "todo|claim|--agent|ada",
        "todo|release|2|--lease|LEASE|--comment|No test account|--branch|orders|--tokens|1200|--cost|0.4",
        "todo|claim|2|--agent|bo",
        "todo|ask|2|Which \u{1b}[31m\nkey?|--option|UUID|--option|A\n3. number|--lease|LEASE",
        "todo|complete|3|--review|--summary|One page",
        "todo|park|4|No|mail|server",
        "todo|list",
        "todo|get|1",
        "todo|claim",
        "todo|answer|2|1",
        "todo|reject|3|It has no test",
        "todo|resume|4",
        "todo|comments|2",
        "todo|briefing|3",
        "todo|cancel|T-4|T-5|Not this year",
        "todo|search|year",
        "todo|reopen|5",
    ] {
        let typed = line.replace("LEASE", &lease);
        let printed = sandbox.ok(&Vec::from_iter(typed.split('|')));
        if let Some((_, token)) = printed.split_once("--lease ") {
            lease = token.trim().to_owned();
        }
        session += &format!("$ dayshift {}\n{printed}\n", line.replace('|', " ").escape_debug());
    }
    insta::assert_snapshot!(steady(&session));
    let attempts = sandbox.ok(&["todo", "attempts", "2"]);
    for part in ["ada  failed  ", "branch orders, 1,200 tokens, $0.40\n    No test account\n2."] {
        assert!(attempts.contains(part), "{attempts}");
    }
    assert_eq!(sandbox.ok(&["todo", "attempts", "1"]), "Nobody has claimed it\n");
}
