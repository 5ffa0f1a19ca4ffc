//! Requirements from documents that Dayshift did not write.
//!
//! Nothing tells an edit of such an entry from another document's use of the same id, so one that
//! is here is never replaced unasked.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_api::Result;
use dayshift_api::requirement::Criterion;
use dayshift_api::work::event_type::{IMPORT_UNDONE, REQUIREMENT_DELETED};
use dayshift_formats::{Report, Requirement};
use dayshift_store::params;
use jiff::Timestamp;

use super::content::{self, Content, MAX_CRITERIA, MAX_CRITERION};
use super::document::read;
use super::links;
use super::store::{self, Record};
use crate::requirement_id;
use crate::transaction::Work;

/// What a requirement says, as it is stored. It is refused if it is past a limit.
pub(super) fn content(given: &Requirement) -> Result<Content> {
    let tidy = |Criterion { text, evidence, met }: &Criterion| {
        let evidence = evidence.as_deref().and_then(content::lines);
        Some(Criterion { text: content::lines(text)?, evidence, met: *met })
    };
    let mut criteria = Vec::new();
    let mut body = given.body.clone();
    for criterion in given.criteria.iter().filter_map(tidy) {
        if criteria.len() < MAX_CRITERIA && criterion.text.chars().count() <= MAX_CRITERION {
            criteria.push(criterion);
        } else {
            body.extend(["\n\n- ", &criterion.text]);
        }
    }
    let content = Content {
        kind: given.kind,
        title: content::line(&given.title).unwrap_or_else(|| given.id.clone()),
        scope: given.scope.as_deref().and_then(content::line),
        body: content::markdown(&body).unwrap_or_default(),
        criteria,
    };
    let checked = requirement_id::check(&given.id).and_then(|()| content.check());
    checked.map_err(|error| read::at(&given.place, error))?;
    Ok(content)
}

/// The requirements that an import will add, worked out without writing anything.
#[derive(Default)]
pub(crate) struct Additions<'a> {
    /// By the keys of their ids.
    stored: BTreeMap<String, Record>,
    new: Vec<(&'a Requirement, Content)>,
    given: &'a [Requirement],
}

impl<'a> Additions<'a> {
    /// `work` is absent if the workspace has never been written to.
    pub(crate) fn new(
        work: Option<&Work<'_>>,
        given: &'a [Requirement],
        report: &mut Report,
    ) -> Result<Self> {
        let mut additions = Self { given, ..Self::default() };
        if let Some(work) = work.filter(|_| !given.is_empty()) {
            additions.stored = store::by_key(work)?;
        }
        let has_deleted = additions.stored.values().any(|record| record.deleted_at.is_some());
        let withdrawn =
            work.filter(|_| has_deleted).map(withdrawn).transpose()?.unwrap_or_default();
        store::check_limit(store::COUNT, given.len() as u64)?;
        let mut seen = BTreeSet::new();
        for requirement in given {
            let content = content(requirement)?;
            let key = requirement_id::key(&requirement.id);
            let example = format!("{} {}", requirement.place, requirement.id);
            match additions.stored.get(&key) {
                _ if !seen.insert(key) => {
                    report.leave_out("Requirements whose id another file has too", &example);
                }
                None => additions.new.push((requirement, content)),
                Some(record) if record.deleted_at.is_some() && withdrawn.contains(&record.id) => {
                    additions.new.push((requirement, content));
                }
                Some(record) if record.deleted_at.is_some() => {
                    report.leave_out("Requirements that were deleted here", &example);
                }
                Some(record) if says_the_same(&record.content, &content) => {}
                Some(_) => report.leave_out(
                    "Other words for a requirement that is already here, and stays as it is. If it \
                     is another document's, add --source NAME",
                    &example,
                ),
            }
        }
        Ok(additions)
    }

    /// The keys of the new ones' ids.
    pub(crate) fn keys(&self) -> impl ExactSizeIterator<Item = String> {
        self.new.iter().map(|(requirement, _)| requirement_id::key(&requirement.id))
    }

    /// Stores the new ones, and the links that have one of them at an end.
    pub(crate) fn save(&self, work: &mut Work<'_>) -> Result<()> {
        if self.new.is_empty() {
            return Ok(());
        }
        let new_keys = BTreeSet::from_iter(self.keys());
        let mut new = Vec::new();
        let mut restored = Vec::new();
        for (given, content) in &self.new {
            let Some(mut record) = self.stored.get(&requirement_id::key(&given.id)).cloned() else {
                new.push((given.id.clone(), content.clone()));
                continue;
            };
            store::set_deleted(work, &mut record, false);
            if record.content != *content {
                store::change(work, &mut record, content.clone());
            }
            restored.push(record);
        }
        store::save(work, &restored)?;
        let created = store::create(work, new)?;
        let all = self.stored.values().chain(&restored).chain(&created);
        let present = all.filter(|record| record.deleted_at.is_none());
        let present = BTreeMap::from_iter(present.map(|it| (requirement_id::key(&it.id), it)));
        let past_links = links::ever(work)?;
        let mut pairs = BTreeSet::new();
        for requirement in self.given {
            let key = requirement_id::key(&requirement.id);
            let Some(record) = present.get(&key) else { continue };
            let others = requirement.links.iter().map(|id| requirement_id::key(id));
            let others = others.filter(|other| new_keys.contains(&key) || new_keys.contains(other));
            let others = others.filter_map(|other| present.get(&other));
            let others = others.filter(|other| {
                let pair = links::pair(record.number, other.number);
                other.number != record.number
                    && !past_links.contains_key(&pair)
                    && pairs.insert(pair)
            });
            links::announce(work, record, others.map(|other| &*other.id).collect(), true);
        }
        links::set(work, &Vec::from_iter(pairs), true)?;
        store::check_limits(work)
    }
}

/// The ids of the requirements that were last deleted by the undoing of an import, which deletes
/// them just before its own event.
fn withdrawn(work: &Work<'_>) -> Result<BTreeSet<String>> {
    let sql = "SELECT number, at, type, subject FROM events
               WHERE workspace = ?1 AND type IN (?2, ?3) ORDER BY number DESC";
    let events: Vec<(i64, Timestamp, String, String)> =
        work.tx.all(sql, &params![work.id(), REQUIREMENT_DELETED, IMPORT_UNDONE])?;
    let mut by_undoing = BTreeMap::new();
    let mut expected = None;
    for (number, at, kind, subject) in events {
        let is_undoing = kind == IMPORT_UNDONE || expected == Some((number, at));
        expected = is_undoing.then_some((number - 1, at));
        if kind == REQUIREMENT_DELETED {
            by_undoing.entry(subject).or_insert(is_undoing);
        }
    }
    Ok(by_undoing.into_iter().filter(|(_, is_undoing)| *is_undoing).map(|(id, _)| id).collect())
}

/// Ticks and evidence aside, which are added here as the work is done.
pub(super) fn says_the_same(stored: &Content, given: &Content) -> bool {
    let texts =
        |content: &Content| Vec::from_iter(content.criteria.iter().map(|it| it.text.clone()));
    stored.title == given.title && stored.body == given.body && texts(stored) == texts(given)
}
