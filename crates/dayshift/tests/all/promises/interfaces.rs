//! Tools, arguments, results, commands, flags, settings and routes are never removed or narrowed.
//!
//! `./dev generate` records new ones in `interfaces.txt`, but only once nothing there is broken.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dayshift_api::Code;
use dayshift_api::OPERATIONS;

use super::facts;
use crate::architecture::{crates, product_code};
use crate::support::Sandbox;

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn operations(facts: &mut BTreeSet<String>) {
    for entry in OPERATIONS {
        let name = entry.spec.name;
        facts.insert(format!("operation {name} needs a role <= {}", entry.spec.role as u8));
        facts.extend(entry.spec.toolset.map(|set| format!("tool {name} is in {}", set.name())));
        let positional = entry.spec.positional.iter().enumerate();
        facts.extend(positional.map(|(at, it)| format!("argument {name}.{it} is word {at}")));
        facts::of_argument(name, &entry.input_schema(), facts);
        facts::of_result(name, &entry.output_schema(), facts);
    }
    for variant in schemars::schema_for!(Code).as_value()["oneOf"].as_array().unwrap() {
        let code: Code = serde_json::from_value(variant["const"].clone()).unwrap();
        facts.insert(format!("code {code} is status {}", code.http_status()));
    }
}

/// The flags and subcommands of `command` and of all below it, as its help lists them.
fn commands(sandbox: &Sandbox, program: &str, words: &[&str], facts: &mut BTreeSet<String>) {
    let help = sandbox.program(program).args(words).arg("-h").output().unwrap().stdout;
    let name = Path::new(program).file_stem().unwrap().to_str().unwrap();
    let command = [&[name], words].concat().join(" ");
    let mut section = "";
    facts.insert(format!("command {command}"));
    for line in str::from_utf8(&help).unwrap().lines() {
        let indent = line.len() - line.trim_start().len();
        let entry = line.trim_start().split("  ").next().unwrap_or_default();
        match (indent, section) {
            (0, _) => section = line,
            (2, _) if section.to_lowercase().ends_with("commands:") && entry != "help" => {
                commands(sandbox, program, &[words, &[entry]].concat(), facts);
            }
            (_, "Global options:") if !words.is_empty() => {}
            (2..=6, _) if entry.starts_with('-') => {
                let flags = entry.split([' ', ',', '[']).filter(|word| word.starts_with('-'));
                let own = flags.filter(|flag| !["-h", "--help"].contains(flag));
                facts.extend(own.map(|flag| format!("flag {command} {flag}")));
            }
            _ => {}
        }
    }
}

/// The variables that the manual lists, and that the programs really read.
fn settings(facts: &mut BTreeSet<String>) {
    let sources = crates().read_dir().unwrap().map(|it| it.unwrap().path().join("src"));
    let code: Vec<_> = sources.flat_map(|it| product_code(&it)).map(|(_, code)| code).collect();
    let manual = std::fs::read_to_string(here("../../docs/settings.md")).unwrap();
    let names = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    for name in names {
        let is_read = code.iter().any(|code| code.contains(&format!("{name:?}")));
        assert!(is_read, "docs/settings.md lists {name}, which nothing reads");
        facts.insert(format!("setting {name}"));
    }
}

/// Each method of each path that the server's source names, as the running server lists them.
fn routes(facts: &mut BTreeSet<String>) {
    let code = product_code(&crates().join("dayshift-server/src"));
    let calls = code.iter().flat_map(|(_, code)| code.split(".route(").skip(1));
    let named = calls.filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next());
    let pages = dayshift_web::PATHS.iter().copied().chain([dayshift_web::LIVE_PATH]);
    let sandbox = Sandbox::new().with("DAYSHIFT_TOKEN", "a-long-enough-secret");
    let server = sandbox.serve();
    for path in named.chain(pages) {
        let target = path.replace(['{', '*', '}'], "");
        let reply =
            server.send("TRACE", &target, &[("authorization", "Bearer a-long-enough-secret")], b"");
        let allowed = reply.headers.get("allow").map_or("", |it| it.to_str().unwrap());
        let methods = allowed.split([',', ' ']).filter(|method| !["", "HEAD"].contains(method));
        facts.extend(methods.map(|method| format!("route {method} {path}")));
    }
}

#[test]
fn nothing_that_was_promised_is_removed_or_narrowed() {
    let mut current = BTreeSet::new();
    operations(&mut current);
    for program in [env!("CARGO_BIN_EXE_dayshift"), env!("CARGO_BIN_EXE_director")] {
        commands(&Sandbox::new(), program, &[], &mut current);
    }
    settings(&mut current);
    routes(&mut current);
    let file = here("tests/all/promises/interfaces.txt");
    let promised = std::fs::read_to_string(&file).unwrap().lines().map(str::to_owned).collect();
    assert_eq!(facts::broken(&promised, &current), [""; 0], "these promises are broken");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(file, Vec::from_iter(current).join("\n") + "\n").unwrap();
    } else {
        let new = Vec::from_iter(current.difference(&promised));
        assert!(new.is_empty(), "run ./dev generate to record {new:#?}");
    }
}
