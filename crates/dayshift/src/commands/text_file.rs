//! Reading a file of text that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use dayshift_api::{Code, Error, Result, encoding};

use crate::terminal;

const MAX_BYTES: u64 = 32_000_000;

/// A file's text, in UTF-8 or in what its byte order mark says.
pub(super) fn read(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    read_from(file, path)
}

/// The same for any input, which errors call `path`.
pub(super) fn read_from(input: impl Read, path: &Path) -> Result<String> {
    let name = path.display();
    let mut bytes = Vec::new();
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("{name} is larger than {} MB", MAX_BYTES / 1_000_000);
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let decoded = encoding::decode(&bytes);
    let binary_line = decoded.text.lines().position(|line| line.contains('\0')).map(|at| at + 1);
    if let Some(line) = decoded.malformed_line().or(binary_line) {
        let message = format!("Line {line} of {name} is not {} text", decoded.encoding.name());
        return Err(Error::new(Code::InvalidArgument, message).with_hint("Save it as UTF-8"));
    }
    Ok(decoded.text.into_owned())
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let mut error = terminal::failure(&format!("Cannot read {}", path.display()), cause);
    if cause.kind() == io::ErrorKind::NotFound {
        error.code = Code::NotFound;
    }
    error
}
