//! Where the time comes from.

use std::sync::{Arc, Mutex};

use dayshift_api::semaphore::lock;
use jiff::{SignedDuration, Timestamp};

/// The system's clock by default, or one that moves only when it is told to.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Arc<Mutex<Timestamp>>>);

impl Clock {
    /// A clock that stands at `now`. Its clones move with it.
    pub fn stopped_at(now: Timestamp) -> Self {
        Self(Some(Arc::new(Mutex::new(now))))
    }

    /// The time.
    pub fn now(&self) -> Timestamp {
        match &self.0 {
            Some(now) => *lock(now),
            None => Timestamp::now(),
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.is_some()
    }

    /// Moves a stopped clock. The system's clock is left alone.
    pub fn advance(&self, by: SignedDuration) {
        if let Some(now) = &self.0 {
            *lock(now) += by;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stopped_clock_can_be_moved() {
        let stopped = Clock::stopped_at(Timestamp::UNIX_EPOCH);
        let system = Clock::default();
        let century = SignedDuration::from_hours(24 * 36525);
        stopped.clone().advance(century);
        system.advance(century);
        assert_eq!(stopped.now(), Timestamp::UNIX_EPOCH + century);
        assert!(system.now() <= Timestamp::now());
    }
}
