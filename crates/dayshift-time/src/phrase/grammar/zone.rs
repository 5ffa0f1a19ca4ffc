//! Offsets, zones and cities.

use std::ops::Range;

use jiff::Timestamp;

use super::super::parts::{Clock, Unit};
use super::super::refusal::is_about_time;
use super::{Parser, Word, fill, require};
use crate::zone::Zone;

/// The most tokens in a zone's name, as in "America/Argentina/Rio_Gallegos".
const LONGEST_NAME: usize = 8;

/// In June and December 2025. A zone has its winter offset at one of them.
const SOLSTICES: [Timestamp; 2] =
    [Timestamp::constant(1_750_464_000, 0), Timestamp::constant(1_766_275_200, 0)];

impl Parser<'_> {
    /// "UTC", "Z" or "GMT+2".
    pub(super) fn utc(&mut self) -> Option<()> {
        self.at += 1;
        let east = self.attempt(|p| p.signed_offset().filter(|_| !p.sees(Self::unit)));
        self.eat(Word::Time);
        // Go writes "+0000 UTC".
        if self.parts.offset != Some(0) || east.is_some() {
            fill!(self.offset, east.unwrap_or(0));
        }
        self.parts.is_utc = east.is_none();
        self.monotonic_reading();
        Some(())
    }

    /// An offset after a time, with the abbreviation that some programs put after it.
    pub(super) fn offset(&mut self) -> Option<()> {
        let Some(Clock::Face(face)) = self.parts.clock else { return None };
        let touches_time = self.is_glued(0);
        let is_padded = self.spelling(1).starts_with('0');
        let is_minus = self.peek() == Word::Mark(b'-');
        require(self.is_glued(1))?;
        let east = self.signed_offset()?;
        // "9:00-10:00" and "3 -5pm" are ranges.
        let is_earlier = is_padded && -east < face.hour * 3600;
        // So is "22:00-06:00", a night of at most twelve hours.
        let is_night = face.hour * 3600 + east >= 12 * 3600;
        let is_earlier =
            is_earlier && !(is_night && self.tokens.iter().all(|it| it.word != Word::T));
        require(!is_minus || !touches_time || face.second.is_some() || is_earlier)?;
        require(!self.number_goes_on())?;
        fill!(self.offset, east);
        self.parts.is_utc = is_minus && east == 0;
        let label = self.spelling(0);
        let is_abbreviation =
            (3..=5).contains(&label.len()) && label.bytes().all(|b| b.is_ascii_uppercase());
        if self.peek() == Word::Unknown && is_abbreviation {
            self.at += 1;
        } else {
            // Go repeats the offset where a zone has no abbreviation.
            self.attempt(|p| p.signed_offset().filter(|again| *again == east));
        }
        self.monotonic_reading();
        Some(())
    }

    /// "+2", "-0500" or "+05:30", as seconds east of Greenwich.
    fn signed_offset(&mut self) -> Option<i64> {
        let (sign, most) = match self.take() {
            Word::Mark(b'+') => (1, 14),
            Word::Mark(b'-') => (-1, 12),
            _ => return None,
        };
        let (hours, minutes) = match self.digits(3..=4) {
            Some(both) => (both / 100, both % 100),
            None => (self.digits(1..=2)?, self.glued_digits(b':', 2..=2).unwrap_or(0)),
        };
        require(hours <= most && minutes < 60)?;
        Some(sign * (hours * 3600 + minutes * 60))
    }

    /// The "m=+0.000012" that Go adds, which counts from the start of its process.
    fn monotonic_reading(&mut self) {
        self.attempt(|p| {
            p.expect(Word::Unit(Unit::Minute))?;
            p.expect(Word::Mark(b'='))?;
            p.at += 1;
            p.digits(1..=u8::MAX)?;
            p.decimals(b".")
        });
    }

    /// The zone's name in brackets that mail and JavaScript put after an offset.
    pub(super) fn offset_comment(&mut self) -> Option<()> {
        require(self.parts.offset.is_some())?;
        let rest = &self.tokens[self.at..];
        let length = rest.iter().position(|token| token.word == Word::Mark(b')'))?;
        require(matches!(rest[1].word, Word::Unknown | Word::Utc))?;
        self.at += length + 1;
        Some(())
    }

    /// "My time" or "local time".
    pub(super) fn local_time(&mut self) -> Option<()> {
        let is_mine = !self.spelling(0).eq_ignore_ascii_case("local");
        let after_in = self.previous() == Word::In;
        self.at += 1;
        self.eat(Word::Local);
        let has_noun = self.eat(Word::Time) | self.eat_text("zone") | self.eat_text("timezone");
        require(has_noun || !is_mine)?;
        // "3pm Tokyo local time" is local to Tokyo.
        self.parts.to_local = is_mine || after_in;
        Some(())
    }

    /// "In Tokyo" or "to UTC" after another zone, which asks for the time there.
    pub(super) fn conversion(&mut self) -> Option<()> {
        let parts = &self.parts;
        let has_zone = parts.zone.is_some() || parts.offset.is_some();
        require(has_zone != parts.to_local && self.take() != Word::After)?;
        self.eat(Word::The);
        let zone = match self.peek() {
            Word::Local => {
                self.local_time()?;
                self.parts.to_local = true;
                return Some(());
            }
            Word::Utc if self.peek_at(1) == Word::End => {
                self.expect(Word::Utc).map(|()| Zone::utc())
            }
            _ => self.zone_name().map(|(zone, _)| zone),
        }?;
        fill!(self.to_zone, zone);
        let both = self.parts.zone.iter_mut().chain(&mut self.parts.to_zone);
        self.zones?.align(both, self.warnings);
        Some(())
    }

    /// "(UTC-05:00) Eastern Time", where the offset is that of winter whatever the date.
    pub(super) fn outlook_zone(&mut self) -> Option<()> {
        self.at += 1;
        self.expect(Word::Utc)?;
        let east = self.signed_offset()?;
        self.expect(Word::Mark(b')'))?;
        let start = self.at;
        let (zone, _) = self.zone_name()?;
        self.at = start;
        let offsets = SOLSTICES.map(|moment| zone.rules().to_offset(moment).seconds());
        require(i64::from(offsets[0].min(offsets[1])) == east)?;
        self.zone()
    }

    pub(super) fn zone(&mut self) -> Option<()> {
        let start = self.at;
        let (zone, text) = self.zone_name()?;
        require(self.at > start + 1 || !is_about_time(&self.text[text.clone()]))?;
        // "3pm my time, Tokyo" does not say which of the two the time is in.
        self.clash |= self.parts.to_local;
        self.parts.zone_text = text;
        fill!(self.zone, zone);
        Some(())
    }

    /// The longest run of words from here that names a zone, and where it lies in the text.
    pub(super) fn zone_name(&mut self) -> Option<(Zone, Range<usize>)> {
        let zones = self.zones?;
        let start = self.tokens.get(self.at)?.start;
        let in_name = |ahead: &usize| {
            let is_number = matches!(self.peek_at(*ahead), Word::Digits(..) | Word::End);
            !is_number || self.is_glued(*ahead)
        };
        let reach = (0..LONGEST_NAME).take_while(in_name).count();
        for length in (1..=reach).rev() {
            let last = self.tokens[self.at + length - 1];
            let next = self.peek_at(length);
            // A name ends in a word that the grammar lacks, in "Time", or like "Etc/GMT+5".
            let may_end = match last.word {
                Word::Unknown | Word::Time => true,
                Word::Mark(_) => false,
                _ => last.glued,
            };
            let splits_word =
                self.is_glued(length) && !matches!(next, Word::Mark(b',' | b')' | b']'));
            if !may_end || splits_word {
                continue;
            }
            match zones.in_sentence(&self.text[start..last.end], self.warnings) {
                Some(Ok(zone)) => {
                    self.at += length;
                    self.eat(Word::Time);
                    let _ = self.eat_text("zone") || self.eat_text("timezone");
                    return Some((zone, start..last.end));
                }
                Some(Err(several)) => self.several_zones = Some(several),
                None => {}
            }
        }
        None
    }
}
