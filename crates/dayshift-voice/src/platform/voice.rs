//! Text to speech, by a program that the person has installed.
//!
//! Piper and eSpeak NG are under the GPL, so they are run and never linked or shipped.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use dayshift_api::{Error, Result};

use super::{POLL_INTERVAL, strip_controls, wav};
use crate::audio::Sound;
use crate::report::failure;
use crate::services::{Focus, TextToSpeech};

/// The programs that need no voice file, best first. The file to write follows their arguments.
const SYSTEM_VOICES: &[(&str, &[&str])] = &[
    #[cfg(target_os = "macos")]
    ("say", &["--file-format=WAVE", "--data-format=LEI16@22050", "-f", "-", "-o"]),
    ("espeak-ng", &["--stdin", "-b", "1", "-v", "en-us", "-w"]),
];

/// Where sound goes.
pub(crate) trait Sink {
    /// Returns when the sound is over, or `focus` is lost.
    fn play(&mut self, sound: &Sound, focus: &dyn Focus) -> Result<()>;
}

pub(crate) struct Voice {
    pub(crate) program: Program,
    pub(crate) sink: Box<dyn Sink>,
}

impl TextToSpeech for Voice {
    fn speak(&mut self, text: &str, focus: &dyn Focus) -> Result<()> {
        let sound = self.program.render(text, focus).map_err(|error| {
            failure(format!("{:?} cannot speak", self.program.path), error)
                .with_hint("To read replies and not hear them, give --mute")
        })?;
        let Some(sound) = sound else { return Ok(()) };
        self.sink.play(&sound, focus)
    }
}

/// A program that reads text on its standard input and writes a WAV file.
pub(crate) struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
}

impl Program {
    /// Piper if there is a voice for it, and otherwise what the system has.
    pub(crate) fn find(piper_voice: Option<&Path>) -> Result<Self> {
        let Some(voice) = piper_voice else {
            let found = SYSTEM_VOICES.iter().find_map(|(name, flags)| Self::on_path(name, flags));
            return found.ok_or_else(|| {
                failure("Cannot speak", "espeak-ng is not installed")
                    .with_hint("Install it, or give --voice for Piper, or --mute")
            });
        };
        // A whole path cannot be taken for an option.
        let voice =
            std::path::absolute(voice).ok().filter(|path| path.is_file()).ok_or_else(|| {
                Error::invalid("voice", format!("There is no file {voice:?}"))
                    .with_hint("A Piper voice is a .onnx file, with its .onnx.json beside it")
            })?;
        let mut piper = Self::on_path("piper", &["-m"]).ok_or_else(|| {
            failure("Cannot speak", "piper is not installed")
                .with_hint("Run `pipx install piper-tts`, or leave out --voice")
        })?;
        piper.arguments.extend([voice.into(), "-f".into()]);
        Ok(piper)
    }

    fn on_path(name: &str, arguments: &[&str]) -> Option<Self> {
        let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let mut paths = std::env::split_paths(&folders).map(|folder| folder.join(&name));
        let path = paths.find(|path| path.is_file())?;
        Some(Self { path, arguments: arguments.iter().map(OsString::from).collect() })
    }

    /// The sound of `text`, unless `focus` is lost first.
    fn render(&self, text: &str, focus: &dyn Focus) -> io::Result<Option<Sound>> {
        let folder = tempfile::tempdir()?;
        let words = folder.path().join("words");
        let log = folder.path().join("log");
        let sound = folder.path().join("sound.wav");
        // Each of the programs takes what is in brackets as phonemes or commands.
        fs::write(&words, strip_controls(text).replace(['[', ']', '<', '>'], " ") + "\n")?;
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).arg(&sound).stdout(Stdio::null());
        let mut child = command.stdin(File::open(words)?).stderr(File::create(&log)?).spawn()?;
        let status = loop {
            if focus.is_lost() {
                child.kill()?;
                child.wait()?;
                return Ok(None);
            }
            match child.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(POLL_INTERVAL),
            }
        };
        if !status.success() {
            let log = fs::read_to_string(log).unwrap_or_default();
            return Err(io::Error::other(
                log.lines().last().map_or(status.to_string(), Into::into),
            ));
        }
        match wav::read(&fs::read(sound)?) {
            Ok(sound) => Ok(Some(sound)),
            Err(cause) => Err(io::Error::other(format!("what it wrote {cause}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_never_an_option_or_markup() {
        let program = Program::find(None).unwrap();
        let sound = |text| program.render(text, &false).unwrap().unwrap();
        assert!(sound("--version").samples.len() > 5000);
        assert_eq!(sound("a [[h@loU]] <break/> \u{1}9S b"), sound("a   h@loU    break/   9S b"));
    }

    #[test]
    fn a_program_that_fails_or_is_interrupted_makes_no_sound() {
        let render = |script: &str, lost: bool| {
            let program =
                Program { path: "sh".into(), arguments: vec!["-c".into(), script.into()] };
            program.render("hello", &lost).map_err(|error| error.to_string())
        };
        assert_eq!(render("exec sleep 600", true), Ok(None));
        assert_eq!(render("echo a >&2; echo no voice >&2; exit 1", false), Err("no voice".into()));
        assert_eq!(render("exit 3", false), Err("exit status: 3".into()));
        assert_eq!(render("cat >$0", false), Err("what it wrote is not a WAV file".into()));
    }
}
