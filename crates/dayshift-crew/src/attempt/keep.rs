//! Keeping what an agent left in its worktree: as a commit on its branch, a diff and the TODO's paths.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use dayshift_api::work::{TodoUpdate, paths};
use dayshift_api::{Error, Result};

use crate::crew::Crew;
use crate::git::Worktree;
use crate::job::{Job, Site};
use crate::{files, log, message};

/// The most paths that one attempt adds to its TODO. More are named by their folders.
const MAX_PATHS: usize = paths::MAX_PATHS / 4;

/// What an attempt has changed.
pub(crate) struct Work {
    /// Those that differ from what had landed.
    pub(super) files: Vec<String>,
    /// Whether it differs from what the agent was given.
    pub(super) has_changed_start: bool,
}

/// Commits all that is in the worktree to the attempt's branch, and leaves the worktree free.
pub(crate) fn commit(crew: &Crew, job: &Job, site: &Site) -> Result<Work> {
    let repository = &crew.repository;
    site.worktree.check_head(repository, &site.branch, &site.start, site.began.as_second())?;
    let tree = without_setup(crew, site, site.worktree.tree()?)?;
    site.worktree.check_inner_repositories(repository, &site.start, &tree)?;
    let (mut head, committed) = site.worktree.head()?;
    let is_one_commit = head == site.start && tree != committed;
    if tree != committed {
        head = repository.commit(&tree, &[&head], &message::own(job))?;
    }
    site.worktree.leave(repository, &site.branch, &head)?;
    let files = repository.changed_files(&site.base, &head)?;
    if head == site.base {
        delete_branch(crew, site);
    }
    crew.record(job, |progress| {
        progress.site = None;
        progress.is_one_commit = is_one_commit;
        progress.is_finished &=
            progress.is_handed_in() || (head != site.start && !files.is_empty());
        progress.facts.branch = (head != site.base).then(|| site.branch.clone());
        progress.facts.commit = (head != site.base).then(|| head.clone());
        progress.facts.base = Some(site.base.clone());
    })?;
    if !files.is_empty() {
        diff(crew, job, &site.base, &head);
        add_paths(crew, job, &files);
    }
    Ok(Work { files, has_changed_start: head != site.start })
}

/// Keeps and publishes what a job changed, from `base` to `head`.
pub(super) fn diff(crew: &Crew, job: &Job, base: &str, head: &str) {
    let path = crew.logs.diff(job.id(), job.claim.attempt);
    let written = crew.repository.diff(base, head, log::MAX_BYTES).and_then(|mut bytes| {
        let is_whole = (bytes.len() as u64) < log::MAX_BYTES;
        if !is_whole {
            // Half a line may be half a secret.
            bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        }
        // The file is a patch, so it keeps bytes that are not UTF-8 unless it must be masked.
        let text = String::from_utf8_lossy(&bytes);
        let masked = crew.secrets.mask(&text);
        files::replace(&path, if masked == text { &bytes } else { masked.as_bytes() })?;
        crew.outbox.add_diff(&job.claim, path.clone(), is_whole);
        Ok(is_whole)
    });
    if written != Ok(true) {
        job.log().note(&format!("Its diff is not kept whole. See git diff {base} {head}"));
    }
}

/// For a branch that holds nothing. If it stays, that is only untidy.
pub(super) fn delete_branch(crew: &Crew, site: &Site) {
    let _ = crew.repository.delete_merged(&[format!("refs/heads/{}", site.branch)], &site.base);
}

/// `tree`, less what the set-up changed, which is no part of the work.
fn without_setup(crew: &Crew, site: &Site, tree: String) -> Result<String> {
    let repository = &crew.repository;
    let Some(prepared) = &site.prepared else { return Ok(tree) };
    let given = repository.tree_of(&site.start)?;
    if *prepared == given {
        return Ok(tree);
    }
    let prepared = repository.commit(prepared, &[], "As set up")?;
    let undone = repository.commit(&given, &[&prepared], "Without the set-up")?;
    let worked = repository.commit(&tree, &[&prepared], "With the work")?;
    let merge = repository.merge(&worked, &undone)?;
    if merge.conflicts.is_empty() {
        return Ok(merge.tree);
    }
    // A file that the agent changed too stays as the agent left it.
    let index = site.worktree.git_folder.join("dayshift-merge-index");
    Worktree::tree_with_files_of(repository, &index, &merge.tree, &worked, &merge.conflicts)
}

/// For a worktree that git cannot commit: moves it out of the way, and says where it is.
pub(crate) fn set_aside(crew: &Crew, job: &Job, site: &Site, error: &Error) -> Result<String> {
    let mut why = format!("Its work could not be committed: {}", error.message);
    if site.worktree.folder.exists() {
        let folder = kept_folder(crew, &format!("{}.{}", job.id(), job.claim.attempt))?;
        fs::rename(&site.worktree.folder, &folder).map_err(files::at(&folder))?;
        // That is where its submodules' own commits are.
        let _ = fs::rename(site.worktree.git_folder.join("modules"), folder.join(".git-modules"));
        why += &format!(". Its files are in {}", folder.display());
    }
    site.worktree.unlink(&crew.repository);
    crew.record(job, |progress| {
        progress.site = None;
        progress.is_finished = false;
    })?;
    Ok(why)
}

/// A new place for files that may hold work, and that no run will touch again.
pub(crate) fn kept_folder(crew: &Crew, name: &str) -> Result<PathBuf> {
    let kept = crew.options.data_folder.join("kept");
    files::private_folder(&kept)?;
    Ok(kept.join(format!("{name}.{}", files::random_text(3))))
}

/// Paths only keep agents apart, so work goes on if they cannot be added.
fn add_paths(crew: &Crew, job: &Job, files: &[String]) {
    let update = TodoUpdate {
        id: job.id().to_string(),
        add_paths: as_paths(files),
        lease: (!job.is_lost()).then(|| job.claim.lease.clone()),
        ..TodoUpdate::default()
    };
    let _ = crew.queue.client.run(&update);
}

/// Patterns that cover `files`, and are few.
fn as_paths(files: &[String]) -> Vec<String> {
    let has_meaning = |letter: char| letter.is_control() || ",{}\\~:".contains(letter);
    let cut = |depth: usize| {
        let start = |file: &String| {
            let start = Vec::from_iter(file.split('/').take(depth)).join("/");
            let start = start.replace(has_meaning, "?");
            if start.is_empty() || start.len() > paths::MAX_CHARS { "**".to_owned() } else { start }
        };
        BTreeSet::from_iter(files.iter().map(start))
    };
    let depths = [usize::MAX, 6, 5, 4, 3, 2, 1, 0].into_iter();
    depths.map(cut).find(|patterns| patterns.len() <= MAX_PATHS).into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_files_are_named_by_their_folders_and_odd_names_stay_whole() {
        let few = ["a,b{c}.txt", "src/x.rs"].map(String::from);
        assert_eq!(as_paths(&few), ["a?b?c?.txt", "src/x.rs"]);
        let many = Vec::from_iter((0..500).map(|n| format!("src/part{}/{n}.rs", n % 2)));
        assert_eq!(as_paths(&many), ["src/part0", "src/part1"]);
        let flat = Vec::from_iter((0..500).map(|n| n.to_string()));
        assert_eq!(as_paths(&flat), ["**"]);
    }
}
