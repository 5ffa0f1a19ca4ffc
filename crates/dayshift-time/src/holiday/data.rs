//! One calendar's days, unpacked. `scripts/data/holidays_generate.py` describes the file.

use std::ops::RangeInclusive;

use jiff::civil::date;

use super::bits::{self, DaySet};
use super::hours::CalendarHours;

/// What a row says of its day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Holiday,
    /// Off only where substitute days are observed.
    Observed,
    /// Off only where they are not: the holiday's own date, from which it was moved.
    Unmoved,
    HalfDay,
    MakeUp,
    /// From this day on, the weekend is the day numbers in the row's name.
    Weekend,
    /// The row's name is a market's zone.
    Zone,
    /// From this day on, a market opens and closes at the minutes in the row's name.
    RegularHours,
    /// The same for this day alone.
    DayHours,
    /// A market is open, though one of the sources has it closed.
    Disputed,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub day: i32,
    pub mark: Mark,
    name: u32,
}

/// A row with its name in place.
pub(super) type Entry<'a> = (i32, Mark, &'a str);

#[derive(Debug)]
pub(crate) struct Data {
    pub code: String,
    pub name: String,
    pub years: RangeInclusive<i16>,
    /// Days off where substitute days are observed, and where they are not.
    pub observed: DaySet,
    pub unobserved: DaySet,
    pub estimated: DaySet,
    pub make_up: DaySet,
    pub half_days: DaySet,
    pub disputed: DaySet,
    pub hours: CalendarHours,
    pub is_market: bool,
    /// `None` for a list of days off that says nothing of weekends.
    pub weekend: Option<DaySet>,
    /// The last year for which the government has announced make-up days, if it still does.
    pub announced_until: Option<i16>,
    rows: Vec<Row>,
    names: Vec<Box<str>>,
}

/// A country with no make-up day since this year has given them up.
const MAKE_UP_DAYS_IN_USE: i16 = 2024;

impl Data {
    pub(super) fn new(
        code: &str,
        name: &str,
        years: RangeInclusive<i16>,
        mut entries: Vec<Entry<'_>>,
    ) -> Self {
        let first = bits::number(date(*years.start(), 1, 1));
        let last = bits::number(date(*years.end(), 12, 31));
        entries.retain(|(day, ..)| (first..=last).contains(day));
        entries.sort_unstable();
        entries.dedup();
        let mut names: Vec<&str> = entries.iter().map(|entry| entry.2).collect();
        names.sort_unstable();
        names.dedup();

        let set = |wanted: &dyn Fn(Mark, &str) -> bool| {
            let mut set = DaySet::new(first, last);
            for (day, ..) in entries.iter().filter(|(_, mark, name)| wanted(*mark, name)) {
                set.add(bits::block_and_bit(*day));
            }
            set
        };
        let weekend = weekends(&entries, first, last);
        // One's own list of days is whole as it stands.
        let last_make_up = entries.iter().rfind(|it| it.1 == Mark::MakeUp && weekend.is_some());
        let row = |&(day, mark, name): &Entry<'_>| Row {
            day,
            mark,
            name: names.partition_point(|each| *each < name) as u32,
        };
        Self {
            code: code.to_owned(),
            name: name.to_owned(),
            years,
            observed: set(&|mark, _| matches!(mark, Mark::Holiday | Mark::Observed)),
            unobserved: set(&|mark, _| matches!(mark, Mark::Holiday | Mark::Unmoved)),
            estimated: set(&|mark, name| mark <= Mark::Unmoved && is_estimated(name)),
            make_up: set(&|mark, _| mark == Mark::MakeUp),
            half_days: set(&|mark, _| mark == Mark::HalfDay),
            disputed: set(&|mark, _| mark == Mark::Disputed),
            hours: CalendarHours::new(&entries),
            is_market: false,
            weekend,
            announced_until: last_make_up
                .map(|entry| bits::date_of(entry.0).year())
                .filter(|year| *year >= MAKE_UP_DAYS_IN_USE),
            rows: entries.iter().map(row).collect(),
            names: names.into_iter().map(Box::from).collect(),
        }
    }

    /// The rows from day `first` to day `last`.
    pub fn rows(&self, first: i32, last: i32) -> impl Iterator<Item = &Row> {
        let from = self.rows.partition_point(|row| row.day < first);
        self.rows[from..].iter().take_while(move |row| row.day <= last)
    }

    pub fn name_of(&self, row: &Row) -> &str {
        &self.names[row.name as usize]
    }
}

pub(super) fn is_estimated(name: &str) -> bool {
    name.contains("estimated)")
}

fn weekends(entries: &[Entry<'_>], first: i32, mut last: i32) -> Option<DaySet> {
    let mut set = None;
    for &(from, _, numbers) in entries.iter().rev().filter(|entry| entry.1 == Mark::Weekend) {
        let weekly = bits::weekly(numbers.bytes().fold(0, |all, digit| all | 1 << (digit - b'0')));
        let set = set.get_or_insert_with(|| DaySet::new(first, last));
        for (block, days) in bits::blocks(from, last) {
            set.add((block, days & weekly));
        }
        last = from - 1;
    }
    set
}

/// The rows of a calendar's `own` text, which holds how it differs from its `country`'s.
pub(super) fn entries<'a>(own: &'a str, country: &'a str) -> Vec<Entry<'a>> {
    let mut all: Vec<_> = own.lines().chain(country.lines()).flat_map(line_entries).collect();
    all.sort_unstable();
    all.chunk_by(PartialEq::eq).filter(|same| same.len() == 1).map(|same| same[0]).collect()
}

fn line_entries(line: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut fields = line.split('\t');
    let [letter, name, steps] = std::array::from_fn(|_| fields.next().unwrap_or_default());
    let mark = match letter {
        "O" => Mark::Observed,
        "U" => Mark::Unmoved,
        "P" => Mark::HalfDay,
        "M" => Mark::MakeUp,
        "W" => Mark::Weekend,
        "Z" => Mark::Zone,
        "R" => Mark::RegularHours,
        "E" => Mark::DayHours,
        "D" => Mark::Disputed,
        _ => Mark::Holiday,
    };
    steps.split(' ').flat_map(str::parse::<i32>).scan(bits::UNIX_EPOCH, move |day, step| {
        *day += step;
        Some((*day, mark, name))
    })
}
