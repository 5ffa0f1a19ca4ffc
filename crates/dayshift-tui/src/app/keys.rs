//! The keys. One table serves the keyboard, the footer and the help, so they cannot disagree.

use dayshift_api::triage::TriageGroup;
use dayshift_api::work::{TodoCreate, TodoUpdate};
use dayshift_views::inbox::InboxAction;
use dayshift_views::todo::Action;
use dayshift_views::{Tab, TodoChange, View};

use super::dialog::Dialog;
use super::navigation::Target;
use super::sign_in::SigningIn;
use super::{App, Effect};
use crate::input::Input;

/// Some keys that do one thing.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// Their names, set apart by spaces. The footer shows the first.
    pub(crate) keys: &'static str,
    /// The footer's word for it. With none, it is left to the help.
    pub(crate) word: &'static str,
    /// The help's words for it. With none, the help leaves it out.
    pub(crate) help: &'static str,
    /// Whether it does anything just now.
    pub(crate) applies: bool,
    run: fn(&mut App),
}

pub(super) const fn key(
    keys: &'static str,
    word: &'static str,
    help: &'static str,
    run: fn(&mut App),
) -> Binding {
    Binding { keys, word, help, applies: true, run }
}

impl Binding {
    pub(super) const fn when(self, applies: bool) -> Self {
        Self { applies, ..self }
    }
}

/// These work even while a person types.
const ALWAYS: [Binding; 4] = [
    key("Ctrl+W", "", "switch workspace", App::open_picker),
    key("Ctrl+L", "", "", |app| app.effects.push(Effect::Repaint)),
    key("Ctrl+Z", "", "", |app| app.effects.push(Effect::Suspend)),
    key("Ctrl+C", "", "", App::quit),
];

const MOVING: [Binding; 15] = [
    key("Down j", "", "down", |app| app.step(1)),
    key("Up k", "", "up", |app| app.step(-1)),
    key("PageDown Ctrl+D Ctrl+F", "", "a page down", |app| app.step_pages(1)),
    key("PageUp Ctrl+U Ctrl+B", "", "a page up", |app| app.step_pages(-1)),
    key("Home g", "", "to the top", App::go_to_top),
    key("End G", "", "to the bottom", App::go_to_bottom),
    key("Right l ]", "", "next tab (or 0 to 6)", |app| app.next_tab(1)),
    key("Left h [", "", "previous tab", |app| app.next_tab(-1)),
    key("0", "", "", |app| app.show_tab(Tab::Inbox)),
    key("1", "", "", |app| app.show_tab(Tab::Overview)),
    key("2", "", "", |app| app.show_tab(Tab::Todos)),
    key("3", "", "", |app| app.show_tab(Tab::Triage)),
    key("4", "", "", |app| app.show_tab(Tab::Requirements)),
    key("5", "", "", |app| app.show_tab(Tab::Time)),
    key("6", "", "", |app| app.show_tab(Tab::Crew)),
];

impl App {
    pub(super) fn binding(&self, name: &str) -> Option<Binding> {
        self.bindings().into_iter().find(|it| it.applies && it.keys.split(' ').any(|it| it == name))
    }

    pub(crate) fn press(&mut self, name: &str) {
        let binding = self.binding(name);
        self.visit.message = None;
        self.visit.wants_editor = false;
        self.position.seeks_end = false;
        match binding {
            Some(binding) => (binding.run)(self),
            None => self.press_unbound(name),
        }
    }

    fn press_unbound(&mut self, name: &str) {
        let is_covered = self.signing_in.code().is_some() || self.visit.picking.is_some();
        match self.visit.dialogs.last_mut().filter(|_| !is_covered) {
            Some(Dialog::Question(_)) => self.answer_by_key(name),
            Some(Dialog::Form(form)) => form.press(name),
            _ => self.type_with(|input| input.press(name)),
        }
    }

    /// Changes the box that has the cursor, if one has.
    pub(super) fn type_with(&mut self, edit: impl FnOnce(&mut Input)) {
        let pane = self.pane();
        if self.signing_in.code().is_some() {
            return;
        }
        if let Some(picking) = &mut self.visit.picking {
            edit(&mut picking.input);
            picking.filter();
        } else if let Some(dialog) = self.visit.dialogs.last_mut() {
            if let Dialog::Form(form) = dialog
                && let Some(input) = form.input()
            {
                edit(input);
            }
        } else if let Some(input) = &mut self.visit.search {
            edit(input);
            let text = input.text().to_owned();
            self.search_for(text);
        } else if self.visit.time.typing {
            edit(&mut self.visit.time.boxes[pane]);
        }
    }

    /// Whether something has the keys other than the tab itself.
    pub(crate) fn is_modal(&self) -> bool {
        self.modal_keys().is_some()
    }

    /// The keys of whatever has the focus, the most telling first.
    pub(crate) fn bindings(&self) -> Vec<Binding> {
        match self.modal_keys() {
            Some(keys) => [&keys[..], &ALWAYS].concat(),
            None => self.sections().into_iter().flat_map(|(_, keys)| keys).collect(),
        }
    }

    fn modal_keys(&self) -> Option<Vec<Binding>> {
        let visit = &self.visit;
        Some(match visit.dialogs.last() {
            _ if self.signing_in.code().is_some() => vec![
                key("Esc", "not now", "", |app| app.signing_in.give_up()),
                key("Ctrl+W", "", "", |_| {}),
            ],
            _ if visit.picking.is_some() => vec![
                key("Enter", "switch", "", App::pick),
                key("Down Tab Ctrl+N", "next", "", |app| app.step_in_picker(1)),
                key("Up Shift+Tab Ctrl+P", "previous", "", |app| app.step_in_picker(-1)),
                key("Esc Ctrl+W", "stay", "", |app| app.visit.picking = None),
            ],
            Some(Dialog::Help) => vec![
                key("Esc ? q Enter", "close", "", App::close_dialog),
                key("Down j PageDown Space", "scroll", "", |app| app.step_in_dialog(1)),
                key("Up k PageUp", "", "", |app| app.step_in_dialog(-1)),
            ],
            Some(Dialog::Question(question)) => vec![
                key("Enter", "choose", "", App::answer_highlighted),
                key("Down j Tab", "next", "", |app| app.step_in_dialog(1)),
                key("Up k Shift+Tab", "", "", |app| app.step_in_dialog(-1)),
                key("Esc q", "cancel", "", App::close_dialog).when(!question.holds_text()),
            ],
            Some(Dialog::Form(form)) => vec![
                key("Enter", form.verb(), "", App::submit).when(!form.is_sent),
                key("Tab Down", "next field", "", |app| app.step_in_dialog(1))
                    .when(form.fields.len() > 1),
                key("Shift+Tab Up", "", "", |app| app.step_in_dialog(-1)),
                key("Ctrl+O", "go on in the editor", "", App::move_form_to_editor)
                    .when(form.draft().is_some() && !form.is_sent),
                key("Esc", "cancel", "", App::cancel_form),
            ],
            None if visit.search.is_some() => vec![
                key("Enter", "keep", "", |app| app.visit.search = None),
                key("Down", "", "", |app| app.step_in_list(1, false)),
                key("Up", "", "", |app| app.step_in_list(-1, false)),
                key("Esc", "clear", "", |app| {
                    app.visit.search = None;
                    app.search_for(String::new());
                }),
            ],
            None if visit.time.typing => vec![
                key("Enter Esc", "done", "", |app| app.visit.time.typing = false),
                key("Tab Down", "next box", "", |app| app.next_pane(1)),
                key("Shift+Tab Up", "", "", |app| app.next_pane(-1)),
            ],
            None => return None,
        })
    }

    /// The keys of the tab on show, under headings. What the role forbids is not among them.
    pub(crate) fn sections(&self) -> [(&'static str, Vec<Binding>); 3] {
        let reading = self.position.reading;
        let has_targets = reading && !self.targets().is_empty();
        let target = self.target().filter(|_| reading);
        let is_link = matches!(target, Some(Target::Link(_)));
        let can_sign_in = matches!(self.signing_in, SigningIn::Tried);
        let mut own = vec![
            key("L", "sign in", "", App::sign_in).when(can_sign_in),
            key("u", "undo", "", App::undo).when(self.visit.undo.is_some()),
            key("Esc", "close", "", |app| app.position.reading = false).when(reading),
            key("Enter", "follow", "", App::use_target).when(is_link),
            key("Space Enter", "tick", "", App::use_target).when(target.is_some() && !is_link),
            key("Tab", "links", "", |app| app.next_target(1)).when(has_targets),
            key("Shift+Tab", "", "", |app| app.next_target(-1)).when(has_targets),
        ];
        own.extend(match self.tab() {
            Tab::Inbox => self.inbox_keys(),
            Tab::Overview => [vec![self.open_key("go to it")], self.todo_keys()].concat(),
            Tab::Crew => [vec![self.open_key("read it")], self.crew_keys()].concat(),
            Tab::Todos => self.todos_tab_keys(),
            Tab::Triage => self.triage_keys(),
            Tab::Requirements => vec![
                self.clear_key(),
                self.open_key("read it"),
                key("/", "search", "search", App::start_search),
                key("f", "filter", "filter by kind", App::open_filter),
            ],
            Tab::Time => vec![
                key("Enter i", "type", "type in the box", |app| app.visit.time.typing = true),
                key("/", "phrase", "read a phrase", |app| app.type_in_box(0)),
                key("c", "clocks", "choose the clocks", |app| app.type_in_box(1)),
                key("m", "meeting", "plan a meeting", |app| app.type_in_box(2)),
            ],
        });
        let next = if matches!(self.tab(), Tab::Overview | Tab::Triage | Tab::Crew) {
            "next list"
        } else {
            ""
        };
        let mut moving = vec![
            key("Tab", next, "next list, or link", |app| app.next_pane(1)).when(!reading),
            key("Shift+Tab", "", "", |app| app.next_pane(-1)).when(!reading),
        ];
        moving.extend(MOVING);
        let mut general = vec![
            key("b Backspace Alt+Left", "back", "back", App::back)
                .when(self.navigator.can_go_back()),
            key("u", "", "undo the last change", App::undo),
            key("Esc", "", "close, or clear", |_| {}),
            key("Ctrl+R", "", "load again", App::refresh),
        ];
        general.extend(ALWAYS);
        general.extend([
            key("?", "", "", |app| app.visit.dialogs.push(Dialog::Help)),
            key("q", "quit", "quit", App::quit),
        ]);
        [(self.tab().title(), own), ("Moving", moving), ("Everywhere", general)]
    }

    fn open_key(&self, help: &'static str) -> Binding {
        let opens = match self.tab() {
            Tab::Overview => self.destination().is_some(),
            _ => self.row().is_some() && !self.position.reading,
        };
        key("Enter", "open", help, App::open).when(opens)
    }

    fn clear_key(&self) -> Binding {
        let is_narrowed = match &self.navigator.location().view {
            View::Todos(filter) => filter.is_narrowed(),
            view => *view != self.tab().view(),
        };
        key("Esc", "clear", "", App::clear_filter).when(is_narrowed)
    }

    fn inbox_keys(&self) -> Vec<Binding> {
        use InboxAction::*;
        let offer = |keys, word, help, action, run: fn(&mut App)| {
            key(keys, word, help, run).when(self.offers(action))
        };
        let has_options = self.inbox_item().is_some_and(|it| !it.row.options().is_empty());
        vec![
            self.open_key("read it"),
            offer("a", "answer", "answer it", Answer, App::choose_answer),
            key("w", "own words", "answer in your own words", |app| app.decide(Answer))
                .when(has_options),
            offer("a", "approve", "approve it", Approve, |app| app.decide(Approve)),
            offer("r", "reject", "reject it, with a note", Reject, |app| app.decide(Reject)),
            offer("a", "resume", "resume it", Resume, |app| app.decide(Resume)),
            offer("x", "cancel", "cancel the TODO", Cancel, |app| app.decide(Cancel)),
            offer("a", "retry", "retry its run", Retry, |app| app.decide(Retry)),
            offer("x", "dismiss", "dismiss its group", Dismiss, |app| app.decide(Dismiss)),
            key("t", "go to it", "go to its TODO or group", App::go_to_source)
                .when(self.selected().is_some()),
        ]
    }

    fn todos_tab_keys(&self) -> Vec<Binding> {
        let mut keys = vec![self.clear_key(), self.open_key("read it")];
        // Also before the role is known, or a title typed ahead would run as commands.
        if self.navigator.scope().is_none_or(|scope| scope.may::<TodoCreate>()) {
            keys.push(key("n", "new", "add a TODO", App::open_new_todo));
        }
        keys.extend(self.todo_keys());
        keys.extend([
            key("/", "search", "search", App::start_search),
            key("f", "filter", "filter", App::open_filter),
            key("s", "show done", "Show Done, on or off", App::show_more_or_less),
        ]);
        keys
    }

    fn todo_keys(&self) -> Vec<Binding> {
        use Action::*;
        if !self.navigator.scope().is_some_and(|scope| scope.may::<TodoUpdate>()) {
            return Vec::new();
        }
        let row = self.todo_row();
        let can = |action| row.is_some_and(|row| row.allows(action));
        let offer = |keys, action: Action, run: fn(&mut App)| {
            key(keys, action.hint(), action.description(), run).when(can(action))
        };
        let offer_in_help =
            |keys, action, run: fn(&mut App)| Binding { word: "", ..offer(keys, action, run) };
        vec![
            key("e", Edit.hint(), "edit it in $EDITOR", App::edit_selected).when(can(Edit)),
            offer("c", Complete, |app| app.act(TodoChange::Complete)),
            offer("r", Revoke, |app| app.act_after_warning(Revoke, TodoChange::Revoke)),
            offer("o", Reopen, |app| app.act(TodoChange::Reopen)),
            offer("p", Reprioritise, App::ask_for_priority),
            offer_in_help("m", Comment, App::open_comment),
            offer_in_help("x", Cancel, |app| app.act_after_warning(Cancel, TodoChange::Cancel)),
            offer_in_help("D Delete", Delete, |app| app.act(TodoChange::Delete)),
        ]
    }

    fn triage_keys(&self) -> Vec<Binding> {
        let row = self.triage_row();
        let ticked = self.visit.ticks.rows().len();
        let has_todo = row.is_some_and(|row| row.todo.is_some());
        let mut keys = vec![
            key("Esc", "untick", "", |app| app.visit.ticks = Default::default()).when(ticked > 0),
            self.open_key("read it, or go to a TODO")
                .when(ticked == 0 && self.open_key("").applies),
            key("Enter", "", "", App::open).when(self.open_key("").applies),
        ];
        if self.navigator.scope().is_some_and(|scope| scope.may::<TriageGroup>()) {
            let tickable = row.is_some_and(|row| row.tickable);
            let chosen = !self.chosen().is_empty();
            let group = self.group();
            let can = |allowed: fn(&_) -> bool| ticked > 0 || group.map_or(chosen, allowed);
            keys.extend([
                key("Space", "tick", "tick it", App::tick).when(tickable),
                key("v", "", "tick all from the last ticked", App::tick_range).when(tickable),
                key("n", "group", "move them to a new group", App::open_new_group).when(chosen),
                key("m", "merge", "merge them into the oldest", App::merge)
                    .when(self.merging().is_some()),
                key("M", "", "move them to a given group", App::open_move).when(chosen),
                key("r", "run", "run them", App::run_chosen).when(can(|it| it.can_run)),
                key("r", "retry", "", App::retry_group).when(group.is_some_and(|it| it.can_retry)),
                key("x", "dismiss", "dismiss their groups", App::open_dismiss)
                    .when(can(|it| it.can_dismiss)),
                key("R", "", "run all that wait", App::ask_to_run_all),
            ]);
        }
        keys.extend([
            key("t", "its TODO", "go to its TODO", App::go_to_its_todo).when(has_todo),
            key("s", "show all", "show all, or those that wait", App::show_more_or_less),
        ]);
        keys
    }
}
