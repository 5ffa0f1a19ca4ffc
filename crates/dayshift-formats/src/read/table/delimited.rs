//! CSV and its kin.

use std::borrow::Cow;

use csv::StringRecord;
use dayshift_api::{Error, Result};
use dayshift_time::text::quoted;

use super::header::{HEADER_ROWS, Header};
use super::{Row, Table, evidence};
use crate::Format;
use crate::read::budget::{MAX_RECORD, record_too_large};
use crate::read::draft::Drafts;
use crate::read::field::Names;
use crate::read::refusal;
use crate::read::source::Source;
use crate::read::text::cut;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far into the text the header is looked for.
const HEADER_CHARS: usize = 200_000;
/// The text is parsed in pieces of whole rows, of about this many bytes.
const PIECE: usize = 256 << 10;
/// Far more than a header may have, so that the refusal which names that limit comes first.
const MAX_CELLS: usize = 200_000;

pub(in crate::read) fn read(text: String, drafts: &mut Drafts) -> Result<Format> {
    let (separator, header) = find_header(&text, &drafts.names).ok_or_else(|| no_header(&text))?;
    header.check(&drafts.names)?;
    let shape = Shape::new(&header, separator);
    let mut source = Source::new(text.into_bytes(), &drafts.budget)?;
    let mut table = Table::new(header, "line".to_owned(), &drafts.budget);
    while !source.rest().is_empty() {
        let piece = Piece::first(source.rest(), separator, source.line());
        if let Some(error) = piece.fault {
            return Err(error);
        }
        let mut rows = Rows::new(&piece.text, separator, source.line());
        while let Some(row) = rows.next() {
            table.push(&shape.fit(row)?, &mut drafts.report)?;
        }
        source.advance(piece.length);
    }
    table.close(&mut drafts.report);
    if !evidence::holds_tasks(&table) {
        return Err(evidence::no_tasks(&table.header));
    }
    table.interpret(&mut drafts.report)?;
    table.into_drafts(drafts)
}

/// Whether some row names a title and another field.
pub(in crate::read) fn has_header(text: &str, names: &Names) -> bool {
    find_header(text, names).is_some_and(|(_, header)| header.meanings.iter().flatten().count() > 1)
}

/// The separator whose header names the most fields.
fn find_header(text: &str, names: &Names) -> Option<(u8, Header)> {
    let top = cut(text, HEADER_CHARS).0;
    let mut best: Option<(u8, Header)> = None;
    for separator in SEPARATORS {
        let piece = Piece::first(top.as_bytes(), separator, 1);
        let mut rows = Rows::new(&piece.text, separator, 1);
        let rows = std::iter::from_fn(|| rows.next().map(owned)).take(HEADER_ROWS);
        let Some(header) = Header::find(&Vec::from_iter(rows), names) else { continue };
        // Width tells two readings of one line apart, but not a header from a row below it.
        let is_better = |(_, other): &(u8, Header)| {
            let is_wider = header.number == other.number && header.width() > other.width();
            (header.fields().len(), is_wider) > (other.fields().len(), false)
        };
        if best.as_ref().is_none_or(is_better) {
            best = Some((separator, header));
        }
    }
    best
}

fn no_header(text: &str) -> Error {
    let first = text.trim_start().lines().next().unwrap_or_default();
    // A quote that opens in the header hides every name after it.
    if first.matches('"').count() % 2 == 1
        && let Some(stray_quote) = Piece::first(text.as_bytes(), b',', 1).fault
    {
        return stray_quote;
    }
    let first = quoted(first.trim_end());
    refusal(format!("No known format, and no column of titles, in a file that starts {first}"))
        .with_hint("For a table, name a column Title, or add --column title=NAME")
}

/// The rows of a piece that hold anything.
struct Rows<'a> {
    text: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    first_line: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a [u8], separator: u8, first_line: usize) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true);
        Self { text, reader: reader.from_reader(text), record: StringRecord::new(), first_line }
    }

    fn next(&mut self) -> Option<Row<'_>> {
        // The text is valid UTF-8 and in memory, so reading cannot fail.
        while self.reader.read_record(&mut self.record).ok()? {
            if self.record.iter().any(|cell| !cell.trim().is_empty()) {
                return self.row();
            }
        }
        None
    }

    fn row(&self) -> Option<Row<'_>> {
        // A record's position is that of the blank lines before it.
        let start = self.record.position()?;
        let rest = self.text.get(usize::try_from(start.byte()).ok()?..)?;
        let blank = rest.iter().take_while(|byte| **byte == b'\n').count();
        let mut cells = Vec::with_capacity(self.record.len());
        let trimmed = self.record.iter().map(|cell| Cow::from(cell.trim()));
        cells.extend(trimmed.enumerate().filter(|(_, cell)| !cell.is_empty()));
        let number = self.first_line + usize::try_from(start.line()).ok()? - 1 + blank;
        Some(Row { number, width: self.record.len(), cells })
    }
}

fn owned(row: Row<'_>) -> Row<'static> {
    let cells = row.cells.into_iter().map(|(column, cell)| (column, cell.into_owned().into()));
    Row { number: row.number, width: row.width, cells: cells.collect() }
}

/// Where a scan of the text stands.
#[derive(Clone, Copy)]
enum State {
    /// In the spaces that start a cell at this byte.
    Start(usize),
    Plain,
    Quoted(Quote),
    /// After a quote that ends the cell, unless another follows at once.
    Closed(Quote),
    /// In the spaces after a closing quote.
    After(Quote),
    /// In a cell that only starts with a quotation, as `"Save" button` does.
    Literal,
}

#[derive(Clone, Copy)]
struct Quote {
    line: usize,
    /// Whether it holds a separator or a line end.
    joins_cells: bool,
}

/// Whole rows, as the parser is to see them.
struct Piece {
    text: Vec<u8>,
    /// How many bytes of the file they took.
    length: usize,
    /// A stray quote, or a row that is too large.
    fault: Option<Error>,
}

impl Piece {
    /// The first rows of `text`, which starts on `line`. This drops spaces before an opening quote,
    /// which would hide it, protects quotes that are part of a cell's text, and finds the first stray
    /// quote.
    ///
    /// A lenient parser lets such a quote run on to the next one, and makes one cell of the rows
    /// between them. That next quote gives it away, by having text straight after it.
    fn first(mut text: &[u8], separator: u8, mut line: usize) -> Self {
        let mut tidied = Vec::with_capacity(PIECE);
        let mut copied = 0;
        let mut row_line = line;
        let mut cells = 0;
        let mut state = State::Start(0);
        let mut stray = None;
        for (at, byte) in text.iter().copied().enumerate() {
            let ends_cell = byte == separator || byte == b'\n';
            state = match (state, byte) {
                (State::Quoted(quote), b'"') => State::Closed(quote),
                (State::Quoted(quote), _) => {
                    State::Quoted(Quote { joins_cells: quote.joins_cells || ends_cell, ..quote })
                }
                (State::Literal, _) if ends_cell => {
                    tidied.extend(in_quotes(&text[copied..at]));
                    copied = at;
                    State::Start(at + 1)
                }
                (State::Literal, _) => state,
                _ if ends_cell => State::Start(at + 1),
                (State::Start(_), b' ') => state,
                (State::Start(start), b'"') => {
                    tidied.extend(&text[copied..start]);
                    copied = at;
                    State::Quoted(Quote { line, joins_cells: false })
                }
                (State::Closed(quote), b'"') => State::Quoted(quote),
                (State::Closed(quote) | State::After(quote), b' ' | b'\t') => State::After(quote),
                (State::Closed(quote) | State::After(quote), _) if quote.joins_cells => {
                    stray.get_or_insert_with(|| stray_quote(quote.line, line));
                    State::Plain
                }
                (State::Closed(_) | State::After(_), _) => State::Literal,
                _ => State::Plain,
            };
            if at > PIECE + MAX_RECORD || cells > MAX_CELLS {
                let fault = stray.unwrap_or_else(|| too_large(state, row_line));
                return Self { text: tidied, length: at, fault: Some(fault) };
            }
            if !ends_cell {
                continue;
            }
            let is_outside = matches!(state, State::Start(_));
            cells += usize::from(is_outside);
            line += usize::from(byte == b'\n');
            if is_outside && byte == b'\n' {
                (row_line, cells) = (line, 0);
                if at >= PIECE {
                    text = &text[..=at];
                    break;
                }
            }
        }
        match state {
            State::Literal => tidied.extend(in_quotes(&text[copied..])),
            _ => tidied.extend(&text[copied..]),
        }
        if let State::Quoted(Quote { line, .. }) = state {
            stray.get_or_insert_with(|| {
                refusal(format!("The quote that opens on line {line} is never closed"))
                    .with_hint("The file may be cut short. Export it again, or close the quote")
            });
        }
        Self { text: tidied, length: text.len(), fault: stray }
    }
}

/// The refusal of the row that starts on `line`.
fn too_large(state: State, line: usize) -> Error {
    let error = record_too_large(&format!("line {line}"));
    match state {
        State::Quoted(_) => error.with_hint("Close the quote that opens in it, or shorten it"),
        _ => error,
    }
}

fn in_quotes(cell: &[u8]) -> Vec<u8> {
    format!("\"{}\"", String::from_utf8_lossy(cell).replace('"', "\"\"")).into_bytes()
}

fn stray_quote(opens: usize, closes: usize) -> Error {
    let reach = if opens == closes { "other cells".to_owned() } else { format!("line {closes}") };
    refusal(format!("The quote that opens on line {opens} is stray: it runs on into {reach}"))
        .with_hint("Close or remove it. Inside quotes, write a quote twice")
}

/// What the header says that each row under it looks like.
struct Shape {
    header_line: usize,
    width: usize,
    separator: char,
    title_column: Option<usize>,
    /// Trackers quote their cells rightly, and people may not.
    is_typed: bool,
}

impl Shape {
    fn new(header: &Header, separator: u8) -> Self {
        let title_column = header.title().map(|(column, _)| column);
        Self {
            header_line: header.number,
            width: header.width(),
            separator: char::from(separator),
            title_column: title_column.filter(|_| header.stand_in_title().is_none()),
            is_typed: header.format == Format::Spreadsheet,
        }
    }

    /// Refuses a row whose cells may have slipped, or that has swallowed others.
    fn fit<'a>(&self, mut row: Row<'a>) -> Result<Row<'a>> {
        if row.number <= self.header_line {
            return Ok(row);
        }
        let Self { width, separator, .. } = *self;
        let used = row.cells.last().map_or(0, |(column, _)| column + 1);
        if used > width && width == 1 {
            let cells = Vec::from_iter(row.cells.into_iter().map(|(_, cell)| cell));
            row.cells = vec![(0, cells.join(format!("{separator} ").as_str()).into())];
        } else if used > width {
            let message =
                format!("Line {} has {used} cells, but the header has {width}", row.number);
            let hint = format!("Put quotes around a cell that holds {separator:?}");
            return Err(refusal(message).with_hint(hint));
        }
        let mut line = row.number;
        for (column, cell) in &row.cells {
            let last_line = line + cell.bytes().filter(|byte| *byte == b'\n').count();
            if self.is_typed && last_line > line && self.is_rows(*column, cell) {
                return Err(stray_quote(line, last_line));
            }
            line = last_line;
        }
        Ok(row)
    }

    /// Whether a cell's lines are whole rows. Two stray quotes can pair up as valid CSV, as when
    /// a later cell ends in the sign for inches.
    fn is_rows(&self, column: usize, cell: &str) -> bool {
        let counts: Vec<usize> =
            cell.split('\n').map(|line| line.matches(self.separator).count()).collect();
        let [first, between @ .., last] = counts.as_slice() else { return false };
        let whole = self.width - 1;
        // A note may have a comma on each of its lines by chance.
        let is_telling = self.title_column == Some(column) || (whole > 1 && !between.is_empty());
        whole > 0
            && is_telling
            && first + column == whole
            && *last == column
            && between.iter().all(|count| *count == whole)
    }
}
