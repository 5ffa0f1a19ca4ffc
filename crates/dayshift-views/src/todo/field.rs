//! The fields of a TODO that a person can edit.

use dayshift_api::Error;
use dayshift_api::work::{Clearable, TodoUndo};

/// A field that a person can edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// One line.
    Title,
    /// `critical`, `high`, `medium` or `low`.
    Priority,
    /// A date or a phrase.
    Due,
    /// A date or a phrase, before which it is not handed out.
    Start,
    /// Set apart by commas. One that holds a comma stands in quotes.
    Labels,
    /// Ids, set apart by commas.
    DependsOn,
    /// An id.
    Parent,
    /// Ids, set apart by commas.
    Related,
    /// Their ids, set apart by commas.
    Requirements,
    /// Files or globs, set apart as labels are.
    Paths,
    /// A name.
    Assignee,
    /// Words, cron or an RRULE.
    Repeat,
    /// A line each. One that starts with `[x]` is ticked.
    Steps,
    /// Markdown.
    Body,
}

impl Field {
    /// In the order shown.
    pub const ALL: [Self; 14] = [
        Self::Title,
        Self::Priority,
        Self::Due,
        Self::Start,
        Self::Labels,
        Self::DependsOn,
        Self::Parent,
        Self::Related,
        Self::Requirements,
        Self::Paths,
        Self::Assignee,
        Self::Repeat,
        Self::Steps,
        Self::Body,
    ];

    /// Its argument's name, which an error gives as its `field`.
    pub const fn name(self) -> &'static str {
        self.wording().0
    }

    /// Its caption.
    pub const fn title(self) -> &'static str {
        self.wording().1
    }

    /// What to show in its box while that is empty.
    pub const fn example(self) -> &'static str {
        self.wording().2
    }

    /// Whether it takes several lines.
    pub const fn is_multiline(self) -> bool {
        matches!(self, Self::Steps | Self::Body)
    }

    /// Whether two people's additions and removals are both kept.
    pub(super) fn is_set(self) -> bool {
        TodoUndo::is_set(self.name())
    }

    /// What empties it. Links are removed by name, since the box leaves out those to deleted TODOs.
    pub(super) const fn clearable(self) -> Option<Clearable> {
        match self {
            Self::Title | Self::Priority | Self::DependsOn | Self::Related => None,
            Self::Due => Some(Clearable::Due),
            Self::Start => Some(Clearable::NotBefore),
            Self::Labels => Some(Clearable::Labels),
            Self::Parent => Some(Clearable::Parent),
            Self::Requirements => Some(Clearable::Requirements),
            Self::Paths => Some(Clearable::Paths),
            Self::Assignee => Some(Clearable::Assignee),
            Self::Repeat => Some(Clearable::Repeat),
            Self::Steps => Some(Clearable::Checklist),
            Self::Body => Some(Clearable::Body),
        }
    }

    /// The error with the name of its field, where it has that of an argument such as `add_related`.
    pub(super) fn name_in(error: Error) -> Error {
        let argument = error.field.as_deref().unwrap_or_default();
        let argument = argument.trim_start_matches("add_").trim_start_matches("remove_");
        let argument = argument.split('[').next().unwrap_or_default();
        match Self::ALL.into_iter().find(|field| field.name() == argument) {
            Some(field) => error.with_field(field.name()),
            None => error,
        }
    }

    const fn wording(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Title => ("title", "Title", ""),
            Self::Priority => ("priority", "Priority", ""),
            Self::Due => ("due", "Due", "Friday 5pm, in 3 business days"),
            Self::Start => ("not_before", "Starts", "Monday, tomorrow 9am"),
            Self::Labels => ("labels", "Labels", "api, docs"),
            Self::DependsOn => ("depends_on", "Depends on", "T-1, T-2"),
            Self::Parent => ("parent", "Subtask of", "T-1"),
            Self::Related => ("related", "Related", "T-1, T-2"),
            Self::Requirements => ("requirements", "Requirements", "FR-1, TR-2"),
            Self::Paths => ("paths", "Paths", "src/auth/**, README.md"),
            Self::Assignee => ("assignee", "Assignee", ""),
            Self::Repeat => ("repeat", "Repeat", "every Monday, 0 9 * * MON"),
            Self::Steps => ("checklist", "Steps", "One on each line"),
            Self::Body => ("body", "Details", "Markdown"),
        }
    }
}
