//! What earlier attempts left, and so where this one starts.

use dayshift_api::Result;
use dayshift_api::work::{Attempt, AttemptFacts, Outcome, TodoAnnotate};

use super::{Next, Task, keep};
use crate::crew::Crew;
use crate::git::Worktree;
use crate::job::Job;
use crate::message;
use crate::prompt::Earlier;
use crate::settle::{Settlement, YET_TO_LAND};

/// How the message of a commit with carried work begins.
const CARRIED: &str = "Take up the work of attempt";

/// Where an agent starts.
pub(super) struct Start {
    pub(super) branch: String,
    /// The latest landed commit, or that with the work that was sent back.
    pub(super) commit: String,
    pub(super) earlier: Option<Earlier>,
}

/// Gives where the agent starts, or else what is to happen with no agent.
pub(super) fn consider(
    crew: &Crew,
    task: &Task,
    base: &str,
    may_carry: bool,
) -> Result<Result<Start, Next>> {
    let job = &task.job;
    let mut attempts = crew.queue.attempts_before(job.id(), job.claim.attempt)?;
    if !attempts.is_empty()
        && let Some(commit) = message::find_landed(crew, job, base)?
    {
        return Ok(Err(Next::Settle(Settlement::Landed(commit))));
    }
    // What came before its last completion has landed.
    let done = attempts.iter().rposition(|attempt| attempt.outcome == Some(Outcome::Done));
    attempts.drain(..done.map_or(0, |place| place + 1));
    if attempts.iter().any(|attempt| attempt.outcome == Some(Outcome::Rejected)) {
        crew.record(job, |progress| progress.must_be_reviewed = true)?;
    }
    let mut earlier = latest_work(crew, &attempts)?;
    if let Some(Earlier { attempt, commit, .. }) = &earlier
        && (task.todo.approved || attempt.outcome == Some(Outcome::Unlanded))
    {
        crew.record(job, |progress| {
            progress.facts.branch.clone_from(&attempt.facts.branch);
            progress.facts.commit = Some(commit.clone());
            let note = attempt.note.clone().filter(|note| note != YET_TO_LAND);
            progress.summary = task.todo.summary.clone().or(note);
            progress.facts.base.clone_from(&attempt.facts.base);
            progress.is_finished = true;
            progress.is_reused = true;
            progress.is_approved = task.todo.approved;
        })?;
        // It may yet have to be reviewed, as this attempt's work.
        if let Some(base) = attempt.facts.base.as_ref().filter(|_| !task.todo.approved) {
            keep::diff(crew, job, base, commit);
        }
        return Ok(Err(Next::Land));
    }
    let mut commit = base.to_owned();
    if let Some(earlier) = &mut earlier
        && may_carry
        && was_sent_back(&earlier.attempt)
    {
        commit = carry(crew, job, base, earlier)?;
    }
    let branch = free_branch(crew, job, &attempts, earlier.as_mut(), base)?;
    Ok(Ok(Start { branch, commit, earlier }))
}

fn latest_work(crew: &Crew, attempts: &[Attempt]) -> Result<Option<Earlier>> {
    for attempt in attempts.iter().rev() {
        let Some(commit) = attempt.facts.commit.clone() else { continue };
        if !crew.branch.obtain(&crew.repository, attempt.facts.branch.as_deref(), &commit)? {
            break;
        }
        // Work that was sent back still is, though a later attempt began from it and added nothing.
        let was_finished = was_sent_back(attempt)
            || matches!(attempt.outcome, Some(Outcome::Unlanded | Outcome::Approved));
        if was_finished || !is_only_carried(crew, &commit)? {
            let mut attempt = attempt.clone();
            // Anyone may have written it.
            if !crew.repository.has(attempt.facts.base.as_deref().unwrap_or_default())? {
                attempt.facts.base = None;
            }
            return Ok(Some(Earlier { attempt, commit, carried: None }));
        }
    }
    Ok(None)
}

/// Whether `commit` is one that `carry` made.
fn is_only_carried(crew: &Crew, commit: &str) -> Result<bool> {
    Ok(crew.repository.subject(commit)?.starts_with(CARRIED))
}

/// Whether its work was finished, and needs mending. Other work may be anything, so an agent is only
/// told of it.
fn was_sent_back(attempt: &Attempt) -> bool {
    matches!(
        attempt.outcome,
        Some(Outcome::CheckFailed | Outcome::BranchFailing | Outcome::Conflict | Outcome::Rejected)
    )
}

/// A commit with the earlier work on top of `base`. A file that conflicts is as it landed, so that
/// no conflict marker can ever land.
fn carry(crew: &Crew, job: &Job, base: &str, earlier: &mut Earlier) -> Result<String> {
    let repository = &crew.repository;
    let mut merge =
        repository.rebase(base, &earlier.commit, earlier.attempt.facts.base.as_deref())?;
    if !merge.conflicts.is_empty() {
        let index = crew.journal.folder.join(format!("{}.{}.index", job.id(), job.claim.attempt));
        merge.tree =
            Worktree::tree_with_files_of(repository, &index, &merge.tree, base, &merge.conflicts)?;
    }
    earlier.carried = Some(merge.conflicts);
    let message = format!("{CARRIED} {}", earlier.attempt.number);
    repository.commit(&merge.tree, &[base, &earlier.commit], &message)
}

/// The branch for this attempt. Work that is on it, and is not carried over, gets another name first.
fn free_branch(
    crew: &Crew,
    job: &Job,
    attempts: &[Attempt],
    earlier: Option<&mut Earlier>,
    base: &str,
) -> Result<String> {
    let repository = &crew.repository;
    let branch = format!("dayshift/{}", job.id());
    let Some(head) = repository.head(&branch)? else { return Ok(branch) };
    if head.checkout.is_some() {
        return repository.free_name(&format!("{branch}-attempt-{}", job.claim.attempt));
    }
    let is_carried = match earlier.as_ref().filter(|earlier| earlier.carried.is_some()) {
        Some(earlier) => earlier.commit == head.commit || is_only_carried(crew, &head.commit)?,
        None => false,
    };
    if is_carried || repository.is_ancestor(&head.commit, base)? {
        return Ok(branch);
    }
    let owners =
        Vec::from_iter(attempts.iter().filter(|it| it.facts.commit.as_ref() == Some(&head.commit)));
    let name = match owners.last() {
        Some(owner) => format!("{branch}-attempt-{}", owner.number),
        None => format!("{branch}-earlier"),
    };
    let name = repository.free_name(&name)?;
    repository.update(&name, &head.commit, None)?;
    let name = crew.branch.share(repository, &name, &head.commit).unwrap_or(name);
    for owner in owners {
        let facts = AttemptFacts { branch: Some(name.clone()), ..AttemptFacts::default() };
        crew.queue.run(&TodoAnnotate {
            id: job.id().to_string(),
            attempt: owner.number,
            facts,
            workspace: None,
        })?;
    }
    if let Some(earlier) = earlier.filter(|earlier| earlier.commit == head.commit) {
        earlier.attempt.facts.branch = Some(name);
    }
    Ok(branch)
}
