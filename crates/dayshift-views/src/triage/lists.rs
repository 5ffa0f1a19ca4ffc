//! The triage queue, the group queue, the runs, and the open TODOs that they made.

use dayshift_api::triage::{GroupStatus, RunResult, Section, TriageGroup, TriageList, TriageRow};
use dayshift_api::{Client, Due, Moment, Result};
use jiff::Timestamp;

use crate::label::words;
use crate::{Label, Listing, Location, RowRange, Scope, Tone, TriageFilter, label};

/// The four lists, in the order shown.
pub const SECTIONS: [Section; 4] =
    [Section::Reports, Section::Groups, Section::Runs, Section::Todos];

/// The rows of each list that the window does not apply to.
const OTHER_ROWS: u32 = 20;

/// The triage view.
#[derive(Clone, Debug)]
pub struct Triage {
    /// One for each of [`SECTIONS`].
    pub sections: Vec<TriageSection>,
    /// Whether the person may group, merge, dismiss and run.
    pub can_decide: bool,
}

/// One of the four lists.
#[derive(Clone, Debug)]
pub struct TriageSection {
    /// Which.
    pub section: Section,
    /// Its heading.
    pub title: &'static str,
    /// That in one word.
    pub short_title: &'static str,
    /// What to say if it has no rows.
    pub when_empty: &'static str,
    /// Its rows.
    pub list: Listing<TriageSummary>,
}

/// A report, a group, a run or a TODO.
#[derive(Clone, Debug)]
pub struct TriageSummary {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Where it stands, or a run's result.
    pub state: Label,
    /// Its severity, or a TODO's priority.
    pub weight: Option<Label>,
    /// The group that it is in or about. A group has none.
    pub group: Option<String>,
    /// Who filed it, how many reports it has, how long it ran and why, or who holds it.
    pub note: String,
    /// When a report was filed, a group last had one, or a run started.
    pub at: Option<Timestamp>,
    /// When a TODO is due.
    pub due: Option<Label>,
    /// The TODO that it is or has: the TODO view in that TODO's workspace, with it selected.
    pub todo: Option<Location>,
    /// Whether it can be ticked, as reports and groups can by those who may decide.
    pub tickable: bool,
}

impl Triage {
    /// Loads all four lists.
    pub fn load(
        client: &dyn Client,
        scope: &Scope,
        filter: &TriageFilter,
        range: &RowRange,
    ) -> Result<Self> {
        let can_decide = scope.may::<TriageGroup>();
        let other = RowRange::first(OTHER_ROWS);
        let load = |section: Section| {
            let is_queue = matches!(section, Section::Reports | Section::Groups);
            let status = (is_queue && !filter.show_all).then_some(GroupStatus::Waiting);
            let page = |limit, cursor| {
                let section = Some(section);
                let workspace = scope.argument();
                client.run(&TriageList { section, status, group: None, limit, cursor, workspace })
            };
            let range = if section == filter.section { range } else { &other };
            let row = |row| TriageSummary {
                tickable: is_queue && can_decide,
                ..TriageSummary::of(row, scope)
            };
            let (title, when_empty) = wording(section);
            Ok(TriageSection {
                section,
                title,
                short_title: short_title(section),
                when_empty,
                list: Listing::load(range, page, row)?,
            })
        };
        Ok(Self { sections: SECTIONS.into_iter().map(load).collect::<Result<_>>()?, can_decide })
    }

    /// One of the lists.
    pub fn section(&self, section: Section) -> &TriageSection {
        &self.sections[SECTIONS.iter().position(|one| *one == section).unwrap_or(0)]
    }
}

const fn short_title(section: Section) -> &'static str {
    match section {
        Section::Reports => "Reports",
        Section::Groups => "Groups",
        Section::Runs => "Runs",
        Section::Todos => "TODOs",
    }
}

const fn wording(section: Section) -> (&'static str, &'static str) {
    match section {
        Section::Reports => (
            "Triage queue",
            "No report is waiting. Agents file them with triage_report, and you can with `dayshift triage report TITLE`.",
        ),
        Section::Groups => (
            "Report groups",
            "No group is waiting. Reports of one bug gather here until it is run.",
        ),
        Section::Runs => ("Run history", "Nothing has run yet. A run turns a group into one TODO."),
        Section::Todos => {
            ("Open TODOs from triage", "No TODO from triage is open. Run a group to make one.")
        }
    }
}

impl TriageSummary {
    pub(super) fn of(row: TriageRow, scope: &Scope) -> Self {
        let state = match (row.result, row.todo) {
            (Some(RunResult::Todo), Some(todo)) => Label::new(format!("made {todo}"), Tone::Good),
            (Some(result), _) => state(&result.to_string()),
            (None, _) => state(&row.status),
        };
        let runs_at = row.runs_at.map(Moment::timestamp);
        let wait = runs_at.map(|at| scope.now.timestamp().duration_until(at).as_secs());
        let notes = [
            row.reporter,
            row.claimed_by,
            row.report_count.map(|count| label::counted(count, "report")),
            wait.map(|wait| format!("runs in {}", label::span(wait.max(1).unsigned_abs()))),
            row.duration_ms
                .filter(|ms| *ms >= 1000)
                .map(|ms| format!("took {}", label::span(ms / 1000))),
            row.reason,
        ];
        let workspace = row.workspace.unwrap_or_else(|| scope.workspace.name.clone());
        let due = row.due.map(Due::timestamp);
        Self {
            id: row.id.to_string(),
            title: row.title,
            state,
            weight: row.severity.or(row.priority).map(label::priority),
            group: row.group.map(String::from),
            note: notes.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            at: row.at.map(Moment::timestamp),
            due: due.map(|due| label::due(due, true, &scope.now)),
            todo: row.todo.map(|id| Location::todo(workspace, id)),
            tickable: false,
        }
    }
}

/// The status of a group, a run or a TODO.
pub(super) fn state(status: &str) -> Label {
    let tone = match status {
        "running" | "claimed" => Tone::Active,
        "triaged" | "finished" => Tone::Good,
        "needs_info" => Tone::Warning,
        "failed" => Tone::Bad,
        "waiting" | "open" => Tone::Plain,
        _ => Tone::Quiet,
    };
    Label::new(words(status), tone)
}
