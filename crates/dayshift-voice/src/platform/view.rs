//! The conversation as lines of text.

use dayshift::connect;
use serde_json::{Value, json};

use super::strip_controls;
use crate::report::{note, print};
use crate::services::{Event, LONGEST_COMMAND_SECONDS, Utterance, View};

pub(crate) struct Printer {
    pub(crate) json: bool,
    /// Whether it is the microphone that listens.
    pub(crate) live: bool,
}

impl View for Printer {
    fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Listening if self.live => note("Listening..."),
            Event::Failed(error) => note(&connect::describe(error)),
            _ if self.json => {
                if let Some(line) = to_json(&event) {
                    print(&line.to_string());
                }
            }
            Event::Nothing => note("No speech was heard."),
            Event::TooLong => note(&format!("Say it in under {LONGEST_COMMAND_SECONDS} seconds.")),
            Event::Replied(said, reply) => {
                if let Some(said) = said {
                    print(&format!("> {}", strip_controls(&said.text)));
                }
                print(&strip_controls(&reply.reply));
            }
            // What people say to each other is not printed.
            Event::Ignored(_) if !self.live => note("That did not start with the wake phrase."),
            Event::Listening | Event::Ignored(_) | Event::Woken(_) => {}
        }
    }
}

fn to_json(event: &Event<'_>) -> Option<Value> {
    let (name, said, turn) = match *event {
        Event::Listening | Event::Failed(_) => return None,
        Event::Nothing => ("nothing", None, None),
        Event::TooLong => ("too_long", None, None),
        Event::Ignored(said) => ("ignored", Some(said), None),
        Event::Woken(said) => ("woken", Some(said), None),
        Event::Replied(said, reply) => ("replied", said, Some(reply)),
    };
    let heard = |said: &Utterance| {
        let length = said.length.as_millis();
        let delay = said.ended.elapsed().as_millis();
        json!({"text": said.text, "length_ms": length, "delay_ms": delay})
    };
    Some(json!({"event": name, "heard": said.map(heard), "turn": turn}))
}
