//! What opens over a tab: the help, a question, a form, a menu, and the workspace picker.

use dayshift_api::Result;
use dayshift_views::{Command, Label, Picker, Tone};

use super::editing::Editing;
use super::form::Form;
use super::leaving::Exit;
use super::menu::Menu;
use super::moving::wrap_index;
use super::{App, Effect};
use crate::input::Input;

pub(crate) enum Dialog {
    Help,
    Question(Question),
    Form(Box<Form>),
    Menu(Box<Menu>),
}

/// A few lines, and buttons to answer with.
pub(crate) struct Question {
    pub(crate) title: String,
    pub(crate) lines: Vec<Label>,
    pub(crate) buttons: Vec<Button>,
    pub(crate) highlighted: usize,
}

pub(crate) struct Button {
    pub(crate) key: char,
    pub(crate) label: String,
    pub(super) action: ButtonAction,
}

impl Button {
    pub(super) fn new(key: char, label: impl Into<String>, action: ButtonAction) -> Self {
        Self { key, label: label.into(), action }
    }
}

pub(super) enum ButtonAction {
    Nothing,
    Command(Command),
    Run(Box<dyn FnOnce(&mut App)>),
    Reopen(Box<Editing>),
    Save(Box<Editing>),
    /// Back to what the question lies over.
    Stay,
    Leave(Exit),
}

impl ButtonAction {
    pub(super) fn run(action: impl FnOnce(&mut App) + 'static) -> Self {
        Self::Run(Box::new(action))
    }
}

impl Question {
    pub(super) fn new(title: &str, lines: Vec<Label>, buttons: Vec<Button>) -> Self {
        Self { title: title.to_owned(), lines, buttons, highlighted: 0 }
    }

    /// Whether closing it would lose what was typed, which a stray Esc must not do.
    pub(super) fn holds_text(&self) -> bool {
        self.buttons.iter().any(|button| matches!(button.action, ButtonAction::Reopen(_)))
    }
}

/// The open picker. Typing works while its list loads.
pub(crate) struct Picking {
    serial: u64,
    pub(crate) input: Input,
    pub(crate) picker: Option<Result<Picker>>,
    /// Whether Enter came before the list did.
    is_entered: bool,
}

impl Picking {
    pub(super) fn filter(&mut self) {
        self.is_entered = false;
        if let Some(Ok(picker)) = &mut self.picker
            && picker.filter() != self.input.text()
        {
            picker.set_filter(self.input.text());
        }
    }
}

impl App {
    pub(super) fn close_dialog(&mut self) {
        self.visit.dialogs.pop();
    }

    pub(super) fn top_form(&self) -> Option<&Form> {
        match self.visit.dialogs.last()? {
            Dialog::Form(form) => Some(form),
            _ => None,
        }
    }

    /// Asks whether to do what `title` says.
    pub(super) fn ask(&mut self, title: &str, lines: Vec<Label>, yes: ButtonAction) {
        let buttons = vec![
            Button::new('y', title, yes),
            Button::new('n', "Change nothing", ButtonAction::Nothing),
        ];
        self.visit.dialogs.push(Dialog::Question(Question::new(title, lines, buttons)));
    }

    pub(super) fn confirm(&mut self, title: &str, lines: Vec<Label>, command: Command) {
        self.ask(title, lines, ButtonAction::Command(command));
    }

    pub(super) fn scroll_dialog(&mut self, by: isize) {
        self.last_frame.dialog_scroll = self.last_frame.dialog_scroll.saturating_add_signed(by);
    }

    pub(super) fn step_in_dialog(&mut self, by: isize) {
        match self.visit.dialogs.last_mut() {
            Some(Dialog::Help) => self.scroll_dialog(by),
            Some(Dialog::Menu(menu)) => menu.step(by),
            Some(Dialog::Question(it)) => {
                it.highlighted = wrap_index(it.highlighted, by, it.buttons.len())
            }
            Some(Dialog::Form(form)) => form.focus = wrap_index(form.focus, by, form.fields.len()),
            None => {}
        }
    }

    pub(super) fn answer_highlighted(&mut self) {
        self.answer(|question| Some(question.highlighted));
    }

    pub(super) fn answer_by_key(&mut self, name: &str) {
        self.answer(|it| it.buttons.iter().position(|button| name.chars().eq([button.key])));
    }

    fn answer(&mut self, which: impl FnOnce(&Question) -> Option<usize>) {
        let Some(Dialog::Question(question)) = self.visit.dialogs.last_mut() else { return };
        let Some(index) = which(question) else { return };
        let button = question.buttons.swap_remove(index);
        self.close_dialog();
        match button.action {
            ButtonAction::Nothing => self.show_message("Nothing was changed", Tone::Plain),
            ButtonAction::Command(command) => self.command(command),
            ButtonAction::Run(action) => action(self),
            ButtonAction::Reopen(editing) => self.effects.push(Effect::Edit(editing)),
            ButtonAction::Save(editing) => self.save(*editing, None),
            ButtonAction::Stay => {}
            ButtonAction::Leave(exit) => self.take_exit(exit),
        }
    }

    pub(super) fn open_picker(&mut self) {
        let serial = self.next_serial();
        self.visit.picking =
            Some(Picking { serial, input: Input::default(), picker: None, is_entered: false });
        let active = self.navigator.scope().map(|scope| scope.workspace.clone());
        let start = self.options.workspace.clone();
        self.query(
            move |client| Ok(Picker::load(client, active.as_ref())?.with_start(client, &start)),
            move |app, picker: Result<Picker>| {
                if let Err(error) = &picker {
                    app.sign_in_after(error);
                }
                let Some(picking) = app.visit.picking.as_mut().filter(|it| it.serial == serial)
                else {
                    return;
                };
                let is_entered = picking.is_entered && picker.is_ok();
                picking.picker = Some(picker);
                picking.filter();
                if is_entered {
                    app.pick();
                }
            },
        );
    }

    pub(super) fn step_in_picker(&mut self, by: isize) {
        if let Some(Picking { picker: Some(Ok(picker)), .. }) = &mut self.visit.picking {
            picker.step(by);
        }
    }

    pub(super) fn pick(&mut self) {
        let Some(picking) = &mut self.visit.picking else { return };
        match &picking.picker {
            None => picking.is_entered = true,
            Some(Err(_)) => self.open_picker(),
            Some(Ok(picker)) => {
                if let Some(name) = picker.chosen().map(|entry| entry.name.clone()) {
                    self.visit.picking = None;
                    self.switch_or_ask(name);
                }
            }
        }
    }
}
