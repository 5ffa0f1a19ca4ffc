//! Finding requirements.

use std::collections::BTreeSet;

use dayshift_api::requirement::{Gap, RequirementList, RequirementRow};
use dayshift_api::work::Page;
use dayshift_api::{RequirementId, Result};
use dayshift_store::search::{self, NUMBERS, Query};
use dayshift_store::{ToParam, number_list};

use super::store;
use super::trace::{self, Traced};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::{Work, page};

/// It stops at a requirement's first unfinished TODO, where tracing would read them all.
const HAS_OPEN_WORK: &str = " AND (SELECT 1 FROM todo_requirements AS link
    WHERE link.workspace = ?1 AND link.requirement = requirements.id_key
    AND (SELECT status IN ('open', 'claimed') AND deleted_at IS NULL FROM todos
         WHERE workspace = ?1 AND number = link.todo) LIMIT 1) = 1";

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
            let limit = page::size(self.limit, 20);
            let query = query.map(|query| query.completed(work.tx)).transpose()?;
            let mut found = matching(work, &self, query.as_ref(), &after, limit + 1)?;
            if let Some(query) = query.as_ref().filter(|_| found.total == 0)
                && let Some(wider) = query.widened(work.tx)?
            {
                found = matching(work, &self, Some(&wider), &after, limit + 1)?;
                if found.total > 0 {
                    call.warnings
                        .add("No whole word matched, so these start with the query's words");
                }
            }
            let numbers = number_list(&found.page);
            let records = store::select(work, &format!("number IN ({numbers})"))?;
            let rows = trace::trace(work, records)?.into_iter().map(|traced| {
                (format!("after:{}", traced.record.id), row(traced, self.full == Some(true)))
            });
            Ok(page::of(rows, limit, found.total))
        })?;
        Ok(Page { warnings: call.take_warnings(), ..page.unwrap_or_default() })
    }
}

#[derive(Default)]
struct Found {
    /// The numbers of the matches on one page.
    page: Vec<i64>,
    total: u64,
}

/// Counts the matches, and finds the first `limit` whose places come `after` this.
fn matching(
    work: &Work<'_>,
    input: &RequirementList,
    query: Option<&Query>,
    after: &str,
    limit: usize,
) -> Result<Found> {
    if query.is_some_and(Query::is_empty) {
        return Ok(Found::default());
    }
    let is_deleted = input.deleted == Some(true);
    let mut values = vec![work.id().to_param().into_owned()];
    let mut matches = format!(
        "FROM requirements /*sqlite INDEXED BY requirements_by_place*/
         WHERE workspace = ?1 AND place <> '' AND deleted_at IS {}",
        if is_deleted { "NOT NULL" } else { "NULL" }
    );
    if let Some(kind) = input.kind {
        values.push(kind.to_param().into_owned());
        matches += " AND kind = ?2";
    }
    if let Some(query) = query {
        let (condition, words) = query.condition(work.tx, values.len() + 1);
        values.push(words.to_param().into_owned());
        let first = search::key(work.id(), store::SHELF, 0);
        matches += &format!(
            " AND number IN (SELECT rowid - {first} FROM search
                             WHERE {condition} AND rowid > {first} AND rowid < {})",
            first + NUMBERS
        );
    }
    // A gap is not stored, so every match is read. A workspace's limit keeps them few.
    if input.gap == Some(Gap::OpenWork) {
        matches += HAS_OPEN_WORK;
    } else if let Some(gap) = input.gap {
        let sql = format!("SELECT number, place {matches} ORDER BY place");
        let all: Vec<(i64, String)> = work.tx.all(&sql, &values)?;
        let having = with_gap(work, &all, gap)?;
        let rest = all.iter().filter(|(number, place)| having.contains(number) && **place > *after);
        let page = rest.map(|(number, _)| *number).take(limit).collect();
        return Ok(Found { page, total: having.len() as u64 });
    }
    let total = if is_deleted || input.kind.is_some() || input.gap.is_some() || query.is_some() {
        work.tx.one::<i64>(&format!("SELECT COUNT(*) {matches}"), &values)?.unsigned_abs()
    } else {
        work.counted(&[store::COUNT.0.to_owned()])?.iter().sum()
    };
    values.push(after.to_param().into_owned());
    let last = values.len();
    let sql = format!("SELECT number {matches} AND place > ?{last} ORDER BY place LIMIT {limit}");
    Ok(Found { page: work.tx.all(&sql, &values)?, total })
}

/// The numbers of those among `found` that have a gap other than open work.
fn with_gap(work: &Work<'_>, found: &[(i64, String)], gap: Gap) -> Result<BTreeSet<i64>> {
    let numbers = number_list(&Vec::from_iter(found.iter().map(|(number, _)| *number)));
    let records = store::select(work, &format!("number IN ({numbers})"))?;
    let traced = trace::without_todos(work, records)?;
    let having = traced.iter().filter(|traced| traced.gaps().contains(&gap));
    Ok(having.map(|traced| traced.record.number).collect())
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
