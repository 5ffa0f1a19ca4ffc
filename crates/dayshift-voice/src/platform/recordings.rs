//! WAV files in place of the microphone and the speaker.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};

use super::recognizer::{Piece, Source};
use super::voice::Sink;
use crate::audio::{Encoding, RATE, Sound, wav};
use crate::failure;
use crate::services::Focus;

const LARGEST_MEGABYTES: u64 = 128;
/// The rate of `--output`, at which the voices speak.
const OUTPUT_RATE: u32 = 22_050;

/// The files of `--input`, in order.
pub(crate) struct Recordings {
    paths: VecDeque<PathBuf>,
    is_within_one: bool,
}

impl Recordings {
    /// Checks the files first, so that a conversation is not left half done. A pipe can be read
    /// only once, and waits for its turn.
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let is_pipe = |path: &Path| path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        for path in paths.iter().filter(|path| !is_pipe(path)) {
            load(path)?;
        }
        Ok(Self { paths: paths.iter().cloned().collect(), is_within_one: false })
    }
}

impl Source for Recordings {
    fn read(&mut self) -> Result<Piece> {
        if std::mem::take(&mut self.is_within_one) {
            return Ok(Piece::Break);
        }
        let Some(path) = self.paths.pop_front() else { return Ok(Piece::End) };
        self.is_within_one = true;
        Ok(Piece::Sound(load(&path)?.at_rate(RATE)))
    }

    fn close(&mut self) -> bool {
        false
    }
}

fn load(path: &Path) -> Result<Sound> {
    let mut bytes = Vec::new();
    let limit = LARGEST_MEGABYTES << 20;
    let size = File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::invalid("input", format!("Cannot read {path:?}: {error}")))?;
    let too_large = || Err(format!("is larger than {LARGEST_MEGABYTES} MB"));
    let sound = if size as u64 > limit { too_large() } else { wav::read(&bytes) };
    sound.map_err(|cause| {
        Error::invalid("input", format!("{path:?} {cause}")).with_hint(format!(
            "Give a WAV of up to {} minutes. To convert a recording: ffmpeg -i FILE speech.wav",
            wav::LONGEST_MINUTES
        ))
    })
}

/// The file of `--output`. It is a whole WAV after each reply.
pub(crate) struct Recorder {
    path: PathBuf,
    file: File,
    bytes: u32,
}

impl Recorder {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|error| unwritable(path, error))?;
        let mut recorder = Self { path: path.into(), file, bytes: 0 };
        recorder.append(&[]).map_err(|error| unwritable(path, error))?;
        Ok(recorder)
    }

    fn append(&mut self, data: &[u8]) -> io::Result<()> {
        let bytes = u32::try_from(data.len() as u64 + u64::from(self.bytes));
        self.bytes = bytes.or(Err(io::ErrorKind::FileTooLarge))?;
        self.file.rewind()?;
        self.file.write_all(&wav::header(OUTPUT_RATE, self.bytes))?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(data)
    }
}

impl Sink for Recorder {
    fn play(&mut self, sound: &Sound, _: &dyn Focus) -> Result<()> {
        let samples = sound.at_rate(OUTPUT_RATE);
        // Half a second of silence parts one reply from the next.
        let mut data = vec![0; (samples.len() + OUTPUT_RATE as usize / 2) * 2];
        for (value, sample) in samples.iter().zip(data.chunks_exact_mut(2)) {
            Encoding::I16.encode(*value, sample);
        }
        self.append(&data).map_err(|error| unwritable(&self.path, error))
    }
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    failure(format!("Cannot write {path:?}"), error)
}
