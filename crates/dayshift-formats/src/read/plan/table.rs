//! A table of tasks among a plan's other text.

use super::inline::{self, plain};
use super::outline::{self, Line};
use super::task::Task;
use super::tick;
use crate::read::draft::Drafts;
use crate::read::field::{Field, Meaning};

/// A task for each row, unless the table is of something else. Where tasks are `expected`, any
/// column of titles will do.
pub(super) fn tasks<'a>(
    rows: &[Line<'a>],
    is_expected: bool,
    drafts: &mut Drafts,
) -> Option<Vec<Task<'a>>> {
    let (header, rows) = rows.split_first()?;
    let header = Vec::from_iter(outline::cells(header.text).iter().map(|name| plain(name)));
    let mut meanings = Vec::from_iter(header.iter().map(|name| drafts.names.meaning(name)));
    let first_row = rows.iter().map(|row| outline::cells(row.text)).find(|row| !row.is_empty())?;
    for (meaning, cell) in meanings.iter_mut().zip(&first_row) {
        let cell = plain(cell);
        let (tick, rest) = tick::leading(&cell);
        match meaning {
            Some(it) if it.field == Field::Title && is_only_id(&cell) => it.field = Field::Id,
            None if tick.is_some_and(|tick| tick.is_box) && rest.is_empty() => {
                *meaning = Some(Field::Status.into());
            }
            _ => {}
        }
    }
    let column = |field| {
        let own = meanings.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)));
        own.filter(|(_, it)| it.field == field).min_by_key(|(_, it)| it.rank).map(|(at, _)| at)
    };
    let title = column(Field::Title).or_else(|| column(Field::Body))?;
    let is_tracked = [Field::Status, Field::Done, Field::Priority, Field::Assignee, Field::Due]
        .into_iter()
        .any(|field| column(field).is_some());
    let names_tasks = |it: &Meaning| ["task", "todo", "action item"].contains(&it.name);
    let has_tasks = meanings.iter().flatten().any(names_tasks);
    let is_chosen = !drafts.names.chosen.is_empty();
    let has_status = column(Field::Status).is_some();
    let is_listed = is_tracked || column(Field::Id).is_some();
    let is_titled = meanings[title].is_some_and(|it| it.name == "title");
    let is_one = (has_tasks && (is_listed || is_expected))
        || (is_expected && is_listed)
        || (is_titled && has_status);
    if !(is_one || is_chosen) {
        return None;
    }
    let mut tasks = Vec::new();
    for row in rows {
        let cells = outline::cells(row.text);
        if cells.is_empty() {
            continue;
        }
        let (tick, text) = tick::leading(cells.get(title).map_or("", String::as_str));
        let mut line = *row;
        line.tick = tick;
        let mut task = Task::new(&line, text, false);
        for (at, cell) in cells.iter().enumerate().filter(|(at, it)| *at != title && !it.is_empty())
        {
            match meanings.get(at).copied().flatten() {
                Some(it) if it.field == Field::Id => task.id = id(cell).or(task.id),
                Some(it) if matches!(it.field, Field::Body | Field::Section) => {
                    task.fields.push((it, cell.replace("<br>", "\n")));
                }
                Some(it) => task.fields.push((it, plain(cell))),
                None => drafts.report.unused(header.get(at).map_or("", String::as_str)),
            }
        }
        tasks.push(task);
    }
    Some(tasks)
}

fn is_only_id(cell: &str) -> bool {
    inline::is_id(cell) || inline::is_number(cell)
}

fn id(cell: &str) -> Option<String> {
    let cell = plain(cell);
    let id = inline::words(&cell).next().filter(|id| id.len() <= 30)?;
    Some(id.to_owned())
}
