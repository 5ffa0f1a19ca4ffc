//! Claiming TODOs for free workers, and keeping every lease.
//!
//! Both are one thread's work. So after the machine has slept, leases are renewed before anything is
//! claimed, and the run does not take its own TODOs from itself.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::semaphore::lock;
use dayshift_api::work::{Approved, Claim, TodoClaim, WorkspaceGet};
use dayshift_api::{Result, TodoId};
use jiff::Timestamp;

use crate::agent::Agent;
use crate::attempt::{self, Next, Task, Worker};
use crate::crew::{Crew, LEASE_SECONDS};
use crate::event::{Event, Pause};
use crate::job::Progress;
use crate::landing::{Landing, Ticket};
use crate::settle::settle;
use crate::{files, leases, panics, recover};

/// How soon it notices a stop, a reset or the end of a sleep.
const TICK: Duration = Duration::from_millis(100);
/// How often it looks for runs that have died.
const SWEEP: Duration = Duration::from_secs(2);
/// How often it looks at a queue of which it has heard nothing. Not every change is an event.
const LOOK_AGAIN: Duration = Duration::from_secs(30);

/// How long another agent may take from one claim to its next.
const BETWEEN_CLAIMS: Duration = Duration::from_secs(5);

pub(crate) struct Dispatcher {
    crew: Arc<Crew>,
    landing: Landing,
    idle: Vec<Worker>,
    returning: Sender<Worker>,
    returned: Receiver<Worker>,
    pause: Option<Pause>,
    /// Whether the last claim found the queue finished.
    is_finished: bool,
    /// Whether the last claim found nothing.
    is_dry: bool,
    /// How many TODOs wait for review.
    reviews: usize,
    /// How many jobs there were when those were counted, and have been since.
    under_way: usize,
    /// Since when the work that it waits for has had no claim at all.
    deserted: Option<Instant>,
    swept: Option<Instant>,
    looked: Instant,
}

impl Dispatcher {
    pub(crate) fn new(crew: Arc<Crew>, landing: Landing) -> Self {
        let idle = (1..=crew.options.workers)
            .rev()
            .map(|number| Worker::new(&crew, "worker", number))
            .collect();
        let (returning, returned) = mpsc::channel();
        Self {
            crew,
            landing,
            idle,
            returning,
            returned,
            pause: None,
            is_finished: false,
            is_dry: false,
            reviews: 0,
            under_way: 0,
            deserted: None,
            swept: None,
            looked: Instant::now(),
        }
    }

    /// Works until the run is over and every worker is back.
    pub(crate) fn run(mut self) {
        self.crew.wake();
        loop {
            self.idle.extend(self.returned.try_iter());
            // Before the step, whose claim then sees all that these jobs did.
            let active =
                self.crew.jobs().len().saturating_sub(self.crew.state.stuck.load(Ordering::SeqCst));
            if let Err(error) = self.step() {
                self.crew.abort(&error);
            }
            if self.idle.len() == self.crew.options.workers && self.is_over(active) {
                break;
            }
            thread::park_timeout(TICK);
        }
        if self.is_deserted() && !self.crew.options.watch {
            self.crew.notice("What is left waits for TODOs that this run may not take, and that nobody is working on".to_owned());
        }
        let mut summary = self.crew.summary();
        summary.pause = self.pause.filter(|_| !self.is_finished);
        if self.crew.state.stuck.load(Ordering::SeqCst) > 0 {
            summary.fault.get_or_insert(lock(&self.crew.state.why_stuck).clone());
        }
    }

    fn is_deserted(&self) -> bool {
        self.deserted.is_some_and(|since| since.elapsed() > BETWEEN_CLAIMS)
    }

    fn is_over(&self, active: usize) -> bool {
        let Crew { options, queue, state, .. } = &*self.crew;
        if queue.control.halted.is_cancelled() {
            return true;
        }
        let stuck = state.stuck.load(Ordering::SeqCst);
        if active > 0 || self.crew.jobs().len() > stuck {
            return false;
        }
        let comes_too_late = |start: &Timestamp| options.until.is_some_and(|until| until <= *start);
        match &self.pause {
            Some(Pause::Draining | Pause::Until | Pause::Budget) => true,
            _ if !self.is_dry => false,
            Some(Pause::Hours { until } | Pause::Limit { until }) if comes_too_late(until) => true,
            _ if options.watch => false,
            Some(Pause::Waiting) => true,
            Some(_) => self.is_finished,
            None => self.is_finished || stuck > 0 || self.is_deserted(),
        }
    }

    fn step(&mut self) -> Result<()> {
        let crew = self.crew.clone();
        if crew.queue.control.halted.is_cancelled() {
            crew.jobs().iter().for_each(|job| job.stop.cancel());
            self.pause = Some(Pause::Draining);
            return Ok(());
        }
        leases::keep(&crew)?;
        if self.swept.is_none_or(|at| at.elapsed() > SWEEP)
            && !crew.queue.control.draining.is_cancelled()
        {
            self.swept = Some(Instant::now());
            for journal in crew.journal.abandoned() {
                recover::recover(&crew, &self.landing, &journal)?;
            }
        }
        while self.offer_work()? {}
        Ok(())
    }

    /// Claims for one free worker if it may, and says whether there was work.
    fn offer_work(&mut self) -> Result<bool> {
        let crew = self.crew.clone();
        let has_news = !self.idle.is_empty()
            && (crew.state.is_worth_claiming.swap(false, Ordering::SeqCst)
                || self.looked.elapsed() > LOOK_AGAIN);
        if has_news {
            self.looked = Instant::now();
            // In this order, so that a job that goes to review meanwhile is not missed.
            self.under_way = crew.jobs().len();
            self.reviews = if crew.has_review() { crew.queue.reviews()? } else { 0 };
        }
        let choice = self.choose_agent();
        let pause = choice.as_ref().err().cloned();
        if pause != self.pause {
            self.pause.clone_from(&pause);
            lock(&crew.state.pause).clone_from(&pause);
            self.is_dry = false;
            crew.tell(Event::Paused { pause });
        }
        let is_ending = matches!(self.pause, Some(Pause::Draining | Pause::Until | Pause::Budget));
        if is_ending || self.idle.is_empty() || (self.is_dry && !has_news) {
            return Ok(false);
        }
        // With review, all that is under way will soon wait too.
        let is_full =
            crew.has_review() && self.reviews + self.under_way >= crew.options.max_waiting;
        let agent = choice.ok().filter(|_| !is_full);
        self.deserted = None;
        if self.claim(agent.clone(), None)? {
            return Ok(true);
        }
        if agent.is_none() || self.is_finished {
            return Ok(false);
        }
        let jobs = crew.jobs().len();
        if jobs == 0 && crew.queue.run(&WorkspaceGet::default())?.todos.claimed == 0 {
            self.deserted = Some(Instant::now());
        }
        // The paths of work that cannot land must not keep back what would mend the branch.
        let is_all_stuck = jobs > 0 && jobs <= crew.state.stuck.load(Ordering::SeqCst);
        let Some(id) = is_all_stuck
            .then(|| crew.queue.first_ready(&crew.options.label))
            .transpose()?
            .flatten()
        else {
            return Ok(false);
        };
        match self.claim(agent, Some(id)) {
            // Someone else was quicker.
            Err(error) if error.field.as_deref() == Some("id") => {
                crew.journal.after_claim();
                Ok(false)
            }
            outcome => outcome,
        }
    }

    /// The agent to start now, or why there is none.
    fn choose_agent(&self) -> Result<Arc<dyn Agent>, Pause> {
        let Crew { options, queue, limits, state, .. } = &*self.crew;
        let now = Timestamp::now();
        if queue.control.draining.is_cancelled() {
            return Err(Pause::Draining);
        }
        if options.until.is_some_and(|until| until <= now) {
            return Err(Pause::Until);
        }
        if options.max_tokens.is_some_and(|most| self.crew.summary().tokens >= most) {
            return Err(Pause::Budget);
        }
        if let Some(pause) = lock(&state.crew_pause).clone() {
            return Err(pause);
        }
        if let Some(until) =
            options.hours.as_ref().map(|next| next(now)).filter(|opening| *opening > now)
        {
            return Err(Pause::Hours { until });
        }
        if self.reviews + state.stuck.load(Ordering::SeqCst) >= options.max_waiting {
            return Err(Pause::Waiting);
        }
        let unusable = lock(&state.unusable).clone();
        let mut first_reset = Timestamp::MAX;
        for agent in
            options.agents.iter().filter(|agent| !unusable.iter().any(|name| name == agent.name()))
        {
            match limits.reset(&**agent) {
                Some(reset) => first_reset = first_reset.min(reset),
                None => return Ok(agent.clone()),
            }
        }
        Err(Pause::Limit { until: first_reset })
    }

    /// Claims for a free worker, and says whether there was work. With no agent, only approved work
    /// is taken, since that needs none.
    fn claim(&mut self, agent: Option<Arc<dyn Agent>>, id: Option<TodoId>) -> Result<bool> {
        let crew = &self.crew;
        let input = TodoClaim {
            agent: agent
                .as_ref()
                .or(crew.options.agents.first())
                .map(|agent| agent.name().to_owned()),
            id: id.map(String::from),
            label: crew.options.label.clone(),
            lease_seconds: Some(LEASE_SECONDS),
            approved: Some(if agent.is_some() { Approved::First } else { Approved::Only }),
            idempotency_key: Some(files::random_text(16)),
            ..TodoClaim::default()
        };
        crew.journal.before_claim(&input)?;
        // An outage may outlast the leases, and the claim would then take the run's own TODOs.
        let claim = crew.queue.retry(|| {
            leases::keep(crew)?;
            crew.queue.client.run(&input)
        })?;
        let progress = Progress {
            must_be_reviewed: crew.options.review,
            label: crew.options.label.clone(),
            ..Progress::default()
        };
        let job = recover::held(&claim).map(|held| crew.add(held, progress)).transpose()?;
        crew.journal.after_claim();
        self.is_finished = claim.finished == Some(true);
        self.is_dry = job.is_none();
        let (Some(job), Claim { todo: Some(todo), briefing, .. }) = (job, claim) else {
            return Ok(false);
        };
        self.under_way += 1;
        self.start(Task { job, todo, briefing: briefing.unwrap_or_default(), agent });
        Ok(true)
    }

    fn start(&mut self, task: Task) {
        let Some(mut worker) = self.idle.pop() else { return };
        let crew = self.crew.clone();
        let landing = self.landing.clone();
        let returning = self.returning.clone();
        thread::spawn(move || {
            let work = || {
                match attempt::run(&crew, &mut worker, &task) {
                    Next::Land => landing.add(&crew, Ticket::new(task.job.clone())),
                    // Work that is not committed yet is left for the next run, with its worktree.
                    Next::Settle(_) if task.job.progress().site.is_some() => crew.forget(&task.job),
                    Next::Settle(settlement) => settle(&crew, &task.job, settlement),
                }
                Ok(())
            };
            let _ = panics::contain(work).inspect_err(|error| crew.abort(error));
            // The dispatcher outlives its workers.
            let _ = returning.send(worker);
            crew.wake();
        });
    }
}
