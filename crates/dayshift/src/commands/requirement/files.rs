//! Where the documents are, and reading them.

use std::path::{Path, PathBuf};

use dayshift_api::Result;
use dayshift_api::requirement::Source;

use crate::commands::text_file::{self, unreadable};
use crate::config::Config;
use crate::workspace;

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

/// A document's name and text.
pub(super) fn read(path: &Path) -> Result<Source> {
    Ok(Source { name: Some(path.display().to_string()), text: text_file::read(path)? })
}
