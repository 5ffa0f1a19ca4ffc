//! Reading a command's output into bounded memory.

use std::io::Read;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use dayshift_api::semaphore::lock;

/// Which bytes to keep, and how many.
pub(super) enum Keep {
    First(usize),
    Last(usize),
}

/// A pipe that is read to its end, so that its writer never blocks, and is kept in part.
pub(super) struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    pub(super) fn start(pipe: Option<impl Read + Send + 'static>, keep: Keep) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let shared = kept.clone();
        let reader = thread::spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                let mut kept = lock(&shared);
                kept.extend(&buffer[..count]);
                match keep {
                    Keep::First(most) => kept.truncate(most),
                    Keep::Last(most) => {
                        let excess = kept.len().saturating_sub(most);
                        kept.drain(..excess);
                    }
                }
            }
        });
        Self { kept, reader }
    }

    /// How many bytes are kept so far.
    pub(super) fn len(&self) -> usize {
        lock(&self.kept).len()
    }

    /// What is kept once the pipe has ended, or at `deadline`.
    pub(super) fn finish(self, deadline: Instant) -> Vec<u8> {
        while !self.reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        std::mem::take(&mut lock(&self.kept))
    }
}
