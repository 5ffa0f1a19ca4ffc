//! Each attempt's log and diff, as files of bounded size.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dayshift_api::TodoId;

use crate::files;
use crate::shell::Tail;

/// The most that is kept of a log's start, and of a diff.
pub(crate) const MAX_BYTES: u64 = 2 << 20;

const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// Where the logs of one workspace are on this machine.
#[derive(Clone, Debug)]
pub struct Logs(PathBuf);

impl Logs {
    /// `store` is as in [`crate::Options`], and `workspace` a name.
    pub fn new(data_folder: &Path, store: &str, workspace: &str) -> Self {
        Self(data_folder.join("logs").join(files::name_for(&[store, &workspace.to_lowercase()])))
    }

    /// The folder that holds them all.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Deletes those that nothing has been added to for a long time.
    pub(crate) fn prune(&self) {
        for file in std::fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age =
                file.metadata().and_then(|it| it.modified()).ok().and_then(|at| at.elapsed().ok());
            if age > Some(KEPT_FOR) {
                let _ = std::fs::remove_file(file.path());
            }
        }
    }

    /// Deletes what an attempt with the same numbers left, in a store that has since been replaced.
    pub(crate) fn remove(&self, id: TodoId, attempt: u32) {
        let _ = std::fs::remove_file(self.log(id, attempt));
        let _ = std::fs::remove_file(self.diff(id, attempt));
    }

    /// What the set-up, the agent and the check printed.
    pub fn log(&self, id: TodoId, attempt: u32) -> PathBuf {
        self.0.join(format!("{id}.{attempt}.log"))
    }

    /// What the attempt changed.
    pub fn diff(&self, id: TodoId, attempt: u32) -> PathBuf {
        self.0.join(format!("{id}.{attempt}.diff"))
    }
}

/// One attempt's log. Not being able to write it stops no work.
pub(crate) struct Log {
    file: Option<File>,
    bytes: u64,
    /// The end of what did not fit.
    overflow: Option<Tail>,
}

impl Log {
    pub(crate) fn open(path: &Path) -> Self {
        let file = File::options().append(true).create(true).open(path).ok();
        Self { file, bytes: 0, overflow: None }
    }

    /// Adds a line that a command printed, and says whether it fitted.
    pub(crate) fn output(&mut self, line: &str) -> bool {
        self.bytes += line.len() as u64 + 1;
        if self.bytes <= MAX_BYTES {
            self.write(line);
        } else {
            if self.overflow.is_none() {
                self.write("[dayshift] The log is full. Of the rest, only the end is kept");
            }
            self.overflow.get_or_insert_default().push(line);
        }
        self.overflow.is_none()
    }

    /// Adds the run's own words, after the end of any output that did not fit.
    pub(crate) fn note(&mut self, text: &str) {
        if let Some(tail) = self.overflow.take() {
            self.write(&format!("[dayshift] The output ended:\n{}", tail.text()));
        }
        self.write(&format!("[dayshift] {text}"));
    }

    fn write(&mut self, line: &str) {
        if let Some(file) = &mut self.file {
            let _ = file.write_all(format!("{line}\n").as_bytes());
        }
    }
}
