//! Commands that follow what they are about, as in "buy milk, add that".
//!
//! This is not tried while a question waits, when "looks fine, add it" is an answer.

use super::{Conversation, MaybeReply};
use crate::language::grammar::{after, find, is, leading};
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};

/// The most words in such a command.
const MAX_WORDS: usize = 12;

/// Words that begin so are a command already, or are not meant as one.
const OTHER_STARTS: [&str; 4] = ["clear_command", "question", "negated", "condition"];

impl Conversation<'_> {
    pub(super) fn afterthought(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.bare.as_slice();
        let mut starts = words.len().saturating_sub(MAX_WORDS).max(1)..words.len();
        match starts.find_map(|start| in_order(words, start)) {
            Some(meant) if self.lost.is_none() => self.as_if_said(&meant),
            _ => Ok(None),
        }
    }
}

/// The sentence in its usual order, if a command begins at `start`.
fn in_order(words: &[Word], start: usize) -> Option<String> {
    let subject = &words[..start];
    let command = after("then_please", &words[start..]);
    let is_set_off = subject[start - 1].pause;
    let adds = is("add_it", command);
    let reminds = is_set_off && is("remind_me", command);
    let changes = is_set_off && is("change_it", command) && find("clause", subject).is_none();
    if !(adds || reminds || changes)
        || (!is_set_off && is("goes_on", &subject[start - 1..]))
        || words::is_quoted(words, start)
        || after("abandon", after("correction", subject)).is_empty()
        || OTHER_STARTS.iter().any(|rule| leading(rule, subject) > 0)
    {
        return None;
    }
    let subject = words::written(&subject[leading("obligation", subject)..]);
    if reminds {
        return Some(format!("{} to {subject}", words::written(command)));
    }
    let it = find("it", command)?;
    let first = words::written(&command[..it.start]);
    let last = words::written(&command[it.end..]);
    Some(format!("{first} {subject} {last}"))
}
