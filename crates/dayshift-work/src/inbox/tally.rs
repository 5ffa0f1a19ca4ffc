//! How much waits in each of the caller's workspaces, from one query over the kept counts.

use dayshift_api::Result;
use dayshift_api::work::Priority;
use dayshift_store::{Tx, params, record};

use crate::call::Call;
use crate::todo::{self, lane::Lane};
use crate::triage::failed;

/// How many workspaces one call brings up to date. The next call takes more.
const MAX_CAUGHT_UP: usize = 20;

record! {
    /// A workspace in which something waits, or may.
    pub(super) struct Tally {
        pub(super) id: i64,
        pub(super) name: String,
        /// How many TODOs wait for a person.
        pub(super) held: i64,
        /// How many groups' runs failed.
        pub(super) failed: i64,
        /// Whether a lease has run out, and no call has recorded that. It may park its TODO.
        has_lapse: bool,
        /// The latest event with which a TODO began to wait.
        last_need: Option<i64>,
        last_run: Option<i64>,
    }
}

impl Tally {
    /// Text that changes whenever one of its items comes or goes.
    pub(super) fn state(&self) -> String {
        let last_run = self.last_run.filter(|_| self.failed > 0);
        format!("{:?}", (&self.name, self.held, self.failed, self.last_need, last_run))
    }
}

pub(super) fn total(tallies: &[Tally]) -> u64 {
    tallies.iter().map(|tally| (tally.held + tally.failed).unsigned_abs()).sum()
}

/// The workspaces in which something waits, by id, and the snapshot in which that is so.
pub(super) fn read(call: &mut Call<'_>) -> Result<Option<(Tx, Vec<Tally>)>> {
    let mut is_caught_up = false;
    loop {
        let Some(tx) = call.service.database.read()? else { return Ok(None) };
        let mut tallies = select(&tx, call)?;
        if is_caught_up || tallies.iter().all(|tally| !tally.has_lapse) {
            tallies.retain(|tally| tally.held + tally.failed > 0);
            return Ok(Some((tx, tallies)));
        }
        drop(tx);
        for tally in tallies.iter().filter(|tally| tally.has_lapse).take(MAX_CAUGHT_UP) {
            // Any read records lapses. One workspace that is busy or gone must not hide the rest.
            let _ = call.read(Some(&tally.name), |_, _| Ok(()));
        }
        is_caught_up = true;
    }
}

fn select(tx: &Tx, call: &Call<'_>) -> Result<Vec<Tally>> {
    let (own, mut values) = call.caller.own_workspaces();
    let now = tx.now(&call.service.settings.clock);
    values.extend(params![now]);
    let count = |names: &[String]| {
        format!(
            "COALESCE((SELECT CAST(SUM(value) AS BIGINT) FROM counters
                       WHERE workspace = workspaces.id AND counters.name IN ('{}')), 0)",
            names.join("','")
        )
    };
    // The list of types repeats the condition of the index `events_for_people`.
    let sql = format!(
        "SELECT id, name, held, failed, has_lapse,
             (SELECT number FROM events /*sqlite INDEXED BY events_for_people*/
              WHERE workspace = counted.id AND type IN ('todo.asked', 'todo.submitted', 'todo.parked')
              ORDER BY number DESC LIMIT 1),
             (SELECT MAX(number) FROM triage_runs WHERE workspace = counted.id)
         FROM (SELECT id, name, {} AS held, {} AS failed,
                   (SELECT lease_expires FROM todos
                    WHERE workspace = workspaces.id AND lease_expires <= ?{}
                    ORDER BY lease_expires LIMIT 1) IS NOT NULL AS has_lapse
               FROM workspaces WHERE {own} AND deleted_at IS NULL) AS counted
         WHERE held > 0 OR failed > 0 OR has_lapse ORDER BY id",
        count(&Priority::ALL.map(|priority| todo::tally::name(Lane::Held, priority, None))),
        count(&[failed::counter()]),
        values.len(),
    );
    tx.all(&sql, &values)
}
