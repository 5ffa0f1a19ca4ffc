//! PostgreSQL: one server that several machines share.

mod fault;
pub(super) mod holders;
mod session;
pub(super) mod tls;
pub(super) mod url;
pub(super) mod values;
mod wire;

use std::time::{Duration, Instant};

use dayshift_api::{Error, Result};
use jiff::Timestamp;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config};

use self::fault::Fault;
use self::url::Address;
use self::values::{escaped, rows};
use self::wire::{Request, Wire};
use crate::connection::{Connection, Dialect, Holder, Mode, Reply, Timeouts};
use crate::error::{UNKNOWN_OUTCOME, failed_earlier};
use crate::params;
use crate::value::{Param, Row};

pub(super) const LOCK_CATALOG: &str =
    "SELECT pg_advisory_xact_lock(hashtext('dayshift catalog'), hashtext(current_schema()))";

/// The schema's version, the time, and whether this transaction is barred from writing.
const STATE: &str = "SELECT version, (date_part('epoch', clock_timestamp()) * 1e6)::bigint,
                            current_setting('transaction_read_only') = 'on' FROM dayshift_schema";

/// How long one statement of an upgrade, an import or an export may take.
const LONG_WORK: Duration = Duration::from_secs(3600);

const MAX_QUEUED: usize = 64;

struct Postgres {
    wire: Wire,
    shown: String,
    silence: Duration,
    lock_timeout: Duration,
    queued: Vec<(Request<'static>, Option<Reply>)>,
    /// The server's time, and when it told us.
    clock: Option<(Timestamp, Instant)>,
    /// Whether the last statement failed, after which the server takes COMMIT to mean ROLLBACK.
    failed: bool,
    fell_silent: bool,
    /// Whether the last failure was that a wait for a lock ran out.
    lock_timed_out: bool,
    /// Behind a pooler, the statement that gives a transaction its settings.
    local_settings: Option<String>,
    holds_lock: bool,
}

pub(super) fn connect(address: Address, timeouts: Timeouts) -> Result<Box<dyn Connection>> {
    let (mut wire, config) = open(&address, timeouts.silence.min(Duration::from_secs(10)))?;
    wire.limit = timeouts.silence;
    let mut connection = Postgres {
        wire,
        shown: address.shown,
        silence: timeouts.silence,
        lock_timeout: timeouts.lock,
        queued: Vec::new(),
        clock: None,
        failed: false,
        fell_silent: false,
        lock_timed_out: false,
        local_settings: None,
        holds_lock: false,
    };
    let name = config.get_application_name();
    let session = connection.query(&session::start(timeouts), &params![name])?;
    let session = session.into_iter().next().map(Row::decode).transpose()?;
    let (is_pooled, search_path, _): (bool, String, String) = session.unwrap_or_default();
    if is_pooled {
        session::check_search_path(&config, &search_path, &connection.shown)?;
        connection.local_settings = Some(session::for_one_transaction(timeouts));
        connection.wire.may_prepare = false;
    }
    Ok(Box::new(connection))
}

/// A connection to the first server that gives one. Each has the whole time limit.
fn open(address: &Address, usual: Duration) -> Result<(Wire, Config)> {
    let mut faults = Vec::new();
    let mut is_untrusted = false;
    for server in &address.servers {
        let tls = tls::connector(&server.trust)?;
        let mut config = server.config.clone();
        let limit = config.get_connect_timeout().copied().unwrap_or(usual);
        let mut opened = Wire::open(config.connect_timeout(limit), tls.clone(), limit);
        let may_be_plain = config.get_ssl_mode() == SslMode::Prefer;
        if may_be_plain && opened.as_ref().is_err_and(Fault::may_be_due_to_tls) {
            opened = Wire::open(config.ssl_mode(SslMode::Disable), tls, limit).or(opened);
        }
        match opened {
            Ok(wire) => return Ok((wire, config)),
            Err(fault) => {
                is_untrusted |= server.is_verified_by_default && fault.is_handshake();
                faults.push(fault);
            }
        }
    }
    let error = fault::unreachable(&address.shown, &faults);
    Err(if is_untrusted { error.with_hint(fault::CHOOSE_TRUST) } else { error })
}

/// The two halves of an advisory lock's key, in SQL. `name` is never a caller's text.
fn lock_key(name: &str) -> String {
    format!("hashtext('dayshift {name}'), hashtext(current_schema())")
}

impl Postgres {
    fn failure(&mut self, fault: &Fault) -> Error {
        // The transaction has failed, so what is queued would only fail a return to a savepoint.
        self.queued.clear();
        self.failed = true;
        self.lock_timed_out = fault.state() == Some(&SqlState::LOCK_NOT_AVAILABLE);
        self.fell_silent |= matches!(fault, Fault::Silence);
        if fault.ends_the_connection() {
            self.wire.abandon();
        }
        fault.refusal(&self.shown)
    }

    /// Runs what is queued and then `last`.
    fn exchange<T>(
        &mut self,
        last: impl AsyncFnOnce(&Client) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T, Fault> {
        let (earlier, replies): (Vec<_>, Vec<_>) = self.queued.drain(..).unzip();
        if self.wire.is_abandoned() {
            return Err(Fault::System(std::io::ErrorKind::NotConnected.into()));
        }
        let (answers, outcome) = self.wire.exchange(&earlier, last)?;
        for (reply, answer) in replies.into_iter().zip(answers) {
            if let Some(reply) = reply {
                reply.fill(rows(&answer));
            }
        }
        Ok(outcome)
    }

    fn run<T>(
        &mut self,
        last: impl AsyncFnOnce(&Client) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T> {
        self.exchange(last).map_err(|fault| self.failure(&fault))
    }

    fn read_version(&mut self, begin: &str) -> Result<Vec<tokio_postgres::Row>, Fault> {
        let mut begin = Request::new(begin, vec![]);
        let mut version = Request::new(STATE, vec![]);
        self.wire.prepare(&mut version)?;
        self.wire.prepare(&mut begin)?;
        self.queued.push((begin, None));
        let settings = self.local_settings.as_ref().map(|sql| Request::new(sql, Vec::new()));
        self.queued.extend(settings.map(|settings| (settings, None)));
        self.exchange(async |client| version.query(client).await)
    }
}

impl Connection for Postgres {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn begin(&mut self, mode: Mode) -> Result<i64> {
        self.wire.limit = self.silence;
        self.failed = false;
        let found = match mode {
            Mode::Read => self.read_version("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
            Mode::Write | Mode::WriteWithin(_) => {
                self.read_version("BEGIN ISOLATION LEVEL READ COMMITTED")
            }
            Mode::Migrate => {
                // Every transaction reads the version, so locking its table waits them all out.
                let settings = self.local_settings.as_deref().unwrap_or_default();
                let locked = self.batch(&format!(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; {settings};
                     SELECT pg_advisory_xact_lock(hashtext('dayshift schema'), hashtext(current_schema()));
                     CREATE TABLE IF NOT EXISTS dayshift_schema (version BIGINT NOT NULL);
                     LOCK TABLE dayshift_schema"
                ));
                locked?;
                self.allow_long_work()?;
                let version = Request::new(STATE, Vec::new());
                self.exchange(async |client| version.query(client).await)
            }
        };
        let found = match found {
            Ok(found) => rows(&found),
            Err(fault) if fault.state() == Some(&SqlState::UNDEFINED_TABLE) => return Ok(0),
            Err(fault) => return Err(self.failure(&fault)),
        };
        let state = found.into_iter().next().map(Row::decode).transpose()?;
        let (version, micros, is_read_only): (i64, i64, bool) = state.unwrap_or_default();
        // After a failover, a new connection may reach the new primary.
        if is_read_only && matches!(mode, Mode::Write | Mode::WriteWithin(_)) {
            return Err(self.failure(&Fault::ReadOnly));
        }
        if let Mode::WriteWithin(timeout) = mode {
            let sql = "SELECT set_config('lock_timeout', ?1, true)";
            self.queue(sql, &params![timeout.as_millis().max(1).to_string()], None)?;
        }
        self.clock = Timestamp::from_microsecond(micros).ok().map(|now| (now, Instant::now()));
        Ok(version)
    }

    fn commit(&mut self) -> Result<()> {
        if self.failed {
            return Err(failed_earlier());
        }
        self.batch("COMMIT").map_err(|error| {
            if self.wire.is_abandoned() { error.with_hint(UNKNOWN_OUTCOME) } else { error }
        })
    }

    fn batch(&mut self, sql: &str) -> Result<()> {
        self.run(async |client| client.batch_execute(sql).await)?;
        self.failed = false;
        Ok(())
    }

    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        let request = Request::new(sql, params.iter().map(escaped).collect());
        self.run(async |client| request.execute(client).await)
    }

    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        let request = Request::new(sql, params.iter().map(escaped).collect());
        self.run(async |client| request.query(client).await).map(|found| rows(&found))
    }

    fn query_alone(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.wire.limit = self.silence;
        let mut request = Request::new(sql, params.iter().map(escaped).collect());
        self.wire.prepare(&mut request).map_err(|fault| self.failure(&fault))?;
        self.run(async |client| request.query(client).await).map(|found| rows(&found))
    }

    fn is_current(&mut self) -> bool {
        !self.wire.is_abandoned()
    }

    fn queue(&mut self, sql: &str, params: &[Param<'_>], reply: Option<Reply>) -> Result<()> {
        let params = params.iter().map(|param| escaped(param).into_owned()).collect();
        let mut request = Request::new(sql, params);
        self.wire.prepare(&mut request).map_err(|fault| self.failure(&fault))?;
        self.queued.push((request, reply));
        if self.queued.len() < MAX_QUEUED { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        self.run(async |_| Ok(()))
    }

    fn rollback(&mut self) -> Result<()> {
        self.queued.clear();
        self.batch("ROLLBACK")
    }

    fn allow_long_work(&mut self) -> Result<()> {
        self.wire.limit = LONG_WORK;
        self.batch(&format!(
            "SET LOCAL idle_in_transaction_session_timeout = '60s';
             SET LOCAL statement_timeout = {}",
            LONG_WORK.as_millis()
        ))
    }

    /// The lock is a transaction's, so that it is held through a pooler too, and leaves nothing
    /// there. That transaction has no snapshot and locks no table, so it holds up nobody.
    fn hold_lock(&mut self, name: &str) -> Result<()> {
        let begin = if self.holds_lock {
            ""
        } else {
            "BEGIN ISOLATION LEVEL READ COMMITTED;
                 SET LOCAL idle_in_transaction_session_timeout = 0;
                 SELECT set_config(name, '0', true) FROM pg_settings
                 WHERE name IN ('tcp_user_timeout', 'transaction_timeout');"
        };
        // Shared, since the server may not yet know that an earlier connection was lost.
        self.batch(&format!("{begin} SELECT pg_advisory_xact_lock_shared({})", lock_key(name)))?;
        self.holds_lock = true;
        Ok(())
    }

    fn lock_holder(&mut self, name: &str) -> Result<Holder> {
        let sql = format!("SELECT 1 WHERE pg_try_advisory_xact_lock({})", lock_key(name));
        let is_held = self.query(&sql, &[])?.is_empty();
        Ok(if is_held { Holder::Alive } else { Holder::Unknown })
    }

    fn name_lock_holder(&mut self, mut error: Error) -> Error {
        let waited = self.lock_timeout;
        if self.failed
            && self.lock_timed_out
            && self.rollback().is_ok()
            && let Ok(Some(sessions)) = holders::describe(self, waited)
        {
            error.message += &format!(". A workspace was held all that time by {sessions}");
        }
        error
    }

    fn is_pooled(&self) -> bool {
        self.local_settings.is_some()
    }

    fn now(&self) -> Option<Timestamp> {
        self.clock.and_then(|(then, heard)| then.checked_add(heard.elapsed()).ok())
    }

    fn fell_silent(&self) -> bool {
        self.fell_silent
    }

    fn abandon(&mut self) {
        self.wire.abandon();
    }
}
