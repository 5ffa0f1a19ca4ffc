//! A `todo.yaml`: lists of items under sections and priorities.

use dayshift_api::Result;
use serde_json::Value;

use super::budget::YAML;
use super::draft::{Draft, Drafts, check_inherited};
use super::field::Field;
use super::{refusal, waits, words, yaml};
use crate::Format;

/// Whether the text starts with a key or an entry, and has a list entry that starts with a key.
pub(super) fn is_like(text: &str) -> bool {
    let is_filler = |line: &str| line.is_empty() || line.starts_with(['#', '%']) || line == "---";
    let mut lines = text.lines().map(str::trim).filter(|line| !is_filler(line)).peekable();
    let is_pair = |line: &str| {
        let key = line.split_once(':').map(|(key, _)| key);
        key.is_some_and(|key| !key.contains([',', ';', '\t']))
    };
    let is_entry = |line: &str| {
        line.strip_prefix("- ").is_some_and(is_pair) || line == "-" || line.ends_with(": []")
    };
    lines.peek().is_some_and(|line| is_pair(line)) && lines.take(200).any(is_entry)
}

pub(super) fn read(text: &str, drafts: &mut Drafts) -> Result<Format> {
    let mut tree = drafts.budget.part();
    tree.spend(YAML.of(text.as_bytes()))?;
    let text = text.replace(":\u{a0}", ": ");
    let mut has_list = false;
    for document in yaml::parse(&text, "the file")? {
        has_list |= walk(document, &mut Vec::new(), drafts)?;
    }
    if !has_list {
        return Err(refusal("The file is YAML, but holds no list of tasks")
            .with_hint("Give each task a title, or add --column title=NAME"));
    }
    Ok(Format::TodoYaml)
}

/// Takes the items under `value`, and says whether there were any.
fn walk(value: Value, path: &mut Vec<String>, drafts: &mut Drafts) -> Result<bool> {
    match value {
        Value::Object(object) => {
            let mut has_list = false;
            for (key, child) in object {
                path.push(key);
                has_list |= walk(child, path, drafts)?;
                path.pop();
            }
            Ok(has_list)
        }
        Value::Array(list) => {
            let start = drafts.list.len();
            for (entry, number) in list.into_iter().zip(1..) {
                item(entry, number, path, drafts)?;
            }
            let added = &drafts.list[start..];
            if added.is_empty() || added.iter().any(Draft::is_like_a_task) {
                return Ok(!added.is_empty());
            }
            drafts.list.truncate(start);
            drafts.report.leave_out("Lists of something else than tasks", &path.join("."));
            Ok(false)
        }
        Value::Null => Ok(false),
        _ => {
            drafts.report.unused(&path.join("."));
            Ok(false)
        }
    }
}

fn item(entry: Value, number: usize, path: &[String], drafts: &mut Drafts) -> Result<()> {
    let sections = path.join(".");
    check_inherited(&sections)?;
    let mut draft = Draft::at(format!("item {number} of {sections}"));
    let Value::Object(mut object) = entry else {
        drafts.report.leave_out("Text that is no item", &draft.location);
        return Ok(());
    };
    // Finished work is filed as groups, each with a date and its `items`.
    if let Some(items @ Value::Array(_)) = object.remove("items") {
        walk(items, &mut path.to_vec(), drafts)?;
        return Ok(());
    }
    for key in path {
        if words::priority(key).is_some() && !key.starts_with(char::is_numeric) {
            object.entry("priority").or_insert_with(|| key.as_str().into());
        } else if words::stage(key) == Some(words::Stage::Done) {
            object.entry("done").or_insert_with(|| true.into());
        } else if !["tasks", "todos", "todo", "items"].contains(&key.as_str()) {
            draft.add(Field::Kind, key.as_str());
            // "Testing" or "review" is more often a topic than a state.
            if waits::is_parking(key) || words::stage(key) == Some(words::Stage::Cancelled) {
                object.entry("status").or_insert_with(|| key.as_str().into());
            }
        }
    }
    drafts.fill(&mut draft, object);
    drafts.push(draft)
}
