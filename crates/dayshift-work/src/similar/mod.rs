//! The index that suggests which earlier reports a new one may repeat.
//!
//! Make a [`Text`] outside any transaction, [`find`] with it in a read, and [`add`] it in the write
//! that stores the report. The index is derived data: `stored` makes it again from the reports.

mod index;
#[cfg(feature = "embeddings")]
mod meaning;
#[cfg(feature = "embeddings")]
mod model;
mod search;
mod stored;
#[cfg(test)]
mod tests;

use dayshift_match::Terms;

pub(crate) use self::index::{add, clear};
#[cfg(feature = "embeddings")]
pub use self::model::ModelStatus;
pub(crate) use self::search::find;
pub(crate) use self::stored::Stored;
use crate::call::Call;

/// The rows of `similar_terms` that count a workspace's reports, and add up their lengths.
const REPORTS: i64 = -1;
const LENGTH: i64 = -2;

/// A report as the index sees it.
#[derive(Debug)]
pub(crate) struct Text {
    terms: Terms,
    #[cfg(feature = "embeddings")]
    embedded: Option<meaning::Embedded>,
}

impl Text {
    /// For a report that is being filed. With a model installed this takes tens of milliseconds,
    /// so call it outside any transaction.
    #[cfg_attr(not(feature = "embeddings"), expect(unused_variables))]
    pub(crate) fn new(
        call: &mut Call<'_>,
        title: &str,
        body: &str,
        component: Option<&str>,
    ) -> Self {
        Self {
            #[cfg(feature = "embeddings")]
            embedded: meaning::Embedded::new(call, title, body),
            terms: Terms::new(title, body, component),
        }
    }

    /// For reports in bulk, which the model is too slow for.
    pub(crate) fn words_only(title: &str, body: &str, component: Option<&str>) -> Self {
        Self {
            #[cfg(feature = "embeddings")]
            embedded: None,
            terms: Terms::new(title, body, component),
        }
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
