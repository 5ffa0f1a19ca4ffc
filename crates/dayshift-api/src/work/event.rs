//! What has happened in a workspace.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::EventKind;
use crate::{Feed, Moment, Operation, Spec, Toolset, Wait};

/// JSON has the actor's id as this detail, after the others.
const ACTOR_ID: &str = "actor_id";

/// Something that happened.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(with = "EventJson<'static>")]
pub struct Event {
    /// Its number in the workspace.
    pub cursor: String,
    /// What happened.
    pub kind: EventKind,
    /// When.
    pub at: Moment,
    /// The id of what it happened to. It is empty in a TODO's own history.
    pub subject: String,
    /// That item's title at the time. It is empty in a TODO's own history.
    pub title: String,
    /// The caller who did it, or `dayshift` for what time did.
    pub actor: String,
    /// What tells apart two people with one name. Only `todo_history` gives it.
    pub actor_id: Option<String>,
    /// The agent whose lease it concerns.
    pub agent: Option<String>,
    /// Every detail as it was recorded, also those that `kind` cannot hold. These are what is
    /// sent on, so an event of another release passes through unchanged.
    pub details: Map<String, Value>,
}

/// Something that happened.
#[derive(Serialize, Deserialize, JsonSchema)]
struct EventJson<'a> {
    /// Its number in the workspace. Pass it as `after` to resume from here.
    cursor: Cow<'a, str>,
    /// What happened, such as `todo.claimed`.
    #[serde(rename = "type")]
    kind: Cow<'a, str>,
    /// When.
    at: Moment,
    /// The id of what it happened to. A TODO's own history leaves it out.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    subject: Cow<'a, str>,
    /// That item's title at the time. A TODO's own history leaves it out.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    title: Cow<'a, str>,
    /// The caller who did it, or `dayshift` for what time did.
    actor: Cow<'a, str>,
    /// The agent whose lease it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    agent: Option<Cow<'a, str>>,
    /// More about it, by type.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    details: Cow<'a, Map<String, Value>>,
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut details = Cow::Borrowed(&self.details);
        if let Some(id) = &self.actor_id {
            details.to_mut().insert(ACTOR_ID.to_owned(), id.as_str().into());
        }
        let json = EventJson {
            cursor: Cow::from(&self.cursor),
            kind: Cow::from(self.kind.name()),
            at: self.at,
            subject: Cow::from(&self.subject),
            title: Cow::from(&self.title),
            actor: Cow::from(&self.actor),
            agent: self.agent.as_ref().map(Cow::from),
            details,
        };
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = EventJson::deserialize(deserializer)?;
        let mut details = json.details.into_owned();
        let actor_id = details.get(ACTOR_ID).and_then(Value::as_str).map(str::to_owned);
        if actor_id.is_some() {
            details.shift_remove(ACTOR_ID);
        }
        Ok(Self {
            cursor: json.cursor.into_owned(),
            kind: EventKind::from_parts(&json.kind, &details),
            at: json.at,
            subject: json.subject.into_owned(),
            title: json.title.into_owned(),
            actor: json.actor.into_owned(),
            actor_id,
            agent: json.agent.map(Cow::into_owned),
            details,
        })
    }
}

/// Events after a cursor, in commit order, with none missed or repeated. It can wait for the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct EventsWait {
    /// The last answer's cursor, or "now". Default: the beginning.
    pub after: Option<String>,
    /// Only these, such as todo.completed or todo.*.
    #[serde(default)]
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub types: Vec<String>,
    /// How long to wait if there are none. Default 0.
    ///
    /// Over MCP a wait ends after 50 seconds, since clients give up on a call after 60.
    #[schemars(range(min = 0, max = 3600))]
    pub timeout_seconds: Option<f64>,
    /// Default 100.
    ///
    /// An answer ends at 500 events or 64 KB.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// Some events, and where to go on from.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Events {
    /// Oldest first. Long texts in their details are cut short.
    pub events: Vec<Event>,
    /// The `after` for the next call.
    pub cursor: String,
    /// Whether more are already waiting.
    pub more: bool,
}

impl Operation for EventsWait {
    type Output = Events;
    const SPEC: Spec = Spec::tool("events_wait", Toolset::Manage)
        .waits(Wait { timeout: "timeout_seconds", awaited: "events", finished: None })
        .feed(Feed { after: "after", rows: "events", cursor: "cursor", more: "more" })
        .examples(&[r#"{"after":"0","types":["todo.completed"]}"#]);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::work::{Change, event_type};
    use crate::{GroupId, TodoId};

    /// Reads an event, and checks that it is written again letter for letter.
    #[track_caller]
    fn passed_through(kind: &str, details: Value) -> Event {
        let mut sent = json!({
            "cursor": "7", "type": kind, "at": "2026-03-04T15:30:00.000Z", "subject": "T-1",
            "title": "Task", "actor": "ada", "agent": "fixer",
        });
        if details != json!({}) {
            sent["details"] = details;
        }
        let event: Event = serde_json::from_str(&sent.to_string()).unwrap();
        assert_eq!(serde_json::to_string(&event).unwrap(), sent.to_string());
        event
    }

    #[test]
    fn every_type_is_known_even_with_no_details() {
        for name in event_type::ALL {
            let kind = passed_through(name, json!({})).kind;
            assert!(!matches!(kind, EventKind::Unknown(_)), "{name}");
            assert_eq!(kind.into_details(), Map::new());
        }
    }

    #[test]
    fn an_unknown_type_passes_through() {
        let kind = passed_through("sprint.closed", json!({"z": [1, null], "a": {}})).kind;
        assert_eq!(kind, EventKind::Unknown("sprint.closed".to_owned()));
        assert_eq!(kind.into_details(), Map::new());
    }

    #[test]
    fn a_known_type_is_read_whatever_else_its_details_hold() {
        let details = json!({"cost": 3, "todo": "T-3", "result": "duplicate", "group": "G-1"});
        let expected = EventKind::TriageRunEnded {
            group: Some(GroupId::new(1)),
            status: None,
            result: None,
            todo: Some(TodoId::new(3)),
            reason: None,
        };
        assert_eq!(passed_through("triage.run_ended", details).kind, expected);
        assert_eq!(passed_through("todo.released", json!({"a": 1})).kind, EventKind::TodoReleased);
    }

    #[test]
    fn changes_keep_their_order_and_their_nulls() {
        let details = json!({"title": {"from": "A", "to": "B"}, "due": {"from": "C", "to": null}});
        let kind = passed_through("todo.updated", details.clone()).kind;
        let changes = vec![Change::new("title", "A", "B"), Change::new("due", "C", Value::Null)];
        assert_eq!(kind, EventKind::TodoUpdated { changes, linked_by: None });
        assert_eq!(json!(kind.into_details()).to_string(), details.to_string());
    }

    #[test]
    fn the_actors_id_is_a_field_here_and_a_detail_in_json() {
        let event = passed_through("todo.completed", json!({"summary": "Done", "actor_id": "u1"}));
        assert_eq!(event.actor_id.as_deref(), Some("u1"));
        assert_eq!(json!(event.details), json!({"summary": "Done"}));
        assert_eq!(passed_through("todo.deleted", json!({"actor_id": 7})).actor_id, None);
    }
}
