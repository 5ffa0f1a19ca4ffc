//! `dayshift completions SHELL`.

use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use dayshift_api::Result;

use crate::terminal;

pub(super) const NAME: &str = "completions";

pub(super) fn define() -> Command {
    Command::new(NAME)
        .about("Print a shell's completion script")
        .after_help("For example, add this to ~/.bashrc:\n  source <(dayshift completions bash)")
        .arg(Arg::new("shell").required(true).value_parser(value_parser!(Shell)))
}

pub(super) fn run(flags: &ArgMatches, mut tree: Command) -> Result<ExitCode> {
    let shell = *flags.get_one::<Shell>("shell").expect("the parser requires it");
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut tree, "dayshift", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(ExitCode::SUCCESS)
}
