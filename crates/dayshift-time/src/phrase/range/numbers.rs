//! Telling what a bare number is where a range is cut: an hour, a day, a week or a count.

use super::super::Anchor;
use super::super::parts::{Missing, Parts, Unit, Yearly};
use super::super::token::Token;
use super::super::words::Word;
use super::ends::{End, Source};
use super::{Text, without};
use crate::{Result, Warnings};

impl<'a> Text<'a> {
    /// The two ends, with a bare number at the cut read as whatever makes them alike.
    pub(super) fn ends(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        self.as_session(first, last)
            .or_else(|| self.as_hours(first, last))
            .or_else(|| self.as_ordinals(first, last))
            .or_else(|| self.any_end(first).zip(self.any_end(last)))
            .or_else(|| self.as_days(first, last))
            .or_else(|| self.as_numbered(first, last))
            .or_else(|| self.as_counts(first, last))
    }

    /// `tokens` as a phrase, if they are one that `fits`.
    fn end(self, tokens: &[Token], fits: impl Fn(&Parts) -> bool) -> Option<End<'a>> {
        let mut warnings = Warnings::new();
        let parts = self.parse(tokens, &mut warnings).ok()?;
        (!parts.lead_is_bare && fits(&parts))
            .then(|| End { source: Source::Phrase(self.input, Box::new(parts)), warnings })
    }

    fn any_end(self, tokens: &[Token]) -> Option<End<'a>> {
        let mut warnings = Warnings::new();
        let reading = self.machine(tokens, &mut warnings).and_then(Result::ok);
        let is_absolute = reading.as_ref().is_some_and(|reading| reading.anchor != Anchor::Wall);
        let fixed =
            reading.map(|reading| End { source: Source::Fixed(Box::new(reading)), warnings });
        // As a phrase, a wall time can take its zone from the other end.
        if is_absolute { fixed } else { self.end(tokens, |_| true).or(fixed) }
    }

    /// "Market open to close", where "close" alone would be the end of the day.
    fn as_session(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        let edge =
            last.first().filter(|it| self.is(it, &["open", "opening", "close", "closing"]))?;
        let last = [&[edge.implied_before(Word::The)], last].concat();
        let has_market = |parts: &Parts| parts.market.is_some();
        self.end(first, has_market).zip(self.end(&last, has_market))
    }

    /// "Tomorrow 10 to 2pm" or "9-5 on Friday".
    fn as_hours(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        let is_timed = |parts: &Parts| parts.clock.is_some() && parts.can_have_time();
        let as_hour = |tokens: &[Token], at: usize| {
            let mut tokens = tokens.to_vec();
            // The 13 of "Friday 13 10-11" is the day.
            if let [.., weekday, day] = &mut tokens[..at]
                && let (Word::Weekday(_), Word::Digits(number, 1 | 2)) = (weekday.word, day.word)
            {
                day.word = Word::Ordinal(number);
            }
            tokens.insert(at + 1, tokens[at].implied_after(Word::OClock));
            self.end(&tokens, is_timed)
        };
        let could_be_hour = |word| match word {
            Word::Digits(hour, 1 | 2) | Word::Cardinal(hour) => hour <= 24,
            Word::Digits(time, 3 | 4) => time % 5 == 0,
            _ => false,
        };
        let stated = self.end(last, |parts| is_timed(parts) || parts.opens_with_clock);
        let number = trailing_number(first).filter(|at| match first[*at].word {
            Word::Digits(1900..2100, 4) => {
                first.len() == 1 && stated.as_ref().is_some_and(End::opens_with_clock)
            }
            word => could_be_hour(word) && (*at == 0 || first[*at - 1].word != Word::The),
        });
        let guessed = number.and_then(|at| as_hour(first, at));
        let is_guess = guessed.is_some() && stated.is_none() && first.len() + last.len() == 2;
        let mut first = guessed.or_else(|| self.end(first, is_timed))?;
        if is_guess {
            first.warnings.add("Took the numbers as times of day");
        }
        let last = stated.or_else(|| {
            let is_date = last.get(1).is_some_and(|next| matches!(next.word, Word::Month(_)));
            (could_be_hour(last.first()?.word) && !is_date).then(|| as_hour(last, 0))?
        })?;
        Some((first, last))
    }

    /// "The first to the third quarter".
    fn as_ordinals(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        let is_ordinal = |token: &Token| matches!(token.word, Word::Ordinal(_) | Word::Second);
        let ([one], [other, rest @ ..]) =
            (without(&[Word::The], first), without(&[Word::The], last))
        else {
            return None;
        };
        let is_counted =
            matches!(rest.first()?.word, Word::Unit(_) | Word::Business | Word::Halved);
        (is_ordinal(one) && is_ordinal(other) && is_counted).then_some(())?;
        self.end(&[first, rest].concat(), |_| true).zip(self.end(last, |_| true))
    }

    /// "4 to 22 January" or "January 4-22".
    fn as_days(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        let has_day = |parts: &Parts| parts.day.is_some() || parts.pair.is_some();
        let as_day = |tokens: &[Token], at: Option<usize>| {
            self.end(tokens, has_day).or_else(|| {
                if tokens.get(at? + 1).is_some_and(|next| matches!(next.word, Word::Half(_))) {
                    return None;
                }
                let mut tokens = tokens.to_vec();
                let token = tokens.get_mut(at?)?;
                let (Word::Digits(day, 1 | 2) | Word::Cardinal(day)) = token.word else {
                    return None;
                };
                token.word = Word::Ordinal(day);
                self.end(&tokens, has_day)
            })
        };
        let is_compound = matches!(last, [tens, ones, ..]
            if matches!((tens.word, ones.word), (Word::Cardinal(20..), Word::Cardinal(1..=9))));
        let first = as_day(first, trailing_number(first))?;
        let last = as_day(last, Some(usize::from(is_compound)))?;
        let has_month = |end: &End| end.missing() != Some(Missing::Month);
        (has_month(&first) || has_month(&last)).then_some((first, last))
    }

    /// "In 2-3 days" or "between 7 and 14 days ago", with the earlier end first.
    fn as_counts(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        let before = &first[..trailing_number(first)?];
        let is_distance =
            |parts: &Parts| parts.lead.is_some() && parts.window.is_none() && !parts.has_day();
        let one = self.end(&[first, last.get(1..)?].concat(), is_distance)?;
        let other = self.end(&[before, last].concat(), is_distance)?;
        let length = |end: &End| {
            let lead = end.parts()?.lead?;
            Some((
                lead.months,
                lead.days,
                lead.weekdays,
                lead.work_days,
                lead.millis,
                lead.work_millis,
            ))
        };
        Some(if length(&one) <= length(&other) { (one, other) } else { (other, one) })
    }

    /// "Weeks 10-12" or "Q1-3".
    fn as_numbered(self, first: &[Token], last: &[Token]) -> Option<(End<'a>, End<'a>)> {
        trailing_number(first)?;
        let first = self.end(first, |_| true)?;
        let unit = match first.parts()?.yearly? {
            Yearly::Week(_) => Unit::Week,
            Yearly::Quarter(_) => Unit::Quarter,
            _ => return None,
        };
        let mut tokens = last.to_vec();
        tokens.insert(0, last.first()?.implied_before(Word::Unit(unit)));
        Some((first, self.end(&tokens, |parts| parts.yearly.is_some())?))
    }
}

/// Where the last token is, if it is a number of its own and not the end of "9:30" or "3/4".
fn trailing_number(tokens: &[Token]) -> Option<usize> {
    let (last, rest) = tokens.split_last()?;
    let is_tail = last.glued && rest.last().is_some_and(|it| matches!(it.word, Word::Mark(_)));
    (matches!(last.word, Word::Digits(..) | Word::Cardinal(_)) && !is_tail).then_some(rest.len())
}
