//! Reading the index, at a cost that does not grow with it.
//!
//! The newest reports that have the most telling terms give a short list, and only that list is
//! scored in full. All arithmetic is done here, so both databases give the same answer.

use std::collections::{BTreeMap, HashMap};

use dayshift_api::Result;
use dayshift_match::{Query, Weights, with_recency};
use dayshift_store::{Param, Tx, number_list, params};

use super::{LENGTH, Match, REPORTS, Text};

const MAX_TERMS: usize = 32;
const MAX_POSTINGS: usize = 200;
const SHORT_LIST: usize = 100;
/// Below this, two reports share only a stray word.
const MIN_WORDS: f64 = 0.025;

/// The reports most like `text`, best first. There are at most 100.
pub(crate) fn find(tx: &Tx, workspace: i64, text: &Text) -> Result<Vec<Match>> {
    let sql = "SELECT MAX(report) FROM similar_reports WHERE workspace = ?1";
    let Some(newest) = tx.one::<Option<i64>>(sql, &params![workspace])? else {
        return Ok(Vec::new());
    };
    let query = query(tx, workspace, text)?;
    let listed = best(estimates(tx, workspace, &query)?, newest);
    let listed: Vec<i64> = listed.into_iter().map(|(report, _)| report).collect();
    let weights = weights(tx, workspace, &listed)?;
    let mut similarities = BTreeMap::new();
    for (report, other) in &weights {
        let similarity = query.similarity(other);
        if similarity >= MIN_WORDS {
            similarities.insert(*report, similarity);
        }
    }
    #[cfg(feature = "embeddings")]
    let similarities = with_meaning(tx, workspace, text, similarities)?;
    let explained = best(similarities, newest).into_iter().map(|(report, score)| {
        let why = match weights.get(&report).map(|other| query.shared_words(other)) {
            Some(words) => format!("Both mention {}.", words.join(", ")),
            None => "They are close in meaning.".to_owned(),
        };
        Match { report, score: (score * 100.0).round() / 100.0, why }
    });
    Ok(explained.collect())
}

/// Blends closeness in meaning into `similarities`, and adds reports that have only that.
#[cfg(feature = "embeddings")]
fn with_meaning(
    tx: &Tx,
    workspace: i64,
    text: &Text,
    mut similarities: BTreeMap<i64, f64>,
) -> Result<BTreeMap<i64, f64>> {
    /// Unrelated reports of one project come this close.
    const MIN_CLOSENESS: f64 = 0.4;
    let Some(embedded) = &text.embedded else { return Ok(similarities) };
    let listed = Vec::from_iter(similarities.keys().copied());
    for (report, closeness) in embedded.closeness(tx, workspace, &listed)? {
        if closeness >= MIN_CLOSENESS || similarities.contains_key(&report) {
            let similarity = similarities.entry(report).or_default();
            *similarity = dayshift_match::Meaning::blend(*similarity, closeness);
        }
    }
    Ok(similarities)
}

fn query<'a>(tx: &Tx, workspace: i64, text: &'a Text) -> Result<Query<'a>> {
    let mut terms: Vec<i64> = text.terms.weights().iter().map(|(term, _)| term.into()).collect();
    terms.extend([REPORTS, LENGTH]);
    let list = number_list(&terms);
    let sql = format!(
        "SELECT term, reports FROM similar_terms WHERE workspace = ?1 AND term IN ({list})"
    );
    let counts: HashMap<i64, i64> = tx.all(&sql, &params![workspace])?.into_iter().collect();
    let count = |term: i64| counts.get(&term).map_or(0, |count| count.unsigned_abs());
    Ok(Query::new(&text.terms, count(REPORTS), count(LENGTH), |term| count(term.into())))
}

/// How similar reports are, going by the telling terms alone.
fn estimates(tx: &Tx, workspace: i64, query: &Query) -> Result<HashMap<i64, f64>> {
    let mut params = vec![Param::Integer(Some(workspace))];
    for term in query.telling_terms().iter().take(MAX_TERMS) {
        params.push(Param::Integer(Some(i64::from(*term))));
    }
    let newest_with = |index| {
        format!(
            "SELECT * FROM (SELECT term, report, weight, length FROM similar_postings
             WHERE workspace = ?1 AND term = ?{index} ORDER BY report DESC LIMIT {MAX_POSTINGS}) AS p"
        )
    };
    let selects: Vec<String> = (2..=params.len()).map(newest_with).collect();
    let mut estimates = HashMap::new();
    if !selects.is_empty() {
        let mut postings: Vec<(i64, i64, i64, i64)> =
            tx.all(&selects.join(" UNION ALL "), &params)?;
        // Sums of fractions depend on their order.
        postings.sort_by_key(|(term, ..)| *term);
        for (term, report, weight, length) in postings {
            *estimates.entry(report).or_default() +=
                query.share(term as u32, weight as f64, length as f64);
        }
    }
    Ok(estimates)
}

fn weights(tx: &Tx, workspace: i64, reports: &[i64]) -> Result<BTreeMap<i64, Weights>> {
    let list = number_list(reports);
    let sql = format!(
        "SELECT report, weights FROM similar_reports WHERE workspace = ?1 AND report IN ({list})"
    );
    let rows: Vec<(i64, String)> = tx.all(&sql, &params![workspace])?;
    Ok(rows.into_iter().map(|(report, text)| (report, Weights::decode(&text))).collect())
}

/// The highest scores that similarities give once age counts, the newer report first in a tie.
fn best(similarities: impl IntoIterator<Item = (i64, f64)>, newest: i64) -> Vec<(i64, f64)> {
    let scored = |(report, similarity): (i64, f64)| {
        (report, with_recency(similarity, newest.abs_diff(report)))
    };
    let mut scores: Vec<_> = similarities.into_iter().map(scored).collect();
    let order = |a: &(i64, f64), b: &(i64, f64)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
    if scores.len() > SHORT_LIST {
        scores.select_nth_unstable_by(SHORT_LIST, order);
        scores.truncate(SHORT_LIST);
    }
    scores.sort_unstable_by(order);
    scores
}
