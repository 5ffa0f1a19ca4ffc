//! Moving many reports and groups into one.

use dayshift_api::triage::{Grouped, TriageGroup};
use dayshift_api::{Client, Error, Result};

use super::seen::{self, Seen, get, groups_of};
use crate::Scope;
use crate::label::counted;
use crate::scope::non_blank;

/// Ticked reports and groups, and where they are to go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// Of both kinds, in any order.
    pub rows: Vec<Seen>,
    /// Where they go.
    pub to: Destination,
}

/// Where reports go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// This group.
    Group(Seen),
    /// A new group with this title, or if it is blank, that of the first one ticked. It is how
    /// reports are split off.
    New(String),
    /// The oldest group that any of them is in.
    Consolidated,
}

/// What a decision would do.
#[derive(Clone, Debug)]
pub struct Preview<T> {
    /// The question to ask, or why there is nothing to do.
    pub question: String,
    /// What else would change, or would not follow.
    pub warnings: Vec<String>,
    /// The words for saying yes, and the decision that does just what was asked or is refused.
    pub answer: Option<(String, T)>,
}

impl Grouping {
    /// Counts what would move, and changes nothing.
    pub fn preview(&self, client: &dyn Client, scope: &Scope) -> Result<Preview<Self>> {
        let rows = seen::pinned(client, &scope.key, &self.rows)?;
        let to = match self.settled_destination(client, &scope.key)? {
            Destination::Group(group) => {
                Destination::Group(seen::pinned(client, &scope.key, &[group])?.remove(0))
            }
            other => other,
        };
        let pinned = Self { rows, to };
        let input = TriageGroup { dry_run: true, ..pinned.input(client, &scope.key)? };
        let Grouped { group, moved, warnings, .. } = client.run(&input)?;
        if moved == 0 {
            let question = format!("They are all in {} already", group.id);
            return Ok(Preview { question, warnings: Vec::new(), answer: None });
        }
        let name = match self.to {
            Destination::New(_) => "a new group".to_owned(),
            _ => group.id.to_string(),
        };
        let moved = counted(moved, "report");
        let question = format!("Move {moved} into {name}, “{}”?", group.title);
        Ok(Preview { question, warnings, answer: Some((format!("Move {moved}"), pinned)) })
    }

    pub(crate) fn input(&self, client: &dyn Client, workspace: &str) -> Result<TriageGroup> {
        let ids = |of_groups: bool| {
            let rows = self.rows.iter().filter(|row| row.is_group() == of_groups);
            rows.map(|row| row.id.clone()).collect()
        };
        let mut input = TriageGroup {
            reports: ids(false),
            groups: ids(true),
            expected: seen::expected(&self.rows),
            workspace: Some(workspace.to_owned()),
            ..TriageGroup::default()
        };
        match self.settled_destination(client, workspace)? {
            Destination::Group(group) => {
                input.expected.extend(seen::expected([&group]));
                input.into = Some(group.id);
            }
            Destination::New(title) => input.title = Some(title),
            Destination::Consolidated => {}
        }
        Ok(input)
    }

    /// A group by its id, or a new one with its title.
    fn settled_destination(&self, client: &dyn Client, workspace: &str) -> Result<Destination> {
        seen::check_count(&self.rows)?;
        Ok(match &self.to {
            Destination::Group(group) if group.id.trim().is_empty() => {
                return Err(Error::invalid("into", "Name the group to move them into"));
            }
            Destination::Group(group) => Destination::Group(group.clone()),
            Destination::New(title) => Destination::New(match non_blank(title) {
                Some(title) => title,
                None => title_of(client, workspace, &self.rows[0].id)?,
            }),
            Destination::Consolidated => {
                let oldest = groups_of(client, workspace, &self.rows)?.into_keys().next();
                Destination::Group(Seen::from(oldest.unwrap_or_default().to_string().as_str()))
            }
        })
    }
}

fn title_of(client: &dyn Client, workspace: &str, id: &str) -> Result<String> {
    let found = get(client, workspace, id)?;
    let report = found.reports.into_iter().find(|report| id.parse() == Ok(report.id));
    Ok(report.map_or(found.group.title, |report| report.title))
}
