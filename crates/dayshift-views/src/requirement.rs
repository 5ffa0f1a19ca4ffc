//! Requirements, and what stands against each.

use dayshift_api::requirement::{
    Gap, Kind, Requirement, RequirementGet, RequirementList, RequirementRow,
};
use dayshift_api::{Client, Result};

use crate::scope::non_blank;
use crate::{Label, Link, Listing, RequirementFilter, RowRange, Scope, Tab, Tone, label};

/// The list of requirements. Its rows are those of the traceability matrix.
#[derive(Clone, Debug)]
pub struct Requirements {
    /// The rows.
    pub list: Listing<RequirementSummary>,
    /// What to say if there are none.
    pub when_empty: &'static str,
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
    /// Its gaps, or else the one label "holds".
    pub standing: Vec<Label>,
}

/// A requirement in full.
#[derive(Clone, Debug)]
pub struct RequirementDetail {
    /// The requirement, with its body and criteria.
    pub requirement: Requirement,
    /// Its gaps, or else the one label "holds".
    pub standing: Vec<Label>,
    /// The requirements and TODOs that it is linked to, under headings. None is empty.
    pub links: Vec<(&'static str, Vec<Link>)>,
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
                deleted: None,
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
                standing: standing(&row.gaps),
            }
        };
        let when_empty = if *filter == RequirementFilter::default() {
            "There are no requirements yet. Add one with `dayshift requirement save FR-1 --title TEXT`."
        } else {
            "No requirement matches. Clear the search or the filter."
        };
        Ok(Self { list: Listing::load(range, page, line)?, when_empty })
    }
}

impl RequirementDetail {
    /// Loads the requirement `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        let found =
            client.run(&RequirementGet { id: id.to_owned(), workspace: scope.argument() })?;
        let mut links = vec![
            ("Linked to", Link::to_each(scope, Tab::Requirements, &found.links)),
            ("TODOs", Link::to_each(scope, Tab::Todos, &found.todos)),
        ];
        links.retain(|(_, links)| !links.is_empty());
        Ok(Self { standing: standing(&found.gaps), links, requirement: found })
    }
}

fn standing(gaps: &[Gap]) -> Vec<Label> {
    match gaps {
        [] => vec![Label::new("holds", Tone::Good)],
        _ => gaps.iter().copied().map(label::gap).collect(),
    }
}
