//! Searching and filtering the lists.

use dayshift_api::requirement::Gap;
use dayshift_api::requirement::Kind;
use dayshift_api::work::Priority;
use dayshift_views::{Location, StateFilter, TodoFilter, View, label};

use super::App;
use super::form::{Form, FormField, Values};
use super::keys::{Binding, key};
use crate::input::Input;

/// A choice of "any" or one of `all`. Its caption is its name too.
fn any_of<T: Copy + PartialEq>(
    caption: &'static str,
    all: &[T],
    now: Option<T>,
    name: fn(T) -> String,
) -> FormField {
    let names = ["any".to_owned()].into_iter().chain(all.iter().copied().map(name));
    let at = all.iter().position(|it| Some(*it) == now);
    FormField::choice(caption, caption, names, at.map_or(0, |at| at + 1))
}

/// What was chosen in an [`any_of`].
fn one_of<T: Copy>(values: &Values, caption: &str, all: &[T]) -> Option<T> {
    all.get(values.chosen(caption).checked_sub(1)?).copied()
}

impl App {
    pub(crate) fn searched(&self) -> &str {
        match &self.navigator.location().view {
            View::Todos(filter) => &filter.search,
            View::Triage(filter) => &filter.search,
            View::Requirements(filter) => &filter.search,
            _ => "",
        }
    }

    pub(super) fn start_search(&mut self) {
        self.position.reading = false;
        self.visit.search = Some(Input::new(self.searched()));
    }

    pub(super) fn search_for(&mut self, text: String) {
        self.filter(|view| match view {
            View::Todos(filter) => filter.search = text,
            View::Triage(filter) => filter.search = text,
            View::Requirements(filter) => filter.search = text,
            _ => {}
        });
    }

    pub(super) fn clear_key(&self) -> Binding {
        let is_narrowed = match &self.navigator.location().view {
            View::Todos(filter) => filter.is_narrowed(),
            View::Triage(filter) => !filter.search.is_empty(),
            view => *view != self.tab().view(),
        };
        key("Esc", "clear", "", App::clear_filter).when(is_narrowed)
    }

    fn clear_filter(&mut self) {
        self.filter(|view| match view {
            View::Todos(it) => *it = TodoFilter { show_done: it.show_done, ..Default::default() },
            View::Triage(filter) => filter.search.clear(),
            _ => *view = view.tab().view(),
        });
    }

    pub(super) fn show_more_or_less(&mut self) {
        // An unfinished TODO is in both lists, so it stays selected.
        let kept = self.todo_row().filter(|row| !row.status.is_finished() && !row.pinned);
        let kept = kept.map(|row| row.id.clone());
        self.filter(|view| match view {
            View::Todos(filter) => filter.show_done = !filter.show_done,
            View::Triage(filter) => filter.show_all = !filter.show_all,
            _ => {}
        });
        self.select_id(kept);
    }

    /// Goes to the top of a list, from which Back returns.
    pub(super) fn show_list(&mut self, view: View) {
        self.go(Location::new(&self.navigator.location().workspace, view), Default::default());
    }

    pub(super) fn open_filter(&mut self) {
        let fields = match &self.navigator.location().view {
            View::Todos(filter) => vec![
                any_of("State", &StateFilter::ALL, filter.only, |it| it.title().to_owned()),
                any_of("Priority", &Priority::ALL, filter.priority, |it| it.to_string()),
                FormField::line("label", "Label", "any").holding(&filter.label),
                FormField::line("agent", "Agent", "any holder or assignee").holding(&filter.agent),
                FormField::line("parent", "Subtask of", "any, or an id").holding(&filter.parent),
            ],
            View::Requirements(filter) => vec![
                any_of("Kind", &Kind::ALL, filter.kind, |it| it.to_string()),
                any_of("Gap", &Gap::ALL, filter.gap, |it| label::gap(it).text),
                FormField::choice("deleted", "Deleted", ["no", "yes"], filter.deleted.into()),
            ],
            _ => return,
        };
        self.open_form(Form::new("Filter", "apply", fields, App::apply_filter).quick());
    }

    fn apply_filter(&mut self, values: &Values) {
        self.close_form(Some(values.form));
        self.filter(|view| match view {
            View::Todos(filter) => {
                filter.only = one_of(values, "State", &StateFilter::ALL);
                filter.priority = one_of(values, "Priority", &Priority::ALL);
                filter.label = values.text("label");
                filter.agent = values.text("agent");
                filter.parent = values.text("parent");
            }
            View::Requirements(filter) => {
                filter.kind = one_of(values, "Kind", &Kind::ALL);
                filter.gap = one_of(values, "Gap", &Gap::ALL);
                filter.deleted = values.chosen("deleted") == 1;
            }
            _ => {}
        });
    }
}
