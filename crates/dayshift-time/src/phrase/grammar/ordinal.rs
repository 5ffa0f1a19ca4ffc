//! Ordinals: days of a month, and the nth weekday or unit of a period.

use jiff::civil::Weekday;

use super::super::parts::{Amount, Counted, Pick, Step, Unit, Which, Yearly};
use super::{Parser, Word, fill, require};

impl Parser<'_> {
    /// "The 5th", "the 5th of March", "the second Tuesday of" or "the last working day of".
    pub(super) fn ordinal_phrase(&mut self) -> Option<()> {
        let is_last = self.peek() == Word::Which(Which::Last);
        let nth = self.signed_ordinal()?;
        if nth == 1 && self.spelling(0).eq_ignore_ascii_case("thing") {
            return Some(());
        }
        let is_weekend = self.peek() == Word::Weekend;
        let counted = self.attempt(|p| match p.peek() {
            Word::Weekday(weekday) => {
                p.take();
                Some(Counted::Named(weekday))
            }
            Word::Weekend => {
                p.take();
                Some(Counted::Named(Weekday::Saturday))
            }
            _ => p.unit().filter(|unit| *unit >= Unit::Day).map(Counted::Unit),
        });
        if let Some(of) = counted {
            let step = |sign: i64| match of {
                Counted::Named(weekday) => Step::ToWeekday(sign * nth.abs(), weekday),
                Counted::Unit(unit) => Step::By(Amount::of(sign * nth.abs(), unit)),
            };
            if let Some(sign) = self.attempt(Self::before_or_after_a_day) {
                require(nth > 0 || sign < 0)?;
                self.step(step(sign));
            } else if is_last && !self.sees(Self::period_ahead) {
                return None;
            } else if of == Counted::Unit(Unit::Quarter) {
                fill!(self.yearly, Yearly::Quarter(if nth < 0 { 5 + nth } else { nth }));
            } else if of == Counted::Unit(Unit::Week) && nth > 5 && self.peek() == Word::End {
                fill!(self.yearly, Yearly::Week(nth));
            } else if matches!(of, Counted::Named(_)) && nth > 5 && !self.sees(Self::period_ahead) {
                // "The 13th Friday" is Friday the 13th.
                self.at -= 1;
                fill!(self.day, nth);
            } else {
                fill!(self.pick, Pick { nth, of });
            }
            self.parts.weekend |= is_weekend;
        } else if nth < 0 {
            require(self.peek() == Word::Of)?;
            fill!(self.pick, Pick { nth, of: Counted::Unit(Unit::Day) });
        } else if self.attempt(|p| p.month_after_ordinal(nth)).is_none() {
            fill!(self.day, nth);
        }
        Some(())
    }

    fn month_after_ordinal(&mut self, day: i64) -> Option<()> {
        let dashed = self.text[self.tokens[self.at - 1].end..].starts_with('-');
        self.eat(Word::Of);
        self.month_after_day(day, dashed.then_some(b'-'))
    }

    /// An ordinal, or a negative one for "last", "second to last" and "penultimate".
    fn signed_ordinal(&mut self) -> Option<i64> {
        let last = Word::Which(Which::Last);
        if self.eat(last) {
            return Some(-1);
        }
        if self.eat(Word::Penultimate) {
            return Some(-2);
        }
        let nth = if self.peek_at(1) == Word::To && self.eat(Word::Which(Which::Next)) {
            2
        } else {
            self.ordinal()?
        };
        // In "the 5th last month", "last" belongs to the month.
        let from_end = self.attempt(|p| {
            p.eat(Word::To);
            p.expect(last)?;
            require(!matches!(p.peek(), Word::Unit(Unit::Month | Unit::Year) | Word::Month(_)))
        });
        Some(if from_end.is_some() { -nth } else { nth })
    }

    /// "Of March", "in 2026", "of the month" or "next year".
    pub(super) fn period_ahead(&mut self) -> Option<()> {
        let joined = self.eat(Word::Of) || self.eat(Word::In);
        self.eat(Word::The);
        let pointed = matches!(self.peek(), Word::Which(_));
        self.at += usize::from(pointed);
        require(match self.peek() {
            Word::Unit(unit) => unit >= Unit::Week && (joined || pointed),
            Word::Month(_) | Word::Q | Word::HalfYear(_) | Word::Digits(_, 4) => joined,
            Word::Ordinal(_) | Word::Second => joined,
            _ => false,
        })
    }
}
