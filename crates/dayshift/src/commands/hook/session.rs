//! What the hook remembers of one session, in a file that only the user can read.
//!
//! The file is locked for a whole event, so hooks that run side by side take turns, and one that
//! is installed twice says each thing once.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use dayshift_api::TodoId;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::queue::Deadline;
use crate::{environment, terminal};

const FOLDER: &str = "sessions";
/// Longer than the longest lease.
const KEPT_FOR: Duration = Duration::from_hours(8 * 24);

/// Times are Unix milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    pub claims: Vec<Held>,
    /// What the next answer that can is to tell.
    pub notices: Vec<Notice>,
    /// The warnings and objections that are not to be repeated.
    pub said: Vec<Said>,
    /// Why and when it was last briefed.
    pub briefed: Option<(String, i64)>,
    /// When the date that it was told ends.
    pub day_ends: Option<i64>,
    pub is_compacted: bool,
    /// How many bytes of its transcript have been looked at.
    pub transcript_read: Option<u64>,
    /// When the queue last failed to answer.
    pub failed_at: Option<i64>,
    /// When it was last at work on a claim, unless it has ended.
    pub active_at: Option<i64>,
}

/// A claim that this session was seen to win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Held {
    pub id: TodoId,
    pub lease: String,
    /// As a call names it.
    pub workspace: String,
    /// The session's own repository or workspace, in which its neighbours know the id.
    pub project: String,
    /// The name that the session's claims have by default, and the one that this claim has.
    #[serde(default)]
    pub names: Option<(String, String)>,
    pub subagent: Option<String>,
    pub renewed_at: i64,
    /// The lease's length, once the queue has confirmed that it works.
    pub seconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Notice {
    pub subagent: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Said {
    /// That the agent still holds this lease.
    Holding(String),
    /// That this TODO is still claimed under its name.
    Inherited(TodoId),
    /// That this file is in that TODO's paths.
    Edit { id: TodoId, file: String, subagent: Option<String> },
}

pub(super) struct Session {
    /// With no id or no data folder, nothing is remembered.
    path: Option<PathBuf>,
    deadline: Deadline,
    file: Option<File>,
    saved: State,
    neighbours: OnceCell<Vec<State>>,
    pub state: State,
}

impl Session {
    /// Where Dayshift keeps no data yet, this makes none.
    pub fn open(id: Option<&str>, deadline: Deadline) -> Self {
        let data = environment::data_folder();
        let name = id.map(|id| format!("{}.json", utf8_percent_encode(id, NON_ALPHANUMERIC)));
        let path = data.as_ref().zip(name).map(|(data, name)| data.join(FOLDER).join(name));
        let mut session = Self {
            path,
            deadline,
            file: None,
            saved: State::default(),
            neighbours: OnceCell::new(),
            state: State::default(),
        };
        if data.and_then(|data| fs::read_dir(data).ok()?.next()).is_some() {
            session.keep();
        }
        session
    }

    /// Makes sure of the file, and says whether there is one. Call it before changing the state.
    pub fn keep(&mut self) -> bool {
        if self.file.is_none()
            && let Some(path) = &self.path
        {
            match open_locked(path, self.deadline) {
                Ok((file, saved)) => {
                    self.file = Some(file);
                    self.state = saved.clone();
                    self.saved = saved;
                }
                Err(error) => {
                    terminal::note(&format!("error: {}: {error}", path.display()));
                    self.path = None;
                }
            }
        }
        self.file.is_some()
    }

    /// Whether `what` is yet to be said, which it then no longer is.
    pub fn is_new(&mut self, what: Said) -> bool {
        const MAX_SAID: usize = 500;
        let said = &mut self.state.said;
        if said.contains(&what) {
            return false;
        }
        said.drain(..said.len().saturating_sub(MAX_SAID));
        said.push(what);
        true
    }

    pub fn save(self) -> io::Result<()> {
        let Some(mut file) = self.file.filter(|_| self.state != self.saved) else { return Ok(()) };
        let text = serde_json::to_vec(&self.state)?;
        file.rewind()?;
        file.write_all(&text)?;
        file.set_len(text.len() as u64)
    }

    /// When another session that has not ended, and that claimed this TODO, was last at work.
    pub fn neighbour_on(&self, id: TodoId, project: &str) -> Option<i64> {
        let holds = |held: &Held| held.id == id && held.project == project;
        let states = self.neighbours().iter();
        states.filter(|state| state.claims.iter().any(holds)).filter_map(|it| it.active_at).max()
    }

    /// The other sessions on this machine that have claims, whether or not they have ended.
    pub fn neighbours(&self) -> &[State] {
        self.neighbours.get_or_init(|| {
            let Some(own) = &self.path else { return Vec::new() };
            let others = files_beside(own).filter(|path| path != own);
            let states = others.filter_map(|path| Some(parse(&fs::read(path).ok()?)));
            states.filter(|state| !state.claims.is_empty()).collect()
        })
    }
}

/// A writer that was killed may have left the end of an older text.
fn parse(bytes: &[u8]) -> State {
    State::deserialize(&mut serde_json::Deserializer::from_slice(bytes)).unwrap_or_default()
}

fn open_locked(path: &Path, deadline: Deadline) -> io::Result<(File, State)> {
    let mut folders = fs::DirBuilder::new();
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        options.mode(0o600);
    }
    if !path.exists() {
        folders.recursive(true).create(path.parent().unwrap_or(path))?;
        remove_stale(path);
    }
    let mut file = options.read(true).write(true).create(true).truncate(false).open(path)?;
    if file.try_lock().is_err() {
        let same = file.try_clone()?;
        let locked = deadline.run("Another hook", move || Ok(same.lock()));
        locked.map_err(|error| io::Error::other(error.message))??;
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, parse(&bytes)))
}

fn files_beside(path: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(path.parent().unwrap_or(path)).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "json"))
}

fn remove_stale(beside: &Path) {
    let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
    for path in files_beside(beside).filter(|path| age(path).is_some_and(|age| age > KEPT_FOR)) {
        // Another hook may have been quicker.
        let _ = fs::remove_file(path);
    }
}
