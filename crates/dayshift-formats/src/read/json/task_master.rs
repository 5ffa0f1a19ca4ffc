//! Task Master's `tasks.json`: a list for each tag, or a single one in files from before tags.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use dayshift_api::Result;
use dayshift_api::encoding::decode;
use serde::Deserialize;
use serde_json::Value;

use super::stream::{self, Detail, Stream};
use super::{Object, entries, object, take, whole};
use crate::Format;
use crate::read::budget::MAX_RECORD;
use crate::read::draft::{Draft, Drafts, check_inherited, into_elements, named, text};
use crate::read::field::Field;
use crate::read::text::one_line;
use crate::read::waits;
use crate::read::words::{self, Stage};

/// The role of `state.json` in a packed folder.
pub(in crate::read) const STATE: &str = "task master's state";

/// What an agent is told about a task besides its description, each with its heading.
const GUIDANCE: [(&str, &str); 5] = [
    ("implementationApproach", "Approach"),
    ("scopeBoundaries", "Scope"),
    ("technicalConstraints", "Constraints"),
    ("codebasePatterns", "Patterns"),
    ("existingInfrastructure", "What exists"),
];

/// The file that names the current tag, if `tasks` is in Task Master's folder.
pub(in crate::read) fn state_file(tasks: &Path) -> Option<PathBuf> {
    let tasks = tasks.canonicalize().ok()?;
    let folder = tasks.ancestors().nth(2).filter(|folder| folder.ends_with(".taskmaster"))?;
    Some(folder.join("state.json")).filter(|file| file.is_file())
}

pub(in crate::read) fn current_tag(state: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct State {
        current_tag: String,
    }
    let text = decode(Some(state).filter(|state| state.len() <= MAX_RECORD)?).text;
    serde_json::from_str::<State>(&text).ok().map(|state| state.current_tag)
}

pub(super) fn is_like(root: &Object) -> bool {
    let is_list =
        |tasks: &Value| tasks.as_array().is_some_and(|it| it.iter().all(Value::is_object));
    match root.get("tasks") {
        // With a title it may be a task that lists its steps.
        Some(tasks) if root.contains_key("title") => is_list(tasks) && !entries(tasks).is_empty(),
        Some(tasks) if tasks.is_array() => true,
        _ => !root.contains_key("title") && root.values().any(|tag| tag["tasks"].is_array()),
    }
}

pub(super) fn read(
    mut root: Object,
    detail: Detail,
    stream: &mut Stream,
    drafts: &mut Drafts,
) -> Result<Format> {
    let mut lists = Vec::new();
    match take(&mut root, "tasks") {
        tasks @ Value::Array(_) => {
            lists.push(("master".to_owned(), stream::List::new(tasks, detail)))
        }
        Value::Null => {}
        tag_named_tasks => {
            root.insert("tasks".to_owned(), tag_named_tasks);
        }
    }
    for (name, mut tag) in root {
        match tag.get_mut("tasks").map(Value::take) {
            Some(tasks) => lists.push((name, stream::List::new(tasks, detail))),
            None => drafts.report.unused(&name),
        }
    }
    let is_there = |tag: &String| lists.iter().any(|(name, _)| name == tag);
    let current = drafts.current_tag.take().filter(is_there);
    lists.sort_by_key(|(_, tasks)| tasks.position());
    for (tag, mut tasks) in lists {
        check_inherited(&tag)?;
        let prefix = if tag == "master" { String::new() } else { format!("{tag}/") };
        let is_elsewhere = current.as_ref().is_some_and(|current| *current != tag);
        let list = List { prefix: &prefix, is_task_masters: true, is_elsewhere };
        let mut number = 0;
        while let Some(part) = stream.next(&mut tasks)? {
            number += 1;
            let own = own_id(&part.value, number);
            let task = whole(part, &format!("task {prefix}{own}"))?;
            list.linked_task(task, &own, &HashSet::new(), None, drafts)?;
        }
    }
    let list = &drafts.list;
    if !list.is_empty() && !list.iter().any(Draft::is_like_a_task) {
        return Err(super::no_tasks());
    }
    Ok(Format::TaskMaster)
}

/// Reads the subtasks of the task `id` in any other list, and numbers them as Task Master does.
pub(super) fn read_subtasks(id: &str, subtasks: Vec<Value>, drafts: &mut Drafts) -> Result<()> {
    if subtasks.is_empty() {
        return Ok(());
    }
    check_inherited(id)?;
    let list = List { prefix: "", is_task_masters: false, is_elsewhere: false };
    list.subtasks(subtasks, &Parent { id, priority: "", is_done: false }, drafts)
}

/// One tag's tasks.
struct List<'a> {
    /// What its ids start with.
    prefix: &'a str,
    is_task_masters: bool,
    /// Whether Task Master is working in another tag.
    is_elsewhere: bool,
}

struct Parent<'a> {
    id: &'a str,
    priority: &'a str,
    is_done: bool,
}

impl List<'_> {
    fn subtasks(&self, tasks: Vec<Value>, parent: &Parent, drafts: &mut Drafts) -> Result<()> {
        let ids = Vec::from_iter(tasks.iter().zip(1..).map(|(task, number)| own_id(task, number)));
        let siblings = HashSet::from_iter(ids.iter().map(String::as_str));
        for (task, own) in tasks.into_iter().zip(&ids) {
            self.linked_task(task, own, &siblings, Some(parent), drafts)?;
        }
        Ok(())
    }

    /// Reads a task that calls itself `own`, with the full ids of itself and what it depends on.
    fn linked_task(
        &self,
        task: Value,
        own: &str,
        siblings: &HashSet<&str>,
        parent: Option<&Parent>,
        drafts: &mut Drafts,
    ) -> Result<()> {
        let prefix = self.prefix;
        let full_id = |id: &str| match parent {
            Some(parent) if !id.contains('.') && self.is_relative(id) => {
                format!("{}.{id}", parent.id)
            }
            _ => id.to_owned(),
        };
        let id = full_id(own);
        let mut draft = Draft::at(format!("task {prefix}{id}"));
        let mut task = object(task, &draft.location)?;
        draft.add(Field::Id, format!("{prefix}{id}"));
        let targets = into_elements(take(&mut task, "dependencies"));
        // Each gets the prefix, and is copied as it becomes a link.
        drafts.budget.check_room(targets.len().saturating_mul(4 * (prefix.len() + id.len())))?;
        for target in targets.iter().map(id_of) {
            // In a subtask, a bare number is a sibling if there is one, and else a task.
            let is_sibling = siblings.contains(target.as_str()) && target != own;
            let target = if is_sibling { full_id(&target) } else { target };
            draft.add(Field::DependsOn, format!("{prefix}{target}"));
        }
        if let Some(parent) = parent {
            draft.add(Field::Parent, format!("{prefix}{}", parent.id));
            task.entry("priority").or_insert_with(|| parent.priority.into());
        }
        self.task(&id, task, draft, parent, drafts)
    }

    /// Whether a subtask's id counts only within its task.
    fn is_relative(&self, id: &str) -> bool {
        self.is_task_masters || id.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn task(
        &self,
        id: &str,
        mut task: Object,
        mut draft: Draft,
        parent: Option<&Parent>,
        drafts: &mut Drafts,
    ) -> Result<()> {
        let priority = task.get("priority").map(text).unwrap_or_default();
        let status = task.get("status").map(text).unwrap_or_default();
        check_inherited(id)?;
        check_inherited(&priority)?;
        if self.is_task_masters {
            self.withhold(&status, parent, &mut draft);
            add_guidance(&mut task, &mut draft);
        }
        draft.add(Field::Kind, self.prefix.trim_end_matches('/'));
        let subtasks = into_elements(take(&mut task, "subtasks"));
        let (subtasks, steps): (Vec<_>, Vec<_>) = subtasks.into_iter().partition(Value::is_object);
        draft.add(Field::Checklist, steps);
        task.retain(|key, _| !["id", "parentTaskId", "parentId"].contains(&&**key));
        drafts.fill(&mut draft, task);
        drafts.push(draft)?;
        let is_done = words::stage(&status) == Some(Stage::Done);
        self.subtasks(subtasks, &Parent { id, priority: &priority, is_done }, drafts)
    }

    /// Parks what `task-master next` would never offer.
    fn withhold(&self, status: &str, parent: Option<&Parent>, draft: &mut Draft) {
        draft.required = draft.list(Field::DependsOn);
        match parent {
            Some(parent) if parent.is_done => draft.park("Its task is done in Task Master"),
            // Its subtasks wait with it.
            None if self.is_elsewhere => draft.park("Its tag is not Task Master's current one"),
            _ if waits::is_unknown(status) => {
                draft.park("Task Master does not hand out tasks of its status");
            }
            _ => {}
        }
    }
}

/// A task's id, or else its `number` in its list.
fn own_id(task: &Value, number: usize) -> String {
    Some(id_of(&task["id"])).filter(|id| !id.is_empty()).unwrap_or_else(|| number.to_string())
}

fn id_of(value: &Value) -> String {
    words::whole(&text(value)).to_owned()
}

fn add_guidance(task: &mut Object, draft: &mut Draft) {
    for (key, heading) in GUIDANCE {
        let guidance = text(&take(task, key));
        if !guidance.is_empty() {
            draft.add(Field::Appendix, format!("## {heading}\n\n{guidance}"));
        }
    }
    let files = into_elements(take(task, "relevantFiles"));
    if files.is_empty() {
        return;
    }
    let path = |file: &Value| if file.is_object() { named(file, &["path"]) } else { text(file) };
    let touched = files.iter().filter(|file| file["action"] != "reference");
    draft.add(Field::Paths, touched.map(path).collect::<Vec<_>>());
    let line = |file: &Value| one_line(&format!("- {} {}", path(file), text(&file["description"])));
    let lines: Vec<String> = files.iter().map(line).collect();
    draft.add(Field::Appendix, format!("## Files\n\n{}", lines.join("\n")));
}
