//! Records which commit is being built, for `get_server_info`, and tells the linker how to save memory.

#![allow(clippy::print_stdout, reason = "a build script talks to Cargo on standard output")]

use std::env;
use std::process::Command;

/// The first GNU C library that can load packed relocations.
const FIRST_GLIBC_TO_UNPACK: (u32, u32) = (2, 36);

/// What a program prints, if it succeeds.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn git(arguments: &[&str]) -> Option<String> {
    output_of("git", arguments)
}

/// The version of this machine's GNU C library, if the program is built to run on it.
fn glibc_version() -> Option<(u32, u32)> {
    let target = env::var("TARGET").ok()?;
    if !target.ends_with("-linux-gnu") || target != env::var("HOST").ok()? {
        return None;
    }
    let text = output_of("getconf", &["GNU_LIBC_VERSION"])?;
    let mut numbers = text.strip_prefix("glibc ")?.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next()??))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The loader reads every relocation at each start. Unpacked, they take most of a megabyte.
    if glibc_version() >= Some(FIRST_GLIBC_TO_UNPACK) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    record_commit();
}

fn record_commit() {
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
