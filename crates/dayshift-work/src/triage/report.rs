//! A report as it is stored, and its place in a group.

use dayshift_api::triage::{self as api, Severity};
use dayshift_api::{DecisionId, GroupId, ReportId, Result};
use dayshift_store::{AsJson, Columns, Named, ToRow, Tx, number_list, params, record};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::transaction::{Work, page};

/// How many of a group's reports a run or a person is shown at once.
const SAMPLE: i64 = 20;

static COLUMNS: Columns = Columns::of::<Report>();

/// Those of [`COLUMNS`] that `triage_members` holds.
const MEMBER_COLUMNS: [&str; 3] = ["grp", "matched", "decision"];

/// Selects [`Report`]s. `m` is the table of members.
fn select() -> String {
    let columns = COLUMNS.map(|name| {
        let table = if MEMBER_COLUMNS.contains(&name) { "m" } else { "r" };
        format!("{table}.{name}")
    });
    format!(
        "SELECT {columns} FROM triage_members m
         JOIN triage_reports r ON r.workspace = m.workspace AND r.number = m.report"
    )
}

/// An earlier report that one looked like when it was filed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Alike {
    pub(super) report: i64,
    pub(super) score: f64,
    pub(super) reason: String,
}

record! {
    /// A row of `triage_reports`, with its row of `triage_members`.
    #[derive(Clone, Debug, Default)]
    pub(super) struct Report {
        pub(super) number: i64,
        #[column(Named("grp"))]
        pub(super) group: i64,
        pub(super) matched: Option<i64>,
        pub(super) decision: Option<i64>,
        pub(super) created_at: Timestamp,
        pub(super) severity: Severity,
        pub(super) reporter: String,
        pub(super) title: String,
        pub(super) reason: Option<String>,
        #[column(AsJson)]
        pub(super) alike: Vec<Alike>,
        pub(super) component: Option<String>,
        pub(super) fingerprint: Option<String>,
        pub(super) todo: Option<String>,
        #[column(AsJson)]
        pub(super) paths: Vec<String>,
        pub(super) error_signature: Option<String>,
        pub(super) steps: Option<String>,
        pub(super) body: String,
    }
}

impl Report {
    /// The report that the argument `field` names.
    pub(super) fn load(work: &Work<'_>, id: &str, field: &str) -> Result<Self> {
        let sql = format!("{} WHERE m.workspace = ?1 AND m.report = ?2", select());
        let found = work
            .tx
            .first(&sql, &params![work.id(), ReportId::from_argument(id, field)?.number()])?;
        found.ok_or_else(|| ReportId::not_found(id, field))
    }

    /// A group's first report and its latest, oldest first.
    pub(super) fn sample(work: &Work<'_>, group: i64) -> Result<Vec<Self>> {
        let mut numbers = members(work, group, "DESC", SAMPLE - 1)?;
        numbers.extend(members(work, group, "ASC", 1)?);
        Self::numbered(work, &numbers)
    }

    /// The reports with these numbers, oldest first.
    pub(super) fn numbered(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Self>> {
        numbered(work.tx, work.id(), numbers)
    }

    pub(super) fn id(&self) -> ReportId {
        ReportId::new(self.number)
    }

    pub(super) fn insert(&self, work: &Work<'_>) -> Result<()> {
        let id = work.id();
        let mut names = vec!["workspace"];
        let mut values = Vec::from(params![id]);
        for (name, value) in COLUMNS.names().iter().zip(self.values_after(&[])) {
            if !MEMBER_COLUMNS.contains(name) {
                names.push(name);
                values.push(value);
            }
        }
        let head = format!("INSERT INTO triage_reports ({})", names.join(", "));
        work.tx.insert_many(&head, &[values], "")?;
        let head = "INSERT INTO triage_members \
            (workspace, report, grp, matched, decision, severity, created_at)";
        let values = params![
            id,
            self.number,
            self.group,
            self.matched,
            self.decision,
            self.severity,
            self.created_at,
        ];
        work.tx.insert_many(head, &[values], "")
    }

    /// The report as answers show it, with each long text cut to `bytes`.
    pub(super) fn view(self, work: &Work<'_>, bytes: usize) -> api::Report {
        let cut = |text: String| page::shortened(&text, bytes);
        api::Report {
            id: self.id(),
            group: GroupId::new(self.group),
            reason: placement(self.decision, self.reason),
            title: self.title,
            body: cut(self.body),
            severity: self.severity,
            component: self.component,
            fingerprint: self.fingerprint,
            paths: self.paths,
            error_signature: self.error_signature.map(cut),
            steps: self.steps.map(cut),
            reporter: self.reporter,
            todo: self.todo,
            created_at: work.moment(self.created_at),
        }
    }
}

/// [`Report::numbered`], for work that spans workspaces.
pub(super) fn numbered(tx: &Tx, workspace: i64, numbers: &[i64]) -> Result<Vec<Report>> {
    let list = number_list(numbers);
    let sql =
        format!("{} WHERE m.workspace = ?1 AND m.report IN ({list}) ORDER BY m.report", select());
    tx.all(&sql, &params![workspace])
}

/// Why a report is in its group, unless it began it.
pub(super) fn placement(decision: Option<i64>, reason: Option<String>) -> Option<String> {
    decision.map(|number| format!("Decision {} moved it here.", DecisionId::new(number))).or(reason)
}

/// The numbers of up to `limit` of a group's reports, in `order`.
pub(super) fn members(work: &Work<'_>, group: i64, order: &str, limit: i64) -> Result<Vec<i64>> {
    let sql = format!(
        "SELECT report FROM triage_members /*sqlite INDEXED BY triage_members_by_group*/
         WHERE grp = ?2 AND workspace = ?1 ORDER BY report {order} LIMIT ?3"
    );
    work.tx.all(&sql, &params![work.id(), group, limit])
}

/// Puts reports, with their keys, in `group`, and says which decision put them there.
pub(super) fn move_to(
    work: &Work<'_>,
    reports: &[i64],
    group: i64,
    decision: Option<i64>,
) -> Result<()> {
    let these = format!("WHERE workspace = ?1 AND report IN ({})", number_list(reports));
    let sql = format!("UPDATE triage_members SET grp = ?2, decision = ?3 {these}");
    work.tx.execute(&sql, &params![work.id(), group, decision])?;
    let sql = format!("UPDATE triage_keys SET grp = ?2 {these}");
    work.tx.execute(&sql, &params![work.id(), group])?;
    Ok(())
}
