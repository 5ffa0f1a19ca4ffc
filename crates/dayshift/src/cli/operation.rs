//! Operations as commands: a flag for each property of the input schema.

use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use dayshift_api::{Client, Entry, OPERATIONS, Result, schema};
use serde_json::Value;

use super::{arguments, example, several};
use crate::config::{self, Config};
use crate::{commands, render};

/// The hidden argument that takes the words after the first of an unquoted one.
pub(super) const MORE_WORDS: &str = "MORE WORDS";

/// Other words that people reach for, in any group.
const ALIASES: [(&str, &str); 6] = [
    ("create", "add"),
    ("get", "show"),
    ("list", "ls"),
    ("update", "edit"),
    ("complete", "done"),
    ("delete", "rm"),
];

pub(super) fn hyphenated(name: &str) -> String {
    name.replace('_', "-")
}

pub(super) fn positional_id(name: &str) -> String {
    name.to_uppercase()
}

/// An operation's properties, less any that a global flag already stands for.
pub(super) fn properties(input: &Value) -> Vec<(&String, &Value)> {
    let global = config::global_flags();
    let all = input["properties"].as_object().into_iter().flatten();
    all.filter(|(name, _)| !global.iter().any(|flag| flag.get_id() == name.as_str())).collect()
}

pub(super) fn is_required(input: &Value, name: &str) -> bool {
    input["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name))
}

pub(super) fn define(entry: &Entry) -> Command {
    let input = entry.input_schema();
    let (_, name) = entry.command_words();
    let help = input["description"].as_str().unwrap_or_default();
    let first_sentence = schema::summary(help)
        .split(". ")
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
        .to_owned();
    let mut command = Command::new(&name).about(first_sentence).long_about(unwrapped(help));
    if name.contains('-') {
        command = command.alias(name.replace('-', "_"));
    }
    if let Some(examples) = example::for_help(entry) {
        command = command.after_help(examples);
    }
    for (_, alias) in ALIASES.into_iter().filter(|(verb, _)| *verb == name) {
        command = command.visible_alias(alias);
    }
    for name in entry.spec.positional {
        let property = &input["properties"][name];
        let word = described(Arg::new(positional_id(name)), property).allow_negative_numbers(true);
        let mut word = word
            .allow_hyphen_values(entry.spec.signed && entry.spec.positional.last() == Some(name));
        if entry.spec.several_ids && entry.spec.positional.first() == Some(name) {
            word = word.help("Such as T-42, or several").long_help(None);
        }
        command = command.arg(if property["type"] == "array" { word.num_args(1..) } else { word });
    }
    if entry.spec.unquoted {
        command = command.arg(Arg::new(MORE_WORDS).num_args(1..).hide(true));
    } else if entry.spec.several_ids {
        let more = Arg::new(MORE_WORDS).value_name("ID").num_args(1..).hide(true);
        command = command.arg(more.value_parser(several::id_word));
    }
    for (name, property) in properties(&input) {
        let mut flag = flag(name, property);
        if let Some(singular) = name.strip_suffix('s')
            && property["type"] == "array"
            && input["properties"].get(singular).is_none()
        {
            flag = flag.alias(hyphenated(singular));
        }
        command = command.arg(match entry.spec.positional.iter().position(|it| it == name) {
            // The word in its place may be a second id.
            Some(1..) if entry.spec.several_ids => flag.hide(true),
            Some(_) => flag.conflicts_with(positional_id(name)).hide(true),
            None => flag.required(is_required(&input, name)),
        });
    }
    let long_texts: Vec<_> = arguments::long_texts(&input).map(|(name, _)| name.clone()).collect();
    if !long_texts.is_empty() {
        let stdin = Arg::new(arguments::STDIN).long(arguments::STDIN).value_name("ARGUMENT");
        let stdin = stdin.help("Read this argument's text from standard input");
        command = command.arg(stdin.value_parser(PossibleValuesParser::new(long_texts)));
    }
    match commands::extended(entry.spec.name) {
        Some(extended) => (extended.define)(command),
        None => command,
    }
}

/// Help with each paragraph on one line, so that it can be wrapped to the terminal.
fn unwrapped(help: &str) -> String {
    help.split("\n\n").map(schema::summary).collect::<Vec<_>>().join("\n\n")
}

fn described(argument: Arg, property: &Value) -> Arg {
    let help = property["description"].as_str().unwrap_or_default();
    let argument = argument
        .help(schema::summary(help).trim_end_matches('.').to_owned())
        .long_help(help.replace("\n\n", " ").replace('\n', " "));
    match property["enum"].as_array() {
        Some(choices) => {
            let choices = choices.iter().filter_map(Value::as_str).map(str::to_owned);
            argument.value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
        }
        None => argument,
    }
}

fn flag(name: &str, property: &Value) -> Arg {
    let mut flag = described(Arg::new(name.to_owned()), property).long(hyphenated(name));
    if name.contains('_') {
        flag = flag.alias(name.to_owned());
    }
    match property["type"].as_str() {
        Some("boolean") => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Some("array") => {
            flag.value_name("ITEM").allow_hyphen_values(true).action(ArgAction::Append)
        }
        Some("integer" | "number") => flag.value_name("NUMBER").allow_negative_numbers(true),
        _ if property["enum"].is_array() => flag.value_name("CHOICE"),
        _ => flag.value_name("TEXT").allow_hyphen_values(true),
    }
}

/// Runs the operation whose name is `command`, with hyphens for its underscores.
pub(super) fn run(command: &str, flags: &ArgMatches) -> Result<ExitCode> {
    let entry = OPERATIONS.iter().find(|entry| hyphenated(entry.spec.name) == command);
    let entry = entry.expect("the parser knows no other commands");
    let config = Config::read(Some(flags))?;
    let arguments = arguments::read(entry, flags)?;
    if let Some(extended) = commands::extended(entry.spec.name) {
        return (extended.run)(&config, arguments, flags);
    }
    if let Some(ids) = entry.spec.positional.first().filter(|_| entry.spec.several_ids)
        && let Some(ids) = arguments[ids].as_array().cloned()
    {
        return several::run(&config.client()?, entry, arguments, &ids, flags);
    }
    let answer = config.client()?.call(entry.spec.name, arguments)?;
    render::print(entry.spec.name, &answer, flags)?;
    Ok(ExitCode::SUCCESS)
}
