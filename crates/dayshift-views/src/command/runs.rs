//! What came of running groups.

use dayshift_api::triage::Runs;
use dayshift_api::{Result, comma_separated};

use super::Outcome;
use crate::label::counted;

/// Sums up several calls. One that is refused is a warning, unless none ran.
pub(super) fn summarise(calls: impl IntoIterator<Item = Result<Runs>>) -> Result<Outcome> {
    let mut runs = Vec::new();
    let mut warnings = Vec::new();
    let mut refusals = Vec::new();
    for call in calls {
        match call {
            Ok(answer) => {
                runs.extend(answer.runs);
                warnings.extend(answer.warnings);
            }
            Err(refusal) => refusals.push(refusal),
        }
    }
    if runs.is_empty() && !refusals.is_empty() {
        return Err(refusals.swap_remove(0));
    }
    warnings.extend(refusals.into_iter().map(|refusal| refusal.message));
    let todos: Vec<_> = runs.iter().filter_map(|run| run.todo).collect();
    let groups = counted(runs.len() as u64, "group");
    let message = match todos.len() {
        _ if runs.is_empty() => "No group is waiting".to_owned(),
        0 => format!("Started {groups}"),
        1..=5 => format!("Ran {groups}: {}", comma_separated(&todos)),
        many => format!("Ran {groups}: {many} TODOs"),
    };
    Ok(Outcome { message, warnings, ..Outcome::default() })
}
