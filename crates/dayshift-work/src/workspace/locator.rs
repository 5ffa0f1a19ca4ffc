//! How a caller names a workspace.

use std::fmt;

use dayshift_api::text::has_unexpanded_variable;
use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::Address;

const MAX_NAME_CHARS: usize = 100;
const MAX_FOLDER_BYTES: usize = 2000;
const SEPARATORS: [char; 2] = ['/', '\\'];

/// A workspace's name, or the path or address of a repository that uses it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Locator {
    Name(String),
    Folder(String),
    Address(Address),
}

impl Locator {
    pub(crate) fn parse(text: &str, field: &str) -> Result<Self> {
        if let Some(address) = Address::parse(text) {
            return Ok(Self::Address(address));
        }
        let on_drive = matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..]);
        if !on_drive && !text.starts_with(SEPARATORS) {
            return checked_name(text, field).map(Self::Name);
        }
        if text.len() > MAX_FOLDER_BYTES {
            let message = format!("A folder's path has at most {MAX_FOLDER_BYTES} bytes");
            return Err(Error::new(Code::LimitExceeded, message).with_field(field));
        }
        // A root keeps its separator, so that the key still reads as a folder.
        let kept = text.trim_end_matches(SEPARATORS).len().max(if on_drive { 3 } else { 1 });
        Ok(Self::Folder(text[..kept].to_owned()))
    }

    /// The name that a new workspace would like.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Folder(folder) => {
                let last = folder.rsplit(SEPARATORS).next().unwrap_or_default();
                name_from(last.strip_suffix(".git").unwrap_or(last))
            }
            Self::Address(address) => address.name(),
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(text) | Self::Folder(text) => f.write_str(text),
            Self::Address(address) => address.fmt(f),
        }
    }
}

/// Refuses a variable that a client's settings did not expand. It would be one name for every
/// project. A workspace that already has such a name can still be reached, to be renamed.
pub(crate) fn check_expanded(text: &str, field: &str) -> Result<()> {
    if !has_unexpanded_variable(text) {
        return Ok(());
    }
    let message = format!("{} holds a variable that was not expanded", quoted(text));
    Err(Error::invalid(field, message).with_hint("Give a workspace's name, or a repository's path"))
}

/// The name for the workspace of a repository called `text`, with room left for a suffix.
pub(super) fn name_from(text: &str) -> String {
    let short: String = text.chars().take(MAX_NAME_CHARS - 10).collect();
    checked_name(&short, "").unwrap_or_else(|_| "workspace".to_owned())
}

pub(crate) fn checked_name(text: &str, field: &str) -> Result<String> {
    let name = text.trim();
    if name.chars().count() > MAX_NAME_CHARS {
        let message = format!("A workspace's name has at most {MAX_NAME_CHARS} characters");
        return Err(Error::new(Code::LimitExceeded, message).with_field(field));
    }
    let is_barred = |letter: char| letter.is_control() || SEPARATORS.contains(&letter);
    if matches!(name, "" | "." | ".." | "~") || name.contains(is_barred) {
        return Err(Error::invalid(field, format!("{} cannot name a workspace", quoted(text)))
            .with_hint("Give a name without slashes, or a repository's absolute path"));
    }
    Ok(name.to_owned())
}
