//! What an agent may leave in a worktree that no commit of ours would hold rightly.

use std::fs;

use dayshift_api::{Code, Error, Result};

use super::{Git, Repository, Worktree, names};

/// What git keeps while a rebase, a merge or the like is half done.
const HALF_DONE: [&str; 5] =
    ["rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

fn refusal(why: String) -> Error {
    Error::new(Code::InvalidArgument, why)
}

impl Worktree {
    /// Refuses a worktree whose `HEAD` is not simply `branch`, or that with more work since `began`,
    /// in Unix seconds. `start` is where that branch was then.
    pub(crate) fn check_head(
        &self,
        repository: &Repository,
        branch: &str,
        start: &str,
        began: i64,
    ) -> Result<()> {
        if HALF_DONE.iter().any(|name| self.git_folder.join(name).exists()) {
            return Err(refusal("a rebase or a merge was left unfinished".to_owned()));
        }
        let head = fs::read_to_string(self.git_folder.join("HEAD")).unwrap_or_default();
        if head.trim_end() == format!("ref: refs/heads/{branch}") {
            return Ok(());
        }
        let tip = repository.head(branch)?.map_or(start.to_owned(), |head| head.commit);
        let (head, _) = self.head()?;
        let before = format!("--before=@{} +0000", began - 1);
        let older = repository.git.run(&["rev-list", "-1", &before, &head, "--not", &tip])?;
        if older.is_empty() && repository.is_ancestor(&tip, &head)? {
            return Ok(());
        }
        Err(refusal(format!(
            "the agent left {branch} for a commit that does not go on from it alone"
        )))
    }

    /// Refuses work that lies in a repository inside this one, which would go with the worktree.
    /// `tree` is the work, and `start` the commit that it began from.
    pub(crate) fn check_inner_repositories(
        &self,
        repository: &Repository,
        start: &str,
        tree: &str,
    ) -> Result<()> {
        let changes = repository.git.run(&["diff-tree", "-r", "-z", start, tree])?;
        let changes = Vec::from_iter(names(&changes));
        let links =
            changes.chunks_exact(2).filter(|change| change[0].split(' ').nth(1) == Some("160000"));
        for path in links.map(|change| &change[1]) {
            let on_a_remote = ["for-each-ref", "--count=1", "--contains=HEAD", "refs/remotes"];
            let inner = self.folder.join(path);
            if inner.join(".git").exists() && Git::at(inner).run(&on_a_remote)?.is_empty() {
                return Err(refusal(format!(
                    "{path} is a repository of its own, whose commit is on no remote"
                )));
            }
        }
        if !self.folder.join(".gitmodules").exists() {
            return Ok(());
        }
        // The third field of a submodule's line says whether it has changed or untracked files.
        let status = self.git().run(&["--no-optional-locks", "status", "--porcelain=v2", "-z"])?;
        for entry in names(&status) {
            let fields = Vec::from_iter(entry.splitn(9, ' '));
            if let ["1", _, state, .., path] = fields[..]
                && state.starts_with('S')
                && !state.ends_with("..")
            {
                return Err(refusal(format!(
                    "the submodule {path} has changes of its own, which cannot land with it"
                )));
            }
        }
        Ok(())
    }

    /// Whether git was told to overlook some file's changes here.
    pub(super) fn overlooks_files(&self) -> Result<bool> {
        Ok(names(&self.git().run(&["ls-files", "-v", "-z"])?).any(|entry| !entry.starts_with('H')))
    }
}
