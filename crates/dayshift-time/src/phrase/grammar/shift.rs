//! Lengths of time, and the moves that they make.

use super::super::parts::{Amount, Clock, Reach, Step, Unit, WHOLE, Which, Window};
use super::{Parser, Token, Word, fill, require};

impl Parser<'_> {
    /// "Days", "business hours" or "calendar months".
    pub(super) fn unit(&mut self) -> Option<Unit> {
        self.attempt(|p| {
            let is_work = p.eat(Word::Business);
            p.eat(Word::Calendar);
            match (p.take(), is_work) {
                (Word::Second, false) => Some(Unit::Second),
                (Word::Unit(Unit::Week), false) if p.eat(Word::Unit(Unit::Day)) => {
                    Some(Unit::Weekday)
                }
                (Word::Unit(unit), false) | (Word::Unit(unit @ Unit::Week), true) => Some(unit),
                (Word::Unit(Unit::Day), true) => Some(Unit::WorkDay),
                (Word::Unit(Unit::Hour), true) => Some(Unit::WorkHour),
                (Word::Unit(Unit::Minute), true) => Some(Unit::WorkMinute),
                _ => None,
            }
        })
    }

    /// "3 days", "an hour and a half", "1h30" or "2 years, 1 month and 3 days".
    pub(super) fn amount(&mut self) -> Option<Amount> {
        let (count, mut unit) = self.term()?;
        let mut amount = Amount::of(0, unit);
        require(amount.add(count, unit))?;
        while let Some((count, shorter)) = self.attempt(|p| p.next_term(unit)) {
            require(amount.add(count, shorter))?;
            unit = shorter;
        }
        Some(amount)
    }

    fn term(&mut self) -> Option<(i128, Unit)> {
        let count = self.count()?;
        let _ = self.eat_one_of(&["more", "full", "whole", "complete"]);
        if self.is_glued(0) {
            self.eat(Word::Mark(b'-'));
        }
        if self.eat_text("nights") {
            return Some((count, Unit::Day));
        }
        let unit = self.unit()?;
        let fraction = self.attempt(|p| p.and_a_fraction().filter(|_| !p.sees(Self::unit)));
        Some((count + fraction.unwrap_or(0), unit))
    }

    fn next_term(&mut self, longer: Unit) -> Option<(i128, Unit)> {
        let term = self.attempt(|p| {
            p.eat(Word::Mark(b','));
            p.eat(Word::And);
            p.term().filter(|(_, unit)| *unit != longer)
        });
        term.or_else(|| {
            let is_last = matches!(self.peek_at(1), Word::End | Word::Way(_));
            require(longer == Unit::Hour && (self.is_glued(0) || is_last))?;
            Some((i128::from(self.digits(2..=2)?) * WHOLE, Unit::Minute))
        })
    }

    /// Any word that gives an amount its direction.
    pub(super) fn direction(&mut self) -> Option<()> {
        require(matches!(self.take(), Word::Way(_) | Word::After | Word::Before | Word::From))
    }

    /// "3 days ago", "two weeks from Friday", "two Fridays from now" or a bare "3 days".
    pub(super) fn distance(&mut self) -> Option<()> {
        self.attempt(Self::counted_weekdays).or_else(|| {
            let is_definite = self.previous() == Word::The;
            let amount = self.amount()?;
            self.directed_period(amount, is_definite)
        })
    }

    /// Like [`Self::directed`], but "the week before Christmas" names all of those days.
    pub(super) fn directed_period(&mut self, amount: Amount, is_definite: bool) -> Option<()> {
        let is_beside = matches!(self.peek(), Word::After | Word::Before);
        let is_longer = amount.months != 0 || amount.days.max(amount.work_days) > 1;
        let is_outermost = self.parts.steps.is_empty() && self.parts.weekday.is_none();
        self.directed(amount)?;
        if is_definite && is_beside && is_longer && is_outermost {
            self.parts.reach = Some(Reach::Back);
        }
        Some(())
    }

    /// "Two Fridays from now" or "three Sundays before Easter".
    fn counted_weekdays(&mut self) -> Option<()> {
        let is_ahead = self.previous() == Word::In;
        let count = self.small_number().filter(|count| *count > 0)?;
        let weekday = match self.take() {
            Word::Weekday(weekday) => weekday,
            Word::Weekend => jiff::civil::Weekday::Saturday,
            _ => return None,
        };
        let is_weekend = self.previous() == Word::Weekend;
        let sign = match self.peek() {
            Word::Way(sign) => sign,
            Word::After | Word::From => 1,
            Word::Before => -1,
            _ if is_ahead => 0,
            _ => return None,
        };
        self.at += usize::from(sign != 0);
        self.eat(Word::Now);
        self.parts.weekend |= is_weekend;
        self.step(Step::ToWeekday(if sign < 0 { -count } else { count }, weekday));
        Some(())
    }

    /// What follows an amount, and says which way it goes and from where.
    pub(super) fn directed(&mut self, amount: Amount) -> Option<()> {
        let is_weeks = matches!(amount.finest, Unit::Week | Unit::Fortnight);
        let word = self.peek();
        let next = self.peek_at(1);
        let is_day =
            |word| matches!(word, Word::Weekday(_) | Word::Day(_) | Word::Which(Which::Next));
        let (sign, has_base) = match word {
            Word::Way(sign) => {
                self.at += 1;
                (sign, self.eat_text("than") || self.eat(Word::Of) || self.eat(Word::From))
            }
            Word::After | Word::From | Word::Past => (1, self.eat(word)),
            Word::Before | Word::To => {
                self.at += 1;
                self.eat(Word::To);
                (-1, true)
            }
            Word::In if next == Word::The && self.peek_at(2) == Word::Past => {
                self.at += 3;
                (-1, false)
            }
            Word::In if self.spelling(2).eq_ignore_ascii_case("future") => {
                self.at += 3;
                (1, false)
            }
            // "A week on Friday" and "a week tomorrow".
            Word::On if is_weeks && is_day(next) => (1, self.eat(word)),
            _ if is_weeks && is_day(word) => (1, true),
            _ => {
                // "Friday 2 hours" is a day and a length, and no moment.
                require(!self.parts.has_day() && self.parts.clock.is_none() && word == Word::End)?;
                self.parts.lead_is_bare = true;
                (1, false)
            }
        };
        let amount = amount.times(sign);
        let from_now = self.attempt(|p| {
            p.eat(Word::Around);
            p.expect(Word::Now)
        });
        let is_open = matches!(self.peek(), Word::End | Word::At | Word::Mark(b',' | b'.'));
        require(
            !is_open || from_now.is_some() || !matches!(word, Word::From | Word::To | Word::Past),
        )?;
        let is_weekday_from_today = self.parts.weekday.is_some() && self.eat(Word::Day(0));
        if has_base && from_now.is_none() && !is_open && !is_weekday_from_today {
            self.step(Step::By(amount));
        } else {
            fill!(self.lead, amount);
        }
        Some(())
    }

    /// "In 3 days", "in two weeks' time" or "after 10 minutes".
    pub(super) fn distance_ahead(&mut self) -> Option<()> {
        let is_within = self.spelling(0).eq_ignore_ascii_case("within");
        self.at += 1;
        while matches!(self.peek(), Word::Around | Word::Aside) {
            self.at += 1;
        }
        let amount = self.amount()?;
        self.eat(Word::Time);
        if self.peek() == Word::From || self.peek() == Word::Way(1) {
            return self.directed(amount);
        }
        if is_within {
            fill!(self.window, Window::Rolling);
        }
        fill!(self.lead, amount);
        Some(())
    }

    /// "+3d", "now - 2 hours" or "Friday plus one week".
    pub(super) fn signed_distance(&mut self) -> Option<()> {
        // "9h30-11h00" is a range.
        let has_h = |token: &Token| token.spelling(self.text).eq_ignore_ascii_case("h");
        let is_range = matches!(self.parts.clock, Some(Clock::Face(_)))
            && self.tokens[..self.at].iter().any(has_h);
        let sign = if self.take() == Word::Mark(b'+') { 1 } else { -1 };
        require(sign > 0 || !is_range)?;
        let amount = self.amount()?.times(sign);
        require(!self.sees(Self::direction))?;
        self.parts.steps.insert(0, Step::By(amount));
        Some(())
    }

    /// Adds a move from the day that the rest of the phrase will name.
    pub(super) fn step(&mut self, step: Step) {
        let parts = &mut self.parts;
        let claimed = parts.weekday.take();
        self.clash |= parts.has_day() || claimed.is_some_and(|(_, which)| which.is_some());
        parts.claimed_weekday = parts.claimed_weekday.or(claimed.map(|(weekday, _)| weekday));
        parts.steps.push(step);
    }
}
