//! Better tips for a command line that could not be parsed.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

/// `error`, with the flag that was likely meant, or an example if a word had no place.
pub(super) fn add(mut error: clap::Error, root: &Command, words: &[OsString]) -> clap::Error {
    let Some(unknown) = error.get(ContextKind::InvalidArg).map(ToString::to_string) else {
        return error;
    };
    if error.kind() != ErrorKind::UnknownArgument {
        return error;
    }
    let command =
        words.iter().skip(1).fold(root, |outer, word| outer.find_subcommand(word).unwrap_or(outer));
    if let Some(name) = unknown.strip_prefix("--") {
        // Clap goes by spelling alone, and may choose a flag's alias with underscores.
        let alike = error.get(ContextKind::SuggestedArg).map(|it| it.to_string().replace('_', "-"));
        if let Some(flag) = alike.or_else(|| flag_with_word(command, name)) {
            error.insert(ContextKind::SuggestedArg, ContextValue::String(flag));
            error.remove(ContextKind::Suggested);
        }
    } else if let Some(example) = first_example(command).filter(|_| !unknown.starts_with('-')) {
        let tip = format!("for example: {example}");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// `--holiday-calendar` for `calendar`.
fn flag_with_word(command: &Command, word: &str) -> Option<String> {
    let mut flags = command.get_arguments().filter_map(Arg::get_long);
    let flag = flags.find(|flag| *flag != word && flag.split('-').any(|part| part == word))?;
    Some(format!("--{flag}"))
}

fn first_example(command: &Command) -> Option<String> {
    let help = command.get_after_help()?.to_string();
    Some(help.split_once("Examples:\n")?.1.lines().next()?.trim().to_owned())
}
