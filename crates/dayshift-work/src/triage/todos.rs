//! What groups do to their TODOs.

use dayshift_api::Result;
use dayshift_api::triage::{GroupStatus, Severity};
use dayshift_api::work::{Change, EventKind, NewTodo, Priority, Status};
use serde_json::json;

use super::group::Group;
use super::report::Report;
use super::rules::Rules;
use super::run::Verdict;
use super::{evidence, one_line};
use crate::call::Call;
use crate::todo::{self, record::Record};
use crate::transaction::Work;
use crate::transaction::page::shortened;

/// The label of every TODO that a run makes.
pub(super) const LABEL: &str = "from-triage";
const REGRESSION: &str = "regression";

/// Past this many reports, one that changes nothing adds no comment.
const MAX_COMMENTED: i64 = 10;

/// Severity, raised once at 3 reports and again at 10. Only a severe bug becomes critical.
pub(super) fn priority(group: &Group) -> Priority {
    match (group.severity, group.reports) {
        (Severity::High, 10..) => Priority::Critical,
        (Severity::Medium, 3..) | (Severity::Low, 10..) => Priority::High,
        (Severity::Low, 3..) => Priority::Medium,
        (severity, _) => severity,
    }
}

/// Whether a report reopened it, and it is not fixed again yet.
pub(super) fn is_regression(todo: &Record) -> bool {
    todo.deleted_at.is_none()
        && !todo.status.is_finished()
        && todo.labels.iter().any(|label| label.eq_ignore_ascii_case(REGRESSION))
}

/// Why reports that come to `group` now lead to no work here, if they do not.
pub(super) fn why_none_follows(work: &Work<'_>, group: &Group) -> Result<Option<String>> {
    let id = group.id();
    let why = match (group.status(), group.any_todo(work)?) {
        (GroupStatus::Dismissed, _) => format!("{id} is dismissed"),
        (GroupStatus::NotABug, _) => format!("{id} was found not to be a bug"),
        (GroupStatus::Triaged, Some(todo)) => match &todo.moved_to {
            Some(place) => format!("the TODO of {id} was moved, and is now {place}"),
            None if todo.status.is_finished() => {
                format!("{}, the TODO of {id}, is {}", todo.id(), todo.status)
            }
            None => return Ok(None),
        },
        _ => return Ok(None),
    };
    Ok(Some(why))
}

/// Makes a group's TODO, with what the run's `verdict` adds to the evidence.
pub(super) fn create(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    group: &Group,
    verdict: &Verdict,
) -> Result<i64> {
    let sample = Report::sample(work, group.number)?;
    let evidence = evidence::body(group, &sample);
    let written =
        verdict.body.as_ref().map(|body| format!("{}\n\n", shortened(body.trim_end(), 20_000)));
    let title = verdict.title.as_deref().map(one_line).filter(|title| !title.is_empty());
    let labels = verdict.labels.iter().flatten().take(20).map(|label| shortened(label, 100));
    let due = Rules::load(work)?.due(work, call, group.severity);
    let input = NewTodo {
        title: title.map_or_else(|| group.title.clone(), |title| shortened(&title, 500)),
        body: Some(shortened(&(written.unwrap_or_default() + &evidence), 100_000)),
        priority: Some(verdict.priority.unwrap_or(priority(group))),
        labels: [LABEL.to_owned()].into_iter().chain(labels).collect(),
        ..NewTodo::default()
    };
    let made = todo::create(work, call, &input)?;
    todo::store::save(work, &made, &mut Record { due, ..made.clone() })?;
    Ok(made.number)
}

/// Reports that have come to a group.
pub(super) struct News {
    /// What to tell those who work on its TODO.
    pub(super) text: String,
    /// Whether it is a report just filed, rather than ones that someone moved.
    pub(super) is_filed: bool,
}

/// Acts on `news`, which made `before` into `group`. Gives whether it was a regression.
pub(super) fn follow_up(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    before: &Group,
    group: &mut Group,
    news: &News,
) -> Result<bool> {
    if group.state.is_closed() || group.status() == GroupStatus::Running {
        return Ok(false);
    }
    let old = match group.any_todo(work)? {
        Some(todo) if todo.deleted_at.is_none() => todo,
        Some(todo) if todo.moved_to.is_some() => return Ok(false),
        _ => {
            group.wait(work)?;
            return Ok(false);
        }
    };
    let is_after_the_fix = news.is_filed || old.finished_at < Some(group.last_report_at);
    let regression = old.status == Status::Done && is_after_the_fix;
    if old.status.is_finished() && !regression {
        return Ok(false);
    }

    let mut new = old.clone();
    // A priority that someone set stands until the group itself grows worse.
    if priority(group) < priority(before) {
        new.priority = new.priority.min(priority(group));
    }
    if regression {
        new.due = Rules::load(work)?.due(work, call, group.severity);
        reopen(work, call, group, &old, new, &news.text)?;
        return Ok(true);
    }
    if group.severity < before.severity {
        let due = Rules::load(work)?.due(work, call, group.severity);
        new.due = new.due.into_iter().chain(due).min_by_key(|due| due.at);
    }
    if new != old || !news.is_filed || group.reports <= MAX_COMMENTED {
        todo::comments::add(work, &old, None, Some(&news.text), None)?;
    }
    update(work, &old, new)?;
    Ok(false)
}

fn reopen(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    group: &Group,
    old: &Record,
    mut new: Record,
    news: &str,
) -> Result<()> {
    work.emit(EventKind::TriageRegression { group: Some(group.id()) }, old.id(), &old.title);
    if !new.labels.iter().any(|label| label.eq_ignore_ascii_case(REGRESSION)) {
        new.labels.push(REGRESSION.to_owned());
    }
    todo::status::set(work, call, old, &mut new, Status::Open)?;
    // Reopening clears the summary, which is the first thing to read about a fix that failed.
    let fix =
        old.summary.as_ref().map(|text| format!("\n\nThe earlier fix: {}", shortened(text, 5000)));
    let text = format!("Reopened as a regression. {news}{}", fix.unwrap_or_default());
    todo::comments::add(work, &new, None, Some(&text), None)
}

/// Stores a new priority, due date or labels, with the event.
pub(super) fn update(work: &mut Work<'_>, old: &Record, mut new: Record) -> Result<()> {
    let shown = |todo: &Record| {
        let due = todo.due.map(|due| work.due(due.at));
        json!({"priority": todo.priority, "due": due, "labels": todo.labels})
    };
    let changes = Change::between(&shown(old), &shown(&new));
    if !changes.is_empty() {
        work.emit(EventKind::TodoUpdated { changes, linked_by: None }, old.id(), &old.title);
        todo::status::touch(work, old, &mut new)?;
    }
    Ok(())
}

/// Cancels a TODO that is no longer needed, unless an agent holds it. `why` ends a sentence.
pub(super) fn cancel(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    todo: &Record,
    why: &str,
) -> Result<()> {
    if todo.status.is_finished() {
        return Ok(());
    }
    let text = if todo.status == Status::Open {
        todo::status::set(work, call, todo, &mut todo.clone(), Status::Cancelled)?;
        format!("{} is cancelled: {why}", todo.id())
    } else {
        format!("{} is left with the agent that holds it, though {why}", todo.id())
    };
    call.warnings.add(&text);
    todo::comments::add(work, todo, None, Some(&text), None)
}
