//! Moving many reports and groups into one.

use std::collections::BTreeSet;

use dayshift_api::triage::{Grouped, TriageGroup};
use dayshift_api::{Client, Error, GroupId, Result};

use super::detail::get;
use crate::Scope;
use crate::label::counted;
use crate::scope::non_blank;

/// The most rows that one decision takes.
const MAX_TICKED: usize = 150;

/// Ticked reports and groups, and where they are to go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// Ids of both kinds, in any order.
    pub ids: Vec<String>,
    /// Where they go.
    pub to: Destination,
}

/// Where reports go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The group with this id.
    Group(String),
    /// A new group with this title, or if it is blank, that of the first one ticked.
    New(String),
    /// The oldest group that any of them is in.
    Consolidated,
}

/// What a [`Grouping`] would do.
#[derive(Clone, Debug)]
pub struct Preview {
    /// How many reports would move.
    pub moved: u64,
    /// The question to ask, with that count.
    pub question: String,
    /// What else would change.
    pub warnings: Vec<String>,
}

impl Grouping {
    /// Counts what would move, and changes nothing.
    pub fn preview(&self, client: &dyn Client, scope: &Scope) -> Result<Preview> {
        let input = TriageGroup { dry_run: true, ..self.input(client, &scope.key)? };
        let Grouped { group, moved, warnings, .. } = client.run(&input)?;
        let name = if matches!(self.to, Destination::New(_)) {
            "a new group".to_owned()
        } else {
            group.id.to_string()
        };
        let question = match moved {
            0 => format!("They are all in {name} already"),
            _ => format!("Move {} into {name}, “{}”?", counted(moved, "report"), group.title),
        };
        Ok(Preview { moved, question, warnings })
    }

    pub(crate) fn input(&self, client: &dyn Client, workspace: &str) -> Result<TriageGroup> {
        let Some(first) = self.ids.first() else {
            return Err(Error::invalid("reports", "Tick some reports or groups first"));
        };
        let (groups, reports) = self.ids.iter().cloned().partition(|id| is_group(id));
        let mut input = TriageGroup {
            reports,
            groups,
            dry_run: false,
            workspace: Some(workspace.to_owned()),
            into: None,
            title: None,
        };
        match &self.to {
            Destination::Group(id) => {
                let missing = || Error::invalid("into", "Name the group to move them into");
                input.into = Some(non_blank(id).ok_or_else(missing)?);
            }
            Destination::New(title) if title.trim().is_empty() => {
                let found = get(client, workspace, first)?;
                let report =
                    found.reports.into_iter().find(|report| first.parse() == Ok(report.id));
                input.title = Some(report.map_or(found.group.title, |report| report.title));
            }
            Destination::New(title) => input.title = non_blank(title),
            Destination::Consolidated => {
                input.into = groups_of(client, workspace, &self.ids)?.into_iter().next();
            }
        }
        Ok(input)
    }
}

fn is_group(id: &str) -> bool {
    id.parse::<GroupId>().is_ok()
}

/// The groups that are, or hold, these groups and reports, oldest first.
pub(crate) fn groups_of(
    client: &dyn Client,
    workspace: &str,
    ids: &[String],
) -> Result<Vec<String>> {
    if ids.len() > MAX_TICKED {
        return Err(Error::invalid("reports", format!("Tick at most {MAX_TICKED} rows at once")));
    }
    let mut groups = BTreeSet::new();
    for id in ids {
        let group = match id.parse::<GroupId>() {
            Ok(group) => group,
            Err(_) => get(client, workspace, id)?.group.id,
        };
        groups.insert(group);
    }
    Ok(groups.into_iter().map(String::from).collect())
}
