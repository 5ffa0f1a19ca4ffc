//! Focus, selection and scrolling within a location.

use dayshift_views::requirement::RequirementSummary;
use dayshift_views::todo::TodoSummary;
use dayshift_views::triage::{SECTIONS, TriageSummary};
use dayshift_views::{Content, Detail, Listing, RowRange, Tab, Tone, View};

use super::navigation::Target;
use super::time::TimeTab;
use super::{App, crew, explain};

/// How many more rows are loaded as the selection nears the last.
const MORE_ROWS: u32 = 100;

/// Where the eye is, within a location.
#[derive(Clone, Debug, Default)]
pub(crate) struct Position {
    /// The list, or the box of the Time tab, that has the focus. Triage's is in its filter.
    pub(super) pane: usize,
    /// Where the selection last stood, which is where it stays if its row leaves.
    pub(super) index: usize,
    /// Whether windows are being loaded, one after another, to reach the last row.
    pub(super) seeks_end: bool,
    /// The first row on show in each list.
    pub(crate) offsets: [usize; 4],
    /// The windows before this one, in a list too long to load at once.
    pub(crate) pages: Vec<RowRange>,
    /// Whether the detail has the focus.
    pub(crate) reading: bool,
    pub(crate) scroll: usize,
    /// Which of [`App::targets`] is chosen.
    pub(crate) target: Option<usize>,
    /// What that is, so that the choice follows it as others come and go.
    pub(super) chosen_target: Option<Target>,
    /// Whether the detail must scroll to that.
    pub(crate) reveals_target: bool,
}

/// The ids of a list's loaded rows, and where those after them start.
#[derive(Default)]
struct Rows<'a> {
    ids: Vec<&'a str>,
    next: Option<&'a str>,
}

fn rows<T>(list: &Listing<T>, id: fn(&T) -> &str) -> Rows<'_> {
    Rows { ids: list.rows.iter().map(id).collect(), next: list.next.as_deref() }
}

impl App {
    pub(crate) fn content(&self) -> Option<&Content> {
        self.navigator.screen().map(|screen| &screen.content)
    }

    pub(crate) fn pane(&self) -> usize {
        match &self.navigator.location().view {
            View::Triage(filter) => {
                SECTIONS.iter().position(|it| *it == filter.section).unwrap_or(0)
            }
            _ => self.position.pane,
        }
    }

    fn panes(&self) -> usize {
        match self.tab() {
            Tab::Overview => 3,
            Tab::Crew => crew::PANES,
            Tab::Triage => SECTIONS.len(),
            Tab::Time => TimeTab::BOXES,
            Tab::Inbox | Tab::Todos | Tab::Requirements => 1,
        }
    }

    fn rows(&self) -> Rows<'_> {
        match self.content() {
            Some(Content::Inbox(inbox)) => rows(&inbox.list, |row| &row.key),
            Some(Content::Todos(todos)) => rows(&todos.list, |row| &row.id),
            Some(Content::Triage(triage)) => rows(&triage.sections[self.pane()].list, |it| &it.id),
            Some(Content::Requirements(all)) => rows(&all.list, |row: &RequirementSummary| &row.id),
            Some(Content::Overview(overview)) => {
                let ids = match self.pane() {
                    0 => overview.held.rows.iter().map(|row| &*row.id).collect(),
                    1 => overview.dated().map(|row| &*row.id).collect(),
                    _ => overview.activity.iter().map(|event| &*event.cursor).collect(),
                };
                Rows { ids, next: None }
            }
            Some(Content::Crew(all)) => {
                let ids = crew::panes(all)[self.pane()].iter().map(|row| &*row.id).collect();
                Rows { ids, next: None }
            }
            Some(Content::Time) | None => Rows::default(),
        }
    }

    pub(crate) fn selected(&self) -> Option<&str> {
        self.navigator.location().selected.as_deref()
    }

    /// The selection's place in the list that has the focus.
    pub(crate) fn row(&self) -> Option<usize> {
        let selected = self.selected()?;
        self.rows().ids.iter().position(|id| *id == selected)
    }

    /// The selection's number in the whole list, from 1. A row that is only pinned there has none.
    pub(crate) fn ordinal(&self) -> Option<u64> {
        let row = self.row().filter(|_| !self.todo_row().is_some_and(|row| row.pinned))?;
        let pinned = match self.content() {
            Some(Content::Todos(it)) => it.list.rows[..row].iter().filter(|row| row.pinned).count(),
            _ => 0,
        };
        let before: u64 = self.position.pages.iter().map(|page| u64::from(page.rows)).sum();
        Some(before + (row + 1 - pinned) as u64)
    }

    pub(crate) fn todo_row(&self) -> Option<&TodoSummary> {
        match self.content()? {
            Content::Todos(todos) => match self.row() {
                Some(row) => todos.list.rows.get(row),
                // One that is deleted, or that a search leaves out, can be read with no row.
                None => self.todo_detail().filter(|_| self.position.reading).map(|it| &it.row),
            },
            Content::Overview(overview) if self.pane() == 0 => overview.held.rows.get(self.row()?),
            Content::Overview(overview) if self.pane() == 1 => overview.dated().nth(self.row()?),
            _ => None,
        }
    }

    fn triage_rows(&self) -> &[TriageSummary] {
        match self.content() {
            Some(Content::Triage(triage)) => &triage.sections[self.pane()].list.rows,
            _ => &[],
        }
    }

    pub(super) fn triage_row(&self) -> Option<&TriageSummary> {
        self.triage_rows().get(self.row()?)
    }

    /// The selected item in full, and never the one that was selected before it.
    pub(crate) fn detail(&self) -> Option<&Detail> {
        let detail = self.navigator.screen()?.detail.as_ref()?.as_ref().ok();
        detail.filter(|detail| Some(detail.id()) == self.selected())
    }

    /// Keeps a row selected as rows come and go, and loads more before the last is reached.
    pub(super) fn keep_selection(&mut self) {
        if !self.navigator.is_current() {
            return;
        }
        if self.position.seeks_end {
            return self.seek_end();
        }
        self.follow_attempt();
        match self.row() {
            Some(index) => self.position.index = index,
            // An item that was decided makes way for the next.
            None if self.tab() == Tab::Inbox => self.select(self.position.index),
            // What is being read stays, whatever becomes of its row.
            None if self.position.reading && self.selected().is_some() => {}
            None => {
                let detail = self.navigator.screen().and_then(|screen| screen.detail.as_ref());
                let reason = match detail {
                    Some(Err(error)) => Some(explain(error)),
                    Some(Ok(dayshift_views::Detail::Todo(it))) if it.row.is_gone => {
                        Some(format!("{} was {}", it.row.id, it.row.state.text))
                    }
                    _ => None,
                };
                if let Some(reason) = reason.filter(|_| self.visit.message.is_none()) {
                    self.show_message(reason, Tone::Warning);
                }
                self.select(self.position.index);
            }
        }
        let Rows { ids, next } = self.rows();
        if next.is_some() && self.position.index.saturating_add(self.last_frame.page) >= ids.len() {
            let more = |rows: u32| (rows + MORE_ROWS).min(RowRange::MAX_ROWS);
            self.navigator.adjust(|location| location.range.rows = more(location.range.rows));
        }
    }

    /// Selects the row at `index`, or the last.
    pub(super) fn select(&mut self, index: usize) {
        let ids = self.rows().ids;
        let index = index.min(ids.len().saturating_sub(1));
        let id = ids.get(index).map(|id| (*id).to_owned());
        self.position.index = index;
        self.select_id(id);
    }

    pub(super) fn select_id(&mut self, id: Option<String>) {
        if id.as_deref() != self.selected() {
            self.position.scroll = 0;
            self.position.target = None;
            self.position.reading = false;
            self.navigator.adjust(|location| location.selected = id);
        }
    }

    /// Loads other rows, and selects the one at `index` when they come.
    fn load_range(&mut self, range: RowRange, index: usize) {
        self.select_id(None);
        self.position.index = index;
        self.navigator.adjust(|location| location.range = range);
    }

    /// Changes the filter, and starts at the top of what passes it.
    pub(super) fn filter(&mut self, change: impl FnOnce(&mut View)) {
        let mut view = self.navigator.location().view.clone();
        change(&mut view);
        if view != self.navigator.location().view {
            self.position.pages.clear();
            self.load_range(RowRange::default(), 0);
            self.navigator.adjust(|location| location.view = view);
        }
    }

    pub(super) fn focus_pane(&mut self, pane: usize, index: usize) {
        self.position.reading = false;
        if pane != self.pane() {
            self.select_id(None);
            self.filter(|view| {
                if let View::Triage(filter) = view {
                    filter.section = SECTIONS[pane];
                }
            });
            self.position.pane = pane;
        }
        self.select(index);
    }

    pub(super) fn next_pane(&mut self, by: isize) {
        let pane = wrap_index(self.pane(), by, self.panes());
        self.focus_pane(self.pane_with_attempts(pane, by), 0);
    }

    /// Moves down, or up: in the detail if that has the focus, or else in the list.
    pub(super) fn step(&mut self, by: isize) {
        if self.position.reading {
            self.position.scroll = self.position.scroll.saturating_add_signed(by);
        } else {
            self.step_in_list(by, by.abs() == 1);
        }
    }

    pub(super) fn step_in_list(&mut self, by: isize, may_leave: bool) {
        if self.selected().is_none() && !self.navigator.is_current() {
            // The rows are on their way, and the key counts for them.
            self.position.index = self.position.index.saturating_add_signed(by);
            return;
        }
        let Rows { ids, next } = self.rows();
        let at = self.row().unwrap_or(self.position.index);
        let pane = self.pane();
        let is_full = ids.len() >= RowRange::MAX_ROWS as usize;
        let leaves_bottom = by > 0 && at.saturating_add(1) >= ids.len();
        let leaves_top = by < 0 && at == 0;
        if leaves_bottom && is_full && next.is_some() {
            let range = RowRange { from: next.map(str::to_owned), rows: MORE_ROWS };
            self.position.pages.push(self.navigator.location().range.clone());
            self.load_range(range, 0);
        } else if leaves_bottom && may_leave && next.is_none() && pane + 1 < self.panes() {
            self.focus_pane(self.pane_with_attempts(pane + 1, 1), 0);
        } else if leaves_top && let Some(range) = self.position.pages.pop() {
            self.load_range(range, usize::MAX);
        } else if leaves_top && may_leave && pane > 0 {
            self.focus_pane(self.pane_with_attempts(pane - 1, -1), usize::MAX);
        } else {
            self.select(at.saturating_add_signed(by));
        }
    }

    pub(super) fn step_pages(&mut self, by: isize) {
        self.step(by * self.last_frame.page.max(2) as isize);
    }

    pub(super) fn go_to_top(&mut self) {
        if self.position.reading {
            self.position.scroll = 0;
        } else if self.position.pages.is_empty() {
            self.select(0);
        } else {
            self.position.pages.clear();
            self.load_range(RowRange::default(), 0);
        }
    }

    pub(super) fn go_to_bottom(&mut self) {
        if self.position.reading {
            self.position.scroll = usize::MAX;
        } else {
            self.seek_end();
        }
    }

    /// Selects the last row, or loads the next window on the way to it.
    fn seek_end(&mut self) {
        let range = self.navigator.location().range.clone();
        let from = self.rows().next.map(String::from);
        let is_current = self.navigator.is_current();
        self.position.seeks_end = from.is_some() || (!is_current && self.selected().is_none());
        if !self.position.seeks_end {
            self.select(usize::MAX);
        } else if is_current && range.rows == RowRange::MAX_ROWS {
            self.position.pages.push(range);
            self.load_range(RowRange { from, rows: RowRange::MAX_ROWS }, usize::MAX);
        } else {
            self.load_range(RowRange { rows: RowRange::MAX_ROWS, ..range }, usize::MAX);
        }
    }
}

/// `at + by`, wrapping at the ends of `count` things.
pub(super) fn wrap_index(at: usize, by: isize, count: usize) -> usize {
    (at as isize + by).rem_euclid(count.max(1) as isize) as usize
}
