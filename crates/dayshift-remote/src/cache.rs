//! Tokens on disk, at `SERVER/WORKSPACE/ISSUER.json`, with each name hashed.
//!
//! Readers take no lock, since a file is only ever replaced whole. Writers hold their folder's.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::ServerUrl;
use crate::metadata::Registration;
use crate::tokens::Tokens;

const MAX_FILE_BYTES: u64 = 1 << 20;
const LOCK: &str = "lock";

/// One sign-in. It repeats its key, so that a file in the wrong place is not believed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) server: String,
    pub(crate) workspace: String,
    pub(crate) issuer: String,
    pub(crate) client_id: String,
    /// What the person approved. A refresh asks for this, whatever the server has said since.
    pub(crate) approved: Option<Registration>,
    pub(crate) tokens: Tokens,
}

/// The folder of one workspace on one server.
#[derive(Debug)]
pub(crate) struct CacheFolder {
    root: PathBuf,
    path: PathBuf,
}

/// A folder that no other program is changing.
pub(crate) struct LockedFolder<'a> {
    folder: &'a CacheFolder,
    _lock: File,
}

/// The first half of its SHA-256.
fn hashed(name: &str) -> String {
    hex::encode(&digest(&SHA256, name.as_bytes()).as_ref()[..16])
}

/// Nothing, if the folder cannot be read.
fn list(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

impl CacheFolder {
    /// Workspaces' names are compared without case, as the server compares them.
    pub(crate) fn new(root: &Path, server: &str, workspace: &str) -> Self {
        let path = root.join(hashed(server)).join(hashed(&workspace.to_lowercase()));
        Self { root: root.to_owned(), path }
    }

    /// Those of every workspace that has signed in to `server`.
    pub(crate) fn all(root: &Path, server: &ServerUrl) -> Vec<Self> {
        let paths = list(&root.join(hashed(server.as_str())));
        let folders = paths.into_iter().filter(|path| path.is_dir());
        folders.map(|path| Self { root: root.to_owned(), path }).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// A file that is missing, unreadable or damaged holds nothing.
    pub(crate) fn read(&self, issuer: &str) -> Option<Entry> {
        self.read_file(&self.file(issuer))
    }

    /// Makes the folders, for their owner alone, and waits to be their only writer.
    pub(crate) fn lock(&self, timeout: Duration) -> Result<LockedFolder<'_>> {
        let file = self.open_lock().map_err(|error| self.unusable(&error))?;
        let deadline = Instant::now() + timeout;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(LockedFolder { folder: self, _lock: file }),
                Err(TryLockError::Error(error)) => return Err(self.unusable(&error)),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => {
                    let message = "Another program has held the token cache for too long";
                    return Err(Error::new(Code::CacheError, message)
                        .with_hint("It may be waiting for the identity server. Try again"));
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    fn open_lock(&self) -> io::Result<File> {
        let mut folders = fs::DirBuilder::new();
        let mut file = File::options();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            folders.mode(0o700);
            file.mode(0o600);
        }
        folders.recursive(true).create(&self.path)?;
        keep_private(&self.root)?;
        // Some people keep their whole home folder in git.
        file.write(true).create(true).open(self.root.join(".gitignore"))?.write_all(b"*\n")?;
        file.open(self.path.join(LOCK))
    }

    fn file(&self, issuer: &str) -> PathBuf {
        self.path.join(hashed(issuer)).with_extension("json")
    }

    /// With any draft that a crash has left.
    fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        list(&self.path).into_iter().filter(|path| !path.ends_with(LOCK))
    }

    fn read_file(&self, path: &Path) -> Option<Entry> {
        keep_private(&self.root).ok()?;
        if !path.is_file() {
            return None;
        }
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        let entry: Entry = serde_json::from_slice(&bytes).ok()?;
        let own_path = Self::new(&self.root, &entry.server, &entry.workspace).file(&entry.issuer);
        let is_sound = entry.tokens.access.as_ref().is_none_or(|it| it.token.is_sendable());
        (own_path == path && is_sound).then_some(entry)
    }

    fn unusable(&self, cause: &io::Error) -> Error {
        let message = format!("The token cache in {} cannot be used: {cause}", self.root.display());
        Error::new(Code::CacheError, message)
            .with_hint("In an agent's sandbox, use the Dayshift MCP tools. Or allow writing there, or set DAYSHIFT_TOKEN")
    }
}

/// Closes a folder that a copy or a careless `chmod` has opened. Another's folder is an error.
#[cfg(unix)]
pub(crate) fn keep_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if folder.metadata()?.permissions().mode() & 0o077 != 0 {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// On Windows the user's data folder is private, and what is made in it inherits that.
#[cfg(not(unix))]
pub(crate) fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

fn discard(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

impl LockedFolder<'_> {
    pub(crate) fn write(&self, entry: &Entry) -> Result<()> {
        self.replace_file(entry).map_err(|error| self.folder.unusable(&error))
    }

    fn replace_file(&self, entry: &Entry) -> io::Result<()> {
        let path = self.folder.file(&entry.issuer);
        if path.is_dir() {
            discard(&path)?;
        }
        // A temporary file is made for its owner alone.
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder.path)?;
        draft.write_all(&serde_json::to_vec(entry)?)?;
        draft.as_file().sync_all()?;
        // Unlike `persist`, this works on Windows while another program reads the old file.
        fs::rename(&draft, &path)?;
        // Not every system can flush a folder.
        if let Ok(folder) = File::open(&self.folder.path) {
            let _ = folder.sync_all();
        }
        Ok(())
    }

    pub(crate) fn remove(&self, issuer: &str) -> Result<()> {
        discard(&self.folder.file(issuer)).map_err(|error| self.folder.unusable(&error))
    }

    /// Deletes everything, and gives what could be read.
    pub(crate) fn clear(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in self.folder.files() {
            entries.extend(self.folder.read_file(&path));
            discard(&path).map_err(|error| self.folder.unusable(&error))?;
        }
        Ok(entries)
    }
}
