//! A TODO on its way through the person's editor. Nothing typed is dropped without their word.

use dayshift_api::{Client, Code, Error, Result};
use dayshift_views::todo::{Draft, Edit};
use dayshift_views::{Command, Detail, Label, Location, Outcome, Scope, Tab, TodoCommand, Tone};

use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::{App, Effect, explain};

#[derive(Clone)]
pub(crate) struct Editing {
    scope: Scope,
    subject: Subject,
    /// The file as it is to be opened.
    pub(crate) file: Vec<u8>,
    /// Why it could not be saved, if that was tried.
    refusal: Option<Vec<Label>>,
}

#[derive(Clone)]
enum Subject {
    New { key: String, form: u64 },
    Old(Box<Edit>),
}

/// How the editor ended.
pub(crate) struct Edited {
    /// The file as it was left, if it could be read.
    pub(crate) file: Option<Vec<u8>>,
    pub(crate) failure: Option<Error>,
}

/// A save that failed, with what is needed to try again.
struct Refusal {
    editing: Editing,
    error: Error,
    lines: Vec<Label>,
}

impl Editing {
    pub(super) fn of_new(scope: &Scope, draft: Draft, key: &str, form: u64) -> Self {
        let subject = Subject::New { key: key.to_owned(), form };
        Self { scope: scope.clone(), subject, file: draft.to_file(&[]).into(), refusal: None }
    }

    /// What to call it.
    pub(crate) fn name(&self) -> &str {
        match &self.subject {
            Subject::New { .. } => "TODO",
            Subject::Old(edit) => &edit.id,
        }
    }

    fn command(&self) -> Result<Command> {
        Ok(match &self.subject {
            Subject::New { key, .. } => {
                let draft = Draft::default().with_file(&self.file)?.into();
                TodoCommand::Create { draft, key: Some(key.clone()) }.into()
            }
            Subject::Old(edit) => {
                let typed = edit.base.with_file(&self.file)?;
                TodoCommand::Save(Edit { typed, ..(**edit).clone() }.into()).into()
            }
        })
    }

    /// After a conflict, the refusal holds the same changes on top of the other person's.
    fn save(mut self, client: &dyn Client, scope: &Scope) -> Result<Outcome, Box<Refusal>> {
        let command = self.command();
        let error = match command.clone().and_then(|command| command.run(client, &scope.key)) {
            Ok(outcome) => return Ok(outcome),
            Err(error) => error,
        };
        let mut lines = vec![Label::new(explain(&error), Tone::Bad)];
        if error.code == Code::VersionConflict
            && let Ok(Command::Todo(TodoCommand::Save(edit))) = command
            && let Ok((edit, clashes)) = edit.rebased(client, &scope.key)
        {
            lines.extend(clashes.iter().map(|clash| {
                let start: String = clash.theirs.chars().take(200).collect();
                Label::new(format!("Their {}: {start}", clash.field.title()), Tone::Plain)
            }));
            self.file = edit.typed.to_file(&clashes).into();
            self.subject = Subject::Old(edit.into());
        }
        Err(Box::new(Refusal { editing: self, error, lines }))
    }
}

impl App {
    pub(super) fn edit_selected(&mut self) {
        if self.tab() != Tab::Todos
            && let Some(row) = self.todo_row()
        {
            self.follow(Location::todo(&self.navigator.location().workspace, &row.id), false);
        }
        self.visit.wants_editor = true;
    }

    pub(super) fn edit_when_loaded(&mut self) {
        if self.visit.wants_editor
            && let Some(Detail::Todo(detail)) = self.detail()
            && let Some(scope) = self.navigator.scope()
        {
            let edit = Edit::of(&detail.todo);
            let file = edit.base.to_file(&[]).into();
            let subject = Subject::Old(edit.into());
            let editing = Editing { scope: scope.clone(), subject, file, refusal: None };
            self.effects.push(Effect::Edit(editing.into()));
            self.visit.wants_editor = false;
        }
    }

    /// Takes the file back from the editor.
    pub(crate) fn edited(&mut self, mut editing: Editing, Edited { file, failure }: Edited) {
        let is_change = |file: &Vec<u8>| *file != editing.file && !file.trim_ascii().is_empty();
        let Some(file) = file.filter(is_change) else {
            match &failure {
                Some(error) => self.refused(error),
                None => self.show_message("Nothing was changed", Tone::Plain),
            }
            if let Some(lines) = editing.refusal.take() {
                self.offer_again(editing, lines);
            }
            return;
        };
        editing.file = file;
        if let Subject::New { form, .. } = editing.subject {
            self.close_form(Some(form));
        }
        match failure {
            Some(error) => self.offer_again(editing, vec![Label::new(explain(&error), Tone::Bad)]),
            None => self.save(editing),
        }
    }

    pub(super) fn save(&mut self, editing: Editing) {
        let is_new = matches!(editing.subject, Subject::New { .. });
        self.change(
            editing.scope.clone(),
            move |client, scope| editing.save(client, scope),
            move |app, outcome| {
                if is_new {
                    app.select_new(outcome);
                }
            },
            |app, refusal| {
                app.sign_in_after(&refusal.error);
                app.offer_again(refusal.editing, refusal.lines);
            },
        );
    }

    pub(super) fn select_new(&mut self, outcome: &Outcome) {
        if self.tab() == Tab::Todos {
            self.select_id(outcome.subject.clone());
        }
    }

    fn offer_again(&mut self, mut editing: Editing, lines: Vec<Label>) {
        editing.refusal = Some(lines.clone());
        let title = format!("{} was not saved", editing.name());
        let buttons = vec![
            Button::new('e', "Edit what you typed", ButtonAction::Reopen(editing.clone().into())),
            Button::new('S', "Save it as you typed it", ButtonAction::Save(editing.into())),
            Button::new('X', "Discard it", ButtonAction::Nothing),
        ];
        // Beneath whatever is open, so that it takes no key that was meant for that.
        self.visit.dialogs.insert(0, Dialog::Question(Question::new(&title, lines, buttons)));
    }
}
