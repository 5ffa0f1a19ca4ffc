//! The one error that every surface renders.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A result whose error is a refusal.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of a refusal, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    /// An argument names no time zone.
    InvalidTimezone,
    /// `get_timezone_info` found no such zone.
    TimezoneNotFound,
    /// An impossible or ambiguous date, or text that does not fit its format.
    InvalidDateFormat,
    /// An impossible clock time.
    InvalidTimeFormat,
    /// Text that is no date.
    UnparseableDate,
    /// An unknown unit of time.
    InvalidUnit,
    /// A result outside the years -9999 to 9999.
    CalculationOverflow,
    /// A range that ends before it starts.
    NegativeDuration,
    /// A recurrence that is malformed or can never fire.
    InvalidRecurrencePattern,
    /// A weekday that does not exist.
    InvalidDayOfWeek,
    /// A day of the month that does not exist.
    InvalidDayOfMonth,
    /// Too many calls. `retry_after_ms` says when to try again.
    RateLimitExceeded,
    /// The token cache could not be used. Time answers are never cached, so no time tool gives it.
    CacheError,
    /// A fault in Dayshift.
    InternalError,
    /// A missing, misspelt or mistyped argument that no other code fits.
    InvalidArgument,
    /// Input past a stated limit.
    LimitExceeded,
    /// No such operation or item.
    NotFound,
    /// Another agent holds the TODO.
    AlreadyClaimed,
    /// The lease no longer holds the TODO, so work on it should stop.
    LeaseLost,
    /// The item has changed since the expected version.
    VersionConflict,
    /// The link would make a cycle, which the message names.
    DependencyCycle,
    /// The server needs a valid token.
    Unauthorized,
    /// The caller may not do this.
    Forbidden,
    /// The server or its storage cannot do this now. Nothing was changed, unless the error says so.
    Unavailable,
}

impl Code {
    /// The status with which the HTTP API sends this refusal.
    pub const fn http_status(self) -> u16 {
        match self {
            Self::Unauthorized => 401,
            Self::Forbidden => 403,
            Self::NotFound | Self::TimezoneNotFound => 404,
            Self::AlreadyClaimed
            | Self::LeaseLost
            | Self::VersionConflict
            | Self::DependencyCycle => 409,
            Self::RateLimitExceeded => 429,
            Self::CacheError | Self::InternalError => 500,
            Self::Unavailable => 503,
            _ => 400,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A refusal: what kind, why, which argument, and what to try.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    /// The kind of refusal.
    pub code: Code,
    /// The cause.
    pub message: String,
    /// The argument at fault.
    pub field: Option<String>,
    /// What to try instead.
    pub hint: Option<String>,
    /// How long to wait before the same call can succeed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Error {
    /// A refusal whose `message` names the cause, in a sentence with no full stop.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), field: None, hint: None, retry_after_ms: None }
    }

    /// A refusal of one argument that no other code fits.
    pub fn invalid(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message).with_field(field)
    }

    /// Names the argument at fault.
    #[must_use]
    pub fn with_field(mut self, field: impl Into<String>) -> Self {
        self.field = Some(field.into());
        self
    }

    /// Adds what to try instead.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.code)?;
        if let Some(field) = &self.field {
            write!(f, " ({field})")?;
        }
        write!(f, ": {}", self.message)?;
        match &self.hint {
            Some(hint) => write!(f, ". {hint}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_holds_the_code_field_cause_and_hint() {
        assert_eq!(Error::new(Code::NotFound, "Gone").to_string(), "NOT_FOUND: Gone");
        let error = Error::invalid("unit", "Missing").with_hint("Add it");
        assert_eq!(error.to_string(), "INVALID_ARGUMENT (unit): Missing. Add it");
    }
}
