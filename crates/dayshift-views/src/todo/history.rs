//! All of a TODO's history and comments, and which changes can still be taken back.

use dayshift_api::work::{
    Change, Comment, Event, EventKind, MovedTo, TodoComments, TodoHistory, TodoUndo,
};
use dayshift_api::{Client, Due, Result};
use serde::Deserialize;
use serde_json::Value;

use super::Field;
use crate::event::EventSummary;
use crate::{Listing, RowRange, Scope, label};

/// The most characters shown of an old or a new value.
const MAX_CHARS: usize = 60;

/// What the events that change a TODO's state have in common, as edits of one field do.
const STATE: &str = "state";

/// What takes back a change to one TODO.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undo {
    /// An event in its history.
    Event {
        /// The TODO.
        id: String,
        /// The event.
        cursor: String,
    },
    /// A move. The TODO comes back under a new id.
    Move(MovedTo),
}

/// Something that happened to a TODO.
#[derive(Clone, Debug)]
pub struct HistoryEntry {
    /// Who did what, and when.
    pub event: EventSummary,
    /// For an edit, each field's change: `Priority: medium → high`.
    pub changes: Vec<String>,
    /// What takes it back, if the person may and no later change is known to be in the way.
    pub undo: Option<Undo>,
}

impl HistoryEntry {
    /// Loads the history of the TODO `id`, newest first.
    pub fn load(
        client: &dyn Client,
        scope: &Scope,
        id: &str,
        range: &RowRange,
    ) -> Result<Listing<Self>> {
        let page = |limit, cursor| {
            let workspace = scope.argument();
            let id = id.to_owned();
            client.run(&TodoHistory { id, limit, cursor, reverse: Some(true), workspace })
        };
        let own = |event| Event { subject: String::new(), title: String::new(), ..event };
        let Listing { rows, total, next, warnings } = Listing::load(range, page, own)?;
        Ok(Listing { rows: Self::of_each(scope, id, &rows), total, next, warnings })
    }

    /// `events` come newest first.
    pub(super) fn of_each<'a>(
        scope: &Scope,
        id: &str,
        events: impl IntoIterator<Item = &'a Event>,
    ) -> Vec<Self> {
        let mut changed_later = Vec::new();
        let mut is_deleted = None;
        let mut entries = Vec::new();
        for event in events {
            let aspects = aspects(&event.kind);
            let is_latest = !aspects.iter().any(|aspect| changed_later.contains(aspect));
            // While it is gone, nothing but its deletion can be undone.
            let is_gone = *is_deleted.get_or_insert(is_leaving(&event.kind));
            let is_reachable = !is_gone || entries.is_empty();
            let can_undo = is_latest && is_reachable && TodoUndo::takes_back(&event.kind);
            let undo = Undo::Event { id: id.to_owned(), cursor: event.cursor.clone() };
            changed_later.extend(aspects);
            entries.push(Self {
                event: EventSummary::of(event),
                changes: changes(&event.kind).iter().map(|it| described(scope, it)).collect(),
                undo: Some(undo).filter(|_| can_undo && scope.may::<TodoUndo>()),
            });
        }
        entries
    }
}

/// Loads the comments of the TODO `id`, newest first.
pub fn comments(
    client: &dyn Client,
    scope: &Scope,
    id: &str,
    range: &RowRange,
) -> Result<Listing<Comment>> {
    let page = |limit, cursor| {
        let workspace = scope.argument();
        let id = id.to_owned();
        client.run(&TodoComments { id, limit, cursor, reverse: Some(true), workspace })
    };
    Listing::load(range, page, |comment| comment)
}

fn is_leaving(kind: &EventKind) -> bool {
    matches!(kind, EventKind::TodoDeleted | EventKind::TodoMoved { to: Some(_), .. })
}

fn changes(kind: &EventKind) -> &[Change] {
    match kind {
        EventKind::TodoUpdated { changes, .. } => changes,
        _ => &[],
    }
}

/// What an event set, so that an earlier one that set the same can no longer be undone.
fn aspects(kind: &EventKind) -> Vec<&str> {
    match kind {
        EventKind::TodoClaimed { .. }
        | EventKind::TodoCompleted { .. }
        | EventKind::TodoCancelled { .. }
        | EventKind::TodoReopened
        | EventKind::TodoDeleted
        | EventKind::TodoRestored
        | EventKind::TodoParked { .. }
        | EventKind::TodoResumed => vec![STATE],
        _ => {
            let fields = changes(kind).iter().map(|change| change.field.as_str());
            fields.filter(|field| !TodoUndo::is_set(field)).collect()
        }
    }
}

fn described(scope: &Scope, Change { field, from, to }: &Change) -> String {
    let known = Field::ALL.into_iter().find(|known| known.name() == field);
    let name = known.map(Field::title).unwrap_or(field);
    let shown = |value: &Value| match (known, Due::deserialize(value)) {
        (Some(Field::Due | Field::Start), Ok(at)) => label::in_full(&scope.zoned(at.timestamp())),
        _ => shortened(value.as_str().filter(|text| !text.is_empty()).unwrap_or("none")),
    };
    let Some((from, to)) = from.as_array().zip(to.as_array()) else {
        return format!("{name}: {} → {}", shown(from), shown(to));
    };
    let only_in = |list: &[Value], other: &[Value], sign: &str| {
        let items = list.iter().filter(|item| !other.contains(item));
        Vec::from_iter(items.map(|item| format!("{sign} {}", shown(item))))
    };
    let differences = [only_in(from, to, "−"), only_in(to, from, "+")].concat();
    if differences.is_empty() {
        name.to_owned()
    } else {
        format!("{name}: {}", differences.join(", "))
    }
}

fn shortened(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    match line.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
