//! Writing the index. The workspace must be locked.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_store::{Param, Tx, params};

use super::{LENGTH, REPORTS, Text};

const OR_ADD: &str = "ON CONFLICT (workspace, term) DO UPDATE SET reports = similar_terms.reports + excluded.reports";

/// Indexes reports by their numbers, which rise with time. One that is there already is left as it
/// is. Many in one call are much faster than each alone.
pub(crate) fn add(tx: &Tx, workspace: i64, reports: &[(i64, &Text)]) -> Result<()> {
    let mut postings = Vec::new();
    let mut counts = BTreeMap::<i64, i64>::new();
    for (report, text) in reports {
        let weights = text.terms.weights();
        let sql = "INSERT INTO similar_reports VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
        if tx.execute(sql, &params![workspace, *report, weights.encode()])? == 0 {
            continue;
        }
        #[cfg(feature = "embeddings")]
        if let Some(embedded) = &text.embedded {
            embedded.store(tx, workspace, *report)?;
        }
        let length = i64::from(weights.total());
        *counts.entry(REPORTS).or_default() += 1;
        *counts.entry(LENGTH).or_default() += length;
        for (term, weight) in weights.iter() {
            postings.push([workspace, term.into(), *report, weight.into(), length]);
            *counts.entry(term.into()).or_default() += 1;
        }
    }
    postings.sort_unstable();
    let postings: Vec<_> = postings.into_iter().map(integers).collect();
    tx.insert_many("INSERT INTO similar_postings", &postings, "")?;
    let counts: Vec<_> =
        counts.into_iter().map(|(term, count)| integers([workspace, term, count])).collect();
    tx.insert_many("INSERT INTO similar_terms", &counts, OR_ADD)
}

/// Empties a workspace's index of words. What a model made of its reports is slow to make again,
/// and stays.
pub(crate) fn clear(tx: &Tx, workspace: i64) -> Result<()> {
    for table in ["similar_reports", "similar_postings", "similar_terms"] {
        tx.execute(&format!("DELETE FROM {table} WHERE workspace = ?1"), &params![workspace])?;
    }
    Ok(())
}

fn integers<const N: usize>(row: [i64; N]) -> [Param<'static>; N] {
    row.map(|value| Param::Integer(Some(value)))
}
