//! What callers are told when the database fails.

use dayshift_api::{Code, Error};

pub(crate) const UNKNOWN_OUTCOME: &str =
    "The change may or may not be saved. Look, or retry with the same idempotency_key";

pub(crate) fn unavailable(message: impl Into<String>, hint: &str) -> Error {
    Error::new(Code::Unavailable, message).with_hint(hint)
}

pub(crate) fn vanished() -> Error {
    unavailable("The database was removed while it was being opened", "Try again")
}

pub(crate) fn failed_earlier() -> Error {
    busy("An earlier step of this transaction failed".to_owned())
}

pub(crate) fn busy(message: String) -> Error {
    passing(unavailable(message, "Nothing was changed. Try again"))
}

/// Marks a failure that is likely to pass.
pub(crate) fn passing(mut error: Error) -> Error {
    error.retry_after_ms = Some(1000);
    error
}

pub(crate) fn damaged(how: &str) -> Error {
    unavailable(
        format!("The database is damaged: {how}"),
        "Keep a copy of it, then restore a backup, or move it away and run `dayshift import` on an export",
    )
}
