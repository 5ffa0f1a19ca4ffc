//! Listing workspaces, changing their settings, and deleting them.

use dayshift_api::work::{
    self as api, Change, EventKind, Page, WorkingTime, WorkspaceDelete, WorkspaceGet,
    WorkspaceLink, WorkspaceList, WorkspaceRestore, WorkspaceSetting, WorkspaceUpdate, event_type,
};
use dayshift_api::{Code, Error, FreeForm, Result};
use dayshift_store::params;
use dayshift_time::phrase::Prefer;
use dayshift_time::text::quoted;
use dayshift_timetools::WithField;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::call::{Call, Run};
use crate::transaction::{Work, page};
use crate::workspace::{Locator, Workspace, check_expanded, checked_name, is_taken, repository};
use crate::{expected, todo};

/// As many as the argument `holidays` of a time operation takes.
const MAX_DAYS_OFF: usize = 1000;

impl Run for WorkspaceList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<api::Workspace>> {
        let service = call.service;
        let limit = page::size(self.limit, 100);
        let Some(tx) = service.database.read()? else { return Ok(Page::default()) };
        let (own, values) = call.caller.own_workspaces();
        let kind = match self.deleted {
            Some(true) => "deleted_at IS NOT NULL",
            _ => "deleted_at IS NULL",
        };
        let total: i64 =
            tx.one(&format!("SELECT COUNT(*) FROM workspaces WHERE {own} AND {kind}"), &values)?;
        let after = self.cursor.unwrap_or_default();
        let mut rows = Vec::new();
        for workspace in Workspace::list(&tx, kind, &after, limit as i64 + 1, call)? {
            let key = workspace.name.to_lowercase();
            rows.push((key, describe(&call.view(&tx, workspace), call)?));
        }
        Ok(page::of(rows, limit, total.unsigned_abs()))
    }
}

impl Run for WorkspaceGet {
    fn run(self, call: &mut Call<'_>) -> Result<api::Workspace> {
        call.reaches_deleted = true;
        let found = call.read(self.workspace.as_deref(), |work, call| {
            if work.workspace.deleted_at.is_some() {
                call.warnings
                    .add("It is deleted. `dayshift workspace restore NAME` brings it back");
            }
            describe(work, call)
        });
        let refusal = match found {
            Ok(Some(found)) => return Ok(found),
            Ok(None) => None,
            // A member's role went with the workspace, so they have none under its old name.
            Err(error) if error.code == Code::Forbidden => Some(error),
            Err(error) => return Err(error),
        };
        let renamed_to = renamed_to(call, self.workspace.as_deref())?;
        let warning = match (&renamed_to, refusal) {
            (Some(name), _) => format!("This workspace is now called {}", quoted(name)),
            (None, Some(refusal)) => return Err(refusal),
            (None, None) => {
                "This workspace does not exist yet: the first write makes it".to_owned()
            }
        };
        Ok(api::Workspace {
            name: call.locate_by_name(self.workspace.as_deref())?.name(),
            timezone: call.service.time.default_zone().0.name().to_owned(),
            renamed_to,
            warnings: vec![warning],
            ..api::Workspace::default()
        })
    }
}

/// The present name of the caller's workspace that last had the name `workspace`.
///
/// Whether another has taken the name is not asked, so the answer tells nothing of that.
fn renamed_to(call: &Call<'_>, workspace: Option<&str>) -> Result<Option<String>> {
    let Locator::Name(asked) = call.locate(workspace)? else { return Ok(None) };
    let Some(tx) = call.service.database.read()? else { return Ok(None) };
    let (own, values) = call.caller.own_workspaces();
    let sql = format!(
        "SELECT name, details FROM events
         JOIN (SELECT id, name FROM workspaces WHERE {own}) AS own ON own.id = workspace
         WHERE subject = 'workspace' AND type = 'workspace.updated' AND details LIKE '%\"name\"%'
         ORDER BY at DESC"
    );
    let asked = asked.to_lowercase();
    let is_asked = |name: &str| name.to_lowercase() == asked;
    let gives_it_up =
        |change: &Change| change.field == "name" && change.from.as_str().is_some_and(is_asked);
    let renames: Vec<(String, String)> = tx.all(&sql, &values)?;
    let found = renames.into_iter().find(|(name, details)| {
        let details = serde_json::from_str(details).unwrap_or_default();
        let kind = EventKind::from_parts(event_type::WORKSPACE_UPDATED, &details);
        let gave_it_up = matches!(kind, EventKind::WorkspaceUpdated { changes, .. } if changes.iter().any(gives_it_up));
        gave_it_up && !is_asked(name)
    });
    Ok(found.map(|(name, _)| name))
}

impl Run for WorkspaceUpdate {
    fn run(self, call: &mut Call<'_>) -> Result<api::Workspace> {
        let service = call.service;
        let locator = call.locate(self.workspace.as_deref())?;
        let (tx, workspace) = service.database.write_locked(|tx| {
            tx.lock_catalog()?;
            Workspace::lock_or_create(tx, &locator, call)
        })?;
        let mut work = call.begin(&tx, workspace)?;
        let before = settings(&work.workspace);
        expected::check(self.expected.as_ref(), &before)?;
        if let Some(name) = &self.name {
            rename(&mut work, call, name)?;
        }
        if let Some(zone) = &self.timezone {
            let zone = service.time.zones.resolve(zone, &mut call.warnings);
            work.workspace.zone = zone.with_field("timezone")?;
        }
        work.workspace.review = self.review.unwrap_or(work.workspace.review);
        set_working_time(self, &mut work.workspace, call)?;
        let changes = Change::between(&before, &settings(&work.workspace));
        if !changes.is_empty() {
            work.workspace.save(&tx)?;
            let name = work.workspace.name.clone();
            work.emit(EventKind::WorkspaceUpdated { changes, linked: None }, "workspace", &name);
        }
        work.flush()?;
        let answer = describe(&work, call)?;
        call.commit(tx)?;
        Ok(answer)
    }
}

impl Run for WorkspaceLink {
    fn run(self, call: &mut Call<'_>) -> Result<api::Workspace> {
        call.may_link()?;
        let locator = call.locate(self.workspace.as_deref())?;
        if matches!(locator, Locator::Name(_)) {
            return Err(Error::invalid("workspace", "Only a folder can be linked, not a name")
                .with_hint("Run it in the repository, or give the repository's path. On a server, one with no origin and no commit needs `git config dayshift.workspace NAME`"));
        }
        Locator::parse(&self.to, "to")?;
        let linked = call.change(Some(&self.to), |work, call| {
            repository::remember(work.tx, &locator, work.id(), call.service.repositories())?;
            let name = work.workspace.name.clone();
            let linked = Some(locator.to_string());
            work.emit(
                EventKind::WorkspaceUpdated { changes: Vec::new(), linked },
                "workspace",
                &name,
            );
            describe(work, call)
        })?;
        linked.ok_or_else(|| not_found(&self.to, "to"))
    }
}

impl Run for WorkspaceDelete {
    fn run(self, call: &mut Call<'_>) -> Result<api::Workspace> {
        changing(call, self.workspace.as_deref(), |work, call| {
            work.flush()?;
            let claimed = todo::counts(work)?.claimed;
            if claimed > 0 {
                let name = quoted(&work.workspace.name);
                let message = format!("Agents are at work in {name}. Claimed TODOs: {claimed}");
                return Err(Error::new(Code::AlreadyClaimed, message).with_hint(
                    "Wait for them, or find them with `dayshift todo list --status claimed` and run `dayshift todo revoke`",
                ));
            }
            let is_unlinked =
                self.unlink == Some(true) && repository::forget_all(work.tx, work.id())?;
            if work.workspace.deleted_at.is_some() && !is_unlinked {
                call.warnings.add("It was already deleted: nothing changed");
                return Ok(());
            }
            let deleted_at = work.workspace.deleted_at.or(Some(work.now));
            set_deleted(work, deleted_at, EventKind::WorkspaceDeleted)
        })
    }
}

impl Run for WorkspaceRestore {
    fn run(self, call: &mut Call<'_>) -> Result<api::Workspace> {
        changing(call, self.workspace.as_deref(), |work, call| {
            if work.workspace.deleted_at.is_none() {
                call.warnings.add("It was not deleted: nothing changed");
                return Ok(());
            }
            set_deleted(work, None, EventKind::WorkspaceRestored)
        })
    }
}

/// Changes a workspace that must exist, deleted or not, and describes it.
fn changing(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<()>,
) -> Result<api::Workspace> {
    call.reaches_deleted = true;
    let asked = call.locate(workspace)?;
    let changed = call.change(workspace, |work, call| {
        change(work, call)?;
        work.flush()?;
        describe(work, call)
    })?;
    changed.ok_or_else(|| not_found(&asked.to_string(), "workspace"))
}

fn set_deleted(work: &mut Work<'_>, deleted_at: Option<Timestamp>, event: EventKind) -> Result<()> {
    work.workspace.deleted_at = deleted_at;
    let name = work.workspace.name.clone();
    work.emit(event, "workspace", &name);
    let sql = "UPDATE workspaces SET deleted_at = ?2 WHERE id = ?1";
    work.tx.defer(sql, &params![work.id(), deleted_at])
}

fn not_found(asked: &str, field: &str) -> Error {
    Error::new(Code::NotFound, format!("There is no workspace {}", quoted(asked)))
        .with_field(field)
        .with_hint("workspace_list shows them all")
}

fn rename(work: &mut Work<'_>, call: &mut Call<'_>, name: &str) -> Result<()> {
    let name = checked_name(name, "name")?;
    let old = &work.workspace.name;
    let is_another = name.to_lowercase() != old.to_lowercase();
    if is_another {
        check_expanded(&name, "name")?;
        call.may_rename(old, &name)?;
    }
    if is_another && work.identity.is_some() {
        call.warnings.add(format!(
            "Roles that the identity provider gives in {} no longer reach this workspace",
            quoted(old)
        ));
    }
    if is_another && is_taken(work.tx, &name)? {
        return Err(Error::invalid(
            "name",
            format!("There is already a workspace {}", quoted(&name)),
        )
        .with_hint("To use that one from this repository, run workspace_link. A deleted one keeps its name"));
    }
    work.workspace.name = name;
    Ok(())
}

fn set_working_time(
    update: WorkspaceUpdate,
    workspace: &mut Workspace,
    call: &mut Call<'_>,
) -> Result<()> {
    let given = update.working_time;
    let kept = &mut workspace.working_time;
    for setting in update.clear {
        match setting {
            WorkspaceSetting::HolidayCalendar => kept.holiday_calendar = None,
            WorkspaceSetting::BusinessHours => kept.business_hours = None,
            WorkspaceSetting::Weekend => kept.weekend.clear(),
            WorkspaceSetting::Holidays => kept.holidays.clear(),
        }
    }
    kept.holiday_calendar = given.holiday_calendar.or(kept.holiday_calendar.take());
    if let Some(FreeForm(hours)) = given.business_hours {
        kept.business_hours = Some(hours.as_str().map_or_else(|| hours.to_string(), str::to_owned));
    }
    if !given.weekend.is_empty() {
        kept.weekend = given.weekend;
    }
    // "Tomorrow" has to mean the same day next week.
    let mut read = |texts: &[String], prefer| -> Result<Vec<String>> {
        let time = &call.service.time;
        let dates =
            time.read_holidays(texts, prefer, &workspace.zone, call.now, &mut call.warnings)?;
        Ok(dates.iter().map(ToString::to_string).collect())
    };
    if !given.holidays.is_empty() {
        kept.holidays = read(&given.holidays, None)?;
    }
    let removed = read(&update.remove_holidays, Some(Prefer::Future))?;
    kept.holidays.retain(|day| !removed.contains(day));
    if !update.add_holidays.is_empty() {
        kept.holidays.extend(read(&update.add_holidays, Some(Prefer::Future))?);
        kept.holidays.sort();
        kept.holidays.dedup();
        if kept.holidays.len() > MAX_DAYS_OFF {
            let message = format!("A workspace holds at most {MAX_DAYS_OFF} other days off");
            return Err(Error::new(Code::LimitExceeded, message).with_field("add_holidays"));
        }
    }
    workspace.calendar(call)?;
    Ok(())
}

fn settings(workspace: &Workspace) -> Value {
    let WorkingTime { holiday_calendar, business_hours, weekend, holidays } =
        &workspace.working_time;
    json!({
        "name": workspace.name, "timezone": workspace.zone.name(), "weekend": weekend,
        "holiday_calendar": holiday_calendar, "business_hours": business_hours, "holidays": holidays,
        "review": workspace.review,
    })
}

fn describe(work: &Work<'_>, call: &mut Call<'_>) -> Result<api::Workspace> {
    let sql = "SELECT folder FROM workspace_folders WHERE workspace = ?1 ORDER BY folder LIMIT 20";
    Ok(api::Workspace {
        name: work.workspace.name.clone(),
        folders: work.tx.all(sql, &params![work.id()])?,
        timezone: work.workspace.zone.name().to_owned(),
        working_time: work.workspace.working_time.clone(),
        review: work.workspace.review,
        todos: todo::counts(work)?,
        deleted_at: work.workspace.deleted_at.map(|moment| work.moment(moment)),
        renamed_to: None,
        warnings: call.take_warnings(),
    })
}
