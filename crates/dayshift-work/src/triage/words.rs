//! Finding reports and groups by their words.

use std::collections::BTreeSet;

use dayshift_api::{Result, TriageId};
use dayshift_store::search::{self, NUMBERS, Query};
use dayshift_store::{Tx, number_list, params};

use super::group::Group;
use super::report::{self, Report};
use crate::call::Call;
use crate::transaction::Work;

/// Their shelves of the word index. Neither a report nor a group's title ever changes.
const REPORTS: i64 = 17;
const GROUPS: i64 = 18;

/// A search takes this many of the newest reports that match, and as many titles.
const MAX_HITS: usize = 1000;

const REPORTS_IN_MEMORY: usize = 500;

pub(super) fn add_group(work: &Work<'_>, group: &Group) -> Result<()> {
    add_titles(work.tx, work.id(), &[(group.number, group.title.clone())])
}

fn add_titles(tx: &Tx, workspace: i64, titles: &[(i64, String)]) -> Result<()> {
    let entries = titles.iter().map(|(number, title)| {
        (search::key(workspace, GROUPS, *number), std::iter::once(title.as_str()))
    });
    search::add(tx, entries)
}

pub(super) fn add_reports(tx: &Tx, workspace: i64, reports: &[Report]) -> Result<()> {
    let entries = reports.iter().map(|it| (search::key(workspace, REPORTS, it.number), texts(it)));
    search::add(tx, entries)
}

fn texts(report: &Report) -> impl Iterator<Item = &str> {
    let optional = [&report.component, &report.error_signature, &report.steps];
    let texts = [&report.title, &report.reporter, &report.body].into_iter();
    texts.chain(optional.into_iter().flatten()).chain(&report.paths).map(String::as_str)
}

/// Fills the word index for a workspace whose triage is not in it yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    let sql = "SELECT number FROM triage_reports WHERE workspace = ?1 ORDER BY number";
    for numbers in tx.all::<i64>(sql, &params![workspace])?.chunks(REPORTS_IN_MEMORY) {
        add_reports(tx, workspace, &report::numbered(tx, workspace, numbers)?)?;
    }
    let sql = "SELECT number, title FROM triage_groups WHERE workspace = ?1";
    add_titles(tx, workspace, &tx.all(sql, &params![workspace])?)
}

/// What a search found.
#[derive(Default)]
pub(super) struct Hits {
    /// Reports by number, each with its group's.
    pub(super) reports: Vec<(i64, i64)>,
    /// Those groups, and the ones that were found themselves.
    pub(super) groups: BTreeSet<i64>,
}

/// What `text` finds: the report, group or run that it names, or else those that have its words.
pub(super) fn find(work: &Work<'_>, call: &mut Call<'_>, text: &str) -> Result<Hits> {
    // A bare number would be a group's id, and is more likely one such as 404.
    let id = text.parse().ok().filter(|_| text.contains('-'));
    let numbers = |sql: &str, number: i64| work.tx.all::<i64>(sql, &params![work.id(), number]);
    let (reports, groups) = match id {
        Some(TriageId::Report(id)) => (vec![id.number()], Vec::new()),
        Some(TriageId::Group(id)) => (Vec::new(), vec![id.number()]),
        Some(TriageId::Run(id)) => {
            let sql = "SELECT grp FROM triage_runs WHERE workspace = ?1 AND number = ?2";
            (Vec::new(), numbers(sql, id.number())?)
        }
        Some(TriageId::Todo(id)) => {
            let sql = "SELECT number FROM triage_groups WHERE workspace = ?1 AND todo = ?2";
            (Vec::new(), numbers(sql, id.number())?)
        }
        None => with_words(work, call, text)?,
    };
    let sql = format!(
        "SELECT report, grp FROM triage_members WHERE workspace = ?1 AND report IN ({})",
        number_list(&reports)
    );
    let reports: Vec<(i64, i64)> = work.tx.all(&sql, &params![work.id()])?;
    let groups = reports.iter().map(|(_, group)| *group).chain(groups).collect();
    Ok(Hits { reports, groups })
}

/// The numbers of the reports, and of the groups, that have the words.
fn with_words(work: &Work<'_>, call: &mut Call<'_>, text: &str) -> Result<(Vec<i64>, Vec<i64>)> {
    let query = Query::parse(text)?.completed(work.tx)?;
    let mut reports = newest(work, &query, REPORTS)?;
    let mut groups = newest(work, &query, GROUPS)?;
    if reports.is_empty()
        && groups.is_empty()
        && let Some(wider) = query.widened(work.tx)?
    {
        reports = newest(work, &wider, REPORTS)?;
        groups = newest(work, &wider, GROUPS)?;
    }
    if reports.len().max(groups.len()) == MAX_HITS {
        call.warnings.add(format!("Only the newest {MAX_HITS} matches count: add a word"));
    }
    Ok((reports, groups))
}

fn newest(work: &Work<'_>, query: &Query, shelf: i64) -> Result<Vec<i64>> {
    if query.is_empty() {
        return Ok(Vec::new());
    }
    let (condition, words) = query.condition(work.tx, 1);
    let first = search::key(work.id(), shelf, 0);
    let sql = format!(
        "SELECT rowid - ?2 FROM search WHERE {condition} AND rowid > ?2 AND rowid < ?3
         ORDER BY rowid DESC LIMIT {MAX_HITS}"
    );
    work.tx.all(&sql, &params![words, first, first + NUMBERS])
}
