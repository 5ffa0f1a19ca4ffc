//! The queue, as a run calls it: through any outage.

use std::sync::Arc;
use std::time::Duration;

use dayshift_api::work::{Attempt, TodoAttempts, TodoGet, TodoList, Waiting};
use dayshift_api::{Client, Code, Operation, Result, TodoId, jittered};

use crate::event::Event;
use crate::options::Control;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// Hears all that happens in a run.
pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

/// Calls that name no workspace go to the run's.
pub(crate) struct Queue {
    pub(crate) client: Arc<dyn Client>,
    pub(crate) control: Arc<Control>,
    pub(crate) observer: Observer,
}

impl Queue {
    /// Calls an operation that is safe to repeat, until the store or server answers or the run halts.
    pub(crate) fn run<O: Operation>(&self, input: &O) -> Result<O::Output> {
        self.retry(|| self.client.run(input))
    }

    /// The same for any `calls`.
    pub(crate) fn retry<T>(&self, mut calls: impl FnMut() -> Result<T>) -> Result<T> {
        let mut pause = FIRST_PAUSE;
        loop {
            let error = match calls() {
                Err(error) if matches!(error.code, Code::Unavailable | Code::RateLimitExceeded) => {
                    error
                }
                outcome => return outcome,
            };
            if pause == FIRST_PAUSE && error.code == Code::Unavailable {
                (self.observer)(Event::Notice { text: format!("{}. Still trying", error.message) });
            }
            let asked = Duration::from_millis(error.retry_after_ms.unwrap_or(0));
            if self.control.halted.sleep(jittered(pause).max(asked)) {
                return Err(error);
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// How many TODOs wait for review.
    pub(crate) fn reviews(&self) -> Result<usize> {
        let input =
            TodoList { waiting: Some(Waiting::Review), limit: Some(1), ..TodoList::default() };
        Ok(self.run(&input)?.total as usize)
    }

    /// The most urgent ready TODO that is kept for nobody, whatever its paths.
    pub(crate) fn first_ready(&self, label: &Option<String>) -> Result<Option<TodoId>> {
        let ready = TodoList { ready: Some(true), label: label.clone(), ..TodoList::default() };
        for row in self.run(&ready)?.items {
            if self.run(&TodoGet { id: row.id.to_string(), workspace: None })?.assignee.is_none() {
                return Ok(Some(row.id));
            }
        }
        Ok(None)
    }

    /// The latest attempts at `id` before the one numbered `current`, oldest first.
    pub(crate) fn attempts_before(&self, id: TodoId, current: u32) -> Result<Vec<Attempt>> {
        let mut attempts = Vec::new();
        let mut cursor = (current > 1).then(|| current.saturating_sub(100).to_string());
        while cursor.is_some() {
            let input =
                TodoAttempts { id: id.to_string(), limit: Some(100), cursor, workspace: None };
            let page = self.run(&input)?;
            attempts.extend(page.items.into_iter().filter(|attempt| attempt.number < current));
            cursor = page.next_cursor;
        }
        Ok(attempts)
    }
}
