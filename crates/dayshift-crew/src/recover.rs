//! Repairing what a run left when it was killed.

use std::fs;

use dayshift_api::Result;
use dayshift_api::work::Claim;

use crate::attempt::keep;
use crate::crew::{Crew, is_loss};
use crate::files;
use crate::git::Worktree;
use crate::job::{Held, Job, Progress, Said};
use crate::journal::Journal;
use crate::landing::{Landing, Ticket};
use crate::settle::{Settlement, settle};

/// Takes over the jobs in `journal`, whose run is dead. Finished work is landed, and other work is
/// kept and its TODO given back, with no failure.
pub(crate) fn recover(crew: &Crew, landing: &Landing, journal: &Journal) -> Result<()> {
    let mut tickets = Vec::new();
    for (claim, progress) in left_in(crew, journal)? {
        // A run that was killed while taking a job over leaves it in two journals.
        if crew.jobs().iter().any(|job| job.claim.lease == claim.lease) {
            journal.remove(&claim);
            continue;
        }
        let job = crew.adopt(claim, progress);
        let note = keep_work(crew, &job)?;
        if journal.folder != crew.journal.folder {
            // Only now, since a journal must never point into another's worktrees.
            crew.record(&job, |_| {})?;
            journal.remove(&job.claim);
        }
        let progress = job.progress().clone();
        if !progress.is_finished {
            settle(crew, &job, Settlement::interrupted(note));
        } else if progress.facts.commit.is_none() {
            settle(crew, &job, Settlement::NothingToLand);
        } else if crew.options.label.is_some() && progress.label != crew.options.label {
            // This run could not have claimed it, so it is not for this run's branch and check.
            settle(crew, &job, Settlement::unlanded(&job));
        } else {
            crew.renew(&job)?;
            tickets.push(Ticket::recovered(job));
        }
    }
    journal.after_claim();
    keep_unknown_work(crew, journal)?;
    // Before any check begins, since that may use one of these folders.
    remove_worktrees(crew, journal);
    journal.remove_litter();
    for ticket in tickets {
        landing.add(crew, ticket);
    }
    Ok(())
}

/// Its jobs, with the one whose claim was granted as the run died.
fn left_in(crew: &Crew, journal: &Journal) -> Result<Vec<(Held, Progress)>> {
    let mut left = journal.jobs();
    let won = match journal.unanswered_claim().map(|claim| crew.queue.run(&claim)).transpose() {
        Err(error) if is_loss(error.code) => None,
        won => won?.as_ref().and_then(held),
    };
    let is_new = |won: &Held| left.iter().all(|(known, _)| known.lease != won.lease);
    left.extend(won.filter(is_new).map(|won| (won, Progress::default())));
    Ok(left)
}

/// Commits what its agent left, and gives the note for the next one.
fn keep_work(crew: &Crew, job: &Job) -> Result<String> {
    let Progress { site, said, .. } = job.progress().clone();
    let mut note = "Its run was killed".to_owned();
    if let Some(Said::GiveUp { comment: Some(comment) }) = said {
        note += &format!(", after its agent said: {comment}");
    }
    if let Some(site) = &site
        && let Err(error) = keep::commit(crew, job, site)
    {
        note += &format!(". {}", keep::set_aside(crew, job, site, &error)?);
    }
    Ok(note)
}

/// If a job's file cannot be read, any worktree may hold its work. So all are moved out of the way.
fn keep_unknown_work(crew: &Crew, journal: &Journal) -> Result<()> {
    let damaged = journal.damaged();
    if damaged.is_empty() {
        return Ok(());
    }
    let kept = keep::kept_folder(crew, "run")?;
    files::private_folder(&kept)?;
    for path in journal.subfolders().into_iter().chain(damaged) {
        let new_path = kept.join(path.file_name().unwrap_or_default());
        fs::rename(&path, &new_path).map_err(files::at(&path))?;
        Worktree::unregister(&crew.repository, &path);
    }
    crew.notice(format!(
        "The journal of a run that was killed cannot be read. Its files are in {}",
        kept.display()
    ));
    Ok(())
}

/// Removes a run's worktrees, but for any that holds work that is not yet committed.
pub(crate) fn remove_worktrees(crew: &Crew, journal: &Journal) {
    let in_use =
        Vec::from_iter(journal.jobs().into_iter().filter_map(|(_, progress)| progress.site));
    for folder in journal.subfolders() {
        if in_use.iter().all(|site| site.worktree.folder != folder) {
            Worktree::remove_at(&crew.repository, &folder);
        }
    }
}

/// What `claim` won, if anything.
pub(crate) fn held(claim: &Claim) -> Option<Held> {
    let todo = claim.todo.as_ref()?;
    Some(Held {
        id: todo.id,
        title: todo.title.clone(),
        created: todo.created_at.timestamp(),
        attempt: claim.attempt?,
        agent: todo.claimed_by.clone()?,
        lease: claim.lease.clone()?,
    })
}
