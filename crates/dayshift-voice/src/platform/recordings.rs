//! WAV files in place of the microphone and the speaker.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::{Path, PathBuf};

use dayshift_api::{Error, Result};
use waveadapter::{SampleFormat, WavSpec, WavWriter};

use super::recognizer::{Chunk, Source};
use super::voice::Sink;
use super::wav;
use crate::audio::{RATE, Sound, resample};
use crate::report::failure;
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
    fn read(&mut self) -> Result<Chunk> {
        if std::mem::take(&mut self.is_within_one) {
            return Ok(Chunk::Break);
        }
        let Some(path) = self.paths.pop_front() else { return Ok(Chunk::End) };
        self.is_within_one = true;
        Ok(Chunk::Sound(load(&path)?.at_rate(RATE)))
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
    writer: WavWriter<BufWriter<File>>,
}

impl Recorder {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(|error| unwritable(path, error))?;
        let spec = WavSpec::new(1, OUTPUT_RATE as usize, SampleFormat::I16);
        let writer = WavWriter::new(BufWriter::new(file), spec);
        let writer = writer.map_err(|error| unwritable(path, error))?;
        let mut recorder = Self { path: path.into(), writer };
        recorder.append(&[])?;
        Ok(recorder)
    }

    fn append(&mut self, samples: &[f32]) -> Result<()> {
        let failed = |error| unwritable(&self.path, error);
        self.writer.write_float_buffer(&resample::mono(samples)).map_err(failed)?;
        self.writer.update_header().map_err(failed)
    }
}

impl Sink for Recorder {
    fn play(&mut self, sound: &Sound, _: &dyn Focus) -> Result<()> {
        let mut samples = sound.at_rate(OUTPUT_RATE);
        // Half a second of silence parts one reply from the next.
        samples.resize(samples.len() + OUTPUT_RATE as usize / 2, 0.0);
        self.append(&samples)
    }
}

fn unwritable(path: &Path, error: impl Display) -> Error {
    failure(format!("Cannot write {path:?}"), error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_is_a_whole_file_after_each_reply() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut recorder = Recorder::create(file.path()).unwrap();
        let mut expected = Sound { rate: OUTPUT_RATE, samples: Vec::new() };
        assert_eq!(load(file.path()).unwrap(), expected);
        for _ in 0..2 {
            recorder.play(&Sound { rate: OUTPUT_RATE, samples: vec![0.5, -0.5] }, &false).unwrap();
            expected.samples.extend([0.5, -0.5]);
            expected.samples.extend([0.0; OUTPUT_RATE as usize / 2]);
            assert_eq!(load(file.path()).unwrap(), expected);
            let header = waveadapter::WavReader::new(file.reopen().unwrap()).unwrap();
            assert_eq!(header.frames(), expected.samples.len());
        }
    }
}
