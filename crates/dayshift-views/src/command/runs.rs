//! What came of running groups.

use dayshift_api::triage::{Run, RunResult, RunStatus, Runs};
use dayshift_api::{Error, Result, comma_separated};

use super::Outcome;
use crate::label::counted;

/// More TODOs than this are counted, and more setbacks than this are left to the list of runs.
const MOST_NAMED: usize = 5;

/// Sums up several calls. It is a refusal if no group ran, or every run failed.
pub(super) fn summarise(calls: impl IntoIterator<Item = Result<Runs>>) -> Result<Outcome> {
    let mut runs = Vec::new();
    let mut warnings = Vec::new();
    let mut refusals = Vec::new();
    for call in calls {
        match call {
            Ok(Runs { unchanged: true, warnings: why, .. }) => {
                refusals.push(Error::invalid("group", why.join(". ")));
            }
            Ok(answer) => {
                runs.extend(answer.runs);
                warnings.extend(answer.warnings);
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    if runs.is_empty() && refusals.len() == 1 {
        return Err(refusals.remove(0));
    }
    let setbacks = runs.iter().filter_map(setback).take(MOST_NAMED);
    let setbacks = Vec::from_iter(setbacks.chain(refusals.into_iter().map(|it| it.message)));
    if !setbacks.is_empty() && runs.iter().all(|run| run.status == RunStatus::Failed) {
        return Err(Error::invalid("group", setbacks.join(". ")));
    }
    warnings.extend(setbacks);
    Ok(Outcome { message: message(&runs), warnings, ..Outcome::default() })
}

fn message(runs: &[Run]) -> String {
    let with = |status| runs.iter().filter(|run| run.status == status).count() as u64;
    let todos: Vec<_> = runs.iter().filter_map(|run| run.todo).collect();
    let made = match todos.len() {
        0 => "no TODO".to_owned(),
        1..=MOST_NAMED => comma_separated(&todos),
        many => format!("{many} TODOs"),
    };
    let mut sentences = Vec::new();
    if with(RunStatus::Finished) > 0 {
        sentences.push(format!("Ran {}: {made}", counted(with(RunStatus::Finished), "group")));
    }
    if with(RunStatus::Running) > 0 {
        sentences.push(format!("Started {}", counted(with(RunStatus::Running), "group")));
    }
    if with(RunStatus::Failed) > 0 {
        sentences.push(format!("{} failed", counted(with(RunStatus::Failed), "run")));
    }
    match runs {
        [] => "No group is waiting".to_owned(),
        _ if sentences.is_empty() => "No run finished".to_owned(),
        _ => sentences.join(". "),
    }
}

/// Why a run that has ended made no TODO.
fn setback(run: &Run) -> Option<String> {
    let group = run.group;
    let what = match (run.status, run.result) {
        (RunStatus::Failed, _) => format!("The run of {group} failed"),
        (RunStatus::Cancelled, _) => format!("The run of {group} was cancelled"),
        (_, Some(RunResult::NotABug)) => format!("{group} is not a bug"),
        (_, Some(RunResult::NeedsInfo)) => format!("{group} needs more information"),
        _ => return None,
    };
    Some(match &run.reason {
        Some(reason) => format!("{what}: {}", reason.trim_end_matches('.')),
        None => what,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// What is said of runs of G-1, G-2 and so on, which ended with these fields.
    fn said(endings: Value) -> Result<(String, Vec<String>)> {
        let run = |(mut run, number): (Value, u32)| {
            run["id"] = json!(format!("RUN-{number}"));
            run["group"] = json!(format!("G-{number}"));
            run["started_at"] = json!("2027-01-01T00:00:00.000Z");
            serde_json::from_value(run).unwrap()
        };
        let runs = endings.as_array().unwrap().iter().cloned().zip(1..).map(run).collect();
        let outcome = summarise([Ok(Runs { runs, ..Runs::default() })])?;
        Ok((outcome.message, outcome.warnings))
    }

    #[test]
    fn each_way_for_a_run_to_end_is_told() {
        let failed = json!({"status": "failed", "reason": "It cannot start."});
        let refusal = said(json!([failed])).unwrap_err();
        assert_eq!(refusal.message, "The run of G-1 failed: It cannot start");

        let (message, warnings) = said(json!([
            {"status": "finished", "result": "not_a_bug"},
            {"status": "finished", "result": "needs_info"},
            {"status": "running"},
            failed,
        ]))
        .unwrap();
        assert_eq!(message, "Ran 2 groups: no TODO. Started 1 group. 1 run failed");
        assert_eq!(warnings[..2], ["G-1 is not a bug", "G-2 needs more information"]);
        assert_eq!(said(json!([{"status": "cancelled"}])).unwrap().0, "No run finished");
    }
}
