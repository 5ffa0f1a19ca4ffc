//! Writing a file whole or not at all, however the program ends.
//!
//! A draft has no name while it is written, so the system removes it even after `SIGKILL`.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

/// How a draft's name starts, in the moment before it takes its target's.
const PREFIX: &str = ".dayshift-draft-";

/// A draft that has had a name for this long was left by a program that was killed.
const STALE_AFTER: Duration = Duration::from_secs(600);

/// Who may read a new file. One that replaces another has that one's permissions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Readers {
    Owner,
    /// Whoever the umask allows.
    Usual,
}

/// What will become a file. Dropping it leaves nothing.
pub(crate) struct Draft {
    file: File,
    target: PathBuf,
    readers: Readers,
}

impl Draft {
    pub(crate) fn new(target: &Path, readers: Readers) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        remove_stale(folder_of(&target));
        let file = tempfile::tempfile_in(folder_of(&target))?;
        Ok(Self { file, target, readers })
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Gives it the target's name, once it is on disk.
    pub(crate) fn commit(self) -> io::Result<()> {
        self.commit_if(|| Ok(()))
    }

    /// The same, unless `check`, which is made at the last moment, fails.
    pub(crate) fn commit_if(self, check: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let named = self.link().or_else(|_| self.copy())?;
        check()?;
        named.persist(&self.target)?;
        // Not every system can flush a folder.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<NamedTempFile<File>> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        self.finish(&self.file)?;
        let source = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        self.name(|path| {
            let file = self.file.try_clone()?;
            linkat(CWD, &source, CWD, path, AtFlags::SYMLINK_FOLLOW)?;
            Ok(file)
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<NamedTempFile<File>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// For a system that cannot give a name to an open file.
    fn copy(&self) -> io::Result<NamedTempFile<File>> {
        let mut named = match self.readers {
            Readers::Usual if !self.target.exists() => self.name(|path| File::create_new(path))?,
            _ => Builder::new().prefix(PREFIX).tempfile_in(folder_of(&self.target))?,
        };
        self.file().rewind()?;
        io::copy(&mut self.file(), named.as_file_mut())?;
        self.finish(named.as_file())?;
        Ok(named)
    }

    fn name(&self, make: impl FnMut(&Path) -> io::Result<File>) -> io::Result<NamedTempFile<File>> {
        Builder::new().prefix(PREFIX).make_in(folder_of(&self.target), make)
    }

    /// Gives `file` its owner and permissions, and puts it on disk.
    fn finish(&self, file: &File) -> io::Result<()> {
        match (fs::metadata(&self.target), self.readers) {
            (Ok(old), _) => {
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    // Only root may give a file away, and only root would lock its owner out.
                    let _ = fchown(file, Some(old.uid()), Some(old.gid()));
                }
                file.set_permissions(old.permissions())?;
            }
            #[cfg(unix)]
            (Err(_), Readers::Owner) => {
                // A file system that has no permissions may refuse.
                let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600));
            }
            (Err(_), _) => {}
        }
        file.sync_all()
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn remove_stale(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && age() > Some(STALE_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::io::Write;
    use std::os::unix::fs::PermissionsExt;
    use std::time::SystemTime;

    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
        folder.read_dir().unwrap().map(|entry| name(entry).unwrap()).collect()
    }

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_draft_has_no_name_until_it_is_whole_and_then_the_right_permissions() {
        let usual = tempfile::tempdir().unwrap();
        fs::write(usual.path().join("usual"), "").unwrap();
        let usual = mode(&usual.path().join("usual"));
        let by_link: fn(Draft) = |draft| draft.commit().unwrap();
        let by_copy: fn(Draft) =
            |draft| drop(draft.copy().unwrap().persist(&draft.target).unwrap());
        for commit in [by_link, by_copy] {
            for (readers, expected) in [(Readers::Owner, 0o600), (Readers::Usual, usual)] {
                let folder = tempfile::tempdir().unwrap();
                let target = folder.path().join("file");
                let write = |text: &str| {
                    let before = names(folder.path());
                    let draft = Draft::new(&target, readers).unwrap();
                    draft.file().write_all(text.as_bytes()).unwrap();
                    assert_eq!(names(folder.path()), before);
                    commit(draft);
                    assert_eq!(names(folder.path()), ["file"]);
                    assert_eq!(fs::read_to_string(&target).unwrap(), text);
                    mode(&target)
                };
                assert_eq!(write("first"), expected);
                fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
                assert_eq!(write("second"), 0o640);
            }
        }
    }

    #[test]
    fn only_an_old_draft_is_swept_away_and_a_refused_one_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let long_ago = SystemTime::now() - 2 * STALE_AFTER;
        for name in [".dayshift-draft-old", "old"] {
            File::create(folder.path().join(name)).unwrap().set_modified(long_ago).unwrap();
        }
        File::create(folder.path().join(".dayshift-draft-new")).unwrap();
        let draft = Draft::new(&folder.path().join("file"), Readers::Owner).unwrap();
        draft.commit_if(|| Err(io::Error::other("no"))).unwrap_err();
        let mut left = names(folder.path());
        left.sort();
        assert_eq!(left, [".dayshift-draft-new", "old"]);
    }
}
