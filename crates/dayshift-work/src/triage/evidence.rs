//! A group's reports, written out for whoever fixes the bug.

use std::collections::BTreeSet;

use super::group::Group;
use super::report::Report;
use super::{counted_reports, one_line};
use crate::transaction::page::shortened;

/// How many reports with different texts a TODO quotes.
const QUOTED: usize = 3;
const TEXT_BYTES: usize = 6000;
const COMMENT_BYTES: usize = 1500;
const MAX_PATHS: usize = 20;

/// A TODO's body, in Markdown. `sample` is some of the group's reports.
pub(super) fn body(group: &Group, sample: &[Report]) -> String {
    let id = group.id();
    let count = counted_reports(group.reports);
    let mut parts = vec![format!(
        "From triage group {id}: {count}, severity {}. `dayshift triage get {id}` shows the latest.",
        group.severity
    )];
    let components = sample.iter().filter_map(|report| report.component.as_ref());
    parts.extend(listed("Components", components));
    parts.extend(listed("Paths", sample.iter().flat_map(|report| &report.paths)));

    let mut seen = BTreeSet::new();
    let mut others = Vec::new();
    for report in sample {
        let says = (&report.body, &report.error_signature, &report.steps);
        if seen.len() < QUOTED && seen.insert(says) {
            parts.push(format!("## {}", heading(report)));
            parts.extend(details(report, TEXT_BYTES));
        } else {
            others.push(format!("- {}", heading(report)));
        }
    }
    if !others.is_empty() {
        parts.extend(["## Also reported".to_owned(), others.join("\n")]);
    }
    parts.join("\n\n")
}

/// A comment that tells of one more report.
pub(super) fn comment(report: &Report) -> String {
    let paths = listed("Paths", &report.paths);
    let parts = [heading(report)].into_iter().chain(paths).chain(details(report, COMMENT_BYTES));
    parts.collect::<Vec<_>>().join("\n\n")
}

fn heading(report: &Report) -> String {
    let during = report.todo.as_ref().map(|todo| format!(", during {todo}")).unwrap_or_default();
    one_line(&format!("{}: {} (by {}{during})", report.id(), report.title, report.reporter))
}

fn details(report: &Report, bytes: usize) -> impl Iterator<Item = String> {
    let body = Some(&report.body).filter(|body| !body.trim().is_empty());
    let parts = [
        body.map(|body| with_fences_closed(shortened(body, bytes))),
        report.error_signature.as_ref().map(|error| fenced(&shortened(error, bytes))),
        report.steps.as_ref().map(|steps| {
            with_fences_closed(format!("To reproduce:\n\n{}", shortened(steps, bytes)))
        }),
    ];
    parts.into_iter().flatten()
}

fn listed<'a>(name: &str, items: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let items: BTreeSet<String> = items.into_iter().map(|item| one_line(item)).collect();
    let ticked = |item: String| {
        let ticks = ticks_around(&item, 1);
        let pad = if ticks.len() > 1 { " " } else { "" };
        format!("{ticks}{pad}{item}{pad}{ticks}")
    };
    let shown: Vec<String> = items.into_iter().take(MAX_PATHS).map(ticked).collect();
    (!shown.is_empty()).then(|| shortened(&format!("{name}: {}", shown.join(", ")), TEXT_BYTES))
}

/// At least `least` backticks, and more than `text` has in a row.
fn ticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn fenced(text: &str) -> String {
    let fence = ticks_around(text, 3);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

/// A text that was cut inside a code block would take all that follows for code.
fn with_fences_closed(text: String) -> String {
    let fences = text.lines().filter(|line| line.trim_start().starts_with("```")).count();
    if fences % 2 == 1 { format!("{text}\n{}", ticks_around(&text, 3)) } else { text }
}
