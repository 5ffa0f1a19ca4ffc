//! The crew, now and by night.

use dayshift_api::crew::{CrewReport, CrewRun, LiveAttempt, Night, NightAttempt, OutputPart};
use dayshift_views::crew::words;
use dayshift_views::terse::moment;
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paragraphs};

pub(super) fn report(result: &Value) -> Option<String> {
    let report = CrewReport::deserialize(result).ok()?;
    let paused = report.paused.iter().map(|pause| {
        let paused = words::paused(pause, |at| format!("on {}", moment(at)));
        format!("{paused}\nNo run starts an agent until: dayshift crew resume")
    });
    let limits = report.limits.iter().map(|it| {
        let until = moment(it.limit.until);
        format!("{} is at a usage limit on {} until {until}", it.limit.agent, it.machine)
    });
    let no_run =
        report.runs.is_empty().then(|| "No run is going. Start one: dayshift run".to_owned());
    let parts = paused.chain(no_run).chain(report.runs.iter().map(run));
    Some(paragraphs(parts.chain([attempts(&report), Vec::from_iter(limits).join("\n")])))
}

fn run(run: &CrewRun) -> String {
    let state = words::run_state(run).text;
    let mut lines = vec![
        format!("Run on {} ({state}): {}", run.report.machine, words::run_setup(run)),
        words::run_tally(run),
    ];
    lines.extend(words::run_notes(run, moment).into_iter().map(|note| note.text));
    lines.join("\n  ")
}

fn attempts(report: &CrewReport) -> String {
    if report.attempts.is_empty() {
        return String::new();
    }
    let row = |attempt: &LiveAttempt| {
        let run = attempt.run.and_then(|place| report.runs.get(place as usize));
        let took = report.now.timestamp().duration_since(attempt.since.timestamp());
        vec![
            attempt.id.to_string(),
            attempt.attempt.to_string(),
            attempt.agent.clone(),
            words::stage(attempt.stage, run).text,
            words::duration(took.as_secs()),
            words::usage(attempt.tokens, attempt.cost),
            attempt.title.clone(),
        ]
    };
    let mut text = headed("ID ATTEMPT AGENT STAGE FOR USED TITLE", report.attempts.iter().map(row));
    if report.total > report.attempts.len() as u64 {
        text +=
            &format!("\n{} of {}. For more, raise --limit", report.attempts.len(), report.total);
    }
    let tail = |attempt: &LiveAttempt| {
        let lines = attempt.tail.as_ref()?.trim_end().replace('\n', "\n  ");
        Some(format!("{}\n  {lines}", attempt.id))
    };
    paragraphs([text].into_iter().chain(report.attempts.iter().filter_map(tail)))
}

pub(super) fn night(result: &Value) -> Option<String> {
    let night = Night::deserialize(result).ok()?;
    if night.totals.is_empty() {
        return Some(format!("No attempt began in the night of {}", night.date));
    }
    let outcomes = words::night_outcomes(&night.totals).into_iter().map(|label| label.text);
    let usage = Some(words::night_usage(&night.totals)).filter(|text| !text.is_empty());
    let heading = format!(
        "The night of {}: {}",
        night.date,
        Vec::from_iter(outcomes.chain(usage)).join(", ")
    );
    let row = |attempt: &NightAttempt| {
        let end = attempt.end.unwrap_or(night.now).timestamp();
        vec![
            moment(attempt.start),
            words::duration(end.duration_since(attempt.start.timestamp()).as_secs()),
            attempt.id.to_string(),
            attempt.agent.clone(),
            words::outcome(attempt.outcome, attempt.failed).text,
            attempt.title.clone(),
        ]
    };
    let rows = headed("BEGAN TOOK ID AGENT OUTCOME TITLE", night.attempts.iter().map(row));
    let more = night
        .next_cursor
        .as_ref()
        .map(|cursor| format!("For more: dayshift crew night {} --cursor {cursor}", night.date));
    Some(paragraphs([heading, rows, more.unwrap_or_default()]))
}

pub(super) fn output(result: &Value) -> Option<String> {
    let part = OutputPart::deserialize(result).ok()?;
    if !part.exists {
        return Some(format!(
            "There is no {} of attempt {} at {}",
            part.kind, part.attempt, part.id
        ));
    }
    let more = (part.end < part.bytes).then(|| format!("For more, add --from {}", part.end));
    Some(paragraphs([part.text.trim_end().to_owned(), more.unwrap_or_default()]))
}
