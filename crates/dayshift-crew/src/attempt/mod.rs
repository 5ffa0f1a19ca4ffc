//! One attempt, from its claim until its work is committed.

mod earlier;
mod judge;
pub(crate) mod keep;
mod launch;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::work::{Cause, Todo, TodoBriefing};

use self::earlier::Start;
use self::judge::{fail, failed_setup, has_finished, judge};
use crate::agent::Agent;
use crate::crew::Crew;
use crate::event::Event;
use crate::git::{OUTAGE, Worktree, is_unreachable};
use crate::job::{Job, Site};
use crate::settle::Settlement;
use crate::{panics, prompt, shell};

/// How often a remote that is out of reach is tried again.
const RETRY: Duration = Duration::from_secs(2);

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
    panics::contain(|| attempt(crew, worker, task, true)).unwrap_or_else(|error| {
        // What a halt cuts short is no fault.
        if !crew.queue.control.halted.is_cancelled() {
            crew.fail(format!("{} could not be worked on: {}", task.job.id(), error.message));
        }
        Next::Settle(Settlement::interrupted(error.message))
    })
}

/// With `may_carry`, work that was sent back is put in the worktree.
fn attempt(crew: &Crew, worker: &mut Worker, task: &Task, may_carry: bool) -> Result<Next> {
    let Task { job, todo, .. } = task;
    let base = latest_landed(crew)?;
    let (agent, start) = match (earlier::consider(crew, task, &base, may_carry)?, &task.agent) {
        (Ok(start), Some(agent)) => (agent, start),
        (Err(next), _) => return Ok(next),
        (Ok(_), None) => {
            let why =
                "The approved commit is not in this repository, so the work is to be done again";
            return Ok(Next::Settle(Settlement::GiveBack(Some(Cause::Conflict), why.to_owned())));
        }
    };
    if may_carry {
        crew.tell(Event::Started {
            id: todo.id,
            title: todo.title.clone(),
            attempt: job.claim.attempt,
            agent: agent.name().to_owned(),
            worker: worker.number,
        });
    }
    let mut site = prepare(crew, worker, job, &start, base)?;
    if let Err(why) = set_up(crew, job, &mut site) {
        let carried = start.earlier.as_ref().filter(|earlier| earlier.carried.is_some());
        let before = carried.map_or(&site.base, |earlier| &earlier.commit);
        site.worktree.leave(&crew.repository, &site.branch, before)?;
        keep::delete_branch(crew, &site);
        if carried.is_none() || job.stop.is_cancelled() {
            return Ok(Next::Settle(failed_setup(crew, job, &why)));
        }
        // That work may be what breaks it, and then no agent would ever get to mend it.
        job.log().note("The set-up failed on the earlier work, so that is left out");
        return attempt(crew, worker, task, false);
    }
    if launch::furnish(crew, &**agent, &site.worktree.folder)? {
        site.prepared = Some(site.worktree.tree()?);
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
    let is_finished = run.as_ref().is_ok_and(|run| has_finished(crew, job, &run.ending));
    crew.record(job, |progress| progress.is_finished = is_finished)?;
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

/// Waits for a remote that is out of reach, as it is when a laptop has just woken.
fn latest_landed(crew: &Crew) -> Result<String> {
    let mut waited = Duration::ZERO;
    loop {
        let error = match crew.branch.tip(&crew.repository) {
            Err(error) if is_unreachable(&error) && waited < OUTAGE => error,
            tip => return tip,
        };
        if waited.is_zero() {
            crew.notice(format!("{}. Still trying", error.message));
        }
        if crew.queue.control.draining.sleep(RETRY) {
            return Err(error);
        }
        waited += RETRY;
    }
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
        began: jiff::Timestamp::now(),
        prepared: None,
    })
}

fn set_up(crew: &Crew, job: &Job, site: &mut Site) -> Result<(), String> {
    let Some(setup) = &crew.options.setup else { return Ok(()) };
    let folder = &site.worktree.folder;
    shell::run(&crew.options, &crew.secrets, setup, folder, &job.stop, &mut |line| {
        launch::log(crew, job, line)
    })?;
    site.prepared = Some(site.worktree.tree().map_err(|error| error.message)?);
    crew.state.failed_setups.store(0, Ordering::SeqCst);
    Ok(())
}
