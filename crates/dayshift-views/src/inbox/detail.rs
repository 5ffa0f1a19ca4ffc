//! One item of the inbox, with all that a person needs to decide.

use dayshift_api::crew::{CrewOutput, OutputPart};
use dayshift_api::triage::TriageGet;
use dayshift_api::work::{
    Attempt, Check, CommentKind, InboxGet, InboxItem, InboxKind, OutputKind, TodoAttempts, TodoGet,
};
use dayshift_api::{Client, Result};

use super::row::{InboxRow, split_key};
use crate::crew::{DIFF_BYTES, words};
use crate::diff::Diff;
use crate::{Label, Location, Scope, Tab, Tone, present_key};

/// As many failed attempts as park a TODO.
const ATTEMPTS_SHOWN: u32 = 3;
const NOTE_CHARS: usize = 600;
const OUTPUT_BYTES: u32 = 4000;

/// An item in full. What does not apply to its kind is empty.
#[derive(Clone, Debug)]
pub struct InboxDetail {
    /// The item, with its text whole.
    pub row: InboxRow,
    /// What the TODO asks for, in Markdown.
    pub body: String,
    /// Names and values, such as the branch.
    pub facts: Vec<(&'static str, String)>,
    /// For a review: why earlier work on it was last sent back.
    pub rejection: Option<String>,
    /// For a parked TODO: how its last attempts ended, the latest first, each with what it said.
    pub attempts: Vec<(String, String)>,
    /// Where the log of its last attempt is, if there is one that the person may read.
    pub log: Option<Location>,
    /// The last check of the work.
    pub check: Option<Check>,
    /// The end of what the check printed, or the triage command.
    pub output: Option<String>,
    /// For a review: the changes, or why they cannot be shown.
    pub diff: Option<Result<Diff, &'static str>>,
}

impl InboxDetail {
    /// Loads the item whose [`InboxRow::key`] this is.
    pub fn load(client: &dyn Client, scope: &Scope, key: &str) -> Result<Self> {
        let (id, elsewhere) = split_key(key);
        let elsewhere = elsewhere.map(|name| present_key(client, name)).transpose()?;
        let workspace = elsewhere.or_else(|| scope.argument());
        // Its cursor is read before the rest, so a decision is refused if any of that is newer.
        let item = client.run(&InboxGet { id: id.to_owned(), workspace })?;
        let source = Source { client, item: &item };
        let mut detail = Self {
            row: InboxRow::of(item.clone(), scope),
            body: String::new(),
            facts: Vec::new(),
            rejection: None,
            attempts: Vec::new(),
            log: None,
            check: None,
            output: None,
            diff: None,
        };
        match item.kind {
            InboxKind::Question => detail.add_todo(&source)?,
            InboxKind::Review => detail.add_review(&source)?,
            InboxKind::Parked => detail.add_failures(&source)?,
            InboxKind::FailedRun => detail.output = source.run_output()?,
        }
        Ok(detail)
    }

    /// How the check went, and its command. A review says so even if there was none.
    pub fn verdict(&self) -> Option<(Label, &str)> {
        let Some(check) = &self.check else {
            let is_review = self.row.item.kind == InboxKind::Review;
            return is_review.then(|| (Label::new("Not checked", Tone::Warning), ""));
        };
        let mut verdict = words::check(check);
        verdict.text[..1].make_ascii_uppercase();
        Some((verdict, &check.command))
    }

    /// For a review: what approving it does.
    pub fn consequence(&self) -> Option<&'static str> {
        match self.row.item.kind {
            InboxKind::Review if self.row.item.unlanded => {
                Some("Once approved, a run checks it again and lands it.")
            }
            InboxKind::Review => Some("Approving completes the TODO. It merges nothing."),
            _ => None,
        }
    }

    fn add_todo(&mut self, source: &Source<'_>) -> Result<()> {
        let item = source.item;
        let todo =
            source.client.run(&TodoGet { id: item.id.clone(), workspace: source.workspace() })?;
        if item.kind == InboxKind::Review {
            let mut comments = todo.comments().iter();
            let rejection = comments.rfind(|comment| comment.kind == Some(CommentKind::Rejection));
            self.rejection = rejection.map(|comment| comment.text.clone());
        }
        self.body = todo.body.unwrap_or_default();
        Ok(())
    }

    fn add_review(&mut self, source: &Source<'_>) -> Result<()> {
        self.add_todo(source)?;
        let attempt = source.last_attempts(1)?.pop();
        self.add_attempt(source, attempt.as_ref())?;
        let item = source.item;
        let has_diff = attempt.is_some_and(|it| it.outputs.contains(&OutputKind::Diff));
        self.diff = Some(match &item.commit {
            _ if has_diff && item.read_only => Err("Only members can read an agent's changes."),
            _ if has_diff => {
                let part = source.output(OutputKind::Diff, DIFF_BYTES)?;
                Ok(Diff::parse(&part.text, !part.complete))
            }
            Some(_) => {
                Err("No run has kept a diff of this work. Read the commit in your repository.")
            }
            None if item.branch.is_some() => {
                Err("No run has kept a diff of this work. Read the branch in your repository.")
            }
            None => Err("It was handed in with no branch or commit, so there is no diff to show."),
        });
        Ok(())
    }

    fn add_failures(&mut self, source: &Source<'_>) -> Result<()> {
        self.add_todo(source)?;
        let attempts = source.last_attempts(ATTEMPTS_SHOWN)?;
        self.attempts = attempts.iter().rev().map(in_words).collect();
        self.add_attempt(source, attempts.last())
    }

    fn add_attempt(&mut self, source: &Source<'_>, attempt: Option<&Attempt>) -> Result<()> {
        let Some(Attempt { number, facts, check, outputs, .. }) = attempt else { return Ok(()) };
        let known = [
            ("Branch", facts.branch.clone()),
            ("Commit", facts.commit.as_deref().map(words::commit)),
            ("Used", Some(words::usage(facts.tokens, facts.cost)).filter(|it| !it.is_empty())),
        ];
        self.facts = known.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        self.check.clone_from(check);
        let InboxItem { workspace, id, read_only, .. } = source.item;
        if outputs.contains(&OutputKind::Log) && !read_only {
            let crew = Location::new(workspace, Tab::Crew.view());
            self.log = Some(crew.selecting(format!("{id}.{number}")));
        }
        if outputs.contains(&OutputKind::Check) && !read_only {
            self.output = printed(source.output(OutputKind::Check, OUTPUT_BYTES)?.text);
        }
        Ok(())
    }
}

/// Where an item's details come from.
struct Source<'a> {
    client: &'a dyn Client,
    item: &'a InboxItem,
}

impl Source<'_> {
    fn workspace(&self) -> Option<String> {
        Some(self.item.workspace.clone())
    }

    /// Up to `count` attempts that end with the item's own, oldest first.
    fn last_attempts(&self, count: u32) -> Result<Vec<Attempt>> {
        let Some(last) = self.item.attempt else { return Ok(Vec::new()) };
        let input = TodoAttempts {
            id: self.item.id.clone(),
            limit: Some(count.min(last)),
            cursor: Some(last.saturating_sub(count).to_string()),
            workspace: self.workspace(),
        };
        Ok(self.client.run(&input)?.items)
    }

    /// The last `bytes` of one of its attempt's outputs.
    fn output(&self, kind: OutputKind, bytes: u32) -> Result<OutputPart> {
        self.client.run(&CrewOutput {
            id: self.item.id.clone(),
            kind: Some(kind),
            attempt: self.item.attempt,
            from: None,
            before: Some(u32::MAX),
            limit: Some(bytes),
            workspace: self.workspace(),
        })
    }

    fn run_output(&self) -> Result<Option<String>> {
        let Some(run) = self.item.run else { return Ok(None) };
        let found =
            self.client.run(&TriageGet { id: run.to_string(), workspace: self.workspace() })?;
        let output = found.run.and_then(|run| run.output).unwrap_or_default();
        let start = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES as usize));
        Ok(printed(output[start..].to_owned()))
    }
}

fn printed(text: String) -> Option<String> {
    Some(text).filter(|text| !text.trim().is_empty())
}

fn in_words(attempt: &Attempt) -> (String, String) {
    let outcome = words::outcome(attempt.outcome, attempt.failed).text;
    let heading = format!("Attempt {} by {}: {outcome}", attempt.number, attempt.agent);
    let mut note = attempt.note.clone().unwrap_or_default();
    if let Some((end, _)) = note.char_indices().nth(NOTE_CHARS) {
        note.replace_range(end.., "…");
    }
    (heading, note)
}
