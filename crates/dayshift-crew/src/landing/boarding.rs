//! Putting work that waits into the next batch.

use std::time::{Duration, Instant};

use dayshift_api::Result;
use dayshift_api::work::{Cause, Outcome};

use super::batch::{Batch, Fit, Ticket};
use super::train::Train;
use crate::job::Job;
use crate::message;
use crate::settle::{Settlement, needs_review, settle};

/// The time between batches, until a check has shown how long it takes.
const FIRST_GAP: Duration = Duration::from_millis(250);
/// So many conflicts of one TODO are free.
const MAX_CONFLICTS: usize = 10;
const MAX_NAMED_CONFLICTS: usize = 50;

impl Train<'_> {
    /// Batches are spread over a check's length, or a burst would take every place at once.
    pub(super) fn time_to_next_batch(&self) -> Duration {
        let Some(last) = self.last_batch.filter(|_| !self.batches.is_empty()) else {
            return Duration::ZERO;
        };
        let places = self.crew.options.checks as u32;
        self.checks
            .usual_time
            .map_or(FIRST_GAP, |time| time / places)
            .saturating_sub(last.elapsed())
    }

    /// Makes a batch of what waits, if it is time for one. Says whether anything left the wait.
    pub(super) fn board(&mut self) -> Result<bool> {
        let is_halving = self
            .batches
            .iter()
            .any(|batch| matches!(self.checks.known(batch.head()), Some(Err(_))));
        if self.waiting.is_empty()
            || is_halving
            || !self.checks.has_room()
            || !self.time_to_next_batch().is_zero()
        {
            return Ok(false);
        }
        self.crew.read_review_rule()?;
        if self.batches.is_empty() {
            self.tip = self.crew.branch.tip(&self.crew.repository)?;
        }
        let base = self.batches.back().map_or(self.tip.as_str(), Batch::head);
        let mut batch = Batch::on(base.to_owned());
        let before = self.waiting.len();
        let mut place = 0;
        let mut outcome = Ok(());
        // While the branch fails, each is tried alone: any one of them may mend it.
        while place < self.waiting.len()
            && (self.failing.is_none() || batch.entries.is_empty())
            && outcome.is_ok()
        {
            let ticket = self.waiting[place].clone();
            match self.place(&ticket, &mut batch) {
                Ok(true) => drop(self.waiting.remove(place)),
                Ok(false) => place += 1,
                Err(error) => outcome = Err(error),
            }
        }
        if !batch.entries.is_empty() {
            self.last_batch = Some(Instant::now());
            self.batches.push_back(batch);
        }
        outcome.map(|()| self.waiting.len() != before)
    }

    /// Puts `ticket` in `batch` or wherever else it belongs. Says whether it need no longer wait.
    fn place(&mut self, ticket: &Ticket, batch: &mut Batch) -> Result<bool> {
        let crew = self.crew;
        let job = &ticket.job;
        if ticket.may_have_landed
            && let Some(commit) = message::find_landed(crew, job, &self.tip)?
        {
            settle(crew, job, Settlement::Landed(commit));
            return Ok(true);
        }
        if job.is_lost() {
            settle(crew, job, Settlement::Gone);
            return Ok(true);
        }
        let is_for_review = needs_review(crew, job);
        let mut single = Batch::on(self.tip.clone());
        let target = if is_for_review { &mut single } else { batch };
        let mut fit = target.add(crew, ticket)?;
        // What is in its way may never land, so only what has landed can decide against it.
        if !matches!(fit, Fit::Adds(_)) && target.head() != self.tip {
            fit = Fit::of(crew, ticket, &self.tip)?;
            if matches!(fit, Fit::Adds(_)) {
                return Ok(false);
            }
        }
        match fit {
            Fit::Adds(_) => self.singles.extend(is_for_review.then_some(single)),
            Fit::AddsNothing if is_for_review => settle(crew, job, Settlement::NothingToLand),
            Fit::AddsNothing => settle(crew, job, Settlement::Landed(self.tip.clone())),
            Fit::Conflicts(mut files) => {
                files.truncate(MAX_NAMED_CONFLICTS);
                let files = files.join(", ");
                let why = format!("Its work conflicts with what has landed since, in {files}");
                let cause = self.is_bad_luck(job)?.then_some(Cause::Conflict);
                settle(crew, job, Settlement::GiveBack(cause, why));
            }
        }
        Ok(true)
    }

    /// Whether a conflict is no failure. One is if nothing has landed meanwhile, or after very many.
    fn is_bad_luck(&self, job: &Job) -> Result<bool> {
        let earlier = self.crew.queue.attempts_before(job.id(), job.claim.attempt)?;
        let conflicts = earlier.iter().filter(|it| it.outcome == Some(Outcome::Conflict)).count();
        Ok(conflicts < MAX_CONFLICTS && job.progress().facts.base.as_ref() != Some(&self.tip))
    }
}
