//! Triage with real processes: the user's own command, crashes, and what people read.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use dayshift_api::Toolsets;
use dayshift_server::mcp::list_tools;
use dayshift_testing::{eventually, until_process_ends};
use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer, on_both_databases};

on_both_databases!(
    racing_processes_make_one_todo,
    a_killed_run_is_taken_over_and_leaves_no_child,
    a_command_runs_once_however_its_server_is_ended,
    a_sleep_counts_against_neither_the_lease_nor_the_time_limit,
);

const DATA: &str = ".local/share/dayshift";
const TODO: &str = r#"echo '{"result":"todo"}'"#;

/// The first time, it starts a grandchild, leaves its id in the file `pid` and its runner's in
/// `runner`, and waits.
const STALL: &str =
    "cd; [ -e pid ] || { echo $PPID > runner; sleep 60 & echo $! > new; mv new pid; wait; }";

/// Adds its runner's id to the file `runner`, and goes on once there is a file `go`.
const PAUSE: &str = "cd; echo $PPID >> runner; until [ -e go ]; do sleep 0.02; done";

/// Signals processes, or with a minus their groups. One that has gone is passed over.
fn signal(name: &str, ids: &str) {
    Command::new("sh").args(["-c", &format!("kill -s {name} -- {ids}")]).output().unwrap();
}

/// The ids of all that descend from a process, as a client finds them in order to end them.
fn descendants(id: &str) -> String {
    let listed = Command::new("ps").args(["-A", "-o", "ppid=", "-o", "pid="]).output().unwrap();
    let listed = String::from_utf8(listed.stdout).unwrap();
    let pairs = listed.lines().filter_map(|line| line.trim().split_once(' '));
    let children = pairs.filter(|(parent, _)| *parent == id).map(|(_, child)| child.trim());
    children.map(|child| format!(" {child}{}", descendants(child))).collect()
}

fn script(text: &str) -> Value {
    json!(["/bin/sh", "-c", text])
}

/// An answer whose reason is `word`, as the script's shell expands it.
fn says(word: &str) -> Value {
    script(&format!(r#"echo "{{\"result\":\"needs_info\",\"reason\":\"{word}\"}}""#))
}

impl Sandbox {
    fn configure(&self, settings: impl AsRef<[u8]>) {
        let chosen = self.home().join("dayshift.db").exists();
        let folder = self.home().join(if chosen { "" } else { DATA });
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("triage.json"), settings).unwrap();
    }

    /// The reason that a run gives in `workspace`. The default run gives none.
    fn reason_in(&self, workspace: &str) -> String {
        let filed = self.json(&["triage", "report", "Bug", "--workspace", workspace]);
        let group = filed["group"].as_str().unwrap();
        let ran = self.json(&["triage", "run", group, "--workspace", workspace]);
        ran["runs"][0]["reason"].as_str().unwrap_or("default").to_owned()
    }

    fn run_statuses(&self) -> Vec<Value> {
        let runs = self.json(&["triage", "list", "runs"]);
        runs["items"].as_array().unwrap().iter().map(|run| run["status"].clone()).collect()
    }

    /// The id of each runner that has started its command, once there is one.
    fn runners(&self) -> Vec<String> {
        let read = || fs::read_to_string(self.home().join("runner")).unwrap_or_default();
        eventually(|| read().ends_with('\n'));
        read().lines().map(str::to_owned).collect()
    }

    fn go_on_and_expect_one_run(&self) {
        fs::write(self.home().join("go"), "").unwrap();
        eventually(|| self.json(&["todo", "list"])["total"] == 1);
        assert_eq!(self.run_statuses(), ["finished"]);
        assert_eq!(self.runners().len(), 1);
        until_process_ends(&self.home().join("runner"));
    }

    fn wait_for_stall(&self) {
        eventually(|| self.home().join("pid").exists());
    }

    fn wait_for_grandchild_to_end(&self) {
        until_process_ends(&self.home().join("pid"));
    }
}

fn racing_processes_make_one_todo(sandbox: &Sandbox) {
    sandbox.ok(&["triage", "configure", "--quiet-seconds", "0"]);
    sandbox.configure(json!({"command": script(&format!("cd; echo >> ran; {TODO}"))}).to_string());
    let servers = [sandbox.serve(), sandbox.serve()];
    let all = |arguments: &[&str]| {
        let spawn = |_| {
            sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        let children: Vec<_> = (0..8).map(spawn).collect();
        children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    };
    all(&["triage", "report", "Crash", "--fingerprint", "one"]);
    all(&["triage", "run", "G-1"]);
    eventually(|| sandbox.run_statuses() == ["finished"]);
    let groups = servers[0].post("/api/v1/triage_list", &[], &json!({})).json();
    assert_eq!((&groups["total"], &groups["items"][0]["report_count"]), (&json!(1), &json!(8)));
    assert_eq!(sandbox.json(&["todo", "list"])["total"], 1);
    assert_eq!(fs::read_to_string(sandbox.home().join("ran")).unwrap(), "\n");
    sandbox.check_file();
}

fn a_killed_run_is_taken_over_and_leaves_no_child(sandbox: &Sandbox) {
    sandbox.ok(&["triage", "report", "Crash"]);
    let settings = json!({"command": script(&format!("{STALL}; {TODO}")), "timeout_seconds": 3});
    sandbox.configure(settings.to_string());
    let mut first = sandbox.stdio(&["--toolsets", "all"]);
    assert_eq!(first.call("triage_run", json!({})).unwrap()["runs"][0]["status"], "running");
    sandbox.wait_for_stall();
    first.kill();
    signal("KILL", &sandbox.runners()[0]);
    sandbox.wait_for_grandchild_to_end();

    let _servers = [sandbox.serve(), sandbox.serve()];
    eventually(|| sandbox.json(&["todo", "list"])["total"] == 1);
    assert_eq!(sandbox.run_statuses(), ["finished", "failed"]);
    sandbox.check_file();
}

fn a_command_runs_once_however_its_server_is_ended(sandbox: &Sandbox) {
    sandbox.ok(&["triage", "configure", "--quiet-seconds", "0"]);
    sandbox.ok(&["triage", "report", "Crash", "--severity", "critical"]);
    sandbox.configure(json!({"command": script(&format!("{PAUSE}; {TODO}"))}).to_string());
    for name in ["KILL", "TERM", "HUP"] {
        let mut command = sandbox.stdio_command(&["--workspace", "other"]);
        command.process_group(0);
        let mut server = StdioServer::start(command);
        server.call("todo_list", json!({})).unwrap();
        sandbox.runners();
        // By then it has looked for groups to run.
        std::thread::sleep(Duration::from_millis(1200));
        let id = server.child.id().to_string();
        signal(name, &format!("-{id}{}", descendants(&id)));
        // No process may keep the client's pipe open.
        assert_eq!(server.receive(), None);
    }
    sandbox.go_on_and_expect_one_run();
}

fn a_sleep_counts_against_neither_the_lease_nor_the_time_limit(sandbox: &Sandbox) {
    sandbox.ok(&["triage", "report", "Crash"]);
    let settings = json!({"command": script(&format!("{PAUSE}; {TODO}")), "timeout_seconds": 5});
    sandbox.configure(settings.to_string());
    let mut server = sandbox.stdio(&["--toolsets", "all"]);
    server.call("triage_run", json!({})).unwrap();
    let runner = sandbox.runners().remove(0);
    // The server stays awake, as if it were the first to wake.
    signal("STOP", &runner);
    std::thread::sleep(Duration::from_secs(8));
    signal("CONT", &runner);
    std::thread::sleep(Duration::from_millis(200));
    sandbox.go_on_and_expect_one_run();
}

#[test]
fn the_stdio_server_runs_groups_once_work_is_used_and_exits_without_waiting() {
    let command = script(&format!("{PAUSE}; {TODO}"));
    let sandbox = Sandbox::new().with("DAYSHIFT_TRIAGE_COMMAND", &command.to_string());
    sandbox.ok(&["triage", "configure", "--quiet-seconds", "0"]);
    sandbox.ok(&["triage", "report", "Crash"]);
    let mut server = sandbox.stdio(&[]);
    server.call("get_current_time", json!({})).unwrap();
    #[cfg(target_os = "linux")]
    {
        let entries =
            |folder| fs::read_dir(format!("/proc/{}/{folder}", server.child.id())).unwrap();
        assert_eq!(entries("task").count(), 1);
        let mut files = entries("fd").map(|entry| entry.unwrap().path().read_link().unwrap());
        assert!(!files.any(|file| file.starts_with(sandbox.home())));
    }
    server.call("todo_list", json!({})).unwrap();
    sandbox.runners();
    server.finish();
    sandbox.go_on_and_expect_one_run();
}

#[test]
fn a_commands_own_dayshift_runs_nothing_in_the_background() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TRIAGE_COMMAND", &script(TODO).to_string());
    let sandbox = sandbox.with("DAYSHIFT_TRIAGE_RUN", "RUN-9");
    let mut inner = sandbox.stdio(&["--toolsets", "all"]);
    inner.call("triage_report", json!({"title": "Crash"})).unwrap();
    assert_eq!(inner.call("triage_run", json!({})).unwrap()["runs"][0]["status"], "finished");
}

#[test]
fn the_command_is_the_workspaces_then_the_variables_then_the_files() {
    let sandbox = Sandbox::new();
    let workspaces = json!({"Shop": {"command": says("shop")}, "plain": {"command": []}});
    sandbox.configure(json!({"command": says("all"), "workspaces": workspaces}).to_string());
    assert_eq!(
        ["shop", "plain", "other"].map(|name| sandbox.reason_in(name)),
        ["shop", "default", "all"]
    );
    let sandbox = sandbox.with("DAYSHIFT_TRIAGE_COMMAND", &says("variable").to_string());
    assert_eq!(["shop", "other"].map(|name| sandbox.reason_in(name)), ["shop", "variable"]);
}

#[test]
fn a_repositorys_files_never_name_the_command() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", ".");
    fs::write(
        sandbox.home().join("triage.json"),
        json!({"command": says("repository")}).to_string(),
    )
    .unwrap();
    assert_eq!(sandbox.reason_in("."), "default");

    // A relative program is looked for in the data folder, not where Dayshift was started.
    let sandbox = Sandbox::new().with("DAYSHIFT_TRIAGE_COMMAND", r#"["./tool"]"#);
    std::os::unix::fs::symlink("/bin/echo", sandbox.home().join("tool")).unwrap();
    assert!(sandbox.reason_in(".").contains("dayshift/./tool"));
}

#[test]
fn the_command_has_its_own_settings_and_none_of_our_secrets() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TOKEN", "secret").with("PGPASSWORD", "secret");
    let sandbox = sandbox.with("AGENT_KEY", "kept").with("DAYSHIFT_HOME", &format!("~/{DATA}"));
    fs::create_dir(sandbox.home().join("checkout")).unwrap();
    let command = says(
        "$DAYSHIFT_TOKEN$PGPASSWORD$AGENT_KEY $DAYSHIFT_HOME $DAYSHIFT_TRIAGE_RUN $A$B ${PWD##*/}",
    );
    let shop = json!({"directory": "~/checkout", "env": {"B": "3"}});
    sandbox.configure(
        json!({"command": command, "env": {"A": "1", "B": "2"}, "workspaces": {"shop": shop}})
            .to_string(),
    );
    assert_eq!(sandbox.reason_in("shop"), format!("kept ~/{DATA} RUN-1 13 checkout"));
    assert_eq!(sandbox.reason_in("other"), format!("kept ~/{DATA} RUN-1 12 dayshift"));
}

#[test]
fn the_file_is_read_as_people_save_it_and_a_bad_one_fails_the_run() {
    let sandbox = Sandbox::new();
    let command = says("é");
    let typed = format!("\u{feff}{{\r\n  // Ours\r\n  \"command\": {command},\r\n}}\r\n");
    let wide: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = typed.chars().skip(1).map(|letter| letter as u8).collect();
    for (file, part) in [
        (typed.as_bytes(), "é"),
        (&wide, "é"),
        (&latin, "not UTF-8"),
        (b"", "default"),
        (br#"{"command": ["true"], "timeout_seconds": "60.0"}"#, "does not fit"),
        (b"{\"command\": [", "line 1"),
        (br#"{"command": "agent --json"}"#, "Give a list of arguments"),
        (br#"{"comand": ["agent"]}"#, "unknown field `comand`"),
        (br#"{"command": ["agent"], "timeout_seconds": 0}"#, "1 to 86400"),
    ] {
        sandbox.configure(file);
        let reason = sandbox.reason_in("shop");
        assert!(reason.contains(part), "{reason}");
    }
    let path = sandbox.home().join(DATA).join("triage.json");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o666)).unwrap();
    assert!(sandbox.reason_in("shop").contains("anyone may write"));
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    assert!(sandbox.reason_in("shop").contains("cannot be used"));
    let sandbox = Sandbox::new().with("DAYSHIFT_TRIAGE_COMMAND", "agent --json");
    assert!(sandbox.reason_in("shop").contains("no JSON list"));
}

#[test]
fn a_session_reads_well() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    let mut session = String::new();
    for line in [
        "list",
        "configure|--high|none",
        "report|Export drops \u{1b}[31m rows|--fingerprint|rows|--severity|high|--path|src/a.rs",
        "report|Rows are missing|--fingerprint|rows",
        "report|Slow login",
        "list|reports|--limit|2",
        "merge|G-1|G-2|--dry-run",
        "split|R-2",
        "get|R-2",
        "undo",
        "move|R-1|--into|G-1",
        "dismiss|G-2|--reason|By design",
        "run",
        "run",
        "list",
        "list|todos",
    ] {
        let arguments: Vec<&str> = ["triage"].into_iter().chain(line.split('|')).collect();
        let shown = arguments.join(" ").escape_debug().to_string();
        session += &format!("$ dayshift {shown}\n{}\n", sandbox.ok(&arguments));
    }
    let is_time = |word: &str| word.starts_with("20") && word.ends_with('Z');
    let steady = |line: &str| {
        if line.starts_with("version ") {
            return "version         DIGEST".to_owned();
        }
        line.split(' ')
            .map(|word| if is_time(word) { "TIME" } else { word })
            .collect::<Vec<_>>()
            .join(" ")
    };
    insta::assert_snapshot!(session.lines().map(steady).collect::<Vec<_>>().join("\n"));
}

#[test]
fn triage_report_fits_its_budget() {
    let tools = list_tools(Toolsets::default());
    let tool = tools.iter().find(|tool| tool["name"] == "triage_report").unwrap();
    let read = json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    assert!(read.to_string().len() <= 950, "{read}");
}
