//! Taking a decision back. What has happened since for other reasons is left alone.

use std::collections::BTreeMap;

use dayshift_api::triage::{Decided, GroupStatus, TriageUndo};
use dayshift_api::work::EventKind;
use dayshift_api::{Code, DecisionId, Error, Result, TodoId};
use dayshift_store::{Json, params};
use jiff::Timestamp;

use super::decision::{Changes, TodoChange, TodoState, save_overruling};
use super::group::{Group, GroupState};
use super::{report, todos};
use crate::call::{Call, Run};
use crate::todo;
use crate::transaction::Work;

impl Run for TriageUndo {
    fn run(self, call: &mut Call<'_>) -> Result<Decided> {
        let id = self.decision.as_deref();
        let done = call.change(self.workspace.as_deref(), |work, call| {
            let (number, changes) = mark_undone(work, id)?;
            undo(work, call, number, &changes)
        })?;
        done.ok_or_else(|| missing(id))
    }
}

fn missing(id: Option<&str>) -> Error {
    match id {
        Some(id) => DecisionId::not_found(id, "decision"),
        None => Error::new(Code::NotFound, "You have no decision to undo in this workspace"),
    }
}

/// Marks the decision `id`, or the caller's latest, as undone.
fn mark_undone(work: &Work<'_>, id: Option<&str>) -> Result<(i64, Changes)> {
    let select = "SELECT number, undone_at, changes FROM triage_decisions WHERE workspace = ?1";
    let found: Option<(i64, Option<Timestamp>, Json<Changes>)> = match id {
        Some(id) => {
            let number = DecisionId::from_argument(id, "decision")?.number();
            work.tx.first(&format!("{select} AND number = ?2"), &params![work.id(), number])?
        }
        None => {
            let sql = format!(
                "{select} AND actor = ?2 AND undone_at IS NULL ORDER BY number DESC LIMIT 1"
            );
            work.tx.first(&sql, &params![work.id(), work.author()])?
        }
    };
    let (number, undone_at, Json(changes)) = found.ok_or_else(|| missing(id))?;
    if undone_at.is_some() {
        return Err(Error::invalid(
            "decision",
            format!("{} is already undone", DecisionId::new(number)),
        ));
    }
    let sql = "UPDATE triage_decisions SET undone_at = ?3 WHERE workspace = ?1 AND number = ?2";
    work.tx.execute(sql, &params![work.id(), number, work.now])?;
    Ok((number, changes))
}

fn undo(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    number: i64,
    changes: &Changes,
) -> Result<Decided> {
    let current = changes.groups.iter().map(|change| Group::get(work, change.number));
    let current = current.collect::<Result<Vec<_>>>()?;
    let latest = current.iter().filter_map(|group| group.decision).max();
    if let Some(later) = latest.filter(|latest| *latest > number) {
        let later = DecisionId::new(later);
        return Err(Error::invalid("decision", format!("{later} has changed these groups since"))
            .with_hint(format!("Undo {later} first")));
    }
    let moved = move_back(work, changes)?;

    let mut groups = current.clone();
    let mut orphan = None;
    let origin = changes.moves.first().map_or(0, |first| first.from);
    for (change, group) in changes.groups.iter().zip(&mut groups) {
        group.decision = change.decision;
        group.recount(work)?;
        if group.reports == 0 {
            // The decision made this group. A run since may have given it a TODO.
            orphan = group.todo(work)?.filter(|_| group.state.todo != change.after.todo);
            group.state = GroupState::merged(origin);
        } else if change.before == change.after {
            // The decision only moved its reports.
        } else if group.state != change.after {
            call.warnings.add(format!(
                "{} has moved on since, and stays {}",
                group.id(),
                group.status()
            ));
        } else if matches!(change.before.status, GroupStatus::Waiting | GroupStatus::Running) {
            group.wait(work)?;
        } else {
            group.state = change.before.clone();
        }
    }
    if let Some(todo) = orphan {
        match groups.iter_mut().find(|group| group.status() == GroupStatus::Waiting) {
            Some(heir) => heir.state = GroupState::triaged(todo.number),
            None => todos::cancel(work, call, &todo, "the group that it was made for was undone")?,
        }
    }

    for (before, group) in current.iter().zip(&mut groups) {
        let undone = EventKind::TriageUndone { decision: Some(DecisionId::new(number)) };
        work.emit(undone, group.id(), &group.title);
        save_overruling(work, before, group)?;
    }
    for change in &changes.todos {
        restore_todo(work, call, change)?;
    }
    let views = groups.iter().map(|group| group.view(work)).collect::<Result<_>>()?;
    Ok(Decided {
        decision: Some(DecisionId::new(number)),
        groups: views,
        moved,
        dry_run: false,
        warnings: call.take_warnings(),
    })
}

/// Puts the moved reports back, each with the later reports that followed it. Says how many.
fn move_back(work: &Work<'_>, changes: &Changes) -> Result<u64> {
    let mut origins = BTreeMap::new();
    for moved in &changes.moves {
        origins.extend(moved.reports.iter().map(|report| (*report, moved.from)));
    }
    let sql =
        "SELECT report, matched FROM triage_members /*sqlite INDEXED BY triage_members_by_group*/
               WHERE grp = ?2 AND workspace = ?1 AND report > ?3 ORDER BY report";
    let later: Vec<(i64, Option<i64>)> =
        work.tx.all(sql, &params![work.id(), changes.target, changes.last_report])?;
    let mut followers: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (report, matched) in later {
        if let Some(origin) = matched.and_then(|matched| origins.get(&matched).copied()) {
            origins.insert(report, origin);
            followers.entry(origin).or_default().push(report);
        }
    }
    for moved in &changes.moves {
        report::move_to(work, &moved.reports, moved.from, moved.decision)?;
    }
    for (origin, reports) in followers {
        report::move_to(work, &reports, origin, None)?;
    }
    Ok(origins.len() as u64)
}

fn restore_todo(work: &mut Work<'_>, call: &mut Call<'_>, change: &TodoChange) -> Result<()> {
    let found = todo::store::find(work, change.number)?;
    let Some(old) = found.filter(|todo| TodoState::of(todo) == change.after) else {
        call.warnings
            .add(format!("{} has changed since, and is left as it is", TodoId::new(change.number)));
        return Ok(());
    };
    let mut new = change.before.applied_to(&old);
    if change.before.status == old.status {
        return todos::update(work, &old, new);
    }
    todo::status::set(work, call, &old, &mut new, change.before.status)?;
    // It finished when it first did, not now.
    todo::store::save(work, &new, &mut change.before.applied_to(&new))?;
    Ok(())
}
