//! From a plan's tasks to drafts.

use dayshift_api::Result;

use super::inline::{self, plain};
use super::keys::Keys;
use super::outline::{self, Kind};
use super::requirements::is_requirement_id;
use super::sections;
use super::task::Task;
use super::tasks::{Plan, Style};
use super::tick::State;
use crate::read::draft::{Draft, Drafts};
use crate::read::field::Field;
use crate::read::words;

/// How many of the headings above a task become labels.
const MAX_HEADINGS: usize = 3;

pub(super) fn push_all(plan: &Plan<'_>, drafts: &mut Drafts) -> Result<()> {
    let mut made = Keys::new(plan.document.scope());
    let mut keys: Vec<String> = Vec::with_capacity(plan.tasks.len());
    for task in &plan.tasks {
        let heading = &plan.sections[task.section].heading;
        let context = task.parent.map_or(heading, |parent| &keys[parent]);
        keys.push(made.next(task.id.as_deref(), &task.title, context));
    }
    let spec = plan.document.spec();
    for (task, key) in plan.tasks.iter().zip(&keys) {
        let mut draft = Draft::at(plan.document.place(task.line));
        draft.add(Field::Id, key.as_str());
        draft.add(Field::Title, task.title.as_str());
        draft.add(Field::Body, body(plan, task));
        draft.add(Field::Parent, task.parent.map(|parent| keys[parent].as_str()));
        let awaited = task.depends_on.iter().map(|other| keys[*other].as_str());
        draft.add(Field::DependsOn, Vec::from_iter(awaited));
        draft.add(Field::Paths, Vec::from_iter(inline::paths(&task.words())));
        draft.add(Field::Requirements, requirements(plan, task));
        draft.add(Field::Labels, Vec::from_iter(spec.iter().map(|spec| format!("spec:{spec}"))));
        draft.steps.extend(task.steps.iter().filter(|step| !step.text.is_empty()).cloned());
        for (meaning, value) in &task.fields {
            let other = plan.find(value.trim_start_matches('#'));
            let is_link = matches!(meaning.field, Field::Parent | Field::Related);
            draft.add(*meaning, other.filter(|_| is_link).map_or(value, |at| &keys[at]).as_str());
        }
        add_state(task, &mut draft);
        add_headings(plan, task, &mut draft);
        drafts.push(draft)?;
    }
    Ok(())
}

fn body(plan: &Plan<'_>, task: &Task<'_>) -> String {
    let mut parts = Vec::from_iter(task.original.clone());
    parts.push(outline::source(task.details.iter().copied()));
    // An agent needs the spec's other files, and the tasks that this one's words name.
    if plan.style != Style::Checklist && !plan.document.name.is_empty() {
        parts.push(format!("From `{}`.", plan.document.name));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn add_state(task: &Task<'_>, draft: &mut Draft) {
    match task.state {
        Some(State::Done) => draft.add(Field::Status, "done"),
        Some(State::Cancelled) => draft.add(Field::Status, "cancelled"),
        Some(State::Started) => draft.add(Field::Status, "in progress"),
        Some(State::Deferred) => draft.add(Field::Parked, "The plan puts it off"),
        _ => {}
    }
    if task.is_optional {
        draft.add(Field::Labels, "optional");
        draft.add(Field::Priority, "low");
    }
    let (mark, is_apart, _) = inline::first_word(&task.title);
    if let Some(priority) = words::priority_label(mark).filter(|_| is_apart) {
        draft.add(Field::Priority, priority.to_string());
    }
    let dates = ["📅", "due:", "Due:"].iter().filter_map(|mark| task.title.split_once(mark));
    let mut dates = dates.filter_map(|(_, rest)| inline::words(rest).next());
    draft.add(Field::Due, dates.find(|date| date.parse::<jiff::civil::Date>().is_ok()));
}

fn add_headings(plan: &Plan<'_>, task: &Task<'_>, draft: &mut Draft) {
    let chain = || sections::chain(&plan.sections, task.section).map(|(_, section)| section);
    let mut labels = Vec::from_iter(chain().filter_map(|it| it.label()).take(MAX_HEADINGS));
    labels.reverse();
    labels.extend(task.stories.iter().cloned());
    draft.add(Field::Labels, Vec::from_iter(labels.iter().map(|label| label.to_lowercase())));
    if !task.fields.iter().any(|(meaning, _)| meaning.field == Field::Priority) {
        let priority = task.remarked_priority().or_else(|| chain().find_map(|it| it.priority));
        draft.add(Field::Priority, priority.map(|it| it.to_string()));
    }
}

/// The requirements that a task names: by story, by id, or as Kiro does, by a criterion's number.
fn requirements(plan: &Plan<'_>, task: &Task<'_>) -> Vec<String> {
    let mut ids = task.stories.clone();
    let words = task.words();
    let named = inline::words(&words).filter(|word| is_requirement_id(word));
    ids.extend(named.filter(|word| word.contains('-')).map(str::to_owned));
    for line in task.details.iter().filter(|line| line.kind != Kind::Code) {
        let text = plain(line.text);
        let Some((name, list)) = inline::labelled(&text) else { continue };
        if !["Requirements", "Requirement", "Validates", "Requisitos", "要件", "需求"]
            .contains(&name)
        {
            continue;
        }
        // Words may follow, as in "1.1, 2.3 (all 5 endpoints)".
        for word in list.split(',').flat_map(|entry| inline::words(entry).take(2)) {
            let number = word.split(['.', '-']).next().unwrap_or_default();
            if is_requirement_id(word) {
                ids.push(word.to_owned());
            } else if plan.style == Style::Kiro && inline::is_number(number) {
                ids.push(format!("REQ-{number}"));
            }
        }
    }
    ids.sort();
    ids.dedup();
    ids.iter().map(|id| plan.document.requirement_id(id)).collect()
}
