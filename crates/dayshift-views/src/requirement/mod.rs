//! Requirements, and what stands against each.

mod detail;
mod draft;
mod file;

use dayshift_api::requirement::{Gap, Kind, RequirementList, RequirementRow, RequirementSave};
use dayshift_api::{Client, Result};

pub use self::detail::RequirementDetail;
pub use self::draft::{CriterionDraft, RequirementDraft, RequirementEdit};
use crate::scope::non_blank;
use crate::{Label, Listing, RequirementFilter, RowRange, Scope, Tone, label};

/// The list of requirements. Its rows are those of the traceability matrix.
#[derive(Clone, Debug)]
pub struct Requirements {
    /// The rows.
    pub list: Listing<RequirementSummary>,
    /// What to say if there are none.
    pub when_empty: &'static str,
    /// Whether the person may write one.
    pub can_write: bool,
}

/// A requirement in a list.
#[derive(Clone, Debug)]
pub struct RequirementSummary {
    /// Its id.
    pub id: String,
    /// What it is about.
    pub kind: Kind,
    /// What is required.
    pub title: String,
    /// The requirements that it is linked to.
    pub links: Vec<String>,
    /// How many of its criteria are met, and how many it has.
    pub met: (usize, usize),
    /// Its gaps, or else the one label "holds" or "deleted".
    pub standing: Vec<Label>,
}

impl Requirements {
    /// Loads the rows in `range`.
    pub fn load(
        client: &dyn Client,
        scope: &Scope,
        filter: &RequirementFilter,
        range: &RowRange,
    ) -> Result<Self> {
        let page = |limit, cursor| {
            let kind = filter.kind;
            let query = non_blank(&filter.search);
            let workspace = scope.argument();
            client.run(&RequirementList {
                kind,
                query,
                full: Some(true),
                gap: filter.gap,
                deleted: Some(filter.deleted),
                limit,
                cursor,
                workspace,
            })
        };
        let line = |row: RequirementRow| {
            let criteria = row.acceptance_criteria.unwrap_or_default();
            RequirementSummary {
                id: row.id.into(),
                kind: row.kind,
                title: row.title,
                links: row.links.into_iter().flatten().map(String::from).collect(),
                met: (criteria.iter().filter(|it| it.met).count(), criteria.len()),
                standing: standing(&row.gaps, filter.deleted),
            }
        };
        let is_whole =
            *filter == RequirementFilter { deleted: filter.deleted, ..Default::default() };
        let when_empty = match (is_whole, filter.deleted) {
            (true, false) => {
                "There are no requirements yet. Write what the product must do, and link the TODOs and tests that show it."
            }
            (true, true) => "No requirement is deleted. One that is can be restored from here.",
            (false, _) => "No requirement matches. Clear the search or the filters.",
        };
        let can_write = scope.may::<RequirementSave>();
        Ok(Self { list: Listing::load(range, page, line)?, when_empty, can_write })
    }
}

fn standing(gaps: &[Gap], is_deleted: bool) -> Vec<Label> {
    match gaps {
        _ if is_deleted => vec![Label::new("deleted", Tone::Quiet)],
        [] => vec![Label::new("holds", Tone::Good)],
        _ => gaps.iter().copied().map(label::gap).collect(),
    }
}
