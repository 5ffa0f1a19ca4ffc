//! Adding to a TODO's checklist, and the keys of the step that is chosen in its detail.

use dayshift_api::work::{StepAction, TodoStep};
use dayshift_views::TodoCommand;
use dayshift_views::todo::StepName;

use super::App;
use super::form::{Form, FormField, ONE_ON_EACH_LINE};
use super::keys::{Binding, key};
use super::navigation::Target;

impl App {
    /// None is also a key of the TODO, which would take a press that came after the step had gone.
    pub(super) fn step_keys(&self) -> Vec<Binding> {
        if !self.may::<TodoStep>() {
            return Vec::new();
        }
        let keys = [
            key("E", "reword", "reword the step", App::open_rewording),
            key("X", "remove", "remove the step", |app| app.change_step(StepAction::Remove)),
            key("K", "up", "move the step up", |app| app.change_step(StepAction::Up)),
            key("J", "down", "move the step down", |app| app.change_step(StepAction::Down)),
        ];
        let is_on_step = self.chosen_step().is_some();
        keys.map(|binding| binding.when(is_on_step)).into()
    }

    /// The TODO's id, and the step.
    fn chosen_step(&self) -> Option<(String, StepName)> {
        match self.target().filter(|_| self.position.reading)? {
            Target::Step(step) => Some((self.todo_detail()?.row.id.clone(), step)),
            Target::Link(_) => None,
        }
    }

    pub(super) fn toggle_step(&mut self, name: &StepName) {
        let Some(detail) = self.todo_detail() else { return };
        let is_it = |it: &TodoCommand| matches!(it, TodoCommand::Step { step, .. } if step == name);
        if let Some(command) = TodoCommand::for_steps(detail).into_iter().find(is_it) {
            self.command(command.into());
        }
    }

    fn change_step(&mut self, action: StepAction) {
        if let Some((id, step)) = self.chosen_step() {
            self.command(TodoCommand::Step { id, action, step, text: String::new() }.into());
        }
    }

    pub(super) fn open_new_steps(&mut self) {
        let Some(id) = self.todo_row().map(|row| row.id.clone()) else { return };
        let fields = vec![FormField::lines("step", "Steps", ONE_ON_EACH_LINE)];
        let title = format!("Add steps to {id}");
        self.open_form(Form::for_command(title, "add", fields, move |values| TodoCommand::Step {
            id: id.clone(),
            action: StepAction::Add,
            step: StepName::new(values.text("step")),
            text: String::new(),
        }));
    }

    fn open_rewording(&mut self) {
        let Some((id, step)) = self.chosen_step() else { return };
        let fields = vec![FormField::line("text", "Step", "").holding(&step.text)];
        let title = format!("Reword a step of {id}");
        self.open_form(Form::for_command(title, "save", fields, move |values| TodoCommand::Step {
            id: id.clone(),
            action: StepAction::Edit,
            step: step.clone(),
            text: values.text("text"),
        }));
    }
}
