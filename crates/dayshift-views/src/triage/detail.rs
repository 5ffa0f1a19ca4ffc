//! A group in full, beside those that look like it.

use dayshift_api::triage::{
    Candidate, Group, GroupStatus, Report, Run, TriageDetail, TriageGet, TriageGroup,
};
use dayshift_api::{Client, Result};

use super::lists::state;
use super::{Destination, Grouping};
use crate::{Label, Location, Scope};

const MAX_LOOKALIKES: usize = 3;

/// A group, with the report or run of it that was selected.
#[derive(Clone, Debug)]
pub struct GroupDetail {
    /// The id that was selected: the group's, or one of its reports' or runs'.
    pub id: String,
    /// The group.
    pub group: Group,
    /// Where it stands.
    pub state: Label,
    /// The selected report, or else its first and its latest.
    pub reports: Vec<Report>,
    /// The selected run, with its input and output.
    pub run: Option<Run>,
    /// Suggested duplicates, best first.
    pub lookalikes: Vec<Lookalike>,
    /// Where its TODO is shown.
    pub todo: Option<Location>,
    /// Whether the person may run it now.
    pub can_run: bool,
    /// Whether they may run it again.
    pub can_retry: bool,
    /// Whether they may dismiss it.
    pub can_dismiss: bool,
}

/// Another group that may be about the same bug.
#[derive(Clone, Debug)]
pub struct Lookalike {
    /// The group, its score and what the two have in common.
    pub candidate: Candidate,
    /// Where it stands.
    pub state: Label,
    /// Its first report, to stand beside this group's.
    pub report: Option<Report>,
    /// What merges this group into it, if the person may.
    pub merge: Option<Grouping>,
}

pub(super) fn get(client: &dyn Client, workspace: &str, id: &str) -> Result<TriageDetail> {
    client.run(&TriageGet { id: id.to_owned(), workspace: Some(workspace.to_owned()) })
}

impl GroupDetail {
    /// Loads the group, report or run `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        use GroupStatus::*;
        let TriageDetail { group, reports, candidates, run } = get(client, &scope.key, id)?;
        let may = scope.may::<TriageGroup>() && group.status != Merged;
        let lookalike = |candidate: Candidate| {
            let to = Destination::Group(candidate.group.to_string());
            Ok(Lookalike {
                state: state(&candidate.status.to_string()),
                report: get(client, &scope.key, &candidate.group.to_string())?
                    .reports
                    .into_iter()
                    .next(),
                merge: may.then(|| Grouping { ids: vec![group.id.to_string()], to }),
                candidate,
            })
        };
        let lookalikes = candidates.into_iter().take(MAX_LOOKALIKES).map(lookalike);
        Ok(Self {
            id: id.to_owned(),
            state: state(&group.status.to_string()),
            lookalikes: lookalikes.collect::<Result<_>>()?,
            todo: group.todo.map(|id| Location::todo(&scope.workspace.name, id)),
            can_run: may && group.status == Waiting,
            can_retry: may && matches!(group.status, Failed | Dismissed | NotABug | NeedsInfo),
            can_dismiss: may && group.status != Dismissed,
            reports,
            run,
            group,
        })
    }
}
