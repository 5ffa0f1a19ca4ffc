//! The commands that are more than a call of an operation.

mod backup;
mod demo;
mod doctor;
pub(crate) mod export;
mod health;
pub(crate) mod hook;
pub(crate) mod import;
mod login;
mod logs;
mod model;
mod notify;
mod plan;
mod reindex;
pub(crate) mod requirement;
mod run;
mod serve;
mod setup;
mod status;
pub(crate) mod stdio;
mod text_file;
mod watch;

use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use dayshift_api::access::Whoami;
use dayshift_api::requirement::{RequirementGenerate, RequirementImport};
use dayshift_api::work::TodoPlan;
use dayshift_api::work::WorkspaceStatus;
use dayshift_api::{Operation, Result};
use serde_json::Value;

use crate::config::Config;

/// A command: its name, its help and flags, and what it does.
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) define: fn(Command) -> Command,
    pub(crate) run: fn(&ArgMatches) -> Result<ExitCode>,
}

pub(crate) const COMMANDS: &[Builtin] = &[
    Builtin { name: "status", define: status::define, run: status::run },
    Builtin { name: "setup", define: setup::define, run: setup::run },
    Builtin { name: "run", define: run::define, run: run::run },
    Builtin { name: "logs", define: logs::define, run: logs::run },
    Builtin { name: "demo", define: demo::define, run: demo::run },
    Builtin { name: "doctor", define: doctor::define, run: doctor::run },
    Builtin { name: hook::NAME, define: hook::define, run: hook::run },
    Builtin { name: "login", define: login::define_login, run: login::login },
    Builtin { name: "logout", define: login::define_logout, run: login::logout },
    Builtin { name: "import", define: import::define, run: import::run },
    Builtin { name: "export", define: export::define, run: export::run },
    Builtin { name: "backup", define: backup::define, run: backup::run },
    Builtin { name: "serve", define: serve::define, run: serve::run },
    Builtin { name: "watch", define: watch::define, run: watch::run },
    Builtin { name: "notify", define: notify::define, run: notify::run },
    Builtin { name: "health", define: health::define, run: health::run },
    Builtin { name: "model", define: model::define, run: model::run },
    Builtin { name: "reindex", define: reindex::define, run: reindex::run },
];

/// An operation whose command also uses what is on this machine, such as files.
pub(crate) struct Extended {
    operation: &'static str,
    /// Adds to the command that the operation's schema makes.
    pub(crate) define: fn(Command) -> Command,
    /// It is given the arguments that the schema's flags make.
    pub(crate) run: fn(&Config, Value, &ArgMatches) -> Result<ExitCode>,
}

const EXTENDED: &[Extended] = &[
    Extended {
        operation: RequirementGenerate::SPEC.name,
        define: requirement::generate::define,
        run: requirement::generate::run,
    },
    Extended {
        operation: RequirementImport::SPEC.name,
        define: requirement::import::define,
        run: requirement::import::run,
    },
    Extended {
        operation: WorkspaceStatus::SPEC.name,
        define: |command| command,
        run: status::show,
    },
    Extended { operation: TodoPlan::SPEC.name, define: plan::define, run: plan::run },
    Extended { operation: Whoami::SPEC.name, define: |command| command, run: login::run_whoami },
];

pub(crate) fn extended(operation: &str) -> Option<&'static Extended> {
    EXTENDED.iter().find(|one| one.operation == operation)
}

/// A flag that takes no value.
fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}
