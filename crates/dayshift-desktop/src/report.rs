//! Telling the person what happened, and what failed.

use std::io::Write;

use dayshift_api::{Code, Error};

/// Says something on standard error, which a program started from a menu may not have.
pub(crate) fn note(text: &str) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn failure(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Unavailable, format!("{what}: {cause}"))
}
