//! Taking documents back into the store.
//!
//! Each entry carries the digest of what was generated, and the store keeps the digest of all that
//! a requirement has ever said. So an edited entry can be told from one that is merely old.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use dayshift_api::requirement::{Imported, RequirementImport};
use dayshift_api::{Code, Error, RequirementId, Result};

use super::document::read::{self, Documents, Entry};
use super::store::{self, Record};
use super::{foreign, links};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::Work;

const MAX_LEFT_OUT: usize = 100;

impl Run for RequirementImport {
    fn run(self, call: &mut Call<'_>) -> Result<Imported> {
        if self.documents.is_empty() {
            return Err(Error::invalid("documents", "There is no document to import"));
        }
        let documents = read::all(&self.documents)?;
        let workspace = self.workspace.as_deref();
        let force = self.force == Some(true);
        if self.dry_run == Some(true) {
            let plan = |work: Option<&Work<'_>>| Ok(Plan::new(work, &documents, force)?.report);
            let planned = call.read(workspace, |work, _| plan(Some(work)))?;
            return planned.map_or_else(|| plan(None), Ok);
        }
        call.write(workspace, |work, _| Plan::new(Some(work), &documents, force)?.carry_out(work))
    }
}

/// What an import will do. Requirements go by the keys of their ids.
#[derive(Default)]
struct Plan<'a> {
    stored: BTreeMap<String, Record>,
    new: Vec<&'a Entry>,
    changed: Vec<&'a Entry>,
    links: BTreeMap<String, Vec<String>>,
    report: Imported,
}

impl<'a> Plan<'a> {
    /// `work` is absent if the workspace has never been written to.
    fn new(work: Option<&Work<'_>>, documents: &'a Documents, force: bool) -> Result<Self> {
        let mut plan = Self::default();
        let mut past_links = Default::default();
        let mut past_digests = Default::default();
        if let Some(work) = work {
            plan.stored = store::by_key(work)?;
            past_links = links::ever(work)?;
            let described = documents.entries.iter().filter_map(|(key, entry)| {
                plan.stored.get(key).filter(|record| !is_same(entry, record))
            });
            past_digests =
                store::digests(work, &Vec::from_iter(described.map(|record| record.number)))?;
        }
        for (key, entry) in &documents.entries {
            let id = entry.id.clone();
            match plan.stored.get(key) {
                None => {
                    plan.new.push(entry);
                    plan.report.created.push(RequirementId::new(id));
                }
                Some(record) if is_same(entry, record) => plan.report.unchanged += 1,
                Some(record) if entry.is_foreign && !force => {
                    let is_present = record.deleted_at.is_none();
                    if is_present && foreign::says_the_same(&record.content, &entry.content) {
                        plan.report.unchanged += 1;
                    } else {
                        let place = &entry.place;
                        let note = format!("{place}: {id} differs in the store; force replaces it");
                        plan.report.left_out.push(note);
                    }
                }
                Some(record) if force || is_newer(&past_digests, entry, record)? => {
                    plan.changed.push(entry);
                    plan.report.updated.push(RequirementId::new(id));
                }
                Some(_) => plan.report.outdated.push(RequirementId::new(id)),
            }
        }
        plan.report.left_out.extend_from_slice(&documents.stray);
        plan.link(documents, &past_links, force)?;
        for (id, place) in &documents.mentions {
            if !plan.knows(documents, &requirement_id::key(id)) {
                plan.report.left_out.push(format!("{place}: {id} is named, but is not described"));
            }
        }
        let report = &mut plan.report;
        report.left_out.truncate(MAX_LEFT_OUT);
        for ids in [&mut report.created, &mut report.updated, &mut report.outdated] {
            ids.sort_by_cached_key(|id| requirement_id::sort_key(id.as_str()));
        }
        if !report.outdated.is_empty() {
            let note =
                "The store is newer for the outdated ones. force takes the documents' instead";
            report.warnings.push(note.to_owned());
        }
        Ok(plan)
    }

    fn knows(&self, documents: &Documents, key: &str) -> bool {
        self.stored.contains_key(key) || documents.entries.contains_key(key)
    }

    fn link(
        &mut self,
        documents: &Documents,
        past_links: &BTreeMap<links::Pair, bool>,
        force: bool,
    ) -> Result<()> {
        let mut seen = BTreeSet::new();
        let mut listed = BTreeSet::new();
        let mut removed = 0;
        let number = |key: &str| self.stored.get(key).map(|record| record.number);
        for (key, entry) in &documents.entries {
            for link in &entry.links {
                let other = requirement_id::key(&link.id);
                if !self.knows(documents, &other) {
                    // The other document holds this link too, so nothing is lost by waiting for it.
                    let kind = link.kind.filter(|kind| !documents.kinds.contains(kind));
                    let kind = kind.ok_or_else(|| self.unknown(documents, entry, &link.id))?;
                    let place = &entry.place;
                    let id = &link.id;
                    let note =
                        format!("{place}: the link to {id} waits for {kind}.md to be imported");
                    self.report.left_out.push(note);
                    continue;
                }
                let pair = number(key).zip(number(&other)).map(|(a, b)| links::pair(a, b));
                listed.extend(pair.map(|pair| (pair, number(key))));
                if !seen.insert((key.min(&other).clone(), key.max(&other).clone())) {
                    continue;
                }
                match pair.and_then(|pair| past_links.get(&pair)) {
                    Some(true) => {}
                    Some(false) if !force => removed += 1,
                    _ => {
                        self.links.entry(key.clone()).or_default().push(other);
                        self.report.links_added += 1;
                    }
                }
            }
        }
        let present = self.stored.values().filter(|record| record.deleted_at.is_none());
        let present = BTreeSet::from_iter(present.map(|record| record.number));
        let described = BTreeSet::from_iter(documents.entries.keys().filter_map(|key| number(key)));
        let lacks = |pair, end| described.contains(&end) && !listed.contains(&(pair, Some(end)));
        let kept = past_links.iter().filter(|&(&(a, b), &linked)| {
            let stands = linked && present.contains(&a) && present.contains(&b);
            stands && (lacks((a, b), a) || lacks((a, b), b))
        });
        for (count, note) in [
            (removed, "Links that were removed since stay removed, unless forced"),
            (kept.count(), "Links that the documents lack stay, until they are unlinked"),
        ] {
            if count > 0 {
                self.report.warnings.push(format!("{note}: {count}"));
            }
        }
        Ok(())
    }

    fn unknown(&self, documents: &Documents, entry: &Entry, id: &str) -> Error {
        let stored = self.stored.iter().filter(|(key, record)| {
            record.deleted_at.is_none() && !documents.entries.contains_key(*key)
        });
        let stored = stored.map(|(_, record)| (&*record.id, &*record.content.title));
        let given = documents.entries.values().map(|entry| (&*entry.id, &*entry.content.title));
        read::at(&entry.place, requirement_id::unknown(id, "documents", stored.chain(given)))
    }

    fn carry_out(mut self, work: &mut Work<'_>) -> Result<Imported> {
        let mut changed = Vec::new();
        for entry in self.changed {
            let record = self.stored.entry(requirement_id::key(&entry.id)).or_default();
            if record.deleted_at.is_some() {
                store::set_deleted(work, record, false);
            }
            if record.content != entry.content {
                store::change(work, record, entry.content.clone());
            }
            changed.push(record.clone());
        }
        store::save(work, &changed)?;
        let new = self.new.iter().map(|entry| (entry.id.clone(), entry.content.clone()));
        let created = store::create(work, new.collect())?;
        self.stored
            .extend(created.into_iter().map(|record| (requirement_id::key(&record.id), record)));
        let mut pairs = Vec::new();
        for (key, others) in &self.links {
            let record = &self.stored[key];
            let others = others.iter().map(|key| &self.stored[key]);
            pairs.extend(others.clone().map(|other| links::pair(record.number, other.number)));
            links::announce(work, record, others.map(|other| &*other.id).collect(), true);
        }
        links::set(work, &pairs, true)?;
        store::check_limits(work)?;
        Ok(self.report)
    }
}

fn is_same(entry: &Entry, record: &Record) -> bool {
    record.deleted_at.is_none() && record.content == entry.content
}

/// Whether an entry that differs from its record should replace it. Refuses if both have changed.
fn is_newer(past_digests: &HashSet<(i64, String)>, entry: &Entry, record: &Record) -> Result<bool> {
    let has_had = |digest: &String| past_digests.contains(&(record.number, digest.clone()));
    let is_deleted = record.deleted_at.is_some();
    if !is_deleted && entry.base == Some(record.content.digest()) {
        return Ok(true);
    }
    let digest = entry.content.digest();
    if has_had(&digest) {
        return Ok(false);
    }
    let edited_from = entry.base.as_ref().filter(|base| **base != digest);
    let is_stale = edited_from.is_some_and(has_had);
    if !is_deleted && !is_stale {
        return Ok(true);
    }
    let what = if is_deleted { "deleted" } else { "changed" };
    let message = format!("{} was edited here, but has since been {what} in the store", record.id);
    let error = Error::new(Code::VersionConflict, message)
        .with_hint("Use force to take the document's, or make the edit with requirement_save");
    Err(read::at(&entry.place, error))
}
