//! What a TODO shows of the crew: its attempts, and why nobody is working on it.

use dayshift_api::crew::{CrewReport, CrewStatus, RunState};
use dayshift_api::work::{ClaimRow, Status, Todo, TodoAttempts, TodoClaims, paths};
use dayshift_api::{Client, Result};

use super::{AttemptRow, clock, has_live_run, words};
use crate::label::counted;
use crate::{Label, Scope, Tone};

const MAX_SHOWN: u32 = 10;

/// A TODO's attempts, and why it waits if it is ready.
#[derive(Clone, Debug, Default)]
pub struct TodoWork {
    /// Why nobody is working on it though it is ready, in a sentence.
    pub waits: Option<Label>,
    /// Its latest attempts, newest first.
    pub attempts: Vec<AttemptRow>,
    /// How many it has had.
    pub total: u64,
}

impl TodoWork {
    /// Loads them for `todo`.
    pub fn load(client: &dyn Client, scope: &Scope, todo: &Todo) -> Result<Self> {
        let mut input = TodoAttempts {
            id: todo.id.to_string(),
            limit: Some(MAX_SHOWN),
            cursor: None,
            workspace: scope.argument(),
        };
        let mut page = client.run(&input)?;
        if page.total > MAX_SHOWN.into() {
            input.cursor = Some((page.total - u64::from(MAX_SHOWN)).to_string());
            page = client.run(&input)?;
        }
        // Long notes fill a page early.
        while let Some(cursor) = page.next_cursor.take() {
            input.cursor = Some(cursor);
            let more = client.run(&input)?;
            page.items.extend(more.items);
            page.next_cursor = more.next_cursor;
        }
        let is_ready =
            todo.status == Status::Open && todo.waiting.is_none() && todo.deleted_at.is_none();
        let row = |attempt| AttemptRow::whole(todo.id, &todo.title, attempt, scope);
        Ok(Self {
            waits: is_ready.then(|| waits_though_ready(client, scope, todo)).transpose()?,
            attempts: page.items.iter().rev().map(row).collect(),
            total: page.total,
        })
    }
}

fn waits_though_ready(client: &dyn Client, scope: &Scope, todo: &Todo) -> Result<Label> {
    let plain = |text: String| Ok(Label::new(text, Tone::Plain));
    if todo.approved {
        return plain("Its work is approved, and waits for a run to land it.".to_owned());
    }
    if !todo.paths.is_empty() {
        let input = TodoClaims { workspace: scope.argument(), ..TodoClaims::default() };
        for claim in client.run(&input)?.items {
            if let Some(path) = paths::first_overlap(&todo.paths, &claim.paths) {
                let ClaimRow { claimed_by: agent, id, .. } = &claim;
                return plain(format!(
                    "It waits for {agent} to finish {id}, which also touches {path}."
                ));
            }
        }
    }
    if let Some(assignee) = &todo.assignee {
        return plain(format!("It is ready, but only for {assignee}."));
    }
    let input = CrewStatus { limit: Some(1), tails: None, workspace: scope.argument() };
    let report = client.run(&input)?;
    if report.paused.is_some() {
        return Ok(Label::new("It is ready, but the crew is paused.", Tone::Warning));
    }
    if let Some(why) = why_all_runs_hold(&report, scope) {
        return Ok(Label::new(format!("It is ready. {}", why.text), Tone::Warning));
    }
    let failures =
        todo.failures.map(|it| format!(" after {}", counted(it.into(), "failed attempt")));
    let ready = format!("It is ready{}", failures.unwrap_or_default());
    plain(if has_live_run(&report) {
        format!("{ready}, and waits for its turn.")
    } else {
        format!("{ready}, and waits for an agent to claim it. No run is going.")
    })
}

/// Why no agent is started, if there are runs and none of them starts one.
fn why_all_runs_hold(report: &CrewReport, scope: &Scope) -> Option<Label> {
    let live = || report.runs.iter().filter(|run| run.state == RunState::Live);
    let first = live().next().filter(|_| live().all(|run| run.report.pause.is_some()))?;
    words::run_notes(first, |at| clock(scope, at)).into_iter().next()
}
