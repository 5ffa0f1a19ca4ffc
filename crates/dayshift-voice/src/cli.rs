//! The command line.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};

pub(crate) fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let switch = |name, help| flag(name, help).action(ArgAction::SetTrue);
    let file = |name, kind: &'static str, help| {
        flag(name, help).value_name(kind).value_parser(value_parser!(PathBuf))
    };
    Command::new("dayshift-voice")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Talk to Dayshift. No audio leaves this computer")
        .after_help("First run `dayshift-voice model install`. Then press Enter to talk, or type.")
        .args([
            file("input", "FILE.wav", "Hear these recordings, in order, and not the microphone")
                .num_args(1..)
                .action(ArgAction::Append),
            file("output", "FILE.wav", "Speak into this file, and not through the speaker"),
            file("voice", "FILE.onnx", "Speak in this Piper voice. It needs the piper program"),
            switch("mute", "Print replies without speaking")
                .conflicts_with_all(["output", "voice"]),
            flag("wake", "Keep listening, and answer what starts with \"hey Dayshift\" or PHRASE")
                .value_name("PHRASE")
                .num_args(0..=1)
                .default_missing_value("Hey Dayshift"),
            switch("json", "Print a line of JSON for each thing heard, for programs"),
        ])
        .args(dayshift::connect::flags())
        .subcommand(model())
}

fn model() -> Command {
    let source =
        Arg::new("model").value_name("NAME|FOLDER").default_value("openai/whisper-base").help(
            "Its name on Hugging Face, or a folder with its files [env for a mirror: HF_ENDPOINT]",
        );
    Command::new("model").about("Manage the Whisper model that recognises speech").subcommands([
        Command::new("install").about("Get a model, in place of any other").arg(source),
        Command::new("status").about("Check the model"),
        Command::new("remove").about("Remove the model"),
    ])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_released_command_lines_are_still_taken() {
        for line in [
            "--input a.wav b.wav --output c.wav --voice d.onnx --json --wake",
            "--mute --wake Computer --local-timezone UTC --workspace shop --server off",
            "model install",
            "model install openai/whisper-tiny",
            "model status",
            "model remove",
        ] {
            let words = ["dayshift-voice"].into_iter().chain(line.split(' '));
            assert!(super::command().try_get_matches_from(words).is_ok(), "{line}");
        }
    }
}
