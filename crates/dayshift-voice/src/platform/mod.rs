//! The services as this computer gives them. Only [`crate::compose`] may name this module.

mod device;
pub(crate) mod focus;
pub(crate) mod keyboard;
pub(crate) mod microphone;
pub(crate) mod recognizer;
pub(crate) mod recordings;
pub(crate) mod speaker;
pub(crate) mod view;
pub(crate) mod voice;
pub(crate) mod wake;
mod wav;
pub(crate) mod whisper;

/// How often a wait looks up to see whether it should end.
const POLL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(20);

/// One line with nothing in it that could steer a terminal or a speech program.
fn strip_controls(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, " ")
}
