//! Cutting a range into its two ends.

use super::super::Reading;
use super::super::parts::Missing;
use super::super::token::Token;
use super::super::words::Word;
use super::Text;
use super::ends::{End, together};
use crate::{Result, Warnings};

/// No range needs more cuts to be tried, and each may search for zones.
const MOST_CUTS: usize = 6;

/// The tokens that stand between two ends.
#[derive(Clone, Copy)]
struct Cut {
    at: usize,
    length: usize,
    connector: Connector,
}

/// The surest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Connector {
    Word,
    SpacedDash,
    Dash,
}

/// How many tokens spell "to", "through" or "up to and including" at the start of `tokens`.
pub(super) fn word_connector(text: Text, tokens: &[Token]) -> Option<usize> {
    let mut length = usize::from(text.is(tokens.first()?, &["up", "and"]));
    let word = tokens.get(length)?;
    (matches!(word.word, Word::To | Word::Through) || text.is(word, &["ending"])).then_some(())?;
    length += 1;
    if matches!(&tokens[length..], [and, it, ..] if and.word == Word::And && text.is(it, &["including"]))
    {
        length += 2;
    }
    Some(length)
}

impl Text<'_> {
    /// "Monday to Friday", "between 2 and 4pm" or "3-15 March".
    pub(super) fn split_range(
        self,
        tokens: &[Token],
        warnings: &mut Warnings,
    ) -> Option<Result<Reading>> {
        let tokens = self.without_inclusive(tokens);
        self.cuts(tokens).into_iter().take(MOST_CUTS).find_map(|cut| {
            let (first, is_announced) = self.without_opener(&tokens[..cut.at]);
            let last = &tokens[cut.at + cut.length..];
            // "9-5" alone is more often a date.
            let is_number =
                |end: &[Token]| matches!(end, [Token { word: Word::Digits(_, 1 | 2), .. }]);
            if cut.connector != Connector::Word
                && !is_announced
                && is_number(&first)
                && is_number(last)
            {
                return None;
            }
            let (first, last) = self.ends(&first, last)?;
            if cut.connector != Connector::Word && (labels(&first, &last) || labels(&last, &first))
            {
                return None;
            }
            let ends = together(self.reader, first, last, true, warnings);
            Some(ends.and_then(|(first, last)| Reading::between(&first, &last, self.input)))
        })
    }

    fn without_inclusive(self, tokens: &[Token]) -> &[Token] {
        let is_mark = |token: &Token| matches!(token.word, Word::Mark(b',' | b'(' | b')' | b'.'));
        let words = |tokens: &[Token]| tokens.iter().rposition(|token| !is_mark(token));
        match words(tokens) {
            Some(last) if self.is(&tokens[last], &["inclusive", "incl"]) => {
                &tokens[..words(&tokens[..last]).map_or(0, |at| at + 1)]
            }
            _ => tokens,
        }
    }

    fn cuts(self, tokens: &[Token]) -> Vec<Cut> {
        let mut cuts = Vec::new();
        let mut has_between = false;
        let mut at = 1;
        while let Some(token) = tokens.get(at) {
            let previous = tokens[at - 1];
            has_between |= previous.word == Word::Between;
            let run = |marks: &[u8]| {
                let is_mark =
                    |it: &&Token| matches!(it.word, Word::Mark(mark) if marks.contains(&mark));
                tokens[at..].iter().take_while(is_mark).count()
            };
            let gap = &self.input[previous.end..token.start];
            let found = match token.word {
                Word::And if has_between && word_connector(self, &tokens[at..]).is_none() => {
                    Some((1, Connector::Word))
                }
                Word::Around if self.is(token, &["~"]) => Some((1, Connector::SpacedDash)),
                // The tokens lack the first stop of "Jan..Mar", and the dash of "Jan-Mar".
                Word::Mark(b'.') if run(b".") > 1 || gap == "." => {
                    Some((run(b"."), Connector::Word))
                }
                Word::Mark(b'-') if run(b"->") > 1 => Some((run(b"->"), Connector::Word)),
                Word::Mark(b'-') if !token.glued || !self.is(token, &["-"]) => {
                    Some((1, Connector::SpacedDash))
                }
                Word::Mark(b'-') => is_middle_dash(tokens, at).then_some((1, Connector::Dash)),
                _ => word_connector(self, &tokens[at..])
                    .map(|length| (length, Connector::Word))
                    .or((gap == "-" && can_end(previous.word)).then_some((0, Connector::Dash))),
            };
            cuts.extend(found.map(|(length, connector)| Cut { at, length, connector }));
            at += found.map_or(1, |(length, _)| length.max(1));
        }
        cuts.sort_by_key(|cut| cut.connector);
        cuts
    }

    /// The first end without its "from" or "between", and whether it had one.
    fn without_opener(self, tokens: &[Token]) -> (Vec<Token>, bool) {
        // The "from" of "2 days from Monday" belongs to that phrase.
        let follows_length = |at: usize| {
            matches!(&tokens[..at], [.., count, unit] if matches!(unit.word, Word::Unit(_))
                && matches!(count.word, Word::Digits(..) | Word::Cardinal(_) | Word::A | Word::Business))
        };
        let opens = |at: &usize| match tokens[*at].word {
            Word::Between => true,
            Word::Edge(_) => {
                self.is(&tokens[*at], &["beginning"])
                    && tokens.get(at + 1).is_some_and(|it| it.word != Word::Of)
            }
            Word::From | Word::Since => !follows_length(*at),
            _ => false,
        };
        let mut rest = tokens.to_vec();
        let Some(at) = (0..tokens.len()).find(opens) else { return (rest, false) };
        rest.remove(at);
        // "The period from" says no more than "from".
        if at > 0 && self.is(&tokens[at - 1], &["period", "starting", "time", "dates"]) && at <= 3 {
            let is_filler =
                |it: &Token| matches!(it.word, Word::The | Word::In | Word::During | Word::Around);
            if tokens[..at - 1].iter().all(is_filler) {
                rest.drain(..at);
            }
        }
        (rest, true)
    }
}

/// Whether `word` can be the last of an end, unlike those of "twenty-two" and "mid-April".
fn can_end(word: Word) -> bool {
    !matches!(word, Word::Cardinal(_) | Word::Edge(_) | Word::Early | Word::Late | Word::Which(_))
}

/// Whether the dash at `at` is the middle one of a run such as `2026-03-01-2026-03-05`.
fn is_middle_dash(tokens: &[Token], at: usize) -> bool {
    let is_dash = |at: &usize| {
        tokens.get(*at).is_some_and(|token| token.word == Word::Mark(b'-') && token.glued)
            && tokens.get(at + 1).is_some_and(|next| next.glued)
    };
    let before = (0..at.saturating_sub(1)).rev().step_by(2).take_while(is_dash).count();
    let after = (at + 2..).step_by(2).take_while(is_dash).count();
    let is_year = |at: usize| matches!(tokens.get(at).map(|it| it.word), Some(Word::Digits(_, 4)));
    before == after && (before == 0 || is_year(at - 1 - 2 * before) == is_year(at + 1))
}

/// Whether `weekday` only labels `date`, as in "Friday - 13 March". A wrong one starts no range.
fn labels(weekday: &End, date: &End) -> bool {
    let is_bare = weekday.missing() == Some(Missing::Week)
        && weekday.parts().is_some_and(|parts| parts.clock.is_none());
    is_bare && date.parts().is_some_and(|parts| parts.has_date() && parts.weekday.is_none())
}
