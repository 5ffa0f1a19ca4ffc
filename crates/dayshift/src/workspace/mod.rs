//! Which repository a folder belongs to.
//!
//! This is decided here, on the caller's machine. The service only ever gets a name or a
//! repository's path, which it treats as a key.

mod name;

use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};

pub(crate) use self::name::team_name;
use crate::config;

/// What turns a name or a folder into what the service is told, here or on a team's server.
pub(crate) fn resolver(for_team: bool) -> fn(&str) -> Result<String> {
    if for_team { team_name } else { resolve }
}

/// A name as it is, or for a folder, the path of the repository that holds it.
///
/// A bare word is a name, unless it is a repository in the current folder.
pub(crate) fn resolve(text: &str) -> Result<String> {
    if !is_path(text) && (text.is_empty() || !Path::new(text).join(".git").exists()) {
        return Ok(text.to_owned());
    }
    Ok(as_people_write(&root(text)?.to_string_lossy()))
}

/// Without the prefix that Windows gives a canonical path on a drive, or on a share.
fn as_people_write(path: &str) -> String {
    match path.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => path.trim_start_matches(r"\\?\").to_owned(),
    }
}

/// The checkout or worktree that holds `folder`.
pub(crate) fn checkout(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '\\']) || matches!(text, "." | ".." | "~")
}

/// The repository that holds a folder, or else the folder.
fn root(text: &str) -> Result<PathBuf> {
    let folder = config::expand_home(text).canonicalize().map_err(|error| {
        Error::invalid("workspace", format!("The folder {text:?} cannot be read: {error}"))
            .with_hint("Give a folder that exists, or a name from `dayshift workspace list`")
    })?;
    Ok(folder.ancestors().find_map(repository_at).unwrap_or(folder))
}

/// The main checkout of the repository whose checkout is `folder`, or its bare repository.
fn repository_at(folder: &Path) -> Option<PathBuf> {
    let git = folder.join(".git");
    if !git.exists() {
        return None;
    }
    let follow = |base: &Path, file: &Path| {
        let text = std::fs::read_to_string(file).ok()?;
        base.join(text.strip_prefix("gitdir:").unwrap_or(&text).trim()).canonicalize().ok()
    };
    // In a worktree `.git` is a file, which leads to a folder that names the common one.
    let Some(own) = follow(folder, &git) else { return Some(folder.to_owned()) };
    let mut common = follow(&own, &own.join("commondir")).unwrap_or(own);
    if common.file_name().is_some_and(|name| name == ".git" || name == ".bare") {
        common.pop();
    }
    Some(common)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_canonical_path_of_windows_still_reads_as_a_folder() {
        for (canonical, written) in [
            (r"\\?\C:\work\shop", r"C:\work\shop"),
            (r"\\?\UNC\wsl.localhost\Debian\shop", r"\\wsl.localhost\Debian\shop"),
            ("/work/shop", "/work/shop"),
        ] {
            assert_eq!(super::as_people_write(canonical), written);
        }
    }
}
