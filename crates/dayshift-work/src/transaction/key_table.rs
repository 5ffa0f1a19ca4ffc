//! The table of idempotency keys, which holds both kinds.
//!
//! | | the argument `idempotency_key` | the `Idempotency-Key` header |
//! | --- | --- | --- |
//! | is in | `idempotency.rs` | `call/retry.rs` |
//! | belongs to | a workspace, an operation and an identity | an identity |
//! | with other arguments | is refused | is another request |
//! | a repeat gets | the same item, as it is now | the same answer |
//! | lasts | 400 days from its last use | a day |
//! | is exported | yes | no, since an answer may hold a credential |

use std::sync::atomic::{AtomicI64, Ordering};

use dayshift_api::Result;
use dayshift_store::{Database, Dialect, Pipelined, Tx, params};
use jiff::{SignedDuration, Timestamp};

/// Long enough for a script that runs once a year.
const ARGUMENT_KEPT_FOR: SignedDuration = SignedDuration::from_hours(400 * 24);
const HEADER_KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);

const SWEEP_EVERY_MS: i64 = 60_000;
const SWEPT_AT_ONCE: i64 = 500;

/// The `workspace` of a header's row. No workspace has this id.
const NO_WORKSPACE: i64 = 0;

/// What names a row.
pub(crate) struct Key {
    workspace: i64,
    operation: String,
    key: String,
}

/// What is kept of the first call with a key.
#[derive(Default)]
pub(crate) struct FirstCall {
    /// Of its arguments, unless the key covers them.
    pub(crate) digest: String,
    /// JSON from which its answer can be given again, unless that was too long to keep.
    pub(crate) outcome: Option<String>,
    /// Its answer's text form.
    pub(crate) text: Option<String>,
    /// Whether `outcome` is encrypted.
    pub(crate) sealed: bool,
}

impl Key {
    pub(crate) fn of_argument(workspace: i64, operation: String, key: &str) -> Self {
        Self { workspace, operation, key: key.to_owned() }
    }

    /// `digest` is of the whole request, so the header itself is never stored.
    pub(crate) fn of_header(digest: String) -> Self {
        Self { workspace: NO_WORKSPACE, operation: String::new(), key: digest }
    }

    /// A key that has expired still counts until it is swept away.
    pub(crate) fn find(&self, tx: &Tx) -> Result<Option<FirstCall>> {
        let sql = "SELECT digest, outcome, text, sealed FROM idempotency_keys
                   WHERE workspace = ?1 AND operation = ?2 AND key = ?3";
        let row = tx.first(sql, &params![self.workspace, self.operation, self.key])?;
        Ok(row.map(|(digest, outcome, text, sealed)| FirstCall { digest, outcome, text, sealed }))
    }

    /// Takes no round trip of its own. If the key is there already, the transaction fails.
    pub(crate) fn insert(&self, tx: &Tx, first: &FirstCall, now: Timestamp) -> Result<()> {
        let sql = "INSERT INTO idempotency_keys
                   (workspace, operation, key, digest, outcome, text, sealed, created_at, expires)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
        let Self { workspace, operation, key } = self;
        let FirstCall { digest, outcome, text, sealed } = first;
        let expires = self.expiry(now);
        tx.defer(
            sql,
            &params![workspace, operation, key, digest, outcome, text, sealed, now, expires],
        )
    }

    /// Has the key last as long as if it were new.
    pub(crate) fn renew(&self, tx: &Tx, now: Timestamp) -> Result<()> {
        let sql = "UPDATE idempotency_keys SET expires = ?4
                   WHERE workspace = ?1 AND operation = ?2 AND key = ?3";
        tx.defer(sql, &params![self.workspace, self.operation, self.key, self.expiry(now)])
    }

    fn expiry(&self, now: Timestamp) -> i64 {
        let kept_for =
            if self.workspace == NO_WORKSPACE { HEADER_KEPT_FOR } else { ARGUMENT_KEPT_FOR };
        now.as_millisecond() + kept_for.as_millis() as i64
    }
}

/// Asks, along with the next statement, when the first key expires.
pub(crate) fn first_expiry(tx: &Tx) -> Result<Pipelined<'_, Option<i64>>> {
    tx.pipeline("SELECT MIN(expires) FROM idempotency_keys", &[])
}

/// When this process next sweeps expired keys away, in milliseconds.
#[derive(Debug, Default)]
pub(crate) struct NextSweep(AtomicI64);

impl NextSweep {
    /// Deletes some expired keys, if it is time to. Call it outside any workspace's lock.
    pub(crate) fn sweep(&self, database: &Database, now: Timestamp) -> Result<()> {
        let moment = now.as_millisecond();
        let due = self.0.load(Ordering::Relaxed);
        // A sweep that is further off than the pause was set by a clock that ran ahead.
        let is_early = (1..=SWEEP_EVERY_MS).contains(&(due - moment));
        if is_early || self.0.swap(moment + SWEEP_EVERY_MS, Ordering::Relaxed) != due {
            return Ok(());
        }
        let tx = database.write()?;
        // By each row's address: for a list of primary keys, both would read the whole table.
        let expired = "FROM idempotency_keys WHERE expires < ?1 ORDER BY expires LIMIT ?2";
        let rows = match tx.dialect() {
            Dialect::Sqlite => format!("rowid IN (SELECT rowid {expired})"),
            Dialect::Postgres => {
                format!("ctid = ANY (ARRAY (SELECT ctid {expired} FOR UPDATE SKIP LOCKED))")
            }
        };
        let sql = format!("DELETE FROM idempotency_keys WHERE {rows}");
        let swept = tx.execute(&sql, &params![now, SWEPT_AT_ONCE])?;
        if swept == SWEPT_AT_ONCE as u64 {
            self.0.store(moment, Ordering::Relaxed);
        }
        tx.commit()
    }
}
