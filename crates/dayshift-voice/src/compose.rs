//! The composition root: the one place that chooses and constructs the platform's services.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use dayshift::connect::{self, Connection};
use dayshift_api::time::GetCurrentTime;
use dayshift_api::voice::VoiceTurn;
use dayshift_api::{Cancellation, Error, Result, Timezone};

use crate::controller::Controller;
use crate::model::Store;
use crate::platform::focus::LockFile;
use crate::platform::keyboard::LineReader;
use crate::platform::microphone::Microphone;
use crate::platform::recognizer::{Recognizer, Source};
use crate::platform::recordings::{Recorder, Recordings};
use crate::platform::speaker::Speaker;
use crate::platform::view::Printer;
use crate::platform::voice::{Program, Sink, Voice};
use crate::platform::wake::Phrase;
use crate::platform::whisper::Whisper;
use crate::report::{failure, note, print};
use crate::services::{TextToSpeech, WakeWord};

pub(crate) fn run(flags: &ArgMatches) -> Result<()> {
    let folder = connect::data_folder()
        .ok_or_else(|| failure("Cannot find a data folder", "set DAYSHIFT_HOME"))?
        .join("voice");
    match flags.subcommand() {
        Some((_, flags)) => manage_model(&Store::new(&folder), flags),
        None => converse(&folder, flags),
    }
}

fn manage_model(store: &Store, flags: &ArgMatches) -> Result<()> {
    let check = |path: &Path| {
        Whisper::load(path, None)?;
        Ok(())
    };
    match flags.subcommand() {
        Some(("remove", _)) => {
            print(if store.remove()? { "Removed the model." } else { "No model is installed." });
            return Ok(());
        }
        Some(("install", flags)) => {
            store.install(flags.get_one::<String>("model").map_or("", |name| name), &check)?;
        }
        _ => check(&store.installed()?)?,
    }
    print(&format!("Whisper is installed as {}.", store.installed()?.display()));
    Ok(())
}

fn converse(folder: &Path, flags: &ArgMatches) -> Result<()> {
    let inputs: Vec<PathBuf> = flags.get_many("input").into_iter().flatten().cloned().collect();
    let phrase = flags.get_one::<String>("wake").map(String::as_str);
    let live = inputs.is_empty();
    let hands_free = phrase.is_some() || !inputs.is_empty();
    let attended = live && io::stdin().is_terminal();

    let connection = Connection::open(Some(flags))?;
    let wake = phrase.map(Phrase::new).transpose()?;
    let source: Box<dyn Source> =
        if live { Box::new(Microphone::default()) } else { Box::new(Recordings::open(&inputs)?) };
    // Typing needs no model, so its lack matters only once there is something to hear.
    let whisper = Store::new(folder).installed().and_then(|path| Whisper::load(&path, phrase));
    let whisper = if hands_free { Ok(whisper?) } else { whisper };
    let speech = speech(flags, &inputs)?;
    connection.sign_in(|code| note(&code.to_string()), &Cancellation::default())?;

    // The time is told on this computer, so this is the speaker's zone even with a server.
    let client = connection.client();
    let timezone = Some(Timezone(client.run(&GetCurrentTime::default())?.timezone));
    let workspace = Some(connection.workspace().into());
    let keys = if live { LineReader::read(io::stdin(), attended) } else { LineReader::default() };
    let uses_devices = live || (speech.is_some() && !flags.contains_id("output"));
    if attended {
        let start = phrase.map_or("Press Enter to talk".into(), |words| format!("Say {words:?}"));
        note(&format!("{start}, or type. Enter interrupts a reply, and Ctrl+C quits."));
    }
    Controller {
        recognition: Box::new(Recognizer::new(source, whisper.map(|model| Box::new(model) as _))),
        speech,
        focus: Box::new(LockFile::new(uses_devices.then(|| folder.join("focus.lock")), &keys)),
        wake: wake.map(|phrase| Box::new(phrase) as Box<dyn WakeWord>),
        keyboard: Box::new(keys),
        view: Box::new(Printer { json: flags.get_flag("json"), live }),
        client,
        turn: VoiceTurn { workspace, timezone, ..VoiceTurn::default() },
        hands_free,
        attended,
        is_in_doubt: false,
    }
    .run()
}

fn speech(flags: &ArgMatches, inputs: &[PathBuf]) -> Result<Option<Box<dyn TextToSpeech>>> {
    if flags.get_flag("mute") {
        return Ok(None);
    }
    let program = Program::find(flags.get_one::<PathBuf>("voice").map(PathBuf::as_path))?;
    let sink: Box<dyn Sink> = match flags.get_one::<PathBuf>("output") {
        Some(output) if inputs.iter().any(|input| is_same_file(input, output)) => {
            return Err(Error::invalid("output", "It would overwrite a recording in --input"));
        }
        Some(output) => Box::new(Recorder::create(output)?),
        None => Box::new(Speaker),
    };
    Ok(Some(Box::new(Voice { program, sink })))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
