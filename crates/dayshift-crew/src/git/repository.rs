//! A repository's commits and branches. Nothing here touches a checkout.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;

use dayshift_api::semaphore::lock;
use dayshift_api::{Error, Result};

use super::{Git, failure, names};
use crate::files::{self, Lock};

/// The first whose `merge-tree` merges with no checkout.
const OLDEST_GIT: (u32, u32) = (2, 38);
/// Git reads every worktree's files for some commands, and fails on one that is half made. So runs
/// lock this file in the git folder.
const WORKTREES_LOCK: &str = "dayshift-worktrees";
const MAX_KNOWN_TREES: usize = 1000;

pub(crate) struct Repository {
    pub(super) git: Git,
    /// The git folder that all its worktrees share.
    pub(crate) common_folder: PathBuf,
    /// The trees of the commits that it has lately made.
    trees: Mutex<HashMap<String, String>>,
    /// Git gives up after a second if another deletion has locked the packed refs.
    deleting: Mutex<()>,
}

/// Two commits, merged.
pub(crate) struct Merge {
    /// It has conflict markers in the files of `conflicts`.
    pub(crate) tree: String,
    pub(crate) conflicts: Vec<String>,
}

/// Where a branch is.
pub(crate) struct Head {
    pub(crate) commit: String,
    /// The worktree that has it checked out.
    pub(crate) checkout: Option<PathBuf>,
}

impl Repository {
    /// The repository that holds `folder`, and the commit that is checked out there.
    pub(crate) fn open(folder: &Path) -> Result<(Self, Option<String>)> {
        let here = Git::at(folder);
        check_version(&here)?;
        let found = here.run(&["rev-parse", "--path-format=absolute", "--git-common-dir"]);
        let common_folder = PathBuf::from(found.map_err(|error| {
            let message =
                format!("{} is not in a git repository that can be used", folder.display());
            Error::invalid("workspace", message).with_hint(error.message)
        })?);
        let current = here.run(&["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]).ok();
        // Some commands name files from the folder that they run in. A bare repository has no top.
        let mut git = here.run(&["rev-parse", "--show-toplevel"]).map_or(here, Git::at);
        if !git.succeeds(&["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"])? {
            for name in ["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"] {
                git = git.with(name, "Dayshift");
            }
            for name in ["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"] {
                git = git.with(name, "dayshift@localhost");
            }
        }
        let repository =
            Self { git, common_folder, trees: Mutex::default(), deleting: Mutex::default() };
        Ok((repository, current))
    }

    /// No run adds or removes a worktree while this is held.
    pub(super) fn keep_worktrees(&self) -> Result<Lock> {
        Lock::shared(&self.common_folder.join(WORKTREES_LOCK))
    }

    pub(super) fn change_worktrees(&self) -> Result<Lock> {
        Lock::exclusive(&self.common_folder.join(WORKTREES_LOCK))
    }

    pub(crate) fn head(&self, branch: &str) -> Result<Option<Head>> {
        let name = format!("refs/heads/{branch}");
        let format = "--format=%(refname)%00%(objectname)%00%(worktreepath)";
        let _steady = self.keep_worktrees()?;
        let listed = self.git.run(&["for-each-ref", format, &name])?;
        let read = |line: &str| {
            let mut fields = names(line);
            fields.next().filter(|found| *found == name)?;
            Some(Head { commit: fields.next()?, checkout: fields.next().map(PathBuf::from) })
        };
        Ok(listed.lines().find_map(read))
    }

    /// Points `branch` at `commit`, if it is still at `old`. With none, it must not exist.
    pub(crate) fn update(&self, branch: &str, commit: &str, old: Option<&str>) -> Result<()> {
        let name = format!("refs/heads/{branch}");
        self.git.run(&[
            "update-ref",
            "-m",
            "dayshift run",
            &name,
            commit,
            old.unwrap_or_default(),
        ])?;
        Ok(())
    }

    /// Deletes the branches that match `patterns`, that `commit` holds, and that nobody has checked out.
    pub(crate) fn delete_merged(&self, patterns: &[String], commit: &str) -> Result<()> {
        let format =
            "--format=%(if)%(worktreepath)%(then)%(else)delete %(refname) %(objectname)%(end)";
        let mut arguments = vec!["for-each-ref", format, "--merged", commit];
        arguments.extend(patterns.iter().map(String::as_str));
        let steady = self.keep_worktrees()?;
        let listed = self.git.run(&arguments)?;
        drop(steady);
        let lines = listed.lines().filter(|line| !line.is_empty());
        let commands = String::from_iter(lines.flat_map(|line| [line, "\n"]));
        let _alone = lock(&self.deleting);
        self.git.run_on(&["update-ref", "--stdin"], Some(&commands))?;
        Ok(())
    }

    /// `name` for a new branch, or that with a number if it is taken.
    pub(crate) fn free_name(&self, name: &str) -> Result<String> {
        let mut free = name.to_owned();
        let mut suffix = 1;
        while self.head(&free)?.is_some() {
            suffix += 1;
            free = format!("{name}-{suffix}");
        }
        Ok(free)
    }

    /// Whether `commit`, which may be any text, is the whole id of a commit here.
    pub(crate) fn has(&self, commit: &str) -> Result<bool> {
        let is_id = commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(is_id && self.git.succeeds(&["cat-file", "-e", &format!("{commit}^{{commit}}")])?)
    }

    /// Whether `head` holds `commit`.
    pub(crate) fn is_ancestor(&self, commit: &str, head: &str) -> Result<bool> {
        self.git.succeeds(&["merge-base", "--is-ancestor", commit, head])
    }

    pub(crate) fn tree_of(&self, commit: &str) -> Result<String> {
        let known = lock(&self.trees).get(commit).cloned();
        known.map_or_else(|| self.git.run(&["rev-parse", &format!("{commit}^{{tree}}")]), Ok)
    }

    pub(crate) fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let mut arguments = vec!["commit-tree", tree];
        arguments.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        let commit = self.git.run_on(&arguments, Some(&message.replace('\0', "")))?;
        let mut trees = lock(&self.trees);
        if trees.len() >= MAX_KNOWN_TREES {
            trees.clear();
        }
        trees.insert(commit.clone(), tree.to_owned());
        Ok(commit)
    }

    /// What `work` has changed since `base`, on top of `onto`. If `base` is no longer under `onto`,
    /// as after a reset or an amend, a plain merge would bring back what was taken off.
    pub(crate) fn rebase(&self, onto: &str, work: &str, base: Option<&str>) -> Result<Merge> {
        match base {
            Some(base) if base != onto && !self.is_ancestor(base, onto)? => {
                let onto = self.commit(&self.tree_of(onto)?, &[base], "What has landed")?;
                self.merge(&onto, work)
            }
            _ => self.merge(onto, work),
        }
    }

    /// Whether some checkout is in the middle of rebasing `branch`. Git shows it on no branch then.
    pub(super) fn is_being_rebased(&self, branch: &str) -> bool {
        let linked = std::fs::read_dir(self.common_folder.join("worktrees")).into_iter().flatten();
        let mut folders =
            linked.flatten().map(|entry| entry.path()).chain([self.common_folder.clone()]);
        let names_it = |file: PathBuf| {
            std::fs::read_to_string(file)
                .is_ok_and(|name| name.trim_end() == format!("refs/heads/{branch}"))
        };
        folders.any(|folder| {
            ["rebase-merge", "rebase-apply"]
                .iter()
                .any(|kind| names_it(folder.join(kind).join("head-name")))
        })
    }

    pub(crate) fn merge(&self, ours: &str, theirs: &str) -> Result<Merge> {
        let arguments = [
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            "-z",
            "--allow-unrelated-histories",
            ours,
            theirs,
        ];
        let output = self.git.output(&arguments, None)?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut fields = names(&printed);
        let tree = fields.next().ok_or_else(|| failure(&arguments, &output))?;
        let mut conflicts = Vec::from_iter(fields);
        // A folder that both sides renamed conflicts with no file to name.
        if conflicts.is_empty() && !output.status.success() {
            conflicts.push(".".to_owned());
        }
        Ok(Merge { tree, conflicts })
    }

    pub(crate) fn subject(&self, commit: &str) -> Result<String> {
        self.git.run(&["log", "-1", "--no-show-signature", "--format=%s", commit, "--"])
    }

    /// The messages of the commits in `head` and not in `base`, oldest first. Merges are left out, with
    /// all that they bring, such as earlier attempts.
    pub(crate) fn messages(&self, base: &str, head: &str) -> Result<Vec<String>> {
        let range = format!("{base}..{head}");
        let arguments = [
            "log",
            "--no-merges",
            "--first-parent",
            "--no-show-signature",
            "-100",
            "--reverse",
            "-z",
            "--format=%B",
            &range,
            "--",
        ];
        Ok(names(&self.git.run(&arguments)?).collect())
    }

    /// The commits in `tip` whose message holds `text`, latest first, each with that message.
    pub(crate) fn search(
        &self,
        tip: &str,
        text: &str,
        since: jiff::Timestamp,
    ) -> Result<Vec<(String, String)>> {
        let grep = format!("--grep={text}");
        let since = format!("--since=@{}", since.as_second().max(0));
        let arguments =
            ["log", "--no-show-signature", "-F", &grep, &since, "-z", "--format=%H %B", tip, "--"];
        let split = |entry: String| {
            entry.split_once(' ').map(|(id, text)| (id.to_owned(), text.to_owned()))
        };
        Ok(names(&self.git.run(&arguments)?).filter_map(split).collect())
    }

    pub(crate) fn changed_files(&self, from: &str, to: &str) -> Result<Vec<String>> {
        Ok(names(&self.git.run(&["diff-tree", "-r", "--name-only", "-z", from, to])?).collect())
    }

    /// Up to `most` bytes of the changes between two commits.
    pub(crate) fn diff(&self, from: &str, to: &str, most: u64) -> Result<Vec<u8>> {
        let mut command = self.git.command(&["diff-tree", "-r", "-M", "--stat", "-p", from, to]);
        let mut read = || -> io::Result<Vec<u8>> {
            let mut bytes = Vec::new();
            let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
            let read = child.stdout.take().map(|pipe| pipe.take(most).read_to_end(&mut bytes));
            let status = child.wait()?;
            read.transpose()?;
            if !status.success() && (bytes.len() as u64) < most {
                return Err(io::Error::other(format!("git diff-tree ended with {status}")));
            }
            Ok(bytes)
        };
        read().map_err(files::at(&self.common_folder))
    }
}

fn check_version(git: &Git) -> Result<()> {
    let printed = git.run(&["version"]).map_err(|error| error.with_hint("Install git"))?;
    let mut numbers = printed.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()) >= Some(OLDEST_GIT) {
        return Ok(());
    }
    let (major, minor) = OLDEST_GIT;
    Err(Error::invalid(
        "git",
        format!("This needs git {major}.{minor} or later, and found {printed}"),
    ))
}
