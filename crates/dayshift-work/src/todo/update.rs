//! Changing a TODO field by field.

use std::collections::BTreeSet;

use dayshift_api::work::{
    AttemptFacts, Change, Clearable, EventKind, Status, Todo, TodoUpdate, paths,
};
use dayshift_api::{Code, Error, Result, TodoId};
use serde_json::{Value, json};

use super::record::Record;
use super::{
    comments, fields, finish, holds, lease, links, next, repeat, requirements, status, store, view,
};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoUpdate {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let key = self.idempotency_key.as_deref();
            work.once(&self, key, |work| {
                update(work, call, &self)?;
                Ok(true)
            })?;
            let record = store::load(work, &self.id, "id")?;
            view::after_change(work, call, record)
        })
    }
}

/// What a TODO links to.
#[derive(Clone)]
struct Links {
    depends_on: BTreeSet<i64>,
    related: BTreeSet<i64>,
}

impl Links {
    fn of(work: &Work<'_>, record: &Record) -> Result<Self> {
        Ok(Self {
            depends_on: links::targets(work, record.number, links::DEPENDS_ON)?,
            related: links::related(work, record.number)?,
        })
    }
}

/// A stored TODO's fields as history shows them.
pub(super) fn fields_of(work: &Work<'_>, record: &Record) -> Result<Value> {
    Ok(snapshot(work, record, &Links::of(work, record)?))
}

pub(super) fn update(work: &mut Work<'_>, call: &mut Call<'_>, input: &TodoUpdate) -> Result<()> {
    let before = match &input.lease {
        Some(lease) => lease::held(work, &input.id, lease)?,
        None => store::load(work, &input.id, "id")?,
    };
    check_version(&before, input.expected_version)?;
    let old = Links::of(work, &before)?;
    let mut record = before.clone();
    let mut new = old.clone();
    for field in &input.clear {
        clear(work, input, *field, &mut record, &mut new)?;
    }
    set_fields(input, &mut record)?;
    record.requirements = requirements::resolve(work, &record.requirements, &before.requirements)?;
    repeat::set_timing(work, call, &mut record, input.due.as_deref(), input.repeat.as_deref())?;
    repeat::set_start(work, call, &mut record, input.not_before.as_deref())?;
    set_links(work, input, &mut record, &old, &mut new)?;

    let is_holders = input.lease.is_some() || lease::is_callers(work, call, &before);
    let agent = before.holder.clone().filter(|_| is_holders).or(work.agent.clone());
    let changes = Change::between(&snapshot(work, &before, &old), &snapshot(work, &record, &new));
    let changed = !changes.is_empty() || record != before;
    if changed {
        let updated = EventKind::TodoUpdated { changes, linked_by: None };
        work.emit(updated, record.id(), &record.title).by(agent.as_ref());
    }
    comments::add(work, &record, agent.as_ref(), input.comment.as_deref(), None)?;
    let status = input.status.filter(|status| *status != before.status);
    if is_holders && status.is_none() {
        if lease::has_lapsed(&before) {
            next::warn_of_overlap(work, call, &record)?;
        }
        lease::bind(call, &mut record);
        lease::take_up(work, &mut record)?;
        lease::extend(work, &mut record);
    } else if status.is_none() && lease::seems_callers(work, call, &before) {
        call.warnings
            .add("This renewed no lease. If you hold it, call todo_claim with its id and lease");
    }
    if let Some(status) = status {
        set_status(work, call, &before, &mut record, status, input.lease.is_some())?;
    } else if changed || fields::text_in(input.comment.as_deref()).is_some() {
        status::touch(work, &before, &mut record)?;
    } else {
        call.warnings.add("Nothing changed. To empty a field, name it in clear");
        store::save(work, &before, &mut record)?;
    }
    if new.depends_on != old.depends_on {
        links::set_dependencies(work, &mut record, &old.depends_on, &new.depends_on)?;
    }
    if before.waiting().is_some() && record.is_ready() {
        work.emit(EventKind::TodoUnblocked { by: None }, record.id(), &record.title);
    }
    Ok(())
}

fn check_version(record: &Record, expected: Option<u64>) -> Result<()> {
    let Some(expected) = expected.filter(|it| *it != record.version.unsigned_abs()) else {
        return Ok(());
    };
    let message = format!("{} is at version {}, not {expected}", record.id(), record.version);
    Err(Error::new(Code::VersionConflict, message)
        .with_field("expected_version")
        .with_hint("Read it again with todo_get, then repeat the change if it still applies"))
}

/// A held TODO can be cancelled, but no update may stand in for its holder, or for a reviewer.
fn set_status(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    before: &Record,
    record: &mut Record,
    status: Status,
    has_lease: bool,
) -> Result<Vec<i64>> {
    match status {
        Status::Cancelled => {
            if !has_lease {
                holds::refuse_agent(work, call, before, "cancel")?;
            }
            lease::check_may_end(work, call, record)?;
        }
        Status::Done if before.in_review => return Err(view::not_ready(work, before)),
        Status::Done => {
            let needs_review = work.workspace.review;
            if has_lease {
                finish::end_attempt(work, record, needs_review, &AttemptFacts::default())?;
            } else {
                holds::refuse_agent(work, call, before, "complete")?;
                lease::take_over(work, record, "complete")?;
            }
            return finish::complete(work, call, before, record, needs_review);
        }
        Status::Open => {
            let hint = "Its holder can call todo_release, and a person `dayshift todo revoke`";
            lease::refuse_if_claimed(work, record, hint)?;
        }
        Status::Claimed => {
            return Err(Error::invalid("status", "Only a claim makes a TODO claimed")
                .with_hint("Call todo_claim with its id"));
        }
    }
    status::set(work, call, before, record, status)
}

fn clear(
    work: &Work<'_>,
    input: &TodoUpdate,
    field: Clearable,
    record: &mut Record,
    links: &mut Links,
) -> Result<()> {
    match field {
        Clearable::Body => record.body.clear(),
        Clearable::Labels => record.labels.clear(),
        Clearable::Parent => record.parent = None,
        Clearable::DependsOn => links.depends_on.clear(),
        Clearable::Related => links.related.clear(),
        Clearable::Due => record.due = None,
        Clearable::NotBefore => record.set_start(work, None),
        Clearable::Paths => record.paths.clear(),
        Clearable::Repeat => record.schedule = None,
        Clearable::Checklist => record.checklist.clear(),
        Clearable::Requirements => record.requirements.clear(),
        Clearable::Assignee => record.assignee = None,
    }
    let name = json!(field);
    let name = name.as_str().unwrap_or_default();
    if [Value::Null, json!([])].contains(&json!(input)[name]) {
        return Ok(());
    }
    Err(Error::invalid("clear", format!("{name} is both given and cleared")))
}

/// Blank values are left out like absent ones, so that none empties a field by accident.
fn set_fields(input: &TodoUpdate, record: &mut Record) -> Result<()> {
    fn replace<T>(field: &mut Vec<T>, given: Vec<T>) {
        if !given.is_empty() {
            *field = given;
        }
    }
    if let Some(title) = fields::text_in(input.title.as_deref()) {
        record.title = title;
    }
    if let Some(body) = input.body.as_ref().filter(|body| !body.trim().is_empty()) {
        record.body.clone_from(body);
    }
    record.priority = input.priority.unwrap_or(record.priority);
    record.assignee = fields::text_in(input.assignee.as_deref()).or(record.assignee.take());
    replace(&mut record.requirements, fields::names(&input.requirements));
    replace(&mut record.paths, paths::tidy(&input.paths)?);
    record.paths = paths::tidy(&[&record.paths[..], &input.add_paths].concat())?;
    replace(&mut record.labels, fields::names(&input.labels));
    record.labels = fields::labels(&record.labels, &input.add_labels, &input.remove_labels)?;
    let steps = fields::checklist(&input.checklist, &record.checklist);
    replace(&mut record.checklist, steps);
    fields::tick(&mut record.checklist, &input.check, true, "check")?;
    fields::tick(&mut record.checklist, &input.uncheck, false, "uncheck")
}

fn set_links(
    work: &Work<'_>,
    input: &TodoUpdate,
    record: &mut Record,
    old: &Links,
    new: &mut Links,
) -> Result<()> {
    if let Some(id) = fields::text_in(input.parent.as_deref()) {
        let parent = store::load(work, &id, "parent")?;
        if record.parent != Some(parent.number) {
            links::check_parent(work, record, &parent)?;
        }
        record.parent = Some(parent.number);
    }
    for (ids, field, kept) in [
        (&input.related, "related", &mut new.related),
        (&input.depends_on, "depends_on", &mut new.depends_on),
    ] {
        let given = links::resolve(work, ids, field)?;
        if !given.is_empty() {
            *kept = given;
        }
    }
    new.related.extend(links::resolve(work, &input.add_related, "add_related")?);
    for id in &input.remove_related {
        new.related.remove(&TodoId::from_argument(id, "remove_related")?.number());
    }
    if new.related != old.related {
        links::set_related(work, record.number, &old.related, &new.related)?;
    }
    new.depends_on.extend(links::resolve(work, &input.add_depends_on, "add_depends_on")?);
    for id in &input.remove_depends_on {
        new.depends_on.remove(&TodoId::from_argument(id, "remove_depends_on")?.number());
    }
    if new.depends_on == old.depends_on {
        return Ok(());
    }
    links::check_dependencies(work, record.number, &old.depends_on, &new.depends_on)
}

/// The fields as history shows them.
fn snapshot(work: &Work<'_>, record: &Record, links: &Links) -> Value {
    // With no `..`, so that whoever adds a field must say whether history shows it.
    let Record {
        title,
        body,
        priority,
        labels,
        parent,
        due,
        schedule,
        checklist,
        requirements,
        assignee,
        not_before,
        paths,
        number: _,
        derived: _,
        wakes: _,
        start_is_implied: _,
        question: _,
        in_review: _,
        unlanded: _,
        parked: _,
        attempts: _,
        failures: _,
        failed_at: _,
        lease_connection: _,
        lease_seconds: _,
        status: _,
        alarm: _,
        holder: _,
        lease: _,
        lease_expires: _,
        lease_owner: _,
        version: _,
        created_at: _,
        created_by: _,
        updated_at: _,
        finished_at: _,
        deleted_at: _,
        successor: _,
        moved_to: _,
        source: _,
        summary: _,
    } = record;
    let ids = |numbers: &BTreeSet<i64>| Vec::from_iter(numbers.iter().copied().map(TodoId::new));
    json!({
        "title": title,
        "body": body,
        "priority": priority,
        "labels": labels,
        "parent": parent.map(TodoId::new),
        "depends_on": ids(&links.depends_on),
        "related": ids(&links.related),
        "due": due.map(|due| work.due(due.at)),
        "not_before": not_before.map(|start| work.moment(start)),
        "paths": paths,
        "repeat": schedule.as_ref().map(|schedule| &schedule.rule),
        "checklist": Vec::from_iter(checklist.iter().map(fields::with_box)),
        "requirements": requirements,
        "assignee": assignee,
    })
}
