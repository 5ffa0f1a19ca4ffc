//! Numbers, in digits and in words.

use super::super::cursor::billionths;
use super::super::parts::{Unit, WHOLE, Year};
use super::{Parser, Word, require};

impl Parser<'_> {
    /// Digits, if there are as many as `lengths` allows.
    pub(super) fn digits(&mut self, lengths: std::ops::RangeInclusive<u8>) -> Option<i64> {
        let Word::Digits(value, length) = self.peek() else { return None };
        require(lengths.contains(&length))?;
        self.at += 1;
        Some(value)
    }

    /// "Seven" or "forty two".
    pub(super) fn words_below_100(&mut self) -> Option<i64> {
        let Word::Cardinal(value) = self.peek() else { return None };
        self.at += 1;
        match self.peek() {
            Word::Cardinal(ones @ 1..=9) if value >= 20 => {
                self.at += 1;
                Some(value + ones)
            }
            _ => Some(value),
        }
    }

    /// One or two digits, or such a number in words.
    pub(super) fn small_number(&mut self) -> Option<i64> {
        self.digits(1..=2).or_else(|| self.words_below_100())
    }

    /// "Oh five" or "forty two": how minutes and the end of a year are said.
    pub(super) fn spoken_pair(&mut self) -> Option<i64> {
        self.attempt(|p| {
            let padded = p.eat(Word::Oh) || p.eat(Word::Cardinal(0));
            p.words_below_100().filter(|value| padded == (*value < 10))
        })
    }

    /// A whole number in words, such as "two thousand and five" or "a hundred".
    fn words(&mut self) -> Option<i64> {
        let is_scale = matches!(self.peek_at(1), Word::Hundred | Word::Thousand);
        let mut group = if is_scale && self.eat(Word::A) { 1 } else { self.words_below_100()? };
        let mut total = 0;
        for (word, scale) in [(Word::Hundred, 100), (Word::Thousand, 1000), (Word::Hundred, 100)] {
            if !self.eat(word) {
                continue;
            }
            group *= scale;
            if word == Word::Thousand {
                total = std::mem::take(&mut group);
            }
            let rest = self.attempt(|p| {
                p.eat(Word::And);
                p.words_below_100()
            });
            group += rest.unwrap_or(0);
        }
        Some(total + group)
    }

    /// "3rd", "second" or "twenty first".
    pub(super) fn ordinal(&mut self) -> Option<i64> {
        self.attempt(|p| {
            let tens = match p.peek() {
                Word::Cardinal(tens @ 20..) => tens,
                _ => 0,
            };
            p.at += usize::from(tens > 0);
            match p.take() {
                Word::Ordinal(ones) if tens == 0 || ones < 10 => Some(tens + ones),
                Word::Second => Some(tens + 2),
                _ => None,
            }
        })
    }

    /// How many of a unit, in millionths: "3", "1.5", "a", "half a", "two and a half".
    pub(super) fn count(&mut self) -> Option<i128> {
        if let Some(fraction) = self.attempt(Self::fraction_of_one) {
            return Some(fraction);
        }
        let mut count = match self.peek() {
            Word::Digits(..) => self.decimal()?,
            Word::Couple => WHOLE,
            _ => match self.words() {
                Some(whole) => i128::from(whole) * WHOLE,
                None => {
                    self.expect(Word::A)?;
                    WHOLE
                }
            },
        };
        if self.eat(Word::Dozen) {
            count *= 12;
        } else if count == WHOLE && self.eat(Word::Couple) {
            self.eat(Word::Of);
            count *= 2;
        }
        Some(count + self.attempt(Self::and_a_fraction).unwrap_or(0))
    }

    /// "Half an", "a quarter of an" or "three quarters of an".
    fn fraction_of_one(&mut self) -> Option<i128> {
        let parts = self.words_below_100().unwrap_or(1);
        self.eat(Word::A);
        let size = match self.take() {
            Word::Halved => WHOLE / 2,
            Word::Unit(Unit::Quarter) => WHOLE / 4,
            _ => return None,
        };
        self.eat(Word::Of);
        self.eat(Word::A);
        require(matches!(self.peek(), Word::Unit(_)))?;
        Some(i128::from(parts) * size)
    }

    /// "And a half" or "and a quarter".
    pub(super) fn and_a_fraction(&mut self) -> Option<i128> {
        self.expect(Word::And)?;
        self.eat(Word::A);
        match self.take() {
            Word::Halved => Some(WHOLE / 2),
            Word::Unit(Unit::Quarter) => Some(WHOLE / 4),
            _ => None,
        }
    }

    /// "3", "1,000", "1.5", "1/2" or "1 1/2".
    fn decimal(&mut self) -> Option<i128> {
        if let Some(fraction) = self.attempt(Self::vulgar_fraction) {
            self.eat(Word::A);
            return Some(fraction);
        }
        let mut whole = self.digits(1..=u8::MAX)?;
        while let Some(group) = self.glued_digits(b',', 3..=3) {
            whole = whole.saturating_mul(1000).saturating_add(group);
        }
        let fraction = match self.decimals(b".") {
            Some(billionths) => i128::from(billionths / 1000),
            None => self.attempt(Self::vulgar_fraction).unwrap_or(0),
        };
        Some(i128::from(whole) * WHOLE + fraction)
    }

    fn vulgar_fraction(&mut self) -> Option<i128> {
        let above = self.digits(1..=1)?;
        let below = self.glued_digits(b'/', 1..=1)?;
        require(above < below && matches!(below, 2 | 4))?;
        Some(i128::from(above) * WHOLE / i128::from(below))
    }

    /// A mark and digits, with no space on either side of the mark.
    pub(super) fn glued_digits(
        &mut self,
        mark: u8,
        lengths: std::ops::RangeInclusive<u8>,
    ) -> Option<i64> {
        require(self.peek() == Word::Mark(mark) && self.is_glued(0) && self.is_glued(1))?;
        self.attempt(|p| {
            p.at += 1;
            p.digits(lengths)
        })
    }

    /// One of the decimal `marks` and its digits, as billionths.
    pub(super) fn decimals(&mut self, marks: &[u8]) -> Option<i64> {
        let digits = self.spelling(1);
        marks.iter().find_map(|mark| self.glued_digits(*mark, 1..=u8::MAX))?;
        Some(billionths(digits))
    }

    /// A year that can be nothing else: "2025", "'25", "two thousand five", "nineteen eighty".
    pub(super) fn year(&mut self) -> Option<Year> {
        self.attempt(|p| {
            let year = if p.eat(Word::Mark(b'\'')) {
                Year::TwoDigits(p.digits(2..=2)?)
            } else {
                let year = p.digits(4..=4).or_else(|| p.year_in_words());
                Year::Full(year.filter(|year| *year >= 1000)?)
            };
            require(!p.number_goes_on())?;
            Some(year)
        })
    }

    fn year_in_words(&mut self) -> Option<i64> {
        self.attempt(|p| p.words().filter(|year| *year >= 1000)).or_else(|| {
            let century = self.words_below_100().filter(|century| (17..=21).contains(century))?;
            Some(century * 100 + self.spoken_pair()?)
        })
    }

    /// Whether the number just read is the start of a time or of a length of time.
    pub(super) fn number_goes_on(&mut self) -> bool {
        match self.peek() {
            Word::Half(_) | Word::OClock | Word::Second | Word::Business | Word::Past => true,
            // "2025 week 3" and "2025-W03" go on with a period.
            Word::Unit(unit) => unit != Unit::Week || !matches!(self.peek_at(1), Word::Digits(..)),
            Word::A => self.is_glued(0),
            // Apache writes "10/Oct/2000:13:55:36".
            Word::Mark(b':') => !matches!(self.previous(), Word::Digits(_, 4)),
            Word::Mark(b'.') => self.sees(|p| {
                p.glued_digits(b'.', 2..=2)?;
                require(!matches!(p.peek(), Word::Mark(b'.')))
            }),
            _ => false,
        }
    }
}
