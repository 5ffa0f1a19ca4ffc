//! Where the documents are, and reading them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dayshift_api::requirement::Source;
use dayshift_api::{Code, Error, Result, encoding};

use crate::config::Config;
use crate::{terminal, workspace};

const MAX_BYTES: u64 = 32_000_000;

/// `docs/requirements` in the caller's own checkout, which may be a worktree of the workspace's
/// repository. Only a workspace that is some other folder leads away from it.
pub(super) fn usual_folder(config: &Config) -> Result<PathBuf> {
    let chosen = workspace::resolve(&config.workspace)?;
    let is_elsewhere = Path::new(&chosen).is_absolute() && chosen != workspace::resolve(".")?;
    let start = if is_elsewhere {
        Path::new(&config.workspace).canonicalize().unwrap_or_else(|_| chosen.into())
    } else {
        std::env::current_dir().map_err(|error| unreadable(Path::new("."), &error))?
    };
    Ok(workspace::checkout(&start).unwrap_or(&start).join("docs").join("requirements"))
}

/// A file's text, in UTF-8 or in what its byte order mark says.
pub(super) fn read(path: &Path) -> Result<Source> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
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
    Ok(Source { name: Some(name), text: decoded.text.into_owned() })
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    let mut error = terminal::failure(&format!("Cannot read {}", path.display()), cause);
    if cause.kind() == io::ErrorKind::NotFound {
        error.code = Code::NotFound;
    }
    error
}
