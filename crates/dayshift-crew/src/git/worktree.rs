//! A worktree of the run's own. It is used again and again, since a checkout then writes only the
//! files that differ.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use dayshift_api::Result;
use serde::{Deserialize, Serialize};

use super::{Git, Repository};
use crate::files;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Worktree {
    pub(crate) folder: PathBuf,
    /// As it was when the worktree was made: the file `.git` is an agent's to change.
    pub(crate) git_folder: PathBuf,
}

impl Worktree {
    /// Makes `folder` hold exactly `commit`, on `branch` if one is given. `last` is what this gave
    /// for that folder before.
    pub(crate) fn prepare(
        repository: &Repository,
        folder: &Path,
        last: Option<Self>,
        (commit, branch): (&str, Option<&str>),
        keep_ignored: bool,
    ) -> Result<Self> {
        if let Some(last) = last {
            if last.is_intact()
                && last.overlooks_files() == Ok(false)
                && last.check_out(commit, branch, keep_ignored).is_ok()
            {
                return Ok(last);
            }
            last.remove(repository);
        }
        Self::remove_at(repository, folder);
        let add =
            ["worktree", "add", "--quiet", "--force", "--detach", "--no-checkout"].map(OsStr::new);
        let alone = repository.change_worktrees()?;
        repository.git.run(&[&add[..], &[folder.as_os_str(), commit.as_ref()]].concat())?;
        drop(alone);
        let git_folder = Git::at(folder).run(&["rev-parse", "--absolute-git-dir"])?.into();
        let new = Self { folder: folder.to_owned(), git_folder };
        // Git has copied the user's sparse checkout to it, if they have one.
        let _ = fs::remove_dir_all(new.git_folder.join("info"));
        new.check_out(commit, branch, keep_ignored)?;
        Ok(new)
    }

    /// Whether it is linked as it was, with no merge or rebase left half done.
    fn is_intact(&self) -> bool {
        let link = fs::read_to_string(self.folder.join(".git")).unwrap_or_default();
        let target = link.strip_prefix("gitdir: ").map(|path| self.folder.join(path.trim_end()));
        let leftovers =
            ["rebase-merge", "rebase-apply", "sequencer", "BISECT_LOG", "modules", "info"];
        target
            .and_then(|path| path.canonicalize().ok())
            .is_some_and(|path| self.git_folder.canonicalize().is_ok_and(|own| own == path))
            && !leftovers.iter().any(|name| self.git_folder.join(name).exists())
    }

    pub(super) fn git(&self) -> Git {
        Git::at(&self.folder).with("GIT_DIR", &self.git_folder).with("GIT_WORK_TREE", &self.folder)
    }

    /// The caller has seen that no other worktree is on `branch`. Git would read them all to find out.
    fn check_out(&self, commit: &str, branch: Option<&str>, keep_ignored: bool) -> Result<()> {
        let git = self.git();
        let mut arguments = vec!["checkout", "--quiet", "--force", "--no-recurse-submodules"];
        match branch {
            Some(branch) => {
                arguments.extend(["--ignore-other-worktrees", "--no-track", "-B", branch])
            }
            None => arguments.push("--detach"),
        }
        arguments.extend([commit, "--"]);
        git.run(&arguments)?;
        git.run(&["clean", if keep_ignored { "-ffdq" } else { "-ffdqx" }])?;
        Ok(())
    }

    /// The tree of all that it holds, committed or not, less what git ignores. Its index stays as it is.
    pub(crate) fn tree(&self) -> Result<String> {
        let copy = self.git_folder.join("dayshift-index");
        let index = self.git_folder.join("index");
        // Git trusts a file's time only if it is before the index's own, so that is kept too.
        let copy_index = || {
            let _ = fs::remove_file(&copy);
            fs::hard_link(&index, &copy).or_else(|_| {
                fs::copy(&index, &copy)?;
                fs::File::options()
                    .write(true)
                    .open(&copy)?
                    .set_modified(index.metadata()?.modified()?)
            })
        };
        copy_index().map_err(files::at(&index))?;
        let _ = fs::remove_file(copy.with_extension("lock"));
        let git = self.git().with("GIT_INDEX_FILE", &copy);
        git.run(&["add", "--all"])?;
        git.run(&["write-tree"])
    }

    /// The commit that is checked out, and its tree.
    pub(crate) fn head(&self) -> Result<(String, String)> {
        let printed = self.git().run(&["rev-parse", "HEAD", "HEAD^{tree}"])?;
        let (commit, tree) = printed.split_once('\n').unwrap_or_default();
        Ok((commit.to_owned(), tree.to_owned()))
    }

    /// Points `branch` at `commit`, and leaves that branch, so that another worktree can have it.
    pub(crate) fn leave(&self, repository: &Repository, branch: &str, commit: &str) -> Result<()> {
        // A killed git leaves its locks. Nothing else is working here by now.
        let _ = fs::remove_file(self.git_folder.join("HEAD.lock"));
        let _ = fs::remove_file(repository.common_folder.join(format!("refs/heads/{branch}.lock")));
        self.git().run(&["update-ref", "--no-deref", "HEAD", commit])?;
        self.git().run(&[
            "update-ref",
            "-m",
            "dayshift run",
            &format!("refs/heads/{branch}"),
            commit,
        ])?;
        Ok(())
    }

    /// `tree`, with these files as `commit` has them.
    pub(crate) fn tree_with_files_of(
        repository: &Repository,
        scratch: &Path,
        tree: &str,
        commit: &str,
        files: &[String],
    ) -> Result<String> {
        let git = repository
            .git
            .clone()
            .with("GIT_INDEX_FILE", scratch)
            .with("GIT_LITERAL_PATHSPECS", "1");
        let listed = repository.git.clone().with("GIT_LITERAL_PATHSPECS", "1");
        let mut arguments = vec!["ls-tree", "-r", "-z", "--full-tree", commit, "--"];
        arguments.extend(files.iter().map(String::as_str));
        let nothing = "0".repeat(commit.len());
        let removed = String::from_iter(files.iter().map(|file| format!("0 {nothing}\t{file}\0")));
        let changes = removed + &listed.run(&arguments)?;
        git.run(&["read-tree", tree])?;
        git.run_on(&["update-index", "-z", "--index-info"], Some(&changes))?;
        let tree = git.run(&["write-tree"]);
        let _ = fs::remove_file(scratch);
        tree
    }

    /// Makes git forget it, and leaves its folder.
    pub(crate) fn unlink(&self, repository: &Repository) {
        let _alone = repository.change_worktrees();
        let _ = fs::remove_dir_all(&self.git_folder);
    }

    pub(crate) fn remove(&self, repository: &Repository) {
        self.unlink(repository);
        let _ = fs::remove_dir_all(&self.folder);
    }

    /// Removes whatever worktree a run left at `folder`.
    pub(crate) fn remove_at(repository: &Repository, folder: &Path) {
        if !folder.exists() {
            return;
        }
        let _ = fs::remove_dir_all(folder);
        Self::unregister(repository, folder);
    }

    /// Makes git forget the worktree that was at `folder`.
    pub(crate) fn unregister(repository: &Repository, folder: &Path) {
        let remove = ["worktree", "remove", "--force", "--force"].map(OsStr::new);
        let _alone = repository.change_worktrees();
        // It fails if git never knew of it.
        let _ = repository.git.run(&[&remove[..], &[folder.as_os_str()]].concat());
    }
}
