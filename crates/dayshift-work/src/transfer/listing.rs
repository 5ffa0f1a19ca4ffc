//! One workspace's TODOs, for other programs and for people.

use std::collections::BTreeMap;
use std::io::Write;

use dayshift_api::{Result, TodoId};
use dayshift_formats::{Comment, Due, Item, Layout, Writer};
use dayshift_store::params;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{export, unwritable};
use crate::call::Call;
use crate::todo::record::Record;
use crate::todo::{bulk, links};
use crate::transaction::Work;

pub(super) fn write(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    layout: Layout,
    out: &mut dyn Write,
) -> Result<u64> {
    let written = call.read(workspace, |work, _| {
        export::allow_pauses(work.tx)?;
        let name = &work.workspace.name;
        let zone = work.workspace.zone.rules().clone();
        let mut writer = Writer::new(layout, name, zone, &mut *out).map_err(unwritable)?;
        let mut count = 0;
        bulk::each_page(work.tx, work.id(), &mut |records| {
            for item in items(work, records)?.values() {
                count += 1;
                writer.write(item).map_err(unwritable)?;
            }
            Ok(())
        })?;
        writer.finish().map_err(unwritable)?;
        Ok(count)
    })?;
    if written.is_none() {
        let writer = Writer::new(layout, &call.locate(workspace)?.name(), TimeZone::UTC, out);
        writer.and_then(Writer::finish).map_err(unwritable)?;
    }
    Ok(written.unwrap_or(0))
}

/// A page of records, with their links and comments, by number.
fn items(work: &Work<'_>, records: Vec<Record>) -> Result<BTreeMap<i64, Item>> {
    let live = records.into_iter().filter(|record| record.deleted_at.is_none());
    let mut items: BTreeMap<i64, Item> =
        live.map(|record| (record.number, item(work, record))).collect();
    let workspace = work.id();
    let first = items.keys().next().copied();
    let last = items.keys().last().copied();
    let range = params![workspace, first, last];
    let sql = "SELECT todo, kind, target FROM todo_links
               WHERE workspace = ?1 AND todo BETWEEN ?2 AND ?3 AND (
                   SELECT deleted_at FROM todos WHERE workspace = ?1 AND number = target) IS NULL
               ORDER BY todo, target";
    for (todo, kind, target) in work.tx.all::<(i64, String, i64)>(sql, &range)? {
        items.entry(todo).and_modify(|item| {
            if kind == links::DEPENDS_ON {
                item.depends_on.push(key(target))
            } else {
                item.related.push(key(target))
            }
        });
    }
    let sql = "SELECT todo, at, author, text FROM todo_comments
               WHERE workspace = ?1 AND todo BETWEEN ?2 AND ?3 ORDER BY todo, number";
    for (todo, at, author, text) in
        work.tx.all::<(i64, Option<Timestamp>, Option<String>, String)>(sql, &range)?
    {
        items.entry(todo).and_modify(|item| item.comments.push(Comment { at, author, text }));
    }
    Ok(items)
}

/// A TODO's id, as a file has it.
fn key(number: i64) -> String {
    TodoId::new(number).to_string()
}

fn item(work: &Work<'_>, record: Record) -> Item {
    Item {
        key: record.id().to_string(),
        title: record.title,
        body: record.body,
        status: record.status,
        priority: record.priority,
        labels: record.labels,
        assignee: record.assignee,
        parent: record.parent.map(key),
        due: record.due.map(|due| {
            if due.all_day { Due::Day(work.zoned(due.at).date()) } else { Due::At(due.at) }
        }),
        not_before: record.not_before,
        paths: record.paths,
        question: record.question.map(|question| *question),
        // Work that has yet to land must not be done again.
        in_review: record.in_review || record.unlanded,
        parked: record.parked,
        // Its successor carries the rule on.
        repeat: record
            .schedule
            .filter(|_| record.successor.is_none())
            .map(|schedule| schedule.rule),
        requirements: record.requirements,
        checklist: record.checklist,
        summary: record.summary,
        created_by: Some(record.created_by),
        created_at: Some(record.created_at),
        updated_at: Some(record.updated_at),
        finished_at: record.finished_at,
        ..Item::default()
    }
}
