//! Ending a job: telling the queue, the log and the user what came of it.

use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::work::{
    AttemptFacts, Cause, Outcome, TodoAnnotate, TodoComplete, TodoRelease, Waiting,
};

use crate::crew::{Crew, is_loss};
use crate::event::{Event, Fate};
use crate::job::{Job, Said};

/// The most that the queue takes of a summary or a comment.
const MAX_NOTE_BYTES: usize = 20_000;

/// How long a review waits for its diff and its check to be published.
const PUBLISHING: Duration = Duration::from_secs(3);

/// The note on finished work that is given back, if its agent left no summary.
pub(crate) const YET_TO_LAND: &str = "Its work is finished, and has yet to land";

/// How a job ends.
pub(crate) enum Settlement {
    /// Its work is in this commit, which is on the branch.
    Landed(String),
    /// Its agent found nothing to change.
    NothingToLand,
    /// Its work has passed, and is to wait for a person.
    Review,
    /// With no cause, it is a failure.
    GiveBack(Option<Cause>, String),
    /// The lease has ended already, by a question or at someone's hands.
    Gone,
}

impl Settlement {
    pub(crate) fn interrupted(why: impl Into<String>) -> Self {
        Self::GiveBack(Some(Cause::Interrupted), why.into())
    }

    /// For finished work that this run will not land.
    pub(crate) fn unlanded(job: &Job) -> Self {
        let progress = job.progress();
        // The next run would not know of a review that is owed. It still checks the work.
        if progress.wants_review() {
            return Self::Review;
        }
        let note = progress.summary.clone().unwrap_or_else(|| YET_TO_LAND.to_owned());
        Self::GiveBack(Some(Cause::Unlanded), note)
    }
}

/// Whether a job's work must be approved before it lands.
pub(crate) fn needs_review(crew: &Crew, job: &Job) -> bool {
    let progress = job.progress();
    progress.wants_review() || (crew.has_review() && !progress.is_approved)
}

/// Ends `job`. If the queue cannot be told, the job stays in the journal for the next run.
pub(crate) fn settle(crew: &Crew, job: &Job, settlement: Settlement) {
    match record(crew, job, &settlement) {
        Ok((fate, detail)) => {
            crew.journal.remove(&job.claim);
            job.log().note(&crew.secrets.mask(&detail));
            report(crew, job, fate, detail);
        }
        Err(error) => {
            crew.fail(format!("What came of {} could not be recorded: {error}", job.id()))
        }
    }
    crew.forget(job);
}

fn record(crew: &Crew, job: &Job, settlement: &Settlement) -> Result<(Fate, String)> {
    let progress = job.progress().clone();
    let mut facts = progress.facts.clone();
    let id = job.id().to_string();
    let lease = job.claim.lease.clone();
    let work = facts.branch.clone().zip(facts.commit.clone());
    if let Settlement::Landed(commit) = settlement {
        facts.branch = Some(crew.branch.name.clone());
        facts.commit = Some(commit.clone());
    } else if let Some((branch, commit)) = &work {
        match crew.branch.share(&crew.repository, branch, commit) {
            Ok(shared) => facts.branch = Some(shared),
            Err(error) => crew.notice(format!("{branch} stays on this machine: {}", error.message)),
        }
    }
    let complete = |review: bool, unlanded: bool| {
        crew.queue.run(&TodoComplete {
            id: id.clone(),
            lease: Some(lease.clone()),
            summary: progress.summary.as_deref().map(note),
            review: Some(review),
            unlanded: Some(unlanded),
            unchanged_since: None,
            facts: facts.clone(),
            workspace: None,
        })
    };
    let outcome = match settlement {
        Settlement::Landed(commit) => complete(false, false).map(|_| {
            // Its dependents need not wait for the tidying.
            crew.wake();
            if let Some(work) = &progress.facts.commit {
                // A branch that stays is only untidy.
                let _ = crew.branch.tidy(&crew.repository, job.id(), work, job.claim.attempt > 1);
            }
            (Fate::Landed, format!("Landed on {} as {}", crew.branch.title(), &commit[..10]))
        }),
        Settlement::NothingToLand => {
            complete(needs_review(crew, job), false).map(|done| match done.todo.waiting {
                Some(_) => (Fate::Review, "Waits for review, with nothing to land".to_owned()),
                None => (Fate::Done, "Done, with nothing to land".to_owned()),
            })
        }
        Settlement::Review => {
            crew.flush.request(PUBLISHING);
            complete(true, true).map(|_| (Fate::Review, "Waits for review".to_owned()))
        }
        Settlement::GiveBack(cause, why) => {
            let comment = Some(note(&crew.secrets.mask(why)));
            let release = TodoRelease {
                id,
                lease,
                comment,
                cause: *cause,
                facts: facts.clone(),
                workspace: None,
            };
            crew.queue.run(&release).map(|todo| {
                let is_blamed = matches!(cause, None | Some(Cause::CheckFailed));
                let fate = match todo.waiting {
                    Some(Waiting::Parked) => Fate::Parked,
                    None if is_blamed => Fate::Failed,
                    _ => Fate::Returned,
                };
                (fate, why.clone())
            })
        }
        Settlement::Gone => return gone(crew, job, facts),
    };
    match outcome {
        Err(error) if is_loss(error.code) => gone(crew, job, facts),
        outcome => outcome,
    }
}

/// Keeps what is known of an attempt whose lease has ended.
fn gone(crew: &Crew, job: &Job, facts: AttemptFacts) -> Result<(Fate, String)> {
    let kept = facts.branch.as_ref().map(|branch| format!(". Its work is on {branch}"));
    let input = TodoAnnotate {
        id: job.id().to_string(),
        attempt: job.claim.attempt,
        facts,
        workspace: None,
    };
    let stopped = match crew.queue.run(&input) {
        Ok(attempt) => attempt.note.filter(|_| attempt.outcome == Some(Outcome::Stopped)),
        Err(error) if is_loss(error.code) => None,
        Err(error) => return Err(error),
    };
    let why = stopped.as_deref().unwrap_or("Its lease was lost").trim_end_matches('.');
    Ok(match &job.progress().said {
        Some(Said::Asked { question, .. }) => (Fate::Asked, format!("Asked: {question}")),
        _ => (Fate::Lost, format!("{why}{}", kept.unwrap_or_default())),
    })
}

fn report(crew: &Crew, job: &Job, fate: Fate, detail: String) {
    crew.summary().count(fate);
    let AttemptFacts { tokens, cost, .. } = job.progress().facts;
    crew.tell(Event::Ended {
        id: job.id(),
        attempt: job.claim.attempt,
        fate,
        detail,
        tokens,
        cost,
    });
}

fn note(text: &str) -> String {
    text[..text.floor_char_boundary(MAX_NOTE_BYTES)].to_owned()
}
