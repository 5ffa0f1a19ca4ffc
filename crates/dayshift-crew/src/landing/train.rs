//! Deciding what is checked, what lands and what goes back.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use dayshift_api::Result;
use dayshift_api::semaphore::lock;
use dayshift_api::work::Cause;

use super::batch::{Batch, Ticket, work_of};
use super::checks::Checks;
use crate::crew::Crew;
use crate::git::Moved;
use crate::message;
use crate::settle::{Settlement, needs_review, settle};

/// How often it tries again what stood in its way, and looks whether a failing branch has moved.
const RETRY: Duration = Duration::from_secs(2);
/// So long in its way, a thing is not expected to pass by itself.
const LASTING: Duration = Duration::from_secs(10);
/// The time between batches, until a check has shown how long it takes.
const FIRST_GAP: Duration = Duration::from_millis(250);

pub(super) struct Train<'a> {
    crew: &'a Crew,
    pub(super) checks: Checks,
    /// The latest landed commit, as last seen.
    tip: String,
    /// In no batch yet.
    waiting: VecDeque<Ticket>,
    /// The first is built on the tip, and each other on the one before it.
    batches: VecDeque<Batch>,
    /// Batches of one that stand by themselves on a landed commit: those that are for review, and
    /// those that failed and wait to hear whether that commit passes.
    singles: Vec<Batch>,
    /// Those that failed on top of `failing`, which is no fault of theirs.
    held: Vec<Ticket>,
    /// A landed commit that does not pass.
    failing: Option<String>,
    last_batch: Option<Instant>,
    /// What keeps anything from landing, since when, and when that was last tried.
    obstacle: Option<(String, Instant, Instant)>,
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

    /// Batches are spread over a check's length, or a burst would take every place at once.
    fn time_to_next_batch(&self) -> Duration {
        let Some(last) = self.last_batch.filter(|_| !self.batches.is_empty()) else {
            return Duration::ZERO;
        };
        let places = self.crew.options.checks as u32;
        self.checks
            .usual_time
            .map_or(FIRST_GAP, |time| time / places)
            .saturating_sub(last.elapsed())
    }

    /// Does all that can be done now.
    pub(super) fn advance(&mut self) -> Result<()> {
        if self.obstacle.as_ref().is_some_and(|(.., tried)| tried.elapsed() < RETRY) {
            return Ok(());
        }
        self.release_held()?;
        while self.land_or_halve()? | self.judge_singles() | self.board()? {}
        self.obstacle = None;
        let batches = self.batches.iter().chain(&self.singles);
        let mut wanted =
            Vec::from_iter(batches.flat_map(|batch| [batch.base.as_str(), batch.head()]));
        wanted.push(&self.tip);
        self.checks.keep_only(&wanted);
        self.publish();
        Ok(())
    }

    /// Takes in that an error keeps work from landing. It is tried again in a while.
    pub(super) fn obstruct(&mut self, why: String) {
        let now = Instant::now();
        let since = self.obstacle.as_ref().map_or(now, |(_, since, _)| *since);
        if self.obstacle.is_none() {
            self.crew
                .notice(format!("Nothing can land on {} for now: {why}", self.crew.branch.title()));
        }
        self.obstacle = Some((why, since, now));
        self.publish();
    }

    /// Tells the dispatcher how much is stuck.
    fn publish(&self) {
        let branch = self.crew.branch.title();
        let (count, why) = match &self.obstacle {
            Some((why, since, _)) if since.elapsed() > LASTING => {
                let batched: usize =
                    self.batches.iter().chain(&self.singles).map(|it| it.entries.len()).sum();
                (
                    self.held.len() + self.waiting.len() + batched,
                    format!("Nothing can land on {branch}: {why}"),
                )
            }
            _ => (self.held.len(), format!("{branch} already fails its check")),
        };
        *lock(&self.crew.state.why_stuck) = why;
        if self.crew.state.stuck.swap(count, Ordering::SeqCst) != count {
            self.crew.wake();
        }
    }

    /// Tries the held work again, once the branch has moved from the commit that failed.
    fn release_held(&mut self) -> Result<()> {
        for ticket in self.held.extract_if(.., |ticket| ticket.job.is_lost()) {
            settle(self.crew, &ticket.job, Settlement::Gone);
        }
        if !self.held.is_empty() && self.batches.is_empty() {
            self.tip = self.crew.branch.tip(&self.crew.repository)?;
        }
        if self.failing.take_if(|failing| *failing != self.tip).is_some() {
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
            self.release_held()?;
            return Ok(true);
        }
        let Some(Some(Err(_))) = verdicts.first() else { return Ok(false) };
        // The later ones hold whatever broke this one.
        self.dissolve(1);
        let Some(mut failed) = self.batches.pop_front() else { return Ok(false) };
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
                self.dissolve(0);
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
            self.dissolve(0);
            return Ok(());
        }
        self.tip = head;
        for (ticket, commit) in self.batches.drain(..count).flat_map(|batch| batch.entries) {
            settle(crew, &ticket.job, Settlement::Landed(commit));
        }
        Ok(())
    }

    /// Has the batches from the place `from` on wait again, ahead of the rest.
    fn dissolve(&mut self, from: usize) {
        let tickets = self.batches.split_off(from).into_iter().flat_map(Batch::into_tickets);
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
                .and_then(|_| self.checks.verdict(&single.base, &[]));
            match (own, under) {
                (Some(Ok(())), _) => settle(self.crew, &ticket.job, Settlement::Review),
                (Some(Err(why)), Some(Ok(()))) => {
                    settle(
                        self.crew,
                        &ticket.job,
                        Settlement::GiveBack(Some(Cause::CheckFailed), why),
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
        if self.failing.replace(single.base.clone()).is_none() {
            let branch = self.crew.branch.title();
            self.crew.notice(format!(
                "{branch} already fails its check, so no TODO is blamed. Work waits until that is mended. {why}"
            ));
        }
        self.held.extend(single.into_tickets());
    }

    /// Makes a batch of what waits, if it is time for one. Says whether anything left the wait.
    fn board(&mut self) -> Result<bool> {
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
        let mut conflicts;
        if needs_review(crew, job) {
            let mut single = Batch::on(self.tip.clone());
            conflicts = single.add(crew, ticket)?;
            self.singles.extend(conflicts.is_empty().then_some(single));
        } else {
            conflicts = batch.add(crew, ticket)?;
            // What it conflicts with may never land.
            if !conflicts.is_empty() && batch.head() != self.tip {
                conflicts = crew.repository.merge(&self.tip, &work_of(ticket))?.conflicts;
                if conflicts.is_empty() {
                    return Ok(false);
                }
            }
        }
        if !conflicts.is_empty() {
            conflicts.truncate(50);
            let why = format!(
                "Its work conflicts with what has landed since, in {}",
                conflicts.join(", ")
            );
            settle(crew, job, Settlement::GiveBack(Some(Cause::Conflict), why));
        }
        Ok(true)
    }

    /// Gives back all that has not landed, for a later run to land with no agent.
    pub(super) fn stop(mut self) {
        self.dissolve(0);
        self.checks.stop();
        let singles = self.singles.into_iter().flat_map(Batch::into_tickets);
        for Ticket { job, .. } in self.waiting.into_iter().chain(singles).chain(self.held) {
            let summary = job.progress().summary.clone();
            let note =
                summary.unwrap_or_else(|| "Its work is finished, and has yet to land".to_owned());
            settle(self.crew, &job, Settlement::GiveBack(Some(Cause::Unlanded), note));
        }
    }
}
