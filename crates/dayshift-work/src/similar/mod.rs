//! The index that suggests which earlier reports a new one may repeat.
//!
//! Make a [`Text`] outside any transaction, [`find`] with it in a read, and [`add`] it in the write
//! that stores the report. The index is derived data: triage makes it again from the reports.

mod index;
#[cfg(feature = "embeddings")]
pub(crate) mod meaning;
#[cfg(feature = "embeddings")]
mod model;
mod search;
#[cfg(test)]
mod tests;

use dayshift_match::Terms;

pub(crate) use self::index::{add, clear};
#[cfg(feature = "embeddings")]
pub(crate) use self::model::ModelFolder;
pub(crate) use self::search::find;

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
    /// Its words alone.
    pub(crate) fn new(title: &str, body: &str, component: Option<&str>) -> Self {
        Self {
            #[cfg(feature = "embeddings")]
            embedded: None,
            terms: Terms::new(title, body, component),
        }
    }

    /// Adds its meaning, if a model is installed. That takes tens of milliseconds, so call it
    /// outside any transaction.
    #[cfg(feature = "embeddings")]
    pub(crate) fn embed(
        &mut self,
        folder: &ModelFolder,
        title: &str,
        body: &str,
    ) -> dayshift_api::Result<()> {
        if let Some(loaded) = folder.load()? {
            self.embedded = Some(meaning::Embedded::new(&loaded, title, body)?);
        }
        Ok(())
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
