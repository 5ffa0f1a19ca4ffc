//! The list of past decisions.

use dayshift_api::triage::{DecisionRow, TriageDecisions};
use dayshift_api::work::Page;
use dayshift_api::{DecisionId, GroupId, Result};
use dayshift_store::{AsJson, Columns, params, record};
use jiff::Timestamp;

use super::decision::Changes;
use super::group::Group;
use crate::call::{Call, Run};
use crate::transaction::{Work, page};

record! {
    /// A row of `triage_decisions`.
    struct Stored {
        number: i64,
        at: Timestamp,
        actor: String,
        undone_at: Option<Timestamp>,
        #[column(AsJson)]
        changes: Changes,
    }
}

static COLUMNS: Columns = Columns::of::<Stored>();

impl Run for TriageDecisions {
    fn run(self, call: &mut Call<'_>) -> Result<Page<DecisionRow>> {
        let before = match self.cursor.as_deref() {
            Some(cursor) => page::number(Some(cursor), "cursor")?,
            None => i64::MAX,
        };
        let limit = page::size(self.limit, 20);
        let page = call.read(self.workspace.as_deref(), |work, _| {
            // Their numbers have no gaps.
            let sql = "SELECT MAX(number) FROM triage_decisions WHERE workspace = ?1";
            let total: Option<i64> = work.tx.one(sql, &params![work.id()])?;
            let sql = format!(
                "SELECT {COLUMNS} FROM triage_decisions WHERE workspace = ?1 AND number < ?2
                 ORDER BY number DESC LIMIT ?3"
            );
            let stored: Vec<Stored> =
                work.tx.all(&sql, &params![work.id(), before, limit as i64 + 1])?;
            let changed = stored.iter().flat_map(|decision| &decision.changes.groups);
            let groups = Group::numbered(work, &Vec::from_iter(changed.map(|it| it.number)))?;
            let rows = stored.into_iter().map(|it| (it.number, row(work, it, &groups)));
            Ok(page::of(rows, limit, total.unwrap_or_default().unsigned_abs()))
        })?;
        Ok(page.unwrap_or_default())
    }
}

fn row(work: &Work<'_>, decision: Stored, groups: &[Group]) -> DecisionRow {
    let Stored { number, at, actor, undone_at, changes } = decision;
    let find = |number: i64| groups.iter().find(|group| group.number == number);
    let changed = changes.groups.iter().map(|change| change.number);
    let latest = changed.clone().filter_map(|number| find(number)?.decision).max();
    let others = Vec::from_iter(changed.filter(|number| Some(*number) != changes.target));
    let subject = changes.target.or(others.first().copied()).and_then(find);
    let dismissed = changes.groups.first().filter(|_| changes.target.is_none());
    DecisionRow {
        id: DecisionId::new(number),
        at: work.moment(at),
        reason: dismissed.and_then(|change| change.after.reason.clone()),
        by: changes.by.unwrap_or(actor),
        groups: others.into_iter().map(GroupId::new).collect(),
        into: changes.target.map(GroupId::new),
        moved: changes.moves.iter().map(|moved| moved.reports.len() as u64).sum(),
        title: subject.map(|group| group.title.clone()).unwrap_or_default(),
        undone_at: undone_at.map(|at| work.moment(at)),
        undo_first: latest
            .filter(|latest| *latest > number && undone_at.is_none())
            .map(DecisionId::new),
    }
}
