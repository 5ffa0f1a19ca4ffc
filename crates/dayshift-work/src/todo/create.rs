//! Making a TODO.

use dayshift_api::Result;
use dayshift_api::work::{EventKind, Todo, TodoCreate};

use super::record::Record;
use super::{fields, links, repeat, requirements, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoCreate {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        call.write(self.workspace.as_deref(), |work, call| {
            let key = self.idempotency_key.as_deref();
            let id = work.once(&self, key, |work| Ok(super::create(work, call, &self)?.id()))?;
            let record = store::get(work, id)?;
            view::after_change(work, call, record)
        })
    }
}

/// Checks `input`, stores it as a new TODO and emits its event.
///
/// The limits on sizes are the schema's, so a caller that builds `input` keeps to them itself.
pub(crate) fn create(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    input: &TodoCreate,
) -> Result<Record> {
    let title = fields::title(&input.title)?;
    let depends_on = links::resolve(work, &input.depends_on, "depends_on")?;
    let related = links::resolve(work, &input.related, "related")?;
    let parent = fields::text_in(input.parent.as_deref());
    let parent = parent.map(|id| store::load(work, &id, "parent")).transpose()?;
    let mut record = Record {
        body: input.body.clone().unwrap_or_default(),
        priority: input.priority.unwrap_or_default(),
        labels: fields::names(&input.labels),
        parent: parent.map(|parent| parent.number),
        blockers: links::pending(work, &depends_on)?.len() as i64,
        checklist: fields::checklist(&input.checklist, &[]),
        requirements: requirements::resolve(work, &fields::names(&input.requirements), &[])?,
        assignee: fields::text_in(input.assignee.as_deref()),
        ..Record::new(work, work.take_numbers(store::NUMBER, 1)?, title)
    };
    repeat::set_timing(work, call, &mut record, input.due.as_deref(), input.repeat.as_deref())?;
    record.alarm = record.due.map(|due| due.at);
    store::insert(work, &record)?;
    for (kind, targets) in [(links::DEPENDS_ON, depends_on), (links::RELATED, related)] {
        links::add(work, kind, targets.into_iter().map(|target| (record.number, target)))?;
    }
    work.emit(EventKind::TodoCreated { source: None, repeats: None }, record.id(), &record.title);
    Ok(record)
}
