//! Links between requirements. A link has no direction, and is stored from both its ends.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_api::requirement::Kind;
use dayshift_api::work::EventKind;
use dayshift_store::{number_list, params};

use super::store::{LINKS, Record};
use crate::transaction::Work;

/// A link's two requirements by number, the lower first.
pub(super) type Pair = (i64, i64);

pub(super) fn pair(one: i64, other: i64) -> Pair {
    (one.min(other), one.max(other))
}

/// The requirement at a link's other end.
#[derive(Clone)]
pub(super) struct End {
    pub(super) number: i64,
    pub(super) id: String,
    pub(super) kind: Kind,
    pub(super) is_deleted: bool,
}

/// The links that stand from each of these requirements, in order of the other end's id.
///
/// It joins here and not in SQL: just after an import, PostgreSQL still believes the tables to be
/// empty, and picks a join that takes seconds.
pub(super) fn from(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<(i64, End)>> {
    let sql = format!(
        "SELECT target, requirement FROM requirement_links
         WHERE workspace = ?1 AND requirement IN ({}) AND linked = 1",
        number_list(numbers)
    );
    let mut starts: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (target, start) in work.tx.all(&sql, &params![work.id()])? {
        starts.entry(target).or_default().push(start);
    }
    let sql = format!(
        "SELECT number, id, kind, deleted_at IS NOT NULL FROM requirements
         WHERE workspace = ?1 AND number IN ({}) ORDER BY place",
        number_list(&Vec::from_iter(starts.keys().copied()))
    );
    let mut links = Vec::new();
    for (number, id, kind, is_deleted) in work.tx.all(&sql, &params![work.id()])? {
        let end = End { number, id, kind, is_deleted };
        links
            .extend(starts.remove(&number).into_iter().flatten().map(|start| (start, end.clone())));
    }
    Ok(links)
}

/// Every link that the workspace has had, and whether it still stands.
pub(super) fn ever(work: &Work<'_>) -> Result<BTreeMap<Pair, bool>> {
    let sql = "SELECT requirement, target, linked FROM requirement_links
               WHERE workspace = ?1 AND requirement < target";
    work.tx.all(sql, &params![work.id()]).map(BTreeMap::from_iter)
}

/// Makes links that do not stand, or removes ones that do, and emits no event.
pub(super) fn set(work: &mut Work<'_>, pairs: &[Pair], linked: bool) -> Result<()> {
    work.count(LINKS.0.to_owned(), pairs.len() as i64 * if linked { 1 } else { -1 });
    let workspace = work.id();
    let rows = pairs.iter().flat_map(|pair| {
        [params![workspace, pair.0, pair.1, linked], params![workspace, pair.1, pair.0, linked]]
    });
    let tail =
        "ON CONFLICT (workspace, requirement, target) DO UPDATE SET linked = excluded.linked";
    work.tx.insert_many("INSERT INTO requirement_links", &Vec::from_iter(rows), tail)
}

/// Emits the event for the links of one requirement to `others` being made or removed.
pub(super) fn announce(work: &mut Work<'_>, record: &Record, others: Vec<&str>, linked: bool) {
    if others.is_empty() {
        return;
    }
    let links = Some(others.into_iter().map(str::to_owned).collect());
    let kind = if linked {
        EventKind::RequirementLinked { links }
    } else {
        EventKind::RequirementUnlinked { links }
    };
    work.emit(kind, &record.id, &record.content.title);
}
