//! Times of day.

use super::super::parts::{Clock, DayPart, Edge, Face, Half, Style, Unit, Which};
use super::{Parser, Word, fill, require};

const NOON: Face =
    Face { hour: 12, minute: 0, second: None, nanos: 0, half: None, past: 0, style: Style::Exact };
const MIDNIGHT: Face = Face { hour: 24, style: Style::Midnight, ..NOON };

impl Parser<'_> {
    /// A time that shows itself to be one, by its form or by the words around it.
    pub(super) fn marked_clock(&mut self) -> Option<()> {
        let after_t = self.previous() == Word::T;
        let announced = after_t || matches!(self.previous(), Word::At | Word::Around);
        let (mut face, marked) = self.face()?;
        let is_placed = announced || self.peek() == Word::On || self.sees(Self::day_or_part);
        require(marked || (is_placed && self.hour_ends()))?;
        if after_t {
            face.style = Style::Exact;
        } else if announced && matches!(face.style, Style::Digital | Style::Dotted) {
            face.style = Style::Spoken;
        }
        fill!(self.clock, Clock::Face(face));
        Some(())
    }

    /// A time that only its place in the phrase shows to be one, as in "tomorrow 5".
    pub(super) fn unmarked_clock(&mut self) -> Option<()> {
        let (face, _) = self.face()?;
        require(self.hour_ends())?;
        fill!(self.clock, Clock::Face(face));
        Some(())
    }

    /// Whether the number just read is no day of a month and no count.
    fn hour_ends(&mut self) -> bool {
        let is_date = self.sees(|p| {
            p.eat(Word::Of);
            require(matches!(p.take(), Word::Month(_)))?;
            require(p.ordinal().or_else(|| p.small_number()).is_none())
        });
        let goes_on = matches!(self.peek(), Word::Second | Word::Ordinal(_) | Word::Hundred);
        let is_count = self.sees(|p| {
            p.attempt(Self::and_a_fraction);
            p.unit()
        });
        !(is_date || goes_on || is_count)
    }

    /// "In the morning", "tonight" or "tomorrow", before which a number is an hour.
    pub(super) fn day_or_part(&mut self) -> Option<()> {
        use Word::{At, Day, Early, In, Late, Part, The, Tonight};
        while matches!(self.peek(), In | At | The | Early | Late | Word::Which(_)) {
            self.at += 1;
        }
        require(matches!(self.take(), Part(_) | Tonight | Day(_) | Word::Aside))
    }

    /// Hours and what follows them, and whether that can only be a time.
    fn face(&mut self) -> Option<(Face, bool)> {
        let (mut face, mut marked) = match self.peek() {
            Word::Digits(_, 1 | 2) => self.face_in_digits()?,
            Word::Digits(..) => self.packed_face()?,
            _ => self.face_in_words()?,
        };
        marked |= self.eat(Word::OClock);
        face.half = match self.peek() {
            Word::Half(half) => Some(half),
            Word::A if self.spelling(0).len() == 1 => {
                (self.is_glued(0) || self.peek_at(1) == Word::End).then_some(Half::Am)
            }
            Word::Noon if face.hour == 12 => Some(Half::Pm),
            Word::Midnight if face.hour == 12 => {
                face.hour = MIDNIGHT.hour;
                face.style = MIDNIGHT.style;
                self.at += 1;
                return Some((face, true));
            }
            _ => None,
        };
        self.at += usize::from(face.half.is_some());
        Some((face, marked || face.half.is_some()))
    }

    /// "9", "9:30", "9:30:15.5", "9.30", "9h30" or "9 30".
    fn face_in_digits(&mut self) -> Option<(Face, bool)> {
        let mut padded = self.spelling(0).starts_with('0');
        let mut face = Face { hour: self.digits(1..=2)?, ..Face::default() };
        let mut marked = true;
        if let Some(minute) = self.attempt(|p| p.expect(Word::Mark(b':')).and(p.digits(1..=2))) {
            face.minute = minute;
            face.style = Style::Digital;
            face.second = self.glued_digits(b':', 1..=2);
            self.hours_suffix();
        } else if let Some(minute) = self.glued_digits(b'.', 2..=2) {
            face.minute = minute;
            face.style = Style::Dotted;
            face.second = self.glued_digits(b'.', 2..=2);
            // "15.30 hrs" is a time, and "1.25 hrs" and "12.25 hours" are lengths.
            let is_short = self.spelling(0).len() < "hour".len();
            let is_time =
                (padded || (face.hour >= 10 && is_short)) && minute < 60 && self.hours_suffix();
            require(is_time || !self.sees(Self::unit))?;
            padded |= is_time;
        } else if let Some(minute) = self.attempt(Self::minutes_after_h) {
            face.minute = minute;
            face.style = Style::Digital;
        } else {
            let minute = self.attempt(|p| {
                let minute = p.digits(2..=2).or_else(|| p.spoken_pair())?;
                require(!matches!(p.peek(), Word::Month(_) | Word::Mark(b'/' | b':') | Word::Of))?;
                Some(minute)
            });
            face.minute = minute.unwrap_or(0);
            marked = false;
        }
        if face.second.is_some() {
            face.nanos = self.decimals(b".,").unwrap_or(0);
        }
        if padded || face.second.is_some() {
            face.style = Style::Exact;
        }
        Some((face, marked))
    }

    /// The "h30" of "15h30", or the "h" of "at 15h".
    fn minutes_after_h(&mut self) -> Option<i64> {
        let announced = self.at >= 2 && self.tokens[self.at - 2].word == Word::At;
        require(self.eat_text("h"))?;
        let minute = if self.is_glued(0) { self.digits(2..=2) } else { None };
        require(!self.sees(Self::unit) && !self.sees(Self::direction))?;
        minute.or(announced.then_some(0))
    }

    /// The "hrs" of "14:00 hrs".
    fn hours_suffix(&mut self) -> bool {
        let suffix = self.attempt(|p| {
            p.expect(Word::Unit(Unit::Hour))?;
            require(!p.sees(Self::direction))
        });
        suffix.is_some()
    }

    /// "930 am", "0930", "1500 hours" or the "093015" after a "T".
    fn packed_face(&mut self) -> Option<(Face, bool)> {
        let padded = self.spelling(0).starts_with('0');
        let previous = self.previous();
        if previous == Word::T
            && let Some(all) = self.digits(6..=6)
        {
            let hour = all / 10_000;
            let minute = all / 100 % 100;
            let second = Some(all % 100);
            return Some((Face { hour, minute, second, ..NOON }, true));
        }
        let has_four = self.spelling(0).len() == 4;
        let all = self.digits(3..=4).filter(|all| all % 100 < 60 && *all <= 2400)?;
        let is_zulu = self.peek() == Word::Utc && self.is_glued(0);
        let marked = has_four && (self.hours_suffix() || padded || is_zulu);
        // "By 2030" is a year.
        let could_be_year = previous == Word::Around && (1900..2100).contains(&all);
        require(marked || !could_be_year)?;
        let style = if padded || marked { Style::Exact } else { Style::Spoken };
        Some((Face { hour: all / 100, minute: all % 100, style, ..NOON }, marked))
    }

    /// "Five", "five thirty", "nine oh five" or "oh nine hundred hours".
    fn face_in_words(&mut self) -> Option<(Face, bool)> {
        let padded = self.eat(Word::Oh) || self.eat(Word::Cardinal(0));
        let hour = self.words_below_100().filter(|hour| *hour <= 24)?;
        if (padded || hour > 9) && self.eat(Word::Hundred) {
            return Some((Face { hour, ..NOON }, self.hours_suffix() || padded));
        }
        let minute = self.attempt(|p| {
            let minute = p.spoken_pair().filter(|minute| *minute < 60)?;
            require(!matches!(p.peek(), Word::Ordinal(_) | Word::Second))?;
            Some(minute)
        });
        let style = if padded { Style::Exact } else { Style::Spoken };
        let face = Face { hour, minute: minute.unwrap_or(0), style, ..NOON };
        // "Twenty twenty" is a year.
        Some((face, minute.is_some() && hour <= 12 && !self.sees(Self::unit)))
    }

    /// "Ten past three", "a quarter to noon", "20 minutes past 8" or "half nine".
    pub(super) fn minutes_and_hour(&mut self) -> Option<()> {
        let is_announced = matches!(self.previous(), Word::At | Word::Around);
        self.eat(Word::A);
        let first = self.peek();
        let minutes = if self.eat(Word::Halved) {
            30
        } else if self.eat(Word::Unit(Unit::Quarter)) {
            15
        } else {
            self.small_number().filter(|minutes| (1..60).contains(minutes))?
        };
        let named = self.eat(Word::Unit(Unit::Minute));
        let is_round = matches!(first, Word::Unit(_)) || matches!(minutes, 5 | 10 | 20 | 25);
        let is_to = self.peek() == Word::To;
        let sign = match self.peek() {
            Word::Past => 1,
            Word::After if named || is_round => 1,
            Word::To | Word::Before if named || is_round => -1,
            Word::Of if matches!(first, Word::Unit(_)) => -1,
            _ if first == Word::Halved => 0,
            _ => return None,
        };
        self.at += usize::from(sign != 0);
        let mut face = if self.eat(Word::Noon) {
            NOON
        } else if self.eat(Word::Midnight) {
            MIDNIGHT
        } else {
            self.face().map(|(face, _)| face).filter(|face| face.minute == 0)?
        };
        // "10 to 11" and "10 to 2pm" are more likely ranges, unlike "at 10 to 2".
        let could_be_hour = minutes < face.hour || (minutes <= 12 && is_to && !is_announced);
        let is_range = sign < 0 && !named && matches!(first, Word::Digits(..)) && could_be_hour;
        require(!is_range && (face.half.is_some() || self.hour_ends()))?;
        face.past = if sign < 0 { -minutes } else { minutes };
        fill!(self.clock, Clock::Face(face));
        Some(())
    }

    /// "Now", "noon", "midnight" or "COB".
    pub(super) fn named_time(&mut self) -> Option<()> {
        let clock = match self.take() {
            Word::Noon => Clock::Face(NOON),
            Word::Midnight => Clock::Face(MIDNIGHT),
            Word::Office(edge) => Clock::Office(edge),
            _ => Clock::Now,
        };
        fill!(self.clock, clock);
        Some(())
    }

    /// "This time", "the same time", "the present moment" or "at present".
    pub(super) fn same_time(&mut self) -> Option<()> {
        let is_noun =
            self.spelling(0).eq_ignore_ascii_case("present") && self.peek_at(1) == Word::End;
        require(matches!(self.take(), Word::Same | Word::Which(Which::This)))?;
        self.eat_text("very");
        let is_noun = is_noun || (self.peek_at(1) == Word::End && self.eat(Word::Second));
        require(
            is_noun || self.eat_one_of(&["time", "date and time", "moment", "instant"]).is_some(),
        )?;
        fill!(self.clock, Clock::Now);
        Some(())
    }

    /// Set phrases for now.
    pub(super) fn idiom(&mut self) -> Option<()> {
        self.eat_one_of(&["right away", "straight away", "as soon as possible"])?;
        fill!(self.clock, Clock::Now);
        Some(())
    }

    /// "First thing" is opening time, and "the moment" is now.
    pub(super) fn first_thing(&mut self) -> Option<()> {
        let clock = match self.previous() {
            Word::The if self.eat_text("moment") => Clock::Now,
            Word::Ordinal(1) if self.eat_text("thing") => Clock::Office(Edge::Start),
            _ => return None,
        };
        fill!(self.clock, clock);
        Some(())
    }

    /// "Morning", "late evening", "early tomorrow morning" or the "pm" of "Friday pm".
    pub(super) fn day_part(&mut self) -> Option<()> {
        let lean = i64::from(self.eat(Word::Late)) * 2 - i64::from(self.eat(Word::Early)) * 2;
        if lean != 0 && self.eat(Word::In) {
            self.eat(Word::The);
        }
        let part = match self.peek() {
            Word::Part(part) => part,
            Word::Half(half) if lean == 0 && !matches!(self.previous(), Word::Digits(..)) => {
                require(self.at > 0)?;
                if half == Half::Am { DayPart::Morning } else { DayPart::Afternoon }
            }
            _ => {
                // The day comes between the two words: read it, and then move the part.
                require(lean != 0 && self.parts.day_part.is_none())?;
                let is_part = |word| matches!(word, Word::Part(_) | Word::Tonight);
                let ahead = (0..3).find(|ahead| is_part(self.peek_at(*ahead)))?;
                let last = self.at + ahead;
                while self.at <= last {
                    self.component()?;
                }
                self.parts.day_part = self.parts.day_part.map(|(part, _)| (part, lean));
                return Some(());
            }
        };
        self.at += 1;
        self.eat(Word::Time);
        fill!(self.day_part, (part, lean));
        Some(())
    }

    /// "EOD", "the end of the day", "close of business", "closing time" or "mid morning".
    pub(super) fn day_edge(&mut self) -> Option<()> {
        let edge = match self.take() {
            Word::Edge(edge) => edge,
            Word::EndOf(Unit::Day) => {
                fill!(self.clock, Clock::Day(Edge::End));
                return Some(());
            }
            _ => return None,
        };
        self.eat(Word::Of);
        self.eat(Word::The);
        let clock = match (edge, self.take()) {
            (Edge::Middle, Word::Part(DayPart::Night)) => Clock::Face(MIDNIGHT),
            (Edge::Middle, Word::Part(part)) => {
                fill!(self.day_part, (part, i64::from(part == DayPart::Morning)));
                return Some(());
            }
            (_, Word::Unit(Unit::Day)) => Clock::Day(edge),
            (Edge::Middle, _) => return None,
            (_, Word::Unit(Unit::WorkDay) | Word::Time) => Clock::Office(edge),
            (_, Word::Business) if self.peek() != Word::Unit(Unit::Week) => {
                let _ = self.eat(Word::Unit(Unit::Day)) || self.eat(Word::Unit(Unit::Hour));
                Clock::Office(edge)
            }
            _ => {
                self.at -= 1;
                require(self.eat_text("play"))?;
                Clock::Office(edge)
            }
        };
        fill!(self.clock, clock);
        Some(())
    }
}
