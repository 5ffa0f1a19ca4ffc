//! Which repository a folder belongs to.
//!
//! This is decided here, on the caller's machine. The service gets a name, a repository's path
//! or its address.

mod git;
mod git_config;
mod name;
mod remote_url;
mod worktree;

use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};
use dayshift_work::Address;

pub(crate) use self::git::Disk;
pub(crate) use self::name::for_login;
pub(crate) use self::worktree::Worktree;
use crate::environment;

/// What turns a name or a folder into what the service is told, here or on a team's server.
pub(crate) fn resolver(for_team: bool) -> fn(&str) -> Result<String> {
    if for_team { name::for_server } else { resolve }
}

/// A name as it is, or for a folder, the path of the repository that holds it.
///
/// A bare word is a name, unless it is a repository in the current folder.
pub(crate) fn resolve(text: &str) -> Result<String> {
    if !is_path(text) && (text.is_empty() || !Path::new(text).join(".git").exists()) {
        return Ok(text.to_owned());
    }
    Ok(as_key(&root(text)?))
}

/// Whether this process is where clients start their servers when they have no project.
pub(crate) fn is_outside_any_project() -> bool {
    Path::new(".").canonicalize().ok().is_none_or(|folder| is_no_project(&folder))
}

/// Whether `folder`, which is canonical, is the root, the home folder or the system's.
fn is_no_project(folder: &Path) -> bool {
    let canonical = |folder: PathBuf| folder.canonicalize().ok();
    let windows = environment::variable("SystemRoot").map(PathBuf::from).and_then(canonical);
    folder.parent().is_none()
        || std::env::home_dir().and_then(canonical).is_some_and(|home| home == folder)
        || windows.is_some_and(|windows| folder.starts_with(windows))
}

fn as_key(folder: &Path) -> String {
    strip_verbatim_prefix(&folder.to_string_lossy())
}

/// Without the prefix that Windows gives a canonical path on a drive, or on a share.
fn strip_verbatim_prefix(path: &str) -> String {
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
    let looks_like_path = text.contains(['/', '\\']) || matches!(text, "." | ".." | "~");
    looks_like_path && Address::parse(text).is_none()
}

/// The repository that holds a folder, or else the folder.
fn root(text: &str) -> Result<PathBuf> {
    let folder = environment::expand_home(text).canonicalize().map_err(|error| {
        Error::invalid("workspace", format!("The folder {text:?} cannot be read: {error}"))
            .with_hint("Give a folder that exists, or a name from `dayshift workspace list`")
    })?;
    Ok(folder.ancestors().find_map(repository_at).unwrap_or(folder))
}

/// The main checkout of the repository whose checkout is `folder`, or its bare repository.
fn repository_at(folder: &Path) -> Option<PathBuf> {
    if folder.join(".git").metadata().ok()?.is_dir() {
        return Some(folder.to_owned());
    }
    let Some((_, mut common)) = git_folders(folder) else { return Some(folder.to_owned()) };
    if common.file_name().is_some_and(|name| name == ".git" || name == ".bare") {
        common.pop();
    }
    Some(common)
}

/// A linked worktree's own git folder and its repository's, if `folder` is such a worktree.
fn git_folders(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let follow = |base: &Path, file: &Path| {
        let text = std::fs::read_to_string(file).ok()?;
        base.join(text.strip_prefix("gitdir:").unwrap_or(&text).trim()).canonicalize().ok()
    };
    // In a worktree `.git` is a file, which leads to a folder that names the common one.
    let own = follow(folder, &folder.join(".git"))?;
    let common = follow(&own, &own.join("commondir")).unwrap_or_else(|| own.clone());
    Some((own, common))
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
            assert_eq!(super::strip_verbatim_prefix(canonical), written);
        }
    }
}
