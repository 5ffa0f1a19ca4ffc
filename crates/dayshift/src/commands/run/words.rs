//! A run's events in words. All that is given out here is safe for a terminal.

use std::sync::Arc;

use dayshift_api::time::ParseTime;
use dayshift_api::work::WorkspaceGet;
use dayshift_api::{Client, Moment, comma_separated};
use dayshift_crew::{Event, Fate, Pause, Summary};
use dayshift_views::label::{counted, number};
use jiff::Timestamp;

use crate::terminal::escape_controls;

/// Its client tells times on the user's own clock, and what still waits for them.
#[derive(Clone)]
pub(super) struct Words(Arc<dyn Client>);

impl Words {
    pub(super) fn new(client: Arc<dyn Client>) -> Self {
        Self(client)
    }

    fn local(&self, moment: Timestamp, format: &str) -> String {
        let input = ParseTime { text: moment.as_millisecond().to_string(), ..ParseTime::default() };
        let local = self.0.run(&input).map(|read| read.iso).map(Moment::datetime);
        local.map_or_else(|_| format!("{moment:.0}"), |local| local.strftime(format).to_string())
    }

    /// The line for `event`, after the time, if it has one.
    pub(super) fn line(&self, event: &Event) -> Option<String> {
        let text = match event {
            Event::Began { workspace, branch } => {
                format!("Working the queue of {workspace}. Work lands on {branch}")
            }
            Event::Started { id, title, agent, attempt: 1, .. } => {
                format!("{id}  {agent} began: {title}")
            }
            Event::Started { id, title, agent, attempt, .. } => {
                format!("{id}  {agent} began attempt {attempt}: {title}")
            }
            Event::Checking { ids } if ids.is_empty() => "Checking the branch itself".to_owned(),
            Event::Checking { ids } => format!("Checking {}", comma_separated(ids)),
            Event::Ended { id, fate, detail, .. } => {
                let detail = detail
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches(". Its output ended:");
                match fate {
                    Fate::Failed => format!("{id}  Failed: {detail}. See dayshift logs {id}"),
                    Fate::Parked => format!("{id}  Parked: {detail}. See dayshift logs {id}"),
                    Fate::Returned => format!("{id}  Given back: {detail}"),
                    Fate::Review => format!("{id}  {detail}. See dayshift logs {id} --diff"),
                    Fate::Landed | Fate::Done | Fate::Asked | Fate::Lost => {
                        format!("{id}  {detail}")
                    }
                }
            }
            Event::Paused { pause: Some(Pause::Draining) } => {
                "Finishing what has begun. Press Ctrl+C again to stop at once".to_owned()
            }
            Event::Paused { pause: Some(pause) } => {
                format!("No agent is started: {}", self.reason(pause))
            }
            Event::Paused { pause: None } => "Agents are started again".to_owned(),
            Event::Notice { text } => {
                let indented = escape_controls(text).replace('\n', "\n          ");
                return Some(format!("{}  {indented}", self.local(Timestamp::now(), "%H:%M:%S")));
            }
            Event::Queued { .. } | Event::Output { .. } => return None,
        };
        Some(format!("{}  {}", self.local(Timestamp::now(), "%H:%M:%S"), one_line(&text)))
    }

    pub(super) fn reason(&self, pause: &Pause) -> String {
        let at = |moment: &Timestamp| self.local(*moment, "%a %H:%M");
        match pause {
            Pause::Paused { by, why } => {
                let why = why.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
                one_line(&format!("{by} paused the crew{why}. To go on: dayshift crew resume"))
            }
            Pause::Draining => "the run was asked to stop".to_owned(),
            Pause::Until => "the time given by --until has come".to_owned(),
            Pause::Budget => "the tokens given by --max-tokens are used".to_owned(),
            Pause::Hours { until } => format!("the working hours begin on {}", at(until)),
            Pause::Limit { until } => format!("a usage limit lasts until {}", at(until)),
            Pause::Waiting => "too much work waits for review, or cannot land".to_owned(),
        }
    }

    pub(super) fn summary(&self, summary: &Summary) -> String {
        let mut text = tally(summary);
        if let Some(pause) = summary.pause.as_ref().filter(|_| summary.fault.is_none()) {
            text += &format!(". It ended because {}", self.reason(pause));
        }
        if summary.needs_you > 0 {
            text += ". See dayshift status";
        } else if let Ok(workspace) = self.0.run(&WorkspaceGet::default())
            && let Some(earlier) = workspace.todos.needs_you
        {
            text += &format!(". {} for you from before. See dayshift status", number(earlier));
        }
        text
    }
}

/// Such as "8 done, 2 for you, 1 failed attempt".
pub(super) fn tally(summary: &Summary) -> String {
    let parts = [
        Some(format!("{} done", number(summary.done))),
        (summary.needs_you > 0).then(|| format!("{} for you", number(summary.needs_you))),
        (summary.failed > 0).then(|| counted(summary.failed, "failed attempt")),
        (summary.tokens > 0).then(|| counted(summary.tokens, "token")),
        (summary.cost > 0.0).then(|| format!("${:.2}", summary.cost)),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

pub(super) fn one_line(text: &str) -> String {
    escape_controls(text).replace(['\n', '\t'], " ")
}
