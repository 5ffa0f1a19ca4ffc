//! A run's events, as a line each.

use dayshift_api::comma_separated;
use dayshift_crew::{Event, Pause, Summary};

use crate::terminal::escape_controls;

pub(super) fn event(event: &Event) -> Option<String> {
    let text = match event {
        Event::Began { workspace, branch } => {
            format!("Working on {workspace}. Work lands on {branch}")
        }
        Event::Started { id, title, agent, attempt, .. } => {
            format!("{id}  {agent} began attempt {attempt}: {title}")
        }
        Event::Checking { ids } if !ids.is_empty() => format!("Checking {}", comma_separated(ids)),
        Event::Ended { id, detail, .. } => {
            format!("{id}  {}", detail.lines().next().unwrap_or_default())
        }
        Event::Paused { pause: Some(pause) } => format!("Starting no agent: {}", reason(pause)),
        Event::Notice { text } => text.clone(),
        _ => return None,
    };
    Some(escape_controls(&text).into_owned())
}

fn reason(pause: &Pause) -> String {
    match pause {
        Pause::Draining => "the run is stopping".to_owned(),
        Pause::Until => "the time is up".to_owned(),
        Pause::Budget => "the tokens are used up".to_owned(),
        Pause::Hours { until } => format!("working hours begin at {until:.0}"),
        Pause::Limit { until } => format!("usage limits last until {until:.0}"),
        Pause::Waiting => "too much work waits".to_owned(),
    }
}

pub(super) fn summary(summary: &Summary) -> String {
    let Summary { done, needs_you, failed, fault, .. } = summary;
    let fault = fault.as_ref().map(|fault| format!("{fault}\n")).unwrap_or_default();
    escape_controls(&format!("{fault}{done} done, {needs_you} for you, {failed} failed attempts"))
        .into_owned()
}
