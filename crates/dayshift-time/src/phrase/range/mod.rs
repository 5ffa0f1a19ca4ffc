//! Periods that are made of other phrases: "Monday to Friday", "since noon", "3pm for an hour".

mod ends;
mod hours;
mod length;
mod numbers;
mod open;
mod share;
mod split;

pub use ends::End;
pub(super) use ends::{Source, together};

use super::parts::Parts;
use super::token::Token;
use super::words::Word;
use super::{Reader, Reading, grammar, meaning, refusal};
use crate::{ErrorKind, Result, Warnings};

/// A text whose runs of tokens are read as phrases of their own.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub reader: &'a Reader<'a>,
    pub input: &'a str,
}

/// Reads one way of naming a period, unless the tokens have another shape.
type Form<'a> = fn(Text<'a>, &[Token], &mut Warnings) -> Option<Result<Reading>>;

impl<'a> Text<'a> {
    /// Reads all of `tokens`: as one phrase if they are one, and else as a range.
    pub(super) fn read(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let earlier = warnings.clone();
        let attempt = |form: Form<'a>, warnings: &mut Warnings| {
            warnings.clone_from(&earlier);
            form(self, tokens, warnings)
        };
        // The grammar would skip the first word of these.
        if let Some(outcome) =
            self.until(tokens, warnings).or_else(|| self.for_a_length(tokens, warnings))
        {
            return outcome;
        }
        let error = match self.phrase(tokens, warnings) {
            Ok(reading) => return Ok(reading),
            Err(error) => error,
        };
        let forms: [Form<'a>; 3] = [Self::open_range, Self::with_length, Self::split_range];
        let mut refused = None;
        for form in forms {
            match attempt(form, warnings) {
                Some(Ok(reading)) => return Ok(reading),
                Some(Err(cause)) => refused = Some(cause),
                None => {}
            }
        }
        match refused {
            // The words made one phrase, so what is wrong with that is the likelier cause.
            _ if error.kind() != ErrorKind::Unparseable => Err(error),
            Some(cause) if cause.kind() != ErrorKind::Unparseable => Err(cause),
            cause => Err(refusal::explain(self.input, tokens).or(cause).unwrap_or(error)),
        }
    }

    fn parse(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Parts> {
        grammar::parse(self.input, tokens, Some(self.reader.zones), warnings)
    }

    fn phrase(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let parts = self.parse(tokens, warnings)?;
        meaning::of(self.reader, self.input, &parts, warnings)
    }

    /// Reads `tokens` as a program's spelling of a moment, if they are one.
    fn machine(self, tokens: &[Token], warnings: &mut Warnings) -> Option<Result<Reading>> {
        let text = &self.input[tokens.first()?.start..tokens.last()?.end];
        self.reader.read_machine(text, warnings)
    }

    /// Reads `tokens` as one moment or period, in any spelling.
    fn single(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        self.machine(tokens, warnings).unwrap_or_else(|| self.phrase(tokens, warnings))
    }

    /// Whether `token` is one of `words`, which the vocabulary need not know.
    fn is(self, token: &Token, words: &[&str]) -> bool {
        words.iter().any(|word| token.spelling(self.input).eq_ignore_ascii_case(word))
    }
}

/// `tokens` without the first, if that is one of `words`.
fn without<'t>(words: &[Word], tokens: &'t [Token]) -> &'t [Token] {
    match tokens {
        [first, rest @ ..] if words.contains(&first.word) => rest,
        _ => tokens,
    }
}
