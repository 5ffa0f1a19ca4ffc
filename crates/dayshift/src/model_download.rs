//! Where a model's files come from: a folder, or Hugging Face.
//!
//! This is shared by Dayshift's own programs, and is no promise to others.

mod download;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use dayshift_api::{Code, Error, Result};

use crate::environment::variable;
use crate::progress::Bar;
use crate::terminal;

const HUB: &str = "https://huggingface.co";
const NEEDS: &str = "A model has config.json, tokenizer.json and model.safetensors";

/// A kind of model.
pub struct ModelKind {
    /// The owner of a name that has none.
    pub owner: &'static str,
    /// One of that owner's models.
    pub example: &'static str,
    /// The program whose `model install` gets it.
    pub program: &'static str,
    /// The limit on each file.
    pub largest_megabytes: u64,
}

/// One model's files.
pub struct Source {
    location: Location,
    kind: &'static ModelKind,
}

enum Location {
    Folder(PathBuf),
    Hub(String),
}

impl Source {
    /// Takes a name or a folder. A folder that exists wins.
    pub fn parse(given: &str, kind: &'static ModelKind) -> Result<Self> {
        if Path::new(given).is_dir() {
            let folder = std::path::absolute(given).unwrap_or(given.into());
            return Ok(Self { location: Location::Folder(folder), kind });
        }
        let (owner, name) = given.split_once('/').unwrap_or((kind.owner, given));
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if is_name(owner) && is_name(name) {
            return Ok(Self { location: Location::Hub(format!("{owner}/{name}")), kind });
        }
        Err(Error::invalid("model", format!("{given:?} is neither a folder nor a model's name"))
            .with_hint(format!("A name looks like {}/{}", kind.owner, kind.example)))
    }

    /// The whole name, or the folder's path.
    pub fn name(&self) -> String {
        match &self.location {
            Location::Folder(folder) => folder.display().to_string(),
            Location::Hub(name) => name.clone(),
        }
    }

    /// All of a file.
    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        self.open(file)?.read_to_end(&mut content).map_err(|error| self.failure(file, &error))?;
        Ok(content)
    }

    /// A file as it arrives, with a progress bar if a person is watching.
    pub fn open(&self, file: &str) -> Result<impl Read + use<>> {
        let (reader, total): (Box<dyn Read>, _) = match &self.location {
            Location::Folder(folder) => {
                let opened = File::open(folder.join(file));
                let opened = opened.map_err(|error| self.failure(file, &error))?;
                let size = opened.metadata().map_or(0, |metadata| metadata.len());
                (Box::new(opened), size)
            }
            Location::Hub(name) => {
                let body = self.download(name, file)?;
                let size = body.content_length().unwrap_or(0);
                (Box::new(body.into_reader()), size)
            }
        };
        let bar = Bar::on_terminal("Reading");
        Ok(ProgressReader {
            reader,
            bar,
            done: 0,
            total,
            largest_megabytes: self.kind.largest_megabytes,
        })
    }

    /// The error for a file that could not be read to its end.
    pub fn failure(&self, file: &str, cause: &io::Error) -> Error {
        match &self.location {
            Location::Folder(folder) => {
                terminal::failure(&format!("Cannot read {}", folder.join(file).display()), cause)
                    .with_hint(NEEDS)
            }
            Location::Hub(name) => {
                let install = format!("{} model install FOLDER", self.kind.program);
                terminal::failure(&format!("Cannot download {file} of {name}"), cause)
                    .with_hint(format!("Try again, or get the files elsewhere and run `{install}`"))
            }
        }
    }

    fn download(&self, name: &str, file: &str) -> Result<dayshift_remote::Body> {
        let offline = variable("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if ["1", "on", "true", "yes"].contains(&&*offline) {
            return Err(self.failure(file, &io::Error::other("HF_HUB_OFFLINE is set")));
        }
        let hub = variable("HF_ENDPOINT").unwrap_or(HUB.to_owned());
        let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        terminal::note(&format!("Downloading {file} of {name}"));
        let asked = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse().ok());
        let silence = Duration::from_secs(asked.unwrap_or(60).clamp(1, 86_400));
        let options = download::options(silence, self.kind.largest_megabytes);
        match download::get(&url, options, std::thread::sleep) {
            Ok(Some(body)) => Ok(body),
            Ok(None) => {
                let message = format!("Hugging Face has no public {file} for {name}");
                Err(Error::new(Code::NotFound, message)
                    .with_hint(format!("Check the name. {NEEDS}")))
            }
            Err(error) => Err(self.failure(file, &error)),
        }
    }
}

/// A reader that shows its progress, and fails past the limit.
struct ProgressReader {
    reader: Box<dyn Read>,
    bar: Bar,
    done: u64,
    total: u64,
    largest_megabytes: u64,
}

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.done += count as u64;
        if self.done.max(self.total) > self.largest_megabytes << 20 {
            return Err(io::Error::other(format!(
                "it is larger than {} MB",
                self.largest_megabytes
            )));
        }
        self.bar.show(self.done, self.total);
        Ok(count)
    }
}
