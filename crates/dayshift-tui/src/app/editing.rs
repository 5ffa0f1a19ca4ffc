//! A TODO or a requirement in the person's editor. Nothing typed is dropped without their word.

use dayshift_api::{Client, Code, Error, Result};
use dayshift_views::requirement::RequirementEdit;
use dayshift_views::todo::{Draft, Edit};
use dayshift_views::{
    Command, Detail, KeyedClient, Label, Location, Outcome, RequirementCommand, Scope, Tab,
    TodoCommand, Tone,
};

use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::form::Form;
use super::jobs::new_key;
use super::{App, Effect, explain};

#[derive(Clone)]
pub(crate) struct Editing {
    scope: Scope,
    subject: Subject,
    /// What makes saving it twice act once.
    key: String,
    /// The file as it is to be opened.
    pub(crate) file: Vec<u8>,
    /// Why it could not be saved, if that was tried.
    refusal: Option<Vec<Label>>,
}

#[derive(Clone)]
enum Subject {
    /// With what its form held, since the file has no steps.
    New {
        draft: Box<Draft>,
        form: u64,
    },
    Todo(Box<Edit>),
    Requirement(Box<RequirementEdit>),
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
    fn new(scope: &Scope, subject: Subject, file: String) -> Self {
        Self { scope: scope.clone(), subject, key: new_key(), file: file.into(), refusal: None }
    }

    pub(super) fn of_new(scope: &Scope, draft: Draft, form: &Form) -> Self {
        let file = draft.to_file(&[]);
        let subject = Subject::New { draft: draft.into(), form: form.serial };
        Self { key: form.key.clone(), ..Self::new(scope, subject, file) }
    }

    pub(super) fn of_todo(scope: &Scope, edit: Edit) -> Self {
        let file = edit.typed.to_file(&[]);
        Self::new(scope, Subject::Todo(edit.into()), file)
    }

    fn of_requirement(scope: &Scope, edit: RequirementEdit) -> Self {
        let file = edit.fields.typed.to_file(&[]);
        Self::new(scope, Subject::Requirement(edit.into()), file)
    }

    /// What to call it.
    pub(crate) fn name(&self) -> &str {
        match &self.subject {
            Subject::New { .. } => "TODO",
            Subject::Todo(edit) => &edit.id,
            Subject::Requirement(edit) => &edit.id,
        }
    }

    fn command(&self) -> Result<Command> {
        Ok(match self.subject.clone() {
            Subject::New { draft, .. } => {
                TodoCommand::Create { draft: draft.with_file(&self.file)?.into(), key: None }.into()
            }
            Subject::Todo(mut edit) => {
                edit.typed = edit.base.with_file(&self.file)?;
                TodoCommand::Save(edit).into()
            }
            Subject::Requirement(mut edit) => {
                edit.fields.typed = edit.fields.base.with_file(&self.file)?;
                RequirementCommand::Save(edit).into()
            }
        })
    }

    /// After a conflict, the refusal holds the same changes on top of the other person's.
    fn save(mut self, client: &dyn Client, scope: &Scope) -> Result<Outcome, Box<Refusal>> {
        let keyed = KeyedClient { client, key: Some(&self.key) };
        let error = match self.command().and_then(|command| command.run(&keyed, &scope.key)) {
            Ok(outcome) => return Ok(outcome),
            Err(error) => error,
        };
        let mut lines = vec![Label::new(explain(&error), Tone::Bad)];
        if error.code == Code::VersionConflict {
            for (caption, theirs) in self.rebase(client, &scope.key).unwrap_or_default() {
                let start: String = theirs.chars().take(200).collect();
                lines.push(Label::new(format!("Their {caption}: {start}"), Tone::Plain));
            }
        }
        Err(Box::new(Refusal { editing: self, error, lines }))
    }

    /// Puts what was typed on top of what is saved now, and gives their text where the two meet.
    fn rebase(
        &mut self,
        client: &dyn Client,
        workspace: &str,
    ) -> Result<Vec<(&'static str, String)>> {
        Ok(match self.command()? {
            Command::Todo(TodoCommand::Save(edit)) => {
                let (edit, clashes) = edit.rebased(client, workspace)?;
                self.file = edit.typed.to_file(&clashes).into();
                self.subject = Subject::Todo(edit.into());
                clashes.into_iter().map(|clash| (clash.field.title(), clash.theirs)).collect()
            }
            Command::Requirement(RequirementCommand::Save(edit)) => {
                let (edit, conflicts) = edit.rebased(client, workspace)?;
                self.file = edit.fields.typed.to_file(&conflicts).into();
                self.subject = Subject::Requirement(edit.into());
                conflicts.into_iter().map(|conflict| (conflict.title, conflict.theirs)).collect()
            }
            _ => Vec::new(),
        })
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
        let Some(scope) = self.navigator.scope().filter(|_| self.visit.wants_editor) else {
            return;
        };
        let editing = match self.detail() {
            Some(Detail::Todo(detail)) => Editing::of_todo(scope, Edit::of(&detail.todo)),
            Some(Detail::Requirement(detail)) => {
                Editing::of_requirement(scope, RequirementEdit::of(&detail.requirement))
            }
            _ => return,
        };
        self.effects.push(Effect::Edit(editing.into()));
        self.visit.wants_editor = false;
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
            None => self.save(editing, None),
        }
    }

    /// If it comes from a `form`, a refusal is shown there, unless there are two texts to compare.
    pub(super) fn save(&mut self, editing: Editing, form: Option<u64>) {
        let is_new = matches!(editing.subject, Subject::New { .. });
        self.change(
            editing.scope.clone(),
            move |client, scope| editing.save(client, scope),
            move |app, outcome| {
                app.close_form(form);
                if is_new {
                    app.select_new(Tab::Todos, outcome);
                }
            },
            move |app, refusal| {
                if form.is_some() && refusal.error.code != Code::VersionConflict {
                    return app.form_refused(form, &refusal.error);
                }
                app.close_form(form);
                app.sign_in_after(&refusal.error);
                app.offer_again(refusal.editing, refusal.lines);
            },
        );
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
