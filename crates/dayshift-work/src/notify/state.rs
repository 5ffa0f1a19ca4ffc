//! How far a subscription has come in each workspace, and when its next message is due.

use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::work::Waiting;
use dayshift_store::{Tx, params, record};
use jiff::Timestamp;

use super::{Notifications, Subscription, Workspaces};
use crate::todo::MAX_FAILURES;

/// The row that says that a subscription has started. Its `not_before` is when.
pub(super) const SUBSCRIPTION_ROW: &str = "workspace = 0";

/// The condition of the index `events_for_people`.
pub(super) const FOR_PEOPLE: &str = "type IN ('todo.asked', 'todo.submitted', 'todo.parked')";

/// A burst that goes on is sent after so many quiet periods' time.
const MAX_QUIET_PERIODS: u32 = 6;

const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(15 * 60);

/// How many of the latest events are searched for the end of an agent's work.
const SEARCHED_EVENTS: i64 = 200;

record! {
    /// A workspace, as one subscription sees it.
    pub(super) struct State {
        pub(super) workspace: i64,
        pub(super) name: String,
        /// When the subscription started.
        pub(super) started_at: Timestamp,
        /// The last event that has been dealt with.
        pub(super) cursor: i64,
        not_before: Option<Timestamp>,
        pub(super) failures: u32,
        pub(super) error: Option<String>,
        pub(super) sent_at: Option<Timestamp>,
        /// The times of the first and last events after the cursor that may need a person.
        first_need: Option<Timestamp>,
        last_need: Option<Timestamp>,
        /// When agents ran out of work, if that is news and is subscribed to.
        pub(super) finished_at: Option<Timestamp>,
        /// When the first lease ends whose lapse would park its TODO.
        last_chance: Option<Timestamp>,
    }
}

/// Starts a subscription after the events that there are. A later workspace starts from its first.
pub(super) fn start(tx: &Tx, key: &str, now: Timestamp) -> Result<()> {
    const INSERT: &str =
        "INSERT INTO notifications (subscription, workspace, last_event, not_before)";
    let sql = format!("{INSERT} VALUES (?1, 0, 0, ?2) ON CONFLICT DO NOTHING");
    if tx.execute(&sql, &params![key, now])? == 1 {
        let sql = format!("{INSERT} SELECT ?1, id, last_event, NULL FROM workspaces");
        tx.execute(&sql, &params![key])?;
    }
    Ok(())
}

/// The subscription's workspaces, or only the one with the id `only`.
pub(super) fn read(tx: &Tx, subscription: &Subscription, only: Option<i64>) -> Result<Vec<State>> {
    const CURSOR: &str = "COALESCE(own.last_event, 0)";
    let need = |order| {
        format!(
            "(SELECT at FROM events /*sqlite INDEXED BY events_for_people*/
              WHERE workspace = w.id AND number > {CURSOR} AND {FOR_PEOPLE}
              ORDER BY number {order} LIMIT 1)"
        )
    };
    // What is set aside behind a path is ready again, once nothing is claimed.
    let finished_at = format!(
        "CASE WHEN NOT EXISTS (
                 SELECT 1 FROM todos WHERE workspace = w.id AND lane IN ('ready', 'claimed'))
              AND NOT EXISTS (
                 SELECT 1 FROM todos WHERE workspace = w.id AND aside > '/' AND aside < '0')
         THEN (SELECT at FROM events WHERE workspace = w.id AND number > {CURSOR}
                 AND number > w.last_event - {SEARCHED_EVENTS} AND at >= started.not_before
                 AND agent IS NOT NULL AND (type = 'todo.completed' OR {FOR_PEOPLE})
               ORDER BY number DESC LIMIT 1) END"
    );
    let finished_at =
        if subscription.when_finished { &finished_at } else { "CAST(NULL AS BIGINT)" };
    let sql = format!(
        "SELECT w.id, w.name, started.not_before, {CURSOR}, own.not_before,
                COALESCE(own.failures, 0), own.error, own.sent_at, {}, {}, {finished_at},
                (SELECT MIN(lease_expires) FROM todos /*sqlite INDEXED BY todos_by_expiry*/
                 WHERE workspace = w.id AND lease_expires IS NOT NULL AND failures >= {})
         FROM workspaces AS w
         JOIN notifications AS started ON started.subscription = ?1 AND started.{SUBSCRIPTION_ROW}
         LEFT JOIN notifications AS own ON own.subscription = ?1 AND own.workspace = w.id
         WHERE w.id BETWEEN ?2 AND ?3 AND w.deleted_at IS NULL",
        need("ASC"),
        need("DESC"),
        MAX_FAILURES - 1,
    );
    let first = only.unwrap_or(0);
    let last = only.unwrap_or(i64::MAX);
    let mut states: Vec<State> = tx.all(&sql, &params![subscription.key, first, last])?;
    states.retain(|state| match &subscription.workspaces {
        Workspaces::Only(name) => state.name.to_lowercase() == *name,
        Workspaces::Except(names) => !names.contains(&state.name.to_lowercase()),
    });
    Ok(states)
}

impl State {
    /// When there is next something to do here: a message to send, or a lapse to record.
    pub(super) fn due(&self, subscription: &Subscription, now: Timestamp) -> Option<Timestamp> {
        let lapse = self.last_chance.filter(|_| subscription.waits.contains(&Waiting::Parked));
        self.message_due(subscription, now).into_iter().chain(lapse).min()
    }

    pub(super) fn message_due(
        &self,
        subscription: &Subscription,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let first = self.first_need.or(self.finished_at)?;
        let last = self.last_need.max(self.finished_at)?;
        let quiet = subscription.quiet;
        let gathered = (last + quiet).min(first + quiet * MAX_QUIET_PERIODS);
        // A time further off than any that is set shows that the clock was set back.
        let longest_pause = subscription.interval.max(LONGEST_RETRY);
        let gathered = if gathered > now + longest_pause { now } else { gathered };
        Some(gathered).max(self.not_before.filter(|at| *at <= now + longest_pause))
    }

    /// Keeps other processes from sending the same, for as long as sending may take.
    pub(super) fn sending(
        &self,
        tx: &Tx,
        subscription: &Subscription,
        now: Timestamp,
    ) -> Result<()> {
        let sql = "INSERT INTO notifications (subscription, workspace, last_event, not_before)
                   VALUES (?1, ?2, 0, ?3)
                   ON CONFLICT (subscription, workspace) DO UPDATE SET not_before = ?3";
        tx.defer(sql, &params![subscription.key, self.workspace, now + Notifications::MAX_SENDING])
    }

    /// Moves on to `last_event`, up to which there is nothing left to tell.
    pub(super) fn skip(&self, tx: &Tx, subscription: &Subscription, last_event: i64) -> Result<()> {
        let sql =
            "INSERT INTO notifications (subscription, workspace, last_event) VALUES (?1, ?2, ?3)
                   ON CONFLICT (subscription, workspace) DO UPDATE SET last_event = ?3";
        tx.defer(sql, &params![subscription.key, self.workspace, last_event])
    }

    pub(super) fn delivered(
        &self,
        tx: &Tx,
        subscription: &Subscription,
        last_event: i64,
        now: Timestamp,
    ) -> Result<()> {
        // A process that slept through its turn must not take the cursor back.
        let sql = "UPDATE notifications
                   SET last_event = ?3, not_before = ?4, sent_at = ?5, failures = 0, error = NULL
                   WHERE subscription = ?1 AND workspace = ?2 AND last_event < ?3";
        let next = now + subscription.interval;
        tx.defer(sql, &params![subscription.key, self.workspace, last_event, next, now])
    }

    pub(super) fn failed(
        &self,
        tx: &Tx,
        subscription: &Subscription,
        error: &str,
        now: Timestamp,
    ) -> Result<()> {
        let sql = "UPDATE notifications SET not_before = ?4, failures = failures + 1, error = ?5
                   WHERE subscription = ?1 AND workspace = ?2 AND last_event = ?3";
        let pause = FIRST_RETRY.saturating_mul(2_u32.saturating_pow(self.failures));
        let next = now + pause.min(LONGEST_RETRY);
        tx.defer(sql, &params![subscription.key, self.workspace, self.cursor, next, error])
    }
}
