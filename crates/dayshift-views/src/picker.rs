//! Choosing a workspace.

use dayshift_api::work::{Workspace, WorkspaceGet, WorkspaceList};
use dayshift_api::{Client, Result};

use crate::{Listing, ResolvedWorkspace, RowRange, label};

/// The workspace picker. It changes nothing itself: a host switches to [`Self::chosen`].
#[derive(Clone, Debug, Default)]
pub struct Picker {
    entries: Vec<PickerEntry>,
    filter: String,
    highlighted: usize,
}

/// A workspace to choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickerEntry {
    /// Its name.
    pub name: String,
    /// How much is going on there, such as `12 open, 2 claimed`.
    pub summary: String,
    /// Whether the person is in it now.
    pub active: bool,
}

impl Picker {
    /// Lists the workspaces that the person may see, with `active` highlighted.
    ///
    /// The active one is listed even if nothing has been written to it yet.
    pub fn load(client: &dyn Client, active: Option<&Workspace>) -> Result<Self> {
        let entry = |workspace: &Workspace| {
            let todos = workspace.todos;
            let mut summary = format!("{} open", label::number(todos.ready + todos.blocked));
            if todos.claimed > 0 {
                summary += &format!(", {} claimed", label::number(todos.claimed));
            }
            let active = active.is_some_and(|active| active.name == workspace.name);
            PickerEntry { name: workspace.name.clone(), summary, active }
        };
        let page =
            |limit, cursor| client.run(&WorkspaceList { limit, cursor, ..Default::default() });
        let all = RowRange::first(RowRange::MAX_ROWS);
        let mut entries = Listing::load(&all, page, |it| entry(&it))?.rows;
        if !entries.iter().any(|entry| entry.active) {
            entries.splice(..0, active.filter(|it| it.deleted_at.is_none()).map(entry));
        }
        let mut picker = Self { entries, ..Self::default() };
        picker.set_filter("");
        Ok(picker)
    }

    /// Lists the workspace in which the host started too, though nothing has been written to it.
    #[must_use]
    pub fn with_start(mut self, client: &dyn Client, start: &str) -> Self {
        // Someone with no role in it has no way back to miss.
        let Ok(resolved) = ResolvedWorkspace::resolve(client, None, start) else { return self };
        let found = client.run(&WorkspaceGet { workspace: Some(resolved.key) });
        let Ok(Workspace { name, deleted_at: None, renamed_to: None, .. }) = found else {
            return self;
        };
        if !self.entries.iter().any(|entry| entry.name == name) {
            self.entries.push(PickerEntry { name, summary: "0 open".to_owned(), active: false });
        }
        self
    }

    /// What has been typed.
    pub fn filter(&self) -> &str {
        &self.filter
    }

    /// Keeps the workspaces whose names hold `text`, and highlights the best: with no text, the
    /// active one.
    pub fn set_filter(&mut self, text: &str) {
        text.clone_into(&mut self.filter);
        let active = self.entries.iter().position(|entry| entry.active);
        self.highlighted = active.filter(|_| text.trim().is_empty()).unwrap_or(0);
    }

    /// The workspaces that match, those that start with the filter first.
    pub fn matches(&self) -> Vec<&PickerEntry> {
        let wanted = self.filter.trim().to_lowercase();
        let at = |entry: &PickerEntry| entry.name.to_lowercase().find(&wanted);
        let mut found: Vec<_> = self.entries.iter().filter(|entry| at(entry).is_some()).collect();
        found.sort_by_key(|entry| at(entry) != Some(0));
        found
    }

    /// The highlight's index in [`Self::matches`].
    pub fn highlighted(&self) -> usize {
        self.highlighted
    }

    /// Moves the highlight down, or up, and round at the ends.
    pub fn step(&mut self, by: isize) {
        let count = self.matches().len().max(1) as isize;
        self.highlighted = (self.highlighted as isize + by % count).rem_euclid(count) as usize;
    }

    /// The workspace that Enter would switch to.
    pub fn chosen(&self) -> Option<&PickerEntry> {
        self.matches().get(self.highlighted).copied()
    }
}
