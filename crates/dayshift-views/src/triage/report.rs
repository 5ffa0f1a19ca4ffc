//! A bug report as a person types it.

use dayshift_api::triage::{Severity, TriageReport};
use dayshift_api::{Error, Result};

use crate::box_text;
use crate::scope::non_blank;

/// The fields of a new report. Only the title is needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReportDraft {
    /// What is wrong, in one line.
    pub title: String,
    /// What happened, in Markdown.
    pub body: String,
    /// How bad it is.
    pub severity: Severity,
    /// The part of the project that it is in.
    pub component: String,
    /// The files that it affects, set apart by commas.
    pub paths: String,
    /// The error's text.
    pub error_signature: String,
    /// How to reproduce it.
    pub steps: String,
}

impl ReportDraft {
    pub(crate) fn input(&self) -> Result<TriageReport> {
        let lines = |text: &str| Some(box_text(text)).filter(|text| !text.is_empty());
        let title = non_blank(&self.title);
        Ok(TriageReport {
            title: title.ok_or_else(|| Error::invalid("title", "A report needs a title"))?,
            body: lines(&self.body),
            severity: Some(self.severity),
            component: non_blank(&self.component),
            paths: self.paths.split(',').filter_map(non_blank).collect(),
            error_signature: lines(&self.error_signature),
            steps: lines(&self.steps),
            ..TriageReport::default()
        })
    }
}
