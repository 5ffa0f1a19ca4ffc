//! The hours that a calendar sets: a market's sessions, and the end of a half day.

use jiff::tz::TimeZone;

use super::data::{Entry, Mark};

/// Each opening and closing, in seconds on the wall clock since the day's midnight.
///
/// A session that opens the evening before starts below zero.
pub(crate) type Windows = [(i32, i32)];

#[derive(Debug)]
pub(crate) struct CalendarHours {
    /// A market's zone, if its hours are known.
    pub zone: Option<TimeZone>,
    /// A market's hours from each of these days on.
    regular: Vec<(i32, Box<Windows>)>,
    /// The days that have their own.
    special: Vec<(i32, Box<Windows>)>,
}

impl CalendarHours {
    /// `entries` are in order.
    pub(super) fn new(entries: &[Entry<'_>]) -> Self {
        let marked = |mark| entries.iter().filter(move |entry| entry.1 == mark);
        let read = |mark| marked(mark).map(|(day, _, text)| (*day, windows(text))).collect();
        Self {
            zone: marked(Mark::Zone).find_map(|(.., name)| TimeZone::get(name).ok()),
            regular: read(Mark::RegularHours),
            special: read(Mark::DayHours),
        }
    }

    /// The first day for which a market's hours are known.
    pub fn known_from(&self) -> Option<i32> {
        self.regular.first().map(|(day, _)| *day)
    }

    /// A market's usual hours around `day`. Before they are known, they are the earliest.
    pub fn regular(&self, day: i32) -> Option<&Windows> {
        let later = self.regular.partition_point(|(from, _)| *from <= day);
        self.regular.get(later.saturating_sub(1)).map(|(_, windows)| &**windows)
    }

    /// The hours that `day` has in place of the usual ones.
    pub fn special(&self, day: i32) -> Option<&Windows> {
        let at = self.special.binary_search_by_key(&day, |(day, _)| *day).ok()?;
        Some(&self.special[at].1)
    }

    /// A market's hours on `day`, if it were open.
    pub fn session(&self, day: i32) -> Option<&Windows> {
        let regular = self.regular(day)?;
        Some(self.special(day).unwrap_or(regular))
    }
}

fn windows(minutes: &str) -> Box<Windows> {
    let minutes: Vec<i32> = minutes.split(' ').flat_map(str::parse).collect();
    minutes.chunks_exact(2).map(|pair| (pair[0] * 60, pair[1] * 60)).collect()
}
