//! Runs with a real child process. The test's script is the configured command.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod support;

use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use dayshift_api::{Client, Code, Error};
use dayshift_runner::Runner;
use dayshift_testing::{assert_has, eventually};
use dayshift_work::{Caller, LocalClient, Settings, TriageJob, TriageRuns};
use serde_json::{Value, json};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::Registry;

use self::support::{Process, Scripted, Store, assert_says, column, in_process, on_both_databases};

on_both_databases!(
    the_command_reads_the_group_and_writes_the_todo,
    it_may_find_no_bug_or_ask_for_more,
    a_failure_is_recorded_and_can_be_retried,
    a_repeated_request_starts_no_second_command,
    a_server_answers_at_once_and_runs_two_at_a_time,
    a_sleep_takes_no_run_from_a_living_process,
    a_run_that_was_given_up_on_is_never_started,
    a_run_whose_command_was_just_removed_is_the_default_run,
    a_group_whose_runner_keeps_dying_gets_three_tries,
    an_answer_outwaits_a_locked_database,
    two_commands_start_by_themselves_however_many_processes_look,
);

const TODO: &str = r#"echo '{"result":"todo"}'"#;

/// Leaves a grandchild's process id in a file, and goes on once there is a file `go`.
const PAUSE: &str = "sleep 60 & echo $! > $DAYSHIFT_TRIAGE_RUN.new; mv $DAYSHIFT_TRIAGE_RUN.new $DAYSHIFT_TRIAGE_RUN; \
                     until [ -e go ]; do sleep 0.02; done";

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

    let todo = store.ok("todo_get", json!({"id": ran["runs"][0]["todo"]}));
    assert_has(
        &todo,
        &json!({"title": "Fix it", "priority": "low", "labels": ["from-triage", "db"]}),
    );
    assert_says(&todo["body"], "Cause: x\\n\\nFrom triage group G-1");
    let given = std::fs::read_to_string(scripted.file("RUN-1")).unwrap();
    let run = &store.detail("RUN-1")["run"];
    let expected = json!({"version": 1, "workspace": "default", "group": {"id": "G-1"}, "reports": [{"title": title}]});
    assert_has(&serde_json::from_str(&given).unwrap(), &expected);
    assert_eq!(run["input"], given.trim_end());
    assert_says(&run["output"], "I think");
    assert!(!scripted.file("hacked").exists());
}

fn a_repeated_request_starts_no_second_command(store: &Store) {
    store.reports("a");
    let scripted = Scripted::new(store, "echo >> ran; false");
    let mut caller = Caller::local();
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
    for _ in 0..8 {
        store.report_with("a", json!({"body": "x".repeat(10_000)}));
    }
    let fails = |process: &Process, part: &str| {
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
    let slow = Scripted::with(store, PAUSE, |setup| setup.command.timeout = Duration::from_secs(1));
    fails(&slow.process, "time limit, 1s");
    slow.wait_for_grandchild_to_end("RUN-7");
    let missing = Scripted::with(store, "", |setup| {
        setup.command.program = "/no/such".into();
        setup.options.guardian = Some(|| Ok(Command::new("/bin/cat")));
    });
    fails(&missing.process, "Cannot start /no/such");
    let options = in_process(Err(Error::invalid("command", "Bad settings")));
    let misset = Process { service: Runner::new(store.settings.clone(), options).service() };
    fails(&misset, "Bad settings");
    assert_says(&misset.ok("triage_settings", json!({}))["warnings"], "Bad settings");
    let failures = store.ok("events_wait", json!({"types": "triage.run_failed"}));
    assert_eq!(failures["events"].as_array().unwrap().len(), 9);

    assert_eq!(store.run_all()["runs"], json!([]));
    let ran = Scripted::new(store, TODO).process.ok("triage_retry", json!({}));
    assert_has(&ran["runs"], &json!([{"id": "RUN-10", "todo": "T-1"}]));
}

fn a_server_answers_at_once_and_runs_two_at_a_time(store: &Store) {
    store.reports("a b c d");
    let scripted = Scripted::new(store, &format!("{PAUSE}; {TODO}"));
    let server = &scripted.process;
    let _worker = scripted.runner.worker();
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

    store.ok("triage_merge", json!({"groups": "G-1,G-2"}));
    assert_has(&store.detail("RUN-2")["run"], &json!({"status": "cancelled"}));
    scripted.go();
    eventually(|| store.ok("todo_list", json!({}))["total"] == 3);
    assert_eq!(
        column(&store.ok("triage_list", json!({}))["items"], "status"),
        "triaged triaged triaged"
    );
    scripted.wait_for_grandchild_to_end("RUN-1");
}

fn a_sleep_takes_no_run_from_a_living_process(store: &Store) {
    store.reports("a");
    let scripted = Scripted::new(store, &format!("{PAUSE}; {TODO}"));
    let worker = scripted.runner.worker();
    scripted.process.run_all();
    scripted.wait_for_start("RUN-1");
    drop(worker);
    for seconds in [8 * 3600, 8 * 3600, 365 * 86_400, -365 * 86_400] {
        store.advance(seconds);
        store.start_due();
        store.group_has("G-1", json!({"status": "running", "run": "RUN-1"}));
    }
    scripted.go();
    eventually(|| store.detail("RUN-1")["run"]["status"] == "finished");
}

fn a_run_that_was_given_up_on_is_never_started(store: &Store) {
    store.reports("a");
    // The second time, its lease was given by a clock that ran ahead.
    for (ahead, then) in [(0, 20), (365 * 86_400, -365 * 86_400)] {
        store.advance(ahead);
        let job = store.begin_and_vanish();
        let run = || store.detail(&format!("RUN-{}", job.run))["run"].take();
        store.advance(then);
        run();
        store.advance(10);
        assert_has(&run(), &json!({"status": "failed", "reason": "The process that ran it died"}));
        let late = Scripted::new(store, &format!("touch ran; {TODO}"));
        late.runner.run_job(job).unwrap();
        assert!(!late.file("ran").exists());
        store.group_has("G-1", json!({"status": "waiting"}));
    }
}

#[test]
fn on_postgres_a_process_that_may_only_have_lost_its_connection_gets_time_to_come_back() {
    let store = Store::postgres();
    store.reports("a");
    let job = store.begin_and_vanish();
    for _ in 0..2 {
        store.advance(8 * 3600);
        let silent = json!({"status": "running", "reason": "Its process has not been heard from"});
        assert_has(&store.detail("RUN-1")["run"], &silent);
        assert!(TriageRuns::new(&store.service).renew(job, TriageJob::MAX_LEASE).unwrap());
    }
    Scripted::new(&store, TODO).runner.run_job(job).unwrap();
    let run = store.detail("RUN-1")["run"].take();
    assert_eq!((&run["todo"], run.get("reason")), (&json!("T-1"), None));
}

fn a_run_whose_command_was_just_removed_is_the_default_run(store: &Store) {
    store.reports("a");
    let job = store.begin_and_vanish();
    Runner::new(store.settings.clone(), in_process(Ok(None))).run_job(job).unwrap();
    assert_has(&store.detail("RUN-1")["run"], &json!({"status": "finished", "todo": "T-1"}));
}

#[test]
fn a_command_runs_even_if_its_guardian_cannot_start() {
    let store = Store::sqlite();
    store.reports("a");
    let scripted = Scripted::with(&store, TODO, |setup| {
        setup.options.guardian = Some(|| Ok(Command::new("/no/such")));
    });
    assert_has(&scripted.process.run_all()["runs"], &json!([{"todo": "T-1"}]));
}

fn a_group_whose_runner_keeps_dying_gets_three_tries(store: &Store) {
    store.reports("a");
    let dying = Scripted::with(store, TODO, |setup| {
        setup.options.detach = Some(|_| Command::new("true").stdout(Stdio::piped()).spawn());
    });
    for status in ["waiting", "waiting", "failed"] {
        let died = json!([{"status": "failed", "reason": "The process that ran it died"}]);
        assert_has(&dying.process.run_all()["runs"], &died);
        store.group_has("G-1", json!({"status": status}));
    }
    let reason = |runner| {
        let scripted = Scripted::with(store, TODO, |setup| setup.options.detach = Some(runner));
        scripted.process.ok("triage_retry", json!({}))["runs"][0]["reason"].take()
    };
    assert_eq!(reason(|_| Command::new("echo").arg("Why").stdout(Stdio::piped()).spawn()), "Why");
    assert_says(&reason(|_| Command::new("/no/such").spawn()), "Cannot start a process");
}

#[test]
fn a_killed_runner_leaves_no_lock_file() {
    let store = Store::sqlite();
    store.reports("a");
    let database = store.settings.storage.as_ref().unwrap().file().unwrap();
    let left_by = |run| {
        let file = database.with_file_name(format!("dayshift.db-run-1-{run}"));
        std::fs::write(&file, "").unwrap();
        file
    };
    let file = left_by(1);
    let dying = Scripted::with(&store, TODO, |setup| {
        setup.options.detach = Some(|_| Command::new("true").stdout(Stdio::piped()).spawn());
    });
    dying.process.run_all();
    assert!(!file.exists());

    let job = store.begin_and_vanish();
    let file = left_by(job.run);
    store.ok("triage_dismiss", json!({"groups": "G-1"}));
    assert!(!file.exists());
}

fn an_answer_outwaits_a_locked_database(store: &Store) {
    store.reports("a");
    let scripted = Scripted::with(store, &format!("{PAUSE}; {TODO}"), |setup| {
        setup.settings.lock_timeout = Duration::from_millis(50);
    });
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| scripted.process.run_all());
        scripted.wait_for_start("RUN-1");
        store.while_locked(|| {
            scripted.go();
            scripted.wait_for_grandchild_to_end("RUN-1");
            std::thread::sleep(Duration::from_millis(500));
        });
        assert_has(&waiting.join().unwrap()["runs"], &json!([{"id": "RUN-1", "todo": "T-1"}]));
    });
}

fn two_commands_start_by_themselves_however_many_processes_look(store: &Store) {
    store.reports("a b c");
    store.advance(300);
    let servers = [(); 2].map(|()| Scripted::new(store, &format!("{PAUSE}; {TODO}")));
    let _workers = servers.each_ref().map(|it| it.runner.worker());
    // A slow turn starts only one.
    for server in [&servers[0], &servers[0], &servers[1]] {
        server.process.start_due();
    }
    let statuses = || column(&store.ok("triage_list", json!({}))["items"], "status");
    assert_eq!(statuses().matches("running").count(), 2);
    servers[0].go();
    eventually(|| statuses().matches("triaged").count() == 2);
}

#[test]
fn dismissing_a_group_ends_its_command() {
    let store = Store::sqlite();
    store.reports("a");
    let scripted =
        Scripted::with(&store, PAUSE, |setup| setup.command.timeout = Duration::from_secs(5));
    let ran: Value = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| scripted.process.run_all());
        scripted.wait_for_start("RUN-1");
        store.ok("triage_dismiss", json!({"groups": "G-1"}));
        waiting.join().unwrap()
    });
    assert_says(&ran["runs"][0]["reason"], "became dismissed");
    scripted.wait_for_grandchild_to_end("RUN-1");
    assert_eq!(store.ok("triage_undo", json!({}))["groups"][0]["status"], "waiting");
}

static LOGGED: Mutex<String> = Mutex::new(String::new());

/// Adds each event to [`LOGGED`].
struct Log;

impl Layer<Registry> for Log {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, Registry>) {
        *LOGGED.lock().unwrap() += &format!("{event:?}");
    }
}

#[test]
fn the_worker_tells_of_a_failure_outside_any_call() {
    tracing::subscriber::set_global_default(Log.with_subscriber(Registry::default())).unwrap();
    let nowhere = Runner::new(Settings::default(), in_process(Ok(None)));
    let _worker = nowhere.worker();
    let client = Process { service: nowhere.service() }.client();
    let error = client.call("todo_list", json!({})).unwrap_err();
    assert_eq!(error.code, Code::Unavailable);
    let expected = format!("Background triage failed, error: {error}");
    eventually(|| LOGGED.lock().unwrap().contains(&expected));
}
