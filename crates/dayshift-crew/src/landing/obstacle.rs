//! An error that keeps all work from landing, such as a checkout that cannot be fast-forwarded.

use std::time::{Duration, Instant};

use dayshift_api::Error;

use crate::git::{OUTAGE, is_unreachable};

/// How often it is tried again, and how often a failing branch is looked at.
pub(super) const RETRY: Duration = Duration::from_secs(2);
/// So long in the way, a thing on this machine is not expected to pass by itself.
const LASTING: Duration = Duration::from_secs(10);

pub(super) struct Obstacle {
    pub(super) error: Error,
    since: Instant,
    tried: Instant,
}

impl Obstacle {
    /// `earlier` is what stood in the way until now.
    pub(super) fn new(error: Error, earlier: Option<&Self>) -> Self {
        let now = Instant::now();
        Self { error, since: earlier.map_or(now, |earlier| earlier.since), tried: now }
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.tried.elapsed() < RETRY
    }

    pub(super) fn is_lasting(&self) -> bool {
        self.since.elapsed() > if is_unreachable(&self.error) { OUTAGE } else { LASTING }
    }
}
