//! Where a person is.

use dayshift_api::TriageId;
use dayshift_api::triage::Section;

use crate::{CrewFilter, RequirementFilter, RowRange, TodoFilter, TriageFilter};

/// The main parts of every front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    /// What needs a person, in all their workspaces.
    Inbox,
    /// Who holds what, what is due, and what has happened.
    Overview,
    /// The queue.
    Todos,
    /// Bug reports and what becomes of them.
    Triage,
    /// Requirements.
    Requirements,
    /// Clocks and calendars.
    Time,
    /// The runs and their attempts.
    Crew,
}

impl Tab {
    /// In the order shown.
    pub const ALL: [Self; 7] = [
        Self::Inbox,
        Self::Overview,
        Self::Todos,
        Self::Triage,
        Self::Requirements,
        Self::Time,
        Self::Crew,
    ];

    /// Its name.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Inbox => "Inbox",
            Self::Overview => "Overview",
            Self::Todos => "TODOs",
            Self::Triage => "Triage",
            Self::Requirements => "Requirements",
            Self::Time => "Time",
            Self::Crew => "Crew",
        }
    }

    /// What it shows at first.
    pub fn view(self) -> View {
        match self {
            Self::Inbox => View::Inbox,
            Self::Overview => View::Overview,
            Self::Todos => View::Todos(TodoFilter::default()),
            Self::Triage => View::Triage(TriageFilter::default()),
            Self::Requirements => View::Requirements(RequirementFilter::default()),
            Self::Time => View::Time,
            Self::Crew => View::Crew(CrewFilter::default()),
        }
    }
}

/// What is shown of a workspace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum View {
    /// The inbox.
    Inbox,
    /// The overview.
    Overview,
    /// A list of TODOs.
    Todos(TodoFilter),
    /// Triage's four lists.
    Triage(TriageFilter),
    /// A list of requirements.
    Requirements(RequirementFilter),
    /// The tools of [`crate::time`], which load nothing until they are asked.
    Time,
    /// The crew, now and by night.
    Crew(CrewFilter),
}

impl View {
    /// The tab that it is on.
    pub const fn tab(&self) -> Tab {
        match self {
            Self::Inbox => Tab::Inbox,
            Self::Overview => Tab::Overview,
            Self::Todos(_) => Tab::Todos,
            Self::Triage(_) => Tab::Triage,
            Self::Requirements(_) => Tab::Requirements,
            Self::Time => Tab::Time,
            Self::Crew(_) => Tab::Crew,
        }
    }
}

/// A workspace, a view of it, and what is selected there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// A name, or a repository's path.
    pub workspace: String,
    /// What is shown.
    pub view: View,
    /// Which rows of its list are loaded.
    pub range: RowRange,
    /// The id whose detail is shown.
    pub selected: Option<String>,
}

impl Location {
    /// The top of a view, with nothing selected.
    pub fn new(workspace: impl Into<String>, view: View) -> Self {
        Self { workspace: workspace.into(), view, range: RowRange::default(), selected: None }
    }

    /// The TODO view with one selected. It is shown wherever it lies in the list.
    pub fn todo(workspace: impl Into<String>, id: impl Into<String>) -> Self {
        Self::new(workspace, Tab::Todos.view()).selecting(id)
    }

    /// The same location with `id` selected.
    #[must_use]
    pub fn selecting(self, id: impl Into<String>) -> Self {
        Self { selected: Some(id.into()), ..self }
    }

    /// The same location, on the list of triage that holds the selection, whatever its state.
    #[must_use]
    pub fn revealed(mut self) -> Self {
        if let View::Triage(filter) = &mut self.view
            && let Some(id) = &self.selected
        {
            let section = match id.parse() {
                Ok(TriageId::Report(_)) => Section::Reports,
                Ok(TriageId::Group(_)) => Section::Groups,
                Ok(TriageId::Todo(_)) => Section::Todos,
                Ok(TriageId::Run(_)) | Err(_) => Section::Runs,
            };
            *filter = TriageFilter { section, show_all: true, search: String::new() };
        }
        self
    }

    /// Where a switch to `workspace` leads: the same tab, with nothing of this workspace's.
    pub fn switched_to(&self, workspace: impl Into<String>) -> Self {
        Self::new(workspace, self.view.tab().view())
    }
}
