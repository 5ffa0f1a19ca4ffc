//! Finding requirements.

use std::collections::BTreeSet;

use dayshift_api::requirement::{Gap, Kind, RequirementList, RequirementRow};
use dayshift_api::work::Page;
use dayshift_api::{RequirementId, Result};
use dayshift_store::search::{self, NUMBERS, Query};
use dayshift_store::{number_list, params};

use super::store;
use super::trace::{self, Traced};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::{Work, page};

impl Run for RequirementList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<RequirementRow>> {
        let query = self.query.as_deref().filter(|query| !query.trim().is_empty());
        let query = query.map(Query::parse).transpose()?;
        let after = match self.cursor.as_deref() {
            Some(cursor) => {
                let id = cursor.strip_prefix("after:").filter(|id| requirement_id::is_valid(id));
                requirement_id::sort_key(id.ok_or_else(|| page::bad_cursor(cursor, "cursor"))?)
            }
            None => String::new(),
        };
        let page = call.read(self.workspace.as_deref(), |work, call| {
            let query = query.map(|query| query.completed(work.tx)).transpose()?;
            let mut found = matching(work, &self, query.as_ref())?;
            if let Some(query) = query.as_ref().filter(|_| found.is_empty())
                && let Some(wider) = query.widened(work.tx)?
            {
                found = matching(work, &self, Some(&wider))?;
                if !found.is_empty() {
                    call.warnings
                        .add("No whole word matched, so these start with the query's words");
                }
            }
            let limit = page::size(self.limit, 20);
            let rest = found.iter().filter(|(_, place)| *place > after).map(|(number, _)| *number);
            let numbers = number_list(&Vec::from_iter(rest.take(limit + 1)));
            let records = store::select(work, &format!("number IN ({numbers})"))?;
            let rows = trace::trace(work, records)?.into_iter().map(|traced| {
                (format!("after:{}", traced.record.id), row(traced, self.full == Some(true)))
            });
            Ok(page::of(rows, limit, found.len() as u64))
        })?;
        Ok(Page { warnings: call.take_warnings(), ..page.unwrap_or_default() })
    }
}

/// The number and place of every match, in order. A workspace's limit keeps them few.
fn matching(
    work: &Work<'_>,
    input: &RequirementList,
    query: Option<&Query>,
) -> Result<Vec<(i64, String)>> {
    let sql = "SELECT number, place, kind FROM requirements
               WHERE workspace = ?1 AND (deleted_at IS NULL) = (?2 = 0) ORDER BY place";
    let mut found: Vec<((i64, String), Kind)> =
        work.tx.all(sql, &params![work.id(), input.deleted == Some(true)])?;
    found.retain(|(_, kind)| input.kind.is_none_or(|wanted| wanted == *kind));
    if let Some(query) = query {
        let hits = hits(work, query)?;
        found.retain(|((number, _), _)| hits.binary_search(number).is_ok());
    }
    let mut found = Vec::from_iter(found.into_iter().map(|(row, _)| row));
    if let Some(gap) = input.gap {
        let having = with_gap(work, &found, gap)?;
        found.retain(|(number, _)| having.contains(number));
    }
    Ok(found)
}

/// The numbers of those among `found` that have the gap.
fn with_gap(work: &Work<'_>, found: &[(i64, String)], gap: Gap) -> Result<BTreeSet<i64>> {
    let numbers = number_list(&Vec::from_iter(found.iter().map(|(number, _)| *number)));
    let records = store::select(work, &format!("number IN ({numbers})"))?;
    let traced = if gap == Gap::OpenWork {
        trace::trace(work, records)?
    } else {
        trace::without_todos(work, records)?
    };
    let having = traced.iter().filter(|traced| traced.gaps().contains(&gap));
    Ok(having.map(|traced| traced.record.number).collect())
}

/// The numbers of the requirements that hold the query's words, in order.
fn hits(work: &Work<'_>, query: &Query) -> Result<Vec<i64>> {
    if query.is_empty() {
        return Ok(Vec::new());
    }
    let (condition, words) = query.condition(work.tx, 1);
    let first = search::key(work.id(), store::SHELF, 0);
    let sql = format!(
        "SELECT rowid - ?2 FROM search WHERE {condition} AND rowid > ?2 AND rowid < ?3 ORDER BY rowid"
    );
    work.tx.all(&sql, &params![words, first, first + NUMBERS])
}

fn row(traced: Traced, full: bool) -> RequirementRow {
    let gaps = traced.gaps();
    let Traced { record, links, .. } = traced;
    RequirementRow {
        id: RequirementId::new(record.id),
        kind: record.content.kind,
        title: record.content.title,
        scope: record.content.scope,
        gaps,
        body: full.then_some(record.content.body),
        acceptance_criteria: full.then_some(record.content.criteria),
        links: full.then(|| links.into_iter().map(|(id, _)| RequirementId::new(id)).collect()),
        version: full.then_some(record.version.unsigned_abs()),
    }
}
