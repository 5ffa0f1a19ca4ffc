//! Answers that no client cuts.
//!
//! Clients take the middle out of a long reply. So a page ends sooner here, and any other long
//! answer comes in parts. Each part is the same object, with a stretch of its long fields.

use std::ops::Range;

use dayshift_api::{
    Answer, Cancellation, Client, Effect, Entry, Error, Feed, Invocation, Result, arguments,
};
use dayshift_work::{escaped_size, json_size};
use serde_json::{Value, json};

use super::rpc::Request;

const PART: &str = "part";

/// The most bytes of an answer that a client keeps whole.
#[derive(Clone, Copy)]
pub(super) struct Budget(usize);

impl Budget {
    /// Gemini CLI keeps 40,000 characters. Codex keeps 10,000 tokens, but only 12,000 bytes for a
    /// model that it does not know.
    pub(super) fn of(request: &Request) -> Self {
        let meta = &request.params["_meta"];
        let client = meta["io.modelcontextprotocol/clientInfo"]["name"].as_str();
        let is_codex = meta["threadId"].is_string() || client == Some("codex-mcp-client");
        Self(if is_codex { 11_500 } else { 32_000 })
    }

    /// How much of the long fields one part holds. The rest is for the short ones.
    fn part(self) -> usize {
        self.0 * 5 / 8
    }

    /// A field up to this size is in every part.
    fn short_field(self) -> usize {
        self.0 / 80
    }

    /// An item of a list up to this size is never split.
    fn whole_item(self) -> usize {
        self.0 / 16
    }
}

fn takes_part(entry: &Entry) -> bool {
    entry.spec.parts_from == Some(entry.spec.name)
}

/// Adds the argument `part` to the schema of a tool that takes it.
pub(super) fn declare(entry: &Entry, input_schema: &mut Value) {
    if takes_part(entry) {
        input_schema["properties"][PART] =
            json!({"description": "Of a long answer, from 1", "type": "integer", "minimum": 1});
    }
}

/// Calls an operation, and gives as much of its answer as a client keeps.
pub(super) fn call(
    client: &dyn Client,
    entry: &'static Entry,
    mut arguments: Value,
    budget: Budget,
    until: &Cancellation,
) -> Result<Answer> {
    let spec = &entry.spec;
    let part = if takes_part(entry) { take_part(&mut arguments)? } else { 1 };
    let may_be_paged = spec.effect == Effect::Reads && !entry.is_time() && spec.wait.is_none();
    let repeat = may_be_paged.then(|| arguments.clone());
    let answer = client.invoke(Invocation::json(entry, arguments), until)?.into_answer()?;
    if (answer.json.len() <= budget.0 && part == 1) || spec.is_never_split {
        return Ok(answer);
    }

    let mut result: Value = serde_json::from_str(&answer.json).unwrap_or_default();
    // Any `Page` has `items`, and its operation takes a `limit`.
    if let Some(mut arguments) = repeat
        && let Some(rows) = rows_that_fit(&result["items"], budget)
        && let Some(given) = arguments::argument_object(&mut arguments)
    {
        // Only the operation can tell the cursor that follows a row.
        given.insert("limit".into(), rows.into());
        return call(client, entry, arguments, budget, until);
    }
    if let Some(feed) = spec.feed
        && let Some(rows) = rows_that_fit(&result[feed.rows], budget)
    {
        cut_feed(feed, &mut result, rows);
        return Ok(Answer { json: result.to_string(), text: None });
    }
    split(entry, result, answer.text, part, budget)
}

/// Keeps the first `rows`, and the cursor that follows them.
fn cut_feed(feed: Feed, result: &mut Value, rows: usize) {
    result[feed.cursor] = result[feed.rows][rows - 1][feed.cursor].clone();
    result[feed.more] = true.into();
    if let Some(all) = result[feed.rows].as_array_mut() {
        all.truncate(rows);
    }
}

fn take_part(arguments: &mut Value) -> Result<usize> {
    let given = arguments::argument_object(arguments).and_then(|given| given.shift_remove(PART));
    let Some(given) = given.filter(|given| !arguments::is_left_out(given)) else { return Ok(1) };
    match arguments::number(&given) {
        Some(part) if part >= 1.0 && part.fract() == 0.0 => Ok(part as usize),
        _ => Err(Error::invalid(PART, "Expected a whole number, from 1")),
    }
}

/// How many of a list's rows to keep, if that is not all of them. It is at least one.
fn rows_that_fit(list: &Value, budget: Budget) -> Option<usize> {
    let rows = list.as_array()?;
    let mut bytes = 0;
    for (index, row) in rows.iter().enumerate() {
        bytes += json_size(row) + 1;
        if index > 0 && bytes > budget.0 - budget.whole_item() {
            return Some(index);
        }
    }
    None
}

/// The name of the field that is also the answer's text form.
fn field_holding(result: &Value, text: &str) -> Option<String> {
    let (name, _) = result.as_object()?.iter().find(|(_, value)| *value == text)?;
    Some(name.clone())
}

fn split(
    entry: &Entry,
    mut result: Value,
    text: Option<String>,
    part: usize,
    budget: Budget,
) -> Result<Answer> {
    let text_field = text.and_then(|text| field_holding(&result, &text));
    let start = (part - 1).saturating_mul(budget.part());
    let kept = start..start.saturating_add(budget.part());
    let mut window = Window { budget, kept, position: 0, cut_fields: Vec::new() };
    window.trim(&mut result, false);
    let parts = window.position.div_ceil(budget.part()).max(1);
    if part > parts {
        return Err(Error::invalid(PART, format!("The last part of this answer is {parts}")));
    }

    let rest = match entry.spec.parts_from {
        _ if part == parts => "Join the parts in order".to_owned(),
        Some(tool) => format!("For the next, call {tool} with part {}", part + 1),
        None => "Ask for less at a time".to_owned(),
    };
    let fields = window.cut_fields.join(", ");
    let warning = format!("This is part {part} of {parts}. Not whole here: {fields}. {rest}");
    let mut warnings = result["warnings"].as_array().cloned().unwrap_or_default();
    warnings.insert(0, warning.into());
    result["warnings"] = warnings.into();
    let text = text_field.and_then(|name| Some(result[name].as_str()?.to_owned()));
    Ok(Answer { json: result.to_string(), text })
}

/// Walks the long fields of an answer as if they were one text, and keeps a stretch of that.
struct Window {
    budget: Budget,
    kept: Range<usize>,
    position: usize,
    cut_fields: Vec<String>,
}

impl Window {
    /// Moves past `bytes`, and says whether what starts here is kept.
    fn advance(&mut self, bytes: usize) -> bool {
        let is_kept = self.kept.contains(&self.position);
        self.position += bytes;
        is_kept
    }

    fn holds_all_since(&self, start: usize) -> bool {
        self.kept.start <= start && self.position <= self.kept.end
    }

    /// Outside lists, short fields take no room. So the body of a TODO is split at the same places
    /// in every tool's answer.
    fn trim(&mut self, value: &mut Value, is_in_list: bool) {
        match value {
            Value::String(text) => text.retain(|letter| self.advance(escaped_size(letter))),
            Value::Array(items) => items.retain_mut(|item| self.keeps_item(item)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    let bytes = json_size(field);
                    if bytes <= self.budget.short_field() {
                        if is_in_list {
                            self.position += name.len() + bytes;
                        }
                        continue;
                    }
                    let start = self.position;
                    self.trim(field, is_in_list);
                    if !is_in_list && !field.is_object() && !self.holds_all_since(start) {
                        self.cut_fields.push(name.clone());
                    }
                }
            }
            _ => {}
        }
    }

    fn keeps_item(&mut self, item: &mut Value) -> bool {
        let bytes = json_size(item) + 1;
        if bytes <= self.budget.whole_item() {
            return self.advance(bytes);
        }
        let start = self.position;
        self.trim(item, true);
        start < self.kept.end && self.position > self.kept.start
    }
}
