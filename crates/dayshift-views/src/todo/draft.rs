//! A TODO's fields as a person types them.

use dayshift_api::work::{NewTodo, Priority, Step, Todo, TodoCreate, TodoReadDue};
use dayshift_api::{Client, Error, Result, TodoId, comma_separated};
use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};

use super::{Field, items};
use crate::scope::non_blank;
use crate::{Label, Scope, Tone, label};

/// The text of each [`Field`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft([String; Field::ALL.len()]);

impl Draft {
    /// A TODO's fields, written so that they read back the same.
    pub fn of(todo: &Todo) -> Self {
        let due = todo.due.map(|due| written(due.date(), due.time()));
        let start = todo.not_before.map(|start| {
            let start = start.datetime();
            written(start.date(), Some(start.time()).filter(|time| *time != Time::MIN))
        });
        let step = |it: &Step| format!("[{}] {}\n", if it.done { 'x' } else { ' ' }, it.text);
        let mut draft = Self::default();
        for field in Field::ALL {
            let text = match field {
                Field::Title => todo.title.clone(),
                Field::Priority => todo.priority.to_string(),
                Field::Due => due.clone().unwrap_or_default(),
                Field::Start => start.clone().unwrap_or_default(),
                Field::Labels => items::join(&todo.labels),
                Field::DependsOn => comma_separated(&todo.depends_on),
                Field::Parent => comma_separated(todo.parent.as_slice()),
                Field::Related => comma_separated(&todo.related),
                Field::Requirements => comma_separated(&todo.requirements),
                Field::Paths => items::join(&todo.paths),
                Field::Assignee => todo.assignee.clone().unwrap_or_default(),
                Field::Repeat => todo.repeat.clone().unwrap_or_default(),
                Field::Steps => todo.checklist.iter().map(step).collect(),
                Field::Body => todo.body().to_owned(),
            };
            draft.set(field, &text);
        }
        draft
    }

    /// One field's text.
    pub fn get(&self, field: Field) -> &str {
        &self.0[field as usize]
    }

    /// Sets one field. The line ends and outer blanks that editors and browsers add are dropped.
    pub fn set(&mut self, field: Field, text: &str) {
        // Only what a box gives back unaltered is kept, or an untouched field would seem changed.
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}");
        let text = if field.is_multiline() {
            // A body's first line may be indented code.
            text.trim_start_matches('\n').to_owned()
        } else {
            text.trim().replace('\n', " ")
        };
        text.trim_end().clone_into(&mut self.0[field as usize]);
    }

    /// Makes it a new TODO. With the same `key`, a form sent twice makes one.
    pub(crate) fn create(
        &self,
        client: &dyn Client,
        workspace: &str,
        key: Option<&str>,
    ) -> Result<Todo> {
        self.check_title()?;
        let todo = NewTodo {
            title: self.get(Field::Title).to_owned(),
            body: self.given(Field::Body),
            priority: self.priority()?,
            labels: self.items(Field::Labels),
            parent: self.given(Field::Parent),
            depends_on: self.items(Field::DependsOn),
            related: self.items(Field::Related),
            due: self.given(Field::Due),
            not_before: self.given(Field::Start),
            paths: self.items(Field::Paths),
            repeat: self.given(Field::Repeat),
            checklist: self.items(Field::Steps),
            requirements: self.items(Field::Requirements),
            assignee: self.given(Field::Assignee),
        };
        let idempotency_key = key.map(str::to_owned);
        let input = TodoCreate { todo, idempotency_key, workspace: Some(workspace.to_owned()) };
        client.run(&input).map_err(Field::name_in)
    }

    /// A field's text, unless it is empty. The service reads it, and explains a bad value.
    pub(super) fn given(&self, field: Field) -> Option<String> {
        let text = self.get(field);
        (!text.is_empty()).then(|| text.to_owned())
    }

    /// Whether a field holds nothing. A list may still have its commas.
    pub(super) fn is_empty(&self, field: Field) -> bool {
        if field.is_set() { self.items(field).is_empty() } else { self.get(field).is_empty() }
    }

    pub(super) fn priority(&self) -> Result<Option<Priority>> {
        let priority = self.given(Field::Priority).map(|text| text.parse::<Priority>());
        priority.transpose().map_err(|error| error.with_field(Field::Priority.name()))
    }

    /// The items of a field that is a list.
    pub(super) fn items(&self, field: Field) -> Vec<String> {
        let text = self.get(field);
        let ids = || text.split([',', ' ']).filter_map(non_blank);
        // `t-1` and `1` are no other TODO than `T-1`.
        let spelt_alike = |id: String| id.parse::<TodoId>().map_or(id, String::from);
        match field {
            Field::DependsOn | Field::Related => ids().map(spelt_alike).collect(),
            Field::Requirements => ids().collect(),
            Field::Steps => text.lines().filter_map(non_blank).collect(),
            _ => items::split(text),
        }
    }

    pub(super) fn check_title(&self) -> Result<()> {
        match self.get(Field::Title) {
            "" => Err(Error::invalid("title", "A TODO needs a title")),
            _ => Ok(()),
        }
    }
}

fn written(date: Date, time: Option<Time>) -> String {
    match time {
        None => date.to_string(),
        Some(time) if time.second() == 0 => format!("{date} {}", time.strftime("%H:%M")),
        Some(time) => format!("{date} {}", time.strftime("%H:%M:%S")),
    }
}

/// What a due phrase would be saved as, or why it would be refused, to show while it is typed.
pub fn read_due(client: &dyn Client, scope: &Scope, text: &str) -> Label {
    let Some(due) = non_blank(text) else { return Label::new("No due date", Tone::Quiet) };
    match client.run(&TodoReadDue { due, workspace: scope.argument() }) {
        Err(error) => Label::new(error.message, Tone::Bad),
        Ok(reading) => {
            let due = scope.zoned(reading.due.timestamp());
            let is_past = due < scope.now;
            let mut parts =
                vec![format!("{} ({})", label::in_full(&due), scope.workspace.timezone)];
            if is_past {
                parts.push("That is in the past".to_owned());
            }
            parts.extend(reading.warnings);
            Label::new(parts.join(". "), if is_past { Tone::Warning } else { Tone::Good })
        }
    }
}
