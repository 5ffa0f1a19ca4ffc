//! Asana's JSON export of a project, which is what its API gives.

use dayshift_api::Result;
use serde_json::Value;

use super::entries;
use crate::read::draft::{Draft, Drafts, check_inherited, into_elements, named, text};
use crate::read::field::Field;
use crate::read::waits;
use crate::read::words::Stage;

pub(super) fn is_like(record: &Value) -> bool {
    let is_task = record["resource_type"] == "task" || record["completed"].is_boolean();
    is_task && record.get("gid").is_some()
}

/// Reads a task and its subtasks. `parent` is the id of the task that it stands in.
pub(super) fn task(mut task: Value, parent: Option<&str>, drafts: &mut Drafts) -> Result<()> {
    let id = text(&task["gid"]);
    check_inherited(&id)?;
    let mut draft = Draft::at(format!("task {id}"));
    if task["resource_subtype"] == "section" || task["is_rendered_as_separator"] == true {
        drafts.report.leave_out("Separators", &draft.location);
        return Ok(());
    }
    for (field, keys) in [
        (Field::Id, &["gid"][..]),
        (Field::Title, &["name"]),
        (Field::Body, &["notes"]),
        (Field::Url, &["permalink_url"]),
        (Field::Due, &["due_at", "due_on"]),
        (Field::NotBefore, &["start_at", "start_on"]),
        (Field::Created, &["created_at"]),
        (Field::Updated, &["modified_at"]),
        (Field::Done, &["completed_at"]),
    ] {
        draft.add(field, named(&task, keys));
    }
    draft.add(Field::Assignee, vec![text(&task["assignee"]["name"])]);
    draft.add(Field::Author, text(&task["created_by"]["name"]));
    draft.add(Field::Parent, parent.map_or_else(|| text(&task["parent"]["gid"]), str::to_owned));
    let each = |list: &str, key: &str| -> Vec<String> {
        entries(&task[list]).iter().map(|entry| text(&entry[key])).collect()
    };
    draft.add(Field::Labels, each("tags", "name"));
    draft.add(Field::DependsOn, each("dependencies", "gid"));
    draft.add(Field::Blocks, each("dependents", "gid"));
    add_status(&task, &mut draft);
    add_custom_fields(&task, &mut draft);
    let stories = entries(&task["stories"]).iter().chain(entries(&task["comments"]));
    let comments = stories.filter(|story| story["resource_subtype"] == "comment_added");
    draft.add(Field::Comments, comments.cloned().collect::<Vec<_>>());
    if !entries(&task["attachments"]).is_empty() {
        drafts.report.unused("attachments");
    }
    drafts.push(draft)?;
    for subtask in into_elements(task.get_mut("subtasks").map(Value::take).unwrap_or_default()) {
        self::task(subtask, Some(&id), drafts)?;
    }
    Ok(())
}

/// Only its tick finishes a task. Its section may say that it waits.
fn add_status(task: &Value, draft: &mut Draft) {
    draft.stage = Some(if task["completed"] == true { Stage::Done } else { Stage::Open });
    if task["resource_subtype"] == "approval" {
        draft.park("It is an approval in Asana, which a person gives");
    }
    let sections = entries(&task["memberships"]).iter().map(|it| text(&it["section"]["name"]));
    for section in sections.filter(|name| !name.is_empty() && name != "Untitled section") {
        if waits::is_holding(&section) {
            draft.add(Field::Status, section);
        } else {
            draft.add(Field::Labels, vec![format!("section:{section}")]);
        }
    }
}

fn add_custom_fields(task: &Value, draft: &mut Draft) {
    let mut lines = Vec::new();
    for field in entries(&task["custom_fields"]) {
        let name = text(&field["name"]);
        let value = named(field, &["display_value", "enum_value", "text_value", "number_value"]);
        if name.eq_ignore_ascii_case("priority") {
            draft.add(Field::Priority, value);
        } else if !value.is_empty() {
            lines.push(format!("- {name}: {value}"));
        }
    }
    draft.add(Field::Appendix, lines.join("\n"));
}
