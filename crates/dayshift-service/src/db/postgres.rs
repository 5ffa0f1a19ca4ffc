//! PostgreSQL: one server that several machines share.

use std::borrow::Cow;
use std::error::Error as _;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use dayshift_api::{Code, Error, Result};
use postgres::error::SqlState;
use postgres::types::{FromSql, ToSql, Type};
use postgres::{Client, SimpleQueryMessage};

use super::url::Address;
use super::{Connection, Dialect, Mode, Param, Row, Value, busy, damaged, tls, unavailable};

pub(super) const LOCK_CATALOG: &str =
    "SELECT pg_advisory_xact_lock(hashtext('dayshift catalog'), hashtext(current_schema()))";

const CHECK_SERVER: &str = "Check that the server is up, and DAYSHIFT_DATABASE_URL";

/// PostgreSQL's text cannot hold a NUL, so this noncharacter escapes it, and itself.
const ESCAPE: char = '\u{ffff}';

struct Postgres {
    client: Client,
    shown: String,
    broken: bool,
}

pub(super) fn connect(address: Address, patience: Duration) -> Result<Box<dyn Connection>> {
    let Address { mut config, trust, shown } = address;
    let tls = tls::connector(&trust)?;
    let limit = config.get_connect_timeout().copied().unwrap_or(Duration::from_secs(10));
    config.connect_timeout(limit).tcp_user_timeout(Duration::from_secs(30));
    config.keepalives_idle(Duration::from_secs(15)).keepalives_interval(Duration::from_secs(5));
    if config.get_application_name().is_none() {
        config.application_name("dayshift");
    }
    // The driver's time limit does not cover a server that accepts and then says nothing.
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || drop(sender.send(config.connect(tls))));
    let unreachable =
        |why: String| unavailable(format!("Cannot connect to {shown}: {why}"), CHECK_SERVER);
    let connected = receiver.recv_timeout(limit).map_err(|_| unreachable("no answer".into()))?;
    let client = connected.map_err(|error| unreachable(cause(&error)))?;
    let mut connection = Postgres { client, shown, broken: false };
    // Every query here has an index to use, whatever stale statistics say, and a client that
    // freezes must not keep its workspace locked.
    connection.batch(&format!(
        "SET lock_timeout = {}; SET idle_in_transaction_session_timeout = '60s';
         SET jit = off; SET enable_seqscan = off; SET max_parallel_workers_per_gather = 0;
         SELECT set_config('synchronous_commit', 'on', false)
         WHERE current_setting('synchronous_commit') = 'off'",
        patience.as_millis().max(1),
    ))?;
    Ok(Box::new(connection))
}

impl Postgres {
    fn failure(&mut self, error: &postgres::Error) -> Error {
        let (shown, why) = (&self.shown, cause(error));
        let state = error.code().map_or("08", SqlState::code);
        match (&state[..2], state) {
            ("08" | "57", _) | (_, "25P03") => {
                self.broken = true;
                unavailable(format!("The connection to {shown} was lost: {why}"), CHECK_SERVER)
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

    fn run<T>(
        &mut self,
        sql: &str,
        params: &[Param<'_>],
        act: impl FnOnce(
            &mut Client,
            &str,
            &[(&(dyn ToSql + Sync), Type)],
        ) -> Result<T, postgres::Error>,
    ) -> Result<T> {
        let params: Vec<Param<'_>> = params.iter().map(escaped).collect();
        let typed: Vec<(&(dyn ToSql + Sync), Type)> = params
            .iter()
            .map(|param| match param {
                Param::Integer(value) => (value as _, Type::INT8),
                Param::Real(value) => (value as _, Type::FLOAT8),
                Param::Text(value) => (value as _, Type::TEXT),
            })
            .collect();
        act(&mut self.client, &sql.replace('?', "$"), &typed).map_err(|error| self.failure(&error))
    }
}

impl Connection for Postgres {
    fn dialect(&self) -> Dialect {
        Dialect::Postgres
    }

    fn begin(&mut self, mode: Mode) -> Result<i64> {
        const WRITE: &str = "BEGIN ISOLATION LEVEL READ COMMITTED";
        let begin = match mode {
            Mode::Read => "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
            Mode::Write => WRITE,
            // Every transaction reads the version, so locking its table waits them all out.
            Mode::Migrate => &format!(
                "{WRITE};
                 SELECT pg_advisory_xact_lock(hashtext('dayshift schema'), hashtext(current_schema()));
                 CREATE TABLE IF NOT EXISTS dayshift_schema (version BIGINT NOT NULL);
                 LOCK TABLE dayshift_schema"
            ),
        };
        match self.client.simple_query(&format!("{begin}; SELECT version FROM dayshift_schema")) {
            Ok(messages) => {
                let version = messages.iter().find_map(|message| match message {
                    SimpleQueryMessage::Row(row) => row.get(0)?.parse().ok(),
                    _ => None,
                });
                Ok(version.unwrap_or(0))
            }
            Err(error) if error.code() == Some(&SqlState::UNDEFINED_TABLE) => Ok(0),
            Err(error) => Err(self.failure(&error)),
        }
    }

    fn commit(&mut self) -> Result<()> {
        self.batch("COMMIT").map_err(|error| match self.broken {
            true => error.with_hint(
                "The change may or may not be saved. Look, or retry with the same idempotency_key",
            ),
            false => error,
        })
    }

    fn batch(&mut self, sql: &str) -> Result<()> {
        self.client.batch_execute(sql).map_err(|error| self.failure(&error))
    }

    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.run(sql, params, Client::execute_typed)
    }

    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        let rows = self.run(sql, params, Client::query_typed)?;
        let read = |row: &postgres::Row| {
            Row::new((0..row.len()).map(|at| row.try_get(at).unwrap_or(Value::Other)).collect())
        };
        Ok(rows.iter().map(read).collect())
    }

    fn is_current(&mut self) -> bool {
        !self.broken
    }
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

/// The driver's own text is a bare "db error": the reason is in its source.
fn cause(error: &postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => format!("{error}: {source}"),
        (None, None) => error.to_string(),
    }
}
