//! Dismissing groups.

use dayshift_api::triage::{Decided, TriageDismiss};
use dayshift_api::{Client, Result, comma_separated};

use super::Preview;
use super::seen::{self, Seen, groups_of};
use crate::Scope;
use crate::label::counted;
use crate::scope::non_blank;

/// Groups to dismiss.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dismissal {
    /// The groups, or reports that stand for theirs.
    pub rows: Vec<Seen>,
    /// Why, or nothing.
    pub reason: String,
}

impl Dismissal {
    /// Says which groups would go, with any reports that were not ticked, and changes nothing.
    pub fn preview(&self, client: &dyn Client, scope: &Scope) -> Result<Preview<Self>> {
        let pinned = Self { rows: seen::pinned(client, &scope.key, &self.rows)?, ..self.clone() };
        let input = TriageDismiss { dry_run: true, ..pinned.input(client, &scope.key)? };
        let Decided { groups, mut warnings, .. } = client.run(&input)?;
        let standing_for = groups_of(client, &scope.key, &pinned.rows)?;
        for group in &groups {
            let rows = standing_for.get(&group.id).map_or(&[][..], Vec::as_slice);
            let others = group.report_count.saturating_sub(rows.len() as u64);
            if others > 0 && !rows.iter().any(|row| row.is_group()) {
                warnings.push(format!(
                    "{} also holds {} that you did not tick. To dismiss only the ticked ones, move them to a new group first",
                    group.id,
                    counted(others, "report"),
                ));
            }
        }
        let reports = counted(groups.iter().map(|group| group.report_count).sum(), "report");
        let ids = comma_separated(&Vec::from_iter(groups.iter().map(|group| group.id)));
        let question = match groups.as_slice() {
            [only] => format!("Dismiss {ids}, “{}”, with its {reports}?", only.title),
            _ => format!("Dismiss {ids}, with their {reports}?"),
        };
        let yes = format!("Dismiss {}", counted(groups.len() as u64, "group"));
        Ok(Preview { question, warnings, answer: Some((yes, pinned)) })
    }

    pub(crate) fn input(&self, client: &dyn Client, workspace: &str) -> Result<TriageDismiss> {
        let groups = groups_of(client, workspace, &self.rows)?;
        Ok(TriageDismiss {
            groups: groups.into_keys().map(String::from).collect(),
            reason: non_blank(&self.reason),
            expected: seen::expected(&self.rows),
            dry_run: false,
            workspace: Some(workspace.to_owned()),
        })
    }
}
