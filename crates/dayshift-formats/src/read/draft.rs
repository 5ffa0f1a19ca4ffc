//! An item as its file gives it: named values that are yet to be understood.

use std::borrow::Cow;

use dayshift_api::work::Step;
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;
use serde_json::{Map, Value};

use super::budget::{Budget, ITEM, list_weight, weight};
use super::field::{Field, Meaning, Names};
use super::memo::Memo;
use super::text::{clean, cleaned, cut, on_one_line, one_line};
use super::values::{Shape, Values, latest_batch, pool};
use super::words::{self, Stage};
use super::{MAX_ITEMS, Options};
use crate::{Report, Requirement};

const MAX_INHERITED: usize = 500;

/// The drafts of one import.
#[derive(Debug)]
pub(super) struct Drafts {
    pub(super) list: Vec<Draft>,
    pub(super) requirements: Vec<Requirement>,
    pub(super) names: Names,
    pub(super) report: Report,
    /// The tag that Task Master is working in, if its folder says.
    pub(super) current_tag: Option<String>,
    pub(super) budget: Budget,
    meanings: Memo<Option<Meaning>>,
}

impl Drafts {
    pub(super) fn new(options: &Options) -> Result<Self> {
        let names = Names::new(&options.columns)?;
        Ok(Self {
            list: Vec::new(),
            requirements: Vec::new(),
            names,
            report: Report::default(),
            current_tag: None,
            budget: Budget::default(),
            meanings: Memo::default(),
        })
    }

    pub(super) fn push(&mut self, mut draft: Draft) -> Result<()> {
        check_count(self.list.len() + 1)?;
        draft.steps.shrink_to_fit();
        draft.comments.shrink_to_fit();
        self.budget.spend(ITEM + draft.weight())?;
        self.list.push(draft);
        pool(latest_batch(&mut self.list).iter_mut().map(|draft| &mut draft.values));
        Ok(())
    }

    /// Adds each of an object's values to `draft`, by its name.
    pub(super) fn fill(&mut self, draft: &mut Draft, object: Map<String, Value>) {
        for (name, value) in object.into_iter().filter(|(_, value)| !is_blank(value)) {
            match self.meanings.get_or(&name, |name| self.names.meaning(name)) {
                Some(meaning) => draft.add(meaning, value),
                None => self.report.unused(&name),
            }
        }
    }
}

pub(super) fn check_count(count: usize) -> Result<()> {
    if count > MAX_ITEMS {
        let message = format!("An import holds at most {MAX_ITEMS} items");
        return Err(Error::new(Code::LimitExceeded, message)
            .with_hint("Split it, and import the parts in turn"));
    }
    Ok(())
}

/// Refuses a long name that a file gives once, and that each item under it would get a copy of.
pub(super) fn check_inherited(name: &str) -> Result<()> {
    if !cut(name, MAX_INHERITED).1.is_empty() {
        let message = format!("{} is longer than {MAX_INHERITED} characters", quoted(name));
        return Err(Error::new(Code::LimitExceeded, message)
            .with_hint("Shorten it: it is a part of every item under it"));
    }
    Ok(())
}

#[derive(Debug, Default)]
pub(super) struct Draft {
    /// Where it stands, such as `line 12`.
    pub(super) location: String,
    pub(super) values: Values,
    pub(super) steps: Vec<Step>,
    pub(super) comments: Vec<DraftComment>,
    /// What its tracker takes its status to mean, whatever the word is.
    pub(super) stage: Option<Stage>,
    /// Why its tracker would not hand it out.
    pub(super) withheld: Option<&'static str>,
    /// The dependencies that keep it waiting even if they are not in the file.
    pub(super) required: Vec<String>,
    /// The items that it names as its subtasks.
    pub(super) subtasks: Vec<String>,
}

/// A comment whose date is still text.
#[derive(Debug, Default)]
pub(super) struct DraftComment {
    pub(super) at: String,
    pub(super) author: String,
    pub(super) text: String,
}

impl DraftComment {
    pub(super) fn weight(&self) -> usize {
        size_of::<Self>() + weight(&self.at) + weight(&self.author) + weight(&self.text)
    }
}

pub(super) fn steps_weight(steps: &[Step]) -> usize {
    steps.iter().map(|step| size_of::<Step>() + weight(&step.text)).sum()
}

impl Draft {
    pub(super) fn at(location: impl Into<String>) -> Self {
        Self {
            location: location.into(),
            values: Values::with_capacity(16, 256),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, meaning: impl Into<Meaning>, value: impl Into<Value>) {
        let meaning = meaning.into();
        let value = value.into();
        match (meaning.field, value) {
            (Field::Checklist, value) => {
                self.steps.extend(into_elements(value).iter().flat_map(steps));
            }
            (Field::Comments, value) => {
                self.comments.extend(into_elements(value).iter().filter_map(remark));
            }
            (_, Value::String(cell)) => self.values.push(meaning, Shape::Cell, &cleaned(&cell)),
            (_, value) => self.values.push_list(meaning, into_elements(value).iter().map(text)),
        }
    }

    /// Adds a list of texts that are clean.
    pub(super) fn add_list(
        &mut self,
        field: Field,
        list: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        self.values.push_list(field.into(), list);
    }

    /// The memory that its parts take.
    pub(super) fn weight(&self) -> usize {
        weight(&self.location)
            + self.values.weight()
            + steps_weight(&self.steps)
            + self.comments.iter().map(DraftComment::weight).sum::<usize>()
            + list_weight(&self.required)
            + list_weight(&self.subtasks)
    }

    /// Keeps it from being handed out, if it is unfinished. The first reason counts.
    pub(super) fn park(&mut self, reason: &'static str) {
        self.withheld.get_or_insert(reason);
    }

    /// Whether it has more of a task than a name, which a list of anything has.
    pub(super) fn is_like_a_task(&self) -> bool {
        const SIGNS: [Field; 5] =
            [Field::Status, Field::Done, Field::Priority, Field::Assignee, Field::Due];
        let is_vague = |name| matches!(name, "name" | "item" | "action");
        let has_sign = || SIGNS.iter().any(|field| self.text(*field).is_some());
        self.texts(Field::Title).any(|(name, _)| !is_vague(name) || has_sign())
    }

    /// A field's value, if that is one text and no list.
    pub(super) fn cell(&self, field: Field) -> Option<Cow<'_, str>> {
        self.word(field).filter(|_| self.values.entries(field).count() == 1)
    }

    /// Each value of a field, with the name that it came under.
    pub(super) fn texts(&self, field: Field) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
        self.values.texts(field)
    }

    /// A field's foremost value.
    pub(super) fn text(&self, field: Field) -> Option<Cow<'_, str>> {
        self.texts(field).next().map(|(_, text)| text)
    }

    /// A field's foremost value on one line, unless it only says that there is none.
    pub(super) fn word(&self, field: Field) -> Option<Cow<'_, str>> {
        self.texts(field).map(|(_, text)| on_one_line(text)).find(|text| !words::is_nothing(text))
    }

    /// The entries of a field that is a list, whether the file made it one or used separators.
    pub(super) fn list(&self, field: Field) -> Vec<String> {
        let mut list = Vec::new();
        for (shape, entry) in self.values.entries(field) {
            match json_list(shape, entry) {
                Some(elements) => list.extend(elements.iter().map(|one| one_line(&text(one)))),
                None if shape == Shape::Cell => {
                    list.extend(entry.split([',', ';', '|', '\n']).map(one_line));
                }
                None => list.push(one_line(entry)),
            }
        }
        list.retain(|entry| !words::is_nothing(entry));
        list
    }

    /// The same, but a cell with separators stays whole, for a reader that knows where it may be cut.
    pub(super) fn whole_entries(&self, field: Field) -> Vec<String> {
        let mut list = Vec::new();
        for (shape, entry) in self.values.entries(field) {
            match json_list(shape, entry) {
                Some(elements) => list.extend(elements.iter().map(text)),
                None => list.push(entry.to_owned()),
            }
        }
        list.retain(|entry| !words::is_nothing(entry));
        list
    }
}

/// The list that a cell holds as JSON.
fn json_list(shape: Shape, text: &str) -> Option<Vec<Value>> {
    let may_be_one = shape == Shape::Cell && text.starts_with('[');
    may_be_one.then(|| serde_json::from_str(text).ok())?
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(list) => list.is_empty(),
        _ => false,
    }
}

/// A list's entries. A cell may hold a list as JSON, and anything else is a list of one.
pub(super) fn into_elements(value: Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(list) => list,
        Value::Object(mut object) if object.contains_key("nodes") => {
            into_elements(object["nodes"].take())
        }
        Value::String(cell) => json_list(Shape::Cell, &cell).unwrap_or_else(|| vec![cell.into()]),
        value => vec![value],
    }
}

/// Any value as clean text. An object stands for what names it.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => clean(text),
        Value::Array(list) if list.len() == 1 => text(&list[0]),
        Value::Array(list) => {
            list.iter().map(|one| format!("- {}", text(one))).collect::<Vec<_>>().join("\n")
        }
        Value::Object(object) => match named(value, &["login", "number", "name", "title", "id"]) {
            name if name.is_empty() => {
                let pairs =
                    object.iter().map(|(key, one)| format!("{}: {}", clean(key), text(one)));
                pairs.collect::<Vec<_>>().join(", ")
            }
            name => name,
        },
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// The first of these keys that has text in an object.
pub(super) fn named(object: &Value, keys: &[&str]) -> String {
    keys.iter().map(|key| text(&object[key])).find(|text| !text.is_empty()).unwrap_or_default()
}

/// The steps in an object, or in lines such as `- [x] Done`.
pub(super) fn steps(value: &Value) -> Vec<Step> {
    let mut steps = if value.is_object() {
        let text = one_line(&named(value, &["task", "text", "title", "name"]));
        let state = named(value, &["done", "checked", "completed", "state", "status"]);
        let done = words::tick(&state) == Some(true) || words::stage(&state) == Some(Stage::Done);
        vec![Step { text, done }]
    } else {
        text(value).lines().map(step).collect()
    };
    steps.retain(|step| !step.text.is_empty());
    steps
}

pub(super) fn step(line: &str) -> Step {
    let line = line.trim();
    let line = line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")).unwrap_or(line);
    let ticked = line.strip_prefix("[x]").or_else(|| line.strip_prefix("[X]"));
    let text = ticked.or_else(|| line.strip_prefix("[ ]")).unwrap_or(line);
    Step { text: one_line(text), done: ticked.is_some() }
}

/// The comment in an object, in Jira's `date;author;text`, or in plain text. A count is none.
fn remark(value: &Value) -> Option<DraftComment> {
    let remark = if value.is_object() {
        DraftComment {
            at: named(value, &["at", "created_at", "createdAt"]),
            author: named(value, &["author", "user", "created_by"]),
            text: named(value, &["text", "body"]),
        }
    } else {
        let text = Some(text(value)).filter(|text| text.parse::<u32>().is_err())?;
        let is_date = |at: &str| at.starts_with(char::is_numeric) && at.contains(':');
        match text.splitn(3, ';').collect::<Vec<_>>()[..] {
            [at, author, text] if at.len() < 40 && is_date(at) => {
                DraftComment { at: clean(at), author: clean(author), text: clean(text) }
            }
            _ => DraftComment { text, ..DraftComment::default() },
        }
    };
    (!remark.text.is_empty()).then_some(remark)
}
