//! Finds the row that names the columns, and tells by it which tracker wrote the table.

use std::borrow::Cow;
use std::collections::HashSet;

use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::{Row, columns};
use crate::Format;
use crate::read::field::{Field, Meaning, Names};
use crate::read::refusal;
use crate::read::text::keyword;

/// How far down the header is looked for.
pub(super) const HEADER_ROWS: usize = 30;
const MAX_COLUMNS: usize = 5000;

/// Columns that together give a tracker away.
const SIGNS: &[(Format, &[&str])] = &[
    (Format::DayshiftCsv, &["id", "dependson", "donesummary", "finishedat"]),
    (Format::Jira, &["summary", "issuekey"]),
    (Format::Jira, &["summary", "issueid"]),
    (Format::Linear, &["id", "team", "cyclenumber"]),
    (Format::Linear, &["id", "team", "parentissue"]),
    (Format::GitHub, &["number", "state"]),
    (Format::GitHub, &["url", "assignees"]),
    (Format::GitHub, &["htmlurl"]),
    (Format::Trello, &["cardname"]),
    (Format::Asana, &["taskid", "name", "completedat", "lastmodified"]),
    (Format::Asana, &["name", "completedat", "sectioncolumn"]),
    (Format::Asana, &["gid", "name", "completed"]),
];

#[derive(Debug)]
pub(super) struct Header {
    /// The number of its row.
    pub(super) number: usize,
    pub(super) format: Format,
    /// Each column's name as a keyword.
    pub(super) keywords: Vec<String>,
    pub(super) meanings: Vec<Option<Meaning>>,
    names: Vec<String>,
    /// The first column that has a name.
    margin: usize,
}

impl Header {
    /// The row near the top that names the most fields, a title among them.
    pub(super) fn find(rows: &[Row], names: &Names) -> Option<Self> {
        let mut best: Option<Self> = None;
        let mut above: Vec<Self> = Vec::new();
        for row in rows.iter().take(HEADER_ROWS) {
            let header = Self::new(row, names);
            let count = header.fields().len();
            if !header.is_plausible(&above) {
                above.push(header);
            } else if best.as_ref().is_none_or(|best| count > best.fields().len()) {
                best = Some(header);
            }
        }
        best
    }

    /// Whether this may be the header, under rows that cannot.
    fn is_plausible(&self, above: &[Self]) -> bool {
        let Some((_, title)) = self.title() else { return false };
        let count = self.fields().len();
        // A lone "Summary" far down a text is a heading.
        let is_heading = count == 1 && above.len() >= 3;
        // "Task" and "To do" are also cells, under a header whose title has an unusual name.
        let heads_it =
            |other: &Self| other.named() >= self.named() && other.fields().len() >= count;
        let is_data = count < self.named() && above.iter().any(heads_it);
        title.rank == 0 || !(is_heading || is_data)
    }

    fn new(row: &Row, known: &Names) -> Self {
        let margin = row.cells.first().map_or(0, |(column, _)| *column);
        let mut names = vec![String::new(); row.width];
        for (column, cell) in &row.cells {
            names[*column] = cell.to_string();
        }
        let keywords: Vec<String> = names.iter().map(|name| keyword(name)).collect();
        let meanings = columns::meanings(&names, known);
        let in_english = names.iter().filter_map(|name| columns::jira_name(name));
        let all: HashSet<String> = keywords.iter().cloned().chain(in_english).collect();
        let sign = SIGNS.iter().find(|(_, signs)| signs.iter().all(|sign| all.contains(*sign)));
        let format = sign.map_or(Format::Spreadsheet, |(format, _)| *format);
        Self { number: row.number, format, keywords, meanings, names, margin }
    }

    /// Refuses a table that is too wide, or lacks a column that the user named.
    pub(super) fn check(&self, names: &Names) -> Result<()> {
        if self.width() > MAX_COLUMNS {
            let message = format!("A table has at most {MAX_COLUMNS} columns");
            return Err(Error::new(Code::LimitExceeded, message));
        }
        match names.chosen.iter().find(|(column, _)| !self.keywords.contains(column)) {
            Some((column, _)) => Err(missing_column(column)),
            None => Ok(()),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.names.len()
    }

    /// How many columns have a name.
    pub(super) fn named(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    pub(super) fn fields(&self) -> HashSet<Field> {
        self.meanings.iter().flatten().map(|meaning| meaning.field).collect()
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.keywords.iter().any(|own| own == keyword)
    }

    pub(super) fn meaning(&self, column: usize) -> Option<Meaning> {
        *self.meanings.get(column)?
    }

    /// A column's name, or its number if it has none.
    pub(super) fn name(&self, column: usize) -> Cow<'_, str> {
        match self.names.get(column) {
            Some(name) if !name.is_empty() => name.into(),
            _ => format!("column {}", column + 1).into(),
        }
    }

    /// Whether a column has no name and stands before all that have one.
    pub(super) fn is_margin(&self, column: usize) -> bool {
        column < self.margin
    }

    /// The foremost column of titles.
    pub(super) fn title(&self) -> Option<(usize, Meaning)> {
        let known = self.meanings.iter().enumerate().filter_map(|(at, one)| Some((at, (*one)?)));
        known.filter(|(_, one)| one.field == Field::Title).min_by_key(|(_, one)| one.rank)
    }

    /// The name of the column of descriptions, if the titles come from it.
    pub(super) fn stand_in_title(&self) -> Option<&str> {
        let (column, meaning) = self.title()?;
        (meaning.name == "description").then(|| self.names[column].as_str())
    }

    /// Whether a row is this header, as at the start of each part of files that were joined.
    pub(super) fn is_repeated_by(&self, row: &Row) -> bool {
        let is_name = |(column, cell): &(usize, Cow<str>)| {
            self.keywords.get(*column).is_some_and(|name| *name == keyword(cell))
        };
        row.cells.iter().all(is_name) && row.cells.len() == self.named()
    }
}

fn missing_column(column: &str) -> Error {
    refusal(format!("There is no column {}", quoted(column)))
        .with_hint("Write --column FIELD=NAME, with NAME as the header spells it")
}
