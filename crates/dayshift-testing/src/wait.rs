//! Waiting for what another thread or process does.

use std::time::{Duration, Instant};

/// Waits until `condition` holds.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "it did not happen in a minute");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Waits until the process whose id is in `file` has ended. Nothing may be there to reap it.
#[cfg(unix)]
#[track_caller]
pub fn until_process_ends(file: &std::path::Path) {
    let id = std::fs::read_to_string(file).unwrap();
    let mut state = std::process::Command::new("ps");
    state.args(["-o", "stat=", "-p", id.trim()]);
    eventually(|| matches!(state.output().unwrap().stdout.trim_ascii(), [] | [b'Z', ..]));
}
