//! `dayshift run`: agents that work a queue, each in a worktree, and the landing of their work.
//!
//! One thread, in `dispatch`, claims TODOs and keeps their leases. Each claim is a `Job`. A thread in
//! `attempt` has an agent work on it, and one in `landing` checks the work and moves the branch. The
//! `journal` has each job's state at every moment, from which `recover` repairs what a killed run left.
//!
//! It reaches the queue only through a `Client`, and agents reach it only through the `gateway`.
//! A thread in `publish` tells the queue what the run is doing, for screens to show.

mod agent;
mod attempt;
mod crew;
mod dispatch;
mod event;
mod files;
mod flush;
mod gateway;
mod git;
mod job;
mod journal;
mod landing;
mod leases;
mod limits;
mod log;
mod message;
mod options;
mod outbox;
mod panics;
mod prompt;
mod publish;
mod queue;
mod recover;
mod secrets;
mod settle;
mod shell;
mod start;

pub use agent::{Agent, CustomAgent, Ending, KnownAgent, Launch, Report, Transcript};
pub use dayshift_runner::{Ended, Stream};
pub use event::{Event, Fate, Pause, Summary};
pub use gateway::{GATEWAY_VARIABLE, Gateway, LEASE_VARIABLE, TODO_VARIABLE};
pub use git::LOCATIONS as GIT_LOCATIONS;
pub use log::Logs;
pub use options::{Control, Options};
pub use start::run;
