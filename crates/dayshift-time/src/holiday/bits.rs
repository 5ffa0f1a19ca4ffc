//! Sets of days as bits, so that a century is counted in a few hundred steps.
//!
//! Days are numbered from a Sunday, and a block holds nine whole weeks of them. A weekly pattern
//! is therefore the same in every block.

use jiff::SignedDuration;
use jiff::civil::{Date, Weekday, date};

/// The days in a block.
pub(crate) const BLOCK: i32 = 63;
/// Every weekday, as bits with Sunday lowest.
pub(crate) const WHOLE_WEEK: u8 = 0x7f;

/// The number of 1970-01-01.
pub(crate) const UNIX_EPOCH: i32 = 4;

const DAY_ZERO: Date = date(1969, 12, 28);

pub(crate) fn number(day: Date) -> i32 {
    (DAY_ZERO.duration_until(day).as_secs() / 86_400) as i32
}

/// The date with this number, or the nearest that exists.
pub(crate) fn date_of(number: i32) -> Date {
    DAY_ZERO.saturating_add(SignedDuration::from_hours(i64::from(number) * 24))
}

/// A day's block, and its bit there.
pub(crate) fn block_and_bit(number: i32) -> (i32, u64) {
    (number.div_euclid(BLOCK), 1 << number.rem_euclid(BLOCK))
}

pub(crate) fn weekday_bit(day: Weekday) -> u8 {
    1 << day.to_sunday_zero_offset()
}

/// The days of any block that fall on `weekdays`.
pub(crate) fn weekly(weekdays: u8) -> u64 {
    const SUNDAYS: u64 = (u64::MAX >> 1) / WHOLE_WEEK as u64;
    u64::from(weekdays) * SUNDAYS
}

/// Each block that holds days from `first` to `last`, with the bits of those days.
pub(crate) fn blocks(first: i32, last: i32) -> impl DoubleEndedIterator<Item = (i32, u64)> {
    (block_and_bit(first).0..=block_and_bit(last).0).map(move |block| {
        let below = |day: i32| (1u64 << (day - block * BLOCK).clamp(0, BLOCK)) - 1;
        (block, below(last + 1) & !below(first))
    })
}

/// The numbers of the days that `bits` marks in `block`, earliest first.
pub(crate) fn days(block: i32, mut bits: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| block * BLOCK + bits.trailing_zeros() as i32);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A set of days within fixed bounds.
#[derive(Clone, Debug)]
pub(crate) struct DaySet {
    first_block: i32,
    words: Vec<u64>,
}

impl DaySet {
    /// An empty set with room for the days from `first` to `last`.
    pub fn new(first: i32, last: i32) -> Self {
        Self { first_block: block_and_bit(first).0, words: vec![0; blocks(first, last).count()] }
    }

    /// Adds days that lie within the bounds.
    pub fn add(&mut self, (block, bits): (i32, u64)) {
        self.words[(block - self.first_block) as usize] |= bits;
    }

    pub fn contains(&self, day: i32) -> bool {
        let (block, bit) = block_and_bit(day);
        self.block(block) & bit != 0
    }

    pub fn block(&self, block: i32) -> u64 {
        // A block before the first wraps to an index past the last.
        self.words.get((block - self.first_block) as usize).copied().unwrap_or(0)
    }
}
