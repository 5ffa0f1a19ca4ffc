//! JSON and JSON Lines: the files of several trackers, or any list of tasks.

mod asana;
mod beads;
pub(super) mod beads_folder;
mod github;
mod jira;
pub(super) mod task_master;
mod trello;

use std::borrow::Cow;

use dayshift_api::{Error, Result};
use serde_json::{Map, Value};

use self::beads::Beads;
use self::github::GitHub;
use super::draft::{Draft, Drafts, check_count, into_elements, text};
use super::field::Field;
use super::refusal;
use crate::Format;

type Object = Map<String, Value>;

/// The keys under which programs and APIs put their list.
const WRAPPERS: [&str; 9] =
    ["issues", "data", "items", "todos", "tickets", "results", "repository", "search", "nodes"];

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}

pub(super) fn is_like(text: &str) -> bool {
    let lines = text.lines().filter(|line| !is_comment(line));
    let mut signs = lines.flat_map(str::chars).filter(|sign| !sign.is_whitespace()).peekable();
    let mut is_list = false;
    while signs.next_if_eq(&'[').is_some() {
        is_list = true;
    }
    match signs.next() {
        Some('{') => true,
        Some(']') | None => is_list,
        Some(_) => false,
    }
}

pub(super) fn read(text: &str, drafts: &mut Drafts) -> Result<Format> {
    let mut reader =
        Reader { format: Format::Json, beads: Beads::default(), github: GitHub::default(), drafts };
    // Each value waits for the next, since a lone one may be a file of Task Master's.
    let mut waiting = None;
    let mut count = 0;
    parse(text, |location, value| {
        count += 1;
        waiting.replace((location, value)).map_or(Ok(()), |(at, value)| reader.add(at, value))
    })?;
    match waiting {
        Some((_, Value::Object(root))) if count == 1 && task_master::is_like(&root) => {
            return task_master::read(root, reader.drafts);
        }
        Some((location, value)) => reader.add(location, value)?,
        None => return Ok(Format::Json),
    }
    reader.finish()
}

/// Hands each value of a file to the reader of its tracker.
struct Reader<'a> {
    /// As far as the values so far have shown it. Stores keep its name with each key.
    format: Format,
    beads: Beads,
    github: GitHub,
    drafts: &'a mut Drafts,
}

impl Reader<'_> {
    fn add(&mut self, location: String, value: Value) -> Result<()> {
        if value.is_array() {
            // A page of a longer list.
            for (value, number) in into_elements(value).into_iter().zip(1..) {
                self.add(format!("{location}.{number}"), value)?;
            }
            return Ok(());
        }
        let object = object(value, &location)?;
        if object.contains_key("dayshift_export") {
            return Err(refusal(
                "This export of Dayshift's was changed, and no longer starts as one",
            )
            .with_hint("Use the file as `dayshift export` wrote it, with nothing around it"));
        }
        if trello::is_like(&object) {
            self.format = Format::Trello;
            trello::read(object, self.drafts)
        } else if jira::is_like(&object) {
            self.format = Format::Jira;
            jira::issue(&Value::Object(object), self.drafts)
        } else if let Some(key) = wrapper(&object) {
            self.unwrap(object, key)
        } else {
            self.record(Draft::at(location), object)
        }
    }

    /// Reads what an object holds under `key`.
    fn unwrap(&mut self, mut object: Object, key: &str) -> Result<()> {
        let inside = take(&mut object, key);
        if has_more_pages(&object, &inside) {
            let reason = "The file is one page of a longer list: import the other pages too";
            self.drafts.report.assume(reason, key);
        }
        for name in object.keys() {
            self.drafts.report.unused(name);
        }
        let values = if inside.is_array() { into_elements(inside) } else { vec![inside] };
        for (value, number) in values.into_iter().zip(1..) {
            if asana::is_like(&value) {
                self.format = Format::Asana;
                asana::task(value, None, self.drafts)?;
            } else {
                self.add(format!("item {number} of {key}"), value)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, mut draft: Draft, mut object: Object) -> Result<()> {
        let has = |key: &str| object.contains_key(key);
        if has("issue_type") {
            self.format = Format::Beads;
        } else if self.format == Format::Json && (has("number") || has("stateReason")) {
            self.format = Format::GitHub;
        }
        let left_out = beads::no_issue(&object).or_else(|| github::no_issue(&object));
        if let Some(reason) = left_out {
            self.drafts.report.leave_out(reason, &draft.location);
            return Ok(());
        }
        self.beads.take_links(&mut object, &mut draft, self.drafts.list.len());
        match self.format {
            Format::Beads => self.beads.issue(&mut object, &mut draft, self.drafts),
            Format::Json if beads::has_own_flags(&object) => {
                self.beads.issue(&mut object, &mut draft, self.drafts);
            }
            Format::GitHub => self.github.issue(&mut object, &mut draft, self.drafts),
            _ => {}
        }
        // A milestone is known by its title, although it has a number.
        if let Some(milestone) = object.get_mut("milestone").filter(|one| one.is_object()) {
            *milestone = milestone["title"].take();
        }
        let subtasks = into_elements(take(&mut object, "subtasks"));
        self.drafts.fill(&mut draft, object);
        self.push_with_subtasks(draft, subtasks)
    }

    /// Subtasks become items if their task has an id to number them by, and else its steps.
    fn push_with_subtasks(&mut self, mut draft: Draft, subtasks: Vec<Value>) -> Result<()> {
        let is_reference = |value: &Value| match value {
            Value::String(text) => !text.contains(' ') && text.contains(char::is_numeric),
            value => value.is_number(),
        };
        match draft.word(Field::Id) {
            Some(id) if subtasks.iter().all(Value::is_object) => {
                self.drafts.push(draft)?;
                return task_master::read_subtasks(&id, subtasks, self.drafts);
            }
            Some(_) if subtasks.iter().all(is_reference) => {
                draft.subtasks.extend(subtasks.iter().map(text));
            }
            _ => draft.add(Field::Checklist, subtasks),
        }
        self.drafts.push(draft)
    }

    fn finish(self) -> Result<Format> {
        self.beads.add_links(self.drafts)?;
        self.github.finish(self.drafts);
        let list = &self.drafts.list;
        let is_guess = matches!(self.format, Format::Json | Format::GitHub) && !list.is_empty();
        if is_guess && !list.iter().any(Draft::is_like_a_task) {
            return Err(no_tasks());
        }
        Ok(self.format)
    }
}

fn no_tasks() -> Error {
    refusal("The file is JSON, but holds no list of tasks").with_hint(
        "Give a tracker's export or a list of objects with titles, or add --column title=NAME",
    )
}

/// The key of the list that `object` is only a wrapping of.
fn wrapper(object: &Object) -> Option<&'static str> {
    let is_task = ["id", "number", "status", "state"].iter().any(|key| object.contains_key(*key));
    let holds_objects = |value: &Value| match value {
        Value::Array(list) => list.iter().all(Value::is_object),
        Value::Object(inner) => wrapper(inner).is_some() || asana::is_like(value),
        _ => false,
    };
    let is_titled = object.contains_key("title");
    let key = WRAPPERS.into_iter().find(|key| object.get(*key).is_some_and(holds_objects))?;
    let is_empty = object[key].as_array().is_some_and(Vec::is_empty);
    (!is_titled || !(is_task || is_empty)).then_some(key)
}

/// Whether what is around `list` says that an API has more of it.
fn has_more_pages(around: &Object, list: &Value) -> bool {
    let get = |key: &str| around.get(key).unwrap_or(&Value::Null);
    let end = get("startAt").as_u64().unwrap_or(0);
    let end = end.saturating_add(list.as_array().map_or(0, Vec::len) as u64);
    let totals = ["total", "total_count", "totalCount"].map(|key| get(key).as_u64());
    totals.into_iter().flatten().any(|total| total > end)
        || get("isLast") == false
        || get("next_page").is_object()
        || get("pageInfo")["hasNextPage"] == true
}

/// Takes a value out of an object, whose other keys keep their order.
fn take(object: &mut Object, key: &str) -> Value {
    object.shift_remove(key).unwrap_or_default()
}

/// The entries of a list, or none if `value` is something else.
fn entries(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Hands over the values of a file with their places. Those of a list are taken out of it.
fn parse(text: &str, mut visit: impl FnMut(String, Value) -> Result<()>) -> Result<()> {
    let mut text = Cow::Borrowed(text);
    if text.lines().any(is_comment) {
        let lines = text.lines().map(|line| if is_comment(line) { "" } else { line });
        text = lines.collect::<Vec<_>>().join("\n").into();
    }
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let mut count = 0;
    let mut line = 1;
    let mut offset = 0;
    while let Some(value) = stream.next() {
        let span = &text[offset..stream.byte_offset()];
        let gap = span.len() - span.trim_start().len();
        match value.map_err(|error| malformed(&text, &error))? {
            Value::Array(list) => {
                check_count(count + list.len())?;
                for value in list {
                    count += 1;
                    visit(format!("item {count}"), value)?;
                }
            }
            value => {
                count += 1;
                check_count(count)?;
                visit(format!("line {}", line + span[..gap].matches('\n').count()), value)?;
            }
        }
        line += span.matches('\n').count();
        offset = stream.byte_offset();
    }
    Ok(())
}

fn malformed(text: &str, error: &serde_json::Error) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let hint = if error.is_eof() {
        "The file is cut short. Export it again"
    } else if line.starts_with("<<<<<<<") {
        "Resolve the merge conflict first"
    } else {
        "Mend that line"
    };
    refusal(format!("The file is not valid JSON: {error}")).with_hint(hint)
}

fn object(value: Value, location: &str) -> Result<Object> {
    match value {
        Value::Object(object) => Ok(object),
        _ => Err(refusal(format!("A task should be a JSON object, but {location} is not"))),
    }
}
