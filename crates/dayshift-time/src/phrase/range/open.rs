//! Ranges that name one end: "since Monday", "year to date" and "the rest of the week".

use super::super::parts::{Clock, Unit, Which};
use super::super::period::{Period, PeriodKind, TICK};
use super::super::token::Token;
use super::super::words::Word;
use super::super::{Prefer, Reading};
use super::{Text, split, without};
use crate::{Error, ErrorKind, Result, Warnings, text};

impl Text<'_> {
    /// "Until Friday", whose moment is that Friday.
    pub(super) fn until(
        self,
        tokens: &[Token],
        warnings: &mut Warnings,
    ) -> Option<Result<Reading>> {
        let length = split::word_connector(self, tokens)?;
        Some(self.single(&tokens[length..], warnings).map(|last| {
            let start = self.now_beside(&last).moment;
            let end = last.end().clone();
            if start >= end {
                // Up to a time that has passed, the range has no start.
                return last;
            }
            let kind = if last.range().is_some() { PeriodKind::Range } else { PeriodKind::Ahead };
            Reading { period: Some(Period { start, end, kind }), ..last }
        }))
    }

    pub(super) fn open_range(
        self,
        tokens: &[Token],
        warnings: &mut Warnings,
    ) -> Option<Result<Reading>> {
        use Word::{Of, Rest, Since, Through, To, ToDate, Way};
        let tokens = without(&[Word::The], without(&[Word::Around, Word::In], tokens));
        let is = |token, word| self.is(token, &[word]);
        Some(match tokens {
            [since, rest @ ..] if since.word == Since => self.since(rest, warnings),
            [ever, since, rest @ ..] if since.word == Since && is(ever, "ever") => {
                self.since(rest, warnings)
            }
            [rest, of, period @ ..] if (rest.word, of.word) == (Rest, Of) => {
                self.rest_of(period, warnings)
            }
            [way, period @ ..] if is(way, "later") && way.word == Way(1) => {
                self.rest_of(without(&[Word::In], period), warnings)
            }
            [way, period @ ..] if is(way, "earlier") => {
                self.so_far(without(&[Word::In], period), warnings)
            }
            [so, far, period @ ..] | [period @ .., so, far] if is(so, "so") && is(far, "far") => {
                self.so_far(period, warnings)
            }
            [period @ .., to, date] if matches!(to.word, To | Through) && is(date, "date") => {
                self.present(period, warnings).and_then(|first| self.up_to_now(&first))
            }
            _ => match tokens.iter().position(|token| matches!(token.word, ToDate(_))) {
                Some(at) => self.abbreviated(tokens, at, warnings),
                None => return self.rest_of_day(tokens, warnings),
            },
        })
    }

    /// The present, in the zone of `other`.
    fn now_beside(self, other: &Reading) -> Reading {
        let now = self.reader.now.with_time_zone(other.moment.time_zone().clone());
        Reading::instant(now, other.anchor)
    }

    fn since(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        self.up_to_now(&self.past(tokens, warnings)?)
    }

    fn up_to_now(self, first: &Reading) -> Result<Reading> {
        if *first.start() > self.reader.now {
            let message = format!(
                "{} starts at {}, which is still to come",
                text::quoted(self.input),
                text::iso_seconds(first.start())
            );
            return Err(Error::new(ErrorKind::NegativeDuration, message));
        }
        Reading::between(first, &self.now_beside(first), self.input)
    }

    fn so_far(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        self.up_to_now(&self.under_way(tokens, warnings)?)
    }

    /// "YTD" or "MTD Berlin".
    fn abbreviated(self, tokens: &[Token], at: usize, warnings: &mut Warnings) -> Result<Reading> {
        let mut tokens = tokens.to_vec();
        let has_year = tokens.iter().any(|token| matches!(token.word, Word::Digits(_, 4)));
        match tokens[at].word {
            Word::ToDate(Unit::Year) if has_year => drop(tokens.remove(at)),
            Word::ToDate(unit) => tokens[at].word = Word::Unit(unit),
            _ => {}
        }
        self.so_far(&tokens, warnings)
    }

    fn rest_of(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let period = self.under_way(tokens, warnings)?;
        Reading::between(&self.now_beside(&period), &period, self.input)
    }

    /// Reads a period that holds now.
    fn under_way(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let period = self.present(tokens, warnings)?;
        if (period.start()..period.end()).contains(&&self.reader.now) {
            return Ok(period);
        }
        let message = format!("{} names a period that is not under way", text::quoted(self.input));
        Err(Error::new(ErrorKind::Unparseable, message)
            .with_hint("Name its first and its last day"))
    }

    /// Reads a period, where "the week" and "year" are the present ones.
    fn present(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let mut tokens = without(&[Word::The], tokens).to_vec();
        let is_numbered = tokens.iter().any(|it| matches!(it.word, Word::Digits(..) | Word::Of));
        if let Some(first) = tokens.first().filter(|_| !is_numbered)
            && matches!(first.word, Word::Unit(_) | Word::Business | Word::Calendar | Word::Part(_))
        {
            tokens.insert(0, first.implied_before(Word::Which(Which::This)));
        }
        self.past(&tokens, warnings)
    }

    fn past(self, tokens: &[Token], warnings: &mut Warnings) -> Result<Reading> {
        let reader = self.reader.clone().prefer(Prefer::Past);
        Text { reader: &reader, ..self }.single(tokens, warnings)
    }

    /// "Friday after 3pm" or "tomorrow before noon".
    fn rest_of_day(self, tokens: &[Token], warnings: &mut Warnings) -> Option<Result<Reading>> {
        let at = tokens.iter().position(|it| matches!(it.word, Word::After | Word::Before))?;
        let day = self.parse(&tokens[..at], &mut Warnings::new()).ok()?;
        let mut timed = tokens.to_vec();
        timed[at].word = Word::At;
        let parts = self.parse(&timed, &mut Warnings::new()).ok()?;
        let is_time = matches!(parts.clock, Some(Clock::Face(_) | Clock::Office(_)));
        if day.has_time() || !is_time || !parts.can_have_time() {
            return None;
        }
        Some(self.phrase(&timed, warnings).and_then(|time| {
            if tokens[at].word == Word::After {
                let day = Reading::on_day(time.moment.clone(), time.anchor, false);
                return Reading::between(&time, &day, self.input);
            }
            // "Before midnight" is of the day that ends then.
            let last = time.moment.saturating_sub(TICK);
            let day = Reading::on_day(last, time.anchor, false);
            Reading::between(&Reading { has_time: true, ..day }, &time, self.input)
        }))
    }
}
