//! The controller, with services that write down what they are asked.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use dayshift_api::{Answer, Cancellation, Code, Error, Invocation, Output};
use serde_json::json;

use super::*;
use crate::services::Focus;

#[derive(Clone, Default)]
struct Host(Arc<Mutex<Script>>);

#[derive(Default)]
struct Script {
    sounds: VecDeque<&'static str>,
    /// A line that starts with `!` is typed while the controller listens.
    lines: VecDeque<&'static str>,
    has_listened: bool,
    is_microphone_open: bool,
    turns_held: usize,
    log: Vec<String>,
}

impl Host {
    fn script(&self) -> std::sync::MutexGuard<'_, Script> {
        self.0.lock().unwrap()
    }

    fn log(&self, entry: impl Into<String>) {
        self.script().log.push(entry.into());
    }
}

fn fault() -> Error {
    Error::new(Code::Unavailable, "fault")
}

impl SpeechRecognition for Host {
    fn listen(&mut self, attention: Attention, _: &dyn Focus) -> Result<Heard> {
        self.log(if attention == Attention::Full { "listen" } else { "overhear" });
        let mut script = self.script();
        assert_eq!(script.turns_held, 1);
        script.has_listened = true;
        script.is_microphone_open = true;
        Ok(match script.sounds.pop_front() {
            None => Heard::End,
            Some("") => Heard::Nothing,
            Some("...") => Heard::TooLong,
            Some("unplugged") => return Err(fault()),
            Some(text) => {
                let ended = Instant::now();
                Heard::Words(Utterance { text: text.into(), length: Duration::ZERO, ended })
            }
        })
    }

    fn stop(&mut self) {
        self.script().is_microphone_open = false;
    }
}

impl TextToSpeech for Host {
    fn speak(&mut self, text: &str, _: &dyn Focus) -> Result<()> {
        assert!(!self.script().is_microphone_open, "it would hear itself");
        assert_eq!(self.script().turns_held, 1);
        self.log(format!("say {text}"));
        if text.contains("hoarse") { Err(fault()) } else { Ok(()) }
    }
}

struct Turn(Host);

impl Focus for Turn {
    fn is_lost(&self) -> bool {
        false
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.script().turns_held -= 1;
    }
}

impl AudioFocus for Host {
    fn request(&self, _: Attention) -> Result<Box<dyn Focus>> {
        self.script().turns_held += 1;
        Ok(Box::new(Turn(self.clone())))
    }
}

impl WakeWord for Host {
    fn command<'a>(&self, heard: &'a str) -> Option<&'a str> {
        heard.strip_prefix("hey").map(str::trim)
    }
}

impl Keyboard for Host {
    fn wait(&self) -> Option<String> {
        assert!(!self.script().is_microphone_open, "it would listen unasked");
        self.script().lines.pop_front().map(|line| line.replace('!', ""))
    }

    fn take(&self) -> Option<String> {
        let line = self.has_typed().then(|| self.script().lines.pop_front())?;
        line.map(|line| line.replace('!', ""))
    }

    fn has_typed(&self) -> bool {
        let script = self.script();
        script.has_listened && script.lines.front().is_some_and(|line| line.starts_with('!'))
    }
}

impl View for Host {
    fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Nothing => self.log("nothing"),
            Event::TooLong => self.log("too long"),
            Event::Ignored(_) => self.log("ignored"),
            Event::Woken(_) => self.log("woken"),
            Event::Failed(_) => self.log("failed"),
            Event::Listening | Event::Replied(..) => {}
        }
    }
}

/// Replies with every text so far, and asks back after "add".
impl Client for Host {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let turn = invocation.into_json()?;
        assert_eq!((name, &turn["workspace"]), ("voice_turn", &json!("shop")));
        let text = turn["text"].as_str().unwrap();
        let all = turn["state"].as_str().map_or(text.into(), |state| format!("{state}+{text}"));
        let reply = json!({
            "reply": all, "state": all, "expects_answer": text == "add", "intent": "unknown",
            "workspace": "shop",
        });
        if text == "away" {
            Err(fault())
        } else {
            Ok(Answer { json: reply.to_string(), text: None }.into())
        }
    }
}

fn talk(mode: &str, lines: &[&'static str], sounds: &[&'static str]) -> String {
    let host = Host::default();
    host.script().lines.extend(lines);
    host.script().sounds.extend(sounds);
    let service = || Box::new(host.clone());
    let controller = Controller {
        recognition: service(),
        speech: (mode != "mute").then(|| service() as _),
        focus: service(),
        wake: (mode == "wake").then(|| service() as _),
        keyboard: service(),
        view: service(),
        client: Arc::new(host.clone()),
        turn: VoiceTurn { workspace: Some("shop".into()), ..VoiceTurn::default() },
        hands_free: matches!(mode, "wake" | "files"),
        attended: mode != "files",
        is_in_doubt: false,
    };
    if controller.run().is_err() {
        host.log("exit");
    }
    host.script().log.join(", ")
}

#[test]
fn it_listens_only_after_a_key_or_its_own_question() {
    assert_eq!(talk("keys", &[], &["due"]), "");
    assert_eq!(talk("keys", &[""], &["due", "more"]), "listen, say due");
    assert_eq!(talk("keys", &[""], &["add", "yes", "x"]), "listen, say add, listen, say add+yes");
    assert_eq!(talk("keys", &[""], &["add", "", "yes"]), "listen, say add, listen, nothing");
    assert_eq!(talk("keys", &[""], &["..."]), "listen, too long");
    assert_eq!(talk("mute", &[""], &["due"]), "listen");
}

#[test]
fn typing_opens_no_microphone_and_wins_over_speech() {
    assert_eq!(talk("keys", &["add", "yes"], &["no"]), "say add, say add+yes");
    assert_eq!(talk("keys", &["", "!no"], &["yes"]), "listen, say no");
    assert_eq!(talk("wake", &["!no"], &["hey yes"]), "overhear, say no, overhear");
}

#[test]
fn the_wake_phrase_opens_one_exchange() {
    for (sounds, log) in [
        (&["due", "", "..."][..], "overhear, ignored, overhear, overhear, overhear"),
        (&["hey due", "more"], "overhear, say due, overhear, ignored, overhear"),
        (&["hey", "due"], "overhear, woken, listen, say due, overhear"),
        (&["hey add", "hey yes"], "overhear, say add, listen, say add+yes, overhear"),
        (
            &["hey add", "", "yes"],
            "overhear, say add, listen, nothing, overhear, ignored, overhear",
        ),
        (&["unplugged"], "overhear, exit"),
    ] {
        assert_eq!(talk("wake", &[], sounds), log);
    }
}

#[test]
fn a_failure_cancels_what_was_waiting_for_a_person_and_stops_a_script() {
    assert_eq!(talk("keys", &["add", "away", "yes"], &[]), "say add, failed, say add+cancel+yes");
    assert_eq!(talk("keys", &["", "hoarse"], &["unplugged"]), "listen, failed, say hoarse, failed");
    assert_eq!(talk("files", &[], &["add", "away", "yes"]), "listen, say add, listen, exit");
    assert_eq!(talk("files", &[], &["hoarse", "yes"]), "listen, say hoarse, exit");
}
