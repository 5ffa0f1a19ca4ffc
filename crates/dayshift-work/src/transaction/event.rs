//! The log of what has happened. An item's history is its part of that log.

use dayshift_api::Result;
use dayshift_api::work::{Event, EventKind};
use dayshift_store::{AsJson, Columns, Named, ToRow, Tx, format_once, params, record};
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::page::{self, shortened};
use super::{Work, edits};

/// The columns that [`Stored`] reads.
pub(crate) static COLUMNS: Columns = Columns::of::<Stored>();

/// The actor of what time alone did.
pub(crate) const CLOCK: &str = "dayshift";

record! {
    /// An event as the table `events` holds it.
    #[derive(Clone, Debug)]
    pub(crate) struct Stored {
        pub(crate) number: i64,
        pub(crate) at: Timestamp,
        #[column(Named("type"))]
        pub(crate) kind: String,
        pub(crate) subject: String,
        pub(crate) title: String,
        pub(crate) actor: String,
        pub(crate) actor_id: Option<String>,
        pub(crate) agent: Option<String>,
        #[column(AsJson)]
        pub(crate) details: Map<String, Value>,
    }
}

impl Stored {
    /// Names the agent whose lease it concerns.
    pub(crate) fn by(&mut self, agent: Option<&String>) -> &mut Self {
        self.agent = agent.cloned();
        self
    }

    /// Says that time did it, and not the caller who found it out.
    pub(crate) fn by_the_clock(&mut self) {
        self.actor = CLOCK.to_owned();
        self.actor_id = None;
    }

    /// The event with all that is known of it.
    pub(crate) fn whole(self, work: &Work<'_>) -> Result<Event> {
        Ok(self.unpacked(work)?.shown(work))
    }

    /// With the whole of each long value that changed, of which it holds only the start.
    pub(crate) fn unpacked(mut self, work: &Work<'_>) -> Result<Self> {
        edits::unpack(work, &mut self)?;
        Ok(self)
    }

    /// The event without its actor's id, and with long texts and lists in its details cut short.
    pub(crate) fn brief(mut self, work: &Work<'_>) -> Event {
        self.actor_id = None;
        edits::strip(&mut self.details);
        self.details.values_mut().for_each(abridge);
        self.shown(work)
    }

    fn shown(self, work: &Work<'_>) -> Event {
        Event {
            cursor: self.number.to_string(),
            kind: EventKind::from_parts(&self.kind, &self.details),
            at: work.moment(self.at),
            subject: self.subject,
            title: self.title,
            actor: self.actor,
            actor_id: self.actor_id,
            agent: self.agent,
            details: self.details,
        }
    }
}

impl page::Bounded for Event {
    fn most_bytes(&self) -> usize {
        /// The names of the fields, with the longest cursor and moment.
        const FRAME: usize = 170;
        let texts = [self.kind.name(), &self.subject, &self.title, &self.actor];
        let names = [&self.agent, &self.actor_id].into_iter().flatten().map(String::as_str);
        let details = if self.details.is_empty() { 0 } else { page::json_size(&self.details) };
        FRAME + texts.into_iter().chain(names).map(page::text_size).sum::<usize>() + details
    }
}

pub(super) fn abridge(value: &mut Value) {
    match value {
        Value::String(text) => *text = shortened(text, 160),
        Value::Array(items) => {
            if items.len() > 10 {
                items.splice(10.., ["…".into()]);
            }
            items.iter_mut().for_each(abridge);
        }
        Value::Object(fields) => fields.values_mut().for_each(abridge),
        _ => {}
    }
}

impl Work<'_> {
    /// Records that something happened to the item `subject`.
    pub(crate) fn emit(
        &mut self,
        kind: EventKind,
        subject: impl Into<String>,
        title: &str,
    ) -> &mut Stored {
        self.workspace.last_event += 1;
        self.events.push_mut(Stored {
            number: self.workspace.last_event,
            at: self.now,
            kind: kind.name().to_owned(),
            subject: subject.into(),
            title: title.to_owned(),
            actor: self.actor.clone(),
            actor_id: self.identity.clone(),
            agent: self.agent.clone(),
            details: kind.into_details(),
        })
    }
}

pub(super) fn insert(tx: &Tx, workspace: i64, events: &[Stored]) -> Result<()> {
    let rows: Vec<_> = events.iter().map(|event| event.values_after(&params![workspace])).collect();
    tx.insert_many(format_once!("INSERT INTO events (workspace, {COLUMNS})"), &rows, "")
}
