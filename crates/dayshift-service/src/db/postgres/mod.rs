//! PostgreSQL: one server that several machines share.

mod wire;

use std::borrow::Cow;
use std::error::Error as _;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use jiff::Timestamp;
use tokio_postgres::Client;
use tokio_postgres::error::{Severity, SqlState};
use tokio_postgres::types::{FromSql, Type};

use self::wire::{Fault, Request, Wire};
use super::url::Address;
use super::{
    Connection, Dialect, Mode, Param, Patience, Reply, Row, UNKNOWN_OUTCOME, Value, busy, damaged,
    failed_earlier, passing, tls, unavailable,
};

pub(super) const LOCK_CATALOG: &str =
    "SELECT pg_advisory_xact_lock(hashtext('dayshift catalog'), hashtext(current_schema()))";

const CHECK_SERVER: &str = "Check that the server is up, and DAYSHIFT_DATABASE_URL";

/// PostgreSQL's text cannot hold a NUL, so this noncharacter escapes it, and itself.
const ESCAPE: char = '\u{ffff}';

const VERSION_AND_TIME: &str =
    "SELECT version, (date_part('epoch', clock_timestamp()) * 1e6)::bigint FROM dayshift_schema";

/// How long one statement of an upgrade, an import or an export may take.
const LONG_WORK: Duration = Duration::from_secs(3600);

const MAX_QUEUED: usize = 64;

struct Postgres {
    wire: Wire,
    shown: String,
    silence: Duration,
    queued: Vec<(Request<'static>, Option<Reply>)>,
    /// The server's time, and when it told us.
    clock: Option<(Timestamp, Instant)>,
    /// Whether the last statement failed, after which the server takes COMMIT to mean ROLLBACK.
    failed: bool,
    fell_silent: bool,
}

pub(super) fn connect(address: Address, patience: Patience) -> Result<Box<dyn Connection>> {
    let (Address { mut config, trust, shown }, Patience { lock, silence }) = (address, patience);
    let tls = tls::connector(&trust)?;
    let usual = silence.min(Duration::from_secs(10));
    let limit = config.get_connect_timeout().copied().unwrap_or(usual);
    config.connect_timeout(limit).tcp_user_timeout(Duration::from_secs(30));
    config.keepalives_idle(Duration::from_secs(15)).keepalives_interval(Duration::from_secs(5));
    if config.get_application_name().is_none() {
        config.application_name("dayshift");
    }
    let mut wire = Wire::open(&config, tls, limit).map_err(|fault| {
        passing(unavailable(format!("Cannot connect to {shown}: {}", cause(&fault)), CHECK_SERVER))
    })?;
    wire.limit = silence;
    let (queued, clock, failed, fell_silent) = Default::default();
    let mut connection = Postgres { wire, shown, silence, queued, clock, failed, fell_silent };
    // Every query here has an index to use, whatever stale statistics say, and a client that
    // freezes, while idle or while it is being answered, must not keep its workspace locked.
    let [lock, silence] = [lock, silence].map(|span| span.as_millis().clamp(1, i32::MAX as u128));
    connection.batch(&format!(
        "SET lock_timeout = {lock}; SET idle_in_transaction_session_timeout = {silence};
         SELECT set_config(name, '{silence}', false) FROM pg_settings WHERE name = 'tcp_user_timeout';
         SET jit = off; SET enable_seqscan = off; SET max_parallel_workers_per_gather = 0;
         SELECT set_config('synchronous_commit', 'on', false)
         WHERE current_setting('synchronous_commit') = 'off'"
    ))?;
    Ok(Box::new(connection))
}

impl Postgres {
    fn failure(&mut self, fault: &Fault) -> Error {
        self.failed = true;
        self.fell_silent |= matches!(fault, Fault::Silence);
        let (shown, why) = (&self.shown, cause(fault));
        let state = state(fault).map_or("08", SqlState::code);
        match (&state[..2], state) {
            ("08" | "57", _) => {
                self.wire.abandon();
                let message = format!("The connection to {shown} was lost: {why}");
                passing(unavailable(message, CHECK_SERVER))
            }
            ("40" | "55", _) => busy(format!("The workspace is locked in {shown}: {why}")),
            ("25" | "53" | "58" | "3F", _) | (_, "42501") => unavailable(
                format!("The database {shown} cannot do this: {why}"),
                "Nothing was changed. Check the server's disk and this user's rights",
            ),
            ("XX", _) => damaged(&why),
            _ => Error::new(Code::InternalError, format!("The database {shown} refused: {why}")),
        }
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
            drop(reply.map(|reply| reply.send(rows(&answer))));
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
        let [mut begin, mut version] =
            [begin, VERSION_AND_TIME].map(|sql| Request::new(sql, vec![]));
        self.wire.prepare(&mut version)?;
        self.wire.prepare(&mut begin)?;
        self.queued.push((begin, None));
        self.exchange(async |client| version.query(client).await)
    }
}

impl Connection for Postgres {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn begin(&mut self, mode: Mode) -> Result<i64> {
        (self.wire.limit, self.failed) = (self.silence, false);
        let found = match mode {
            Mode::Read => self.read_version("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"),
            Mode::Write => self.read_version("BEGIN ISOLATION LEVEL READ COMMITTED"),
            Mode::Migrate => {
                // Every transaction reads the version, so locking its table waits them all out.
                let locked = self.batch(
                    "BEGIN ISOLATION LEVEL READ COMMITTED;
                     SELECT pg_advisory_xact_lock(hashtext('dayshift schema'), hashtext(current_schema()));
                     CREATE TABLE IF NOT EXISTS dayshift_schema (version BIGINT NOT NULL);
                     LOCK TABLE dayshift_schema",
                );
                locked.and_then(|()| self.allow_long_work())?;
                let version = Request::new(VERSION_AND_TIME, Vec::new());
                self.exchange(async |client| version.query(client).await)
            }
        };
        let found = match found {
            Ok(found) => rows(&found),
            Err(fault) if state(&fault) == Some(&SqlState::UNDEFINED_TABLE) => return Ok(0),
            Err(fault) => return Err(self.failure(&fault)),
        };
        let (version, micros) = found.into_iter().next().map_or(Ok((0, 0)), Row::decode)?;
        self.clock = Timestamp::from_microsecond(micros).ok().map(|now| (now, Instant::now()));
        Ok(version)
    }

    fn commit(&mut self) -> Result<()> {
        if self.failed {
            return Err(failed_earlier());
        }
        self.batch("COMMIT").map_err(|error| match self.wire.is_abandoned() {
            true => error.with_hint(UNKNOWN_OUTCOME),
            false => error,
        })
    }

    fn batch(&mut self, sql: &str) -> Result<()> {
        self.run(async |client| client.batch_execute(sql).await).map(|()| self.failed = false)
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
        if self.queued.len() < MAX_QUEUED { Ok(()) } else { self.settle() }
    }

    fn settle(&mut self) -> Result<()> {
        self.run(async |_| Ok(()))
    }

    fn rollback(&mut self) -> Result<()> {
        self.queued.clear();
        self.batch("ROLLBACK")
    }

    fn allow_long_work(&mut self) -> Result<()> {
        self.wire.limit = LONG_WORK;
        self.batch("SET LOCAL idle_in_transaction_session_timeout = '60s'")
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

fn rows(found: &[tokio_postgres::Row]) -> Vec<Row> {
    let read = |row: &tokio_postgres::Row| {
        Row::new((0..row.len()).map(|at| row.try_get(at).unwrap_or(Value::Other)).collect())
    };
    found.iter().map(read).collect()
}

type Decoded<T> = Result<T, Box<dyn std::error::Error + Sync + Send>>;

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Decoded<Self> {
        match *kind {
            Type::INT8 => i64::from_sql(kind, raw).map(Self::Integer),
            Type::INT4 => i32::from_sql(kind, raw).map(|value| Self::Integer(value.into())),
            Type::BOOL => bool::from_sql(kind, raw).map(|value| Self::Integer(value.into())),
            Type::FLOAT8 => f64::from_sql(kind, raw).map(Self::Real),
            Type::TEXT => String::from_sql(kind, raw).map(|text| Self::Text(unescaped(text))),
            _ => Ok(Self::Other),
        }
    }

    fn from_sql_null(_: &Type) -> Decoded<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

fn escaped<'a>(param: &'a Param<'_>) -> Param<'a> {
    match param {
        Param::Text(Some(text)) if text.contains('\0') || text.contains(ESCAPE) => {
            let text = text.replace(ESCAPE, "\u{ffff}1").replace('\0', "\u{ffff}0");
            Param::Text(Some(Cow::Owned(text)))
        }
        Param::Text(text) => Param::Text(text.as_deref().map(Cow::Borrowed)),
        number => number.clone(),
    }
}

fn unescaped(text: String) -> String {
    match text.contains(ESCAPE) {
        true => text.replace("\u{ffff}0", "\0").replace("\u{ffff}1", "\u{ffff}"),
        false => text,
    }
}

/// The server's code for a refusal, unless the connection ends with it.
fn state(fault: &Fault) -> Option<&SqlState> {
    let Fault::Driver(error) = fault else { return None };
    let refusal = error.as_db_error()?;
    let ends = matches!(refusal.parsed_severity(), Some(Severity::Fatal | Severity::Panic));
    (!ends).then(|| refusal.code())
}

/// The driver's own text is a bare "db error": the reason is in its source.
fn cause(fault: &Fault) -> String {
    match fault {
        Fault::Silence => "no answer".to_owned(),
        Fault::System(error) => error.to_string(),
        Fault::Driver(error) => match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => refusal.message().to_owned(),
            (None, Some(source)) => format!("{error}: {source}"),
            (None, None) => error.to_string(),
        },
    }
}
