//! Making a TODO.

use dayshift_api::Result;
use dayshift_api::work::{EventKind, NewTodo, Todo, TodoCreate, paths};

use super::record::Record;
use super::{fields, links, repeat, requirements, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoCreate {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        call.write(self.workspace.as_deref(), |work, call| {
            let key = self.idempotency_key.as_deref();
            let mut made = None;
            let id = work
                .once(&self, key, |work| Ok(made.insert(create(work, call, &self.todo)?).id()))?;
            let record = made.map_or_else(|| store::get(work, id), Ok)?;
            view::after_change(work, call, record)
        })
    }
}

/// Checks `input`, stores it as a new TODO and emits its event.
///
/// The limits on sizes are the schema's, so a caller that builds `input` keeps to them itself.
pub(crate) fn create(work: &mut Work<'_>, call: &mut Call<'_>, input: &NewTodo) -> Result<Record> {
    let mut record = record(work, call, input, work.take_numbers(store::NUMBER, 1)?)?;
    let depends_on = links::resolve(work, &input.depends_on, "depends_on")?;
    let related = links::resolve(work, &input.related, "related")?;
    if let Some(id) = fields::text_in(input.parent.as_deref()) {
        let parent = store::load(work, &id, "parent")?;
        links::check_parent(work, &record, &parent)?;
        record.parent = Some(parent.number);
    }
    work.emit(EventKind::TodoCreated { source: None, repeats: None }, record.id(), &record.title);
    store::insert(work, &mut record, &depends_on)?;
    links::add(work, links::RELATED, related.into_iter().map(|target| (record.number, target)))?;
    Ok(record)
}

/// Checks `input` but for its links, and gives the TODO that it describes.
pub(super) fn record(
    work: &Work<'_>,
    call: &mut Call<'_>,
    input: &NewTodo,
    number: i64,
) -> Result<Record> {
    let mut record = Record {
        body: input.body.clone().unwrap_or_default(),
        priority: input.priority.unwrap_or_default(),
        labels: fields::names(&input.labels),
        checklist: fields::checklist(&input.checklist, &[]),
        requirements: requirements::resolve(work, &fields::names(&input.requirements), &[])?,
        assignee: fields::text_in(input.assignee.as_deref()),
        paths: paths::tidy(&input.paths)?,
        ..Record::new(work, number, fields::title(&input.title)?)
    };
    repeat::set_timing(work, call, &mut record, input.due.as_deref(), input.repeat.as_deref())?;
    repeat::set_start(work, call, &mut record, input.not_before.as_deref())?;
    record.alarm = record.due.map(|due| due.at);
    Ok(record)
}
