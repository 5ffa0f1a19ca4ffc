//! What goes wrong with PostgreSQL, and what the caller is told of it.

use std::error::Error as _;
use std::fmt;

use dayshift_api::{Code, Error};
use tokio_postgres::error::{Severity, SqlState};

use crate::error::{busy, damaged, passing, unavailable};

const CHECK_SERVER: &str = "Check that the server is up, and DAYSHIFT_DATABASE_URL";

pub(super) const CHOOSE_TRUST: &str = "A server on another host must show a certificate for its name. \
    To trust a private authority, add sslrootcert=FILE to DAYSHIFT_DATABASE_URL. On a network that \
    you trust, add sslmode=require to encrypt without checking, or sslmode=disable not to encrypt";

/// Why there is no answer.
#[derive(Debug)]
pub(super) enum Fault {
    Driver(tokio_postgres::Error),
    Silence,
    System(std::io::Error),
    /// The server is a standby, or has been set to take no writes.
    ReadOnly,
}

impl Fault {
    /// The server's code for a refusal, unless the server ends the connection with it.
    pub(super) fn state(&self) -> Option<&SqlState> {
        let refusal = match self {
            Self::Driver(error) => error.as_db_error()?,
            Self::ReadOnly => return Some(&SqlState::READ_ONLY_SQL_TRANSACTION),
            Self::Silence | Self::System(_) => return None,
        };
        let ends = matches!(refusal.parsed_severity(), Some(Severity::Fatal | Severity::Panic));
        (!ends).then(|| refusal.code())
    }

    /// Its class and its whole code. No word from the server counts as a lost connection.
    fn code(&self) -> (&str, &str) {
        let code = self.state().map_or("08", SqlState::code);
        (code.get(..2).unwrap_or_default(), code)
    }

    /// Whether the connection is of no further use.
    pub(super) fn ends_the_connection(&self) -> bool {
        matches!(self.code(), ("08" | "26", _) | (_, "25006" | "42P05"))
    }

    /// Whether the server has no TLS, or its certificate was refused.
    pub(super) fn is_handshake(&self) -> bool {
        // The driver tells its kinds of error apart only in words.
        matches!(self, Self::Driver(error) if error.code().is_none() && error.to_string().contains("TLS"))
    }

    /// Whether the handshake failed, or `pg_hba.conf` has no line for such a connection.
    pub(super) fn may_be_due_to_tls(&self) -> bool {
        let barred = Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        self.is_handshake() || matches!(self, Self::Driver(error) if error.code() == barred)
    }

    pub(super) fn refusal(&self, shown: &str) -> Error {
        let cannot = |cure: &str| {
            let message = format!("The database {shown} cannot do this: {self}");
            unavailable(message, &format!("Nothing was changed. {cure}"))
        };
        match self.code() {
            ("08", _) => {
                let message = format!("The connection to {shown} was lost: {self}");
                passing(unavailable(message, CHECK_SERVER))
            }
            ("57", _) => busy(format!("The database {shown} gave up: {self}")),
            ("40", _) | (_, "55P03" | "55006") => {
                busy(format!("The workspace is locked in {shown}: {self}"))
            }
            (_, "25006") => passing(cannot(
                "Name the primary. With several hosts, add target_session_attrs=read-write",
            )),
            ("26", _) | (_, "42P05") => cannot(
                "A connection pooler that hides itself, as this one does, must be in session mode",
            ),
            (_, "22P05") => cannot("Its encoding must be UTF8"),
            (_, "XX001" | "XX002") => damaged(&self.to_string()),
            ("25" | "53" | "55" | "58" | "3F" | "XX", _) | (_, "42501") => {
                cannot("Check the server's log and disk, and this user's rights")
            }
            _ => Error::new(Code::InternalError, format!("The database {shown} refused: {self}")),
        }
    }
}

/// The refusal when each server had its fault.
pub(super) fn unreachable(shown: &str, faults: &[Fault]) -> Error {
    let causes = Vec::from_iter(faults.iter().map(Fault::to_string)).join("; ");
    passing(unavailable(format!("Cannot connect to {shown}: {causes}"), CHECK_SERVER))
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Silence => f.write_str("no answer"),
            Self::ReadOnly => f.write_str("it is read-only"),
            Self::System(error) => error.fmt(f),
            // The driver's own text is a bare "db error": the reason is in its source.
            Self::Driver(error) => match (error.as_db_error(), error.source()) {
                (Some(refusal), _) => f.write_str(refusal.message()),
                (None, Some(source)) => write!(f, "{error}: {source}"),
                (None, None) => error.fmt(f),
            },
        }
    }
}
