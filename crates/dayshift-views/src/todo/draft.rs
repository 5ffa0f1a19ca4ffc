//! A TODO's fields as a person types them, and saving them without undoing anyone's work.

use dayshift_api::work::{
    Clearable, NewTodo, Priority, Todo, TodoCreate, TodoGet, TodoReadDue, TodoUpdate,
};
use dayshift_api::{Client, Code, Error, Result, comma_separated};
use serde::{Deserialize, Serialize};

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

    /// Its argument's name, which an error gives as its `field`.
    pub const fn name(self) -> &'static str {
        self.names().0
    }

    /// Its caption.
    pub const fn title(self) -> &'static str {
        self.names().1
    }

    /// What empties it, if it can be empty.
    const fn clearable(self) -> Option<Clearable> {
        match self {
            Self::Title | Self::Priority => None,
            Self::Due => Some(Clearable::Due),
            Self::Labels => Some(Clearable::Labels),
            Self::DependsOn => Some(Clearable::DependsOn),
            Self::Parent => Some(Clearable::Parent),
            Self::Assignee => Some(Clearable::Assignee),
            Self::Repeat => Some(Clearable::Repeat),
            Self::Body => Some(Clearable::Body),
        }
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
    pub fn of(todo: &Todo) -> Self {
        let due = todo.due.map(|due| match due.time() {
            None => due.date().to_string(),
            Some(time) if time.second() == 0 => {
                format!("{} {}", due.date(), time.strftime("%H:%M"))
            }
            Some(time) => format!("{} {}", due.date(), time.strftime("%H:%M:%S")),
        });
        let mut draft = Self::default();
        for (field, text) in [
            (Field::Title, todo.title.clone()),
            (Field::Priority, todo.priority.to_string()),
            (Field::Due, due.unwrap_or_default()),
            (Field::Labels, todo.labels.join(", ")),
            (Field::DependsOn, comma_separated(&todo.depends_on)),
            (Field::Parent, todo.parent.map(String::from).unwrap_or_default()),
            (Field::Assignee, todo.assignee.clone().unwrap_or_default()),
            (Field::Repeat, todo.repeat.clone().unwrap_or_default()),
            (Field::Body, todo.body().to_owned()),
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
        workspace: &str,
        key: Option<&str>,
    ) -> Result<Todo> {
        self.check_title()?;
        let todo = NewTodo {
            title: self.get(Field::Title).to_owned(),
            body: self.given(Field::Body),
            priority: self.priority()?,
            labels: self.labels(),
            parent: self.given(Field::Parent),
            depends_on: self.depends_on(),
            due: self.given(Field::Due),
            repeat: self.given(Field::Repeat),
            assignee: self.given(Field::Assignee),
            ..NewTodo::default()
        };
        let idempotency_key = key.map(str::to_owned);
        client.run(&TodoCreate { todo, idempotency_key, workspace: Some(workspace.to_owned()) })
    }

    /// A field's text, unless it is empty. The service reads it, and explains a bad value.
    fn given(&self, field: Field) -> Option<String> {
        let text = self.get(field);
        (!text.is_empty()).then(|| text.to_owned())
    }

    fn priority(&self) -> Result<Option<Priority>> {
        let priority = self.given(Field::Priority).map(|text| text.parse::<Priority>());
        priority.transpose().map_err(|error| error.with_field(Field::Priority.name()))
    }

    fn labels(&self) -> Vec<String> {
        self.get(Field::Labels).split(',').filter_map(non_blank).collect()
    }

    fn depends_on(&self) -> Vec<String> {
        self.get(Field::DependsOn).split([',', ' ']).filter_map(non_blank).collect()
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
    pub fn of(todo: &Todo) -> Self {
        let base = Draft::of(todo);
        Self { id: todo.id.to_string(), typed: base.clone(), base }
    }

    /// The same changes on top of the TODO as it is now, and where they clash with another's.
    ///
    /// After a `VERSION_CONFLICT` a host shows both, and saving the new edit keeps the person's.
    pub fn rebased(&self, client: &dyn Client, workspace: &str) -> Result<(Self, Vec<Clash>)> {
        Ok(self.onto(&self.current(client, workspace)?))
    }

    /// Saves the fields that the person changed. Others' changes to other fields stay.
    pub(crate) fn save(&self, client: &dyn Client, workspace: &str) -> Result<Todo> {
        self.typed.check_title()?;
        let current = self.current(client, workspace)?;
        let (edit, clashes) = self.onto(&current);
        if !clashes.is_empty() {
            let fields: Vec<_> = clashes.iter().map(|clash| clash.field.title()).collect();
            let message =
                format!("Someone else changed {} meanwhile: {}", self.id, fields.join(", "));
            return Err(Error::new(Code::VersionConflict, message)
                .with_hint("What you typed is kept. Compare it with theirs, and save again"));
        }
        if edit.typed == edit.base {
            return Ok(current);
        }
        let mut changes = Draft::default();
        let mut clear = Vec::new();
        for field in edit.changed() {
            match edit.typed.get(field) {
                "" => clear.extend(field.clearable()),
                text => changes.set(field, text),
            }
        }
        client.run(&TodoUpdate {
            id: self.id.clone(),
            title: changes.given(Field::Title),
            body: changes.given(Field::Body),
            priority: changes.priority()?,
            labels: changes.labels(),
            parent: changes.given(Field::Parent),
            depends_on: changes.depends_on(),
            due: changes.given(Field::Due),
            repeat: changes.given(Field::Repeat),
            assignee: changes.given(Field::Assignee),
            clear,
            expected_version: Some(current.version),
            workspace: Some(workspace.to_owned()),
            ..TodoUpdate::default()
        })
    }

    fn current(&self, client: &dyn Client, workspace: &str) -> Result<Todo> {
        client.run(&TodoGet { id: self.id.clone(), workspace: Some(workspace.to_owned()) })
    }

    fn changed(&self) -> impl Iterator<Item = Field> {
        Field::ALL.into_iter().filter(|field| self.typed.get(*field) != self.base.get(*field))
    }

    fn onto(&self, current: &Todo) -> (Self, Vec<Clash>) {
        let mut edit = Self::of(current);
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

/// What a due phrase would be saved as, or why it would be refused, to show while it is typed.
pub fn read_due(client: &dyn Client, scope: &Scope, text: &str) -> Label {
    let Some(due) = non_blank(text) else { return Label::new("No due date", Tone::Quiet) };
    match client.run(&TodoReadDue { due, workspace: scope.argument() }) {
        Err(error) => Label::new(error.message, Tone::Bad),
        Ok(reading) => {
            let due = scope.zoned(reading.due.timestamp());
            let is_past = due < scope.now;
            let mut parts = vec![label::in_full(&due)];
            if is_past {
                parts.push("That is in the past".to_owned());
            }
            parts.extend(reading.warnings);
            Label::new(parts.join(". "), if is_past { Tone::Warning } else { Tone::Good })
        }
    }
}
