//! The tree of commands.

use std::ffi::OsString;

use clap::{ArgMatches, Command};
use dayshift_service::{Entry, OPERATIONS};

use super::operation;
use crate::commands::COMMANDS;
use crate::config;

const AFTER_HELP: &str = "\
With no command, dayshift is an MCP server on standard input and output.

Examples:
  dayshift setup claude-code
  dayshift get-current-time Tokyo
  dayshift parse-time \"next Friday 3pm Berlin\"";

/// Every command, with all its help.
pub(crate) fn whole() -> Command {
    with_operations(|_| true)
}

/// Parses a command line. Schemas are built only for the operation that it names, unless it fails.
pub(super) fn parse(arguments: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let typed: Vec<_> =
        arguments.iter().map(|word| word.to_string_lossy().replace('_', "-")).collect();
    let lean = with_operations(|entry| {
        let (group, name) = operation::words(entry);
        group.iter().chain([&name]).all(|word| typed.contains(word))
    });
    let arguments = join_booleans(arguments, &lean);
    lean.try_get_matches_from(&arguments).or_else(|_| whole().try_get_matches_from(&arguments))
}

fn with_operations(wanted: impl Fn(&Entry) -> bool) -> Command {
    let mut root = Command::new("dayshift")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(AFTER_HELP)
        .max_term_width(110)
        .args(config::global_flags())
        .subcommands(COMMANDS.iter().map(|command| (command.define)(Command::new(command.name))));
    for entry in OPERATIONS.iter().filter(|entry| wanted(entry)) {
        let command = operation::define(entry);
        root = match operation::words(entry) {
            (None, _) => root.subcommand(command),
            (Some(group), _) => {
                if root.find_subcommand(&group).is_none() {
                    root = root.subcommand(
                        Command::new(&group).subcommand_required(true).arg_required_else_help(true),
                    );
                }
                root.mut_subcommand(&group, |group| list_verbs(group.subcommand(command)))
            }
        };
    }
    root
}

fn list_verbs(group: Command) -> Command {
    let verbs = group.get_subcommands().map(Command::get_name).collect::<Vec<_>>().join(", ");
    group.about(verbs)
}

/// Makes `--flag false` into `--flag=false`. Any other word after such a flag is not its value.
fn join_booleans(arguments: Vec<OsString>, tree: &Command) -> Vec<OsString> {
    fn is_boolean(command: &Command, name: &str) -> bool {
        command
            .get_arguments()
            .any(|flag| flag.is_require_equals_set() && flag.get_long() == Some(name))
            || command.get_subcommands().any(|inner| is_boolean(inner, name))
    }
    let mut joined: Vec<OsString> = Vec::new();
    for word in arguments {
        let takes_it = |flag: &&mut OsString| {
            let name = flag.to_string_lossy().replace('_', "-");
            name.strip_prefix("--").is_some_and(|name| is_boolean(tree, name))
        };
        match joined.last_mut().filter(|_| word == "true" || word == "false").filter(takes_it) {
            Some(flag) => flag.extend(["=".into(), word]),
            None => joined.push(word),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_names_or_flags_clash() {
        super::whole().debug_assert();
    }
}
