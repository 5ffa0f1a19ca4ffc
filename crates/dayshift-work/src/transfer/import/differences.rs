//! How the items that are already here differ from what the file says now.

use std::collections::HashMap;

use dayshift_api::{Code, Error, Result};
use dayshift_formats::{Due, Item, Report};
use dayshift_time::text::quoted;

use super::store::state_of;
use crate::todo::bulk;
use crate::todo::record::Record;
use crate::transaction::Work;

/// Reports those of `old`, each after its number, that changed at their source.
///
/// If the source's name was only `assumed`, a file that merely shares their ids is refused.
pub(super) fn report(
    work: &Work<'_>,
    old: &[(i64, &Item)],
    assumed: Option<&str>,
    report: &mut Report,
) -> Result<()> {
    let mut alike = 0;
    let mut strangers = 0;
    let mut first_stranger = None;
    for page in old.chunks(bulk::PAGE) {
        let numbers = Vec::from_iter(page.iter().map(|(number, _)| *number));
        let todos = bulk::get(work, &numbers)?.into_iter().map(|todo| (todo.number, todo));
        let todos = HashMap::<_, _>::from_iter(todos);
        for (number, item) in page {
            let todo = &todos[number];
            if todo.title == item.title {
                alike += 1;
            } else if todo.version == 1 {
                strangers += 1;
                first_stranger.get_or_insert_with(|| (*item, todo.title.clone()));
            }
            compare(work, item, todo, report);
        }
    }
    match (assumed, first_stranger) {
        (Some(name), Some((item, title))) if strangers > alike => {
            Err(another_list(item, &title, name))
        }
        _ => Ok(()),
    }
}

fn compare(work: &Work<'_>, item: &Item, todo: &Record, report: &mut Report) {
    let by_key = || format!("{} is {}", item.name(), todo.id());
    let starts_later = item.not_before.is_some_and(|start| start > work.now);
    let is_held = state_of(item).needs_a_person() || starts_later;
    if todo.title != item.title || (item.status.is_finished() && todo.is_pending()) {
        let reason = "Another title or status for a TODO that is already here, and stays as it is";
        report.leave_out(reason, &by_key());
    } else if is_held && todo.is_ready() {
        let reason = "A hold or a later start for a TODO that is already here, and stays ready";
        report.leave_out(reason, &by_key());
    } else if todo.version == 1 && todo.source.is_some() && has_other_details(work, item, todo) {
        let reason = "Another body, priority or due date for a TODO that is already here";
        report.leave_out(reason, &format!("{} is {}", quoted(&item.title), todo.id()));
    }
}

/// Whether `item` says something else than the import that made `todo` did.
fn has_other_details(work: &Work<'_>, item: &Item, todo: &Record) -> bool {
    let due = todo.due.map(|due| due.at);
    let is_same_due = match item.due {
        // A rule of repetition may have set the due date.
        _ if item.repeat.is_some() => true,
        Some(Due::At(at)) => due.map(|due| due.as_second()) == Some(at.as_second()),
        Some(Due::Day(day)) => due.map(|due| work.zoned(due).date()) == Some(day),
        None => due.is_none(),
    };
    !is_same_due || todo.priority != item.priority || todo.body != item.body
}

fn another_list(item: &Item, title: &str, source: &str) -> Error {
    let key = quoted(&item.key);
    let there = quoted(&item.title);
    let here = quoted(title);
    let message =
        format!("The id {key} is {there} in this file, but was {here} in an earlier import");
    Error::new(Code::InvalidArgument, message).with_hint(format!(
        "If this is another list, name it with --source NAME. If it is the same, add --source {source}"
    ))
}
