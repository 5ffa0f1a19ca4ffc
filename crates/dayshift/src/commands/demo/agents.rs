//! Agents that take turns, and use only the tools that real ones have.

use dayshift_api::triage::TriageRun;
use dayshift_api::work::{TodoClaim, TodoComplete, TodoRelease, TodoUpdate};
use dayshift_api::{Client, Code, Result};

use super::{sample, workspace};

const LEASE_SECONDS: u32 = 150;
const SHORT_LEASE_SECONDS: u32 = 20;

/// What an agent does with its turn.
#[derive(Clone, Copy)]
enum Move {
    Claim,
    /// Claims, and is never heard of again on that TODO.
    ClaimAndStall,
    Comment(&'static str),
    Complete,
    GiveBack,
    ReportBug,
    RunTriage,
}

use Move::*;

/// Each agent's name, the moves that it opens with, and then the label that it works through.
const SCRIPTS: [(&str, &[Move], &str); 4] = [
    (
        "backend",
        &[Claim, Comment("Reproduced it. Writing the fix."), ReportBug, Complete],
        sample::LABEL,
    ),
    ("frontend", &[Claim, Comment("This needs a design first."), GiveBack], sample::LABEL),
    ("tester", &[ClaimAndStall], sample::LABEL),
    ("fixer", &[Claim, Complete, RunTriage], "from-triage"),
];

const ROUTINE: [Move; 4] = [Claim, Comment("Working on it."), Comment("The tests pass."), Complete];

#[derive(Default)]
struct Agent {
    moves: usize,
    /// A TODO's id, and the lease on it.
    holds: Option<(String, String)>,
}

pub(super) struct Agents<'c> {
    client: &'c dyn Client,
    agents: [Agent; SCRIPTS.len()],
    turn: usize,
    /// The group that the reported bug joined.
    group: Option<String>,
}

impl<'c> Agents<'c> {
    pub(super) fn new(client: &'c dyn Client) -> Self {
        Self { client, agents: Default::default(), turn: 0, group: None }
    }

    /// Lets the next agent that can do something do it, and says what. `None` is the end.
    pub(super) fn next_move(&mut self) -> Result<Option<String>> {
        for _ in 0..SCRIPTS.len() * ROUTINE.len() {
            let index = self.turn;
            let name = SCRIPTS[self.turn].0;
            self.turn = (index + 1) % SCRIPTS.len();
            let done = match self.act(index) {
                // The person who is watching may take a TODO away, cancel it or delete it.
                Err(error) if matches!(error.code, Code::LeaseLost | Code::NotFound) => {
                    self.agents[index].holds.take().map(|(id, _)| format!("was taken off {id}"))
                }
                outcome => outcome?,
            };
            if let Some(done) = done {
                return Ok(Some(format!("{name:>8}  {done}")));
            }
        }
        Ok(None)
    }

    fn act(&mut self, index: usize) -> Result<Option<String>> {
        let (name, opening, label) = SCRIPTS[index];
        let client = self.client;
        let agent = &mut self.agents[index];
        let (step, label) = match agent.moves.checked_sub(opening.len()) {
            None => (opening[agent.moves], sample::LABEL),
            Some(later) => (ROUTINE[later % ROUTINE.len()], label),
        };
        agent.moves += 1;
        let workspace = workspace();
        Ok(match (step, agent.holds.clone()) {
            (Claim | ClaimAndStall, _) => {
                let stalls = matches!(step, ClaimAndStall);
                let claim = client.run(&TodoClaim {
                    agent: Some(name.into()),
                    label: Some(label.into()),
                    lease_seconds: Some(if stalls { SHORT_LEASE_SECONDS } else { LEASE_SECONDS }),
                    workspace,
                    ..TodoClaim::default()
                })?;
                let Some((todo, lease)) = claim.todo.zip(claim.lease) else { return Ok(None) };
                agent.holds = (!stalls).then(|| (todo.id.to_string(), lease));
                let fate = if stalls { ", and will let the lease run out" } else { "" };
                Some(format!("took {}: {}{fate}", todo.id, todo.title))
            }
            (Comment(text), Some((id, _))) => {
                let comment = Some(format!("{name}: {text}"));
                let todo =
                    client.run(&TodoUpdate { id, comment, workspace, ..Default::default() })?;
                Some(format!("on {}: {text}", todo.id))
            }
            (Complete, Some((id, lease))) => {
                let lease = Some(lease);
                let summary = Some("Done, with a test.".to_owned());
                let done = client.run(&TodoComplete {
                    id,
                    lease,
                    summary,
                    workspace,
                    ..TodoComplete::default()
                })?;
                agent.holds = None;
                let freed: Vec<String> = done.unblocked.into_iter().map(String::from).collect();
                let freed = freed.join(" and ");
                let freed = if freed.is_empty() { freed } else { format!(", which frees {freed}") };
                Some(format!("finished {}{freed}", done.todo.id))
            }
            (GiveBack, Some((id, lease))) => {
                let todo =
                    client.run(&TodoRelease { id, lease, workspace, ..TodoRelease::default() })?;
                agent.holds = None;
                Some(format!("gave {} back", todo.id))
            }
            (ReportBug, _) => {
                let filed = client.run(&sample::report(1, name))?;
                self.group = Some(filed.group.to_string());
                Some(format!("reported a bug. {}", filed.message))
            }
            (RunTriage, _) => match client.run(&TriageRun { group: self.group.clone(), workspace })
            {
                // The person who is watching may have dismissed the group, or merged it.
                Err(error) if error.field.as_deref() == Some("group") => None,
                ran => ran?.runs.first().map(|run| format!("ran triage on {}", run.group)),
            },
            (Comment(_) | Complete | GiveBack, None) => None,
        })
    }
}
