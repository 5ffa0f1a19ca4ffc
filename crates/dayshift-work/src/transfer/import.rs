//! Adding another tracker's items to a workspace, in one transaction.

use std::collections::{BTreeSet, HashMap};

use dayshift_api::work::{EventKind, Status};
use dayshift_api::{Error, Result, TodoId};
use dayshift_formats::{Batch, Item, Report};
use dayshift_store::params;
use dayshift_time::phrase::Reader;

use super::plan::{Known, Plan};
use super::{Import, Imported, Progress};
use crate::call::Call;
use crate::todo::record::Record;
use crate::todo::{bulk, links, readiness, repeat, status, store, words};
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

const ITEMS_AT_ONCE: usize = 2000;

/// So many that the planner must be told of them.
const MANY_ITEMS: usize = 500;

/// The file is read before the workspace is locked, so that others wait only for the writing.
pub(super) fn run(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    how: &Import,
    progress: Progress,
    read: impl FnOnce(&Reader) -> Result<Batch>,
) -> Result<Imported> {
    let is_name = |name: &str| {
        (1..=50).contains(&name.len())
            && !name.contains(|sign: char| sign == ':' || sign.is_control())
    };
    if !how.source.as_deref().is_none_or(is_name) {
        return Err(Error::invalid(
            "source",
            "A source's name has 1 to 50 characters, and no colon",
        ));
    }
    let service = call.service;
    let found = call.read(workspace, |work, _| {
        Ok((work.workspace.name.clone(), work.workspace.zone.clone()))
    })?;
    let (name, zone) = match found {
        Some(found) => found,
        None => (call.locate(workspace)?.name(), service.time.default_zone().0.clone()),
    };
    let now = call.now.to_zoned_datetime(zone.rules().clone());
    let batch = read(&Reader::new(now, &service.time.zones))?;
    let mut report = batch.report.clone();
    if how.dry_run || batch.items.is_empty() {
        let known = call.read(workspace, |work, _| Known::load(work))?.unwrap_or_default();
        let first = known.todos.keys().max().map_or(1, |last| last + 1);
        let plan = Plan::new(&batch, how, &known, first, &mut report)?;
        return Ok(summary(&batch, &plan, how, name, report));
    }
    call.write(workspace, |work, call| {
        work.tx.allow_long_work()?;
        let known = Known::load(work)?;
        let first = work.take_numbers(store::NUMBER, 0)?;
        let plan = Plan::new(&batch, how, &known, first, &mut report)?;
        work.take_numbers(store::NUMBER, plan.items.len() as i64)?;
        store_all(work, call, &plan, &mut report, progress)?;
        Ok(summary(&batch, &plan, how, work.workspace.name.clone(), report))
    })
}

fn summary(
    batch: &Batch,
    plan: &Plan,
    how: &Import,
    workspace: String,
    report: Report,
) -> Imported {
    let count = |status| plan.items.iter().filter(|(item, _)| item.status == status).count() as u64;
    Imported {
        format: batch.format.name(),
        dry_run: how.dry_run,
        workspaces: vec![workspace],
        imported: plan.items.len() as u64,
        already_here: (batch.items.len() - plan.items.len()) as u64,
        open: count(Status::Open),
        done: count(Status::Done),
        cancelled: count(Status::Cancelled),
        subtasks: plan.parents.len() as u64,
        dependencies: plan.dependencies.len() as u64,
        comments: plan.items.iter().map(|(item, _)| item.comments.len() as u64).sum(),
        report,
    }
}

fn store_all(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    plan: &Plan,
    report: &mut Report,
    progress: Progress,
) -> Result<()> {
    let parents: HashMap<i64, i64> = plan.parents.iter().copied().collect();
    let numbered: Vec<_> = plan.items.iter().zip(plan.first..).collect();
    for (chunk, index) in numbered.chunks(ITEMS_AT_ONCE).zip(0..) {
        progress(index * ITEMS_AT_ONCE as u64, numbered.len() as u64);
        let mut records = Vec::with_capacity(chunk.len());
        for ((item, source), number) in chunk {
            records.push(Record {
                parent: parents.get(number).copied(),
                source: Some(source.clone()),
                ..record(work, call, item, *number, report)
            });
            let created = EventKind::TodoCreated { source: Some(source.clone()), repeats: None };
            work.emit(created, TodoId::new(*number), &item.title);
        }
        bulk::insert(work, &mut records)?;
        store_comments(work, chunk.iter().map(|((item, _), _)| *item).zip(&records))?;
        words::add_comments(work.tx, work.id(), &records)?;
        work.flush()?;
    }
    if plan.items.len() >= MANY_ITEMS {
        work.tx.refresh_statistics()?;
    }
    links::add(work, links::DEPENDS_ON, plan.dependencies.iter().copied())?;
    links::add(work, links::RELATED, plan.related.iter().copied())?;
    let dependents = BTreeSet::from_iter(plan.dependencies.iter().map(|(todo, _)| *todo));
    let new_subtasks = parents.keys().copied().filter(|todo| *todo >= plan.first).collect();
    readiness::after_bulk_insert(work, &new_subtasks, &dependents)?;
    let linked = dependents.iter().chain(parents.keys()).filter(|todo| **todo < plan.first);
    for number in linked.collect::<BTreeSet<_>>() {
        let before = store::get(work, TodoId::new(*number))?;
        let mut after = before.clone();
        after.parent = parents.get(number).copied().or(before.parent);
        let linked_by = Some("import".to_owned());
        work.emit(
            EventKind::TodoUpdated { changes: Vec::new(), linked_by },
            before.id(),
            &before.title,
        );
        status::touch(work, &before, &mut after)?;
    }
    Ok(())
}

fn record(
    work: &Work<'_>,
    call: &mut Call<'_>,
    item: &Item,
    number: i64,
    report: &mut Report,
) -> Record {
    let created_at = item.created_at.or(item.finished_at).unwrap_or(work.now);
    let updated_at = item.updated_at.or(item.finished_at).unwrap_or(created_at);
    let mut record = Record {
        body: item.body.clone(),
        status: item.status,
        priority: item.priority,
        labels: item.labels.clone(),
        assignee: item.assignee.clone(),
        requirements: item.requirements.clone(),
        checklist: item.checklist.clone(),
        summary: item.summary.clone(),
        paths: item.paths.clone(),
        question: item.question.clone(),
        in_review: item.in_review,
        parked: item.parked.clone(),
        created_by: item.created_by.clone().unwrap_or_else(|| work.actor.clone()),
        created_at,
        updated_at,
        finished_at: item.status.is_finished().then(|| item.finished_at.unwrap_or(updated_at)),
        ..Record::new(work, number, item.title.clone())
    };
    record.due = item.due.and_then(|given| due(work, given));
    if item.due.is_some() && record.due.is_none() {
        report.leave_out("Due dates outside the years 1 to 9999", &item.key);
    }
    if item.repeat.is_some()
        && let Err(error) =
            repeat::set_timing(work, call, &mut record, None, item.repeat.as_deref())
    {
        report.leave_out(
            "Rules that cannot be repeated by",
            &format!("{}: {}", item.key, error.message),
        );
    }
    if let Some(start) = item.not_before {
        match StoredDue::at(&work.zoned(start), "not_before") {
            Ok(start) => record.set_start(work, Some(start.at)),
            Err(_) => report.leave_out("Starts outside the years 1 to 9999", &item.key),
        }
    }
    record.wakes = record.wakes.filter(|_| record.is_pending());
    // What was overdue before it came here is no news.
    record.alarm = record.due.map(|due| due.at).filter(|at| record.is_pending() && *at >= work.now);
    record
}

fn due(work: &Work<'_>, due: dayshift_formats::Due) -> Option<StoredDue> {
    match due {
        dayshift_formats::Due::At(at) => StoredDue::at(&work.zoned(at), "due").ok(),
        dayshift_formats::Due::Day(day) => {
            let start = day.to_zoned_datetime(work.workspace.zone.rules().clone()).ok()?;
            StoredDue::end_of_day(&start, "due").ok()
        }
    }
}

fn store_comments<'a>(
    work: &Work<'_>,
    items: impl Iterator<Item = (&'a Item, &'a Record)>,
) -> Result<()> {
    let mut comments = Vec::new();
    for (item, record) in items {
        for (comment, number) in item.comments.iter().zip(1_i64..) {
            let author = comment.author.as_ref().unwrap_or(&record.created_by);
            let at = comment.at.unwrap_or(record.created_at);
            comments.push((record.number, number, at, author, &comment.text));
        }
    }
    let workspace = work.id();
    let rows: Vec<_> =
        comments.iter().map(|row| params![workspace, row.0, row.1, row.2, row.3, row.4]).collect();
    work.tx.insert_many(
        "INSERT INTO todo_comments (workspace, todo, number, at, author, text)",
        &rows,
        "",
    )
}
