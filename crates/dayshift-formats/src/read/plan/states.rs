//! How far each task has come, by its tick, its details and its heading.

use super::inline::{self, plain};
use super::outline::Kind;
use super::sections::{self, Topic};
use super::task::Task;
use super::tasks::{Plan, Style};
use super::tick::{self, State};
use crate::read::draft::Drafts;
use crate::read::field::{Field, Names};
use crate::read::words;

/// Reads each task's labelled details, and gives it a state that leaves no doubt.
pub(super) fn settle(plan: &mut Plan<'_>, drafts: &mut Drafts) {
    // Subtasks come after their parent, whose state may follow from theirs.
    for index in (0..plan.tasks.len()).rev() {
        let children = &plan.tasks[index].children;
        let are_finished = children.iter().all(|child| plan.tasks[*child].is_finished());
        let by_children = (!children.is_empty() && are_finished).then_some(State::Done);
        let task = &mut plan.tasks[index];
        read_details(task, &drafts.names);
        let mut chain = sections::chain(&plan.sections, task.section);
        let by_heading = chain.find_map(|(_, section)| match section.topic? {
            Topic::Work(state) => Some(state),
            _ => None,
        });
        let own = take_status(task);
        let has_other_status = task.fields.iter().any(|(it, _)| is_status(it.field));
        let mut assume = |reason| drafts.report.assume(reason, &plan.document.place(task.line));
        task.state = match (own, by_heading) {
            (Some(State::Dash), _) if plan.style == Style::Kiro => Some(State::Started),
            (Some(State::Dash), _) => {
                assume("A box with a dash was taken for cancelled");
                Some(State::Cancelled)
            }
            (Some(State::Unknown), _) => {
                assume("A box with an unusual sign was taken for open");
                Some(State::Open)
            }
            // An empty box under "Done" is what was left over.
            (Some(State::Open), Some(state)) if state != State::Done => Some(state),
            (None, _) if !has_other_status => by_children.or(by_heading),
            _ => own,
        };
    }
}

fn is_status(field: Field) -> bool {
    matches!(field, Field::Status | Field::Done)
}

/// Takes the fields out of details such as `Priority: high`, which stay in the body too.
fn read_details(task: &mut Task<'_>, names: &Names) {
    for line in task.details.iter().filter(|line| matches!(line.kind, Kind::Item | Kind::Text)) {
        let text = plain(line.text);
        let Some((name, value)) = inline::labelled(&text) else { continue };
        let Some(meaning) = names.meaning(name) else { continue };
        // A detail may as well describe what is to be built: "status: enum", "owner: a user's id".
        let is_meant = match meaning.field {
            Field::Status => task.state.is_none(),
            Field::Priority => words::priority(value).is_some(),
            Field::Due => value.parse::<jiff::civil::Date>().is_ok(),
            Field::Assignee => meaning.name.starts_with("assign") || value.starts_with('@'),
            Field::DependsOn | Field::Labels => name.starts_with(char::is_uppercase),
            _ => false,
        };
        if is_meant {
            task.fields.push((meaning, value.to_owned()));
        }
    }
}

/// The state in its tick, or else in a status field that is understood here.
fn take_status(task: &mut Task<'_>) -> Option<State> {
    let mut state = task.state;
    task.fields.retain(|(meaning, value)| {
        if !is_status(meaning.field) {
            return true;
        }
        state = state.or_else(|| tick::status(value));
        state.is_none()
    });
    state
}
