//! Whether a row is finished, where its columns disagree.
//!
//! A status is a word that a team chose and may forget to change. Jira's category and a completion
//! date or tick are what the tracker itself goes by, so they count first.

use dayshift_api::Result;
use dayshift_time::text::quoted;

use super::{Record, Table};
use crate::read::field::Field;
use crate::read::words::{self, Stage};
use crate::read::{dates, languages, text};
use crate::{Format, Report};

pub(super) fn settle(table: &mut Table, report: &mut Report) -> Result<()> {
    read_progress(table)?;
    let format = table.header.format;
    let dates_are_plans = format == Format::Spreadsheet && are_dates_plans(&table.records);
    if dates_are_plans {
        let reason = "Every row has a completion date, so they are plans, and the status decides";
        report.assume(reason, &table.records[0].location);
    }
    table.edit(|record| {
        let category = record.first(Field::StatusCategory).and_then(words::stage);
        let (is_done, cause) = match (category, format) {
            (Some(category), _) => (is_finished(category), "its status category"),
            (None, Format::Asana) => (is_completed(record), "Asana's completion"),
            // These keep the date of an earlier closing.
            (None, Format::Jira | Format::GitHub | Format::DayshiftCsv) => return Ok(()),
            (None, _) if is_completed(record) && !is_reopened(record) && !dates_are_plans => {
                (true, "its completion date or tick")
            }
            (None, _) => return Ok(()),
        };
        overrule(record, is_done, cause, report);
        Ok(())
    })
}

/// Replaces a status that says the opposite. On an open item it stays as a label.
fn overrule(record: &mut Record, is_done: bool, cause: &str, report: &mut Report) {
    let Some(status) = record.first(Field::Status).map(str::to_owned) else { return };
    let ticked = words::tick(&status);
    if words::status(&status).map(is_finished).or(ticked) != Some(!is_done) {
        return;
    }
    let verdict = if is_done { "done" } else { "open" };
    let reason = format!("The status {} became {verdict}, by {cause}", quoted(&status));
    report.assume(&reason, &record.location);
    record.values.push_first(Field::Status, verdict);
    if !is_done {
        record.append(Field::Labels, "labels", &text::slug(&status));
    }
}

fn is_finished(stage: Stage) -> bool {
    matches!(stage, Stage::Done | Stage::Cancelled | Stage::Archived | Stage::Deleted)
}

/// A tick decides, and failing that a date.
fn is_completed(record: &Record) -> bool {
    let ticked = record.all(Field::Done).find_map(words::tick);
    ticked.unwrap_or_else(|| has_completion_date(record))
}

fn has_completion_date(record: &Record) -> bool {
    let is_date = |cell: &str| cell.chars().filter(char::is_ascii_digit).count() >= 4;
    record.all(Field::Done).any(is_date)
}

fn is_reopened(record: &Record) -> bool {
    record.first(Field::Status).is_some_and(|status| languages::english(status) == "reopened")
}

/// A column called "Completion date" may hold the dates that are hoped for.
fn are_dates_plans(records: &[Record]) -> bool {
    let stages = records.iter().filter_map(|record| words::stage(record.first(Field::Status)?));
    let has_ticks =
        || records.iter().flat_map(|it| it.all(Field::Done)).any(|it| words::tick(it).is_some());
    records.iter().all(has_completion_date)
        && stages.filter(|stage| !is_finished(*stage)).count() > 1
        && !has_ticks()
}

/// Turns shares such as `75%`, `0.75` or `75`, and words in their place, into ticks and statuses.
fn read_progress(table: &mut Table) -> Result<()> {
    for record in &mut table.records {
        record.values.change(Field::Done, |meaning, cell| {
            if share(cell).is_some() && words::tick(cell).is_none() && !dates::is_day_number(cell) {
                meaning.field = Field::Progress;
            }
            None
        });
    }
    // A sheet keeps 75% as 0.75, and a person may type 75.
    let cells = table.records.iter().flat_map(|record| record.all(Field::Progress));
    let numbers = cells.filter(|cell| !cell.ends_with('%')).filter_map(share);
    let whole = if numbers.fold(0.0, f64::max) > 1.0 { 100.0 } else { 1.0 };
    table.edit(|record| {
        let Some(cell) = record.first(Field::Progress).map(str::to_owned) else { return Ok(()) };
        let whole = if cell.ends_with('%') { 100.0 } else { whole };
        match share(&cell) {
            Some(share) if share >= whole => record.append(Field::Status, "progress", "done"),
            Some(_) => {}
            None => record.append(Field::Status, "progress", &cell),
        }
        Ok(())
    })
}

fn share(cell: &str) -> Option<f64> {
    let number = cell.trim_end_matches('%').trim_end().replace(',', ".");
    number.parse().ok().filter(|number: &f64| number.is_finite())
}
