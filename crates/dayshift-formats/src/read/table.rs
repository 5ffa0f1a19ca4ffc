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

use dayshift_api::Result;

pub(super) use self::delimited::{has_header, read};
use self::header::Header;
use super::draft::{Draft, Drafts, check_count};
use super::field::{Field, Meaning};
use super::text::keyword;
use super::words;
use crate::write::is_formula;
use crate::{Format, Report};

/// A row that holds something.
#[derive(Clone, Debug)]
struct Row {
    /// Its line in a text, or its number in a sheet.
    number: usize,
    /// How many cells were written, empty ones included.
    width: usize,
    /// Each cell that is not empty, trimmed, with its column.
    cells: Vec<(usize, String)>,
}

/// A row whose cells have their meanings.
#[derive(Debug)]
struct Record {
    location: String,
    values: Vec<(Meaning, String)>,
    /// References to other rows, one in each.
    links: Vec<(Meaning, String)>,
}

impl Record {
    /// A field's values that say something.
    fn all(&self, field: Field) -> impl Iterator<Item = &str> {
        let own = self.values.iter().filter(move |(meaning, _)| meaning.field == field);
        own.map(|(_, value)| value.as_str()).filter(|value| !words::is_nothing(value))
    }

    /// A field's foremost value.
    fn first(&self, field: Field) -> Option<&str> {
        self.all(field).next()
    }

    /// Adds a value that counts before those of the file.
    fn prefer(&mut self, field: Field, value: &str) {
        self.values.insert(0, (field.into(), value.to_owned()));
    }

    /// Adds a value that counts after those of the file.
    fn append(&mut self, field: Field, name: &'static str, value: &str) {
        self.values.push((Meaning { field, rank: usize::MAX, name }, value.to_owned()));
    }
}

/// The rows under a header.
struct Table {
    header: Header,
    records: Vec<Record>,
}

impl Table {
    /// Takes every row but the header. `place` is what a row's number follows, such as `line`.
    fn new(
        header: Header,
        rows: impl Iterator<Item = Result<Row>>,
        place: &str,
        report: &mut Report,
    ) -> Result<Self> {
        let mut records = Vec::new();
        let mut rows = rows.peekable();
        while let Some(row) = rows.next() {
            let row = row?;
            let location = format!("{place} {}", row.number);
            let is_rule =
                row.cells.iter().all(|(_, cell)| cell.trim_matches(['-', ':']).is_empty());
            if is_rule || header.is_repeated_by(&row) {
                continue;
            }
            if row.number < header.number {
                if !row.cells[0].1.to_lowercase().starts_with("sep=") {
                    report.leave_out("Lines above the header", &location);
                }
            } else if rows.peek().is_none() && is_total(&row) {
                report.leave_out("A row of totals", &location);
            } else {
                check_count(records.len() + 1)?;
                records.push(record(&header, row, location, report));
            }
        }
        Ok(Self { header, records })
    }

    /// Does what takes the whole table, or knowledge of the tracker that wrote it.
    fn interpret(&mut self, report: &mut Report) {
        if let Some(name) = self.header.stand_in_title() {
            report.assume("There is no column of titles, so the description serves", name);
        }
        trackers::interpret(self, report);
        completion::settle(self, report);
        references::split(self);
    }

    fn into_drafts(self, drafts: &mut Drafts) -> Result<Format> {
        for record in self.records {
            let mut draft = Draft::at(record.location);
            for (meaning, value) in record.values {
                draft.add(meaning, value);
            }
            // As a list of one, a title with a comma is not split again.
            for (meaning, reference) in record.links {
                draft.add(meaning, vec![reference]);
            }
            drafts.push(draft)?;
        }
        Ok(self.header.format)
    }
}

fn record(header: &Header, row: Row, location: String, report: &mut Report) -> Record {
    let mut values = Vec::with_capacity(row.cells.len());
    for (column, cell) in row.cells {
        match header.meaning(column) {
            Some(meaning) => values.push((meaning, unguarded(cell))),
            None if header.is_margin(column) && is_checkbox(&cell) => {
                report.assume("A checkbox in a column with no name says what is done", &location);
                values.push((Field::Done.into(), cell));
            }
            None => report.unused(&header.name(column)),
        }
    }
    values.sort_by_key(|(meaning, _)| meaning.rank);
    Record { location, values, links: Vec::new() }
}

/// A row's number may be 0 or 1, so those are no ticks here.
fn is_checkbox(cell: &str) -> bool {
    words::tick(cell).is_some() && !cell.contains(char::is_numeric)
}

fn is_total(row: &Row) -> bool {
    const LABELS: &str =
        "total totals grandtotal sum summe gesamt totale totaal razem итого 合計 合计 합계";
    let mut texts = row.cells.iter().filter(|(_, cell)| cell.contains(char::is_alphabetic));
    let is_label = |(_, cell): &(usize, String)| {
        let word = keyword(cell);
        LABELS.split(' ').any(|label| label == word.trim_end_matches(char::is_numeric))
    };
    texts.next().is_some_and(is_label) && texts.next().is_none()
}

/// A cell without the apostrophe that kept a spreadsheet from running it.
fn unguarded(cell: String) -> String {
    match cell.strip_prefix('\'') {
        Some(rest) if is_formula(rest) => rest.to_owned(),
        _ => cell,
    }
}
