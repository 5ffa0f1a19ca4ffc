//! Excel's `.xlsx`: each sheet that holds tasks is a table.

mod archive;
mod sheet;

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use self::sheet::{Merges, Rows};
use super::references::TakenIds;
use super::{Table, evidence};
use crate::read::budget::Budget;
use crate::read::draft::{Drafts, check_count, check_inherited};
use crate::read::field::{Field, Names};
use crate::read::refusal;
use crate::read::text::keyword;
use crate::read::words::{self, Stage};
use crate::{Format, Report};

const MAX_SHEETS: usize = 500;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Whether a file is a ZIP archive, as a workbook is.
pub(in crate::read) fn is_like(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(in crate::read) fn read(bytes: &[u8], drafts: &mut Drafts) -> Result<Format> {
    let mut held = drafts.budget.part();
    held.spend(bytes.len())?;
    archive::check(bytes, &mut held)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut tables = tables(&mut book, &drafts.names, &held, &mut drafts.report)?;
    drop(book);
    let mut taken = TakenIds::default();
    let are_several = tables.len() > 1;
    for (sheet, table) in &mut tables {
        table.interpret(&mut drafts.report)?;
        if are_several {
            taken.keep_apart(table, sheet)?;
            mark_with_sheet(table, sheet)?;
        }
    }
    let mut formats = Vec::new();
    for (_, table) in tables {
        formats.push(table.into_drafts(drafts)?);
    }
    let tracker = formats.into_iter().find(|format| *format != Format::Spreadsheet);
    Ok(tracker.unwrap_or(Format::Workbook))
}

/// The sheets that hold tasks, by name. The others are reported.
fn tables(
    book: &mut Book,
    names: &Names,
    budget: &Budget,
    report: &mut Report,
) -> Result<Vec<(String, Table)>> {
    let sheets = book.sheets_metadata().to_vec();
    if sheets.len() > MAX_SHEETS {
        return Err(too_much(format!("has at most {MAX_SHEETS} sheets")));
    }
    let mut bytes = 0;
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
        let header = match sheet.typ {
            SheetType::WorkSheet => Rows::new(book, name, &mut bytes)?.header(names, budget)?,
            _ => None,
        };
        let Some(header) = header else {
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
        let merges = Merges::new(book.merge_cells_by_sheet_name(name).map_err(damaged)?, &header);
        // What a sheet leaves out is only told if the sheet is taken.
        let mut with_sheet = report.clone();
        let mut table = Table::new(header, format!("sheet {}, row", quoted(name)), budget);
        Rows::new(book, name, &mut bytes)?.fill(&mut table, merges, &mut with_sheet)?;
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

/// Labels each row with its sheet. One called Done or Archived also says what has become of it.
fn mark_with_sheet(table: &mut Table, sheet: &str) -> Result<()> {
    let stage = words::stage(sheet);
    let is_status = matches!(stage, Some(Stage::Done | Stage::Cancelled));
    table.edit(|record| {
        record.append(Field::Group, "sheet", sheet);
        if is_status {
            record.append(Field::Status, "sheet", sheet);
        } else if stage == Some(Stage::Archived) {
            record.append(Field::Archived, "sheet", "yes");
        }
        Ok(())
    })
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
