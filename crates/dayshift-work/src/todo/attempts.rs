//! Attempts: the record of each claim, and what failing does to a TODO.

use dayshift_api::work::{
    Attempt, AttemptFacts, Check, EventKind, Head, Outcome, Page, TodoAnnotate, TodoAttempts,
};
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{AsJson, Columns, Pipelined, params, record};
use jiff::Timestamp;

use super::record::Record;
use super::{fields, outputs, store, view};
use crate::call::{Call, Run};
use crate::transaction::{Work, page};

/// So many failed attempts park a TODO.
pub(crate) const MAX_FAILURES: u32 = 3;

pub(super) static COLUMNS: Columns = Columns::of::<Stored>();

record! {
    /// A row of `todo_attempts`.
    pub(super) struct Stored {
        number: u32,
        agent: String,
        started_at: Timestamp,
        ended_at: Option<Timestamp>,
        outcome: Option<Outcome>,
        failed: bool,
        branch: Option<String>,
        commit_id: Option<String>,
        base: Option<String>,
        tokens: Option<u32>,
        cost: Option<f64>,
        note: Option<String>,
        #[column(AsJson)]
        last_check: Option<Check>,
    }
}

impl Stored {
    pub(super) fn shown(self, work: &Work<'_>) -> Attempt {
        Attempt {
            number: self.number,
            agent: self.agent,
            start: work.moment(self.started_at),
            end: self.ended_at.map(|at| work.moment(at)),
            outcome: self.outcome,
            failed: self.failed,
            note: self.note,
            facts: AttemptFacts {
                branch: self.branch,
                commit: self.commit_id,
                base: self.base,
                tokens: self.tokens,
                cost: self.cost,
            },
            check: self.last_check,
            outputs: Vec::new(),
        }
    }
}

/// How an attempt ends.
pub(super) struct Ending<'a> {
    pub(super) outcome: Outcome,
    pub(super) at: Timestamp,
    pub(super) note: Option<&'a str>,
    pub(super) facts: Option<&'a AttemptFacts>,
}

impl<'a> Ending<'a> {
    pub(super) fn now(work: &Work<'_>, outcome: Outcome, note: Option<&'a str>) -> Self {
        Self { outcome, at: work.now, note, facts: None }
    }

    pub(super) fn with(self, facts: &'a AttemptFacts) -> Self {
        Self { facts: Some(facts), ..self }
    }
}

/// Begins an attempt by the holder of `record`.
pub(super) fn begin(work: &Work<'_>, record: &mut Record, branch: Option<&str>) -> Result<()> {
    record.attempts += 1;
    let sql = "INSERT INTO todo_attempts
                   (workspace, todo, number, agent, started_at, branch, branch_given)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
    let given = fields::text_in(branch);
    let is_given = given.is_some();
    let branch = given.or_else(|| work.head.branch.clone());
    let id = work.id();
    let todo = record.number;
    let values = params![id, todo, record.attempts, record.holder, work.now, branch, is_given];
    work.tx.defer(sql, &values)
}

/// Ends the last attempt at `record`, which has not failed.
pub(super) fn end(work: &Work<'_>, record: &Record, ending: &Ending<'_>) -> Result<()> {
    write_ending(work, record, ending, false)
}

/// Ends the last attempt, which gave up. That is a failure unless `record`, which is open again,
/// waits for something, or the cause lay elsewhere.
pub(super) fn give_up(work: &mut Work<'_>, record: &mut Record, ending: &Ending<'_>) -> Result<()> {
    let is_its_fault =
        matches!(ending.outcome, Outcome::Released | Outcome::Lapsed | Outcome::CheckFailed);
    let has_failed = is_its_fault && record.is_ready();
    write_ending(work, record, ending, has_failed)?;
    if !has_failed {
        return Ok(());
    }
    record.failures += 1;
    record.failed_at = Some(ending.at);
    if record.failures >= MAX_FAILURES {
        let last = match (fields::text_in(ending.note), ending.outcome) {
            (Some(note), _) => format!(". The last said: {}", page::shortened(&note, 500)),
            (None, Outcome::Lapsed) => ". The last one's lease ran out".to_owned(),
            (None, _) => String::new(),
        };
        let why = format!("{} attempts failed{last}", record.failures);
        let reason = Some(page::shortened(&why, 160));
        let parked = EventKind::TodoParked { reason, failures: Some(record.failures) };
        let event = work.emit(parked, record.id(), &record.title);
        event.by(record.holder.as_ref()).by_the_clock();
        event.at = ending.at;
        record.parked = Some(why);
    }
    Ok(())
}

fn write_ending(work: &Work<'_>, record: &Record, ending: &Ending<'_>, failed: bool) -> Result<()> {
    let sql = "UPDATE todo_attempts SET ended_at = ?4, outcome = ?5, failed = ?6, note = ?7,
                   branch = COALESCE(?8, branch), commit_id = COALESCE(?9, commit_id),
                   tokens = COALESCE(?10, tokens), cost = COALESCE(?11, cost),
                   base = COALESCE(?12, base)
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3";
    let Ending { outcome, at, note, facts } = *ending;
    let AttemptFacts { branch, commit, base, tokens, cost } = facts.cloned().unwrap_or_default();
    let note = fields::text_in(note);
    let id = work.id();
    let todo = record.number;
    let number = record.attempts;
    let values =
        params![id, todo, number, at, outcome, failed, note, branch, commit, tokens, cost, base];
    work.tx.defer(sql, &values)?;
    // Only a holder gives facts, and only its worktree says anything of the attempt.
    let is_on_head = facts.is_some() && (branch.is_none() || branch == work.head.branch);
    if is_on_head { keep_head(work, record) } else { Ok(()) }
}

/// Records what the holder has checked out, unless it claimed for another branch.
fn keep_head(work: &Work<'_>, record: &Record) -> Result<()> {
    if work.head == Head::default() {
        return Ok(());
    }
    let sql = "UPDATE todo_attempts
               SET branch = COALESCE(?4, branch), commit_id = COALESCE(commit_id, ?5)
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3
                   AND (branch_given = 0 OR branch = ?4)";
    let Head { branch, commit } = &work.head;
    work.tx.defer(sql, &params![work.id(), record.number, record.attempts, branch, commit])
}

/// Takes back the lapse of the last attempt, and all that came of it: its holder has come back.
pub(super) fn revive(work: &mut Work<'_>, record: &mut Record) -> Result<()> {
    const LAST: &str = "WHERE workspace = ?1 AND todo = ?2 AND number = ?3";
    let id = work.id();
    let values = params![id, record.number, record.attempts];
    let had_failed = work.tx.first(&format!("SELECT failed FROM todo_attempts {LAST}"), &values)?;
    let sql =
        format!("UPDATE todo_attempts SET ended_at = NULL, outcome = NULL, failed = 0 {LAST}");
    work.tx.defer(&sql, &values)?;
    // A claim from before attempts were kept has no row.
    if had_failed != Some(false) {
        record.failures = record.failures.saturating_sub(1);
        record.failed_at = None;
    }
    // Parking by a person ends the lease, so this one came of the lapse.
    if record.parked.take().is_some() {
        work.emit(EventKind::TodoResumed, record.id(), &record.title).by(record.holder.as_ref());
    }
    Ok(())
}

/// Records what a person made of the last attempt's work, if it was an attempt that handed it in.
pub(super) fn judge(work: &Work<'_>, record: &Record, outcome: Outcome) -> Result<()> {
    let sql = "UPDATE todo_attempts SET outcome = ?4
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3 AND outcome = 'submitted'";
    work.tx.defer(sql, &params![work.id(), record.number, record.attempts, outcome])
}

/// Up to `limit` of a TODO's attempts after the number `after`.
pub(super) fn select<'w>(
    work: &'w Work<'_>,
    todo: i64,
    after: i64,
    limit: usize,
) -> Result<Pipelined<'w, Stored>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM todo_attempts
         WHERE workspace = ?1 AND todo = ?2 AND number > ?3 ORDER BY number LIMIT {limit}"
    );
    work.tx.pipeline(&sql, &params![work.id(), todo, after])
}

impl Run for TodoAnnotate {
    fn run(self, call: &mut Call<'_>) -> Result<Attempt> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, _| {
            let todo = store::load_any(work, &self.id, "id")?;
            let sql = format!(
                "UPDATE todo_attempts
                 SET branch = COALESCE(?4, branch), commit_id = COALESCE(?5, commit_id),
                     tokens = COALESCE(?6, tokens), cost = COALESCE(?7, cost), base = COALESCE(?8, base)
                 WHERE workspace = ?1 AND todo = ?2 AND number = ?3 RETURNING {COLUMNS}"
            );
            let AttemptFacts { branch, commit, base, tokens, cost } = &self.facts;
            let id = work.id();
            let values = params![id, todo.number, self.attempt, branch, commit, tokens, cost, base];
            let attempt = work.tx.first::<Stored>(&sql, &values)?.ok_or_else(|| {
                let message = format!("{} has no attempt {}", todo.id(), self.attempt);
                Error::new(Code::NotFound, message).with_field("attempt")
            })?;
            Ok(attempt.shown(work))
        })
    }
}

impl Run for TodoAttempts {
    fn run(self, call: &mut Call<'_>) -> Result<Page<Attempt>> {
        let limit = page::size(self.limit, 20);
        let after = page::number(self.cursor.as_deref(), "cursor")?;
        let page = call.read(self.workspace.as_deref(), |work, _| {
            let todo = store::load_any(work, &self.id, "id")?;
            let rows = select(work, todo.number, after, limit + 1)?.all()?;
            let rows = rows.into_iter().map(|row| (row.number, row.shown(work)));
            let mut page = page::of(rows, limit, todo.attempts.into());
            outputs::list(work, todo.number, &mut page.items)?;
            Ok(page)
        })?;
        page.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}
