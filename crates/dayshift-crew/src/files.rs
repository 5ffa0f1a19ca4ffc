//! The run's own files.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::Path;

use dayshift_api::{Code, Error, Result};
use ring::digest::{SHA256, digest};

/// Says which file an error is about.
pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(Code::Unavailable, format!("{}: {error}", path.display()))
}

/// Makes a folder, and those above it, that only this user can read.
pub(crate) fn private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(at(path))
}

/// Replaces a file whole, whenever this process is killed.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension(format!("{}.new", random_text(4)));
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.map_err(at(path))
}

/// Opens a file that serves only to be locked.
pub(crate) fn lock_file(path: &Path) -> Result<File> {
    File::options().read(true).append(true).create(true).open(path).map_err(at(path))
}

/// A lock that holds against other threads and other runs, until it is dropped.
pub(crate) struct Lock(File);

impl Lock {
    pub(crate) fn exclusive(path: &Path) -> Result<Self> {
        let file = lock_file(path)?;
        file.lock().map_err(at(path))?;
        Ok(Self(file))
    }

    pub(crate) fn shared(path: &Path) -> Result<Self> {
        let file = lock_file(path)?;
        file.lock_shared().map_err(at(path))?;
        Ok(Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while another thread is starting a process, which has a copy.
        let _ = self.0.unlock();
    }
}

pub(crate) fn digest_of(text: &str) -> String {
    hex::encode(digest(&SHA256, text.as_bytes()))
}

/// A name for a file, which stands for `parts`.
pub(crate) fn name_for(parts: &[&str]) -> String {
    digest_of(&parts.join("\0"))[..12].to_owned()
}

/// So many random bytes, up to 16, in hexadecimal.
pub(crate) fn random_text(bytes: usize) -> String {
    hex::encode(&dayshift_api::random::bytes::<16>()[..bytes])
}
