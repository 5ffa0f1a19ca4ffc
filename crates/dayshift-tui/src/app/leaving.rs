//! Cancelling, switching and quitting, each of which asks before it drops what was typed.

use dayshift_views::{Label, Tone};

use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::{App, Effect};

/// A way out of what is open.
#[derive(PartialEq, Eq)]
pub(crate) enum Exit {
    /// Of the form with this serial.
    Form(u64),
    /// To this workspace.
    Switch(String),
    Quit,
}

impl Dialog {
    /// What closing it would lose, in words.
    fn unsaved(&self) -> Option<String> {
        match self {
            Self::Form(form) if form.holds_text() => {
                Some(format!("“{}” is not saved yet", form.title))
            }
            Self::Question(question) if question.holds_text() => Some(question.title.clone()),
            _ => None,
        }
    }

    fn asks_about(&self) -> Option<&Exit> {
        let Self::Question(question) = self else { return None };
        match &question.buttons.last()?.action {
            ButtonAction::Leave(exit) => Some(exit),
            _ => None,
        }
    }
}

impl App {
    pub(super) fn cancel_form(&mut self) {
        if let Some(dialog @ Dialog::Form(form)) = self.visit.dialogs.last() {
            let at_stake = Vec::from_iter(dialog.unsaved());
            self.leave_or_ask(Exit::Form(form.serial), at_stake);
        }
    }

    pub(super) fn switch_or_ask(&mut self, workspace: String) {
        if self.navigator.scope().is_none_or(|scope| scope.workspace.name != workspace) {
            self.leave_or_ask(Exit::Switch(workspace), self.unsaved());
        }
    }

    pub(super) fn quit(&mut self) {
        let is_asking = self.visit.dialogs.last().and_then(Dialog::asks_about) == Some(&Exit::Quit);
        if is_asking {
            return self.take_exit(Exit::Quit);
        }
        let mut at_stake = self.unsaved();
        at_stake
            .extend(self.parked.iter().map(|(name, _)| format!("A change in {name} was refused")));
        self.leave_or_ask(Exit::Quit, at_stake);
    }

    fn unsaved(&self) -> Vec<String> {
        self.visit.dialogs.iter().filter_map(Dialog::unsaved).collect()
    }

    fn leave_or_ask(&mut self, exit: Exit, at_stake: Vec<String>) {
        if at_stake.is_empty() {
            return self.take_exit(exit);
        }
        // Whatever else is open would lie over the question.
        self.visit.picking = None;
        if self.signing_in.code().is_some() {
            self.signing_in.give_up();
        }
        self.visit.dialogs.retain(|dialog| dialog.asks_about().is_none());
        let discard = match &exit {
            Exit::Form(_) => "Discard it".to_owned(),
            Exit::Switch(workspace) => format!("Discard it, and switch to {workspace}"),
            Exit::Quit => "Discard it, and quit (or Ctrl+C again)".to_owned(),
        };
        let buttons = vec![
            Button::new('n', "Keep it", ButtonAction::Stay),
            Button::new('y', discard, ButtonAction::Leave(exit)),
        ];
        let lines = at_stake.into_iter().map(|what| Label::new(what, Tone::Warning)).collect();
        let question = Question::new("Discard what you typed?", lines, buttons);
        self.visit.dialogs.push(Dialog::Question(question));
    }

    pub(super) fn take_exit(&mut self, exit: Exit) {
        match exit {
            Exit::Form(serial) => self.close_form(Some(serial)),
            Exit::Switch(workspace) => self.switch(&workspace),
            Exit::Quit => self.effects.push(Effect::Quit),
        }
    }
}
