//! Runs with a real child process. The test's script is the configured command.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dayshift_api::{Client, Code, Error, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::assert_says;
use crate::testing::store::{Store, column, on_both_databases};
use crate::testing::wait::{eventually, until_process_ends};
use crate::testing::{Fixture, assert_has};
use crate::triage::{TriageCommand, TriageCommands};
use crate::{Caller, LocalClient};

on_both_databases!(
    the_command_reads_the_group_and_writes_the_todo,
    it_may_find_no_bug_or_ask_for_more,
    a_failure_is_recorded_and_can_be_retried,
    a_repeated_request_starts_no_second_command,
    a_server_answers_at_once_and_runs_two_at_a_time,
    stopping_ends_the_command_and_leaves_the_group_for_later,
    a_run_that_was_given_up_on_makes_no_todo,
);

const TODO: &str = r#"echo '{"result":"todo"}'"#;

/// Leaves a grandchild's process id in a file, and goes on once there is a file `go`.
const PAUSE: &str = "sleep 60 & echo $! > $DAYSHIFT_TRIAGE_RUN.new; mv $DAYSHIFT_TRIAGE_RUN.new $DAYSHIFT_TRIAGE_RUN; \
                     until [ -e go ]; do sleep 0.02; done";

impl TriageCommands for Result<TriageCommand> {
    fn for_workspace(&self, _: &str) -> Result<Option<TriageCommand>> {
        self.clone().map(Some)
    }
}

/// A service whose runs go to a script.
struct Scripted {
    process: Fixture,
    folder: TempDir,
}

impl Scripted {
    fn new(store: &Store, script: &str) -> Self {
        Self::with(store, script, |_| {})
    }

    fn with(store: &Store, script: &str, change: impl FnOnce(&mut TriageCommand)) -> Self {
        let (folder, arguments) =
            (TempDir::new().unwrap(), vec!["-c".to_owned(), script.to_owned()]);
        let mut command = TriageCommand::new("/bin/sh".into(), arguments, folder.path().into());
        command.environment.extend(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        change(&mut command);
        assert!(!format!("{command:?}").contains("PATH"));
        Self {
            process: store.other_process(|it| it.triage_commands = Some(Arc::new(Ok(command)))),
            folder,
        }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn go(&self) {
        std::fs::write(self.file("go"), "").unwrap();
    }

    fn wait_for_start(&self, run: &str) {
        eventually(|| self.file(run).exists());
    }

    fn wait_for_family_to_end(&self, run: &str) {
        until_process_ends(&self.file(run));
    }
}

fn the_command_reads_the_group_and_writes_the_todo(store: &Store) {
    let title = "$(touch hacked); `touch hacked`";
    store.report_with("a", json!({"title": title}));
    store.reports("b c");
    let answer = json!({"result": "todo", "title": "Fix\nit", "body": "Cause: x", "priority": "low", "labels": ["db"], "reason": "Seen it", "more": 1});
    let script = format!(
        "cat > $DAYSHIFT_TRIAGE_RUN; printf '%s' 'I think {{so}}: {{\"result\": 1}}\n```json\n{answer}\n```'"
    );
    let scripted = Scripted::new(store, &script);
    assert_eq!(scripted.process.ok("triage_settings", json!({}))["has_command"], true);
    let ran = scripted.process.run_all();
    assert_eq!(column(&ran["runs"], "status"), "finished finished finished");
    assert_has(&ran["runs"][0], &json!({"result": "todo", "reason": "Seen it"}));

    let todo = store.get(ran["runs"][0]["todo"].as_str().unwrap());
    assert_has(
        &todo,
        &json!({"title": "Fix it", "priority": "low", "labels": ["from-triage", "db"]}),
    );
    assert_says(&todo["body"], "Cause: x\\n\\nFrom triage group G-1");
    let (given, run) =
        (std::fs::read_to_string(scripted.file("RUN-1")).unwrap(), &store.detail("RUN-1")["run"]);
    let expected = json!({"version": 1, "workspace": "default", "group": {"id": "G-1"}, "reports": [{"title": title}]});
    assert_has(&serde_json::from_str(&given).unwrap(), &expected);
    assert_eq!(run["input"], given.trim_end());
    assert_says(&run["output"], "I think");
    assert!(!scripted.file("hacked").exists());
}

fn a_repeated_request_starts_no_second_command(store: &Store) {
    store.reports("a");
    let (scripted, mut caller) = (Scripted::new(store, "echo >> ran; false"), Caller::local());
    caller.request_key = Some("key".to_owned());
    let client = LocalClient::new(scripted.process.service.clone(), caller);
    for _ in 0..2 {
        let answer = client.call("triage_retry", json!({"group": "G-1"})).unwrap();
        assert!(answer.json.contains("RUN-1"), "{answer:?}");
    }
    assert_eq!(std::fs::read_to_string(scripted.file("ran")).unwrap(), "\n");
}

fn it_may_find_no_bug_or_ask_for_more(store: &Store) {
    for (result, later) in [("not_a_bug", "not_a_bug"), ("needs_info", "waiting")] {
        let group = store.reports(result);
        let scripted =
            Scripted::new(store, &format!("echo '{}'", json!({"result": result, "reason": "Why"})));
        let ran = scripted.process.ok("triage_run", json!({"group": group}));
        assert_has(&ran["runs"], &json!([{"status": "finished", "result": result, "todo": null}]));
        store.group_has(&group, json!({"status": result, "reason": "Why"}));
        assert_eq!(store.report_with(result, json!({}))["status"], later);
    }
    assert_says(&store.report_with("not_a_bug", json!({}))["message"], "not to be a bug: Why");

    let scripted = Scripted::new(store, &format!(r#"{PAUSE}; echo '{{"result":"needs_info"}}'"#));
    std::thread::scope(|scope| {
        scope.spawn(|| scripted.process.run_all());
        scripted.wait_for_start("RUN-3");
        assert_eq!(store.report_with("needs_info", json!({}))["status"], "running");
        scripted.go();
    });
    store.group_has("G-2", json!({"status": "waiting"}));
    assert_eq!(store.ok("triage_retry", json!({"group": "G-1"}))["runs"][0]["todo"], "T-1");
}

fn a_failure_is_recorded_and_can_be_retried(store: &Store) {
    // More than a pipe holds, for commands that never read it.
    (0..8).for_each(|_| drop(store.report_with("a", json!({"body": "x".repeat(10_000)}))));
    let fails = |process: &Fixture, part: &str| {
        let run = process.ok("triage_run", json!({"group": "G-1"}))["runs"][0].take();
        assert_has(&run, &json!({"status": "failed", "result": null, "todo": null}));
        assert_says(&run["reason"], part);
        store.group_has("G-1", json!({"status": "failed", "reason": run["reason"]}));
    };
    for (script, part) in [
        (format!("{TODO}; yes x | head -c 200000 >&2; echo No key >&2; exit 3"), "x\\nNo key"),
        ("kill -9 $$".to_owned(), "signal: 9"),
        ("true".to_owned(), "must end with a JSON object"),
        (format!("{TODO}; yes '{{' | head -300"), "must end with a JSON object"),
        (r#"echo '{"result":"maybe"}'"#.to_owned(), "unknown variant `maybe`"),
        ("yes".to_owned(), "more than 262144 bytes"),
    ] {
        fails(&Scripted::new(store, &script).process, part);
    }
    let slow = Scripted::with(store, PAUSE, |command| command.timeout = Duration::from_secs(1));
    fails(&slow.process, "time limit, 1s");
    slow.wait_for_family_to_end("RUN-7");
    let missing = Scripted::with(store, "", |command| {
        (command.program, command.guardian) =
            ("/no/such".into(), Some(("/bin/cat".into(), "-".into())));
    });
    fails(&missing.process, "Cannot start /no/such");
    let misset: Result<TriageCommand> = Err(Error::invalid("command", "Bad settings"));
    let misset = store.other_process(|settings| settings.triage_commands = Some(Arc::new(misset)));
    fails(&misset, "Bad settings");
    assert_says(&misset.ok("triage_settings", json!({}))["warnings"], "Bad settings");
    assert_eq!(store.happened("triage.run_failed").split(' ').count(), 9);

    assert_eq!(store.run_all()["runs"], json!([]));
    let ran = Scripted::new(store, TODO).process.ok("triage_retry", json!({}));
    assert_has(&ran["runs"], &json!([{"id": "RUN-10", "todo": "T-1"}]));
}

fn a_server_answers_at_once_and_runs_two_at_a_time(store: &Store) {
    store.reports("a b c d");
    let scripted = Scripted::new(store, &format!("{PAUSE}; {TODO}"));
    let server = &scripted.process;
    let _worker = server.service.triage_worker(|error| panic!("{error}"));
    let ran = server.run_all();
    assert_has(
        &ran,
        &json!({"runs": [{"status": "running", "todo": null}, {"status": "running"}], "waiting": 2}),
    );
    assert_says(&ran["warnings"], "will run them in turn");
    assert_has(&server.ok("triage_run", json!({"group": "G-3"})), &json!({"runs": []}));
    assert_says(
        &store.ok("triage_run", json!({"group": "G-1"}))["warnings"],
        "is being run as RUN-1",
    );

    store.merge("G-1,G-2");
    assert_has(&store.detail("RUN-2")["run"], &json!({"status": "cancelled"}));
    scripted.go();
    eventually(|| store.ok("todo_list", json!({}))["total"] == 3);
    assert_eq!(
        column(&store.ok("triage_list", json!({}))["items"], "status"),
        "triaged triaged triaged"
    );
    scripted.wait_for_family_to_end("RUN-1");
}

fn stopping_ends_the_command_and_leaves_the_group_for_later(store: &Store) {
    store.reports("a");
    let scripted = Scripted::new(store, PAUSE);
    let worker = scripted.process.service.triage_worker(|_| {});
    scripted.process.run_all();
    scripted.wait_for_start("RUN-1");
    drop(worker);
    scripted.wait_for_family_to_end("RUN-1");
    eventually(|| store.detail("RUN-1")["run"]["status"] == "cancelled");

    let worker = store.service.triage_worker(|_| {});
    worker.start();
    eventually(|| store.ids(json!({})) == "T-1");
}

fn a_run_that_was_given_up_on_makes_no_todo(store: &Store) {
    store.reports("a");
    for (run, status) in [("RUN-1", "waiting"), ("RUN-2", "waiting"), ("RUN-3", "failed")] {
        let scripted = Scripted::new(store, &format!("{PAUSE}; {TODO}"));
        std::thread::scope(|scope| {
            let frozen = scope.spawn(|| scripted.process.run_all());
            scripted.wait_for_start(run);
            store.advance(30);
            store.group_has("G-1", json!({"status": status}));
            scripted.go();
            let died = json!([{"status": "failed", "reason": "The process that ran it died"}]);
            assert_has(&frozen.join().unwrap()["runs"], &died);
        });
    }
    assert_eq!(store.ids(json!({})), "");
}

#[test]
fn dismissing_a_group_ends_its_command() {
    let store = Store::sqlite();
    store.reports("a");
    let scripted =
        Scripted::with(&store, PAUSE, |command| command.timeout = Duration::from_secs(5));
    let ran: Value = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| scripted.process.run_all());
        scripted.wait_for_start("RUN-1");
        store.ok("triage_dismiss", json!({"groups": "G-1"}));
        waiting.join().unwrap()
    });
    assert_says(&ran["runs"][0]["reason"], "became dismissed");
    scripted.wait_for_family_to_end("RUN-1");
    assert_eq!(store.undo()["groups"][0]["status"], "waiting");
}

#[test]
fn the_worker_tells_of_a_failure_outside_any_call() {
    static TOLD: AtomicBool = AtomicBool::new(false);
    let nowhere = Fixture::new();
    let _worker = nowhere
        .service
        .triage_worker(|error| TOLD.store(error.code == Code::Unavailable, Ordering::SeqCst));
    nowhere.err("todo_list", json!({}));
    eventually(|| TOLD.load(Ordering::SeqCst));
}
