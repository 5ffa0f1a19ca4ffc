//! Processes that are stopped, as by Ctrl+Z, while they wait for the database's lock or hold it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use dayshift_testing::eventually;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Another program that uses SQLite. It has the write lock until its input ends.
const FOREIGN_WRITER: &str = "
import sqlite3, sys
database = sqlite3.connect('dayshift.db', isolation_level=None)
database.execute('BEGIN IMMEDIATE')
print('locked', flush=True)
sys.stdin.read()";

/// A child that a failed test does not leave stopped.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn stop(&self) {
        let pid = Pid::from_child(&self.0);
        kill_process(pid, Signal::STOP).unwrap();
        assert!(waitpid(Some(pid), WaitOptions::UNTRACED).unwrap().unwrap().1.stopped());
    }

    fn finish(mut self) {
        kill_process(Pid::from_child(&self.0), Signal::CONT).unwrap();
        assert!(self.0.wait().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn with_a_todo(sandbox: Sandbox) -> Sandbox {
    let sandbox = sandbox.with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["todo", "create", "First"]);
    sandbox
}

fn foreign_writer(sandbox: &Sandbox) -> Process {
    let mut writer = Process::start(sandbox.program("python3").args(["-c", FOREIGN_WRITER]));
    let said = BufReader::new(writer.0.stdout.as_mut().unwrap()).lines().next();
    assert_eq!(said.unwrap().unwrap(), "locked");
    writer
}

/// What `doctor` says of the write lock, or null.
fn diagnosis(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).out).unwrap();
    let mut checks = report["checks"].as_array().unwrap().iter();
    checks.find(|check| check["check"] == "write lock").cloned().unwrap_or_default()
}

#[test]
fn a_stopped_waiter_blocks_nobody_and_writes_once_it_is_resumed() {
    let sandbox = with_a_todo(Sandbox::on_sqlite());
    let holder = foreign_writer(&sandbox);
    let waiter = Process::start(&mut sandbox.command(&["todo", "create", "Late"]));
    let line = sandbox.home().join("dayshift.db-queue");
    eventually(|| File::open(&line).unwrap().try_lock().is_err());
    waiter.stop();
    holder.finish();

    assert_eq!(sandbox.json(&["todo", "create", "Second"])["id"], "T-2");
    assert_eq!(diagnosis(&sandbox), Value::Null);
    waiter.finish();
    assert_eq!(sandbox.json(&["todo", "get", "T-3"])["title"], "Late");
}

#[test]
fn a_stopped_holder_is_named_and_reads_go_on() {
    let sandbox = with_a_todo(Sandbox::on_sqlite()).with("DAYSHIFT_DATABASE_TIMEOUT_SECONDS", "1");
    let server = sandbox.serve();
    sandbox.ok(&["todo", "claim", "--lease-seconds", "1"]);
    let holder = foreign_writer(&sandbox);
    let named = format!("is locked by process {} (", holder.0.id());
    let create = || server.post("/api/v1/todo_create", &[], &json!({"title": "Second"}));
    let refusal = create().body;
    assert!(refusal.contains(&named) && !refusal.contains("stopped"), "{refusal}");

    holder.stop();
    let found = diagnosis(&sandbox);
    assert_eq!(found["status"], "problem");
    // The lease has lapsed during that check.
    let warnings = sandbox.json(&["todo", "get", "T-1"])["warnings"].to_string();
    for said in [create().body, found["detail"].to_string(), warnings] {
        assert!(said.contains(&named) && said.to_lowercase().contains("(python"), "{said}");
        assert!(said.contains("), which is stopped"), "{said}");
    }

    holder.finish();
    assert_eq!(create().json()["id"], "T-2");
    // Had asking dropped the server's own locks, a command that ends would remove the log.
    sandbox.ok(&["todo", "create", "Third"]);
    assert!(sandbox.home().join("dayshift.db-wal").exists());
    sandbox.check_file();
}

#[test]
fn the_session_that_holds_a_workspace_is_named() {
    let sandbox =
        with_a_todo(Sandbox::on_postgres()).with("DAYSHIFT_DATABASE_TIMEOUT_SECONDS", "6");
    let server = sandbox.serve();
    let mut holder = sandbox.connect();
    let lock = "SET application_name = 'shell'; BEGIN; SELECT FROM workspaces FOR UPDATE";
    holder.batch_execute(lock).unwrap();
    let pid: i32 = holder.query_one("SELECT pg_backend_pid()", &[]).unwrap().get(0);
    let named = format!("session {pid} (shell, idle in transaction)");

    let refusal = server.post("/api/v1/todo_create", &[], &json!({"title": "Second"})).body;
    assert!(refusal.contains(&named), "{refusal}");
    let found = diagnosis(&sandbox);
    assert_eq!(found["status"], "warning");
    assert!(found["detail"].to_string().contains(&named), "{found}");
    holder.batch_execute("ROLLBACK").unwrap();
    assert_eq!(diagnosis(&sandbox), Value::Null);
}
