//! Finding the group that a report belongs in, on strong evidence alone.
//!
//! A report has a row in `triage_keys` for each key, and two for each detail of a key: that it shows
//! the detail, and what it shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use dayshift_api::Result;
use dayshift_match::Detail;
use dayshift_store::{Tx, params};

use super::one_line;
use super::report::{self, Report};
use crate::transaction::Work;

/// Splits and details spread a key over groups. Past this many, the newest are not looked at.
const MAX_GROUPS_PER_KEY: usize = 20;
/// How many groups are suggested for a key that does not merge. Words suggest the others.
const MAX_NEAR: usize = 3;
const REPORTS_AT_ONCE: usize = 200;

/// Something that reports about one bug share.
#[derive(Debug)]
struct Key {
    hash: String,
    reason: String,
    details: Vec<Detail>,
}

/// A report's keys.
#[derive(Debug)]
pub(super) struct Keys {
    /// Those that merge, strongest first.
    strong: Vec<Key>,
    weak: Vec<Key>,
}

/// A group that holds one of a report's keys.
#[derive(Debug)]
pub(super) struct Match {
    pub(super) group: i64,
    /// The report there that has the strongest of them, and what that one is.
    pub(super) report: i64,
    pub(super) reason: String,
    /// The decision that put that report there.
    decision: Option<i64>,
    /// The keys that the group holds, as bits. The strongest is the highest.
    shared: u32,
    /// How many of their details it holds too.
    details: usize,
}

#[derive(Debug)]
pub(super) struct Matches {
    /// The groups that a report may join, the best first.
    pub(super) strong: Vec<Match>,
    /// Others, which share a weak key, or a strong one with other details.
    pub(super) near: Vec<Match>,
}

impl From<dayshift_match::Key> for Key {
    fn from(key: dayshift_match::Key) -> Self {
        Self {
            hash: key.hash().to_owned(),
            reason: key.reason().to_owned(),
            details: key.details().to_vec(),
        }
    }
}

/// A report's keys.
///
/// The very first is the best of the others together with its details and the title. So it merges
/// nothing more, but tells apart reports that share a fingerprint or an error and were split.
pub(super) fn of(report: &Report) -> Keys {
    let fingerprint = report.fingerprint.iter().map(|text| Key {
        hash: hash(&format!("fingerprint\n{text}")),
        reason: "Both reports have the same fingerprint.".to_owned(),
        details: Vec::new(),
    });
    // With no body, the steps are all that tells two reports of one title apart.
    let text = report.steps.as_ref().filter(|_| report.body.trim().is_empty());
    let text = text.unwrap_or(&report.body);
    // A fault in reading the text must not lose the report.
    let read = || dayshift_match::keys(&report.title, text, report.error_signature.as_deref());
    let found = catch_unwind(AssertUnwindSafe(read)).unwrap_or_default();
    let keys: Vec<Key> = fingerprint.chain(found.strong.into_iter().map(Key::from)).collect();
    let titled = keys.first().map(|best| {
        let details: String = best.details.iter().map(Detail::value).collect();
        let title = one_line(&report.title).to_lowercase();
        Key {
            hash: hash(&format!("titled\n{}{details}\n{title}", best.hash)),
            reason: best.reason.clone(),
            details: Vec::new(),
        }
    });
    Keys {
        strong: titled.into_iter().chain(keys).collect(),
        weak: found.weak.into_iter().map(Key::from).collect(),
    }
}

fn hash(text: &str) -> String {
    crate::digest::sha256(text, 12)
}

impl Keys {
    fn hashes(&self) -> BTreeSet<&str> {
        let keys = self.strong.iter().chain(&self.weak);
        let details = keys.clone().flat_map(|key| &key.details);
        let details = details.flat_map(|detail| [detail.aspect(), detail.value()]);
        keys.map(|key| key.hash.as_str()).chain(details).collect()
    }
}

pub(super) fn insert(tx: &Tx, workspace: i64, reports: &[(&Report, &Keys)]) -> Result<()> {
    let hashes: Vec<_> = reports.iter().map(|(_, keys)| keys.hashes()).collect();
    let mut rows = Vec::new();
    for ((report, _), hashes) in reports.iter().zip(&hashes) {
        for hash in hashes {
            rows.push(params![workspace, report.number, *hash, report.group]);
        }
    }
    tx.insert_many("INSERT INTO triage_keys (workspace, report, key, grp)", &rows, "")
}

/// Derives the keys of a workspace that has none, from its reports.
///
/// Each report's keys go to the group that it is in now, so earlier merges and splits stand.
pub(crate) fn rebuild(tx: &Tx, workspace: i64) -> Result<()> {
    let sql = "SELECT report FROM triage_members WHERE workspace = ?1 ORDER BY report";
    for numbers in tx.all::<i64>(sql, &params![workspace])?.chunks(REPORTS_AT_ONCE) {
        let reports = report::numbered(tx, workspace, numbers)?;
        let keys: Vec<Keys> = reports.iter().map(of).collect();
        let pairs: Vec<_> = reports.iter().zip(&keys).collect();
        insert(tx, workspace, &pairs)?;
    }
    Ok(())
}

/// The groups that hold any of `keys`.
///
/// After a split several may. The one with the strongest evidence wins. Between equals, a copy of
/// a report goes where someone last put one; anything else goes to the group that is first in
/// `alike`, or else to the one that was split from.
pub(super) fn matches(work: &Work<'_>, keys: &Keys, alike: &[i64]) -> Result<Matches> {
    const STRONGEST: u32 = 1 << 31;
    let mut strong = BTreeMap::new();
    let mut near = Vec::new();
    for (rank, key) in keys.strong.iter().enumerate() {
        for mut found in candidates(work, key)? {
            match compare(work, key, found.group)? {
                Comparison::Agrees { details, report } => {
                    found.report = report.unwrap_or(found.report);
                    let known = strong.entry(found.group).or_insert(found);
                    known.shared |= STRONGEST >> rank;
                    known.details += details;
                }
                Comparison::Differs { detail } => {
                    found.reason = format!("{} But the {detail} differs.", key.reason);
                    near.push(found);
                }
            }
        }
    }
    for key in &keys.weak {
        near.extend(groups_with(work, &key.hash, &key.reason, MAX_NEAR)?);
    }

    let likeness = |group| alike.iter().position(|other| *other == group).unwrap_or(usize::MAX);
    let mut seen: BTreeSet<i64> = strong.keys().copied().collect();
    near.retain(|one| seen.insert(one.group));
    near.sort_by_key(|one| likeness(one.group));
    near.truncate(MAX_NEAR);
    let mut strong: Vec<Match> = strong.into_values().collect();
    strong.sort_by_key(|one| {
        let placed = one.decision.filter(|_| one.shared >= STRONGEST);
        let evidence = (one.shared, placed, one.details);
        (Reverse(evidence), likeness(one.group), one.decision)
    });
    Ok(Matches { strong, near })
}

/// The groups that hold `key`, each once.
fn candidates(work: &Work<'_>, key: &Key) -> Result<Vec<Match>> {
    let mut found = groups_with(work, &key.hash, &key.reason, MAX_GROUPS_PER_KEY)?;
    if found.len() < MAX_GROUPS_PER_KEY {
        return Ok(found);
    }
    // Hundreds of files may each have a test of one name. Its details find the right one.
    for detail in &key.details {
        found.extend(groups_with(work, detail.value(), &key.reason, MAX_GROUPS_PER_KEY)?);
    }
    let mut seen = BTreeSet::new();
    found.retain(|one| seen.insert(one.group));
    Ok(found)
}

/// The oldest groups that hold `hash`.
fn groups_with(work: &Work<'_>, hash: &str, reason: &str, limit: usize) -> Result<Vec<Match>> {
    let sql = "SELECT k.grp, k.report,
                      (SELECT decision FROM triage_members WHERE workspace = ?1 AND report = k.report)
               FROM triage_keys k /*sqlite INDEXED BY triage_keys_by_key*/
               WHERE k.key = ?2 AND k.workspace = ?1 AND k.grp > ?3 ORDER BY k.grp, k.report LIMIT 1";
    let mut found: Vec<Match> = Vec::new();
    // One step a group, however many of its reports have the key.
    while found.len() < limit {
        let after = found.last().map_or(0, |last| last.group);
        let row = work.tx.first(sql, &params![work.id(), hash, after])?;
        let Some((group, report, decision)) = row else { break };
        let reason = reason.to_owned();
        found.push(Match { group, report, reason, decision, shared: 0, details: 0 });
    }
    Ok(found)
}

enum Comparison {
    /// The group holds this many of the details, the last of them since this report. An undo takes
    /// the new report wherever that one goes.
    Agrees {
        details: usize,
        report: Option<i64>,
    },
    Differs {
        detail: &'static str,
    },
}

/// Compares a key's details with a whole group's, so that a report which shows few cannot bridge
/// two that differ.
fn compare(work: &Work<'_>, key: &Key, group: i64) -> Result<Comparison> {
    let holding = "FROM triage_keys /*sqlite INDEXED BY triage_keys_by_key*/
                   WHERE workspace = ?1 AND grp = ?2 AND key";
    let sql =
        format!("SELECT EXISTS (SELECT 1 {holding} = ?3), (SELECT MIN(report) {holding} = ?4)");
    let mut details = 0;
    let mut report = None;
    for detail in &key.details {
        let (is_shown, holder): (bool, Option<i64>) =
            work.tx.one(&sql, &params![work.id(), group, detail.aspect(), detail.value()])?;
        if is_shown && holder.is_none() {
            return Ok(Comparison::Differs { detail: detail.name() });
        }
        details += usize::from(is_shown);
        report = report.max(holder);
    }
    Ok(Comparison::Agrees { details, report })
}
