//! Questions about one TODO.

use dayshift_api::work::Todo;
use dayshift_views::spoken;

use super::asked::Asked;
use super::{Conversation, MaybeReply};
use crate::language::grammar;
use crate::language::reference::Reference;
use crate::language::sentence::Sentence;
use crate::language::words::Word;
use crate::state::{Draft, Verb};

impl Conversation<'_> {
    /// Tells a question about one TODO from one about the queue, and answers it.
    pub(super) fn question(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.bare.as_slice();
        let draft = Draft::new(Verb::Describe);
        let names = |rule| {
            grammar::matches(rule, words).into_iter().map(|matched| matched.slot("todo", words))
        };
        let asked = self.asked(words);
        // "It", an id or a place in a list is a TODO, whatever else the sentence mentions.
        let is_exact = |name: &&[_]| match Reference::of(name) {
            Reference::Focus => grammar::is("pronoun", name) && asked.is_empty_but_for_status(),
            Reference::Position(_) => !self.state.listing.items.is_empty(),
            reference => matches!(reference, Reference::Id(_) | Reference::Last),
        };
        let mut all = names("describe").chain(names("describe_bare")).chain([words]);
        if let Some(name) = all.find(is_exact) {
            return Ok(Some(self.find_and_advance(draft, name)?));
        }
        if asked.others.is_empty() {
            return self.tell_queue(&asked);
        }
        let mut named: Vec<_> = names("describe").chain(names("search")).take(2).collect();
        // In "is anything due on payday", the words after "is" name no task.
        named.retain(|name| grammar::leading("vague", name) == 0 && self.has_own_words(name));
        let is_firm = !named.is_empty();
        if !is_firm && asked.is_empty_but_for_status() {
            named.extend(names("describe_bare").next());
        }
        let mut first = None;
        for name in named {
            let found = self.find(Verb::Describe, name)?;
            if found.is_sure() {
                return Ok(Some(self.advance_with(draft, name, found)?));
            }
            first = first.or(Some((name, found)));
        }
        if !is_firm && asked.may_be_about_one() && self.names_one(&asked.others)? {
            return Ok(Some(self.find_and_advance(draft, &asked.others)?));
        }
        match first {
            Some((name, found))
                if is_firm && (said.is_question() || !asked.is_about_something()) =>
            {
                Ok(Some(self.advance_with(draft, name, found)?))
            }
            _ if said.is_question() || said.has_question_mark || asked.is_terse() => {
                self.tell_queue(&asked)
            }
            _ => Ok(None),
        }
    }

    fn has_own_words(&self, name: &[Word]) -> bool {
        let Asked { others, .. } = self.asked(name);
        !others.is_empty()
    }

    pub(super) fn describe(&self, todo: &Todo) -> String {
        let due = todo.due.map(|due| self.local(&due.to_string()).in_full(self.today));
        spoken::todo::describe(todo, due)
    }
}
