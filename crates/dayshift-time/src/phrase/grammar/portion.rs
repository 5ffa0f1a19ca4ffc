//! Halves, decades and centuries, and portions of a period: "early March", "the last 3 days of".

use super::super::parts::{Edge, Portion, Unit, Which, Year, Yearly};
use super::{Parser, Word, fill, require};

impl Parser<'_> {
    /// The "early" of "early next week".
    pub(super) fn early_or_late(&mut self) -> Option<()> {
        let edge = match self.take() {
            Word::Early => Edge::Start,
            Word::Late => Edge::End,
            _ => return None,
        };
        self.dangling = true;
        fill!(self.portion, Portion::Third(edge));
        Some(())
    }

    /// "The first 10 days of" or "the last two weeks of".
    pub(super) fn first_or_last_days(&mut self) -> Option<()> {
        let is_first = self.eat(Word::Ordinal(1));
        require(is_first || self.eat(Word::Which(Which::Last)))?;
        let amount = self.amount()?;
        require(amount.finest >= Unit::Day && amount.millis == 0 && self.sees(Self::period_ahead))?;
        fill!(self.portion, if is_first { Portion::First(amount) } else { Portion::Last(amount) });
        Some(())
    }

    /// "The first half of" a period, or "the second half" of this year.
    pub(super) fn ordinal_half(&mut self) -> Option<()> {
        let is_last = self.eat(Word::Which(Which::Last)) || self.eat_text("latter");
        let nth = if is_last { 2 } else { self.ordinal().filter(|nth| matches!(nth, 1 | 2))? };
        self.expect(Word::Halved)?;
        if self.peek() == Word::Of || self.sees(Self::period_ahead) {
            fill!(self.portion, Portion::Half(nth));
        } else {
            require(!is_last && !self.sees(Self::unit))?;
            fill!(self.yearly, Yearly::Half(nth));
        }
        Some(())
    }

    /// "H1" or "H2 2027".
    pub(super) fn half_year(&mut self) -> Option<()> {
        let Word::HalfYear(nth) = self.take() else { return None };
        fill!(self.yearly, Yearly::Half(nth));
        self.year_after_date(Some(b'-'));
        Some(())
    }

    /// "3Q26" or "1H 2027", as accountants write them.
    pub(super) fn number_before_letter(&mut self) -> Option<()> {
        let nth = self.digits(1..=1)?;
        require(self.is_glued(0))?;
        if self.eat(Word::Q) {
            fill!(self.yearly, Yearly::Quarter(nth));
        } else {
            // "1h30" is a time.
            require(matches!(nth, 1 | 2) && self.eat_text("h") && self.sees(Self::year))?;
            fill!(self.yearly, Yearly::Half(nth));
        }
        self.year_after_date(Some(b'-'));
        Some(())
    }

    /// "The 1990s", "the '90s", "the nineties" or "the 1800s".
    pub(super) fn decade(&mut self) -> Option<()> {
        let previous = self.previous();
        let is_announced = matches!(
            previous,
            Word::The | Word::Early | Word::Late | Word::Edge(_) | Word::Mark(b'\'')
        ) || self.parts.portion.is_some();
        let year = match self.take() {
            Word::Decade(tens) => Year::TwoDigits(tens),
            Word::Digits(year, length @ (2 | 4)) if year % 10 == 0 => {
                // "90s" and "1800s" are also seconds.
                let is_recent = (1900..2100).contains(&year) && previous != Word::In;
                let has_apostrophe = self.eat(Word::Mark(b'\''));
                require(is_announced || is_recent || has_apostrophe)?;
                require(self.is_glued(0) && self.eat_text("s") && !self.sees(Self::direction))?;
                if length == 4 { Year::Full(year) } else { Year::TwoDigits(year) }
            }
            _ => return None,
        };
        let is_century = matches!(year, Year::Full(year @ ..2000) if year % 100 == 0);
        fill!(self.era, if is_century { Unit::Century } else { Unit::Decade });
        fill!(self.year, year);
        Some(())
    }

    /// "The 2027 calendar year", which is not 2027 years.
    pub(super) fn year_before_its_unit(&mut self) -> Option<()> {
        let year = self.digits(4..=4)?;
        self.eat(Word::Calendar);
        require(self.eat_text("year") && !self.sees(Self::direction) && self.parts.year.is_none())?;
        fill!(self.year, Year::Full(year));
        Some(())
    }

    /// "The 21st century".
    pub(super) fn century(&mut self) -> Option<()> {
        let nth = self.ordinal().filter(|nth| (1..=100).contains(nth))?;
        self.expect(Word::Unit(Unit::Century))?;
        fill!(self.era, Unit::Century);
        fill!(self.year, Year::Full((nth - 1) * 100));
        Some(())
    }
}
