//! Bounds the work that callers can cause before they have proved anything.
//!
//! Such work waits its turn, in order and holding no thread. So a flood delays a new credential by
//! the flood's few open requests, and takes nothing from callers who are known.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dayshift_api::{Code, Result};
use dayshift_work::{Caller, Service};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::http::Token;
use crate::http::state::{Shared, overloaded};

/// With the database's own time limit, this stays under the 27 s that our proxy waits.
const MAX_WAIT: Duration = Duration::from_secs(10);

const MAX_REMEMBERED: usize = 50_000;

/// Lets `AT_ONCE` jobs run.
pub(in crate::http) struct Gate<const AT_ONCE: usize>(Arc<Semaphore>);

impl<const AT_ONCE: usize> Default for Gate<AT_ONCE> {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }
}

impl<const AT_ONCE: usize> Gate<AT_ONCE> {
    pub(in crate::http) async fn run<T: Send + 'static>(
        &self,
        shared: &Shared,
        work: impl FnOnce(&Service) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let permit = timeout(MAX_WAIT, self.0.clone().acquire_owned()).await;
        let permit = permit.map_err(|_| overloaded())?;
        let job = shared.blocking(move |service| {
            // The job keeps it, or a peer could free it early by hanging up.
            let _permit = permit;
            work(service)
        });
        job.await
    }
}

/// Looks up API tokens and sessions. Only one that worked last time goes round the gate.
#[derive(Default)]
pub(super) struct Lookups {
    unproven: Gate<2>,
    /// Has a secret key, so nobody can make one credential pass for another.
    hasher: RandomState,
    proven: Mutex<HashSet<u64>>,
}

impl Lookups {
    pub(super) async fn authenticate(&self, shared: &Shared, secret: &Token) -> Result<Caller> {
        let hash = self.hasher.hash_one(secret.reveal());
        let is_proven = self.proven().contains(&hash);
        let secret = secret.clone();
        let look_up = move |service: &Service| service.authenticate(secret.reveal());
        let outcome = if is_proven {
            shared.blocking(look_up).await
        } else {
            self.unproven.run(shared, look_up).await
        };
        match &outcome {
            Ok(_) if !is_proven => self.remember(hash),
            Err(error) if error.code == Code::Unauthorized => {
                self.proven().remove(&hash);
            }
            _ => {}
        }
        outcome
    }

    fn remember(&self, hash: u64) {
        let mut proven = self.proven();
        if proven.len() >= MAX_REMEMBERED {
            proven.clear();
        }
        proven.insert(hash);
    }

    fn proven(&self) -> MutexGuard<'_, HashSet<u64>> {
        self.proven.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_is_bounded() {
        let lookups = Lookups::default();
        for hash in 0..=MAX_REMEMBERED as u64 {
            lookups.remember(hash);
        }
        assert_eq!(*lookups.proven(), HashSet::from([MAX_REMEMBERED as u64]));
    }
}
