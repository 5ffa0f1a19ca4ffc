//! Words for runs and attempts, which screens and the command line share.

use dayshift_api::Moment;
use dayshift_api::crew::{CrewPaused, CrewRun, NightTotal, PauseReason, RunState, Stage};
use dayshift_api::work::{Check, Outcome, OutputKind};

use crate::label::{counted, number};
use crate::{Label, Tone};

/// How an attempt ended. One that `failed` counts towards parking its TODO.
pub fn outcome(outcome: Option<Outcome>, failed: bool) -> Label {
    let Some(outcome) = outcome else { return Label::new("running", Tone::Active) };
    let (text, tone) = match outcome {
        Outcome::Done => ("done", Tone::Good),
        Outcome::Approved => ("approved", Tone::Good),
        Outcome::Submitted => ("for review", Tone::Warning),
        Outcome::Asked => ("asked", Tone::Warning),
        Outcome::Rejected => ("rejected", Tone::Warning),
        Outcome::Released if failed => ("failed", Tone::Bad),
        Outcome::Released => ("given back", Tone::Quiet),
        Outcome::CheckFailed => ("check failed", Tone::Bad),
        Outcome::Lapsed => ("lease ran out", Tone::Bad),
        Outcome::BranchFailing => ("branch failing", Tone::Quiet),
        Outcome::Unlanded => ("yet to land", Tone::Quiet),
        Outcome::Conflict => ("conflict", Tone::Quiet),
        Outcome::Limited => ("usage limit", Tone::Quiet),
        Outcome::Interrupted => ("interrupted", Tone::Quiet),
        Outcome::Revoked => ("taken away", Tone::Quiet),
        Outcome::Parked => ("parked", Tone::Quiet),
        Outcome::Cancelled => ("cancelled", Tone::Quiet),
        Outcome::Stopped => ("stopped", Tone::Quiet),
    };
    Label::new(text, tone)
}

/// How far an attempt has come, by what its run last said, if it has a run.
pub fn stage(stage: Option<Stage>, run: Option<&CrewRun>) -> Label {
    if run.is_some_and(|run| run.state != RunState::Live) {
        return Label::new("not heard from", Tone::Bad);
    }
    match stage {
        None => Label::new("claimed", Tone::Active),
        Some(Stage::Preparing) => Label::new("setting up", Tone::Active),
        Some(Stage::Working) => Label::new("working", Tone::Active),
        Some(Stage::Ending) => Label::new("ending", Tone::Plain),
        Some(Stage::Queued) => Label::new("waiting", Tone::Plain),
        Some(Stage::Checking) => Label::new("checking", Tone::Active),
    }
}

/// Whether a run is there, and at work.
pub fn run_state(run: &CrewRun) -> Label {
    match run.state {
        RunState::Live if run.report.pause.is_some() => Label::new("holding", Tone::Warning),
        RunState::Live => Label::new("running", Tone::Active),
        RunState::Silent => Label::new("not heard from", Tone::Bad),
        RunState::Ended if run.report.fault.is_some() => Label::new("failed", Tone::Bad),
        RunState::Ended => Label::new("ended", Tone::Quiet),
    }
}

/// What there is to know about a run, in sentences. `when` words a time.
pub fn run_notes(run: &CrewRun, when: impl Fn(Moment) -> String) -> Vec<Label> {
    let report = &run.report;
    let reason = report.pause.map(|reason| pause_reason(reason, report.pause_until.map(&when)));
    let state = match (run.state, reason) {
        (RunState::Silent, _) => {
            let text = format!(
                "Its last report came at {}. It was killed, or its machine is asleep or out of reach.",
                when(run.seen)
            );
            return vec![Label::new(text, Tone::Bad)];
        }
        (RunState::Live, None) => None,
        (RunState::Live, Some(why)) => {
            Some(Label::new(format!("No agent is started: {why}."), Tone::Warning))
        }
        (RunState::Ended, why) => {
            let why = why.filter(|_| report.fault.is_none()).map(|why| format!(": {why}"));
            let text = format!("Ended at {}{}.", when(run.seen), why.unwrap_or_default());
            Some(Label::new(text, Tone::Quiet))
        }
    };
    let trouble = report.fault.as_ref().or(report.obstacle.as_ref());
    state.into_iter().chain(trouble.map(|text| Label::new(text, Tone::Bad))).collect()
}

fn pause_reason(reason: PauseReason, until: Option<String>) -> String {
    let until = until.map(|until| format!(" until {until}")).unwrap_or_default();
    match reason {
        PauseReason::Paused => "the crew is paused".to_owned(),
        PauseReason::Draining => "it was asked to stop".to_owned(),
        PauseReason::Until => "its time is up".to_owned(),
        PauseReason::Budget => "its tokens are used up".to_owned(),
        PauseReason::Hours => format!("it is outside its working hours{until}"),
        PauseReason::Limit => format!("every agent is at a usage limit{until}"),
        PauseReason::Waiting => "too much waits for review, or cannot land".to_owned(),
    }
}

/// What a run is: `4 workers, claude then codex, landing on dayshift/landed`.
pub fn run_setup(run: &CrewRun) -> String {
    let report = &run.report;
    let parts = [
        counted(report.workers.into(), "worker"),
        report.agents.join(" then "),
        format!("landing on {}", report.branch),
    ];
    joined(parts)
}

/// What it has come to: `8 done, 1 failed attempt, 1.2M tokens, $3.40`.
pub fn run_tally(run: &CrewRun) -> String {
    let report = &run.report;
    let failed = (report.failed > 0).then(|| counted(report.failed, "failed attempt"));
    let done = format!("{} done", number(report.done));
    joined([done, failed.unwrap_or_default(), usage(Some(report.tokens), Some(report.cost))])
}

/// Who paused the crew, when and why.
pub fn paused(pause: &CrewPaused, when: impl Fn(Moment) -> String) -> String {
    let why = pause.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
    format!("{} paused the crew {}{why}", pause.by, when(pause.at))
}

/// `48.2k tokens, $0.31`, less what is unknown.
pub fn usage(tokens: Option<impl Into<u64>>, cost: Option<f64>) -> String {
    let tokens = match tokens.map_or(0, Into::into) {
        0 => String::new(),
        count @ 1..10_000 => counted(count, "token"),
        count @ 10_000..999_950 => format!("{:.1}k tokens", count as f64 / 1e3),
        count => format!("{:.1}M tokens", count as f64 / 1e6),
    };
    let cost = match cost {
        Some(0.005..) => format!("${:.2}", cost.unwrap_or_default()),
        Some(cost) if cost > 0.0 => "under $0.01".to_owned(),
        _ => String::new(),
    };
    joined([tokens, cost])
}

/// The tokens and cost of a whole night.
pub fn night_usage(totals: &[NightTotal]) -> String {
    let tokens: u64 = totals.iter().map(|total| total.tokens).sum();
    usage(Some(tokens), Some(totals.iter().map(|total| total.cost).sum()))
}

/// How many of a night's attempts ended each way: `8 done`, `2 failed`.
pub fn night_outcomes(totals: &[NightTotal]) -> Vec<Label> {
    let mut counts: Vec<(Label, u64)> = Vec::new();
    for total in totals {
        let label = outcome(total.outcome, total.failed);
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += total.attempts,
            None => counts.push((label, total.attempts)),
        }
    }
    let with_count = |(label, count): (Label, u64)| {
        Label::new(format!("{} {}", number(count), label.text), label.tone)
    };
    counts.into_iter().map(with_count).collect()
}

/// How long something took, in two units: `45s`, `12m 5s`, `3h 20m`.
pub fn duration(seconds: i64) -> String {
    match seconds.max(0) {
        seconds @ 0..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {}s", seconds / 60, seconds % 60),
        seconds @ 3600..86_400 => format!("{}h {}m", seconds / 3600, seconds % 3600 / 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds % 86_400 / 3600),
    }
}

/// How a check went.
pub fn check(check: &Check) -> Label {
    let took = duration(check.seconds.max(1).into());
    if check.passed {
        Label::new(format!("check passed in {took}"), Tone::Good)
    } else {
        Label::new(format!("check failed after {took}"), Tone::Bad)
    }
}

/// Enough of a commit's hash to find it by.
pub fn commit(hash: &str) -> String {
    format!("{hash:.10}")
}

/// The title of an output.
pub const fn output(kind: OutputKind) -> &'static str {
    match kind {
        OutputKind::Log => "Log",
        OutputKind::Diff => "Changes",
        OutputKind::Check => "Check",
    }
}

/// The `parts` that are not empty, with commas between.
pub(super) fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
}
