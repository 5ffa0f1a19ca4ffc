//! JSON and JSON Lines: Beads, Task Master, GitHub, or any list of tasks.

use std::borrow::Cow;

use dayshift_api::{Error, Result};
use serde_json::{Map, Value};

use super::draft::{Draft, Drafts, check_count, check_inherited, elements, text};
use super::field::Field;
use super::text::keyword;
use super::{refusal, words};
use crate::Format;

type Object = Map<String, Value>;

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with("//")
}

pub(super) fn is_like(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !is_comment(line));
    let mut chars = lines.by_ref().flat_map(str::chars).filter(|c| !c.is_whitespace());
    matches!((chars.next(), chars.next()), (Some('{'), _) | (Some('['), Some('{' | ']') | None))
}

pub(super) fn read(text: &str, drafts: &mut Drafts) -> Result<Format> {
    // Each record waits for the next, since a lone one may be a file of Task Master's.
    let mut waiting = None;
    let mut count = 0;
    let mut format = Format::Json;
    parse(text, |location, record| {
        let has = |key: &str| record.get(key).is_some();
        if has("dayshift_export") {
            return Err(refusal(
                "This export of Dayshift's was changed, and no longer starts as one",
            )
            .with_hint("Use the file as `dayshift export` wrote it, with nothing around it"));
        }
        if has("issue_type") {
            format = Format::Beads;
        } else if format == Format::Json && (has("number") || has("stateReason")) {
            format = Format::GitHub;
        }
        count += 1;
        if let Some(earlier) = waiting.replace((location, record)) {
            add(earlier, drafts)?;
        }
        Ok(())
    })?;
    match waiting {
        Some((_, Value::Object(root))) if count == 1 && !root.contains_key("title") => {
            task_master(root, drafts)
        }
        last => last.map_or(Ok(()), |last| add(last, drafts)).map(|()| format),
    }
}

fn add((location, record): (String, Value), drafts: &mut Drafts) -> Result<()> {
    let mut draft = Draft::at(location);
    let mut object = object(record, &draft.location)?;
    if object.get("pull_request").is_some_and(Value::is_object) {
        drafts.report.leave_out("Pull requests", &draft.location);
        return Ok(());
    }
    typed_links(&mut object, &mut draft);
    // A milestone is known by its title, although it has a number.
    if let Some(milestone) = object.get_mut("milestone").filter(|one| one.is_object()) {
        *milestone = milestone["title"].take();
    }
    drafts.fill(&mut draft, object);
    drafts.push(draft)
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

/// Beads keeps every kind of link under `dependencies`.
fn typed_links(object: &mut Object, draft: &mut Draft) {
    let Some(Value::Array(links)) = object.get_mut("dependencies") else { return };
    let mut has_parent = false;
    links.retain(|link| {
        let Some(target) = link.get("depends_on_id").or(link.get("id")) else { return true };
        let kind = link.get("type").or(link.get("dependency_type")).map(text);
        let field = match keyword(&kind.unwrap_or_default()).as_str() {
            "" | "blocks" | "conditionalblocks" | "waitsfor" => Field::DependsOn,
            "parentchild" if !has_parent => Field::Parent,
            _ => Field::Related,
        };
        has_parent |= field == Field::Parent;
        draft.add(field, vec![target.clone()]);
        false
    });
}

/// Task Master's lists: one for each tag, or a single one in files from before tags.
fn task_master(mut root: Object, drafts: &mut Drafts) -> Result<Format> {
    let lists: Vec<(String, Value)> = match root.remove("tasks") {
        Some(tasks @ Value::Array(_)) => vec![("master".to_owned(), tasks)],
        tag_named_tasks => root
            .into_iter()
            .chain(tag_named_tasks.map(|tag| ("tasks".to_owned(), tag)))
            .filter_map(|(name, mut tag)| Some((name, tag.get_mut("tasks")?.take())))
            .collect(),
    };
    if lists.is_empty() {
        return Err(refusal("The file is JSON, but holds no list of tasks").with_hint(
            "Give Beads' issues.jsonl, Task Master's tasks.json, or a list of objects with titles",
        ));
    }
    for (tag, tasks) in lists {
        for (task, number) in elements(&tasks).into_iter().zip(1..) {
            task_with_subtasks(task, number, &tag, drafts)?;
        }
    }
    Ok(Format::TaskMaster)
}

fn task_with_subtasks(task: Value, number: usize, tag: &str, drafts: &mut Drafts) -> Result<()> {
    let prefix = if tag == "master" { String::new() } else { format!("{tag}/") };
    let id_of = |value: &Value| words::whole(&text(value)).to_owned();
    let id_or = |task: &Value, number: usize| match id_of(&task["id"]) {
        id if id.is_empty() => number.to_string(),
        id => id,
    };
    let id = id_or(&task, number);
    let priority = text(&task["priority"]);
    check_inherited(tag)?;
    check_inherited(&id)?;
    check_inherited(&priority)?;
    let subtasks = elements(&task["subtasks"]);
    let siblings: Vec<String> = subtasks.iter().zip(1..).map(|(one, at)| id_or(one, at)).collect();
    let known: std::collections::HashSet<&String> = siblings.iter().collect();
    let children = subtasks.into_iter().zip(&siblings).map(|(subtask, own)| {
        (subtask, if own.contains('.') { own.clone() } else { format!("{id}.{own}") }, true)
    });
    for (value, own, is_subtask) in std::iter::once((task, id.clone(), false)).chain(children) {
        let mut draft = Draft::at(format!("task {prefix}{own}"));
        let mut object = object(value, &draft.location)?;
        draft.add(Field::Id, format!("{prefix}{own}"));
        for target in elements(&object.remove("dependencies").unwrap_or_default()) {
            // In a subtask, a bare number is a sibling if there is one, and else a task.
            let target = match id_of(&target) {
                target if is_subtask && known.contains(&target) && !target.contains('.') => {
                    format!("{id}.{target}")
                }
                target => target,
            };
            draft.add(Field::DependsOn, format!("{prefix}{target}"));
        }
        if is_subtask {
            draft.add(Field::Parent, format!("{prefix}{id}"));
            object.entry("priority").or_insert_with(|| priority.as_str().into());
        }
        draft.add(Field::Kind, prefix.trim_end_matches('/'));
        object.retain(|key, _| !["id", "subtasks", "parentTaskId", "parentId"].contains(&&**key));
        drafts.fill(&mut draft, object);
        drafts.push(draft)?;
    }
    Ok(())
}
