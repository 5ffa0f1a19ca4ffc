//! CSV and its kin, from trackers and spreadsheets.

use std::collections::HashSet;

use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::draft::{Draft, Drafts};
use super::field::{Field, Meaning, Names};
use super::refusal;
use super::text::{cut, keyword};
use crate::Format;
use crate::write::is_formula;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header is looked for, in rows and in characters.
const HEADER_ROWS: usize = 30;
const HEADER_CHARS: usize = 200_000;
const MAX_COLUMNS: usize = 5000;

/// Columns that together give a tracker away.
const SIGNS: [(Format, &[&str]); 8] = [
    (Format::DayshiftCsv, &["id", "dependson", "donesummary", "finishedat"]),
    (Format::Jira, &["summary", "issuekey"]),
    (Format::Jira, &["summary", "issueid"]),
    (Format::Linear, &["id", "team", "cyclenumber"]),
    (Format::Linear, &["id", "team", "parentissue"]),
    (Format::GitHub, &["number", "state"]),
    (Format::GitHub, &["url", "assignees"]),
    (Format::GitHub, &["htmlurl"]),
];

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(super) fn read(text: &str, drafts: &mut Drafts) -> Result<Format> {
    let (separator, header) = find_header(text, &drafts.names)?;
    let (tidied, unclosed) = tidy(text, separator);
    if let Some(line) = unclosed {
        return Err(refusal(format!("The quote that opens on line {line} is never closed"))
            .with_hint("The file may be cut short. Export it again, or close the quote"));
    }
    let names: Vec<String> = header.cells.iter().map(|name| keyword(name)).collect();
    check_header(&names, &drafts.names)?;
    let meanings = meanings(&header.cells, &drafts.names);
    let mut rows = rows(&tidied, separator).filter(|row| row.line != header.line).peekable();
    while let Some(mut row) = rows.next() {
        let location = format!("line {}", row.line);
        let is_header = || row.cells.iter().zip(&names).all(|(cell, name)| keyword(cell) == *name);
        let is_rule = || row.cells.iter().all(|cell| cell.trim_matches(['-', ':']).is_empty());
        if row.line < header.line {
            if !row.cells[0].to_lowercase().starts_with("sep=") {
                drafts.report.leave_out("Lines above the header", &location);
            }
        } else if rows.peek().is_none() && is_total(&row.cells) {
            drafts.report.leave_out("A row of totals", &location);
        } else if !is_header() && !is_rule() {
            check_width(&mut row, names.len(), separator)?;
            let mut draft = Draft::at(location);
            let cells = row.cells.into_iter().zip(&meanings).zip(&header.cells);
            for ((cell, meaning), name) in cells.filter(|((cell, _), _)| !cell.is_empty()) {
                match meaning {
                    Some(meaning) => draft.add(*meaning, unguarded(cell)),
                    None => drafts.report.unused(name),
                }
            }
            drafts.push(draft)?;
        }
    }
    let has = |name: &&str| names.iter().any(|own| own == name);
    let sign = SIGNS.iter().find(|(_, columns)| columns.iter().all(has));
    Ok(sign.map_or(Format::Spreadsheet, |(format, _)| *format))
}

/// Whether some row names a title and another field.
pub(super) fn has_header(text: &str, names: &Names) -> bool {
    find_header(text, names)
        .is_ok_and(|(_, row)| meanings(&row.cells, names).iter().flatten().count() > 1)
}

/// The separator and row that name the most fields, a title among them.
fn find_header(text: &str, names: &Names) -> Result<(u8, Row)> {
    let top = cut(text, HEADER_CHARS).0;
    let mut best: Option<((usize, usize), u8, Row)> = None;
    for separator in SEPARATORS {
        let mut most_above = 0;
        for (above, row) in rows(&tidy(top, separator).0, separator).take(HEADER_ROWS).enumerate() {
            let meanings = meanings(&row.cells, names).into_iter().flatten();
            let fields: HashSet<Field> = meanings.map(|meaning| meaning.field).collect();
            // Width tells a header from a title above it, but not from a row below it.
            let is_rival = |(_, _, other): &(_, _, Row)| other.line == row.line;
            let width = if best.as_ref().is_none_or(is_rival) { row.cells.len() } else { 0 };
            let score = (fields.len(), width);
            // A lone "Summary" far down a text is a heading, and a "To do" under a header is a cell.
            let may_be_alone = above < 3 && most_above < 3;
            let is_header = fields.contains(&Field::Title) && (fields.len() > 1 || may_be_alone);
            most_above = most_above.max(fields.len());
            if is_header && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, separator, row));
            }
        }
    }
    best.map(|(_, separator, row)| (separator, row)).ok_or_else(|| {
        let first = quoted(top.trim().lines().next().unwrap_or_default());
        refusal(format!("No known format, and no column of titles, in a file that starts {first}"))
            .with_hint("For a table, name a column Title, or add --column title=NAME")
    })
}

fn check_header(header: &[String], names: &Names) -> Result<()> {
    if header.len() > MAX_COLUMNS {
        let message = format!("A table has at most {MAX_COLUMNS} columns");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    match names.chosen.iter().find(|(column, _)| !header.contains(column)) {
        Some((column, _)) => Err(refusal(format!("There is no column {}", quoted(column)))
            .with_hint("Write --column FIELD=NAME, with NAME as the header spells it")),
        None => Ok(()),
    }
}

/// What each column holds. Without a column of titles, the description serves.
fn meanings(header: &[String], names: &Names) -> Vec<Option<Meaning>> {
    let mut meanings: Vec<_> = header.iter().map(|name| names.meaning(name)).collect();
    if !meanings.iter().flatten().any(|meaning| meaning.field == Field::Title) {
        let mut known = meanings.iter_mut().flatten();
        if let Some(meaning) = known.find(|meaning| meaning.name.ends_with("description")) {
            meaning.field = Field::Title;
        }
    }
    meanings
}

/// The rows that hold anything, with their cells trimmed.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.filter_map(|record| {
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let rest = text.as_bytes().get(usize::try_from(start.byte()).ok()?..)?;
        let blank = rest.iter().take_while(|byte| **byte == b'\n').count();
        let cells = record.iter().map(|cell| cell.trim().to_owned()).collect();
        Some(Row { line: usize::try_from(start.line()).ok()? + blank, cells })
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
}

/// Drops spaces before an opening quote, which would hide it, and finds one that never closes.
fn tidy(text: &str, separator: u8) -> (String, Option<usize>) {
    let mut tidied = String::with_capacity(text.len());
    let mut copied = 0;
    let mut line = 1;
    let mut opened = None;
    let mut just_closed = false;
    let mut blank_since = Some(0);
    for (at, byte) in text.bytes().enumerate() {
        line += usize::from(byte == b'\n');
        let was_closed = std::mem::take(&mut just_closed);
        match (byte, opened, blank_since) {
            (b'"', Some(_), _) => {
                opened = None;
                just_closed = true;
            }
            (_, Some(_), _) | (b' ', ..) => {}
            (b'"', None, Some(start)) => {
                tidied.push_str(&text[copied..start]);
                copied = at;
                opened = Some(line);
                blank_since = None;
            }
            (b'"', None, None) if was_closed => opened = Some(line),
            _ => blank_since = (byte == separator || byte == b'\n').then_some(at + 1),
        }
    }
    tidied.push_str(&text[copied..]);
    (tidied, opened)
}

/// Refuses a row that is wider than the header, since its cells may have slipped.
fn check_width(row: &mut Row, width: usize, separator: u8) -> Result<()> {
    let used = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if used > width && width == 1 {
        row.cells = vec![row.cells[..used].join(&format!("{} ", char::from(separator)))];
    } else if used > width {
        let message = format!("Line {} has {used} cells, but the header has {width}", row.line);
        let hint = format!("Put quotes around a cell that holds {:?}", char::from(separator));
        return Err(refusal(message).with_hint(hint));
    }
    Ok(())
}

fn is_total(cells: &[String]) -> bool {
    let mut words = cells.iter().filter(|cell| cell.contains(char::is_alphabetic));
    let is_label = |cell: &String| {
        let word = keyword(cell);
        let word = word.trim_end_matches(char::is_numeric);
        matches!(word, "total" | "totals" | "grandtotal" | "sum" | "summe")
    };
    words.next().is_some_and(is_label) && words.next().is_none()
}

/// A cell without the apostrophe that kept a spreadsheet from running it.
fn unguarded(cell: String) -> String {
    match cell.strip_prefix('\'') {
        Some(rest) if is_formula(rest) => rest.to_owned(),
        _ => cell,
    }
}
