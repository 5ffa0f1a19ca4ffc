//! Records which commit is being built, for `get_server_info`.

#![allow(clippy::print_stdout, reason = "a build script talks to Cargo on standard output")]

use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A published crate may be unpacked inside somebody else's repository.
    if git(&["ls-files", "--error-unmatch", "build.rs"]).is_none() {
        return;
    }
    println!("cargo::rerun-if-changed=..");
    if let Some(log) = git(&["rev-parse", "--git-path", "logs/HEAD"]) {
        println!("cargo::rerun-if-changed={log}");
    }
    for (name, arguments) in [
        ("REVISION", &["rev-parse", "--short", "HEAD"][..]),
        ("BRANCH", &["branch", "--show-current"]),
        ("CHANGES", &["--no-optional-locks", "diff", "--shortstat", "HEAD"]),
    ] {
        if let Some(value) = git(arguments).filter(|value| !value.is_empty()) {
            println!("cargo::rustc-env=DAYSHIFT_BUILD_{name}={value}");
        }
    }
}
