//! Repairing what a run left when it was killed.

use dayshift_api::Result;
use dayshift_api::work::Claim;

use crate::attempt::keep;
use crate::crew::{Crew, is_loss};
use crate::git::Worktree;
use crate::job::{Held, Progress};
use crate::journal::Journal;
use crate::landing::{Landing, Ticket};
use crate::settle::{Settlement, settle};

/// Takes over the jobs in `journal`, whose run is dead. Finished work is landed, and other work is
/// kept and its TODO given back, with no failure.
pub(crate) fn recover(crew: &Crew, landing: &Landing, journal: &Journal) -> Result<()> {
    let mut tickets = Vec::new();
    let is_own = journal.folder == crew.journal.folder;
    let mut left = journal.jobs();
    if let Some(claim) = journal.unanswered_claim() {
        match crew.queue.run(&claim) {
            Ok(won) => left.extend(
                held(&won)
                    .filter(|new| left.iter().all(|(old, _)| old.lease != new.lease))
                    .map(|new| (new, Progress::default())),
            ),
            Err(error) if is_loss(error.code) => {}
            Err(error) => return Err(error),
        }
    }
    for (claim, progress) in left {
        let job = crew.add(claim, progress.clone())?;
        if !is_own {
            journal.remove(&job.claim);
        }
        let mut why = "Its run was killed".to_owned();
        if let Some(site) = &progress.site
            && let Err(error) = keep::commit(crew, &job, site)
        {
            why += &format!(". {}", keep::set_aside(crew, &job, site, &error)?);
        }
        if progress.is_finished {
            crew.renew(&job)?;
            tickets.push(Ticket::recovered(job));
        } else {
            settle(crew, &job, Settlement::interrupted(why));
        }
    }
    journal.after_claim();
    // Before any check begins, since that may use one of these folders.
    remove_worktrees(crew, journal);
    for ticket in tickets {
        landing.add(crew, ticket);
    }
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
