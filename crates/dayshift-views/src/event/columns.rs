//! Events as columns for a terminal. They show an event's own names, so a new kind needs no words.

use dayshift_api::Moment;
use dayshift_api::work::{Event, EventKind};
use serde::Deserialize;
use serde_json::Value;

use super::who;
use crate::terse::moment;

/// The most characters shown of a title or a detail.
const MAX_CHARS: usize = 50;

/// In one item's history: when, what, who, and the details in a few words.
pub fn in_history(event: &Event) -> Vec<String> {
    let what = event.kind.name().trim_start_matches("todo.").replace(['_', '.'], " ");
    let who = match (&event.kind, &event.agent) {
        (EventKind::TodoRevoked | EventKind::TodoCancelled { .. }, Some(agent)) => {
            format!("{}, from {agent}", event.actor)
        }
        _ => who(event),
    };
    let details: Vec<String> =
        event.details.iter().map(|(name, value)| detail(name, value)).collect();
    vec![moment(event.at), what, who, details.join("; ")]
}

/// Among a whole workspace's events: the same, with what it happened to.
pub fn in_workspace(event: &Event) -> Vec<String> {
    let mut cells = in_history(event);
    cells.insert(1, format!("{} {}", event.subject, truncated(&event.title)));
    cells
}

/// In a stream, whose columns cannot be measured first.
pub fn in_stream(event: &Event) -> String {
    let Event { cursor, subject, title, .. } = event;
    let at = event.at.datetime().strftime("%Y-%m-%d %H:%M:%S");
    let kind = event.kind.name();
    format!("{cursor:>5}  {at}  {kind:<18}  {subject:<6}  {title}  ({})", who(event))
}

fn detail(name: &str, value: &Value) -> String {
    match name {
        "until" | "due" if let Ok(at) = Moment::deserialize(value) => {
            format!("{name} {}", moment(at))
        }
        "body" | "checklist" => name.to_owned(),
        _ if let Some(to) = value.get("to") => {
            format!("{name}: {} -> {}", text(&value["from"]), text(to))
        }
        _ => format!("{name}: {}", text(value)),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => truncated(text),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(text).collect::<Vec<_>>().join(", ")
        }
        Value::Null | Value::Array(_) => "none".to_owned(),
        other => other.to_string(),
    }
}

fn truncated(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
