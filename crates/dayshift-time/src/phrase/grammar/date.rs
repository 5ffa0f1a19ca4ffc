//! Dates by their numbers and names.

use super::super::named_day::NAMED_DAYS;
use super::super::parts::{DayPart, Unit, Year, Yearly};
use super::super::token::is_apostrophe;
use super::{Parser, Word, fill, require};

/// A number in a numeric date: its value and its count of digits.
type Field = (i64, u8);

fn year_of((value, length): Field) -> Option<Year> {
    match length {
        2 => Some(Year::TwoDigits(value)),
        4 => Some(Year::Full(value)),
        _ => None,
    }
}

impl Parser<'_> {
    /// A day, a month's name and a full year, in any order, with the same mark between them.
    pub(super) fn date_with_month_name(&mut self) -> Option<()> {
        let mark = self.peek_at(1);
        require(matches!(mark, Word::Mark(b'-' | b'/' | b'.' | b'\\')))?;
        let mut day = None;
        let mut month = None;
        let mut year = None;
        for _ in 0..3 {
            self.eat(mark);
            match self.take() {
                Word::Digits(value, 1 | 2) | Word::Ordinal(value) => day = Some(value),
                Word::Month(value) => month = Some(value),
                Word::Digits(value, 4) => year = Some(value),
                _ => return None,
            }
        }
        self.full_date(Year::Full(year?), month?, day?)
    }

    fn full_date(&mut self, year: Year, month: i64, day: i64) -> Option<()> {
        fill!(self.year, year);
        fill!(self.yearly, Yearly::Month(month));
        fill!(self.day, day);
        Some(())
    }

    /// "3/4", "3/4/26", "25.12.", "2026-3-4", "3/2026", "2026 03 04" or "20260304".
    pub(super) fn numeric_date(&mut self) -> Option<()> {
        if let Word::Digits(all, 8) = self.peek() {
            self.at += 1;
            require(!self.sees(Self::unit))?;
            return self.full_date(Year::Full(all / 10_000), all / 100 % 100, all % 100);
        }
        let first = self.field()?;
        let mark = match self.peek() {
            Word::Mark(mark @ (b'/' | b'-' | b'.' | b'\\')) => mark,
            // Cameras write "2026:03:04" and "2026_03_04".
            Word::Mark(mark @ (b':' | b'_')) if first.1 == 4 => mark,
            Word::Digits(..) => b' ',
            _ => return None,
        };
        self.eat(Word::Mark(mark));
        if let (4, Word::Month(month)) = (first.1, self.peek()) {
            self.at += 1;
            fill!(self.year, Year::Full(first.0));
            fill!(self.yearly, Yearly::Month(month));
            return Some(());
        }
        let second = self.field()?;
        let third = self.attempt(|p| {
            require(mark == b' ' || p.eat(Word::Mark(mark)))?;
            p.eat(Word::Mark(b'\''));
            p.field()
        });
        let has_full_year = first.1 == 4 || third.is_some_and(|third| third.1 == 4);
        let is_loose = matches!(mark, b' ' | b':' | b'_');
        require(!is_loose || (has_full_year && third.is_some() && self.parts.yearly.is_none()))?;
        // "8.30.15 pm" is a time, and so is "12.30.15" after a date.
        require(has_full_year || !self.number_goes_on())?;
        require(mark != b'.' || (self.parts.yearly.is_none() && self.parts.pair.is_none()))?;
        require(mark != b' ' || !self.number_goes_on())?;
        match third {
            Some(third) => self.three_fields([first, second, third]),
            None => self.two_fields(first, second, mark),
        }
    }

    fn field(&mut self) -> Option<Field> {
        match self.take() {
            Word::Digits(value, length @ (1 | 2 | 4)) => Some((value, length)),
            _ => None,
        }
    }

    fn three_fields(&mut self, [first, second, third]: [Field; 3]) -> Option<()> {
        require(second.1 <= 2)?;
        if first.1 == 4 || (first.0 > 31 && third.1 <= 2) {
            require(third.1 <= 2)?;
            return self.full_date(year_of(first)?, second.0, third.0);
        }
        fill!(self.year, year_of(third)?);
        fill!(self.pair, (first.0, second.0));
        Some(())
    }

    fn two_fields(&mut self, first: Field, second: Field, mark: u8) -> Option<()> {
        let (year, month) = match (first.1, second.1) {
            (4, 4) => return None,
            (4, _) => (first, second),
            (_, 4) => (second, first),
            _ if mark == b'/' && second.0 > 40 => (second, first),
            _ => {
                // "8.30" is a time, and "25.12" and "8.3." are dates.
                let could_be_time = first.0 < 24 && second.1 == 2;
                require(mark != b'.' || self.eat(Word::Mark(b'.')) || !could_be_time)?;
                // "Tomorrow 9-11" is a range of hours.
                let has_day = self.parts.relative_day.is_some() || self.parts.weekday.is_some();
                require(mark != b'-' || !(has_day || self.sees(Self::day_or_part)))?;
                fill!(self.pair, (first.0, second.0));
                return Some(());
            }
        };
        fill!(self.year, year_of(year)?);
        fill!(self.yearly, Yearly::Month(month.0));
        Some(())
    }

    /// "5", "5th" or "twenty first", unless that starts a time.
    fn day_of_month(&mut self) -> Option<i64> {
        if let Some(day) = self.ordinal() {
            // "March, first Monday" counts weekdays.
            return (!matches!(self.peek(), Word::Unit(_) | Word::Business)).then_some(day);
        }
        let day = self.small_number()?;
        require(!self.number_goes_on() && !matches!(self.peek(), Word::Thousand | Word::Hundred))?;
        Some(day)
    }

    /// "5 March", "5 of March", "5. March 2026" or "05-Mar-26".
    pub(super) fn day_and_month(&mut self) -> Option<()> {
        let day = self.small_number()?;
        let mark = self.separator();
        self.eat(Word::Of);
        self.month_after_day(day, mark)
    }

    pub(super) fn month_after_day(&mut self, day: i64, mark: Option<u8>) -> Option<()> {
        let Word::Month(month) = self.take() else { return None };
        fill!(self.day, day);
        fill!(self.yearly, Yearly::Month(month));
        self.year_after_date(mark);
        Some(())
    }

    /// "March", "March 5", "March the fifth, 2026", "March 2026" or "Mar-05-26".
    pub(super) fn month_and_day(&mut self) -> Option<()> {
        let Word::Month(month) = self.take() else { return None };
        fill!(self.yearly, Yearly::Month(month));
        // In "May twenty twenty" the words are a year, unless another year follows the first.
        let has_both = self.sees(|p| p.small_number().and(p.year()));
        let mut mark = None;
        let day = self.attempt(|p| {
            mark = p.separator();
            p.eat(Word::The);
            require(p.parts.day.is_none() && (has_both || !p.sees(Self::year)))?;
            p.day_of_month().filter(|day| *day < 40)
        });
        if let Some(day) = day {
            self.parts.day = Some(day);
        }
        self.year_after_date(mark);
        Some(())
    }

    fn separator(&mut self) -> Option<u8> {
        let Word::Mark(mark @ (b'-' | b'/' | b'.' | b',')) = self.peek() else { return None };
        self.at += 1;
        Some(mark)
    }

    /// The year after a date whose other parts `mark` divides. Here two digits can be one.
    pub(super) fn year_after_date(&mut self, mark: Option<u8>) {
        let year = self.attempt(|p| {
            let own_mark = p.separator();
            p.eat(Word::Of);
            p.year().or_else(|| {
                // "March 3-15" is a range.
                require(own_mark != Some(b'-') || mark == own_mark)?;
                let year = p.digits(2..=2)?;
                let is_hour =
                    year <= 12 && own_mark != mark.or(Some(b'/')) && p.sees(Self::day_or_part);
                let is_time =
                    p.sees(|p| p.digits(2..=2).and(require(matches!(p.peek(), Word::Half(_)))));
                // "5 March 10-11am" is a range too.
                let is_hour =
                    is_hour || (year <= 12 && own_mark != Some(b'-') && p.sees_dash_and_number());
                require(!p.number_goes_on() && !is_hour && !is_time && p.peek() != Word::To)?;
                Some(Year::TwoDigits(year))
            })
        });
        if let Some(year) = year {
            fill!(self.year, year);
        }
    }

    fn sees_dash_and_number(&self) -> bool {
        self.peek() == Word::Mark(b'-') && matches!(self.peek_at(1), Word::Digits(_, 1 | 2))
    }

    pub(super) fn lone_year(&mut self) -> Option<()> {
        fill!(self.year, self.year()?);
        Some(())
    }

    /// A number that only the rest of the phrase explains: a year, a day or an hour.
    pub(super) fn bare_number(&mut self) -> Option<()> {
        let is_military = self.sees_military_time();
        let parts = &self.parts;
        let after_day = parts.relative_day.is_some() || parts.day_part.is_some();
        let after_step =
            !parts.steps.is_empty() && matches!(self.previous(), Word::Before | Word::After);
        let has_full_date = parts.year.is_some() && (parts.day.is_some() || parts.pair.is_some());
        let after_weekday = parts.weekday.is_some_and(|(_, which)| which.is_some());
        let is_packed = matches!(self.peek(), Word::Digits(_, 3 | 4));
        let is_hour =
            after_day || (is_packed && has_full_date) || after_step || after_weekday || is_military;
        if parts.clock.is_none() && is_hour && !(after_step && is_packed) {
            return self.unmarked_clock();
        }
        if self.attempt(Self::lone_year).is_some() {
            return Some(());
        }
        let announced = matches!(self.previous(), Word::The | Word::On | Word::Weekday(_));
        self.parts.day_could_be_hour = matches!(self.previous(), Word::Weekday(_));
        let day = self.day_of_month()?;
        require(announced || self.peek() == Word::Of)?;
        // "Friday 10-11am" is a range of hours.
        require(!self.sees_dash_and_number() || (day > 12 && !self.is_glued(0)))?;
        fill!(self.day, day);
        Some(())
    }

    /// Whether four digits are a time and no year, as in "1500 UTC" and "Friday 1500".
    fn sees_military_time(&mut self) -> bool {
        let Word::Digits(value @ ..=2400, 4) = self.peek() else { return false };
        let is_year = (1900..2100).contains(&value) && value % 100 % 15 != 0;
        if is_year || value % 100 >= 60 || self.parts.has_date() {
            return false;
        }
        self.at += 1;
        let is_placed = match self.peek() {
            Word::Utc => true,
            Word::Unknown => self.sees(Self::zone_name),
            Word::End => self.parts.weekday.is_some(),
            _ => false,
        };
        self.at -= 1;
        is_placed
    }

    /// "Today", "tomorrow" or "tonight".
    pub(super) fn relative_day(&mut self) -> Option<()> {
        if let Word::Day(days) = self.take() {
            fill!(self.relative_day, days);
            self.eat_text("date");
            self.british_weeks();
        } else {
            self.today_if_no_day(0);
            fill!(self.day_part, (DayPart::Night, 0));
        }
        Some(())
    }

    /// Sets the day that "tonight" or "last night" implies, which may have been said already.
    pub(super) fn today_if_no_day(&mut self, days: i64) {
        self.clash |= self.parts.relative_day.replace(days).is_some_and(|said| said != days);
    }

    /// "Christmas", "New Year's Day", "St Patrick's" or "Thanksgiving eve".
    pub(super) fn named_day(&mut self) -> Option<()> {
        let is_month = matches!(self.peek(), Word::Month(_));
        require(!is_month || matches!(self.peek_at(1), Word::Unknown | Word::Unit(Unit::Day)))?;
        let _ = self.eat_text("st") || self.eat_text("saint");
        let initial = self.spelling(0).bytes().next()?.to_ascii_lowercase();
        let (length, day) = NAMED_DAYS
            .iter()
            .flat_map(|day| day.names.iter().map(move |name| (name, day)))
            .filter(|(name, _)| name.as_bytes()[0] == initial)
            .filter_map(|(name, day)| Some((self.length_of(name)?, day)))
            .max_by_key(|(length, _)| *length)?;
        self.at += length;
        // "Christmas Island" is a place.
        require(!self.spelling(0).eq_ignore_ascii_case("island"))?;
        self.eat(Word::Unit(Unit::Day));
        let eve = self.eat_text("eve");
        fill!(self.yearly, Yearly::Named(day, -i64::from(eve)));
        Some(())
    }

    /// How many tokens spell `name` here, with or without a possessive ending.
    fn length_of(&self, name: &str) -> Option<usize> {
        let mut length = 0;
        for word in name.split(' ') {
            let letters = self.spelling(length).chars().filter(|letter| !is_apostrophe(*letter));
            let mut letters = letters.map(|letter| letter.to_ascii_lowercase());
            require(word.chars().all(|letter| letters.next() == Some(letter)))?;
            require(matches!((letters.next(), letters.next()), (None | Some('s'), None)))?;
            length += 1;
        }
        Some(length)
    }
}
