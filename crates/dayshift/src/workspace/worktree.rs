//! The worktree that a caller works in: its name, and what it has checked out.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use dayshift_api::work::{Agent, AgentHeader, Head};

use super::{checkout, git_folders, is_no_project, is_path, repository_at};
use crate::environment;

/// A checkout, or else a plain folder.
#[derive(Debug)]
pub(crate) struct Worktree {
    folder: PathBuf,
    pub(crate) is_checkout: bool,
}

impl Worktree {
    /// The one that holds `folder`.
    pub(crate) fn at(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or_default();
        match checkout(&folder) {
            Some(checkout) => Self { folder: checkout.to_owned(), is_checkout: true },
            None => Self { folder, is_checkout: false },
        }
    }

    /// The one meant by a call in `workspace`, which is a name or a folder.
    pub(crate) fn for_workspace(workspace: &str) -> Self {
        let here = Self::at(Path::new("."));
        if workspace == "." || !is_path(workspace) {
            return here;
        }
        let named = Self::at(&environment::expand_home(workspace));
        // The main checkout stands for the whole repository, whichever worktree one is in.
        if repository_at(&here.folder).as_ref() == Some(&named.folder) { here } else { named }
    }

    /// Its folder's name, unless that is no project's, as the home folder is not.
    pub(crate) fn name(&self) -> Option<String> {
        let name = self.folder.file_name().filter(|_| !is_no_project(&self.folder))?;
        let name = name.to_string_lossy();
        Some(name.chars().filter(|letter| !letter.is_control()).take(Agent::MAX_NAME).collect())
    }

    /// Read from git's files, since running git would cost more than the call that it is for.
    pub(crate) fn head(&self) -> Head {
        let git = self.folder.join(".git");
        let linked = if git.is_dir() { None } else { git_folders(&self.folder) };
        let (own, common) = linked.unwrap_or_else(|| (git.clone(), git));
        let text = fs::read_to_string(own.join("HEAD")).unwrap_or_default();
        let Some(branch) = text.trim().strip_prefix("ref: refs/heads/") else {
            return Head { branch: None, commit: commit_id(&text) };
        };
        if !is_branch(branch) {
            return Head::default();
        }
        let reference = format!("refs/heads/{branch}");
        let commit = match fs::read_to_string(common.join(&reference)) {
            Ok(text) => commit_id(&text),
            Err(_) => packed(&common, &reference),
        };
        Head { branch: Some(branch.to_owned()), commit }
    }
}

/// No part of a branch's name starts with a dot. A repository that keeps its references in a
/// reftable has such a name in HEAD.
fn is_branch(name: &str) -> bool {
    name.chars().count() <= AgentHeader::BRANCH.max_chars
        && !name.contains(char::is_control)
        && !name.split('/').any(|part| part.starts_with('.'))
}

fn commit_id(text: &str) -> Option<String> {
    let id = text.trim();
    let is_id = matches!(id.len(), 40 | 64) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| id.to_owned())
}

/// Branches come first in the file, so its tags and remotes are seldom read.
fn packed(common: &Path, reference: &str) -> Option<String> {
    let file = BufReader::new(File::open(common.join("packed-refs")).ok()?);
    let ending = format!(" {reference}");
    file.lines().map_while(Result::ok).find_map(|line| commit_id(line.strip_suffix(&ending)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_that_names_no_branch_or_commit_says_nothing() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join(".git")).unwrap();
        let long = format!("ref: refs/heads/{}", "a".repeat(301));
        for text in [
            "",
            "ref: refs/heads/.invalid\n",
            "ref: refs/heads/../../config",
            "ref: refs/heads/a\u{1b}[31m",
            "ref: refs/tags/v1",
            "3f9c2a7",
            &long,
        ] {
            fs::write(folder.path().join(".git/HEAD"), text).unwrap();
            assert_eq!(Worktree::at(folder.path()).head(), Head::default(), "{text}");
        }
    }
}
