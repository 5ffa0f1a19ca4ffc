//! How far the other ends of a requirement's links have come.

use dayshift_api::requirement::{Linked, LinkedRequirement, RequirementLinks};
use dayshift_api::work::Status;
use dayshift_api::{RequirementId, Result, TodoId};
use dayshift_store::number_list;

use super::links;
use super::store::{self, Record};
use super::trace::{self, MAX_TODOS_SHOWN, Traced};
use crate::call::{Call, Run};
use crate::transaction::Work;
use crate::{requirement_id, todo};

const MAX_REQUIREMENTS_SHOWN: usize = 100;

impl Run for RequirementLinks {
    fn run(self, call: &mut Call<'_>) -> Result<Linked> {
        let found = call.read(self.workspace.as_deref(), |work, _| {
            linked(work, store::load_any(work, &self.id, "id")?)
        })?;
        found.ok_or_else(|| requirement_id::unknown(&self.id, "id", []))
    }
}

fn linked(work: &Work<'_>, record: Record) -> Result<Linked> {
    let ends = links::from(work, &[record.number])?.into_iter();
    let numbers = ends.filter(|(_, end)| !end.is_deleted).map(|(_, end)| end.number);
    let numbers = number_list(&Vec::from_iter(numbers.take(MAX_REQUIREMENTS_SHOWN)));
    let others = trace::trace(work, store::select(work, &format!("number IN ({numbers})"))?)?;

    let Traced { open, done, cancelled, .. } =
        trace::trace(work, vec![record])?.pop().unwrap_or_default();
    let shown = open.iter().chain(&done).chain(&cancelled).take(MAX_TODOS_SHOWN);
    let mut todos = todo::list::subtasks(work, &Vec::from_iter(shown.copied().map(TodoId::new)))?;
    todos.sort_by_key(|todo| (todo.status.is_finished(), todo.status == Status::Cancelled));
    Ok(Linked {
        requirements: others.into_iter().map(requirement).collect(),
        todos,
        todos_open: open.len() as u64,
        todos_done: done.len() as u64,
    })
}

fn requirement(traced: Traced) -> LinkedRequirement {
    let gaps = traced.gaps();
    let Record { id, content, .. } = traced.record;
    LinkedRequirement {
        id: RequirementId::new(id),
        title: content.title,
        gaps,
        criteria: content.criteria.len() as u64,
        met: content.criteria.iter().filter(|criterion| criterion.met).count() as u64,
    }
}
