//! Suggestions from the index of similar reports. No fault in it may cost a report.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dayshift_api::{Code, Error, Result};

use super::report::{Alike, Report};
use crate::call::Call;
use crate::similar::{self, Text};
use crate::transaction::Work;

/// Only strong evidence scores 1.
const MAX_SCORE: f64 = 0.99;

/// Reports that join a group this large are not indexed: they would crowd out all other groups.
pub(super) const INDEXED_PER_GROUP: i64 = 10;

/// All that a report says besides its title.
pub(super) fn prose(report: &Report) -> String {
    let mut parts = vec![report.body.as_str()];
    parts.extend(report.error_signature.as_deref());
    parts.extend(report.steps.as_deref());
    parts.extend(report.paths.iter().map(String::as_str));
    parts.join("\n")
}

/// A report's words, as the index sees them.
pub(super) fn text_of(report: &Report) -> Text {
    Text::new(&report.title, &prose(report), report.component.as_deref())
}

/// Sets `report.alike`, and gives the text to index. It takes no lock.
pub(super) fn find_similar(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    report: &mut Report,
) -> Option<Text> {
    let mut to_index = None;
    let found = catch_panic(|| {
        let text = to_index.insert(text_of(report));
        #[cfg(feature = "embeddings")]
        add_meaning(call, report, text);
        call.read(workspace, |work, _| similar::find(work.tx, work.id(), text))
    });
    match found {
        Ok(matches) => {
            for similar::Match { report: number, score, why } in matches.unwrap_or_default() {
                report.alike.push(Alike {
                    report: number,
                    score: score.min(MAX_SCORE),
                    reason: why,
                });
            }
        }
        Err(error) => {
            call.warnings
                .add(format!("Similar reports could not be looked for: {}", error.message));
        }
    }
    to_index
}

/// A model that fails only adds a warning, so the report is still filed.
#[cfg(feature = "embeddings")]
fn add_meaning(call: &mut Call<'_>, report: &Report, text: &mut Text) {
    if let Err(error) = text.embed(&call.service.model, &report.title, &prose(report)) {
        let hint = error.hint.unwrap_or_default();
        call.warnings.add(format!("{}. Only words were compared. {hint}", error.message));
    }
}

/// Adds a report to the index, or warns and leaves the transaction as it was.
pub(super) fn index(work: &Work<'_>, call: &mut Call<'_>, report: i64, text: &Text) -> Result<()> {
    work.tx.batch("SAVEPOINT indexing")?;
    let added = catch_panic(|| {
        similar::add(work.tx, work.id(), &[(report, text)])?;
        work.tx.flush()
    });
    let Err(error) = added else { return Ok(()) };
    call.warnings.add(format!("This report will not be suggested: {}", error.message));
    // Where the failure has ended the whole transaction, it is the one to tell of.
    work.tx.batch("ROLLBACK TO SAVEPOINT indexing").map_err(|_| error)
}

fn catch_panic<T>(act: impl FnOnce() -> Result<T>) -> Result<T> {
    let bug = Error::new(Code::InternalError, "there is a bug in Dayshift");
    catch_unwind(AssertUnwindSafe(act)).unwrap_or(Err(bug))
}
