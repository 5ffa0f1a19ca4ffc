//! `dayshift completions SHELL`.

use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use dayshift_api::Result;

use crate::{cli, terminal};

pub(super) fn define(command: Command) -> Command {
    command
        .about("Print a shell's completion script")
        .after_help("For example, add this to ~/.bashrc:\n  source <(dayshift completions bash)")
        .arg(Arg::new("shell").required(true).value_parser(value_parser!(Shell)))
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let shell = *flags.get_one::<Shell>("shell").expect("the parser requires it");
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli::command(), "dayshift", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
