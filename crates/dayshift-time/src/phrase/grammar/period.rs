//! Weekdays, weeks, months, quarters and years, and places in them.

use jiff::civil::Weekday;

use super::super::parts::{Amount, DayPart, Edge, Portion, Reach, Step, Unit, Which, Year, Yearly};
use super::{Parser, Word, fill, require};

impl Parser<'_> {
    /// "Friday", "Friday next", "the Friday after next" or "the Friday before" another day.
    pub(super) fn weekday(&mut self) -> Option<()> {
        let weekday = self.weekday_name()?;
        if let Some(sign) = self.attempt(Self::but_one) {
            self.parts.steps.push(Step::By(Amount::of(sign, Unit::Week)));
            fill!(
                self.weekday,
                (weekday, Some(if sign > 0 { Which::Coming } else { Which::Previous }))
            );
        } else if let Some(sign) = self.attempt(Self::before_or_after_a_day) {
            self.step(Step::ToWeekday(sign, weekday));
        } else {
            let which = match (self.peek(), self.peek_at(1)) {
                (Word::Which(which), Word::End | Word::At | Word::Mark(_)) => Some(which),
                _ => None,
            };
            self.at += usize::from(which.is_some());
            fill!(self.weekday, (weekday, which));
            self.british_weeks();
        }
        Some(())
    }

    fn weekday_name(&mut self) -> Option<Weekday> {
        match self.take() {
            Word::Weekday(weekday) => Some(weekday),
            Word::Weekend => {
                self.parts.weekend = true;
                Some(Weekday::Saturday)
            }
            _ => None,
        }
    }

    /// The week that "Friday week" adds, or the two of "tomorrow fortnight".
    pub(super) fn british_weeks(&mut self) {
        if let Word::Unit(unit @ (Unit::Week | Unit::Fortnight)) = self.peek()
            && matches!(self.peek_at(1), Word::End | Word::At | Word::Mark(b','))
        {
            self.at += 1;
            self.parts.steps.push(Step::By(Amount::of(1, unit)));
        }
    }

    /// "After next" is 1 and "before last" is -1, unless they go on as "after next Friday" does.
    fn but_one(&mut self) -> Option<i64> {
        let direction = self.take();
        self.eat(Word::The);
        let sign = match (direction, self.take()) {
            (Word::After, Word::Which(Which::Next)) => 1,
            (Word::Before, Word::Which(Which::Last)) => -1,
            _ => return None,
        };
        let goes_on = matches!(
            self.peek(),
            Word::Weekday(_) | Word::Weekend | Word::Month(_) | Word::Unit(_) | Word::Business
        );
        (!goes_on && !self.sees_named_day()).then_some(sign)
    }

    fn sees_named_day(&mut self) -> bool {
        let yearly = self.parts.yearly;
        let clash = self.clash;
        let found = self.sees(Self::named_day);
        self.parts.yearly = yearly;
        self.clash = clash;
        found
    }

    /// "After" or "before", unless a time follows: "Friday after 3pm" is no single moment.
    pub(super) fn before_or_after_a_day(&mut self) -> Option<i64> {
        let is_following = self.spelling(0).eq_ignore_ascii_case("following");
        let sign = match self.take() {
            Word::After => 1,
            Word::Which(_) if is_following => 1,
            Word::Before => -1,
            _ => return None,
        };
        self.eat(Word::To);
        let is_time = self.sees(|p| {
            p.small_number()?;
            require(p.number_goes_on() || p.peek() == Word::End)
        });
        let is_named_time = matches!(
            self.peek(),
            Word::End
                | Word::Noon
                | Word::Midnight
                | Word::Part(_)
                | Word::Business
                | Word::Office(_)
        );
        (!is_time && !is_named_time).then_some(sign)
    }

    /// "This", "next" or "last", and what it points at.
    pub(super) fn which_phrase(&mut self) -> Option<()> {
        if matches!(self.peek_at(1), Word::Which(_) | Word::Past) {
            self.expect(Word::Which(Which::This))?;
        }
        let is_prior = self.spelling(0).eq_ignore_ascii_case("prior");
        let which = match self.take() {
            Word::Which(which) => which,
            Word::Before if !is_prior => return None,
            Word::Past | Word::Before => Which::Previous,
            _ => Which::This,
        };
        match self.peek() {
            Word::Weekday(_) | Word::Weekend => {
                let weekday = self.weekday_name()?;
                match self.attempt(Self::before_or_after_a_day) {
                    Some(sign) if which.sign() == -sign => return None,
                    Some(sign) => self.step(Step::ToWeekday(sign, weekday)),
                    None => fill!(self.weekday, (weekday, Some(which))),
                }
            }
            Word::Part(_) | Word::Noon | Word::Midnight => self.today_if_no_day(which.sign()),
            Word::Halved => {
                self.at += 1;
                require(self.eat(Word::Unit(Unit::Year)) || self.peek() == Word::End)?;
                self.period(which.sign(), Unit::HalfYear)?;
            }
            Word::Unit(_) | Word::Business | Word::Calendar => {
                let is_definite = self.at >= 2
                    && self.tokens[self.at - 2].word == Word::The
                    && self.peek() != Word::Calendar;
                let unit = self.unit()?;
                // "The past weeks" does not say how many.
                let is_plural = self.tokens[self.at - 1].spelling(self.text).ends_with(['s', 'S']);
                require(!is_plural || self.peek() != Word::End)?;
                let is_alone = self.peek() == Word::End && !self.parts.has_day();
                if is_definite && is_alone && unit >= Unit::Week && which != Which::This {
                    self.warnings
                        .add("Took the calendar's period; give a number of days to count from now");
                }
                match self.attempt(Self::before_or_after_a_day) {
                    Some(sign) if which.sign() == sign => {
                        self.step(Step::By(Amount::of(sign, unit)))
                    }
                    Some(_) => return None,
                    None => self.period(which.sign(), unit)?,
                }
            }
            _ => {
                let is_date = self.sees(|p| {
                    p.ordinal().or_else(|| p.small_number())?;
                    require(!p.number_goes_on())
                });
                require(
                    is_date
                        || matches!(self.peek(), Word::Month(_) | Word::Q | Word::HalfYear(_))
                        || self.sees_named_day(),
                )?;
                fill!(self.which, which);
            }
        }
        Some(())
    }

    /// The period that lies `count` of its kind from the present one.
    pub(super) fn period(&mut self, count: i64, unit: Unit) -> Option<()> {
        require(unit != Unit::Fortnight)?;
        if unit == Unit::Day && self.parts.relative_day.is_none() && count != 0 {
            self.parts.relative_day = Some(count);
        } else if unit == Unit::Day && count == 0 {
            // "This day last year" adds nothing to "last year", but asks for no whole period.
            self.parts.relative_day.get_or_insert(0);
        } else if let Some(lead) =
            self.parts.lead.as_mut().filter(|it| unit == Unit::Year && is_present_period(it))
        {
            // "The same month last year".
            lead.months = count * 12;
        } else {
            fill!(self.lead, Amount::of(count, unit));
            self.parts.lead_is_period = unit >= Unit::Week;
            self.parts.lead_is_clock_unit = count == 0 && matches!(unit, Unit::Minute | Unit::Hour);
        }
        Some(())
    }

    /// A unit with no number: "the day after", "the month", "week 27", "Q3" or "year end".
    pub(super) fn unit_phrase(&mut self) -> Option<()> {
        // "Days before Christmas" does not say how many.
        let is_plural =
            matches!(self.peek(), Word::Unit(_)) && self.spelling(0).ends_with(['s', 'S']);
        let is_numbered = matches!(self.peek_at(1), Word::Digits(..));
        require(!is_plural || is_numbered || matches!(self.peek_at(1), Word::Edge(_)))?;
        let is_abbreviated = self.spelling(0).eq_ignore_ascii_case("cy");
        let previous = self.previous();
        let unit = if self.eat(Word::Q) { Unit::Quarter } else { self.unit()? };
        if let Some(sign) = self.attempt(Self::but_one) {
            return self.period(sign * 2, unit);
        }
        if matches!(self.peek(), Word::After | Word::Before | Word::From | Word::Way(-1)) {
            return self.directed_period(Amount::of(1, unit), previous == Word::The);
        }
        if unit == Unit::Week && self.attempt(Self::week_commencing).is_some() {
            return Some(());
        }
        if unit == Unit::Week {
            self.eat_one_of(&["number", "no", "#"]);
        }
        match (unit, self.peek()) {
            (Unit::Week, Word::Of) => {
                let weekday = self.parts.weekday.take().map(|(weekday, _)| weekday);
                if weekday.is_none() {
                    self.parts.reach = self.parts.steps.is_empty().then_some(Reach::Week);
                }
                self.step(Step::WithinWeek(weekday.unwrap_or(Weekday::Monday)));
            }
            (Unit::Week, Word::Digits(_, 1 | 2) | Word::Cardinal(_)) => {
                fill!(self.yearly, Yearly::Week(self.small_number()?));
            }
            (Unit::Quarter, Word::Digits(_, 1) | Word::Cardinal(_)) => {
                fill!(self.yearly, Yearly::Quarter(self.small_number()?));
                self.year_after_date(Some(b'-'));
            }
            (Unit::Year, Word::Digits(_, 4) | Word::Cardinal(_)) => self.lone_year()?,
            (Unit::Year, Word::Digits(_, 2)) if is_abbreviated => {
                fill!(self.year, Year::TwoDigits(self.digits(2..=2)?));
            }
            (Unit::Year, Word::Of) if matches!(self.peek_at(1), Word::Digits(_, 4)) => {}
            (Unit::Month, Word::Of) if matches!(self.peek_at(1), Word::Month(_)) => {}
            (_, Word::Edge(edge)) if unit >= Unit::Week && self.peek_at(1) != Word::Of => {
                self.at += 1;
                self.period(0, unit)?;
                fill!(self.edge, edge);
            }
            _ => {
                let is_scope = self.parts.has_day() && unit >= Unit::Week;
                require(
                    is_scope
                        && matches!(
                            previous,
                            Word::The | Word::Of | Word::Edge(_) | Word::Early | Word::Late
                        ),
                )?;
                self.period(0, unit)?;
            }
        }
        Some(())
    }

    /// The rest of "week commencing" or "w/c", before the day that it commences on.
    fn week_commencing(&mut self) -> Option<()> {
        self.eat_one_of(&["commencing", "beginning", "starting", "/ c"])?;
        require(!self.parts.has_day() && !matches!(self.peek(), Word::End | Word::Of))?;
        self.parts.reach = Some(Reach::Week);
        Some(())
    }

    /// "The end of", "mid" or "EOM".
    pub(super) fn period_edge(&mut self) -> Option<()> {
        let is_mid = self.spelling(0).eq_ignore_ascii_case("mid");
        match self.take() {
            Word::EndOf(unit) => {
                self.period(0, unit)?;
                fill!(self.edge, Edge::End);
            }
            Word::Edge(edge) => {
                self.dangling = true;
                fill!(self.edge, edge);
                if is_mid {
                    self.eat(Word::Mark(b'-'));
                    fill!(self.portion, Portion::Third(edge));
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// "The night before last" or "the morning after", which count days.
    pub(super) fn part_of_another_day(&mut self) -> Option<()> {
        let Word::Part(part) = self.take() else { return None };
        if let Some(sign) = self.attempt(Self::but_one) {
            require(part == DayPart::Night)?;
            fill!(self.relative_day, sign * 2);
        } else {
            let sign = self.before_or_after_a_day()?;
            self.step(Step::By(Amount::of(sign, Unit::Day)));
        }
        fill!(self.day_part, (part, 0));
        Some(())
    }
}

/// Whether `lead` is "this week", "this month" or "this quarter".
fn is_present_period(lead: &Amount) -> bool {
    (Unit::Week..Unit::Year).contains(&lead.finest) && lead.months == 0 && lead.days == 0
}
