//! An operation's arguments, from its command line.

use std::io::{self, Read};

use clap::ArgMatches;
use dayshift_api::{Code, Effect, Entry, Error, Result};
use serde_json::{Map, Value};

use super::operation::{MORE_WORDS, is_required, positional_id, properties};
use super::several::{self, Text};
use crate::terminal;

/// A text that may be longer than this is prose, which may come from standard input.
const SHORT_TEXT: u64 = 1000;

/// The flag that names the argument to read from standard input.
pub(super) const STDIN: &str = "stdin";

/// Everything is passed on as text, which the service reads as it does a model's. Several ids become
/// a list.
pub(super) fn read(entry: &Entry, flags: &ArgMatches) -> Result<Value> {
    let given = |id: &str| flags.try_get_many::<String>(id).ok().flatten();
    let input = entry.input_schema();
    let mut arguments = Map::new();
    let own = properties(&input);
    let takes_several =
        entry.spec.several_ids && given(&positional_id(entry.spec.positional[0])).is_some();
    for (name, _) in input["properties"].as_object().into_iter().flatten() {
        // A global flag is read with the settings.
        let by_flag = given(name).filter(|_| own.iter().any(|(own, _)| *own == name));
        let is_flag = by_flag.is_some();
        let by_place = || given(&positional_id(name)).filter(|_| !takes_several);
        let Some(values) = by_flag.or_else(by_place) else { continue };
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
    if takes_several {
        add_ids(entry, &input, flags, &mut arguments)?;
    }
    Ok(arguments.into())
}

/// Adds the ids, and any text after them, of a command that takes several.
fn add_ids(
    entry: &Entry,
    input: &Value,
    flags: &ArgMatches,
    arguments: &mut Map<String, Value>,
) -> Result<()> {
    let names = entry.spec.positional;
    let mut words = Vec::new();
    for id in names.iter().map(|name| positional_id(name)).chain([MORE_WORDS.to_owned()]) {
        let values = flags.get_many::<String>(&id).into_iter().flatten();
        words.extend(values.map(String::as_str).zip(flags.indices_of(&id).into_iter().flatten()));
    }
    let text_name = names.get(1).filter(|name| !arguments.contains_key(**name));
    let kind = match text_name {
        None => Text::None,
        Some(name) if is_required(input, name) => Text::Required,
        Some(_) => Text::Optional,
    };
    let rest = Vec::from_iter(words[1..].iter().map(|(word, _)| *word));
    let (ids, text) = several::split(words[0].0, &rest, kind)?;
    // A word after a flag was more likely meant for that flag. Only one TODO's text may start there.
    let skipped = usize::from(ids.len() == 1 && text.is_some());
    if let Some(pair) = words[skipped..].windows(2).find(|pair| pair[1].1 != pair[0].1 + 1) {
        return Err(several::stray(pair[1].0));
    }
    let ids = match <[_; 1]>::try_from(ids) {
        Ok([single]) => single.into(),
        Err(several) => several.into(),
    };
    arguments.insert(names[0].to_owned(), ids);
    arguments.extend(text_name.zip(text).map(|(name, text)| ((*name).to_owned(), text.into())));
    Ok(())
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
            return Err(several::stray(word));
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
