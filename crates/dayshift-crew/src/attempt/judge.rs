//! What an attempt comes to, by how its agent ended, and whose fault that is.

use std::sync::atomic::Ordering;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::semaphore::lock;
use dayshift_api::time::ParseTime;
use dayshift_api::work::Cause;
use jiff::{SignedDuration, Timestamp};

use super::earlier::Start;
use super::launch::Run;
use super::{Next, Task, keep};
use crate::agent::{Agent, Ending};
use crate::crew::Crew;
use crate::job::{Job, Said};
use crate::settle::Settlement;

/// So many set-ups that fail in a row end the run.
const MAX_FAILED_SETUPS: u32 = 3;
/// The queue parks a TODO at this failure, so nothing is gained by a pause after it.
const LAST_FAILURE: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// How long an agent is held that met a usage limit and did not say until when.
const UNKNOWN_RESET: SignedDuration = SignedDuration::from_mins(15);

/// A set-up that fails on what has landed is not the TODO's fault.
pub(super) fn failed_setup(crew: &Crew, job: &Job, why: &str) -> Settlement {
    let why = format!("The set-up {why}");
    if job.stop.is_cancelled() {
        return Settlement::interrupted(why);
    }
    let failures = crew.state.failed_setups.fetch_add(1, Ordering::SeqCst) + 1;
    if failures >= MAX_FAILED_SETUPS {
        crew.fail(why.clone());
    }
    crew.queue.control.draining.sleep(Duration::from_secs(failures.into()));
    Settlement::interrupted(why)
}

/// Whether the agent did its part to the end. One that has handed in need not exit before a halt.
pub(super) fn has_finished(crew: &Crew, job: &Job, ending: &Ending) -> bool {
    let progress = job.progress();
    match ending {
        Ending::Finished => progress.said.is_none() || progress.is_handed_in(),
        Ending::Failed(_) => progress.is_handed_in() && crew.queue.control.halted.is_cancelled(),
        _ => false,
    }
}

pub(super) fn judge(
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
    let is_finished = has_finished(crew, job, &run.ending);
    let settlement = match (&run.ending, said) {
        (Ending::Limited(reset), _) => limited(crew, agent, *reset)?,
        (_, Some(Said::Asked { .. })) => Settlement::Gone,
        _ if job.is_lost() => Settlement::Gone,
        _ if is_finished => match shortfall(job, start, work) {
            Some(why) => fail(crew, task, run.tail.after(&format!("{name} {why}"))),
            None => return succeed(crew, job, work),
        },
        (Ending::Failed(_), _) if crew.queue.control.halted.is_cancelled() => {
            Settlement::interrupted("The run was stopped")
        }
        (Ending::Unusable(why), _) => unusable(crew, name, why),
        (_, Some(Said::GiveUp { comment })) => {
            fail(crew, task, comment.unwrap_or(format!("{name} gave up")))
        }
        (Ending::Failed(Some(reason)), _) => {
            let why = format!("{name} {}: {}", run.how, reason.trim_end_matches('.'));
            fail(crew, task, run.tail.after(&why))
        }
        _ => fail(crew, task, run.tail.after(&format!("{name} {}", run.how))),
    };
    Ok(Next::Settle(settlement))
}

/// What an agent that ran to its end has left undone.
fn shortfall(job: &Job, start: &Start, work: &keep::Work) -> Option<&'static str> {
    let had_conflicts =
        start.earlier.iter().flat_map(|it| &it.carried).any(|files| !files.is_empty());
    if job.progress().is_handed_in() {
        None
    } else if had_conflicts && !work.has_changed_start {
        Some("did not make the changes that conflicted again")
    } else if work.files.is_empty() {
        Some("changed nothing, and did not call todo_complete or todo_ask")
    } else {
        None
    }
}

fn succeed(crew: &Crew, job: &Job, work: &keep::Work) -> Result<Next> {
    crew.state.setbacks.store(0, Ordering::SeqCst);
    if work.files.is_empty() {
        return Ok(Next::Settle(Settlement::NothingToLand));
    }
    crew.record(job, |progress| progress.is_finished = true)?;
    Ok(Next::Land)
}

/// Gives up after a pause, during which no other worker can take the TODO. The pause doubles with
/// each of its failures, and with every ten that the run has had in a row.
pub(super) fn fail(crew: &Crew, task: &Task, why: String) -> Settlement {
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
    let on_own_clock = ParseTime { text: until.as_second().to_string(), ..ParseTime::default() };
    let until = match crew.queue.client.run(&on_own_clock) {
        Ok(read) => read.iso.to_string().replace(".000", ""),
        Err(_) => format!("{until:.0}"),
    };
    let why = format!("{} is at a usage limit until {until}", agent.name());
    Ok(Settlement::GiveBack(Some(Cause::Limited), why))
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
