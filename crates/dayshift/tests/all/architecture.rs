//! The rules of ARCHITECTURE.md.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const SQL: &[&str] = &["rusqlite", "postgres", "tokio-postgres"];
const FRONT: &[&str] = &["axum", "hyper", "clap", "ratatui", "maud"];
const ENVIRONMENT: &[&str] = &["std::env", "env::var"];

/// Each crate, and those of ours that it may import.
const LAYERS: &[(&str, &str)] = &[
    ("testing", ""),
    ("time", ""),
    ("match", ""),
    ("api", "time"),
    ("formats", "api time"),
    ("store", "api"),
    ("timetools", "api time formats"),
    ("work", "api time formats match store timetools"),
    ("runner", "api time work"),
    ("crew", "api time runner"),
    ("remote", "api"),
    ("views", "api time"),
    ("dialogue", "api time views"),
    ("tui", "api time views"),
    ("web", "api time formats views"),
    ("server", "api formats work remote web"),
    ("dayshift", "api formats work runner crew remote views dialogue tui web server"),
    ("desktop", "api views server dayshift"),
    ("voice", "api dayshift"),
];

pub fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// The libraries that a crate must not know.
fn barred_libraries(name: &str) -> Vec<&'static str> {
    match name {
        "store" | "testing" => FRONT.to_vec(),
        "time" => [SQL, FRONT, &["tokio", "serde_json"]].concat(),
        "work" => [SQL, &["tokio", "axum", "hyper", "clap", "ratatui"]].concat(),
        "tui" => [SQL, &["tokio", "axum", "hyper", "clap"]].concat(),
        "web" => [SQL, &["tokio", "axum", "hyper", "clap"]].concat(),
        "server" => [SQL, &["clap"]].concat(),
        "dayshift" => SQL.to_vec(),
        "voice" => [SQL, &["ureq"]].concat(),
        "desktop" => [SQL, &["axum"]].concat(),
        _ => [SQL, FRONT, &["tokio"]].concat(),
    }
}

#[test]
fn each_crate_imports_only_what_it_may() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap().trim_start_matches("dayshift-");
        let rule = LAYERS.iter().find(|(known, _)| *known == name);
        let (_, ours) = rule.unwrap_or_else(|| panic!("{name} has no rules yet"));
        let dependencies = package["dependencies"].as_array().unwrap();
        for dependency in dependencies.iter().filter(|one| one["kind"].is_null()) {
            let import = dependency["name"].as_str().unwrap();
            let is_allowed = if dependency["path"].is_string() {
                ours.split(' ').any(|one| one == import.trim_start_matches("dayshift-"))
            } else {
                !barred_libraries(name).contains(&import)
            };
            assert!(is_allowed, "{name} imports {import}");
        }
    }
}

pub fn product_code(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_string_lossy();
        if stem.ends_with("tests") || stem == "testing" {
            continue;
        }
        if path.is_dir() {
            files.extend(product_code(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.split_inclusive('\n').take_while(|line| *line != "mod tests {\n");
            files.push((path, lines.filter(|line| !line.trim_start().starts_with("//")).collect()));
        }
    }
    files
}

#[test]
fn only_the_program_reads_the_environment_and_the_time_crate_reads_nothing() {
    let outside = [ENVIRONMENT, &["std::fs", "::now()", "TimeZone::system", "try_system"]].concat();
    for (name, barred) in [
        ("time", &*outside),
        ("match", &outside),
        ("api", &outside),
        ("dialogue", &outside),
        ("remote", ENVIRONMENT),
        ("views", ENVIRONMENT),
        ("tui", ENVIRONMENT),
        ("web", ENVIRONMENT),
        ("store", ENVIRONMENT),
        ("timetools", ENVIRONMENT),
        ("work", ENVIRONMENT),
        ("runner", &["env::var"]),
        ("crew", &["env::var"]),
        ("server", ENVIRONMENT),
    ] {
        for (path, code) in product_code(&crates().join(format!("dayshift-{name}/src"))) {
            assert_eq!(
                barred.iter().find(|words| code.contains(**words)),
                None,
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn work_starts_no_thread_or_process() {
    let barred = ["std::process", "thread::spawn", "thread::scope", "thread::Builder"];
    for (path, code) in product_code(&crates().join("dayshift-work/src")) {
        assert_eq!(barred.iter().find(|words| code.contains(**words)), None, "{}", path.display());
    }
}

#[test]
fn no_test_file_is_forgotten() {
    let folder = crates().join("dayshift/tests/all");
    let declared: BTreeSet<_> = include_str!("main.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_module =
            path.extension().is_some_and(|ending| ending == "rs") || path.join("mod.rs").exists();
        assert!(
            !is_module || name == "main" || declared.contains(name),
            "{name} is not in main.rs"
        );
    }
}
