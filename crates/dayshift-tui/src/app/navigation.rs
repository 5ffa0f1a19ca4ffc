//! Going from location to location: links, tabs, workspaces and Back.

use dayshift_views::todo::{Action, StepName};
use dayshift_views::triage::SECTIONS;
use dayshift_views::{Content, Detail, Location, Tab};

use super::App;
use super::moving::{Position, wrap_index};

/// Something in a detail that Enter acts on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Link(Location),
    Step(StepName),
}

impl App {
    /// The steps and links of the detail, in the order drawn.
    pub(crate) fn targets(&self) -> Vec<Target> {
        let workspace = &self.navigator.location().workspace;
        let mut steps = Vec::new();
        let mut locations = Vec::new();
        match self.detail() {
            Some(Detail::Todo(detail)) => {
                if detail.row.allows(Action::Edit) {
                    steps = StepName::of_each(&detail.todo.checklist);
                }
                let links = detail.links.iter().flat_map(|(_, links)| links);
                let tree = detail.tree.iter().map(|branch| &branch.link);
                let all = detail.ancestors.iter().chain(tree).chain(links);
                locations.extend(all.map(|link| link.target.clone()));
                locations.extend(detail.work.attempts.iter().map(|it| it.location(workspace)));
            }
            Some(Detail::Requirement(detail)) => {
                locations
                    .extend(detail.links.iter().flat_map(|it| &it.1).map(|it| it.target.clone()));
            }
            Some(Detail::Group(detail)) => {
                let group = |id| Location::new(workspace, Tab::Triage.view()).selecting(id);
                locations.extend(detail.todo.iter().map(|todo| todo.target.clone()));
                locations.extend(detail.group.merged_into.map(group));
                locations.extend(detail.lookalikes.iter().map(|it| group(it.candidate.group)));
            }
            Some(Detail::Inbox(_) | Detail::Attempt(_)) | None => {}
        }
        locations.into_iter().map(Target::Link).chain(steps.into_iter().map(Target::Step)).collect()
    }

    pub(super) fn next_target(&mut self, by: isize) {
        let count = self.targets().len();
        let before_first = if by > 0 { count.saturating_sub(1) } else { 0 };
        self.choose_target(wrap_index(self.position.target.unwrap_or(before_first), by, count));
        self.position.reveals_target = true;
    }

    pub(super) fn choose_target(&mut self, index: usize) {
        self.position.target = Some(index);
        self.position.chosen_target = self.target();
    }

    /// Keeps the choice on its link or step, though someone puts another before it.
    pub(super) fn keep_target(&mut self) {
        let is_chosen = self.position.target.is_some() && self.detail().is_some();
        if is_chosen && self.target() != self.position.chosen_target {
            let chosen = self.position.chosen_target.as_ref();
            self.position.target = self.targets().iter().position(|it| Some(it) == chosen);
            self.position.reveals_target = true;
        }
    }

    pub(super) fn target(&self) -> Option<Target> {
        self.targets().into_iter().nth(self.position.target?)
    }

    pub(super) fn use_target(&mut self) {
        match self.target() {
            Some(Target::Link(location)) => self.follow(location, true),
            Some(Target::Step(step)) => self.toggle_step(&step),
            None => {}
        }
    }

    /// Where Enter leads from the selected row, if to another tab.
    pub(super) fn destination(&self) -> Option<Location> {
        let workspace = &self.navigator.location().workspace;
        match self.content()? {
            Content::Overview(overview) if self.pane() == 2 => {
                overview.activity.get(self.row()?)?.target(workspace)
            }
            Content::Overview(_) => Some(Location::todo(workspace, &self.todo_row()?.id)),
            _ => self
                .triage_row()
                .filter(|_| self.pane() == SECTIONS.len() - 1)?
                .todo
                .clone()
                .map(|todo| todo.target),
        }
    }

    pub(super) fn open(&mut self) {
        match self.destination() {
            Some(location) => self.follow(location, false),
            None => self.position.reading = self.tab() != Tab::Overview && self.row().is_some(),
        }
    }

    pub(super) fn follow(&mut self, location: Location, reading: bool) {
        // Only TODOs are sure to have a row, so the others are kept on show by reading them.
        let reading = reading || location.view.tab() != Tab::Todos;
        self.go(location.revealed(), Position { reading, ..Position::default() });
    }

    pub(super) fn go(&mut self, location: Location, position: Position) {
        if location != *self.navigator.location() {
            self.leave();
            self.trail.push(std::mem::replace(&mut self.position, position));
            self.navigator.go(location);
        }
    }

    fn leave(&mut self) {
        let here = (self.navigator.location().clone(), self.position.clone());
        self.visit.tabs.insert(self.tab(), here);
        // Until the next frame, the mouse would act on the lists of the location that is left.
        self.last_frame.hits.clear();
        self.visit.search = None;
        self.visit.time.typing = false;
    }

    pub(super) fn show_tab(&mut self, tab: Tab) {
        if tab != self.tab() {
            let fresh = Location::new(&self.navigator.location().workspace, tab.view());
            let (location, position) =
                self.visit.tabs.remove(&tab).unwrap_or((fresh, Position::default()));
            self.go(location, position);
        }
    }

    pub(super) fn next_tab(&mut self, by: isize) {
        let at = Tab::ALL.iter().position(|tab| *tab == self.tab()).unwrap_or(0);
        self.show_tab(Tab::ALL[wrap_index(at, by, Tab::ALL.len())]);
    }

    pub(super) fn switch(&mut self, workspace: &str) {
        let before = self.navigator.location().workspace.clone();
        self.navigator.switch(workspace);
        if self.navigator.location().workspace != before {
            self.trail.push(std::mem::take(&mut self.position));
        }
    }

    pub(super) fn back(&mut self) {
        self.leave();
        if self.navigator.back() {
            self.position = self.trail.pop().unwrap_or_default();
        }
    }
}
