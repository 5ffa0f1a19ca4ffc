//! An operation's arguments, from its command line.

use std::io::{self, Read};

use clap::ArgMatches;
use dayshift_api::{Code, Effect, Entry, Error, Result};
use serde_json::{Map, Value};

use super::operation::{MORE_WORDS, is_required, positional_id, properties};
use crate::terminal;

/// A text that may be longer than this is prose, which may come from standard input.
const SHORT_TEXT: u64 = 1000;

/// The flag that names the argument to read from standard input.
pub(super) const STDIN: &str = "stdin";

/// Everything is passed on as text, which the service reads as it does a model's.
pub(super) fn read(entry: &Entry, flags: &ArgMatches) -> Result<Value> {
    let given = |id: &str| flags.try_get_many::<String>(id).ok().flatten();
    let input = entry.input_schema();
    let mut arguments = Map::new();
    for (name, _) in properties(&input) {
        let by_flag = given(name);
        let is_flag = by_flag.is_some();
        let Some(values) = by_flag.or_else(|| given(&positional_id(name))) else { continue };
        let is_unquoted = entry.spec.unquoted && entry.spec.positional.last() == Some(&&**name);
        let value = match <[_; 1]>::try_from(values.cloned().collect::<Vec<_>>()) {
            Ok([first]) if is_unquoted && !is_flag => {
                with_more_words(entry, first, name, flags)?.into()
            }
            Ok([single]) => single.into(),
            Err(several) => several.into(),
        };
        refuse_lost_id(entry, &input, name, &value)?;
        arguments.insert(name.clone(), value);
    }
    let chosen = given(STDIN).and_then(|mut names| names.next());
    if let Some((name, limit)) = long_texts(&input).find(|(name, _)| Some(*name) == chosen) {
        if arguments.contains_key(name) {
            return Err(Error::invalid(name, "It is given twice: as text, and by --stdin"));
        }
        let text = piped(limit).map_err(|error| error.with_field(name))?;
        arguments.insert(name.clone(), text.into());
    }
    Ok(arguments.into())
}

/// An unset variable or `jq`'s `null` would count as no argument, and so as any TODO or every group.
fn refuse_lost_id(entry: &Entry, input: &Value, name: &str, value: &Value) -> Result<()> {
    let chooses = entry.spec.effect != Effect::Reads && entry.spec.positional.contains(&name);
    if chooses && (value == "" || value == "null") && !is_required(input, name) {
        return Err(Error::invalid(name, format!("{value} names nothing"))
            .with_hint("Give an id, or leave the argument out"));
    }
    Ok(())
}

/// The properties that are prose, each with its most characters.
pub(super) fn long_texts(input: &Value) -> impl Iterator<Item = (&String, u64)> {
    let limits = properties(input).into_iter();
    let limits =
        limits.filter_map(|(name, property)| Some((name, property["maxLength"].as_u64()?)));
    limits.filter(|(_, limit)| *limit > SHORT_TEXT)
}

/// A word after a flag was more likely meant for that flag, so it is kept out of a title. A time is
/// parsed, which finds a stray word anyway.
fn with_more_words(entry: &Entry, first: String, name: &str, flags: &ArgMatches) -> Result<String> {
    let start = flags.index_of(&positional_id(name)).unwrap_or_default();
    let words = flags.get_many::<String>(MORE_WORDS).into_iter().flatten();
    let indices = flags.indices_of(MORE_WORDS).into_iter().flatten();
    let mut text = first;
    for ((word, index), expected) in words.zip(indices).zip(start + 1..) {
        if index != expected && !entry.is_time() {
            return Err(Error::new(
                Code::InvalidArgument,
                format!("The word {word:?} belongs to nothing"),
            )
            .with_hint("Put quotes around a flag's value that has several words"));
        }
        text.push(' ');
        text.push_str(word);
    }
    Ok(text)
}

/// Standard input, in UTF-8 or in what its byte order mark says, without its last line breaks.
fn piped(max_chars: u64) -> Result<String> {
    // Room for four bytes a character, a byte order mark and a line break.
    let most = max_chars * 4 + 8;
    let mut bytes = Vec::new();
    let read = io::stdin().take(most + 1).read_to_end(&mut bytes);
    if read.map_err(|error| terminal::failure("Cannot read standard input", &error))? as u64 > most
    {
        let message = format!("Standard input has more than {max_chars} characters");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let decoded = dayshift_api::encoding::decode(&bytes);
    if decoded.is_malformed {
        return Err(Error::new(Code::InvalidArgument, "Standard input is not UTF-8 text"));
    }
    Ok(decoded.text.trim_end_matches(['\r', '\n']).replace("\r\n", "\n"))
}
