//! Writing what an import's plan says.

use std::collections::{BTreeSet, HashMap};

use dayshift_api::work::EventKind;
use dayshift_api::{Result, TodoId};
use dayshift_formats::{Item, Report};
use dayshift_store::params;

use super::cycles::Edge;
use super::plan::Plan;
use crate::call::Call;
use crate::todo::record::Record;
use crate::todo::{bulk, links, readiness, rederive, repeat, words};
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;
use crate::transfer::links::{Kind, Link};
use crate::transfer::{self, Progress};

/// How much is copied and stored at once: its text, and so many bytes more for each item.
const BYTES_AT_ONCE: usize = 1 << 20;
const BYTES_PER_ITEM: usize = 2000;

/// So many that the planner must be told of them.
const MANY_ITEMS: usize = 500;

/// Stores the new items, with their parents but no other link.
pub(super) fn items(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    plan: &Plan,
    report: &mut Report,
    progress: Progress,
) -> Result<()> {
    let parents: HashMap<i64, i64> = plan.parents.iter().copied().collect();
    let numbered = Vec::from_iter(plan.numbered());
    let mut done = 0;
    while done < numbered.len() {
        progress(done as u64, numbered.len() as u64);
        let count = count_at_once(numbered[done..].iter().map(|(_, item, _)| *item));
        let chunk = &numbered[done..done + count];
        done += count;
        let mut records = Vec::with_capacity(chunk.len());
        for &(number, item, source) in chunk {
            records.push(Record {
                parent: parents.get(&number).copied(),
                source: Some(source.clone()),
                ..record(work, call, item, number, report)
            });
            let created = EventKind::TodoCreated { source: Some(source.clone()), repeats: None };
            work.emit(created, TodoId::new(number), &item.title);
        }
        bulk::insert(work, &mut records)?;
        if chunk.iter().any(|(_, item, _)| !item.comments.is_empty()) {
            store_comments(work, chunk.iter().map(|(_, item, _)| *item).zip(&records))?;
            words::add_comments(work.tx, work.id(), &records)?;
        }
        work.flush()?;
    }
    if plan.items.len() >= MANY_ITEMS {
        work.tx.refresh_statistics()?;
    }
    Ok(())
}

/// How many of the first `items` are stored together: at least one.
fn count_at_once<'a>(items: impl Iterator<Item = &'a Item>) -> usize {
    let mut bytes = 0;
    let has_room = |item: &&Item| {
        let had_room = bytes < BYTES_AT_ONCE;
        bytes += BYTES_PER_ITEM + text_bytes(item);
        had_room
    };
    items.take_while(has_room).count()
}

/// The size of its body and comments.
pub(super) fn text_bytes(item: &Item) -> usize {
    item.body.len() + item.comments.iter().map(|comment| comment.text.len()).sum::<usize>()
}

/// The links that an import adds.
pub(super) struct Links {
    /// The number of the first new TODO.
    first: i64,
    pub(super) parents: Vec<Edge>,
    pub(super) dependencies: Vec<Edge>,
    related: Vec<Edge>,
}

impl Links {
    pub(super) fn of(Plan { first, parents, dependencies, related, .. }: Plan) -> Self {
        Self { first, parents, dependencies, related }
    }

    /// Stores them, and derives what waits for what.
    pub(super) fn store(&self, work: &mut Work<'_>) -> Result<()> {
        let gained = self.gained_by_earlier();
        transfer::links::flip(work, &gained)?;
        links::add(work, links::DEPENDS_ON, self.of_new(&self.dependencies))?;
        links::add(work, links::RELATED, self.of_new(&self.related))?;
        if gained.is_empty() {
            let todos = |edges: &[Edge]| BTreeSet::from_iter(edges.iter().map(|(todo, _)| *todo));
            readiness::after_bulk_insert(work, &todos(&self.parents), &todos(&self.dependencies))
        } else {
            // Passing each earlier TODO's change along by itself would walk the same links again and again.
            rederive::all(work.tx, work.id())
        }
    }

    /// Those of `edges` that start at a new TODO.
    fn of_new(&self, edges: &[Edge]) -> impl Iterator<Item = Edge> {
        edges.iter().copied().filter(|(todo, _)| *todo >= self.first)
    }

    /// Those that start at a TODO that was here before.
    fn gained_by_earlier(&self) -> Vec<Link> {
        let kinds = [
            (Kind::Parent, &self.parents),
            (Kind::DependsOn, &self.dependencies),
            (Kind::Related, &self.related),
        ];
        let mut gained = Vec::new();
        for (kind, edges) in kinds {
            let late = edges.iter().filter(|(todo, _)| *todo < self.first);
            gained.extend(late.map(|&(todo, target)| Link { todo, kind, target }));
        }
        gained
    }
}

/// How far `item` has come and whom it waits for, as a TODO with nothing else.
pub(super) fn state_of(item: &Item) -> Record {
    Record {
        status: item.status,
        question: item.question.clone().map(Box::new),
        in_review: item.in_review,
        parked: item.parked.clone(),
        ..Record::default()
    }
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
        number,
        version: 1,
        title: item.title.clone(),
        body: item.body.clone(),
        priority: item.priority,
        labels: item.labels.clone(),
        assignee: item.assignee.clone(),
        requirements: item.requirements.clone(),
        checklist: item.checklist.clone(),
        summary: item.summary.clone(),
        paths: item.paths.clone(),
        created_by: item.created_by.clone().unwrap_or_else(|| work.actor.clone()),
        created_at,
        updated_at,
        finished_at: item.status.is_finished().then(|| item.finished_at.unwrap_or(updated_at)),
        ..state_of(item)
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
