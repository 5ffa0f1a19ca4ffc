//! The remote of `--push`. Each command here may hang on the network, so each has a time limit.

use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::semaphore::lock;
use dayshift_api::{Code, Error, Result};

use super::{Repository, printed};
use crate::files;
use crate::options::Control;

/// How long a remote may be out of reach, or silent, before the run gives up on it.
pub(crate) const OUTAGE: Duration = Duration::from_secs(600);
/// How long a run that has halted still has, in all, to push unlanded work.
const AFTER_HALT: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(100);
const FLAG: &str = "--push";

/// Whether `error` says that the remote could not be read, which often passes by itself.
pub(crate) fn is_unreachable(error: &Error) -> bool {
    error.field.as_deref() == Some(FLAG)
}

pub(super) struct Remote {
    /// A name or an address.
    pub(super) name: String,
    control: Arc<Control>,
    halted_at: OnceLock<Instant>,
    /// When the last fetch of the landing branch began, and the commit that it found.
    last_tip: Mutex<Option<(Instant, String)>>,
}

impl Remote {
    pub(super) fn new(name: &str, control: Arc<Control>) -> Self {
        let name = name.to_owned();
        Self { name, control, halted_at: OnceLock::new(), last_tip: Mutex::default() }
    }

    /// The commit and name of each branch that one of `patterns` matches.
    pub(super) fn list(
        &self,
        repository: &Repository,
        patterns: &[String],
    ) -> Result<Vec<(String, String)>> {
        let mut arguments = vec!["ls-remote", "--", &self.name];
        arguments.extend(patterns.iter().map(String::as_str));
        let listed = self.run(repository, &arguments).map_err(|error| error.with_field(FLAG))?;
        let pairs = listed.lines().filter_map(|line| line.split_once("\trefs/heads/"));
        Ok(pairs.map(|(commit, name)| (commit.to_owned(), name.to_owned())).collect())
    }

    /// Points `branch` at `commit`, or deletes it if that is empty. It must be at `old`, or with none
    /// it must only move forward.
    pub(super) fn push(
        &self,
        repository: &Repository,
        branch: &str,
        commit: &str,
        old: Option<&str>,
    ) -> Result<()> {
        // Git LFS does this in a hook, and those are off.
        if !commit.is_empty() && repository.common_folder.join("lfs/objects").exists() {
            self.run(repository, &["lfs", "push", &self.name, commit])?;
        }
        let expected = old.map(|old| format!("--force-with-lease=refs/heads/{branch}:{old}"));
        let refspec = format!("{commit}:refs/heads/{branch}");
        let mut arguments = vec!["push", "--quiet", "--no-follow-tags", "--no-recurse-submodules"];
        arguments.extend(expected.as_deref());
        arguments.extend(["--", &self.name, &refspec]);
        self.run(repository, &arguments)?;
        Ok(())
    }

    /// Where the landing branch is. Those who ask while a fetch is under way share the next one.
    pub(super) fn tip(&self, repository: &Repository, branch: &str) -> Result<String> {
        let asked = Instant::now();
        let mut last = lock(&self.last_tip);
        if let Some((_, commit)) = last.as_ref().filter(|(began, _)| *began > asked) {
            return Ok(commit.clone());
        }
        let began = Instant::now();
        let commit = self.fetch(repository, branch)?;
        *last = Some((began, commit.clone()));
        Ok(commit)
    }

    pub(super) fn fetch(&self, repository: &Repository, branch: &str) -> Result<String> {
        let copy = self.copy_of(branch);
        let refspec = format!("+refs/heads/{branch}:{copy}");
        // Two fetches into one ref would fail on its lock.
        let _alone = files::Lock::exclusive(&repository.common_folder.join("dayshift-fetch"))?;
        let _steady = repository.keep_worktrees()?;
        let mut arguments = vec!["fetch", "--quiet", "--no-tags", "--no-write-fetch-head"];
        arguments.extend(["--no-recurse-submodules", "--refmap=", "--", &self.name, &refspec]);
        self.run(repository, &arguments).map_err(|error| error.with_field(FLAG))?;
        repository.git.run(&["rev-parse", "--verify", &copy])
    }

    /// The ref into which `branch` is fetched.
    pub(super) fn copy_of(&self, branch: &str) -> String {
        format!("refs/dayshift/{}/{branch}", files::name_for(&[&self.name]))
    }

    fn run(&self, repository: &Repository, arguments: &[&str]) -> Result<String> {
        let git = &repository.git;
        let mut command = git.command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().map_err(|error| git.not_run(&error))?;
        let id = child.id();
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait_with_output()));
        // It is counted in steps, so that the machine's sleep is left out.
        let mut waited = Duration::ZERO;
        loop {
            if let Ok(output) = ended.recv_timeout(POLL) {
                return printed(arguments, &output.map_err(|error| git.not_run(&error))?);
            }
            waited += POLL;
            if waited > OUTAGE || self.is_out_of_time() {
                terminate(id);
                let message = format!("git {} got no answer from the remote", arguments[0]);
                return Err(Error::new(Code::Unavailable, message));
            }
        }
    }

    fn is_out_of_time(&self) -> bool {
        self.control.halted.is_cancelled()
            && self.halted_at.get_or_init(Instant::now).elapsed() > AFTER_HALT
    }
}

/// Ends git and its ssh, by a signal that lets git remove its locks.
#[cfg(unix)]
fn terminate(group: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // One that asked the terminal for a passphrase is stopped, and would not hear the first.
    for signal in [Signal::TERM, Signal::CONT] {
        let _ = Pid::from_raw(group.cast_signed()).map(|group| kill_process_group(group, signal));
    }
}

/// Windows has no such signal, so git is left to its own time limits.
#[cfg(not(unix))]
fn terminate(_: u32) {}
