//! Deciding what is checked, what lands and what goes back.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use dayshift_api::crew::Stage;
use dayshift_api::semaphore::lock;
use dayshift_api::work::Cause;
use dayshift_api::{Error, Result};

use super::batch::{Batch, Ticket};
use super::checks::Checks;
use super::obstacle::{Obstacle, RETRY};
use crate::crew::Crew;
use crate::git::Moved;
use crate::job::Job;
use crate::settle::{Settlement, settle};

/// How often a branch that fails its check is tried again though it has not moved.
const RECHECK: Duration = Duration::from_secs(300);

pub(super) struct Train<'a> {
    pub(super) crew: &'a Crew,
    pub(super) checks: Checks,
    /// The latest landed commit, as last seen.
    pub(super) tip: String,
    /// In no batch yet.
    pub(super) waiting: VecDeque<Ticket>,
    /// The first is built on the tip, and each other on the one before it.
    pub(super) batches: VecDeque<Batch>,
    /// Batches of one that stand by themselves on a landed commit: those that are for review, and
    /// those that failed and wait to hear whether that commit passes.
    pub(super) singles: Vec<Batch>,
    /// Those that failed on top of `failing`, which is no fault of theirs.
    held: Vec<Ticket>,
    /// A landed commit that does not pass, and when that was found.
    pub(super) failing: Option<(String, Instant)>,
    pub(super) last_batch: Option<Instant>,
    obstacle: Option<Obstacle>,
}

impl<'a> Train<'a> {
    pub(super) fn new(crew: &'a Crew, checks: Checks) -> Self {
        Self {
            crew,
            checks,
            tip: String::new(),
            waiting: VecDeque::new(),
            batches: VecDeque::new(),
            singles: Vec::new(),
            held: Vec::new(),
            failing: None,
            last_batch: None,
            obstacle: None,
        }
    }

    pub(super) fn add(&mut self, ticket: Ticket) {
        self.waiting.push_back(ticket);
    }

    /// How long it can wait for a message.
    pub(super) fn patience(&self) -> Duration {
        let gap = self.time_to_next_batch();
        if self.waiting.is_empty() || gap.is_zero() { RETRY } else { gap.min(RETRY) }
    }

    /// Does all that can be done now.
    pub(super) fn advance(&mut self) -> Result<()> {
        if self.obstacle.as_ref().is_some_and(Obstacle::is_fresh) {
            return Ok(());
        }
        self.release_held()?;
        while self.land_or_halve()? | self.judge_singles() | self.board()? {}
        // Whether a check can be run again is known only once it has been.
        if !self.checks.is_broken {
            self.obstacle = None;
        }
        let batches = self.batches.iter().chain(&self.singles);
        let mut wanted =
            Vec::from_iter(batches.flat_map(|batch| [batch.base.as_str(), batch.head()]));
        wanted.push(&self.tip);
        self.checks.keep_only(&wanted);
        self.report_stages();
        self.publish();
        Ok(())
    }

    fn report_stages(&self) {
        for ticket in self.waiting.iter().chain(&self.held) {
            ticket.job.report().stage = Stage::Queued;
        }
        for batch in self.batches.iter().chain(&self.singles) {
            let is_checking = self.checks.is_running(batch.head());
            for (ticket, _) in &batch.entries {
                ticket.job.report().stage =
                    if is_checking { Stage::Checking } else { Stage::Queued };
            }
        }
    }

    /// Takes in that an error keeps work from landing. It is tried again in a while.
    pub(super) fn obstruct(&mut self, error: Error) {
        if self.obstacle.is_none() {
            let branch = self.crew.branch.title();
            self.crew.notice(format!("Nothing can land on {branch} for now: {}", error.message));
        }
        self.obstacle = Some(Obstacle::new(error, self.obstacle.as_ref()));
        self.publish();
    }

    /// Tells the dispatcher how much is stuck.
    fn publish(&self) {
        let branch = self.crew.branch.title();
        let mut count = self.held.len();
        let mut why = format!("{branch} already fails its check");
        if let Some(obstacle) = self.obstacle.as_ref().filter(|obstacle| obstacle.is_lasting()) {
            let batches = self.batches.iter().chain(&self.singles);
            count += self.waiting.len() + batches.map(|it| it.entries.len()).sum::<usize>();
            why = format!("Nothing can land on {branch}: {}", obstacle.error.message);
        }
        *lock(&self.crew.state.why_stuck) = why;
        if self.crew.state.stuck.swap(count, Ordering::SeqCst) != count {
            self.crew.wake();
        }
    }

    /// Tries the held work again, once the branch has moved from the commit that failed.
    fn release_held(&mut self) -> Result<()> {
        let lost = Vec::from_iter(self.held.extract_if(.., |ticket| ticket.job.is_lost()));
        self.waiting.extend(lost);
        if !self.held.is_empty() && self.batches.is_empty() {
            self.tip = self.crew.branch.tip(&self.crew.repository)?;
        }
        let is_past = |(commit, since): &mut (String, Instant)| {
            *commit != self.tip || since.elapsed() > RECHECK
        };
        if let Some((commit, _)) = self.failing.take_if(is_past) {
            self.checks.forget(&commit);
            self.waiting.extend(self.held.drain(..));
            self.publish();
        }
        Ok(())
    }

    /// Acts on the batches' verdicts, and says whether that changed anything.
    fn land_or_halve(&mut self) -> Result<bool> {
        let verdicts =
            Vec::from_iter(self.batches.iter().map(|it| self.checks.verdict(it.head(), &it.ids())));
        if let Some(last) = verdicts.iter().rposition(|verdict| *verdict == Some(Ok(()))) {
            self.land(last + 1)?;
            return Ok(true);
        }
        let has_failed = matches!(verdicts.first(), Some(Some(Err(_))));
        let Some(mut failed) = self.batches.pop_front_if(|_| has_failed) else { return Ok(false) };
        // The later ones hold whatever broke this one.
        self.dissolve();
        if failed.entries.len() == 1 {
            self.singles.push(failed);
        } else {
            let second = failed.split();
            self.batches.extend([failed, second]);
        }
        Ok(true)
    }

    /// Lands the first `count` batches, of which the last has passed.
    fn land(&mut self, count: usize) -> Result<()> {
        let crew = self.crew;
        // A lease that was lost must not land, and one that is fresh cannot lapse meanwhile.
        for (ticket, _) in self.batches.iter().take(count).flat_map(|batch| &batch.entries) {
            if !crew.renew(&ticket.job)? {
                self.dissolve();
                return Ok(());
            }
        }
        for (ticket, _) in self.batches.iter_mut().take(count).flat_map(|batch| &mut batch.entries)
        {
            ticket.may_have_landed = true;
        }
        let head = self.batches[count - 1].head().to_owned();
        if crew.branch.advance(&crew.repository, &self.batches[0].base, &head)? == Moved::Overtaken
        {
            self.dissolve();
            return Ok(());
        }
        for (ticket, _) in self.batches.iter().take(count).flat_map(|batch| &batch.entries) {
            self.checks.publish(&head, &ticket.job);
        }
        self.tip = head;
        // First, or the run would end on seeing that all its other work is stuck.
        self.release_held()?;
        for (ticket, commit) in self.batches.drain(..count).flat_map(|batch| batch.entries) {
            settle(crew, &ticket.job, Settlement::Landed(commit));
        }
        Ok(())
    }

    /// Has the batches wait again, ahead of the rest.
    fn dissolve(&mut self) {
        let tickets = self.batches.drain(..).flat_map(Batch::into_tickets);
        self.waiting = tickets.chain(self.waiting.drain(..)).collect();
    }

    fn judge_singles(&mut self) -> bool {
        let before = self.singles.len();
        for single in std::mem::take(&mut self.singles) {
            let ticket = &single.entries[0].0;
            let own = self.checks.verdict(single.head(), &single.ids());
            let under = own
                .as_ref()
                .filter(|own| own.is_err())
                .and_then(|_| self.checks.verdict_under(&single.base, single.head()));
            if own == Some(Ok(())) || under.is_some() {
                self.checks.publish(single.head(), &ticket.job);
            }
            match (own, under) {
                (Some(Ok(())), _) => settle(self.crew, &ticket.job, Settlement::Review),
                (Some(Err(why)), Some(Ok(()))) => {
                    settle(
                        self.crew,
                        &ticket.job,
                        Settlement::GiveBack(Some(Cause::CheckFailed), why),
                    );
                }
                (Some(Err(why)), Some(Err(_))) if is_worth_an_agent(&ticket.job) => {
                    let why =
                        format!("The branch fails its check with this work and without it. {why}");
                    settle(
                        self.crew,
                        &ticket.job,
                        Settlement::GiveBack(Some(Cause::BranchFailing), why),
                    );
                }
                (Some(Err(_)), Some(Err(why))) => self.hold(single, &why),
                _ => self.singles.push(single),
            }
        }
        self.singles.len() != before
    }

    /// Keeps work that failed on top of a commit that fails too.
    fn hold(&mut self, single: Batch, why: &str) {
        if single.base != self.tip {
            self.waiting.extend(single.into_tickets());
            return;
        }
        if self.failing.replace((single.base.clone(), Instant::now())).is_none() {
            let branch = self.crew.branch.title();
            self.crew.notice(format!(
                "{branch} already fails its check, so no TODO is blamed. Work waits until that is mended. {why}"
            ));
        }
        self.held.extend(single.into_tickets());
    }

    /// Gives back all that has not landed, for a later run to land with no agent.
    pub(super) fn stop(mut self) {
        self.dissolve();
        self.checks.stop();
        let singles = self.singles.into_iter().flat_map(Batch::into_tickets);
        for Ticket { job, .. } in self.waiting.into_iter().chain(singles).chain(self.held) {
            settle(self.crew, &job, Settlement::unlanded(&job));
        }
    }
}

/// Whether it is work that an earlier run could not land either. It may be meant to mend the branch,
/// so an agent gets one more try in each run.
fn is_worth_an_agent(job: &Job) -> bool {
    let progress = job.progress();
    progress.is_reused && !progress.is_approved
}
