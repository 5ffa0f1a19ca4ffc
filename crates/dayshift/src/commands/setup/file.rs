//! Reading and replacing another program's settings file, without harm to it.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::draft::{Draft, Readers};

const MAX_MIB: u64 = 64;
/// As on Linux. A longer chain is a loop.
const MAX_LINKS: usize = 40;

/// A text's byte order mark, if it has one, and the rest.
pub(super) fn split_mark(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches('\u{feff}').len())
}

/// The file's text, which is empty if there is no file.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(String::new()),
        other => other?,
    };
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > MAX_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than {MAX_MIB} MiB")));
    }
    let text = String::from_utf8(fs::read(path)?).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| io::Error::other("it is not saved as UTF-8, which is what clients read"))
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// Replaces `old` with `new` in one step. A new file that is `private` is for its owner alone.
pub(super) fn replace(path: &Path, old: &str, new: &str, private: bool) -> io::Result<()> {
    let path = follow_links(path);
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }

    let draft = Draft::new(&path, if private { Readers::Owner } else { Readers::Usual })?;
    draft.file().write_all(new.as_bytes())?;
    // A file that cannot stay its owner's is left alone.
    #[cfg(unix)]
    if let Some(metadata) = existing {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(draft.file(), Some(metadata.uid()), Some(metadata.gid()))?;
    }
    // A running client may write its own file at any time.
    draft.commit_if(|| {
        if read(&path)? != old {
            return Err(io::Error::other("another program has just changed it"));
        }
        Ok(())
    })
}
