//! `dayshift run`, with real git, and shell scripts for agents.

mod checkout;
mod checks;
mod clock;
mod conflicts;
mod endings;
mod gateway;
mod keeping;
mod kills;
mod night;
mod project;
mod publishing;
mod remote;
mod review;
mod runner;
mod stopping;
