//! What the keys of the Inbox tab do.

use dayshift_views::inbox::{InboxAction, InboxDetail, InboxRow};
use dayshift_views::{Decision, Detail, InboxCommand, Label, Tone};

use super::App;
use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::form::{Form, FormField};
use super::keys::{Binding, key};

impl App {
    pub(super) fn inbox_keys(&self) -> Vec<Binding> {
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

    /// The selected item in full. Only that can be decided, and never a row alone.
    pub(super) fn inbox_item(&self) -> Option<&InboxDetail> {
        match self.detail()? {
            Detail::Inbox(detail) => Some(detail),
            _ => None,
        }
    }

    pub(super) fn offers(&self, action: InboxAction) -> bool {
        self.inbox_item().is_some_and(|detail| detail.row.actions().contains(&action))
    }

    /// Asks for the action's text, if it takes any. What is decided is the item as it is now shown.
    pub(super) fn decide(&mut self, action: InboxAction) {
        let Some(detail) = self.inbox_item() else { return };
        let decision = Decision::about(&detail.row.item, action, "");
        let title = format!("{}: {} {}", action.title(), decision.id, detail.row.item.title);
        match action.prompt() {
            Some(prompt) => {
                let caption = if action == InboxAction::Answer { "Answer" } else { "Note" };
                let fields = vec![FormField::lines("text", caption, prompt)];
                self.open_form(Form::for_command(title, "send", fields, move |values| {
                    InboxCommand::Decide(Decision { text: values.text("text"), ..decision.clone() })
                }));
            }
            None => self.command(InboxCommand::Decide(decision).into()),
        }
    }

    /// Offers a question's options, or with none asks for the answer.
    pub(super) fn choose_answer(&mut self) {
        let Some(InboxDetail { row, .. }) = self.inbox_item() else { return };
        if row.options().is_empty() {
            return self.decide(InboxAction::Answer);
        }
        let button = |(key, option): (char, &String)| {
            let decision = Decision::about(&row.item, InboxAction::Answer, option);
            Button::new(key, option, ButtonAction::Command(InboxCommand::Decide(decision).into()))
        };
        let mut buttons: Vec<_> = "1234567890".chars().zip(row.options()).map(button).collect();
        buttons.push(Button::new('n', "None of these", ButtonAction::Stay));
        let lines = vec![Label::new(row.text(), Tone::Plain)];
        let mut question = Question::new(&format!("Answer {}", row.item.id), lines, buttons);
        // A stray Enter must not choose for the person.
        question.highlighted = question.buttons.len() - 1;
        self.visit.dialogs.push(Dialog::Question(question));
    }

    pub(super) fn go_to_source(&mut self) {
        if let Some((key, scope)) = self.selected().zip(self.navigator.scope()) {
            self.follow(InboxRow::source(key, scope), true);
        }
    }
}
