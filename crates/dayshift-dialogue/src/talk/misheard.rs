//! Changes whose first word was misheard. A guess is safe here, for it is read back.

use super::{Conversation, MaybeReply};
use crate::language::grammar::{self, leading};
use crate::language::sentence::Sentence;
use crate::language::words;

/// Frames that are clear without their verb, and the words that go around their text.
const FRAMES: [(&str, &str, &str); 4] = [
    ("misheard_report", "report a bug ", ""),
    ("misheard_add", "add a ", ""),
    ("misheard_put", "add a task to ", ""),
    ("misheard_complete", "mark ", " as done"),
];

impl Conversation<'_> {
    pub(super) fn misheard(&mut self, said: &Sentence) -> MaybeReply {
        let body = said.body.as_slice();
        let stray = leading("stray_question", body).max(1).min(body.len());
        if stray == 1 && (said.is_question() || leading("meant_start", body) > 0) {
            return Ok(None);
        }
        let rest = grammar::after("lead", &body[stray..]);
        let meant = if leading("clear_command", rest).max(leading("clear_time", rest)) > 0 {
            Some(words::written(rest))
        } else {
            FRAMES.into_iter().filter(|_| stray == 1).find_map(|(rule, start, end)| {
                let matched = grammar::matches(rule, body).into_iter().next()?;
                let text = [matched.slot("text", body), matched.slot("rest", body)].concat();
                // "Overdue login tasks on my list" names no new task.
                let is_query = rule == "misheard_put"
                    && (self.asked(body).is_terse()
                        || grammar::trailing("no_title_end", matched.slot("text", body)) > 0);
                (!is_query).then(|| format!("{start}{}{end}", words::written(&text)))
            })
        };
        let Some(meant) = meant else { return Ok(None) };
        self.as_if_said(&meant)
    }

    /// Answers the command that a sentence was taken to mean.
    pub(super) fn as_if_said(&mut self, meant: &str) -> MaybeReply {
        let meant = Sentence::new(meant);
        for step in [Self::dictate, Self::workspaces, Self::edit, Self::tell_time] {
            if let Some(reply) = step(self, &meant)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }
}
