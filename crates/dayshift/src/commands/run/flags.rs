//! The flags of `dayshift run`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::time::{ParseTime, Prefer};
use dayshift_api::{Client, Error, Result};
use dayshift_crew::{Agent, CustomAgent, Options};

use super::environment::for_agents;
use crate::commands::switch;
use crate::config::{Config, flag};
use crate::{environment, terminal};

pub(crate) fn define(command: Command) -> Command {
    let value = |name: &'static str, kind: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(kind).help(help)
    };
    let count =
        |name, help| value(name, "COUNT", help).value_parser(value_parser!(u16).range(1..=256));
    command
        .about("Have agents work the queue, each in a worktree, and land their checked work")
        .args([
            count("workers", "How many agents work at once [default: 1]"),
            value("setup", "CMD", "A shell line that prepares a worktree"),
            value("check", "CMD", "A shell line that must pass before anything lands"),
            count("checks", "How many checks run at once [default: 3]"),
            switch(
                "keep-ignored",
                "Keep files that git ignores, such as builds, from one TODO to the next",
            ),
            value("into", "BRANCH", "Where work lands [default: dayshift/landed]"),
            value("push", "REMOTE", "Land on that remote's branch"),
            switch("review", "Work that has passed waits for a person before it lands"),
            count(
                "max-waiting",
                "Start no agent while so many TODOs wait for review [default: 10]",
            ),
            value("label", "LABEL", "Only TODOs with this label"),
            value("until", "TIME", "Start no agent after this, such as 7am"),
            value("max-tokens", "COUNT", "Start no agent once so many are used")
                .value_parser(value_parser!(u64)),
            value("timeout", "SECONDS", "How long an agent or a check may take [default: 3600]")
                .value_parser(value_parser!(u64).range(1..)),
            switch("watch", "Stay for more work once the queue is finished"),
            Arg::new("COMMAND")
                .num_args(1..)
                .last(true)
                .value_parser(value_parser!(OsString))
                .help("Any other agent. It reads its prompt on standard input"),
        ])
}

pub(super) fn read(flags: &ArgMatches, config: &Config, client: &dyn Client) -> Result<Options> {
    let count = |name| flags.get_one::<u16>(name).copied().map(usize::from);
    let read_time = |text| {
        let input = ParseTime { text, prefer: Some(Prefer::Future), ..ParseTime::default() };
        client
            .run(&input)
            .map(|read| read.iso.timestamp())
            .map_err(|error| error.with_field("--until"))
    };
    let program = std::env::current_exe()
        .map_err(|error| terminal::failure("Cannot find this program", &error))?;
    let workers = count("workers").unwrap_or(1);
    let chosen = PathBuf::from(&config.workspace);
    Ok(Options {
        folder: if chosen.is_dir() && config.workspace.contains(['/', '\\']) {
            chosen
        } else {
            ".".into()
        },
        data_folder: environment::data_folder()
            .ok_or_else(|| Error::invalid(environment::HOME, "There is no data folder"))?,
        store: config.store_name(),
        workers,
        agents: agents(flags)?,
        environment: for_agents(config, &program),
        program,
        setup: flag(flags, "setup"),
        check: flag(flags, "check"),
        checks: count("checks").unwrap_or(3),
        keep_ignored: flags.get_flag("keep-ignored"),
        into: flag(flags, "into"),
        push: flag(flags, "push"),
        review: flags.get_flag("review"),
        max_waiting: count("max-waiting").unwrap_or(workers.max(10)),
        label: flag(flags, "label"),
        until: flag(flags, "until").map(read_time).transpose()?,
        hours: None,
        max_tokens: flags.get_one("max-tokens").copied(),
        timeout: Duration::from_secs(flags.get_one("timeout").copied().unwrap_or(3600)),
        watch: flags.get_flag("watch"),
    })
}

fn agents(flags: &ArgMatches) -> Result<Vec<Arc<dyn Agent>>> {
    let mut words = flags.get_many::<OsString>("COMMAND").into_iter().flatten().cloned();
    let Some(program) = words.next() else {
        return Err(Error::invalid("--agent", "Name an agent")
            .with_hint("Give --agent NAME, or a command after --"));
    };
    let found = which::which(&program).map_err(|_| {
        Error::invalid(
            "COMMAND",
            format!("There is no program {} that can be run", program.display()),
        )
    })?;
    Ok(vec![Arc::new(CustomAgent::new(found, words.collect()))])
}
