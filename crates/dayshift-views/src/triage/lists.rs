//! The triage queue, the group queue, the runs, and the open TODOs that they made.

use dayshift_api::triage::{GroupStatus, RunResult, Section, TriageGroup, TriageList, TriageRow};
use dayshift_api::work::Page;
use dayshift_api::{Client, Code, Due, GroupId, Moment, Result};
use jiff::Timestamp;

use super::{ItsTodo, Seen};
use crate::label::words;
use crate::scope::non_blank;
use crate::{Label, Listing, RowRange, Scope, Tone, TriageFilter, label};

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
    /// Where it stands, a run's result, or what became of the TODO that it led to.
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
    /// The TODO that it is or has, and what became of that.
    pub todo: Option<ItsTodo>,
    /// The version of its group.
    pub version: Option<String>,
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
            let row = |row| TriageSummary {
                tickable: is_queue && can_decide,
                ..TriageSummary::of(row, scope)
            };
            let list_of = |query: TriageList, range: &RowRange| {
                let page = |limit, cursor| {
                    match client.run(&TriageList { limit, cursor, ..query.clone() }) {
                        // A search for a group that does not exist finds nothing.
                        Err(error) if error.code == Code::NotFound && query.group.is_some() => {
                            Ok(Page::default())
                        }
                        page => page,
                    }
                };
                Listing::load(range, page, row)
            };
            let range = if section == filter.section { range } else { &other };
            let query = query(scope, filter, section);
            let mut list = list_of(query.clone(), range)?;
            if section == Section::Groups && filter.is_queue_only() && range.from.is_none() {
                // A group whose run failed has no TODO, and never runs again by itself.
                let failed = TriageList { status: Some(GroupStatus::Failed), ..query };
                let failed = list_of(failed, &other)?;
                list.total += failed.rows.len() as u64;
                list.rows.splice(0..0, failed.rows);
            }
            let (title, when_empty) = wording(section);
            let is_search = !filter.search.trim().is_empty();
            let when_empty = if is_search { "Nothing here matches." } else { when_empty };
            Ok(TriageSection {
                section,
                title,
                short_title: short_title(section),
                when_empty,
                list,
            })
        };
        Ok(Self { sections: SECTIONS.into_iter().map(load).collect::<Result<_>>()?, can_decide })
    }

    /// One of the lists.
    pub fn section(&self, section: Section) -> &TriageSection {
        &self.sections[SECTIONS.iter().position(|one| *one == section).unwrap_or(0)]
    }
}

/// The query for one list, less its page.
fn query(scope: &Scope, filter: &TriageFilter, section: Section) -> TriageList {
    let search = non_blank(&filter.search);
    let is_queue = matches!(section, Section::Reports | Section::Groups);
    let is_of_group = matches!(section, Section::Reports | Section::Runs)
        && search
            .as_ref()
            .is_some_and(|text| text.contains('-') && text.parse::<GroupId>().is_ok());
    TriageList {
        section: Some(section),
        status: (is_queue && filter.is_queue_only()).then_some(GroupStatus::Waiting),
        group: search.clone().filter(|_| is_of_group),
        query: search.filter(|_| !is_of_group),
        workspace: scope.argument(),
        ..TriageList::default()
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
            "No report is waiting. Agents file the bugs that they run into, and so can you.",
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
        let workspace = row.workspace.unwrap_or_else(|| scope.workspace.name.clone());
        let moved_to = row.todo_moved_to.as_deref();
        let todo = |id| ItsTodo::new(&workspace, id, row.todo_status, moved_to, row.regression);
        let todo = row.todo.map(todo);
        let is_triaged = row.status == GroupStatus::Triaged.to_string();
        let state = match (row.result, &todo) {
            (Some(RunResult::Todo), Some(todo)) => todo.label.clone(),
            (Some(result), _) => state(&result.to_string()),
            (None, Some(todo)) if is_triaged => todo.label.clone(),
            (None, _) if row.regression => Label::new("regression", Tone::Bad),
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
            todo,
            version: row.version,
            tickable: false,
        }
    }

    /// The row as it is shown, to decide about.
    pub fn seen(&self) -> Seen {
        Seen { id: self.id.clone(), version: self.version.clone() }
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
