//! Several TODOs, typed or pasted as an outline.

use dayshift_api::work::{NewTodo, PlannedTodo, Priority, TodoPlan};
use dayshift_api::{Client, Error, Result, TodoId};

use super::items;
use crate::label::counted;
use crate::scope::non_blank;

const FIELD: &str = "outline";
const TAB_WIDTH: usize = 4;
/// Markdown has six levels of heading, and any other line lies below them all.
const BELOW_HEADINGS: usize = 7;

/// A plan of several TODOs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// A title on each line. One that is indented, or follows a heading, is a subtask.
    pub text: String,
    /// Whether each waits for the one before it that has the same parent.
    pub in_order: bool,
    /// The id that those at the top are subtasks of, or nothing.
    pub parent: String,
    /// The priority of all.
    pub priority: Option<Priority>,
    /// The labels of all, set apart by commas.
    pub labels: String,
}

/// A line that later ones may lie under.
struct Level {
    depth: usize,
    key: String,
}

impl Outline {
    /// How to write one.
    pub const GUIDE: &str = "One TODO on each line. Indent a line to make it a subtask of the one \
        above. Markdown lists and headings work too.";

    /// Adds the TODOs, and gives their ids in order, with any warnings.
    pub(crate) fn create(
        &self,
        client: &dyn Client,
        workspace: &str,
    ) -> Result<(Vec<TodoId>, Vec<String>)> {
        let (todos, ticked) = self.todos();
        if todos.is_empty() {
            return Err(Error::invalid(FIELD, "Write a line for each TODO that is still to do"));
        }
        let input =
            TodoPlan { todos, idempotency_key: None, workspace: Some(workspace.to_owned()) };
        let planned = client.run(&input).map_err(|error| with_line(error, &input.todos))?;
        let mut ids = Vec::from_iter(planned.ids.into_values());
        ids.sort();
        let mut warnings = planned.warnings;
        if ticked > 0 {
            warnings.push(format!("Left out, as done already: {}", counted(ticked, "ticked line")));
        }
        Ok((ids, warnings))
    }

    /// The TODOs, and how many lines are left out for being ticked.
    fn todos(&self) -> (Vec<PlannedTodo>, u64) {
        let mut todos = Vec::new();
        let mut ticked = 0;
        let mut levels: Vec<Level> = Vec::new();
        for (line, number) in self.text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let (depth, title) = read_line(line);
            if !title.contains(|sign| !"-*_=+# ".contains(sign)) {
                continue;
            }
            // The last level to end is that of the one before it under the same parent.
            let mut previous = None;
            while let Some(level) = levels.pop_if(|level| level.depth >= depth) {
                previous = Some(level);
            }
            if title.starts_with("[x]") || title.starts_with("[X]") {
                ticked += 1;
                // The next line still follows that one, but nothing under this line joins it.
                levels.extend(previous.map(|level| Level { depth: usize::MAX, ..level }));
                continue;
            }
            let key = format!("line {number}");
            let parent = levels.last().map(|level| level.key.clone());
            let todo = NewTodo {
                title: title.trim_start_matches("[ ]").trim().to_owned(),
                priority: self.priority,
                labels: items::split(&self.labels),
                parent: parent.or_else(|| non_blank(&self.parent)),
                depends_on: Vec::from_iter(previous.filter(|_| self.in_order).map(|it| it.key)),
                ..NewTodo::default()
            };
            todos.push(PlannedTodo { key: Some(key.clone()), todo });
            levels.push(Level { depth, key });
        }
        (todos, ticked)
    }
}

/// How deep a line lies, and its text without its bullet, number or heading marks.
fn read_line(line: &str) -> (usize, &str) {
    let text = line.trim();
    let indent = line.chars().take_while(|sign| sign.is_whitespace());
    let indent: usize = indent.map(|sign| if sign == '\t' { TAB_WIDTH } else { 1 }).sum();
    let depth = BELOW_HEADINGS + indent;
    let Some((mark, rest)) = text.split_once(char::is_whitespace) else { return (depth, text) };
    let is_number = mark.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u8>().is_ok());
    if mark.len() < BELOW_HEADINGS && mark.chars().all(|sign| sign == '#') {
        (mark.len(), rest.trim_start())
    } else if is_number || matches!(mark, "-" | "*" | "+" | "•") {
        (depth, rest.trim_start())
    } else {
        (depth, text)
    }
}

/// Names the line, where a refusal names a place in the list such as `todos[2].title`.
fn with_line(error: Error, todos: &[PlannedTodo]) -> Error {
    let path = error.field.as_deref().and_then(|field| field.strip_prefix("todos["));
    let place = path.and_then(|path| path.split_once(']')?.0.parse::<usize>().ok());
    match place.and_then(|place| todos.get(place)?.key.as_ref()) {
        Some(line) => Error { message: format!("In {line}: {}", error.message), ..error },
        None => error,
    }
    .with_field(FIELD)
}
