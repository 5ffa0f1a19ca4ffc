//! A TODO's fields as a person types them, and saving them without undoing anyone's work.

use dayshift_api::work::{Todo, TodoCreate, TodoGet, TodoReadDue, TodoUpdate};
use dayshift_api::{Client, Code, Due, Error, Operation, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::scope::non_blank;
use crate::{Label, Scope, Tone, label};

/// A field that a person can edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// One line.
    Title,
    /// `critical`, `high`, `medium` or `low`.
    Priority,
    /// A date or a phrase.
    Due,
    /// Set apart by commas.
    Labels,
    /// Ids, set apart by commas.
    DependsOn,
    /// An id.
    Parent,
    /// A name.
    Assignee,
    /// Cron or an RRULE.
    Repeat,
    /// Markdown.
    Body,
}

impl Field {
    /// In the order shown.
    pub const ALL: [Self; 9] = [
        Self::Title,
        Self::Priority,
        Self::Due,
        Self::Labels,
        Self::DependsOn,
        Self::Parent,
        Self::Assignee,
        Self::Repeat,
        Self::Body,
    ];

    /// Its argument's name, by which an error blames it.
    pub const fn name(self) -> &'static str {
        self.names().0
    }

    /// Its caption.
    pub const fn title(self) -> &'static str {
        self.names().1
    }

    const fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Title => ("title", "Title"),
            Self::Priority => ("priority", "Priority"),
            Self::Due => ("due", "Due"),
            Self::Labels => ("labels", "Labels"),
            Self::DependsOn => ("depends_on", "Depends on"),
            Self::Parent => ("parent", "Subtask of"),
            Self::Assignee => ("assignee", "Assignee"),
            Self::Repeat => ("repeat", "Repeat"),
            Self::Body => ("body", "Details"),
        }
    }
}

/// The text of each [`Field`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft([String; Field::ALL.len()]);

impl Draft {
    /// A TODO's fields, written so that they read back the same.
    pub fn of(todo: &Todo, scope: &Scope) -> Self {
        let due = todo.due.map(|due| scope.zoned(due.timestamp())).map(|due| match due.second() {
            _ if Due::new(&due).is_whole_day() => due.date().to_string(),
            0 => due.strftime("%Y-%m-%d %H:%M").to_string(),
            _ => due.strftime("%Y-%m-%d %H:%M:%S").to_string(),
        });
        let mut draft = Self::default();
        for (field, text) in [
            (Field::Title, todo.title.clone()),
            (Field::Priority, todo.priority.to_string()),
            (Field::Due, due.unwrap_or_default()),
            (Field::Labels, todo.labels.join(", ")),
            (Field::DependsOn, todo.depends_on.join(", ")),
            (Field::Parent, todo.parent.clone().unwrap_or_default()),
            (Field::Assignee, todo.assignee.clone().unwrap_or_default()),
            (Field::Repeat, todo.repeat.clone().unwrap_or_default()),
            (Field::Body, todo.body.clone()),
        ] {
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
        let text = match field {
            // A body's first line may be indented code.
            Field::Body => text.trim_start_matches('\n').to_owned(),
            _ => text.trim().replace('\n', " "),
        };
        text.trim_end().clone_into(&mut self.0[field as usize]);
    }

    /// Makes it a new TODO. With the same `key`, a form sent twice makes one.
    pub(crate) fn create(
        &self,
        client: &dyn Client,
        scope: &Scope,
        key: Option<&str>,
    ) -> Result<Todo> {
        self.check_title()?;
        let given = Field::ALL.into_iter().filter(|field| !self.get(*field).is_empty());
        let mut arguments = self.arguments(given);
        arguments.insert("idempotency_key".into(), key.into());
        send::<TodoCreate>(client, scope, arguments)
    }

    fn arguments(&self, fields: impl Iterator<Item = Field>) -> Map<String, Value> {
        let value = |field| match field {
            Field::Labels => self.get(field).split(',').filter_map(non_blank).collect(),
            Field::DependsOn => self.get(field).split([',', ' ']).filter_map(non_blank).collect(),
            _ => json!(self.get(field)),
        };
        fields.map(|field| (field.name().to_owned(), value(field))).collect()
    }

    fn check_title(&self) -> Result<()> {
        match self.get(Field::Title) {
            "" => Err(Error::invalid("title", "A TODO needs a title")),
            _ => Ok(()),
        }
    }
}

/// An edit of one TODO: its fields when the person began, and as they have typed them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The TODO's id.
    pub id: String,
    /// What they started from.
    pub base: Draft,
    /// What they want.
    pub typed: Draft,
}

/// A field that someone else changed while the person was changing it too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// The field.
    pub field: Field,
    /// What it holds now.
    pub theirs: String,
}

impl Edit {
    /// Begins an edit with nothing changed.
    pub fn of(todo: &Todo, scope: &Scope) -> Self {
        let base = Draft::of(todo, scope);
        Self { id: todo.id.clone(), typed: base.clone(), base }
    }

    /// The same changes on top of the TODO as it is now, and where they clash with another's.
    ///
    /// After a `VERSION_CONFLICT` a host shows both, and saving the new edit keeps the person's.
    pub fn rebased(&self, client: &dyn Client, scope: &Scope) -> Result<(Self, Vec<Clash>)> {
        Ok(self.onto(&self.current(client, scope)?, scope))
    }

    /// Saves the fields that the person changed. Others' changes to other fields stay.
    pub(crate) fn save(&self, client: &dyn Client, scope: &Scope) -> Result<Todo> {
        self.typed.check_title()?;
        let current = self.current(client, scope)?;
        let (edit, clashes) = self.onto(&current, scope);
        if !clashes.is_empty() {
            let fields = Vec::from_iter(clashes.iter().map(|clash| clash.field.title()));
            let message =
                format!("Someone else changed {} meanwhile: {}", self.id, fields.join(", "));
            return Err(Error::new(Code::VersionConflict, message)
                .with_hint("What you typed is kept. Compare it with theirs, and save again"));
        }
        if edit.typed == edit.base {
            return Ok(current);
        }
        let is_emptied =
            |field: &Field| *field != Field::Priority && edit.typed.get(*field).is_empty();
        let mut arguments = edit.typed.arguments(edit.changed().filter(|it| !is_emptied(it)));
        arguments.extend([
            ("id".into(), json!(self.id)),
            ("clear".into(), edit.changed().filter(is_emptied).map(Field::name).collect()),
            ("expected_version".into(), json!(current.version)),
        ]);
        send::<TodoUpdate>(client, scope, arguments)
    }

    fn current(&self, client: &dyn Client, scope: &Scope) -> Result<Todo> {
        client.run(&TodoGet { id: self.id.clone(), workspace: scope.argument() })
    }

    fn changed(&self) -> impl Iterator<Item = Field> {
        Field::ALL.into_iter().filter(|field| self.typed.get(*field) != self.base.get(*field))
    }

    fn onto(&self, current: &Todo, scope: &Scope) -> (Self, Vec<Clash>) {
        let mut edit = Self::of(current, scope);
        let mut clashes = Vec::new();
        for field in self.changed() {
            let mine = self.typed.get(field);
            let theirs = edit.base.get(field);
            if theirs != self.base.get(field) && theirs != mine {
                clashes.push(Clash { field, theirs: theirs.to_owned() });
            }
            edit.typed.set(field, mine);
        }
        (edit, clashes)
    }
}

/// Sends text as it was typed, so that the service's own words explain a bad value.
fn send<O: Operation<Output = Todo>>(
    client: &dyn Client,
    scope: &Scope,
    mut arguments: Map<String, Value>,
) -> Result<Todo> {
    arguments.insert("workspace".into(), json!(scope.key));
    let answer = client.call(O::SPEC.name, arguments.into())?;
    serde_json::from_str(&answer.json)
        .map_err(|error| Error::new(Code::InternalError, error.to_string()))
}

/// What a due phrase would be saved as, or why it would be refused, to show while it is typed.
pub fn read_due(client: &dyn Client, scope: &Scope, text: &str) -> Label {
    let Some(due) = non_blank(text) else { return Label::new("No due date", Tone::Quiet) };
    match client.run(&TodoReadDue { due, workspace: scope.argument() }) {
        Err(error) => Label::new(error.message, Tone::Bad),
        Ok(reading) => {
            let due = scope.zoned(reading.due.timestamp());
            let is_past = due < scope.now;
            let mut parts = vec![label::in_full(&due)];
            parts.extend(is_past.then(|| "That is in the past".to_owned()));
            parts.extend(reading.warnings);
            Label::new(parts.join(". "), if is_past { Tone::Warning } else { Tone::Good })
        }
    }
}
