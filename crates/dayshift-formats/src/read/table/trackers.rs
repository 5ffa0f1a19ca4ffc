//! Cells that mean something of their own in one tracker's table.

use dayshift_api::Result;
use dayshift_time::text::quoted;

use super::{Record, Table};
use crate::read::field::{Field, Meaning};
use crate::read::text::keyword;
use crate::read::values::Shape;
use crate::read::{languages, waits, words};
use crate::{Format, Report};

const TRELLO_COLOURS: &str = "green yellow orange red purple blue sky lime pink black null";

pub(super) fn interpret(table: &mut Table, report: &mut Report) -> Result<()> {
    let format = table.header.format;
    // Before sections had a column, Asana wrote each as a task whose name ends in a colon.
    if format == Format::Asana && table.header.has("taskid") && !table.header.has("sectioncolumn") {
        table.records.retain(|record| !is_asana_section(record, report));
    }
    // Trello's API says "closed" for archived, and scripts write its names into their tables.
    let is_trello = format == Format::Trello || table.header.has("duecomplete");
    table.edit(|record| {
        name_holds(record);
        if format == Format::Jira {
            translate_issue_type(record);
        }
        if format == Format::Asana {
            split_projects(record);
        }
        if is_trello {
            trello_card(record);
            trello_list(record, report);
        }
        Ok(())
    })
}

fn is_asana_section(record: &Record, report: &mut Report) -> bool {
    let is_section = record.first(Field::Title).is_some_and(|title| title.ends_with(':'));
    if is_section {
        report.leave_out("Headings of sections", &record.location);
    }
    is_section
}

/// A tick under "On hold" is a poor reason by itself, so the column's name goes before it.
fn name_holds(record: &mut Record) {
    record.values.change(Field::Parked, |meaning, value| {
        let is_meant = !words::is_nothing(value) && words::tick(value) != Some(false);
        (meaning.name != "parked" && is_meant).then(|| format!("{}: {value}", meaning.name))
    });
}

fn translate_issue_type(record: &mut Record) {
    record.values.change(Field::Kind, |_, kind| languages::issue_type(kind).map(str::to_owned));
}

/// A task may be in several of Asana's projects, which one cell lists.
fn split_projects(record: &mut Record) {
    let is_several = |meaning: Meaning, cell: &str| meaning.name == "project" && cell.contains(',');
    for (meaning, cell) in record.values.take_if(is_several) {
        for project in cell.split(',') {
            record.values.push(meaning, Shape::Cell, project.trim());
        }
    }
}

fn trello_card(record: &mut Record) {
    record.values.change(Field::Labels, |_, labels| {
        let names = Vec::from_iter(labels.split(',').map(without_colour));
        (!labels.starts_with('[')).then(|| names.join(","))
    });
    record.values.change(Field::Done, |meaning, _| {
        if meaning.name == "closed" {
            meaning.field = Field::Archived;
        }
        None
    });
}

/// A list whose name is no status is a label. A board often has several like "Done (March)".
fn trello_list(record: &mut Record, report: &mut Report) {
    let is_own =
        |meaning: Meaning, list: &str| meaning.name == "list name" && waits::is_unknown(list);
    for (_, list) in record.values.take_if(is_own) {
        record.append(Field::Group, "list", &list);
        if let Some(first) = words::finishing_word(&list) {
            record.append(Field::Status, "list name", first);
        } else {
            let reason = format!("The list {} does not finish its cards", quoted(&list));
            report.assume(&reason, &record.location);
        }
    }
}

/// `Urgent` for `Urgent (red)`. A label with no name is known by its colour.
fn without_colour(label: &str) -> &str {
    let Some((name, colour)) = label.trim().strip_suffix(')').and_then(|it| it.rsplit_once('('))
    else {
        return label;
    };
    let hue = keyword(colour.split('_').next().unwrap_or(colour));
    match name.trim() {
        _ if !TRELLO_COLOURS.split(' ').any(|known| known == hue) => label,
        "" => colour,
        name => name,
    }
}
