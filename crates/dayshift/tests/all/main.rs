//! Tests of the real program. They link as one executable, which is much quicker to build.

#![allow(clippy::unwrap_used, reason = "a test's helpers fail by panicking, as tests do")]

mod support;

mod access;
mod architecture;
mod cli;
mod connect;
mod daily;
mod demo;
#[cfg(target_os = "linux")]
mod descriptors;
#[cfg(target_os = "linux")]
mod disks;
mod duplicates;
mod events;
mod fuzz;
mod generated;
mod guarantees;
#[cfg(unix)]
mod hook;
mod http;
mod listener;
mod modules;
mod names;
#[cfg(unix)]
mod notify;
mod offered;
#[cfg(target_os = "linux")]
mod owner;
mod pages;
mod parallel;
mod promises;
mod replies;
mod repositories;
mod requirements;
#[cfg(unix)]
mod run;
mod run_command;
mod schemas;
mod setup;
#[cfg(unix)]
mod status;
mod stdio;
#[cfg(unix)]
mod stopped;
mod terminal;
mod transfer;
#[cfg(unix)]
mod triage;
mod voice;
mod waiting_claims;
mod work;
mod working_time;
