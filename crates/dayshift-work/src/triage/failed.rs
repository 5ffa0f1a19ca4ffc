//! The groups whose run failed, as the inbox shows them.

use dayshift_api::triage::GroupStatus;
use dayshift_api::work::{InboxItem, InboxKind};
use dayshift_api::{Code, Error, Result, RunId};
use dayshift_store::params;

use super::group::{self, COLUMNS, Group};
use super::run::RunRecord;
use crate::transaction::Work;

/// The name of their kept count.
pub(crate) fn counter() -> String {
    group::counter("groups", Some(GroupStatus::Failed))
}

/// Up to `limit` of those after the number `after`, each with its number.
pub(crate) fn list(work: &Work<'_>, after: i64, limit: usize) -> Result<Vec<(i64, InboxItem)>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM triage_groups /*sqlite INDEXED BY triage_groups_by_status*/
         WHERE status = 'failed' AND workspace = ?1 AND number > ?2 ORDER BY number LIMIT ?3"
    );
    let groups: Vec<Group> = work.tx.all(&sql, &params![work.id(), after, limit as i64])?;
    groups.into_iter().map(|group| Ok((group.number, item(work, group)?))).collect()
}

/// The group `id`, which must be one of them.
pub(crate) fn get(work: &Work<'_>, id: &str) -> Result<InboxItem> {
    let group = Group::load(work, id, "id")?;
    if group.status() != GroupStatus::Failed {
        let status = group.status().to_string().replace('_', " ");
        let message = format!("{} does not need you now. Its status: {status}", group.id());
        return Err(Error::new(Code::NotFound, message).with_field("id"));
    }
    item(work, group)
}

fn item(work: &Work<'_>, group: Group) -> Result<InboxItem> {
    let run = group.run.map(|number| RunRecord::get(work, number)).transpose()?;
    let since = run.and_then(|run| run.ended_at).unwrap_or(group.last_report_at);
    let version = Some(group.version());
    Ok(InboxItem {
        workspace: work.workspace.name.clone(),
        id: group.id().to_string(),
        kind: InboxKind::FailedRun,
        title: group.title,
        priority: group.severity,
        since: work.moment(since),
        by: None,
        text: group.state.reason.unwrap_or_default(),
        shortened: false,
        options: Vec::new(),
        attempt: None,
        branch: None,
        commit: None,
        unlanded: false,
        run: group.run.map(RunId::new),
        version,
        read_only: false,
        cursor: work.workspace.last_event.to_string(),
    })
}
