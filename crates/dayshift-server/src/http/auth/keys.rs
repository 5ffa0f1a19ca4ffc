//! What the provider publishes, kept fresh by one task. Only that task fetches, so however many
//! callers want a new key, the provider sees one request.

use std::sync::Arc;
use std::time::Duration;

use dayshift_api::{Code, Error, Result};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

/// How often the task fetches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// The least time between fetches.
    pub(super) min_interval: Duration,
    /// The most, which is how long a withdrawn key goes on working.
    pub(super) max_interval: Duration,
    /// How long a caller waits for a fetch.
    pub(super) max_wait: Duration,
}

impl Schedule {
    pub(super) const DEFAULT: Self = Self {
        min_interval: Duration::from_secs(2),
        max_interval: Duration::from_secs(60),
        max_wait: Duration::from_secs(8),
    };
}

struct State<T> {
    /// The last that arrived, which stays in use while the provider is away.
    known: Option<Arc<T>>,
    /// When the last fetch began, and how it ended.
    last: Option<(Instant, Result<Arc<T>>)>,
}

pub(super) struct Fetched<T> {
    state: watch::Receiver<State<T>>,
    wanted: Arc<Notify>,
    max_wait: Duration,
}

impl<T: Send + Sync + 'static> Fetched<T> {
    /// Starts the task on the current runtime. `fetch` may block.
    pub(super) fn start(
        schedule: Schedule,
        fetch: impl Fn() -> Result<T> + Send + Sync + 'static,
    ) -> Self {
        let (sender, state) = watch::channel(State { known: None, last: None });
        let wanted = Arc::new(Notify::new());
        let fetch = Arc::new(fetch);
        let asked = wanted.clone();
        tokio::spawn(async move {
            loop {
                let began = Instant::now();
                let fetch = fetch.clone();
                let outcome = tokio::task::spawn_blocking(move || fetch().map(Arc::new)).await;
                let outcome = outcome.unwrap_or_else(|_| Err(timed_out()));
                sender.send_modify(|state| {
                    if let Ok(fetched) = &outcome {
                        state.known = Some(fetched.clone());
                    }
                    state.last = Some((began, outcome));
                });
                sleep(schedule.min_interval).await;
                let _ = timeout(schedule.max_interval, asked.notified()).await;
            }
        });
        Self { state, wanted, max_wait: schedule.max_wait }
    }

    /// The last that arrived.
    pub(super) fn now(&self) -> Option<Arc<T>> {
        self.state.borrow().known.clone()
    }

    /// The last that arrived, or else the next.
    pub(super) async fn known(&self) -> Result<Arc<T>> {
        match self.now() {
            Some(known) => Ok(known),
            None => self.wait_for(|state| state.known.clone().map(Ok)).await,
        }
    }

    /// What a fetch that begins after this call brings. A key that it lacks is not the provider's.
    pub(super) async fn fresh(&self) -> Result<Arc<T>> {
        self.wait_for(|_| None).await
    }

    async fn wait_for(&self, sooner: fn(&State<T>) -> Option<Result<Arc<T>>>) -> Result<Arc<T>> {
        let asked = Instant::now();
        let mut states = self.state.clone();
        self.wanted.notify_one();
        let mut answer = None;
        let answered = states.wait_for(|state| {
            let since = state.last.as_ref().filter(|(began, _)| *began >= asked);
            answer = since.map(|(_, outcome)| outcome.clone()).or_else(|| sooner(state));
            answer.is_some()
        });
        let _ = timeout(self.max_wait, answered).await;
        answer.unwrap_or_else(|| Err(timed_out()))
    }
}

fn timed_out() -> Error {
    Error::new(Code::Unavailable, "It did not answer in time")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

    use futures_util::future::join_all;

    use super::*;

    const SOON: Duration = Duration::from_millis(5);
    const NEVER: Duration = Duration::from_secs(3600);

    /// A provider that publishes the number of the fetch, and the switch that takes it down.
    fn counting(schedule: Schedule, is_down: bool) -> (Fetched<u32>, Arc<AtomicBool>) {
        let count = AtomicU32::new(0);
        let down = Arc::new(AtomicBool::new(is_down));
        let switch = down.clone();
        let fetch = move || {
            if down.load(SeqCst) {
                return Err(Error::new(Code::Unavailable, "down"));
            }
            Ok(count.fetch_add(1, SeqCst) + 1)
        };
        (Fetched::start(schedule, fetch), switch)
    }

    #[tokio::test]
    async fn many_callers_share_one_fetch() {
        let (fetched, _) =
            counting(Schedule { min_interval: SOON, max_interval: NEVER, max_wait: NEVER }, false);
        let before = *fetched.known().await.unwrap();
        let answers = join_all((0..50).map(|_| fetched.fresh())).await;
        assert!(answers.iter().all(|answer| **answer.as_ref().unwrap() == before + 1));
    }

    #[tokio::test]
    async fn no_caller_can_make_it_fetch_before_it_has_rested() {
        let (fetched, _) =
            counting(Schedule { min_interval: NEVER, max_interval: SOON, max_wait: SOON }, false);
        while fetched.known().await.is_err() {}
        assert_eq!(fetched.fresh().await.unwrap_err().code, Code::Unavailable);
        assert_eq!(*fetched.known().await.unwrap(), 1);
    }

    #[tokio::test]
    async fn it_fetches_again_unasked() {
        let (fetched, _) =
            counting(Schedule { min_interval: SOON, max_interval: SOON, max_wait: NEVER }, false);
        let has_moved_on = |state: &State<u32>| state.known.as_deref() > Some(&2);
        let mut states = fetched.state.clone();
        assert!(timeout(Duration::from_secs(60), states.wait_for(has_moved_on)).await.is_ok());
    }

    #[tokio::test]
    async fn what_is_known_outlasts_the_provider() {
        let (fetched, down) =
            counting(Schedule { min_interval: SOON, max_interval: NEVER, max_wait: NEVER }, true);
        assert_eq!(fetched.known().await.unwrap_err().message, "down");
        down.store(false, SeqCst);
        assert!(fetched.known().await.is_ok());
        down.store(true, SeqCst);
        assert_eq!(fetched.fresh().await.unwrap_err().message, "down");
        assert!(fetched.known().await.is_ok());
    }
}
