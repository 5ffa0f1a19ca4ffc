//! Running the check on commits, several at once, each in a worktree that holds nothing else.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use dayshift_api::work::Check;
use dayshift_api::{Cancellation, Result, TodoId};

use super::Message;
use crate::attempt::Worker;
use crate::crew::Crew;
use crate::event::Event;
use crate::git::Worktree;
use crate::job::Job;
use crate::shell::Tail;
use crate::{panics, shell};

/// If it failed: why, with the end of its output.
pub(super) type Verdict = Result<(), String>;

/// The most that is published of the check's shell line.
const MAX_COMMAND_BYTES: usize = 1000;

/// A check that is over.
pub(crate) struct Checked {
    commit: String,
    worker: Worker,
    /// An error means that it could not be run.
    outcome: Result<Verdict>,
    /// The end of what it printed.
    output: String,
}

struct Running {
    stop: Arc<Cancellation>,
    began: Instant,
    thread: JoinHandle<()>,
}

pub(super) struct Checks {
    crew: Arc<Crew>,
    sender: Sender<Message>,
    idle: Vec<Worker>,
    running: HashMap<String, Running>,
    /// Each with the time during which its check ran.
    verdicts: HashMap<String, (Verdict, Range<Instant>)>,
    /// The end of what each of those printed.
    outputs: HashMap<String, String>,
    /// Whether the last one could not be run at all.
    pub(super) is_broken: bool,
    /// How long the last one took.
    pub(super) usual_time: Option<Duration>,
}

impl Checks {
    pub(super) fn new(crew: Arc<Crew>, sender: Sender<Message>) -> Self {
        let idle = (1..=crew.options.checks)
            .rev()
            .map(|number| Worker::new(&crew, "check", number))
            .collect();
        Self {
            crew,
            sender,
            idle,
            running: HashMap::new(),
            verdicts: HashMap::new(),
            outputs: HashMap::new(),
            is_broken: false,
            usual_time: None,
        }
    }

    pub(super) fn has_room(&self) -> bool {
        !self.idle.is_empty()
    }

    pub(super) fn is_running(&self, commit: &str) -> bool {
        self.running.contains_key(commit)
    }

    /// Publishes how the check of `commit` went, as that of a job whose work is in it.
    pub(super) fn publish(&self, commit: &str, job: &Job) {
        let Some(((verdict, time), line)) =
            self.verdicts.get(commit).zip(self.crew.options.check.as_ref())
        else {
            return;
        };
        let mut text = self.outputs.get(commit).cloned().unwrap_or_default();
        if !text.is_empty() {
            text.push('\n');
        }
        if let Err(why) = verdict {
            text += &format!("[dayshift] {}\n", shell::without_tail(why));
        }
        // The queue takes no empty text, and a shell does as little for a colon.
        let line = self.crew.secrets.mask(if line.is_empty() { ":" } else { line });
        let check = Check {
            command: line[..line.floor_char_boundary(MAX_COMMAND_BYTES)].to_owned(),
            passed: verdict.is_ok(),
            seconds: (time.end - time.start).as_secs_f32().round() as u32,
        };
        self.crew.outbox.add_check(&job.claim, check, text);
    }

    /// What is known of `commit`.
    pub(super) fn known(&self, commit: &str) -> Option<Verdict> {
        if self.crew.options.check.is_none() {
            Some(Ok(()))
        } else {
            self.verdicts.get(commit).map(|(verdict, _)| verdict.clone())
        }
    }

    /// The same. If nothing is, its check is begun as soon as there is room. `ids` are its TODOs.
    pub(super) fn verdict(&mut self, commit: &str, ids: &[TodoId]) -> Option<Verdict> {
        let known = self.known(commit);
        if known.is_none()
            && !self.running.contains_key(commit)
            && let Some(worker) = self.idle.pop()
        {
            self.crew.tell(Event::Checking { ids: ids.to_vec() });
            self.begin(commit.to_owned(), worker);
        }
        known
    }

    /// The verdict on `base`, under the commit `failed`. A pass from before that check began does not
    /// count, since what the check needs may have broken meanwhile.
    pub(super) fn verdict_under(&mut self, base: &str, failed: &str) -> Option<Verdict> {
        if let Some(((Ok(()), passed), (_, failure))) =
            self.verdicts.get(base).zip(self.verdicts.get(failed))
            && passed.end < failure.start
        {
            self.forget(base);
        }
        self.verdict(base, &[])
    }

    fn begin(&mut self, commit: String, mut worker: Worker) {
        let stop = Arc::new(Cancellation::default());
        let crew = self.crew.clone();
        let sender = self.sender.clone();
        let own_stop = stop.clone();
        let key = commit.clone();
        let thread = thread::spawn(move || {
            let mut tail = Tail::default();
            let outcome =
                panics::contain(|| run(&crew, &mut worker, &commit, &own_stop, &mut tail));
            let checked = Checked { commit, worker, outcome, output: tail.text() };
            // Once the landing has stopped, nobody needs it.
            let _ = sender.send(Message::Checked(Box::new(checked)));
        });
        self.running.insert(key, Running { stop, began: Instant::now(), thread });
    }

    pub(super) fn finish(&mut self, checked: Checked) -> Result<()> {
        let Checked { commit, worker, outcome, output } = checked;
        self.idle.push(worker);
        if let Some(running) = self.running.remove(&commit).filter(|it| !it.stop.is_cancelled()) {
            self.is_broken = outcome.is_err();
            let verdict = outcome?;
            if verdict.is_ok() {
                self.usual_time = Some(running.began.elapsed());
            }
            self.outputs.insert(commit.clone(), output);
            self.verdicts.insert(commit, (verdict, running.began..Instant::now()));
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, commit: &str) {
        self.verdicts.remove(commit);
    }

    /// Ends the checks of all other commits, and forgets their verdicts.
    pub(super) fn keep_only(&mut self, wanted: &[&str]) {
        self.verdicts.retain(|commit, _| wanted.contains(&commit.as_str()));
        self.outputs.retain(|commit, _| self.verdicts.contains_key(commit));
        for (_, running) in
            self.running.iter().filter(|(commit, _)| !wanted.contains(&commit.as_str()))
        {
            running.stop.cancel();
        }
    }

    /// Ends them all, and waits for that.
    pub(super) fn stop(mut self) {
        self.keep_only(&[]);
        for running in self.running.into_values() {
            let _ = running.thread.join();
        }
    }
}

fn run(
    crew: &Crew,
    worker: &mut Worker,
    commit: &str,
    stop: &Cancellation,
    tail: &mut Tail,
) -> Result<Verdict> {
    let options = &crew.options;
    let last = worker.worktree.take();
    let worktree = Worktree::prepare(
        &crew.repository,
        &worker.folder,
        last,
        (commit, None),
        options.keep_ignored,
    )?;
    worker.worktree = Some(worktree);
    for (name, line) in [("The check's set-up", &options.setup), ("The check", &options.check)] {
        if let Some(line) = line
            && let Err(why) =
                shell::run(options, &crew.secrets, line, &worker.folder, stop, &mut |line| {
                    tail.push(line)
                })
        {
            return Ok(Err(format!("{name} {why}")));
        }
    }
    Ok(Ok(()))
}
