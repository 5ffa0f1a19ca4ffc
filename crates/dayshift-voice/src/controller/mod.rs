//! The conversation: when to listen, what to send to `voice_turn`, and when to speak.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use dayshift_api::voice::{VoiceReply, VoiceTurn};
use dayshift_api::{Client, Result};

use crate::services::{
    Attention, AudioFocus, Event, Heard, Keyboard, SpeechRecognition, TextToSpeech, Utterance,
    View, WakeWord,
};

/// Holds one conversation, with whatever services it is given.
pub(crate) struct Controller {
    pub(crate) recognition: Box<dyn SpeechRecognition>,
    /// With none, replies are only shown.
    pub(crate) speech: Option<Box<dyn TextToSpeech>>,
    pub(crate) focus: Box<dyn AudioFocus>,
    pub(crate) wake: Option<Box<dyn WakeWord>>,
    pub(crate) keyboard: Box<dyn Keyboard>,
    pub(crate) view: Box<dyn View>,
    pub(crate) client: Arc<dyn Client>,
    /// The workspace and zone of every turn, and the state that the last one left.
    pub(crate) turn: VoiceTurn,
    /// Whether to listen without waiting for a key.
    pub(crate) hands_free: bool,
    /// Whether a person is there to try again. If not, a failure ends the conversation, since a
    /// later "yes" would answer the wrong question.
    pub(crate) attended: bool,
    /// Whether the last turn got no reply.
    pub(crate) is_in_doubt: bool,
}

/// What to do after a step.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Idle,
    /// Listen with no key and no wake phrase.
    Listen,
    Stop,
}

impl Controller {
    /// Talks until the input ends.
    pub(crate) fn run(mut self) -> Result<()> {
        let mut next = Next::Idle;
        while next != Next::Stop {
            let line = if self.hands_free || next == Next::Listen {
                self.keyboard.take()
            } else {
                self.recognition.stop();
                let Some(line) = self.keyboard.wait() else { break };
                Some(line)
            };
            next = match line {
                Some(text) if !text.is_empty() => self.respond(&text, None)?,
                None if next == Next::Idle && self.wake.is_some() => {
                    self.listen_for_wake_phrase()?
                }
                _ => self.listen()?,
            };
        }
        Ok(())
    }

    fn listen(&mut self) -> Result<Next> {
        self.view.show(Event::Listening);
        match self.hear(Attention::Full) {
            Ok(Heard::Words(said)) => {
                let woken = self.wake.as_ref().and_then(|wake| wake.command(&said.text));
                return self.handle_command(woken.unwrap_or(&said.text), &said);
            }
            Ok(Heard::End) => return Ok(Next::Stop),
            Ok(Heard::Nothing) => self.view.show(Event::Nothing),
            Ok(Heard::TooLong) => self.view.show(Event::TooLong),
            Err(error) => return self.recover(error),
        }
        Ok(Next::Idle)
    }

    /// Waits for the wake phrase. A failure here would only repeat itself, so it is final.
    fn listen_for_wake_phrase(&mut self) -> Result<Next> {
        match self.hear(Attention::Background)? {
            Heard::Words(said) => {
                match self.wake.as_ref().and_then(|wake| wake.command(&said.text)) {
                    Some(command) => return self.handle_command(command, &said),
                    None => self.view.show(Event::Ignored(&said)),
                }
            }
            Heard::End => return Ok(Next::Stop),
            Heard::Nothing | Heard::TooLong => {}
        }
        Ok(Next::Idle)
    }

    fn hear(&mut self, attention: Attention) -> Result<Heard> {
        let focus = self.focus.request(attention)?;
        self.recognition.listen(attention, &*focus)
    }

    fn handle_command(&mut self, command: &str, said: &Utterance) -> Result<Next> {
        // What was typed meanwhile wins.
        if self.keyboard.has_typed() {
            return Ok(Next::Idle);
        }
        if command.is_empty() {
            self.view.show(Event::Woken(said));
            return Ok(Next::Listen);
        }
        self.respond(command, Some(said))
    }

    fn respond(&mut self, text: &str, said: Option<&Utterance>) -> Result<Next> {
        // Neither the reply nor anything said before it may be heard as the answer to it.
        self.recognition.stop();
        let reply = match self.send(text) {
            Ok(reply) => reply,
            Err(error) => return self.recover(error),
        };
        self.view.show(Event::Replied(said, &reply));
        if let Err(error) = self.say(&reply.reply) {
            self.recover(error)?;
        }
        // Someone who types has not asked for the microphone.
        Ok(if reply.expects_answer && said.is_some() { Next::Listen } else { Next::Idle })
    }

    fn send(&mut self, text: &str) -> Result<VoiceReply> {
        // What was lost may have been a "no", so a later "yes" must find nothing waiting.
        if std::mem::replace(&mut self.is_in_doubt, true) {
            self.take_turn("cancel")?;
        }
        let reply = self.take_turn(text)?;
        self.is_in_doubt = false;
        Ok(reply)
    }

    fn take_turn(&mut self, text: &str) -> Result<VoiceReply> {
        text.clone_into(&mut self.turn.text);
        let reply = self.client.run(&self.turn)?;
        self.turn.state = Some(reply.state.clone());
        Ok(reply)
    }

    fn say(&mut self, text: &str) -> Result<()> {
        let Some(speech) = &mut self.speech else { return Ok(()) };
        speech.speak(text, &*self.focus.request(Attention::Full)?)
    }

    fn recover(&mut self, error: dayshift_api::Error) -> Result<Next> {
        if !self.attended {
            return Err(error);
        }
        self.view.show(Event::Failed(&error));
        Ok(Next::Idle)
    }
}
