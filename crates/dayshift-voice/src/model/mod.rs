//! The installed Whisper model.

mod convert;
mod shape;
#[cfg(test)]
mod tests;

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use dayshift::model_download::{ModelKind, Source};
use dayshift_api::{Code, Error, Result};

use crate::report::failure;

const WHISPER: ModelKind = ModelKind {
    owner: "openai",
    example: "whisper-base",
    program: "dayshift-voice",
    largest_megabytes: 4000,
};

/// A folder that holds one model.
pub(crate) struct Store {
    folder: PathBuf,
    model: PathBuf,
}

impl Store {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), model: folder.join("whisper.bin") }
    }

    pub(crate) fn installed(&self) -> Result<PathBuf> {
        if !self.model.is_file() {
            return Err(Error::new(Code::NotFound, "No speech model is installed")
                .with_hint("Run `dayshift-voice model install`, which downloads about 290 MB"));
        }
        Ok(self.model.clone())
    }

    /// Gets a model by name or from a folder. The old one stays until the new one passes `check`.
    pub(crate) fn install(&self, given: &str, check: &dyn Fn(&Path) -> Result<()>) -> Result<()> {
        let source = Source::parse(given, &WHISPER)?;
        let shape = shape::Shape::read(&source.read("config.json")?)?;
        let vocabulary = convert::vocabulary(&source.read("tokenizer.json")?, &shape)?;

        let failed = |error| failure(format!("Cannot install a model in {:?}", self.folder), error);
        let _lock = self.lock().map_err(failed)?;
        // Under one name, what an interrupted install leaves is replaced by the next.
        let partial = self.model.with_extension("partial");
        let install = || {
            let file = File::create(&partial).map_err(failed)?;
            let mut weights = source.open("model.safetensors")?;
            let written = convert::write(&shape, &vocabulary, &mut weights, BufWriter::new(&file));
            written.map_err(|fault| match fault {
                convert::ConvertError::Read(error) => source.failure("model.safetensors", &error),
                convert::ConvertError::Write(error) => failed(error),
                convert::ConvertError::Invalid(error) => error,
            })?;
            check(&partial)?;
            file.sync_all().map_err(failed)?;
            fs::rename(&partial, &self.model).map_err(failed)
        };
        let outcome = install();
        if outcome.is_err() {
            let _ = fs::remove_file(&partial);
        }
        outcome
    }

    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::create(self.folder.join("install.lock"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another install is running")),
            _ => Ok(file),
        }
    }

    /// Tells whether there was a model.
    pub(crate) fn remove(&self) -> Result<bool> {
        match fs::remove_file(&self.model) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(failure(format!("Cannot remove {:?}", self.model), error)),
        }
    }
}

/// The error for files that are not a Whisper model's.
fn invalid_model(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::invalid("model", format!("{file} is not a Whisper model's: {cause}"))
        .with_hint("Try openai/whisper-base, or openai/whisper-small to be better understood")
}
