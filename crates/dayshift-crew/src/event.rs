//! What a run tells its user. Texts may hold what users and agents wrote.

use dayshift_api::TodoId;
use jiff::Timestamp;
use serde::Serialize;

/// Something that happened in a run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Event {
    /// The run began, and lands on `branch`.
    Began { workspace: String, branch: String },
    /// An agent began an attempt.
    Started { id: TodoId, title: String, attempt: u32, agent: String, worker: usize },
    /// A line of an attempt's log.
    Output { id: TodoId, line: String },
    /// Finished work is to be checked, and then landed or reviewed. It no longer has a worker.
    Queued { id: TodoId, title: String },
    /// A check of these TODOs together began. With none, it is of the branch itself.
    Checking { ids: Vec<TodoId> },
    /// An attempt is over.
    Ended {
        id: TodoId,
        attempt: u32,
        fate: Fate,
        detail: String,
        tokens: Option<u32>,
        cost: Option<f64>,
    },
    /// No agent is being started, or with no `pause`, they are again.
    Paused { pause: Option<Pause> },
    /// Something that the person should know, and that is no TODO's fault.
    Notice { text: String },
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// Its work is on the branch, and its TODO is done.
    Landed,
    /// Its TODO is done, with nothing to land.
    Done,
    /// It waits for review.
    Review,
    /// It waits for an answer.
    Asked,
    /// It failed, and will be tried again.
    Failed,
    /// It failed once too often.
    Parked,
    /// It was given back through no fault of its own.
    Returned,
    /// Someone took its TODO away.
    Lost,
}

/// Why no agent is being started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant's line says what its fields are")]
pub enum Pause {
    /// Someone paused the crew, in every run.
    Paused { by: String, why: Option<String> },
    /// The person asked the run to finish.
    Draining,
    /// The time given by `until` has passed.
    Until,
    /// The tokens are used up.
    Budget,
    /// Working hours begin at `until`.
    Hours { until: Timestamp },
    /// Every agent is at a usage limit, the first `until` then.
    Limit { until: Timestamp },
    /// Too much waits for review, or cannot land.
    Waiting,
}

/// What a whole run came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The TODOs that it completed.
    pub done: u64,
    /// Those that it left for a person: questions, reviews and parked ones.
    pub needs_you: u64,
    /// Its failed attempts.
    pub failed: u64,
    /// The tokens that its agents reported.
    pub tokens: u64,
    /// The cost that they reported, in US dollars.
    pub cost: f64,
    /// Why it ended, unless the queue was finished.
    pub pause: Option<Pause>,
    /// What kept it from going on, which makes it a failure.
    pub fault: Option<String>,
}

impl Summary {
    /// Counts an attempt that ended so.
    pub fn count(&mut self, fate: Fate) {
        self.done += u64::from(matches!(fate, Fate::Landed | Fate::Done));
        self.needs_you += u64::from(matches!(fate, Fate::Review | Fate::Asked | Fate::Parked));
        self.failed += u64::from(matches!(fate, Fate::Failed | Fate::Parked));
    }
}
