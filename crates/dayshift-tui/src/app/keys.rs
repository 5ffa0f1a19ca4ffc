//! The keys. One table serves the keyboard, the footer, the help and the palette, so they agree.

use dayshift_api::requirement::RequirementSave;
use dayshift_api::triage::TriageReport;
use dayshift_views::{RequirementFilter, StateFilter, Tab, TodoFilter, View};

use super::dialog::Dialog;
use super::navigation::Target;
use super::sign_in::SigningIn;
use super::{App, Effect};
use crate::input::Input;

/// Some keys that do one thing.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    /// Their names, set apart by spaces. The footer shows the first. With none, only the palette has it.
    pub(crate) keys: &'static str,
    /// The footer's word for it. With none, it is left to the help.
    pub(crate) word: &'static str,
    /// The help's words for it. With none, the help leaves it out.
    pub(crate) help: &'static str,
    /// Its name in the palette, where those words would not do.
    pub(super) title: &'static str,
    pub(super) is_in_palette: bool,
    /// Whether it does anything just now.
    pub(crate) applies: bool,
    pub(super) run: fn(&mut App),
}

pub(super) const fn key(
    keys: &'static str,
    word: &'static str,
    help: &'static str,
    run: fn(&mut App),
) -> Binding {
    Binding { keys, word, help, title: "", is_in_palette: true, applies: true, run }
}

/// An action that is too rare to have a key.
pub(super) const fn keyless(help: &'static str, run: fn(&mut App)) -> Binding {
    key("", "", help, run)
}

impl Binding {
    pub(super) const fn when(self, applies: bool) -> Self {
        Self { applies: self.applies && applies, ..self }
    }

    pub(super) const fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    const fn outside_the_palette(self) -> Self {
        Self { is_in_palette: false, ..self }
    }

    pub(super) const fn off_the_footer(self) -> Self {
        Self { word: "", ..self }
    }
}

/// How many lines of a long question one key scrolls.
const DIALOG_PAGE: isize = 10;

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
    key("0", "", "", |app| app.show_tab(Tab::Inbox)).titled("Go to the Inbox"),
    key("1", "", "", |app| app.show_tab(Tab::Overview)).titled("Go to the Overview"),
    key("2", "", "", |app| app.show_tab(Tab::Todos)).titled("Go to TODOs"),
    key("3", "", "", |app| app.show_tab(Tab::Triage)).titled("Go to Triage"),
    key("4", "", "", |app| app.show_tab(Tab::Requirements)).titled("Go to Requirements"),
    key("5", "", "", |app| app.show_tab(Tab::Time)).titled("Go to Time"),
    key("6", "", "", |app| app.show_tab(Tab::Crew)).titled("Go to the Crew"),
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
            if let Dialog::Menu(menu) = dialog {
                menu.type_with(edit);
            } else if let Dialog::Form(form) = dialog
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
                key("PageDown", "read on", "", |app| app.scroll_dialog(DIALOG_PAGE))
                    .when(self.last_frame.dialog_overflows),
                key("PageUp", "", "", |app| app.scroll_dialog(-DIALOG_PAGE)),
                key("Esc q", "cancel", "", App::close_dialog).when(!question.holds_text()),
            ],
            Some(Dialog::Menu(menu)) => vec![
                key("Enter", menu.verb, "", App::choose).when(menu.can_choose()),
                key("Down Tab Ctrl+N", "next", "", |app| app.step_in_dialog(1)),
                key("Up Shift+Tab Ctrl+P", "previous", "", |app| app.step_in_dialog(-1)),
                key("Esc", "close", "", App::close_dialog),
            ],
            Some(Dialog::Form(form)) => vec![
                key("Enter", form.verb, "", App::submit).when(!form.is_sent),
                key("Tab Down", "next field", "", |app| app.step_in_dialog(1))
                    .when(form.fields.len() > 1),
                key("Shift+Tab Up", "", "", |app| app.step_in_dialog(-1)),
                key("Ctrl+O", "go on in the editor", "", App::move_form_to_editor)
                    .when(form.has_editor && !form.is_sent),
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
        ];
        let step_keys = if self.tab() == Tab::Todos { self.step_keys() } else { Vec::new() };
        // The help lists them last, but on a step they are what the footer must have room for.
        let (on_a_step, off_a_step): (Vec<_>, _) = step_keys.into_iter().partition(|it| it.applies);
        own.extend(on_a_step);
        own.extend([
            key("Tab", "next", "", |app| app.next_target(1)).when(has_targets),
            key("Shift+Tab", "", "", |app| app.next_target(-1)).when(has_targets),
        ]);
        own.extend(match self.tab() {
            Tab::Inbox => self.inbox_keys(),
            Tab::Overview => [vec![self.open_key("go to it")], self.todo_keys()].concat(),
            Tab::Crew => [vec![self.open_key("read it")], self.crew_keys()].concat(),
            Tab::Todos => self.todos_tab_keys(),
            Tab::Triage => self.triage_keys(),
            Tab::Requirements => self.requirement_keys(),
            Tab::Time => vec![
                key("Enter i", "type", "type in the box", |app| app.visit.time.typing = true),
                key("/", "phrase", "read a phrase", |app| app.type_in_box(0)),
                key("c", "clocks", "choose the clocks", |app| app.type_in_box(1)),
                key("m", "meeting", "plan a meeting", |app| app.type_in_box(2)),
            ],
        });
        own.extend(off_a_step);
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
        [(self.tab().title(), own), ("Moving", moving), ("Everywhere", self.general_keys())]
    }

    fn general_keys(&self) -> Vec<Binding> {
        let mut keys = vec![
            key(": Ctrl+K", "", "all commands, find", App::open_palette).outside_the_palette(),
            key("b Backspace Alt+Left", "back", "back", App::back)
                .when(self.navigator.can_go_back()),
            key("u", "", "undo the last change", App::undo).when(self.visit.undo.is_some()),
            key("Esc", "", "close, or clear", |_| {}).outside_the_palette(),
        ];
        if self.may_type_ahead::<TriageReport>() {
            keys.push(key("B", "", "report a bug", App::open_report));
        }
        keys.extend(self.new_todo_keys().into_iter().map(|it| Binding {
            keys: "",
            word: "",
            ..it
        }));
        keys.extend([
            keyless("write a requirement", App::open_new_requirement)
                .when(self.may::<RequirementSave>()),
            keyless("list deleted TODOs, to restore one", |app| {
                let only = Some(StateFilter::Deleted);
                app.show_list(View::Todos(TodoFilter { only, ..Default::default() }));
            }),
            keyless("list deleted requirements, to restore one", |app| {
                let filter = RequirementFilter { deleted: true, ..Default::default() };
                app.show_list(View::Requirements(filter));
            }),
        ]);
        keys.extend(self.transfer_keys());
        keys.push(key("Ctrl+R", "", "load again", App::refresh));
        keys.extend(ALWAYS);
        keys.extend([
            key("?", "", "", |app| app.visit.dialogs.push(Dialog::Help)).titled("Show the keys"),
            key("q", "quit", "quit", App::quit),
        ]);
        keys
    }

    pub(super) fn open_key(&self, help: &'static str) -> Binding {
        let opens = match self.tab() {
            Tab::Overview => self.destination().is_some(),
            _ => self.row().is_some() && !self.position.reading,
        };
        key("Enter", "open", help, App::open).when(opens)
    }
}
