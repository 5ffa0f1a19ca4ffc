//! `import`, `export` and `backup`.

use std::fs::{self, File};
use std::process::Stdio;

use serde_json::json;

use crate::support::Sandbox;

const LIST: &str = "Job;Due;Status;Cost\nSweep;03/04/2031;Done;5\n=Cook\u{202e};;Parked;\n";
const IMPORT: [&str; 6] = ["import", "list.csv", "--column", "title=Job", "--date-order", "DMY"];

fn filled(sandbox: Sandbox) -> Sandbox {
    fs::write(sandbox.home().join("list.csv"), LIST).unwrap();
    sandbox.ok(&IMPORT);
    sandbox
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.home().join(name)).unwrap()
}

#[test]
fn an_import_asks_what_it_cannot_tell_and_reports_what_it_did() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    fs::write(sandbox.home().join("list.csv"), LIST).unwrap();
    assert!(sandbox.refused(&IMPORT[..2]).contains("--column title=NAME"));
    assert!(sandbox.refused(&IMPORT[..4]).contains("(line 2) may be 3 April 2031 or 4 March"));
    assert!(sandbox.refused(&["import", "gone.csv"]).contains("Cannot read gone.csv"));
    assert_eq!(sandbox.run(&["import", ".", "--column", "Job"]).code, Some(2));
    let planned =
        sandbox.json(&["import", ".", "--column=title=Job", "--date-order=mdy", "--dry-run"]);
    assert_eq!((&planned["imported"], &planned["unused_fields"]), (&json!(2), &json!(["Cost"])));
    let ran = sandbox.run(&IMPORT);
    assert_eq!(
        ran.out,
        "Imported 2 TODOs from csv into shop\n  open          1\n  done          1\n\n\
         Left out:\n  Fields that a TODO has no place for (1): \"Cost\"\n\n\
         Assumed:\n  Parked. Its status was \"Parked\" (1): line 3\n\n\
         0 TODOs are ready\n"
    );
    assert_eq!(ran.err, "");
    assert_eq!(sandbox.json(&["todo", "get", "T-1"])["due"], "2031-04-03T23:59:59+00:00");
    let again = sandbox.ok(&[&IMPORT[..], &["--dry-run"]].concat());
    assert!(again.starts_with("Would import 0 TODOs") && again.contains("already here  2"));
}

#[test]
fn an_import_is_taken_back_by_the_command_that_made_it() {
    let sandbox = filled(Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop"));
    fs::write(sandbox.home().join("more.csv"), "Title\nDust\n").unwrap();
    sandbox.ok(&["import", "more.csv"]);
    sandbox.ok(&["todo", "comment", "T-2", "Pasta"]);
    let planned = sandbox.ok(&["import", "--undo", "--dry-run"]);
    assert_eq!(planned, "Would take back 1 TODO from I-2 (more.csv)\n");
    assert_eq!(
        sandbox.ok(&["import", "./list.csv", "--undo"]),
        "Took back 1 TODO from I-1 (list.csv)\n\nKept:\n  Changed since the import (1): T-2\n"
    );
    assert!(sandbox.refused(&["import", "--undo", "I-1"]).contains("already taken back"));
    assert!(sandbox.ok(&["workspace", "imports"]).contains("2 TODOs, taken back  list.csv"));
    assert_eq!(sandbox.run(&["import"]).code, Some(2));
}

#[test]
fn the_format_of_an_export_follows_the_flag_or_the_name() {
    let sandbox = filled(Sandbox::new());
    for (format, name, part) in [
        ("csv", "a.CSV", r#""T-2","'=Cook"#),
        ("markdown", "a.md", "## T-1 Sweep"),
        ("ics", "a.ics", "DUE;VALUE=DATE:20310403"),
        ("jsonl", "a.txt", "\"table\":\"todos\""),
    ] {
        assert_eq!(sandbox.ok(&["export", "-o", name]), format!("Wrote 2 TODOs to {name}\n"));
        assert_eq!(sandbox.ok(&["export", "--format", format]), read(&sandbox, name));
        assert!(read(&sandbox, name).contains(part), "{name}");
    }
}

#[test]
fn an_export_replaces_only_what_this_store_has_seen() {
    let here = filled(Sandbox::new().with("DAYSHIFT_HOME", "data"));
    let there = Sandbox::new();
    let shared = here.home().join("all.jsonl");
    let export = ["export", "--output", shared.to_str().unwrap()];
    here.ok(&export);
    there.ok(&["import", export[2]]);
    there.ok(&["todo", "create", "Theirs"]);
    assert_eq!(there.json(&export)["todos"], 3);
    fs::write(here.home().join("cut.jsonl"), &read(&here, "all.jsonl")[..300]).unwrap();
    for (name, words) in [
        ("all.jsonl", "has not seen"),
        ("list.csv", "has not seen"),
        ("cut.jsonl", "cut short"),
        ("data", "may replace"),
        ("data/dayshift.db", "may replace"),
        ("no/folder.jsonl", "Cannot write"),
    ] {
        assert!(here.refused(&["export", "-o", name]).contains(words), "{name}");
    }
    assert!(read(&here, "all.jsonl").contains("Theirs") && read(&here, "list.csv") == LIST);
    here.ok(&[&export[..], &["--force"]].concat());
    assert_eq!(read(&here, "all.jsonl"), here.ok(&["export"]));
}

#[test]
fn a_reader_that_leaves_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Sandbox::new().command(&["export"]).stdout(writer).status().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_one() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let output = Sandbox::new().command(&["export"]).stdout(full).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("Cannot write the export"));
}

#[test]
fn a_backup_taken_while_others_write_restores_between_sqlite_and_postgres() {
    for (from, to) in
        [(Sandbox::new(), Sandbox::on_postgres()), (Sandbox::on_postgres(), Sandbox::new())]
    {
        let from = filled(from.with("DAYSHIFT_WORKSPACE", "shop"));
        let create =
            |_| from.command(&["todo", "create", "More"]).stdout(Stdio::null()).spawn().unwrap();
        let writers: Vec<_> = (0..6).map(create).collect();
        let backup = from.json(&["backup"]);
        for mut writer in writers {
            assert!(writer.wait().unwrap().success());
        }
        let path = backup["path"].as_str().unwrap();
        let mut restore = to.command(&["import", "-"]);
        assert!(restore.stdin(File::open(path).unwrap()).output().unwrap().status.success());
        assert_eq!(to.ok(&["export"]), fs::read_to_string(path).unwrap());
        let listed = to.json(&["todo", "list", "--status", "all", "--workspace", "shop"]);
        assert_eq!(listed["total"], backup["todos"]);
        assert_eq!(from.ok(&["backup", "mine.jsonl"]), "Wrote 8 TODOs to mine.jsonl\n");
    }
}
