//! What a host gives the controller: four voice services, a keyboard and a view.

use std::time::{Duration, Instant};

use dayshift_api::voice::VoiceReply;
use dayshift_api::{Error, Result};

/// The longest that one command may take to say. Whisper hears 30 seconds at a time.
pub(crate) const LONGEST_COMMAND_SECONDS: usize = 25;

/// Turns speech into words.
pub(crate) trait SpeechRecognition {
    /// Waits a few seconds for someone to speak, and then until they pause or `focus` is lost.
    fn listen(&mut self, attention: Attention, focus: &dyn Focus) -> Result<Heard>;

    /// Closes the microphone, and forgets any sound that has not been listened to.
    fn stop(&mut self);
}

/// Turns words into speech.
pub(crate) trait TextToSpeech {
    /// Returns when `text` has been said, or `focus` is lost.
    fn speak(&mut self, text: &str, focus: &dyn Focus) -> Result<()>;
}

/// Decides whose turn it is to use the microphone and the speaker.
pub(crate) trait AudioFocus {
    /// Waits for the turn, which lasts until it is dropped. If the person interrupts the wait,
    /// the turn is lost from the start.
    fn request(&self, attention: Attention) -> Result<Box<dyn Focus>>;
}

/// Tells what is addressed to Dayshift from other talk.
pub(crate) trait WakeWord {
    /// What follows the wake phrase, if `heard` starts with it. It may be empty.
    fn command<'a>(&self, heard: &'a str) -> Option<&'a str>;
}

/// One turn at the microphone or the speaker.
pub(crate) trait Focus {
    /// Whether to stop now.
    fn is_lost(&self) -> bool;
}

/// Why sound is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attention {
    /// For an exchange with the person. Others wait, and speech that is cut short still counts.
    Full,
    /// To wait for the wake phrase. It gives way to others, and drops speech that is cut short.
    Background,
}

/// What came of listening.
#[derive(Debug)]
pub(crate) enum Heard {
    Words(Utterance),
    /// Silence or noise.
    Nothing,
    /// Speech that went on past [`LONGEST_COMMAND_SECONDS`].
    TooLong,
    /// The recordings are over.
    End,
}

/// What was said between two pauses.
#[derive(Debug)]
pub(crate) struct Utterance {
    pub(crate) text: String,
    pub(crate) length: Duration,
    /// When it was known to be over.
    pub(crate) ended: Instant,
}

/// What the person does with keys.
pub(crate) trait Keyboard {
    /// The next line, or `None` at the end of input. An empty line asks to talk.
    fn wait(&self) -> Option<String>;

    /// The next line, if there is one already.
    fn take(&self) -> Option<String>;

    /// Forgets presses of Enter alone, and tells whether the person has typed something instead.
    fn has_typed(&self) -> bool;
}

/// Shows the conversation.
pub(crate) trait View {
    fn show(&mut self, event: Event<'_>);
}

/// Something to show.
pub(crate) enum Event<'a> {
    Listening,
    Nothing,
    TooLong,
    /// Talk without the wake phrase.
    Ignored(&'a Utterance),
    /// The wake phrase alone.
    Woken(&'a Utterance),
    /// A reply, with what was said unless it was typed.
    Replied(Option<&'a Utterance>, &'a VoiceReply),
    Failed(&'a Error),
}

#[cfg(test)]
impl Focus for bool {
    fn is_lost(&self) -> bool {
        *self
    }
}
