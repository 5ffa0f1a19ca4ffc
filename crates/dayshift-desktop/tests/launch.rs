//! What the program does before it has a window. The rest is in the repository's `tests/desktop`.

#![cfg(target_os = "linux")]

use std::process::Command;

#[test]
fn what_stops_it_from_starting_is_named() {
    for (arguments, cause) in [
        (&[][..], "There is no display to open a window on [UNAVAILABLE]\nhint: Run it from"),
        (&["--workspace", "./missing"], "The folder \"./missing\" cannot be read"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let mut program = Command::new(env!("CARGO_BIN_EXE_mcp-web"));
        program.env_clear().envs(std::env::vars().filter(|it| it.0 == "LLVM_PROFILE_FILE"));
        program.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
        let ran = program.current_dir(&home).args(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(1) && said.contains(cause), "{said}");
    }
}

#[test]
fn the_released_flags_are_still_taken() {
    let flags = "--local-timezone UTC --workspace shop --server off --no-notifications --help";
    let ran = Command::new(env!("CARGO_BIN_EXE_mcp-web")).args(flags.split(' ')).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
}
