//! One attempt in full.

use dayshift_api::crew::{CrewOutput, CrewStatus, OutputPart};
use dayshift_api::work::{Attempt, OutputKind, TodoAttempts, TodoGet};
use dayshift_api::{Client, Code, Error, Result, TodoId};
use jiff::SignedDuration;

use super::{AttemptRow, readable, words};
use crate::diff::Diff;
use crate::{CrewFilter, Scope};

/// How much of a log is shown at once.
const LOG_BYTES: u32 = 24_000;
/// More than a run keeps of a diff.
pub(crate) const DIFF_BYTES: u32 = 3_000_000;
/// For so long after an attempt's end, its run may still publish its last lines and its diff.
const LAST_WORDS: SignedDuration = SignedDuration::from_secs(20);
/// The most attempts that the service lists as going on.
const MAX_LIVE: u32 = 500;

/// An attempt with one of its outputs.
#[derive(Clone, Debug)]
pub struct AttemptDetail {
    /// The id that was asked for.
    pub id: String,
    /// The attempt in few words.
    pub row: AttemptRow,
    /// How many attempts its TODO has had.
    pub of: u32,
    /// Names and values of its lesser facts.
    pub facts: Vec<(&'static str, String)>,
    /// Which output was asked for.
    pub kind: OutputKind,
    /// That output.
    pub output: Output,
    /// Whether more may be published of it at any moment.
    pub is_changing: bool,
}

/// What is shown of an attempt's output.
#[derive(Clone, Debug)]
pub enum Output {
    /// Why there is nothing to show.
    Missing(&'static str),
    /// A part of a log, or the end of a check's output.
    Text {
        /// Its lines, made [`readable`].
        text: String,
        /// The [`CrewFilter::before`] that keeps showing this part, however the log grows.
        end: u32,
        /// The [`CrewFilter::before`] of the part before it, if there is one.
        earlier: Option<u32>,
        /// That of the part after it, unless it is the last.
        later: Option<u32>,
    },
    /// What it changed.
    Diff(Diff),
}

impl AttemptDetail {
    /// Loads the attempt `id`, such as `T-12.3`. A TODO's id stands for its latest.
    pub fn load(client: &dyn Client, scope: &Scope, id: &str, filter: &CrewFilter) -> Result<Self> {
        let (todo, number) = AttemptRow::parse_id(id)?;
        let (attempt, of) = find(client, scope, todo, number)?;
        let title = match client.run(&TodoGet { id: todo.to_string(), workspace: scope.argument() })
        {
            Ok(todo) => todo.title,
            // Its attempts outlast its deletion or its move, which this names.
            Err(error) if error.code == Code::NotFound => error.message,
            Err(error) => return Err(error),
        };
        let mut row = AttemptRow::whole(todo, &title, &attempt, scope);
        if attempt.end.is_none() {
            let input =
                CrewStatus { limit: Some(MAX_LIVE), tails: None, workspace: scope.argument() };
            let report = client.run(&input)?;
            let mut attempts = report.attempts.iter();
            if let Some(live) = attempts.find(|it| it.id == todo && it.attempt == attempt.number) {
                row.add_progress(live, &report, scope);
            }
        }
        let now = scope.now.timestamp();
        let is_changing =
            attempt.end.is_none_or(|end| now.duration_since(end.timestamp()) < LAST_WORDS);
        let output = if row.outputs.contains(&filter.output) {
            read(client, scope, &row, filter)?
        } else {
            Output::Missing(why_missing(scope, &attempt, filter.output))
        };
        Ok(Self {
            id: id.to_owned(),
            facts: facts(&row, &attempt),
            row,
            of,
            kind: filter.output,
            output,
            is_changing,
        })
    }

    /// The ids of the attempts before and after it.
    pub fn neighbours(&self) -> [Option<String>; 2] {
        let AttemptRow { todo, number, .. } = self.row;
        [number - 1, number + 1]
            .map(|it| (1..=self.of).contains(&it).then(|| format!("{todo}.{it}")))
    }
}

/// The attempt with `number`, or else the latest, and how many there are.
fn find(
    client: &dyn Client,
    scope: &Scope,
    todo: TodoId,
    number: Option<u32>,
) -> Result<(Attempt, u32)> {
    let wanted = number.unwrap_or(1);
    let mut page = client.run(&TodoAttempts {
        id: todo.to_string(),
        limit: Some(1),
        cursor: Some((wanted - 1).to_string()),
        workspace: scope.argument(),
    })?;
    let total = page.total as u32;
    if number.is_none() && total > 1 {
        return find(client, scope, todo, Some(total));
    }
    let attempt = page.items.pop().filter(|attempt| attempt.number == wanted);
    let missing = || Error::new(Code::NotFound, format!("{todo} has no attempt {wanted}"));
    Ok((attempt.ok_or_else(missing)?, total))
}

fn facts(row: &AttemptRow, attempt: &Attempt) -> Vec<(&'static str, String)> {
    let commit = attempt.facts.commit.as_deref().map(words::commit);
    let facts = [
        ("Began", Some(row.began.clone())),
        ("Branch", attempt.facts.branch.clone()),
        ("Commit", commit),
        ("Check", attempt.check.as_ref().map(|check| check.command.clone())),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn why_missing(scope: &Scope, attempt: &Attempt, kind: OutputKind) -> &'static str {
    let is_going_on = attempt.end.is_none();
    match kind {
        _ if !scope.may::<CrewOutput>() => "Only members can read logs, changes and checks.",
        OutputKind::Log if is_going_on => {
            "There is no log so far. Only an agent under `dayshift run` has one."
        }
        OutputKind::Log => {
            "There is no log. Only an agent under `dayshift run` has one, which is kept for up to 30 days."
        }
        OutputKind::Diff if is_going_on => "Its changes are shown once its agent has exited.",
        OutputKind::Diff => "No changes are kept of this attempt.",
        OutputKind::Check if attempt.check.is_some() => "The check's output is no longer kept.",
        OutputKind::Check => "Its work has not been checked.",
    }
}

fn read(
    client: &dyn Client,
    scope: &Scope,
    row: &AttemptRow,
    filter: &CrewFilter,
) -> Result<Output> {
    let is_diff = filter.output == OutputKind::Diff;
    let OutputPart { text, start, end, bytes, complete, .. } = client.run(&CrewOutput {
        id: row.todo.to_string(),
        kind: Some(filter.output),
        attempt: Some(row.number),
        from: None,
        before: (!is_diff).then(|| filter.before.unwrap_or(u32::MAX)),
        limit: Some(if is_diff { DIFF_BYTES } else { LOG_BYTES }),
        workspace: scope.argument(),
    })?;
    if is_diff {
        return Ok(Output::Diff(Diff::parse(&text, !complete)));
    }
    if bytes == 0 {
        return Ok(Output::Missing("Nothing was printed."));
    }
    Ok(Output::Text {
        text: readable(&text),
        end,
        earlier: (start > 0 && !text.is_empty()).then_some(start),
        later: (end < bytes).then(|| end + LOG_BYTES),
    })
}
