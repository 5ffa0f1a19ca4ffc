//! A piece of work, apart from any tracker.

use dayshift_api::requirement::{Criterion, Kind};
use dayshift_api::work::{Priority, Question, Status, Step};
use jiff::Timestamp;
use jiff::civil::Date;

use crate::Report;

/// Where a file came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Beads' `issues.jsonl`.
    Beads,
    /// Task Master's `tasks.json`, tagged or not.
    TaskMaster,
    /// Backlog.md's task files.
    Backlog,
    /// A `todo.yaml` of sections and priorities.
    TodoYaml,
    /// Jira's CSV, or the JSON of its API.
    Jira,
    /// Linear's CSV.
    Linear,
    /// GitHub's issues, as CSV or JSON.
    GitHub,
    /// Asana's tasks.
    Asana,
    /// Trello's cards.
    Trello,
    /// The CSV that [`crate::Writer`] writes.
    DayshiftCsv,
    /// The Markdown that [`crate::Writer`] writes.
    DayshiftMarkdown,
    /// Plans and requirement documents in Markdown.
    Markdown,
    /// Any other table.
    Spreadsheet,
    /// Any other tables, in an Excel workbook.
    Workbook,
    /// Any other list of JSON objects.
    Json,
}

impl Format {
    /// Its short name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Beads => "beads",
            Self::TaskMaster => "taskmaster",
            Self::Backlog => "backlog-md",
            Self::TodoYaml => "todo-yaml",
            Self::Jira => "jira",
            Self::Linear => "linear",
            Self::GitHub => "github",
            Self::Asana => "asana",
            Self::Trello => "trello",
            Self::DayshiftCsv => "dayshift-csv",
            Self::DayshiftMarkdown => "dayshift-markdown",
            Self::Markdown => "markdown",
            Self::Spreadsheet => "csv",
            Self::Workbook => "xlsx",
            Self::Json => "json",
        }
    }

    /// What imported TODOs keep as part of their source, by which the next import knows them.
    pub fn source(self) -> &'static str {
        match self {
            // Stores hold these tables' rows from when they were read as plain CSV, or saved as it.
            Self::Asana | Self::Workbook => Self::Spreadsheet.name(),
            _ => self.name(),
        }
    }
}

/// All that a file or folder held.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Where it came from.
    pub format: Format,
    /// Its items in their order. No two have the same key.
    pub items: Vec<Item>,
    /// Its requirements. It may have these and no items.
    pub requirements: Vec<Requirement>,
    /// What was left out or assumed.
    pub report: Report,
}

/// A requirement as its document gives it. It is not yet held to any limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Requirement {
    /// Its id, behind its spec's name if it is in a spec's folder.
    pub id: String,
    /// Where it stands, such as `spec.md:12`.
    pub place: String,
    /// What it is about.
    pub kind: Kind,
    /// What is required, on one line.
    pub title: String,
    /// The part of the product that it is for.
    pub scope: Option<String>,
    /// The details, in Markdown.
    pub body: String,
    /// Its acceptance criteria.
    pub criteria: Vec<Criterion>,
    /// The ids of the others in its document that it names or stands in.
    pub links: Vec<String>,
}

/// One piece of work. One that was read is within the limits of a TODO.
///
/// A link is the key of another item, which may lie outside the batch. Links may form cycles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    /// Its id where it came from, or a digest of its title if it had none.
    pub key: String,
    /// What is to be done, on one line.
    pub title: String,
    /// The details, in Markdown.
    pub body: String,
    /// How far it has come. One that was read is never claimed.
    pub status: Status,
    /// How urgent it is.
    pub priority: Priority,
    /// Its labels.
    pub labels: Vec<String>,
    /// Who is meant to do it.
    pub assignee: Option<String>,
    /// The item that it is a subtask of.
    pub parent: Option<String>,
    /// The items that must finish first.
    pub depends_on: Vec<String>,
    /// Items that are linked to it without blocking.
    pub related: Vec<String>,
    /// When it is due.
    pub due: Option<Due>,
    /// When it may start.
    pub not_before: Option<Timestamp>,
    /// The files or globs that it will touch.
    pub paths: Vec<String>,
    /// What a person has yet to answer.
    pub question: Option<Question>,
    /// Whether its work waits for a person's approval.
    pub in_review: bool,
    /// Why it is parked.
    pub parked: Option<String>,
    /// The rule by which it repeats, unchecked.
    pub repeat: Option<String>,
    /// The requirements that it serves.
    pub requirements: Vec<String>,
    /// Its steps.
    pub checklist: Vec<Step>,
    /// Its comments, oldest first.
    pub comments: Vec<Comment>,
    /// What was done.
    pub summary: Option<String>,
    /// Who made it.
    pub created_by: Option<String>,
    /// When it was made.
    pub created_at: Option<Timestamp>,
    /// When it last changed.
    pub updated_at: Option<Timestamp>,
    /// When it was completed or cancelled.
    pub finished_at: Option<Timestamp>,
}

/// When an item is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    /// By the end of a day.
    Day(Date),
    /// At a moment.
    At(Timestamp),
}

/// A note on an item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comment {
    /// When it was written.
    pub at: Option<Timestamp>,
    /// Who wrote it.
    pub author: Option<String>,
    /// The note.
    pub text: String,
}
