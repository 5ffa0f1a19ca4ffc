//! Tokens on disk, at `SERVER/WORKSPACE/ISSUER.json`, with each name hashed.
//!
//! Readers take no lock, since a file is only ever replaced whole. Writers hold their shelf's.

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
pub(crate) struct Shelf {
    root: PathBuf,
    folder: PathBuf,
}

/// A shelf that no other program is changing.
pub(crate) struct Locked<'a> {
    shelf: &'a Shelf,
    _lock: File,
}

fn hashed(name: &str) -> String {
    let half = digest(&SHA256, name.as_bytes()).as_ref().first_chunk().copied();
    format!("{:032x}", u128::from_be_bytes(half.expect("a digest has 32 bytes")))
}

fn listed(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Shelf {
    /// Workspaces' names are compared without case, as the server compares them.
    pub(crate) fn new(root: &Path, server: &str, workspace: &str) -> Self {
        let folder = root.join(hashed(server)).join(hashed(&workspace.to_lowercase()));
        Self { root: root.to_owned(), folder }
    }

    /// Those of every workspace that has signed in to `server`.
    pub(crate) fn all(root: &Path, server: &ServerUrl) -> Vec<Self> {
        let folders = listed(&root.join(hashed(server.as_str()))).filter(|path| path.is_dir());
        folders.map(|folder| Self { root: root.to_owned(), folder }).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    /// A file that is missing, unreadable or damaged holds nothing.
    pub(crate) fn read(&self, issuer: &str) -> Option<Entry> {
        self.read_file(&self.file(issuer))
    }

    /// Makes the folders, for their owner alone, and waits to be their only writer.
    pub(crate) fn lock(&self, timeouts: Duration) -> Result<Locked<'_>> {
        let file = self.open_lock().map_err(|error| self.unusable(&error))?;
        let deadline = Instant::now() + timeouts;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Locked { shelf: self, _lock: file }),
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
        folders.recursive(true).create(&self.folder)?;
        keep_private(&self.root)?;
        // Some people keep their whole home folder in git.
        file.write(true).create(true).open(self.root.join(".gitignore"))?.write_all(b"*\n")?;
        file.open(self.folder.join(LOCK))
    }

    fn file(&self, issuer: &str) -> PathBuf {
        self.folder.join(hashed(issuer)).with_extension("json")
    }

    /// With any draft that a crash has left.
    fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        listed(&self.folder).filter(|path| !path.ends_with(LOCK))
    }

    fn read_file(&self, path: &Path) -> Option<Entry> {
        keep_private(&self.root).ok().filter(|()| path.is_file())?;
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        let entry: Entry = serde_json::from_slice(&bytes).ok()?;
        let place = Self::new(&self.root, &entry.server, &entry.workspace).file(&entry.issuer);
        let is_sound = entry.tokens.access.as_ref().is_none_or(|it| it.token.is_sendable());
        (place == path && is_sound).then_some(entry)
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
    match folder.metadata()?.permissions().mode() & 0o077 {
        0 => Ok(()),
        _ => fs::set_permissions(folder, fs::Permissions::from_mode(0o700)),
    }
}

/// On Windows the user's data folder is private, and what is made in it inherits that.
#[cfg(not(unix))]
pub(crate) fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

fn discard(path: &Path) -> io::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

impl Locked<'_> {
    pub(crate) fn write(&self, entry: &Entry) -> Result<()> {
        let path = self.shelf.file(&entry.issuer);
        let replace = || {
            if path.is_dir() {
                discard(&path)?;
            }
            // A temporary file is made for its owner alone.
            let mut draft = tempfile::NamedTempFile::new_in(&self.shelf.folder)?;
            draft.write_all(&serde_json::to_vec(entry)?)?;
            draft.as_file().sync_all()?;
            // Unlike `persist`, this works on Windows while another program reads the old file.
            fs::rename(&draft, &path)?;
            // Not every system can flush a folder.
            let _ = File::open(&self.shelf.folder).and_then(|folder| folder.sync_all());
            Ok(())
        };
        replace().map_err(|error| self.shelf.unusable(&error))
    }

    pub(crate) fn remove(&self, issuer: &str) -> Result<()> {
        discard(&self.shelf.file(issuer)).map_err(|error| self.shelf.unusable(&error))
    }

    /// Deletes everything, and gives what could be read.
    pub(crate) fn clear(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in self.shelf.files() {
            entries.extend(self.shelf.read_file(&path));
            discard(&path).map_err(|error| self.shelf.unusable(&error))?;
        }
        Ok(entries)
    }
}
