//! Commands that carry the speaker's own words: a task, a bug or a comment.

use std::ops::Range;

use dayshift_api::Result;
use dayshift_api::work::Priority;

use super::{Conversation, MaybeReply};
use crate::language::dates;
use crate::language::grammar::{self, RuleMatch, after, leading, trailing};
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};
use crate::state::{Draft, Verb};

/// How many readings of a title's date are put to the parser.
const MAX_DEADLINES: usize = 30;
/// How many words may name the TODO in "comment on ...".
const MAX_NAME_WORDS: usize = 10;

/// The priority that all of `words` say, as the grammar's `rule` allows.
pub(super) fn priority_of(rule: &str, words: &[Word]) -> Option<Priority> {
    grammar::is(rule, words).then(|| priority_in(words)).flatten()
}

/// The first priority that `words` mention.
pub(super) fn priority_in(words: &[Word]) -> Option<Priority> {
    let level = &words[grammar::find("some_level", words)?];
    let levels = [("high", Priority::High), ("medium", Priority::Medium), ("low", Priority::Low)];
    let found = levels.into_iter().find(|(rule, _)| grammar::is(rule, level));
    Some(found.map_or(Priority::Critical, |(_, priority)| priority))
}

impl Conversation<'_> {
    pub(super) fn dictate(&mut self, said: &Sentence) -> MaybeReply {
        let words = said.body.as_slice();
        let kinds = [("comment", Verb::Comment), ("report", Verb::Report), ("add", Verb::Add)];
        let matches = kinds.into_iter().filter_map(|(rule, verb)| {
            grammar::matches(rule, words).into_iter().next().map(|matched| (verb, matched))
        });
        let Some((verb, matched)) = matches.max_by_key(|(_, matched)| matched.score) else {
            return Ok(None);
        };
        if verb == Verb::Comment {
            return self.comment(&matched, words).map(Some);
        }
        // In "the map is blank, report it", any words at all can come first.
        let is_reported_last = verb == Verb::Report && trailing("report_it", words) > 0;
        if is_reported_last && (said.is_question() || leading("negated", words) > 0) {
            return Ok(None);
        }
        let text =
            [words::spaced(matched.slot("text", words)), matched.slot("rest", words).to_vec()]
                .concat();
        let draft =
            Draft { priority: priority_in(matched.slot("level", words)), ..Draft::new(verb) };
        // After a pause, "with two items it crashes" needs its first word.
        let is_set_off = words[..words.len() - text.len()].last().is_some_and(|it| it.pause);
        let may_open = !(is_set_off && text.first().is_some_and(|it| it.text == "with"))
            || leading("priority_first", &text).max(leading("firm_due", &text)) > 0;
        let draft = self.with_title(draft, text, may_open);
        Ok(Some(self.advance(draft)?))
    }

    /// "Add milk" and "I need to call the bank", once nothing more exact has fitted.
    pub(super) fn add_loosely(&mut self, said: &Sentence) -> MaybeReply {
        let start = leading("obligation", &said.body);
        let text = match grammar::matches("add_bare", &said.body).first() {
            Some(matched) => matched.slot("text", &said.body),
            None if start > 0 && !said.has_question_mark => &said.body[start..],
            None => return Ok(None),
        };
        if leading("negation", text) > 0 {
            return Ok(None);
        }
        let draft = self.with_title(Draft::new(Verb::Add), text.to_vec(), false);
        Ok(Some(self.advance(draft)?))
    }

    /// The answer to "What is the task?" and its like.
    pub(super) fn with_dictated(&self, draft: Draft, words: &[Word]) -> Draft {
        if draft.verb.creates() {
            self.with_title(draft, words.to_vec(), false)
        } else {
            Draft { text: text_of(words), ..draft }
        }
    }

    /// Takes the priority and the due date out of `words`, and leaves the rest as the title.
    fn with_title(&self, mut draft: Draft, mut words: Vec<Word>, mut may_open: bool) -> Draft {
        let opener = if draft.verb == Verb::Add { "task_opener" } else { "bug_opener" };
        let mut has_priority = false;
        loop {
            let opens = if may_open { leading(opener, &words) } else { 0 };
            let opens = if words::is_quoted(&words, 0) { 0 } else { opens };
            if let Some(range) = priority_range(&words).filter(|_| !has_priority) {
                draft.priority = priority_in(&words[range.clone()]);
                has_priority = true;
                cut(&mut words, range);
            } else if let Some((range, due)) = self.deadline_in(&draft, &words) {
                draft.due = Some(due);
                cut(&mut words, range);
            } else if opens > 0 {
                // "to my list" may be followed by another opener, but "to" only by the title.
                may_open = grammar::find("list", &words[..opens]).is_some();
                words.drain(..opens);
            } else {
                // "Add that" does not say what.
                let text = text_of(&words).filter(|_| !grammar::is("it", &words));
                return Draft { text, ..draft };
            }
        }
    }

    fn deadline_in(&self, draft: &Draft, words: &[Word]) -> Option<(Range<usize>, String)> {
        if draft.verb != Verb::Add || draft.due.is_some() {
            return None;
        }
        dates::deadlines(words).into_iter().take(MAX_DEADLINES).find_map(|found| {
            let due = self.due(&found.phrase)?;
            (found.is_firm || self.day_of(&due) >= self.today).then_some((found.range, due))
        })
    }

    fn comment(&mut self, matched: &RuleMatch, words: &[Word]) -> Result<String> {
        let both = matched.slot("both", words);
        let (name, text) = match both {
            [] => (matched.slot("todo", words), matched.slot("text", words)),
            _ => {
                let (name, text) = both.split_at(self.end_of_name(both)?);
                (name, &text[leading("says", text)..])
            }
        };
        self.find_and_advance(Draft { text: text_of(text), ..Draft::new(Verb::Comment) }, name)
    }

    /// Where the TODO's name ends and the comment begins: at "saying" or a pause, or else after
    /// as many words as still name one.
    fn end_of_name(&self, words: &[Word]) -> Result<usize> {
        let ends = 1..=words.len().min(MAX_NAME_WORDS);
        let is_break = |end: &usize| words[end - 1].pause || leading("says", &words[*end..]) > 0;
        let breaks: Vec<usize> = ends.clone().filter(is_break).take(3).collect();
        for (index, end) in breaks.iter().enumerate() {
            let name = &words[..*end];
            if self.names_one(name)? || (index == 0 && self.find(Verb::Comment, name)?.is_sure()) {
                return Ok(*end);
            }
        }
        for end in ends.clone().rev() {
            let last = &words[end - 1..end];
            let dangles = end > 1 && grammar::is("dangling", last);
            if !dangles && self.names_one(&words[..end])? {
                return Ok(end);
            }
        }
        Ok(breaks.first().copied().unwrap_or(*ends.end()))
    }
}

fn text_of(words: &[Word]) -> Option<String> {
    Some(words::written(words)).filter(|text| !text.is_empty())
}

fn priority_range(words: &[Word]) -> Option<Range<usize>> {
    let last = words.len() - trailing("priority_last", words)..words.len();
    let first = 0..leading("priority_first", words);
    // "High priority queue is slow" keeps its words: at the start, a priority stands apart.
    let stands_apart = |range: &Range<usize>| {
        let rest = &words[range.end..];
        words[..range.end].last().is_some_and(|it| it.pause)
            || after("after_priority", rest).len() < rest.len()
    };
    let ranges =
        [Some(last), Some(first).filter(stands_apart), grammar::find("priority_within", words)];
    ranges.into_iter().flatten().find(|it| !it.is_empty() && !words::is_quoted(words, it.start))
}

/// Takes `range` out of `words`. A pause after it now follows the word before.
fn cut(words: &mut Vec<Word>, range: Range<usize>) {
    let start = range.start;
    let pause = words[range.end - 1].pause;
    words.drain(range);
    if let Some(before) = words[..start].last_mut() {
        before.pause |= pause;
    }
}
