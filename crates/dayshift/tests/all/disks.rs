//! Disks that are small or read-only, and writes that are cut off. Each mount is in a namespace.

use std::fs;
use std::process::Stdio;

use dayshift_testing::eventually;
use serde_json::json;

use crate::support::Sandbox;

impl Sandbox {
    fn with_data_folder() -> Self {
        let sandbox = Self::new().with("DAYSHIFT_HOME", "~/my data?#%41");
        fs::create_dir(sandbox.home().join(DATA)).unwrap();
        sandbox.with("DAYSHIFT_WORKSPACE", "shop")
    }

    /// A shell that may mount, where `$0` is the program and `$1` the data folder.
    fn mounting(&self, script: &str) -> std::process::Command {
        let mut shell = self.program("unshare");
        shell.args(["--map-root-user", "--mount", "sh", "-ec", script]);
        shell.args([env!("CARGO_BIN_EXE_dayshift"), DATA]);
        shell
    }

    /// The program, to which the data folder is read-only.
    fn confined(&self, arguments: &str) -> std::process::Command {
        self.mounting(&format!(r#"mount --bind -o ro "$1" "$1"; exec "$0" {arguments}"#))
    }

    /// Writes `big.csv`, which takes about 7 MB in a database.
    fn write_big_list(&self) {
        let rows = (0..3000).map(|number| format!("Task {number},{}\n", "word ".repeat(350)));
        fs::write(self.home().join("big.csv"), format!("Title,Body\n{}", String::from_iter(rows)))
            .unwrap();
    }
}

/// SQLite gives a meaning to these signs in a URI.
const DATA: &str = "my data?#%41";

fn said(mut command: std::process::Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_read_only_folder_is_read_and_a_write_points_to_the_tools() {
    let sandbox = Sandbox::with_data_folder();
    let refuses_to_write = || {
        let told = said(sandbox.confined("todo create More"));
        assert!(
            told.contains("cannot be written from here") && told.contains("MCP tools"),
            "{told}"
        );
        assert!(!told.contains("DAYSHIFT_HOME"), "{told}");
    };
    let reads = |title: &str| {
        for arguments in ["todo list", &format!("todo list --query {title}"), "export"] {
            let told = said(sandbox.confined(arguments));
            assert!(
                told.contains(title)
                    && told == said(sandbox.command(&Vec::from_iter(arguments.split(' ')))),
                "{told}"
            );
        }
        refuses_to_write();
    };
    refuses_to_write();
    let told = said(sandbox.confined("doctor"));
    assert!(told.contains("MCP tools") && !told.contains("Set DAYSHIFT_HOME"), "{told}");
    sandbox.ok(&["todo", "create", "First"]);
    reads("First");
    // This one is only in the log, for as long as the server has it open.
    let mut server = sandbox.stdio(&[]);
    server.call("todo_create", json!({"title": "Second"})).unwrap();
    reads("Second");
}

#[test]
fn a_read_without_locks_never_mixes_two_moments() {
    let sandbox = Sandbox::with_data_folder();
    sandbox.write_big_list();
    sandbox.ok(&["import", "big.csv"]);
    let mut export = sandbox.confined("export");
    let mut export = export.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It has begun, and cannot finish until more is read.
    std::io::Read::read_exact(export.stdout.as_mut().unwrap(), &mut [0; 1]).unwrap();
    sandbox.ok(&["todo", "create", "Meanwhile"]);
    let told = String::from_utf8(export.wait_with_output().unwrap().stderr).unwrap();
    assert!(told.contains("changed as it was read"), "{told}");
}

#[test]
fn an_import_that_does_not_fit_gives_its_space_back() {
    let sandbox = Sandbox::with_data_folder();
    sandbox.write_big_list();
    let create = crate::support::tool_call(1, "todo_create", json!({"title": "Kept"}));
    // On the larger disk it fits in the log, but not in the database as well.
    for megabytes in [3, 10] {
        // A server keeps the log open, with a commit in it.
        let script = format!(
            r#"mount -t tmpfs -o size={megabytes}m none "$1"
               rm -f in out; mkfifo in out; "$0" <in >out & exec 3>in 4<out
               echo '{create}' >&3; read -r answer <&4
               "$0" import big.csv || true
               [ "$(du -sk "$1" | cut -f 1)" -lt 1000 ] && echo Freed
               "$0" todo list; exec 3>&-; wait"#
        );
        let told = said(sandbox.mounting(&script));
        for part in ["Free some space", "Freed", "Kept"] {
            assert!(told.contains(part), "{megabytes} MB: {told}");
        }
    }
}

#[test]
fn a_backup_or_an_export_that_is_cut_off_leaves_no_file() {
    let sandbox = Sandbox::with_data_folder();
    sandbox.write_big_list();
    sandbox.ok(&["import", "big.csv"]);
    let folder = sandbox.home().join("saved");
    fs::create_dir(&folder).unwrap();
    for (signal, arguments) in [
        (rustix::process::Signal::INT, &["backup", "saved"][..]),
        (rustix::process::Signal::TERM, &["export", "-o", "saved/all.jsonl"]),
        (rustix::process::Signal::KILL, &["backup", "saved/all.jsonl"]),
    ] {
        let mut child = sandbox.command(arguments).stdout(Stdio::null()).spawn().unwrap();
        let is_draft = |file: fs::DirEntry| {
            file.path().read_link().is_ok_and(|name| name.starts_with(&folder))
                && fs::metadata(file.path()).is_ok_and(|file| file.is_file() && file.len() > 0)
        };
        let open_files = format!("/proc/{}/fd", child.id());
        eventually(|| fs::read_dir(&open_files).unwrap().flatten().any(is_draft));
        rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        // A quick machine may have finished, and a shell may have had SIGINT ignored.
        for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let text = fs::read_to_string(&file).unwrap();
            assert!(text.lines().last().unwrap().starts_with(r#"{"end":true"#), "{file:?}");
            fs::remove_file(file).unwrap();
        }
    }
}
