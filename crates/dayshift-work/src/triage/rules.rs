//! A workspace's deadlines and quiet period.

use std::collections::BTreeMap;

use dayshift_api::triage::{Severity, TriageConfigure, TriageRules, TriageSettings};
use dayshift_api::work::{Change, EventKind};
use dayshift_api::{Due, Result};
use dayshift_store::{Json, number_list, params};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::GROUP_NUMBER;
use super::deadline::Deadline;
use super::run::Method;
use crate::call::{Call, Run};
use crate::expected;
use crate::transaction::clock::StoredDue;
use crate::transaction::{Work, rewind};

/// The longest quiet period that `triage_configure` takes.
pub(super) const MAX_QUIET: SignedDuration = SignedDuration::from_hours(30 * 24);

/// How many groups one statement reschedules.
const GROUPS_AT_ONCE: usize = 1000;

/// The JSON in `triage_settings`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Rules {
    /// From critical to low.
    deadlines: [Deadline; 4],
    automatic: bool,
    quiet_seconds: u32,
    max_wait_seconds: u32,
}

impl Default for Rules {
    fn default() -> Self {
        use Deadline::{BusinessDays, BusinessHours};
        let deadlines = [BusinessHours(4), BusinessDays(2), BusinessDays(5), BusinessDays(20)];
        Self { deadlines, automatic: true, quiet_seconds: 300, max_wait_seconds: 1800 }
    }
}

impl Rules {
    pub(super) fn load(work: &Work<'_>) -> Result<Self> {
        let sql = "SELECT settings FROM triage_settings WHERE workspace = ?1";
        let stored = work.tx.pipeline(sql, &params![work.id()])?.first()?;
        let Json(rules) = stored.unwrap_or_default();
        Ok(rules)
    }

    pub(super) fn save(&self, work: &Work<'_>) -> Result<()> {
        let sql = "INSERT INTO triage_settings (workspace, settings) VALUES (?1, ?2)
                   ON CONFLICT (workspace) DO UPDATE SET settings = excluded.settings";
        work.tx.execute(sql, &params![work.id(), Json(self)])?;
        Ok(())
    }

    /// When a group that has waited `since` then runs by itself, if nothing comes after `latest`.
    pub(super) fn run_at(&self, since: Timestamp, latest: Timestamp) -> Option<Timestamp> {
        let after = |at: Timestamp, seconds: u32| {
            at.checked_add(SignedDuration::from_secs(seconds.into())).ok()
        };
        let at = after(latest, self.quiet_seconds).min(after(since, self.max_wait_seconds));
        at.filter(|_| self.automatic)
    }

    /// The due date of a bug that is taken on now. A calendar that cannot say must not stop its TODO.
    pub(super) fn due(
        &self,
        work: &Work<'_>,
        call: &mut Call<'_>,
        severity: Severity,
    ) -> Option<StoredDue> {
        self.deadlines[severity as usize].end(work, call).unwrap_or_else(|error| {
            call.warnings.add(format!("No due date was set: {}", error.message));
            None
        })
    }

    fn due_if_run_now(&self, work: &Work<'_>, call: &mut Call<'_>) -> BTreeMap<String, Due> {
        let due = |severity: Severity| {
            Some((severity.to_string(), work.due(self.due(work, call, severity)?.at)))
        };
        Severity::ALL.into_iter().filter_map(due).collect()
    }

    fn changed_by(mut self, input: &TriageConfigure) -> Result<Self> {
        let given = [
            ("critical", &input.critical),
            ("high", &input.high),
            ("medium", &input.medium),
            ("low", &input.low),
        ];
        for (deadline, (field, text)) in self.deadlines.iter_mut().zip(given) {
            if let Some(text) = text {
                *deadline = Deadline::parse(text, field)?;
            }
        }
        self.automatic = input.automatic.unwrap_or(self.automatic);
        self.quiet_seconds = input.quiet_seconds.unwrap_or(self.quiet_seconds);
        self.max_wait_seconds = input.max_wait_seconds.unwrap_or(self.max_wait_seconds);
        Ok(self)
    }

    /// Gives the groups that wait the times that [`Self::run_at`] would have. One that is due
    /// either way keeps its time, so a long backlog costs no writes.
    fn reschedule(&self, work: &mut Work<'_>, call: &Call<'_>) -> Result<()> {
        let groups = work.last_number(GROUP_NUMBER)?;
        call.expect_rows(work, groups as usize)?;
        let quiet = "CASE WHEN last_report_at > waiting_since THEN last_report_at ELSE waiting_since END + ?3";
        let at = format!(
            "CASE WHEN ?2 = 0 THEN NULL
             WHEN {quiet} < waiting_since + ?4 THEN {quiet} ELSE waiting_since + ?4 END"
        );
        let sql = format!(
            "UPDATE triage_groups SET run_at = {at} WHERE status = 'waiting' AND workspace = ?1
             AND number > ?6 AND number <= ?6 + {GROUPS_AT_ONCE}
             AND run_at IS DISTINCT FROM {at} AND (run_at <= ?5 AND {at} <= ?5) IS NOT TRUE"
        );
        let quiet_ms = i64::from(self.quiet_seconds) * 1000;
        let max_wait_ms = i64::from(self.max_wait_seconds) * 1000;
        let id = work.id();
        for after in (0..groups).step_by(GROUPS_AT_ONCE) {
            let values = params![id, self.automatic, quiet_ms, max_wait_ms, work.now, after];
            work.tx.execute(&sql, &values)?;
        }
        self.rewind(work)
    }

    /// Starts again the wait of each group that would run later than one reported now, as only a
    /// clock that ran ahead can make it.
    pub(super) fn rewind(&self, work: &Work<'_>) -> Result<()> {
        let sql = "UPDATE triage_groups /*sqlite INDEXED BY triage_groups_by_run_at*/
                   SET run_at = ?2 WHERE workspace = ?1 AND run_at > ?2";
        work.tx.execute(sql, &params![work.id(), self.latest_run_at(work.now)])?;
        Ok(())
    }

    fn latest_run_at(&self, now: Timestamp) -> Timestamp {
        self.run_at(now, now).unwrap_or(now)
    }

    /// Gives back its own time to each group that [`Self::rewind`] moved for a clock that was
    /// behind, once the clock has passed its last report again.
    fn undo_rewinds(&self, work: &Work<'_>) -> Result<()> {
        let setbacks = rewind::setbacks(work)?;
        if setbacks.is_empty() {
            return Ok(());
        }
        let moved_to: Vec<i64> = setbacks
            .iter()
            .map(|setback| self.latest_run_at(setback.to).as_millisecond())
            .collect();
        let sql = format!(
            "SELECT number, run_at, waiting_since, last_report_at
             FROM triage_groups /*sqlite INDEXED BY triage_groups_by_run_at*/
             WHERE workspace = ?1 AND run_at <= ?2 AND run_at IN ({})",
            number_list(&moved_to)
        );
        let due: Vec<(i64, Timestamp, Timestamp, Timestamp)> =
            work.tx.all(&sql, &params![work.id(), work.now])?;
        for (number, run_at, since, last_report) in due {
            let quiet_from = last_report.max(since);
            let own = self.run_at(since, quiet_from);
            if own > Some(run_at) && rewind::has_come(quiet_from, work.now) {
                let sql =
                    "UPDATE triage_groups SET run_at = ?3 WHERE workspace = ?1 AND number = ?2";
                work.tx.execute(sql, &params![work.id(), number, own])?;
            }
        }
        Ok(())
    }

    fn view(&self, call: &Call<'_>, workspace: &str) -> TriageRules {
        let [critical, high, medium, low] = self.deadlines.map(|deadline| deadline.to_string());
        let Self { automatic, quiet_seconds, max_wait_seconds, .. } = *self;
        let method = Method::of(call, workspace);
        let has_command = !matches!(method, Method::Default);
        let warnings = match method {
            Method::BadSettings(error) => vec![error.to_string()],
            _ => Vec::new(),
        };
        TriageRules {
            critical,
            high,
            medium,
            low,
            due_if_run_now: BTreeMap::new(),
            automatic,
            quiet_seconds,
            max_wait_seconds,
            has_command,
            warnings,
        }
    }
}

impl Run for TriageSettings {
    fn run(self, call: &mut Call<'_>) -> Result<TriageRules> {
        let name = call.locate(self.workspace.as_deref())?.name();
        let read = |work: &Work<'_>, call: &mut Call<'_>| {
            let rules = Rules::load(work)?;
            let due_if_run_now = rules.due_if_run_now(work, call);
            Ok(TriageRules { due_if_run_now, ..rules.view(call, &work.workspace.name) })
        };
        let stored = call.read(self.workspace.as_deref(), read)?;
        Ok(stored.unwrap_or_else(|| Rules::default().view(call, &name)))
    }
}

impl Run for TriageConfigure {
    fn run(self, call: &mut Call<'_>) -> Result<TriageRules> {
        call.write(self.workspace.as_deref(), |work, call| {
            let before = Rules::load(work)?;
            let name = work.workspace.name.clone();
            let shown_before = json!(before.view(call, &name));
            expected::check(self.expected.as_ref(), &shown_before)?;
            let rules = before.clone().changed_by(&self)?;
            let view = rules.view(call, &name);
            if rules != before {
                if rules != (Rules { deadlines: rules.deadlines, ..before }) {
                    rules.reschedule(work, call)?;
                }
                rules.save(work)?;
                let changes = Change::between(&shown_before, &json!(view));
                work.emit(EventKind::TriageConfigured { changes }, "workspace", &name);
            }
            Ok(TriageRules { due_if_run_now: rules.due_if_run_now(work, call), ..view })
        })
    }
}

/// Has the groups that wait count by the clock as it is now, whichever way it has jumped.
pub(crate) fn rewind(work: &Work<'_>) -> Result<()> {
    let rules = Rules::load(work)?;
    rules.undo_rewinds(work)?;
    rules.rewind(work)
}
