//! A sentence without the wake phrase, the hesitation and the politeness around it.

use super::grammar::{after, before, is, leading};
use super::repair;
use super::words::{self, Word};

pub(crate) struct Sentence {
    /// Every word.
    pub(crate) all: Vec<Word>,
    /// Without what leads up to it, and what is set off at its end. Dictation is taken from this.
    pub(crate) body: Vec<Word>,
    /// Also without last words that might have belonged to a title.
    pub(crate) bare: Vec<Word>,
    pub(crate) has_question_mark: bool,
}

impl Sentence {
    pub(crate) fn new(text: &str) -> Self {
        let all = repair::fluent(repair::once(words::split(text)));
        let all = repair::corrected(&all).unwrap_or(all);
        let mut body = after("lead", without_name(&all));
        if body.first().is_some_and(|word| word.text == "no") && leading("negated", body) == 0 {
            body = after("lead", &body[1..]);
        }
        if leading("reminder_of", body) > 0 {
            body = &body[2..];
        }
        let obliged = &body[leading("obligation", body)..];
        if leading("obliged_command", obliged) > 0 {
            body = obliged;
        }
        let bare = before("tail", body).to_vec();
        let body = without_set_off(body).to_vec();
        Self { all, body, bare, has_question_mark: text.contains('?') }
    }

    /// Whether it is a `rule`, with or without its politeness.
    pub(crate) fn is(&self, rule: &str) -> bool {
        is(rule, &self.bare) || is(rule, after("wake", &self.all))
    }

    /// Whether it is worded as a question, which changes nothing.
    pub(crate) fn is_question(&self) -> bool {
        leading("question", &self.bare) > 0
    }
}

/// "Hey Nayshif, ...": whatever a recogniser makes of the name after a greeting.
fn without_name(words: &[Word]) -> &[Word] {
    if leading("hail", words) == 0 || leading("known_start", &words[1..]) > 0 {
        return words;
    }
    let pause = words.iter().skip(1).take(2).position(|word| word.pause);
    pause.map(|at| &words[at + 2..]).filter(|rest| !rest.is_empty()).unwrap_or(words)
}

/// `words` without a closing "please" or ", thanks".
pub(crate) fn without_set_off(words: &[Word]) -> &[Word] {
    before("set_off", words)
}
