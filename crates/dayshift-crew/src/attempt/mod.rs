//! One attempt, from its claim until its work is committed.

mod earlier;
pub(crate) mod keep;
mod launch;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::semaphore::lock;
use dayshift_api::work::{Cause, Todo, TodoBriefing};
use jiff::{SignedDuration, Timestamp};

use self::earlier::Start;
use self::launch::Run;
use crate::agent::{Agent, Ending};
use crate::crew::Crew;
use crate::event::Event;
use crate::git::Worktree;
use crate::job::{Job, Said, Site};
use crate::settle::Settlement;
use crate::{prompt, shell};

/// So many set-ups that fail in a row end the run.
const MAX_FAILED_SETUPS: u32 = 3;
/// The queue parks a TODO at this failure, so nothing is gained by a pause after it.
const LAST_FAILURE: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// How long an agent is held that met a usage limit and did not say until when.
const UNKNOWN_RESET: SignedDuration = SignedDuration::from_mins(15);

/// A place for one attempt at a time.
pub(crate) struct Worker {
    pub(crate) number: usize,
    pub(crate) folder: PathBuf,
    pub(crate) worktree: Option<Worktree>,
}

impl Worker {
    /// `kind` and `number` name its folder.
    pub(crate) fn new(crew: &Crew, kind: &str, number: usize) -> Self {
        Self {
            number,
            folder: crew.journal.folder.join(format!("{kind}-{number}")),
            worktree: None,
        }
    }
}

/// What a worker is given.
pub(crate) struct Task {
    pub(crate) job: Arc<Job>,
    pub(crate) todo: Todo,
    pub(crate) briefing: String,
    /// There is none for work that was claimed only to be landed.
    pub(crate) agent: Option<Arc<dyn Agent>>,
}

/// What an attempt comes to.
pub(crate) enum Next {
    Land,
    Settle(Settlement),
}

/// Carries out `task`. Whatever it comes to, its work is kept.
pub(crate) fn run(crew: &Crew, worker: &mut Worker, task: &Task) -> Next {
    attempt(crew, worker, task).unwrap_or_else(|error| {
        crew.fail(format!("{} could not be worked on: {}", task.job.id(), error.message));
        Next::Settle(Settlement::interrupted(error.message))
    })
}

fn attempt(crew: &Crew, worker: &mut Worker, task: &Task) -> Result<Next> {
    let Task { job, todo, .. } = task;
    let base = crew.branch.tip(&crew.repository)?;
    let (agent, start) = match (earlier::consider(crew, task, &base)?, &task.agent) {
        (Ok(start), Some(agent)) => (agent, start),
        (Err(next), _) => return Ok(next),
        (Ok(_), None) => {
            let why =
                "The approved commit is not in this repository, so the work is to be done again";
            return Ok(Next::Settle(Settlement::GiveBack(Some(Cause::Conflict), why.to_owned())));
        }
    };
    let title = todo.title.clone();
    let name = agent.name().to_owned();
    crew.tell(Event::Started {
        id: todo.id,
        title,
        attempt: job.claim.attempt,
        agent: name,
        worker: worker.number,
    });
    let mut site = prepare(crew, worker, job, &start, base)?;
    if let Err(why) = set_up(crew, job, &mut site) {
        site.worktree.leave(&crew.repository, &site.branch, &site.start)?;
        keep::record_start(crew, job, &site)?;
        return Ok(Next::Settle(failed_setup(crew, task, &site, why)));
    }
    crew.record(job, |progress| progress.site = Some(site.clone()))?;

    let mut briefing = task.briefing.clone();
    if start.earlier.is_some() {
        // It names branches, and one may just have been renamed.
        briefing =
            crew.queue.run(&TodoBriefing { id: todo.id.to_string(), workspace: None })?.briefing;
    }
    let prompt = prompt::write(crew, job, todo, &briefing, start.earlier.as_ref(), &site.base);
    let run = launch::run(crew, job, &**agent, &site, prompt);
    let work = match keep::commit(crew, job, &site) {
        Ok(work) => work,
        Err(error) => {
            worker.worktree = None;
            let why = keep::set_aside(crew, job, &site, &error)?;
            return Ok(Next::Settle(fail(crew, task, why)));
        }
    };
    judge(crew, task, &**agent, &start, run?, &work)
}

fn prepare(
    crew: &Crew,
    worker: &mut Worker,
    job: &Job,
    start: &Start,
    base: String,
) -> Result<Site> {
    let place = (start.commit.as_str(), Some(start.branch.as_str()));
    let last = worker.worktree.take();
    let worktree = Worktree::prepare(
        &crew.repository,
        &worker.folder,
        last,
        place,
        crew.options.keep_ignored,
    )?;
    worker.worktree = Some(worktree.clone());
    job.log().note(&format!(
        "Attempt {} on {}, from {}",
        job.claim.attempt,
        start.branch,
        &base[..10]
    ));
    Ok(Site {
        worktree,
        branch: start.branch.clone(),
        base,
        start: start.commit.clone(),
        prepared: None,
    })
}

fn set_up(crew: &Crew, job: &Job, site: &mut Site) -> Result<(), String> {
    let Some(setup) = &crew.options.setup else { return Ok(()) };
    let folder = &site.worktree.folder;
    shell::run(&crew.options, setup, folder, &job.stop, &mut |line| launch::log(crew, job, line))?;
    site.prepared = Some(site.worktree.tree().map_err(|error| error.message)?);
    crew.state.failed_setups.store(0, Ordering::SeqCst);
    Ok(())
}

/// A set-up that fails on what has landed is not the TODO's fault.
fn failed_setup(crew: &Crew, task: &Task, site: &Site, why: String) -> Settlement {
    let why = format!("The set-up {why}");
    if task.job.stop.is_cancelled() {
        return Settlement::interrupted(why);
    }
    if site.start != site.base {
        return fail(crew, task, why);
    }
    let failures = crew.state.failed_setups.fetch_add(1, Ordering::SeqCst) + 1;
    if failures >= MAX_FAILED_SETUPS {
        crew.fail(why.clone());
    }
    crew.queue.control.draining.sleep(Duration::from_secs(failures.into()));
    Settlement::interrupted(why)
}

fn judge(
    crew: &Crew,
    task: &Task,
    agent: &dyn Agent,
    start: &Start,
    run: Run,
    work: &keep::Work,
) -> Result<Next> {
    let job = &task.job;
    let name = agent.name();
    let said = job.progress().said.clone();
    let is_handed_in = matches!(said, Some(Said::Complete { .. }));
    let had_conflicts =
        start.earlier.iter().flat_map(|it| &it.carried).any(|files| !files.is_empty());
    let settlement = match (run.ending, said) {
        (Ending::Limited(reset), _) => limited(crew, agent, reset)?,
        (_, Some(Said::Asked { .. })) => Settlement::Gone,
        _ if job.is_lost() => Settlement::Gone,
        (Ending::Failed(_), _) if job.stop.is_cancelled() => {
            Settlement::interrupted("The run was stopped")
        }
        (Ending::Unusable(why), _) => unusable(crew, name, &why),
        (_, Some(Said::GiveUp { comment })) => {
            fail(crew, task, comment.unwrap_or(format!("{name} gave up")))
        }
        (Ending::Failed(reason), _) => {
            let reason = reason
                .map(|reason| format!(": {}", reason.trim_end_matches('.')))
                .unwrap_or_default();
            fail(crew, task, run.tail.after(&format!("{name} {}{reason}", run.how)))
        }
        (Ending::Finished, _) if had_conflicts && !work.has_changed_start && !is_handed_in => fail(
            crew,
            task,
            run.tail.after(&format!("{name} did not make the changes that conflicted again")),
        ),
        (Ending::Finished, _) if work.files.is_empty() && !is_handed_in => fail(
            crew,
            task,
            run.tail.after(&format!(
                "{name} changed nothing, and did not call todo_complete or todo_ask"
            )),
        ),
        (Ending::Finished, _) => {
            crew.state.setbacks.store(0, Ordering::SeqCst);
            if work.files.is_empty() {
                return Ok(Next::Settle(Settlement::NothingToLand));
            }
            crew.record(job, |progress| progress.is_finished = true)?;
            return Ok(Next::Land);
        }
    };
    Ok(Next::Settle(settlement))
}

/// Gives up after a pause, during which no other worker can take the TODO. The pause doubles with
/// each of its failures, and with every ten that the run has had in a row.
fn fail(crew: &Crew, task: &Task, why: String) -> Settlement {
    let in_a_row = crew.state.setbacks.fetch_add(1, Ordering::SeqCst);
    let earlier = task.todo.failures.unwrap_or(0);
    if earlier + 1 < LAST_FAILURE {
        crew.queue.control.draining.sleep(pause(earlier + in_a_row / 10));
    }
    Settlement::GiveBack(None, why)
}

fn pause(doublings: u32) -> Duration {
    Duration::from_secs(1 << doublings.min(16)).min(LONGEST_PAUSE)
}

fn limited(crew: &Crew, agent: &dyn Agent, reset: Option<Timestamp>) -> Result<Settlement> {
    let now = Timestamp::now();
    let until = match reset {
        Some(reset) if reset > now => reset,
        // A reset that has passed must not start the agent again and again.
        Some(_) => {
            now + pause(
                crew.state.setbacks.fetch_add(1, Ordering::SeqCst) / crew.options.workers as u32,
            )
        }
        None => now + UNKNOWN_RESET,
    };
    crew.limits.hold(agent, until)?;
    Ok(Settlement::GiveBack(
        Some(Cause::Limited),
        format!("{} is at a usage limit until {until:.0}", agent.name()),
    ))
}

fn unusable(crew: &Crew, name: &str, why: &str) -> Settlement {
    let why = format!("{name} cannot work: {why}");
    let mut unusable = lock(&crew.state.unusable);
    unusable.push(name.to_owned());
    if crew.options.agents.iter().all(|agent| unusable.iter().any(|name| name == agent.name())) {
        crew.fail(why.clone());
    }
    Settlement::interrupted(why)
}
