//! Tables from trackers and spreadsheets, whether in a text file or a workbook.

mod columns;
mod completion;
mod delimited;
mod evidence;
mod header;
mod references;
mod synonyms;
mod trackers;
pub(super) mod workbook;

use std::borrow::Cow;

use dayshift_api::Result;

pub(super) use self::delimited::{has_header, read};
use self::header::Header;
use super::budget::{Budget, ITEM, weight};
use super::draft::{Draft, Drafts, check_count};
use super::field::{Field, Meaning};
use super::source::draining;
use super::text::{cleaned, keyword};
use super::values::{BATCH, Shape, Values, latest_batch, pool};
use super::words;
use crate::write::is_formula;
use crate::{Format, Report};

/// A row that holds something.
#[derive(Clone, Debug)]
struct Row<'a> {
    /// Its line in a text, or its number in a sheet.
    number: usize,
    /// How many cells were written, empty ones included.
    width: usize,
    /// Each cell that is not empty, trimmed, with its column.
    cells: Vec<(usize, Cow<'a, str>)>,
}

/// A row whose cells have their meanings.
#[derive(Debug)]
struct Record {
    location: String,
    values: Values,
}

impl Record {
    /// A field's values that say something.
    fn all(&self, field: Field) -> impl Iterator<Item = &str> {
        self.values.entries(field).map(|(_, value)| value).filter(|value| !words::is_nothing(value))
    }

    /// A field's foremost value.
    fn first(&self, field: Field) -> Option<&str> {
        self.all(field).next()
    }

    /// Adds a value that counts after those of the file.
    fn append(&mut self, field: Field, name: &'static str, value: &str) {
        self.values.push(Meaning { field, rank: u32::MAX, name }, Shape::Cell, &cleaned(value));
    }

    fn weight(&self) -> usize {
        ITEM + weight(&self.location) + self.values.weight()
    }
}

/// The rows under a header.
struct Table {
    header: Header,
    records: Vec<Record>,
    /// What a row's number follows, such as `line`.
    place: String,
    ends_with_total: bool,
    budget: Budget,
}

impl Table {
    fn new(header: Header, place: String, budget: &Budget) -> Self {
        Self { header, records: Vec::new(), place, ends_with_total: false, budget: budget.part() }
    }

    /// Takes a row, unless it is the header or above it.
    fn push(&mut self, row: &Row, report: &mut Report) -> Result<()> {
        let is_rule = row.cells.iter().all(|(_, cell)| cell.trim_matches(['-', ':']).is_empty());
        if is_rule || self.header.is_repeated_by(row) {
            return Ok(());
        }
        let mut location = String::with_capacity(self.place.len() + 8);
        location.extend([&self.place, " ", &row.number.to_string()]);
        if row.number < self.header.number {
            if !row.cells[0].1.to_lowercase().starts_with("sep=") {
                report.leave_out("Lines above the header", &location);
            }
            return Ok(());
        }
        self.ends_with_total = is_total(row);
        check_count(self.records.len() + usize::from(!self.ends_with_total))?;
        let record = record(&self.header, row, location, report);
        self.budget.check_values(&record.values, &record.location)?;
        self.budget.spend(record.weight())?;
        self.records.push(record);
        pool(latest_batch(&mut self.records).iter_mut().map(|record| &mut record.values));
        Ok(())
    }

    /// Follows the last row.
    fn close(&mut self, report: &mut Report) {
        if let Some(total) = self.records.pop_if(|_| self.ends_with_total) {
            report.leave_out("A row of totals", &total.location);
        }
    }

    /// Changes each record, and counts what that adds.
    fn edit(&mut self, mut edit: impl FnMut(&mut Record) -> Result<()>) -> Result<()> {
        for batch in self.records.chunks_mut(BATCH) {
            for record in batch.iter_mut() {
                let before = record.weight();
                edit(record)?;
                self.budget.refund(before);
                self.budget.spend(record.weight())?;
            }
            if !batch.iter().all(|record| record.values.is_pooled()) {
                pool(batch.iter_mut().map(|record| &mut record.values));
            }
        }
        Ok(())
    }

    /// Does what takes the whole table, or knowledge of the tracker that wrote it.
    fn interpret(&mut self, report: &mut Report) -> Result<()> {
        if let Some(name) = self.header.stand_in_title() {
            report.assume("There is no column of titles, so the description serves", name);
        }
        trackers::interpret(self, report)?;
        completion::settle(self, report)?;
        references::split(self)
    }

    fn into_drafts(mut self, drafts: &mut Drafts) -> Result<Format> {
        let is_parsed =
            |meaning: Meaning| matches!(meaning.field, Field::Checklist | Field::Comments);
        for record in draining(self.records) {
            self.budget.refund(record.weight());
            self.budget.check_values(&record.values, &record.location)?;
            let mut draft =
                Draft { location: record.location, values: record.values, ..Draft::default() };
            for (meaning, cell) in draft.values.take_if(|meaning, _| is_parsed(meaning)) {
                draft.add(meaning, cell);
            }
            drafts.push(draft)?;
        }
        Ok(self.header.format)
    }
}

fn record(header: &Header, row: &Row, location: String, report: &mut Report) -> Record {
    let used = row.cells.iter().filter(|(column, _)| header.meaning(*column).is_some());
    let bytes = used.clone().map(|(_, cell)| cell.len()).sum();
    let mut values = Values::with_capacity(used.count(), bytes);
    for (column, cell) in &row.cells {
        match header.meaning(*column) {
            Some(meaning) => values.push(meaning, Shape::Cell, &cleaned(unguarded(cell))),
            None if header.is_margin(*column) && is_checkbox(cell) => {
                report.assume("A checkbox in a column with no name says what is done", &location);
                values.push(Field::Done.into(), Shape::Cell, &cleaned(cell));
            }
            None => report.unused(&header.name(*column)),
        }
    }
    Record { location, values }
}

/// A row's number may be 0 or 1, so those are no ticks here.
fn is_checkbox(cell: &str) -> bool {
    words::tick(cell).is_some() && !cell.contains(char::is_numeric)
}

fn is_total(row: &Row) -> bool {
    const LABELS: &str =
        "total totals grandtotal sum summe gesamt totale totaal razem итого 合計 合计 합계";
    let mut texts = row.cells.iter().filter(|(_, cell)| cell.contains(char::is_alphabetic));
    let is_label = |(_, cell): &(usize, Cow<str>)| {
        let word = keyword(cell);
        LABELS.split(' ').any(|label| label == word.trim_end_matches(char::is_numeric))
    };
    matches!((texts.next(), texts.next()), (Some(only), None) if is_label(only))
}

/// A cell without the apostrophe that kept a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}
