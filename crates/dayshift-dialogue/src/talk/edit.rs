//! Commands that change a TODO that is already there.

use super::find::Found;
use super::{Conversation, MaybeReply, dictation};
use crate::language::dates;
use crate::language::grammar::{self, RuleMatch};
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

impl Conversation<'_> {
    pub(super) fn edit(&mut self, said: &Sentence) -> MaybeReply {
        if said.is_question() {
            return Ok(None);
        }
        let words = said.bare.as_slice();
        let readings = |rules: &[(&'static str, Verb)]| {
            let each = |&(rule, verb): &(&'static str, Verb)| {
                grammar::matches(rule, words).into_iter().map(move |matched| (verb, matched))
            };
            let mut all: Vec<(Verb, RuleMatch)> = rules.iter().flat_map(each).collect();
            all.sort_by_key(|(_, matched)| std::cmp::Reverse(matched.score));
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
        told.retain(|(_, matched)| matched.slot("todo", words)[0].text.ends_with("ed"));
        statements.extend(told.into_iter().filter(|_| !said.has_question_mark));

        let drafted = |(verb, matched): &(Verb, RuleMatch)| {
            let when = matched.slot("when", words);
            let draft = Draft {
                due: if when.is_empty() { None } else { Some(self.due_of(when)?) },
                priority: dictation::priority_in(matched.slot("level", words)),
                text: Some(words::written(matched.slot("text", words))).filter(|it| !it.is_empty()),
                ..Draft::new(*verb)
            };
            Some((draft, matched.slot("todo", words), when))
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
                return Ok(Some(self.advance_with(draft, name, found)?));
            }
            if let Found::Nothing = found
                && let Reference::Words(terms) = Reference::of(name)
            {
                unknown.push(terms);
            }
            first = first.or((index < firm).then_some((draft, name, found)));
        }
        // "Move it to the twelfth of Never": the date is asked for.
        let undated = commands.iter().find(|(_, matched)| !matched.slot("when", words).is_empty());
        if let Some((_, matched)) =
            undated.filter(|(_, matched)| self.due_of(matched.slot("when", words)).is_none())
        {
            let name = matched.slot("todo", words);
            let found = self.find(Verb::SetDue, name)?;
            if found.is_sure() {
                self.notice = "I didn't get the date. ";
                return Ok(Some(self.advance_with(Draft::new(Verb::SetDue), name, found)?));
            }
        }
        match first {
            Some((draft, name, found)) => Ok(Some(self.advance_with(draft, name, found)?)),
            None => self.add_loosely(said),
        }
    }
}
