//! Slows the guessing of a `DAYSHIFT_TOKEN` that is short.
//!
//! Every guess is checked, or guessing would keep the right token out. So tokens take turns, and a
//! wrong one delays the next. The right one waits too, or a quick answer would give it away.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use crate::http::Token;

/// A random token of this length cannot be guessed at any speed.
const LONG_TOKEN_CHARS: usize = 16;
const PAUSE: Duration = Duration::from_millis(50);

/// When the next token may be answered, if the server's own is short.
#[derive(Default)]
pub(super) struct Guesses(Option<Mutex<Instant>>);

impl Guesses {
    pub(super) fn new(token: Option<&Token>) -> Self {
        let is_short = token.is_some_and(|token| token.reveal().chars().count() < LONG_TOKEN_CHARS);
        Self(is_short.then(|| Mutex::new(Instant::now())))
    }

    pub(super) async fn throttle(&self, is_right: bool) {
        let Some(next) = &self.0 else { return };
        let mut next = next.lock().await;
        sleep_until(*next).await;
        if !is_right {
            *next = Instant::now() + PAUSE;
        }
    }
}
