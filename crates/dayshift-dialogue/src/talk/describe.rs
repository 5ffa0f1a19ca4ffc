//! Questions about one TODO.

use dayshift_api::work::{Status, Todo};

use super::asked::Asked;
use super::change::holder;
use super::{Heard, Talk};
use crate::language::grammar;
use crate::language::reference::Reference;
use crate::language::sentence::Sentence;
use crate::language::words::Word;
use crate::say;
use crate::state::{Draft, Verb};

impl Talk<'_> {
    /// Tells a question about one TODO from one about the queue, and answers it.
    pub(super) fn question(&mut self, said: &Sentence) -> Heard {
        let words = said.bare.as_slice();
        let draft = Draft::new(Verb::Describe);
        let names =
            |rule| grammar::fits(rule, words).into_iter().map(|fit| fit.slot("todo", words));
        let asked = self.asked(words);
        // "It", an id or a place in a list is a TODO, whatever else the sentence mentions.
        let is_exact = |name: &&[_]| match Reference::of(name) {
            Reference::Focus => grammar::is("pronoun", name) && asked.is_empty_but_for_status(),
            Reference::Position(_) => !self.state.listing.items.is_empty(),
            reference => matches!(reference, Reference::Id(_) | Reference::Last),
        };
        let mut all = names("describe").chain(names("describe_bare")).chain([words]);
        if let Some(name) = all.find(is_exact) {
            return self.aim(draft, name).map(Some);
        }
        if asked.others.is_empty() {
            return self.tell(&asked);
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
                return self.take(draft, name, found).map(Some);
            }
            first = first.or(Some((name, found)));
        }
        if !is_firm && asked.may_be_about_one() && self.names_one(&asked.others)? {
            return self.aim(draft, &asked.others).map(Some);
        }
        match first {
            Some((name, found))
                if is_firm && (said.is_question() || !asked.is_about_something()) =>
            {
                self.take(draft, name, found).map(Some)
            }
            _ if said.is_question() || said.has_question_mark || asked.is_terse() => {
                self.tell(&asked)
            }
            _ => Ok(None),
        }
    }

    fn has_own_words(&self, name: &[Word]) -> bool {
        let Asked { others, .. } = self.asked(name);
        !others.is_empty()
    }

    pub(super) fn describe(&self, todo: &Todo) -> String {
        let standing = match todo.status {
            Status::Claimed => format!("is not done yet. {} is working on it", holder(todo)),
            Status::Open if !todo.blocked_by.is_empty() => {
                let first = &todo.blocked_by[..todo.blocked_by.len().min(3)];
                format!("is open, but waits for {}", say::series(first, "and"))
            }
            status => format!("is {status}"),
        };
        let mut sentences = vec![format!("{}, {}, {standing}", todo.id, say::brief(&todo.title))];
        if !todo.status.is_finished() {
            let due = match todo.due.map(|due| self.say_due(&due.to_string())) {
                Some(due) if todo.overdue => format!("is overdue. It was due {due}"),
                Some(due) => format!("is due {due}"),
                None => "has no due date".to_owned(),
            };
            let due = due.replace(", which has passed", "");
            sentences.push(format!("It has {} priority and {due}", todo.priority));
        }
        let comment = todo.comments.last().map(|it| ("The last comment says", &it.text));
        let summary = todo.summary.as_ref().map(|text| ("The summary says", text));
        let (label, text) = summary.or(comment).unwrap_or(("The details say", &todo.body));
        let text = say::brief(text);
        sentences.extend((!text.is_empty()).then(|| format!("{label}: {text}")));
        sentences.join(". ") + "."
    }
}
