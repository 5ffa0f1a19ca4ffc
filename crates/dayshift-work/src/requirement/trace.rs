//! Requirements together with what they are linked to, and so with their gaps.

use std::collections::HashMap;

use dayshift_api::requirement::{Gap, Kind, Requirement};
use dayshift_api::work::Status;
use dayshift_api::{RequirementId, Result, TodoId};
use dayshift_store::{ToParam, params, placeholders};

use super::links;
use super::store::Record;
use crate::call::Call;
use crate::requirement_id;
use crate::transaction::Work;

pub(super) const MAX_TODOS_SHOWN: usize = 100;

/// A requirement and all that touches it. Whatever is deleted is left out.
#[derive(Clone, Debug, Default)]
pub(super) struct Traced {
    pub(super) record: Record,
    /// In order of id.
    pub(super) links: Vec<(String, Kind)>,
    /// Its TODOs by number: those that are unfinished, done and cancelled.
    pub(super) open: Vec<i64>,
    pub(super) done: Vec<i64>,
    pub(super) cancelled: Vec<i64>,
    /// The done ones that were completed with a commit, by number, each with that commit.
    pub(super) commits: Vec<(i64, String)>,
}

impl Traced {
    /// The ids of the linked requirements whose kinds are `wanted`.
    pub(super) fn linked(&self, wanted: &[Kind]) -> Vec<&str> {
        self.links.iter().filter(|(_, kind)| wanted.contains(kind)).map(|(id, _)| &**id).collect()
    }

    /// Its tests or, if it is a test, what it tests.
    pub(super) fn counterparts(&self) -> Vec<&str> {
        match self.record.content.kind {
            Kind::Testing => self.linked(&[Kind::Functional, Kind::Technical]),
            _ => self.linked(&[Kind::Testing]),
        }
    }

    pub(super) fn gaps(&self) -> Vec<Gap> {
        let kind = self.record.content.kind;
        let criteria = &self.record.content.criteria;
        let alone = if kind == Kind::Testing { Gap::TestsNothing } else { Gap::NoTest };
        let unproven = criteria.is_empty() || criteria.iter().any(|it| it.evidence.is_none());
        let found = [
            (alone, self.counterparts().is_empty()),
            (Gap::NoEvidence, unproven),
            (Gap::NotMet, criteria.iter().any(|it| !it.met)),
            (Gap::OpenWork, !self.open.is_empty()),
        ];
        found.into_iter().filter_map(|(gap, is_there)| is_there.then_some(gap)).collect()
    }
}

/// A TODO's number, its status, and the commit of its last attempt if that completed it.
type Serving = (i64, Status, Option<String>);

/// The TODOs of these requirements, by the keys of their ids.
fn todos_of(work: &Work<'_>, records: &[Record]) -> Result<HashMap<String, Vec<Serving>>> {
    let workspace = work.id();
    let mut found = HashMap::<_, Vec<_>>::new();
    for chunk in records.chunks(500) {
        let keys =
            chunk.iter().map(|record| requirement_id::key(&record.id).to_param().into_owned());
        let values = Vec::from_iter(params![workspace].into_iter().chain(keys));
        let sql = format!(
            "SELECT requirement, todo,
                    (SELECT status FROM todos
                     WHERE workspace = ?1 AND number = link.todo AND deleted_at IS NULL),
                    (SELECT CASE outcome WHEN 'done' THEN commit_id END FROM todo_attempts
                     WHERE workspace = ?1 AND todo = link.todo ORDER BY number DESC LIMIT 1)
             FROM todo_requirements link WHERE workspace = ?1 AND requirement IN ({})",
            placeholders(2, chunk.len())
        );
        for (key, todo, status, commit) in
            work.tx.all::<(String, i64, Option<Status>, _)>(&sql, &values)?
        {
            found.entry(key).or_default().extend(status.map(|status| (todo, status, commit)));
        }
    }
    Ok(found)
}

/// Adds its links to each record, which is enough for every gap but open work.
pub(super) fn without_todos(work: &Work<'_>, records: Vec<Record>) -> Result<Vec<Traced>> {
    let mut links: HashMap<i64, Vec<(String, Kind)>> = HashMap::new();
    let numbers = Vec::from_iter(records.iter().map(|record| record.number));
    for (number, other) in links::from(work, &numbers)? {
        let targets = links.entry(number).or_default();
        if !other.is_deleted {
            targets.push((other.id, other.kind));
        }
    }
    let traced = records.into_iter().map(|record| {
        let links = links.remove(&record.number).unwrap_or_default();
        Traced { record, links, ..Traced::default() }
    });
    Ok(traced.collect())
}

/// Adds its links and TODOs to each record.
pub(super) fn trace(work: &Work<'_>, records: Vec<Record>) -> Result<Vec<Traced>> {
    let mut todos = todos_of(work, &records)?;
    let traced =
        without_todos(work, records)?.into_iter().map(|Traced { record, links, .. }| {
            let mut todos = todos.remove(&requirement_id::key(&record.id)).unwrap_or_default();
            todos.sort_by_key(|(number, ..)| *number);
            let with = |wanted: &[Status]| {
                todos
                    .iter()
                    .filter(|(_, status, _)| wanted.contains(status))
                    .map(|it| it.0)
                    .collect()
            };
            let open = with(&[Status::Open, Status::Claimed]);
            let done = with(&[Status::Done]);
            let cancelled = with(&[Status::Cancelled]);
            let landed = |(number, status, commit): Serving| {
                Some((number, commit.filter(|_| status == Status::Done)?))
            };
            let commits = todos.into_iter().filter_map(landed).collect();
            Traced { record, links, open, done, cancelled, commits }
        });
    Ok(traced.collect())
}

/// A requirement as answers show it.
pub(super) fn whole(work: &Work<'_>, call: &mut Call<'_>, record: Record) -> Result<Requirement> {
    let traced = trace(work, vec![record])?.pop().unwrap_or_default();
    let gaps = traced.gaps();
    let Traced { record, links, open, done, cancelled, commits } = traced;
    let commits = commits.into_iter().take(MAX_TODOS_SHOWN);
    let todos = [open, done, cancelled].concat();
    if todos.len() > MAX_TODOS_SHOWN {
        call.warnings.add(format!("Only {MAX_TODOS_SHOWN} of its {} TODOs are shown", todos.len()));
    }
    Ok(Requirement {
        id: RequirementId::new(record.id),
        workspace: work.workspace.name.clone(),
        kind: record.content.kind,
        title: record.content.title,
        body: record.content.body,
        scope: record.content.scope,
        acceptance_criteria: record.content.criteria,
        links: links.into_iter().map(|(id, _)| RequirementId::new(id)).collect(),
        todos: todos.into_iter().take(MAX_TODOS_SHOWN).map(TodoId::new).collect(),
        commits: commits.map(|(number, commit)| (TodoId::new(number).into(), commit)).collect(),
        gaps,
        version: record.version.unsigned_abs(),
        created_at: work.moment(record.created_at),
        updated_at: work.moment(record.updated_at),
        deleted_at: record.deleted_at.map(|moment| work.moment(moment)),
        warnings: call.take_warnings(),
    })
}
