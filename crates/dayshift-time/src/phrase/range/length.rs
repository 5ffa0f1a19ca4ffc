//! Ranges that name one end and a length: "3pm for an hour" and "the 7 days ending Friday".

use super::super::parts::{Amount, Unit};
use super::super::period::TICK;
use super::super::token::Token;
use super::super::words::Word;
use super::super::{Reading, grammar, meaning};
use super::{Text, without};
use crate::{Result, Warnings};

const STARTING: [&str; 4] = ["starting", "beginning", "commencing", "from"];
const ENDING: [&str; 4] = ["ending", "ended", "through", "thru"];

impl Text<'_> {
    /// "For 3 days from Monday", which is not the day that lies 3 days from Monday.
    pub(super) fn for_a_length(
        self,
        tokens: &[Token],
        warnings: &mut Warnings,
    ) -> Option<Result<Reading>> {
        let (first, rest) = tokens.split_first()?;
        self.is(first, &["for"]).then(|| self.length_first(rest, warnings))?
    }

    pub(super) fn with_length(
        self,
        tokens: &[Token],
        warnings: &mut Warnings,
    ) -> Option<Result<Reading>> {
        self.length_first(tokens, warnings).or_else(|| {
            let at = tokens.iter().rposition(|token| self.is(token, &["for"]))?;
            let length = grammar::length(self.input, &tokens[at + 1..])?;
            Some(self.starting(without(&[Word::From], &tokens[..at]), length, warnings))
        })
    }

    fn length_first(self, tokens: &[Token], warnings: &mut Warnings) -> Option<Result<Reading>> {
        let at = tokens.iter().position(|it| self.is(it, &STARTING) || self.is(it, &ENDING))?;
        let length = match without(&[Word::The], &tokens[..at]) {
            [Token { word: Word::Unit(unit), .. }] => Amount::of(1, *unit),
            tokens => grammar::length(self.input, tokens)?,
        };
        let end = without(&[Word::From], &tokens[at + 1..]);
        Some(if self.is(&tokens[at], &STARTING) {
            self.starting(end, length, warnings)
        } else {
            self.ending(end, length, warnings)
        })
    }

    fn starting(
        self,
        tokens: &[Token],
        length: Amount,
        warnings: &mut Warnings,
    ) -> Result<Reading> {
        let first = self.single(tokens, warnings)?;
        // The first day is one of the working days, if it is worked.
        let counts_days = !first.has_time && matches!(length.finest, Unit::WorkDay | Unit::Weekday);
        let from =
            if counts_days { first.start().saturating_sub(TICK) } else { first.start().clone() };
        let end = meaning::moved(self.reader, &from, length, warnings)?;
        Reading::between(&first, &Reading::on_day(end, first.anchor, !counts_days), self.input)
    }

    fn ending(self, tokens: &[Token], length: Amount, warnings: &mut Warnings) -> Result<Reading> {
        let last = self.single(tokens, warnings)?;
        let start = meaning::moved(self.reader, last.end(), length.times(-1), warnings)?;
        let has_time = last.has_time || start.time() != last.end().time();
        Reading::between(&Reading::on_day(start, last.anchor, has_time), &last, self.input)
    }
}
