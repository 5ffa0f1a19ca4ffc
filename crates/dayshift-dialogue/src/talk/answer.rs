//! What is said while a question waits.

use dayshift_api::Result;

use super::{Conversation, MaybeReply, dictation};
use crate::language::grammar::{self, after, before, leading};
use crate::language::reference::Reference;
use crate::language::sentence::Sentence;
use crate::language::words::{self, Word};
use crate::state::{Awaiting, Draft, Pending, Verb};

/// Whether all of the sentence is agreement. It may echo the verb, as in "yes, add it".
pub(super) fn is_yes(said: &Sentence, verb: Option<Verb>) -> bool {
    let echo = match verb {
        Some(Verb::Add) => "echo_add",
        Some(Verb::Report) => "echo_report",
        Some(Verb::Complete) => "echo_complete",
        Some(Verb::Reopen) => "echo_reopen",
        Some(Verb::Cancel) => "echo_cancel",
        Some(Verb::ClearDue) => "echo_clear",
        Some(Verb::Comment) => "echo_comment",
        Some(Verb::Answer) => "echo_answer",
        Some(Verb::Approve) => "echo_approve",
        Some(Verb::Reject) => "echo_reject",
        Some(Verb::Resume) => "echo_resume",
        Some(_) => "echo_edit",
        None => "agree",
    };
    let mut rest = said.all.as_slice();
    let mut agreed = false;
    while !rest.is_empty() {
        // Alone, "cancel it" may as well mean "never mind", and "change it" that it is wrong.
        let needs_a_yes = matches!(echo, "echo_cancel" | "echo_edit");
        let echoed = if agreed || !needs_a_yes { leading(echo, rest) } else { 0 };
        let agrees = leading("agree", rest).max(echoed);
        let is_polite = leading("courtesy", rest);
        if agrees.max(is_polite) == 0 {
            return false;
        }
        agreed |= agrees > is_polite;
        rest = &rest[agrees.max(is_polite)..];
    }
    agreed && !said.has_question_mark
}

/// Whether all of the sentence calls something off.
pub(super) fn is_no(said: &Sentence) -> bool {
    let mut rest = after("courtesy", &said.all);
    let mut refused = false;
    while let count @ 1.. = leading("refuse", rest).max(leading("abandon", rest)) {
        rest = after("courtesy", &rest[count..]);
        refused = true;
    }
    refused && rest.is_empty() || said.is("abandon")
}

impl Conversation<'_> {
    pub(super) fn answer(&mut self, pending: Pending, said: &Sentence) -> Result<String> {
        let Pending { draft, awaiting, question, .. } = pending.clone();
        let is_yes = is_yes(said, Some(draft.verb));
        if !is_yes && is_no(said) {
            self.intent = if said.is("refuse") { "no" } else { "cancel" };
            return Ok("Okay. Nothing changed.".to_owned());
        }
        if said.is("help") || (said.is("more") && matches!(awaiting, Awaiting::Todo(_))) {
            self.state.pending = Some(pending);
            self.intent = if said.is("help") { "help" } else { "more" };
            return if said.is("help") {
                Ok(format!("Answer me, or say cancel. {question}"))
            } else {
                self.more()
            };
        }
        self.intent = draft.verb.intent();
        let taken = match &awaiting {
            Awaiting::Yes { key, version } if is_yes => {
                self.intent = "yes";
                return self.carry_out(draft, key, *version);
            }
            Awaiting::Yes { .. } => self.amend(draft, said)?,
            Awaiting::Todo(earlier) => self.choose(draft, earlier, said, is_yes)?,
            _ if is_yes || said.bare.is_empty() => None,
            Awaiting::Workspace if said.is_question() => None,
            Awaiting::Workspace => self.switch_to(&said.bare)?,
            Awaiting::Text if leading("wh_word", &said.bare) > 0 && said.has_question_mark => None,
            Awaiting::Text => {
                let words = crate::language::sentence::without_set_off(after("wake", &said.all));
                let draft = self.with_dictated(draft, words);
                Some(self.advance(draft)?)
            }
            Awaiting::Due | Awaiting::Priority => self.amend(draft, said)?,
        };
        if let Some(reply) = taken {
            return Ok(reply);
        }
        let is_new = !after("correction", &said.all).is_empty();
        if is_new && let Some(reply) = self.understand(said)? {
            let dropped = matches!(awaiting, Awaiting::Yes { .. }) && self.intent != "cancel";
            self.notice = if dropped { "I dropped the last change. " } else { self.notice };
            return Ok(reply);
        }
        if ["refuse", "negation", "abandon"].iter().any(|it| grammar::find(it, &said.all).is_some())
        {
            self.intent = "no";
            return Ok("Okay. Nothing changed.".to_owned());
        }
        self.intent = "unknown";
        self.state.pending = Some(pending);
        Ok(match awaiting {
            Awaiting::Yes { .. } => format!("I need a clear yes or no. {question}"),
            _ => format!("Sorry, I didn't get that. {question}"),
        })
    }

    /// "No, Friday", "yes but make it urgent", "no, the second one": it is read back again.
    fn amend(&mut self, mut draft: Draft, said: &Sentence) -> MaybeReply {
        let rest = before("instead", before("tail", after("correction", &said.all)));
        let is_negated =
            grammar::find("negation", &said.all[..said.all.len() - rest.len()]).is_some();
        if rest.is_empty() || is_negated {
            return Ok(None);
        }
        if draft.verb.decision().is_some() {
            return self.choose_option(rest);
        }
        let priority = dictation::priority_of("said_priority", rest);
        if priority.is_some() && (draft.verb.creates() || draft.verb == Verb::SetPriority) {
            draft.priority = priority;
        } else if matches!(draft.verb, Verb::Add | Verb::SetDue)
            && let Some(due) =
                self.on_day_of(draft.due.as_deref(), rest).or_else(|| self.due_of(rest))
        {
            draft.due = Some(due);
        } else {
            let is_named = match Reference::of(rest) {
                Reference::Words(_) => grammar::is("the_one", rest),
                reference => matches!(reference, Reference::Id(_) | Reference::Position(_)),
            };
            let is_named = is_named && !draft.verb.creates();
            return is_named.then(|| self.find_and_advance(draft, rest)).transpose();
        }
        Ok(Some(self.advance(draft)?))
    }

    /// The answer to "which one?".
    fn choose(
        &mut self,
        mut draft: Draft,
        earlier: &str,
        said: &Sentence,
        is_yes: bool,
    ) -> MaybeReply {
        let offered = self.state.listing.heard.len();
        if is_yes && self.state.listing.total == 1 && !earlier.is_empty() {
            draft.todo = self.listed(1);
            return Ok(Some(self.advance(draft)?));
        }
        let rest = before("tail", after("correction", &said.all));
        let is_command = said.is_question() || ["add", "report"].iter().any(|rule| said.is(rule));
        if rest.is_empty() || is_command || grammar::find("negation", &said.all).is_some() {
            return Ok(None);
        }
        // A small number by itself counts among those that were offered.
        let position = crate::language::number::of_words(&rest[leading("numbered", rest)..]);
        if let Some(position) = position.filter(|position| (1..=offered as u64).contains(position))
        {
            draft.todo = self.listed(position as usize);
            return Ok(Some(self.advance(draft)?));
        }
        let Reference::Words(_) = Reference::of(rest) else {
            return Ok(Some(self.find_and_advance(draft, rest)?));
        };
        let is_new = |word: &Word| rest.iter().all(|it| it.text != word.text);
        let both: Vec<Word> = words::split(earlier).into_iter().filter(is_new).collect();
        for words in [&[&both, rest].concat(), rest] {
            let found = self.find(draft.verb, words)?;
            if found.is_sure() {
                return Ok(Some(self.advance_with(draft, words, found)?));
            }
        }
        Ok(None)
    }
}
