//! The tree of commands.

use std::ffi::OsString;

use clap::error::ContextKind;
use clap::{ArgMatches, Command};
use dayshift_api::{Entry, OPERATIONS};

use super::{completions, operation, overview, tips};
use crate::commands::COMMANDS;
use crate::config;

/// Help is wrapped to the terminal, and at most to this.
pub(super) const HELP_WIDTH: usize = 110;

/// What each group of commands is for. One that is not here is described by its verbs.
const GROUPS: [(&str, &str); 10] = [
    ("todo", "Add, list, claim and finish TODOs"),
    ("crew", "See what `dayshift run` is doing, pause it, or stop an attempt"),
    ("requirement", "Keep requirements, and write them out as documents"),
    ("triage", "Report bugs, group the duplicates, and turn them into TODOs"),
    ("inbox", "See what needs you, in all your workspaces"),
    ("voice", "Talk to the queue in plain sentences"),
    ("events", "Wait for something to happen"),
    ("workspace", "List and delete the projects, and set their zones and working hours"),
    ("member", "Give people roles in a workspace on a team's server"),
    ("token", "Make and revoke API tokens for agents"),
];

/// Every command, with all its help.
pub(super) fn whole() -> Command {
    overview::add_to(with_operations(|_| true))
}

/// Parses a command line. Schemas are built only for the operation that it names, unless it fails.
pub(super) fn parse(arguments: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    let typed: Vec<_> =
        arguments.iter().map(|word| word.to_string_lossy().replace('_', "-")).collect();
    let lean = with_operations(|entry| {
        let (group, name) = entry.command_words();
        group.iter().chain([&name]).all(|word| typed.contains(word))
    });
    let arguments = join_booleans(arguments, &lean);
    if let Ok(flags) = lean.try_get_matches_from(&arguments)
        && usual_verb(&flags).is_none()
    {
        return Ok(flags);
    }
    let mut whole = whole();
    let error = match whole.try_get_matches_from_mut(&arguments) {
        Ok(flags) => match usual_verb(&flags) {
            Some(verb) => return parse(with_verb(arguments, verb)),
            None => return Ok(flags),
        },
        Err(error) => error,
    };
    match with_tool_name_split(arguments.clone(), &error) {
        Some(arguments) => parse(arguments),
        None => Err(tips::add(error, &whole, &arguments)),
    }
}

/// The verb to add, if the command is a group alone.
fn usual_verb(flags: &ArgMatches) -> Option<&'static str> {
    let (group, _) = flags.subcommand().filter(|(_, inner)| inner.subcommand().is_none())?;
    verb_of(group)
}

/// After a `--`, the verb would not be read as one.
fn with_verb(mut words: Vec<OsString>, verb: &str) -> Vec<OsString> {
    words.pop_if(|last| last == "--");
    words.push(verb.into());
    words
}

/// What a group that is mostly looked at does by itself.
fn verb_of(group: &str) -> Option<&'static str> {
    match group {
        "inbox" => Some("list"),
        "crew" => Some("status"),
        _ => None,
    }
}

/// Makes `todo_list` into `todo list`, if that is the unknown command in `error`.
fn with_tool_name_split(mut words: Vec<OsString>, error: &clap::Error) -> Option<Vec<OsString>> {
    let unknown = error.get(ContextKind::InvalidSubcommand)?.to_string();
    let (group, verb) = Entry::named(&unknown.replace('-', "_"))?.command_words();
    let at = words.iter().position(|word| *word == *unknown)?;
    words.splice(at..=at, [group?.into(), verb.into()]);
    Some(words)
}

fn with_operations(wanted: impl Fn(&Entry) -> bool) -> Command {
    let mut root = Command::new("dayshift")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .max_term_width(HELP_WIDTH)
        .args(config::global_flags())
        .subcommands(COMMANDS.iter().map(|command| (command.define)(Command::new(command.name))))
        .subcommand(completions::define());
    for entry in OPERATIONS.iter().filter(|entry| wanted(entry)) {
        let command = operation::define(entry);
        root = match entry.command_words() {
            (None, _) => root.subcommand(command),
            (Some(group), _) => {
                if root.find_subcommand(&group).is_none() {
                    let needs_verb = verb_of(&group).is_none();
                    let group = Command::new(&group).subcommand_required(needs_verb);
                    root = root.subcommand(group.arg_required_else_help(needs_verb));
                }
                root.mut_subcommand(&group, |group| described(group.subcommand(command)))
            }
        };
    }
    root
}

fn described(group: Command) -> Command {
    let verbs = || group.get_subcommands().map(Command::get_name).collect::<Vec<_>>().join(", ");
    let known = GROUPS.iter().find(|(name, _)| *name == group.get_name());
    let about = known.map_or_else(verbs, |(_, about)| (*about).to_owned());
    group.about(about)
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
