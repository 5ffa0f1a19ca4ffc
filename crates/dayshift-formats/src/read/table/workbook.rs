//! Excel's `.xlsx`: each sheet that holds tasks is a table.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;
use zip::ZipArchive;

use super::header::Header;
use super::references::TakenIds;
use super::{Row, Table, evidence};
use crate::read::draft::{Drafts, check_count, check_inherited};
use crate::read::field::{Field, Names};
use crate::read::size::Budget;
use crate::read::text::keyword;
use crate::read::words::{self, Stage};
use crate::read::{MAX_BYTES, refusal};
use crate::{Format, Report};

const MAX_SHEETS: usize = 500;
/// A parsed style takes many times the room of its XML.
const MAX_STYLE_BYTES: u64 = 16 << 20;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Whether a file is a ZIP archive, as a workbook is.
pub(in crate::read) fn is_like(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(in crate::read) fn read(bytes: &[u8], drafts: &mut Drafts) -> Result<Format> {
    check_archive(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut tables = tables(&mut book, &drafts.names, &mut drafts.report)?;
    let mut taken = TakenIds::default();
    let are_several = tables.len() > 1;
    for (sheet, table) in &mut tables {
        table.interpret(&mut drafts.report);
        if are_several {
            taken.keep_apart(table, sheet);
            mark_with_sheet(table, sheet);
        }
    }
    let mut formats = Vec::new();
    for (_, table) in tables {
        formats.push(table.into_drafts(drafts)?);
    }
    let tracker = formats.into_iter().find(|format| *format != Format::Spreadsheet);
    Ok(tracker.unwrap_or(Format::Workbook))
}

/// Refuses another kind of archive, and one that unpacks past the limits, before any is parsed.
fn check_archive(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |end: &[u8]| archive.file_names_raw().any(|name| name.ends_with(end));
    if !has(b"workbook.xml") {
        return Err(refusal("Cannot read the file: it is a ZIP archive, but no .xlsx workbook")
            .with_hint("Save an .ods, .xlsb or Numbers file as .xlsx or CSV. Unpack an archive"));
    }
    let mut unpacked = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        unpacked = unpacked.saturating_add(part.size());
        if unpacked > MAX_BYTES {
            return Err(too_much(format!("unpacks to at most {} MB", MAX_BYTES >> 20)));
        }
        if part.name_raw().ends_with(b"styles.xml") && part.size() > MAX_STYLE_BYTES {
            return Err(too_much(format!("has at most {} MB of styles", MAX_STYLE_BYTES >> 20)));
        }
    }
    // Those sizes are only what the archive claims.
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let claimed = part.size();
        if io::copy(&mut part.take(claimed + 1), &mut io::sink()).map_err(damaged)? > claimed {
            return Err(damaged("a part is larger than it claims"));
        }
    }
    Ok(())
}

/// The sheets that hold tasks, by name. The others are reported.
fn tables(book: &mut Book, names: &Names, report: &mut Report) -> Result<Vec<(String, Table)>> {
    let sheets = book.sheets_metadata().to_vec();
    if sheets.len() > MAX_SHEETS {
        return Err(too_much(format!("has at most {MAX_SHEETS} sheets")));
    }
    let mut budget = Budget::default();
    let mut tables = Vec::new();
    let mut count = 0;
    let mut first_refusal = None;
    for sheet in &sheets {
        let name = &sheet.name;
        check_inherited(name)?;
        if sheet.visible != SheetVisible::Visible {
            report.leave_out("Hidden sheets", name);
            continue;
        }
        if sheets.len() > 1 && is_template(name) {
            report.leave_out("Sheets of templates and examples", name);
            continue;
        }
        let cells = match sheet.typ {
            SheetType::WorkSheet => Cells::read(book, name, &mut budget)?,
            _ => Cells::default(),
        };
        let Some(header) = Header::find(cells.rows.iter().cloned(), names) else {
            report.leave_out("Sheets with no list of tasks", name);
            continue;
        };
        // A sheet of figures may start with the heading "Summary".
        let is_summary = header.title().is_some_and(|(_, title)| title.name == "summary");
        let is_heading =
            is_summary && header.fields().len() == 1 && !evidence::names_tasks(&header);
        if let Err(error) = header.check(names) {
            report.leave_out(&error.message, name);
            first_refusal.get_or_insert(error);
            continue;
        }
        let merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
        // What a sheet leaves out is only told if the sheet is taken.
        let mut with_sheet = report.clone();
        let table = cells.into_table(header, &merged, name, &mut budget, &mut with_sheet)?;
        if is_heading || !evidence::holds_tasks(&table) {
            report.leave_out("Sheets with no list of tasks", name);
            first_refusal.get_or_insert_with(|| evidence::no_tasks(&table.header));
        } else if table.records.is_empty() {
            report.leave_out("Sheets with a header and no rows", name);
            first_refusal.get_or_insert_with(|| no_rows(name));
        } else {
            *report = with_sheet;
            count += table.records.len();
            check_count(count)?;
            tables.push((name.clone(), table));
        }
    }
    if tables.is_empty() {
        return Err(first_refusal.unwrap_or_else(|| no_titles(&sheets)));
    }
    Ok(tables)
}

fn is_template(sheet: &str) -> bool {
    let name = keyword(sheet);
    matches!(name.trim_end_matches('s'), "template" | "example" | "sample" | "instruction")
}

/// What a sheet holds.
#[derive(Default)]
struct Cells {
    rows: Vec<Row>,
    /// Rows and columns of errors such as `#REF!`, and of formulas that were never worked out.
    without_value: Vec<(usize, usize)>,
}

impl Cells {
    /// Reads cell by cell, since a stray one far away would make a grid of billions.
    fn read(book: &mut Book, sheet: &str, budget: &mut Budget) -> Result<Self> {
        let mut cells = Self::default();
        let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            let number = cell.pos.0 as usize + 1;
            let column = cell.pos.1 as usize;
            let text = text(&cell.value);
            budget.spend(&text)?;
            let is_uncomputed = cell.formula.is_some() && cell.value == DataRef::Empty;
            if is_uncomputed || matches!(cell.value, DataRef::Error(_)) {
                cells.without_value.push((number, column));
            } else if !text.is_empty() {
                cells.push(number, column, text);
            }
        }
        Ok(cells)
    }

    fn push(&mut self, number: usize, column: usize, text: String) {
        match self.rows.last_mut() {
            Some(row) if row.number == number => {
                row.width = row.width.max(column + 1);
                row.cells.push((column, text));
            }
            _ => self.rows.push(Row { number, width: column + 1, cells: vec![(column, text)] }),
        }
    }

    fn into_table(
        mut self,
        header: Header,
        merged: &[Dimensions],
        sheet: &str,
        budget: &mut Budget,
        report: &mut Report,
    ) -> Result<Table> {
        let place = format!("sheet {}, row", quoted(sheet));
        for (number, column) in &self.without_value {
            if *number > header.number && header.meaning(*column).is_some() {
                let cell = format!("{place} {number}: {}", header.name(*column));
                report.leave_out("Errors, and formulas with no saved value", &cell);
            }
        }
        for area in merged {
            self.fill_down(area, &header, budget)?;
        }
        let banners: HashSet<usize> =
            merged.iter().filter_map(|area| banner(area, &header)).collect();
        self.rows.retain(|row| {
            let is_heading = row.cells.len() == 1 && banners.contains(&row.number);
            if is_heading {
                report.leave_out("Headings of sections", &format!("{place} {}", row.number));
            }
            !is_heading
        });
        Table::new(header, self.rows.into_iter().map(Ok), &place, report)
    }

    /// A cell that is merged over several rows, such as a status, holds for each of them.
    fn fill_down(&mut self, area: &Dimensions, header: &Header, budget: &mut Budget) -> Result<()> {
        let top = area.start.0 as usize + 1;
        let bottom = area.end.0 as usize + 1;
        let column = area.start.1 as usize;
        let field = header.meaning(column).map(|meaning| meaning.field);
        if top <= header.number || matches!(field, None | Some(Field::Title | Field::Id)) {
            return Ok(());
        }
        let start = self.rows.partition_point(|row| row.number < top);
        let mut rows = self.rows[start..].iter_mut().take_while(|row| row.number <= bottom);
        let first = rows.next().filter(|row| row.number == top);
        let Some(cell) = first.and_then(|row| row.cells.iter().find(|(at, _)| *at == column))
        else {
            return Ok(());
        };
        for row in rows {
            budget.spend(&cell.1)?;
            row.cells.push(cell.clone());
        }
        Ok(())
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

/// Labels each row with its sheet. One called Done or Archived also says what has become of it.
fn mark_with_sheet(table: &mut Table, sheet: &str) {
    let stage = words::stage(sheet);
    let is_status = matches!(stage, Some(Stage::Done | Stage::Cancelled));
    for record in &mut table.records {
        record.append(Field::Group, "sheet", sheet);
        if is_status {
            record.append(Field::Status, "sheet", sheet);
        } else if stage == Some(Stage::Archived) {
            record.append(Field::Archived, "sheet", "yes");
        }
    }
}

fn no_titles(sheets: &[calamine::Sheet]) -> Error {
    let names: Vec<String> = sheets.iter().take(10).map(|sheet| quoted(&sheet.name)).collect();
    refusal(format!("No visible sheet has a column of titles, among {}", names.join(", ")))
        .with_hint("Name a column Title, or add --column title=NAME")
}

fn no_rows(sheet: &str) -> Error {
    refusal(format!("There are no tasks under the header of the sheet {}", quoted(sheet)))
}

fn damaged(cause: impl Display) -> Error {
    refusal(format!("Cannot read the workbook: {}", quoted(&cause.to_string())))
        .with_hint("It may be damaged or cut short. Save it again as .xlsx or CSV")
}

fn too_much(limit: String) -> Error {
    Error::new(Code::LimitExceeded, format!("A workbook that is imported {limit}"))
        .with_hint("Save the sheet of tasks as CSV")
}
