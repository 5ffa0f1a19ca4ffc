//! How alike two reports are: BM25, as a share of what the report would score against itself.

use std::collections::BTreeMap;

use crate::{Terms, Weights};

/// BM25's `k1`. Its `b` is 1, because a long report is mostly pasted output.
const SATURATION: f64 = 2.0;
/// After this many newer reports, half of a report's advantage for being recent is gone.
const RECENT: f64 = 100.0;
/// Reports imagined beside the real ones, or in a new collection every shared word would be common.
const UNSEEN: f64 = 10.0;
const SHOWN_WORDS: usize = 5;

/// A report to compare with those of a collection.
///
/// ```
/// use dayshift_match::{Query, Terms};
///
/// let new = Terms::new("Exporting invoices hangs", "", None);
/// let old = Terms::new("Invoice export is slow", "", None);
/// // Among 50 reports, whose weights add up to 450, each term is in two.
/// let query = Query::new(&new, 50, 450, |_| 2);
/// assert!(query.similarity(old.weights()) > 0.6);
/// assert_eq!(query.shared_words(old.weights()).len(), 2);
/// ```
#[derive(Debug)]
pub struct Query<'a> {
    terms: &'a Terms,
    mean_length: f64,
    /// What a term adds at most, scaled so that the report's own similarity is 1.
    worth: BTreeMap<u32, f64>,
    /// The terms that other reports have, the most telling first.
    known: Vec<u32>,
}

impl<'a> Query<'a> {
    /// `length` is the sum of [`Weights::total`] over the collection's `reports`, and `holders`
    /// says how many of them have a term.
    pub fn new(terms: &'a Terms, reports: u64, length: u64, holders: impl Fn(u32) -> u64) -> Self {
        let mean_length = length.max(1) as f64 / reports.max(1) as f64;
        let mut query = Self { terms, mean_length, worth: BTreeMap::new(), known: Vec::new() };
        for (term, weight) in terms.weights().iter() {
            let holders = holders(term).min(reports);
            let rarity = ((reports as f64 + UNSEEN) / (holders as f64 + 0.5)).ln();
            query.worth.insert(term, rarity * f64::from(weight));
            // A component strengthens a match, but makes none.
            if holders > 0 && terms.component != Some(term) {
                query.known.push(term);
            }
        }
        let own = query.sum(terms.weights());
        for worth in query.worth.values_mut() {
            *worth /= own;
        }
        query.known.sort_by(|a, b| query.worth[b].total_cmp(&query.worth[a]));
        query
    }

    /// The terms by which to look for similar reports, the most telling first.
    pub fn telling_terms(&self) -> &[u32] {
        &self.known
    }

    /// What `term` adds to the similarity of a report of this `length`, where it has this `weight`.
    pub fn share(&self, term: u32, weight: f64, length: f64) -> f64 {
        let damping = SATURATION * length.max(1.0) / self.mean_length;
        self.worth.get(&term).map_or(0.0, |worth| worth * weight / (weight + damping))
    }

    /// From 0, with no word in common, to 1.
    pub fn similarity(&self, other: &Weights) -> f64 {
        self.sum(other).min(1.0)
    }

    /// Up to five words that both reports have, the most telling first.
    pub fn shared_words(&self, other: &Weights) -> Vec<&'a str> {
        let mut shared: Vec<_> = self.shares(other).filter(|(_, share)| *share > 0.0).collect();
        shared.sort_by(|a, b| b.1.total_cmp(&a.1));
        let words: Vec<_> = shared.iter().map(|(term, _)| self.terms.spelling(*term)).collect();
        // An identifier speaks for its parts.
        let parts = |whole: &&'a str| {
            let whole = *whole;
            crate::words::parts(whole).into_iter().filter(move |part| *part != whole)
        };
        let parts: Vec<&str> = words.iter().flat_map(parts).collect();
        let is_part = |word: &&str| parts.contains(word);
        words.iter().copied().filter(|word| !is_part(word)).take(SHOWN_WORDS).collect()
    }

    fn shares(&self, other: &Weights) -> impl Iterator<Item = (u32, f64)> {
        let length = f64::from(other.total());
        other.iter().map(move |(term, weight)| (term, self.share(term, weight.into(), length)))
    }

    fn sum(&self, other: &Weights) -> f64 {
        self.shares(other).map(|(_, share)| share).sum()
    }
}

/// A `similarity` from 0 to 1, raised for a report that has few `newer` ones after it.
///
/// A bug tends to be reported again soon, so the evidence for the last report counts twice. Age is
/// counted in reports and not in days, which suits a busy project and a quiet one alike.
pub fn with_recency(similarity: f64, newer: u64) -> f64 {
    1.0 - (1.0 - similarity.clamp(0.0, 1.0)).powf(1.0 + RECENT / (RECENT + newer as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titled(title: &str) -> Terms {
        Terms::new(title, "", None)
    }

    #[test]
    fn similarity_runs_from_nothing_shared_to_the_same_text() {
        let new = titled("ledger export hangs");
        let query = Query::new(&new, 10, 90, |_| 1);
        for (old, expected) in [
            ("login page blank", 0.0),
            ("ledger page blank", 1.0 / 3.0),
            ("Ledger exports hang", 1.0),
        ] {
            assert!((query.similarity(titled(old).weights()) - expected).abs() < 1e-9, "{old}");
        }
        let empty = titled("");
        assert_eq!(Query::new(&empty, 0, 0, |_| 0).similarity(new.weights()), 0.0);
    }

    #[test]
    fn rare_terms_come_first_and_unknown_ones_and_the_component_not_at_all() {
        let new = Terms::new("common rare unknown", "", Some("Billing"));
        let id = |word| titled(word).weights().iter().next().unwrap().0;
        let holders =
            |term| if term == id("common") { 9 } else { u64::from(term != id("unknown")) };
        let query = Query::new(&new, 10, 90, holders);
        assert_eq!(query.telling_terms(), [id("rare"), id("common")]);
        let old = Terms::new("common", "rare", Some("billing "));
        assert_eq!(query.shared_words(old.weights()), ["component billing", "rare", "common"]);
    }

    #[test]
    fn an_identifier_is_named_without_its_parts() {
        let new = titled("LedgerWriter");
        assert_eq!(Query::new(&new, 1, 9, |_| 1).shared_words(new.weights()), ["LedgerWriter"]);
    }

    #[test]
    fn recency_raises_a_partial_match_and_leaves_the_ends_alone() {
        assert_eq!([0.0, 0.5, 1.0].map(|similarity| with_recency(similarity, 0)), [0.0, 0.75, 1.0]);
        assert!((with_recency(0.5, 100_000) - 0.5).abs() < 0.001);
    }
}
