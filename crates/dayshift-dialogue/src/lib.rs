//! A spoken dialogue with the work queue.
//!
//! [`turn`] answers one sentence. It needs no language model and keeps nothing: the conversation
//! travels in the reply's `state`, and all that it knows or does goes through the [`Client`].

mod language;

mod state;
mod talk;

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Client, Result};

/// Answers one sentence as the caller that `client` acts for.
///
/// The service's `voice_turn` is this function. It fails only where the time zone or the workspace
/// is not valid or the service cannot answer; every other refusal is spoken.
///
/// ```
/// use dayshift_api::{Client, Result, voice::VoiceTurn};
///
/// fn add_milk(client: &dyn Client) -> Result<String> {
///     let mut input = VoiceTurn { text: "Remind me to buy milk".into(), ..VoiceTurn::default() };
///     let read_back = dayshift_dialogue::turn(client, &input)?;
///     input.text = "yes".into();
///     input.state = Some(read_back.state);
///     Ok(dayshift_dialogue::turn(client, &input)?.reply)
/// }
/// ```
pub fn turn(client: &dyn Client, input: &VoiceTurn) -> Result<VoiceReply> {
    talk::Conversation::begin(client, input)?.finish(&input.text)
}
