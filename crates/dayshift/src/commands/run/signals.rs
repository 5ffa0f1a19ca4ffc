//! Stopping a run by Ctrl+C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_crew::Control;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::terminal;

const POLL: Duration = Duration::from_millis(25);

/// How long keeping the work may take after a halt. What is left then is for the next run.
const LAST_MOMENT: Duration = Duration::from_secs(15);

/// Ctrl+C lets what has begun finish. A second one, or a request to terminate, stops at once.
pub(super) fn listen(control: Arc<Control>) -> Result<()> {
    let watch = |signal| {
        let has_come = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(signal, has_come.clone())
            .map_err(|error| terminal::failure("Cannot listen for Ctrl+C", &error))?;
        Ok::<_, dayshift_api::Error>(move || has_come.swap(false, Ordering::SeqCst))
    };
    let is_interrupted = watch(SIGINT)?;
    let is_terminated = watch(SIGTERM)?;
    thread::spawn(move || {
        let mut interrupts = 0;
        while interrupts < 2 && !is_terminated() {
            thread::sleep(POLL);
            if is_interrupted() {
                interrupts += 1;
                control.drain();
            }
        }
        control.halt();
        thread::sleep(LAST_MOMENT);
        terminal::note("Stopped before all was recorded. The next run does that.");
        std::process::exit(1);
    });
    Ok(())
}
