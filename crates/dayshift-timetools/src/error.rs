//! The time crate's errors as refusals.

use dayshift_api::{Code, Error, Result};
use dayshift_time::ErrorKind;

/// Turns the time crate's error into a refusal of one argument.
pub trait WithField<T> {
    /// Names the argument at fault.
    fn with_field(self, field: &str) -> Result<T>;
}

impl<T> WithField<T> for dayshift_time::Result<T> {
    fn with_field(self, field: &str) -> Result<T> {
        self.map_err(|cause| refusal(&cause, field))
    }
}

fn refusal(cause: &dayshift_time::Error, field: &str) -> Error {
    let code = match cause.kind() {
        ErrorKind::UnknownZone => Code::InvalidTimezone,
        ErrorKind::InvalidDate => Code::InvalidDateFormat,
        ErrorKind::InvalidTime => Code::InvalidTimeFormat,
        ErrorKind::Unparseable => Code::UnparseableDate,
        ErrorKind::InvalidUnit => Code::InvalidUnit,
        ErrorKind::Overflow => Code::CalculationOverflow,
        ErrorKind::NegativeDuration => Code::NegativeDuration,
        ErrorKind::InvalidRecurrence => Code::InvalidRecurrencePattern,
        ErrorKind::InvalidDayOfWeek => Code::InvalidDayOfWeek,
        ErrorKind::InvalidDayOfMonth => Code::InvalidDayOfMonth,
        ErrorKind::LimitExceeded => Code::LimitExceeded,
        _ => Code::InvalidArgument,
    };
    let mut error = Error::new(code, cause.message()).with_field(field);
    error.hint = cause.hint().map(str::to_owned);
    error
}
