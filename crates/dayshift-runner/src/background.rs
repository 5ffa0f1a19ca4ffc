//! A thread that looks for work again and again.

use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use dayshift_api::{Cancellation, Result};

/// Other processes make work too, and tell nobody, so the thread polls.
const PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(15);

/// How long a step should hold a lock, and how long it is left to others before the next one.
pub(crate) const TIME_SLICE: Duration = Duration::from_millis(40);

/// How long stopping waits for a step to end.
const GRACE: Duration = Duration::from_millis(250);

/// Repeats one step on a thread of its own. It has no thread until it is started.
#[derive(Debug)]
pub(crate) struct BackgroundLoop {
    name: &'static str,
    stop: Arc<Cancellation>,
    thread: OnceLock<Option<JoinHandle<()>>>,
}

impl BackgroundLoop {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, stop: Arc::default(), thread: OnceLock::new() }
    }

    /// Starts the thread, unless it has been started. `step` says whether it left work that could
    /// be done at once.
    pub(crate) fn start(&self, step: impl Fn() -> Result<bool> + Send + 'static) {
        self.thread.get_or_init(|| {
            let name = self.name;
            let stop = self.stop.clone();
            let thread = thread::Builder::new().name(name.to_owned());
            thread.spawn(move || repeat(name, step, &stop)).ok()
        });
    }

    /// Starts no more steps, and waits a moment for the one under way.
    pub(crate) fn stop(&self) {
        self.stop.cancel();
        let Some(Some(thread)) = self.thread.get() else { return };
        let deadline = Instant::now() + GRACE;
        while !thread.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
    }
}

fn repeat(name: &str, step: impl Fn() -> Result<bool>, stop: &Cancellation) {
    let mut pause = PAUSE;
    let mut last_failure = None;
    while !stop.sleep(pause) {
        let outcome = step();
        pause = match outcome {
            Ok(true) => TIME_SLICE,
            Ok(false) => PAUSE,
            Err(_) => PAUSE_AFTER_FAILURE,
        };
        // A failure that lasts is logged once.
        let failure = outcome.err();
        if let Some(error) = &failure
            && failure != last_failure
        {
            tracing::warn!(%error, "Background {name} failed");
        }
        last_failure = failure;
    }
}
