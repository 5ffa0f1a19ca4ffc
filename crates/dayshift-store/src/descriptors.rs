//! Telling a shortage of file descriptors from a file that may not be opened.

use std::fs::File;
use std::io;
use std::path::Path;

use dayshift_api::Error;

use crate::error::{passing, unavailable};

/// What one SQLite connection opens, and has closed again by the time that it fails.
const NEEDED: usize = 4;

pub(super) fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [rustix::io::Errno::MFILE, rustix::io::Errno::NFILE].map(|it| it.raw_os_error());
    // ERROR_TOO_MANY_OPEN_FILES
    #[cfg(not(unix))]
    let codes = [4];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// SQLite says only that it could not open a file, so this tries for itself.
pub(super) fn are_short() -> bool {
    let opened: io::Result<Vec<File>> = (0..NEEDED).map(|_| File::open("/dev/null")).collect();
    opened.is_err_and(|error| is_shortage(&error))
}

pub(super) fn shortage(database: &Path) -> Error {
    passing(unavailable(
        format!("The database {} cannot be opened: too many files are open", database.display()),
        "Nothing was changed. Try again. If this lasts, raise `ulimit -n`",
    ))
}
