//! Variables of the environment, and the data folder that they choose.

use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};

pub(crate) const HOME: &str = "DAYSHIFT_HOME";
pub(crate) const DATABASE_URL: &str = "DAYSHIFT_DATABASE_URL";
pub(crate) const WORKSPACE: &str = "DAYSHIFT_WORKSPACE";
/// The project's folder, for an MCP server whose client starts it somewhere else.
pub(crate) const FOLDER: &str = "DAYSHIFT_FOLDER";

/// Gives a variable's value in some environment, as [`variable`] does in this process's.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A variable of the environment, unless it is unset or blank.
pub(crate) fn variable(name: &str) -> Option<String> {
    setting_value(name, &std::env::var_os(name)?.to_string_lossy())
}

/// What the variable `name` says, if anything. A client that is told to pass on a variable that it
/// does not have may pass the reference itself.
pub(crate) fn setting_value(name: &str, value: &str) -> Option<String> {
    let value = value.trim();
    let referred = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let is_reference = referred.is_some_and(|inner| inner.trim_start_matches("env:") == name);
    (!value.is_empty() && !is_reference).then(|| value.to_owned())
}

/// A setting that is on or off, and off unless it is set.
pub(crate) fn switch(name: &str) -> Result<bool> {
    match variable(name).map(|value| value.to_lowercase()).as_deref() {
        Some("on" | "1" | "true" | "yes") => Ok(true),
        Some("off" | "0" | "false" | "no") | None => Ok(false),
        Some(other) => Err(bad_setting(name, other, "on or off")),
    }
}

/// The error for a setting whose value cannot be used.
pub(crate) fn bad_setting(name: &str, value: &str, expected: &str) -> Error {
    Error::invalid(name, format!("Expected {expected}, but got {value:?}"))
}

/// `path` with a leading `~` as the home folder. An MCP client's settings pass through no shell.
pub(crate) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    match (path.as_ref().strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.as_ref().to_owned(),
    }
}

/// `DAYSHIFT_HOME`, or else Dayshift's part of the platform's data folder.
pub(crate) fn data_folder() -> Option<PathBuf> {
    data_folder_in(&variable)
}

/// [`data_folder`], for a program whose environment is `variable`.
pub(crate) fn data_folder_in(variable: Lookup<'_>) -> Option<PathBuf> {
    variable(HOME).map(expand_home).or_else(|| usual_data_folder(variable))
}

/// Dayshift's part of the platform's data folder.
pub(crate) fn usual_data_folder(variable: Lookup<'_>) -> Option<PathBuf> {
    let name = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" };
    let default = cfg_select! {
        windows => "AppData/Local",
        target_os = "macos" => "Library/Application Support",
        _ => ".local/share",
    };
    let folder = match variable(name).map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => folder,
        _ => std::env::home_dir()?.join(default),
    };
    Some(folder.join("dayshift"))
}
