//! Adding another tracker's items to a workspace, all or nothing.

mod cycles;
mod differences;
mod keys;
mod known;
mod linker;
mod misread;
mod plan;
mod store;

use std::collections::HashSet;

use dayshift_api::work::{Imported, Status};
use dayshift_api::{Code, Error, Result};
use dayshift_formats::{Batch, Item, Report};
use dayshift_time::phrase::Reader;

use self::known::Known;
use self::plan::Plan;
use super::{Import, Progress, ledger};
use crate::call::Call;
use crate::todo::record::Record;
use crate::todo::{self, bulk, readiness};
use crate::transaction::Work;

/// The file is read before the workspace is locked, so that others wait only for the writing.
pub(super) fn run(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    how: &Import,
    progress: Progress,
    read: impl FnOnce(&Reader) -> Result<Batch>,
) -> Result<Imported> {
    check_source(how)?;
    let service = call.service;
    let found = call.read(workspace, |work, _| {
        Ok((work.workspace.name.clone(), work.workspace.zone.clone()))
    })?;
    let (name, zone) = match found {
        Some(found) => found,
        None => (call.locate(workspace)?.name(), service.time.default_zone().0.clone()),
    };
    let now = call.now.to_zoned_datetime(zone.rules().clone());
    let mut batch = read(&Reader::new(now, &service.time.zones))?;
    if batch.items.is_empty() && batch.requirements.is_empty() {
        return Err(nothing_found(&batch));
    }
    keys::align(call, workspace, how, &mut batch)?;
    let imported = if how.dry_run {
        match call.read(workspace, |work, call| rehearse(Some(work), call, &mut batch, how))? {
            Some(imported) => imported,
            None => rehearse(None, call, &mut batch, how)?,
        }
    } else {
        call.write(workspace, |work, call| write(work, call, batch, how, progress))?
    };
    Ok(Imported { workspaces: vec![name], dry_run: how.dry_run, ..imported })
}

fn check_source(how: &Import) -> Result<()> {
    let is_name = |name: &str| {
        (1..=50).contains(&name.len())
            && !name.contains(|sign: char| sign == ':' || sign.is_control())
    };
    if how.source.as_deref().is_none_or(is_name) {
        return Ok(());
    }
    Err(Error::invalid("source", "A source's name has 1 to 50 characters, and no colon"))
}

fn nothing_found(batch: &Batch) -> Error {
    let message = format!("It was read as {}, and has nothing to import", batch.format.name());
    let notes = batch.report.left_out.iter().take(5);
    let reasons = Vec::from_iter(notes.map(|note| format!("{} ({})", note.reason, note.count)));
    let hint = match reasons.as_slice() {
        [] => "Check that it is the right file, and that its export had no filter".to_owned(),
        _ => format!("Left out: {}", reasons.join("; ")),
    };
    Error::new(Code::InvalidArgument, message).with_hint(hint)
}

/// What [`write`] would do. `work` is `None` for a workspace that is yet to be made.
fn rehearse(
    work: Option<&Work<'_>>,
    call: &Call<'_>,
    batch: &mut Batch,
    how: &Import,
) -> Result<Imported> {
    let mut report = batch.report.clone();
    let last = work.map_or(Ok(0), |work| work.last_number(todo::store::NUMBER))?;
    let plan = Plan::new(batch, how, &Known::load(work)?, last + 1, &mut report)?;
    let state = |(number, item, _): (i64, &Item, _)| {
        let wakes = item.not_before.filter(|start| *start > call.now);
        (number, item.status, store::state_of(item).needs_a_person(), wakes)
    };
    let states = Vec::from_iter(plan.numbered().map(state));
    let imported = summary(batch, &plan, report);
    let numbers = plan.numbers();
    let links = store::Links::of(plan);
    // Following the links takes memory of its own.
    batch.items = Vec::new();
    let new = states.into_iter().map(|(number, status, is_held, wakes)| Record {
        number,
        status,
        parked: is_held.then(String::new),
        wakes,
        ..Record::default()
    });
    let ready = readiness::forecast(work, new, &links.parents, &links.dependencies)?;
    Ok(Imported { ready: count_among(&numbers, &ready), ..imported })
}

fn write(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    batch: Batch,
    how: &Import,
    progress: Progress,
) -> Result<Imported> {
    let last = work.last_number(todo::store::NUMBER)?;
    call.expect_rows(work, last as usize + weight(&batch))?;
    let start = work.workspace.last_event;
    let mut report = batch.report.clone();
    let plan = Plan::new(&batch, how, &Known::load(Some(work))?, last + 1, &mut report)?;
    work.take_numbers(todo::store::NUMBER, plan.items.len() as i64)?;
    plan.requirements.save(work)?;
    store::items(work, call, &plan, &mut report, progress)?;
    let mut imported = summary(&batch, &plan, report);
    let numbers = plan.numbers();
    let links = store::Links::of(plan);
    // Following the links takes memory of its own.
    drop(batch);
    links.store(work)?;
    imported.ready = count_among(&numbers, &bulk::ready(work.tx, work.id())?);
    if work.workspace.last_event > start {
        imported.id = Some(ledger::record(work, start, how.name.as_deref(), &imported)?);
    }
    Ok(imported)
}

/// How many rows of the usual size it takes to hold `batch`.
fn weight(batch: &Batch) -> usize {
    let bodies = batch.requirements.iter().map(|requirement| requirement.body.len());
    let sizes = batch.items.iter().map(store::text_bytes).chain(bodies);
    sizes.map(|bytes| 1 + bytes / bulk::ROW_BYTES).sum()
}

fn count_among(numbers: &[i64], ready: &HashSet<i64>) -> u64 {
    numbers.iter().filter(|number| ready.contains(number)).count() as u64
}

fn summary(batch: &Batch, plan: &Plan, report: Report) -> Imported {
    let count = |status| plan.items.iter().filter(|(item, _)| item.status == status).count() as u64;
    Imported {
        format: batch.format.name().to_owned(),
        imported: plan.items.len() as u64,
        already_here: (batch.items.len() - plan.items.len()) as u64,
        open: count(Status::Open),
        done: count(Status::Done),
        cancelled: count(Status::Cancelled),
        subtasks: plan.parents.len() as u64,
        dependencies: plan.dependencies.len() as u64,
        related: plan.related.len() as u64,
        comments: plan.items.iter().map(|(item, _)| item.comments.len() as u64).sum(),
        requirements: plan.requirements.keys().len() as u64,
        report,
        ..Imported::default()
    }
}
