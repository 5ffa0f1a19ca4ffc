//! Links between requirements. A link has no direction, and is stored from both its ends.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_api::work::event_type;

use super::store::{LINKS, Record};
use crate::db::params;
use crate::work::Work;

/// A link's two requirements by number, the lower first.
pub(super) type Pair = (i64, i64);

pub(super) fn pair(one: i64, other: i64) -> Pair {
    (one.min(other), one.max(other))
}

/// The numbers and ids of the requirements that one is linked to, deleted ones included.
pub(super) fn of(work: &Work<'_>, record: &Record) -> Result<BTreeMap<i64, String>> {
    let sql = "SELECT other.number, other.id FROM requirement_links link
               JOIN requirements other ON other.workspace = ?1 AND other.number = link.target
               WHERE link.workspace = ?1 AND link.requirement = ?2 AND link.linked = 1";
    work.tx.all(sql, &params![work.id(), record.number]).map(BTreeMap::from_iter)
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
    write(work, pairs, linked)
}

pub(super) fn write(work: &Work<'_>, pairs: &[Pair], linked: bool) -> Result<()> {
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
    let kind = match linked {
        true => event_type::REQUIREMENT_LINKED,
        false => event_type::REQUIREMENT_UNLINKED,
    };
    if !others.is_empty() {
        work.emit(kind, record.id.clone(), &record.content.title).with("links", others);
    }
}
