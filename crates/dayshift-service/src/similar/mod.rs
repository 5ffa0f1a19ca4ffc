//! The index that suggests which earlier reports a new one may repeat.
//!
//! Make a [`Text`] outside any transaction, [`find`] with it in a read, and [`add`] it in the write
//! that stores the report. The index is derived data: after [`clear`], add the reports again.

mod index;
mod search;
#[cfg(test)]
mod tests;

use dayshift_match::Terms;

pub(crate) use self::index::{add, clear};
pub(crate) use self::search::find;
use crate::call::Call;

/// The rows of `similar_terms` that count a workspace's reports, and add up their lengths.
const REPORTS: i64 = -1;
const LENGTH: i64 = -2;

/// A report as the index sees it.
#[derive(Debug)]
pub(crate) struct Text {
    terms: Terms,
}

impl Text {
    /// For a report that is being filed. With a model installed this takes tens of milliseconds,
    /// so call it outside any transaction.
    pub(crate) fn new(
        _call: &mut Call<'_>,
        title: &str,
        body: &str,
        component: Option<&str>,
    ) -> Self {
        Self::words_only(title, body, component)
    }

    /// For reports in bulk, which the model is too slow for.
    pub(crate) fn words_only(title: &str, body: &str, component: Option<&str>) -> Self {
        Self { terms: Terms::new(title, body, component) }
    }
}

/// An earlier report that is like a new one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Match {
    pub(crate) report: i64,
    /// From 0 to 1, in hundredths.
    pub(crate) score: f64,
    /// A sentence that names the shared words.
    pub(crate) why: String,
}
