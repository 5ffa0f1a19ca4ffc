//! The embedding model's files: installing, checking and loading them.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use dayshift_api::{Code, Error, Result};
use dayshift_match::Model;
use serde::{Deserialize, Serialize};

const MANIFEST: &str = "installed.json";
const REPAIR: &str = "Run `dayshift model install` again, or `dayshift model remove`";

#[derive(Debug, Deserialize, Serialize)]
struct Manifest {
    name: String,
    digest: String,
}

/// A model that is ready to use.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) name: String,
    /// Stored with each vector, since two models' vectors cannot be compared.
    pub(crate) digest: String,
    pub(super) model: Model,
}

/// Where the model is kept, and the model that this process last loaded from there.
#[derive(Debug)]
pub(crate) struct ModelFolder {
    path: Option<PathBuf>,
    cached: Mutex<Option<Arc<Loaded>>>,
}

impl ModelFolder {
    pub(crate) fn new(path: Option<PathBuf>) -> Self {
        Self { path, cached: Mutex::default() }
    }

    /// Installs the model whose files `read` gives, in place of any other, and gives its digest.
    /// Nothing changes unless it works.
    pub(crate) fn install(
        &self,
        name: &str,
        mut read: impl FnMut(&str) -> Result<Vec<u8>>,
    ) -> Result<String> {
        let folder = self.path()?;
        let [config, tokenizer, weights] = Model::FILES;
        let files = [read(config)?, read(tokenizer)?, read(weights)?];
        Model::load(&files).and_then(|model| model.embed("A trial", "")).map_err(|error| {
            Error::invalid("model", format!("{name} cannot be used: {}", first_line(&error)))
                .with_hint("Choose a BERT sentence-embedding model, such as the default")
        })?;
        let manifest = Manifest { name: name.to_owned(), digest: digest(&files) };
        // Under one name, what an interrupted install leaves is replaced by the next.
        let staging = folder.with_extension("partial");
        let write = || {
            fs::create_dir_all(&staging)?;
            for (name, content) in Model::FILES.iter().zip(&files) {
                fs::write(staging.join(name), content)?;
            }
            fs::write(staging.join(MANIFEST), serde_json::to_vec(&manifest)?)?;
            remove_files(folder)?;
            fs::rename(&staging, folder)
        };
        write().map_err(|error| {
            let _ = remove_files(&staging);
            unwritable(folder, &error)
        })?;
        Ok(manifest.digest)
    }

    /// Removes the model, and says whether there was one.
    pub(crate) fn remove(&self) -> Result<bool> {
        let folder = self.path()?;
        remove_files(folder).map_err(|error| unwritable(folder, &error))
    }

    /// Reads the manifest each time, so that a running server notices an installation.
    pub(crate) fn load(&self) -> Result<Option<Arc<Loaded>>> {
        let mut cached = self.cached.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = cached.take();
        let Some(folder) = self.path.as_ref() else { return Ok(None) };
        let manifest = match fs::read(folder.join(MANIFEST)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.and_then(|json| Ok(serde_json::from_slice::<Manifest>(&json)?)),
        };
        let Manifest { name, digest: expected } =
            manifest.map_err(|error| damaged(&format!("{MANIFEST}: {error}")))?;
        *cached = earlier.filter(|loaded| loaded.digest == expected);
        if cached.is_none() {
            let read = |file| {
                fs::read(folder.join(file)).map_err(|error| damaged(&format!("{file}: {error}")))
            };
            let [config, tokenizer, weights] = Model::FILES.map(read);
            let files = [config?, tokenizer?, weights?];
            if digest(&files) != expected {
                return Err(damaged(&"its files have changed"));
            }
            let model = Model::load(&files).map_err(|error| damaged(&error))?;
            *cached = Some(Arc::new(Loaded { name, digest: expected, model }));
        }
        Ok(cached.clone())
    }

    pub(crate) fn path(&self) -> Result<&PathBuf> {
        self.path.as_ref().ok_or_else(|| {
            Error::new(Code::Unavailable, "There is no folder to keep a model in")
                .with_hint("Set DAYSHIFT_HOME to a folder")
        })
    }
}

/// Removes only what an installation wrote, and says whether any of it was there.
fn remove_files(folder: &Path) -> io::Result<bool> {
    let mut removed = false;
    for name in [MANIFEST].iter().chain(&Model::FILES) {
        match fs::remove_file(folder.join(name)) {
            Ok(()) => removed = true,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    let _ = fs::remove_dir(folder);
    Ok(removed)
}

/// A checksum against accidents, quick enough to take at every load.
fn digest(files: &[Vec<u8>]) -> String {
    let mut sum = 0_u64;
    let mut mix =
        |word: u64| sum = (sum.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    for file in files {
        let (words, rest) = file.as_chunks();
        for word in words {
            mix(u64::from_le_bytes(*word));
        }
        for byte in rest {
            mix(u64::from(*byte));
        }
        mix(file.len() as u64);
    }
    format!("{sum:016x}")
}

/// The libraries' messages may end in a backtrace.
fn first_line(error: &dyn std::fmt::Display) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

pub(super) fn damaged(why: &dyn std::fmt::Display) -> Error {
    Error::new(Code::Unavailable, format!("The embedding model is damaged: {}", first_line(why)))
        .with_hint(REPAIR)
}

fn unwritable(folder: &Path, error: &io::Error) -> Error {
    Error::new(Code::Unavailable, format!("Cannot change {}: {error}", folder.display()))
        .with_hint("Check the folder's permissions and the free space")
}
