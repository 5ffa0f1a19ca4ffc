//! Kept counts of TODOs, so that the total of a usual list reads none of them.
//!
//! A lane has a count for each priority and none for the whole, so a claim changes no more counts
//! than it would without them.

use dayshift_api::Result;
use dayshift_api::work::{Priority, Waiting};

use super::lane::Lane;
use super::record::Record;
use crate::transaction::Work;

/// The name of the count of one priority in a lane, or of those among them that have a label.
pub(crate) fn name(lane: Lane, priority: Priority, label: Option<&str>) -> String {
    let lane = lane.name();
    match label {
        Some(label) => format!("todos {lane} {priority} labelled {label}"),
        None => format!("todos {lane} {priority}"),
    }
}

fn waiting_name(waiting: Waiting) -> String {
    format!("todos waiting for {waiting}")
}

/// The names of the counts that a TODO is in.
pub(super) fn names(record: &Record) -> Vec<String> {
    let name = |label| name(record.lane(), record.priority, label);
    let labels = record.label_keys();
    let mut names = vec![name(None)];
    names.extend(labels.iter().map(|label| name(Some(label))));
    names.extend(record.waiting().map(waiting_name));
    names
}

/// Whether a change leaves a TODO in the same counts.
pub(super) fn is_unchanged(before: &Record, after: &Record) -> bool {
    let kind = |record: &Record| (record.lane(), record.priority, record.waiting());
    kind(before) == kind(after) && before.labels == after.labels
}

/// How many TODOs are in each of `lanes`, of which there must be at least one.
pub(super) fn in_lanes(
    work: &Work<'_>,
    lanes: &[Lane],
    priority: Option<Priority>,
    label: Option<&str>,
) -> Result<Vec<u64>> {
    let priorities = priority.as_ref().map_or(&Priority::ALL[..], std::slice::from_ref);
    let mut names = Vec::new();
    for lane in lanes {
        names.extend(priorities.iter().map(|priority| name(*lane, *priority, label)));
    }
    let counts = work.counted(&names)?;
    Ok(counts.chunks(priorities.len()).map(|lane| lane.iter().sum()).collect())
}

/// How many TODOs wait for this.
pub(super) fn waiting_for(work: &Work<'_>, waiting: Waiting) -> Result<u64> {
    Ok(work.counted(&[waiting_name(waiting)])?.iter().sum())
}
