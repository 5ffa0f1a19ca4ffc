//! Reports, groups and runs.

use dayshift_api::Due;
use dayshift_views::{label, terse};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{fields, table};

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A table of those `columns` that any row has, or `None` if there are no rows.
fn rows(rows: &Value, columns: &[&str]) -> Option<String> {
    let rows = rows.as_array().filter(|rows| !rows.is_empty())?;
    let columns: Vec<&str> = columns
        .iter()
        .copied()
        .filter(|name| rows.iter().any(|row| !row[name].is_null()))
        .collect();
    let heading = columns
        .iter()
        .map(|name| name.replace("report_count", "reports").replace('_', " ").to_uppercase());
    let cells = |row: &Value| columns.iter().map(|name| cell(&row[name])).collect();
    Some(table([heading.collect()].into_iter().chain(rows.iter().map(cells))))
}

fn candidates(result: &Value) -> Option<String> {
    rows(
        &result["candidates"],
        &["group", "score", "status", "todo", "claimed_by", "title", "reason"],
    )
}

fn paragraphs(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

fn reports(count: &Value) -> String {
    label::counted_plainly(count.as_u64().unwrap_or_default(), "report")
}

pub(super) fn filed(result: &Value) -> Option<String> {
    let said = format!("{}: {}", cell(&result["id"]), cell(&result["message"]));
    paragraphs([Some(said), candidates(result)])
}

/// The settings alone, without what a screen shows beside them.
pub(super) fn rules(result: &Value) -> Option<String> {
    let mut settings = result.clone();
    settings.as_object_mut()?.shift_remove("due_if_run_now");
    Some(fields(&settings))
}

const GROUP_COLUMNS: &[&str] =
    &["id", "status", "severity", "report_count", "todo", "merged_into", "title"];

pub(super) fn list(result: &Value) -> Option<String> {
    let mut items = result["items"].clone();
    for todo in items.as_array_mut()?.iter_mut().filter(|item| item["todo"] == item["id"]) {
        todo["todo"].take();
        todo["due"] = terse::due(Due::deserialize(&todo["due"]).ok(), false).into();
    }
    let columns = [
        "id",
        "group",
        "status",
        "result",
        "severity",
        "priority",
        "report_count",
        "todo",
        "claimed_by",
        "due",
        "duration_ms",
        "title",
        "reason",
    ];
    let Some(table) = rows(&items, &columns) else {
        return Some("Nothing here. `dayshift triage report TITLE` files a report.".to_owned());
    };
    let more = result["next_cursor"]
        .as_str()
        .map(|cursor| format!("{} in all. For more, add --cursor {cursor}", result["total"]));
    paragraphs([Some(table), more])
}

pub(super) fn detail(result: &Value) -> Option<String> {
    let all = result["reports"].as_array()?.iter().chain(result.get("run")).map(fields);
    let alike = candidates(result).map(|table| format!("Similar groups:\n{table}"));
    paragraphs([fields(&result["group"])].into_iter().chain(all).map(Some).chain([alike]))
}

pub(super) fn grouped(result: &Value) -> Option<String> {
    let undo = result["decision"].as_str().filter(|_| result["moved"] != 0);
    let undo = undo.map(|id| format!(" `dayshift triage undo {id}` takes it back."));
    let said = format!(
        "{} {} into {}.{}",
        if result["dry_run"] == true { "A dry run: it would move" } else { "Moved" },
        reports(&result["moved"]),
        cell(&result["id"]),
        undo.unwrap_or_default()
    );
    paragraphs([Some(said), rows(&json!([result]), GROUP_COLUMNS)])
}

pub(super) fn dismissed(result: &Value) -> Option<String> {
    let said = result["decision"]
        .as_str()
        .map(|id| format!("Dismissed. `dayshift triage undo {id}` takes it back."));
    let tried =
        (result["dry_run"] == true).then(|| "A dry run: it would dismiss these.".to_owned());
    paragraphs([said.or(tried), rows(&result["groups"], GROUP_COLUMNS)])
}

pub(super) fn undone(result: &Value) -> Option<String> {
    let said = format!(
        "{} is undone, and {} moved back.",
        cell(&result["decision"]),
        reports(&result["moved"])
    );
    paragraphs([Some(said), rows(&result["groups"], GROUP_COLUMNS)])
}

pub(super) fn runs(result: &Value) -> Option<String> {
    let table = rows(&result["runs"], &["id", "group", "status", "result", "todo", "reason"]);
    table.or_else(|| Some("No run was started.".to_owned()))
}
