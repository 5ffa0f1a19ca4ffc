//! A group in full, beside those that look like it.

use dayshift_api::triage::{Candidate, Group, GroupStatus, Report, Run, TriageDetail, TriageGroup};
use dayshift_api::{Client, Result};

use super::lists::state;
use super::seen::get;
use super::{Destination, Grouping, ItsTodo, Seen};
use crate::{Label, Scope};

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
    /// What became of its TODO.
    pub todo: Option<ItsTodo>,
    /// Whether it has more reports than these. A search for its id lists them all.
    pub has_more_reports: bool,
    /// Whether the person may move one of its reports to a new group.
    pub can_split: bool,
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

impl GroupDetail {
    /// Loads the group, report or run `id`.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str) -> Result<Self> {
        use GroupStatus::*;
        let TriageDetail { group, reports, candidates, run } = get(client, &scope.key, id)?;
        let may = scope.may::<TriageGroup>() && group.status != Merged;
        let lookalike = |candidate: Candidate| {
            let other = get(client, &scope.key, &candidate.group.to_string())?;
            let to = Destination::Group(Seen::in_group(other.group.id, &other.group));
            Ok(Lookalike {
                state: state(&candidate.status.to_string()),
                report: other.reports.into_iter().next(),
                merge: may.then(|| Grouping { rows: vec![Seen::in_group(group.id, &group)], to }),
                candidate,
            })
        };
        let lookalikes = candidates.into_iter().take(MAX_LOOKALIKES).map(lookalike);
        Ok(Self {
            id: id.to_owned(),
            state: state(&group.status.to_string()),
            lookalikes: lookalikes.collect::<Result<_>>()?,
            todo: group.todo.map(|id| {
                let moved_to = group.todo_moved_to.as_deref();
                ItsTodo::new(
                    &scope.workspace.name,
                    id,
                    group.todo_status,
                    moved_to,
                    group.regression,
                )
            }),
            has_more_reports: group.report_count > reports.len() as u64,
            can_split: may && group.report_count > 1,
            can_run: may && group.status == Waiting,
            can_retry: may && matches!(group.status, Failed | Dismissed | NotABug | NeedsInfo),
            can_dismiss: may && group.status != Dismissed,
            reports,
            run,
            group,
        })
    }

    /// The group as it is shown, to decide about.
    pub fn seen(&self) -> Seen {
        Seen::in_group(self.group.id, &self.group)
    }

    /// Whether a long text of `report` is cut short here. Selecting the report shows it whole.
    pub fn is_cut(&self, report: &Report) -> bool {
        let mut texts =
            [&report.body].into_iter().chain(&report.steps).chain(&report.error_signature);
        self.id.parse() != Ok(report.id) && texts.any(|text| text.ends_with('…'))
    }
}
