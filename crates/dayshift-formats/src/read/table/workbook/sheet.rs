//! One sheet, row by row. A grid would have billions of cells if a stray one were far away.

use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;

use calamine::{DataRef, Dimensions, XlsxCellReader};
use dayshift_api::Result;

use super::{Book, damaged};
use crate::Report;
use crate::read::budget::{Budget, MAX_RECORD, record_too_large};
use crate::read::check_size;
use crate::read::field::{Field, Names};
use crate::read::table::header::{HEADER_ROWS, Header};
use crate::read::table::{Row, Table};

/// As in Excel.
const MAX_COLUMNS: usize = 16_384;
/// What a cell counts for besides its text, against [`MAX_RECORD`].
const CELL_BYTES: usize = 64;

struct Cell {
    number: usize,
    column: usize,
    /// None for an error such as `#REF!`, or a formula that was never worked out.
    text: Option<String>,
}

pub(super) struct Rows<'a, 'file> {
    reader: XlsxCellReader<'a, Cursor<&'file [u8]>>,
    /// The first cell of the next row.
    ahead: Option<Cell>,
    is_ended: bool,
    /// The columns of the latest row's cells that have no value.
    without_value: Vec<usize>,
    /// The text of all sheets so far. A workbook stores a text once, however often it is used.
    bytes: &'a mut u64,
}

impl<'a, 'file> Rows<'a, 'file> {
    pub(super) fn new(book: &'a mut Book<'file>, sheet: &str, bytes: &'a mut u64) -> Result<Self> {
        let reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
        Ok(Self { reader, ahead: None, is_ended: false, without_value: Vec::new(), bytes })
    }

    pub(super) fn header(mut self, names: &Names, budget: &Budget) -> Result<Option<Header>> {
        let mut held = budget.part();
        let mut rows = Vec::new();
        while rows.len() < HEADER_ROWS
            && let Some(row) = self.next()?
        {
            // Each is tried as a header, which has several copies of its names.
            held.spend(row.cells.iter().map(|(_, cell)| 4 * (cell.len() + CELL_BYTES)).sum())?;
            rows.extend((!row.cells.is_empty()).then_some(row));
        }
        Ok(Header::find(&rows, names))
    }

    /// Puts the rows into `table`.
    pub(super) fn fill(
        mut self,
        table: &mut Table,
        mut merges: Merges,
        report: &mut Report,
    ) -> Result<()> {
        table.budget.spend(merges.tall.len() * size_of::<Dimensions>())?;
        while let Some(mut row) = self.next()? {
            let Table { header, place, .. } = &*table;
            let number = row.number;
            for column in &self.without_value {
                if number > header.number && header.meaning(*column).is_some() {
                    let cell = format!("{place} {number}: {}", header.name(*column));
                    report.leave_out("Errors, and formulas with no saved value", &cell);
                }
            }
            if row.cells.is_empty() {
                continue;
            }
            self.count(merges.fill_down(&mut row)?)?;
            if row.cells.len() == 1 && merges.banners.contains(&number) {
                report.leave_out("Headings of sections", &format!("{place} {number}"));
            } else {
                table.push(&row, report)?;
            }
        }
        table.close(report);
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Row<'static>>> {
        let Some(mut cell) = self.cell()? else { return Ok(None) };
        let mut row = Row { number: cell.number, width: 0, cells: Vec::new() };
        let mut size = 0;
        self.without_value.clear();
        while cell.number == row.number {
            size += CELL_BYTES + cell.text.as_ref().map_or(0, String::len);
            if size > MAX_RECORD || cell.column >= MAX_COLUMNS {
                return Err(record_too_large(&format!("row {}", row.number)));
            }
            match cell.text {
                Some(text) => {
                    row.width = row.width.max(cell.column + 1);
                    row.cells.push((cell.column, text.into()));
                }
                None => self.without_value.push(cell.column),
            }
            let Some(next) = self.cell()? else { return Ok(Some(row)) };
            cell = next;
        }
        self.ahead = Some(cell);
        Ok(Some(row))
    }

    /// The next cell that is not empty.
    fn cell(&mut self) -> Result<Option<Cell>> {
        while self.ahead.is_none() && !self.is_ended {
            let Some(cell) = self.reader.next_cell_with_formula_metadata().map_err(damaged)? else {
                self.is_ended = true;
                break;
            };
            let is_uncomputed = cell.formula.is_some() && cell.value == DataRef::Empty;
            let has_value = !is_uncomputed && !matches!(cell.value, DataRef::Error(_));
            let text = has_value.then(|| text(&cell.value));
            self.count(text.as_ref().map_or(0, String::len))?;
            if text.as_deref() != Some("") {
                let (number, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
                self.ahead = Some(Cell { number, column, text });
            }
        }
        Ok(self.ahead.take())
    }

    fn count(&mut self, bytes: usize) -> Result<()> {
        *self.bytes += bytes as u64;
        check_size(*self.bytes)
    }
}

/// A sheet's merged cells.
pub(super) struct Merges {
    /// The rows that are headings, if they hold one cell.
    banners: HashSet<usize>,
    /// Those over several rows that are yet to start, the nearest last.
    tall: Vec<Dimensions>,
    /// Those that have started, by column: each one's last row and its text.
    open: BTreeMap<usize, (usize, String)>,
}

impl Merges {
    pub(super) fn new(mut areas: Vec<Dimensions>, header: &Header) -> Self {
        let banners = areas.iter().filter_map(|area| banner(area, header)).collect();
        areas.retain(|area| {
            let field = header.meaning(area.start.1 as usize).map(|meaning| meaning.field);
            let is_below = area.start.0 as usize >= header.number && area.end.0 > area.start.0;
            is_below && !matches!(field, None | Some(Field::Title | Field::Id))
        });
        areas.sort_unstable_by_key(|area| std::cmp::Reverse(area.start.0));
        Self { banners, tall: areas, open: BTreeMap::new() }
    }

    /// A cell that is merged over several rows, such as a status, holds for each of them.
    /// Gives how many bytes that added.
    fn fill_down(&mut self, row: &mut Row) -> Result<usize> {
        self.open.retain(|_, (bottom, _)| *bottom >= row.number);
        let copies =
            Vec::from_iter(self.open.iter().map(|(at, (_, text))| (*at, text.clone().into())));
        let bytes = self.open.values().map(|(_, text)| text.len()).sum();
        if bytes > MAX_RECORD {
            return Err(record_too_large(&format!("row {}", row.number)));
        }
        while let Some(area) = self.tall.pop_if(|area| (area.start.0 as usize) < row.number) {
            let column = area.start.1 as usize;
            let cell = row.cells.binary_search_by_key(&column, |(at, _)| *at);
            if let Some(at) = cell.ok().filter(|_| area.start.0 as usize + 1 == row.number) {
                let bottom = area.end.0 as usize + 1;
                self.open.entry(column).or_insert_with(|| (bottom, row.cells[at].1.to_string()));
            }
        }
        row.cells.extend(copies);
        Ok(bytes)
    }
}

/// The row of a cell that is merged across the titles and another field, as a heading is.
fn banner(area: &Dimensions, header: &Header) -> Option<usize> {
    let number = area.start.0 as usize + 1;
    let columns = area.start.1 as usize..=area.end.1 as usize;
    let (title, _) = header.title()?;
    let mut others = (0..header.width()).filter(|at| *at != title && columns.contains(at));
    let is_across = columns.contains(&title) && others.any(|at| header.meaning(at).is_some());
    (is_across && number > header.number).then_some(number)
}

/// A cell as a table in text would have it. A date is ISO 8601, whatever its format shows.
fn text(value: &DataRef) -> String {
    match value {
        DataRef::SharedString(text) => text.trim().to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.trim().to_owned()
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(tick) => tick.to_string(),
        // A formula that copies an empty cell gives day 0.
        DataRef::DateTime(date) if date.as_f64() == 0.0 => String::new(),
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if date.as_f64() < 1.0 => format!("{hour:02}:{minute:02}"),
            _ if date.is_duration() => format!("{} hours", date.as_f64() * 24.0),
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}
