//! The crate's one error type.

use std::fmt;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Text that names no time zone.
    UnknownZone,
    /// An impossible or ambiguous date, or text that does not fit its format.
    InvalidDate,
    /// An impossible clock time.
    InvalidTime,
    /// Text that is no date at all.
    Unparseable,
    /// An unknown unit of time.
    InvalidUnit,
    /// A result outside the years that can be represented.
    Overflow,
    /// A range that ends before it starts.
    NegativeDuration,
    /// A recurrence rule that is malformed or can never fire.
    InvalidRecurrence,
    /// A weekday that does not exist.
    InvalidDayOfWeek,
    /// A day of the month that does not exist.
    InvalidDayOfMonth,
    /// Input past a stated limit.
    LimitExceeded,
    /// Any other unusable input.
    InvalidArgument,
}

/// A refusal: its kind, its cause and what to try instead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
}

impl Error {
    /// An error whose `message` names the cause, in a sentence with no full stop.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None }
    }

    /// The error for a result outside the years that can be represented.
    pub fn overflow() -> Self {
        Self::new(ErrorKind::Overflow, "The result lies outside the years -9999 to 9999")
    }

    /// Adds what to try instead.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// What kind of input was refused.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to try instead.
    pub fn hint(&self) -> Option<&str> {
        self.hint.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{}. {hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_the_cause_and_then_the_hint() {
        let error = Error::new(ErrorKind::InvalidUnit, "No such unit");
        assert_eq!(error.to_string(), "No such unit");
        assert_eq!(error.with_hint("Use days").to_string(), "No such unit. Use days");
    }
}
