//! Filing a report.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_api::triage::{self as api, Candidate, Filed, GroupStatus, TriageReport};
use dayshift_api::work::{EventKind, Status};
use dayshift_api::{GroupId, ReportId, Result};
use dayshift_store::{number_list, params};

use super::group::Group;
use super::keys::{self, Keys, Match};
use super::report::{Alike, Report};
use super::todos::{self, News};
use super::{REPORT_NUMBER, counted_reports, evidence, likeness, trimmed, words};
use crate::call::{Call, Run};
use crate::similar::Text;
use crate::todo;
use crate::transaction::Work;

const MAX_CANDIDATES: usize = 5;
/// The least score of a group that has, say, the same test failing in another way.
const NEAR_SCORE: f64 = 0.75;

impl Run for TriageReport {
    fn run(self, call: &mut Call<'_>) -> Result<Filed> {
        let non_blank = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let mut report = Report {
            title: super::title(&self.title)?,
            body: self.body.clone().unwrap_or_default(),
            severity: self.severity.unwrap_or_default(),
            component: trimmed(self.component.as_deref()),
            fingerprint: trimmed(self.fingerprint.as_deref()),
            todo: trimmed(self.todo.as_deref()),
            paths: self.paths.iter().filter_map(|path| trimmed(Some(path))).collect(),
            error_signature: non_blank(&self.error_signature),
            steps: non_blank(&self.steps),
            ..Report::default()
        };
        // Reading the text is the slow part, so it is done before the lock is taken.
        let keys = keys::of(&report);
        let text = likeness::find_similar(call, self.workspace.as_deref(), &mut report);
        call.write(self.workspace.as_deref(), |work, call| {
            let key = self.idempotency_key.as_deref();
            let reporter = trimmed(self.reporter.as_deref()).or_else(|| work.agent.clone());
            report.reporter = reporter.unwrap_or_else(|| work.actor.clone());
            let (id, regression) =
                work.once(&self, key, |work| file(work, call, report, &keys, text))?;
            reply(work, call, &Report::load(work, &id.to_string(), "id")?, regression)
        })
    }
}

/// Stores a report in its group. Gives its id, and whether it reopened a TODO.
fn file(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    mut report: Report,
    keys: &Keys,
    text: Option<Text>,
) -> Result<(ReportId, bool)> {
    report.number = work.take_numbers(REPORT_NUMBER, 1)?;
    report.created_at = work.now;
    if let Some(id) = &report.todo {
        match todo::store::load_any(work, id, "todo") {
            Ok(todo) => report.todo = Some(todo.id().to_string()),
            Err(error) => {
                call.warnings.add(format!("{}: the report keeps the id as given", error.message));
            }
        }
    }

    let similar = by_group(work, std::mem::take(&mut report.alike))?;
    let similar_groups: Vec<i64> = similar.iter().map(|(group, _)| *group).collect();
    let matches = keys::matches(work, keys, &similar_groups)?;
    let before = match matches.strong.first() {
        Some(best) => {
            report.matched = Some(best.report);
            report.reason = Some(best.reason.clone());
            Group::get(work, best.group)?
        }
        None => Group::create(work, report.title.clone())?,
    };
    report.alike = ranked(matches, similar);
    report.group = before.number;
    report.insert(work)?;
    words::add_reports(work.tx, work.id(), std::slice::from_ref(&report))?;
    keys::insert(work.tx, work.id(), &[(&report, keys)])?;
    if let Some(text) = text
        && before.reports < likeness::INDEXED_PER_GROUP
    {
        likeness::index(work, call, report.number, &text)?;
    }

    let mut group = before.clone();
    group.reports += 1;
    group.severity = group.severity.min(report.severity);
    group.last_report_at = work.now;
    let merged = Some(report.matched.is_some());
    work.emit(
        EventKind::TriageReported { group: Some(group.id()), merged },
        report.id(),
        &report.title,
    );
    let news = News { text: evidence::comment(&report), is_filed: true };
    let regression = todos::follow_up(work, call, &before, &mut group, &news)?;
    group.save(work, &before)?;
    Ok((report.id(), regression))
}

/// The best report of each of the best groups, by keys and by words.
fn ranked(matches: keys::Matches, similar: Vec<(i64, Alike)>) -> Vec<Alike> {
    let scored =
        |one: Match, score| (one.group, Alike { report: one.report, score, reason: one.reason });
    let mut all: Vec<_> = matches.strong.into_iter().map(|one| scored(one, 1.0)).collect();
    for one in matches.near {
        let by_words = similar.iter().find(|(group, _)| *group == one.group);
        let score = by_words.map_or(0.0, |(_, alike)| alike.score).max(NEAR_SCORE);
        all.push(scored(one, score));
    }
    all.extend(similar);
    all.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
    best_of_each(all.into_iter()).into_iter().map(|(_, alike)| alike).collect()
}

/// The best of `alike` in each of the groups that those reports are in now, in their order.
fn by_group(work: &Work<'_>, alike: Vec<Alike>) -> Result<Vec<(i64, Alike)>> {
    let reports: Vec<i64> = alike.iter().map(|one| one.report).collect();
    let list = number_list(&reports);
    let sql = format!(
        "SELECT report, grp FROM triage_members WHERE workspace = ?1 AND report IN ({list})"
    );
    let groups: BTreeMap<i64, i64> = work.tx.all(&sql, &params![work.id()])?.into_iter().collect();
    Ok(best_of_each(alike.into_iter().filter_map(|one| Some((*groups.get(&one.report)?, one)))))
}

fn best_of_each(ranked: impl Iterator<Item = (i64, Alike)>) -> Vec<(i64, Alike)> {
    let mut seen = BTreeSet::new();
    ranked.filter(|(group, _)| seen.insert(*group)).take(MAX_CANDIDATES).collect()
}

/// The groups that the reports in `alike` are in now.
pub(super) fn candidates(work: &Work<'_>, alike: Vec<Alike>) -> Result<Vec<Candidate>> {
    let candidate = |(group, Alike { score, reason, .. })| {
        let api::Group { id, title, status, todo, todo_status, claimed_by, .. } =
            Group::get(work, group)?.view(work)?;
        Ok(Candidate { group: id, title, score, reason, status, todo, todo_status, claimed_by })
    };
    by_group(work, alike)?.into_iter().map(candidate).collect()
}

fn reply(work: &Work<'_>, call: &mut Call<'_>, report: &Report, regression: bool) -> Result<Filed> {
    let group = Group::get(work, report.group)?;
    let view = group.view(work)?;
    let candidates = candidates(work, report.alike.clone())?;
    let message = match (group.reports, candidates.first()) {
        (2.., _) => {
            let status = describe_status(&view, group.any_todo(work)?, regression);
            format!(
                "Already known as {}, which has {}. {status}",
                view.id,
                counted_reports(group.reports)
            )
        }
        (_, Some(best)) => {
            format!("Filed as new, in {}. The most similar is {}.", view.id, best.group)
        }
        (_, None) => format!("Filed as new, in {}.", view.id),
    };
    Ok(Filed {
        id: report.id(),
        group: GroupId::new(report.group),
        merged: report.matched.is_some(),
        message,
        status: view.status,
        report_count: view.report_count,
        todo: view.todo,
        claimed_by: view.claimed_by,
        regression,
        candidates,
        warnings: call.take_warnings(),
    })
}

/// What has come of a known bug, in a sentence.
fn describe_status(
    group: &api::Group,
    todo: Option<todo::record::Record>,
    regression: bool,
) -> String {
    let why = group.reason.as_ref().map_or(".".to_owned(), |reason| format!(": {reason}"));
    let todo = match (group.status, todo) {
        (GroupStatus::Dismissed, _) => return format!("It was dismissed{why}"),
        (GroupStatus::NotABug, _) => return format!("It was found not to be a bug{why}"),
        (_, None) => return "It has no TODO yet.".to_owned(),
        (_, Some(todo)) => todo,
    };
    let id = todo.id();
    match (todo.moved_to, &group.claimed_by) {
        _ if regression => format!("It had been fixed, so {id} is reopened as a regression."),
        (Some(moved_to), _) => format!("Its TODO is now {moved_to}."),
        (None, Some(agent)) => format!("{agent} is working on it as {id}."),
        (None, None) if todo.status == Status::Open => format!("{id} is open for it."),
        (None, None) => format!("Its TODO, {id}, is {}.", todo.status),
    }
}
