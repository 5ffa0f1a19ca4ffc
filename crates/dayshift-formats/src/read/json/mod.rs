//! JSON and JSON Lines: the files of several trackers, or any list of tasks.

mod asana;
mod beads;
pub(super) mod beads_folder;
mod github;
mod jira;
mod stream;
pub(super) mod task_master;
mod trello;

use dayshift_api::{Error, Result};
use serde_json::{Map, Value};

use self::beads::Beads;
use self::github::GitHub;
use self::stream::{Detail, List, Part, Stream};
use super::budget::record_too_large;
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

pub(super) fn read(text: String, drafts: &mut Drafts) -> Result<Format> {
    let mut reader = Reader {
        format: Format::Json,
        count: 0,
        stream: Stream::new(without_comments(text), &drafts.budget)?,
        beads: Beads::new(&drafts.budget),
        github: GitHub::default(),
        drafts,
    };
    let mut position = 0;
    while let (Some(sign), start) = reader.stream.sign(position) {
        let line = reader.stream.advance_to(start);
        if sign == b'[' {
            let mut list = List::at(start, 0);
            while let Some(part) = reader.stream.next(&mut list)? {
                let end = list.position().unwrap_or(start);
                reader.add_outermost(format!("item {}", reader.count + 1), part, end)?;
            }
            position = list.position().unwrap_or(start);
        } else {
            let (part, end) = reader.stream.part(start, 0)?;
            reader.add_outermost(format!("line {line}"), part, end)?;
            position = end;
        }
    }
    reader.finish()
}

/// Empties each line that is a comment.
fn without_comments(text: String) -> String {
    if !text.lines().any(is_comment) {
        return text;
    }
    let mut bytes = text.into_bytes();
    for line in bytes.split_mut(|byte| *byte == b'\n') {
        if str::from_utf8(line).is_ok_and(is_comment) {
            line.fill(b' ');
        }
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// Hands each value of a file to the reader of its tracker.
struct Reader<'a> {
    /// As far as the values so far have shown it. Stores keep its name with each key.
    format: Format,
    /// How many values the file has had, or entries if it is a list.
    count: usize,
    stream: Stream,
    beads: Beads,
    github: GitHub,
    drafts: &'a mut Drafts,
}

impl Reader<'_> {
    /// Adds a value that ends at `end`. A lone one may be a file of Task Master's.
    fn add_outermost(&mut self, location: String, part: Part, end: usize) -> Result<()> {
        self.count += 1;
        check_count(self.count)?;
        let is_alone = self.count == 1 && self.stream.is_end(end);
        match part.value {
            Value::Object(root) if is_alone && task_master::is_like(&root) => {
                self.format = task_master::read(root, part.detail, &mut self.stream, self.drafts)?;
                Ok(())
            }
            _ => self.add(location, part),
        }
    }

    fn add(&mut self, location: String, Part { value, detail }: Part) -> Result<()> {
        if value.is_array() {
            // A page of a longer list.
            let mut page = List::new(value, detail);
            let mut number = 0;
            while let Some(part) = self.stream.next(&mut page)? {
                number += 1;
                self.add(format!("{location}.{number}"), part)?;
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
            trello::read(object, detail, &self.stream, self.drafts)
        } else if jira::is_like(&object) {
            self.format = Format::Jira;
            jira::issue(&whole(Part { value: object.into(), detail }, &location)?, self.drafts)
        } else if let Some(key) = wrapper(&object) {
            self.unwrap(object, detail, key)
        } else if detail == Detail::Whole {
            self.record(Draft::at(location), object)
        } else {
            Err(record_too_large(&location))
        }
    }

    /// Reads what an object holds under `key`.
    fn unwrap(&mut self, mut object: Object, detail: Detail, key: &str) -> Result<()> {
        let inside = take(&mut object, key);
        for name in object.keys() {
            self.drafts.report.unused(name);
        }
        let mut count = 0;
        if inside.is_array() {
            let mut list = List::new(inside, detail);
            while let Some(part) = self.stream.next(&mut list)? {
                count += 1;
                self.add_unwrapped(format!("item {count} of {key}"), part)?;
            }
        } else {
            self.add_unwrapped(format!("item 1 of {key}"), Part { value: inside, detail })?;
        }
        if has_more_pages(&object, count) {
            let reason = "The file is one page of a longer list: import the other pages too";
            self.drafts.report.assume(reason, key);
        }
        Ok(())
    }

    fn add_unwrapped(&mut self, location: String, part: Part) -> Result<()> {
        if !asana::is_like(&part.value) {
            return self.add(location, part);
        }
        self.format = Format::Asana;
        asana::task(whole(part, &location)?, None, self.drafts)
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
        self.beads.take_links(&mut object, &mut draft, self.drafts.list.len())?;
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
        match draft.word(Field::Id).map(String::from) {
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
        drop(self.stream);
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

/// Whether what is around a list of `count` entries says that an API has more of it.
fn has_more_pages(around: &Object, count: u64) -> bool {
    let get = |key: &str| around.get(key).unwrap_or(&Value::Null);
    let end = get("startAt").as_u64().unwrap_or(0);
    let end = end.saturating_add(count);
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

/// The value of a part that is one item, and so cannot be read from an outline.
fn whole(part: Part, location: &str) -> Result<Value> {
    if part.detail == Detail::Whole { Ok(part.value) } else { Err(record_too_large(location)) }
}

fn object(value: Value, location: &str) -> Result<Object> {
    match value {
        Value::Object(object) => Ok(object),
        _ => Err(refusal(format!("A task should be a JSON object, but {location} is not"))),
    }
}
