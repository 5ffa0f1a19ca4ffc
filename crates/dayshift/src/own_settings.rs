//! Settings that name a command or a secret. They come from the person's own data folder or
//! environment, and never from a repository.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use crate::environment;

/// A relative folder would be inside whichever repository Dayshift was started in.
fn folder() -> Option<PathBuf> {
    environment::data_folder().filter(|folder| folder.is_absolute())
}

/// The JSON, which may have comments, of the file `name` in the data folder, if it has any.
pub(crate) fn read(name: &str) -> Result<Option<Value>> {
    let Some(path) = folder().map(|folder| folder.join(name)) else { return Ok(None) };
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| unusable(name, &error.to_string()))?,
    };
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o002 != 0) {
        return Err(unusable(name, "anyone may write to it").with_hint("Run `chmod o-w` on it"));
    }
    let decoded = dayshift_api::encoding::decode(&bytes);
    if decoded.is_malformed {
        return Err(unusable(name, "it is not UTF-8"));
    }
    let root = CstRootNode::parse(&decoded.text, &Default::default())
        .map_err(|error| unusable(name, &error.to_string()))?;
    Ok(root.to_serde_value())
}

/// The refusal of the file `name`.
pub(crate) fn unusable(name: &str, why: &str) -> Error {
    Error::invalid(name, format!("{} cannot be used: {why}", path(name).display()))
}

/// Where the file `name` is looked for.
pub(crate) fn path(name: &str) -> PathBuf {
    folder().unwrap_or_default().join(name)
}

/// Where a command runs, and where its relative paths start: never where Dayshift was started.
pub(crate) fn base() -> PathBuf {
    folder().filter(|folder| folder.is_dir()).or_else(std::env::home_dir).unwrap_or("/".into())
}

/// A path from a setting.
pub(crate) fn anchored(path: &Path) -> PathBuf {
    base().join(environment::expand_home(path))
}

/// A command's first word: a name to look for on the `PATH`, or a path.
pub(crate) fn program(word: &str) -> PathBuf {
    let program = PathBuf::from(word);
    if program.components().count() > 1 { anchored(&program) } else { program }
}

/// The environment that a command inherits.
pub(crate) fn inherited() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| !is_ours(name))
}

/// Whether a variable is one of Dayshift's, or its database's, and so may be a secret.
fn is_ours(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    name != "DAYSHIFT_HOME" && ["DAYSHIFT_", "PG"].iter().any(|start| name.starts_with(start))
}
