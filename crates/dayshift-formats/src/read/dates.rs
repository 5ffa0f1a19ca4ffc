//! Dates, each read in the light of its column.

use std::borrow::Cow;

use dayshift_api::{Code, Error, Result};
use dayshift_time::Warnings;
use dayshift_time::phrase::{Anchor, DateOrder, Reader, Reading};
use dayshift_time::text::quoted;
use fnv::FnvHashMap;
use jiff::civil::{Time, date};
use jiff::{SignedDuration, Timestamp};

use super::draft::Draft;
use super::field::Field;
use super::memo::Memo;
use super::months;
use crate::{Due, Format, Report};

const COLUMNS: [Field; 7] = [
    Field::Comments,
    Field::Due,
    Field::NotBefore,
    Field::Created,
    Field::Updated,
    Field::Done,
    Field::Cancelled,
];

/// Which orders some dates prove, by having a number above 12.
#[derive(Clone, Copy, Debug, Default)]
struct Evidence {
    day_first: bool,
    month_first: bool,
}

impl Evidence {
    fn weigh(&mut self, (first, second): (u8, u8)) {
        self.day_first |= first > 12 && second <= 12;
        self.month_first |= second > 12 && first <= 12;
    }

    fn order(self) -> Option<DateOrder> {
        match (self.day_first, self.month_first) {
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            _ => None,
        }
    }
}

/// The first two numbers of a date such as `Tue 03/04/2026`.
fn leading_numbers(text: &str) -> Option<(u8, u8)> {
    let word = text.split(' ').find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
    let mut numbers = word.split(['/', '.', '-']).map(|part| part.parse::<u8>().ok());
    numbers.next()?.zip(numbers.next()?)
}

pub(super) struct Dates<'a> {
    reader: &'a Reader<'a>,
    format: Format,
    orders: FnvHashMap<Field, DateOrder>,
    /// Each column's days that were read with no remark.
    days: FnvHashMap<Field, Memo<Moment>>,
}

/// What a date in a file means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) at: Timestamp,
    pub(super) as_due: Due,
}

impl<'a> Dates<'a> {
    /// A column's own dates settle its order, and failing that the whole file's.
    pub(super) fn new(
        reader: &'a Reader,
        format: Format,
        given: Option<DateOrder>,
        drafts: &[Draft],
    ) -> Self {
        let mut file = Evidence::default();
        let mut columns = FnvHashMap::from_iter(COLUMNS.map(|field| (field, Evidence::default())));
        for draft in drafts.iter().filter(|_| given.is_none()) {
            let own = COLUMNS.into_iter().filter_map(|field| Some((field, draft.text(field)?)));
            let comments = draft.comments.iter().map(|it| (Field::Comments, Cow::from(&it.at)));
            for (field, text) in own.chain(comments) {
                if let Some(numbers) = leading_numbers(&text) {
                    columns.entry(field).or_default().weigh(numbers);
                    file.weigh(numbers);
                }
            }
        }
        let orders = columns.into_iter().filter_map(|(field, column)| {
            Some((field, given.or(column.order()).or(file.order())?))
        });
        Self { reader, format, orders: orders.collect(), days: FnvHashMap::default() }
    }

    /// The moment that `text` means. What is no date is reported, and what is two is refused.
    pub(super) fn read(
        &mut self,
        field: Field,
        text: &str,
        location: &str,
        report: &mut Report,
    ) -> Result<Option<Moment>> {
        // Many rows share a day, and few a time.
        let is_day = !text.contains(':');
        if is_day && let Some(moment) = self.days.get(&field).and_then(|days| days.get(text)) {
            return Ok(Some(moment));
        }
        let mut remarks = Warnings::new();
        let serial = from_day_number(text);
        if serial.is_some() {
            remarks.add("A number in a date column is a spreadsheet's day number".to_owned());
        }
        let date = serial.as_deref().unwrap_or(text);
        let mut reading = self.parse(field, date, location, &mut remarks)?;
        if reading.is_none()
            && let Some(english) = months::in_english(date)
        {
            reading = self.parse(field, &english, location, &mut remarks)?;
        }
        for remark in remarks.as_slice() {
            report.assume(remark, location);
        }
        let Some(reading) = reading else {
            report.leave_out("Not a date", &format!("{location}: {}", quoted(date)));
            return Ok(None);
        };
        let moment = Moment { at: reading.moment.timestamp(), as_due: due(&reading, self.format) };
        if is_day && remarks.as_slice().is_empty() {
            self.days.entry(field).or_default().insert(text, moment);
        }
        Ok(Some(moment))
    }

    fn parse(
        &self,
        field: Field,
        text: &str,
        location: &str,
        warnings: &mut Warnings,
    ) -> Result<Option<Reading>> {
        // A period such as "Q3 2027" is due at its end.
        let read = if field == Field::Due { Reader::read_deadline } else { Reader::read };
        let mut in_order = |order| read(&self.reader.clone().date_order(order), text, warnings);
        let reading = match (self.orders.get(&field), leading_numbers(text)) {
            (Some(order), _) => in_order(*order),
            (None, Some((first @ 1..=12, second @ 1..=12))) if first != second => {
                let us = in_order(DateOrder::Mdy);
                let other = in_order(DateOrder::Dmy);
                match (us, other) {
                    // Dots are not written in countries that put the month first.
                    (_, other) if text.matches('.').count() == 2 => other,
                    (Ok(us), Ok(other)) if us.moment != other.moment => {
                        return Err(ambiguous(text, location, &us, &other));
                    }
                    (us, other) => us.or(other),
                }
            }
            (None, _) => read(self.reader, text, warnings),
        };
        Ok(reading.ok())
    }
}

fn ambiguous(text: &str, location: &str, us: &Reading, other: &Reading) -> Error {
    let us = us.moment.strftime("%-d %B %Y");
    let other = other.moment.strftime("%-d %B %Y");
    let message = format!(
        "The date {} ({location}) may be {other} or {us}, and the other dates do not settle it",
        quoted(text)
    );
    Error::new(Code::InvalidDateFormat, message)
        .with_hint("Add --date-order dmy or --date-order mdy")
}

pub(super) fn is_day_number(text: &str) -> bool {
    from_day_number(text).is_some()
}

/// ISO 8601 for a spreadsheet's count of days, between 1954 and 2119.
fn from_day_number(text: &str) -> Option<String> {
    if !text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'E' | b'+')) {
        return None;
    }
    let days: f64 = text.replace(',', ".").parse().ok().filter(|days| (2e4..8e4).contains(days))?;
    let seconds = SignedDuration::from_secs(f64::round(days * 86_400.0) as i64);
    let wall = date(1899, 12, 30).at(0, 0, 0, 0).checked_add(seconds).ok()?;
    Some(wall.to_string())
}

/// A due date. Trackers and spreadsheets write a whole day as its midnight.
fn due(reading: &Reading, format: Format) -> Due {
    let has_days =
        matches!(format, Format::Jira | Format::Linear) || reading.anchor == Anchor::Wall;
    if !reading.has_time || (has_days && reading.moment.time() == Time::midnight()) {
        Due::Day(reading.moment.date())
    } else {
        Due::At(reading.moment.timestamp())
    }
}
