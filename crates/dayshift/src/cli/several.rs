//! Commands that take several TODOs: telling the ids from the text after them, and a call for each.

use std::collections::HashSet;
use std::process::ExitCode;

use clap::ArgMatches;
use dayshift_api::{Client, Code, Effect, Entry, Error, Result, TodoId};
use serde_json::{Value, json};

use crate::{connect, render, terminal};

/// Whether a command has text after its ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    /// It takes none, or a flag gives it.
    None,
    Optional,
    Required,
}

/// The ids in a word such as `T-1` or `T-1,T-2`, if it holds nothing else.
fn ids_in(word: &str) -> Option<Vec<&str>> {
    let parts = Vec::from_iter(word.split(',').map(str::trim).filter(|part| !part.is_empty()));
    let is_id = |part: &&str| part.parse::<TodoId>().is_ok();
    (!parts.is_empty() && parts.iter().all(is_id)).then_some(parts)
}

/// Checks a further word of a command that takes no text.
pub(super) fn id_word(word: &str) -> Result<String, &'static str> {
    ids_in(word)
        .map(|_| word.to_owned())
        .ok_or("it is no id. Put quotes around a value of several words")
}

fn is_bare_number(word: &str) -> bool {
    word.trim_start().starts_with(|letter: char| letter.is_ascii_digit())
}

/// The ids that `first` and the words after it give, and the text that follows them.
///
/// After `T-1`, a bare number starts the text. Where a word could be either, nothing is guessed.
pub(super) fn split(
    first: &str,
    rest: &[&str],
    text: Text,
) -> Result<(Vec<String>, Option<String>)> {
    let is_id = |word: &&&str| {
        ids_in(word).is_some()
            && (text == Text::None || is_bare_number(first) || !is_bare_number(word))
    };
    let mut count = rest.iter().take_while(is_id).count();
    if text == Text::Required && rest.len() == 1 {
        count = 0;
    }
    let (more, words) = rest.split_at(count);
    if let (Text::None, [word, ..]) = (text, words) {
        return Err(stray(word));
    }
    if let [.., last] = more {
        let is_clear = match words {
            [] => true,
            [only] => only.contains(char::is_whitespace) || !is_bare_number(last),
            _ => false,
        };
        if !is_clear {
            let message = format!("{last:?} may be another id, or the start of the text");
            return Err(Error::new(Code::InvalidArgument, message)
                .with_hint("Put quotes around the whole text, or give it with --text"));
        }
    }
    let mut seen = HashSet::new();
    let ids = [&first].into_iter().chain(more).flat_map(|word| ids_in(word).unwrap_or(vec![word]));
    let ids = ids.filter(|id| seen.insert(id.parse::<TodoId>().ok())).map(str::to_owned).collect();
    Ok((ids, (!words.is_empty()).then(|| words.join(" "))))
}

pub(super) fn stray(word: &str) -> Error {
    Error::new(Code::InvalidArgument, format!("The word {word:?} belongs to nothing"))
        .with_hint("Put quotes around a flag's value that has several words")
}

/// Calls the operation for each id in turn, and says what came of each. It fails if any did.
pub(super) fn run(
    client: &dyn Client,
    entry: &Entry,
    mut arguments: Value,
    ids: &[Value],
    flags: &ArgMatches,
) -> Result<ExitCode> {
    let is_json = flags.get_flag("json");
    let mut failures = 0;
    let mut outage: Option<Error> = None;
    for (id, index) in ids.iter().zip(0..) {
        arguments[entry.spec.positional[0]] = id.clone();
        let outcome = match &outage {
            Some(error) => Err(Error::new(error.code, "It was not tried")),
            None => client.call(entry.spec.name, arguments.clone()),
        };
        match outcome {
            Ok(answer) if entry.spec.effect == Effect::Reads => {
                if index > failures && !is_json {
                    terminal::print("")?;
                }
                render::print(entry.spec.name, &answer, flags)?;
            }
            Ok(answer) => render::print_in_a_line(&answer, flags)?,
            Err(error) => {
                failures += 1;
                report(id, &error, is_json)?;
                // Every other call would wait as long, to fail in the same way.
                outage = Some(error)
                    .filter(|it| matches!(it.code, Code::Unavailable | Code::Unauthorized));
            }
        }
    }
    if failures == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    if !is_json {
        terminal::note(&format!("{failures} of {} failed", ids.len()));
    }
    Ok(ExitCode::FAILURE)
}

fn report(id: &Value, error: &Error, is_json: bool) -> Result<()> {
    if is_json {
        let mut line = json!(error);
        line["id"] = id.clone();
        return terminal::print(&line.to_string());
    }
    terminal::note(&format!("{}  {}", id.as_str().unwrap_or_default(), connect::describe(error)));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_told_from_text() {
        for (line, text, expected) in [
            ("T-1|2|#3|t4", Text::None, "T-1 2 #3 t4"),
            ("T-1,T-2,|T-3|1", Text::None, "T-1 T-2 T-3"),
            ("nonsense", Text::None, "nonsense"),
            ("T-1|T-2|why", Text::None, "belongs to nothing"),
            ("T-1|T-2", Text::Optional, "T-1 T-2"),
            ("1|2|3", Text::Optional, "1 2 3"),
            ("T-1|2|more|weeks", Text::Optional, "T-1: 2 more weeks"),
            ("T-1|see|T-2", Text::Optional, "T-1: see T-2"),
            ("T-1|T-2|obsolete", Text::Optional, "T-1 T-2: obsolete"),
            ("1|2|not now", Text::Optional, "1 2: not now"),
            ("T-1|T-2 comes first", Text::Optional, "T-1: T-2 comes first"),
            ("T-1,T-2|not|now", Text::Optional, "T-1 T-2: not now"),
            ("T-1|T-2|comes|first", Text::Optional, "may be another id"),
            ("1|2|weeks", Text::Optional, "may be another id"),
            ("1|42", Text::Required, "1: 42"),
            ("T-1|T-2|42", Text::Required, "T-1 T-2: 42"),
        ] {
            let words = Vec::from_iter(line.split('|'));
            match split(words[0], &words[1..], text) {
                Ok((ids, None)) => assert_eq!(ids.join(" "), expected),
                Ok((ids, Some(text))) => assert_eq!(format!("{}: {text}", ids.join(" ")), expected),
                Err(error) => assert!(error.message.contains(expected), "{line}: {error}"),
            }
        }
    }
}
