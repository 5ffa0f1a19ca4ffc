//! Suggestions from the index of similar reports. No fault in it may cost a report.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dayshift_api::{Code, Error, Result};
use dayshift_store::{Tx, params};

use super::report::{self, Alike, Report};
use crate::call::Call;
use crate::similar::{self, Text};
use crate::transaction::Work;

/// Only strong evidence scores 1.
const MAX_SCORE: f64 = 0.99;

/// Reports that join a group this large are not indexed: they would crowd out all other groups.
pub(super) const INDEXED_A_GROUP: i64 = 10;

/// All that a report says besides its title.
pub(super) fn prose(report: &Report) -> String {
    let parts = [&report.body].into_iter().chain(&report.error_signature).chain(&report.steps);
    parts.chain(&report.paths).map(String::as_str).collect::<Vec<_>>().join("\n")
}

/// Sets `report.alike`, and gives the text to index. It takes no lock.
pub(super) fn look(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    report: &mut Report,
) -> Option<Text> {
    let mut kept = None;
    let found = guarded(|| {
        let text = Text::new(call, &report.title, &prose(report), report.component.as_deref());
        let text = &*kept.insert(text);
        call.read(workspace, |work, _| similar::find(work.tx, work.id(), text))
    });
    let found = found.unwrap_or_else(|error| {
        call.warnings.add(format!("Similar reports could not be looked for: {}", error.message));
        None
    });
    let alike = |one: similar::Match| Alike {
        report: one.report,
        score: one.score.min(MAX_SCORE),
        reason: one.why,
    };
    report.alike = found.into_iter().flatten().map(alike).collect();
    kept
}

/// Fills the index for a workspace that has none yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    for numbers in indexable(tx, workspace)?.chunks(500) {
        let stored = texts(tx, workspace, numbers)?;
        let words = stored.iter().map(|it| Text::words_only(&it.1, &it.2, it.3.as_deref()));
        let words: Vec<Text> = words.collect();
        similar::add(tx, workspace, &Vec::from_iter(stored.iter().map(|it| it.0).zip(&words)))?;
    }
    Ok(())
}

/// Adds a report to the index, or warns and leaves the transaction as it was.
pub(super) fn index(work: &Work<'_>, call: &mut Call<'_>, report: i64, text: &Text) -> Result<()> {
    work.tx.batch("SAVEPOINT indexing")?;
    let add = || similar::add(work.tx, work.id(), &[(report, text)]).and_then(|()| work.tx.flush());
    guarded(add).or_else(|error| {
        call.warnings.add(format!("This report will not be suggested: {}", error.message));
        // Where the failure has ended the whole transaction, it is the one to tell of.
        work.tx.batch("ROLLBACK TO SAVEPOINT indexing").map_err(|_| error)
    })
}

/// The reports that belong in the index: the first few of each group, and any that began one.
pub(crate) fn indexable(tx: &Tx, workspace: i64) -> Result<Vec<i64>> {
    let sql = "SELECT report FROM (
                   SELECT report, matched, ROW_NUMBER() OVER (PARTITION BY grp ORDER BY report) AS place
                   FROM triage_members WHERE workspace = ?1) AS m
               WHERE place <= ?2 OR matched IS NULL ORDER BY report";
    tx.all(sql, &params![workspace, INDEXED_A_GROUP])
}

/// The number, title, [`prose`] and component of some reports.
pub(crate) fn texts(tx: &Tx, workspace: i64, numbers: &[i64]) -> Result<Vec<similar::Stored>> {
    let text =
        |report: Report| (report.number, report.title.clone(), prose(&report), report.component);
    Ok(report::numbered(tx, workspace, numbers)?.into_iter().map(text).collect())
}

fn guarded<T>(act: impl FnOnce() -> Result<T>) -> Result<T> {
    let bug = Error::new(Code::InternalError, "there is a bug in Dayshift");
    catch_unwind(AssertUnwindSafe(act)).unwrap_or(Err(bug))
}
