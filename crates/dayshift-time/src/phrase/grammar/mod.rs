//! The grammar: from tokens to [`Parts`].
//!
//! A phrase is a run of components in any order. Each rule reads one component and fills its slot.
//! A rule that returns `None` has filled nothing, and [`Parser::attempt`] gives its tokens back.

mod clock;
mod date;
mod market;
mod numbers;
mod ordinal;
mod period;
mod portion;
mod shift;
mod window;
mod zone;

use super::parts::{Amount, Parts, Unit};
use super::token::Token;
use super::words::Word;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text};

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
    parts: Parts,
    /// A component was said twice, or where it cannot stand.
    clash: bool,
    /// The last word needs another after it, as "at" does.
    dangling: bool,
    zones: Option<&'a Zones>,
    /// Why the words here were not taken as a zone, if they name several.
    several_zones: Option<Error>,
    warnings: &'a mut Warnings,
}

/// Fills a slot of the parts, noting a clash if it was full.
macro_rules! fill {
    ($parser:ident.$slot:ident, $value:expr) => {{
        let value = $value;
        $parser.clash |= $parser.parts.$slot.replace(value).is_some();
    }};
}
use fill;

/// Reads all of `tokens`, which lie in `text`. Without `zones`, they may name no zone.
pub(super) fn parse(
    text: &str,
    tokens: &[Token],
    zones: Option<&Zones>,
    warnings: &mut Warnings,
) -> Result<Parts> {
    let mut parser = Parser::new(text, tokens, zones, warnings);
    parser.attempt(Parser::opening);
    while parser.peek() != Word::End {
        let start = parser.tokens[parser.at].start;
        if parser.component().is_none() {
            let error = refusal(text, start, "cannot be read");
            return Err(match parser.several_zones {
                Some(cause) => error.with_hint(cause.message()),
                None => error,
            });
        }
        if parser.clash {
            return Err(refusal(text, start, "does not go with what comes before it"));
        }
        parser.parts.opens_with_clock |= parser.parts.has_time() && !parser.parts.leaves_today();
    }
    let mut parts = parser.parts;
    parts.is_working_week = parts.lead_is_period && names_working_week(text, tokens);
    let says_something = parts.leaves_today() || parts.has_time();
    if parser.dangling || !says_something {
        return Err(refusal(text, 0, ""));
    }
    Ok(parts)
}

fn names_working_week(text: &str, tokens: &[Token]) -> bool {
    let is_pair =
        |pair: &[Token]| (pair[0].word, pair[1].word) == (Word::Business, Word::Unit(Unit::Week));
    tokens.windows(2).any(is_pair)
        || tokens.iter().any(|token| token.spelling(text).eq_ignore_ascii_case("workweek"))
}

/// Reads all of `tokens` as a length of time.
pub(super) fn length(text: &str, tokens: &[Token]) -> Option<Amount> {
    let mut warnings = Warnings::new();
    let mut parser = Parser::new(text, tokens, None, &mut warnings);
    // A working week could be five working days or seven days.
    require(!names_working_week(text, tokens))?;
    parser.amount().filter(|_| parser.peek() == Word::End)
}

/// What may stand before a date to say what it is for.
const OPENINGS: [&str; 16] = [
    "as of",
    "as from",
    "date :",
    "deadline :",
    "deadline",
    "due :",
    "due date :",
    "effective from",
    "effective",
    "from",
    "no later than",
    "not later than",
    "sent :",
    "starting from",
    "starting",
    "when :",
];

fn refusal(input: &str, start: usize, fault: &str) -> Error {
    let mut message = format!("{} is not a date or time", text::quoted(input));
    if start > 0 {
        message += &format!(": {} {fault}", text::quoted(&input[start..]));
    }
    Error::new(ErrorKind::Unparseable, message).with_hint(
        "Give one moment or period and nothing else, such as 2026-03-04T15:00, \
         \"next Friday 3pm Berlin\", \"in 2 hours\", \"last 7 days\" or \"3 to 15 March\"",
    )
}

type Rule<'a> = fn(&mut Parser<'a>) -> Option<()>;

impl<'a> Parser<'a> {
    fn new(
        text: &'a str,
        tokens: &'a [Token],
        zones: Option<&'a Zones>,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            text,
            tokens,
            at: 0,
            parts: Parts::default(),
            clash: false,
            dangling: false,
            zones,
            several_zones: None,
            warnings,
        }
    }

    /// "As of" or "Sent:", unless a range follows, as in "from 10 to 5" and "from 9-5".
    fn opening(&mut self) -> Option<()> {
        require(matches!(self.peek(), Word::Unknown | Word::Unit(_) | Word::Around | Word::From))?;
        self.eat_one_of(&OPENINGS)?;
        let is_dashed = matches!(self.peek(), Word::Digits(_, 1 | 2))
            && self.peek_at(1) == Word::Mark(b'-')
            && self.peek_at(3) == Word::End;
        require(!is_dashed && self.tokens.iter().all(|token| token.word != Word::To))
    }

    fn component(&mut self) -> Option<()> {
        let rules: &[Rule<'a>] = match self.peek() {
            Word::Digits(..) | Word::Cardinal(_) => &[
                Self::decade,
                Self::number_before_letter,
                Self::year_before_its_unit,
                Self::date_with_month_name,
                Self::numeric_date,
                Self::window,
                Self::minutes_and_hour,
                Self::marked_clock,
                Self::century,
                Self::ordinal_phrase,
                Self::distance,
                Self::day_and_month,
                Self::bare_number,
            ],
            Word::A | Word::Halved | Word::Couple | Word::Oh => {
                &[Self::minutes_and_hour, Self::marked_clock, Self::distance]
            }
            Word::Ordinal(_) | Word::Second | Word::Penultimate => {
                &[Self::ordinal_half, Self::first_or_last_days, Self::century, Self::ordinal_phrase]
            }
            Word::HalfYear(_) => &[Self::half_year],
            Word::Decade(_) => &[Self::decade],
            Word::Trailing => &[Self::window],
            Word::During => &[Self::named_day, Self::whole_of],
            Word::Month(_) => &[Self::named_day, Self::date_with_month_name, Self::month_and_day],
            Word::Weekday(_) | Word::Weekend => &[Self::weekday],
            Word::Which(_) | Word::Past | Word::Same | Word::Before => &[
                Self::first_or_last_days,
                Self::window,
                Self::ordinal_half,
                Self::ordinal_phrase,
                Self::same_time,
                Self::which_phrase,
            ],
            Word::Unit(_) | Word::Business | Word::Calendar | Word::Q => {
                &[Self::minutes_and_hour, Self::unit_phrase]
            }
            Word::Day(_) | Word::Tonight => &[Self::relative_day],
            Word::Now | Word::Noon | Word::Midnight | Word::Office(_) => &[Self::named_time],
            Word::Part(_) | Word::Early | Word::Late | Word::Half(_) => {
                &[Self::part_of_another_day, Self::day_part, Self::early_or_late]
            }
            Word::Edge(_) | Word::EndOf(_) => &[Self::day_edge, Self::period_edge],
            Word::In | Word::After => &[Self::distance_ahead, Self::conversion, Self::filler],
            Word::To => &[Self::conversion, Self::filler],
            Word::Mark(b'+' | b'-') => &[Self::signed_distance, Self::offset, Self::filler],
            Word::Mark(b'\'') => &[Self::lone_year, Self::filler],
            Word::Mark(b'(') => &[Self::offset_comment, Self::outlook_zone, Self::filler],
            Word::Utc => &[Self::utc],
            Word::Local => &[Self::local_time],
            Word::Around => &[Self::idiom, Self::filler],
            Word::Unknown => &[
                Self::named_day,
                Self::first_thing,
                Self::twelve_months,
                Self::ordinal_half,
                Self::zone,
                Self::idiom,
            ],
            _ => &[Self::filler],
        };
        self.dangling &= matches!(self.peek(), Word::Mark(_));
        self.attempt(Self::market_edge).or_else(|| rules.iter().find_map(|rule| self.attempt(rule)))
    }

    /// Words and marks that join components and mean nothing.
    fn filler(&mut self) -> Option<()> {
        let before_digits = matches!(self.peek_at(1), Word::Digits(..));
        let is_first = self.at == 0;
        let glued = self.is_glued(0);
        let is_wrapped = (self.text.starts_with('<') && self.text.ends_with('>'))
            || (self.text.starts_with('*')
                && self.text[1..].contains('*')
                && !self.text.contains(" * "));
        match self.take() {
            // "In 1:30" is a length of time, in some unit.
            Word::In if before_digits && self.peek_at(1) == Word::Mark(b':') => return None,
            Word::The | Word::On | Word::Of | Word::At | Word::In | Word::Around => {
                self.dangling = true;
            }
            Word::To if is_first => self.dangling = true,
            Word::T | Word::Mark(b':' | b'_') if before_digits && self.parts.clock.is_none() => {}
            Word::Mark(b'-' | b'/') if !is_first && (!glued || self.parts.clock.is_none()) => {
                // "2019 - today" and "Monday - now" are ranges.
                let is_present = matches!(self.peek(), Word::Now | Word::Day(0))
                    || self.spelling(0).eq_ignore_ascii_case("present");
                require(!is_present || self.parts.clock.is_some())?;
                self.dangling = true;
            }
            // "Later this evening" is this evening.
            Word::Way(_) if is_first && matches!(self.peek(), Word::Which(_) | Word::Tonight) => {
                require(self.sees(Self::day_or_part))?;
            }
            Word::Mark(b'.') if !before_digits => {}
            Word::Aside | Word::Mark(b',' | b'(' | b')' | b'[' | b']' | b'\'') => {}
            // Markdown and Org put these around a date.
            Word::Mark(b'*' | b'<' | b'>') if is_wrapped => {}
            _ => return None,
        }
        Some(())
    }

    fn peek(&self) -> Word {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Word {
        self.tokens.get(self.at + ahead).map_or(Word::End, |token| token.word)
    }

    fn previous(&self) -> Word {
        self.tokens.get(self.at.wrapping_sub(1)).map_or(Word::End, |token| token.word)
    }

    fn is_glued(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.glued)
    }

    /// The text of a token ahead.
    fn spelling(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).map_or("", |token| token.spelling(self.text))
    }

    fn take(&mut self) -> Word {
        self.at += 1;
        self.previous()
    }

    fn eat(&mut self, word: Word) -> bool {
        let found = self.peek() == word;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, word: Word) -> Option<()> {
        self.eat(word).then_some(())
    }

    /// Takes a word that the vocabulary need not know.
    fn eat_text(&mut self, word: &str) -> bool {
        let found = self.spelling(0).eq_ignore_ascii_case(word);
        self.at += usize::from(found);
        found
    }

    /// Takes the first of `phrases` whose words come next.
    fn eat_one_of(&mut self, phrases: &[&str]) -> Option<()> {
        let eat_all =
            |p: &mut Self, phrase: &str| require(phrase.split(' ').all(|w| p.eat_text(w)));
        phrases.iter().find_map(|phrase| self.attempt(|p| eat_all(p, phrase)))
    }

    /// Runs `rule`, and gives back what it took if it fails.
    fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = rule(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    /// Whether `rule` would match here.
    fn sees<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        let start = self.at;
        let found = rule(self).is_some();
        self.at = start;
        found
    }
}

/// `Some` if a rule may go on.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
