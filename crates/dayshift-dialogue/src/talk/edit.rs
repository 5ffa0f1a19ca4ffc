//! Commands that change a TODO that is already there.

use super::find::Found;
use super::{Heard, Talk, dictation};
use crate::language::dates;
use crate::language::grammar::{self, Fit};
use crate::language::reference::Reference;
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};
use crate::state::{Draft, Verb};

/// How many readings of a sentence are tried.
const MAX_READINGS: usize = 24;
/// How many of them may search the queue.
const MAX_SEARCHES: usize = 3;

const COMMANDS: [(&str, Verb); 7] = [
    ("clear_due", Verb::ClearDue),
    ("reopen", Verb::Reopen),
    ("complete", Verb::Complete),
    ("set_priority", Verb::SetPriority),
    ("set_due", Verb::SetDue),
    ("rename", Verb::Rename),
    ("cancel_todo", Verb::Cancel),
];

/// "The certificate is done". These count only if they name a TODO, and never with a question mark.
const STATEMENTS: [(&str, Verb); 4] = [
    ("complete_stated", Verb::Complete),
    ("priority_stated", Verb::SetPriority),
    ("due_stated", Verb::SetDue),
    ("cancel_stated", Verb::Cancel),
];

impl Talk<'_> {
    pub(super) fn edit(&mut self, said: &Sentence) -> Heard {
        if said.is_question() {
            return Ok(None);
        }
        let words = said.bare.as_slice();
        let readings = |rules: &[(&'static str, Verb)]| {
            let each = |&(rule, verb): &(&'static str, Verb)| {
                grammar::fits(rule, words).into_iter().map(move |fit| (verb, fit))
            };
            let mut all: Vec<(Verb, Fit)> = rules.iter().flat_map(each).collect();
            all.sort_by_key(|(_, fit)| std::cmp::Reverse(fit.score));
            all.truncate(MAX_READINGS);
            all
        };
        let mut commands = readings(&COMMANDS);
        if said.has_question_mark && grammar::leading("person", words) > 0 {
            commands.clear();
        }
        let mut statements =
            if said.has_question_mark { Vec::new() } else { readings(&STATEMENTS) };

        let mut told = readings(&[("complete_told", Verb::Complete)]);
        told.retain(|(_, fit)| fit.slot("todo", words)[0].text.ends_with("ed"));
        statements.extend(told.into_iter().filter(|_| !said.has_question_mark));

        let drafted = |(verb, fit): &(Verb, Fit)| {
            let when = fit.slot("when", words);
            let draft = Draft {
                due: if when.is_empty() { None } else { Some(self.due_of(when)?) },
                priority: dictation::priority_in(fit.slot("level", words)),
                text: Some(words::written(fit.slot("text", words))).filter(|it| !it.is_empty()),
                ..Draft::new(*verb)
            };
            Some((draft, fit.slot("todo", words), when))
        };
        let mut drafts: Vec<_> = commands.iter().filter_map(drafted).collect();
        let firm = drafts.len();
        drafts.extend(statements.iter().filter_map(drafted));

        let mut first = None;
        let mut unknown = Vec::<Vec<Word>>::new();
        for (index, (mut draft, name, when)) in drafts.into_iter().enumerate().take(MAX_SEARCHES) {
            // Words that fit no title fit none with more words around them.
            let is_in_name = |term: &Word| name.iter().any(|word| word.text == term.text);
            if unknown.iter().any(|terms| terms.iter().all(is_in_name)) {
                continue;
            }
            let found = self.find(draft.verb, name)?;
            if draft.verb == Verb::SetDue {
                // A delay and a bare time of day start from the date that the TODO has.
                draft.due = match (&found, dates::delay(words)) {
                    (Found::One(id), Some(length)) => self.put_off(self.get(id)?.due, length),
                    (Found::One(id), None) => {
                        let due = self.get(id)?.due.map(|due| due.to_string());
                        self.on_day_of(due.as_deref(), when).or(draft.due)
                    }
                    (_, Some(_)) => None,
                    (_, None) => draft.due,
                };
            }
            if found.is_sure() {
                return self.take(draft, name, found).map(Some);
            }
            if let (Found::Nothing, Reference::Words(terms)) = (&found, Reference::of(name)) {
                unknown.push(terms);
            }
            first = first.or((index < firm).then_some((draft, name, found)));
        }
        // "Move it to the twelfth of Never": the date is asked for.
        let undated = commands.iter().find(|(_, fit)| !fit.slot("when", words).is_empty());
        if let Some((_, fit)) =
            undated.filter(|(_, fit)| self.due_of(fit.slot("when", words)).is_none())
        {
            let name = fit.slot("todo", words);
            let found = self.find(Verb::SetDue, name)?;
            if found.is_sure() {
                self.notice = "I didn't get the date. ";
                return self.take(Draft::new(Verb::SetDue), name, found).map(Some);
            }
        }
        match first {
            Some((draft, name, found)) => self.take(draft, name, found).map(Some),
            None => self.add_loosely(said),
        }
    }
}
