//! Windows that end or start now: "the last 7 days" and "the next 3 full months".

use super::super::parts::{Amount, Clock, Unit, Which, Window};
use super::{Parser, Word, fill, require};

impl Parser<'_> {
    /// "Last 7 days", "the past week", "5 previous minutes" or "over the last month".
    pub(super) fn window(&mut self) -> Option<()> {
        let start = self.at;
        let amount = self.attempt(Self::pointed_amount).or_else(|| self.counted_amount())?;
        let is_last = matches!(
            self.peek(),
            Word::End | Word::In | Word::Unknown | Word::Utc | Word::Local | Word::Mark(_)
        );
        require(is_last && !self.parts.leaves_today() && !self.sees(Self::period_ahead))?;

        // "Calendar days" are only those that are not business days.
        let is_whole = self.tokens[start..self.at].iter().any(|token| {
            let word = token.spelling(self.text);
            ["full", "whole", "complete"].iter().any(|it| word.eq_ignore_ascii_case(it))
                || (token.word == Word::Calendar && amount.finest > Unit::Day)
        });
        if is_whole {
            require(amount.finest >= Unit::Day && amount.finest != Unit::Fortnight)?;
            fill!(self.window, Window::Whole);
        } else {
            fill!(self.window, Window::Rolling);
            fill!(self.clock, Clock::Now);
        }
        fill!(self.lead, amount);
        Some(())
    }

    /// "Last 7 days", or a unit with no number where that is not the calendar's.
    fn pointed_amount(&mut self) -> Option<Amount> {
        let before = |back: usize| self.tokens.get(self.at.wrapping_sub(back)).map(|it| it.word);
        let is_spanned = before(1) == Some(Word::The)
            && matches!(before(2), Some(Word::In | Word::During | Word::Around));
        self.eat(Word::Which(Which::This));
        let is_trailing = matches!(self.peek(), Word::Past | Word::Trailing);
        let sign = self.side_of_now()?;
        if let Some(amount) = self.attempt(Self::amount) {
            return Some(amount.times(sign));
        }
        let is_whole = self.eat_one_of(&["full", "whole", "complete"]).is_some();
        let unit = self.unit()?;
        let is_plural = self.tokens[self.at - 1].spelling(self.text).ends_with(['s', 'S']);
        let is_day_off_one = matches!(unit, Unit::WorkDay | Unit::Weekday);
        let rolls = is_spanned || is_trailing || unit < Unit::Day || unit == Unit::Fortnight;
        require((rolls || is_whole) && !is_plural && !is_day_off_one)?;
        let mut amount = Amount::of(1, unit);
        let fraction = self.attempt(Self::and_a_fraction).unwrap_or(0);
        amount.add(fraction, unit).then(|| amount.times(sign))
    }

    /// "5 past minutes" or "two upcoming weeks".
    fn counted_amount(&mut self) -> Option<Amount> {
        let count = self.small_number()?;
        let sign = self.side_of_now()?;
        require(count == 1 || self.spelling(0).ends_with(['s', 'S']))?;
        Some(Amount::of(sign * count, self.unit()?))
    }

    fn side_of_now(&mut self) -> Option<i64> {
        match self.take() {
            Word::Which(which) if which != Which::This => Some(which.sign()),
            Word::Past | Word::Trailing => Some(-1),
            Word::Before => self.tokens[self.at - 1]
                .spelling(self.text)
                .eq_ignore_ascii_case("prior")
                .then_some(-1),
            _ => None,
        }
    }

    /// "TTM" and "LTM": the trailing, or last, twelve months.
    pub(super) fn twelve_months(&mut self) -> Option<()> {
        self.eat_one_of(&["ttm", "ltm"])?;
        fill!(self.window, Window::Rolling);
        fill!(self.clock, Clock::Now);
        fill!(self.lead, Amount::of(-1, Unit::Year));
        Some(())
    }

    /// "During", "all of", "all day" or "the whole month", which only stress that it is a period.
    pub(super) fn whole_of(&mut self) -> Option<()> {
        self.take();
        // "Over 3 days ago" is not 3 days ago.
        require(!self.sees(Self::amount))?;
        match (self.peek(), self.peek_at(1)) {
            (Word::Unit(unit), Word::End) if unit >= Unit::Day && !self.parts.leaves_today() => {
                self.at += 1;
                self.period(0, unit)?;
            }
            (Word::Unit(Unit::Day), _) => self.at += 1,
            _ => self.dangling = true,
        }
        Some(())
    }
}
