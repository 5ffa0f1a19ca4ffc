//! Changing one step of a checklist, which is named by its text.

use dayshift_api::work::{Clearable, Step, StepAction, Todo, TodoStep, TodoUpdate};
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::record::Record;
use super::{fields, store, update, view};
use crate::call::{Call, Run};

/// As `todo_update` has them, so that it can take back any checklist that is made here.
const MAX_STEPS: usize = 200;
const MAX_CHARS: usize = 1000;

impl Run for TodoStep {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let record = store::load(work, &self.id, "id")?;
            let steps = changed(&record, &self)?;
            if steps == record.checklist {
                call.warnings.add("The steps were already so: nothing changed");
                return view::after_change(work, call, record);
            }
            let input = TodoUpdate {
                id: self.id.clone(),
                checklist: steps.iter().map(fields::with_box).collect(),
                clear: Vec::from_iter(steps.is_empty().then_some(Clearable::Checklist)),
                ..TodoUpdate::default()
            };
            update::update(work, call, &input)?;
            view::after_change(work, call, store::get(work, record.id())?)
        })
    }
}

fn changed(record: &Record, input: &TodoStep) -> Result<Vec<Step>> {
    let mut steps = record.checklist.clone();
    let place = position(record, input);
    match input.action {
        StepAction::Add => steps.extend(new_steps(&input.step, steps.len())?),
        StepAction::Check => steps[place?].done = true,
        StepAction::Uncheck => steps[place?].done = false,
        StepAction::Edit => {
            steps[place?].text = fields::text_in(input.text.as_deref())
                .ok_or_else(|| Error::invalid("text", "The step is blank"))?;
        }
        StepAction::Up => {
            let place = place?;
            steps.swap(place, place.saturating_sub(1));
        }
        StepAction::Down => {
            let place = place?;
            steps.swap(place, (place + 1).min(record.checklist.len() - 1));
        }
        StepAction::Remove => {
            steps.remove(place?);
        }
    }
    Ok(steps)
}

/// Browsers and shells alter white space, so texts are compared word by word.
fn position(record: &Record, input: &TodoStep) -> Result<usize> {
    let steps = record.checklist.iter().enumerate();
    let mut alike = steps.filter(|(_, step)| step.has_text(&input.step));
    let (place, _) = alike.nth(input.occurrence.unwrap_or(1) as usize - 1).ok_or_else(|| {
        let message = format!("{} has no step {}", record.id(), quoted(&input.step));
        Error::new(Code::NotFound, message)
            .with_field("step")
            .with_hint("It may have been reworded or removed meanwhile")
    })?;
    Ok(place)
}

fn new_steps(text: &str, existing: usize) -> Result<Vec<Step>> {
    let steps = fields::checklist(&Vec::from_iter(text.lines().map(str::to_owned)), &[]);
    if steps.is_empty() {
        return Err(Error::invalid("step", "The step is blank"));
    }
    let is_long = |step: &Step| step.text.chars().count() > MAX_CHARS;
    if existing + steps.len() > MAX_STEPS || steps.iter().any(is_long) {
        let message = format!("A TODO has at most {MAX_STEPS} steps, of {MAX_CHARS} characters");
        return Err(Error::new(Code::LimitExceeded, message).with_field("step"));
    }
    Ok(steps)
}
