//! Telling the person what happened, and what failed.

use std::fmt::Display;
use std::io::{self, Write};

use dayshift_api::terminal::escape_json;
use dayshift_api::{Code, Error};

/// Tells the person something on standard error, if it is still there.
pub(crate) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a line, which may be JSON. A reader that has left is no reason to stop talking.
pub(crate) fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{}", escape_json(text));
}

/// The error for something that the system or a device would not do.
pub(crate) fn failure(what: impl Display, cause: impl Display) -> Error {
    Error::new(Code::Unavailable, format!("{what}: {cause}"))
}
